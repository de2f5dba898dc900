import { bakeObject } from "kke/three";
import { Group, type Vector3Tuple } from "three";
import { board, CANAL, canal, carBody, flag, flagpole, waterSurface, wheel } from "../content/course.ts";
import * as materials from "../content/materials.ts";
import { crate, drum, hurdle } from "../content/outdoors.ts";
import { type Scene, yaw } from "./scene.ts";

const RADIUS = 0.34;
/** Where its ropes run, and where each plank lies along them. */
const BRIDGE = {
  side: 1.7,
  height: CANAL.banks - 0.04,
  planks: Array.from({ length: 10 }, (_, at) => CANAL.min[2] + 0.25 + 0.5 * at),
};

export const drive: Scene = {
  id: "drive",
  title: "Drive",
  about: "Drive with W, A, S and D or the stick. Cross the rope bridge, or cut it from under the car.",
  camera: { position: [-2.5, 3.6, -29], target: [0, 1.2, -20], radius: 22 },
  tool: ["throw", 2],
  stunt: {
    title: "Cut the ropes",
    run({ world }) {
      for (const x of [-BRIDGE.side, BRIDGE.side]) {
        for (const z of BRIDGE.planks) {
          const edge = (y: number): [Vector3Tuple, Vector3Tuple] => [
            [x - 0.04, y, z + 0.24],
            [x + 0.04, y, z + 0.24],
          ];
          world.cutAll({ type: "sweep", from: edge(CANAL.banks + 0.1), to: edge(0) });
        }
      }
    },
  },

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

    // Each plank is tied twice to each of two ropes, and loads them with what stands on it.
    const deck = bakeObject(board(2 * BRIDGE.side - 0.1, 0.44, 0.08), wood);
    const planks = BRIDGE.planks.map((z) => {
      const [prop] = physics.add(deck, { position: [0, CANAL.banks, z], rotation: yaw(Math.PI / 2) });
      return { z, body: world.pieces(prop)[0].body! };
    });
    for (const x of [-BRIDGE.side, BRIDGE.side]) {
      const at = (z: number, y = BRIDGE.height): Vector3Tuple => [x, y, z];
      const knots = planks.flatMap(({ z, body }) => [z - 0.2, z + 0.2].map((along) => ({ point: at(along), body })));
      const ties = [{ point: at(CANAL.min[2]) }, ...knots, { point: at(CANAL.max[2]) }];
      physics.addRope(materials.hemp(), { ties, radius: 0.03, linkLength: 0.5 });

      const posts = [CANAL.min[2] - 0.3, CANAL.max[2] + 0.3];
      for (const z of posts) stage.fix(flagpole(x, z));
      const handrail = posts.map((z) => ({ point: at(z - 0.08 * Math.sign(z - 8.5), CANAL.banks + 1.1) }));
      physics.addRope(materials.hemp(), { ties: handrail, slack: 0.08, radius: 0.015, linkLength: 0.35 });
      const hoist = { min: at(posts[0] - 1, 0), max: [x + 0.09, 9, posts[0] + 1] } as const;
      const banner = flag(x + 0.08, posts[0]);
      scene.add(banner);
      physics.addCloth(banner, { ties: [{ bounds: hoist }] });
    }
    world.setWind({ velocity: [7, 0, 1] });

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
