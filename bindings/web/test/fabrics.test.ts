import assert from "node:assert/strict";
import { test } from "node:test";
import { isCloth, Shape, World } from "kke";
import { Physics } from "kke/three";
import { Box3, Mesh, MeshStandardMaterial, PlaneGeometry, Scene } from "three";
import { near, run } from "./support.js";

test("a rope bears a load until it is cut", () => {
  const world = new World();
  const load = world.addBody({ shape: Shape.sphere(0.2), mass: 80, position: [0, -5.2, 0] });
  const rope = world.addRope({ ties: [{ point: [0, 0, 0] }, { point: [0, -5, 0], body: load }] });
  run(world, 20);
  near(world.rope(rope).tension, 81.26 * 9.81, 10);
  near(world.ropeSegments(rope).at(-2)!, -5, 0.01);
  assert.equal(world.cutAll({ type: "plane", point: [0, -2, 0], normal: [0, 1, 0] }), 1);
  world.step();
  assert.ok(world.rigidEvents().some((event) => event.type === "ropeParted" && event.rope === rope));
  run(world, 60);
  assert.ok(world.transform(load).position[1] < -9);
  assert.throws(() => world.addRope({ radius: 0.1 }), /a path, a mesh or two ties/);
});

test("a flag and its halyard are drawn where they are, through a cut and a rollback", () => {
  const physics = new Physics(new Scene());
  const [{ world }, material] = [physics, new MeshStandardMaterial()];
  const pole = { bounds: { min: [-0.51, -1, -1], max: [-0.49, 1, 1] } } as const;
  const flag = physics.addCloth(new Mesh(new PlaneGeometry(1, 1), material), { ties: [pole], fabric: "silk" });
  const halyard = physics.addRope(material, { ties: [{ point: [-3, 0, 0] }, { point: [-1, 0, 0] }], slack: 1 });
  const drawn = (id: typeof flag | typeof halyard) => new Box3().setFromObject(physics.objectOf(id)!, true);
  const vertices = () => (physics.objectOf(flag) as Mesh).geometry.attributes.position.count;
  const hit = world.raycast([0.1, 0.13, 2], [0, 0, -1]);
  assert.ok(hit && isCloth(hit.body) && hit.body === flag);

  world.setWind({ velocity: [0, 0, 10] });
  for (let step = 0; step < 60; step++) physics.step();
  physics.draw();
  near(drawn(flag).max.z, world.bounds(flag).max[2], 1e-4);
  assert.ok(drawn(flag).max.z > 0.6 && drawn(halyard).min.y < -0.5);

  const whole = vertices();
  physics.snapshot("whole");
  world.cutAll({ type: "plane", point: [0, 0, 0.4], normal: [0, 0, 1] });
  assert.ok(physics.step().some((event) => event.type === "clothTorn") && vertices() > whole);
  physics.restore("whole");
  assert.equal(vertices(), whole);
  physics.removeBody(flag);
  assert.equal(physics.objectOf(flag), undefined);
});
