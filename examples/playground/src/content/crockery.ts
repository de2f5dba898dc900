// Pots and bottles. Each stands on y = 0 around the Y axis.

import type { Group, Material } from "three";
import * as materials from "./materials.ts";
import { model, vessel } from "./shapes.ts";

// prettier-ignore
const PROFILES = {
  vase: [[0.11, 0], [0.17, 0.12], [0.225, 0.27], [0.235, 0.37], [0.2, 0.47], [0.125, 0.55], [0.09, 0.61], [0.095, 0.66], [0.135, 0.7]],
  flowerpot: [[0.12, 0], [0.17, 0.26], [0.19, 0.265], [0.195, 0.32]],
  bowl: [[0.05, 0], [0.09, 0.025], [0.12, 0.065], [0.13, 0.1]],
  plate: [[0.07, 0], [0.09, 0.01], [0.14, 0.026]],
  cup: [[0.032, 0], [0.045, 0.04], [0.048, 0.1]],
  bottle: [[0.042, 0], [0.043, 0.01], [0.043, 0.19], [0.034, 0.22], [0.017, 0.25], [0.016, 0.32]],
} satisfies Record<string, [number, number][]>;

export const vase = (): Group => model("ceramic vase", vessel(PROFILES.vase, 0.013, materials.china(), 24));
export const flowerpot = (): Group => model("clay pot", vessel(PROFILES.flowerpot, 0.014, materials.terracotta()));
export const bowl = (): Group => model("ceramic bowl", vessel(PROFILES.bowl, 0.007, materials.china(), 16));
export const plate = (): Group => model("ceramic plate", vessel(PROFILES.plate, 0.008, materials.china(), 16));
export const cup = (): Group => model("ceramic cup", vessel(PROFILES.cup, 0.005, materials.china(), 12));
export const bottle = (glass: Material): Group => model("glass bottle", vessel(PROFILES.bottle, 0.004, glass, 12));
