/** The GPU's copy of pieces: one batch for each surface, and one geometry for all pieces that look alike. */

import type { BufferGeometry, Color, Matrix4, Object3D } from "three";
import { Batch } from "./batch.js";
import { Chips } from "./chips.js";
import { keyOf, type Surface } from "./surface.js";

/** One thing that is being drawn. */
export interface Drawn {
  place(matrix: Matrix4): void;
  tint(color: Color): void;
  release(): void;
}

interface Shared {
  readonly parts: { batch: Batch; geometry: number }[];
  users: number;
}

export class MeshPool {
  readonly #parent: Object3D;
  readonly #batches = new Map<string, Batch>();
  readonly #chips = new Map<string, Chips>();
  readonly #shared = new Map<string, Shared>();

  constructor(parent: Object3D) {
    this.#parent = parent;
  }

  /** Another copy of the mesh called `key`. `read` is called only if there is none yet. */
  addMesh(key: string, read: () => [Surface, BufferGeometry][]): Drawn {
    const shared = this.#shared.get(key) ?? { parts: read().map((part) => this.#upload(...part)), users: 0 };
    this.#shared.set(key, shared);
    shared.users++;
    const copies = shared.parts.map(({ batch, geometry }) => ({ mesh: batch.mesh, id: batch.addInstance(geometry) }));
    return {
      place: (matrix) => copies.forEach(({ mesh, id }) => mesh.setMatrixAt(id, matrix)),
      tint: (color) => copies.forEach(({ mesh, id }) => mesh.setColorAt(id, color)),
      release: () => {
        for (const { mesh, id } of copies) mesh.deleteInstance(id);
        if (--shared.users > 0) return;
        for (const { batch, geometry } of shared.parts) batch.deleteGeometry(geometry);
        this.#shared.delete(key);
      },
    };
  }

  addChip(surface: Surface, color: Color): Drawn {
    const chips = this.#chips.get(keyOf(surface)) ?? new Chips(this.#parent, surface);
    this.#chips.set(keyOf(surface), chips);
    const chip = chips.add(color);
    return { place: (matrix) => chips.place(chip, matrix), tint: () => {}, release: () => chips.delete(chip) };
  }

  /** Frees what is no longer used. */
  trim(): void {
    for (const owners of [this.#batches, this.#chips]) {
      for (const [key, owner] of owners) {
        if (!owner.isEmpty) continue;
        owner.dispose();
        owners.delete(key);
      }
    }
    for (const batch of this.#batches.values()) batch.trim();
  }

  #upload(surface: Surface, geometry: BufferGeometry): Shared["parts"][number] {
    let batch = this.#batches.get(keyOf(surface));
    if (!batch) {
      this.#batches.set(keyOf(surface), (batch = new Batch(surface)));
      this.#parent.add(batch.mesh);
    }
    return { batch, geometry: batch.addGeometry(geometry) };
  }
}
