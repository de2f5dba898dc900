//! The 6x6 algebra of things that shift and turn.

use kke_core::glam::DVec3;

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
pub(super) struct Block(pub [Six; 6]);

impl Block {
    pub fn transposed(&self) -> Self {
        let column = |at: usize| {
            let [a, b, c, d, e, f] = &self.0;
            [a[at], b[at], c[at], d[at], e[at], f[at]]
        };
        Self([column(0), column(1), column(2), column(3), column(4), column(5)])
    }

    #[inline]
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
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        self.pivoted::<0>().pivoted::<1>().pivoted::<2>().pivoted::<3>().pivoted::<4>().pivoted::<5>()
    }

    /// One step of Gauss and Jordan's elimination. With a constant index, the rows can stay in registers.
    #[inline(always)]
    fn pivoted<const K: usize>(mut self) -> Self {
        let scale = if self.0[K][K] > 1e-30 { 1.0 / self.0[K][K] } else { 0.0 };
        self.0[K][K] = 1.0;
        let mut pivot = [0.0; 6];
        add_scaled(&mut pivot, &self.0[K], scale);
        for row in &mut self.0 {
            let factor = std::mem::take(&mut row[K]);
            add_scaled(row, &pivot, -factor);
        }
        self.0[K] = pivot;
        self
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
