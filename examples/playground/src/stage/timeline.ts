import type { Stage } from "./stage.ts";

/** Something that the player does. It is kept, and run again whenever its step is replayed. */
export type Command = (stage: Stage) => void;

/** Steps between two snapshots, and the steps that are kept. */
const INTERVAL = 10;
const HISTORY = 900;

/**
 * The last 15 seconds of a stage. kke repeats itself bit for bit, so any moment is a snapshot and a few steps away.
 * Playing on from there repeats what happened, until the player does something else.
 */
export class Timeline {
  readonly stage: Stage;
  /** The earliest and the latest step that can be reached. */
  first = 0;
  last = 0;

  readonly #commands = new Map<number, Command[]>();
  /** How many of the present step's commands have run. */
  #done = 0;

  constructor(stage: Stage) {
    this.stage = stage;
    stage.snapshot("start");
    stage.snapshot("0");
  }

  /** Whether a step would change nothing. Time then stands still, so that the last break stays within reach. */
  get isIdle(): boolean {
    return this.stage.tick === this.last && !this.#commands.has(this.last) && this.stage.isAtRest();
  }

  /** Runs a command now. What was to come is forgotten. */
  do(command: Command): void {
    const { tick } = this.stage;
    const earlier = this.#commands.get(tick)?.slice(0, this.#done) ?? [];
    command(this.stage);
    this.#forget(tick + 1, this.last);
    this.#commands.set(tick, [...earlier, command]);
    this.#done++;
    this.last = tick;
  }

  step(): void {
    const { stage } = this;
    for (const command of this.#commands.get(stage.tick)?.slice(this.#done) ?? []) command(stage);
    stage.step();
    this.#done = 0;
    if (stage.tick <= this.last) return;
    this.last = stage.tick;
    if (this.last % INTERVAL !== 0) return;
    stage.snapshot(String(this.last));
    if (this.last - this.first > HISTORY) {
      this.#forget(this.first, this.first + INTERVAL - 1);
      this.first += INTERVAL;
    }
  }

  seek(wanted: number): void {
    const tick = Math.min(Math.max(wanted, this.first), this.last);
    const base = tick - (tick % INTERVAL);
    if (this.stage.tick < base || this.stage.tick > tick) {
      this.stage.restore(String(base));
      this.#done = 0;
    }
    while (this.stage.tick < tick) this.step();
  }

  /** Back to the scene as it was built, with no past. */
  reset(): void {
    this.#forget(this.first, this.last);
    this.first = this.last = this.#done = 0;
    this.stage.restore("start");
    this.stage.snapshot("0");
  }

  #forget(from: number, to: number): void {
    for (let tick = from; tick <= to; tick++) {
      this.#commands.delete(tick);
      if (tick % INTERVAL === 0) this.stage.forget(String(tick));
    }
  }
}
