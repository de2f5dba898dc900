import assert from "node:assert/strict";
import { before, test } from "node:test";
import { init, Skeleton as Bones } from "kke";
import { Jiggle, Physics } from "kke/three";
import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Group,
  Quaternion,
  Scene,
  Skeleton,
  SkinnedMesh,
  SphereGeometry,
  Vector3,
} from "three";

before(() => init());

/** The mannequin with a tail, in units of `unit` metres under an armature that scales it back, as exporters leave it. */
function character(unit = 1) {
  const defs = [...Bones.mannequin().bones];
  for (let link = 1; link <= 3; link++) {
    defs.push({ ...defs[0], name: `tail_${link}`, parent: link === 1 ? 0 : defs.length - 1, position: [0, 0, -0.2] });
  }
  const bones = defs.map(({ name }) => Object.assign(new Bone(), { name }));
  const armature = new Group();
  defs.forEach(({ parent, position }, bone) => {
    (parent === undefined ? armature : bones[parent]).add(bones[bone]);
    bones[bone].position.fromArray(position).divideScalar(unit);
  });
  armature.scale.setScalar(unit);
  armature.updateMatrixWorld();

  // A ball of skin on each bone.
  const ball = new SphereGeometry(0.13, 12, 8).getAttribute("position");
  const vertices = bones.flatMap((bone, index) =>
    Array.from({ length: ball.count }, (_, vertex) => ({
      index,
      at: bone.getWorldPosition(new Vector3()).add(new Vector3().fromBufferAttribute(ball, vertex)),
    })),
  );
  const geometry = new BufferGeometry().setFromPoints(vertices.map(({ at }) => at));
  geometry.setAttribute(
    "skinIndex",
    new BufferAttribute(Uint8Array.from(vertices.flatMap(({ index }) => [index, 0, 0, 0])), 4),
  );
  geometry.setAttribute("skinWeight", new BufferAttribute(Float32Array.from(vertices.flatMap(() => [1, 0, 0, 0])), 4));
  const mesh = new SkinnedMesh(geometry);
  mesh.bind(new Skeleton(bones));
  const root = new Group().add(armature, mesh);
  const skin = () => {
    root.updateMatrixWorld(true);
    return vertices.map((_, vertex) => mesh.getVertexPosition(vertex, new Vector3()));
  };
  return { root, mesh, skin, tail: root.getObjectByName("tail_1")!, tip: root.getObjectByName("tail_3")! };
}

/** How far the tail's tip swings to the side while the character is shaken. */
function swing(unit: number) {
  const [{ root, tip }, physics] = [character(unit), new Physics(new Scene())];
  assert.ok(physics.addJiggle(root).kinds.includes("tail"));
  let widest = 0;
  for (let frame = 0; frame < 90; frame++) {
    root.position.x = 0.3 * Math.sin(frame / 5);
    physics.update(1 / 60);
    widest = Math.max(widest, Math.abs(tip.getWorldPosition(new Vector3()).x - root.position.x));
  }
  return widest;
}

test("a tail swings after one call, and as far in centimetres as in metres", () => {
  const [metres, centimetres] = [swing(1), swing(0.01)];
  assert.ok(metres > 0.05, `${metres}`);
  assert.ok(Math.abs(centimetres / metres - 1) < 0.02, `${centimetres} and ${metres}`);
});

test("bones that nothing animates do not drift, and follow when something does", () => {
  const { root, tail } = character();
  const jiggle = new Jiggle(root);
  const settle = () => {
    for (let frame = 0; frame < 300; frame++) jiggle.update(1 / 60);
    return tail.quaternion.clone();
  };
  assert.ok(settle().angleTo(settle()) < 2e-3);
  const aside = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 1.2);
  tail.quaternion.copy(aside);
  assert.ok(settle().angleTo(aside) < 0.4);
});

test("new bones for soft tissue leave the skin where it was, and go again", () => {
  const { root, mesh, skin } = character(0.01);
  const { geometry, skeleton } = mesh;
  const [rest, weights, nodes] = [
    skin(),
    geometry.getAttribute("skinWeight").array.slice(),
    root.getObjectsByProperty("isBone", true),
  ];
  const jiggle = new Jiggle(root);
  assert.ok(root.getObjectsByProperty("isBone", true).length > nodes.length);
  assert.notDeepEqual(mesh.geometry.getAttribute("skinWeight").array, weights);
  assert.deepEqual(geometry.getAttribute("skinWeight").array, weights, "other characters may share this geometry");
  assert.ok(skin().every((vertex, index) => vertex.distanceTo(rest[index]) < 1e-4));

  for (let frame = 0; frame < 30; frame++) jiggle.update(1 / 60);
  jiggle.dispose();
  assert.ok(mesh.geometry === geometry && mesh.skeleton === skeleton);
  assert.equal(root.getObjectsByProperty("isBone", true).length, nodes.length);
  assert.ok(skin().every((vertex, index) => vertex.distanceTo(rest[index]) < 1e-4));
});

test("what is not a whole character is refused with the cause", () => {
  assert.throws(() => new Jiggle(new Group()), /no skinned mesh/);
  assert.throws(() => new Jiggle(character().mesh), /give the whole character/);
});
