//! `cut`: bakes a model and takes it apart into all its pieces.

use std::path::Path;
use std::sync::Arc;

use kke::core::{Rng, StateHash, Transform, TriMesh};
use kke::fracture::damage::{self, Conditions, FractureCommand, Fragment};
use kke::fracture::{Blade, Breakable, Chunk, Hit, Pattern, recut};
use kke::glam::Vec3;
use kke_model::Mesh;

use crate::cli::Options;
use crate::error::Result;
use crate::model::Model;
use crate::output::Output;
use crate::prop::Prop;
use crate::render::{Framing, Sheet, Shot, View};
use crate::replay::{Replay, Role};
use crate::summary::{StepTimer, Summary};

/// How far each frame spreads the pieces, as a share of their distance from the middle.
const SPREADS: [f32; 3] = [0.0, 0.15, 0.8];

struct Piece {
    mesh: Arc<TriMesh>,
    center: Vec3,
}

impl Piece {
    fn of_chunk(chunk: Arc<Chunk>) -> Self {
        Self { mesh: chunk.mesh().clone(), center: chunk.mass_properties().center }
    }

    fn of_fragment(fragment: &Fragment) -> Self {
        Self { mesh: fragment.mesh().clone(), center: fragment.mass_properties().center }
    }
}

pub fn run(path: &Path, planes: Option<u8>, flags: &Options) -> Result<()> {
    let prop = Prop::from_flags(&Model::open(path, flags.size)?, flags)?;
    let pieces: Vec<_> = match planes {
        Some(planes) => slice(&prop.asset, planes, flags.seed)?.iter().map(Piece::of_fragment).collect(),
        None => prop.asset.chunks().iter().flat_map(|chunk| shatter(chunk, flags.seed)).map(Piece::of_chunk).collect(),
    };

    let mut replay = Replay::default();
    let palette = replay.add_surfaces(prop.surfaces);
    let add = |(number, piece): (usize, &Piece)| {
        replay.add_actor(&format!("piece_{number}"), Mesh::from(&*piece.mesh), palette, Role::Subject)
    };
    let actors: Vec<_> = pieces.iter().enumerate().map(add).collect();
    let middle = prop.asset.bounds().center();
    for (frame, spread) in SPREADS.into_iter().enumerate() {
        let offset = |piece: &Piece| (piece.center - middle) * spread;
        // The first frame is the rest pose. In the others the lowest piece stands on the ground.
        let lowest = pieces.iter().map(|piece| piece.mesh.bounds().min.y + offset(piece).y).fold(f32::MAX, f32::min);
        let lift = if frame == 0 { Vec3::ZERO } else { Vec3::NEG_Y * lowest };
        replay.begin_frame(frame as f32);
        actors.iter().zip(&pieces).for_each(|(&actor, piece)| replay.place(actor, Transform::at(offset(piece) + lift)));
    }

    let mut hash = StateHash::default();
    pieces.iter().for_each(|piece| hash.floats(bytemuck::cast_slice(piece.mesh.positions())));
    let summary = Summary::new(hash.finish(), &StepTimer::default(), None)
        .with("kind", prop.asset.kind().id())
        .with_number("bake_ms", prop.bake_ms)
        .with("pieces", pieces.len());
    let output = Output::create(&flags.out)?;
    output.write_pieces(&replay)?;
    output.write_frames(&replay, &sheet())?;
    output.write_summary(&summary)
}

/// Cuts all that there is by each of `planes` random planes through the asset's bounds.
pub fn slice(asset: &Arc<Breakable>, planes: u8, seed: u64) -> Result<Vec<Fragment>> {
    let (mut fragments, mut rng, bounds) = (vec![Fragment::new(asset, &[])], Rng::new(seed), asset.bounds());
    for _ in 0..planes {
        let blade = Blade::plane(bounds.center() + bounds.size() * rng.in_cube() * 0.35, rng.direction());
        for fragment in std::mem::take(&mut fragments) {
            let damaged = damage::apply(&fragment, &[FractureCommand::Slice(blade.clone())], &Conditions::new())?;
            fragments.extend(damage::split(&fragment, damaged).into_iter().map(|island| island.fragment));
        }
    }
    Ok(fragments)
}

/// Glass is cut only when it is hit, so it gets a hit on the side that the camera sees.
fn shatter(chunk: &Arc<Chunk>, seed: u64) -> Vec<Arc<Chunk>> {
    let (bounds, direction) = (chunk.bounds(), Vec3::NEG_Z);
    let point = bounds.center() + bounds.size() * Vec3::new(0.1, -0.1, 0.5);
    let hit = Hit::new(point, direction).with_severity(2.0).with_seed(seed);
    let shards = (chunk.pattern() == Pattern::Radial).then(|| recut(chunk, &hit, &[])).flatten();
    shards.map_or_else(|| vec![chunk.clone()], |shards| shards.chunks)
}

fn sheet() -> Sheet {
    let shot = |frame: usize, label: &str, view: View| Shot { frame, label: label.to_owned(), view };
    let (front, behind) = (View::default(), View { azimuth_deg: 215.0, elevation_deg: 45.0 });
    let shots =
        [shot(0, "whole", front), shot(1, "cracked", front), shot(2, "apart", front), shot(2, "from behind", behind)];
    Sheet::new(shots.into()).with_framing(Framing::Follow)
}
