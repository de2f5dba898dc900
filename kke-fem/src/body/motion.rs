//! The phases of a body's step: its frame moves exactly, and its deformation implicitly.
//!
//! They run in this order: [`prepare`], [`begin`], [`solve`] once for each round of the contact solver, [`finish`].

use super::barriers::{self, Barrier};
use super::state::SoftBody;
use crate::deformation::{Crack, FrameMotion, StepContext, failure};
use crate::solid::{self, RigidModes};
use kke_core::{SimdLevel, Transform, Vec3, Velocity, dispatch, math};

/// What contacts did to a body or a dynamic shape as a whole in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SolvedMotion {
    /// The change of velocity that it moves with.
    pub change: Velocity,
    /// Moves it out of an overlap in this step, and is not kept as velocity.
    pub depenetration: Velocity,
    /// The change of velocity that it gets once it has moved.
    pub bounce: Velocity,
    /// Its share of the energy of impacts too short for the step, in joules.
    pub impact_energy: f32,
}

/// Borrows single fields of a body, as a method could not, so that the deformation stays free to change.
macro_rules! context {
    ($body:ident, $level:expr) => {{
        let kept = $body.factor.as_deref().expect("a step begins by fetching its factor");
        StepContext { solid: &$body.asset.solid, factor: &kept.factor, tau: kept.tau, dt: $body.dt, simd: $level }
    }};
}

/// Fetches the factor for `dt`, and gives the frame a step's worth of gravity and applied forces.
pub(crate) fn prepare(body: &mut SoftBody, dt: f32, gravity: Vec3, level: SimdLevel) {
    if body.dt != dt || body.factor.is_none() {
        (body.dt, body.factor) = (dt, Some(body.asset.factor(dt, level)));
    }
    if !body.is_pinned() {
        body.frame.velocity.linear += gravity * dt;
        body.frame.last_velocity = body.frame.velocity;
    }
    while let Some((node, force)) = body.forces.pop() {
        apply_impulse(body, node, force * dt);
    }
}

/// The frame takes it at once, and the deformation when the next step begins.
pub(super) fn apply_impulse(body: &mut SoftBody, node: u32, impulse: Vec3) {
    body.impulses.push((node, impulse));
    if !body.is_pinned() {
        body.frame.velocity.linear += impulse / body.mass();
        let arm = body.frame.pose.vector(body.deformation.arms.at(node));
        body.frame.add_angular_momentum(arm.cross(impulse), &body.deformation);
    }
}

/// Gives the deformation its loads.
pub(crate) fn begin(body: &mut SoftBody, gravity: Vec3, level: SimdLevel) {
    let (step, frame, deformation) = (context!(body, level), &mut body.frame, &mut body.deformation);
    let (pose, velocity, dt) = (frame.pose, frame.velocity, step.dt);
    // A free body's frame falls with it, so its deformation feels no gravity.
    let mut motion =
        FrameMotion { apparent_gravity: Vec3::ZERO, spin: pose.local_vector(velocity.angular), spin_rate: Vec3::ZERO };
    if step.solid.pinned {
        let last = std::mem::replace(&mut frame.last_velocity, velocity);
        motion.apparent_gravity = pose.local_vector(gravity - (velocity.linear - last.linear) / dt);
        motion.spin_rate = pose.local_vector(velocity.angular - last.angular) / dt;
        deformation.velocity[step.solid.free_panels()..].fill(Default::default());
        let next = Transform::new(pose.position + velocity.linear * dt, frame.rotation_after(velocity.angular, dt));
        for (node, target) in body.pin_targets.drain(..) {
            deformation.velocity.set(node, (next.local_point(target) - deformation.arms.at(node)) / dt);
            deformation.pins_moved = true;
        }
    }
    body.integrator.begin(deformation, &step, &motion);
    body.impulses.drain(..).for_each(|(node, impulse)| body.integrator.add_impulse(node, pose.local_vector(impulse)));
}

/// Solves the deformation for the impulses that it has been given so far.
pub(crate) fn solve(body: &mut SoftBody, level: SimdLevel) {
    body.integrator.solve(&mut body.deformation, &context!(body, level));
}

/// Moves the frame and the nodes, and lets the material yield. Returns where the body cracks, if it does.
pub(crate) fn finish(
    body: &mut SoftBody,
    solved: &SolvedMotion,
    barriers: impl Iterator<Item = Barrier>,
    level: SimdLevel,
) -> Option<Crack> {
    let (step, frame, deformation) = (context!(body, level), &mut body.frame, &mut body.deformation);
    let (inverse_inertia_before, dt) = (deformation.inverse_inertia, step.dt);
    if !step.solid.pinned {
        frame.add_velocity(&solved.change, deformation);
    }
    let realignment = body.integrator.finish(deformation, &step);
    let travel = (frame.velocity.linear + solved.depenetration.linear) * dt;
    frame.pose.position += travel;
    if step.solid.pinned {
        frame.pose.rotation = frame.rotation_after(frame.velocity.angular, dt);
    } else {
        frame.tumble(inverse_inertia_before, dt);
        frame.pose.rotation = math::compose(frame.rotation_after(solved.depenetration.angular, dt), realignment);
        frame.add_velocity(&solved.bounce, deformation);
    }
    barriers::enforce(body, barriers, travel, level);
    body.update_extent(level);
    let crack = failure::yield_and_crack(&mut body.deformation, &context!(body, level), solved.impact_energy);
    crack.filter(|_| body.breakable && !body.is_single_chunk())
}

/// Refits the frame after the displacement and the velocity were set from outside. No node moves in the world.
pub(super) fn refit_frame(body: &mut SoftBody) {
    let (solid, frame, deformation, level) =
        (&body.asset.solid, &mut body.frame, &mut body.deformation, SimdLevel::Widest);
    if !solid.pinned {
        let (inverse_mass, masses) = (1.0 / solid.mass.mass, &solid.masses[..]);
        let (moment, _) =
            dispatch!(level, simd => solid::resultant(simd, &solid.rest, &deformation.displacement, Some(masses)));
        let offset = moment * inverse_mass;
        deformation.recenter(solid, offset);
        deformation.update_arms(solid, level);
        let modes =
            RigidModes { arms: &deformation.arms, masses, inverse_mass, inverse_inertia: deformation.inverse_inertia };
        let (momentum, angular_momentum) = dispatch!(level, simd => {
            let rigid_part = solid::resultant(simd, modes.arms, &deformation.velocity, Some(masses));
            modes.remove(simd, &mut deformation.velocity);
            rigid_part
        });
        frame.pose.position = frame.pose.point(offset);
        let linear = frame.velocity.at_offset(frame.pose.vector(offset)) + frame.pose.vector(momentum * inverse_mass);
        frame.set_velocity(Velocity::new(linear, frame.velocity.angular), deformation);
        frame.add_angular_momentum(frame.pose.vector(angular_momentum), deformation);
    }
    let turn = deformation.adopt(solid, level);
    frame.pose.rotation = math::normalize(math::compose(frame.pose.rotation, turn));
    body.update_extent(level);
}

/// Brings a body to rest as it lies.
pub(crate) fn halt(body: &mut SoftBody) {
    let frame = &mut body.frame;
    (frame.velocity, frame.last_velocity, frame.angular_momentum) = (Velocity::ZERO, Velocity::ZERO, Vec3::ZERO);
    body.deformation.velocity.fill(Default::default());
    body.extent.speed = 0.0;
}
