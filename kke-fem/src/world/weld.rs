//! Fixing a shape to the material at one place of a slender body, so that it also turns with that.
//!
//! A weld is six rows, so that none fights another: a ball joint, and two points on levers that hold only across them.

use super::attachments::{Attachment, End};
use super::edits::insert_attachment;
use super::ids::ShapeId;
use super::scene::Scene;
use crate::solid::{MaterialPoint, locate};
use kke_core::{Result, SoftBodyId, Vec3};

/// Along the body a weld gives this many times as far as the material does, as a bolt has play. Two that did not would
/// pull a beam taut as it sags, and the linear tier cannot see that.
const PLAY: f32 = 40.0;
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
