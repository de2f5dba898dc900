//! `collapse`: a masonry building loses its ground floor.

use kke::World;
use kke::core::{Aabb, Blast, PhysicsWorld};
use kke::glam::{UVec2, Vec3};

use crate::building::{Building, CHARGE_SPEED};
use crate::cli::Options;
use crate::error::Result;
use crate::output::{Output, say};
use crate::render::{Framing, Sheet};
use crate::stage::{Recorder, Stage};

const BLAST_AT_S: f32 = 0.5;

pub fn run(flags: &Options) -> Result<()> {
    let output = Output::create(&flags.out)?;
    let end_s = flags.seconds.unwrap_or(20.0);
    let building = Building::new(UVec2::new(3, 2), 2000, flags.seed)?;
    let mut stage = Stage::new(World::new())?;
    for prop in building.erect(&mut stage.world)? {
        stage.show_prop(prop, &building.surfaces);
    }
    let mut recorder = Recorder::default();
    while stage.time() < BLAST_AT_S.min(end_s) {
        recorder.step(&mut stage)?;
    }
    for charge in &building.charges {
        stage.world.blast(&Blast::new(charge.center, charge.radius, flags.speed.unwrap_or(CHARGE_SPEED)))?;
    }
    recorder.play(&mut stage, end_s)?;

    let pieces = stage.world.pieces().count();
    say(format_args!("a building of {} chunks is in {pieces} pieces after {:.1} s", building.chunks(), stage.time()));
    let times =
        [0.0, 0.15, 0.4, 0.7, 1.0, 1.4, 2.0, 3.0].map(|delay| BLAST_AT_S + delay).into_iter().chain([stage.time()]);
    let margin = Vec3::new(1.5, 0.0, 1.5);
    let site = Framing::Fixed(Aabb::new(building.bounds.min - margin, building.bounds.max + margin));
    let sheet = Sheet::at_times(&recorder.replay, times).with_framing(site);
    output.write_run(&recorder.replay, &sheet, &recorder.summary(&stage).with("pieces", pieces))
}
