import {
  BufferAttribute,
  type Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Matrix4,
  type Object3D,
  OctahedronGeometry,
} from "three";
import type { Surface } from "./surface.js";

/** One place in the instance buffer. Its index changes as other chips go. */
export interface Chip {
  index: number;
}

/** Debris that is too small for its shape to be seen, as instances of one chip that fills a unit cube. */
export class Chips {
  readonly #parent: Object3D;
  readonly #surface: Surface;
  readonly #live: Chip[] = [];
  #mesh: InstancedMesh;

  constructor(parent: Object3D, surface: Surface) {
    this.#parent = parent;
    this.#surface = surface;
    this.#mesh = this.#allocate(256);
  }

  get isEmpty(): boolean {
    return this.#live.length === 0;
  }

  add(color: Color): Chip {
    if (this.#live.length === this.#mesh.instanceMatrix.count) {
      const larger = this.#allocate(2 * this.#live.length);
      larger.instanceMatrix.set(this.#mesh.instanceMatrix.array);
      larger.instanceColor!.set(this.#mesh.instanceColor!.array);
      this.dispose();
      this.#mesh = larger;
    }
    const chip = { index: this.#live.length };
    this.#mesh.count = this.#live.push(chip);
    this.#mesh.setColorAt(chip.index, color);
    this.#mesh.instanceColor!.needsUpdate = true;
    return chip;
  }

  /** The last chip takes its place. */
  delete(chip: Chip): void {
    const last = this.#live.pop()!;
    for (const attribute of [this.#mesh.instanceMatrix, this.#mesh.instanceColor!]) {
      attribute.copyAt(chip.index, attribute, last.index).needsUpdate = true;
    }
    if (last !== chip) this.#live[(last.index = chip.index)] = last;
    this.#mesh.count = this.#live.length;
  }

  place(chip: Chip, matrix: Matrix4): void {
    this.#mesh.setMatrixAt(chip.index, matrix);
    this.#mesh.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    this.#mesh.geometry.dispose();
    this.#mesh.removeFromParent().dispose();
  }

  #allocate(room: number): InstancedMesh {
    const shape = new OctahedronGeometry(0.5).rotateY(0.4).rotateX(0.3);
    shape.setAttribute(
      "color",
      new BufferAttribute(new Float32Array(shape.getAttribute("position").count * 3).fill(1), 3),
    );
    const mesh = new InstancedMesh(shape, this.#surface.material, room);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * room), 3);
    Object.assign(mesh, { name: "debris", count: 0, frustumCulled: false, receiveShadow: this.#surface.receiveShadow });
    // Nothing can touch debris, and neither should a click.
    mesh.raycast = () => {};
    this.#parent.add(mesh);
    return mesh;
  }
}
