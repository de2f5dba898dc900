// A room and what stands in it. Each thing stands on y = 0 around the Y axis, and faces +Z.

import { ExtrudeGeometry, type Group, Path, PlaneGeometry, Shape, Vector2 } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import * as materials from "./materials.ts";
import { block, both, model, plank, solid, times } from "./shapes.ts";

export function table(length: number, width: number, height: number): Group {
  const wood = materials.walnut();
  const [x, z, under] = [length / 2 - 0.09, width / 2 - 0.09, height - 0.03];
  return model(
    "wooden table",
    ...times(4, (board) =>
      plank([length, 0.03, width / 4 - 0.002], wood, [0, under + 0.015, ((board - 1.5) * width) / 4]),
    ),
    ...both((end) => both((side) => plank([0.06, under, 0.06], wood, [end * x, under / 2, side * z]))),
    ...both((side) => plank([2 * x - 0.06, 0.08, 0.02], wood, [0, under - 0.04, side * z])),
    ...both((end) => plank([0.02, 0.08, 2 * z - 0.06], wood, [end * x, under - 0.04, 0])),
  );
}

export function glassTable(): Group {
  const frame = table(1.1, 0.7, 0.48).children.slice(4);
  return model(
    "coffee table",
    ...frame,
    Object.assign(block([1.1, 0.01, 0.7], materials.glass(), [0, 0.455, 0]), { castShadow: false }),
  );
}

export function chair(): Group {
  const wood = materials.pine();
  return model(
    "wooden chair",
    plank([0.44, 0.025, 0.4], wood, [0, 0.4525, 0.03]),
    ...both((side) => [
      plank([0.04, 0.44, 0.04], wood, [0.19 * side, 0.22, 0.19]),
      plank([0.04, 0.95, 0.04], wood, [0.19 * side, 0.475, -0.19]),
      plank([0.02, 0.05, 0.34], wood, [0.19 * side, 0.415, 0]),
    ]),
    ...[0.62, 0.76, 0.9].map((y) => plank([0.34, 0.07, 0.018], wood, [0, y, -0.19])),
  );
}

/** A board of 2.4 m, whose top is at y = 0. */
export function shelf(): Group {
  return model("wooden board", plank([2.4, 0.04, 0.3], materials.pine(), [0, -0.02, 0]));
}

/** What such a board rests on, at each end. */
export function brackets(): Group {
  const iron = materials.iron();
  return model(
    "brackets",
    ...both((end) => [
      block([0.04, 0.02, 0.28], iron, [1.1 * end, -0.052, -0.01]),
      block([0.04, 0.16, 0.02], iron, [1.1 * end, -0.14, -0.14]),
    ]),
  );
}

export function door(): Group {
  const wood = materials.walnut();
  const boards = times(5, (board) => plank([0.176, 2.02, 0.025], wood, [0.178 * (board - 2), 1.01, 0]));
  return model("wooden door", ...boards, ...[0.3, 1, 1.7].map((y) => plank([0.84, 0.12, 0.02], wood, [0, y, 0.0225])));
}

export function sofa(): Group {
  const cushion = (width: number, height: number, depth: number): RoundedBoxGeometry =>
    new RoundedBoxGeometry(width, height, depth, 2, 0.06);
  return model(
    "sofa",
    solid(cushion(2, 0.85, 0.25), materials.cloth(), [0, 0.425, -0.35]),
    ...both((side) => [
      solid(cushion(0.86, 0.44, 0.72), materials.cloth(), [0.42 * side, 0.22, 0.1]),
      solid(cushion(0.22, 0.62, 0.9), materials.cloth(), [0.95 * side, 0.31, 0]),
    ]),
  );
}

export function rug(): Group {
  return model("rug", solid(new PlaneGeometry(2.8, 2).rotateX(-Math.PI / 2), materials.carpet(), [0, 0.004, 0]));
}

/** Where the openings of `walls` are. All are in the wall at -Z. */
export const WINDOWS = { x: [-2.2, 0], width: 1.5, height: 1.3, sill: 0.9, z: -3.1 };
export const DOORWAY = { x: 2.4, width: 0.91, height: 2.07, z: -3.1 };

/** A room of 8 by 6 m, with two windows and a doorway. */
export function walls(): Group {
  const [height, plaster, walnut] = [2.9, materials.plaster(), materials.walnut()];
  const rectangle = (x: number, bottom: number, width: number, tall: number): Vector2[] =>
    [
      [-1, 0],
      [1, 0],
      [1, 1],
      [-1, 1],
    ].map(([side, up]) => new Vector2(x + (side * width) / 2, bottom + up * tall));
  const openings = [...WINDOWS.x.map((x) => ({ ...WINDOWS, x })), { ...DOORWAY, sill: -0.01 }];
  const outline = new Shape(rectangle(0, -0.1, 8.4, height + 0.1));
  outline.holes.push(...openings.map((hole) => new Path(rectangle(hole.x, hole.sill, hole.width, hole.height))));
  const trim = openings.flatMap(({ x, width, sill, height: clear }) => [
    ...both((side) => plank([0.08, clear, 0.03], walnut, [x + side * (width / 2 + 0.04), sill + clear / 2, -2.985])),
    plank([width + 0.16, 0.08, 0.03], walnut, [x, sill + clear + 0.04, -2.985]),
  ]);
  const room = model(
    "room",
    solid(new ExtrudeGeometry(outline, { depth: 0.2, bevelEnabled: false }), plaster, [0, 0, -3.2]),
    ...trim,
    block([8.4, height, 0.2], plaster, [0, height / 2, 3.1]),
    ...both((side) => block([0.2, height, 6], plaster, [4.1 * side, height / 2, 0])),
    block([8.4, 0.2, 6.4], plaster, [0, height + 0.1, 0]),
    ...times(5, (beam) => plank([0.14, 0.16, 6], walnut, [1.6 * (beam - 2), height - 0.08, 0])),
    ...both((side) => plank([0.02, 0.12, 6], walnut, [3.99 * side, 0.06, 0])),
    ...WINDOWS.x.map((x) => plank([WINDOWS.width + 0.24, 0.04, 0.12], walnut, [x, WINDOWS.sill - 0.02, -2.94])),
  );
  // The sun stands in for the room's lamps, so the shell must let it through.
  room.traverse((part) => (part.castShadow = false));
  return room;
}

export function floor(): Group {
  const boards = block([8.4, 0.02, 6.4], materials.floorboards(), [0, -0.008, 0]);
  boards.castShadow = false;
  return model("floor", boards);
}
