import type { PropId } from "kke";
import { bakeObject } from "kke/three";
import type { Material, Vector3Tuple } from "three";
import * as materials from "../content/materials.ts";
import { pane } from "../content/outdoors.ts";
import { block, model } from "../content/shapes.ts";
import { type Scene, yaw } from "./scene.ts";

const [BAY, PIER, CEILING, SLAB, SILL, STOREYS] = [2, 0.5, 2.2, 0.2, 0.9, 4];
const PIERS_X = [-2.75, -1, 1, 2.75];
const PIERS_Z = [-1.75, 0, 1.75];

export const building: Scene = {
  id: "building",
  title: "Building",
  about: "It stands for as long as its piers can carry it. Take out the ground floor.",
  camera: { position: [12, 5.5, 15.5], target: [0, 4.1, 0], radius: 13 },
  tool: ["blast", 3],

  build({ physics, world, seed }) {
    // Fewer loose pieces than the default, so that a phone keeps up.
    world.configure({ budgets: { rubble: 500 } });

    const masonry = (size: Vector3Tuple, outside: Material, inside: Material) =>
      bakeObject(model("stone block", block(size, outside)), { seed, inside, anchorTall: false, chunkScale: 1.8 });
    const pier = masonry([PIER, CEILING, PIER], materials.sandstone(), materials.brokenStone());
    const slab = masonry([BAY, SLAB, BAY], materials.concrete(), materials.brokenConcrete());
    const brick = (width: number, height: number) =>
      masonry([width, height, 0.25], materials.brickwork(), materials.brokenBrick());
    const [wall, sill, wideSill] = [brick(1.25, CEILING), brick(1.25, SILL), brick(1.5, SILL)];
    const [glazing, wideGlazing] = [1.25, 1.5].map((width) => bakeObject(pane(width, CEILING - SILL), { seed }));

    const sections: PropId[] = [];
    const put = (part: typeof pier, position: Vector3Tuple, turn = 0) => {
      const anchors = position[1] === 0 ? [{ min: [-BAY, -1, -BAY], max: [BAY, 0.01, BAY] }] : [];
      sections.push(...physics.add(part, { position, rotation: yaw(turn), anchors, armAfter: 0, allowToppling: true }));
    };
    for (let storey = 0; storey < STOREYS; storey++) {
      const y = storey * (CEILING + SLAB);
      for (const x of PIERS_X) for (const z of PIERS_Z) put(pier, [x, y, z]);
      for (const x of [-BAY, 0, BAY]) for (const z of [-1, 1]) put(slab, [x, y + CEILING, z]);
      for (const side of [-1, 1]) {
        for (const x of [-1.875, 0, 1.875]) {
          if (storey === 0 && x === 0) continue; // the doorways
          put(x === 0 ? wideSill : sill, [x, y, 1.75 * side]);
          put(x === 0 ? wideGlazing : glazing, [x, y + SILL, 1.75 * side]);
        }
        for (const z of [-0.875, 0.875]) put(wall, [2.75 * side, y, z], Math.PI / 2);
      }
    }
    // Joined props cost nothing while they stand, and fall when they lose their path to an anchor.
    world.joinProps(sections);
  },

  stunt: {
    title: "Demolish",
    run({ world, effects }) {
      for (const x of PIERS_X) {
        for (const z of PIERS_Z) {
          const center: Vector3Tuple = [x + 0.35 * Math.sign(x), 1, z + 0.35 * Math.sign(z)];
          world.blast({ center, radius: 1.5, speed: 25 });
          effects.explosion(center, 0.6);
        }
      }
    },
  },
};
