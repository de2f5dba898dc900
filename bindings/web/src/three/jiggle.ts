import {
  Bone,
  BufferAttribute,
  type Matrix4,
  type Object3D,
  Skeleton as SkinSkeleton,
  type SkinnedMesh,
  Vector3,
} from "three";
import {
  BONE_STRIDE,
  KkeError,
  Rig,
  type RigDef,
  type Setup,
  setUpCharacter,
  Skeleton,
  type Skin,
  type SkinData,
  type Surroundings,
} from "../index.js";
import { intoPose, worldPose } from "./read-object.js";

export interface JiggleOptions {
  /** Whether to add bones for soft tissue, besides moving the hair, tails and cloth that have some. Default: yes. */
  softTissue?: boolean;
  /** Changes what was found before the rig is made. `bones` says which object each index means. */
  edit?: (def: Setup["def"], bones: readonly Object3D[]) => RigDef | void;
}

/** Where a bone's position, rotation and scale start among its numbers. */
const CHANNELS = [
  ["position", 0],
  ["quaternion", 3],
  ["scale", 7],
] as const;

/**
 * Secondary motion for a skinned character: it finds the hair, tails, ears, capes and skirts by their bones' names.
 *
 * Make it while the character is in its rest pose, and update it after its animation in each frame.
 */
export class Jiggle {
  readonly rig: Rig;
  /** What each chain is. */
  readonly kinds: Setup["kinds"];
  /** The parts of the body that were looked for and not found. */
  readonly missing: readonly string[];
  /** Gravity, wind and colliders, in world space. Change it at any time. */
  surroundings: Surroundings = {};
  /** Fades the motion out, from 1 to 0. */
  weight = 1;

  readonly #object: Object3D;
  /** By the rig's index. The first is the object itself, which stands for its scale in the world. */
  readonly #bones: Object3D[];
  readonly #undo: (() => void)[] = [];
  readonly #animated: Float32Array;
  /** What the last update left in the bones. */
  readonly #left: Float64Array;

  constructor(object: Object3D, { softTissue, edit }: JiggleOptions = {}) {
    const meshes = object.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[];
    if (meshes.length === 0) throw new KkeError("value", `"${object.name}" has no skinned mesh`);
    const frame = intoPose(object);
    object.updateMatrixWorld(true);
    const bones = bonesOf(object, meshes);
    const skeleton = new Skeleton(
      bones.map(({ name, parent, position, quaternion, scale }, index) =>
        index === 0 || !parent
          ? { name: "", scale: object.getWorldScale(new Vector3()) }
          : { name, parent: bones.indexOf(parent), position, rotation: quaternion, scale },
      ),
    );
    const setup = setUpCharacter(
      skeleton,
      meshes.map((mesh) => readSkin(mesh, bones, frame)),
      { softTissue },
    );
    const added = setup.skeleton.bones.slice(bones.length).map(({ name, position, rotation, scale }) => {
      const bone = Object.assign(new Bone(), { name });
      bone.position.fromArray(position);
      bone.quaternion.fromArray(rotation);
      bone.scale.fromArray(scale);
      return bone;
    });
    this.#object = object;
    this.#bones = [...bones, ...added];
    // Zones move vertices after skinning, which three.js's materials have no way to do.
    const def = { ...setup.def, zones: [] };
    this.rig = new Rig(setup.skeleton, edit?.(def, this.#bones) ?? def);
    this.kinds = setup.kinds;
    this.missing = setup.missing;
    this.#animated = setup.skeleton.restPose();
    this.#left = new Float64Array(this.#animated.length).fill(NaN);

    added.forEach((bone, index) => {
      this.#bones[setup.skeleton.bones[bones.length + index].parent ?? 0].add(bone);
      this.#undo.push(() => bone.removeFromParent());
    });
    if (added.length > 0) meshes.forEach((mesh, index) => this.#reskin(mesh, setup.skins[index]));
  }

  /** Lets `dt` seconds pass, and turns the bones. */
  update(dt: number): void {
    this.#readAnimation();
    const placement = { ...worldPose(this.#object), weight: this.weight };
    this.#write(this.rig.update(this.#animated, dt, placement, this.surroundings));
  }

  /** Gives the character back its animated pose, its own skeleton and its own geometry. */
  dispose(): void {
    this.#readAnimation();
    this.#write(this.#animated);
    for (const undo of this.#undo.splice(0)) undo();
    this.rig.dispose();
  }

  /** A mixer writes only what changes. What is still as the last update left it must not be taken for animation. */
  #readAnimation(): void {
    this.#object.getWorldScale(new Vector3()).toArray(this.#animated, CHANNELS[2][1]);
    this.#eachChannel((channel, start) => {
      const values = channel.toArray();
      if (values.some((value, at) => value !== this.#left[start + at])) this.#animated.set(values, start);
    });
  }

  #write(pose: Float32Array): void {
    this.#eachChannel((channel, start) => channel.fromArray(pose, start));
    this.#left.set(pose);
  }

  #eachChannel(visit: (channel: Object3D["position" | "quaternion"], start: number) => void): void {
    for (let bone = 1; bone < this.#bones.length; bone++) {
      for (const [name, start] of CHANNELS) visit(this.#bones[bone][name], BONE_STRIDE * bone + start);
    }
  }

  /** Binds a copy of a mesh's geometry to all the rig's bones, since other characters may share the original. */
  #reskin(mesh: SkinnedMesh, skin: Skin): void {
    const { geometry, skeleton } = mesh;
    const inverseOf = (bone: Object3D): Matrix4 => {
      // A bone that the mesh did not have is bound so that, at rest, it moves the skin as its nearest ancestor does.
      let known: Object3D | null = bone;
      while (known && !skeleton.bones.includes(known as Bone)) known = known.parent;
      const index = Math.max(skeleton.bones.indexOf(known as Bone), 0);
      bone.updateWorldMatrix(true, false);
      return bone.matrixWorld
        .clone()
        .invert()
        .multiply(skeleton.bones[index].matrixWorld)
        .multiply(skeleton.boneInverses[index]);
    };
    const own = {
      skeleton: new SkinSkeleton(this.#bones as Bone[], this.#bones.map(inverseOf)),
      geometry: geometry.clone(),
    };
    own.geometry.setAttribute("skinIndex", new BufferAttribute(skin.bones, 4));
    own.geometry.setAttribute("skinWeight", new BufferAttribute(skin.weights, 4));
    Object.assign(mesh, own);
    this.#undo.push(() => {
      own.geometry.dispose();
      own.skeleton.dispose();
      Object.assign(mesh, { geometry, skeleton });
    });
  }
}

/** The object, the bones of its meshes, and whatever lies between, each after its parent. */
function bonesOf(object: Object3D, meshes: readonly SkinnedMesh[]): Object3D[] {
  const needed = new Set([object]);
  for (const bone of meshes.flatMap((mesh) => mesh.skeleton.bones)) {
    for (let node: Object3D | null = bone; node !== object; node = node.parent) {
      if (!node)
        throw new KkeError("value", `the bone "${bone.name}" is not inside "${object.name}": give the whole character`);
      needed.add(node);
    }
  }
  const bones: Object3D[] = [];
  object.traverse((node) => needed.has(node) && bones.push(node));
  return bones;
}

function readSkin(mesh: SkinnedMesh, bones: readonly Object3D[], frame: Matrix4): SkinData {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  const indices = mesh.skeleton.bones.map((bone) => bones.indexOf(bone));
  const [matrix, point] = [frame.clone().multiply(mesh.matrixWorld), new Vector3()];
  const positions = new Float32Array(3 * position.count);
  for (let vertex = 0; vertex < position.count; vertex++) {
    mesh
      .getVertexPosition(vertex, point)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * vertex);
  }
  const influences = { length: 4 * position.count };
  return {
    positions,
    bones: Uint16Array.from(influences, (_, at) => indices[skinIndex.getComponent(at >> 2, at % 4)] ?? 0),
    weights: Float32Array.from(influences, (_, at) => skinWeight.getComponent(at >> 2, at % 4)),
  };
}
