//! The bodies around a cloth, and their stand-ins.

use super::hung::{Hung, Work, load_on};
use crate::props::loads::Surroundings;
use kke_core::{
    Aabb, AnyBody, BodyId, JointModel, Motion, PhysicsWorld, Result, RigidHost, Shape, SoftBodyId, StateHash, Touch,
    TriMesh, Vec3,
};
use kke_fem::{Cloth, ClothCollider, ClothSolver, SoftWorld};

/// A body counts as near within this many metres, besides what either travels in the step.
const NEAR: f32 = 0.05;
/// A body stands on what is within this many metres under it.
const SUPPORT_GAP: f32 = 0.005;
/// A body that joints or the ground hold is solved with a kg for each so many newtons that the cloth puts on it. Its
/// stand-in knows nothing of those, and gives way by this times the step's square.
const MOST_BORNE: f32 = 30.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    touches: Vec<Touch>,
    joints: Vec<JointModel>,
}

impl Surroundings<'_> {
    /// Lists the bodies that a cloth could meet in a step, and those that it is tied to, in order.
    pub fn find_neighbours(self, cloth: &Cloth, dt: f32, found: &mut Vec<AnyBody>) {
        let own = NEAR + cloth.fabric().margin + if cloth.is_at_rest() { 0.0 } else { cloth.top_speed() * dt + NEAR };
        let around = cloth.bounds().grown(own + ClothSolver::PIERCING_SPEED * dt.min(0.02));
        found.clear();
        self.host.query_bounds(&around, found);
        self.soft.query_bounds(&around, found);
        let paths = found.iter().filter_map(|&body| self.path(body, cloth, dt));
        // What one body drives into the cloth may meet another.
        let driven = paths.filter(|(path, _)| cloth.is_near(&path.grown(own))).fold(0.0, |far, path| path.1.max(far));
        found.retain(|&body| {
            self.path(body, cloth, dt).is_some_and(|(path, _)| cloth.is_near(&path.grown(own + driven)))
        });
        found.extend(cloth.pins().iter().filter_map(|pin| pin.body).map(AnyBody::Rigid));
        found.sort_unstable();
        found.dedup();
    }

    /// It changes when any of these bodies comes, goes, moves or wakes.
    pub fn fingerprint(self, bodies: &[AnyBody]) -> u64 {
        let mut hash = StateHash::default();
        for body in bodies {
            if let Some((body, Ok(state))) = body.rigid().map(|body| (body, self.host.state(body))) {
                let bounds = self.host.shape_bounds(body).ok().flatten().map(|bounds| [bounds.min, bounds.max]);
                hash.bits(body.to_bits());
                hash.word(u32::from(state.awake && state.motion == Motion::Dynamic));
                hash.floats(bytemuck::cast_slice(&bounds.unwrap_or_default()));
                hash.body(&state.transform, &state.velocity);
            } else if let Some(Ok(deformable)) = body.soft().map(|id| self.soft.body(id)) {
                hash.body(&deformable.transform(), &deformable.velocity());
            }
        }
        hash.finish()
    }

    /// The box that a body sweeps in a step, and how far it goes. `None` if the cloth does not collide with it.
    fn path(self, body: AnyBody, cloth: &Cloth, dt: f32) -> Option<(Aabb, f32)> {
        let (bounds, velocity, groups) = match body {
            AnyBody::Rigid(body) => {
                let state = self.host.state(body).ok()?;
                let bounds = self.host.shape_bounds(body).ok()??.transformed(&state.transform);
                (bounds, state.velocity, self.host.groups(body).ok()?)
            }
            _ => self.soft.body(body.soft()?).map(|body| (body.bounds(), body.velocity(), body.groups())).ok()?,
        };
        let (travel, turn) = (velocity.linear * dt, (velocity.angular.length() * dt).min(1.0));
        let path = bounds.swept(travel).grown(0.5 * turn * bounds.size().length());
        (cloth.groups().meets(groups) && velocity.linear.length() < ClothSolver::PIERCING_SPEED)
            .then(|| (path, travel.length()))
    }
}

impl Neighbours {
    /// Makes a stand-in for each neighbour. One that several cloths meet is shared out among them, as `count` tells.
    pub fn stand_in(
        &mut self,
        host: &mut dyn RigidHost,
        soft: &SoftWorld,
        hung: &mut Hung,
        count: impl Fn(AnyBody) -> usize,
    ) {
        let Hung { cloth, loads, work: Work { neighbours, colliders, .. }, .. } = hung;
        colliders.clear();
        for &body in &*neighbours {
            let load = load_on(loads, body);
            let collider = match body {
                AnyBody::Rigid(body) => self.of_rigid(host, body, cloth, load * count(body.into()) as f32),
                _ => of_deformable(soft, body.soft().expect("a neighbour is rigid or soft"), load),
            };
            let shared = |collider: ClothCollider| {
                let mass = collider.mass.scaled(1.0 / count(body) as f32);
                collider.with_mass(mass)
            };
            colliders.extend(collider.ok().map(shared).filter(|collider| collider.validate().is_ok()));
        }
    }

    fn of_rigid(&mut self, host: &mut dyn RigidHost, body: BodyId, cloth: &Cloth, load: f32) -> Result<ClothCollider> {
        let (state, mass) = (host.state(body)?, host.mass_properties(body)?);
        let part = host.shape_part(body, &[cloth.bounds().grown(1.0)]);
        let shape = part.map_or_else(|| host.shape(body), |part| Ok(part.shape))?;
        let shape = shape.filter(|_| host.groups(body).is_ok_and(|groups| cloth.groups().meets(groups)));
        let collider = ClothCollider::new(body, shape, state.transform).with_friction(host.material(body)?.friction);
        let collider = collider.with_velocity(state.velocity);
        if state.motion != Motion::Dynamic {
            return Ok(collider.with_mass(mass.scaled(0.0)));
        }
        self.touches.clear();
        self.joints.clear();
        host.touches(body, &mut self.touches);
        host.joint_models(body, &mut self.joints);
        let gravity = host.gravity() * host.gravity_scale(body)?;
        let supports = |touch: &Touch| touch.gap < SUPPORT_GAP && touch.normal.dot(gravity) < -0.5 * gravity.length();
        let is_held = self.joints.iter().any(|joint| joint.first.is_some()) || self.touches.iter().any(supports);
        let is_stiffened = is_held && load > MOST_BORNE * mass.mass && host.stiffen(body, load / MOST_BORNE);
        let scale = if is_stiffened { load / (MOST_BORNE * mass.mass) } else { 1.0 };
        Ok(collider.with_mass(mass.scaled(scale)).with_acceleration(if is_held { Vec3::ZERO } else { gravity }))
    }
}

fn of_deformable(soft: &SoftWorld, id: SoftBodyId, load: f32) -> Result<ClothCollider> {
    let (body, gravity) = (soft.body(id)?, soft.settings().gravity);
    let (frame, faces) = (body.transform(), body.asset().exterior_faces().iter().copied());
    let surface = Shape::mesh(&TriMesh::new(body.positions().map(|point| frame.local_point(point)), faces)?)?;
    let collider = ClothCollider::new(id, Some(surface), frame).with_friction(body.material().friction);
    let is_falling = !body.is_pinned() && (!soft.is_asleep(id)? || load > 0.3 * body.mass() * gravity.length());
    let mass = body.mass_properties().scaled(if body.is_pinned() { 0.0 } else { 1.0 });
    Ok(collider.with_velocity(body.velocity()).with_mass(mass).with_acceleration(if is_falling {
        gravity
    } else {
        Vec3::ZERO
    }))
}
