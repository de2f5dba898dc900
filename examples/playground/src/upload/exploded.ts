import type { BreakableModel } from "kke/three";
import { Box3, Group, Vector3 } from "three";
import { disposeGeometry, type Stage } from "../stage/stage.ts";

/** Shows a model's chunks drawn apart, in place of the stage's own things. */
export class ExplodedView {
  readonly #stage: Stage;
  readonly #group = new Group();
  readonly #homes: Vector3[];
  readonly #center: Vector3;

  constructor(stage: Stage, model: BreakableModel) {
    const chunks = model.chunks();
    for (const chunk of chunks) this.#group.add(chunk);
    this.#stage = stage;
    this.#homes = chunks.map((chunk) => chunk.position.clone());
    // On the ground, so that no chunk is pushed into it.
    this.#center = new Box3().setFromPoints(this.#homes).getCenter(new Vector3()).setY(0);
    stage.scene.add(this.#group);
    stage.physics.root.visible = false;
  }

  /** From 0 for whole to 1. */
  spread(amount: number): void {
    this.#group.children.forEach((chunk, index) =>
      chunk.position.lerpVectors(this.#center, this.#homes[index], 1 + 0.6 * amount),
    );
  }

  close(): void {
    disposeGeometry(this.#group.removeFromParent());
    this.#stage.physics.root.visible = true;
  }
}
