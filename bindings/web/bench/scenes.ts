/** The scenes of the same names in benches/peers, with random numbers of their own. */

export type Vec3 = [number, number, number];

/** A dynamic body of 1,000 kg/m³ with a friction of 0.6. */
export interface Body {
  shape: { halfSide: number } | { corners: Float32Array };
  position: Vec3;
  spin: Vec3;
}

export interface Outcome {
  positions: Vec3[];
  speeds: number[];
}

export interface Scene {
  bodies: Body[];
  /** How well an engine did. */
  figures(outcome: Outcome): Record<string, number>;
}

const times = ([x, y, z]: Vec3, factor: number): Vec3 => [x * factor, y * factor, z * factor];
const minus = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([x, y, z]: Vec3, [u, v, w]: Vec3): Vec3 => [y * w - z * v, z * u - x * w, x * v - y * u];
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** 2,870 cubes of 0.5 m in 20 square layers. */
function pyramid(): Scene {
  const bodies: Body[] = [];
  for (let width = 20; width > 0; width--) {
    for (let at = 0; at < width * width; at++) {
      const middle = (width - 1) / 2;
      const position = times([(at % width) - middle, 20.5 - width, Math.floor(at / width) - middle], 0.5);
      bodies.push({ shape: { halfSide: 0.25 }, position, spin: [0, 0, 0] });
    }
  }
  const top = bodies.length - 1;
  return {
    bodies,
    figures: ({ positions }) => ({ top_moved_mm: 1e3 * Math.hypot(...minus(positions[top], bodies[top].position)) }),
  };
}

/** The corners of the Voronoi cell around the origin: the points where three bisectors meet that no other cuts off. */
function voronoiCorners(others: Vec3[]): Float32Array {
  const sites = others.sort((a, b) => dot(a, a) - dot(b, b)).slice(0, 48);
  const reaches = sites.map((site) => dot(site, site) / 2);
  const corners: number[] = [];
  for (let a = 0; a < sites.length; a++) {
    for (let b = 0; b < a; b++) {
      const edge = cross(sites[a], sites[b]);
      const pull = minus(times(sites[b], reaches[a]), times(sites[a], reaches[b]));
      for (let c = 0; c < b; c++) {
        const corner = times(minus(times(edge, reaches[c]), cross(sites[c], pull)), 1 / dot(edge, sites[c]));
        if (sites.every((site, at) => dot(site, corner) <= reaches[at] + 1e-12)) corners.push(...corner);
      }
    }
  }
  return new Float32Array(corners);
}

/** 800 Voronoi cells about 0.2 m across, dropped as a loose cloud 2.2 m wide. */
function rubble(): Scene {
  const [count, size, spread] = [800, 0.2, 1.3];
  let state = 1;
  // The minimal standard generator of Park and Miller.
  const random = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  const within = (half: Vec3): Vec3 => half.map((side) => side * (2 * random() - 1)) as Vec3;
  const scatter = (length: number, half: Vec3): Vec3[] => Array.from({ length }, () => within(half));

  // The cells come from the middle of a larger scatter, so that each is bounded by its neighbours.
  const side = 2.2 / spread;
  const half = times([side, (count * size ** 3) / side ** 2, side], 0.5);
  const padded = half.map((each) => each + 3 * size) as Vec3;
  const around = scatter(Math.floor((8 * padded[0] * padded[1] * padded[2]) / size ** 3), padded);
  const inner = scatter(count, half);
  const sites = [...inner, ...around.filter((site) => site.some((value, axis) => Math.abs(value) > half[axis]))];
  const bodies = inner.map((site): Body => ({
    shape: { corners: voronoiCorners(sites.filter((other) => other !== site).map((other) => minus(other, site))) },
    position: [site[0] * spread, (site[1] + half[1]) * spread + 0.5, site[2] * spread],
    spin: within([1, 1, 1]),
  }));
  const figures = ({ positions, speeds }: Outcome): Record<string, number> => ({
    mean_height_m: mean(positions.map(([, y]) => y)),
    mean_speed_mm_s: 1e3 * mean(speeds),
  });
  return { bodies, figures };
}

export const scenes: Record<string, () => Scene> = { "rubble-800": rubble, pyramid };
