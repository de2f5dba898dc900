//! Stepping a body: its frame exactly, and its deformation implicitly.

use super::SoftBody;
use crate::deformation::{Crack, FrameMotion, Step};
use crate::solid::{self, RigidModes};
use kke_core::{Quat, Result, SimdLevel, Vec3, Velocity, check, dispatch, math};

/// The frame turns by at most this many radians at a time.
const LARGEST_TURN: f32 = 0.2;
const MOST_TURNS: f32 = 32.0;

/// What contacts did to a body's frame in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    /// The change of velocity that it moves with.
    pub change: Velocity,
    /// Moves it out of an overlap, and is then forgotten.
    pub shove: Velocity,
    /// The change of velocity that it gets once it has moved.
    pub bounce: Velocity,
    /// Its share of the energy of impacts too short for the step, in joules.
    pub impact_energy: f32,
}

/// The parts of a body that a [`Step`] borrows, so that the deformation stays free to change.
macro_rules! step_of {
    ($body:ident, $level:expr) => {{
        let kept = $body.factor.as_deref().expect("a step begins by fetching its factor");
        Step { solid: &$body.asset.solid, factor: &kept.factor, tau: kept.tau, dt: $body.dt, simd: $level }
    }};
}

impl SoftBody {
    /// Advances by `dt` seconds under `gravity`, in m/s², touching nothing. It can yield, but only a world splits it.
    pub fn step(&mut self, dt: f32, gravity: impl Into<Vec3>) -> Result<()> {
        let (gravity, level) = (gravity.into(), SimdLevel::Widest);
        check::time_step(dt)?;
        check::vector("gravity", gravity)?;
        if dt >= super::SHORTEST_STEP {
            self.fetch_factor(dt, level);
            self.accelerate(gravity);
            self.begin(gravity, level);
            self.relax(level);
            self.advance(&Outcome::default(), level);
        }
        self.check_sound()
    }

    pub(crate) fn fetch_factor(&mut self, dt: f32, level: SimdLevel) {
        if self.dt != dt || self.factor.is_none() {
            (self.dt, self.factor) = (dt, Some(self.asset.factor(self.asset.tau(dt), level)));
        }
    }

    /// See [`StepFactor::softest`](crate::asset::StepFactor::softest).
    pub(crate) fn softest(&self) -> f32 {
        self.factor.as_ref().map_or(1.0, |kept| kept.softest)
    }

    /// Gives the frame a step's worth of gravity and applied forces.
    pub(crate) fn accelerate(&mut self, gravity: Vec3) {
        if !self.asset.solid.pinned {
            self.motion.linear += gravity * self.dt;
            self.last_motion = self.motion;
        }
        while let Some((node, force)) = self.forces.pop() {
            self.kick(node, force * self.dt);
        }
    }

    pub(super) fn kick(&mut self, node: u32, impulse: Vec3) {
        self.kicks.push((node, impulse));
        if !self.asset.solid.pinned {
            self.motion.linear += impulse / self.mass();
            self.angular_momentum += self.pose.vector(self.deformation.arms.at(node)).cross(impulse);
            self.update_spin();
        }
    }

    pub(crate) fn begin(&mut self, gravity: Vec3, level: SimdLevel) {
        let (step, pose) = (step_of!(self, level), self.pose);
        let spin = pose.local_vector(self.motion.angular);
        // A free body's frame falls with it, so its deformation feels no gravity.
        let mut frame = FrameMotion { felt_gravity: Vec3::ZERO, spin, spin_rate: Vec3::ZERO };
        if step.solid.pinned {
            frame.felt_gravity = pose.local_vector(gravity - (self.motion.linear - self.last_motion.linear) / self.dt);
            frame.spin_rate = pose.local_vector(self.motion.angular - self.last_motion.angular) / self.dt;
            self.last_motion = self.motion;
            self.deformation.velocity[step.solid.free_panels()..].fill(Default::default());
            let position = pose.position + self.motion.linear * self.dt;
            let next = kke_core::Transform::new(position, turned(pose.rotation, spin * self.dt));
            for (node, target) in self.pin_targets.drain(..) {
                let travel = next.local_point(target) - self.deformation.arms.at(node);
                self.deformation.velocity.set(node, travel / self.dt);
                self.deformation.pins_moved = true;
            }
        }
        self.deformation.begin(&step, &frame);
        self.kicks.drain(..).for_each(|(node, impulse)| self.deformation.push(node, pose.local_vector(impulse)));
    }

    pub(crate) fn relax(&mut self, level: SimdLevel) {
        self.deformation.relax(&step_of!(self, level));
    }

    /// Ends the step. Returns where the body cracks, if it does.
    pub(crate) fn advance(&mut self, outcome: &Outcome, level: SimdLevel) -> Option<Crack> {
        let inertia_before = self.deformation.inverse_inertia;
        self.change_velocity(&outcome.change);
        let realignment = self.deformation.finish(&step_of!(self, level));
        self.pose.position += (self.motion.linear + outcome.shove.linear) * self.dt;
        if self.asset.solid.pinned {
            self.pose.rotation = turned(self.pose.rotation, self.pose.local_vector(self.motion.angular) * self.dt);
        } else {
            self.tumble(inertia_before);
            self.pose.rotation = turned(self.pose.rotation, self.pose.local_vector(outcome.shove.angular) * self.dt);
            self.pose.rotation = math::compose(self.pose.rotation, realignment);
            self.change_velocity(&outcome.bounce);
        }
        self.measure(level);
        let crack = self.deformation.yield_and_crack(&step_of!(self, level), outcome.impact_energy);
        crack.filter(|_| self.breakable && !self.is_single_chunk())
    }

    /// Turns the frame at the midpoint's angular velocity, which keeps the energy of a free spin.
    fn tumble(&mut self, inverse_inertia: kke_core::Mat3) {
        let turns = libm::ceilf(self.motion.angular.length() * self.dt / LARGEST_TURN).min(MOST_TURNS);
        let dt = self.dt / turns;
        for _ in 0..turns as u32 {
            let momentum = self.pose.local_vector(self.angular_momentum);
            let mut spin = inverse_inertia * momentum;
            for _ in 0..3 {
                spin = inverse_inertia * momentum.midpoint(math::rotate(math::exp(spin * -dt), momentum));
            }
            self.pose.rotation = turned(self.pose.rotation, spin * dt);
        }
    }

    fn change_velocity(&mut self, change: &Velocity) {
        if !self.asset.solid.pinned {
            self.motion.linear += change.linear;
            self.angular_momentum += self.momentum_of_spin(change.angular);
            self.update_spin();
        }
    }

    pub(super) fn momentum_of_spin(&self, spin: Vec3) -> Vec3 {
        self.pose.vector(self.deformation.inertia * self.pose.local_vector(spin))
    }

    fn update_spin(&mut self) {
        let momentum = self.pose.local_vector(self.angular_momentum);
        self.motion.angular = self.pose.vector(self.deformation.inverse_inertia * momentum);
    }

    /// Refits the frame after the displacement and the velocity were set from outside. No node moves in the world.
    pub(super) fn refit_frame(&mut self) {
        let (solid, deformation, level) = (&self.asset.solid, &mut self.deformation, SimdLevel::Widest);
        if !solid.pinned {
            let (inverse_mass, masses) = (1.0 / solid.mass.mass, &solid.masses[..]);
            let offset =
                dispatch!(level, simd => solid::resultant(simd, &solid.rest, &deformation.displacement, Some(masses)))
                    .0;
            let offset = offset * inverse_mass;
            for node in (0..(solid.panels() * kke_core::simd::LANES) as u32).filter(|&n| solid.node_mass(n) > 0.0) {
                deformation.displacement.add_at(node, -offset);
            }
            deformation.measure(solid, level);
            let modes = RigidModes {
                arms: &deformation.arms,
                masses,
                inverse_mass,
                inverse_inertia: deformation.inverse_inertia,
            };
            let (momentum, angular_momentum) = dispatch!(level, simd => {
                let hidden = solid::resultant(simd, modes.arms, &deformation.velocity, Some(masses));
                modes.remove(simd, &mut deformation.velocity);
                hidden
            });
            self.pose.position = self.pose.point(offset);
            self.motion.linear =
                self.motion.at_offset(self.pose.vector(offset)) + self.pose.vector(momentum * inverse_mass);
            self.angular_momentum = self.momentum_of_spin(self.motion.angular) + self.pose.vector(angular_momentum);
            self.update_spin();
        }
        let turn = self.deformation.adopt(&self.asset.solid, level);
        self.pose.rotation = math::normalize(math::compose(self.pose.rotation, turn));
        self.measure(level);
    }

    /// Brings it to rest as it lies.
    pub(crate) fn halt(&mut self) {
        (self.motion, self.last_motion, self.angular_momentum) = (Velocity::ZERO, Velocity::ZERO, Vec3::ZERO);
        self.deformation.velocity.fill(Default::default());
        self.extent.speed = 0.0;
    }
}

/// `rotation` after a turn about its own axes.
fn turned(rotation: Quat, turn: Vec3) -> Quat {
    if turn == Vec3::ZERO { rotation } else { math::normalize(math::compose(rotation, math::exp(turn))) }
}
