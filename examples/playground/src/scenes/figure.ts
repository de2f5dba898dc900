import { Shape } from "kke";
import { Jiggle } from "kke/three";
import type { SkinnedMesh } from "three";
import { dance, fox } from "../content/fox.ts";
import type { Scene } from "./scene.ts";

export const figure: Scene = {
  id: "figure",
  title: "Figure",
  about: "Only the limbs are animated. Hair, ears and tail move by themselves. Drag the fox about.",
  camera: { position: [3.3, 1.5, 1.5], target: [0, 0.85, -0.1], radius: 4 },
  tool: ["grab", 0],

  build(stage) {
    const { physics, world } = stage;
    const dancer = fox();

    // This finds the hair, ears and tail by the names of their bones. In a game, `physics.addJiggle(dancer)`
    // does the same and also updates it. Here it has to follow the timeline.
    const jiggle = new Jiggle(dancer);

    // An upright body, so that the tools can push the dancer about.
    const shape = Shape.compound([{ shape: Shape.capsule(0.58, 0.24), position: [0, 0.82, 0] }]);
    physics.addBody(dancer, { shape, mass: 45, linearDamping: 0.5, lockedAxes: { rotation: [true, true, true] } });

    let shown = 0;
    const show = (time: number) => {
      dance(dancer, time);
      // Balls brush the hair and the tail aside.
      const colliders = stage.balls.live.map(
        ({ body, radius }) => ({ type: "sphere", center: world.transform(body).position, radius }) as const,
      );
      jiggle.surroundings = { colliders };
      jiggle.update(Math.max(time - shown, 0));
      shown = Math.max(time, shown);
    };
    stage.actors.push({
      beforeStep() {
        physics.draw();
        show(stage.time);
      },
      draw: show,
      isBusy: () => true,
      snapshot(name) {
        const then = shown;
        jiggle.rig.snapshot(name);
        const restore = () => {
          jiggle.rig.restore(name);
          shown = then;
        };
        return { restore, forget: () => jiggle.rig.forget(name) };
      },
      dispose() {
        jiggle.dispose();
        (dancer.children[0] as SkinnedMesh).skeleton.dispose();
      },
    });
  },
};
