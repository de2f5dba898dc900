import type { WorldEvent } from "../index.js";

/** Draws one sort of thing in a world. */
export interface Layer {
  /** Follows the step that the world has just taken. */
  afterStep(events: readonly WorldEvent[]): void;
  /** Reads everything afresh, after changes that no step has reported. */
  refresh(): void;
  /** Shows things `alpha` of the way through the last step. */
  draw(alpha: number): void;
  /** Returns what brings back the present list of things to draw. A refresh must follow that. */
  snapshot(): () => void;
  /** Forgets everything, and frees its geometry. */
  clear(): void;
}
