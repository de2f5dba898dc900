//! Keeping vehicles as their components describe them, and their wheels' entities where the wheels are.

use super::{Vehicle, VehicleControls, Wheel, WheelCameOff};
use crate::changes::{Arrivals, Dirty};
use crate::convert::Pose;
use crate::error::{Reporter, announce};
use crate::hierarchy::{Frame, Hierarchy};
use crate::links::Part;
use crate::motion::{Placement, Subject};
use crate::{Physics, PhysicsError};
use bevy::ecs::entity::EntityIndexSet;
use bevy::prelude::*;
use kke::core::{AnyBody, BodyId};
use kke::rigid::{RigidEvent, VehicleId};

#[derive(Clone)]
pub(crate) struct VehicleLink {
    id: VehicleId,
    chassis: BodyId,
    vehicle: Vehicle,
    /// In kke's order, with those that have come off.
    wheels: Vec<Entity>,
}

#[derive(Clone, Copy)]
pub(crate) struct WheelLink {
    vehicle: Entity,
    wheel: Wheel,
    /// Where it was spawned: in the chassis's frame, and under its own parent.
    rest: (Pose, Transform),
    /// The body that it is, once it has come off.
    loose: Option<BodyId>,
}

/// Vehicles.
impl Physics {
    /// kke's view of a vehicle: its speed, gear and rpm, and each wheel's contact and slip, in the hierarchy's order.
    pub fn vehicle(&self, entity: Entity) -> Result<&kke::rigid::Vehicle, PhysicsError> {
        let link =
            self.links.vehicles.get(&entity).ok_or(PhysicsError::NotInWorld { entity, expected: "a vehicle" })?;
        Ok(self.world.vehicle(link.id)?)
    }

    /// Takes a wheel off its vehicle.
    pub fn detach_wheel(&mut self, wheel: Entity) -> Result<(), PhysicsError> {
        let (link, index) =
            self.seat(wheel).ok_or(PhysicsError::NotInWorld { entity: wheel, expected: "a fitted wheel" })?;
        let body = self.world.detach_wheel(link.id, index)?;
        self.set_loose(wheel, body);
        Ok(())
    }

    pub(crate) fn wheel_pose(&self, entity: Entity) -> Option<Pose> {
        let wheel = self.links.wheels.get(&entity)?;
        let pose = match (wheel.loose, self.seat(entity)) {
            (None, Some((link, index))) => {
                self.world.transform(link.chassis).ok()?
                    * self.world.vehicle(link.id).ok()?.wheel_transforms().nth(index)?
            }
            (body, _) => self.world.transform(body?).ok()?,
        };
        Some(pose * Pose::new([0.0; 3], wheel.rest.0.rotation))
    }

    fn seat(&self, entity: Entity) -> Option<(&VehicleLink, usize)> {
        let link = self.links.vehicles.get(&self.links.wheels.get(&entity).filter(|it| it.loose.is_none())?.vehicle)?;
        Some((link, link.wheels.iter().position(|&wheel| wheel == entity)?))
    }

    fn set_loose(&mut self, wheel: Entity, body: BodyId) {
        if let Some(link) = self.links.wheels.get_mut(&wheel) {
            link.loose = Some(body);
            self.links.parts.insert(body.into(), Part::whole(wheel));
            self.links.aliases.insert(wheel, body);
        }
    }

    fn set_vehicle(
        &mut self,
        (entity, vehicle): (Entity, &Vehicle),
        wheels: &[(Entity, Frame, Wheel)],
        hierarchy: &Hierarchy,
    ) -> Result<(), PhysicsError> {
        let chassis = self.rigid_body(entity)?;
        let fitted = wheels.iter().map(|&(wheel_entity, place, wheel)| {
            let old = self.links.wheels.get(&wheel_entity).filter(|old| old.vehicle == entity);
            let rest = old.map_or((place.pose(), hierarchy.local(wheel_entity)), |old| old.rest);
            (wheel_entity, WheelLink { vehicle: entity, wheel, rest, loose: old.and_then(|old| old.loose) })
        });
        let fitted = Vec::from_iter(fitted.filter(|(_, link)| link.loose.is_none()));
        let is_current = self.links.vehicles.get(&entity).is_some_and(|old| {
            let is_attached =
                self.world.vehicle(old.id).map_or(&[][..], |it| it.wheels()).iter().map(|it| it.is_attached);
            let seated = old.wheels.iter().zip(is_attached).filter(|it| it.1).map(|it| *it.0);
            let seated = seated.map(|wheel| (wheel, self.links.wheels.get(&wheel).map(|link| link.wheel)));
            (old.chassis, &old.vehicle) == (chassis, vehicle)
                && seated.eq(fitted.iter().map(|it| (it.0, Some(it.1.wheel))))
        });
        if is_current {
            return Ok(());
        }
        if fitted.is_empty() {
            self.remove_vehicle(entity);
            return Ok(());
        }
        let def =
            vehicle.def(chassis, fitted.iter().map(|(_, it)| it.wheel.with_position(it.rest.0.position)).collect());
        def.validate()?;
        self.remove_vehicle(entity);
        let (id, wheels) = (self.world.add_vehicle(&def)?, fitted.iter().map(|it| it.0).collect());
        self.links.vehicles.insert(entity, VehicleLink { id, chassis, vehicle: vehicle.clone(), wheels });
        for (wheel, link) in fitted {
            self.links.wheels.insert(wheel, link);
            self.links.placements.insert(wheel, Placement::new(Subject::Wheel, wheel, hierarchy));
            self.links.carried.insert(wheel, entity);
        }
        Ok(())
    }

    fn remove_vehicle(&mut self, entity: Entity) {
        self.links.vehicles.shift_remove(&entity).map(|link| self.world.remove_vehicle(link.id));
    }

    /// Puts the wheels of a vehicle that `is_kept` does not name back where they were spawned.
    fn remove_wheels(&mut self, vehicle: Entity, is_kept: impl Fn(Entity) -> bool, commands: &mut Commands) {
        let gone = self.links.wheels.extract_if(.., |&wheel, link| link.vehicle == vehicle && !is_kept(wheel));
        for (wheel, link) in Vec::from_iter(gone) {
            self.links.unplace(wheel, Subject::Wheel);
            commands.entity(wheel).try_insert(link.rest.1);
            if let Some(body) = link.loose {
                self.links.parts.remove(&AnyBody::from(body));
                self.links.aliases.remove(&wheel);
                self.world.remove_body(body).ok();
            }
        }
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, arrivals): (Res<Dirty>, Res<Arrivals>),
    (vehicles, wheels, hierarchy): (Query<&Vehicle>, Query<&Wheel>, Hierarchy),
    (mut commands, mut reporter): (Commands, Reporter),
) {
    let mut entities = EntityIndexSet::new();
    for &entity in dirty.iter() {
        entities.extend(physics.links.wheels.get(&entity).map(|link| link.vehicle));
        entities.extend(physics.links.vehicles.contains_key(&entity).then_some(entity));
        if wheels.contains(entity) || vehicles.contains(entity) {
            entities.extend(hierarchy.lineage(entity).find(|&above| vehicles.contains(above)));
        }
    }
    for entity in entities.into_iter().filter(|&entity| !arrivals.is_waiting(entity)) {
        let Ok(vehicle) = vehicles.get(entity) else {
            physics.remove_vehicle(entity);
            physics.remove_wheels(entity, |_| false, &mut commands);
            continue;
        };
        let family =
            hierarchy.walk(entity, Frame::stretched(hierarchy.frame(entity).stretch), |it| !vehicles.contains(it));
        let own = Vec::from_iter(
            family.into_iter().skip(1).filter_map(|(it, place)| Some((it, place, *wheels.get(it).ok()?))),
        );
        physics.remove_wheels(entity, |wheel| own.iter().any(|it| it.0 == wheel), &mut commands);
        reporter.check(entity, physics.set_vehicle((entity, vehicle), &own, &hierarchy));
    }
}

pub(crate) fn drive(mut physics: ResMut<Physics>, drivers: Query<&VehicleControls>, mut reporter: Reporter) {
    let Physics { world, links, .. } = &mut *physics;
    for (&entity, link) in links.vehicles.iter() {
        let controls = drivers.get(entity).copied().unwrap_or_default().0;
        if world.vehicle(link.id).is_ok_and(|vehicle| vehicle.controls() != controls) {
            reporter.check(entity, world.set_controls(link.id, controls));
        }
    }
}

pub(crate) fn follow_wheels(mut physics: ResMut<Physics>, mut commands: Commands) {
    let lost = physics.world.rigid_events().iter().filter_map(|event| {
        let &RigidEvent::WheelCameOff { vehicle, wheel, body, .. } = event else { return None };
        let (&entity, link) = physics.links.vehicles.iter().find(|(_, link)| link.id == vehicle)?;
        Some((WheelCameOff { entity, wheel: *link.wheels.get(wheel as usize)? }, body))
    });
    for (event, body) in Vec::from_iter(lost) {
        physics.set_loose(event.wheel, body);
        announce(&mut commands, event);
    }
}
