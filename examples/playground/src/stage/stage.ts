import { type AnyBodyId, type BodyId, isCloth, isSoftBody, type RayHit, type Vec3 } from "kke";
import { Physics } from "kke/three";
import { Group, type Mesh, type Object3D, type Ray, type Vector3Tuple } from "three";
import { Balls } from "./balls.ts";
import { Effects } from "./effects.ts";
import { Hand } from "./hand.ts";

/** The length of a step, in seconds. */
export const STEP = 1 / 60;

/** Whatever a scene runs besides the world. It must depend only on the stage, so that a replay repeats it. */
export interface Actor {
  beforeStep?(): void;
  /** `time` is the moment on show, which lies within the last step. */
  draw?(time: number): void;
  /** Whether it has more to do, though the world may be at rest. */
  isBusy?(): boolean;
  /** Keeps its state under a name, and returns what brings that back and what drops it. */
  snapshot?(name: string): { restore: () => void; forget?: () => void };
  dispose?(): void;
}

/** One run of a scene: the world, what shows it, and everything else that a rollback must take back. */
export class Stage {
  readonly scene = new Group();
  readonly physics = new Physics(this.scene);
  readonly world = this.physics.world;
  readonly effects = new Effects(this);
  readonly balls = new Balls(this);
  readonly hand = new Hand(this.world);
  readonly actors: Actor[] = [this.effects, this.balls, this.hand];
  /** Chooses the cracks. */
  readonly seed: number;
  /** Steps taken so far. */
  tick = 0;
  /** A scene that sets this is seen through `eyes`, in the first person. */
  player: { body: BodyId; eyes: Object3D } | undefined;
  /** A scene that sets this has the camera follow it. */
  car: Object3D | undefined;
  /** What the player asks of the next step: the keys or the stick, to the right and ahead, and that as a walk. */
  wish: { stick: [number, number]; velocity: Vec3; jump: boolean } | undefined;
  /** A running mean of the time that a step takes, with the upload of new pieces, in milliseconds. */
  stepTime = 0;

  readonly #snapshots = new Map<string, { restore: () => void; forget?: () => void }[]>();

  constructor(seed: number) {
    this.seed = seed;
    this.physics.addGround();
  }

  get time(): number {
    return this.tick * STEP;
  }

  /** Adds something that never moves or breaks. */
  fix(object: Object3D, position: Vector3Tuple = [0, 0, 0], turn = 0): BodyId {
    object.rotateY(turn).position.set(...position);
    this.scene.add(object);
    return this.physics.addStatic(object);
  }

  /** What a ray meets first, the player apart. */
  raycast(ray: Ray): RayHit | undefined {
    return this.world.raycast(ray.origin, ray.direction, {
      ignore: this.player ? [this.player.body] : [],
      maxDistance: 200,
    });
  }

  /** Whether a push can move a body. */
  isLoose(body: AnyBodyId): boolean {
    if (isCloth(body)) return false;
    return this.world.contains(body) && (isSoftBody(body) || this.world.motion(body) === "dynamic");
  }

  isAtRest(): boolean {
    return this.world.isAtRest() && !this.actors.some((actor) => actor.isBusy?.());
  }

  step(): void {
    for (const actor of this.actors) actor.beforeStep?.();
    const start = performance.now();
    const events = this.physics.step();
    this.stepTime += 0.1 * (performance.now() - start - this.stepTime);
    for (const event of events) if (event.type === "broke") this.effects.dust(event);

    this.wish = undefined;
    this.tick++;
  }

  draw(alpha: number): void {
    this.physics.draw(alpha);
    for (const actor of this.actors) actor.draw?.(this.time - (1 - alpha) * STEP);
  }

  snapshot(name: string): void {
    const { tick } = this;
    const restore = (): void => {
      [this.tick, this.wish] = [tick, undefined];
      this.physics.restore(name);
    };
    this.physics.snapshot(name);
    this.#snapshots.set(name, [{ restore }, ...this.actors.flatMap((actor) => actor.snapshot?.(name) ?? [])]);
  }

  restore(name: string): void {
    for (const part of this.#snapshots.get(name) ?? []) part.restore();
  }

  forget(name: string): void {
    this.physics.forget(name);
    for (const part of this.#snapshots.get(name) ?? []) part.forget?.();
    this.#snapshots.delete(name);
  }

  dispose(): void {
    for (const actor of this.actors) actor.dispose?.();
    // Before the physics goes, since that takes the objects of its bodies out of the scene.
    disposeGeometry(this.scene);
    this.physics.dispose();
    this.scene.removeFromParent();
  }
}

export function disposeGeometry(object: Object3D): void {
  object.traverse((part) => (part as Partial<Mesh>).geometry?.dispose());
}
