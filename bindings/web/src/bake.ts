import { Asset, type Bytes } from "./asset.js";
import { call } from "./engine.js";
import type { Aabb, MaterialLike, Mesh, MeshData, Vec3, Vec3Like } from "./values.js";

/** What a prop is made of: a material and a pattern of cracks that belong together. */
export type Kind = "wood" | "stone" | "glass" | "ceramic" | "metal";

export const KINDS: readonly Kind[] = ["wood", "stone", "glass", "ceramic", "metal"];

/** What is known of one of the mesh's materials. */
export interface Slot {
  /** It may say what the material is: "Glass", "DarkWood", "M_Brick_01". */
  name?: string;
  /** Overrides whatever its name and its look suggest. */
  kind?: Kind;
  /** Its physical values, if not those of its kind. */
  material?: MaterialLike;
  /** Linear RGBA, which multiplies the texture. Crack faces take their colour from both. */
  color?: ArrayLike<number>;
  /** Rows of sRGB pixels of four bytes, the first at UV (0, 0). An `ImageData` will do. */
  texture?: { readonly width: number; readonly height: number; readonly data: ArrayLike<number> };
  /** Under 0.9 it is taken for glass. Leave it out for a cut-out. */
  opacity?: number;
  /** Over 0.7 it is taken for metal, if another slot is under 0.5. */
  metalness?: number;
}

/** A named run of the mesh's triangles. Nodes of one name are one part. */
export interface BakeNode {
  /** It may say what the part is made of, and whether it is a wheel or a door. */
  name: string;
  /** The first triangle, and one past the last. */
  triangles: readonly [start: number, end: number];
  /** Overrides its name and its slots. */
  kind?: Kind;
  /** How it is held on. Overrides its name. */
  fastening?: "integral" | "glazing" | "bolts" | "hinges";
}

/** A pattern of Voronoi cells. */
export interface Cells {
  /** The side of a cube as large as a cell. */
  size: number;
  /** How many times longer than wide a cell is, from 1 to 20. */
  stretch?: number;
  /** From 0 for flat cracks to 1 for rough ones. */
  roughness?: number;
  /** Whether each part is weak across its long axis, and breaks with ragged ends. */
  hasGrain?: boolean;
  /** About how many cells make a cluster. */
  clusterSize?: number;
  /** How many times stronger bonds are inside a cluster. */
  clusterStrength?: number;
}

export interface BakeOptions {
  /** What it is made of, where its slots and nodes say nothing else. Default: what `name` suggests, or else wood. */
  kind?: Kind;
  /** The model's name, which says what it weighs, and whether it is hollow (a barrel) or planted (a sign). */
  name?: string;
  /** The mesh's materials, by slot. */
  slots?: readonly Slot[];
  /** The mesh's named parts. */
  nodes?: readonly BakeNode[];
  /** Scales the mesh before it is cut. A negative factor mirrors it. */
  scale?: number | Vec3Like;
  /** The whole prop's mass. Default: that of a real one if its name is known, or else that of its volume. */
  mass?: number;
  /** Multiplies strength, yield stress and fracture energy. Default: 1. */
  toughness?: number;
  /** Multiplies the size of the pieces. Default: 1. */
  chunkScale?: number;
  /** Chooses the cracks. A whole number. Default: 1. */
  seed?: number;
  /** Hollows the prop to walls this thick, and `Infinity` keeps it solid. By default the kind and the name decide. */
  wallThickness?: number;
  /** Replaces the kind's pattern. */
  pattern?: "splinters" | "chunks" | "shards" | "radial" | "uncut" | Cells;
  /** Replaces the kind's material. */
  material?: MaterialLike;
  /** Maps crack faces for a texture of yours that repeats every so many metres, and leaves their vertices white. */
  crackTextureSize?: number;
  /** A piece number for each triangle, where an artist has cut the model. */
  pieces?: ArrayLike<number>;
  /** What loose pieces collide as. Default: hull. */
  pieceCollider?: "hull" | "box" | "sphere" | "none";
  /** The most box cells in the mesh on which the prop flexes. Default: 80. */
  cellBudget?: number;
  /** Refuses a model whose longest side is longer. */
  maxSize?: number;
  /** Whether tall thin props, posts and signs are held at the foot. Default: yes. */
  anchorTall?: boolean;
  /** The model's up axis. Default: +Y. */
  up?: Vec3Like;
}

/** One of the parts that a prop breaks into, in the prop's own space. */
export interface Chunk {
  /** Its closed surface, with crack faces in the interior slot. */
  mesh: Mesh;
  kind: Kind;
  mass: number;
  /** Its centre of mass. */
  center: Vec3;
  bounds: Aabb;
  /** Chunks with the same number are bonded more strongly: a lump of stone, or a plank. */
  cluster: number;
}

/** The face over which two chunks hold each other. */
export interface Bond {
  chunks: [number, number];
  area: number;
  centroid: Vec3;
  normal: Vec3;
  /** The tensile stress at which it breaks, in Pa. */
  strength: number;
}

/** A model that is ready to break. Place it as often as you like, in any worlds. */
export class Breakable extends Asset {
  /** The same on every machine and in every release. */
  declare readonly id: string;
  /** What most of it is made of. */
  declare readonly kind: Kind;
  /** What most of each material slot came out as. It is `undefined` for a slot that no chunk shows. */
  declare readonly slotKinds: readonly (Kind | undefined)[];
  declare readonly mass: number;
  /** Its centre of mass. */
  declare readonly center: Vec3;
  declare readonly bounds: Aabb;
  declare readonly chunkCount: number;
  /** The material slot of crack faces: one past the model's own. */
  declare readonly interiorSlot: number;
  /** Whether it is held at the foot, unless it is placed with `allowToppling`. */
  declare readonly isAnchored: boolean;

  private constructor(bytes: Bytes) {
    super("breakable", bytes);
    Object.assign(this, call("breakable_facts", this));
  }

  /** Reads what {@link save} wrote, here or in Rust. */
  static load(bytes: Bytes): Breakable {
    return new Breakable(bytes);
  }

  /** Bytes that this and every later release will load. */
  save(): Uint8Array<ArrayBuffer> {
    return (this.source as Uint8Array).slice();
  }

  /** The whole prop, as it is drawn while intact. */
  mesh(): Mesh {
    return call("breakable_mesh", this);
  }

  chunks(): Chunk[] {
    return call("breakable_chunks", this);
  }

  bonds(): Bond[] {
    return call("breakable_bonds", this);
  }
}

/** Makes a model breakable. The mesh may be open, overlapping or inside out. `bakeInWorker` does not block the page. */
export function bake(mesh: MeshData, options: BakeOptions = {}): Breakable {
  return Breakable.load(call("bake", mesh, options));
}

/** The kind that a model's name suggests. It is `undefined` for what should not break, or says nothing. */
export function guessKind(name: string): Kind | undefined {
  return call("guess_kind", name);
}

/** The kind that a material's name or transparency suggests, in a model called `modelName`. */
export function guessSlotKind(slot: Slot, modelName = ""): Kind | undefined {
  return call("guess_slot_kind", slot, modelName);
}

/** Divides a model of several separate things into meshes that can be baked one by one. They keep their slots. */
export function splitProps(mesh: MeshData): Mesh[] {
  return call("split_props", mesh);
}
