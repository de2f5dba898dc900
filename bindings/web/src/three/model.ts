/** Baking three.js objects. */

import { Group, type Material, Mesh, MeshStandardMaterial, type Object3D } from "three";
import {
  bake,
  bakeInWorker,
  type BakeOptions,
  type Breakable,
  guessKind,
  type Kind,
  KkeError,
  type Slot,
  splitProps,
  type Mesh as Triangles,
} from "../index.js";
import { readMaterial } from "./read-material.js";
import { readObject, type Run } from "./read-object.js";
import { keyOf, splitBySurface, type Surface } from "./surface.js";

/** The object itself gives the scale, the slots and the nodes. Its name is the default `name`. */
export interface ModelOptions extends Omit<BakeOptions, "scale" | "slots" | "nodes" | "pieces"> {
  /** What a part is made of, whatever its name and its look suggest. */
  kindOf?: (mesh: Mesh, material: Material) => Kind | undefined;
  /** For the faces that cracks open. By default they have the colour of what was cut. A map covers one metre. */
  inside?: Material;
  /** Whether an artist has cut the model already, so that each of its meshes is one chunk. Default: no. */
  precut?: boolean;
}

const plain = (finish: ConstructorParameters<typeof MeshStandardMaterial>[0]): Material =>
  new MeshStandardMaterial({ name: "inside", vertexColors: true, ...finish });

let insides: { rough: Material; glass: Material } | undefined;
let lastId = 0;

/** Baked assets, and the materials that they are drawn with. Place it as often as you like. */
export class BreakableModel {
  /** One for each separate thing in the model: a vase has one, and a tea set several. */
  readonly assets: readonly Breakable[];
  /** By material slot. */
  readonly surfaces: readonly Surface[];
  /** @internal */
  readonly id = ++lastId;
  readonly #insides: { rough: Surface; glass: Surface };

  /**
   * From assets that were baked ahead of time.
   *
   * @param materials One for each material slot. A bare material casts and takes shadows.
   * @param inside For crack faces.
   */
  constructor(assets: readonly Breakable[], materials: readonly (Material | Surface)[], inside?: Material) {
    const slots = Math.max(...assets.map((asset) => asset.interiorSlot));
    if (materials.length < slots) {
      throw new KkeError("value", `the asset has ${slots} material slots, but there are ${materials.length} materials`);
    }
    this.assets = [...assets];
    this.surfaces = materials.map((material) =>
      "material" in material ? material : { material, castShadow: true, receiveShadow: true, hasTangents: false },
    );

    insides ??= {
      rough: plain({ roughness: 0.95 }),
      glass: plain({ roughness: 0.2, transparent: true, opacity: 0.6, depthWrite: false }),
    };
    const castShadow = this.surfaces.some((surface) => surface.castShadow);
    const receiveShadow = this.surfaces.some((surface) => surface.receiveShadow);
    this.#insides = {
      rough: { material: inside ?? insides.rough, castShadow, receiveShadow, hasTangents: false },
      glass: { material: inside ?? insides.glass, castShadow: false, receiveShadow, hasTangents: false },
    };
  }

  /** Of all its things together. */
  get mass(): number {
    return this.assets.reduce((sum, asset) => sum + asset.mass, 0);
  }

  /** What a slot is drawn with, in a piece of one of its assets. @internal */
  surfaceOf(asset: Breakable, slot: number, kind: Kind): Surface {
    return slot < asset.interiorSlot ? this.surfaces[slot] : this.#insides[kind === "glass" ? "glass" : "rough"];
  }

  /**
   * A group for each chunk that the model breaks into, for a preview. Each has its origin at its centre of mass, and
   * stands where it belongs in the model. The geometries are yours to dispose of.
   */
  chunks(): Group[] {
    return this.assets.flatMap((asset) =>
      asset.chunks().map(({ mesh, kind, center: [x, y, z] }) => {
        const chunk = new Group();
        chunk.position.set(x, y, z);
        for (const [surface, geometry] of splitBySurface(mesh, (slot) => this.surfaceOf(asset, slot, kind))) {
          const { material, castShadow, receiveShadow } = surface;
          chunk.add(Object.assign(new Mesh(geometry.translate(-x, -y, -z), material), { castShadow, receiveShadow }));
        }
        return chunk;
      }),
    );
  }
}

/** Bakes all that an object shows, at the size that it has in the world. The object is not changed. */
export function bakeObject(object: Object3D, options: ModelOptions = {}): BreakableModel {
  const plan = new Plan(object, options);
  try {
    return plan.finish([bake(...plan.whole())]);
  } catch (error) {
    return plan.finish(plan.apart(error).map((job) => bake(...job)));
  }
}

/** The same on another thread. A `signal` stops it. */
export async function bakeObjectInWorker(
  object: Object3D,
  options: ModelOptions = {},
  control?: { signal?: AbortSignal },
): Promise<BreakableModel> {
  const plan = new Plan(object, options);
  try {
    return plan.finish([await bakeInWorker(...plan.whole(), control)]);
  } catch (error) {
    return plan.finish(await Promise.all(plan.apart(error).map((job) => bakeInWorker(...job, control))));
  }
}

type Job = [Triangles, BakeOptions];

interface Label {
  slot: number;
  /** Of its mesh. */
  name: string;
  /** Its chunk, in a model that is cut already. */
  piece: number | undefined;
}

/** The most nodes that a bake takes. */
const MAX_NODES = 16_384;

/** An object as the bake wants it. */
class Plan {
  readonly #mesh: Triangles;
  readonly #options: BakeOptions;
  readonly #inside: Material | undefined;
  readonly #surfaces: Surface[] = [];
  /** One for each triangle. */
  readonly #labels: Label[] = [];

  constructor(object: Object3D, { kindOf, inside, precut, ...options }: ModelOptions) {
    const { mesh, runs } = readObject(object);
    const slots: Slot[] = [];
    const slotOfKey = new Map<string, number>();
    for (const run of runs) {
      const [surface, kind] = [surfaceOf(run), kindOf?.(run.mesh, run.material)];
      const key = `${keyOf(surface)},${kind}`;
      const slot = slotOfKey.get(key) ?? slots.push({ ...readMaterial(run.material), kind }) - 1;
      slotOfKey.set(key, slot);
      this.#surfaces[slot] = surface;
      const label = { slot, name: run.name, piece: precut ? run.part : undefined };
      for (let triangle = run.triangles[0]; triangle < run.triangles[1]; triangle++) this.#labels.push(label);
    }
    this.#mesh = mesh;
    this.#inside = inside;
    this.#options = { name: modelName(object, runs), crackTextureSize: inside ? 1 : undefined, ...options, slots };
  }

  whole(): Job {
    return this.#job(this.#mesh, this.#labels, this.#options.name);
  }

  /** A job for each separate thing, if that is what the bake of the whole was refused for. */
  apart(refusal: unknown): Job[] {
    if (!(refusal instanceof KkeError && refusal.code === "severalThings")) throw refusal;
    // The things keep their slots, so numbering those tells where each triangle came from.
    return splitProps({ ...this.#mesh, slots: this.#labels.map((_, triangle) => triangle) }).map((thing) => {
      const labels = Array.from(thing.slots ?? [], (triangle) => this.#labels[triangle]);
      return this.#job(thing, labels, guessKind(labels[0].name) ? labels[0].name : this.#options.name);
    });
  }

  finish(assets: Breakable[]): BreakableModel {
    return new BreakableModel(assets, this.#surfaces, this.#inside);
  }

  #job(mesh: Triangles, labels: readonly Label[], name: string | undefined): Job {
    const nodes: { name: string; triangles: [number, number] }[] = [];
    labels.forEach((label, triangle) => {
      if (label.name === labels[triangle - 1]?.name) nodes[nodes.length - 1].triangles[1]++;
      else nodes.push({ name: label.name, triangles: [triangle, triangle + 1] });
    });
    const pieces = labels[0].piece === undefined ? undefined : labels.map((label) => label.piece ?? 0);
    return [
      { ...mesh, slots: Uint32Array.from(labels, (label) => label.slot) },
      { ...this.#options, name, pieces, nodes: nodes.filter((node) => node.name).slice(0, MAX_NODES) },
    ];
  }
}

function surfaceOf({ mesh: { castShadow, receiveShadow, geometry }, material }: Run): Surface {
  return { material, castShadow, receiveShadow, hasTangents: geometry.hasAttribute("tangent") };
}

/** A loader wraps a model in groups called "Scene" or "RootNode". This looks through those, and then at the main part. */
function modelName(object: Object3D, runs: readonly Run[]): string {
  const names = [object.name];
  for (let node = object; node.children.length === 1; node = node.children[0]) names.push(node.children[0].name);
  const counts = new Map<string, number>();
  for (const { name, triangles } of runs) counts.set(name, (counts.get(name) ?? 0) + triangles[1] - triangles[0]);
  const [main] = [...counts].reduce((a, b) => (b[1] > a[1] ? b : a));
  return [...names, main].find((name) => guessKind(name)) ?? object.name;
}
