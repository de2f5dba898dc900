//! The two forms that a joint's constraints take: one row with bounds, or three solved together.

use crate::solver::rows::Twist;
use crate::solver::softness::Softness;
use kke_core::{Mat3, Vec3, math};

/// A joint's two bodies.
pub(super) struct Ends {
    pub twists: [Twist; 2],
    pub inverse_masses: [Vec3; 2],
}

impl Ends {
    #[inline]
    fn apply(&mut self, impulse: Vec3, [on_a, on_b]: [Vec3; 2]) {
        let [a, b] = &mut self.twists;
        a.linear -= self.inverse_masses[0] * impulse;
        b.linear += self.inverse_masses[1] * impulse;
        a.angular -= on_a;
        b.angular += on_b;
    }
}

/// One equation, whose impulse stays within bounds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub direction: Vec3,
    pub levers: [Vec3; 2],
    pub mass: f32,
    pub error: f32,
    pub speed: f32,
    pub softness: Softness,
    pub bounds: [f32; 2],
    pub impulse: f32,
}

impl Row {
    #[inline]
    pub fn aim(&mut self, direction: Vec3, levers: [Vec3; 2], mobility: Vec3) {
        let give = direction.dot(mobility * direction) + levers[0].length_squared() + levers[1].length_squared();
        (self.direction, self.levers, self.mass) = (direction, levers, if give > 1e-18 { 1.0 / give } else { 0.0 });
    }

    #[inline]
    pub fn measure(&self, [a, b]: &[Twist; 2]) -> f32 {
        self.direction.dot(b.linear - a.linear) + self.levers[1].dot(b.angular) - self.levers[0].dot(a.angular)
    }

    #[inline]
    pub fn apply(&self, impulse: f32, ends: &mut Ends) {
        ends.apply(self.direction * impulse, [self.levers[0] * impulse, self.levers[1] * impulse]);
    }

    #[inline]
    pub fn solve(&mut self, Softness { rate, firmness }: Softness, ends: &mut Ends) {
        let wanted =
            firmness * (self.impulse - self.mass * (self.measure(&ends.twists) - self.speed + rate * self.error));
        let [low, high] = self.bounds;
        let impulse = if wanted < low {
            low
        } else if wanted > high {
            high
        } else {
            wanted
        };
        if impulse != self.impulse {
            self.apply(impulse - self.impulse, ends);
            self.impulse = impulse;
        }
    }
}

/// Up to three equations, a column to each. A column of zeros is not in use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// `None` if it only turns the bodies.
    pub directions: Option<Mat3>,
    levers: [Mat3; 2],
    mass: Mat3,
    pub error: Vec3,
    pub speed: Vec3,
    pub softness: Softness,
    pub max_impulse: f32,
    pub impulse: Vec3,
}

impl Block {
    pub fn new(softness: Softness, impulse: Vec3) -> Self {
        let (levers, mass) = ([Mat3::ZERO; 2], Mat3::ZERO);
        Self {
            directions: None,
            levers,
            mass,
            error: Vec3::ZERO,
            speed: Vec3::ZERO,
            softness,
            max_impulse: f32::INFINITY,
            impulse,
        }
    }

    #[inline]
    pub fn aim(&mut self, directions: Option<Mat3>, levers: [Mat3; 2], mobility: Vec3) {
        let mut give = gram(&levers[0], &levers[0]) + gram(&levers[1], &levers[1]);
        if let Some(d) = &directions {
            give += gram(d, &Mat3::from_cols(d.x_axis * mobility, d.y_axis * mobility, d.z_axis * mobility));
        }
        // The padding keeps unused and locked directions from making it singular.
        let trace = math::trace(give);
        let scale = if trace > 1e-18 { 1.0 / trace } else { 0.0 };
        let padding =
            Vec3::new(give.x_axis.x, give.y_axis.y, give.z_axis.z).map(|own| if own > 0.0 { 1e-5 } else { 1.0 });
        self.mass = (give * scale + Mat3::from_diagonal(padding)).inverse() * scale;
        (self.directions, self.levers) = (directions, levers);
    }

    #[inline]
    pub fn measure(&self, [a, b]: &[Twist; 2]) -> Vec3 {
        let turning = self.levers[1].mul_transpose_vec3(b.angular) - self.levers[0].mul_transpose_vec3(a.angular);
        self.directions.map_or(turning, |directions| turning + directions.mul_transpose_vec3(b.linear - a.linear))
    }

    #[inline]
    pub fn apply(&self, impulse: Vec3, ends: &mut Ends) {
        let linear = self.directions.map_or(Vec3::ZERO, |directions| directions * impulse);
        ends.apply(linear, [self.levers[0] * impulse, self.levers[1] * impulse]);
    }

    #[inline]
    pub fn solve(&mut self, Softness { rate, firmness }: Softness, ends: &mut Ends) {
        let mut impulse =
            (self.impulse - self.mass * (self.measure(&ends.twists) - self.speed + self.error * rate)) * firmness;
        if impulse.length_squared() > self.max_impulse * self.max_impulse {
            impulse *= self.max_impulse / impulse.length();
        }
        self.apply(impulse - self.impulse, ends);
        self.impulse = impulse;
    }
}

/// `aᵀ b`, where that is known to be symmetric.
#[inline]
fn gram(a: &Mat3, b: &Mat3) -> Mat3 {
    let (xy, xz, yz) = (a.x_axis.dot(b.y_axis), a.x_axis.dot(b.z_axis), a.y_axis.dot(b.z_axis));
    Mat3::from_cols_array(&[
        a.x_axis.dot(b.x_axis),
        xy,
        xz,
        xy,
        a.y_axis.dot(b.y_axis),
        yz,
        xz,
        yz,
        a.z_axis.dot(b.z_axis),
    ])
}
