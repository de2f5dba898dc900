import assert from "node:assert/strict";
import { test } from "node:test";
import {
  type AnyBodyId,
  applyZones,
  blendPoses,
  BONE_STRIDE,
  Crowd,
  cuboidMesh,
  Embedding,
  isSoftBody,
  JellyMesh,
  JellyWorld,
  Rig,
  setUpCharacter,
  Skeleton,
  SoftAsset,
  World,
} from "kke";
import { near, onGround, run, STEP } from "./support.js";

const heights = (positions: Float32Array) => positions.filter((_, at) => at % 3 === 1);

test("a clamped beam sags as beam theory says", () => {
  const world = new World();
  const mesh = { halfExtents: [0.5, 0.05, 0.05], cells: [20, 2, 2] } as const;
  const asset = new SoftAsset({ mesh, material: { young: 1e8, poisson: 0.3 }, pins: (x) => x < -0.499, damping: 0.01 });
  const beam = world.addSoftBody({ asset });
  run(world, 120);
  near(asset.mass, 10, 0.001);
  near(-0.05 - Math.min(...heights(world.softPositions(beam))), 1.4715e6 / 1e8, 0.0015);
  // M c / I at the root.
  near(Math.max(...world.softStresses(beam, "tension")) / 294_300, 1, 0.25);
  assert.ok(isSoftBody(beam) && world.raycast([0, 1, 0], [0, -1, 0])?.body === beam);
});

test("a finer mesh follows a deformable, which hangs from an attachment by its weight", () => {
  const world = new World();
  const asset = new SoftAsset({ mesh: { halfExtents: [0.1, 0.1, 0.1], cells: [2, 2, 2] }, material: "rubber" });
  const body = world.addSoftBody({ asset, position: [5, 0, 0] });
  const hook = world.addAttachment({ body, point: [5, 0.1, 0] });
  run(world, 60);
  near(world.attachmentForce(hook)[1] / (asset.mass * 9.81), 1, 0.02);
  near(world.deform(body, new Embedding(asset, asset.mesh())).positions, world.softPositions(body));
  const skin = cuboidMesh([0.1, 0.1, 0.1]);
  near(world.deform(body, new Embedding(asset, skin)).normals, skin.normals!, 0.1);
});

test("events account for every fragment of a deformable that cracks", () => {
  const { world } = onGround();
  const material = { preset: "stone", strength: 2e5 } as const;
  const asset = new SoftAsset({ mesh: { halfExtents: [0.3, 0.05, 0.05], cells: [6, 1, 1] }, material });
  const rotation = [0, 0, Math.sin(0.2), Math.cos(0.2)];
  const drawn = new Set<AnyBodyId>([
    world.addSoftBody({ asset, position: [0, 0.5, 0], rotation, velocity: [0, -10, 0] }),
  ]);
  for (let step = 0; step < 60; step++) {
    world.step();
    for (const event of world.events()) {
      if (event.type === "softSplit") drawn.add(event.soft);
      if (event.type === "softBecameRubble") drawn.add(event.body).delete(event.soft);
      if (event.type === "rubbleBecameSoft") drawn.add(event.soft).delete(event.body);
    }
  }
  assert.ok(world.softRubble().length > 1);
  assert.deepEqual(drawn, new Set([...world.softBodies(), ...world.softRubble()]));
  assert.equal([...drawn].flatMap((body) => [...world.softMesh(body).sourceTets]).length, 36);
});

const tailed = new Skeleton([
  { name: "hips", position: [0, 1, 0] },
  { name: "tail_1", parent: 0, position: [0, 0, -0.1] },
  { name: "tail_2", parent: 1, position: [0, 0, -0.2] },
]);
const hop = (frame: number) => ({ position: [0, 0.1 * Math.abs(Math.sin(0.3 * frame)), 0] });

test("a tail swings, rolls back, and moves alike in a crowd", () => {
  const def = {
    chains: [{ root: 1, settings: "hair" as const }],
    zones: [{ bone: 0, center: [0, 1, 0], radius: 0.2 }],
  };
  const [rig, crowd, rest] = [new Rig(tailed, def), new Crowd(tailed, def, 2), tailed.restPose()];
  const swing = () => Array.from({ length: 30 }, (_, frame) => rig.update(rest, STEP, hop(frame)));
  rig.snapshot("start");
  const poses = swing();
  assert.deepEqual(poses[29].subarray(0, BONE_STRIDE), rest.subarray(0, BONE_STRIDE));
  assert.ok(rig.points().some((point) => point.swing > 0.01));
  const moved = applyZones(rig.zones(), [0, 1, 0, 0, 2, 0]);
  assert.ok(moved[1] !== 1 && moved[4] === 2);
  near(blendPoses(poses[29], rest, 1), rest);

  poses.forEach((pose, frame) =>
    assert.deepEqual(crowd.update([...rest, ...rest], STEP, [{}, hop(frame)]).subarray(rest.length), pose),
  );
  rig.restore("start");
  assert.deepEqual(swing(), poses);
});

test("setting up a character adds bones, and moves a copy of the skin's weights onto them", () => {
  const mannequin = Skeleton.mannequin();
  const matrices = mannequin.matrices(mannequin.restPose());
  const skin = { positions: [] as number[], bones: [] as number[], weights: [] as number[] };
  mannequin.bones.forEach((_, bone) => {
    const [x, y, z] = matrices.subarray(16 * bone + 12);
    for (let around = 0; around < 24; around++) {
      skin.positions.push(x + 0.1 * Math.cos(around), y + 0.008 * (around - 12), z + 0.1 * Math.sin(around));
      skin.bones.push(bone, 0, 0, 0);
      skin.weights.push(1, 0, 0, 0);
    }
  });
  const { skeleton, skins, def, kinds, missing } = setUpCharacter(mannequin, [skin]);
  assert.deepEqual([missing, kinds.length], [[], def.chains.length]);
  assert.ok(skins[0].bones.some((bone) => bone >= mannequin.bones.length && bone < skeleton.bones.length));
  near(
    skins[0].weights.reduce((sum, weight) => sum + weight),
    skin.positions.length / 3,
    0.01,
  );
});

test("a ball dents a jelly, whose mesh shows it", () => {
  const world = new JellyWorld();
  const def = { size: [0.6, 0.4, 0.6], position: [2, 0, 0] };
  const [jelly, mesh] = [world.addJelly(def), JellyMesh.rounded(def, 0.05)];
  const top = JellyMesh.embedded(def, { positions: [0, 0.4, 0] });
  run(world, 60);
  const before = world.deform(jelly, top).positions[1];
  const ball = world.addBall({ position: [2, 0.5, 0], radius: 0.08, mass: 2 });
  run(world, 15);
  assert.ok(world.deform(jelly, top).positions[1] < before - 0.01);
  assert.equal(world.deform(jelly, mesh).positions.length, 3 * (Math.max(...mesh.indices) + 1));
  assert.deepEqual(
    [world.raycast([2, 2, 0], [0, -1, 0])?.ball, world.raycast([0, 0.1, 0], [1, 0, 0])?.jelly],
    [ball, jelly],
  );
  near(world.ballPoses().transforms.subarray(0, 3), world.ball(ball).position, 0.05);
});
