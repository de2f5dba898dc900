import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { bake, cuboidMesh, init, memoryUsage, Shape, SoftAsset, type PropId, World } from "kke";
import { bakeObject, bakeObjectInWorker, BreakableModel, Physics } from "kke/three";
import {
  BatchedMesh,
  Box3,
  BoxGeometry,
  BufferAttribute,
  DataTexture,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  Raycaster,
  Scene,
  SkinnedMesh,
  Triangle,
  Vector3,
} from "three";

before(() => init());

const material = (name = "", finish = {}) => new MeshStandardMaterial({ name, ...finish });
function box(size: [number, number, number], at: [number, number, number], look: Material | Material[] = material()) {
  const mesh = new Mesh(new BoxGeometry(...size), look);
  mesh.position.set(...at);
  return mesh;
}
function stage() {
  const physics = new Physics(new Scene());
  physics.addGround();
  return physics;
}
function run(physics: Physics, steps: number) {
  for (let step = 0; step < steps; step++) physics.step();
  physics.draw();
}
const batches = ({ root }: Physics) =>
  root.children.filter((child): child is BatchedMesh => child instanceof BatchedMesh);

/** Every triangle that the batches would draw, in world space. */
function drawn(physics: Physics) {
  return batches(physics).flatMap((batch) => {
    const [{ index, attributes }, found] = [batch.geometry, [] as { triangle: Triangle; material: Material }[]];
    for (let instance = 0; instance < batch.maxInstanceCount; instance++) {
      try {
        batch.getVisibleAt(instance);
      } catch {
        continue;
      }
      const { start, count } = batch.getGeometryRangeAt(batch.getGeometryIdAt(instance));
      const matrix = batch.getMatrixAt(instance, new Matrix4());
      const corner = (at: number) =>
        new Vector3().fromBufferAttribute(attributes.position, index!.getX(at)).applyMatrix4(matrix);
      for (let at = start; at < start + count; at += 3) {
        found.push({ triangle: new Triangle(corner(at), corner(at + 1), corner(at + 2)), material: batch.material });
      }
    }
    return found;
  });
}
const boundsOf = (physics: Physics) =>
  new Box3().setFromPoints(drawn(physics).flatMap(({ triangle: { a, b, c } }) => [a, b, c]));
/** Positive only if the faces look outwards. */
const volumeOf = (physics: Physics) =>
  drawn(physics).reduce((sum, { triangle: { a, b, c } }) => sum + a.dot(b.clone().cross(c)) / 6, 0);
const pictureOf = (physics: Physics) =>
  drawn(physics)
    .map(({ triangle: { a, b, c } }) => [...a, ...b, ...c].map((x) => Math.round(x * 1e3) + 0).join())
    .sort();

function assertNear(found: number, expected: number, tolerance: number) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}
function assertSameBounds(found: Box3, expected: Box3) {
  assertNear(found.min.distanceTo(expected.min) + found.max.distanceTo(expected.max), 0, 1e-3);
}

describe("an object that is made breakable", () => {
  for (const [name, scale] of Object.entries({ plain: [1, 1, 1], scaled: [2, 0.5, 3], mirrored: [-1, 2, 1] })) {
    test(`is drawn exactly where it was, under a ${name} parent`, () => {
      const inner = new Group().add(box([0.4, 0.2, 0.3], [0.1, 0, 0]).rotateZ(0.4));
      const object = new Group().add(inner.rotateX(0.3)).rotateY(0.7).translateY(2);
      inner.scale.setScalar(1.5);
      new Group().add(object).translateX(5).scale.fromArray(scale);
      object.updateWorldMatrix(true, true);
      const [expected, physics] = [new Box3().setFromObject(object, true), stage()];

      const [prop] = physics.add(object, { kind: "stone" });
      physics.draw();
      const volume = 0.024 * 1.5 ** 3 * Math.abs(scale[0] * scale[1] * scale[2]);
      assertSameBounds(boundsOf(physics), expected);
      assertNear(volumeOf(physics), volume, 1e-3 * volume);
      assertNear(physics.world.pieces(prop)[0].mass, 2500 * volume, 25 * volume);
      assert.equal(object.visible, false);
    });
  }

  test("keeps each face's material and its volume when it breaks, and gets one more material inside", () => {
    const [sides, inside, physics] = [[material(), material()], material(), stage()];
    const [prop] = physics.add(
      box(
        [1, 1, 1],
        [0, 0.5, 0],
        [0, 0, 1, 0, 0, 0].map((side) => sides[side]),
      ),
      { kind: "stone", inside },
    );
    physics.world.shatter(prop);
    physics.refresh();
    const area = (of: Material) =>
      drawn(physics).reduce((sum, face) => sum + (face.material === of ? face.triangle.getArea() : 0), 0);
    assertNear(area(sides[0]), 5, 1e-3);
    assertNear(area(sides[1]), 1, 1e-3);
    assert.ok(area(inside) > 6);
    assertNear(volumeOf(physics), 1, 1e-2);
  });

  test("counts its instances, and not its hidden parts", () => {
    const posts = new InstancedMesh(new BoxGeometry(0.5, 0.5, 0.5), material(), 3);
    for (let copy = 0; copy < 3; copy++) posts.setMatrixAt(copy, new Matrix4().makeTranslation(0.5 * copy, 0, 0));
    const hidden = Object.assign(box([9, 9, 9], [0, 0, 0]), { visible: false });
    const model = bakeObject(new Group().add(posts, hidden), { kind: "stone", precut: true });
    assertNear(model.mass, 3 * 0.125 * 2500, 10);
    assert.equal(model.assets[0].chunkCount, 3);
  });

  test("takes its kinds from names and transparency, unless it is told", () => {
    const pane = box([1, 1, 0.01], [0, 0.6, 0], material("", { transparent: true, opacity: 0.3 }));
    const window = new Group().add(box([1, 0.2, 0.2], [0, 0, 0], material("Oak wood")), pane);
    assert.deepEqual(bakeObject(window).assets[0].slotKinds.slice(0, 2), ["wood", "glass"]);
    const told = bakeObject(window, { kindOf: (mesh) => (mesh === pane ? "ceramic" : undefined) });
    assert.deepEqual(told.assets[0].slotKinds.slice(0, 2), ["wood", "ceramic"]);
  });

  test("is named after its main part, where a loader's wrappers say nothing", () => {
    const body = Object.assign(new Mesh(new BoxGeometry(1, 1, 1, 2, 2, 2), material()), { name: "Vase_01" });
    const scene = Object.assign(new Group().add(new Group().add(box([0.2, 0.2, 0.2], [0, 0.6, 0]), body)), {
      name: "Scene",
    });
    assert.equal(bakeObject(scene).assets[0].kind, "ceramic");
  });

  for (const flipY of [false, true]) {
    test(`has cracks of the colour that its texture shows, with flipY ${flipY}`, () => {
      const map = Object.assign(new DataTexture(Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 255), 1, 2), { flipY });
      const block = box([1, 1, 1], [0, 0, 0], material("", { map }));
      block.geometry.setAttribute("uv", new BufferAttribute(new Float32Array(48).fill(0.2), 2));
      const inside = bakeObject(block, { kind: "stone" })
        .chunks()[0]
        .children.find((part) => (part as Mesh).material !== block.material);
      const [red, , blue] = (inside as Mesh).geometry.getAttribute("color").array;
      assert.ok(flipY ? blue > 3 * red : red > 3 * blue, `red ${red}, blue ${blue}`);
    });
  }

  test("becomes a prop for each thing that stands apart, in a worker too", async () => {
    const set = new Group().add(...[0, 1, 2].map((x) => box([0.3, 0.3, 0.3], [x, 0.15, 0], material())));
    const [expected, physics] = [new Box3().setFromObject(set), stage()];
    const ids = (model: BreakableModel) => model.assets.map((asset) => asset.id);
    assert.deepEqual(ids(await bakeObjectInWorker(set)), ids(bakeObject(set)));
    assert.equal(physics.add(set).length, 3);
    physics.draw();
    assertSameBounds(boundsOf(physics), expected);
    assert.equal(batches(physics).length, 3);
  });

  test("is refused with the cause, and then stays as it was", () => {
    const physics = stage();
    const cases: [Object3D, object, RegExp][] = [
      [new Group(), {}, /no visible triangles/],
      [new SkinnedMesh(new BoxGeometry()), {}, /skinned/],
      [box([1, 1, 1], [0, 0, 0]), { kind: "cheese" }, /cheese/],
      [box([1, 1, 1], [0, 0, 0]), { toughnes: 2 }, /toughnes/],
      [box([1, 1, 1], [0, 0, 0]), { velocity: [NaN, 0, 0] }, /NaN|finite/],
    ];
    for (const [object, options, cause] of cases) {
      assert.throws(() => physics.add(object, options), { name: "KkeError", message: cause });
      assert.ok(object.visible);
    }
    assert.deepEqual([physics.world.props(), physics.root.children], [[], []]);
  });
});

describe("drawing", () => {
  const stone = () => bakeObject(box([1, 1, 1], [0, 0, 0]), { kind: "stone" });
  const row = (physics: Physics, model: BreakableModel, count: number): PropId[] =>
    Array.from({ length: count }, (_, at) =>
      physics.add(model, { position: [1.5 * (at % 10), 0.5, 1.5 * Math.floor(at / 10)] }),
    ).flat();

  test("thousands of pieces take a few objects, share their geometry, and leave nothing behind", () => {
    const [physics, model] = [stage(), stone()];
    const room = () => batches(physics).reduce((sum, batch) => sum + batch.geometry.getAttribute("position").count, 0);
    const props = row(physics, model, 100);
    physics.world.shatter(props[0]);
    physics.refresh();
    const forOne = room();
    for (const prop of props.slice(1)) physics.world.shatter(prop);
    run(physics, 2);
    assert.ok(physics.world.pieces().length > 2000);
    assert.ok(physics.root.children.length <= 3);
    assert.ok(room() <= 2 * forOne);
    assertNear(volumeOf(physics), 100, 1);
    physics.remove(props);
    assert.deepEqual(physics.root.children, []);
  });

  test("scaled and mirrored copies of a model, and the halves of a cut, are drawn whole", () => {
    const [physics, model] = [stage(), stone()];
    physics.add(model, { position: [0, 0.5, 0] });
    physics.add(model, { position: [3, 1, 0], scale: [-1, 2, 1] });
    physics.world.cutAll({ type: "plane", point: [0, 0.4, 0], normal: [0, 1, 0] });
    run(physics, 1);
    assert.equal(physics.world.pieces().length, 4);
    assertNear(volumeOf(physics), 3, 0.02);
  });

  test("what events draw through a break is what a fresh reading draws", () => {
    const physics = stage();
    row(physics, stone(), 3);
    physics.add(box([0.02, 1, 1], [-1, 0.5, 0]), { kind: "glass" });
    physics.add(box([0.5, 0.8, 0.5], [0.7, 0.4, 1.5]), { kind: "metal" });
    physics.world.detonate({ center: [0.7, 0.4, 0.7], tnt: 3 });
    for (const steps of [1, 5, 40]) {
      run(physics, steps);
      const followed = pictureOf(physics);
      physics.refresh();
      assert.deepEqual(followed, pictureOf(physics));
    }
    assert.ok(physics.world.pieces().length > 30);
  });

  test("small debris is instanced, and goes when its time is up", () => {
    const physics = new Physics(new Scene(), { world: new World({ budgets: { debrisSize: 1, debrisLifetime: 1 } }) });
    physics.world.shatter(physics.add(box([0.04, 0.04, 0.04], [0, 0, 0]), { kind: "stone" })[0]);
    run(physics, 2);
    const chips = physics.root.children.find((child) => child instanceof InstancedMesh) as InstancedMesh;
    const small = physics.world
      .pieces()
      .filter(({ bounds }) => bounds.max.every((max, axis) => max - bounds.min[axis] < 0.03));
    assert.ok(small.length > 0);
    assert.equal(chips.count, small.length);
    run(physics, 90);
    assert.deepEqual(physics.root.children, []);
  });

  test("a spinning prop is drawn between its last two steps, with its centre on its path", () => {
    const physics = new Physics(new Scene(), { world: new World({ gravity: [0, 0, 0] }) });
    physics.add(new Group().add(box([1, 1, 1], [0, 5, 0])), { velocity: [6, 0, 0], angularVelocity: [0, 0, 20] });
    physics.update(1.25 / 60);
    assertNear(
      boundsOf(physics)
        .getCenter(new Vector3())
        .distanceTo(new Vector3(0.025, 5, 0)),
      0,
      1e-3,
    );
  });

  test("three.js's own ray finds a piece after it has moved", () => {
    const physics = stage();
    physics.add(box([1, 1, 1], [0, 3, 0]));
    const cast = () => new Raycaster(new Vector3(0.1, 0.6, 5), new Vector3(0, 0, -1)).intersectObject(physics.root);
    physics.draw();
    assert.equal(cast().length, 0);
    run(physics, 120);
    assertNear(cast()[0].distance, 4.5, 0.02);
  });

  test("a board that flexes is drawn bent, also after a rollback, and its twin stays straight", () => {
    const physics = stage();
    const board = bakeObject(box([2, 0.02, 0.2], [0, 0, 0]), { kind: "wood" });
    const anchors = [{ min: [-2, -1, -1], max: [-0.9, 1, 1] }];
    for (const z of [0, 1]) physics.add(board, { position: [0, 1, z], anchors, armAfter: 0 });
    physics.world.addBody({ shape: Shape.cuboid([0.08, 0.05, 0.08]), mass: 8, position: [0.6, 1.065, 0] });
    run(physics, 60);
    const lowest = (z: number) =>
      Math.min(
        ...drawn(physics)
          .filter(({ triangle }) => Math.abs(triangle.a.z - z) < 0.5)
          .map(({ triangle }) => triangle.a.y),
      );
    const bent = lowest(0);
    assert.ok(bent < 0.95 && lowest(1) > bent + 0.03, `${bent} and ${lowest(1)}`);
    physics.snapshot(0);
    physics.clear();
    physics.restore(0);
    assertNear(lowest(0), bent, 1e-4);
  });

  test("an asset from a file is drawn with the materials that it is given, also in a loaded world", () => {
    const [asset, look, physics] = [bake(cuboidMesh([0.5, 0.5, 0.5])), material(), stage()];
    assert.throws(() => new BreakableModel([asset], []), /1 material slots/);
    const model = new BreakableModel([asset], [look]);
    const [prop] = physics.add(model);
    const loaded = new Physics(new Scene(), { world: new World().load(physics.world.save()) });
    loaded.show(prop, model);
    loaded.draw();
    assertNear(volumeOf(loaded), 1, 1e-4);
    assert.equal(batches(loaded)[0].material, look);
  });
});

describe("bodies", () => {
  test("an object lands on the level, and keeps its parent and its scale", () => {
    const physics = stage();
    const parent = new Group().add(box([0.2, 0.2, 0.2], [0, 2, 0])).rotateY(1);
    parent.scale.setScalar(2);
    const [crate] = parent.children;
    physics.addStatic(box([4, 1, 4], [0, 0.5, 0]));
    const body = physics.addBody(crate);
    run(physics, 180);
    assertNear(crate.getWorldPosition(new Vector3()).y, 1.2, 0.01);
    assertNear(crate.scale.x, 1, 1e-5);
    assertNear(crate.quaternion.angleTo(new Quaternion()), 0, 0.02);
    physics.world.setTransform(body, [0, 9, 0]);
    run(physics, 1);
    assertNear(crate.getWorldPosition(new Vector3()).y, 9, 0.01);
  });

  test("a deformable's mesh sags with it", () => {
    const physics = stage();
    const asset = new SoftAsset({ mesh: { halfExtents: [0.2, 0.2, 0.2], cells: [3, 3, 3] }, material: "jelly" });
    const body = physics.addSoftBody(box([0.4, 0.4, 0.4], [1, 0.3, 0]), { asset });
    run(physics, 120);
    const { min, max } = new Box3().setFromObject(physics.objectOf(body)!, true);
    assertNear(min.y, 0, 0.01);
    assertNear(max.y, physics.world.bounds(body).max[1], 0.02);
    assert.ok(max.y < 0.39);
    physics.removeBody(body);
    assert.deepEqual(physics.root.children, []);
  });

  test("every fragment of a deformable that cracks is drawn where it lies", () => {
    const physics = stage();
    const brittle = { preset: "rubber", young: 1e7, strength: 3e4, fractureEnergy: 10 } as const;
    const asset = new SoftAsset({ mesh: { halfExtents: [0.3, 0.1, 0.1], cells: [6, 2, 2] }, material: brittle });
    physics.addSoftBody(box([0.6, 0.2, 0.2], [0, 1, 0]).rotateZ(0.5), { asset, velocity: [0, -10, 0] });
    run(physics, 90);
    const fragments = [...physics.world.softBodies(), ...physics.world.softRubble()];
    assert.ok(fragments.length > 1);
    assert.equal(physics.root.children.length, fragments.length);
    for (const body of fragments) {
      const expected = new Box3().setFromArray(physics.world.softPositions(body));
      assertSameBounds(new Box3().setFromObject(physics.objectOf(body)!, true), expected);
    }
  });
});

describe("rollback", () => {
  test("brings back the same picture, with what was removed and without what was added", () => {
    const physics = stage();
    const [first, second] = [box([0.2, 0.2, 0.2], [3, 1, 0]), box([0.2, 0.2, 0.2], [5, 1, 0])];
    const [prop] = physics.add(box([1, 1, 1], [0, 0.5, 0]), { kind: "stone" });
    const body = physics.addBody(first);
    physics.world.detonate({ center: [0.7, 0.3, 0], tnt: 2 });
    run(physics, 10);
    const [picture, place] = [pictureOf(physics), first.position.clone()];
    physics.snapshot("mid-air");

    run(physics, 20);
    physics.remove([prop]);
    physics.removeBody(body);
    physics.addBody(second);
    physics.add(box([2, 1, 1], [0, 0.5, 0]));
    physics.restore("mid-air");
    assert.deepEqual(pictureOf(physics), picture);
    assert.deepEqual([first.parent, second.parent], [physics.root, null]);
    assertNear(first.position.distanceTo(place), 0, 1e-5);
    assert.throws(() => physics.restore("never"), /no snapshot called never/);
  });

  test("props that come, break and go leave memory flat", () => {
    const physics = stage();
    physics.add(box([1, 1, 1], [9, 0.5, 0]), { kind: "stone" });
    const model = bakeObject(box([0.5, 0.5, 0.5], [0, 0, 0]), { kind: "stone" });
    const cycle = (times: number) => {
      for (let time = 0; time < times; time++) {
        const props = physics.add(model, { position: [0, 0.25, 0] });
        physics.world.shatter(props[0]);
        run(physics, 1);
        physics.world.removeProps(props);
        run(physics, 1);
      }
      return {
        used: memoryUsage().used,
        room: batches(physics).map((batch) => [batch.maxInstanceCount, batch.geometry.index?.count]),
      };
    };
    const [warm, later] = [cycle(50), cycle(200)];
    assert.deepEqual(later.room, warm.room);
    assert.ok(later.used <= warm.used + 4096, `${warm.used} bytes grew to ${later.used}`);
  });
});
