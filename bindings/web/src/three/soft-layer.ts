import { type BufferAttribute, type BufferGeometry, Mesh, type Object3D } from "three";
import {
  type AnyBodyId,
  type Embedding,
  isSoftBody,
  type Mesh as Triangles,
  type Vertices,
  type World,
  type WorldEvent,
} from "../index.js";
import type { Layer } from "./layer.js";
import { blend, splitBySurface, type Surface } from "./surface.js";

/** What a deformable is drawn as. It never changes, so snapshots share it. */
export interface SoftLook {
  readonly surface: Surface;
  /** The user's mesh, until the body tears. After that it is drawn by the faces of its tets. */
  readonly skin?: { readonly geometry: BufferGeometry; readonly embedding: Embedding };
}

interface Shown {
  readonly look: SoftLook;
  readonly mesh: Mesh;
  readonly read: () => Vertices;
  from: Vertices;
  to: Vertices;
  isDrawn: boolean;
}

/** Draws deformables, and the fragments that tear off them. */
export class SoftLayer implements Layer {
  readonly #world: World;
  readonly #root: Object3D;
  readonly #shown = new Map<AnyBodyId, Shown>();
  #looks = new Map<AnyBodyId, SoftLook>();

  constructor(world: World, root: Object3D) {
    this.#world = world;
    this.#root = root;
  }

  add(body: AnyBodyId, look: SoftLook): void {
    this.#looks.set(body, look);
    this.#reconcile();
  }

  objectOf(body: AnyBodyId): Object3D | undefined {
    return this.#shown.get(body)?.mesh;
  }

  afterStep(events: readonly WorldEvent[]): void {
    if (this.#looks.size === 0) return;
    const inherit = (heir: AnyBodyId, parent: AnyBodyId): void => {
      const surface = this.#looks.get(parent)?.surface;
      if (surface) this.#looks.set(heir, { surface });
    };
    for (const event of events) {
      if (event.type === "softCracked") inherit(event.soft, event.soft);
      else if (event.type === "softSplit") inherit(event.soft, event.parent);
      else if (event.type === "softBecameRubble") inherit(event.body, event.soft);
      else if (event.type === "rubbleBecameSoft") inherit(event.soft, event.body);
    }
    this.#reconcile();
    const awake = new Set(this.#world.awakeSoftBodies());
    for (const [body, shown] of this.#shown) {
      const moves = isSoftBody(body) ? awake.has(body) : !this.#world.isAsleep(body);
      if (moves || shown.from !== shown.to)
        Object.assign(shown, { from: shown.to, to: moves ? shown.read() : shown.to, isDrawn: false });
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
      const {
        from,
        to,
        mesh: { geometry },
      } = shown;
      blend(geometry.getAttribute("position") as BufferAttribute, from.positions, to.positions, alpha);
      if (shown.look.skin) blend(geometry.getAttribute("normal") as BufferAttribute, from.normals, to.normals, alpha);
      else geometry.computeVertexNormals();
      geometry.computeBoundingSphere();
      shown.isDrawn = from === to;
    }
  }

  snapshot(): () => void {
    const looks = new Map(this.#looks);
    return () => (this.#looks = new Map(looks));
  }

  clear(): void {
    this.#looks.clear();
    this.#reconcile();
  }

  /** Leaves one mesh for each look whose body is still there. */
  #reconcile(): void {
    for (const body of this.#looks.keys()) if (!this.#world.contains(body)) this.#looks.delete(body);
    for (const [body, { look, mesh }] of this.#shown) {
      if (this.#looks.get(body) === look) continue;
      mesh.removeFromParent().geometry.dispose();
      this.#shown.delete(body);
    }
    for (const [body, look] of this.#looks) if (!this.#shown.has(body)) this.#shown.set(body, this.#create(body, look));
  }

  #create(body: AnyBodyId, look: SoftLook): Shown {
    const { skin, surface } = look;
    const { geometry, read } = skin
      ? { geometry: skin.geometry.clone(), read: () => this.#world.deform(body, skin.embedding) }
      : this.#tetFaces(body, surface);
    const { material, castShadow, receiveShadow } = surface;
    const mesh = Object.assign(new Mesh(geometry, material), { castShadow, receiveShadow });
    this.#root.add(mesh);
    const vertices = read();
    return { look, mesh, read, from: vertices, to: vertices, isDrawn: false };
  }

  /** Flat faces, with the texture projected from the side in metres. */
  #tetFaces(body: AnyBodyId, surface: Surface): { geometry: BufferGeometry; read: () => Vertices } {
    const { positions: rest, exteriorFaces } = this.#world.softMesh(body);
    const atCorners = (all: Float32Array): Float32Array =>
      Float32Array.from(
        { length: 3 * exteriorFaces.length },
        (_, at) => all[3 * exteriorFaces[Math.floor(at / 3)] + (at % 3)],
      );
    const positions = atCorners(rest);
    const uvs = new Float32Array(2 * exteriorFaces.length).map((_, at) => {
      const corner = 3 * Math.floor(at / 2);
      return positions[corner + (at % 2)] + positions[corner + 2] / 2;
    });
    const faces: Triangles = { positions, uvs, indices: exteriorFaces.map((_, corner) => corner) };
    const [[, geometry]] = splitBySurface(faces, () => surface);
    return {
      geometry,
      read: () => ({ positions: atCorners(this.#world.softPositions(body)), normals: new Float32Array() }),
    };
  }
}
