import { type BufferGeometry, Mesh } from "three";
import type { AnyBodyId, Embedding, Mesh as Triangles, Vertices, WorldEvent } from "../index.js";
import { splitBySurface, type Surface } from "./surface.js";
import { type Source, VertexLayer } from "./vertex-layer.js";

/** What a deformable is drawn as. */
export interface SoftLook {
  readonly surface: Surface;
  /** The user's mesh, until the body tears. After that it is drawn by the faces of its tets. */
  readonly skin?: { readonly geometry: BufferGeometry; readonly embedding: Embedding };
}

/** Draws deformables, and the fragments that tear off them. */
export class SoftLayer extends VertexLayer<AnyBodyId, SoftLook> {
  protected follow(event: WorldEvent): void {
    const inherit = (heir: AnyBodyId, parent: AnyBodyId): void => {
      const surface = this.looks.get(parent)?.surface;
      if (surface) this.looks.set(heir, { surface });
    };
    if (event.type === "softCracked") inherit(event.soft, event.soft);
    else if (event.type === "softSplit") inherit(event.soft, event.parent);
    else if (event.type === "softBecameRubble") inherit(event.body, event.soft);
    else if (event.type === "rubbleBecameSoft") inherit(event.soft, event.body);
  }

  protected create(body: AnyBodyId, { skin, surface }: SoftLook): Source {
    const { geometry, read } = skin
      ? { geometry: skin.geometry.clone(), read: () => this.world.deform(body, skin.embedding) }
      : this.#tetFaces(body, surface);
    const { material, castShadow, receiveShadow } = surface;
    const mesh = Object.assign(new Mesh(geometry, material), { castShadow, receiveShadow });
    return { mesh, read, isAsleep: () => this.world.isAsleep(body) };
  }

  /** Flat faces, with the texture projected from the side in metres. */
  #tetFaces(body: AnyBodyId, surface: Surface): { geometry: BufferGeometry; read: () => Vertices } {
    const { positions: rest, exteriorFaces } = this.world.softMesh(body);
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
      read: () => ({ positions: atCorners(this.world.softPositions(body)), normals: new Float32Array() }),
    };
  }
}
