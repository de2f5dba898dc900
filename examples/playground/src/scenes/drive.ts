import { bakeObject } from "kke/three";
import { Group } from "three";
import { board, CANAL, canal, carBody, waterSurface, wheel } from "../content/course.ts";
import * as materials from "../content/materials.ts";
import { crate, drum, hurdle } from "../content/outdoors.ts";
import { type Scene, yaw } from "./scene.ts";

const RADIUS = 0.34;

export const drive: Scene = {
  id: "drive",
  title: "Drive",
  about: "Drive with W, A, S and D or the stick. The bridge is rotten, so take it at speed.",
  camera: { position: [-2.5, 3.6, -29], target: [0, 1.2, -20], radius: 22 },
  tool: ["throw", 2],

  build(stage) {
    const { scene, physics, world, seed } = stage;
    const wood = { seed, inside: materials.splinters() };

    const [panel, box] = [bakeObject(hurdle(), wood), bakeObject(crate(), wood)];

    for (let at = -3; at <= 3; at++) physics.add(panel, { position: [1.95 * at, 0, -11], allowToppling: true });
    for (const [x, y] of [
      [5, 0],
      [5.8, 0],
      [5.4, 0.7],
    ])
      physics.add(box, { position: [x, y, -5] });

    // Water is a box whose top is the level. Whatever is lighter than it floats.
    stage.fix(canal());
    scene.add(waterSurface());
    world.addWater({ bounds: { min: CANAL.min, max: CANAL.max } });
    const driftwood = bakeObject(board(1.6, 0.25, 0.1), wood);
    for (const x of [-5.5, -3.6, 3.4, 5.6])
      physics.add(driftwood, { position: [x, 1.1, 8.5 + Math.sin(x)], rotation: yaw(x) });
    physics.add(box, { position: [-4.5, 1, 7] });
    physics.add(drum(materials.blueEnamel()), {
      position: [4.5, 1.3, 10],
      rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2],
    });

    // The bridge carries itself, but not a car.
    const rotten = bakeObject(board(4.98, 0.48, 0.08), { ...wood, toughness: 0.022 });
    const ends = [-2.45, 2.45].map((z) => ({ min: [-1, -1, z - 0.1], max: [1, 1, z + 0.1] }));
    for (let at = -3.5; at <= 3.5; at++)
      physics.add(rotten, { position: [0.5 * at, CANAL.banks, 8.5], anchors: ends, armAfter: 0 });

    // The chassis is a prop, so it dents.
    const [shell] = physics.add(carBody(), { kind: "metal", mass: 1300, position: [0, 0, -20] });
    const chassis = world.pieces(shell)[0].body!;
    const car = world.addVehicle({
      chassis,
      frontWheel: [0.76, RADIUS, 1.25],
      rearWheel: [0.76, RADIUS, -1.2],
      wheelRadius: RADIUS,
    });
    const wheels = Array.from({ length: 4 }, () => wheel(RADIUS));
    stage.car = new Group().add(...wheels);
    physics.follow(chassis, stage.car);

    stage.actors.push({
      beforeStep() {
        const [steering, throttle] = stage.wish?.stick ?? [0, 0];
        if (world.contains(car)) world.setControls(car, { steering, throttle, brake: throttle === 0 ? 0.1 : 0 });
      },
      draw() {
        if (!world.contains(car)) return;
        world.vehicle(car).wheels.forEach(({ position, rotation, isAttached }, at) => {
          wheels[at].visible = isAttached;
          wheels[at].position.fromArray(position);
          wheels[at].quaternion.fromArray(rotation);
        });
      },
    });
  },
};
