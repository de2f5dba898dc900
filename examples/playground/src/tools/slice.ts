import { Quaternion, Ray, Vector3 } from "three";
import type { Stage } from "../stage/stage.ts";
import type { Tool } from "./tool.ts";

/** How far the blade reaches from the eye, in metres. */
const REACH = 60;
/** The width of the slot, in metres. */
const KERF = 0.006;
/** How fast the upper parts are sent along the stroke, in m/s. Without that, friction keeps most of them in place. */
const SPEEDS = [0, 2];
/** Half the stroke that a click makes, in radians. */
const FLICK = 0.12;

export const slice: Tool = {
  id: "slice",
  title: "Slice",
  hint: "Drag a line through something to cut it",
  levels: ["Clean", "Swept off"],
  swipe: cut,

  use(stage, aim, level) {
    const slant = new Vector3(0, 1, 0).cross(aim.direction).setY(0.6).setLength(FLICK);
    const end = (side: number): Ray =>
      new Ray(aim.origin, aim.direction.clone().addScaledVector(slant, side).normalize());
    cut(stage, [end(-1), end(1)], level);
  },
};

/** The blade's edge runs from the eye into the scene, so the cut is where the line was drawn. */
function cut(stage: Stage, [start, end]: [Ray, Ray], level: number): void {
  const edge = (ray: Ray): [Vector3, Vector3] => [ray.at(0.05, new Vector3()), ray.at(REACH, new Vector3())];
  const { world } = stage;
  const uncut = new Set(world.pieces().map((piece) => piece.id));
  world.cutAll({ type: "sweep", from: edge(start), to: edge(end), kerf: KERF });

  const up = start.direction.clone().cross(end.direction).normalize();
  if (up.y < 0) up.negate();
  const push = end.direction.clone().sub(start.direction).normalize().addScaledVector(up, 0.5).setLength(SPEEDS[level]);
  for (const { id, body, state, center, rotation, position } of world.pieces()) {
    if (uncut.has(id) || state !== "free" || !body) continue;
    const place = new Vector3(...center).applyQuaternion(new Quaternion(...rotation)).add(new Vector3(...position));
    if (place.sub(start.origin).dot(up) > 0)
      world.setVelocity(body, push.clone().add(new Vector3(...world.velocity(body).linear)));
  }
}
