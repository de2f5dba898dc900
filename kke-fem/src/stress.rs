//! The state of stress at a point.

use kke_core::{Mat3, Vec3, math};

/// A symmetric stress tensor, in Pa. Tension is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Stress {
    /// The xx, yy and zz components.
    pub normal: Vec3,
    /// The yz, zx and xy components.
    pub shear: Vec3,
}

impl Stress {
    /// The symmetric part of a matrix.
    pub fn from_matrix(matrix: Mat3) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
        Self { normal: Vec3::new(x.x, y.y, z.z), shear: Vec3::new(y.z + z.y, z.x + x.z, x.y + y.x) * 0.5 }
    }

    /// As a matrix.
    pub fn to_matrix(&self) -> Mat3 {
        let Self { normal: n, shear: s } = self;
        Mat3::from_cols(Vec3::new(n.x, s.z, s.y), Vec3::new(s.z, n.y, s.x), Vec3::new(s.y, s.x, n.z))
    }

    /// The force per area on a cut with this unit normal.
    pub fn traction(&self, normal: Vec3) -> Vec3 {
        self.to_matrix() * normal
    }

    /// The measure that decides whether a metal yields.
    pub fn von_mises(&self) -> f32 {
        let deviator = self.normal - self.mean();
        (1.5 * deviator.length_squared() + 3.0 * self.shear.length_squared()).sqrt()
    }

    /// The largest principal stress, which decides whether a brittle solid cracks.
    pub fn tension(&self) -> f32 {
        // The trigonometric root of the characteristic cubic (Smith, 1961).
        let radius = self.von_mises() / 3.0;
        if radius < 1e-18 {
            return self.mean();
        }
        let unit = Self { normal: (self.normal - self.mean()) / radius, shear: self.shear / radius };
        let angle = libm::acosf((0.5 * unit.to_matrix().determinant()).clamp(-1.0, 1.0));
        self.mean() + 2.0 * radius * libm::cosf(angle / 3.0)
    }

    /// The unit direction of [`tension`](Self::tension): the normal of the crack that it would open.
    pub fn tension_direction(&self) -> Vec3 {
        // Shifted so that the wanted eigenvalue dominates, then raised to a high power.
        let radius = self.von_mises();
        let mut power = Self { normal: self.normal - self.mean() + radius, shear: self.shear }.to_matrix();
        for _ in 0..10 {
            power *= 1.0 / math::trace(power);
            power *= power;
        }
        let diagonal = Vec3::new(power.x_axis.x, power.y_axis.y, power.z_axis.z);
        power.col(diagonal.max_position()).normalize_or(Vec3::X)
    }

    pub(crate) fn scaled(&self, factor: f32) -> Self {
        Self { normal: self.normal * factor, shear: self.shear * factor }
    }

    fn mean(&self) -> f32 {
        self.normal.element_sum() / 3.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kke_core::Rng;

    #[test]
    fn finds_the_principal_stress_of_a_turned_tensor() {
        let mut rng = Rng::new(3);
        for _ in 0..200 {
            let rotation = math::exp(rng.direction() * 2.0);
            let top = rng.range(-1e8, 1e8);
            let principal = Vec3::new(top, top - rng.range(1e7, 1e8), top - rng.range(1e7, 1e8));
            let stress = Stress::from_matrix(math::rotate_tensor(rotation, Mat3::from_diagonal(principal)));
            assert!((stress.tension() - top).abs() < 1e4);
            assert!(stress.tension_direction().dot(math::rotate(rotation, Vec3::X)).abs() > 0.9999);
        }
    }
}
