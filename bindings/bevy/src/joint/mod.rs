//! Joints between rigid bodies.

mod joining;

pub(crate) use joining::{JointLink, announce_breaks, plugin, push, remark_breaks};

use crate::convert::setters;
use bevy::prelude::*;
use kke::rigid::{JointKind, Motor};

/// Where a joint is fixed to each of its bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchors {
    /// A rod, a rope, a spring or a pulley runs between the origins of the two. Any other joint is at the second's.
    Origins,
    /// Points in world space, as the bodies stand when they are joined.
    World([Vec3; 2]),
    /// Points in metres from each body's origin, along its own axes.
    Local([Vec3; 2]),
}

/// Ties two bodies, props or pieces together. It may be on an entity of its own. To fix a thing to the level, join it
/// to a static body.
///
/// Angles and travel count from where the bodies stand when they are joined. That stays so when a limit or a motor
/// changes. When a prop breaks, the joint stays with the piece that it was fixed to.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone)]
#[non_exhaustive]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The two entities.
    #[entities]
    pub bodies: [Entity; 2],
    /// Default: [`Anchors::Origins`].
    pub anchors: Anchors,
    /// What it turns about or slides along, in the first body's own axes. A gear's second wheel turns about the same
    /// direction in its own.
    pub axis: Vec3,
    /// The least and most of its angle, twist, travel or length. A rod keeps the length that it started with.
    pub limit: Option<[f32; 2]>,
    /// How far a ball joint's axis may swing each way, about the two axes across it.
    pub swing_limit: Option<[[f32; 2]; 2]>,
    /// A six-axis joint's travel along X, Y and Z. Equal ends lock an axis, and infinite ones free it. Default: locked.
    pub travel_ranges: [[f32; 2]; 3],
    /// The same for its turns.
    pub turn_ranges: [[f32; 2]; 3],
    /// How many times as fast a gear's second wheel turns, or how many times a pulley's second rope counts.
    pub ratio: f32,
    /// Where a pulley's rope leaves its wheel for each body, in world space.
    pub wheels: [Vec3; 2],
    /// What drives a ball joint, a hinge, a slider or a distance joint.
    pub motor: Option<Motor>,
    /// What drives a six-axis joint's travel along X, Y and Z. A locked axis ignores its motor.
    pub travel_motors: [Option<Motor>; 3],
    /// The same for its turns.
    pub turn_motors: [Option<Motor>; 3],
    /// A spring's length at rest, in metres. Default: the length that it started with.
    pub rest_length: Option<f32>,
    /// A spring's stiffness, in N/m.
    pub stiffness: f32,
    /// A spring's damping, in N·s/m.
    pub damping: f32,
    /// It breaks when it carries more, in N. Default: never.
    pub break_force: f32,
    /// It breaks when it carries more, in N·m. Default: never.
    pub break_torque: f32,
    /// Whether the two bodies collide. Default: only across a rod, a rope, a spring or a pulley.
    pub collides: Option<bool>,
}

impl Joint {
    /// A joint of any kind, along X.
    pub fn new(kind: JointKind, first: Entity, second: Entity) -> Self {
        let (limit, swing_limit, travel_ranges, turn_ranges, wheels, motor, rest_length, collides) = default();
        Self {
            kind,
            bodies: [first, second],
            anchors: Anchors::Origins,
            axis: Vec3::X,
            limit,
            swing_limit,
            travel_ranges,
            turn_ranges,
            ratio: 1.0,
            wheels,
            motor,
            travel_motors: [None; 3],
            turn_motors: [None; 3],
            rest_length,
            stiffness: 0.0,
            damping: 0.0,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            collides,
        }
    }

    /// Welds two bodies as they stand.
    pub fn fixed(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Fixed, first, second)
    }

    /// Lets the second turn in any way.
    pub fn ball(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Ball, first, second)
    }

    /// Lets the second turn about an axis of the first.
    pub fn hinge(first: Entity, second: Entity, axis: Vec3) -> Self {
        Self::new(JointKind::Hinge, first, second).with_axis(axis)
    }

    /// Lets the second move along an axis of the first.
    pub fn slider(first: Entity, second: Entity, axis: Vec3) -> Self {
        Self::new(JointKind::Slider, first, second).with_axis(axis)
    }

    /// A rod, as long as the anchors are apart.
    pub fn distance(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Distance, first, second)
    }

    /// A rope of `length` metres.
    pub fn rope(first: Entity, second: Entity, length: f32) -> Self {
        Self::distance(first, second).with_limit([0.0, length])
    }

    /// A spring, in N/m and N·s/m.
    pub fn spring(first: Entity, second: Entity, stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping, ..Self::new(JointKind::Spring, first, second) }
    }

    /// Locks all six axes of the first body, until its ranges free some.
    pub fn six_axis(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::SixAxis, first, second)
    }

    /// Gears two wheels, each of which also needs a hinge.
    pub fn gear(first: Entity, second: Entity, axis: Vec3, ratio: f32) -> Self {
        Self { axis, ratio, ..Self::new(JointKind::Gear, first, second) }
    }

    /// A taut rope over two fixed wheels, which are in world space.
    pub fn pulley(first: Entity, second: Entity, wheels: [Vec3; 2], ratio: f32) -> Self {
        Self { wheels, ratio, ..Self::new(JointKind::Pulley, first, second) }
    }

    /// Only keeps the two from colliding.
    pub fn filter(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Filter, first, second)
    }

    /// Fixes it to both bodies at one point in world space.
    #[must_use]
    pub fn with_anchor(self, point: Vec3) -> Self {
        self.with_anchors(Anchors::World([point; 2]))
    }

    /// Fixes it to a point of each body.
    #[must_use]
    pub fn with_local_anchors(self, on_first: Vec3, on_second: Vec3) -> Self {
        self.with_anchors(Anchors::Local([on_first, on_second]))
    }

    setters! {
        with_anchors => anchors: Anchors,
        with_axis => axis: Vec3,
        with_limit => limit: [f32; 2] as Some,
        with_swing_limit => swing_limit: [[f32; 2]; 2] as Some,
        with_travel_ranges => travel_ranges: [[f32; 2]; 3],
        with_turn_ranges => turn_ranges: [[f32; 2]; 3],
        with_motor => motor: Motor as Some,
        with_travel_motors => travel_motors: [Option<Motor>; 3],
        with_turn_motors => turn_motors: [Option<Motor>; 3],
        with_rest_length => rest_length: f32 as Some,
        with_break_force => break_force: f32,
        with_break_torque => break_torque: f32,
        with_collides => collides: bool as Some,
    }
}

/// Marks a [`Joint`] that has broken, and holds nothing. Remove it to mend the joint, or insert it to let go.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct JointBroken;

/// A joint was overloaded, and is now [`JointBroken`]. It is a message and an entity event.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JointBroke {
    /// The entity that has the [`Joint`].
    pub entity: Entity,
    /// The two that it held.
    pub bodies: [Entity; 2],
}
