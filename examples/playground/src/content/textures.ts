// Procedural textures that repeat without a seam. Each covers one metre, unless it is wrapped round a pot or a drum.

import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RepeatWrapping, SRGBColorSpace } from "three";

/** sRGB, from 0 to 255. */
type Rgb = readonly [number, number, number];
export type Pattern = (u: number, v: number) => Rgb;

export function paint(pattern: Pattern, side = 256): DataTexture {
  const pixels = new Uint8ClampedArray(4 * side * side).fill(255);
  for (let texel = 0; texel < side * side; texel++) {
    pixels.set(pattern(((texel % side) + 0.5) / side, (Math.floor(texel / side) + 0.5) / side), 4 * texel);
  }
  const texture = new DataTexture(new Uint8Array(pixels.buffer), side, side);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.colorSpace = SRGBColorSpace;
  texture.needsUpdate = true;
  return texture;
}

/** A number from 0 to 1 that depends only on three integers. */
export function hash(x: number, y = 0, seed = 0): number {
  let bits = Math.imul(x + 1, 0x27d4eb2d) ^ Math.imul(y + 7, 0x165667b1) ^ Math.imul(seed + 3, 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x297a2d39);
  bits = Math.imul(bits ^ (bits >>> 13), 0x2c1b3c6d);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Value noise on a lattice that wraps round the unit square. */
function noise(u: number, v: number, columns: number, rows: number, seed: number): number {
  const x = Math.floor(u * columns);
  const y = Math.floor(v * rows);
  const across = MathUtils.smoothstep(u * columns - x, 0, 1);
  const below = MathUtils.lerp(hash(x, y, seed), hash((x + 1) % columns, y, seed), across);
  const above = MathUtils.lerp(hash(x, (y + 1) % rows, seed), hash((x + 1) % columns, (y + 1) % rows, seed), across);
  return MathUtils.lerp(below, above, MathUtils.smoothstep(v * rows - y, 0, 1));
}

function mottle(u: number, v: number, seed: number): number {
  return 0.4 * noise(u, v, 4, 4, seed) + 0.35 * noise(u, v, 16, 16, seed) + 0.25 * noise(u, v, 96, 96, seed);
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const t = MathUtils.clamp(share, 0, 1);
  return [MathUtils.lerp(from[0], to[0], t), MathUtils.lerp(from[1], to[1], t), MathUtils.lerp(from[2], to[2], t)];
}

const shade = (color: Rgb, factor: number): Rgb => [color[0] * factor, color[1] * factor, color[2] * factor];
const zigzag = (phase: number): number => Math.abs(2 * (phase - Math.floor(phase)) - 1);
/** How far a coordinate is from the nearest whole number. */
const fromSeam = (phase: number): number => Math.abs(phase - Math.round(phase));

/** The grain runs along U. */
export const wood =
  (light: Rgb, dark: Rgb): Pattern =>
  (u, v) => {
    const rings = zigzag(v * 26 + 4 * noise(u, v, 2, 7, 1) + 0.7 * noise(u, v, 7, 30, 2));
    return shade(mix(light, dark, 0.75 * rings ** 2), 0.84 + 0.2 * noise(u, v, 5, 128, 3));
  };

export const stone =
  (light: Rgb, dark: Rgb): Pattern =>
  (u, v) =>
    mix(dark, light, 1.5 * mottle(u, v, 4) - 0.3 + 0.2 * noise(u, v, 3, 24, 5));

/** A broken face, with the grit that shows in it. */
export const grit =
  (light: Rgb, dark: Rgb): Pattern =>
  (u, v) =>
    mix(dark, light, 0.9 * noise(u, v, 64, 64, 6) + 0.8 * mottle(u, v, 7) - 0.25);

export const brickwork: Pattern = (u, v) => {
  const course = Math.floor(v * 10);
  const along = u * 4 + (course % 2) / 2;
  if (fromSeam(v * 10) < 0.07 || fromSeam(along) < 0.028) return shade([196, 186, 170], 0.8 + 0.3 * mottle(u, v, 8));
  const clay = mix([178, 88, 60], [126, 58, 46], hash(Math.floor(along) % 4, course));
  return shade(clay, 0.78 + 0.45 * mottle(u, v, 9));
};

/** One face of one brick, with half a joint around it. */
export const brick: Pattern = (u, v) =>
  fromSeam(u) < 0.025 || fromSeam(v) < 0.05 ? [204, 194, 178] : stone([200, 112, 78], [154, 76, 56])(u, v);

export const paving: Pattern = (u, v) => {
  const slab = 0.95 + 0.07 * hash(Math.floor(u * 4), Math.floor(v * 4), 1);
  const joint = Math.min(fromSeam(u * 4), fromSeam(v * 4)) < 0.008 ? 0.8 : 1;
  return shade([166, 158, 142], slab * joint * (0.86 + 0.2 * mottle(u, v, 10) + 0.08 * noise(u, v, 256, 256, 11)));
};

export const floorboards: Pattern = (u, v) => {
  const row = Math.floor(v * 6);
  const along = u + hash(row, 0, 2);
  const joint = fromSeam(v * 6) < 0.02 || fromSeam(along) < 0.003 ? 0.55 : 1;
  return shade(wood([186, 142, 98], [150, 106, 68])(along % 1, v), joint * (0.85 + 0.22 * hash(row, 1, 2)));
};

export const carpet: Pattern = (u, v) => {
  const edge = Math.min(fromSeam(u), fromSeam(v));
  const isPale = edge < 0.1 ? Math.abs(edge - 0.06) < 0.012 : Math.abs(zigzag(u * 7) + zigzag(v * 5) - 0.8) < 0.1;
  return shade(isPale ? [214, 196, 160] : [128, 48, 44], 0.85 + 0.2 * noise(u, v, 128, 128, 12));
};

export const delft: Pattern = (u, v) => {
  const isBand = [0.12, 0.2, 0.66, 0.9].some((height, band) => Math.abs(v - height) < (band % 3 ? 0.008 : 0.03));
  const isLeaf =
    Math.abs(zigzag(u * 8) * 0.16 - Math.abs(v - 0.43)) < 0.018 || Math.hypot(fromSeam(u * 8) / 4, v - 0.43) < 0.045;
  return shade(isBand || isLeaf ? [30, 66, 156] : [240, 238, 230], 0.95 + 0.05 * noise(u, v, 12, 12, 13));
};

export const enamel =
  (color: Rgb): Pattern =>
  (u, v) => {
    const rust = 0.6 * noise(u, v, 18, 10, 14) + 0.4 * noise(u, v, 72, 40, 15) - 0.72;
    return mix(Math.abs(v - 0.5) < 0.09 ? [230, 224, 206] : color, [98, 58, 38], Math.min(9 * rust, 0.8));
  };

export const bullseye: Pattern = (u, v) => {
  const ring = Math.floor(Math.hypot(u - 0.5, v - 0.5) * 11);
  return shade(ring % 2 === 0 && ring < 5 ? [200, 48, 38] : [238, 232, 218], 0.92 + 0.1 * mottle(u, v, 16));
};

/** Stretch is easy to see on it. */
export const chequer =
  (light: Rgb, dark: Rgb): Pattern =>
  (u, v) =>
    (Math.floor(u * 8) + Math.floor(v * 4)) % 2 ? light : dark;
