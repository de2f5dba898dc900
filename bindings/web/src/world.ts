import type { Chunk } from "./bake.js";
import type {
  BodyDef,
  BodyPoint,
  CharacterDef,
  CharacterState,
  Contact,
  DebugLines,
  DebugView,
  Filter,
  JointDef,
  JointState,
  LockedAxes,
  Motion,
  Motor,
  RangedFilter,
  RayHit,
  RayHits,
  RigidEvent,
  ShapeHit,
  Touch,
  Water,
} from "./bodies.js";
import type { ClothDef, Rope, RopeDef, Tie, Wind } from "./fabrics.js";
import type {
  Blade,
  Blast,
  BreakCommand,
  Charge,
  Damage,
  DamageReport,
  Debris,
  Field,
  JoinDef,
  Marker,
  Piece,
  PropDamage,
  PropDef,
  WorldEvent,
} from "./props.js";
import type { Budgets, CouplingSettings, RigidSettings, SoftSettings, Stats, WorldSettings } from "./settings.js";
import type { Shape } from "./shape.js";
import { Simulation } from "./simulation.js";
import type { RagdollDef } from "./skeleton.js";
import type { AttachmentDef, Embedding, SoftBodyDef, SoftMesh } from "./soft.js";
import type {
  Aabb,
  AnyBodyId,
  AttachmentId,
  BodyId,
  ClothId,
  Groups,
  JointId,
  MarkerId,
  MassProperties,
  Material,
  MaterialLike,
  Mesh,
  PieceId,
  Poses,
  PropId,
  RagdollId,
  RopeId,
  SoftBodyId,
  Transform,
  TransformLike,
  Vec3,
  Vec3Like,
  VehicleId,
  Velocity,
  Vertices,
  WaterId,
} from "./values.js";
import type { Controls, Vehicle, VehicleDef } from "./vehicles.js";

/**
 * Rigid bodies, breakable props and deformables, stepped as one.
 *
 * You describe a thing, add it, and get back a handle by which to name it later. What a call returns is a copy, and
 * yours to keep. A call that throws has changed nothing.
 */
export class World extends Simulation {
  constructor(settings?: WorldSettings) {
    super("world", settings);
  }

  // The world as a whole.

  /** Changes the settings that are given. */
  configure(settings: WorldSettings): void {
    this.call("configure", settings);
  }

  /** The settings in force. */
  settings(): {
    gravity: Vec3;
    rigid: RigidSettings;
    soft: SoftSettings;
    coupling: CouplingSettings;
    budgets: Budgets;
  } {
    return this.call("settings");
  }

  /**
   * Removes everything, and keeps the settings and the snapshots. Handles start afresh, so drop those that you have.
   */
  clear(): void {
    this.call("clear");
  }

  /** Advances by `dt` seconds, at most 1. Keep it the same from step to step: see `FixedClock`. */
  step(dt = 1 / 60): void {
    this.call("step", dt);
  }

  /**
   * What happened to props and deformables in the last step, and in the calls before it. The next step replaces them.
   */
  events(): WorldEvent[] {
    return this.call("events");
  }

  /** The contacts, sensors, sleep and broken joints of the last step. */
  rigidEvents(): RigidEvent[] {
    return this.call("rigid_events");
  }

  /** The last step's contacts that pushed, for pairs in which a body has `reportsContacts`. */
  contacts(): Contact[] {
    return this.call("contacts");
  }

  /** What each of a contact's two bodies is made of where they touch. */
  materialsOfContact(contact: Contact): [Material, Material] {
    return this.call("materials_of_contact", contact);
  }

  stats(): Stats {
    return this.call("stats");
  }

  /** Whether nothing moves and nothing waits to break. */
  isAtRest(): boolean {
    return this.call("is_at_rest");
  }

  /** Whether a handle still names something. */
  contains(
    handle: AnyBodyId | JointId | PropId | PieceId | MarkerId | RagdollId | AttachmentId | VehicleId | WaterId | RopeId,
  ): boolean {
    return this.call("contains", handle);
  }

  /** Moves everything by `-offset`, so that `offset` becomes the origin. */
  shiftOrigin(offset: Vec3Like): void {
    this.call("shift_origin", offset);
  }

  /** Rigid shapes, contacts and joints as the solver sees them. */
  debugLines(view?: DebugView): DebugLines {
    return this.call("debug_lines", view);
  }

  // Props.

  /** Places a baked model. It starts as one piece. */
  addProp(def: PropDef): PropId {
    return this.call("add_prop", def);
  }

  /** Removes props with all their pieces. */
  removeProps(props: ArrayLike<PropId>): void {
    this.call("remove_props", props);
  }

  clearProps(): void {
    this.call("clear_props");
  }

  /** Puts a prop back, whole, where it was first placed. */
  restoreProp(prop: PropId): void {
    this.call("restore_prop", prop);
  }

  /** Every prop, with those that fell out of the world. */
  props(): PropId[] {
    return this.call("props");
  }

  /**
   * Bonds props wherever they touch, into a structure that stands while it has a path to an anchor. Returns the number
   * of joints.
   */
  joinProps(props: ArrayLike<PropId>, def?: JoinDef): number {
    return this.call("join_props", props, def);
  }

  /** Changes what a prop's pieces collide with, those that it has and those to come. */
  setPropGroups(prop: PropId, groups: Partial<Groups>): void {
    this.call("set_prop_groups", prop, groups);
  }

  /** Removes one piece, and lets go of what it held. */
  removePiece(piece: PieceId): void {
    this.call("remove_piece", piece);
  }

  // Damage.

  /** Hits a piece now, as a bullet or a tool would. */
  strike(piece: PieceId, damage: Damage): DamageReport {
    return this.call("strike", piece, damage);
  }

  /** Cuts a piece now, and returns what it is afterwards: itself, if it is only notched or was missed. */
  cut(piece: PieceId, blade: Blade): PieceId[] {
    return this.call("cut", piece, blade);
  }

  /** Cuts every piece that the blade reaches, and returns how many that was. */
  cutAll(blade: Blade): number {
    return this.call("cut_all", blade);
  }

  /** Takes a prop apart into all its chunks now, with no push. */
  shatter(prop: PropId): void {
    this.call("shatter", prop);
  }

  setInvulnerable(prop: PropId, invulnerable: boolean): void {
    this.call("set_invulnerable", prop, invulnerable);
  }

  /** Sets off a charge. What it breaks comes apart in the next step. Returns how many bodies it pushed. */
  detonate(charge: Charge): number {
    return this.call("detonate", charge);
  }

  /** The same with a speed that does not depend on mass. Walls shelter from both. */
  blast(blast: Blast): number {
    return this.call("blast", blast);
  }

  /** Has a field act at the start of the next step. */
  applyField(field: Field): void {
    this.call("apply_field", field);
  }

  propDamage(prop: PropId): PropDamage {
    return this.call("prop_damage", prop);
  }

  /** For each of `pieceChunks`, its stress as a share of that at which it gives. `dt` is that of the last step. */
  chunkStresses(piece: PieceId, dt = 1 / 60): Float32Array {
    return this.call("chunk_stresses", piece, dt);
  }

  // Markers.

  /** Marks a place on a piece, given in world space. It lasts until the part that it is on is gone. */
  addMarker(piece: PieceId, place: TransformLike): MarkerId {
    return this.call("add_marker", piece, place);
  }

  removeMarker(marker: MarkerId): void {
    this.call("remove_marker", marker);
  }

  marker(marker: MarkerId): Marker {
    return this.call("marker", marker);
  }

  // Drawing props.

  /** Every piece, or those of one prop, debris included. */
  pieces(prop?: PropId): Piece[] {
    return this.call("pieces", prop);
  }

  piece(piece: PieceId): Piece {
    return this.call("piece", piece);
  }

  /** The piece that a body stands for, if it is one. */
  pieceOf(body: AnyBodyId): PieceId | undefined {
    return this.call("piece_of", body);
  }

  /** In the prop's own space, with the model's attributes and slots. Crack faces are in the asset's `interiorSlot`. */
  pieceMesh(piece: PieceId): Mesh {
    return this.call("piece_mesh", piece);
  }

  /** A piece's chunks, in the prop's own space. */
  pieceChunks(piece: PieceId): Chunk[] {
    return this.call("piece_chunks", piece);
  }

  /** Where every piece is, debris included. */
  piecePoses(): Poses<PieceId> {
    return this.call("piece_poses");
  }

  /** The same for the pieces that the last step moved or added. */
  movedPiecePoses(): Poses<PieceId> {
    return this.call("moved_piece_poses");
  }

  /** The pieces that are bending, and moved in the last step. */
  flexedPieces(): PieceId[] {
    return this.call("flexed_pieces");
  }

  /** The vertices of a piece's mesh as it is bent now, in the piece's frame. */
  flexedMesh(piece: PieceId): Vertices {
    return this.call("flexed_mesh", piece);
  }

  debris(): Debris {
    return this.call("debris");
  }

  /**
   * Seven numbers for each bond and each joint of a structure: its two ends in world space, and its stress as a share of
   * that at which it fails. `dt` is the length of the last step. It solves every prop afresh, so it is for a debug view.
   */
  bondStresses(dt = 1 / 60): Float32Array {
    return this.call("bond_stresses", dt);
  }

  // Breaks over a network.

  /** Every break, dent and fall of the last step, in order. */
  breakCommands(): BreakCommand[] {
    return this.call("break_commands");
  }

  /** Repeats a break from another world. Returns `false` if the piece is no longer there. */
  applyBreak(prop: PropId, bytes: Uint8Array): boolean {
    return this.call("apply_break", prop, bytes);
  }

  /** The piece of a prop that has this `number`, if it is still there. */
  findPiece(prop: PropId, number: number): PieceId | undefined {
    return this.call("find_piece", prop, number);
  }

  /** All the breaks of a prop and the poses of its pieces, for a client that joins late. */
  propState(prop: PropId): Uint8Array<ArrayBuffer> {
    return this.call("prop_state", prop);
  }

  /** Makes a prop as another world's is. It must have the same asset, scale and anchors. */
  setPropState(prop: PropId, bytes: Uint8Array): void {
    this.call("set_prop_state", prop, bytes);
  }

  /** While on, as on a client, only `applyBreak` breaks a prop. */
  setBreaksByCommand(byCommand: boolean): void {
    this.call("set_breaks_by_command", byCommand);
  }

  // Bodies, rigid or deformable.

  /** Adds a plain rigid body, which never breaks. */
  addBody(def: BodyDef): BodyId {
    return this.call("add_body", def);
  }

  /** Removes a rigid body, a character, a deformable or a cloth, with its joints or attachments. */
  removeBody(body: AnyBodyId): void {
    this.call("remove_body", body);
  }

  /** Every rigid body, with those of pieces, ragdolls and characters. */
  bodies(): BodyId[] {
    return this.call("bodies");
  }

  /**
   * Where these rigid bodies are, or all of them. With an `alpha` from 0 to 1, where they were that far through the
   * last step.
   */
  poses(bodies?: ArrayLike<BodyId>, alpha = 1): Poses<BodyId> {
    return this.call("poses", bodies, alpha);
  }

  /** The same for the rigid bodies that the last step moved. */
  movedPoses(alpha = 1): Poses<BodyId> {
    return this.call("moved_poses", alpha);
  }

  transform(body: AnyBodyId): Transform {
    return this.call("transform", body);
  }

  /**
   * Moves a body there at once, through anything in the way. A position or a rotation that is left out stays as it is.
   */
  setTransform(body: AnyBodyId, transform: TransformLike): void {
    this.call("set_transform", body, transform);
  }

  /** Has a kinematic body reach `target` in the next step, carrying and pushing what is in its way. */
  moveTo(body: BodyId, target: TransformLike, dt = 1 / 60): void {
    this.call("move_to", body, target, dt);
  }

  velocity(body: AnyBodyId): Velocity {
    return this.call("velocity", body);
  }

  /** A velocity that is left out stays as it is. */
  setVelocity(body: AnyBodyId, linear?: Vec3Like, angular?: Vec3Like): void {
    this.call("set_velocity", body, linear, angular);
  }

  /** In N·s, at a point in world space or else through the centre of mass. It acts at once. */
  applyImpulse(body: AnyBodyId, impulse: Vec3Like, point?: Vec3Like): void {
    this.call("apply_impulse", body, impulse, point);
  }

  /** In N, likewise. It acts throughout the next step. */
  applyForce(body: AnyBodyId, force: Vec3Like, point?: Vec3Like): void {
    this.call("apply_force", body, force, point);
  }

  /** In N·m·s. */
  applyAngularImpulse(body: BodyId, impulse: Vec3Like): void {
    this.call("apply_angular_impulse", body, impulse);
  }

  /** In N·m, throughout the next step. */
  applyTorque(body: BodyId, torque: Vec3Like): void {
    this.call("apply_torque", body, torque);
  }

  /** In world space. */
  bounds(body: AnyBodyId): Aabb {
    return this.call("bounds", body);
  }

  massProperties(body: AnyBodyId): MassProperties {
    return this.call("mass_properties", body);
  }

  /** What a body is made of. With a point, what its nearest triangle is. */
  material(body: AnyBodyId, point?: Vec3Like): Material {
    return this.call("material", body, point);
  }

  /** Changes a body's friction and restitution. Its mass stays, as do the values that are left out. */
  setMaterial(body: BodyId, material: MaterialLike): void {
    this.call("set_material", body, material);
  }

  /** Gives each triangle of a mesh or a height field the material that its entry of `indices` picks. */
  setTriangleMaterials(body: BodyId, materials: readonly MaterialLike[], indices: ArrayLike<number>): void {
    this.call("set_triangle_materials", body, materials, indices);
  }

  motion(body: BodyId): Motion {
    return this.call("motion", body);
  }

  setMotion(body: BodyId, motion: Motion): void {
    this.call("set_motion", body, motion);
  }

  /** Gives a body another shape. Its mass is `mass`, or else that of the shape filled with its material. */
  setShape(body: BodyId, shape: Shape, mass?: number): void {
    this.call("set_shape", body, shape, mass);
  }

  groups(body: AnyBodyId): Groups {
    return this.call("groups", body);
  }

  setGroups(body: AnyBodyId, groups: Partial<Groups>): void {
    this.call("set_groups", body, groups);
  }

  userData(body: AnyBodyId): number {
    return this.call("user_data", body);
  }

  setUserData(body: BodyId, userData: number): void {
    this.call("set_user_data", body, userData);
  }

  setReportsContacts(body: BodyId, reports: boolean): void {
    this.call("set_reports_contacts", body, reports);
  }

  setLockedAxes(body: BodyId, lockedAxes: LockedAxes): void {
    this.call("set_locked_axes", body, lockedAxes);
  }

  setGravityScale(body: BodyId, scale: number): void {
    this.call("set_gravity_scale", body, scale);
  }

  /** The rates at which it loses speed and spin, in 1/s. */
  setDamping(body: BodyId, linear: number, angular: number): void {
    this.call("set_damping", body, linear, angular);
  }

  /** Makes a body a conveyor, whose surface drags things along at this velocity in its own frame. */
  setSurfaceVelocity(body: BodyId, velocity: Vec3Like): void {
    this.call("set_surface_velocity", body, velocity);
  }

  /** Makes a body solid only on the side that faces this way in its frame, or with no side on all again. */
  setOneWay(body: BodyId, solidSide?: Vec3Like): void {
    this.call("set_one_way", body, solidSide);
  }

  isAsleep(body: AnyBodyId): boolean {
    return this.call("is_asleep", body);
  }

  /** Wakes a body and all that sleep with it. An inactive one becomes dynamic. */
  wake(body: AnyBodyId): void {
    this.call("wake", body);
  }

  putToSleep(body: BodyId): void {
    this.call("put_to_sleep", body);
  }

  // Joints.

  /** To join a prop, give its piece's `body`. When it breaks, the joint stays with the part that it was on. */
  addJoint(def: JointDef): JointId {
    return this.call("add_joint", def);
  }

  removeJoint(joint: JointId): void {
    this.call("remove_joint", joint);
  }

  /** Redefines a joint, which keeps its handle. */
  setJoint(joint: JointId, def: JointDef): void {
    this.call("set_joint", joint, def);
  }

  /** Replaces a joint's motor, or takes it away. */
  setMotor(joint: JointId, motor?: Motor): void {
    this.call("set_motor", joint, motor);
  }

  /** Every joint, or those of one body. */
  joints(body?: BodyId): JointId[] {
    return this.call("joints", body);
  }

  jointState(joint: JointId): JointState {
    return this.call("joint_state", joint);
  }

  // Characters.

  /**
   * Adds a capsule that walks where you steer it. Its handle is that of its body, and snapshots and saves include it.
   */
  addCharacter(def?: CharacterDef): BodyId {
    return this.call("add_character", def);
  }

  /** Walks it at a velocity. Call this before each step, also while it stands still. */
  moveCharacter(character: BodyId, velocity: Vec3Like, dt = 1 / 60): void {
    this.call("move_character", character, velocity, dt);
  }

  /** Has it leave the ground with this much more velocity: a jump, or a push. */
  launchCharacter(character: BodyId, velocity: Vec3Like): void {
    this.call("launch_character", character, velocity);
  }

  /** Puts its feet there at once, at rest. */
  teleportCharacter(character: BodyId, position: Vec3Like): void {
    this.call("teleport_character", character, position);
  }

  /** Returns `false` if there is no headroom to stand. */
  setCrouching(character: BodyId, crouching: boolean): boolean {
    return this.call("set_crouching", character, crouching);
  }

  character(character: BodyId): CharacterState {
    return this.call("character", character);
  }

  // Vehicles.

  /** Puts wheels on a dynamic body. The springs are set so that it stands as it is now. */
  addVehicle(def: VehicleDef): VehicleId {
    return this.call("add_vehicle", def);
  }

  /** Takes the wheels away, and leaves the chassis. */
  removeVehicle(vehicle: VehicleId): void {
    this.call("remove_vehicle", vehicle);
  }

  vehicles(): VehicleId[] {
    return this.call("vehicles");
  }

  vehicle(vehicle: VehicleId): Vehicle {
    return this.call("vehicle", vehicle);
  }

  /** They hold until they are set again. */
  setControls(vehicle: VehicleId, controls: Controls): void {
    this.call("set_controls", vehicle, controls);
  }

  /** Takes a wheel off, and returns the body that it becomes. */
  detachWheel(vehicle: VehicleId, wheel: number): BodyId {
    return this.call("detach_wheel", vehicle, wheel);
  }

  // Water.

  /** Adds a volume in which bodies, pieces and deformables float or sink. */
  addWater(water: Water): WaterId {
    return this.call("add_water", water);
  }

  /** Replaces it, as for a tide or a flood. */
  setWater(id: WaterId, water: Water): void {
    this.call("set_water", id, water);
  }

  removeWater(water: WaterId): void {
    this.call("remove_water", water);
  }

  water(water: WaterId): Required<Water<Vec3>> {
    return this.call("water", water);
  }

  /** The water that a point is in, and how far under its level. */
  waterAt(point: Vec3Like): { water: WaterId; depth: number } | undefined {
    return this.call("water_at", point);
  }

  // Ropes and cloth. `cutAll` cuts them too.

  wind(): Required<Wind<Vec3>> {
    return this.call("wind");
  }

  setWind(wind: Wind): void {
    this.call("set_wind", wind);
  }

  addRope(def: RopeDef): RopeId {
    return this.call("add_rope", def);
  }

  /** With all its strands. */
  removeRope(rope: RopeId): void {
    this.call("remove_rope", rope);
  }

  ropes(): RopeId[] {
    return this.call("ropes");
  }

  rope(rope: RopeId): Rope {
    return this.call("rope", rope);
  }

  /** The two ends of each link, in six numbers. Where one does not start at the end of the last, the rope has parted. */
  ropeSegments(rope: RopeId): Float32Array {
    return this.call("rope_segments", rope);
  }

  /** Remove the joint to untie it. */
  tieRope(rope: RopeId, tie: Tie): JointId {
    return this.call("tie_rope", rope, tie);
  }

  addCloth(def: ClothDef): ClothId {
    return this.call("add_cloth", def);
  }

  cloths(): ClothId[] {
    return this.call("cloths");
  }

  /** What to draw, at rest. Your vertices come first. It changes when the cloth tears. */
  clothMesh(cloth: ClothId): Mesh {
    return this.call("cloth_mesh", cloth);
  }

  /** Where that mesh's vertices are, in world space. */
  clothVertices(cloth: ClothId): Vertices {
    return this.call("cloth_vertices", cloth);
  }

  tieCloth(cloth: ClothId, tie: Tie): void {
    this.call("tie_cloth", cloth, tie);
  }

  /** Lets go of the vertices that are held within bounds, and returns how many those were. */
  untieCloth(cloth: ClothId, bounds: Aabb<Vec3Like>): number {
    return this.call("untie_cloth", cloth, bounds);
  }

  /** Gives a cloth that has leashes the skinned position of each of your vertices, in world space, for the next step. */
  setClothSkin(cloth: ClothId, positions: ArrayLike<number>): void {
    this.call("set_cloth_skin", cloth, positions);
  }

  // Ragdolls.

  /** Adds a limp ragdoll, with its parts where `def.partsFromPose` put them. */
  addRagdoll(def: RagdollDef, parts: ArrayLike<number>, velocity?: Vec3Like): RagdollId {
    return this.call("add_ragdoll", def, parts, velocity);
  }

  removeRagdoll(ragdoll: RagdollId): void {
    this.call("remove_ragdoll", ragdoll);
  }

  /** Where its parts are, for `def.poseFromParts`. */
  ragdollParts(ragdoll: RagdollId): Float32Array {
    return this.call("ragdoll_parts", ragdoll);
  }

  /** Moves its parts there at once, and stops them. */
  setRagdollParts(ragdoll: RagdollId, parts: ArrayLike<number>): void {
    this.call("set_ragdoll_parts", ragdoll, parts);
  }

  /** The body of each part, to push or to join. */
  ragdollBodies(ragdoll: RagdollId): BodyId[] {
    return this.call("ragdoll_bodies", ragdoll);
  }

  /** Has its joints pull towards the angles between `targets`, with a strength from 0 (limp) to 1 (holds the pose). */
  driveRagdoll(ragdoll: RagdollId, targets: ArrayLike<number>, strength: number): void {
    this.call("drive_ragdoll", ragdoll, targets, strength);
  }

  // Deformables. The calls that draw one also take the rigid body of a fragment that became rubble.

  addSoftBody(def: SoftBodyDef): SoftBodyId {
    return this.call("add_soft_body", def);
  }

  /** Every deformable, apart from props that flex. */
  softBodies(): SoftBodyId[] {
    return this.call("soft_bodies");
  }

  /** Those that are awake, and so must be redrawn. */
  awakeSoftBodies(): SoftBodyId[] {
    return this.call("awake_soft_bodies");
  }

  /** The rigid bodies that stand for fragments of deformables. */
  softRubble(): BodyId[] {
    return this.call("soft_rubble");
  }

  /** Its tets and its outside. They change when it cracks. */
  softMesh(body: AnyBodyId): SoftMesh {
    return this.call("soft_mesh", body);
  }

  /** Where each vertex of that mesh is, in world space. */
  softPositions(body: AnyBodyId): Float32Array {
    return this.call("soft_positions", body);
  }

  /** The von Mises stress or the greatest tension in each tet, in Pa. */
  softStresses(body: AnyBodyId, measure: "vonMises" | "tension" = "vonMises"): Float32Array {
    return this.call("soft_stresses", body, measure);
  }

  /** Where the vertices of a finer mesh are, in world space. A fragment gives zeros for those that are not its own. */
  deform(body: AnyBodyId, embedding: Embedding): Vertices {
    return this.call("deform", body, embedding);
  }

  /** In N, throughout the next step. */
  applyVertexForce(body: SoftBodyId, vertex: number, force: Vec3Like): void {
    this.call("apply_vertex_force", body, vertex, force);
  }

  /** Moves a pinned vertex to a point in world space during the next step. */
  movePin(body: SoftBodyId, vertex: number, target: Vec3Like): void {
    this.call("move_pin", body, vertex, target);
  }

  addAttachment(def: AttachmentDef): AttachmentId {
    return this.call("add_attachment", def);
  }

  removeAttachment(attachment: AttachmentId): void {
    this.call("remove_attachment", attachment);
  }

  /** Moves the point of an attachment to the world, which drags the deformable after it. */
  moveAttachment(attachment: AttachmentId, point: Vec3Like): void {
    this.call("move_attachment", attachment, point);
  }

  /** With which it holds its deformable, in N. */
  attachmentForce(attachment: AttachmentId): Vec3 {
    return this.call("attachment_force", attachment);
  }

  // Queries. They see every change at once. Only `raycast`, `raycastBatch` and `bodiesIn` see deformables.

  /** The nearest surface along a ray. */
  raycast(origin: Vec3Like, direction: Vec3Like, filter?: RangedFilter): RayHit | undefined {
    return this.call("raycast", origin, direction, filter);
  }

  /** The same for many rays, each given as an origin and a direction in six numbers. */
  raycastBatch(rays: ArrayLike<number>, filter?: RangedFilter): RayHits {
    return this.call("raycast_batch", rays, filter);
  }

  /** Every surface that a ray crosses, on its way in and on its way out, nearest first. */
  raycastAll(origin: Vec3Like, direction: Vec3Like, filter?: RangedFilter): BodyPoint[] {
    return this.call("raycast_all", origin, direction, filter);
  }

  /** Moves a convex or compound shape along `travel`, without turning, to the first body in its way. */
  castShape(shape: Shape, start: TransformLike, travel: Vec3Like, filter?: Filter): ShapeHit | undefined {
    return this.call("cast_shape", shape, start, travel, filter);
  }

  /** The first touch of every body on the way, nearest first. */
  castShapeAll(shape: Shape, start: TransformLike, travel: Vec3Like, filter?: Filter): ShapeHit[] {
    return this.call("cast_shape_all", shape, start, travel, filter);
  }

  /** The nearest point of any body's surface. */
  closestPoint(point: Vec3Like, filter?: RangedFilter): BodyPoint | undefined {
    return this.call("closest_point", point, filter);
  }

  /** The point of any body that is nearest to a placed shape. */
  closestToShape(shape: Shape, place: TransformLike, filter?: RangedFilter): BodyPoint | undefined {
    return this.call("closest_to_shape", shape, place, filter);
  }

  /** The bodies that a placed shape overlaps. */
  overlaps(shape: Shape, place: TransformLike, filter?: Filter): BodyId[] {
    return this.call("overlaps", shape, place, filter);
  }

  /** The bodies whose bounds touch a box. */
  bodiesIn(bounds: Aabb<Vec3Like>): AnyBodyId[] {
    return this.call("bodies_in", bounds);
  }

  /** Where a body touches others, whether it is awake or asleep. */
  touches(body: BodyId): Touch[] {
    return this.call("touches", body);
  }
}
