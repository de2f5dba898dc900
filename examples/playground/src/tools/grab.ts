import { type BodyId, isCloth, isSoftBody, type SoftBodyId, type World } from "kke";
import { Matrix3, Quaternion, Vector3 } from "three";
import { type Stage, STEP } from "../stage/stage.ts";
import type { Tool } from "./tool.ts";

/** The share of the way to the pointer that the held point is asked to go in a step. */
const EAGERNESS = 0.2;
/** The hand gives at most this acceleration in m/s², and this force in N. */
const [MOST_ACCELERATION, MOST_FORCE] = [120, 40_000];

export const grab: Tool = {
  id: "grab",
  title: "Grab",
  hint: "Drag anything loose, and let go to fling it",
  levels: [],

  hold(stage, aim) {
    const hit = stage.raycast(aim);
    if (!hit || isCloth(hit.body) || !stage.isLoose(hit.body)) return undefined;
    const { body, distance } = hit;
    const point = new Vector3(...hit.point);
    const pull = isSoftBody(body) ? softGrip(stage.world, body, point) : rigidGrip(stage.world, body, point);
    return (now, pointer) => {
      const target = pointer.at(distance, new Vector3());
      if (now.isLoose(body)) pull(now, target.setY(Math.max(target.y, 0.02)));
    };
  },
};

/** It keeps no state of its own from step to step, since the timeline replays it from any of them. */
type Grip = (stage: Stage, target: Vector3) => void;

function rigidGrip(world: World, body: BodyId, point: Vector3): Grip {
  const frame = (): [Vector3, Quaternion] => {
    const { position, rotation } = world.transform(body);
    return [new Vector3(...position), new Quaternion(...rotation)];
  };
  const local = point.sub(frame()[0]).applyQuaternion(frame()[1].invert());

  return (_, target) => {
    const [position, rotation] = frame();
    const { mass, center, inertia } = world.massProperties(body);
    const { linear, angular } = world.velocity(body);
    // Fingers also stop a thing from spinning.
    const spin = new Vector3(...angular).multiplyScalar(0.9);
    world.setVelocity(body, linear, spin);

    const held = local.clone().applyQuaternion(rotation).add(position);
    const arm = local.clone().sub(new Vector3(...center));
    const velocity = spin.cross(arm.clone().applyQuaternion(rotation)).add(new Vector3(...linear));
    const change = target
      .sub(held)
      .multiplyScalar(EAGERNESS / STEP)
      .sub(velocity);
    const lever = arm.cross(change.clone().normalize().applyQuaternion(rotation.invert()));
    const give = 1 / mass + lever.clone().applyMatrix3(new Matrix3().fromArray(inertia.flat()).invert()).dot(lever);
    world.applyImpulse(body, change.divideScalar(give).clampLength(0, mostForce(mass) * STEP), held);
  };
}

function softGrip(world: World, body: SoftBodyId, point: Vector3): Grip {
  const vertices = (): Vector3[] => {
    const positions = world.softPositions(body);
    return Array.from({ length: positions.length / 3 }, (_, vertex) => new Vector3().fromArray(positions, 3 * vertex));
  };
  const distances = vertices().map((vertex) => vertex.distanceTo(point));
  const nearest = distances.indexOf(Math.min(...distances));
  const offset = vertices()[nearest].sub(point);

  return (stage, target) => {
    const held = vertices().at(nearest);
    if (!held) return;
    const stride = target.add(offset).sub(held).multiplyScalar(EAGERNESS).clampLength(0, 0.1);
    stage.hand.pull(body, held, stride.add(held));
  };
}

const mostForce = (mass: number): number => Math.min(mass * MOST_ACCELERATION, MOST_FORCE);
