//! Balancing a vehicle whose wheels stand in one line.

use super::def::VehicleDef;
use crate::body::Body;
use kke_core::{Mat3, Vec3, math};

/// How quickly it takes up the lean that a turn needs, in 1/s.
const RESPONSE: f32 = 6.0;
/// The most that it leans into a turn, and the lean past which it has fallen, in radians.
const STEEPEST: f32 = 0.8;
const FALLEN: f32 = 1.1;

/// A constraint on the chassis's rate of roll.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rider {
    axis: Vec3,
    /// An angular impulse's product with this is how much of it the rider must take up.
    share: Vec3,
    /// What gives the wanted roll, in N·m·s.
    impulse: f32,
}

impl Rider {
    /// Gives `spin` the roll that leans the vehicle into its turn, and takes rolling out of `inverse_inertia`.
    pub fn hold(
        def: &VehicleDef,
        body: &Body,
        gravity: Vec3,
        spin: &mut Vec3,
        inverse_inertia: &mut Mat3,
    ) -> Option<Self> {
        let offset = |at: Vec3| (at - def.wheels[0].position).dot(def.left()).abs();
        if def.wheels.iter().any(|wheel| offset(wheel.position) > 0.5 * wheel.width) {
            return None;
        }
        let vertical = (-gravity).try_normalize()?;
        let (axis, up) = (math::rotate(body.rotation, def.forward), math::rotate(body.rotation, def.up));
        let left = vertical.cross(axis).try_normalize()?;
        let lean = libm::atan2f(up.dot(left), up.dot(axis.cross(left)));
        let turning = body.velocity.linear.dot(axis) * body.velocity.angular.dot(vertical);
        let wanted = libm::atan2f(turning, gravity.length()).clamp(-STEEPEST, STEEPEST);

        let turn = *inverse_inertia * axis;
        let mobility = axis.dot(turn);
        (lean.abs() < FALLEN && mobility > 0.0).then(|| {
            let (impulse, share) = ((RESPONSE * (lean - wanted) - spin.dot(axis)) / mobility, turn / mobility);
            *spin += turn * impulse;
            *inverse_inertia -= Mat3::from_cols(turn * share.x, turn * share.y, turn * share.z);
            Self { axis, share, impulse }
        })
    }

    /// The angular impulse that it adds to the wheels' own.
    pub fn impulse(&self, of_wheels: Vec3) -> Vec3 {
        self.axis * (self.impulse - self.share.dot(of_wheels))
    }
}
