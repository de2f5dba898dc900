import { BatchedMesh, type BufferAttribute, type BufferGeometry, Sphere, Vector3 } from "three";
import type { Surface } from "./surface.js";

/** The least room for vertices, for indices and for instances. */
const LEAST_ROOM = 256;

/** A power of two with half as much again to spare, so that a full batch is not packed anew for every piece. */
const roomFor = (count: number): number => Math.max(2 ** Math.ceil(Math.log2(1.5 * count)), LEAST_ROOM);

/** Everything of one surface in one draw call, in buffers that grow and shrink with it. */
export class Batch {
  readonly mesh: BatchedMesh;
  #vertices = 0;
  #indices = 0;

  constructor({ material, castShadow, receiveShadow }: Surface) {
    this.mesh = new BatchedMesh(LEAST_ROOM, LEAST_ROOM, LEAST_ROOM, material);
    Object.assign(this.mesh, { name: material.name, castShadow, receiveShadow, sortObjects: material.transparent });
    // Pieces go anywhere. Each is culled by itself, and three.js would not refresh bounds around them all.
    this.mesh.frustumCulled = false;
    this.mesh.boundingSphere = new Sphere(new Vector3(), Infinity);
  }

  get isEmpty(): boolean {
    return this.#vertices === 0;
  }

  addGeometry(geometry: BufferGeometry): number {
    const [vertices, indices] = [geometry.getAttribute("position").count, geometry.index?.count ?? 0];
    this.#vertices += vertices;
    this.#indices += indices;
    if (vertices > this.mesh.unusedVertexCount || indices > this.mesh.unusedIndexCount) this.#pack();
    return this.mesh.addGeometry(geometry);
  }

  deleteGeometry(geometry: number): void {
    const range = this.mesh.getGeometryRangeAt(geometry);
    this.#vertices -= range?.reservedVertexCount ?? 0;
    this.#indices -= range?.reservedIndexCount ?? 0;
    this.mesh.deleteGeometry(geometry);
  }

  addInstance(geometry: number): number {
    const { instanceCount, maxInstanceCount } = this.mesh;
    if (instanceCount === maxInstanceCount) this.mesh.setInstanceCount(2 * maxInstanceCount);
    return this.mesh.addInstance(geometry);
  }

  /** Gives memory back if most of it is unused. */
  trim(): void {
    if (4 * roomFor(this.#vertices) <= this.mesh.geometry.getAttribute("position").count) this.#pack();
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
  }

  /** Closes the gaps that deleted geometries left, and fits the buffers to what there is. */
  #pack(): void {
    const [vertices, indices] = [roomFor(this.#vertices), roomFor(this.#indices)];
    const { attributes, index } = this.mesh.optimize().geometry;
    if (!index || vertices !== attributes.position.count || indices !== index.count) {
      this.mesh.setGeometrySize(vertices, indices);
      return;
    }
    // One upload, in place of one for each piece that moved. It also bounds the list while nothing is rendered.
    for (const attribute of [index, ...Object.values(attributes)] as BufferAttribute[]) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, attribute.array.length);
    }
  }
}
