import type { BufferAttribute, Mesh, Object3D } from "three";
import type { AnyBodyId, RopeId, Vertices, World, WorldEvent } from "../index.js";
import type { Layer } from "./layer.js";
import { blend } from "./surface.js";

/** A mesh, and where its vertices are now. If `read` gives no normals, they are computed. */
export interface Source {
  readonly mesh: Mesh;
  readonly read: () => Vertices;
  readonly isAsleep: () => boolean;
}

interface Shown<Look> extends Source {
  readonly look: Look;
  from: Vertices;
  to: Vertices;
  isDrawn: boolean;
}

/** Draws things whose vertices move. A look never changes, so snapshots share it, and a new look gets a new mesh. */
export abstract class VertexLayer<Id extends AnyBodyId | RopeId, Look> implements Layer {
  protected readonly world: World;
  protected looks = new Map<Id, Look>();
  readonly #root: Object3D;
  readonly #shown = new Map<Id, Shown<Look>>();

  constructor(world: World, root: Object3D) {
    this.world = world;
    this.#root = root;
  }

  protected abstract create(id: Id, look: Look): Source;

  /** Changes the looks of what an event has torn or renamed. */
  protected abstract follow(event: WorldEvent): void;

  add(id: Id, look: Look): void {
    this.looks.set(id, look);
    this.#reconcile();
  }

  objectOf(id: Id): Object3D | undefined {
    return this.#shown.get(id)?.mesh;
  }

  afterStep(events: readonly WorldEvent[]): void {
    if (this.looks.size === 0) return;
    for (const event of events) this.follow(event);
    this.#reconcile();
    for (const shown of this.#shown.values()) {
      const isAsleep = shown.isAsleep();
      if (isAsleep && shown.from === shown.to) continue;
      Object.assign(shown, { from: shown.to, to: isAsleep ? shown.to : shown.read(), isDrawn: false });
    }
  }

  refresh(): void {
    this.#reconcile();
    for (const shown of this.#shown.values()) {
      shown.from = shown.to = shown.read();
      shown.isDrawn = false;
    }
  }

  draw(alpha: number): void {
    for (const shown of this.#shown.values()) {
      if (shown.isDrawn) continue;
      const { from, to } = shown;
      const { geometry } = shown.mesh;
      blend(geometry.getAttribute("position") as BufferAttribute, from.positions, to.positions, alpha);
      if (to.normals.length === 0) geometry.computeVertexNormals();
      else blend(geometry.getAttribute("normal") as BufferAttribute, from.normals, to.normals, alpha);
      geometry.computeBoundingSphere();
      shown.isDrawn = from === to;
    }
  }

  snapshot(): () => void {
    const looks = new Map(this.looks);
    return () => (this.looks = new Map(looks));
  }

  clear(): void {
    this.looks.clear();
    this.#reconcile();
  }

  /** Leaves one mesh for each look whose thing is still there. */
  #reconcile(): void {
    for (const id of this.looks.keys()) if (!this.world.contains(id)) this.looks.delete(id);
    for (const [id, { look, mesh }] of this.#shown) {
      if (this.looks.get(id) === look) continue;
      mesh.removeFromParent().geometry.dispose();
      this.#shown.delete(id);
    }
    for (const [id, look] of this.looks) {
      if (this.#shown.has(id)) continue;
      const source = this.create(id, look);
      const vertices = source.read();
      this.#root.add(source.mesh);
      this.#shown.set(id, { ...source, look, from: vertices, to: vertices, isDrawn: false });
    }
  }
}
