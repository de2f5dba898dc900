/** A cheap jelly that is meant to look right. For a real stiffness, or to meet rigid bodies, use a deformable. */

import { Asset } from "./asset.js";
import { call } from "./engine.js";
import type { Blast } from "./props.js";
import { Simulation } from "./simulation.js";
import type {
  Aabb,
  BallId,
  Groups,
  JellyId,
  Placed,
  Poses,
  TransformLike,
  Vec3,
  Vec3Like,
  Vertices,
} from "./values.js";

/** A block of jelly. Its position is that of the middle of its base. */
export interface JellyDef extends Placed {
  size: Vec3Like;
  /** More are smoother and softer. Default: 6, 4 and 6. */
  cells?: readonly [number, number, number];
  /** Default: 4. */
  mass?: number;
  /** Above 0 and up to 1. Default: 0.35. */
  stiffness?: number;
  /** The share of its wobbling that it loses in a step. Default: 0.02. */
  damping?: number;
  /** Whether its base is held in place. Default: yes. */
  pinned?: boolean;
  groups?: Partial<Groups>;
}

/** A ball that dents jellies and is thrown back by them. */
export interface Ball<V = Vec3Like> {
  position: V;
  radius: number;
  mass: number;
  velocity?: V;
}

export interface JellySettings {
  gravity?: Vec3Like;
  /** What free jellies and balls land on, or `false` for nothing. Default: the plane y = 0. */
  ground?: { point: Vec3Like; normal: Vec3Like } | false;
  /** Default: 0.3. */
  friction?: number;
  /** Of a ball on the ground. Default: 0.4. */
  bounce?: number;
  /** More are stiffer. Default: 3. */
  iterations?: number;
  sleep?: boolean;
}

/** A surface that follows any jelly of one size and number of cells. */
export class JellyMesh extends Asset {
  /** The triangles of a rounded block. Empty for a mesh of your own. */
  readonly indices: Uint32Array;

  private constructor(source: object) {
    super("jellyMesh", source);
    this.indices = call("jelly_mesh_indices", this);
  }

  /** The block itself, with its edges rounded to `radius` and each cell split `splits` times, from 1 to 16. */
  static rounded(jelly: JellyDef, radius: number, splits = 2): JellyMesh {
    return new JellyMesh({ jelly, radius, splits });
  }

  /** Vertices of your own, with the middle of the jelly's base at the origin. */
  static embedded(jelly: JellyDef, mesh: { positions: ArrayLike<number>; normals?: ArrayLike<number> }): JellyMesh {
    return new JellyMesh({ jelly, mesh });
  }
}

/** Jellies and the balls that hit them. */
export class JellyWorld extends Simulation {
  constructor(settings?: JellySettings) {
    super("jellies", settings);
  }

  /** Changes the settings that are given, and wakes everything. */
  configure(settings: JellySettings): void {
    this.call("jellies_configure", settings);
  }

  /** Lets a frame of any length pass. It takes its own fixed steps. */
  step(dt: number): void {
    this.call("jellies_step", dt);
  }

  /** Whether everything is still. */
  isAsleep(): boolean {
    return this.call("jellies_is_asleep");
  }

  addJelly(def: JellyDef): JellyId {
    return this.call("add_jelly", def);
  }

  removeJelly(jelly: JellyId): void {
    this.call("remove_jelly", jelly);
  }

  /** Where to draw a mesh on a jelly in this frame, in world space. */
  deform(jelly: JellyId, mesh: JellyMesh): Vertices {
    return this.call("deform_jelly", jelly, mesh);
  }

  bounds(jelly: JellyId): Aabb {
    return this.call("jelly_bounds", jelly);
  }

  /** Adds a velocity at a point, fading to nothing at `radius`. Returns whether it reached. */
  poke(jelly: JellyId, point: Vec3Like, velocity: Vec3Like, radius: number): boolean {
    return this.call("poke", jelly, point, velocity, radius);
  }

  /** Flattens it by a share of its height, from -1 to 0.9, and lets go. */
  squish(jelly: JellyId, share: number): void {
    this.call("squish", jelly, share);
  }

  /** Moves the plate under a pinned jelly, which wobbles after it. */
  setBase(jelly: JellyId, transform: TransformLike): void {
    this.call("set_base", jelly, transform);
  }

  setPinned(jelly: JellyId, pinned: boolean): void {
    this.call("set_pinned", jelly, pinned);
  }

  addBall(ball: Ball): BallId {
    return this.call("add_ball", ball);
  }

  /** Replaces a ball: for one that the game or another world moves. */
  setBall(id: BallId, ball: Ball): void {
    this.call("set_ball", id, ball);
  }

  removeBall(ball: BallId): void {
    this.call("remove_ball", ball);
  }

  ball(ball: BallId): Required<Ball<Vec3>> {
    return this.call("ball", ball);
  }

  /** Where to draw every ball in this frame. */
  ballPoses(): Poses<BallId> {
    return this.call("ball_poses");
  }

  /** The nearest jelly or ball along a ray. */
  raycast(
    origin: Vec3Like,
    direction: Vec3Like,
  ): { jelly?: JellyId; ball?: BallId; distance: number; point: Vec3; normal: Vec3 } | undefined {
    return this.call("jellies_raycast", origin, direction);
  }

  /** Returns how many things it pushed. */
  blast(blast: Blast): number {
    return this.call("jellies_blast", blast);
  }
}
