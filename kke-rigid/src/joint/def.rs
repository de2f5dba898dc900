//! Describing a joint.

use kke_core::{BodyId, Error, Quat, Result, Transform, Vec3, check, math};
use std::f32::consts::{PI, TAU};

/// What a joint lets its second body do, relative to the first. Its axis is the X of its frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// Nothing.
    Fixed,
    /// Turn in any way about the anchor: twist about the axis, and swing the axis.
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

impl JointKind {
    /// Whether only the direct solver has its equations.
    pub(crate) fn needs_direct_solver(self) -> bool {
        matches!(self, Self::SixAxis | Self::Gear | Self::Pulley)
    }
}

/// What pulls a joint towards a position or a speed. Positions are metres or radians, as the joint moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// Where a hinge, a slider, a distance joint or one axis of a six-axis joint is pulled to.
    pub position: f32,
    /// Where a ball joint is pulled to: the second frame's rotation as seen from the first.
    pub rotation: Quat,
    /// The speed that it aims for, each second. A ball joint twists at it.
    pub speed: f32,
    /// How quickly it pulls into place, in Hz, whatever the masses. At zero only the speed counts.
    pub hertz: f32,
    /// At 1 it arrives without overshoot. Default: 1.
    pub damping_ratio: f32,
    /// The most that it exerts, in N or N·m.
    pub max_force: f32,
}

impl Motor {
    /// Holds a speed with at most `max_force`. At a speed of zero it is friction.
    pub fn at_speed(speed: f32, max_force: f32) -> Self {
        Self { position: 0.0, rotation: Quat::IDENTITY, speed, hertz: 0.0, damping_ratio: 1.0, max_force }
    }

    /// Pulls a joint or one of its axes to a position, with any force that it takes.
    pub fn to_position(position: f32, hertz: f32) -> Self {
        Self { position, hertz, ..Self::at_speed(0.0, f32::MAX) }
    }

    /// Pulls a ball joint to a rotation, with any torque that it takes.
    pub fn to_rotation(rotation: Quat, hertz: f32) -> Self {
        Self { rotation, ..Self::to_position(0.0, hertz) }
    }

    kke_core::setters! {
        with_speed => speed: f32,
        with_damping_ratio => damping_ratio: f32,
        with_max_force => max_force: f32,
    }

    /// Whether it sets anything moving, which friction does not.
    pub(crate) fn drives(&self) -> bool {
        self.speed != 0.0 || self.hertz > 0.0
    }

    fn validate(&self) -> Result<()> {
        check::finite("motor position", self.position)?;
        Transform::new(Vec3::ZERO, self.rotation).validate()?;
        check::finite("motor speed", self.speed)?;
        check::that("motor hertz", self.hertz, (0.0..=1e6).contains(&self.hertz), "from 0 to 1e6")?;
        check::that(
            "motor damping ratio",
            self.damping_ratio,
            (0.0..=1e6).contains(&self.damping_ratio),
            "from 0 to 1e6",
        )?;
        not_negative("motor force", self.max_force)
    }
}

/// Everything that a new joint needs. To pin a body to the world, join it to a static one.
///
/// ```
/// # use kke_rigid::*;
/// # let mut world = RigidWorld::default();
/// # let post = world.add_body(&BodyDef::fixed(Shape::sphere(0.1)))?;
/// # let door = world.add_body(&BodyDef::new(Shape::cuboid([0.4, 1.0, 0.02])).with_transform([0.5, 0.0, 0.0]))?;
/// let hinge = JointDef::hinge([post, door], Vec3::ZERO, Vec3::Y).with_limit([0.0, 1.6]).with_break_force(5e3);
/// world.add_joint(&hinge)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointDef {
    /// What it allows.
    pub kind: JointKind,
    /// The two bodies.
    pub bodies: [BodyId; 2],
    /// Its anchor and axes on each body. Angles and travel are zero where the two coincide.
    pub frames: [Transform; 2],
    /// Whether each frame is given in its body's frame, and not in the world as the bodies stand now.
    pub frames_are_local: bool,
    /// The least and most of a hinge's angle or a ball joint's twist, within ±π; a slider's travel; the distance
    /// between the anchors; or the length of a pulley's rope, of which only the most counts.
    pub limit: Option<[f32; 2]>,
    /// How far a ball joint's axis may swing about Y, and about Z, each from below zero to above. The limit is
    /// an ellipse through those four angles.
    pub swing_limit: Option<[[f32; 2]; 2]>,
    /// The least and most of a six-axis joint's travel along X, Y and Z. Equal ends lock an axis, and infinite ones free
    /// it. Default: locked.
    pub travel_ranges: [[f32; 2]; 3],
    /// The same for its twist about X and its swing about Y and Z, each within ±π or infinite.
    pub turn_ranges: [[f32; 2]; 3],
    /// What drives a six-axis joint's travel along X, Y and Z. A locked axis ignores its motor. Default: none.
    pub travel_motors: [Option<Motor>; 3],
    /// The same for its twist and its two swings.
    pub turn_motors: [Option<Motor>; 3],
    /// A gear's second body turns this many times as fast as its first, the other way. A pulley's second rope counts
    /// this many times. Default: 1.
    pub ratio: f32,
    /// Where a pulley's rope leaves its wheel for each body, in world space.
    pub wheels: [Vec3; 2],
    /// Default: none. Only ball joints, hinges, sliders and distance joints have one.
    pub motor: Option<Motor>,
    /// A spring's length at rest, in metres.
    pub rest_length: f32,
    /// A spring's stiffness, in N/m.
    pub stiffness: f32,
    /// A spring's damping, in N·s/m.
    pub damping: f32,
    /// It breaks when it carries more over a step, in N. Default: never.
    pub break_force: f32,
    /// It breaks when it carries more over a step, in N·m. Default: never.
    pub break_torque: f32,
    /// Whether the two bodies collide. Default: only across a distance joint, a spring or a pulley.
    pub collides: bool,
}

impl JointDef {
    /// A joint whose frames both lie at `frame`, in world space.
    pub fn new(kind: JointKind, bodies: [BodyId; 2], frame: impl Into<Transform>) -> Self {
        Self {
            kind,
            bodies,
            frames: [frame.into(); 2],
            frames_are_local: false,
            limit: None,
            swing_limit: None,
            travel_ranges: [[0.0; 2]; 3],
            turn_ranges: [[0.0; 2]; 3],
            travel_motors: [None; 3],
            turn_motors: [None; 3],
            ratio: 1.0,
            wheels: [Vec3::ZERO; 2],
            motor: None,
            rest_length: 0.0,
            stiffness: 0.0,
            damping: 0.0,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            collides: matches!(kind, JointKind::Distance | JointKind::Spring | JointKind::Pulley),
        }
    }

    /// Welds two bodies at a point in world space.
    pub fn fixed(bodies: [BodyId; 2], anchor: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Fixed, bodies, anchor.into())
    }

    /// A ball joint at a point, with its twist axis, in world space.
    pub fn ball(bodies: [BodyId; 2], anchor: impl Into<Vec3>, axis: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Ball, bodies, frame_along(anchor.into(), axis.into()))
    }

    /// A hinge through a point, about an axis, in world space.
    pub fn hinge(bodies: [BodyId; 2], anchor: impl Into<Vec3>, axis: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Hinge, bodies, frame_along(anchor.into(), axis.into()))
    }

    /// A slider through a point, along an axis, in world space.
    pub fn slider(bodies: [BodyId; 2], anchor: impl Into<Vec3>, axis: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Slider, bodies, frame_along(anchor.into(), axis.into()))
    }

    /// A rod between two points in world space. A limit from zero makes it a rope.
    pub fn distance(bodies: [BodyId; 2], anchors: [impl Into<Vec3>; 2]) -> Self {
        let frames = anchors.map(Transform::at);
        let limit = Some([frames[0].position.distance(frames[1].position); 2]);
        Self { frames, limit, ..Self::new(JointKind::Distance, bodies, Vec3::ZERO) }
    }

    /// A spring at rest between two points in world space, in N/m and N·s/m.
    pub fn spring(bodies: [BodyId; 2], anchors: [impl Into<Vec3>; 2], stiffness: f32, damping: f32) -> Self {
        let frames = anchors.map(Transform::at);
        let rest_length = frames[0].position.distance(frames[1].position);
        Self { frames, rest_length, stiffness, damping, ..Self::new(JointKind::Spring, bodies, Vec3::ZERO) }
    }

    /// A joint at a frame in world space with all six axes locked, until its ranges free some.
    pub fn six_axis(bodies: [BodyId; 2], frame: impl Into<Transform>) -> Self {
        Self::new(JointKind::SixAxis, bodies, frame)
    }

    /// Gears two bodies that turn about these axes in world space. Each also needs a hinge to something that does not turn.
    pub fn gear(bodies: [BodyId; 2], axes: [impl Into<Vec3>; 2], ratio: f32) -> Self {
        let frames = axes.map(|axis| frame_along(Vec3::ZERO, axis.into()));
        Self { frames, ratio, ..Self::new(JointKind::Gear, bodies, Vec3::ZERO) }
    }

    /// A taut rope from one anchor over two fixed wheels to the other, all in world space.
    pub fn pulley(
        bodies: [BodyId; 2],
        anchors: [impl Into<Vec3>; 2],
        wheels: [impl Into<Vec3>; 2],
        ratio: f32,
    ) -> Self {
        let (frames, wheels) = (anchors.map(Transform::at), wheels.map(Into::into));
        let length = frames[0].position.distance(wheels[0]) + ratio * frames[1].position.distance(wheels[1]);
        Self {
            frames,
            wheels,
            ratio,
            limit: Some([0.0, length.max(0.0)]),
            ..Self::new(JointKind::Pulley, bodies, Vec3::ZERO)
        }
    }

    /// Keeps two bodies from colliding with each other, and holds nothing.
    pub fn filter(bodies: [BodyId; 2]) -> Self {
        Self::new(JointKind::Filter, bodies, Vec3::ZERO)
    }

    /// Gives each frame in its own body's frame, so that the joint does not depend on where the bodies are now.
    #[must_use]
    pub fn with_local_frames(self, frames: [Transform; 2]) -> Self {
        Self { frames, frames_are_local: true, ..self }
    }

    kke_core::setters! {
        with_limit => limit: [f32; 2] as Some,
        with_swing_limit => swing_limit: [[f32; 2]; 2] as Some,
        with_travel_ranges => travel_ranges: [[f32; 2]; 3],
        with_turn_ranges => turn_ranges: [[f32; 2]; 3],
        with_travel_motors => travel_motors: [Option<Motor>; 3],
        with_turn_motors => turn_motors: [Option<Motor>; 3],
        with_motor => motor: Motor as Some,
        with_rest_length => rest_length: f32,
        with_break_force => break_force: f32,
        with_break_torque => break_torque: f32,
        with_collides => collides: bool,
    }

    /// Refuses what cannot be simulated.
    pub fn validate(&self) -> Result<()> {
        if self.bodies[0] == self.bodies[1] {
            return Err(Error::Invalid { what: "the joint", reason: "it joins a body to itself" });
        }
        self.frames.iter().try_for_each(Transform::validate)?;
        if let Some([low, high]) = self.limit {
            check::finite("the lower limit", low)?;
            check::that("the upper limit", high, high >= low, "at least the lower one")?;
            let (widest, turns) = (high.max(-low), matches!(self.kind, JointKind::Ball | JointKind::Hinge));
            check::that("an angle limit", widest, !turns || widest <= PI, "within ±π")?;
        }
        for [low, high] in self.swing_limit.into_iter().flatten() {
            check::that("a lower swing limit", low, (-PI..=0.0).contains(&low), "from -π to 0")?;
            check::that("an upper swing limit", high, (0.0..=PI).contains(&high), "from 0 to π")?;
        }
        self.travel_ranges.into_iter().try_for_each(|range| check_range(range, f32::MAX))?;
        self.turn_ranges.into_iter().try_for_each(|range| check_range(range, PI))?;
        check::that("the ratio", self.ratio, (1e-3..=1e3).contains(&self.ratio.abs()), "from 0.001 to 1000 in size")?;
        check::that("a pulley's ratio", self.ratio, self.kind != JointKind::Pulley || self.ratio > 0.0, "above zero")?;
        check::points("a pulley's wheel", &self.wheels)?;
        if self.kind == JointKind::SixAxis && self.motor.is_some() {
            let reason = "a six-axis joint has a motor for each axis, in `travel_motors` and `turn_motors`";
            return Err(Error::Invalid { what: "the motor", reason });
        }
        let motors = self.travel_motors.iter().chain(&self.turn_motors).chain([&self.motor]);
        motors.flatten().try_for_each(Motor::validate)?;
        check::non_negative("rest length", self.rest_length)?;
        check::non_negative("stiffness", self.stiffness)?;
        check::non_negative("damping", self.damping)?;
        not_negative("break force", self.break_force)?;
        not_negative("break torque", self.break_torque)
    }

    /// The range of one of a six-axis joint's axes, which are its three travels and then its three turns.
    pub(crate) fn range_of(&self, axis: usize) -> [f32; 2] {
        if axis < 3 { self.travel_ranges[axis] } else { self.turn_ranges[axis - 3] }
    }

    pub(crate) fn is_locked(&self, axis: usize) -> bool {
        self.range_of(axis)[0] == self.range_of(axis)[1]
    }

    /// The motor of that axis, unless it is locked.
    pub(crate) fn motor_of(&self, axis: usize) -> Option<&Motor> {
        let motor = if axis < 3 { &self.travel_motors[axis] } else { &self.turn_motors[axis - 3] };
        motor.as_ref().filter(|_| !self.is_locked(axis))
    }

    /// How far that axis is past its motor's target. A twist without limits goes the short way round.
    pub(crate) fn off_target(&self, axis: usize, position: f32, motor: &Motor) -> f32 {
        let error = position - motor.position;
        let goes_round = axis == 3 && self.turn_ranges[0].iter().all(|end| end.is_infinite());
        if goes_round { error - TAU * libm::floorf((error + PI) / TAU) } else { error }
    }
}

/// An axis of no length gives a frame that is refused.
fn frame_along(anchor: Vec3, axis: Vec3) -> Transform {
    Transform::new(anchor, axis.try_normalize().map_or(Quat::NAN, |axis| math::arc(Vec3::X, axis)))
}

/// Accepts ends within `widest` of zero, and infinite ones that free the axis.
fn check_range([low, high]: [f32; 2], widest: f32) -> Result<()> {
    for (end, free) in [(low, f32::NEG_INFINITY), (high, f32::INFINITY)] {
        if end != free {
            check::that("the end of a range", end, end.abs() <= widest, "within ±π for a turn")?;
            check::that("the end of a range", end, low <= high, "in order")?;
        }
    }
    Ok(())
}

/// Accepts infinity too.
fn not_negative(what: &'static str, value: f32) -> Result<()> {
    if value == f32::INFINITY { Ok(()) } else { check::non_negative(what, value) }
}
