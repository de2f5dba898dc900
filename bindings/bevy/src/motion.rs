//! Copying places and velocities between entities and the world, for every kind of thing.

use crate::changes::Dirty;
use crate::convert::{Pose, ToBevy, ToKke};
use crate::error::Reporter;
use crate::hierarchy::{Frame, Hierarchy};
use crate::interpolation::Easings;

use crate::{NoInterpolation, Physics, PhysicsError};
use bevy::prelude::*;
use kke::bridge::PieceId;
use kke::core::{AnyBody, BodyId, Motion, SoftBodyId, Velocity, math};

/// A kinematic body that is moved further than this in one step is teleported, and sweeps nothing aside. In metres.
const LONGEST_SWEEP: f32 = 1.0;
/// Poses that differ by less than this, in metres or in a quaternion's components, differ only by rounding.
const ROUNDING: f32 = 1e-5;

/// The velocity of the centre of mass, in m/s. Read it, or write it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct LinearVelocity(pub Vec3);

/// The spin about each of the world's axes, in rad/s. Read it, or write it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct AngularVelocity(pub Vec3);

/// What an entity's `Transform` follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Body(AnyBody),
    Piece(PieceId),
    /// The feet of the character that has this body. The rotation is the game's.
    Character(BodyId),
    /// The ground under this pelvis. The rotation is the game's.
    Ragdoll(BodyId),
    Marker,
    Wheel,
}

/// An entity's place and velocity when it last agreed with the world. Any difference from these is the game's doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub subject: Subject,
    /// Where the entity is in its subject's frame. A piece has its prop's frame, but its entity is at its centre.
    pub offset: kke::core::Vec3,
    pub local: Transform,
    pub parent: Option<Entity>,
    pub frame_above: Frame,
    pub velocity: Velocity,
    /// Whether it is a kinematic body that is on its way to where the game has put its `Transform`.
    pub is_steered: bool,
}

impl Placement {
    /// For an entity whose subject was just put where the entity is, at rest.
    pub fn new(subject: Subject, entity: Entity, hierarchy: &Hierarchy) -> Self {
        let parent = hierarchy.parents.get(entity).ok().map(ChildOf::parent);
        let unparented = Self::unparented(subject, hierarchy.local(entity), default());
        Self { parent, frame_above: hierarchy.frame_above(entity), ..unparented }
    }

    pub fn unparented(subject: Subject, local: Transform, offset: kke::core::Vec3) -> Self {
        let (frame_above, velocity) = (Frame::IDENTITY, Velocity::ZERO);
        Self { subject, offset, local, parent: None, frame_above, velocity, is_steered: false }
    }

    fn pose(&self) -> Pose {
        self.frame_above.child(&self.local).pose()
    }
}

/// The pose of a point of a frame.
pub(crate) fn shifted(pose: Pose, offset: kke::core::Vec3) -> Pose {
    if offset == default() { pose } else { Pose::new(pose.point(offset), pose.rotation) }
}

impl Physics {
    /// Where the world has an entity, and how it moves.
    fn motion_of(&self, entity: Entity) -> Option<(Pose, Velocity)> {
        let (world, placement) = (&self.world, self.links.placements.get(&entity)?);
        let upright = |position| Pose::new(position, placement.pose().rotation);
        let (pose, body) = match placement.subject {
            Subject::Body(body) => (world.transform(body).ok()?, Some(body)),
            Subject::Piece(piece) => {
                world.piece(piece).map(|it| (it.transform(), it.body().map(AnyBody::from))).ok()?
            }
            Subject::Marker => (world.marker_transform(self.links.markers.get(&entity)?.id).ok()?, None),
            Subject::Wheel => (self.wheel_pose(entity)?, None),
            Subject::Character(body) => (upright(self.links.characters.get(&entity)?.position()), Some(body.into())),
            Subject::Ragdoll(body) => (upright(self.links.ragdolls.get(&entity)?.foot(world)?), Some(body.into())),
        };
        Some((shifted(pose, placement.offset), body.and_then(|body| world.velocity(body).ok()).unwrap_or_default()))
    }

    /// Where an entity will be after a step at its present velocity.
    fn pose_ahead(&self, entity: Entity) -> Option<Pose> {
        let dt = self.step_length;
        let ((pose, velocity), placement) = (self.motion_of(entity)?, self.links.placements.get(&entity)?);
        if !matches!(placement.subject, Subject::Body(_) | Subject::Piece(_)) {
            return Some(pose);
        }
        let center = self.world.mass_properties(self.body(entity).ok()?).ok()?.center - placement.offset;
        let rotation = math::compose(math::exp(velocity.angular * dt), pose.rotation);
        Some(Pose::new(pose.point(center) + velocity.linear * dt - math::rotate(rotation, center), rotation))
    }

    /// The body of an entity that goes only where its `Transform` goes: a static one, or a kinematic one with no
    /// velocity of its own.
    fn passive_body(&self, entity: Entity) -> Option<(BodyId, Motion)> {
        let (link, placement) = (self.links.bodies.get(&entity)?, self.links.placements.get(&entity)?);
        let is_idle = link.motion() == Motion::Kinematic && placement.velocity == Velocity::ZERO;
        (is_idle || link.motion() == Motion::Static).then_some((link.id, link.motion()))
    }

    /// Sweeps a kinematic body to a pose in the next step, or else teleports a body there. Returns whether it sweeps.
    fn steer(&mut self, (body, motion): (BodyId, Motion), pose: Pose) -> Result<bool, PhysicsError> {
        let distance = self.world.transform(body)?.position.distance(pose.position);
        let sweeps = motion == Motion::Kinematic && self.is_stepping && distance < LONGEST_SWEEP;
        if sweeps { self.world.move_to(body, pose, self.step_length) } else { self.world.set_transform(body, pose) }?;
        Ok(sweeps)
    }

    fn teleport(&mut self, entity: Entity, placement: &Placement, from: Pose) -> Result<(), PhysicsError> {
        let (to, Self { world, links, .. }) = (placement.pose(), &mut *self);
        match placement.subject {
            Subject::Character(_) | Subject::Ragdoll(_) if to.position == from.position => {}
            Subject::Character(_) => world.teleport_character(&mut links.characters[&entity], to.position)?,
            Subject::Ragdoll(_) => links.ragdolls[&entity].shift(world, to.position - from.position)?,
            Subject::Marker => links.markers[&entity].shift(world, to)?,
            // It goes where its vehicle takes it.
            Subject::Wheel => {}
            Subject::Body(_) | Subject::Piece(_) => {
                let body = self.body(entity)?;
                self.world.set_transform(body, shifted(to, -placement.offset))?;
                self.note_moved(body);
            }
        }
        Ok(())
    }

    /// A prop and its heaviest piece are two entities with one body.
    pub(crate) fn note_moved(&mut self, body: AnyBody) {
        if let Some(part) = self.links.part_of(&self.world, body) {
            let is_collider = self.links.bodies.contains_key(&part.entity);
            self.links.moved.extend([part.entity, if is_collider { part.entity } else { part.owner }]);
        }
    }

    /// Whether physics may move an entity.
    fn is_mobile(&self, entity: Entity) -> bool {
        let is_static = self.links.bodies.get(&entity).is_some_and(|link| link.motion() == Motion::Static);
        !is_static && self.links.placements.contains_key(&entity)
    }
}

/// Moves what the game has moved.
pub(crate) fn push_poses(
    mut physics: ResMut<Physics>,
    (dirty, mut easings): (Res<Dirty>, ResMut<Easings>),
    (hierarchy, smooth): (Hierarchy, Query<Ref<Transform>, Without<NoInterpolation>>),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        let Some(&old) = physics.links.placements.get(&entity) else { continue };
        let carrier = hierarchy.parents.iter_ancestors(entity).find(|&ancestor| physics.is_mobile(ancestor));
        match carrier {
            Some(carrier) => physics.links.carried.insert(entity, carrier),
            None => physics.links.carried.swap_remove(&entity),
        };

        let Placement { local, parent, frame_above, .. } = Placement::new(old.subject, entity, &hierarchy);
        let mut new = Placement { local, parent, frame_above, ..old };
        let moved = match physics.passive_body(entity) {
            _ if new.pose() == old.pose() => Ok(false),
            Some(_) if carrier.is_some() && physics.is_stepping => Ok(false),
            Some(body) => physics.steer(body, new.pose()),
            None => physics.teleport(entity, &new, old.pose()).map(|()| false),
        };
        let Some(is_steered) = reporter.check(entity, moved) else {
            physics.links.moved.insert(entity);
            continue;
        };
        // What the game moves in every frame is smooth already.
        if is_steered && smooth.get(entity).is_ok_and(|transform| easings.is_from_fixed_loop(&transform)) {
            easings.start(entity, old.local, new.local);
        }
        new.is_steered = is_steered;
        physics.links.placements.insert(entity, new);
    }
}

pub(crate) fn push_velocities(
    mut physics: ResMut<Physics>,
    dirty: Res<Dirty>,
    changed: Query<Entity, Or<(Changed<LinearVelocity>, Changed<AngularVelocity>)>>,
    velocities: Query<(&LinearVelocity, &AngularVelocity)>,
    mut reporter: Reporter,
) {
    for entity in dirty.iter().copied().chain(&changed) {
        let (Some(placement), Ok((linear, angular))) = (physics.links.placements.get(&entity), velocities.get(entity))
        else {
            continue;
        };
        let (old, new) = (placement.velocity, Velocity::new(linear.to_kke(), angular.to_kke()));
        if new == old || !matches!(placement.subject, Subject::Body(_) | Subject::Piece(_)) {
            continue;
        }
        let pushed = physics.body(entity).and_then(|body| {
            // The half that the game left alone may have had an impulse since it was read.
            let now = physics.world.velocity(body)?;
            let linear = if new.linear == old.linear { now.linear } else { new.linear };
            let angular = if new.angular == old.angular { now.angular } else { new.angular };
            Ok(physics.world.set_velocity(body, Velocity::new(linear, angular))?)
        });
        match reporter.check(entity, pushed) {
            Some(()) => _ = physics.links.placements.entry(entity).and_modify(|placement| placement.velocity = new),
            None => _ = physics.links.moved.insert(entity),
        }
    }
}

/// Sends sensors, and other bodies that do not move by themselves, to where their carriers will be.
pub(crate) fn carry(mut physics: ResMut<Physics>, hierarchy: Hierarchy, mut reporter: Reporter) {
    for index in 0..physics.links.carried.len() {
        let Some((&entity, &nearest)) = physics.links.carried.get_index(index) else { continue };
        let Some(body) = physics.passive_body(entity) else { continue };
        let is_passenger = |entity: &Entity| physics.passive_body(*entity).is_some();
        let next = |carrier: &Entity| physics.links.carried.get(carrier).copied().filter(|_| is_passenger(carrier));
        let carrier = std::iter::successors(Some(nearest), next).last().unwrap_or(nearest);
        let (Some(ahead), Ok(now)) = (physics.pose_ahead(carrier), physics.world.transform(body.0)) else {
            continue;
        };
        let target = ahead * hierarchy.frame(carrier).pose().local_transform(&hierarchy.frame(entity).pose());
        if !now.position.abs_diff_eq(target.position, ROUNDING) || !now.rotation.abs_diff_eq(target.rotation, ROUNDING)
        {
            reporter.check(entity, physics.steer(body, target));
        }
    }
}

/// Lists what the step moved.
pub(crate) fn find_moved(
    mut physics: ResMut<Physics>,
    mut bodies: Local<Vec<AnyBody>>,
    mut awake: Local<Vec<SoftBodyId>>,
) {
    // A deformable that has just fallen asleep is no longer listed, but has moved.
    bodies.extend(awake.drain(..).map(AnyBody::from));
    awake.extend(physics.world.awake_soft_bodies().map(|(body, _)| body));
    bodies.extend(awake.iter().map(|&body| AnyBody::from(body)));
    bodies.extend(physics.world.moved_bodies().iter().map(|&body| AnyBody::from(body)));
    bodies.drain(..).for_each(|body| physics.note_moved(body));
}

/// Writes the places and velocities of what has moved.
pub(crate) fn pull(
    mut physics: ResMut<Physics>,
    mut easings: ResMut<Easings>,
    (mut transforms, parents): (Query<&mut Transform>, Query<&ChildOf>),
    (mut velocities, abrupt): (Query<(&mut LinearVelocity, &mut AngularVelocity)>, Query<(), With<NoInterpolation>>),
    mut entities: Local<Vec<Entity>>,
) {
    let physics = &mut *physics;
    // What moves freely under a parent that moves needs a new local transform even while it rests.
    physics.links.moved.extend(physics.links.carried.keys());
    entities.extend(physics.links.moved.drain(..));
    entities.sort_by_cached_key(|&entity| parents.iter_ancestors(entity).count());
    for entity in entities.drain(..) {
        let is_passenger = physics.links.carried.contains_key(&entity) && physics.passive_body(entity).is_some();
        let Some((pose, velocity)) = physics.motion_of(entity) else { continue };
        let frame_above = Frame::above(entity, &transforms.as_readonly(), &parents);
        let (Some(placement), Ok(mut transform)) =
            (physics.links.placements.get_mut(&entity), transforms.get_mut(entity))
        else {
            continue;
        };
        if is_passenger {
            placement.frame_above = frame_above;
            continue;
        }
        let mut local = frame_above.local(pose).with_scale(placement.local.scale);
        if std::mem::take(&mut placement.is_steered) || !local.is_finite() {
            continue;
        }
        if matches!(placement.subject, Subject::Character(_) | Subject::Ragdoll(_)) {
            local.rotation = placement.local.rotation;
        }
        if local != placement.local && !abrupt.contains(entity) {
            easings.start(entity, placement.local, local.with_scale(transform.scale));
        }
        transform.set_if_neq(local.with_scale(transform.scale));
        (placement.local, placement.frame_above) = (local, frame_above);
        if let Ok((mut linear, mut angular)) = velocities.get_mut(entity) {
            placement.velocity = velocity;
            linear.set_if_neq(LinearVelocity(velocity.linear.to_bevy()));
            angular.set_if_neq(AngularVelocity(velocity.angular.to_bevy()));
        }
    }
}
