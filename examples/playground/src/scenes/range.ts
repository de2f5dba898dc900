import { bakeObject } from "kke/three";
import { bottle, plate, vase } from "../content/crockery.ts";
import { door } from "../content/furniture.ts";
import * as materials from "../content/materials.ts";
import { drum, pane, paneFrame, target, trestle } from "../content/outdoors.ts";
import { block } from "../content/shapes.ts";
import type { Scene } from "./scene.ts";

export const range: Scene = {
  id: "range",
  title: "Range",
  about: "A bullet holes a board, shatters a bottle, and goes on with the energy that it has left.",
  camera: { position: [0, 1.65, 4.9], target: [0, 1.05, 0], radius: 6 },
  tool: ["shoot", 1],

  build(stage) {
    const { physics, seed } = stage;
    const footing = [{ min: [-1, -1, -1], max: [1, 0.05, 1] }];
    stage.fix(block([12, 3.2, 0.4], materials.brickwork()), [0, 1.6, -4]);

    stage.fix(trestle(1.9, 0.7), [0, 0, 1]);
    const bottles = [materials.greenGlass(), materials.brownGlass()].map((glass) =>
      bakeObject(bottle(glass), { seed }),
    );
    for (let place = 0; place < 7; place++) physics.add(bottles[place % 2], { position: [0.25 * (place - 3), 0.7, 1] });

    // Plates stand on edge, held at the rim.
    stage.fix(trestle(1.9, 1.15), [0, 0, -0.6]);
    const dish = bakeObject(plate(), { seed, inside: materials.biscuit() });
    const rim = [{ min: [-1, -1, 0.125], max: [1, 1, 1] }];
    for (let place = 0; place < 5; place++) {
      physics.add(dish, {
        position: [0.36 * (place - 2), 1.29, -0.6],
        rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
        anchors: rim,
      });
    }

    // Three panes in a row, with a vase behind them.
    const glass = bakeObject(pane(0.9, 1), { seed });
    const edges = [-0.45, 0.45].map((x) => ({ min: [x - 0.02, 0, -1], max: [x + 0.02, 1, 1] }));
    for (const [x, z] of [
      [-1.7, 0.3],
      [-1.95, -0.3],
      [-2.2, -0.9],
    ]) {
      stage.fix(paneFrame(0.9, 1, 0.6), [x, 0, z]);
      physics.add(glass, { position: [x, 0.6, z], anchors: edges });
    }
    stage.fix(trestle(0.7, 0.6), [-2.6, 0, -2]);
    physics.add(vase(), { seed, inside: materials.biscuit(), position: [-2.6, 0.6, -2] });

    const board = bakeObject(target(), { seed, inside: materials.splinters() });
    for (const x of [-1, 0, 1]) physics.add(board, { position: [x, 0, -2.8], anchors: footing });
    physics.add(door(), { seed, inside: materials.splinters(), position: [1.9, 0, -1.2], anchors: footing });
    physics.add(drum(materials.redEnamel()), { position: [2.35, 0, 0.2] });
  },
};
