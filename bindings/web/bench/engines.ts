/** Each engine at its defaults on one thread, with sleep off, on a slab of 200 by 200 m whose top is at zero. */

import type Rapier from "@dimforge/rapier3d-compat";
import type Jolt from "jolt-physics";
import type { Body, Outcome, Vec3 } from "./scenes.js";

const STEP = 1 / 60;
const [DENSITY, FRICTION] = [1000, 0.6];

export interface Running {
  step(): void;
  /** Fetches every position and rotation, as a game does in each frame, in the quickest way that the engine has. */
  readPoses(): Float32Array;
  outcome(): Outcome & { awake: number };
}

function positionsIn(poses: Float32Array): Vec3[] {
  return Array.from({ length: poses.length / 7 }, (_, body) => [...poses.subarray(7 * body, 7 * body + 3)] as Vec3);
}

async function kke(bodies: Body[]): Promise<Running> {
  const { init, Shape, World } = await import("../dist/index.js");
  await init();
  const world = new World({ rigid: { sleep: false } });
  world.addBody({ shape: Shape.cuboid([100, 1, 100]), position: [0, -1, 0], motion: "static" });
  const ids = bodies.map(({ shape, position, spin }) => {
    const built = "corners" in shape ? Shape.hull(shape.corners) : Shape.cuboid(Array(3).fill(shape.halfSide));
    return world.addBody({
      shape: built,
      position,
      angularVelocity: spin,
      material: { density: DENSITY, friction: FRICTION },
    });
  });
  return {
    step: () => world.step(STEP),
    readPoses: () => world.movedPoses().transforms,
    outcome: () => ({
      positions: positionsIn(world.poses(ids).transforms),
      speeds: ids.map((id) => Math.hypot(...world.velocity(id).linear)),
      awake: world.stats().awakeBodies,
    }),
  };
}

async function rapier(library: typeof Rapier, bodies: Body[]): Promise<Running> {
  const { ColliderDesc, RigidBodyDesc, World } = library;
  await library.init();
  const world = new World({ x: 0, y: -9.81, z: 0 });
  world.timestep = STEP;
  world.createCollider(ColliderDesc.cuboid(100, 1, 100).setTranslation(0, -1, 0).setFriction(FRICTION));
  const added = bodies.map(({ shape, position, spin: [x, y, z] }) => {
    const body = world.createRigidBody(
      RigidBodyDesc.dynamic()
        .setTranslation(...position)
        .setAngvel({ x, y, z })
        .setCanSleep(false),
    );
    const collider =
      "corners" in shape
        ? ColliderDesc.convexHull(shape.corners)!
        : ColliderDesc.cuboid(shape.halfSide, shape.halfSide, shape.halfSide);
    world.createCollider(collider.setDensity(DENSITY).setFriction(FRICTION), body);
    return body;
  });
  const poses = new Float32Array(7 * added.length);
  const readPoses = (): Float32Array => {
    added.forEach((body, index) => {
      const [at, turn] = [body.translation(), body.rotation()];
      poses.set([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w], 7 * index);
    });
    return poses;
  };
  const outcome = (): ReturnType<Running["outcome"]> => ({
    positions: positionsIn(readPoses()),
    speeds: added.map((body) => body.linvel()).map(({ x, y, z }) => Math.hypot(x, y, z)),
    awake: added.filter((body) => body.isEnabled() && !body.isSleeping()).length,
  });
  return { step: () => world.step(), readPoses, outcome };
}

function joltWorld(J: typeof Jolt): Jolt.JoltInterface {
  const settings = new J.JoltSettings();
  const [pairs, layers] = [new J.ObjectLayerPairFilterTable(2), new J.BroadPhaseLayerInterfaceTable(2, 2)];
  for (const layer of [0, 1]) {
    pairs.EnableCollision(layer, 1);
    layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  }
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  settings.mMaxWorkerThreads = 0;
  // The default drops half the contacts of the pyramid. Many more overflow an allocator whose size cannot be set.
  settings.mMaxContactConstraints = 19_000;
  return new J.JoltInterface(settings);
}

function jolt(J: typeof Jolt, bodies: Body[]): Running {
  const world = joltWorld(J);
  const add = (shape: Jolt.ConvexShapeSettings, position: Vec3, spin?: Vec3): Jolt.Body => {
    const [motion, layer] = spin ? [J.EMotionType_Dynamic, 1] : [J.EMotionType_Static, 0];
    shape.mDensity = DENSITY;
    const def = new J.BodyCreationSettings(
      shape.Create().Get(),
      new J.RVec3(...position),
      new J.Quat(0, 0, 0, 1),
      motion,
      layer,
    );
    // The others have no damping by default.
    Object.assign(def, { mFriction: FRICTION, mAllowSleeping: false, mLinearDamping: 0, mAngularDamping: 0 });
    if (spin) def.mAngularVelocity = new J.Vec3(...spin);
    const all = world.GetPhysicsSystem().GetBodyInterface();
    const body = all.CreateBody(def);
    all.AddBody(body.GetID(), J.EActivation_Activate);
    return body;
  };
  const hull = (corners: Float32Array): Jolt.ConvexShapeSettings => {
    const shape = new J.ConvexHullShapeSettings();
    for (let at = 0; at < corners.length; at += 3)
      shape.mPoints.push_back(new J.Vec3(corners[at], corners[at + 1], corners[at + 2]));
    return shape;
  };
  const box = (...half: Vec3): Jolt.ConvexShapeSettings => new J.BoxShapeSettings(new J.Vec3(...half));
  add(box(100, 1, 100), [0, -1, 0]);
  const added = bodies.map(({ shape, position, spin }) =>
    add("corners" in shape ? hull(shape.corners) : box(shape.halfSide, shape.halfSide, shape.halfSide), position, spin),
  );
  world.GetPhysicsSystem().OptimizeBroadPhase();

  const poses = new Float32Array(7 * added.length);
  const readPoses = (): Float32Array => {
    added.forEach((body, index) => {
      const [at, turn] = [body.GetPosition(), body.GetRotation()];
      poses.set([at.GetX(), at.GetY(), at.GetZ(), turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()], 7 * index);
    });
    return poses;
  };
  const outcome = (): ReturnType<Running["outcome"]> => ({
    positions: positionsIn(readPoses()),
    speeds: added.map((body) => body.GetLinearVelocity().Length()),
    awake: added.filter((body) => body.IsActive()).length,
  });
  return { step: () => world.Step(STEP, 1), readPoses, outcome };
}

/** Loads a peer, whose builds all have the types of its main one. */
async function load<Library>(name: string): Promise<Library> {
  return ((await import(name)) as { default: Library }).default;
}

type StartJolt = () => Promise<typeof Jolt>;

export const engines: Record<string, (bodies: Body[]) => Promise<Running>> = {
  kke,
  rapier: async (bodies) => rapier(await load("@dimforge/rapier3d-compat"), bodies),
  "rapier-simd": async (bodies) => rapier(await load("@dimforge/rapier3d-simd-compat"), bodies),
  jolt: async (bodies) => jolt(await (await load<StartJolt>("jolt-physics"))(), bodies),
  // Only its builds for threads have SIMD.
  "jolt-simd": async (bodies) => jolt(await (await load<StartJolt>("jolt-physics/wasm-multithread"))(), bodies),
};
