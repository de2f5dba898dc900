import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bake,
  bakeInWorker,
  Breakable,
  cuboidMesh,
  type Damage,
  DEBRIS_STRIDE,
  guessKind,
  guessSlotKind,
  type Mesh,
  type PieceId,
  POSE_STRIDE,
  Shape,
  splitProps,
  type Vec3,
  World,
} from "kke";
import { near, onGround, refusal, run } from "./support.js";

const block = cuboidMesh([0.4, 0.4, 0.4]);
const stone = bake(block, { kind: "stone" });

/** Boxes as one mesh, each in a slot of its own. */
function boxes(...list: [half: Vec3, center: Vec3][]) {
  const parts = list.map(([half]) => cuboidMesh(half));
  return {
    positions: parts.flatMap(({ positions }, slot) => [...positions].map((value, at) => value + list[slot][1][at % 3])),
    indices: parts.flatMap(({ indices }, slot) => [...indices].map((index) => index + 24 * slot)),
    slots: parts.flatMap((_, slot) => Array<number>(12).fill(slot)),
  };
}

function volume({ positions, indices }: Mesh) {
  let sum = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(3 * indices[at + corner]));
    for (let axis = 0; axis < 3; axis++)
      sum += a[axis] * (b[(axis + 1) % 3] * c[(axis + 2) % 3] - b[(axis + 2) % 3] * c[(axis + 1) % 3]);
  }
  return sum / 6;
}

test("the chunks of a bake add up to the model, and keep its attributes", () => {
  const chunks = stone.chunks();
  near(stone.mass, 2500 * 0.8 ** 3, 1);
  near(
    chunks.reduce((sum, { mesh }) => sum + volume(mesh), 0),
    0.8 ** 3,
    0.001,
  );
  assert.equal(chunks.length, stone.chunkCount);
  assert.ok(chunks.every(({ mesh }) => mesh.uvs && mesh.colors && mesh.slots?.includes(stone.interiorSlot)));
  assert.ok(stone.bonds().length >= chunks.length - 1);
  near(bake(block, { kind: "stone", scale: [1, 2, -0.5] }).bounds.max, [0.4, 0.8, 0.2]);
  assert.equal(Breakable.load(stone.save().buffer).id, stone.id);
});

test("names and slots decide what each part is made of", () => {
  const frame = boxes(
    [
      [0.5, 0.05, 0.05],
      [0, 0, 0],
    ],
    [
      [0.5, 0.4, 0.003],
      [0, 0.45, 0],
    ],
  );
  const slots = [{ name: "M_Bricks" }, { name: "Material.002", opacity: 0.3 }];
  assert.deepEqual(bake(frame, { slots }).slotKinds, ["stone", "glass"]);
  assert.deepEqual(bake(frame, { slots, nodes: [{ name: "sill", triangles: [0, 12], kind: "metal" }] }).slotKinds, [
    "metal",
    "glass",
  ]);
  assert.deepEqual(
    [guessKind("SM_Vase_01"), guessKind("floor"), guessSlotKind(slots[1])],
    ["ceramic", undefined, "glass"],
  );
  assert.equal(bake(block, { name: "vase" }).kind, "ceramic");
  near(bake(cuboidMesh([0.5, 0.5, 0.5]), { name: "crate" }).mass, 30, 1);
  near(bake(block, { kind: "stone", material: { friction: 0.1 } }).mass, stone.mass, 1);
});

test("a model of several things is refused, and can be split", () => {
  const pair = boxes(
    [
      [0.1, 0.1, 0.1],
      [0, 0, 0],
    ],
    [
      [0.1, 0.1, 0.1],
      [2, 0, 0],
    ],
  );
  assert.throws(() => bake(pair), refusal("severalThings", /2 /));
  assert.deepEqual(
    splitProps(pair).map((mesh) => bake(mesh).chunkCount > 0),
    [true, true],
  );
});

test("events and moved poses are enough to keep a drawing in step", () => {
  const { world } = onGround({ budgets: { debrisSize: 0.45 } });
  const prop = world.addProp({ asset: stone, position: [0, 0.4, 0], userData: 7 });
  const drawn = new Map<PieceId, number[]>();
  world.shatter(prop);
  world.blast({ center: [0, 0.3, 0], radius: 2, speed: 5 });
  let breaks = 0;
  for (let step = 0; step < 90; step++) {
    world.step();
    for (const event of world.events()) {
      if (event.type === "pieceRemoved") drawn.delete(event.piece);
      if (event.type === "broke")
        breaks += Number(event.prop === prop && event.kind === "stone" && event.userData === 7);
    }
    const { ids, transforms } = world.movedPiecePoses();
    [...ids].forEach((id, at) => drawn.set(id, [...transforms.subarray(at * POSE_STRIDE, (at + 1) * POSE_STRIDE)]));
    assert.deepEqual(
      drawn,
      new Map(world.pieces().map(({ id, position, rotation }) => [id, [...position, ...rotation]])),
    );
  }
  const { ids, particles } = world.debris();
  assert.ok(breaks > 0 && ids.length > 0 && particles.length === ids.length * DEBRIS_STRIDE);
  assert.ok([...ids].every((id) => world.piece(id).state === "debris"));
  assert.deepEqual([world.stats().pieces, world.stats().debris], [world.piecePoses().ids.length, ids.length]);
  near(
    world.pieces().reduce((sum, { mass }) => sum + mass, 0),
    stone.mass,
    5,
  );
});

test("a mesh keeps its key through a snapshot, and no other mesh gets it", () => {
  const world = new World();
  const props = [0, 2].map((x) => world.addProp({ asset: stone, position: [x, 0, 0] }));
  const keys = () => world.pieces().map(({ meshKey }) => meshKey);
  const whole = keys();
  world.snapshot(0);
  world.shatter(props[0]);
  assert.equal(new Set(keys()).size, stone.chunkCount + 1);
  world.restore(0);
  assert.deepEqual(keys(), [whole[0], whole[0]]);

  const pane = bake(cuboidMesh([0.3, 0.3, 0.003]), { kind: "glass" });
  const seen: number[] = [];
  for (let shot = 0; shot < 10; shot++) {
    world.clear();
    world.addProp({ asset: pane });
    world.strike(world.pieces()[0].id, {
      point: [shot / 50, 0, 0],
      direction: [0, 0, 1],
      energy: 300,
      speed: 10,
      radius: 0.05,
    });
    seen.push(...keys());
  }
  assert.ok(seen.length > 100 && new Set(seen).size === seen.length);
});

test("a bullet goes on through two doors", () => {
  const world = new World();
  const asset = bake(cuboidMesh([0.02, 1, 0.45]), { kind: "wood" });
  const doors = [0, 2].map((x) => world.addProp({ asset, position: [x, 0, 0] }));
  const holed = [];
  let shot: Damage<Vec3> | undefined = { point: [-5, 0.3, 0.1], direction: [1, 0, 0], energy: 2000 };
  for (let hit; shot && (hit = world.raycast([shot.point[0] + 0.01, 0.3, 0.1], shot.direction));) {
    holed.push(hit.prop);
    shot = world.strike(hit.piece!, { ...shot, point: hit.point }).onward;
  }
  assert.deepEqual(holed, doors);
  assert.ok(shot!.energy > 0 && shot!.energy < 2000);
});

test("a structure stands on its anchor, and falls when a field takes that away", () => {
  const world = new World();
  const lower = world.addProp({ asset: stone, anchors: [{ min: [-1, -1, -1], max: [1, -0.39, 1] }] });
  const upper = world.addProp({ asset: stone, position: [0, 0.8, 0] });
  assert.ok(world.joinProps([lower, upper]) > 0);
  run(world, 5);
  assert.equal(world.pieces(upper)[0].state, "held");
  const shares = world.bondStresses().filter((_, at) => at % 7 === 6);
  assert.ok(Math.max(...shares) > 0 && Math.max(...shares) < 1);
  world.applyField({ radius: 0.75, effects: [{ type: "remove" }] });
  run(world, 2);
  assert.deepEqual(
    world.pieces().map(({ prop, state }) => [prop, state]),
    [[upper, "free"]],
  );
});

test("a plank that flexes gives its bent vertices", () => {
  const { world } = onGround();
  const asset = bake(cuboidMesh([1.5, 0.015, 0.15]), { kind: "wood", pattern: "uncut" });
  for (const x of [-1.4, 1.4])
    world.addBody({ shape: Shape.cuboid([0.1, 0.25, 0.3]), position: [x, 0.25, 0], motion: "static" });
  world.addProp({ asset, position: [0, 0.515, 0], armAfter: 0 });
  world.addBody({ shape: Shape.cuboid([0.1, 0.1, 0.1]), position: [0, 0.64, 0], mass: 60 });
  run(world, 40);
  const [piece] = world.flexedPieces();
  const [rest, bent] = [world.pieceMesh(piece).positions, world.flexedMesh(piece).positions];
  assert.ok(bent.length === rest.length && bent.some((value, at) => Math.abs(value - rest[at]) > 0.005));
  assert.deepEqual(world.softBodies(), []);
});

test("a world saved in the middle of a break goes on alike, with its assets named or copied", () => {
  const { world } = onGround();
  world.addProp({ asset: stone, position: [0, 0.4, 0] });
  world.strike(world.pieces()[0].id, { point: [0.4, 0.7, 0.3], direction: [-1, 0, 0], energy: 2000 });
  run(world, 2);
  assert.ok(world.pieces().length > 1);
  const [whole, named] = [world.save(), world.save({ stone })];
  assert.ok(named.length < whole.length);
  const copies = [new World().load(whole), new World().load(named, { stone: Breakable.load(stone.save()) })];
  for (const each of [world, ...copies]) run(each, 20);
  for (const copy of copies) assert.equal(copy.stateHash(), world.stateHash());
  assert.throws(() => world.load(named), refusal("load", /stone/));
  assert.throws(() => world.load(whole.subarray(0, 100)), refusal("load", /100/));
  assert.equal(world.stateHash(), copies[0].stateHash());
});

test("a client repeats a server's break from its commands", () => {
  const [server, client] = [new World(), new World()];
  const [onServer, onClient] = [server, client].map((world) => world.addProp({ asset: stone }));
  client.setBreaksByCommand(true);
  server.shatter(onServer);
  server.step();
  for (const { bytes } of server.breakCommands()) assert.ok(client.applyBreak(onClient, bytes));
  assert.equal(client.pieces().length, stone.chunkCount);
});

test("a plane halves a scaled prop, whose marker goes with its half, and a late client gets the same", () => {
  const [world, client] = [new World({ gravity: [0, 0, 0] }), new World()];
  const [prop, copy] = [world, client].map((each) => each.addProp({ asset: stone, scale: [2, 1, 1] }));
  const whole = world.findPiece(prop, 0)!;
  const marker = world.addMarker(whole, [0.8, 0, 0]);
  assert.equal(world.chunkStresses(whole).length, world.pieceChunks(whole).length);
  const halves = world.cut(whole, { type: "plane", point: [0, 0, 0], normal: [1, 0, 0], speed: 6 });
  near(
    halves.map((half) => world.piece(half).mass),
    [stone.mass, stone.mass],
    2,
  );
  world.step();
  assert.deepEqual(
    world.events().flatMap((event) => (event.type === "broke" ? [event.cause] : [])),
    ["cut"],
  );
  const { piece, position, local } = world.marker(marker);
  assert.ok(world.piece(piece).center[0] > 0 && position[0] > 0.82);
  near(local.position, [0.8, 0, 0]);
  near(world.propDamage(prop).intactShare, 0.5, 0.01);

  client.setPropState(copy, world.propState(prop));
  near(client.piece(client.findPiece(copy, world.piece(piece).number)!).position, world.piece(piece).position);
  world.removePiece(piece);
  assert.ok(!world.contains(marker));
});

test("a sweep notches what it does not get through, and an opening frees its plug", () => {
  const world = new World();
  world.addProp({ asset: stone });
  const edge = (x: number) =>
    [
      [x, 0, -1],
      [x, 0, 1],
    ] as const;
  assert.equal(world.cutAll({ type: "sweep", from: edge(1), to: edge(0.3), kerf: 0.1 }), 1);
  near(
    world.pieces().map(({ mass }) => mass),
    [stone.mass - 2500 * 0.15 * 0.1 * 0.8],
    2,
  );
  const outline = [
    [-0.2, -0.1, 0],
    [0, -0.1, 0],
    [0, 0.1, 0],
    [-0.2, 0.1, 0],
  ];
  world.cutAll({ type: "opening", outline, depth: [0, 0, 1] });
  near(Math.min(...world.pieces().map(({ mass }) => mass)), 2500 * 0.2 * 0.2 * 0.8, 5);
});

test("a worker bakes the same bytes, from the arguments as they were at the call", async () => {
  const mesh = cuboidMesh([0.4, 0.4, 0.4]);
  const jobs = [bakeInWorker(mesh, { kind: "stone" }), bakeInWorker(mesh, { kind: "wood" })];
  mesh.positions.fill(0);
  const [first, second] = await Promise.all(jobs);
  assert.deepEqual([first.save(), second.kind], [stone.save(), "wood"]);
});

test("a worker's refusal or an abort leaves the next job unharmed", async () => {
  await assert.rejects(bakeInWorker(block, { toughness: -1 }), refusal("value", /toughness/));
  await assert.rejects(bakeInWorker(block, { name: (() => "") as never }), refusal("type", /worker/));
  await assert.rejects(bakeInWorker(block, {}, { signal: AbortSignal.abort() }), { name: "AbortError" });
  const controller = new AbortController();
  const slow = bakeInWorker(block, { pattern: { size: 0.01 } }, { signal: controller.signal });
  const next = bakeInWorker(block, { kind: "stone" });
  setImmediate(() => controller.abort());
  await assert.rejects(slow, { name: "AbortError" });
  assert.equal((await next).id, stone.id);
});
