//! What presses on a piece: a body of the host, or a deformable.

use crate::PieceId;
use crate::coupling::SoftPush;
use crate::props::store::Store;
use kke_core::{AnyBody, BodyId, BodyState, Contact, JointLoad, Motion, RigidHost, Shape, Touch, Vec3, math};
use kke_fem::SoftWorld;

/// A joint's torque is taken as two forces this far apart, in metres.
const COUPLE_ARM: f32 = 0.1;

/// An impulse on a piece over one patch, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceContact {
    pub piece: PieceId,
    pub by: AnyBody,
    /// Whether that is another piece.
    pub is_by_piece: bool,
    pub is_joint: bool,
    pub point: Vec3,
    /// Into the piece.
    pub normal: Vec3,
    /// What the piece received in the step, in N·s.
    pub impulse: Vec3,
    pub approach_speed: f32,
}

impl PieceContact {
    /// A contact of the host's, once for each piece in it.
    pub fn of_contact(store: &Store, contact: &Contact) -> impl Iterator<Item = Self> {
        contact.bodies.into_iter().filter(|_| contact.impulse != Vec3::ZERO).filter_map(|body| {
            let piece = store.piece_of(body)?;
            let Contact { bodies: [by, _], point, normal, impulse, approach_speed, .. } = contact.onto(body);
            let is_by_piece = store.piece_of(by).is_some();
            Some(Self {
                piece,
                by: AnyBody::Rigid(by),
                is_by_piece,
                is_joint: false,
                point,
                normal,
                impulse,
                approach_speed,
            })
        })
    }

    /// What a joint gave each piece that it holds, over a step of `dt` seconds.
    pub fn of_joint(store: &Store, host: &dyn RigidHost, joint: &JointLoad, dt: f32) -> impl Iterator<Item = Self> {
        let sides = [(0, -dt), (1, dt)]
            .into_iter()
            .filter_map(|(side, scale)| Some((store.piece_of(joint.bodies[side])?, side, scale)));
        sides.flat_map(move |(piece, side, scale)| {
            let (by, anchor) = (joint.bodies[1 - side], joint.anchors[side]);
            let is_by_piece = store.piece_of(by).is_some();
            // The arm reaches into the piece. Across a thin one, both forces would land on the same material and cancel.
            let center = store.pieces[piece].fragment.mass_properties().center;
            let inwards = store.frame(host, piece).map_or(Vec3::ZERO, |frame| frame.point(center) - anchor);
            let across = |axis: Vec3| inwards.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
            let arm = joint.torque.try_normalize().map_or(Vec3::ZERO, across) * COUPLE_ARM;
            let couple = joint.torque.cross(arm) / (COUPLE_ARM * COUPLE_ARM);
            let forces = [(Vec3::ZERO, joint.force), (arm, couple), (Vec3::ZERO, -couple)];
            forces.into_iter().filter_map(move |(offset, force)| {
                let (by, point, impulse) = (by.into(), anchor + offset, force * scale);
                let normal = impulse.try_normalize()?;
                Some(Self { piece, by, is_by_piece, is_joint: true, point, normal, impulse, approach_speed: 0.0 })
            })
        })
    }

    /// A deformable's push, if it is on a piece.
    pub fn of_push(store: &Store, around: Surroundings, push: &SoftPush) -> Option<Self> {
        let SoftPush { body, by, local_point, normal, impulse, approach_speed } = *push;
        let (piece, point) = (store.piece_of(body)?, around.host.state(body).ok()?.transform.point(local_point));
        Some(Self { piece, by, is_by_piece: false, is_joint: false, point, normal, impulse, approach_speed })
    }
}

/// Both engines, to read.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub host: &'a dyn RigidHost,
    pub soft: &'a SoftWorld,
}

/// Where two bodies touch. Finding that collides them again, and each of their patches asks.
#[derive(Clone, Debug, Default)]
pub(super) struct Touches {
    pair: Option<[BodyId; 2]>,
    found: Vec<Touch>,
}

impl Touches {
    pub fn of(&mut self, host: &dyn RigidHost, pair: [BodyId; 2]) -> &[Touch] {
        if self.pair.replace(pair) != Some(pair) {
            self.found.clear();
            host.touches_between(pair[0], pair[1], &mut self.found);
        }
        &self.found
    }

    /// Call it when bodies have moved.
    pub fn forget(&mut self) {
        self.pair = None;
    }
}

/// The shape and the stiffness of what presses on a piece.
pub(super) struct Indenter {
    /// The radius of a ball; `None` for anything else.
    pub ball_radius: Option<f32>,
    pub extents: Vec3,
    pub young: f32,
}

impl Surroundings<'_> {
    pub(super) fn indenter(&self, by: AnyBody) -> Option<Indenter> {
        if let Some(body) = by.rigid() {
            let (extents, young) = (self.host.shape_bounds(body).ok()??.size(), self.host.material(body).ok()?.young);
            let ball_radius =
                if let Some(Shape::Sphere { radius }) = self.small_shape(body) { Some(radius) } else { None };
            return Some(Indenter { ball_radius, extents, young });
        }
        let body = self.soft.body(by.soft()?).ok()?;
        Some(Indenter { ball_radius: None, extents: body.bounds().size(), young: body.material().young })
    }

    /// Whether a contact is with a kinematic capsule, as every engine's characters are.
    pub(super) fn is_character(&self, contact: &PieceContact) -> bool {
        contact.by.rigid().filter(|_| !contact.is_by_piece).is_some_and(|body| {
            self.host.state(body).is_ok_and(|state| state.motion == Motion::Kinematic)
                && matches!(self.small_shape(body), Some(Shape::Capsule { .. }))
        })
    }

    /// `None` for a terrain, since asking for its shape could have the host convert all of it.
    fn small_shape(&self, body: BodyId) -> Option<Shape> {
        self.host.shape_part(body, &[]).is_none().then(|| self.host.shape(body).ok()?).flatten()
    }

    /// How a rigid body's centre moved when the step began. A deformable counts as still.
    pub(super) fn velocity_before(&self, body: AnyBody) -> Vec3 {
        body.rigid()
            .and_then(|body| self.host.state(body).ok())
            .map_or(Vec3::ZERO, |state| state.velocity_before.linear)
    }

    /// How a point of a rigid body moved when the step began.
    pub(super) fn point_velocity_before(&self, body: AnyBody, point: Vec3) -> Option<Vec3> {
        let state = self.host.state(body.rigid()?).ok()?;
        let center = state.transform.point(self.host.mass_properties(body.rigid()?).ok()?.center);
        Some(state.velocity_before.at_offset(point - center))
    }

    /// As [`inverse_mass_at`], for any body.
    pub(super) fn inverse_mass(&self, body: AnyBody, point: Vec3, normal: Vec3) -> f32 {
        let of_rigid = |body| Some(inverse_mass_at(self.host, body, &self.host.state(body).ok()?, point, normal));
        let of_soft = || Some(1.0 / self.soft.body(body.soft()?).ok().filter(|body| !body.is_pinned())?.mass());
        body.rigid().map_or_else(of_soft, of_rigid).unwrap_or(0.0)
    }
}

/// The speed that a unit impulse gives a body's point along `normal`, in 1/kg.
pub(crate) fn inverse_mass_at(host: &dyn RigidHost, body: BodyId, state: &BodyState, point: Vec3, normal: Vec3) -> f32 {
    let Some(mass) = host.mass_properties(body).ok().filter(|_| state.motion == Motion::Dynamic) else { return 0.0 };
    let arm = (state.transform.local_point(point) - mass.center).cross(state.transform.local_vector(normal));
    1.0 / mass.mass + arm.dot(math::inverse_or_zero(mass.inertia) * arm)
}
