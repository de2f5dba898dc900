// Things for the yard and the range. Each stands on y = 0 around the Y axis.

import { BoxGeometry, Group, type Material, type Object3D } from "three";
import * as materials from "./materials.ts";
import { block, both, brick, model, plank, solid, times, turned } from "./shapes.ts";

/** Eighteen planks and four braces. */
export function crate(side = 0.7): Group {
  const [half, thick, gap] = [side / 2, 0.035 * side, 0.012 * side];
  const inner = side - 2 * thick;
  const boards = (length: number, height: number): Object3D[] => {
    const width = (height - 2 * gap) / 3;
    return times(3, (row) =>
      plank([length, width, thick], materials.pine(), [0, (row - 1) * (width + gap), half - thick / 2]),
    );
  };
  const walls = times(4, (turn) => {
    const brace = plank([1.22 * side, 0.13 * side, thick], materials.pine(), [0, 0, half + thick / 2]).rotateZ(
      Math.PI / 4,
    );
    return new Group().add(...boards(turn % 2 ? inner : side, inner), brace).rotateY((turn * Math.PI) / 2);
  });
  const lids = both((end) => new Group().add(...boards(side, side)).rotateX((end * Math.PI) / 2));
  return model("wooden crate", new Group().add(...walls, ...lids).translateY(half));
}

export function column(): Group {
  const stone = materials.sandstone();
  // prettier-ignore
  const shaft = turned([[0, 0.16], [0.28, 0.16], [0.29, 0.22], [0.23, 0.3], [0.225, 1], [0.19, 2.1], [0.25, 2.18], [0.26, 2.26], [0, 2.26]], stone, 16);
  return model("stone column", block([0.66, 0.16, 0.66], stone), shaft, block([0.6, 0.14, 0.6], stone, [0, 2.33, 0]));
}

/** Of single bricks, in a running bond. */
export function brickWall(bricks: number, courses: number): Group {
  const [length, height] = [0.3, 0.14];
  const laid = times(courses, (course) =>
    times(bricks + (course % 2), (place) => {
      const start = Math.max(0, place - (course % 2) / 2);
      const end = Math.min(bricks, place + 1 - (course % 2) / 2);
      const middle = ((start + end - bricks) / 2) * length;
      return brick([(end - start) * length, height, 0.16], materials.clay(), [middle, (course + 0.5) * height, 0]);
    }),
  );
  return model("brick wall", ...laid);
}

/** A 200-litre drum. */
export function drum(enamel: Material): Group {
  // prettier-ignore
  const hoop = (height: number): [number, number][] => [[0.285, height - 0.03], [0.285, height - 0.02], [0.3, height], [0.285, height + 0.02], [0.285, height + 0.03]];
  // prettier-ignore
  return model("metal drum", turned([[0, 0], [0.295, 0], [0.295, 0.02], [0.285, 0.03], ...hoop(0.3), ...hoop(0.58), [0.285, 0.85], [0.295, 0.86], [0.295, 0.88], [0.275, 0.88], [0.275, 0.865], [0.26, 0.865], [0, 0.865]], enamel, 24));
}

/** A sheet of 6 mm glass that stands across Z. */
export function pane(width: number, height: number): Group {
  const sheet = block([width, height, 0.006], materials.glass());
  sheet.castShadow = false;
  return model("glass pane", sheet);
}

/** Iron bars around a pane whose foot is `sill` above the ground. */
export function paneFrame(width: number, height: number, sill: number): Group {
  const [bar, iron] = [0.05, materials.iron()];
  const posts = both((side) => block([bar, sill + height + bar, bar], iron).translateX((side * (width + bar)) / 2));
  const rails = [sill - bar / 2, sill + height + bar / 2].map((y) => block([width, bar, bar], iron, [0, y, 0]));
  return model("frame", ...posts, ...rails);
}

export function fence(): Group {
  const pine = materials.pine();
  const pales = times(9, (pale) => plank([0.14, 1.15, 0.02], pine, [0.2 * (pale - 4), 0.68, 0.05]));
  const rails = [0.35, 0.95].map((y) => plank([1.9, 0.08, 0.04], pine, [0, y, 0.02]));
  return model(
    "wooden fence",
    ...pales,
    ...rails,
    ...both((side) => plank([0.08, 1.3, 0.08], pine, [0.85 * side, 0.65, -0.04])),
  );
}

/** A length of fence that stands on feet of its own. */
export function hurdle(): Group {
  return fence().add(...both((side) => plank([0.04, 0.06, 0.6], materials.pine(), [0.79 * side, 0.03, 0])));
}

/** A painted board on a post. */
export function target(): Group {
  const board = solid(new BoxGeometry(0.7, 0.7, 0.025), materials.target(), [0, 1.95, 0.0425]);
  return model("wooden target", board, plank([0.07, 2.1, 0.06], materials.pine()));
}

/** A heavy bench for targets to stand on. */
export function trestle(length: number, height: number): Group {
  const legs = both((side) =>
    block([0.06, height - 0.06, 0.3], materials.iron()).translateX(side * (length / 2 - 0.2)),
  );
  return model("trestle", plank([length, 0.06, 0.36], materials.walnut(), [0, height - 0.03, 0]), ...legs);
}
