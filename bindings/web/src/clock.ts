import { KkeError } from "./error.js";

/**
 * Counts how many fixed steps each frame is owed. Time beyond `maxSteps` is dropped, so a machine that cannot keep up
 * gets slow motion and not ever longer frames.
 */
export class FixedClock {
  /** The length of a step, in seconds. */
  readonly step: number;
  readonly maxSteps: number;
  /** The share of a step that is left over. */
  #owed = 0;

  constructor(step = 1 / 60, maxSteps = 4) {
    if (!(typeof step === "number" && step > 0 && step <= 1)) {
      throw new KkeError("value", `step is ${String(step)}, but must be above 0 and at most 1`);
    }
    if (!Number.isInteger(maxSteps) || maxSteps < 1) {
      throw new KkeError("value", `maxSteps is ${String(maxSteps)}, but must be a whole number above 0`);
    }
    this.step = step;
    this.maxSteps = maxSteps;
  }

  /** Lets a frame of this many seconds pass, and returns how many steps to run. */
  advance(frame: number): number {
    if (!Number.isFinite(frame) || frame < 0) {
      throw new KkeError("value", `frame is ${String(frame)}, but must be 0 or more`);
    }
    this.#owed += frame / this.step;
    // A frame of one step must give one step, whichever way it was rounded.
    const steps = Math.floor(this.#owed + 1e-4);
    this.#owed -= steps;
    return Math.min(steps, this.maxSteps);
  }

  /** How far the present is into the next step, from 0 to 1: the blend for drawing. */
  get alpha(): number {
    return Math.max(this.#owed, 0);
  }
}
