// The few solids that every built-in model is made of.

import {
  BoxGeometry,
  type BufferGeometry,
  Float32BufferAttribute,
  Group,
  LatheGeometry,
  type Material,
  Mesh,
  type Object3D,
  Vector2,
  type Vector3Tuple,
} from "three";
import { hash } from "./textures.ts";

/** A mesh that casts and takes shadows. */
export function solid(geometry: BufferGeometry, material: Material, at: Vector3Tuple = [0, 0, 0]): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(...at);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/** A box around `at`. Its texture is laid out in metres, level on its sides. */
export function block(size: Vector3Tuple, material: Material, at: Vector3Tuple = [0, size[1] / 2, 0]): Mesh {
  return solid(tinted(mappedBox(size, false, 0), 1), material, at);
}

/** A box with the grain along its length, and a shade of its own, as if sawn from another part of the log. */
export function plank(size: Vector3Tuple, material: Material, at: Vector3Tuple = [0, size[1] / 2, 0]): Mesh {
  const lot = lotOf(at);
  return solid(tinted(mappedBox(size, true, 7 * lot), 1 - 0.35 * lot), material, at);
}

/** A box with the whole texture on each face, and a shade of its own. */
export function brick(size: Vector3Tuple, material: Material, at: Vector3Tuple): Mesh {
  return solid(tinted(new BoxGeometry(...size), 1 - 0.4 * lotOf(at)), material, at);
}

/** A profile of radii and heights, turned about Y. V runs from its foot to its top. */
export function turned(profile: readonly (readonly [number, number])[], material: Material, sides = 20): Mesh {
  const geometry = new LatheGeometry(
    profile.map(([radius, height]) => new Vector2(radius, height)),
    sides,
  );
  const heights = profile.map(([, height]) => height);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const [position, uv] = [geometry.getAttribute("position"), geometry.getAttribute("uv")];
  for (let vertex = 0; vertex < uv.count; vertex++) uv.setY(vertex, (position.getY(vertex) - low) / (high - low));
  return solid(tinted(geometry, 1), material);
}

/** An open pot whose outside follows `wall` upwards. */
export function vessel(wall: readonly [number, number][], thickness: number, material: Material, sides = 20): Mesh {
  const inside = wall.map(([radius, height]) => [radius - thickness, Math.max(height, thickness)] as const);
  return turned([[0, 0], ...wall, ...inside.toReversed(), [0, thickness]], material, sides);
}

/** A fluted pudding around the origin. */
export function mould(radius: number, height: number): BufferGeometry {
  // prettier-ignore
  const profile = [[0, 0], [0.98, 0], [1, 0.05], [0.97, 0.25], [0.93, 0.44], [0.86, 0.5], [0.8, 0.56], [0.77, 0.72], [0.73, 0.9], [0.65, 0.98], [0.5, 1], [0.3, 0.96], [0, 0.94]];
  const geometry = new LatheGeometry(
    profile.map(([x, y]) => new Vector2(x * radius, (y - 0.5) * height)),
    72,
  );
  const position = geometry.getAttribute("position");
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, z] = [position.getX(vertex), position.getZ(vertex)];
    const flute = 0.95 + 0.05 * Math.cos(12 * Math.atan2(x, z));
    position.setX(vertex, flute * x).setZ(vertex, flute * z);
  }
  geometry.computeVertexNormals();
  return geometry;
}

/** The name tells kke what the thing is, and so what it should weigh. */
export function model(name: string, ...parts: Object3D[]): Group {
  const group = new Group().add(...parts);
  group.name = name;
  return group;
}

/** `make` for each of -1 and 1. */
export const both = <T>(make: (side: number) => T | T[]): T[] => [-1, 1].flatMap(make);

/** `make` for each whole number below `count`. */
export const times = <T>(count: number, make: (index: number) => T | T[]): T[] =>
  Array.from({ length: count }, (_, index) => index).flatMap(make);

/** A number from 0 to 1 that differs from place to place. */
const lotOf = ([x, y, z]: Vector3Tuple): number => hash(Math.round(x * 997), Math.round(y * 991), Math.round(z * 983));

function mappedBox(size: Vector3Tuple, followsLength: boolean, offset: number): BufferGeometry {
  const geometry = new BoxGeometry(...size);
  const uv = geometry.getAttribute("uv");
  const [x, y, z] = size;
  for (let vertex = 0; vertex < uv.count; vertex++) {
    const [width, height] = vertex < 8 ? [z, y] : vertex < 16 ? [x, z] : [x, y];
    const [u, v] = [uv.getX(vertex) * width + offset, uv.getY(vertex) * height + offset];
    if (followsLength && height > width) uv.setXY(vertex, v, u);
    else uv.setXY(vertex, u, v);
  }
  return geometry;
}

function tinted(geometry: BufferGeometry, shade: number): BufferGeometry {
  const colors = new Float32Array(3 * geometry.getAttribute("position").count).fill(shade);
  return geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
}
