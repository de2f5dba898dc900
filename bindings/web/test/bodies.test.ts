import assert from "node:assert/strict";
import { test } from "node:test";
import { FixedClock, indexOf, isSoftBody, POSE_STRIDE, RagdollDef, Shape, Skeleton, World } from "kke";
import { Quaternion, Vector3 } from "three";
import { near, onGround, refusal, run, STEP } from "./support.js";

const ball = Shape.sphere(0.1);
const cube = Shape.cuboid([0.5, 0.5, 0.5]);
const weightless = { gravity: [0, 0, 0] };

test("a ball falls as gravity says, and sleeps on the ground", () => {
  const { world } = onGround({ gravity: [0, -1.62, 0] });
  const body = world.addBody({ shape: ball, position: [0, 2, 0] });
  run(world, 60);
  near(world.velocity(body).linear, [0, -1.62, 0]);
  near(world.transform(body).position, [0, 2 - 0.81, 0], 0.01);
  run(world, 120);
  assert.ok(world.isAsleep(body) && world.isAtRest());
  assert.equal(world.movedPoses().ids.length, 0);
  near(world.bounds(body).max[1], 0.2, 0.03);
});

test("pushes change momentum as Newton says", () => {
  const world = new World(weightless);
  const body = world.addBody({ shape: cube, mass: 6 });
  near(world.massProperties(body).inertia.flat(), [1, 0, 0, 0, 1, 0, 0, 0, 1]);
  world.applyImpulse(body, [12, 0, 0]);
  world.applyImpulse(body, [0, 0, 6], [0.5, 0, 0]);
  world.applyAngularImpulse(body, [0, 1, 0]);
  world.applyForce(body, [0, 360, 0]);
  world.applyTorque(body, [0, 60, 0]);
  world.step();
  near(world.velocity(body).linear, [2, 1, 1]);
  near(world.velocity(body).angular, [0, -1, 0]);
});

test("three.js's vectors and quaternions are taken as they are, and what is left out stays", () => {
  const world = new World(weightless);
  const rotation = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 1);
  const shape = Shape.compound([{ shape: cube, position: new Vector3(0, 1, 0), rotation }]);
  const body = world.addBody({
    shape,
    position: new Vector3(1, 2, 3),
    rotation,
    angularVelocity: new Float32Array([0, 2, 0]),
  });
  world.setTransform(body, new Vector3(4, 5, 6));
  world.setVelocity(body, [1, 0, 0]);
  world.setMaterial(body, "steel");
  world.setMaterial(body, { friction: 0 });
  world.setGroups(body, { member: 2 });
  world.setGroups(body, { accepts: ~1 });
  near(world.transform(body).position, [4, 5, 6]);
  near(world.transform(body).rotation, rotation.toArray());
  near(world.velocity(body).angular, [0, 2, 0]);
  assert.deepEqual([world.material(body).friction, world.material(body).density], [0, 7870]);
  assert.deepEqual(world.groups(body), { member: 2, accepts: 0xfffffffe });
});

test("poses come as one array, and can be had between two steps", () => {
  const world = new World(weightless);
  const bodies = [0, 1, 2].map((z) =>
    world.addBody({ shape: ball, position: [0, 0, z], velocity: [6 * z, 0, 0], asleep: z === 0 }),
  );
  world.step();
  const { ids, transforms } = world.movedPoses(0.5);
  assert.deepEqual([...ids].sort(), bodies.slice(1));
  const at = POSE_STRIDE * [...ids].indexOf(bodies[2]);
  near(transforms.subarray(at, at + POSE_STRIDE), [0.1, 0, 2, 0, 0, 0, 1]);
  near(world.poses([bodies[1]]).transforms, [0.1, 0, 1, 0, 0, 0, 1]);
  world.removeBody(bodies[1]);
  assert.deepEqual([...world.movedPoses().ids], [bodies[2]]);
});

test("a handle goes stale, though its index is used again", () => {
  const world = new World();
  const first = world.addBody({ shape: ball, userData: 2 ** 53 - 1 });
  assert.equal(world.userData(first), 2 ** 53 - 1);
  world.removeBody(first);
  const second = world.addBody({ shape: ball });
  assert.ok(first && first !== second && indexOf(first) === indexOf(second) && !isSoftBody(second));
  assert.deepEqual([world.contains(first), world.contains(second)], [false, true]);
  assert.throws(() => world.transform(first), refusal("stale", /body/));
});

test("a shape keeps the numbers that it was made from", () => {
  const points = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
  const shape = Shape.hull(points);
  points.fill(0);
  for (let other = 0; other < 10_000; other++) Shape.sphere(1);
  near(shape.massProperties(6).mass, 1);
});

test("sensors, hits and contacts are reported", () => {
  const { world, ground } = onGround();
  const sensor = world.addBody({ shape: cube, position: [0, 1, 0], motion: "static", sensor: true });
  const body = world.addBody({ shape: ball, position: [0, 2, 0], mass: 2, reportsContacts: true, canSleep: false });
  const events = Array.from({ length: 60 }, () => (world.step(), world.rigidEvents())).flat();
  assert.deepEqual(
    events.slice(0, 2),
    ["sensorEntered", "sensorLeft"].map((type) => ({ type, sensor, body })),
  );
  near(events.find((event) => event.type === "hit")!.approachSpeed, Math.sqrt(2 * 9.81 * 1.9), 0.2);
  near(Math.abs(world.contacts()[0].impulse[1]), 2 * 9.81 * STEP, 0.01);
  assert.equal(world.touches(body)[0].other, ground);
});

test("a hinge stops at its limit, a motor turns it back, and an overload breaks it", () => {
  const { world, ground } = onGround();
  const door = world.addBody({ shape: Shape.cuboid([0.4, 1, 0.02]), material: "wood", position: [0.4, 1.05, 0] });
  const def = {
    type: "hinge",
    bodies: [ground, door],
    anchor: [0, 1.05, 0],
    axis: [0, 1, 0],
    limit: [0, 1.57],
  } as const;
  const joint = world.addJoint(def);
  world.applyImpulse(door, [0, 0, -15], [0.7, 1, 0]);
  run(world, 80);
  near(world.jointState(joint).position, 1.57, 0.05);
  world.setMotor(joint, { position: 0.5 });
  run(world, 120);
  near(world.jointState(joint).position, 0.5, 0.01);
  assert.deepEqual(world.joints(door), [joint]);
  world.setJoint(joint, { ...def, breakForce: 10 });
  world.wake(door);
  world.step();
  assert.deepEqual(
    world.rigidEvents().filter(({ type }) => type === "jointBroke"),
    [{ type: "jointBroke", joint, bodies: [ground, door] }],
  );
});

test("a spring stretches by Hooke's law, and a rod with local frames keeps the length that it has", () => {
  const { world, ground } = onGround();
  const [bob, weight] = [0, 1].map((x) => world.addBody({ shape: ball, position: [x, 4, 0], mass: 2 }));
  world.addJoint({
    type: "spring",
    bodies: [ground, bob],
    anchors: [
      [0, 5, 0],
      [0, 4, 0],
    ],
    stiffness: 100,
    damping: 20,
  });
  world.addJoint({
    type: "distance",
    bodies: [ground, weight],
    localFrames: [
      [1, 6, 0],
      [0, 0, 0],
    ],
  });
  run(world, 180);
  near(world.transform(bob).position[1], 4 - (2 * 9.81) / 100, 0.01);
  near(world.transform(weight).position[1], 4, 0.01);
});

test("queries find what geometry says", () => {
  const { world, ground } = onGround();
  const box = world.addBody({ shape: cube, position: [3, 1, 0], motion: "static" });
  const hit = world.raycast([0, 1, 0], [5, 0, 0])!;
  near([hit.distance, ...hit.point, ...hit.normal], [2.5, 2.5, 1, 0, -1, 0, 0]);
  assert.deepEqual([hit.body, hit.piece], [box, undefined]);
  assert.equal(world.raycast([0, 1, 0], [1, 0, 0], { maxDistance: 2 }), undefined);
  assert.equal(world.raycast([3, 5, 0], [0, -1, 0], { ignore: [box] })?.body, ground);
  near(
    world.raycastAll([0, 1, 0], [1, 0, 0]).map(({ distance }) => distance),
    [2.5, 3.5],
  );
  const batch = world.raycastBatch([0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0]);
  assert.deepEqual(
    [Array.from(batch.bodies), [...batch.distances]],
    [
      [box, 0],
      [2.5, Infinity],
    ],
  );
  near(world.castShape(ball, [0, 1, 0], [4, 0, 0])!.share, 0.6, 0.005);
  assert.deepEqual(
    world.castShapeAll(ball, [3, 5, 0], [0, -9, 0]).map(({ body }) => body),
    [box, ground],
  );
  near(world.closestPoint([3, 2, 0])!.distance, 0.5);
  near(world.closestToShape(ball, [3, 2, 0])!.distance, 0.4);
  assert.deepEqual(world.overlaps(ball, [2.45, 1, 0]), [box]);
  assert.ok(world.bodiesIn({ min: [2, 1, 0], max: [3, 2, 1] }).includes(box));
  const { positions, colors } = world.debugLines();
  assert.ok(positions.length >= 12 * 6 && colors.length / 4 === positions.length / 3);
});

test("terrain and meshes are static by default, and may have a material for each triangle", () => {
  const world = new World();
  const floor = world.addBody({
    shape: Shape.mesh({ positions: [0, 0, 0, 0, 0, 4, 4, 0, 0, 4, 0, 0, 0, 0, 4, 4, 0, 4] }),
  });
  const hill = world.addBody({ shape: Shape.heightField([1, 1, 1, 1], 2, [2, 2]), position: [-5, 0, 0] });
  world.setTriangleMaterials(floor, ["rubber", { friction: 0 }], [0, 1]);
  assert.deepEqual([world.motion(floor), world.motion(hill)], ["static", "static"]);
  assert.equal(world.material(floor, [3, 0, 3]).friction, 0);
  assert.equal(world.closestPoint([3, 1, 3])?.part, 1);
  near(world.raycast([-5.2, 3, 0.1], [0, -1, 0])!.distance, 2);
});

test("a character climbs a kerb and jumps, and goes with its world through snapshots, files and shifts", () => {
  const { world } = onGround();
  const kerb = world.addBody({ shape: Shape.cuboid([2, 0.1, 2]), position: [3, 0.1, 0], motion: "static" });
  const player = world.addCharacter();
  const walk = (where: World, steps: number) => {
    for (let step = 0; step < steps; step++) {
      where.moveCharacter(player, [1.5, 0, 0]);
      where.step();
    }
    return where.character(player);
  };
  near(walk(world, 120).position, [3, 0.2, 0], 0.15);
  assert.equal(world.character(player).ground?.body, kerb);
  world.launchCharacter(player, [0, 4, 0]);
  world.snapshot("leap");
  const loaded = new World().load(world.save().buffer);
  const later = walk(world, 20);
  assert.ok(later.position[1] > 0.9 && !later.ground);
  world.restore("leap");
  assert.deepEqual([walk(world, 20), walk(loaded, 20)], [later, later]);
  world.shiftOrigin([100, 0, 0]);
  near(world.character(player).position[0], later.position[0] - 100);
  world.removeBody(player);
  assert.throws(() => world.character(player), refusal("stale", /body/));
});

test("a motor drives one axis of a six-axis joint", () => {
  const { world, ground } = onGround();
  const lift = world.addBody({ shape: cube, position: [0, 2, 0], gravityScale: 0 });
  world.addJoint({
    type: "sixAxis",
    bodies: [ground, lift],
    frame: [0, 2, 0],
    travelRanges: [
      [0, 0],
      [-2, 2],
      [0, 0],
    ],
    travelMotors: [undefined, { position: 1 }, undefined],
  });
  run(world, 120);
  near(world.transform(lift).position, [0, 3, 0], 0.02);
});

test("a contact names the triangle that it is on, and so its material", () => {
  const world = new World();
  const floor = world.addBody({
    shape: Shape.mesh({ positions: [0, 0, 0, 0, 0, 4, 4, 0, 0, 4, 0, 0, 0, 0, 4, 4, 0, 4] }),
  });
  world.setTriangleMaterials(floor, ["rubber", { friction: 0 }], [0, 1]);
  world.addBody({ shape: ball, position: [3, 0.1, 3], reportsContacts: true });
  run(world, 5);
  const [contact] = world.contacts();
  assert.equal(contact.triangle, 1);
  assert.equal(world.materialsOfContact(contact)[contact.bodies.indexOf(floor)].friction, 0);
});

test("a car stands on its wheels by its weight, drives off, and can lose a wheel", () => {
  const { world } = onGround();
  const chassis = world.addBody({ shape: Shape.cuboid([0.85, 0.4, 2.1]), mass: 1400, position: [0, 0.65, 0] });
  const car = world.addVehicle({
    chassis,
    frontWheel: [0.78, -0.32, 1.35],
    rearWheel: [0.78, -0.32, -1.35],
    wheelRadius: 0.33,
  });
  run(world, 20);
  near(
    world.vehicle(car).wheels.reduce((sum, { contact }) => sum + contact!.force[1], 0),
    1400 * 9.81,
    150,
  );
  near(world.vehicle(car).wheels[0].position.map(Math.abs), [0.78, 0.32, 1.35], 0.01);
  world.setControls(car, { throttle: 1 });
  run(world, 180);
  assert.ok(world.vehicle(car).speed > 10);
  near(world.vehicle(car).speed, world.velocity(chassis).linear[2], 0.2);
  const body = world.detachWheel(car, 1);
  world.step();
  assert.deepEqual(
    world.rigidEvents().filter(({ type }) => type === "wheelCameOff"),
    [{ type: "wheelCameOff", vehicle: car, wheel: 1, body }],
  );
});

test("a plank floats at Archimedes' draught, and drifts with the current", () => {
  const world = new World();
  const water = world.addWater({ bounds: { min: [-100, -3, -10], max: [100, 0, 10] }, current: [1, 0, 0] });
  const plank = world.addBody({ shape: Shape.cuboid([1, 0.05, 0.2]), material: "wood" });
  run(world, 600);
  near(world.transform(plank).position[1], -0.01, 0.001);
  near(world.velocity(plank).linear[0], 1, 0.1);
  assert.deepEqual([world.waterAt([0, -2, 0]), world.waterAt([0, 1, 0])], [{ water, depth: 2 }, undefined]);
});

test("a ragdoll falls, and gives a pose that lies on the ground", () => {
  const { world } = onGround();
  const skeleton = Skeleton.mannequin();
  const def = new RagdollDef(skeleton, { mass: 80 });
  const ragdoll = world.addRagdoll(def, def.partsFromPose([0, 0.1, 0]), [0, 0, 1]);
  near(
    world.ragdollBodies(ragdoll).reduce((sum, body) => sum + world.massProperties(body).mass, 0),
    80,
    0.01,
  );
  run(world, 180);
  const matrices = skeleton.matrices(def.poseFromParts(world.ragdollParts(ragdoll), [0, 0, 0]));
  const [head] = def.parts.find(({ name }) => name === "head")!.bones;
  near(matrices[16 * head + 13], 0.2, 0.25);
});

test("settings change one by one, and outlast a clearing", () => {
  const { world } = onGround({ rigid: { substeps: 8 }, budgets: { rubble: Infinity } });
  world.configure({ gravity: [0, -1, 0], rigid: { sleep: false } });
  world.clear();
  world.configure(world.settings());
  const { gravity, rigid, budgets } = world.settings();
  assert.deepEqual([gravity, rigid.substeps, rigid.sleep, world.stats().bodies], [[0, -1, 0], 8, false, 0]);
  assert.ok(budgets.rubble > 1e9);
});

test("the clock pays out whole steps, and drops what is past its cap", () => {
  const clock = new FixedClock(1 / 60, 3);
  assert.ok(Array.from({ length: 1000 }, () => clock.advance(Math.fround(1 / 60))).every((steps) => steps === 1));
  assert.equal(clock.advance(1.5 / 60), 1);
  near(clock.alpha, 0.5, 0.001);
  assert.equal(clock.advance(10), 3);
  assert.throws(() => clock.advance(NaN), refusal("value", /frame/));
});
