//! Ragdolls, as capsules and joints.

use super::RigidWorld;
use crate::joint::{JointDef, JointId, JointKind, Motor};
use kke_core::{
    BodyDef, BodyId, Mat3, RagdollDef, RagdollId, RagdollLimit, RagdollPart, RagdollPhysics, Result, Transform, Vec3,
    Velocity, check, math,
};

/// Torques are measured by weights on Earth, so that a ragdoll in space has muscles too.
const STANDARD_GRAVITY: f32 = 9.81;
/// How quickly a joint at full strength pulls into place.
const MUSCLE_HERTZ: f32 = 25.0;

#[derive(Clone, Debug)]
pub(super) struct Ragdoll {
    bodies: Vec<BodyId>,
    muscles: Vec<Muscle>,
}

kke_core::store!(Ragdoll { bodies, muscles } where Self::check_parts);

#[derive(Clone, Copy, Debug)]
struct Muscle {
    joint: JointId,
    /// The parent and the child.
    parts: [usize; 2],
    /// In N·m.
    friction: f32,
    strongest: f32,
}

kke_core::store!(Muscle { joint, parts, friction, strongest });

impl Ragdoll {
    fn check_parts(&self) -> Result<()> {
        self.muscles
            .iter()
            .flat_map(|muscle| muscle.parts)
            .try_for_each(|part| check::index("ragdoll part", part, self.bodies.len()))
    }
}

impl Muscle {
    fn limp(&self) -> Option<Motor> {
        (self.friction > 0.0).then(|| Motor::at_speed(0.0, self.friction))
    }
}

impl RigidWorld {
    /// The body of each of a ragdoll's parts.
    pub fn ragdoll_bodies(&self, ragdoll: RagdollId) -> Result<&[BodyId]> {
        self.ragdolls.get(ragdoll).map(|ragdoll| &ragdoll.bodies[..])
    }

    /// A ragdoll's bodies, unless the game has removed one.
    fn whole_ragdoll(&self, ragdoll: RagdollId) -> Result<&[BodyId]> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        bodies.iter().try_for_each(|&body| self.slot(body).map(drop)).map(|()| bodies)
    }
}

impl RagdollPhysics for RigidWorld {
    fn ragdoll_rank(&self) -> u32 {
        100
    }

    fn add_ragdoll(&mut self, def: &RagdollDef, parts: &[Transform], velocity: Vec3) -> Result<RagdollId> {
        def.validate()?;
        def.validate_parts(parts)?;
        let body_defs: Vec<_> =
            def.parts.iter().zip(parts).map(|(part, &place)| body_def(def, part, place, velocity)).collect();
        body_defs.iter().try_for_each(BodyDef::validate)?;
        let bodies = body_defs.iter().map(|body| self.add_body(body)).collect::<Result<Vec<_>>>()?;
        let mut muscles = Vec::new();
        for (child, part) in def.parts.iter().enumerate() {
            let Some(joint) = part.joint else { continue };
            let parts = [joint.parent, child];
            let unlimited = JointDef::new(JointKind::Ball, parts.map(|part| bodies[part]), Vec3::ZERO)
                .with_local_frames(parts.map(|part| def.parts[part].rest.local_transform(&joint.frame)));
            let limited = match joint.limit {
                RagdollLimit::Ball { swing, twist } => unlimited.with_swing_limit(swing).with_limit(twist),
                RagdollLimit::Hinge(range) => JointDef { kind: JointKind::Hinge, ..unlimited }.with_limit(range),
                _ => unlimited,
            };
            let torque_per_kg = STANDARD_GRAVITY * (part.half_height + part.radius);
            let (friction, strongest) =
                (def.joint_friction * part.mass * torque_per_kg, 3.0 * def.mass() * torque_per_kg);
            let added = self.add_joint(&limited).inspect_err(|_| drop(self.remove_bodies(&bodies)))?;
            let muscle = Muscle { joint: added, parts, friction, strongest };
            self.set_motor(added, muscle.limp())?;
            muscles.push(muscle);
        }
        Ok(self.ragdolls.insert(Ragdoll { bodies, muscles }))
    }

    fn remove_ragdoll(&mut self, ragdoll: RagdollId) -> Result<()> {
        let mut bodies = self.ragdolls.remove(ragdoll)?.bodies;
        bodies.retain(|&body| self.contains(body));
        self.remove_bodies(&bodies)
    }

    fn ragdoll_parts(&self, ragdoll: RagdollId, parts: &mut Vec<Transform>) -> Result<()> {
        let bodies = self.whole_ragdoll(ragdoll)?;
        parts.clear();
        parts.extend(bodies.iter().map(|body| self.bodies[body.index()].transform()));
        Ok(())
    }

    fn set_ragdoll_parts(&mut self, ragdoll: RagdollId, parts: &[Transform]) -> Result<()> {
        check::length("ragdoll parts", parts.len(), self.whole_ragdoll(ragdoll)?.len())?;
        parts.iter().try_for_each(Transform::validate)?;
        for (index, &place) in parts.iter().enumerate() {
            self.change(self.ragdolls[ragdoll].bodies[index], |body| {
                body.set_transform(place);
                body.velocity = Velocity::ZERO;
            })?;
        }
        Ok(())
    }

    fn push_ragdoll(&mut self, ragdoll: RagdollId, part: usize, impulse: Vec3, point: Vec3) -> Result<()> {
        let bodies = self.ragdoll_bodies(ragdoll)?;
        check::index("ragdoll part", part, bodies.len())?;
        self.apply_impulse_at(bodies[part], impulse, point)
    }

    fn drive_ragdoll(&mut self, ragdoll: RagdollId, targets: &[Transform], strength: f32) -> Result<()> {
        check::length("ragdoll targets", targets.len(), self.ragdoll_bodies(ragdoll)?.len())?;
        targets.iter().try_for_each(Transform::validate)?;
        check::fraction("strength", strength)?;
        for index in 0..self.ragdolls[ragdoll].muscles.len() {
            let muscle = self.ragdolls[ragdoll].muscles[index];
            // A joint that the game has cut has nothing to drive.
            let Ok(def) = self.joint(muscle.joint) else { continue };
            let [parent, child] =
                [0, 1].map(|side| math::compose(targets[muscle.parts[side]].rotation, def.frames[side].rotation));
            let rotation = math::normalize(math::compose(math::conjugate(parent), child));
            let mut motor = Motor::to_rotation(rotation, MUSCLE_HERTZ * strength.sqrt());
            (motor.position, motor.max_force) =
                (crate::joint::twist_angle(rotation), muscle.friction + muscle.strongest * strength);
            self.set_motor(muscle.joint, if strength > 0.0 { Some(motor) } else { muscle.limp() })?;
        }
        Ok(())
    }

    fn is_ragdoll_asleep(&self, ragdoll: RagdollId) -> Result<bool> {
        Ok(self.ragdoll_bodies(ragdoll)?.iter().filter_map(|&body| self.body(body).ok()).all(|body| !body.is_awake))
    }
}

fn body_def(def: &RagdollDef, part: &RagdollPart, place: Transform, velocity: Vec3) -> BodyDef {
    let body = BodyDef::new(part.shape()).with_mass(part.mass);
    // A thin capsule is so easy to twist that its joints could not pass a torque on.
    let mut mass = body.mass_properties();
    let across = mass.inertia.x_axis.x;
    mass.inertia = Mat3::from_diagonal(Vec3::new(across, mass.inertia.y_axis.y.max(0.5 * across), across));
    body.with_mass_properties(mass)
        .with_transform(place)
        .with_velocity(velocity)
        .with_material(def.material)
        .with_groups(def.groups)
        .with_reports_contacts(def.reports_contacts)
        .with_user_data(def.user_data)
}
