/**
 * Reads glTF, GLB and OBJ files, with Draco and meshopt compression. It has WebAssembly of its own, which is loaded at
 * the first call.
 *
 * @module
 */

import type { Bytes } from "../asset.js";
import type { BakeNode, Slot } from "../bake.js";
import { Boundary } from "../boundary.js";
import { compile, type WasmSource } from "../compile.js";
import type { Bone } from "../skeleton.js";
import type { Mesh } from "../values.js";

/** A mesh of one material: a glTF primitive on a node, or a run of OBJ faces. */
export interface ModelPart {
  name: string;
  /** An index into the model's materials. */
  material: number;
  /** Its vertices in the model's mesh: the first, and one past the last. */
  vertices: [start: number, end: number];
  /** Its triangles, likewise. */
  triangles: [start: number, end: number];
  /** An index into the model's nodes. */
  node: number | undefined;
  /** If bones move it: an index into the model's skins, and four of that skin's joints and weights for each vertex. */
  skin: { index: number; joints: Uint32Array; weights: Float32Array } | undefined;
}

export interface ModelMaterial {
  name: string;
  /** Linear RGB, and the opacity. */
  color: [number, number, number, number];
  /** The base colour map, as an index into the model's images. UV (0, 0) is its top left. */
  texture: number | undefined;
  roughness: number;
  metalness: number;
}

export interface ModelAnimation {
  name: string;
  channels: {
    node: number;
    property: "translation" | "rotation" | "scale";
    interpolation: "step" | "linear" | "cubicSpline";
    times: Float32Array;
    /** Four numbers for each time. A spline has three such, with the slopes before and after. */
    values: Float32Array;
  }[];
}

/** A model as the artist left it, in the file's units. */
export interface Model {
  /** The file's name, without its folder and its extensions. */
  name: string;
  /** Every part in its place. Each triangle's slot is the index of its material. */
  mesh: Mesh;
  parts: ModelPart[];
  materials: ModelMaterial[];
  /** The files of the maps, not yet decoded. */
  images: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
  /** The hierarchy of a glTF file. */
  nodes: Bone[];
  /** `joints` are nodes, and each has an inverse bind matrix of 16 numbers by columns. */
  skins: { joints: number[]; inverseBinds: Float32Array }[];
  animations: ModelAnimation[];
  /** Faults that did not stop the reading, such as a missing texture. Show them to the user. */
  warnings: string[];
  /** What the bake should know of it: `bake(model.mesh, model.bakeOptions)`. Textures are left for you to add. */
  bakeOptions: { name: string; slots: Slot[]; nodes: BakeNode[] };
}

export interface ReadOptions {
  /** The buffers, material libraries and textures that the model may refer to, by path. */
  files?: Readonly<Record<string, Bytes>>;
  /** Where `model.wasm` is, if you serve it yourself. */
  wasm?: WasmSource;
}

/** The most nodes that a bake takes. */
const MAX_NODES = 16_384;

let module: WebAssembly.Module | undefined;

const view = (bytes: Bytes): Uint8Array => (bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes);

/**
 * Reads a model. A bad file is refused with an error that names the cause.
 *
 * @param path Its name, whose extension gives the format, or its place among `options.files`.
 */
export async function readModel(path: string, bytes: Bytes, options: ReadOptions = {}): Promise<Model> {
  module ??= await compile(options.wasm ?? new URL("./model.wasm", import.meta.url));
  const files = Object.entries(options.files ?? {}).map(([name, file]) => [name, view(file)]);
  // An instance for each file, because memory never shrinks and one large file would keep it for good.
  const reader = await Boundary.start(module);
  const model: Omit<Model, "bakeOptions"> = reader.call("read_model", [path, view(bytes), files]);

  const slots = model.materials.map(({ name, color, metalness }) => ({ name, color, opacity: color[3], metalness }));
  const named = model.parts.filter((part) => part.name).slice(0, MAX_NODES);
  const nodes = named.map(({ name, triangles }) => ({ name, triangles }));
  return { ...model, bakeOptions: { name: model.name, slots, nodes } };
}
