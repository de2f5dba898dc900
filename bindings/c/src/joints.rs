//! Joints. Make a definition with one of the `kke_joint_def` calls, whose points and axes are in world space as the
//! bodies stand now, change what you like, and add it. To pin a body to the world, join it to a static one.

use crate::prelude::*;
use kke::{core, rigid};

/// A joint between two rigid bodies. When a prop breaks, each of its joints stays with the piece that it was on.
#[handle(rigid::JointId)]
struct JointId {
    world: WorldId,
}

/// What a joint lets its second body do, relative to the first. Its axis is the X of its frames.
#[choice(rigid::JointKind)]
enum JointKind {
    /// Nothing.
    Fixed,
    /// Turn in any way about the anchor.
    Ball,
    /// Turn about the axis.
    Hinge,
    /// Move along the axis.
    Slider,
    /// Anything that keeps the distance between the anchors within the limit.
    Distance,
    /// Anything, against a spring between the anchors.
    Spring,
    /// Move and turn within a range for each of the six axes of the first frame.
    SixAxis,
    /// Anything, while the two turn about their own axes in a fixed ratio.
    Gear,
    /// Anything that a rope over two wheels allows.
    Pulley,
    /// Anything. It only keeps the two from colliding.
    Filter,
}

/// What pulls a joint towards a position or a speed. Positions are metres or radians, as the joint moves.
#[value(rigid::Motor = rigid::Motor::to_position(0.0, 0.0))]
struct Motor {
    /// Where a hinge, a slider, a distance joint or one axis of a six-axis joint is pulled to.
    position: f32,
    /// Where a ball joint is pulled to: the second frame's rotation as seen from the first.
    rotation: Quat,
    /// The speed that it aims for.
    speed: f32,
    /// How quickly it pulls into place, in Hz, whatever the masses. At zero only the speed counts.
    hertz: f32,
    /// At 1 it arrives without overshoot.
    damping_ratio: f32,
    /// The most that it exerts, in N or N m.
    #[unbounded]
    max_force: f32,
}

/// A motor that holds a speed with at most `max_force`. At a speed of zero it is friction.
#[export]
fn kke_motor_at_speed(speed: f32, #[unbounded] max_force: f32) -> Result<Motor> {
    Ok(rigid::Motor::at_speed(speed, max_force).cast())
}

/// A motor that pulls a joint or one of its axes to a position, with any force that it takes.
#[export]
fn kke_motor_to_position(position: f32, hertz: f32) -> Result<Motor> {
    Ok(rigid::Motor::to_position(position, hertz).cast())
}

/// A motor that pulls a ball joint to a rotation, with any torque that it takes.
#[export]
fn kke_motor_to_rotation(rotation: Quat, hertz: f32) -> Result<Motor> {
    Ok(rigid::Motor::to_rotation(rotation.cast(), hertz).cast())
}

/// How far an axis may swing, in radians. The limit is an ellipse through these four angles.
#[value]
struct SwingLimit {
    about_y: Interval,
    about_z: Interval,
}

impl Cast<[[f32; 2]; 2]> for SwingLimit {
    fn cast(&self) -> [[f32; 2]; 2] {
        [self.about_y.cast(), self.about_z.cast()]
    }
}

impl Cast<SwingLimit> for [[f32; 2]; 2] {
    fn cast(&self) -> SwingLimit {
        SwingLimit { about_y: self[0].cast(), about_z: self[1].cast() }
    }
}

/// A range for each axis. Equal ends lock an axis, and infinite ones free it.
#[value]
struct AxisRanges {
    x: Interval,
    y: Interval,
    z: Interval,
}

impl Cast<[[f32; 2]; 3]> for AxisRanges {
    fn cast(&self) -> [[f32; 2]; 3] {
        [self.x.cast(), self.y.cast(), self.z.cast()]
    }
}

impl Cast<AxisRanges> for [[f32; 2]; 3] {
    fn cast(&self) -> AxisRanges {
        AxisRanges { x: self[0].cast(), y: self[1].cast(), z: self[2].cast() }
    }
}

/// A motor for each axis that has one. A locked axis ignores its motor.
#[value]
struct AxisMotors {
    x: Option<Motor>,
    y: Option<Motor>,
    z: Option<Motor>,
}

impl Cast<[Option<rigid::Motor>; 3]> for AxisMotors {
    fn cast(&self) -> [Option<rigid::Motor>; 3] {
        [(self.has_x, self.x), (self.has_y, self.y), (self.has_z, self.z)].map(|(has, motor)| has.then(|| motor.cast()))
    }
}

impl Cast<AxisMotors> for [Option<rigid::Motor>; 3] {
    fn cast(&self) -> AxisMotors {
        let [has_x, has_y, has_z] = self.map(|motor| motor.is_some());
        let [x, y, z] = self.map(|motor| motor.map(|motor| motor.cast()).unwrap_or_default());
        AxisMotors { has_x, x, has_y, y, has_z, z }
    }
}

/// What a joint needs.
#[def(rigid::JointDef = rigid::JointDef::fixed([core::BodyId::from_bits(0); 2], Vec3::ZERO))]
struct JointDef {
    kind: JointKind,
    #[apart]
    body_a: BodyId,
    #[apart]
    body_b: BodyId,
    /// Its anchor and axes on the first body. Angles and travel are zero where the two frames coincide.
    #[apart]
    frame_a: Transform,
    /// The same on the second.
    #[apart]
    frame_b: Transform,
    /// Whether each frame is given in its body's frame, and not in the world.
    frames_are_local: bool,
    /// Bounds a hinge's angle, a ball joint's twist, a slider's travel, a distance, or a pulley's rope.
    #[unbounded]
    limit: Option<Interval>,
    /// Bounds a ball joint's swing.
    swing_limit: Option<SwingLimit>,
    /// A six-axis joint's travel. Default: locked.
    #[unbounded]
    travel_ranges: AxisRanges,
    /// A six-axis joint's twist about X, and its swing about Y and Z. Default: locked.
    #[unbounded]
    turn_ranges: AxisRanges,
    /// How many times as fast a gear's second body turns, or how many times a pulley's second rope counts.
    ratio: f32,
    /// Where a pulley's rope leaves its wheel for the first body, in world space.
    #[apart]
    wheel_a: Vec3,
    /// The same for the second.
    #[apart]
    wheel_b: Vec3,
    /// For a ball joint, a hinge, a slider or a distance joint.
    motor: Option<Motor>,
    /// What drives a six-axis joint's travel.
    travel_motors: AxisMotors,
    /// What drives its twist and its swings. Only the twist can go round and round.
    turn_motors: AxisMotors,
    /// A spring's length at rest, in metres.
    rest_length: f32,
    /// A spring's stiffness, in N/m.
    stiffness: f32,
    /// A spring's damping, in N s/m.
    damping: f32,
    /// It breaks when it carries more over a step, in N. Default: infinite.
    #[unbounded]
    break_force: f32,
    /// The same in N m.
    #[unbounded]
    break_torque: f32,
    /// Whether the two bodies collide.
    collides: bool,
}

impl JointDef {
    fn new(world: WorldId, def: &rigid::JointDef) -> Self {
        let [body_a, body_b] = def.bodies.map(|body| BodyId::new(world, body));
        let ([frame_a, frame_b], [wheel_a, wheel_b]) = (def.frames.map(|frame| frame.cast()), def.wheels);
        Self { body_a, body_b, frame_a, frame_b, wheel_a, wheel_b, ..Self::mirror(def) }
    }

    fn within(&self, world: WorldId, physics: &kke::World) -> Result<rigid::JointDef> {
        let mut def = self.mirrored();
        def.bodies = pair(world, physics, [self.body_a, self.body_b])?;
        (def.frames, def.wheels) = ([self.frame_a.cast(), self.frame_b.cast()], [self.wheel_a, self.wheel_b]);
        Ok(def)
    }
}

fn pair(world: WorldId, physics: &kke::World, [a, b]: [BodyId; 2]) -> Result<[core::BodyId; 2]> {
    Ok([a.within(world, physics)?.rigid()?, b.within(world, physics)?.rigid()?])
}

fn define(a: BodyId, b: BodyId, make: impl FnOnce([core::BodyId; 2]) -> rigid::JointDef) -> Result<JointDef> {
    let def = make(pair(a.world, &*a.world.read()?, [a, b])?);
    def.validate()?;
    Ok(JointDef::new(a.world, &def))
}

/// Welds two bodies at a point.
#[export]
fn kke_joint_def_fixed(a: BodyId, b: BodyId, anchor: Vec3) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::fixed(bodies, anchor))
}

/// A ball joint at a point, with its twist axis.
#[export]
fn kke_joint_def_ball(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::ball(bodies, anchor, axis))
}

/// A hinge through a point, about an axis.
#[export]
fn kke_joint_def_hinge(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::hinge(bodies, anchor, axis))
}

/// A slider through a point, along an axis.
#[export]
fn kke_joint_def_slider(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::slider(bodies, anchor, axis))
}

/// A rod between two points. A limit from zero makes it a rope.
#[export]
fn kke_joint_def_distance(a: BodyId, b: BodyId, anchor_a: Vec3, anchor_b: Vec3) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::distance(bodies, [anchor_a, anchor_b]))
}

/// A spring at rest between two points, in N/m and N s/m.
#[export]
fn kke_joint_def_spring(
    a: BodyId,
    b: BodyId,
    anchor_a: Vec3,
    anchor_b: Vec3,
    stiffness: f32,
    damping: f32,
) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::spring(bodies, [anchor_a, anchor_b], stiffness, damping))
}

/// A joint at a frame with all six axes locked, until its ranges free some.
#[export]
fn kke_joint_def_six_axis(a: BodyId, b: BodyId, frame: Transform) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::six_axis(bodies, frame.cast()))
}

/// Gears two bodies that turn about these axes. Each also needs a hinge to something that does not turn.
#[export]
fn kke_joint_def_gear(a: BodyId, b: BodyId, axis_a: Vec3, axis_b: Vec3, ratio: f32) -> Result<JointDef> {
    define(a, b, |bodies| rigid::JointDef::gear(bodies, [axis_a, axis_b], ratio))
}

/// One end of a pulley's rope.
#[value]
struct PulleyEnd {
    body: BodyId,
    /// Where the rope is tied to it.
    anchor: Vec3,
    /// Where the rope leaves its wheel.
    wheel: Vec3,
}

/// A taut rope from one body over two fixed wheels to the other. Its second part counts `ratio` times.
#[export]
fn kke_joint_def_pulley(a: PulleyEnd, b: PulleyEnd, ratio: f32) -> Result<JointDef> {
    define(a.body, b.body, |bodies| rigid::JointDef::pulley(bodies, [a.anchor, b.anchor], [a.wheel, b.wheel], ratio))
}

/// Keeps two bodies from colliding with each other, and holds nothing.
#[export]
fn kke_joint_def_filter(a: BodyId, b: BodyId) -> Result<JointDef> {
    define(a, b, rigid::JointDef::filter)
}

/// Joins two bodies. To join a prop, give its piece's body.
#[export]
fn kke_world_add_joint(world: WorldId, def: &JointDef) -> Result<JointId> {
    let mut physics = world.write()?;
    let def = def.within(world, &physics)?;
    Ok(JointId::new(world, physics.add_joint(&def)?))
}

/// Every joint.
#[export]
fn kke_world_get_joints(world: WorldId, joints: &mut List<JointId>) -> Result {
    joints.fill(world.read()?.joints().map(|joint| JointId::new(world, joint)))
}

/// The joints of one rigid body.
#[export]
fn kke_body_get_joints(body: BodyId, joints: &mut List<JointId>) -> Result {
    joints.fill(body.world.read()?.joints_of(body.rigid()?)?.map(|joint| JointId::new(body.world, joint)))
}

/// Removes a joint.
#[export]
fn kke_joint_remove(joint: JointId) -> Result {
    Ok(joint.world.write()?.remove_joint(joint.handle())?)
}

/// Whether an id names a joint. One that is null or stale is no error here.
#[export]
fn kke_joint_is_valid(#[lenient] joint: JointId) -> Result<bool> {
    Ok(joint.world.read().is_ok_and(|world| world.joint(joint.handle()).is_ok()))
}

/// A joint's definition, with its frames made local.
#[export]
fn kke_joint_get_definition(joint: JointId) -> Result<JointDef> {
    Ok(JointDef::new(joint.world, joint.world.read()?.joint(joint.handle())?))
}

/// Redefines a joint, which keeps its id.
#[export]
fn kke_joint_set_definition(joint: JointId, def: &JointDef) -> Result {
    let mut physics = joint.world.write()?;
    let def = def.within(joint.world, &physics)?;
    Ok(physics.set_joint(joint.handle(), &def)?)
}

/// Replaces a joint's motor.
#[export]
fn kke_joint_set_motor(joint: JointId, motor: Motor) -> Result {
    Ok(joint.world.write()?.set_motor(joint.handle(), Some(motor.cast()))?)
}

/// Takes a joint's motor away.
#[export]
fn kke_joint_clear_motor(joint: JointId) -> Result {
    Ok(joint.world.write()?.set_motor(joint.handle(), None)?)
}

/// How a joint stands after the last step.
#[record(rigid::JointState)]
struct JointState {
    /// The first frame, in world space.
    #[apart]
    frame_a: Transform,
    /// The second.
    #[apart]
    frame_b: Transform,
    /// What the limit bounds: an angle or a twist in radians, or a travel or a length in metres.
    position: f32,
    /// How far the axis has swung about Y, in radians.
    #[apart]
    swing_y: f32,
    /// The same about Z.
    #[apart]
    swing_z: f32,
    /// What it exerted on the second body, in N.
    force: Vec3,
    /// The same about the anchor, in N m.
    torque: Vec3,
    /// Where the second frame is along the axes of the first: a six-axis joint's travel.
    #[apart]
    travel: Vec3,
    reserved: [u32; 6],
}

/// A joint's angle or travel, and what it carries.
#[export]
fn kke_joint_get_state(joint: JointId) -> Result<JointState> {
    let state = joint.world.read()?.joint_state(joint.handle())?;
    let ([frame_a, frame_b], [swing_y, swing_z]) = (state.frames.map(|frame| frame.cast()), state.swing);
    Ok(JointState { frame_a, frame_b, swing_y, swing_z, travel: state.travel(), ..JointState::mirror(&state) })
}
