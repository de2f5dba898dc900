import { Asset } from "./asset.js";
import { call } from "./engine.js";
import type { Groups, MaterialLike, Placed, Quat, TransformLike, Vec3, Vec3Like } from "./values.js";

/** The numbers of one bone in a pose: its position (3), rotation (4) and scale (3), relative to its parent. */
export const BONE_STRIDE = 10;

/** {@link BONE_STRIDE} numbers for each bone. */
export type Pose = Float32Array;

/** A bone at rest, relative to its parent. */
export interface BoneDef extends Placed {
  name: string;
  /** The index of its parent. A root has none. */
  parent?: number;
  scale?: Vec3Like;
}

export interface Bone extends BoneDef {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

/** Named bones, their parents and their rest pose. A bone is its index. */
export class Skeleton extends Asset {
  readonly bones: readonly Bone[];

  constructor(bones: readonly BoneDef[]) {
    super("skeleton", bones);
    this.bones = call("skeleton_bones", this);
  }

  /** A person of 1.75 m who stands on the origin and faces +Z. */
  static mannequin(): Skeleton {
    return new Skeleton(call("mannequin_bones"));
  }

  /** A horse of 1.6 m at the shoulder that stands on the origin and faces +Z. */
  static horse(): Skeleton {
    return new Skeleton(call("horse_bones"));
  }

  /** A new copy of the rest pose. */
  restPose(): Pose {
    return call("skeleton_rest_pose", this);
  }

  /** Each bone's matrix in model space, as 16 numbers by columns. Times the inverse bind matrix, that skins a mesh. */
  matrices(pose: ArrayLike<number>): Float32Array {
    return call("skeleton_matrices", this, pose);
  }
}

/** The pose `share` of the way from one to another: for easing out of a ragdoll. */
export function blendPoses(from: ArrayLike<number>, to: ArrayLike<number>, share: number): Pose {
  return call("blend_poses", from, to, share);
}

export interface RagdollOptions {
  /** Default: 70 for a humanoid and 500 for a quadruped. */
  mass?: number;
  /** Metres to each unit of the skeleton. Default: 1. */
  scale?: number;
  /** Multiplies every radius. Default: 1. */
  thickness?: number;
  /** Default: flesh and bone. */
  material?: MaterialLike;
  /** The torque that resists a limp joint, as a share of what its part's weight can exert. Default: 0.1. */
  jointFriction?: number;
  groups?: Partial<Groups>;
  reportsContacts?: boolean;
  userData?: number;
}

/** One body of a ragdoll: a capsule along Y. */
export interface RagdollPart {
  name: string;
  halfHeight: number;
  radius: number;
  mass: number;
  /** The bones that it moves. */
  bones: number[];
}

/**
 * Capsules and joints that are fitted to a humanoid or a quadruped. One serves any number of ragdolls.
 *
 * A list of parts has a pose of `POSE_STRIDE` numbers for each, in world space.
 */
export class RagdollDef extends Asset {
  readonly parts: readonly RagdollPart[];

  constructor(skeleton: Skeleton, options: RagdollOptions = {}) {
    super("ragdollDef", { skeleton, options });
    this.parts = call("ragdoll_def_parts", this);
  }

  /** Where the parts are for a model that stands at `model`, in `pose` or else at rest. */
  partsFromPose(model: TransformLike, pose?: ArrayLike<number>): Float32Array {
    return call("ragdoll_def_parts_from_pose", this, model, pose);
  }

  /** The pose that puts a model that is drawn at `model` on its parts. Bones without a part keep `pose`, or rest. */
  poseFromParts(parts: ArrayLike<number>, model: TransformLike, pose?: ArrayLike<number>): Pose {
    return call("ragdoll_def_pose_from_parts", this, parts, model, pose);
  }
}
