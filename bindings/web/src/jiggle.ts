/** Secondary motion on top of animation: hair, tails, cloth and soft tissue. It needs no world. */

import { call } from "./engine.js";
import { Simulation } from "./simulation.js";
import { type Bone, type Pose, Skeleton } from "./skeleton.js";
import type { Placed, TransformLike, Vec3, Vec3Like } from "./values.js";

/** How a chain or a zone moves. Shares are from 0 to 1, and lengths are for a body of 1.8 m. */
export interface JiggleSettings {
  /** How strongly the animated pose pulls a point back. */
  stiffness: number;
  /** How much weaker that pull is near the pose. */
  soften: number;
  /** How freely a bone changes length. */
  stretch: number;
  /** The factor by which a bone may grow or shrink. */
  maxStretch: number;
  /** The share of its swing that a point loses in a step. */
  drag: number;
  /** The share of its speed through the air that it loses. Wind acts through this. */
  airDrag: number;
  /** A factor on gravity. */
  gravity: number;
  /** How far a bone may turn from its animated direction, in radians. */
  angleLimit: number;
  /** How far a point stays from colliders. */
  radius: number;
  /** How much of the motion is shown. */
  blend: number;
}

export type JigglePreset = "tail" | "hair" | "ear" | "cloth" | "breast" | "glute" | "skinZone";

/** A preset, or the values that differ from one. */
export type JiggleSettingsLike = JigglePreset | (Partial<JiggleSettings> & { preset?: JigglePreset });

/** A bone and all that hang from it. */
export interface ChainDef {
  root: number;
  /** Default: those of a tail. */
  settings?: JiggleSettingsLike;
  /** Settings further down, each at a share of the way from the first bone to the last. */
  along?: readonly (readonly [share: number, settings: JiggleSettingsLike])[];
  /** Bones that merely ride on the chain. */
  excluded?: ArrayLike<number>;
  /** From a last bone to its virtual tip. */
  tip?: Vec3Like;
  /** It meets the colliders that share one of these bits. Default: all. */
  layers?: number;
}

/** A patch of skin that wobbles without a bone of its own. */
export interface ZoneDef {
  bone: number;
  center: Vec3Like;
  radius: number;
  /** Default: an eighth of the radius. */
  maxOffset?: number;
  settings?: JiggleSettingsLike;
}

/** Ties two chains together, like the cloth between them. */
export interface LinkDef {
  roots: readonly [number, number];
  /** Default: 0.5. */
  stiffness?: number;
}

/** What chains stay out of. In a definition it is in model space at rest, and may follow a `bone`. */
export type JiggleCollider = { bone?: number; layers?: number } & (
  | { type: "sphere"; center: Vec3Like; radius: number }
  | { type: "capsule"; start: Vec3Like; end: Vec3Like; radius: number }
  | { type: "plane"; point: Vec3Like; normal: Vec3Like }
);

/** Everything that a rig simulates. */
export interface RigDef {
  chains?: ChainDef[];
  zones?: ZoneDef[];
  links?: LinkDef[];
  colliders?: JiggleCollider[];
  /** How large the character is, in model units. Default: the longest side of the skeleton at rest. */
  size?: number;
  /** The rig starts afresh when it is found this far from where it was heading. Default: 1.5. */
  teleportDistance?: number;
}

/** Where a character is in this frame. */
export interface Placement extends Placed {
  /** Default: 1. */
  scale?: number;
  /** The transform of a vehicle that carries it, whose motion is not felt. */
  frame?: TransformLike;
  /** Fades the motion out, from 1 to 0. */
  weight?: number;
}

/** The world around the characters, in world space. */
export interface Surroundings {
  gravity?: Vec3Like;
  /** In m/s. */
  wind?: Vec3Like;
  colliders?: readonly JiggleCollider[];
}

/** The numbers of one zone, as two `vec4`s in model space: centre (3), radius, offset (3) and one unused. */
export const ZONE_STRIDE = 8;

/** The far end of one bone of a chain, in model space: for drawing and tuning. */
export interface JigglePoint {
  bone: number;
  start: Vec3;
  position: Vec3;
  /** Where the animation has it. */
  target: Vec3;
  /** The angle from the animated direction. */
  swing: number;
  /** The bone's length over its animated length. */
  stretch: number;
}

/** The secondary motion of one character. */
export class Rig extends Simulation {
  constructor(skeleton: Skeleton, def: RigDef) {
    super("rig", skeleton, def);
  }

  /** Lets `dt` seconds pass, and returns the animated pose with secondary motion added. A frame may have any length. */
  update(animated: ArrayLike<number>, dt: number, placement?: Placement, surroundings?: Surroundings): Pose {
    return this.call("rig_update", animated, dt, placement, surroundings);
  }

  /** Puts everything back on the pose. Call it at a cut between shots. */
  reset(): void {
    this.call("rig_reset");
  }

  isAsleep(): boolean {
    return this.call("rig_is_asleep");
  }

  /** How each zone displaces the skin, as {@link ZONE_STRIDE} numbers: for a vertex shader or {@link applyZones}. */
  zones(): Float32Array {
    return this.call("rig_zones");
  }

  points(): JigglePoint[] {
    return this.call("rig_points");
  }
}

/** Many characters with one skeleton and one definition. It is the fast way to run more than a few. */
export class Crowd extends Simulation {
  constructor(skeleton: Skeleton, def: RigDef, count: number) {
    super("crowd", skeleton, def, count);
  }

  /** As a rig's, with each character's pose in turn. One whose pose is not usable is left as animated. */
  update(animated: ArrayLike<number>, dt: number, placements: readonly Placement[], surroundings?: Surroundings): Pose {
    return this.call("crowd_update", animated, dt, placements, surroundings);
  }

  /** Adds or drops characters at the end. */
  resize(count: number): void {
    this.call("crowd_resize", count);
  }

  /** Puts one character back on its pose. */
  reset(character: number): void {
    this.call("crowd_reset", character);
  }

  zones(character: number): Float32Array {
    return this.call("crowd_zones", character);
  }
}

/** Skinned positions in model space, displaced by a rig's zones. */
export function applyZones(zones: ArrayLike<number>, positions: ArrayLike<number>): Float32Array {
  return call("apply_zones", zones, positions);
}

/** The vertices of one skinned mesh, in model space, in the skeleton's rest pose. */
export interface SkinData {
  positions: ArrayLike<number>;
  normals?: ArrayLike<number>;
  /** Four bones of the skeleton for each vertex. */
  bones: ArrayLike<number>;
  /** And their four weights. */
  weights: ArrayLike<number>;
}

export interface Skin extends SkinData {
  positions: Float32Array;
  /** Empty if none were given. */
  normals: Float32Array;
  bones: Uint16Array;
  weights: Float32Array;
}

/** Swellings are in metres on a body of 1.8 m, from -0.2 to 0.2. */
export interface SetupOptions {
  /** Whether to add soft tissue, and not only the chains that have bones already. Default: yes. */
  softTissue?: boolean;
  bust?: number;
  glutes?: number;
  belly?: number;
  thighs?: number;
}

export interface Setup {
  /** The skeleton with any new bones at its end. Poses for the rig must have those too. */
  skeleton: Skeleton;
  /** The skins, reshaped and with weights on the new bones. */
  skins: Skin[];
  /** Ready for a rig, or to edit first. */
  def: Required<Pick<RigDef, "chains" | "zones" | "links" | "colliders">> & RigDef;
  /** What each of its chains is. */
  kinds: ("hair" | "tail" | "ear" | "cape" | "skirt" | "breast" | "glute")[];
  /** The parts of the body that it looked for and did not find. */
  missing: string[];
}

/** Finds the hair, tails, ears, capes and skirts of a character, adds soft tissue, and fits colliders to its body. */
export function setUpCharacter(skeleton: Skeleton, skins: readonly SkinData[] = [], options?: SetupOptions): Setup {
  const { bones, ...setup } = call<Omit<Setup, "skeleton"> & { bones: Bone[] }>(
    "set_up_character",
    skeleton,
    skins,
    options,
  );
  return { skeleton: new Skeleton(bones), ...setup };
}
