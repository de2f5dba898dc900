import { Vector3 } from "three";
import type { Tool } from "./tool.ts";

/** In kg of TNT. */
const CHARGES = [0.02, 0.2, 1, 10];
/** How far from the surface the charge goes off, in metres. */
const STAND_OFF = 0.15;

export const blast: Tool = {
  id: "blast",
  title: "Blast",
  hint: "{Click} to set off TNT",
  levels: CHARGES.map((tnt) => (tnt < 1 ? `${tnt * 1000} g` : `${tnt} kg`)),

  use(stage, aim, level) {
    const hit = stage.raycast(aim);
    if (!hit) return;
    const center = new Vector3(...hit.point).addScaledVector(new Vector3(...hit.normal), STAND_OFF).toArray();
    stage.world.detonate({ center, tnt: CHARGES[level] });
    stage.effects.explosion(center, CHARGES[level]);
  },
};
