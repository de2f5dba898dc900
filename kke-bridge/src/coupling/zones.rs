//! Which deformables a step may move, and which rigid bodies they may meet.

use super::Coupling;
use super::mirrors::is_same_shape;
use kke_core::{Aabb, AnyBody, BodyId, Motion, PhysicsWorld, RigidHost, Shape, SoftBodyId, Transform};
use kke_fem::{SoftBody, SoftWorld};

/// Bodies this close to a deformable's path are mirrored, in metres.
const MARGIN: f32 = 0.03;
/// How many layers of neighbours are mirrored behind the dynamic bodies that are near, and how many in all.
/// Those further back are taken to stand still.
const NEIGHBOUR_LAYERS: usize = 3;
const MOST_NEIGHBOURS: usize = 48;

/// A deformable and a rigid body that went to sleep against each other. If either goes, the other wakes.
#[derive(Clone, Debug)]
pub(super) struct Rest {
    pub soft: SoftBodyId,
    pub body: BodyId,
    pub shape: Shape,
    pub transform: Transform,
}

kke_core::store!(Rest { soft, body, shape, transform });

impl Coupling {
    pub(super) fn wake_unsupported(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld) {
        self.ignored.retain(|&body| host.state(body).is_ok());
        let is_enabled = self.settings.enabled;
        self.rests.retain(|rest| {
            let state = host.state(rest.body).ok();
            let has_shape =
                host.shape(rest.body).ok().flatten().is_some_and(|shape| is_same_shape(&shape, &rest.shape));
            let body_stays = has_shape && state.is_some_and(|state| state.transform == rest.transform);
            let holds = is_enabled && body_stays && soft.is_asleep(rest.soft) == Ok(true);
            if !holds {
                // Either may be gone.
                soft.wake(rest.soft).ok();
                state
                    .filter(|state| state.motion == Motion::Dynamic)
                    .map(|state| host.set_velocity(rest.body, state.velocity));
            }
            holds
        });
    }

    pub fn shift_origin(&mut self, offset: kke_core::Vec3) {
        self.rests.iter_mut().for_each(|rest| rest.transform.position -= offset);
    }

    /// The awake deformables, the sleeping ones that something moves into, and those that they touch in turn.
    pub(super) fn find_stirred(&mut self, host: &dyn RigidHost, soft: &SoftWorld, dt: f32) {
        let super::Buffers { bodies, found, .. } = &mut self.buffers;
        self.stirred.extend(soft.awake_bodies().map(|(id, _)| id));
        bodies.clear();
        host.awake_bodies(bodies);
        for &body in bodies.iter().filter(|body| self.ignored.binary_search(body).is_err()) {
            let (Ok(state), Ok(Some(shape))) = (host.state(body), host.shape(body)) else { continue };
            let bounds = shape.bounds();
            let swing = 0.5 * bounds.size().length() * (state.velocity.angular.length() * dt).min(1.0);
            found.clear();
            soft.query_bounds(
                &bounds.transformed(&state.transform).swept(state.velocity.linear * dt).grown(MARGIN + swing),
                found,
            );
            if state.awake && !found.is_empty() {
                self.wanted.push(body);
                self.stirred.extend(found.iter().filter_map(|found| found.soft()));
            }
        }
        self.stirred.sort_unstable();
        self.stirred.dedup();

        let (known, mut next) = (self.stirred.len(), 0);
        let any_sleeps = soft.bodies().nth(soft.awake_bodies().len()).is_some();
        while let Some(&id) = self.stirred.get(next).filter(|_| any_sleeps) {
            found.clear();
            soft.body(id).map(|body| soft.query_bounds(&path(body, dt), found)).ok();
            for neighbour in found.iter().filter_map(|found| found.soft()) {
                if self.stirred[..known].binary_search(&neighbour).is_err()
                    && !self.stirred[known..].contains(&neighbour)
                {
                    self.stirred.push(neighbour);
                }
            }
            next += 1;
        }
        self.stirred.sort_unstable();
    }

    pub(super) fn find_wanted(&mut self, host: &dyn RigidHost, soft: &SoftWorld, dt: f32) {
        let super::Buffers { found, touches, touchers, bodies, .. } = &mut self.buffers;
        found.clear();
        self.stirred
            .iter()
            .filter_map(|&id| soft.body(id).ok())
            .for_each(|body| host.query_bounds(&path(body, dt), found));
        self.wanted.extend(found.iter().copied().filter_map(AnyBody::rigid));
        self.wanted.sort_unstable();
        self.wanted.dedup();

        let (most, is_static) =
            (self.wanted.len() + MOST_NEIGHBOURS, |body| host.state(body).is_ok_and(|s| s.motion == Motion::Static));
        bodies.clone_from(&self.wanted);
        touches.clear();
        touchers.clear();
        // The last layer is asked too, for what it stands on.
        for layer in 0..=NEIGHBOUR_LAYERS {
            let first = touches.len();
            for body in bodies.drain(..).filter(|&body| !is_static(body)) {
                let start = touches.len();
                host.touches(body, touches);
                touchers.push((body, start..touches.len()));
            }
            for other in touches[first..].iter().map(|touch| touch.other).filter(|_| layer < NEIGHBOUR_LAYERS) {
                if let Err(at) = self.wanted.binary_search(&other)
                    && self.wanted.len() < most
                    && !is_static(other)
                {
                    self.wanted.insert(at, other);
                    bodies.push(other);
                }
            }
        }
        touchers.sort_unstable_by_key(|toucher| toucher.0);
        self.wanted.retain(|body| self.ignored.binary_search(body).is_err());
    }
}

/// Everything that a deformable can reach in a step, spin and wobble included.
fn path(body: &SoftBody, dt: f32) -> Aabb {
    let (bounds, velocity) = (body.bounds(), body.velocity());
    let size = bounds.size().length();
    bounds
        .grown(MARGIN + velocity.linear.length() * dt + size * (0.05 + 0.5 * (velocity.angular.length() * dt).min(1.0)))
}
