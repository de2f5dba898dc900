//! Who presses on a piece: a body of the host, or a deformable.

use super::{Breakables, PieceId};
use crate::coupling::SoftPush;
use kke_core::{
    Aabb, AnyBody, BodyId, BodyState, Contact, Motion, PhysicsWorld, RigidHost, Shape, Vec3, geometry, math,
};
use kke_fem::SoftWorld;

/// A force on a piece over one patch, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Press {
    pub piece: PieceId,
    pub by: AnyBody,
    /// Whether that is something other than a piece.
    pub is_by_stranger: bool,
    pub point: Vec3,
    /// Into the piece.
    pub normal: Vec3,
    /// What the piece received in the step, in N·s.
    pub impulse: Vec3,
    pub approach_speed: f32,
}

/// Both engines, to read.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub host: &'a dyn RigidHost,
    pub soft: &'a SoftWorld,
}

/// What a piece feels of the thing that presses on it.
pub(super) struct Presser {
    /// The radius of a ball; `None` for anything else.
    pub ball_radius: Option<f32>,
    pub extents: Vec3,
    pub young: f32,
}

impl Surroundings<'_> {
    pub(super) fn presser(&self, by: AnyBody) -> Option<Presser> {
        if let Some(body) = by.rigid() {
            let shape = self.host.shape(body).ok()??;
            let ball_radius = if let Shape::Sphere { radius } = shape { Some(radius) } else { None };
            return Some(Presser {
                ball_radius,
                extents: shape.bounds().size(),
                young: self.host.material(body).ok()?.young,
            });
        }
        let body = self.soft.body(by.soft()?).ok()?;
        Some(Presser { ball_radius: None, extents: body.bounds().size(), young: body.material().young })
    }

    /// The speed that a unit impulse gives a body's point along `normal`, in 1/kg.
    pub(super) fn mobility(&self, body: AnyBody, point: Vec3, normal: Vec3) -> f32 {
        let of_rigid = |body| Some(mobility(self.host, body, &self.host.state(body).ok()?, point, normal));
        let of_soft = || Some(1.0 / self.soft.body(body.soft()?).ok().filter(|body| !body.is_pinned())?.mass());
        body.rigid().map_or_else(of_soft, of_rigid).unwrap_or(0.0)
    }
}

pub(super) fn mobility(host: &dyn RigidHost, body: BodyId, state: &BodyState, point: Vec3, normal: Vec3) -> f32 {
    let Some(mass) = host.mass_properties(body).ok().filter(|_| state.motion == Motion::Dynamic) else { return 0.0 };
    let arm = (state.transform.local_point(point) - mass.center).cross(state.transform.local_vector(normal));
    1.0 / mass.mass + arm.dot(math::inverse_or_zero(mass.inertia) * arm)
}

impl Breakables {
    /// A contact, once for each piece in it.
    pub(super) fn presses_of(&self, contact: &Contact) -> impl Iterator<Item = Press> {
        contact.bodies.into_iter().filter(|_| contact.impulse != Vec3::ZERO).filter_map(|body| {
            let piece = self.piece_of(body)?;
            let Contact { bodies: [by, _], point, normal, impulse, approach_speed, .. } = contact.onto(body);
            Some(Press {
                piece,
                by: AnyBody::Rigid(by),
                is_by_stranger: self.piece_of(by).is_none(),
                point,
                normal,
                impulse,
                approach_speed,
            })
        })
    }

    /// A push is known only by its line of action, so it is taken to act where that line enters the piece.
    pub(super) fn press_of(&self, around: Surroundings, push: &SoftPush, found: &mut Vec<AnyBody>) -> Option<Press> {
        let (piece, state) = (self.piece_of(push.body)?, around.host.state(push.body).ok()?);
        let (shape, normal) = (around.host.shape(push.body).ok()??, push.impulse.try_normalize()?);
        let (through, direction) = (state.transform.local_point(push.through), state.transform.local_vector(normal));
        let start =
            through + direction * ((shape.bounds().center() - through).dot(direction) - shape.bounds().size().length());
        let entry = geometry::raycast(&shape, start, direction, f32::MAX)?;
        let point = state.transform.point(start + direction * entry.distance);

        found.clear();
        around
            .soft
            .query_bounds(&Aabb::around(point, Vec3::splat(0.05 + 0.02 * push.impulse.length().min(10.0))), found);
        let bodies = found.iter().filter_map(|&by| Some((by, around.soft.body(by.soft()?).ok()?)));
        let gap = |bounds: Aabb| bounds.nearest(point).distance(point);
        let (by, body) = bodies.min_by(|a, b| gap(a.1.bounds()).total_cmp(&gap(b.1.bounds())))?;
        // The push has already changed both speeds.
        let closing_now = (body.velocity().linear - state.velocity_before.linear).dot(normal);
        let changed = [by, AnyBody::Rigid(push.body)].map(|side| around.mobility(side, point, normal) * push.blow);
        Some(Press {
            piece,
            by,
            is_by_stranger: true,
            point,
            normal,
            impulse: push.impulse,
            approach_speed: closing_now + changed[0] + changed[1],
        })
    }
}
