import { Asset } from "./asset.js";
import { call } from "./engine.js";
import type { Groups, Launched, MaterialLike, SoftBodyId, Vec3Like } from "./values.js";

/** A mesh of tetrahedra: a box of cells, a ball that is `rings` cells deep, or your own with four indices each. */
export type TetMesh =
  | { halfExtents: Vec3Like; cells: readonly [number, number, number] }
  | { radius: number; rings: number }
  | { positions: ArrayLike<number>; tets: ArrayLike<number> };

/** A solid and what it is made of. */
export interface SolidDef {
  mesh: TetMesh;
  /** One for all tets, or one for each. */
  material: MaterialLike | readonly MaterialLike[];
  /** The vertices that are held still in the body's frame, or a test that picks them by their positions. */
  pins?: ArrayLike<number> | ((x: number, y: number, z: number) => boolean);
  /** The share of each tet that holds material. Default: all of it. */
  fill?: ArrayLike<number>;
  /** Choose `slender` for a thin part whose mesh is irregular. */
  element?: "automatic" | "linear" | "slender";
  /** A number for each tet. No crack runs between tets that have the same one. */
  crackGroups?: ArrayLike<number>;
  /** Viscosity over stiffness, in seconds. It slows wobbling and leaves rigid motion alone. Default: 0. */
  damping?: number;
  /** How slowly it flows past its yield stress, in seconds. Default: 0, at once. */
  creepTime?: number;
  /** The largest permanent strain. Default: 0.5. */
  plasticLimit?: number;
}

/** The mesh of a deformable or of a fragment of one. */
export interface SoftMesh {
  /** At rest. A fragment's are those that it had in the whole. */
  positions: Float32Array;
  /** Four vertices each. */
  tets: Uint32Array;
  /** The triangles of the outside. */
  exteriorFaces: Uint32Array;
  /** The tet behind each of those. */
  exteriorFaceTets: Uint32Array;
  /** The number that each tet has in the unbroken asset. */
  sourceTets: Uint32Array;
}

/** A solid that is ready to simulate. Any number of deformables may share one. */
export class SoftAsset extends Asset {
  readonly mass: number;

  constructor(def: SolidDef) {
    super("softAsset", typeof def?.pins === "function" ? { ...def, pins: pick(def.mesh, def.pins) } : def);
    this.mass = call("soft_asset_mass", this);
  }

  mesh(): SoftMesh {
    return call("soft_asset_mesh", this);
  }
}

function pick(mesh: TetMesh, test: (x: number, y: number, z: number) => boolean): number[] {
  const positions: Float32Array = call("tet_mesh_positions", mesh);
  const vertices = Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  return vertices.filter((vertex) => test(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]));
}

/** The vertices of a finer mesh, tied to an asset's tets. It serves all the asset's bodies and their fragments. */
export class Embedding extends Asset {
  /** The tet of each vertex. A vertex stays with the fragment that has this among its `sourceTets`. */
  readonly tets: Uint32Array;

  /** From vertices in the frame of the asset's mesh. */
  constructor(asset: SoftAsset, mesh: { positions: ArrayLike<number>; normals?: ArrayLike<number> }) {
    super("embedding", { asset, mesh });
    this.tets = call("embedding_tets", this);
  }
}

export interface SoftBodyDef extends Launched {
  asset: SoftAsset;
  groups?: Partial<Groups>;
  /** Whether it collides with itself when it folds. Default: no. */
  selfCollision?: boolean;
  /** Whether it cracks past its material's strength. Default: yes. */
  breakable?: boolean;
  userData?: number;
}

/** A ball joint between a point of a deformable and the world or another deformable. */
export interface AttachmentDef {
  body: SoftBodyId;
  /** In world space. */
  point: Vec3Like;
  /** Default: the world. */
  holder?: SoftBodyId;
  /** The force at which it lets go, in N. Default: it never does. */
  strength?: number;
  /** Whether the two still collide. Default: no. */
  collides?: boolean;
}
