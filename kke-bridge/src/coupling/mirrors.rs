//! The stand-ins of rigid bodies among the deformables.

use super::harness::Harness;
use super::joints;
use super::rests::{Rests, SUPPORT_GAP, has_shape, is_same_shape};
use super::zone::Zone;
use kke_core::{BodyId, BodyState, Motion, Result, RigidHost, ShapePart, SoftBodyId, Transform, Vec3, Velocity};
use kke_fem::{Holder, ShapeDef, ShapeId, SoftWorld, Support};

/// A mirror is settled within this many metres of its body, and under this many m/s.
const SETTLED: (f32, f32) = (0.002, 0.03);
/// A body that cannot turn is mirrored with this many times its inertia.
const UNTURNING: f32 = 1e4;
/// A joint to a body that has no mirror holds as one to the ground would, if that body is slower than this, in m/s.
const STANDING_SPEED: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mirror {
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
    /// Of the body's shape, if the mirror has only a part of that.
    pub revision: Option<u64>,
}

impl Mirror {
    fn new(body: BodyId, shape: ShapeId, state: BodyState, revision: Option<u64>) -> Self {
        Self { body, shape, state, last_push: Vec3::ZERO, was_pushed: false, is_settled: false, revision }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mirrors {
    /// Sorted by body.
    pub list: Vec<Mirror>,
    /// The pairs of dynamic mirrors that touch, by their places in the list.
    pub leanings: Vec<[u32; 2]>,
    /// For each mirror, whether a joint holds it to another body.
    pub is_jointed: Vec<bool>,
    spare: Vec<Mirror>,
    supports: Vec<Support>,
}

impl Mirrors {
    /// Mirrors the bodies of `zone`, and no others. When a mirror goes only because nothing near it moves, `rests`
    /// takes note of what sleeps on it. When it goes for another reason, that wakes. The shape of a lug stays.
    pub fn update(
        &mut self,
        host: &dyn RigidHost,
        soft: &mut SoftWorld,
        zone: &Zone,
        rests: &mut Rests,
        harnesses: &[Harness],
        may_mirror: impl Fn(BodyId) -> bool,
    ) {
        let lug_shape = |body| harnesses.iter().find_map(|harness| harness.shape_of(body));
        let mut old = std::mem::replace(&mut self.list, std::mem::take(&mut self.spare));
        old.retain(|mirror| {
            let Ok(def) = soft.shape(mirror.shape) else { return false };
            let is_in_zone = zone.rigid.binary_search(&mirror.body).is_ok();
            if lug_shape(mirror.body).is_some() {
                return is_in_zone;
            }
            let is_current = may_mirror(mirror.body)
                && has_shape(host, mirror.body, &def.shape, mirror.revision)
                && host.groups(mirror.body) == Ok(def.groups)
                && gravity_scale(host, mirror.body) == Ok(def.gravity_scale);
            let stays = is_current && is_in_zone;
            if is_current && !stays && is_in_place(host, mirror, def) {
                mirror.was_pushed.then(|| rests.note(host, soft, mirror.body, &def.shape, mirror.revision));
                soft.release_shape(mirror.shape).ok();
            } else if !stays {
                soft.remove_shape(mirror.shape).ok();
            }
            stays
        });
        let mut kept = old.drain(..).peekable();
        for &body in &zone.rigid {
            let old = kept.next_if(|mirror| mirror.body == body);
            let old = old.or_else(|| {
                let shape = lug_shape(body)?;
                // A new mirror is awake, which is how a joint that has been cut comes to be felt.
                soft.wake_shape(shape).ok()?;
                Some(Mirror::new(body, shape, host.state(body).ok()?, None))
            });
            self.list.extend(reflect(host, soft, zone, rests, body, old).ok().flatten());
        }
        drop(kept);
        self.spare = old;
        self.leanings.clear();
        self.is_jointed.clear();
        (0..self.list.len()).for_each(|index| self.give_supports(host, soft, zone, index));
    }

    /// Each deformable that stands for a jointed body, with what its joints keep it from colliding with.
    pub fn unmet_pairs(&self, harnesses: &[Harness]) -> impl Iterator<Item = (SoftBodyId, Holder)> {
        let stand_in = move |body: BodyId| match harnesses.iter().find(|harness| harness.body == body) {
            Some(harness) => Some(Holder::Body(harness.soft)),
            None => self
                .list
                .binary_search_by_key(&body, |mirror| mirror.body)
                .ok()
                .map(|at| Holder::Shape(self.list[at].shape)),
        };
        harnesses
            .iter()
            .flat_map(move |own| own.unmet.iter().filter_map(move |&body| Some((own.soft, stand_in(body)?))))
    }

    fn give_supports(&mut self, host: &dyn RigidHost, soft: &mut SoftWorld, zone: &Zone, index: usize) {
        let (mirror, supports, leanings) = (self.list[index], &mut self.supports, &mut self.leanings);
        supports.clear();
        let touches = if mirror.state.motion == Motion::Dynamic { zone.touches(mirror.body) } else { &[] };
        let friction = |body: BodyId| host.material(body).map_or(0.0, |material| material.friction);
        for touch in touches.iter().filter(|touch| touch.gap < SUPPORT_GAP) {
            let at = self.list.binary_search_by_key(&touch.other, |other| other.body).ok();
            let other = at.map(|at| &self.list[at]);
            leanings.extend(
                at.filter(|&at| self.list[at].state.motion == Motion::Dynamic).map(|at| [index as u32, at as u32]),
            );
            // Two dynamic mirrors both see their contact, and one of them takes it.
            if other.is_none_or(|other| other.state.motion != Motion::Dynamic || other.body < mirror.body) {
                let mut support = Support::new(touch.point, touch.normal).with_gap(touch.gap);
                support.friction = (friction(mirror.body) * friction(touch.other)).sqrt();
                support.other = other.map(|other| other.shape);
                supports.push(support);
            }
        }
        self.add_joints(host, soft, zone, &mirror);
        if !mirror.is_settled {
            soft.set_shape_supports(mirror.shape, &self.supports).ok();
        }
    }

    fn add_joints(&mut self, host: &dyn RigidHost, soft: &SoftWorld, zone: &Zone, mirror: &Mirror) {
        let joints = if mirror.state.motion == Motion::Dynamic { zone.joints(mirror.body) } else { &[] };
        self.is_jointed.push(joints.iter().any(|joint| joint.first.is_some()));
        for joint in joints {
            let is_second = joint.second == mirror.body;
            let other_body = if is_second { joint.first } else { Some(joint.second) };
            let other = other_body.and_then(|body| self.list.binary_search_by_key(&body, |other| other.body).ok());
            let is_own = match other.map(|at| &self.list[at]) {
                // Two dynamic mirrors both see their joint, and the second takes it.
                Some(other) => is_second || other.state.motion != Motion::Dynamic,
                None => other_body
                    .and_then(|body| host.state(body).ok())
                    .is_none_or(|state| state.velocity.linear.length() < STANDING_SPEED),
            };
            let Some(def) = soft.shape(mirror.shape).ok().filter(|_| is_own) else { continue };
            joints::supports(host, joint, 0.5 * def.shape.bounds().size().length(), |mut support| {
                support.other = other.map(|at| self.list[at].shape);
                support.normal *= if is_second { 1.0 } else { -1.0 };
                self.supports.push(support);
            });
        }
    }
}

/// Makes or refreshes a body's mirror. `None` for a body that nothing can touch.
fn reflect(
    host: &dyn RigidHost,
    soft: &mut SoftWorld,
    zone: &Zone,
    rests: &mut Rests,
    body: BodyId,
    old: Option<Mirror>,
) -> Result<Option<Mirror>> {
    let state = host.state(body)?;
    let mut mass = (state.motion == Motion::Dynamic).then(|| host.mass_properties(body)).transpose()?;
    if let Some(mass) = mass.as_mut().filter(|_| zone.joints(body).iter().any(joints::only_stops_turning)) {
        mass.inertia *= UNTURNING;
    }
    let part = host.shape_part(body, &zone.regions);
    let velocity = match state.motion {
        Motion::Dynamic => state.velocity,
        // A mirror without mass takes the velocity of its origin.
        Motion::Kinematic => at_origin(&state.velocity, &state.transform, host.mass_properties(body)?.center),
        _ => Velocity::ZERO,
    };
    if let Some(old) = old {
        let is_settled = old.last_push != Vec3::ZERO && mass.is_some() && agrees(soft.shape(old.shape)?, &state);
        soft.set_shape_mass(old.shape, mass)?;
        if let Some(ShapePart { shape: Some(shape), .. }) = part
            && !is_same_shape(&shape, &soft.shape(old.shape)?.shape)
        {
            // The new part may leave out what sleeps on the old one.
            rests.note(host, soft, body, &soft.shape(old.shape)?.shape, old.revision);
            soft.set_shape_geometry(old.shape, shape)?;
        }
        if !is_settled {
            soft.set_shape_state(old.shape, state.transform, velocity)?;
        }
        return Ok(Some(Mirror { state, is_settled, ..old }));
    }
    let revision = part.as_ref().map(|part| part.revision);
    let Some(shape) = part.map_or_else(|| host.shape(body), |part| Ok(part.shape))? else { return Ok(None) };
    let mut def =
        ShapeDef::new(shape).with_transform(state.transform).with_velocity(velocity).with_user_data(body.to_bits());
    (def.mass, def.material, def.groups) = (mass, host.material(body)?, host.groups(body)?);
    (def.gravity_scale, def.reports_contacts) = (gravity_scale(host, body)?, true);
    Ok(Some(Mirror::new(body, soft.add_shape(&def)?, state, revision)))
}

/// Whether a mirror's body is still where the deformables last met it.
fn is_in_place(host: &dyn RigidHost, mirror: &Mirror, def: &ShapeDef) -> bool {
    host.state(mirror.body)
        .is_ok_and(|state| state.transform == mirror.state.transform || separation(def, &state.transform) < SUPPORT_GAP)
}

/// About how far a point of a mirror is from where it would be at `transform`, in metres.
fn separation(mirror: &ShapeDef, transform: &Transform) -> f32 {
    let (apart, bounds) = (mirror.transform.local_transform(transform), mirror.shape.bounds());
    apart.point(bounds.center()).distance(bounds.center()) + bounds.size().length() * apart.rotation.xyz().length()
}

/// Within the range that a shape may have.
fn gravity_scale(host: &dyn RigidHost, body: BodyId) -> Result<f32> {
    host.gravity_scale(body).map(|scale| scale.clamp(-1e3, 1e3))
}

/// Whether a mirror and its body are both nearly still, and nearly in one place. The two solvers never agree
/// exactly, and copying the difference back in every step would keep a stack trembling.
fn agrees(mirror: &ShapeDef, state: &BodyState) -> bool {
    let radius = mirror.shape.bounds().size().length();
    let is_slow = |velocity: Velocity| velocity.linear.length() + 0.5 * radius * velocity.angular.length() < SETTLED.1;
    separation(mirror, &state.transform) < SETTLED.0 && is_slow(mirror.velocity) && is_slow(state.velocity)
}

fn at_origin(velocity: &Velocity, transform: &Transform, center: Vec3) -> Velocity {
    Velocity::new(velocity.at_offset(-transform.vector(center)), velocity.angular)
}
