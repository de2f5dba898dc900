//! A world's water, and what it does in a step.

use super::def::{Water, WaterId};
use super::immersion::Immersion;
use crate::PieceState;
use crate::props::store::Store;
use kke_core::{Aabb, Arena, BodyId, Groups, Motion, Result, RigidHost, SoftBodyId, Vec3, Velocity, math};
use kke_fem::SoftWorld;

/// A budget of corners leaves a collider smaller than its piece, but not by more than this factor.
const MOST_SOLID: f32 = 2.0;
/// What floats is kept awake while it rises or sinks faster than this, in m/s.
const BOBBING_SPEED: f32 = 0.004;
/// Debris takes up the speed of the current at this rate, in 1/s.
const DEBRIS_DRAG: f32 = 8.0;
/// Debris floats as if it were at least this thick, in metres, so that a step can follow its bobbing.
const DEBRIS_THICKNESS: f32 = 0.03;

#[derive(Clone, Debug, Default)]
pub(crate) struct Waters {
    pub volumes: Arena<WaterId, Water>,
    pub buffers: Buffers,
}

/// What a step reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    bodies: Vec<BodyId>,
    deformables: Vec<SoftBodyId>,
    positions: Vec<Vec3>,
}

impl Waters {
    /// Pushes on all that is awake and wet, for the step that is about to be made.
    pub fn push(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, store: &mut Store, dt: f32) {
        let Some(up) = (-host.gravity()).try_normalize().filter(|_| !self.volumes.is_empty()) else { return };
        let mut buffers = std::mem::take(&mut self.buffers);
        buffers.bodies.clear();
        host.awake_bodies(&mut buffers.bodies);
        for &body in &buffers.bodies {
            self.push_body(host, store, body, up, dt);
        }
        buffers.deformables.clear();
        buffers.deformables.extend(soft.awake_bodies().filter(|(_, body)| !body.is_pinned()).map(|(id, _)| id));
        for &id in &buffers.deformables {
            self.push_deformable(soft, id, &mut buffers.positions, up, dt);
        }
        self.buffers = buffers;
        self.push_debris(store, host.gravity(), up, dt);
    }

    /// The water around something, by the place of its middle. Where volumes overlap, the highest level counts.
    pub fn around(&self, bounds: &Aabb, groups: Groups, up: Vec3) -> Option<(WaterId, &Water)> {
        let center = bounds.center();
        let holds = |water: &Water| {
            let is_over_it = (water.bounds.nearest(center) - center).reject_from_normalized(up).length_squared() < 1e-8;
            water.bounds.overlaps(bounds) && is_over_it && water.groups.meets(groups)
        };
        let holding = self.volumes.iter().filter(|(_, water)| holds(water));
        holding.max_by(|a, b| a.1.depth(center, up).total_cmp(&b.1.depth(center, up)))
    }

    /// Wakes what sleeps in water that has come, changed or gone.
    pub fn disturb(host: &mut dyn RigidHost, soft: &mut SoftWorld, store: &mut Store, water: &Water) -> Result<()> {
        let mut found = Vec::new();
        kke_core::query_bounds_all(&[&*host, soft], &water.bounds, &mut found);
        found.sort_unstable();
        found.iter().filter_map(|body| body.soft()).try_for_each(|id| soft.wake(id))?;
        for body in found.into_iter().filter_map(|body| body.rigid()) {
            if let Some(piece) = store.piece_of(body).filter(|&piece| store.pieces[piece].state == PieceState::Frozen) {
                store.set_free(host, piece);
            }
            let state = host.state(body)?;
            // One that is awake starts its count to sleep again, or it could fall asleep as it begins to drop.
            if state.motion == Motion::Dynamic {
                host.set_velocity(body, if state.awake { state.velocity } else { Velocity::ZERO })?;
            }
        }
        store
            .debris
            .push(|_, particle| (water.bounds.nearest(particle.center) == particle.center).then_some(Vec3::ZERO));
        Ok(())
    }

    fn push_body(&self, host: &mut dyn RigidHost, store: &Store, body: BodyId, up: Vec3, dt: f32) -> Option<()> {
        let state = host.state(body).ok().filter(|state| state.motion == Motion::Dynamic)?;
        let bounds = host.shape_bounds(body).ok()??.transformed(&state.transform);
        let (_, water) = self.around(&bounds, host.groups(body).ok()?, up)?;
        let (shape, mass) = (host.shape(body).ok()??, host.mass_properties(body).ok()?);
        let immersion = Immersion::of_shape(water, up, &shape, state.transform, mass.center, state.velocity);
        // A prop's collider bridges its hollows, and water gets into those.
        let solidity = store.piece_of(body).map_or(1.0, |piece| {
            (store.pieces[piece].fragment.displacement() / shape.mass_properties(1.0).mass).min(MOST_SOLID)
        });
        let weight = host.gravity() * (mass.mass * host.gravity_scale(body).ok()?);
        let mass = mass.transformed(&state.transform);
        let [force, torque] = immersion.wrench(&mass, weight, host.gravity().length(), solidity, dt);
        // A host would let it sleep at the slow end of a bob, off its draught.
        if immersion.is_afloat() && state.velocity.linear.dot(up).abs() > BOBBING_SPEED {
            host.set_velocity(body, state.velocity).ok()?;
        }
        (immersion.volume() > 0.0).then(|| host.apply_wrench(body, force, torque, dt))?.ok()
    }

    fn push_deformable(
        &self,
        soft: &mut SoftWorld,
        id: SoftBodyId,
        positions: &mut Vec<Vec3>,
        up: Vec3,
        dt: f32,
    ) -> Option<()> {
        let (body, gravity) = (soft.body(id).ok()?, soft.settings().gravity);
        let (_, water) = self.around(&body.bounds(), body.groups(), up)?;
        positions.clear();
        positions.extend(body.positions());
        let surface = body.asset().exterior_faces().iter().map(|face| face.map(|vertex| positions[vertex as usize]));
        let mass = body.mass_properties().transformed(&body.transform());
        let immersion = Immersion::of_triangles(water, up, surface, mass.center, body.velocity());
        let [force, torque] = immersion.wrench(&mass, gravity * mass.mass, gravity.length(), 1.0, dt);
        let change = Velocity::new(force * (dt / mass.mass), math::inverse_or_zero(mass.inertia) * torque * dt);
        (immersion.volume() > 0.0).then(|| soft.accelerate(id, change))?.ok()
    }

    fn push_debris(&self, Store { debris, pieces, props, .. }: &mut Store, gravity: Vec3, up: Vec3, dt: f32) {
        for (particle, flight) in
            debris.particles.iter_mut().zip(&debris.flights).filter(|(_, flight)| !flight.is_resting)
        {
            let (data, thickness) = (&pieces[flight.piece], DEBRIS_THICKNESS.max(2.0 * flight.clearance));
            let bounds = Aabb::around(particle.center, Vec3::splat(0.5 * thickness));
            let Some((_, water)) = self.around(&bounds, props[data.prop].def.groups, up) else { continue };
            let wetness = (water.depth(particle.center, up) / thickness + 0.5).clamp(0.0, 1.0);
            let lift = (wetness * water.density * data.fragment.displacement() / data.mass()).min(3.0);
            let kept = 1.0 / (1.0 + DEBRIS_DRAG * water.drag * wetness * dt);
            particle.velocity = water.current + (particle.velocity - water.current) * kept - gravity * (lift * dt);
            particle.spin *= kept;
        }
    }
}
