import { Color, type ColorRepresentation, Group, type Material, type Mesh, type Object3D } from "three";
import {
  type AnyBodyId,
  type BodyDef,
  type BodyId,
  type ClothDef,
  type ClothId,
  Embedding,
  FixedClock,
  isCloth,
  isSoftBody,
  KkeError,
  type Mesh as Triangles,
  type PieceId,
  type PropDef,
  type PropId,
  type RopeDef,
  type RopeId,
  Shape,
  type SoftBodyDef,
  type SoftBodyId,
  World,
  type WorldEvent,
} from "../index.js";
import { BodyLayer } from "./body-layer.js";
import { FabricLayer } from "./fabric-layer.js";
import { Jiggle, type JiggleOptions } from "./jiggle.js";
import type { Layer } from "./layer.js";
import { bakeObject, BreakableModel, type ModelOptions } from "./model.js";
import { PieceLayer } from "./piece-layer.js";
import { readObject, worldPose } from "./read-object.js";
import { SoftLayer } from "./soft-layer.js";
import { splitBySurface } from "./surface.js";

/** How a prop is placed. */
export type PropOptions = Omit<PropDef, "asset">;

export interface PhysicsOptions {
  /** Default: a new one. */
  world?: World;
  /** Default: 60 steps a second. */
  clock?: FixedClock;
}

/** The options of `add` that are not for the bake. The type keeps the list complete. */
const PLACING: Record<keyof PropOptions, true> = {
  position: true,
  rotation: true,
  scale: true,
  velocity: true,
  angularVelocity: true,
  armAfter: true,
  allowToppling: true,
  anchors: true,
  invulnerable: true,
  groups: true,
  userData: true,
};

const tint = new Color();

function readWithOneMaterial(mesh: Mesh, noun: string): { triangles: Triangles; material: Material } {
  const { mesh: triangles, runs } = readObject(mesh);
  const { material } = runs[0];
  if (runs.some((run) => run.material !== material)) {
    throw new KkeError("value", `"${mesh.name}" has several materials, but ${noun} is drawn with one`);
  }
  return { triangles, material };
}

/**
 * A world, and the three.js objects that show it.
 *
 * Add things here to have them drawn, and do everything else on {@link world}. Leave the stepping to {@link update} or
 * {@link step}, which must see the events of every step.
 */
export class Physics {
  readonly world: World;
  readonly clock: FixedClock;
  /** Holds all that kke draws. It must stay at the world's origin. */
  readonly root = Object.assign(new Group(), { name: "kke" });

  readonly #pieces: PieceLayer;
  readonly #bodies: BodyLayer;
  readonly #soft: SoftLayer;
  readonly #fabrics: FabricLayer;
  readonly #layers: readonly Layer[];
  readonly #jiggles = new Set<Jiggle>();
  readonly #snapshots = new Map<string | number, (() => void)[]>();

  constructor(scene: Object3D, { world = new World(), clock = new FixedClock() }: PhysicsOptions = {}) {
    this.world = world;
    this.clock = clock;
    this.#pieces = new PieceLayer(world, this.root);
    this.#bodies = new BodyLayer(world, this.root);
    this.#soft = new SoftLayer(world, this.root);
    this.#fabrics = new FabricLayer(world, this.root);
    this.#layers = [this.#pieces, this.#bodies, this.#soft, this.#fabrics];
    scene.add(this.root);
  }

  // Adding things.

  /**
   * Makes an object breakable where it stands, with its own materials. The object is hidden, and its pieces are drawn
   * in its place. Returns a prop for each separate thing in it, which is usually one.
   */
  add(object: Object3D, options?: ModelOptions & PropOptions): PropId[];
  /** Places a model that is baked already. Copies of one model share their memory. */
  add(model: BreakableModel, options?: PropOptions): PropId[];
  add(source: Object3D | BreakableModel, options: ModelOptions & PropOptions = {}): PropId[] {
    if (source instanceof BreakableModel) {
      return source.assets.map((asset, thing) => {
        const prop = this.world.addProp({ ...options, asset });
        this.show(prop, source, thing);
        return prop;
      });
    }
    const given = Object.entries(options);
    const placing = Object.fromEntries(given.filter(([name, value]) => name in PLACING && value !== undefined));
    const baking = Object.fromEntries(given.filter(([name]) => !(name in PLACING)));
    const props = this.add(bakeObject(source, baking), { ...worldPose(source), ...placing });
    source.visible = false;
    return props;
  }

  /** Draws a prop that is in the world already, as after `world.load`. `thing` says which of the model's assets it is. */
  show(prop: PropId, model: BreakableModel, thing = 0): void {
    const asset = model.assets.at(thing);
    if (!asset) throw new KkeError("value", `thing is ${thing}, but the model has ${model.assets.length}`);
    this.#pieces.add(prop, { model, asset });
  }

  /** Endless flat ground at a height. It is not drawn. */
  addGround(height = 0): BodyId {
    return this.world.addBody({ shape: Shape.halfSpace(), position: [0, height, 0] });
  }

  /** Makes an object part of the level, which collides by its own triangles and never moves. */
  addStatic(object: Object3D, def: Partial<BodyDef> = {}): BodyId {
    const { positions, indices } = readObject(object).mesh;
    return this.world.addBody({ shape: Shape.mesh({ positions, indices }), ...worldPose(object), ...def });
  }

  /** Makes an object a rigid body that never breaks, and moves it from then on. The default shape is its hull. */
  addBody(object: Object3D, def: Partial<BodyDef> = {}): BodyId {
    const shape = def.shape ?? Shape.hull(readObject(object).mesh.positions);
    const body = this.world.addBody({ ...worldPose(object), ...def, shape });
    this.follow(body, object);
    return body;
  }

  /** Has an object follow a body that is in the world already, such as a character or a part of a ragdoll. */
  follow(body: BodyId, object: Object3D): void {
    this.#bodies.add(body, object);
  }

  /**
   * Adds a deformable where a mesh stands. The mesh is hidden, and a copy that bends is drawn in its place. It has one
   * material, and should lie around the asset's tets. A body that has torn is drawn by the faces of those.
   */
  addSoftBody(mesh: Mesh, def: SoftBodyDef): SoftBodyId {
    const { triangles, material } = readWithOneMaterial(mesh, "a deformable");
    const surface = { material, castShadow: mesh.castShadow, receiveShadow: mesh.receiveShadow, hasTangents: false };
    const [[, geometry]] = splitBySurface(triangles, () => surface);
    const { position, normal } = geometry.attributes;
    const embedding = new Embedding(def.asset, { positions: position.array, normals: normal.array });
    const body = this.world.addSoftBody({ ...worldPose(mesh), ...def });
    this.#soft.add(body, { surface, skin: { geometry, embedding } });
    mesh.visible = false;
    return body;
  }

  /**
   * Makes a mesh a cloth where it stands. The mesh is hidden, and a copy that folds and tears is drawn in its place. It has
   * one material, which should show both sides.
   */
  addCloth(mesh: Mesh, def: Omit<ClothDef, "mesh"> = {}): ClothId {
    const { triangles, material } = readWithOneMaterial(mesh, "a cloth");
    const cloth = this.world.addCloth({ ...worldPose(mesh), ...def, mesh: triangles });
    this.#fabrics.add(cloth, { material, isRope: false });
    mesh.visible = false;
    return cloth;
  }

  /** Adds a rope, which is drawn as a tube. `world.removeRope` takes it away again. */
  addRope(material: Material, def: RopeDef): RopeId {
    const rope = this.world.addRope(def);
    this.#fabrics.add(rope, { material, isRope: true });
    return rope;
  }

  /** Gives a skinned character secondary motion. Run its animation before {@link update} in each frame. */
  addJiggle(character: Object3D, options?: JiggleOptions): Jiggle {
    const jiggle = new Jiggle(character, options);
    this.#jiggles.add(jiggle);
    return jiggle;
  }

  // Taking them away.

  /** Removes props with all their pieces. `world.removeProps` does as well, from the next step on. */
  remove(props: ArrayLike<PropId>): void {
    this.world.removeProps(props);
    this.#pieces.refresh();
    this.#pieces.draw(1);
  }

  /** Removes a rigid body, a deformable or a cloth, and takes its object out of the scene. */
  removeBody(body: AnyBodyId): void {
    this.world.removeBody(body);
    if (isCloth(body)) this.#fabrics.refresh();
    else if (isSoftBody(body) || this.#soft.objectOf(body)) this.#soft.refresh();
    else this.#bodies.remove(body);
  }

  removeJiggle(jiggle: Jiggle): void {
    if (this.#jiggles.delete(jiggle)) jiggle.dispose();
  }

  /** Empties the world, and frees all that was drawn for it. Snapshots stay. */
  clear(): void {
    this.world.clear();
    for (const layer of this.#layers) layer.clear();
    for (const jiggle of this.#jiggles) this.removeJiggle(jiggle);
  }

  /** Frees the world and all geometry that kke made. Your own materials and geometry are left alone. */
  dispose(): void {
    for (const layer of this.#layers) layer.clear();
    for (const jiggle of this.#jiggles) this.removeJiggle(jiggle);
    this.#snapshots.clear();
    this.root.removeFromParent();
    this.world.dispose();
  }

  // Time.

  /**
   * Lets a frame of `dt` seconds pass: takes the steps that are due, and shows everything between the last two.
   * Returns the events of all those steps.
   *
   * @param beforeStep For forces and characters, which must be given before every step.
   */
  update(dt: number, beforeStep?: (step: number) => void): WorldEvent[] {
    let events: WorldEvent[] = [];
    for (let steps = this.clock.advance(dt); steps > 0; steps--) {
      beforeStep?.(this.clock.step);
      events = events.concat(this.step());
    }
    this.draw(this.clock.alpha);
    for (const jiggle of this.#jiggles) jiggle.update(dt);
    return events;
  }

  /** Takes one step, for a loop of your own. Call {@link draw} before you render. */
  step(): WorldEvent[] {
    this.world.step(this.clock.step);
    const events = this.world.events();
    for (const layer of this.#layers) layer.afterStep(events);
    return events;
  }

  /** Shows everything `alpha` of the way through the last step. */
  draw(alpha = 1): void {
    for (const layer of this.#layers) layer.draw(alpha);
  }

  /** Shows changes without waiting for a step: after `world.load` or `shiftOrigin`, or a strike in a paused game. */
  refresh(): void {
    for (const layer of this.#layers) layer.refresh();
    this.draw();
  }

  /** As `world.snapshot`, and it also keeps what each thing is drawn as. */
  snapshot(name: string | number): void {
    this.world.snapshot(name);
    this.#snapshots.set(
      name,
      this.#layers.map((layer) => layer.snapshot()),
    );
  }

  /** Takes the world and the scene back to a {@link snapshot}. Only meshes that differ are uploaded. */
  restore(name: string | number): void {
    const layers = this.#snapshots.get(name);
    if (!layers) throw new KkeError("stale", `there is no snapshot called ${name}`);
    this.world.restore(name);
    for (const restore of layers) restore();
    this.refresh();
  }

  /** Drops one snapshot, or with no name all of them. */
  forget(name?: string | number): void {
    this.world.forget(name);
    if (name === undefined) this.#snapshots.clear();
    else this.#snapshots.delete(name);
  }

  // Looks.

  /** The object that shows a plain body, a deformable, a cloth or a rope. */
  objectOf(body: AnyBodyId | RopeId): Object3D | undefined {
    return (
      this.#fabrics.objectOf(body) ?? this.#soft.objectOf(body as AnyBodyId) ?? this.#bodies.objectOf(body as BodyId)
    );
  }

  /** Multiplies the colours of a piece, and of the parts that it breaks into. White undoes it. */
  tint(piece: PieceId, color: ColorRepresentation): void {
    this.#pieces.tint(piece, tint.set(color));
  }
}
