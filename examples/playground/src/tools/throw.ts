import { Vector3 } from "three";
import { ballRadius } from "../stage/balls.ts";
import type { Tool } from "./tool.ts";

const MASSES = [1, 12, 100, 1000];
/** In m/s. */
const SPEED = 22;

export const toss: Tool = {
  id: "throw",
  title: "Throw",
  hint: "{Click} to throw a steel ball",
  levels: MASSES.map((mass) => (mass < 1000 ? `${mass} kg` : `${mass / 1000} t`)),

  use(stage, aim, level) {
    const distance = stage.raycast(aim)?.distance ?? 25;
    const radius = ballRadius(MASSES[level]);
    // It starts clear of the player's body and of the lens, unless what it is aimed at is nearer than that.
    const from = aim.at(Math.min(0.4 + 3 * radius, Math.max(distance - 2 * radius, 0)), new Vector3());
    stage.balls.throw(MASSES[level], SPEED, from, aim.at(distance, new Vector3()));
  },
};
