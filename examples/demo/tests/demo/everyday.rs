//! Real models in the things that happen to props in every game.

use std::sync::Arc;

use kke::prelude::*;
use kke_demo::model::Model;
use kke_demo::prop::Prop;

use crate::support::assets;

const STEP: f32 = 1.0 / 60.0;

/// Whether a prop gives within 2.5 s of being placed at this tilt, with its lowest point `height` above the floor; and
/// if so, whether against the floor: by hitting it, or under something that comes down on it.
fn gives(asset: &Arc<Breakable>, height: f32, tilt: f32, mut act: impl FnMut(&mut World, usize)) -> Option<bool> {
    let (mut world, turn) = (World::new(), Quat::from_rotation_x(tilt));
    let floor = world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y))).unwrap();
    let lowest = (turn * asset.collider().support(turn.inverse() * Vec3::NEG_Y)).y;
    let place = Transform::new((-asset.bounds().center()).with_y(height - lowest), turn);
    let def = PropDef::new(asset.clone()).with_transform(place).with_allow_toppling(height > 0.0);
    world.add_prop(&def.with_arm_after(0.0)).unwrap();
    (0..150).find_map(|step| {
        act(&mut world, step);
        world.step(STEP).unwrap();
        world.events().iter().find_map(|event| {
            if let Event::Broke(report) = event {
                Some(report.instigator == Some(floor.into()) || report.direction.y < -0.5)
            } else {
                None
            }
        })
    })
}

#[test]
fn real_models_survive_handling_and_give_way_to_a_car() {
    let Some(assets) = assets() else { return };
    let (list, mut wrong) = (std::fs::read_to_string(assets.join("props.tsv")).unwrap(), Vec::new());
    let files = list.lines().skip(1).filter_map(|line| line.split('\t').next());
    let baked = files.filter_map(|file| {
        let model = Model::open(&assets.join(file), None).ok()?;
        let kind = kke::fracture::guess_kind(&model.name)?;
        Some((file, Prop::bake(&model, BakeOptions::new(kind)).ok()?.asset))
    });
    let baked = Vec::from_iter(baked);
    assert!(baked.len() > 25);
    for (file, asset) in baked {
        let (size, mass) = (asset.bounds().size(), asset.mass_properties().mass);
        let mut walker = None;
        let walk = |world: &mut World, _| {
            let start = CharacterDef::new([0.05, 0.0, -0.5 * size.z - 0.6]);
            let walker = walker.get_or_insert_with(|| world.add_character(&start).unwrap());
            world.move_character(walker, Vec3::Z * 1.5, STEP).unwrap();
        };
        let drive = |world: &mut World, step: usize| {
            let car = BodyDef::new(Shape::cuboid([0.85, 0.5, 2.0])).with_material(Material::STEEL).with_mass(1400.0);
            let car = car.with_transform([0.0, 0.51, -0.5 * size.z - 2.5]).with_velocity([0.0, 0.0, 25.0]);
            (step == 10).then(|| world.add_body(&car).unwrap());
        };
        let past_balance = (size.z / size.y).atan() + 0.15;
        let (walked, tipped) = (gives(&asset, 0.0, 0.0, walk), gives(&asset, 0.002, past_balance, |_, _| {}).is_some());
        // A leg breaks nothing, but the floor may break crockery that is kicked over or trodden on.
        let is_crockery = matches!(asset.kind(), Kind::Glass | Kind::Ceramic);
        // What is brittle and between these two sizes may go either way when it topples.
        let is_sturdy = matches!(asset.kind(), Kind::Wood | Kind::Metal) || size.max_element() < 0.5;
        let is_monument = asset.kind() == Kind::Stone && size.y > 1.9;
        let outcomes = [
            ("set down", gives(&asset, 0.03, 0.0, |_, _| {}).is_some(), false),
            ("walked into", walked.is_some_and(|is_against_floor| !(is_crockery && is_against_floor)), false),
            ("tipped over", tipped && (is_sturdy || is_monument), is_monument),
            ("hit by a car", gives(&asset, 0.0, 0.0, drive).is_some(), true),
        ];
        let faults = outcomes.into_iter().filter(|(_, found, expected)| found != expected);
        wrong.extend(faults.map(|(case, ..)| format!("{file} ({}, {mass} kg), {case}", asset.kind())));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
