import { type BodyId, Shape } from "kke";
import { SphereGeometry, type Vector3 } from "three";
import { steel } from "../content/materials.ts";
import { solid } from "../content/shapes.ts";
import type { Actor, Stage } from "./stage.ts";

const STEEL_DENSITY = 7870;
const GRAVITY = 9.81;
/** The oldest ball goes when there would be more. */
const MOST = 20;
/** A ball that has rolled this far from the middle goes too, in metres. */
const OUT_OF_PLAY = 45;

const sphere = new SphereGeometry(1, 24, 16);

export const ballRadius = (mass: number): number => Math.cbrt((3 * mass) / (4 * Math.PI * STEEL_DENSITY));

/** The steel balls that have been thrown. */
export class Balls implements Actor {
  /** Replaced and never changed, so that snapshots can share it. */
  live: readonly { body: BodyId; radius: number }[] = [];
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Throws one at about `speed`, in an arc that ends at `target`. */
  throw(mass: number, speed: number, from: Vector3, target: Vector3): void {
    const radius = ballRadius(mass);
    const flight = Math.max(from.distanceTo(target), 0.01) / speed;
    const velocity = target.clone().sub(from).divideScalar(flight);
    velocity.y += (GRAVITY * flight) / 2;

    const ball = solid(sphere, steel(), [from.x, Math.max(from.y, radius), from.z]);
    ball.scale.setScalar(radius);
    const shape = Shape.sphere(radius);
    const body = this.#stage.physics.addBody(ball, { shape, material: "steel", velocity, rollingResistance: 0.3 });
    this.live = [...this.live, { body, radius }];
    if (this.live.length > MOST) this.#remove(this.live[0].body);
  }

  beforeStep(): void {
    for (const { body } of this.live) {
      if (Math.hypot(...this.#stage.world.transform(body).position) > OUT_OF_PLAY) this.#remove(body);
    }
  }

  snapshot(): { restore: () => void } {
    const { live } = this;
    return { restore: () => (this.live = live) };
  }

  dispose(): void {
    sphere.dispose();
  }

  #remove(body: BodyId): void {
    this.#stage.physics.removeBody(body);
    this.live = this.live.filter((ball) => ball.body !== body);
  }
}
