import type { AttachmentId, SoftBodyId, Vec3Like, World } from "kke";
import type { Actor } from "./stage.ts";

/** Holds a point of a deformable for as long as it is asked to before each step, so no replay can leave it holding. */
export class Hand implements Actor {
  readonly #world: World;
  #attachment: AttachmentId | undefined;
  #isAsked = false;

  constructor(world: World) {
    this.#world = world;
  }

  /** Takes hold at `point`, unless it has hold already, and pulls to `target` in the next step. */
  pull(body: SoftBodyId, point: Vec3Like, target: Vec3Like): void {
    if (!this.#attachment || !this.#world.contains(this.#attachment))
      this.#attachment = this.#world.addAttachment({ body, point });
    this.#world.moveAttachment(this.#attachment, target);
    this.#isAsked = true;
  }

  beforeStep(): void {
    if (!this.#isAsked && this.#attachment) {
      if (this.#world.contains(this.#attachment)) this.#world.removeAttachment(this.#attachment);
      this.#attachment = undefined;
    }
    this.#isAsked = false;
  }

  isBusy(): boolean {
    return this.#attachment !== undefined;
  }

  snapshot(): { restore: () => void } {
    const attachment = this.#attachment;
    return { restore: () => ([this.#attachment, this.#isAsked] = [attachment, false]) };
  }
}
