/** The plain values that all of kke shares. Units are metres, kilograms, seconds and radians, and Y is up. */

/** A vector as kke returns it. */
export type Vec3 = [x: number, y: number, z: number];
/** A unit quaternion as kke returns it. */
export type Quat = [x: number, y: number, z: number, w: number];
/** Three numbers, or an object with `x`, `y` and `z` such as three.js's `Vector3`. */
export type Vec3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
/** Four numbers with `w` last, or an object such as three.js's `Quaternion`. */
export type QuatLike =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };
/** The least and the most. */
export type Range = readonly [least: number, most: number];

/** A rotation followed by a translation. */
export interface Transform {
  position: Vec3;
  rotation: Quat;
}

/** Where something is. What is left out is the origin, or no rotation. */
export interface Placed {
  position?: Vec3Like;
  rotation?: QuatLike;
}

/** A position alone, or a position and a rotation. */
export type TransformLike = Vec3Like | Placed;

/** Where something starts, and how it moves then. */
export interface Launched extends Placed {
  /** In m/s. */
  velocity?: Vec3Like;
  /** In rad/s. */
  angularVelocity?: Vec3Like;
}

/** The motion of a centre of mass in m/s, and the spin about it in rad/s. */
export interface Velocity {
  linear: Vec3;
  angular: Vec3;
}

/** An axis-aligned box. */
export interface Aabb<V = Vec3> {
  min: V;
  max: V;
}

/** How a mass is spread, in its body's own frame. */
export interface MassProperties<V = Vec3> {
  mass: number;
  center: V;
  /** The columns of the inertia tensor about the centre, in kg·m². */
  inertia: [V, V, V];
}

/** Which things meet, as 32 bits each. Two do when each is a member of a group that the other accepts. */
export interface Groups {
  member: number;
  accepts: number;
}

/** A solid's handbook values. */
export interface Material {
  /** In kg/m³. */
  density: number;
  /** Young's modulus, in Pa. */
  young: number;
  /** Poisson's ratio, from 0 to 0.49. */
  poisson: number;
  /** The tensile stress at which it cracks, in Pa. It may be infinite. */
  strength: number;
  /** The work to open a crack, in J/m². */
  fractureEnergy: number;
  /** The stress at which it deforms for good, in Pa. It may be infinite. */
  yieldStress: number;
  friction: number;
  /** The share of its speed that it keeps in a bounce. */
  restitution: number;
}

export type MaterialName = "wood" | "stone" | "glass" | "ceramic" | "steel" | "rubber" | "jelly" | "rope";

/**
 * A preset, or the values that differ from one: `{ preset: "rubber", young: 2e5 }`. Without a preset they differ from
 * 1,000 kg/m³, a friction of 0.6, no bounce and the stiffness of stone.
 */
export type MaterialLike = MaterialName | (Partial<Material> & { preset?: MaterialName });

/** Triangles to give to kke, in flat arrays. Front faces wind counter-clockwise. */
export interface MeshData {
  /** Three numbers for each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle. Without them, every three vertices are one. */
  indices?: ArrayLike<number>;
  normals?: ArrayLike<number>;
  uvs?: ArrayLike<number>;
  /** Four for each vertex, with the handedness last. */
  tangents?: ArrayLike<number>;
  /** Linear RGB or RGBA for each vertex. */
  colors?: ArrayLike<number>;
  /** For each triangle, an index into your own list of materials. */
  slots?: ArrayLike<number>;
}

/** Triangles from kke. The arrays are yours to keep. An attribute that the mesh lacks is `undefined`. */
export interface Mesh {
  positions: Float32Array;
  indices: Uint32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
  tangents?: Float32Array;
  /** Linear RGBA. */
  colors?: Float32Array;
  /** The material slot of each triangle. Without them, all are in slot 0. */
  slots?: Uint32Array;
}

/** Vertices that have moved. `normals` is empty if the mesh has none. */
export interface Vertices {
  positions: Float32Array;
  normals: Float32Array;
}

/** The numbers in one pose: a position, and then a quaternion. */
export const POSE_STRIDE = 7;

/** Where many things are. */
export interface Poses<Id extends number> {
  /** Whose each pose is. */
  ids: Handles<Id>;
  /** {@link POSE_STRIDE} numbers for each. */
  transforms: Float32Array;
}

/** A `Float64Array` of handles. */
export interface Handles<Id extends number> extends ArrayLike<Id>, Iterable<Id> {}

declare const names: unique symbol;

/**
 * A number that names something in one world. It is never zero, may be compared and used as a key, and needs no
 * freeing. Once the thing is gone, a call that is given its handle throws.
 */
export type Handle<Name extends string> = number & { readonly [names]: Name };

export type BodyId = Handle<"body">;
export type SoftBodyId = Handle<"soft body">;
export type ClothId = Handle<"cloth">;
/** A rigid body or a deformable. */
export type AnyBodyId = BodyId | SoftBodyId | ClothId;
export type RopeId = Handle<"rope">;
export type JointId = Handle<"joint">;
export type PropId = Handle<"prop">;
export type PieceId = Handle<"piece">;
export type MarkerId = Handle<"marker">;
export type RagdollId = Handle<"ragdoll">;
export type AttachmentId = Handle<"attachment">;
export type VehicleId = Handle<"vehicle">;
export type WaterId = Handle<"water">;
export type JellyId = Handle<"jelly">;
export type BallId = Handle<"ball">;

// These agree with rust/physics/src/handles.rs.
const INDICES = 2 ** 23;
const KINDS = 16;
const [SOFT_BODY, CLOTH] = [2, 14];

/** A small number for indexing your own arrays. It is used again after a removal. */
export function indexOf(handle: Handle<string>): number {
  return handle % INDICES;
}

/** Whether a body is a deformable. */
export function isSoftBody(body: AnyBodyId): body is SoftBodyId {
  return Math.floor(body / INDICES) % KINDS === SOFT_BODY;
}

/** Whether a body is a cloth. One has bounds, groups and user data, sleeps, and takes an impulse at a point. */
export function isCloth(body: AnyBodyId): body is ClothId {
  return Math.floor(body / INDICES) % KINDS === CLOTH;
}
