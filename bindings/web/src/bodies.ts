/** What describes rigid bodies, joints, characters and queries. */

import type { Kind } from "./bake.js";
import type { Shape } from "./shape.js";
import type {
  Aabb,
  AnyBodyId,
  BodyId,
  Groups,
  JointId,
  Launched,
  MassProperties,
  MaterialLike,
  PieceId,
  PropId,
  QuatLike,
  Range,
  RopeId,
  SoftBodyId,
  Transform,
  TransformLike,
  Vec3,
  Vec3Like,
  VehicleId,
} from "./values.js";

/**
 * What moves a body: forces and contacts (`dynamic`), the game (`kinematic`), nothing (`static`), or nothing until it
 * is hit or activated (`inactive`).
 */
export type Motion = "dynamic" | "kinematic" | "static" | "inactive";

/** World axes along or about which a body cannot move. */
export interface LockedAxes {
  translation?: readonly [x: boolean, y: boolean, z: boolean];
  rotation?: readonly [x: boolean, y: boolean, z: boolean];
}

export interface BodyDef extends Launched {
  shape: Shape;
  /** Default: dynamic, or static for a half-space, a mesh or a height field. */
  motion?: Motion;
  /** Gives density, friction and restitution, and the stiffness with which it strikes props. */
  material?: MaterialLike;
  /** Overrides the mass that shape and density give. */
  mass?: number | MassProperties<Vec3Like>;
  /** What it collides with. Default: everything. */
  groups?: Partial<Groups>;
  /** Whether its contacts appear in `contacts` and `rigidEvents`. Default: no. */
  reportsContacts?: boolean;
  /** Whether it only reports what overlaps it, and pushes nothing. Default: no. */
  sensor?: boolean;
  /** The rate at which it loses speed, in 1/s. Default: 0. */
  linearDamping?: number;
  /** The rate at which it loses spin, in 1/s. Default: 0. */
  angularDamping?: number;
  /** For a round shape: the force against rolling, as a share of the load. Default: 0.05. */
  rollingResistance?: number;
  /** Default: 1. */
  gravityScale?: number;
  lockedAxes?: LockedAxes;
  /** Default: yes. */
  canSleep?: boolean;
  /** Whether it starts asleep. Default: no. */
  asleep?: boolean;
  /** Any whole number of yours, from 0 to 2⁵³. */
  userData?: number;
}

/** What pulls a joint towards a position or a speed. Positions are metres or radians, as the joint moves. */
export interface Motor {
  /** Where a hinge, a slider, a distance joint or one axis of a six-axis joint is pulled to. */
  position?: number;
  /** Where a ball joint is pulled to: its second frame's rotation as seen from the first. */
  rotation?: QuatLike;
  /** The speed that it aims for. A motor with a speed of zero and a `maxForce` is friction. */
  speed?: number;
  /** How quickly it pulls into place, whatever the masses. Default: 2 with a position or a rotation, or else 0. */
  hertz?: number;
  /** At 1, the default, it arrives without overshoot. */
  dampingRatio?: number;
  /** The most that it exerts, in N or N·m. Default: no limit. */
  maxForce?: number;
}

interface AnyJoint {
  /** To fix a body to the level, join it to a static one. */
  bodies: readonly [BodyId, BodyId];
  /** The joint's frame in each body's own, in place of an anchor and an axis in world space. Its axis is X. */
  localFrames?: readonly [TransformLike, TransformLike];
  /** It breaks when it carries more, in N. Default: never. */
  breakForce?: number;
  /** It breaks when it carries more, in N·m. Default: never. */
  breakTorque?: number;
  /** Whether the two bodies collide. Default: only across a distance joint, a spring or a pulley. */
  collides?: boolean;
}

interface Driven {
  /** Bounds the angle of a hinge, the twist of a ball joint, the travel of a slider, or a distance. */
  limit?: Range;
  motor?: Motor;
}

/** For X, Y and Z. A locked axis ignores its motor. */
type AxisMotors = readonly [Motor | undefined, Motor | undefined, Motor | undefined];

type Pair = readonly [Vec3Like, Vec3Like];

/** Anchors and axes are in world space, as the bodies stand now. */
export type JointDef = AnyJoint &
  (
    | { type: "fixed"; anchor?: Vec3Like }
    | ({ type: "hinge" | "slider"; anchor?: Vec3Like; axis?: Vec3Like } & Driven)
    /** `axis` is that of the twist, and `swingLimit` says how far it may swing about Y and about Z. */
    | ({ type: "ball"; anchor?: Vec3Like; axis?: Vec3Like; swingLimit?: readonly [Range, Range] } & Driven)
    /** A rod. A limit from zero makes it a rope. */
    | ({ type: "distance"; anchors?: Pair } & Driven)
    /** In N/m and N·s/m. By default it is at rest as it stands. */
    | { type: "spring"; anchors?: Pair; stiffness: number; damping?: number; restLength?: number; limit?: Range }
    /** Equal ends lock an axis, as by default, and infinite ones free it. */
    | {
        type: "sixAxis";
        frame?: TransformLike;
        travelRanges?: readonly [Range, Range, Range];
        turnRanges?: readonly [Range, Range, Range];
        travelMotors?: AxisMotors;
        turnMotors?: AxisMotors;
      }
    /** The second body turns `ratio` times as fast as the first, the other way. Each also needs a hinge. */
    | { type: "gear"; axes?: Pair; ratio?: number }
    /** A rope from one anchor over two fixed wheels to the other. */
    | { type: "pulley"; anchors?: Pair; wheels: Pair; ratio?: number; limit?: Range }
    /** It only keeps the two from colliding. */
    | { type: "filter" }
  );

export interface JointState {
  bodies: [BodyId, BodyId];
  /** Its frame on each body, in world space. */
  frames: [Transform, Transform];
  /** What its limit bounds: an angle, a travel or a length. */
  position: number;
  /** How far its axis has swung about Y and about Z. */
  swing: [number, number];
  /** What it exerted on the second body, in N. */
  force: Vec3;
  /** Likewise, in N·m. */
  torque: Vec3;
}

/** Two bodies that pushed on each other in the last step. */
export interface Contact {
  bodies: [BodyId, BodyId];
  point: Vec3;
  /** From the first body to the second. */
  normal: Vec3;
  /** What the second body received, in N·s. */
  impulse: Vec3;
  /** How fast they were closing when the step began. */
  approachSpeed: number;
  /** If one of the two is a mesh or a height field, the triangle of it that is pressed deepest. */
  triangle: number | undefined;
}

/** A point at which a body touches another, or nearly does. */
export interface Touch {
  other: BodyId;
  point: Vec3;
  /** Out of the other body. */
  normal: Vec3;
  /** Negative in an overlap. */
  gap: number;
}

/** Events of contacts are only for pairs in which a body has `reportsContacts`, as all pieces of props do. */
export type RigidEvent =
  | { type: "contactBegan" | "contactEnded"; bodies: [BodyId, BodyId] }
  | ({ type: "hit" } & Contact)
  | { type: "sensorEntered" | "sensorLeft"; sensor: BodyId; body: BodyId }
  | { type: "fellAsleep" | "woke" | "activated"; body: BodyId }
  /** `body` is what the wheel has become. */
  | { type: "wheelCameOff"; vehicle: VehicleId; wheel: number; body: BodyId }
  | { type: "ropeParted"; rope: RopeId; point: Vec3 }
  | { type: "jointBroke"; joint: JointId; bodies: [BodyId, BodyId] };

export interface CharacterDef {
  /** Where its feet start. */
  position?: Vec3Like;
  /** Default: +Y. */
  up?: Vec3Like;
  /** Default: 0.3. */
  radius?: number;
  /** Default: 1.8. */
  height?: number;
  /** Default: 1.1. */
  crouchHeight?: number;
  /** With which it weighs on bodies and resists their blows. Default: 70. */
  mass?: number;
  /** The steepest slope that it stands on, in radians. Default: 50°. */
  maxSlope?: number;
  /** The highest step that it walks up. Default: 0.35. */
  stepHeight?: number;
  /** The deepest drop over which it keeps to the ground. Default: 0.35. */
  snapDistance?: number;
  /** With which it pushes bodies, in N. Default: 400. */
  pushForce?: number;
  groups?: Partial<Groups>;
  userData?: number;
}

export interface CharacterState {
  /** Where its feet are, once the world has taken the same step. */
  position: Vec3;
  /** How it really moved. */
  velocity: Vec3;
  /** What it stands on. It is `undefined` in the air and on too steep a slope. On a deformable, `body` is its own. */
  ground: { body: BodyId; deformable: SoftBodyId | undefined; point: Vec3; normal: Vec3 } | undefined;
  isCrouching: boolean;
  /** What it ran into in its last move. */
  hits: ShapeHit[];
  /** The blows that it took in its last move. */
  pushes: { body: BodyId; point: Vec3; impulse: Vec3 }[];
}

/** A box of water whose top is the level. It has no walls. */
export interface Water<V = Vec3Like> {
  bounds: Aabb<V>;
  /** In m/s. Default: still. */
  current?: V;
  /** Default: 1,000. */
  density?: number;
  /** Scales all its drag, from 0 to 100. Default: 1. */
  drag?: number;
  groups?: Partial<Groups>;
}

/** Which bodies a query sees. By default, all but sensors. */
export interface Filter {
  groups?: Partial<Groups>;
  /** Bodies to pass over, such as the shooter. */
  ignore?: ArrayLike<BodyId>;
  sensors?: boolean;
  /** Whether it sees dynamic bodies and deformables. */
  dynamic?: boolean;
  /** Whether it sees static, kinematic and inactive bodies. */
  unmoved?: boolean;
}

export interface RangedFilter extends Filter {
  /** Default: no limit. */
  maxDistance?: number;
}

export interface RayHit {
  body: AnyBodyId;
  distance: number;
  point: Vec3;
  /** On the side of the ray's origin. */
  normal: Vec3;
  /** These three are set if the ray hit a prop. `kind` is what it is made of at that spot. */
  piece?: PieceId;
  prop?: PropId;
  kind?: Kind;
}

/** The answers to many rays. A ray that hit nothing has a body of 0 and an infinite distance. */
export interface RayHits {
  bodies: ArrayLike<AnyBodyId | 0>;
  distances: Float32Array;
  /** Three numbers for each ray. */
  normals: Float32Array;
}

/** A point on a rigid body's surface. */
export interface SurfacePoint {
  body: BodyId;
  point: Vec3;
  /** Out of the body. */
  normal: Vec3;
  /** The part of a compound, or the triangle of a mesh or a height field. */
  part: number | undefined;
}

export interface BodyPoint extends SurfacePoint {
  /** Negative in an overlap. */
  distance: number;
}

export interface ShapeHit extends SurfacePoint {
  /** The share of its travel that the shape gets through, from 0 to 1. */
  share: number;
}

/** What `debugLines` shows. By default: shapes, contacts and joints. */
export interface DebugView {
  shapes?: boolean;
  /** Every triangle of meshes and height fields. */
  triangles?: boolean;
  bounds?: boolean;
  contacts?: boolean;
  joints?: boolean;
}

/** Two vertices for each line. Awake bodies are amber, sleeping ones slate, contacts red and joints blue. */
export interface DebugLines {
  positions: Float32Array;
  /** sRGB and alpha for each vertex. */
  colors: Uint8Array;
}
