//! Throwing the parts of a break apart, with energy that the hit has already paid.

use kke_core::{MassProperties, Rng, Vec3, Velocity, math};
use kke_fracture::damage::Fragment;

/// No part gains more than this share of the striker's speed, nor more than this many m/s.
const TOP_SPEED_SHARE: f32 = 0.5;
const TOP_SPEED: f32 = 8.0;

/// The stored energy that a break sets free.
#[derive(Clone, Copy, Debug)]
pub(super) struct Burst {
    /// Of the hit.
    pub direction: Vec3,
    /// In joules.
    pub energy: f32,
    /// Of the striker, in m/s.
    pub speed: f32,
}

/// A part at the moment of the break, in the frame of the piece that it came from.
pub(super) struct Part {
    pub fragment: Fragment,
    /// Away from its fresh cracks: of length 1 if they are all on one side, and 0 if they surround it.
    pub way_out: Vec3,
    pub velocity: Velocity,
    /// Whether it filled a bullet's hole.
    pub is_plug: bool,
}

impl Burst {
    /// Adds at most the burst's energy to the parts and, unless one of them is held, no momentum of either kind.
    pub fn throw(&self, parts: &mut [Part], point: Vec3, mut rng: Rng) {
        let smallest = parts.iter().map(|part| part.fragment.size()).fold(f32::MAX, f32::min);
        let reach = smallest.max(0.25 * parts.iter().map(|part| part.fragment.size()).fold(0.0, f32::max));
        let mut kicks: Vec<Velocity> = parts.iter().map(|part| self.kick(part, point, reach, &mut rng)).collect();

        let masses = || parts.iter().map(|part| part.fragment.mass_properties());
        if !parts.iter().any(|part| part.fragment.graph().is_held()) {
            let momentum: Vec3 = masses().zip(&kicks).map(|(mass, kick)| kick.linear * mass.mass).sum();
            let drift = momentum / masses().map(|mass| mass.mass).sum::<f32>();
            let whole = MassProperties::combined(masses());
            let about_center = |(mass, kick): (MassProperties, _)| mass.angular_momentum(kick, whole.center);
            let spin = math::inverse_or_zero(whole.inertia) * masses().zip(&kicks).map(about_center).sum::<Vec3>();
            for (mass, kick) in masses().zip(&mut kicks) {
                kick.linear -= drift + spin.cross(mass.center - whole.center);
                kick.angular -= spin;
            }
        }

        // Scaled by s, the kicks add a·s² + b·s of kinetic energy.
        let (mut a, mut b, mut fastest) = (0.0, 0.0, 0.0f32);
        for ((part, kick), mass) in parts.iter().zip(&kicks).zip(masses()) {
            a += mass.kinetic_energy(kick);
            b += mass.mass * kick.linear.dot(part.velocity.linear)
                + kick.angular.dot(mass.inertia * part.velocity.angular);
            fastest = fastest.max(kick.linear.length());
        }
        let b = b.max(0.0);
        let scale = ((b * b + 4.0 * a * self.energy).sqrt() - b) / (2.0 * a);
        if scale > 0.0 && scale.is_finite() {
            let scale = scale.min(TOP_SPEED.min(TOP_SPEED_SHARE * self.speed) / fastest);
            for (part, kick) in parts.iter_mut().zip(kicks) {
                part.velocity.linear += kick.linear * scale;
                part.velocity.angular += kick.angular * scale;
            }
        }
    }

    fn kick(&self, part: &Part, point: Vec3, reach: f32, rng: &mut Rng) -> Velocity {
        if part.fragment.graph().is_held() {
            return Velocity::ZERO;
        }
        let offset = part.fragment.mass_properties().center - point;
        let sideways = offset.reject_from_normalized(self.direction).normalize_or_zero();
        // A part with cracks on every side, as in a pane, can only leave the way the hit went.
        let onwards = self.direction * (1.0 - part.way_out.length());
        let near = reach / (reach + offset.length());
        let linear = (part.way_out * 1.2 + sideways * 0.5 + onwards * 0.7 + rng.in_cube() * 0.2) * near;
        Velocity::new(linear, rng.in_cube() * (1.5 * linear.length() / part.fragment.size()))
    }
}
