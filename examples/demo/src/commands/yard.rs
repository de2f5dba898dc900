//! `yard`: breaks the built-in props.

use kke::World;
use kke::core::Aabb;

use crate::cli::Options;
use crate::error::Result;
use crate::output::{Output, say};
use crate::render::{Framing, Sheet, Shot, View};
use crate::replay::Replay;
use crate::stage::Recorder;
use crate::yard;

const VIEW: View = View { azimuth_deg: 22.0, elevation_deg: 26.0 };

pub fn run(flags: &Options) -> Result<()> {
    let output = Output::create(&flags.out)?;
    let mut stage = yard::build(World::new(), flags.seed)?;
    let props = stage.world.props().count();
    let mut recorder = Recorder::default();
    recorder.play(&mut stage, flags.seconds.unwrap_or(20.0))?;

    let pieces = stage.world.pieces().count();
    say(format_args!("{props} props are in {pieces} pieces after {:.1} s", stage.time()));
    let summary = recorder.summary(&stage).with("pieces", pieces);
    output.write_run(&recorder.replay, &sheet(&recorder.replay, stage.time()), &summary)
}

/// The whole yard before, during and after, then each material up close.
fn sheet(replay: &Replay, end_s: f32) -> Sheet {
    let whole = Framing::Fixed(Aabb::new([-3.4, 0.0, -1.2], [3.5, 1.6, 1.6]));
    let overview = Sheet::at_times(replay, [0.5, 1.35, end_s]).with_view(VIEW).with_framing(whole);
    yard::highlights().into_iter().fold(overview, |sheet, highlight| {
        let frame = replay.frame_at(highlight.time_s);
        let label = format!("{}, {:.2} s", highlight.name, replay.times()[frame]);
        sheet.with_close_up(Shot { frame, label, view: VIEW }, Framing::Fixed(highlight.bounds))
    })
}
