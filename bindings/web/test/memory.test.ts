// Nothing here yields to the event loop, so no finalizer can run: memory must stay flat without the garbage collector.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { bake, Breakable, cuboidMesh, memoryUsage, Shape, SoftAsset, World } from "kke";
import { onGround, refusal } from "./support.js";

const MEGABYTE = 1 << 20;
const pot = bake(cuboidMesh([0.1, 0.1, 0.1]), { kind: "stone", chunkScale: 2 });

/** The most memory that is in use during the first tenth of the rounds, against that during all the rest. */
function assertFlat(rounds: number, slack: number, round: (index: number) => void) {
  const most = [0, 0];
  let reserved = 0;
  for (let index = 0; index < rounds; index++) {
    round(index);
    const [usage, late] = [memoryUsage(), Number(index >= rounds / 10)];
    most[late] = Math.max(most[late], usage.used);
    if (!late) reserved = usage.reserved;
  }
  assert.ok(most[1] <= most[0] + slack, `the bytes in use grew from ${most[0]} to ${most[1]}`);
  assert.ok(memoryUsage().reserved <= reserved + MEGABYTE, `the memory grew from ${reserved} bytes`);
}

test("ten thousand resets and breaks leave the memory flat", () => {
  const { world } = onGround();
  const prop = world.addProp({ asset: pot, position: [0, 0.1, 0] });
  world.snapshot("start");
  assertFlat(10_000, 4096, (index) => {
    if (index % 4 === 0) world.restore("start");
    else if (index % 4 === 1) world.restoreProp(prop);
    else {
      if (index % 4 === 2) world.clearProps();
      else world.clear();
      world.addProp({ asset: pot, position: [0, 0.1, 0] });
    }
    world.strike(world.pieces()[0].id, { point: [0.1, 0.15, 0], direction: [-1, 0, 0], energy: 5000 });
    world.step();
    world.snapshot(index % 8);
    const pieces = world.pieces();
    assert.ok(pieces.length > 1 && world.pieceMesh(pieces[0].id).indices.length > 0);
  });
});

test("assets that are made and forgotten do not pile up, and one that was dropped meanwhile still works", () => {
  const world = new World({ gravity: [0, 0, 0] });
  const kept = {
    prop: Breakable.load(pot.save()),
    soft: new SoftAsset({ mesh: { radius: 1, rings: 1 }, material: "jelly" }),
  };
  const placed = world.addProp({ asset: pot });
  const file = pot.save();
  assertFlat(3000, MEGABYTE, () => {
    world.removeProps([world.addProp({ asset: Breakable.load(file) })]);
    world.removeBody(world.addBody({ shape: Shape.hull(cuboidMesh([1, 1, 1]).positions) }));
    world.removeBody(world.addSoftBody({ asset: new SoftAsset({ mesh: { radius: 1, rings: 2 }, material: "jelly" }) }));
    world.step();
  });
  assert.equal(world.pieces(world.addProp({ asset: kept.prop }))[0].mass, pot.mass);
  assert.ok(world.contains(world.addSoftBody({ asset: kept.soft })));
  // One that a world was using is still shared.
  assert.equal(world.pieces(world.addProp({ asset: pot }))[0].meshKey, world.pieces(placed)[0].meshKey);
});

test("refused calls leak nothing", () => {
  const world = new World();
  const def = { asset: pot, anchors: [{ min: [0, 0, 0], max: [1, 1, 1] }], armAfter: -1 };
  assertFlat(2000, 0, () => assert.throws(() => world.addProp(def)));
});

test("a world gives its memory back when it is disposed of, or when it is collected", async () => {
  const fill = () => {
    const world = new World();
    const shape = Shape.sphere(0.1);
    for (let body = 0; body < 10_000; body++) world.addBody({ shape, position: [body, 0, 0] });
    return world;
  };
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const settle = async () => {
    for (let round = 0; round < 5; round++) await setImmediate(collect());
    return memoryUsage().used;
  };
  const before = await settle();
  const world = fill();
  assert.ok(memoryUsage().used > before + MEGABYTE);
  world.dispose();
  world.dispose();
  assert.ok(memoryUsage().used < before + MEGABYTE / 10);
  assert.throws(() => world.step(), refusal("stale", /disposed/));

  fill();
  assert.ok((await settle()) < before + MEGABYTE / 10);
});

test("arrays from before the memory grew keep their numbers", () => {
  const { world } = onGround();
  world.addBody({ shape: Shape.sphere(1), position: [1, 2, 3] });
  const [poses, { reserved }] = [world.poses(), memoryUsage()];
  for (let name = 0; memoryUsage().reserved === reserved; name++) world.snapshot(name);
  assert.deepEqual([...poses.transforms.subarray(7)], [1, 2, 3, 0, 0, 0, 1]);
});
