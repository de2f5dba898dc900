//! How far the rows of a weld give way.

use super::bodies::BodyEntry;
use crate::node_vectors::NodeVectors;
use crate::solid::{InverseMemory, MaterialPoint};
use crate::solver::Row;
use kke_core::{SimdLevel, Vec3, dispatch};

/// The sweeps take a row to give way this much further for each of its body's attachments, and at least this much in all.
/// Tuned on planks with one, two and four welds.
const SHARING: f32 = 0.7;
const LEAST_SHARING: f32 = 6.0;

/// How fast a unit impulse moves a point of a weld along each axis, by deformation alone.
///
/// A plank is far stiffer edgeways than flatways. The one softness that the solver learns for a body would make it so slow
/// to hold the stiff way that the plank would start to swing.
#[derive(Debug, Default)]
pub(crate) struct Compliance {
    /// The step that it was measured for, or zero.
    dt: f32,
    along: Vec3,
}

impl Compliance {
    /// Sets how far a row along one of the axes gives way. `play` is that of its attachment.
    pub fn apply(&mut self, row: &mut Row, entry: &BodyEntry, point: MaterialPoint, axis: Vec3, play: Vec3) {
        let body = &entry.body;
        let Some(kept) = &body.factor else { return };
        if self.dt != body.dt {
            let (solid, level) = (&body.asset.solid, SimdLevel::Baseline);
            let along = Vec3::AXES.map(|axis| {
                let mut field = NodeVectors::zeros(solid.panels());
                point.terms().for_each(|(node, weight)| field.add_at(node, axis * weight));
                dispatch!(level, simd => kept.factor.apply(solid, (simd, level), &mut field, &mut InverseMemory::default()));
                point.sample(&field).dot(axis)
            });
            *self = Self { dt: body.dt, along: along.into() };
        }
        let softness = if body.response.softness > 0.0 { body.response.softness } else { kept.softest_response };
        // All its welds bend it at once, and the rounds would overshoot if each row counted only on itself.
        let sharing = (SHARING * entry.attachments.len() as f32).max(LEAST_SHARING);
        row.node_inverse_mass[0] = sharing * self.along.dot(axis).max(0.0) / softness;
        row.compliance = (self.along * play).dot(axis).max(0.0);
    }
}
