//! Fixing a shape to the material at one place of a slender body, so that it also turns with that.
//!
//! A weld is six rows, so that none fights another: a ball joint, and two points on levers that hold only across them.

use super::attachments::{Attachment, End};
use super::bodies::BodyEntry;
use super::edits::insert_attachment;
use super::ids::ShapeId;
use super::narrow_phase::ATTACHMENT;
use super::scene::Scene;
use crate::node_vectors::NodeVectors;
use crate::solid::{InverseMemory, MaterialPoint, locate};
use crate::solver::Row;
use kke_core::{Result, SimdLevel, SoftBodyId, Vec3, dispatch};

/// Along the body a weld gives this many times as far as the material does, as a bolt has play. Two that did not would
/// pull a beam taut as it sags, and the linear tier cannot see that.
const PLAY: f32 = 40.0;
/// The sweeps take a row to give way this much further for each of its body's attachments, and at least this much in all.
/// Tuned on planks with one, two and four welds.
const SHARING: f32 = 0.7;
const LEAST_SHARING: f32 = 6.0;

/// Each lever is one of the body's axes and a length in metres, and the first is along the body.
pub(super) fn add(
    scene: &mut Scene,
    id: SoftBodyId,
    shape: ShapeId,
    point: Vec3,
    levers: [(usize, f32); 2],
) -> Result<()> {
    let (body, place) = (&scene.bodies.get(id)?.body, scene.shapes.entries.get(shape)?.def.transform);
    let (tet, weights) = body.material_near(point)?;
    let (solid, source) = (&body.asset.solid, body.asset.source_tets()[tet]);
    let grip = MaterialPoint::new(solid.tet_nodes(tet), weights).sample(&solid.rest);
    let ([along, across], [long, wide]) =
        (levers.map(|lever| lever.0), levers.map(|(axis, length)| Vec3::AXES[axis] * length));
    let parts = [
        (Vec3::ZERO, [0, 1, 2].map(|axis| Some(if axis == along { PLAY } else { 0.0 }))),
        (long, [0, 1, 2].map(|axis| (axis != along).then_some(0.0))),
        (wide, [0, 1, 2].map(|axis| (axis != along && axis != across).then_some(0.0))),
    ];
    let attachments = parts.map(|(lever, play)| {
        let weights = locate::tet_weights(solid, tet, grip + lever);
        let arm = MaterialPoint::new(solid.tet_nodes(tet), weights).sample(&body.deformation.arms);
        let point = place.local_point(body.frame.pose.point(arm));
        let ends = [End::Soft { body: id, tet: source, weights }, End::Shape { shape, point }];
        Attachment { ends, strength: f32::INFINITY, collides: false, force: Vec3::ZERO, joint: None, play: Some(play) }
    });
    attachments.into_iter().for_each(|attachment| _ = insert_attachment(scene, attachment));
    Ok(())
}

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
        row.compliance = ATTACHMENT.share * (self.along * play).dot(axis).max(0.0);
    }
}
