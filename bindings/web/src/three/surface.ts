/** How the triangles of one material slot are drawn. */

import { BufferAttribute, BufferGeometry, type Material } from "three";
import type { Mesh } from "../index.js";

export interface Surface {
  readonly material: Material;
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  /** Without tangents three.js derives its own, which it would not do if they were there and meant nothing. */
  readonly hasTangents: boolean;
}

/** Surfaces with the same key can be drawn in one call. */
export function keyOf({ material, castShadow, receiveShadow, hasTangents }: Surface): string {
  return [material.uuid, material.vertexColors, castShadow, receiveShadow, hasTangents].join();
}

/** A geometry for each surface that a mesh shows, with only the vertices and attributes that it needs. */
export function splitBySurface(mesh: Mesh, surfaceOf: (slot: number) => Surface): [Surface, BufferGeometry][] {
  const corners = new Map<Surface, number[]>();
  for (let triangle = 0; 3 * triangle < mesh.indices.length; triangle++) {
    const surface = surfaceOf(mesh.slots?.[triangle] ?? 0);
    let own = corners.get(surface);
    if (!own) corners.set(surface, (own = []));
    own.push(mesh.indices[3 * triangle], mesh.indices[3 * triangle + 1], mesh.indices[3 * triangle + 2]);
  }
  return Array.from(corners, ([surface, own]) => [surface, extract(mesh, own, surface)]);
}

function extract(mesh: Mesh, corners: readonly number[], surface: Surface): BufferGeometry {
  const renumbered = new Int32Array(mesh.positions.length / 3).fill(-1);
  const vertices: number[] = [];
  const indices = corners.map((vertex) => {
    if (renumbered[vertex] < 0) renumbered[vertex] = vertices.push(vertex) - 1;
    return renumbered[vertex];
  });

  const geometry = new BufferGeometry().setIndex(indices);
  const pick = (name: string, size: number, source: Float32Array | undefined, otherwise = 0): void => {
    const values = new Float32Array(size * vertices.length);
    for (let at = 0; at < values.length; at++) {
      values[at] = source ? source[size * vertices[Math.floor(at / size)] + (at % size)] : otherwise;
    }
    geometry.setAttribute(name, new BufferAttribute(values, size));
  };
  pick("position", 3, mesh.positions);
  if (mesh.normals?.length) pick("normal", 3, mesh.normals);
  else geometry.computeVertexNormals();
  pick("uv", 2, mesh.uvs);
  if (surface.material.vertexColors) pick("color", 4, mesh.colors, 1);
  if (surface.hasTangents) pick("tangent", 4, mesh.tangents);
  return geometry;
}

/** Fills an attribute with what is `alpha` of the way between two lists. */
export function blend(attribute: BufferAttribute, from: Float32Array, to: Float32Array, alpha: number): void {
  for (let at = 0; at < to.length; at++) attribute.array[at] = from[at] + alpha * (to[at] - from[at]);
  attribute.needsUpdate = true;
}
