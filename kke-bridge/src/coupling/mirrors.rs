//! The stand-ins of rigid bodies among the deformables.

use super::Coupling;
use super::zones::Rest;
use kke_core::{BodyId, BodyState, Motion, PhysicsWorld, Result, RigidHost, Shape, Transform, Vec3, Velocity};
use kke_fem::{ShapeDef, ShapeId, SoftWorld, Support};
use std::sync::Arc;

/// Contact points further apart than this bear nothing in one step, in metres.
const BEARING_GAP: f32 = 0.02;
/// A mirror is settled within this many metres of its body, and under this many m/s.
const SETTLED: (f32, f32) = (0.002, 0.03);

#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    pub body: BodyId,
    pub shape: ShapeId,
    /// The body as the step began.
    pub state: BodyState,
    /// The impulse that deformables last gave it.
    pub last_push: Vec3,
    /// Whether a deformable has pushed on it since it was mirrored.
    pub was_pushed: bool,
    /// Whether it lies still where its body does, and has been left as the last step left it.
    pub is_settled: bool,
}

kke_core::store!(Mirror { body, shape, state, last_push, was_pushed, is_settled });

impl Coupling {
    pub(super) fn update_mirrors(&mut self, host: &dyn RigidHost, soft: &mut SoftWorld) {
        if !self.stirred.is_empty() {
            self.rests.retain(|rest| soft.is_asleep(rest.soft) == Ok(true));
        }
        let mut old = std::mem::replace(&mut self.mirrors, std::mem::take(&mut self.buffers.mirrors));
        old.retain(|mirror| {
            let is_current = match (host.shape(mirror.body), soft.shape(mirror.shape)) {
                (Ok(Some(shape)), Ok(def)) => {
                    is_same_shape(&shape, &def.shape) && host.groups(mirror.body) == Ok(def.groups)
                }
                _ => false,
            };
            let stays = is_current && self.wanted.binary_search(&mirror.body).is_ok();
            if is_current && !stays && self.settings.enabled {
                self.note_rests(host, soft, mirror);
                soft.release_shape(mirror.shape).ok();
            } else if !stays {
                soft.remove_shape(mirror.shape).ok();
            }
            stays
        });
        let mut kept = old.drain(..).peekable();
        for &body in &self.wanted {
            self.mirrors.extend(reflect(host, soft, body, kept.next_if(|mirror| mirror.body == body)).ok().flatten());
        }
        drop(kept);
        self.buffers.mirrors = old;
        self.buffers.leanings.clear();
        (0..self.mirrors.len()).for_each(|index| self.give_supports(host, soft, index));
    }

    /// Remembers the sleeping deformables that lie against a body whose mirror is about to go.
    fn note_rests(&mut self, host: &dyn RigidHost, soft: &SoftWorld, mirror: &Mirror) {
        let (Ok(state), Ok(Some(shape)), true) = (host.state(mirror.body), host.shape(mirror.body), mirror.was_pushed)
        else {
            return;
        };
        let found = &mut self.buffers.found;
        found.clear();
        soft.query_bounds(&shape.bounds().transformed(&state.transform).grown(BEARING_GAP), found);
        self.rests.retain(|rest| rest.body != mirror.body);
        let sleepers = found.iter().filter_map(|found| found.soft()).filter(|&id| soft.is_asleep(id) == Ok(true));
        self.rests.extend(sleepers.map(|id| Rest {
            soft: id,
            body: mirror.body,
            shape: shape.clone(),
            transform: state.transform,
        }));
    }

    fn give_supports(&mut self, host: &dyn RigidHost, soft: &mut SoftWorld, index: usize) {
        let (mirror, super::Buffers { touches, touchers, supports, leanings, .. }) =
            (self.mirrors[index], &mut self.buffers);
        supports.clear();
        let touches = match touchers.binary_search_by_key(&mirror.body, |toucher| toucher.0) {
            Ok(at) if mirror.state.motion == Motion::Dynamic => &touches[touchers[at].1.clone()],
            _ => &[],
        };
        let friction = |body: BodyId| host.material(body).map_or(0.0, |material| material.friction);
        for touch in touches.iter().filter(|touch| touch.gap < BEARING_GAP) {
            let at = self.mirrors.binary_search_by_key(&touch.other, |other| other.body).ok();
            let other = at.map(|at| &self.mirrors[at]);
            leanings.extend(
                at.filter(|&at| self.mirrors[at].state.motion == Motion::Dynamic).map(|at| [index as u32, at as u32]),
            );
            // Two dynamic mirrors both see their contact, and one of them takes it.
            if other.is_none_or(|other| other.state.motion != Motion::Dynamic || other.body < mirror.body) {
                let mut support = Support::new(touch.point, touch.normal).with_gap(touch.gap);
                support.friction = (friction(mirror.body) * friction(touch.other)).sqrt();
                support.other = other.map(|other| other.shape);
                supports.push(support);
            }
        }
        if !mirror.is_settled {
            soft.set_shape_supports(mirror.shape, supports).ok();
        }
    }
}

/// Makes or refreshes a body's mirror. `None` for a body that nothing can touch.
fn reflect(host: &dyn RigidHost, soft: &mut SoftWorld, body: BodyId, old: Option<Mirror>) -> Result<Option<Mirror>> {
    let state = host.state(body)?;
    let mass = (state.motion == Motion::Dynamic).then(|| host.mass_properties(body)).transpose()?;
    let velocity = match state.motion {
        Motion::Dynamic => state.velocity,
        // A mirror without mass takes the velocity of its origin.
        Motion::Kinematic => at_origin(&state.velocity, &state.transform, host.mass_properties(body)?.center),
        _ => Velocity::ZERO,
    };
    if let Some(old) = old {
        let is_settled = old.last_push != Vec3::ZERO && mass.is_some() && agrees(soft.shape(old.shape)?, &state);
        soft.set_shape_mass(old.shape, mass)?;
        if !is_settled {
            soft.set_shape_state(old.shape, state.transform, velocity)?;
        }
        return Ok(Some(Mirror { state, is_settled, ..old }));
    }
    let Some(shape) = host.shape(body)? else { return Ok(None) };
    let mut def =
        ShapeDef::new(shape).with_transform(state.transform).with_velocity(velocity).with_user_data(body.to_bits());
    (def.mass, def.material, def.groups) = (mass, host.material(body)?, host.groups(body)?);
    Ok(Some(Mirror {
        body,
        shape: soft.add_shape(&def)?,
        state,
        last_push: Vec3::ZERO,
        was_pushed: false,
        is_settled: false,
    }))
}

/// Whether a mirror and its body are both nearly still, and nearly in one place. The two solvers never agree
/// exactly, and copying the difference back in every step would keep a stack trembling.
fn agrees(mirror: &ShapeDef, state: &BodyState) -> bool {
    let (apart, radius) = (mirror.transform.local_transform(&state.transform), mirror.shape.bounds().size().length());
    let is_slow = |velocity: Velocity| velocity.linear.length() + 0.5 * radius * velocity.angular.length() < SETTLED.1;
    let center = mirror.shape.bounds().center();
    let distance = apart.point(center).distance(center) + radius * apart.rotation.xyz().length();
    distance < SETTLED.0 && is_slow(mirror.velocity) && is_slow(state.velocity)
}

fn at_origin(velocity: &Velocity, transform: &Transform, center: Vec3) -> Velocity {
    Velocity::new(velocity.at_offset(-transform.vector(center)), velocity.angular)
}

/// Equality that does not read through shared data.
pub(super) fn is_same_shape(a: &Shape, b: &Shape) -> bool {
    match (a, b) {
        (Shape::Hull(a), Shape::Hull(b)) if Arc::ptr_eq(a, b) => true,
        (Shape::Compound(a), Shape::Compound(b)) if Arc::ptr_eq(a, b) => true,
        (Shape::Surface(a), Shape::Surface(b)) if Arc::ptr_eq(a, b) => true,
        _ => a == b,
    }
}
