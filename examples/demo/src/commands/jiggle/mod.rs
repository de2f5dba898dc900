//! `jiggle`: a character with secondary motion, beside a twin without.

mod twins;

use std::path::Path;

use kke::core::{Aabb, Pose};
use kke::jiggle::{Placement, Rig, Surroundings};

use self::twins::Twins;
use crate::cli::Options;
use crate::error::{DemoError, Result};
use crate::output::Output;
use crate::progress;
use crate::rigged::{Clip, Rigged, figure};
use crate::summary::{StepTimer, Summary};

/// Words in the names of clips that show secondary motion well, the best first.
const LIVELY: [&str; 6] = ["run", "jog", "sprint", "jump", "dance", "walk"];
const LOOPED_SECONDS: f32 = 6.0;

/// What is played, and which moments of it are drawn.
struct Playback {
    clip: Option<Clip>,
    is_looped: bool,
    seconds: f32,
    /// Times and labels, in order.
    shots: Vec<(f32, String)>,
}

/// Plays a clip of the model at `path`, or the built-in figure's routine.
pub fn run(path: Option<&Path>, options: &Options) -> Result<()> {
    let mut character = path.map_or_else(|| figure::build().map_err(DemoError::refused), Rigged::open)?;
    let playback =
        Playback::new(choose_clip(&character.clips, options.clip.as_deref())?, path.is_some(), options.seconds);
    let setup = character.set_up_jiggle().map_err(DemoError::refused)?;
    let mut rig = Rig::new(&character.skeleton, &setup.def).map_err(DemoError::refused)?;
    let placement = place(&character, &playback.pose_at(&character, 0.0), options.size)?;
    let output = Output::create(&options.out)?;

    let fps = options.fps.unwrap_or(60.0);
    let frames = (playback.seconds * fps).round() as usize;
    let mut twins = Twins::new(&character, &setup.def.zones, placement, &playback.shots, frames, fps);
    let (mut timer, mut swings, mut asleep_at_s) = (StepTimer::default(), Swings::default(), None);
    let (mut jiggled, bar) = (character.base_pose.clone(), progress::bar("playing", frames + 1));
    for frame in 0..=frames {
        let time = frame as f32 / fps;
        let animated = playback.pose_at(&character, time);
        let update = timer.time(|| rig.update(&animated, &mut jiggled, &placement, &Surroundings::new(), 1.0 / fps));
        update.map_err(DemoError::refused)?;
        rig.state().points().for_each(|point| swings.add(point.swing.to_degrees()));
        asleep_at_s = asleep_at_s.or(Some(time)).filter(|_| rig.state().is_asleep());
        twins.record(frame, [&animated, &jiggled], rig.state()).map_err(DemoError::refused)?;
        bar.inc(1);
    }
    drop(bar);

    let summary = Summary::new(rig.state_hash(), &timer, asleep_at_s)
        .with("clip", playback.clip.as_ref().map(|clip| clip.name.as_str()))
        .with("chains", setup.def.chains.len())
        .with("zones", setup.def.zones.len())
        .with("missing", setup.missing.iter().map(ToString::to_string).collect::<Vec<_>>())
        .with_number("max_swing_deg", swings.largest)
        .with_number("rms_swing_deg", (swings.squares / swings.count.max(1.0)).sqrt() as f32);
    let (replay, sheet) = twins.finish();
    output.write_run(&replay, &sheet, &summary)
}

#[derive(Default)]
struct Swings {
    largest: f32,
    squares: f64,
    count: f64,
}

impl Swings {
    fn add(&mut self, degrees: f32) {
        self.largest = self.largest.max(degrees);
        self.squares += f64::from(degrees * degrees);
        self.count += 1.0;
    }
}

/// The clip of that name, with or without its armature's; or else the liveliest.
fn choose_clip<'a>(clips: &'a [Clip], wanted: Option<&str>) -> Result<Option<&'a Clip>> {
    let Some(wanted) = wanted else {
        let lively = |word: &str| clips.iter().find(|clip| clip.name.to_lowercase().contains(word));
        return Ok(LIVELY
            .into_iter()
            .find_map(lively)
            .or(clips.iter().max_by(|a, b| a.duration().total_cmp(&b.duration()))));
    };
    let is_short_name =
        |clip: &&Clip| clip.name.rsplit('|').next().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
    let found = clips.iter().find(|clip| clip.name == wanted).or_else(|| clips.iter().find(is_short_name));
    found.map(Some).ok_or_else(|| {
        let names: Vec<&str> = clips.iter().map(|clip| clip.name.as_str()).collect();
        DemoError::usage(format_args!("the model has no clip {wanted}; its clips are [{}]", names.join(", ")))
    })
}

/// Scales the character to `size_m`; or, if it is plainly not in metres, to 1.8 m.
fn place(character: &Rigged, pose: &Pose, size_m: Option<f32>) -> Result<Placement> {
    let (positions, _) = character.skinned(pose).map_err(DemoError::refused)?;
    let longest = Aabb::of_points(positions).size().max_element();
    let size_m = size_m.unwrap_or(if (0.2..3.0).contains(&longest) { longest } else { 1.8 });
    Ok(Placement::default().with_scale(size_m / longest))
}

impl Playback {
    fn new(clip: Option<&Clip>, is_looped: bool, seconds: Option<f32>) -> Self {
        let duration = clip.map_or(0.0, Clip::duration);
        let seconds = seconds.unwrap_or(if is_looped { LOOPED_SECONDS.max(duration.min(60.0)) } else { duration });
        let times: Vec<f32> = if is_looped {
            let shown = duration.clamp(0.4, 2.0).min(seconds);
            (0..12).map(|shot| (seconds - shown).min(2.0 * shown) + shown * shot as f32 / 12.0).collect()
        } else {
            [0.9, 1.3, 2.3, 2.5, 3.15, 3.72, 4.0, 5.0, 5.65, 5.85, 6.1, 11.0].map(|time| seconds.min(time)).into()
        };
        let label = |time: f32| {
            let phase = figure::PHASES.iter().rfind(|&&(_, start)| !is_looped && start <= time);
            (time, phase.map_or(String::new(), |(name, _)| format!(" {name}")))
        };
        Self { clip: clip.cloned(), is_looped, seconds, shots: times.into_iter().map(label).collect() }
    }

    fn pose_at(&self, character: &Rigged, time: f32) -> Pose {
        match &self.clip {
            Some(clip) if self.is_looped => clip.looped_pose_at(&character.base_pose, time),
            Some(clip) => clip.pose_at(&character.base_pose, time),
            None => character.base_pose.clone(),
        }
    }
}
