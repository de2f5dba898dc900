//! One manifold's share of a bundle, for the direct solver to take part in.

use super::data::{BundleMut, ContactTuning};
use super::solve::SLOP;
use kke_core::Vec3;
use kke_core::simd::lane_of;

/// The points of a manifold as the passes have left them.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct LanePoints {
    pub normal: Vec3,
    /// The angular part of each point's row, for each body.
    pub jacobians: [[Vec3; 2]; 4],
    /// How fast each may close, in m/s; negative if it must part.
    pub allowances: [f32; 4],
    /// Those that every substep repeats.
    pub impulses: [f32; 4],
}

impl BundleMut<'_> {
    pub fn read_lane(&self, lane: usize, tuning: &ContactTuning) -> LanePoints {
        let mut read = LanePoints { normal: lane_of(&self.bundle.normal, lane), ..LanePoints::default() };
        for (at, point) in self.points.iter().enumerate().take(4) {
            let separation = point.separation.0[lane];
            let push = ((separation + SLOP).min(0.0) * self.bundle.bias_rate.0[lane]).max(-tuning.max_push_speed);
            read.allowances[at] = if separation > 0.0 { separation * tuning.substep_rate } else { push };
            read.jacobians[at] = point.jacobian.0.each_ref().map(|jacobian| lane_of(jacobian, lane));
            read.impulses[at] = point.impulse.0[lane];
        }
        read
    }

    /// Replaces the impulses that every substep repeats, and books others that were given once.
    pub fn write_lane(&mut self, lane: usize, repeated: [f32; 4], once: [f32; 4]) {
        // A soft contact yields by its lighter body's mass, which under this load would be far too much.
        self.bundle.mass_coefficient.0[lane] = 1.0;
        for (point, (repeated, once)) in self.points.iter_mut().zip(repeated.into_iter().zip(once)) {
            (point.impulse.0[lane], point.total.0[lane]) = (repeated, point.total.0[lane] + once);
        }
    }
}
