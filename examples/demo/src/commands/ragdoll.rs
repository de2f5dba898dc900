//! `ragdoll`: drops a mannequin down a stair of crates.

use kke::World;
use kke::bridge::PropDef;
use kke::core::{Aabb, RagdollDef, RagdollFit, RagdollPhysics, Rng, Skeleton, Transform};
use kke::fracture::{BakeOptions, Kind};
use kke::glam::{Quat, Vec3};

use crate::cli::Options;
use crate::error::Result;
use crate::output::Output;
use crate::prop::Prop;
use crate::render::{Framing, Sheet, View};
use crate::replay::Role;
use crate::stage::{Recorder, Stage};
use crate::surface::Surface;
use crate::{props, shapes};

const CRATE_SIDE: f32 = 0.6;

pub fn run(flags: &Options) -> Result<()> {
    let output = Output::create(&flags.out)?;
    let mut stage = Stage::new(World::new())?;
    add_stair(&mut stage, flags.seed)?;
    add_mannequin(&mut stage, flags.seed)?;
    let mut recorder = Recorder::default();
    recorder.play(&mut stage, flags.seconds.unwrap_or(20.0))?;

    let sheet = Sheet::at_times(&recorder.replay, [0.0, 0.3, 0.5, 0.7, 0.9, 1.1, 1.4, 1.8, stage.time()])
        .with_view(View { azimuth_deg: 25.0, elevation_deg: 18.0 })
        .with_framing(Framing::Fixed(Aabb::new([-1.0, 0.0, -0.5], [2.2, 3.0, 0.5])));
    output.write_run(&recorder.replay, &sheet, &recorder.summary(&stage))
}

/// Two rows deep, and falling towards +X.
fn add_stair(stage: &mut Stage, seed: u64) -> Result<()> {
    let prop = Prop::bake(&props::plank_crate(CRATE_SIDE), BakeOptions::new(Kind::Wood).with_seed(seed))?;
    let surfaces = prop.surfaces.into();
    for (x, level) in [(-0.62, 0.0), (0.0, 0.0), (0.62, 0.0), (-0.62, 1.0), (0.0, 1.0)] {
        for z in [-0.33, 0.33] {
            stage.add_prop(&PropDef::new(prop.asset.clone()).with_transform([x, level * CRATE_SIDE, z]), &surfaces)?;
        }
    }
    Ok(())
}

fn add_mannequin(stage: &mut Stage, seed: u64) -> Result<()> {
    let def = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new())?;
    let stumbling = Quat::from_rotation_z(-0.6) * Quat::from_rotation_y(0.9 + Rng::new(seed).range(-0.3, 0.3));
    let parts = def.rest_parts(Transform::new([-0.6, 1.7, 0.0], stumbling));
    let ragdoll = stage.world.host_mut().add_ragdoll(&def, &parts, Vec3::X * 0.8)?;
    let bodies = stage.world.host().ragdoll_bodies(ragdoll)?.to_vec();
    for (body, part) in bodies.into_iter().zip(&def.parts) {
        let paint = Surface::plain(&part.name, [0.06, 0.2, 0.55]).with_finish(0.45, 0.0);
        stage.show_body(body, shapes::of_collider(&part.shape()), paint, Role::Subject);
    }
    Ok(())
}
