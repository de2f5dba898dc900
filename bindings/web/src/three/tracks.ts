import { Quaternion, Vector3 } from "three";
import { POSE_STRIDE, type Poses } from "../index.js";

/** A thing's poses before and after the last step, as {@link POSE_STRIDE} numbers each. */
export interface Track {
  /** The point of the thing that goes in a straight line. A fast spin about any other would swing it off its path. */
  readonly center: Vector3;
  readonly from: Float32Array;
  readonly to: Float32Array;
}

export function trackAt(position: Iterable<number>, rotation: Iterable<number>, center: ArrayLike<number>): Track {
  const to = Float32Array.of(...position, ...rotation);
  return { center: new Vector3().fromArray(center), from: to.slice(), to };
}

const [position, rotation, ahead, turned] = [new Vector3(), new Quaternion(), new Vector3(), new Quaternion()];
const lever = new Vector3();
const arm = (track: Track, turn: Quaternion): Vector3 => lever.copy(track.center).applyQuaternion(turn);

/** Things by their handles. A frame visits only those that move, so what is at rest costs nothing. */
export class Tracks<Id extends number, T extends Track> extends Map<Id, T> {
  readonly #moving = new Set<T>();
  /** Those that must be drawn once more, at rest. */
  readonly #stopped = new Set<T>();

  override set(id: Id, track: T): this {
    this.delete(id);
    this.#moving.add(track);
    return super.set(id, track);
  }

  override delete(id: Id): boolean {
    const track = this.get(id);
    if (track) for (const list of [this.#moving, this.#stopped]) list.delete(track);
    return super.delete(id);
  }

  /** Has a thing drawn again, though it may not have moved. */
  touch(track: T): void {
    this.#moving.add(track);
  }

  /** What was the end of a step is now the start of the next. */
  beginStep(): void {
    for (const track of this.#moving) {
      track.from.set(track.to);
      this.#stopped.add(track);
    }
    this.#moving.clear();
  }

  moveTo({ ids, transforms }: Poses<Id>): void {
    for (let pose = 0; pose < ids.length; pose++) {
      const track = this.get(ids[pose]);
      if (!track) continue;
      for (let at = 0; at < POSE_STRIDE; at++) track.to[at] = transforms[POSE_STRIDE * pose + at];
      this.#moving.add(track);
    }
  }

  /** Gives `place` each pose that may have changed, `alpha` of the way through the step. It may overwrite them. */
  draw(alpha: number, place: (track: T, position: Vector3, rotation: Quaternion) => void): void {
    const blend = (track: T): void => {
      position.fromArray(track.from).add(arm(track, rotation.fromArray(track.from, 3)));
      ahead.fromArray(track.to).add(arm(track, turned.fromArray(track.to, 3)));
      position.lerp(ahead, alpha).sub(arm(track, rotation.slerp(turned, alpha)));
      place(track, position, rotation);
    };
    for (const track of this.#stopped) if (!this.#moving.has(track)) blend(track);
    this.#stopped.clear();
    this.#moving.forEach(blend);
  }
}
