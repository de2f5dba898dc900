import type { AnyBodyId, World } from "kke";
import { type Color, MeshLambertMaterial } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

/** For things that lines are seen through. */
export const ghost = new MeshLambertMaterial({ color: 0x20242c, transparent: true, opacity: 0.55, depthWrite: false });

/** Coloured lines over the scene. */
export class Lines {
  readonly object = new LineSegments2(
    undefined,
    new LineMaterial({ vertexColors: true, linewidth: 1.6, transparent: true }),
  );
  #positions: number[] = [];
  #colors: number[] = [];

  constructor() {
    Object.assign(this.object, { frustumCulled: false, renderOrder: 2, visible: false });
    this.object.material.toneMapped = false;
  }

  /** From the six numbers of its two ends. */
  add(ends: Iterable<number>, { r, g, b }: Color): void {
    this.#positions.push(...ends);
    this.#colors.push(r, g, b, r, g, b);
  }

  /** The edges of a deformable's outer tets. */
  addTets(world: World, body: AnyBodyId, colorOf: (tet: number) => Color): void {
    const { exteriorFaces, exteriorFaceTets } = world.softMesh(body);
    const positions = world.softPositions(body);
    const at = (vertex: number): Float32Array => positions.subarray(3 * vertex, 3 * vertex + 3);
    exteriorFaces.forEach((from, corner) => {
      const to = exteriorFaces[corner % 3 === 2 ? corner - 2 : corner + 1];
      if (from < to) this.add([...at(from), ...at(to)], colorOf(exteriorFaceTets[Math.floor(corner / 3)]));
    });
  }

  /** Shows what was added since the last call, in place of what was there. */
  commit(): void {
    this.object.geometry.dispose();
    this.object.visible = this.#positions.length > 0;
    if (this.object.visible)
      this.object.geometry = new LineSegmentsGeometry().setPositions(this.#positions).setColors(this.#colors);
    [this.#positions, this.#colors] = [[], []];
  }
}
