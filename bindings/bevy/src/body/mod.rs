//! Keeping rigid bodies as their components describe them.

pub(crate) mod components;
mod plan;

use crate::changes::{Arrivals, Dirty};
use crate::convert::ToKke;
use crate::error::Reporter;
use crate::hierarchy::Hierarchy;
use crate::links::Part;
use crate::motion::{Placement, Subject};
use crate::{Physics, PhysicsError, RigidBody, Sleeping};
use bevy::prelude::*;
use kke::core::{AnyBody, BodyDef, BodyId, Motion};
use plan::{Membership, Plan, Planner};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct BodyLink {
    pub id: BodyId,
    /// With the shape and the mass that were built.
    plan: Arc<Plan>,
    /// The collider that each part of a compound comes from.
    pub collider_of_part: Arc<[Entity]>,
}

impl BodyLink {
    pub fn motion(&self) -> Motion {
        self.plan.def.motion
    }

    pub fn reports_contacts(&self) -> bool {
        self.plan.def.reports_contacts
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, mut arrivals): (Res<Dirty>, ResMut<Arrivals>),
    planner: Planner,
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        let Some(Membership::Own { motion, owner }) = reporter.check(entity, planner.membership(entity)) else {
            physics.remove_body(entity);
            continue;
        };
        let members = planner.members(entity);
        let is_new = !physics.links.bodies.contains_key(&entity);
        let must_wait = is_new && matches!(motion, Motion::Dynamic | Motion::Inactive) && !arrivals.admit(entity);
        if members.iter().any(|&(member, _)| arrivals.is_waiting(member)) {
            arrivals.wait_for(entity);
        } else if !must_wait
            && let Some(Some(plan)) = reporter.check(entity, planner.plan(entity, (motion, owner), &members))
        {
            reporter.check(entity, physics.set_body(entity, plan, &planner.hierarchy));
        }
    }
}

impl Physics {
    fn set_body(&mut self, entity: Entity, mut plan: Plan, hierarchy: &Hierarchy) -> Result<(), PhysicsError> {
        let old = self.links.bodies.get(&entity).cloned();
        let same_solid = old.as_ref().filter(|old| old.plan.solid == plan.solid && old.motion() == plan.def.motion);
        let collider_of_part = if let Some(old) = same_solid {
            (plan.def.shape, plan.def.mass) = (old.plan.def.shape.clone(), old.plan.def.mass);
            old.collider_of_part.clone()
        } else {
            let (shape, mass, colliders) = plan.solid.build(plan.def.motion)?;
            (plan.def.shape, plan.def.mass) = (shape, Some(mass).filter(|mass| mass.mass > 0.0));
            colliders.into()
        };
        plan.def.validate()?;

        let fixed_at_birth = |def: &BodyDef| (def.sensor, def.can_sleep, def.rolling_resistance);
        let kept = old.filter(|old| fixed_at_birth(&old.plan.def) == fixed_at_birth(&plan.def));
        let id = match &kept {
            Some(old) => self.change_body(entity, old, &plan).map(|()| old.id)?,
            None => {
                let id = self.world.add_body(&plan.def)?;
                self.remove_body(entity);
                self.links.placements.insert(entity, Placement::new(Subject::Body(id.into()), entity, hierarchy));
                id
            }
        };
        let before = kept.as_ref().map_or((Vec3::ZERO, None), |old| (old.plan.surface_velocity, old.plan.one_way));
        let (surface_velocity, one_way) = (plan.surface_velocity, plan.one_way);

        let is_reshaped = kept.as_ref().is_none_or(|old| old.plan.solid != plan.solid);
        let triangles = plan.solid.triangles.clone().filter(|_| is_reshaped);

        kept.inspect(|old| self.forget_colliders(old));
        self.links.parts.insert(id.into(), Part { entity, owner: plan.owner });
        self.links.aliases.extend(plan.solid.colliders.iter().map(|collider| (collider.entity, id)));
        self.links.bodies.insert(entity, BodyLink { id, plan: Arc::new(plan), collider_of_part });
        if surface_velocity != before.0 {
            self.world.set_surface_velocity(id, surface_velocity.to_kke())?;
        }
        if one_way != before.1 {
            self.world.set_one_way(id, one_way.map(Vec3::to_kke))?;
        }
        Ok(triangles.map_or(Ok(()), |triangles| triangles.apply(&mut self.world, id))?)
    }

    /// Makes only the calls that change something, since each wakes the body.
    fn change_body(&mut self, entity: Entity, link: &BodyLink, plan: &Plan) -> kke::core::Result<()> {
        let (world, id, old, new) = (&mut self.world, link.id, &link.plan.def, &plan.def);
        let is_reshaped = link.plan.solid != plan.solid;
        // Triangles are refused on a dynamic body, so it stops being one before, and starts after.
        if is_reshaped && new.motion != old.motion {
            world.set_motion(id, Motion::Kinematic)?;
        }
        if is_reshaped {
            world.set_shape(id, new.shape.clone(), new.mass_properties())?;
        }
        if new.motion != old.motion {
            world.set_motion(id, new.motion)?;
            let velocity = world.velocity(id)?;
            self.links.placements.entry(entity).and_modify(|placement| placement.velocity = velocity);
            self.links.moved.insert(entity);
        }
        if new.material != old.material {
            world.set_material(id, new.material)?;
        }
        if new.groups != old.groups {
            world.set_groups(id, new.groups)?;
        }
        if new.reports_contacts != old.reports_contacts {
            world.set_reports_contacts(id, new.reports_contacts)?;
        }
        if new.locked_axes != old.locked_axes {
            world.set_locked_axes(id, new.locked_axes)?;
        }
        if new.gravity_scale != old.gravity_scale {
            world.set_gravity_scale(id, new.gravity_scale)?;
        }
        if (new.linear_damping, new.angular_damping) != (old.linear_damping, old.angular_damping) {
            world.set_damping(id, new.linear_damping, new.angular_damping)?;
        }
        if new.asleep != old.asleep {
            if new.asleep { world.put_to_sleep(id) } else { world.wake(id) }?;
            self.links.moved.insert(entity);
        }
        Ok(())
    }

    fn remove_body(&mut self, entity: Entity) {
        let Some(link) = self.links.bodies.remove(&entity) else { return };
        self.forget_colliders(&link);
        self.links.parts.remove(&AnyBody::from(link.id));
        self.links.unplace(entity, Subject::Body(link.id.into()));
        self.world.remove_body(link.id).ok();
    }

    fn forget_colliders(&mut self, link: &BodyLink) {
        for collider in &link.plan.solid.colliders {
            // Another body may have taken it over in this step.
            if self.links.aliases.get(&collider.entity) == Some(&link.id) {
                self.links.aliases.remove(&collider.entity);
            }
        }
    }
}

/// Shows which bodies have fallen asleep, woken or been activated.
pub(crate) fn pull(
    mut physics: ResMut<Physics>,
    mut bodies: Query<(&mut RigidBody, Has<Sleeping>)>,
    mut commands: Commands,
) {
    let Physics { world, links, .. } = &mut *physics;
    for &entity in &links.moved {
        let (Some(link), Ok((mut body, is_marked))) = (links.bodies.get_mut(&entity), bodies.get_mut(entity)) else {
            continue;
        };
        let Ok(state) = world.state(link.id) else { continue };
        let is_asleep = state.motion == Motion::Dynamic && !state.awake;
        if (link.motion(), link.plan.def.asleep) != (state.motion, is_asleep) {
            let def = &mut Arc::make_mut(&mut link.plan).def;
            (def.motion, def.asleep) = (state.motion, is_asleep);
        }
        match (*body, state.motion) {
            (RigidBody::Inactive, Motion::Dynamic) => *body = RigidBody::Dynamic,
            (RigidBody::Dynamic, Motion::Inactive) => *body = RigidBody::Inactive,
            _ => {}
        }
        match (is_marked, is_asleep) {
            (false, true) => _ = commands.entity(entity).try_insert(Sleeping),
            (true, false) => _ = commands.entity(entity).try_remove::<Sleeping>(),
            _ => {}
        }
    }
}
