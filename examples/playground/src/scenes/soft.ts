import { SoftAsset } from "kke";
import { BoxGeometry, SphereGeometry, Vector3 } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import * as materials from "../content/materials.ts";
import { block, mould, solid } from "../content/shapes.ts";
import { type Scene, yaw } from "./scene.ts";

export const soft: Scene = {
  id: "soft",
  title: "Jelly",
  about: "Finite elements with a real stiffness, from jelly to rubber. Pull at them.",
  camera: { position: [1.2, 1.8, 3.9], target: [0, 0.45, 0], radius: 5 },
  tool: ["grab", 0],

  build(stage) {
    const { physics } = stage;

    // A coarse mesh of tets is simulated, and the finer mesh that you give follows it.
    const pudding = new SoftAsset({
      mesh: { halfExtents: [0.3, 0.22, 0.3], cells: [4, 3, 4] },
      material: { preset: "jelly", young: 4e4 },
      pins: (_x, y) => y < -0.21,
      damping: 0.001,
    });
    stage.fix(block([0.85, 0.3, 0.85], materials.concrete()), [0, 0.15, 0]);
    physics.addSoftBody(solid(mould(0.33, 0.44), materials.redJelly(), [0, 0.52, 0]), {
      asset: pudding,
      breakable: false,
    });

    const cube = new SoftAsset({
      mesh: { halfExtents: [0.17, 0.17, 0.17], cells: [3, 3, 3] },
      material: { preset: "jelly", young: 4e4 },
    });
    for (let level = 0; level < 3; level++) {
      const jelly = solid(new RoundedBoxGeometry(0.34, 0.34, 0.34, 3, 0.04), materials.greenJelly());
      const position = [1.1 + 0.02 * level, 0.22 + 0.42 * level, 0.3];
      physics.addSoftBody(jelly, { asset: cube, position, rotation: yaw(0.5 * level), breakable: false });
    }

    const rubber = { preset: "rubber", young: 1.5e5 } as const;
    const ball = new SoftAsset({ mesh: { radius: 0.22, rings: 2 }, material: rubber });
    physics.addSoftBody(solid(new SphereGeometry(0.215), materials.rubber(), [-0.75, 1.9, 0.8]), {
      asset: ball,
      breakable: false,
    });

    // A diving board: pins clamp one end.
    const board = new SoftAsset({
      mesh: { halfExtents: [0.7, 0.035, 0.18], cells: [10, 1, 2] },
      material: { preset: "rubber", density: 300, young: 2e7 },
      pins: (x) => x < -0.55,
      damping: 0.002,
    });
    stage.fix(block([0.3, 0.86, 0.5], materials.concrete()), [-1.9, 0.43, -0.5]);
    physics.addSoftBody(solid(new BoxGeometry(1.4, 0.07, 0.36, 20, 1, 2), materials.foam(), [-1.25, 0.9, -0.5]), {
      asset: board,
      breakable: false,
    });
  },

  stunt: {
    title: "Rain",
    run({ balls }) {
      for (const [x, z] of [
        [0.05, 0],
        [-0.1, 0.1],
        [1.2, 0.3],
        [-0.75, -0.5],
      ]) {
        balls.throw(6, 3, new Vector3(x, 2.2 + 3 * Math.abs(z), z), new Vector3(x, 1, z));
      }
    },
  },
};
