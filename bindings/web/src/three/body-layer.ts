import { Matrix4, type Object3D, Vector3 } from "three";
import type { BodyId, World } from "../index.js";
import type { Layer } from "./layer.js";
import { intoPose } from "./read-object.js";
import { type Track, trackAt, Tracks } from "./tracks.js";

/** An object that a body moves. */
interface Follower {
  readonly object: Object3D;
  /** Where it goes back to when a snapshot brings its body back. */
  readonly parent: Object3D;
  /** Its scale in the world, as a matrix in the body's frame. */
  readonly scale: Matrix4;
}

const [matrix, intoParent, UNIT] = [new Matrix4(), new Matrix4(), new Vector3(1, 1, 1)];

/** Moves the objects of plain rigid bodies. */
export class BodyLayer implements Layer {
  readonly #world: World;
  readonly #root: Object3D;
  readonly #shown = new Tracks<BodyId, Track & Follower>();
  #followers = new Map<BodyId, Follower>();

  constructor(world: World, root: Object3D) {
    this.#world = world;
    this.#root = root;
  }

  add(body: BodyId, object: Object3D): void {
    const follower = {
      object,
      parent: object.parent ?? this.#root,
      scale: intoPose(object).multiply(object.matrixWorld),
    };
    this.#show(body, follower);
    this.#followers.set(body, follower);
  }

  objectOf(body: BodyId): Object3D | undefined {
    return this.#followers.get(body)?.object;
  }

  remove(body: BodyId): void {
    this.#followers.delete(body);
    this.#shown.get(body)?.object.removeFromParent();
    this.#shown.delete(body);
  }

  afterStep(): void {
    this.#shown.beginStep();
    if (this.#shown.size > 0) this.#shown.moveTo(this.#world.movedPoses());
  }

  refresh(): void {
    for (const body of this.#followers.keys()) if (!this.#world.contains(body)) this.#followers.delete(body);
    for (const [body, { object }] of this.#shown) {
      if (this.objectOf(body) === object) continue;
      object.removeFromParent();
      this.#shown.delete(body);
    }
    for (const [body, follower] of this.#followers) this.#show(body, follower);
  }

  draw(alpha: number): void {
    this.#shown.draw(alpha, ({ object, scale }, position, rotation) => {
      matrix.compose(position, rotation, UNIT).multiply(scale);
      if (object.parent) {
        object.parent.updateWorldMatrix(true, false);
        matrix.premultiply(intoParent.copy(object.parent.matrixWorld).invert());
      }
      object.matrix.copy(matrix).decompose(object.position, object.quaternion, object.scale);
      object.matrixWorldNeedsUpdate = true;
    });
  }

  snapshot(): () => void {
    const followers = new Map(this.#followers);
    return () => (this.#followers = new Map(followers));
  }

  clear(): void {
    for (const body of this.#shown.keys()) this.remove(body);
  }

  #show(body: BodyId, follower: Follower): void {
    const { position, rotation } = this.#world.transform(body);
    if (!follower.object.parent) follower.parent.add(follower.object);
    this.#shown.set(body, { ...follower, ...trackAt(position, rotation, this.#world.massProperties(body).center) });
  }
}
