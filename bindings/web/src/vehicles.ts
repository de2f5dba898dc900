/** What describes vehicles. Places and directions are in the chassis's frame, unless they say otherwise. */

import type { AnyBodyId, BodyId, Transform, Vec3, Vec3Like } from "./values.js";

export interface Tyre {
  /** The peak force over the load. Default: 1. */
  friction?: number;
  /** The share of that which is left in a slide. Default: 0.8. */
  sliding?: number;
  /** The slip at the peak: the share of the speed along the wheel, and the angle. Default: 0.1 and 0.12. */
  peakSlip?: readonly [number, number];
  /** Default: 0.012. */
  rollingResistance?: number;
}

export interface WheelDef {
  /** Where its middle is when the vehicle stands on level ground. */
  position: Vec3Like;
  radius: number;
  /** Default: 0.6 of the radius. */
  width?: number;
  /** Default: 180 times the square of the radius. */
  mass?: number;
  /** How far it moves up and down. Default: half the radius. */
  travel?: number;
  /** The rate at which the chassis bounces on it, in Hz. Default: 1.5. */
  frequency?: number;
  /** The share of critical damping. Default: 0.5. */
  damping?: number;
  /** Its angle at full lock. Default: 0. */
  steering?: number;
  /** Its part of the engine's torque, against that of the other wheels. Default: 0. */
  drive?: number;
  /** The force of its brake, in multiples of its share of the weight. Default: 2. */
  brake?: number;
  /** The same for the handbrake. Default: 0. */
  handbrake?: number;
  /** The force at which it comes off, likewise. Default: infinite. */
  strength?: number;
  tyre?: Tyre;
}

/** An engine and its gearbox. */
export interface Engine {
  /** At its peak, in N·m. Default: 250. */
  torque?: number;
  /** Default: 900. */
  idleRpm?: number;
  /** Default: 6,500. */
  maxRpm?: number;
  /** In kg·m². Default: 0.15. */
  inertia?: number;
  /** Turns of the engine for each of the wheels, from first gear up. Default: five, from 13 to 3.3. */
  gears?: readonly number[];
  /** The same for reverse. Default: 12. */
  reverse?: number;
  /** How long a change of gear cuts the drive. Default: 0.2. */
  shiftTime?: number;
}

/** Any `wheels`, or a car of 1 to 2 t from the middles of its two left wheels. */
export type VehicleDef = (
  { wheels: readonly WheelDef[] } | { frontWheel: Vec3Like; rearWheel: Vec3Like; wheelRadius: number }
) & {
  /** A dynamic body, which may be a prop's. Its shape must be clear of the ground. */
  chassis: BodyId;
  /** Default: +Z. */
  forward?: Vec3Like;
  /** Default: +Y. */
  up?: Vec3Like;
  engine?: Engine;
  /** From 0 for open differentials to 1 for locked ones. Default: 0.5. */
  differentialLock?: number;
  /** How stiffly the wheels of an axle are tied to each other, as a share of their springs. Default: 0.5. */
  antiRoll?: number;
  /** The share of the way up to the centre of mass at which cornering forces act. Default: 0.5. */
  rollCenter?: number;
  /** In full locks a second. Default: 4. */
  steeringSpeed?: number;
  /** Its frontal area times its drag coefficient. Default: 0.7. */
  dragArea?: number;
  /** Anti-lock brakes, traction control and help with the steering, so that keys can drive it. Default: on. */
  assists?: boolean;
};

/** What the driver does. What is left out is released. */
export interface Controls {
  /** From -1 to 1. With automatic gears, the way that it is not going brakes first and then drives. */
  throttle?: number;
  /** From -1 for left to 1 for right. */
  steering?: number;
  /** From 0 to 1. */
  brake?: number;
  /** From 0 to 1. */
  handbrake?: number;
  /** -1 for reverse, 0 for neutral, and from 1 up. Default: automatic. */
  gear?: number;
}

/** One wheel as the last step left it. Its transform says where to draw it. */
export interface Wheel extends Transform {
  /** How far it is above its place at rest. */
  compression: number;
  /** How far it is turned to the right. */
  steering: number;
  /** In rad/s. */
  spin: number;
  /** In world space, and `undefined` in the air. Above a `slip` of 1 it skids. */
  contact: { body: AnyBodyId; point: Vec3; normal: Vec3; force: Vec3; slip: number } | undefined;
  isAttached: boolean;
}

export interface Vehicle {
  chassis: BodyId;
  /** Forwards, over what it stands on. */
  speed: number;
  gear: number;
  rpm: number;
  wheels: Wheel[];
}
