import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as kke from "kke";
import {
  bake,
  Crowd,
  cuboidMesh,
  Embedding,
  JellyMesh,
  JellyWorld,
  KkeError,
  RagdollDef,
  Rig,
  Shape,
  type Simulation,
  Skeleton,
  SoftAsset,
  World,
} from "kke";
import { onGround, refusal, run } from "./support.js";

const { world, ground } = onGround();
const shape = Shape.sphere(0.1);
const mesh = { positions: [0, 0, 0, 0, 0, 1, 1, 0, 0], indices: [0, 1, 2] };
const asset = bake(cuboidMesh([0.2, 0.2, 0.2]), { kind: "stone", chunkScale: 2 });
const softAsset = new SoftAsset({
  mesh: { halfExtents: [0.1, 0.1, 0.1], cells: [1, 1, 1] },
  material: "rubber",
  pins: [0],
});
const skeleton = Skeleton.mannequin();
const [pose, doll] = [skeleton.restPose(), new RagdollDef(skeleton)];
const parts = doll.partsFromPose([0, 0, 4]);

const [up, turn, groups] = [[0, 1, 0], [0, 0, 0, 1], { member: 1, accepts: 1 }];
const place = { position: up, rotation: turn };
const launch = { ...place, velocity: up, angularVelocity: up };
const material = {
  preset: "wood",
  density: 500,
  young: 1e9,
  poisson: 0.3,
  strength: 1e7,
  friction: 0.5,
  restitution: 0,
};
const motor = { position: 0.1, speed: 1, hertz: 2, dampingRatio: 1, maxForce: 10 };

const body = world.addBody({ shape, position: [1, 1, 0] });
const lift = world.addBody({ shape, position: [2, 1, 0], motion: "kinematic" });
const floor = world.addBody({ shape: Shape.mesh(mesh), position: [9, 0, 0] });
const prop = world.addProp({ asset, position: [3, 0.2, 0] });
const piece = world.pieces()[0].id;
const soft = world.addSoftBody({ asset: softAsset, position: [4, 1, 0] });
const attachment = world.addAttachment({ body: soft, point: [4.1, 1.1, 0.1] });
const hinge = {
  type: "hinge",
  bodies: [ground, body],
  anchor: up,
  axis: up,
  limit: [0, 1],
  motor,
  breakForce: 1e4,
  breakTorque: 1e4,
  collides: true,
};
const joint = world.addJoint(hinge as never);
const character = world.addCharacter({ position: [-2, 0, 0] });
const ragdoll = world.addRagdoll(doll, parts);
const marker = world.addMarker(piece, [3, 0.4, 0]);
const chassis = world.addBody({ shape: Shape.cuboid([0.8, 0.3, 2]), mass: 1400, position: [0, 0.65, -9] });
const car = { chassis, frontWheel: [0.8, -0.32, 1.3], rearWheel: [0.8, -0.32, -1.3], wheelRadius: 0.33 };
const vehicle = world.addVehicle(car);
const pond = { bounds: { min: [0.5, 0, -1], max: [1.5, 2, 1] }, current: up, density: 1000, drag: 1, groups };
const water = world.addWater(pond);
const rope = world.addRope({ ties: [{ point: [6, 3, 0] }, { point: [7, 3, 0] }], slack: 0.1, linkLength: 0.5 });
const bounds = { min: [-1, -1, -1], max: [9, 9, 9] };
const cloth = world.addCloth({ mesh, position: [0, 5, 0], leastTriangles: 1, leashes: [0, 1, 1] });
const ties = [{ point: [0, 1, 0], body }, { bounds }];
const fabric = {
  preset: "silk",
  arealMass: 1,
  stiffness: 900,
  shear: 9,
  bending: 0.01,
  strength: 900,
  margin: 0.01,
  friction: 1,
  porosity: 0.1,
};
const tyre = { friction: 1, sliding: 0.8, peakSlip: [0.1, 0.1], rollingResistance: 0.01 };
const wheel = {
  position: [0, -0.5, 0],
  radius: 0.5,
  width: 0.2,
  mass: 9,
  travel: 0.1,
  frequency: 1,
  damping: 1,
  steering: 0.5,
  drive: 1,
  brake: 1,
  handbrake: 1,
  strength: 9,
  tyre,
};
const engine = { torque: 99, idleRpm: 900, maxRpm: 5000, inertia: 0.1, gears: [9, 5], reverse: 9, shiftTime: 0.1 };
world.snapshot("whole");
world.shatter(prop);
world.step();
const [command] = world.breakCommands();
const propState = world.propState(prop);
world.restore("whole");

const jellies = new JellyWorld();
const jellyDef = {
  size: [1, 1, 1],
  ...place,
  cells: [2, 2, 2],
  mass: 1,
  stiffness: 0.5,
  damping: 0.1,
  pinned: true,
  groups,
};
const ballDef = { position: [3, 1, 0], radius: 0.1, mass: 1, velocity: up };
const [jelly, ball] = [jellies.addJelly(jellyDef as never), jellies.addBall(ballDef)];
const jellySettings = {
  gravity: up,
  ground: { point: up, normal: up },
  friction: 1,
  bounce: 0,
  iterations: 2,
  sleep: true,
};

const colliders = [
  { type: "sphere", center: up, radius: 0.1, bone: 0, layers: 1 },
  { type: "capsule", start: up, end: up, radius: 0.1 },
  { type: "plane", point: up, normal: up },
];
const leaves = skeleton.bones
  .map((_, bone) => bone)
  .filter((bone) => skeleton.bones.every(({ parent }) => parent !== bone));
const rigDef = {
  chains: [
    { root: leaves[0], settings: { preset: "hair", drag: 0.1 }, along: [[1, "ear"]], tip: up, layers: 1 },
    { root: leaves[1], excluded: [] },
  ],
  zones: [{ bone: 0, center: up, radius: 0.2, maxOffset: 0.01, settings: "glute" }],
  links: [{ roots: leaves.slice(0, 2), stiffness: 0.5 }],
  colliders,
  size: 1.8,
  teleportDistance: 2,
};
const [rig, crowd] = [new Rig(skeleton, rigDef as never), new Crowd(skeleton, rigDef as never, 1)];
const placement = { ...place, scale: 1, frame: place, weight: 1 };
const surroundings = { gravity: up, wind: up, colliders };

const filter = { groups, ignore: [body], sensors: true, dynamic: true, unmoved: true };
const ranged = { ...filter, maxDistance: 9 };
const blast = { center: up, radius: 5, speed: 2, groups };
const settings = {
  gravity: up,
  rigid: { substeps: 2, sleepTime: 1, maxSpeed: 100 },
  soft: { cracksPerStep: 2 },
  coupling: { pushScale: 1 },
  budgets: { rubble: 9, debrisSize: 0.1, viewer: up },
};
const pair = [up, [1, 1, 0]];
const ranges = [
  [0, 0],
  [-1, 1],
  [0, 0],
];
const joints = [
  hinge,
  { type: "fixed", localFrames: [place, up] },
  {
    type: "ball",
    anchor: up,
    swingLimit: [
      [-1, 1],
      [-1, 1],
    ],
    motor: { rotation: turn },
  },
  { type: "slider", anchor: up, axis: up },
  { type: "distance", anchors: pair, limit: [0, 2] },
  { type: "spring", anchors: pair, stiffness: 10, damping: 1, restLength: 1 },
  {
    type: "sixAxis",
    frame: place,
    travelRanges: ranges,
    turnRanges: ranges,
    travelMotors: [undefined, motor, undefined],
    turnMotors: [undefined, motor, undefined],
  },
  { type: "gear", axes: pair, ratio: 2 },
  {
    type: "pulley",
    anchors: pair,
    wheels: [
      [0, 3, 0],
      [1, 3, 0],
    ],
    ratio: 1,
  },
  { type: "filter" },
];
const slot = {
  name: "oak",
  kind: "wood",
  material,
  color: [1, 1, 1, 1],
  texture: { width: 1, height: 1, data: [9, 9, 9, 255] },
  opacity: 1,
  metalness: 0,
};
const fullMesh = {
  ...mesh,
  normals: [...up, ...up, ...up],
  uvs: [0, 0, 0, 1, 1, 0],
  colors: [...up, ...up, ...up],
  slots: [0],
};
const bakeOptions = {
  kind: "metal",
  name: "sign",
  slots: [slot],
  nodes: [{ name: "a", triangles: [0, 1], kind: "metal", fastening: "bolts" }],
  scale: [1, 1, 1],
  mass: 1,
  toughness: 1,
  chunkScale: 1,
  seed: 1,
  wallThickness: 0.01,
  pattern: { size: 1, stretch: 1, roughness: 0, clusterSize: 1 },
  crackTextureSize: 1,
  pieceCollider: "box",
  cellBudget: 8,
  maxSize: 9,
  anchorTall: true,
  up,
};

type Calls = Record<string, unknown[][]>;
const each = (names: string, ...args: unknown[]): Calls =>
  Object.fromEntries(names.split(" ").map((name) => [name, [args]]));
const common = (owner: Simulation): Calls => ({
  ...each("snapshot restore forget", "start"),
  ...each("stateHash"),
  save: [[{ asset, softAsset, shape }]],
  load: [[owner.save(), { asset }]],
});

/** Good arguments for every method, with as many options as it has. */
const methods = new Map<Simulation, Calls>([
  [
    world,
    {
      ...common(world),
      ...each("settings clear events rigidEvents contacts stats isAtRest clearProps props piecePoses movedPiecePoses"),
      ...each("flexedPieces debris breakCommands bodies softBodies awakeSoftBodies softRubble"),
      ...each("contains pieceOf removeBody transform velocity bounds massProperties motion groups userData", body),
      ...each("isAsleep wake putToSleep joints touches", body),
      ...each("applyAngularImpulse applyTorque material setSurfaceVelocity setOneWay", body, up),
      ...each("setVelocity applyImpulse applyForce", body, up, up),
      ...each("restoreProp shatter pieces propDamage propState", prop),
      ...each("piece pieceMesh pieceChunks flexedMesh removePiece", piece),
      ...each("marker removeMarker", marker),
      addMarker: [[piece, place]],
      chunkStresses: [[piece, 0.02]],
      findPiece: [[prop, 0]],
      setPropGroups: [[prop, groups]],
      setPropState: [[prop, propState]],
      cut: [[piece, { type: "plane", point: [3, 0.2, 0], normal: up, speed: 1, groups }]],
      cutAll: [
        [
          {
            type: "sweep",
            from: [
              [2, 0.2, -1],
              [2, 0.2, 1],
            ],
            to: [
              [3, 0.2, -1],
              [3, 0.2, 1],
            ],
            kerf: 0.01,
          },
        ],
        [
          {
            type: "opening",
            outline: [
              [3, 0.1, 0],
              [3.1, 0.3, 0],
              [2.9, 0.3, 0],
            ],
            depth: [0, 0, 1],
          },
        ],
      ],
      ...each("removeJoint jointState", joint),
      ...each("launchCharacter teleportCharacter", character, up),
      ...each("removeRagdoll ragdollParts ragdollBodies", ragdoll),
      ...each("softMesh softPositions", soft),
      ...each("applyVertexForce movePin", soft, 0, [4, 1, 0]),
      ...each("removeAttachment attachmentForce", attachment),
      ...each("raycast raycastAll", up, up, ranged),
      ...each("castShape castShapeAll", shape, place, up, filter),
      ...each("step movedPoses bondStresses", 0.02),
      configure: [[settings]],
      ...each("removeVehicle vehicle", vehicle),
      ...each("removeWater water", water),
      vehicles: [[]],
      addVehicle: [
        [{ ...car, chassis: body }],
        [
          {
            chassis: body,
            wheels: [wheel],
            forward: [0, 0, 1],
            up,
            engine,
            differentialLock: 1,
            antiRoll: 1,
            rollCenter: 1,
            steeringSpeed: 1,
            dragArea: 1,
            assists: false,
          },
        ],
      ],
      setControls: [[vehicle, { throttle: 1, steering: 1, brake: 1, handbrake: 1, gear: 1 }]],
      detachWheel: [[vehicle, 0]],
      addWater: [[pond]],
      setWater: [[water, pond]],
      waterAt: [[up]],
      ...each("wind ropes cloths"),
      setWind: [[{ velocity: up, gustiness: 0.1 }]],
      addRope: [
        [{ path: [up, [0, 2, 0]], ties: [ties[0]], radius: 0.01, material, linkLength: 0.5, groups, userData: 1 }],
        [{ ties: [ties[0], { point: [0, 2, 0] }], slack: 0.1 }],
      ],
      ...each("removeRope rope ropeSegments", rope),
      tieRope: [[rope, ties[0]]],
      addCloth: [
        [{ mesh, ...place, fabric, ties, leastTriangles: 4, selfCollision: true, exposure: 1, groups, userData: 1 }],
        [{ mesh, leashes: [0, 1, 1], leastTriangles: 1 }],
      ],
      ...each("clothMesh clothVertices", cloth),
      tieCloth: ties.map((tie) => [cloth, tie]),
      untieCloth: [[cloth, bounds]],
      setClothSkin: [[cloth, mesh.positions]],
      materialsOfContact: [[{ bodies: [floor, body], triangle: 0 }]],
      shiftOrigin: [[up]],
      debugLines: [[{ shapes: true, triangles: true, bounds: true, contacts: true, joints: true }]],
      addProp: [
        [
          {
            asset,
            ...launch,
            scale: [1, 2, 1],
            armAfter: 1,
            allowToppling: true,
            anchors: [{ min: up, max: up }],
            invulnerable: false,
            groups,
            userData: 1,
          },
        ],
      ],
      removeProps: [[[prop]]],
      joinProps: [[[prop], { gap: 0.1, strength: 1e5 }]],
      strike: [
        [piece, { point: [3, 0.4, 0], direction: [0, -1, 0], energy: 10, speed: 9, radius: 0.01, accumulates: true }],
      ],
      setInvulnerable: [[prop, true]],
      detonate: [[{ center: up, tnt: 0.01, groups }]],
      blast: [[blast]],
      applyField: [
        [
          {
            ...place,
            radius: 9,
            falloff: "linear",
            groups,
            effects: [
              { type: "force", force: up },
              { type: "strain", stress: 1 },
            ],
          },
        ],
        [
          {
            halfExtents: [9, 9, 9],
            effects: [{ type: "velocity", velocity: up }, { type: "radialForce", force: 1 }, { type: "sleep" }],
          },
        ],
      ],
      applyBreak: [[prop, command.bytes]],
      setBreaksByCommand: [[true]],
      addBody: [
        [
          {
            shape,
            ...launch,
            motion: "dynamic",
            material,
            mass: 1,
            groups,
            reportsContacts: true,
            sensor: false,
            linearDamping: 1,
            angularDamping: 1,
            rollingResistance: 0.1,
            gravityScale: 1,
            canSleep: true,
            asleep: false,
            userData: 1,
          },
        ],
        [{ shape, mass: { mass: 1, center: up, inertia: [[1, 0, 0], up, [0, 0, 1]] } }],
      ],
      poses: [[[body], 0.5]],
      setTransform: [
        [body, place],
        [soft, { x: 0, y: 1, z: 0 }],
      ],
      moveTo: [[lift, place, 0.02]],
      setMaterial: [[body, material]],
      setTriangleMaterials: [[floor, [material], [0]]],
      setMotion: [[body, "static"]],
      setShape: [[body, shape, 2]],
      setGroups: [[body, groups]],
      ...each("setUserData setGravityScale", body, 1),
      setReportsContacts: [[body, true]],
      setLockedAxes: [[body, { translation: [true, false, false], rotation: [true, false, false] }]],
      setDamping: [[body, 1, 1]],
      addJoint: joints.map((def) => [{ ...def, bodies: [ground, body] }]),
      setJoint: [[joint, hinge]],
      setMotor: [[joint, motor]],
      addCharacter: [
        [
          {
            position: up,
            up,
            radius: 0.3,
            height: 2,
            crouchHeight: 1,
            mass: 70,
            maxSlope: 1,
            stepHeight: 0.3,
            snapDistance: 0.3,
            pushForce: 9,
            groups,
            userData: 1,
          },
        ],
      ],
      moveCharacter: [[character, [1, 0, 0], 0.02]],
      setCrouching: [[character, true]],
      character: [[character]],
      addRagdoll: [[doll, [...parts], up]],
      setRagdollParts: [[ragdoll, [...parts]]],
      driveRagdoll: [[ragdoll, [...parts], 0.5]],
      addSoftBody: [[{ asset: softAsset, ...launch, groups, selfCollision: true, breakable: true, userData: 1 }]],
      softStresses: [[soft, "tension"]],
      deform: [[soft, new Embedding(softAsset, mesh)]],
      addAttachment: [[{ body: soft, point: [4, 1, 0], strength: 9, collides: true }]],
      moveAttachment: [[attachment, [4, 1, 0]]],
      raycastBatch: [[[...up, ...up], ranged]],
      closestPoint: [[up, ranged]],
      closestToShape: [[shape, place, ranged]],
      overlaps: [[shape, place, filter]],
      bodiesIn: [[{ min: up, max: up }]],
    },
  ],
  [
    jellies,
    {
      ...common(jellies),
      ...each("isAsleep ballPoses"),
      ...each("removeJelly bounds", jelly),
      ...each("removeBall ball", ball),
      configure: [[jellySettings]],
      step: [[0.02]],
      addJelly: [[jellyDef]],
      deform: [[jelly, JellyMesh.rounded(jellyDef as never, 0.1)]],
      poke: [[jelly, up, up, 1]],
      squish: [[jelly, 0.1]],
      setBase: [[jelly, place]],
      setPinned: [[jelly, false]],
      addBall: [[ballDef]],
      setBall: [[ball, ballDef]],
      raycast: [[up, up]],
      blast: [[blast]],
    },
  ],
  [
    rig,
    { ...common(rig), ...each("reset isAsleep zones points"), update: [[[...pose], 0.02, placement, surroundings]] },
  ],
  [
    crowd,
    { ...common(crowd), ...each("reset zones", 0), resize: [[2]], update: [[pose, 0.02, [placement], surroundings]] },
  ],
]);

const construct =
  (type: new (...args: never[]) => unknown) =>
  (...args: never[]) => {
    const made = new type(...args);
    (made as Partial<Simulation>).dispose?.();
  };

const solid = { material, pins: [0], element: "linear", damping: 0, creepTime: 0, plasticLimit: 0.5 };
/* eslint-disable @typescript-eslint/unbound-method -- they are static */
const functions: [name: string, call: (...args: never[]) => unknown, ...args: unknown[]][] = [
  ["bake", bake, fullMesh, bakeOptions],
  ["cuboidMesh", cuboidMesh, [1, 1, 1]],
  ["guessKind", kke.guessKind, "vase"],
  ["guessSlotKind", kke.guessSlotKind, slot, "vase"],
  ["splitProps", kke.splitProps, fullMesh],
  ["Breakable.load", kke.Breakable.load, asset.save()],
  ["Shape.sphere", Shape.sphere, 1],
  ["Shape.cuboid", Shape.cuboid, [1, 1, 1]],
  ["Shape.capsule", Shape.capsule, 1, 1],
  ["Shape.cylinder", Shape.cylinder, 1, 1],
  ["Shape.hull", Shape.hull, [...mesh.positions, ...up]],
  ["Shape.compound", Shape.compound, [{ shape, ...place }]],
  ["Shape.halfSpace", Shape.halfSpace, up],
  ["Shape.mesh", Shape.mesh, mesh],
  ["Shape.heightField", Shape.heightField, [0, 0, 0, 0], 2, [1, 1]],
  ["shape.massProperties", shape.massProperties.bind(shape), 1],
  ["a soft box", construct(SoftAsset), { mesh: { halfExtents: [1, 1, 1], cells: [1, 1, 1] }, ...solid }],
  ["a soft ball", construct(SoftAsset), { mesh: { radius: 1, rings: 1 }, material: "jelly" }],
  [
    "a soft tet",
    construct(SoftAsset),
    {
      mesh: { positions: [...mesh.positions, ...up], tets: [0, 1, 2, 3] },
      material: [material],
      fill: [1],
      crackGroups: [0],
    },
  ],
  ["Embedding", construct(Embedding), softAsset, { positions: up, normals: up }],
  [
    "Skeleton",
    construct(Skeleton),
    [
      { name: "a", ...place, scale: [1, 1, 1] },
      { name: "b", parent: 0 },
    ],
  ],
  ["skeleton.matrices", skeleton.matrices.bind(skeleton), [...pose]],
  ["blendPoses", kke.blendPoses, [...pose], [...pose], 0.5],
  [
    "RagdollDef",
    construct(RagdollDef),
    skeleton,
    { mass: 70, scale: 1, thickness: 1, material, jointFriction: 0.1, groups, reportsContacts: true, userData: 1 },
  ],
  ["partsFromPose", doll.partsFromPose.bind(doll), place, [...pose]],
  ["poseFromParts", doll.poseFromParts.bind(doll), [...parts], place, [...pose]],
  [
    "setUpCharacter",
    kke.setUpCharacter,
    skeleton,
    [{ positions: up, normals: up, bones: [0, 0, 0, 0], weights: [1, 0, 0, 0] }],
    { softTissue: true, bust: 0.01 },
  ],
  ["applyZones", kke.applyZones, [0, 0, 0, 1, 0, 1, 0, 0], up],
  ["JellyMesh.rounded", JellyMesh.rounded, jellyDef, 0.1, 2],
  ["JellyMesh.embedded", JellyMesh.embedded, jellyDef, { positions: up, normals: up }],
  ["World", construct(World), settings],
  ["JellyWorld", construct(JellyWorld), jellySettings],
  ["Rig", construct(Rig), skeleton, rigDef],
  ["Crowd", construct(Crowd), skeleton, rigDef, 2],
  ["FixedClock", construct(kke.FixedClock), 0.02, 2],
];
/* eslint-enable @typescript-eslint/unbound-method */

/** No argument may be one of these. */
const NEVER = [NaN, Symbol("bad"), 1n, () => 0];
/** Some may be one of these. Whether it is taken or refused, nothing may go wrong inside. */
const ODD = [
  undefined,
  null,
  -1,
  0,
  0.5,
  1e-30,
  4e9,
  1e30,
  Infinity,
  -Infinity,
  "",
  "1",
  true,
  [],
  {},
  shape,
  2 ** 27 + body,
];

/** Every copy of `value` with one part replaced by `bad`. Of a long list, only the first few items are tried. */
function* spoiled(value: unknown, bad: unknown, path = ""): Generator<[path: string, value: unknown]> {
  if (path) yield [path, bad];
  const isPlain = typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain && !Array.isArray(value)) return;
  for (const [key, item] of Object.entries(value).slice(0, isPlain ? Infinity : 5)) {
    for (const [where, part] of spoiled(item, bad, `${path}.${key}`)) {
      yield [where, Object.assign(isPlain ? {} : [], value, { [key]: part })];
    }
  }
}

/** Where NaN is data: kke mends such texture coordinates, and a displaced point stays what it was. */
const MAY_BE_NAN = /\.uvs\.\d|^applyZones\.1\.\d/;

/** Calls with each spoiled list of arguments, and `taken` after each that is not refused. Returns what went wrong. */
function spoil(name: string, args: unknown[], call: (args: unknown[]) => unknown, taken = () => {}): string[] {
  const faults = [];
  for (const bad of [...NEVER, ...ODD]) {
    for (const [path, list] of spoiled(args, bad)) {
      const label = `${name}${path} = ${inspect(bad, { depth: 0 })}`;
      try {
        call(list as unknown[]);
      } catch (error) {
        if (!(error instanceof KkeError) || error.code === "internal") faults.push(`${label}: ${String(error)}`);
        continue;
      }
      const isPinTest = typeof bad === "function" && path.endsWith(".pins");
      const isAllowed =
        !NEVER.includes(bad as never) || isPinTest || (Number.isNaN(bad) && MAY_BE_NAN.test(name + path));
      if (!isAllowed) faults.push(`${label} was taken`);
      assert.doesNotThrow(taken, label);
    }
  }
  return faults;
}

for (const [owner, calls] of methods) {
  const type = owner.constructor.name;
  const file = owner.load(owner.save()).save();

  test(`every method of ${type} is tried`, () => {
    const prototypes = [owner.constructor, Object.getPrototypeOf(owner.constructor)].map(
      (each: typeof World) => each.prototype,
    );
    const names = prototypes.flatMap((prototype) => Object.getOwnPropertyNames(prototype));
    assert.deepEqual(
      names.filter((name) => !(name in calls) && !["call", "dispose"].includes(name)),
      [],
    );
  });

  test(`a bad argument to ${type} throws and changes nothing, and an odd one does no harm`, () => {
    const reset = () => owner.load(file).snapshot("start");
    const goOn = () => {
      if (owner instanceof World || owner instanceof JellyWorld) run(owner, 1);
      reset();
    };
    const faults = Object.entries(calls).flatMap(([name, lists]) =>
      lists.flatMap((good) => {
        const method = (owner as unknown as Record<string, (...args: unknown[]) => unknown>)[name].bind(owner);
        reset();
        assert.doesNotThrow(() => method(...good), name);
        reset();
        const call = (args: unknown[]) => {
          try {
            method(...args);
          } catch (error) {
            assert.ok(Buffer.from(file).equals(owner.save()), "the refused call changed something");
            throw error;
          }
        };
        return spoil(name, good, call, goOn);
      }),
    );
    assert.equal(faults.join("\n"), "");
  });
}

test("a bad argument to a function or a constructor throws, and an odd one does no harm", () => {
  const faults = functions.flatMap(([name, call, ...good]) => {
    assert.doesNotThrow(() => call(...(good as never[])), name);
    return spoil(name, good, (args) => call(...(args as never[])));
  });
  assert.equal(faults.join("\n"), "");
});

test("messages name the argument and the cause", () => {
  const refuses = (call: () => unknown, code: kke.ErrorCode, message: RegExp) =>
    assert.throws(call, refusal(code, message));
  refuses(
    () => world.addBody({ shape, postion: up } as never),
    "type",
    /^def: there is no option "postion", only shape, position, /,
  );
  refuses(
    () => world.addBody({ shape, angularVelocity: [0, NaN, 0] }),
    "value",
    /^def\.angularVelocity\[1\]: expected a number, but got NaN$/,
  );
  refuses(
    () => world.addBody({ shape, material: "oak" as never }),
    "type",
    /^def\.material: expected one of wood, .*, but got "oak"$/,
  );
  refuses(() => world.addBody({} as never), "type", /^def\.shape: it is required$/);
  refuses(
    () => world.addProp({ asset: Promise.resolve(asset) as never }),
    "type",
    /instance of Breakable, but got a promise$/,
  );
  refuses(() => world.transform(piece as never), "type", /^body: expected the handle of a rigid body or a deformable/);
  refuses(() => world.addProp({ asset: structuredClone(asset) }), "type", /instance of Breakable/);
  refuses(() => world.restore("never"), "stale", /no snapshot named never/);
  refuses(() => Shape.sphere(-1), "value", /radius/);
  refuses(() => Shape.mesh({ ...mesh, indices: [0, 1, -1] }), "type", /indices\[2\]: expected a whole number/);
  refuses(() => Shape.hull(Array<number>(1e9)), "limit", /1000000000/);
  refuses(() => bake({ positions: [0, 0, 0, 0, 0, 0, 0, 0, 0] }), "bake", /area/);
});

test("a getter that throws, or that calls kke, leaves the world usable", () => {
  const problem = new Error("mine");
  const withPosition = (get: () => unknown) => Object.defineProperty({ shape }, "position", { get });
  const before = world.stateHash();
  assert.throws(
    () =>
      world.addBody(
        withPosition(() => {
          throw problem;
        }),
      ),
    problem,
  );
  assert.throws(() => world.addBody(withPosition(() => world.transform(body).position)), refusal("type", /getter/));
  assert.equal(world.stateHash(), before);
});
