import { bakeObject } from "kke/three";
import { Vector3 } from "three";
import { flowerpot, vase } from "../content/crockery.ts";
import * as materials from "../content/materials.ts";
import { brickWall, column, crate, drum, fence, pane, paneFrame } from "../content/outdoors.ts";
import { type Scene, yaw } from "./scene.ts";

export const yard: Scene = {
  id: "yard",
  title: "Yard",
  about: "Wood, stone, glass, china and steel each break in their own way.",
  camera: { position: [1.7, 2.2, 6.3], target: [-0.2, 0.75, 0], radius: 8 },
  tool: ["throw", 1],

  build(stage) {
    const { physics, seed } = stage;

    // Bake a model once, and place it as often as you like. Its name says what it is made of.
    const box = bakeObject(crate(), { seed, inside: materials.splinters() });
    physics.add(box, { position: [-1.05, 0, -0.2], rotation: yaw(0.05) });
    physics.add(box, { position: [-0.22, 0, -0.25], rotation: yaw(-0.06) });
    physics.add(box, { position: [-0.62, 0.7, -0.22], rotation: yaw(0.25) });

    const pillar = bakeObject(column(), { seed, inside: materials.brokenStone() });
    physics.add(pillar, { position: [-2.7, 0, -0.6] });
    physics.add(pillar, { position: [-4.3, 0, -2.4] });

    // Whatever reaches into an anchor is held fast.
    const footing = [{ min: [-9, -1, -9], max: [9, 0.02, 9] }];
    const wall = bakeObject(brickWall(8, 11), { seed, precut: true, inside: materials.brokenBrick() });
    physics.add(wall, { position: [0.9, 0, -2.1], anchors: footing });
    physics.add(bakeObject(fence(), { seed, inside: materials.splinters() }), {
      position: [-1.9, 0, -2.6],
      anchors: footing,
    });

    stage.fix(paneFrame(1.3, 1.3, 0.35), [2.5, 0, -0.5], -0.3);
    const edges = [-0.65, 0.65].map((x) => ({ min: [x - 0.02, 0, -1], max: [x + 0.02, 1.3, 1] }));
    physics.add(bakeObject(pane(1.3, 1.3), { seed }), {
      position: [2.5, 0.35, -0.5],
      rotation: yaw(-0.3),
      anchors: edges,
    });

    // For one of a kind, `add` bakes too.
    physics.add(vase(), { seed, inside: materials.biscuit(), position: [0.9, 0, 1.1] });
    physics.add(drum(materials.redEnamel()), { position: [-1.9, 0, 1.4] });
    physics.add(drum(materials.blueEnamel()), { position: [-2.65, 0, 1.1] });

    const pot = bakeObject(flowerpot(), { seed });
    physics.add(pot, { position: [2.1, 0, 1.3] });
    physics.add(pot, { position: [2.55, 0, 1] });
  },

  stunt: {
    title: "Volley",
    run({ balls }) {
      const fire = (mass: number, speed: number, target: Vector3) =>
        balls.throw(mass, speed, new Vector3(0.1, 0.12, 1).multiplyScalar(0.2 * speed).add(target), target);
      fire(40, 26, new Vector3(-0.62, 0.85, 0.1));
      fire(70, 18, new Vector3(-2.7, 1.3, -0.4));
      fire(90, 18, new Vector3(0.8, 1.05, -2));
      fire(3, 12, new Vector3(2.5, 1, -0.5));
      fire(2, 11, new Vector3(0.9, 0.38, 1.3));
      fire(3, 60, new Vector3(-1.9, 0.45, 1.7));
    },
  },
};
