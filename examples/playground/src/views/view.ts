import type { Material, Mesh } from "three";
import type { Stage } from "../stage/stage.ts";
import type { Lines } from "./lines.ts";

/** A way to see a stage. */
export interface View {
  /** Its name in the URL. */
  id: string;
  title: string;
  legend: readonly (readonly [color: string, meaning: string])[];
  /** Is called when the stage has changed. It may add lines, and say what to draw kke's meshes with. */
  show?(stage: Stage, lines: Lines): ((mesh: Mesh) => Material) | undefined;
  leave?(stage: Stage): void;
}
