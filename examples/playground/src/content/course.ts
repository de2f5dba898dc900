// A car, and a canal to drive it over. The car faces +Z, and the course runs that way.

import {
  CylinderGeometry,
  ExtrudeGeometry,
  Group,
  type Material,
  type Mesh,
  PlaneGeometry,
  Shape,
  Vector2,
} from "three";
import * as materials from "./materials.ts";
import { block, both, model, plank, solid } from "./shapes.ts";

/** An outline in Z and Y, drawn out along X. */
function prism(outline: [z: number, y: number][], width: number, material: Material): Mesh {
  const geometry = new ExtrudeGeometry(new Shape(outline.map(([z, y]) => new Vector2(z, y))), {
    depth: width,
    bevelEnabled: false,
  });
  return solid(geometry.translate(0, 0, -width / 2).rotateY(-Math.PI / 2), material);
}

/** Without its wheels, at the height at which it stands on them. */
export function carBody(): Group {
  const paint = materials.carPaint();
  // prettier-ignore
  const hull = prism([[-1.9, 0.36], [1.6, 0.3], [2.15, 0.26], [2.05, 0.7], [1.7, 0.86], [0.8, 0.94], [-1.85, 0.94]], 1.6, paint);
  // prettier-ignore
  const cabin = prism([[-1.55, 0.94], [0.75, 0.94], [0.2, 1.42], [-1.1, 1.42]], 1.44, materials.tintedWindow());
  const lamps = both((side) => block([0.3, 0.1, 0.04], materials.redLamp(), [0.55 * side, 0.78, -1.87]));
  return model("car", hull, cabin, block([1.46, 0.05, 1.36], paint, [0, 1.445, -0.45]), ...lamps);
}

export function wheel(radius: number): Group {
  const tyre = solid(new CylinderGeometry(radius, radius, 0.24, 20).rotateZ(Math.PI / 2), materials.tyre());
  const hub = solid(
    new CylinderGeometry(0.55 * radius, 0.55 * radius, 0.26, 6).rotateZ(Math.PI / 2),
    materials.steel(),
  );
  return new Group().add(tyre, hub);
}

/** Where the water is, and how high its banks are. */
export const CANAL = { min: [-7, 0, 6], max: [7, 1, 11], banks: 1.3 } as const;

/** The banks, with a ramp up to each. */
export function canal(): Group {
  const [stone, height, middle] = [materials.plainConcrete(), CANAL.banks, (CANAL.min[2] + CANAL.max[2]) / 2];
  const sides = both((side) => [
    block([15, height, 2], stone, [0, height / 2, middle + 3.5 * side]),
    block([0.5, height, 5], stone, [7.25 * side, height / 2, middle]),
    prism(
      [
        [middle + 4.5 * side, 0],
        [middle + 14 * side, 0],
        [middle + 4.5 * side, height],
      ],
      5,
      stone,
    ),
  ]);
  return model("canal", ...sides);
}

export function waterSurface(): Mesh {
  const surface = solid(new PlaneGeometry(14, 5).rotateX(-Math.PI / 2), materials.water(), [0, CANAL.max[1], 8.5]);
  return Object.assign(surface, { castShadow: false });
}

/** A board that lies along Z, with its top at y = 0. */
export const board = (length: number, width: number, thickness: number): Group =>
  model("wooden plank", plank([width, thickness, length], materials.pine(), [0, -thickness / 2, 0]));

/** It stands on a bank. */
export const flagpole = (x: number, z: number): Group =>
  model("pole", solid(new CylinderGeometry(0.05, 0.06, 3.2, 10), materials.walnut(), [x, CANAL.banks + 1.6, z]));

/** It flies towards +X from the top of such a pole. */
export const flag = (x: number, z: number): Mesh =>
  solid(new PlaneGeometry(1.3, 0.85, 15, 10), materials.bunting(), [x + 0.65, CANAL.banks + 2.7, z]);
