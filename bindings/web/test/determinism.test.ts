// The scenes of rust/native, through the package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  bake,
  cuboidMesh,
  JellyWorld,
  type Kind,
  KINDS,
  RagdollDef,
  Rig,
  setUpCharacter,
  Shape,
  type Simulation,
  Skeleton,
  SoftAsset,
  World,
} from "kke";
import { onGround, run, STEP } from "./support.js";

function rigid() {
  const { world, ground } = onGround();
  const hull = Shape.hull([0, 0.25, 0, 0.25, 0, 0, -0.25, 0, 0.125, 0, 0, -0.25]);
  const shapes = [
    Shape.sphere(0.2),
    Shape.cuboid([0.2, 0.2, 0.2]),
    Shape.capsule(0.1, 0.1),
    Shape.cylinder(0.1, 0.2),
    hull,
  ];
  for (let level = 1; level <= 20; level++) {
    const position = [(level % 3) / 16, level / 2, (level % 4) / 16];
    world.addBody({ shape: shapes[(level - 1) % 5], material: "wood", position });
  }
  const paddle = world.addBody({ shape: Shape.cuboid([1, 0.1, 0.1]), position: [1, 0.25, 0] });
  const motor = { speed: 2, maxForce: 500 };
  world.addJoint({ type: "hinge", bodies: [ground, paddle], anchor: [1, 0.25, 0], axis: [0, 1, 0], motor });
  const doll = new RagdollDef(Skeleton.mannequin());
  world.addRagdoll(doll, doll.partsFromPose([0, 0.5, 1]), [0, 0, -1]);
  const walker = world.addCharacter({ position: [-2, 0, 0] });
  for (let step = 0; step < 90; step++) {
    world.moveCharacter(walker, [1.5, 0, 0]);
    world.step();
  }
  return world;
}

function breaking(kind: Kind) {
  const { world } = onGround();
  world.addProp({ asset: bake(cuboidMesh([0.4, 0.4, 0.02]), { kind, seed: 7 }), position: [0, 0.4, 0], armAfter: 0 });
  world.strike(world.pieces()[0].id, { point: [0.1, 0.5, 0.02], direction: [0, 0, -1], energy: 500 });
  world.detonate({ center: [0, 0.3, 0.5], tnt: 0.5 });
  world.cutAll({ type: "plane", point: [0, 0.2, 0], normal: [0.2, 1, 0] });
  run(world, 20);
  assert.ok(world.pieces().length > 1);
  return world;
}

function deformable() {
  const { world } = onGround();
  const asset = new SoftAsset({ mesh: { radius: 0.2, rings: 2 }, material: "rubber" });
  world.addBody({ shape: Shape.cuboid([0.2, 0.2, 0.2]), position: [0.1, 0.2, 0] });
  world.addAttachment({ body: world.addSoftBody({ asset, position: [0, 0.7, 0] }), point: [-0.2, 0.7, 0] });
  run(world, 30);
  return world;
}

function jiggle() {
  const { skeleton, def } = setUpCharacter(Skeleton.mannequin());
  const rig = new Rig(skeleton, def);
  for (let frame = 0; frame < 40; frame++)
    rig.update(skeleton.restPose(), STEP, { position: [0, (frame % 8) / 64, 0] });
  return rig;
}

function jelly() {
  const world = new JellyWorld();
  world.addJelly({ size: [0.6, 0.4, 0.6] });
  world.addBall({ position: [0.1, 0.6, 0], radius: 0.06, mass: 0.2 });
  run(world, 30);
  return world;
}

const scenes: Record<string, () => Simulation> = { rigid, deformable, jiggle, jelly };
for (const kind of KINDS) scenes[kind] = () => breaking(kind);

const command = ["scripts/rust.js", "run", "--quiet", "--locked", "--package", "kke-web-native"];
const lines = execFileSync(process.execPath, command, { encoding: "utf8", maxBuffer: 1 << 28 })
  .trim()
  .split("\n");
const native = new Map(lines.map((line) => [line.split(" ")[0], line.split(" ").slice(1)]));

for (const [name, scene] of Object.entries(scenes)) {
  test(`${name} ends with the same bits as in native Rust, and each side's file is the other's`, () => {
    const [hash, hex] = native.get(name)!;
    const [simulation, file] = [scene(), Buffer.from(hex, "hex")];
    assert.equal(simulation.stateHash(), hash);
    // A world's characters follow its own file.
    assert.ok(file.equals(simulation.save().subarray(0, file.length)));
    const blank = simulation instanceof World ? new World() : simulation;
    assert.equal(blank.load(file).stateHash(), hash);
  });
}
