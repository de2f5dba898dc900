//! The 6x6 algebra of things that shift and turn.

use kke_core::glam::{DMat3, DVec3};

/// A shift and a turn, or a force and a torque.
pub(crate) type Six = [f64; 6];

pub(crate) fn join(linear: DVec3, angular: DVec3) -> Six {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

pub(crate) fn part(six: &Six) -> (DVec3, DVec3) {
    (DVec3::from_slice(&six[..3]), DVec3::from_slice(&six[3..]))
}

/// A 6x6 matrix, by rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block([Six; 6]);

impl Block {
    pub fn from_quarters(quarters: [[DMat3; 2]; 2]) -> Self {
        Self(std::array::from_fn(|row| {
            let [left, right] = quarters[row / 3];
            join(left.row(row % 3), right.row(row % 3))
        }))
    }

    pub fn transposed(&self) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|column| self.0[column][row])))
    }

    pub fn add_scaled(&mut self, other: &Self, scale: f64) {
        for (row, other) in self.0.iter_mut().zip(&other.0) {
            add_scaled(row, other, scale);
        }
    }

    /// The row vector `weights` times this matrix.
    #[inline(always)]
    pub fn mix_rows(&self, weights: &Six) -> Six {
        let mut sum = [0.0; 6];
        for (row, &weight) in self.0.iter().zip(weights) {
            add_scaled(&mut sum, row, weight);
        }
        sum
    }

    #[inline(always)]
    pub fn times_vector(&self, vector: &Six) -> Six {
        std::array::from_fn(|row| dot(&self.0[row], vector))
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (row, weights) in product.0.iter_mut().zip(&self.0) {
            *row = other.mix_rows(weights);
        }
        product
    }

    #[inline(always)]
    pub fn subtract_product(&mut self, left: &Self, right: &Self) {
        for (row, weights) in self.0.iter_mut().zip(&left.0) {
            add_scaled(row, &right.mix_rows(weights), -1.0);
        }
    }

    /// The inverse of a positive definite matrix. A direction with no stiffness is held still instead.
    pub fn inverse(&self) -> Self {
        let mut rows = self.0;
        for k in 0..6 {
            let scale = if rows[k][k] > 1e-30 { 1.0 / rows[k][k] } else { 0.0 };
            rows[k][k] = 1.0;
            let pivot = rows[k].map(|value| value * scale);
            for row in &mut rows {
                let factor = std::mem::take(&mut row[k]);
                add_scaled(row, &pivot, -factor);
            }
            rows[k] = pivot;
        }
        Self(rows)
    }
}

#[inline(always)]
pub(crate) fn add_scaled(sum: &mut Six, other: &Six, scale: f64) {
    for (sum, other) in sum.iter_mut().zip(other) {
        *sum += other * scale;
    }
}

#[inline(always)]
pub(crate) fn dot(a: &Six, b: &Six) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}
