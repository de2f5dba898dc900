//! What a hit does to metal.

use super::continuum::Continuum;
use super::cracks::{Cracks, Reshaping};
use super::fragment::Fragment;
use super::load::Strike;
use kke_core::Vec3;
use kke_fracture::Refine;
use std::sync::Arc;

/// Less than this share of the prop's size cannot be seen, and is not worth a new mesh.
const LEAST_VISIBLE: f32 = 1e-3;
/// A bowl is no deeper than this share of the metal behind it, and a bend no further than this share of the size.
const DEEPEST: f32 = 0.35;
const FURTHEST_BEND: f32 = 0.4;
/// Mesh edges across a bowl's radius.
const EDGES_PER_RADIUS: f32 = 5.0;

/// Adds a hit's bowl and bend to the cracks, and returns the greater of the two, in metres.
pub(super) fn strike(
    continuum: &Continuum,
    fragment: &Fragment,
    struck: usize,
    strike: &Strike,
    cracks: &mut Option<Cracks>,
) -> Option<f32> {
    let (model, chunk, size) = (continuum.stress_model()?, &fragment.assembly.chunks[struck], fragment.size());
    let dent = model.dent(&strike.on_solid(chunk)).ok()??;
    let room = chunk.bounds().size().dot(strike.direction.abs());
    let scale = (DEEPEST * room / dent.depth()).min(FURTHEST_BEND * size / dent.bend()).min(1.0);
    let (depth, bend) = (scale * dent.depth(), scale * dent.bend());
    let bends = bend > LEAST_VISIBLE * size;
    if !bends && depth <= LEAST_VISIBLE * size {
        return None;
    }

    let bowl = Refine::new(strike.point, strike.direction, dent.radius(), dent.radius() / EDGES_PER_RADIUS);
    let whole = fragment.bend_refinement();
    let shift = |point: Vec3| model.dent_displacement(&dent, point) * scale;
    let cracks = cracks.get_or_insert_with(|| Cracks::new(&fragment.assembly));
    cracks.reshapings.push(Reshaping::Dent { chunk: struck, strike: strike.clone() });
    for (_, chunk) in cracks.assembly.chunks.iter_mut().enumerate().filter(|&(index, _)| bends || index == struck) {
        // Finer edges under the bowl come first, and move nothing yet if a bend is to follow.
        let deformed = match (bends, depth > LEAST_VISIBLE * size) {
            (true, true) => chunk.deformed(&bowl, &|_| Vec3::ZERO).and_then(|chunk| chunk.deformed(&whole, &shift)),
            (true, false) => chunk.deformed(&whole, &shift),
            (false, _) => chunk.deformed(&bowl, &shift),
        };
        *chunk = Arc::new(deformed.ok()?);
    }
    Some(depth.max(bend))
}
