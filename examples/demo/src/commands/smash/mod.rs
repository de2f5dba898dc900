//! `smash`: sets a model down, lets it settle and throws a ball at it.

mod aim;
mod strength;

use std::path::Path;

use kke::World;
use kke::bridge::PropDef;
use kke::core::Transform;
use kke::glam::Vec3;

use crate::cli::Options;
use crate::error::Result;
use crate::model::Model;
use crate::output::{Output, say};
use crate::prop::Prop;
use crate::render::{Framing, Sheet, Shot, View};
use crate::stage::{Recorder, STEP, Stage, Throw};

/// The longest wait for the model to settle, in seconds.
pub const SETTLING: f32 = 2.0;

/// A stage with the prop on the ground, before its first step.
pub fn set_down(Prop { asset, surfaces, .. }: &Prop) -> Result<Stage> {
    let foot = asset.bounds().center().with_y(asset.bounds().min.y);
    let (def, mut stage) = (PropDef::new(asset.clone()).with_transform(-foot), Stage::new(World::new())?);
    stage.add_prop(&def.with_arm_after(SETTLING), &surfaces[..].into())?;
    Ok(stage)
}

/// The ball that is thrown at a prop which has settled on a stage.
pub fn choose_throw(stage: &Stage, prop: &Prop, flags: &Options) -> Result<Throw> {
    Ok(strength::choose(stage, &prop.asset, flags)?.1)
}

pub(super) fn run(path: &Path, flags: &Options) -> Result<()> {
    let prop = Prop::from_flags(&Model::open(path, flags.size)?, flags)?;
    let (mut stage, Prop { asset, bake_ms, .. }) = (set_down(&prop)?, prop);
    let output = Output::create(&flags.out)?;
    let end_s = flags.seconds.unwrap_or(20.0).max(STEP);
    let mut recorder = Recorder::default();
    recorder.play(&mut stage, SETTLING.min(end_s))?;

    let (pieces_before_hit, resting) = (stage.world.pieces().count(), heaviest_piece(&stage));
    let (aim, throw) = strength::choose(&stage, &asset, flags)?;
    let thrown_s = stage.time();
    stage.throw_at(thrown_s, &throw);
    recorder.play(&mut stage, end_s)?;

    let pieces = || stage.world.pieces();
    let (count, dent) = (pieces().count(), pieces().map(|piece| piece.dent()).fold(0.0, f32::max));
    let outcome =
        if count == 1 { format!("is in one piece, dented by {dent:.3} m") } else { format!("is in {count} pieces") };
    say(format_args!(
        "after {:.3} kg of steel at {:.1} m/s the {} {outcome}",
        throw.kg,
        throw.speed,
        asset.kind().id()
    ));
    let summary = recorder
        .summary(&stage)
        .with("kind", asset.kind().id())
        .with_number("bake_ms", bake_ms)
        .with("pieces_before_hit", pieces_before_hit)
        .with("pieces", count)
        .with_number("dent_m", dent)
        .with_number("mass_kg", asset.mass_properties().mass)
        .with_number("pieces_mass_kg", pieces().map(|piece| piece.mass_properties().mass).sum())
        .with_number("ball_kg", throw.kg)
        .with_number("ball_speed", throw.speed);

    let hit_s = recorder.break_times.iter().copied().find(|&time| time > thrown_s).unwrap_or(thrown_s + 0.1);
    // Big things fall slowly for their size.
    let pace = aim.bounds.size().max_element().sqrt().clamp(0.7, 3.0);
    let after = [0.02, 0.06, 0.13, 0.25, 0.45, 0.8].map(|delay| hit_s + delay * pace);
    let times = [(hit_s - 2.0 * STEP).max(0.0)].into_iter().chain(after).chain([stage.time()]);
    let sheet = Sheet::at_times(&recorder.replay, times).with_view(view_from(-aim.direction, 38.0, 22.0));
    let frame = recorder.replay.frame_at(stage.time());
    let sheet = if count == 1 {
        let struck_side = heaviest_piece(&stage).vector(resting.local_vector(-aim.direction));
        let view = view_from(struck_side, 35.0, struck_side.y.asin().to_degrees().clamp(20.0, 70.0));
        sheet
            .with_framing(Framing::Follow)
            .with_close_up(Shot { frame, label: "the struck side".to_owned(), view }, Framing::Follow)
    } else {
        let view = view_from(-aim.direction, 110.0, 50.0);
        sheet.with_close_up(Shot { frame, label: "from above".to_owned(), view }, Framing::Heap)
    };
    output.write_run(&recorder.replay, &sheet, &summary)
}

fn heaviest_piece(stage: &Stage) -> Transform {
    let heaviest = stage.world.pieces().max_by(|a, b| a.mass_properties().mass.total_cmp(&b.mass_properties().mass));
    heaviest.map_or(Transform::IDENTITY, |piece| piece.transform())
}

fn view_from(side: Vec3, turned_deg: f32, elevation_deg: f32) -> View {
    View { azimuth_deg: side.x.atan2(side.z).to_degrees() + turned_deg, elevation_deg }
}
