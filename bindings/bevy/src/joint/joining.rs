//! Keeping joints as their components describe them.

use super::{Anchors, Joint, JointBroke, JointBroken};
use crate::changes::{Arrivals, Dirty};
use crate::convert::{Pose, ToKke};
use crate::error::{Reporter, announce};
use crate::hierarchy::Hierarchy;
use crate::{Physics, PhysicsError};
use bevy::ecs::entity::EntityIndexSet;
use bevy::prelude::*;
use kke::core::{BodyId, math};
use kke::rigid::{JointDef, JointId, JointKind, JointState, RigidEvent};
use std::sync::Arc;

impl Joint {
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
        (def.travel_motors, def.turn_motors) = (self.travel_motors, self.turn_motors);
        (def.stiffness, def.damping) = (self.stiffness, self.damping);
        (def.break_force, def.break_torque) = (self.break_force, self.break_torque);
        def.with_collides(self.collides.unwrap_or(def.collides))
    }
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

    pub(crate) fn rigid_body(&self, entity: Entity) -> Result<BodyId, PhysicsError> {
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
