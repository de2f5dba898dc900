import { bakeObject } from "kke/three";
import { Group, PointLight } from "three";
import { bottle, bowl, cup, flowerpot, plate, vase } from "../content/crockery.ts";
import {
  brackets,
  chair,
  door,
  DOORWAY,
  floor,
  rug,
  shelf,
  sofa,
  table,
  walls,
  WINDOWS,
} from "../content/furniture.ts";
import * as materials from "../content/materials.ts";
import { pane } from "../content/outdoors.ts";
import { type Scene, yaw } from "./scene.ts";

export const room: Scene = {
  id: "room",
  title: "Room",
  about: "Walk with W, A, S and D or the stick, and jump with Space. The door opens if you push it.",
  camera: { position: [1.6, 1.65, 2.3], target: [-0.6, 0.9, -1], radius: 7 },
  tool: ["throw", 1],

  build(stage) {
    const { scene, physics, world, seed } = stage;
    const [wood, china] = [
      { seed, inside: materials.splinters() },
      { seed, inside: materials.biscuit() },
    ];
    const shell = stage.fix(walls());
    stage.fix(sofa(), [3.45, 0, 0], -Math.PI / 2);
    scene.add(floor(), rug().translateX(-0.4).translateZ(-0.7), new PointLight(0xffe2bc, 12).translateY(1.9));

    physics.add(table(1.6, 0.9, 0.75), { ...wood, position: [-0.4, 0, -0.7] });
    const [seat, dish, mug] = [bakeObject(chair(), wood), bakeObject(plate(), china), bakeObject(cup(), china)];
    for (const x of [-0.8, 0]) {
      for (const side of [-1, 1]) {
        physics.add(seat, { position: [x, 0, -0.7 + 0.72 * side], rotation: yaw(side > 0 ? Math.PI + x / 3 : 0) });
        physics.add(dish, { position: [x, 0.75, -0.7 + 0.27 * side] });
        physics.add(mug, { position: [x + 0.22, 0.75, -0.7 + 0.2 * side] });
      }
    }
    const [wine, basin] = [bakeObject(bottle(materials.greenGlass()), { seed }), bakeObject(bowl(), china)];
    physics.add(wine, { position: [-0.4, 0.75, -0.7] });

    // Shelves that are held at their ends, and bend and snap between them.
    const board = bakeObject(shelf(), wood);
    const ends = [-1.1, 1.1].map((x) => ({ min: [x - 0.05, -1, -1], max: [x + 0.05, 1, 1] }));
    [basin, wine, mug].forEach((thing, level) => {
      const y = 0.8 + 0.5 * level;
      stage.fix(brackets(), [-3.84, y, -1.2], Math.PI / 2);
      physics.add(board, { position: [-3.84, y, -1.2], rotation: yaw(Math.PI / 2), anchors: ends });
      for (let place = 0; place < 6; place++) physics.add(thing, { position: [-3.84, y, -2.1 + 0.36 * place] });
    });
    physics.add(vase(), { ...china, position: [1.25, 0, -2.6] });
    physics.add(flowerpot(), { seed, position: [-3.1, 0, -2.65] });

    const glass = bakeObject(pane(WINDOWS.width, WINDOWS.height), { seed });
    const edges = [0, WINDOWS.height].map((y) => ({ min: [-1, y - 0.02, -1], max: [1, y + 0.02, 1] }));
    for (const x of WINDOWS.x) physics.add(glass, { position: [x, WINDOWS.sill, WINDOWS.z], anchors: edges });

    // A joint stays with the piece that it is on when the prop breaks.
    const [leaf] = physics.add(door(), { ...wood, position: [DOORWAY.x, 0.03, DOORWAY.z], allowToppling: true });
    world.addJoint({
      type: "hinge",
      bodies: [shell, world.pieces(leaf)[0].body!],
      anchor: [DOORWAY.x + 0.42, 1, DOORWAY.z],
      axis: [0, 1, 0],
      limit: [-1.5, 1.5],
      motor: { speed: 0, maxForce: 3 },
      breakForce: 20_000,
    });

    // A character goes where it is steered, climbs what is low, and pushes what is light.
    const body = world.addCharacter({ position: [1.6, 0, 2.3] });
    const head = new Group();
    const eyes = new Group().translateY(1.65 - world.transform(body).position[1]);
    physics.follow(body, head.add(eyes));
    stage.player = { body, eyes };
    stage.actors.push({
      beforeStep() {
        if (stage.wish?.jump && world.character(body).ground) world.launchCharacter(body, [0, 4, 0]);
        world.moveCharacter(body, stage.wish?.velocity ?? [0, 0, 0]);
      },
      isBusy: () => !world.character(body).ground,
    });
  },
};
