//! Joints between rigid bodies.

use crate::changes::{Arrivals, Dirty};
use crate::convert::{Pose, ToKke, setters};
use crate::error::{Reporter, announce};
use crate::hierarchy::Hierarchy;
use crate::{Physics, PhysicsError};
use bevy::ecs::entity::EntityIndexSet;
use bevy::prelude::*;
use kke::core::{BodyId, math};
use kke::rigid::{JointDef, JointId, JointKind, JointState, Motor, RigidEvent};
use std::sync::Arc;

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
        with_rest_length => rest_length: f32 as Some,
        with_break_force => break_force: f32,
        with_break_torque => break_torque: f32,
        with_collides => collides: bool as Some,
    }

    /// The fields that decide where its frames are.
    fn seating(&self) -> impl PartialEq + use<> {
        (self.kind, self.bodies, self.anchors, self.axis, self.wheels)
    }

    /// kke's joint with nothing but its frames and natural length, for entities that stand at `poses`.
    fn seated(&self, bodies: [BodyId; 2], poses: [Pose; 2]) -> Result<JointDef, PhysicsError> {
        let spans = matches!(self.kind, JointKind::Distance | JointKind::Spring | JointKind::Pulley);
        let points = match self.anchors {
            Anchors::Origins => [poses[usize::from(!spans)].position, poses[1].position],
            Anchors::World(points) => points.map(Vec3::to_kke),
            Anchors::Local(points) => [0, 1].map(|side| poses[side].point(points[side].to_kke())),
        };
        let axis =
            self.axis.try_normalize().ok_or(PhysicsError::Unsupported("a joint's axis must have a direction"))?;
        let mut def = match self.kind {
            JointKind::Distance => JointDef::distance(bodies, points),
            JointKind::Spring => JointDef::spring(bodies, points, 0.0, 0.0),
            JointKind::Pulley => JointDef::pulley(bodies, points, self.wheels.map(Vec3::to_kke), self.ratio),
            kind => JointDef::new(kind, bodies, Pose::IDENTITY),
        };
        def.frames = [0, 1].map(|side| {
            let body = poses[if self.kind == JointKind::Gear { side } else { 0 }];
            Pose::new(points[side], math::compose(body.rotation, math::arc(kke::core::Vec3::X, axis.to_kke())))
        });
        Ok(def)
    }

    /// `seated` with the settings that may change.
    fn tuned(&self, seated: &JointDef) -> JointDef {
        let mut def = *seated;
        (def.limit, def.swing_limit) = (self.limit.or(def.limit), self.swing_limit);
        (def.travel_ranges, def.turn_ranges, def.ratio) = (self.travel_ranges, self.turn_ranges, self.ratio);
        (def.motor, def.rest_length) = (self.motor, self.rest_length.unwrap_or(def.rest_length));
        (def.stiffness, def.damping) = (self.stiffness, self.damping);
        (def.break_force, def.break_torque) = (self.break_force, self.break_torque);
        def.with_collides(self.collides.unwrap_or(def.collides))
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

#[derive(Clone)]
pub(crate) struct JointLink {
    /// `None` while it is broken.
    id: Option<JointId>,
    /// The component, and what `Joint::seated` gave, with local frames.
    made: Arc<(Joint, JointDef)>,
}

impl Physics {
    /// A joint's angle or travel, and the force and torque that it carries.
    pub fn joint_state(&self, entity: Entity) -> Result<JointState, PhysicsError> {
        let id = self.links.joints.get(&entity).and_then(|link| link.id);
        id.and_then(|id| self.world.joint_state(id).ok())
            .ok_or(PhysicsError::NotInWorld { entity, expected: "a joint" })
    }

    fn rigid_body(&self, entity: Entity) -> Result<BodyId, PhysicsError> {
        let of_piece = self.piece(entity).ok().and_then(|piece| piece.body());
        let body = of_piece.or_else(|| self.body(entity).ok()?.rigid());
        body.ok_or(PhysicsError::NotInWorld { entity, expected: "a rigid body" })
    }

    fn set_joint(&mut self, entity: Entity, joint: &Joint, hierarchy: &Hierarchy) -> Result<(), PhysicsError> {
        let old = self.links.joints.get(&entity).cloned();
        let kept = old.as_ref().filter(|old| old.made.0.seating() == joint.seating());
        let bodies = match (joint.bodies.map(|body| self.rigid_body(body)), kept) {
            ([Ok(first), Ok(second)], _) => [first, second],
            // A body has gone and taken the joint with it, or a prop has left it to a piece.
            (_, Some(old)) => old.made.1.bodies,
            ([Err(error), _] | [_, Err(error)], None) => return Err(error),
        };
        let mut seated = match kept {
            Some(old) => old.made.1,
            None => {
                let def = joint.seated(bodies, joint.bodies.map(|body| hierarchy.frame(body).pose()))?;
                let places = [self.world.transform(bodies[0])?, self.world.transform(bodies[1])?];
                def.with_local_frames([0, 1].map(|side| places[side].local_transform(&def.frames[side])))
            }
        };
        let same_bodies = std::mem::replace(&mut seated.bodies, bodies) == bodies;
        let id = match kept.and_then(|old| old.id.zip(Some(&old.made.0))).filter(|_| same_bodies) {
            Some((_, before)) if before == joint => return Ok(()),
            Some((id, _)) => {
                if let Ok(holding) = self.world.joint(id).map(|def| def.bodies) {
                    let mut def = joint.tuned(&seated);
                    def.bodies = holding;
                    self.world.set_joint(id, &def)?;
                }
                id
            }
            None => {
                let id = self.world.add_joint(&joint.tuned(&seated))?;
                old.and_then(|old| old.id).map(|old| self.world.remove_joint(old));
                id
            }
        };
        self.links.joints.insert(entity, JointLink { id: Some(id), made: Arc::new((joint.clone(), seated)) });
        Ok(())
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<JointBroke>();
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, arrivals): (Res<Dirty>, Res<Arrivals>),
    (joints, hierarchy): (Query<(Entity, &Joint, Has<JointBroken>)>, Hierarchy),
    mut reporter: Reporter,
) {
    if dirty.is_empty() {
        return;
    }
    let mut entities = EntityIndexSet::from_iter(dirty.iter().copied());
    entities
        .extend(joints.iter().filter(|(_, joint, _)| joint.bodies.iter().any(|it| dirty.contains(it))).map(|it| it.0));
    for entity in entities {
        let Physics { world, links, .. } = &mut *physics;
        match joints.get(entity) {
            Err(_) => _ = links.joints.remove(&entity).and_then(|link| link.id).map(|id| world.remove_joint(id)),
            Ok((.., true)) => {
                _ = links.joints.get_mut(&entity).and_then(|it| it.id.take()).map(|id| world.remove_joint(id))
            }
            Ok((_, joint, false)) if joint.bodies.iter().any(|&body| arrivals.is_waiting(body)) => {}
            Ok((_, joint, false)) => _ = reporter.check(entity, physics.set_joint(entity, joint, &hierarchy)),
        }
    }
}

pub(crate) fn announce_breaks(mut physics: ResMut<Physics>, mut commands: Commands) {
    let Physics { world, links, .. } = &mut *physics;
    for event in world.rigid_events() {
        if let RigidEvent::JointBroke { joint, .. } = *event
            && let Some((&entity, link)) = links.joints.iter_mut().find(|(_, link)| link.id == Some(joint))
        {
            link.id = None;
            commands.entity(entity).try_insert(JointBroken);
            announce(&mut commands, JointBroke { entity, bodies: link.made.0.bodies });
        }
    }
}

/// Marks exactly the joints that are broken in the world.
pub(crate) fn remark_breaks(
    physics: Res<Physics>,
    joints: Query<(Entity, Has<JointBroken>), With<Joint>>,
    mut commands: Commands,
) {
    for (entity, is_marked) in &joints {
        match (is_marked, physics.links.joints.get(&entity).map(|link| link.id.is_none())) {
            (false, Some(true)) => _ = commands.entity(entity).insert(JointBroken),
            (true, Some(false)) => _ = commands.entity(entity).remove::<JointBroken>(),
            _ => {}
        }
    }
}
