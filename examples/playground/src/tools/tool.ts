import type { Ray } from "three";
import type { Stage } from "../stage/stage.ts";

/** A tool changes the stage only in `use`, `swipe` or a `Pull`, since those are what the timeline replays. */
export interface Tool {
  /** Its name in the URL, and that of its icon. */
  id: string;
  title: string;
  /** How to use it. `{Click}` becomes "Tap" on a touch screen. */
  hint: string;
  /** The names of its strengths. */
  levels: readonly string[];
  /** For a click. */
  use?(stage: Stage, aim: Ray, level: number): void;
  /** For a line that was drawn over the view, from the first ray to the second. */
  swipe?(stage: Stage, stroke: [Ray, Ray], level: number): void;
  /** For a press. If it takes hold of something, it returns what to do before each step until the release. */
  hold?(stage: Stage, aim: Ray): Pull | undefined;
}

export type Pull = (stage: Stage, aim: Ray) => void;
