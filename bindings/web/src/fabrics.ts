/** What describes ropes, cloth and the wind. */

import type { Aabb, BodyId, Groups, MaterialLike, MeshData, Placed, Vec3Like } from "./values.js";

export interface Wind<Vector = Vec3Like> {
  /** Its mean. */
  velocity: Vector;
  /** How far gusts stray from that, as a share of it. Default: 0.3. */
  gustiness?: number;
}

/**
 * Holds part of a rope or a cloth where it is now: what is nearest to a point, or all of a cloth's vertices within
 * bounds. Both are in world space.
 */
export type Tie = ({ point: Vec3Like } | { bounds: Aabb<Vec3Like> }) & {
  /** What it is tied to, which may be a prop's body. Default: the world. */
  body?: BodyId;
};

/** A rope starts along a `path`, or where a `mesh` of one lies, or else between its first and last ties. */
export interface RopeDef {
  /** In world space. */
  path?: readonly Vec3Like[];
  /** A tube in world space, which also gives the radius. */
  mesh?: MeshData;
  ties?: readonly Tie[];
  /** With neither, how much longer it is than the gap between those. Default: 0. */
  slack?: number;
  /** Default: 0.01. */
  radius?: number;
  /** Default: "rope". */
  material?: MaterialLike;
  /** The most that a link measures. Default: 0.2. */
  linkLength?: number;
  groups?: Partial<Groups>;
  userData?: number;
}

export interface Rope {
  /** Its bodies, in order. */
  links: BodyId[];
  length: number;
  radius: number;
  /** The most that any part of it bore in the last step, in N. */
  tension: number;
  /** The tension at which it snaps. */
  strength: number;
}

export type FabricName = "cotton" | "silk" | "canvas" | "leather" | "net";

/** Forces are for each metre of width. What is left out is the preset's. */
export interface Fabric {
  /** Default: "cotton". */
  preset?: FabricName;
  /** In kg/m². */
  arealMass?: number;
  /** Against stretching, in N/m. */
  stiffness?: number;
  /** Against shearing and gathering, in N/m. */
  shear?: number;
  /** In N·m. */
  bending?: number;
  /** The tension at which it tears, in N/m. */
  strength?: number;
  /** How far it keeps from what it touches. */
  margin?: number;
  friction?: number;
  /** The share of it that is holes. */
  porosity?: number;
}

export interface ClothDef extends Placed {
  /** Its shape at rest. Vertices at one place move as one. */
  mesh: MeshData;
  fabric?: FabricName | Fabric;
  ties?: readonly Tie[];
  /** For a cape: how far each vertex may stray from its skinned position. */
  leashes?: ArrayLike<number>;
  /** A coarser mesh is refined to this many. Default: 200. */
  leastTriangles?: number;
  /** Whether it collides with itself, and with other cloths that do. Default: no. */
  selfCollision?: boolean;
  /** How much of the wind reaches it, from 0 to 1. Default: 1. */
  exposure?: number;
  groups?: Partial<Groups>;
  userData?: number;
}
