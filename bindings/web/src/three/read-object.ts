/** From a tree of three.js objects to one mesh. */

import {
  type BufferGeometry,
  type InstancedMesh,
  type Material,
  Matrix3,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import { KkeError, type Mesh as Triangles } from "../index.js";

/** Triangles that come from one mesh and have one material. */
export interface Run {
  mesh: Mesh;
  material: Material;
  /** The name and the number of the part that the artist made: a mesh, or one instance of one. */
  name: string;
  part: number;
  triangles: [start: number, end: number];
}

/** Where an object is in the world, without its scale. */
export function worldPose(object: Object3D): { position: Vector3; rotation: Quaternion } {
  object.updateWorldMatrix(true, false);
  const [position, rotation] = [new Vector3(), new Quaternion()];
  object.matrixWorld.decompose(position, rotation, new Vector3());
  // Under an unevenly scaled parent the matrix is sheared, and its rotation is not of unit length.
  return { position, rotation: rotation.normalize() };
}

/** From world space to the frame of {@link worldPose}. */
export function intoPose(object: Object3D): Matrix4 {
  const { position, rotation } = worldPose(object);
  return new Matrix4().compose(position, rotation, new Vector3(1, 1, 1)).invert();
}

/** All the triangles that an object shows, in the frame of its {@link worldPose}, so with every scale applied. */
export function readObject(object: Object3D): { mesh: Triangles; runs: Run[] } {
  const frame = intoPose(object);
  object.updateWorldMatrix(false, true);
  const reader = new Reader();
  const parts = new Map<string, number>();
  const visit = (node: Object3D): void => {
    if ("isSkinnedMesh" in node || "isBatchedMesh" in node) {
      throw new KkeError(
        "value",
        `"${node.name}" is skinned or batched, and kke reads only plain and instanced meshes`,
      );
    }
    if ("isMesh" in node) {
      const owner = isPrimitive(node) && node !== object ? node.parent! : node;
      placements(node as Mesh).forEach((matrix, copy) => {
        const key = `${owner.id} ${copy}`;
        if (!parts.has(key)) parts.set(key, parts.size);
        reader.add(node as Mesh, matrix.premultiply(frame), { name: owner.name, part: parts.get(key)! });
      });
    }
    // Only one level of detail counts, whichever is on show.
    const shown = "isLOD" in node ? node.children.slice(0, 1) : node.children.filter((child) => child.visible);
    shown.forEach(visit);
  };
  visit(object);
  if (reader.runs.length === 0) throw new KkeError("value", `"${object.name}" has no visible triangles`);
  return { mesh: reader.mesh(), runs: reader.runs };
}

/** `GLTFLoader` makes a node of several materials a group of meshes, and notes the node's name only on the group. */
function isPrimitive(mesh: Object3D): boolean {
  return mesh.userData.name === undefined && mesh.parent?.userData.name !== undefined;
}

function placements(mesh: Mesh): Matrix4[] {
  if (!("isInstancedMesh" in mesh)) return [mesh.matrixWorld.clone()];
  const { count, instanceMatrix } = mesh as InstancedMesh;
  return Array.from({ length: count }, (_, copy) =>
    new Matrix4().fromArray(instanceMatrix.array, 16 * copy).premultiply(mesh.matrixWorld),
  );
}

class Reader {
  readonly runs: Run[] = [];
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly #tangents: number[] = [];
  readonly #colors: number[] = [];
  readonly #indices: number[] = [];

  add(mesh: Mesh, matrix: Matrix4, part: Pick<Run, "name" | "part">): void {
    const { geometry } = mesh;
    if (!geometry.hasAttribute("position")) return;
    const corners = geometry.index?.count ?? geometry.getAttribute("position").count;
    const groups = Array.isArray(mesh.material) ? geometry.groups : [{ start: 0, count: corners, materialIndex: 0 }];
    const order = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    const source = geometry.hasAttribute("normal") ? geometry : withNormals(geometry);
    const normalMatrix = new Matrix3().getNormalMatrix(matrix);

    for (const group of groups) {
      const material = [mesh.material].flat().at(group.materialIndex ?? 0);
      const start = Math.max(group.start, geometry.drawRange.start);
      const end = Math.min(group.start + group.count, geometry.drawRange.start + geometry.drawRange.count, corners);
      if (!material?.visible || end - start < 3) continue;

      const first = this.#indices.length / 3;
      const renumbered = new Map<number, number>();
      for (let corner = start; corner + 3 <= end; corner += 3) {
        for (const offset of order) {
          const vertex = geometry.index?.getX(corner + offset) ?? corner + offset;
          let own = renumbered.get(vertex);
          if (own === undefined) {
            renumbered.set(vertex, (own = this.#positions.length / 3));
            this.#positions.push(...mesh.getVertexPosition(vertex, scratch).applyMatrix4(matrix));
            this.#addAttributes(source, vertex, material, matrix, normalMatrix);
          }
          this.#indices.push(own);
        }
      }
      this.runs.push({ ...part, mesh, material, triangles: [first, this.#indices.length / 3] });
    }
  }

  #addAttributes(
    geometry: BufferGeometry,
    vertex: number,
    material: Material,
    matrix: Matrix4,
    normalMatrix: Matrix3,
  ): void {
    const { normal, uv, tangent, color } = geometry.attributes as Partial<BufferGeometry["attributes"]>;
    this.#normals.push(...scratch.fromBufferAttribute(normal!, vertex).applyNormalMatrix(normalMatrix));
    this.#uvs.push(uv?.getX(vertex) ?? 0, uv?.getY(vertex) ?? 0);
    if (tangent) {
      const handedness = tangent.getW(vertex) * Math.sign(matrix.determinant());
      this.#tangents.push(...scratch.fromBufferAttribute(tangent, vertex).transformDirection(matrix), handedness);
    } else {
      this.#tangents.push(1, 0, 0, 1);
    }
    if (color && material.vertexColors) {
      this.#colors.push(...scratch.fromBufferAttribute(color, vertex), color.itemSize > 3 ? color.getW(vertex) : 1);
    } else {
      this.#colors.push(1, 1, 1, 1);
    }
  }

  mesh(): Triangles {
    const has = (name: string): boolean => this.runs.some((run) => run.mesh.geometry.hasAttribute(name));
    return {
      positions: new Float32Array(this.#positions),
      indices: new Uint32Array(this.#indices),
      normals: new Float32Array(this.#normals),
      uvs: has("uv") ? new Float32Array(this.#uvs) : undefined,
      tangents: has("tangent") ? new Float32Array(this.#tangents) : undefined,
      colors: has("color") ? new Float32Array(this.#colors) : undefined,
    };
  }
}

const scratch = new Vector3();

function withNormals(geometry: BufferGeometry): BufferGeometry {
  const copy = geometry.clone();
  copy.computeVertexNormals();
  return copy;
}
