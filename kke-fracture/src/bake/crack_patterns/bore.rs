//! A bullet's hole. Stored commands rely on every bit.

use crate::bake::cut::{Diagram, Wall};
use crate::geometry::{DVec3, Plane};
use kke_core::{Rng, Vec3};
use std::f64::consts::TAU;

/// A hole right through a chunk, with hairline cracks from its corners that make each part around it convex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bore {
    /// On its axis.
    pub point: Vec3,
    /// A unit vector along its axis.
    pub direction: Vec3,
    /// To its corners, in metres.
    pub radius: f32,
    /// How many corners it has: 3 to 16.
    pub corners: u8,
    /// Chooses their angles.
    pub seed: u64,
}

impl Bore {
    /// Whether a point is nearer to its axis than its corners are.
    pub(crate) fn holds(&self, point: Vec3) -> bool {
        (point - self.point).reject_from(self.direction).length() < self.radius
    }

    /// The cells around the hole, and then as many that fill it.
    pub(crate) fn diagram(&self) -> Diagram {
        let (count, mut rng) = (usize::from(self.corners.clamp(3, 16)), Rng::new(self.seed));
        let (center, axis) = (self.point.as_dvec3(), self.direction.as_dvec3().normalize_or(DVec3::Z));
        let ((across, up), start) = (axis.any_orthonormal_pair(), f64::from(rng.unit()));
        let heading = |corner: usize| {
            let angle = TAU * (corner as f64 + start + f64::from(rng.range(-0.2, 0.2))) / count as f64;
            across * libm::cos(angle) + up * libm::sin(angle)
        };
        let headings: Vec<DVec3> = (0..count).map(heading).collect();
        let wall = |number: usize, point, normal| Wall { plane: Plane::through(point, normal), key: 2 * number as u32 };
        let ray = |corner: usize| wall(corner % count, center, axis.cross(headings[corner % count]));
        let cell = |corner: usize, is_inside: bool| {
            let (near, far) = (headings[corner], headings[(corner + 1) % count]);
            let side =
                wall(count + corner, center + near * f64::from(self.radius), (far - near).cross(axis).normalize());
            vec![if is_inside { side } else { side.other_side() }, ray(corner).other_side(), ray(corner + 1)]
        };
        Diagram::Listed((0..2 * count).map(|number| cell(number % count, number >= count)).collect())
    }
}
