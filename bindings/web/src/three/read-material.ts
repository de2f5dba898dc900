/** What a three.js material tells the bake. */

import { type Material, type MeshPhysicalMaterial, type Texture, Vector2 } from "three";
import type { Slot } from "../index.js";

/** Pixels along a side of the copy from which crack faces take their colour: enough for the cells of a palette. */
const SIDE = 128;

type Pixels = NonNullable<Slot["texture"]>;

export function readMaterial(material: Material): Slot {
  const { color, map, metalness, metalnessMap, transmission = 0 } = material as Partial<MeshPhysicalMaterial>;
  return {
    name: material.name,
    color: [...(color?.toArray() ?? [1, 1, 1]), 1],
    texture: map ? sample(map) : undefined,
    opacity: (material.transparent ? material.opacity : 1) * (1 - transmission),
    // With a map the factor is usually 1, whatever the thing is made of.
    metalness: metalnessMap ? undefined : metalness,
  };
}

/** The texture as a mesh sees it, so with its flip, offset and repeat. */
function sample(texture: Texture): Pixels | undefined {
  const image = pixelsOf(texture);
  if (!image) return undefined;
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  const [data, uv] = [new Uint8Array(4 * SIDE * SIDE), new Vector2()];
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    texture.transformUv(uv.set((pixel % SIDE) + 0.5, Math.floor(pixel / SIDE) + 0.5).divideScalar(SIDE));
    const x = Math.min(Math.floor(uv.x * image.width), image.width - 1);
    const y = Math.min(Math.floor(uv.y * image.height), image.height - 1);
    for (let channel = 0; channel < 4; channel++)
      data[4 * pixel + channel] = image.data[4 * (y * image.width + x) + channel];
  }
  return { width: SIDE, height: SIDE, data };
}

/** None if the texture is compressed, is not of bytes, lives only on the GPU or has not loaded yet. */
function pixelsOf(texture: Texture): Pixels | undefined {
  const image = texture.image as Partial<Pixels> | null | undefined;
  if (!image?.width || !image.height) return undefined;
  const { width, height, data } = image;
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray) {
    return data.length === 4 * width * height ? { width, height, data } : undefined;
  }
  if (Object.getPrototypeOf(image) === Object.prototype || typeof OffscreenCanvas === "undefined") return undefined;
  const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
  context?.drawImage(image as CanvasImageSource, 0, 0, SIDE, SIDE);
  return context?.getImageData(0, 0, SIDE, SIDE);
}
