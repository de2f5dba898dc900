//! A striker loses only what its target can take.

use crate::models::{self, block, volume};
use crate::stage::{Stage, Sweep};
use kke::bridge::PieceState;
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::f32::consts::PI;

#[test]
fn a_car_goes_through_a_post_and_a_fence() {
    let mut sweep = Sweep::default();
    let planted = |asset| PropDef::new(asset).with_anchors(models::footing());
    let targets = [
        ("steel post", PropDef::new(models::pole(0.05, 0.005, 2.5)), 30.0),
        ("thin post", PropDef::new(models::pole(0.03, 0.002, 2.2)), 10.0),
        ("wooden post", PropDef::new(block(Kind::Wood, [0.1, 2.0, 0.1])), 15.0),
        ("wooden fence", planted(models::fence(Kind::Wood)), 60.0),
        ("steel fence", planted(models::fence(Kind::Metal)), 100.0),
    ];
    for (name, def, about) in targets {
        for (mass, speed) in [(1200.0, 20.0), (1400.0, 15.0), (8000.0, 8.0)] {
            let mut stage = Stage::<RigidWorld>::new();
            let (prop, car) =
                (stage.add_prop(&def.clone().with_arm_after(0.0)).unwrap(), stage.drive(mass, [-0.5, 0.3], speed));
            stage.run(3.0 / speed + 0.2);
            let (onward, x) = (stage.velocity(car).x, stage.position(car).x + 2.0);
            // What it takes to carry the thing along, and 25 kJ to break it.
            let least = (speed * speed - 2.0 * 25e3 / mass).sqrt() * mass / (mass + 2.0 * about);
            sweep.check(
                onward > least && x > 2.0 && stage.has_given(prop),
                format!("{name}, {mass} kg at {speed}: {onward} m/s at {x} m"),
            );
        }
    }
}

/// The energy that a 9 mm bullet of 490 J has left behind a wall, as damage and as a body.
fn behind(def: &PropDef, mass: f32, speed: f32) -> [f32; 2] {
    let (energy, radius) = (0.5 * mass * speed * speed, 0.0045);
    let mut stage = Stage::<RigidWorld>::new();
    stage.add_prop(def).unwrap();
    let mut other = stage.clone();
    let hit = stage.raycast(&Ray::new([-1.0, 0.4, 0.1], Vec3::X)).unwrap();
    let (piece, damage) = (stage.piece_of(hit.body).unwrap(), Damage::new(hit.point, Vec3::X, energy));
    let report = stage.strike(piece, &damage.with_speed(speed).with_radius(radius)).unwrap();

    let bullet = BodyDef::new(Shape::sphere(radius)).with_material(Material::STEEL).with_mass(mass);
    let bullet = other.add_body(&bullet.with_transform([-2.0, 0.4, 0.1]).with_velocity([speed, 0.0, 0.0])).unwrap();
    other.run(3.0 * other.dt);
    let onward = if other.position(bullet).x > 0.0 { other.velocity(bullet).x.max(0.0) } else { 0.0 };
    [report.onward.map_or(0.0, |onward| onward.energy), 0.5 * mass * onward * onward]
}

#[test]
fn a_bullet_goes_through_what_is_thin_and_a_body_agrees_with_damage() {
    let mut sweep = Sweep::default();
    let walls =
        [(Kind::Glass, 0.006, true), (Kind::Wood, 0.04, true), (Kind::Metal, 0.0008, true), (Kind::Stone, 0.3, false)];
    for (kind, thickness, goes_through) in walls {
        let def = models::framed(BakeOptions::new(kind), thickness, 1.0);
        for (mass, speed) in [(0.0035, 350.0), (0.008, 350.0), (0.01, 800.0)] {
            let [of_damage, of_body] = behind(&def, mass, speed);
            let agree = (of_damage - of_body).abs() < 0.02 * mass * speed * speed;
            sweep.check(
                agree && (of_body > 0.0) == goes_through,
                format!("{kind}, {mass} kg at {speed}: {of_damage} and {of_body} J"),
            );
        }
    }
}

/// The area that rays get through, in m², within 4 cm of a place on a sheet that faces x.
fn opening(stage: &Stage<RigidWorld>, [y, z]: [f32; 2]) -> f32 {
    let places = (0..40 * 40).map(|at| [at / 40, at % 40].map(|step| (step as f32 - 19.5) * 0.002));
    let rays = places.map(|[up, across]| Ray::new([-0.2, y + up, z + across], Vec3::X).with_max_distance(0.4));
    rays.filter(|ray| stage.raycast(ray).is_none()).count() as f32 * 0.002 * 0.002
}

#[test]
fn a_hole_is_about_as_wide_as_the_bullet_whatever_the_chunks() {
    let mut sweep = Sweep::default();
    for (kind, thickness, scale) in [
        (Kind::Wood, 0.025, 1.0),
        (Kind::Wood, 0.025, 0.4),
        (Kind::Stone, 0.03, 1.0),
        (Kind::Glass, 0.006, 1.0),
        (Kind::Metal, 0.002, 1.0),
    ] {
        let mut stage = Stage::<RigidWorld>::new();
        let prop =
            stage.add_prop(&models::framed(BakeOptions::new(kind).with_chunk_scale(scale), thickness, 1.0)).unwrap();
        let mass = stage.total_mass();
        for place @ [y, z] in [[0.5, 0.0], [0.31, 0.22], [0.74, -0.3], [0.6, 0.13]] {
            assert!(stage.shoot([-1.0, y, z], Vec3::X, 3000.0));
            stage.run(0.2);
            let (calibres, rest) = (opening(&stage, place) / (PI * 0.005 * 0.005), stage.heaviest(prop));
            let stands = rest.state() == PieceState::Held && rest.mass_properties().mass > 0.99 * mass;
            sweep.check(
                (0.7..5.0).contains(&calibres) && stands,
                format!("{kind} at {scale}: {calibres} bullets' areas, {} kg of {mass}", rest.mass_properties().mass),
            );
        }
    }
}

/// The triangles in the crack slot that lie within 1 cm of a bullet's line along x.
fn pockets(mesh: &TriMesh, slot: u32, [y, z]: [f32; 2]) -> Vec<[Vec3; 3]> {
    let is_near = |corner: &Vec3| (corner.y - y).hypot(corner.z - z) < 0.01;
    let dark =
        mesh.corners().enumerate().filter(|(index, corners)| mesh.slot(*index) == slot && corners.iter().all(is_near));
    dark.map(|(_, corners)| corners).collect()
}

#[test]
fn a_bullet_holes_the_walls_of_a_drum_that_it_gets_through() {
    let drum = models::baked(&models::block_mesh([0.6, 0.9, 0.6]), BakeOptions::new(Kind::Metal).with_name("barrel"));
    let (mut sweep, mut rng) = (Sweep::default(), kke::core::Rng::new(1));
    for (energy, holed) in [(2000.0, [true, true]), (500.0, [true, true]), (280.0, [true, false]), (60.0, [false; 2])] {
        let mut stage = Stage::<RigidWorld>::new();
        let prop = stage.add_prop(&PropDef::new(drum.clone()).with_anchors(models::footing())).unwrap();
        for place @ [y, z] in (0..5).map(|at| [0.15 + 0.15 * at as f32, rng.range(-0.25, 0.25)]) {
            stage.shoot([-1.0, y, z], Vec3::X, energy);
            let walls = pockets(stage.heaviest(prop).mesh(), drum.interior_slot(), place);
            let shown = |side: f32| -> f32 {
                walls.iter().map(|[a, b, c]| (0.5 * side * (*b - *a).cross(*c - *a).x).max(0.0)).sum()
            };
            let calibres = [-1.0, 1.0].map(|side| shown(side) / (PI * 0.005 * 0.005));
            let is_right = calibres.iter().zip(holed).all(|(area, is_holed)| (1.0..3.0).contains(area) == is_holed);
            sweep.check(is_right, format!("{energy} J at {place:?}: {calibres:?} bullets' areas"));
        }
        let rest = stage.heaviest(prop);
        let gap =
            rest.mesh().corners().map(|[a, b, c]| (b - a).cross(c - a).as_dvec3()).sum::<kke::glam::DVec3>().length();
        let (pieces, share) = (stage.count(prop), volume(rest.mesh()) / volume(drum.mesh()));
        let is_sound = gap < 1e-5 && pieces == 1 && share > 0.98;
        sweep.check(is_sound, format!("{energy} J: {pieces} pieces, {share} of the volume, open by {gap} m²"));
    }
}

#[test]
fn a_door_takes_holes_for_as_long_as_it_is_shot_at() {
    let (mut stage, mut client) = (Stage::<RigidWorld>::new(), Stage::<RigidWorld>::new());
    let door = models::framed(BakeOptions::new(Kind::Wood), 0.04, 1.0);
    let (prop, copy) = (stage.add_prop(&door).unwrap(), client.add_prop(&door).unwrap());
    for place @ [y, z] in (0..144).map(|at| [0.17 + 0.06 * (at / 12) as f32, 0.06 * (at % 12) as f32 - 0.33]) {
        assert!(stage.shoot([-1.0, y, z], Vec3::X, 2000.0));
        stage.tick();
        assert!(!pockets(stage.heaviest(prop).mesh(), door.asset.interior_slot(), place).is_empty(), "{place:?}");
        for command in stage.break_commands() {
            client.apply_break(copy, &kke::bridge::BreakCommand::load(&command.save().unwrap()).unwrap()).unwrap();
        }
    }
    assert!((400..450).contains(&stage.heaviest(prop).chunk_count()), "{}", stage.heaviest(prop).chunk_count());
    assert!(client.heaviest(copy).mesh() == stage.heaviest(prop).mesh());

    let mass = stage.total_mass();
    stage.throw(20.0, [-0.3, 0.78, 0.0], [30.0, 0.0, 0.0]);
    stage.run(0.1);
    assert!(stage.heaviest(prop).mass_properties().mass < 0.95 * mass);
    crate::stage::assert_near(stage.total_mass(), mass, 1e-3);
}

#[test]
fn pellets_that_are_gathered_first_all_land() {
    for kind in [Kind::Wood, Kind::Glass, Kind::Ceramic] {
        let mut stage = Stage::<RigidWorld>::new();
        stage.add_prop(&models::framed(BakeOptions::new(kind), 0.01, 1.0)).unwrap();
        let rays = Vec::from_iter(
            (0..9).map(|at| Ray::new([-1.0, 0.3 + 0.2 * (at / 3) as f32, 0.2 * (at % 3) as f32 - 0.2], Vec3::X)),
        );
        let hits = Vec::from_iter(rays.iter().map(|ray| stage.raycast(ray).unwrap()));
        let pieces = Vec::from_iter(hits.iter().map(|hit| stage.piece_of(hit.body).unwrap()));
        for (hit, piece) in hits.iter().zip(pieces) {
            assert!(stage.strike(piece, &Damage::new(hit.point, Vec3::X, 300.0)).unwrap().onward.is_some(), "{kind}");
        }
        stage.run(1.0);
        assert!(
            kind == Kind::Ceramic || rays.iter().all(|ray| stage.raycast(&ray.with_max_distance(1.1)).is_none()),
            "{kind}"
        );
    }
}

#[test]
fn a_kinematic_ram_breaks_what_is_anchored() {
    let mut sweep = Sweep::default();
    let planted = |asset| PropDef::new(asset).with_anchors(models::footing()).with_arm_after(0.0);
    let targets = [
        ("wall", planted(block(Kind::Stone, [0.12, 2.0, 3.0]))),
        ("pane", models::framed(BakeOptions::new(Kind::Glass), 0.006, 2.0)),
        ("post", planted(models::pole(0.05, 0.004, 2.5))),
    ];
    for (name, def) in targets {
        for (speed, half) in [(0.5, 0.15), (4.0, 0.5)] {
            let mut stage = Stage::<RigidWorld>::new();
            let prop = stage.add_prop(&def).unwrap();
            let ram = BodyDef::new(Shape::cuboid([0.5, half, half])).with_motion(Motion::Kinematic);
            stage.add_body(&ram.with_transform([-0.6, 1.0, 0.0]).with_velocity([speed, 0.0, 0.0])).unwrap();
            stage.run(0.5 / speed);
            let is_in_the_way = |piece: kke::bridge::Piece| {
                let found = stage.raycast(&Ray::new([0.0, 1.0, -0.9 * half], Vec3::Z).with_max_distance(1.8 * half));
                piece.state() == PieceState::Held
                    && found.is_some_and(|hit| stage.piece_of(hit.body) == Some(piece.id()))
            };
            sweep.check(
                stage.has_given(prop) && !stage.pieces().any(is_in_the_way),
                format!("{name} at {speed}: {} pieces", stage.count(prop)),
            );
        }
    }
}

#[test]
fn a_ball_leaves_a_wall_at_about_the_same_speed_whatever_the_chunks() {
    let wall = |scale| {
        models::baked(&models::block_mesh([0.2, 3.0, 4.0]), BakeOptions::new(Kind::Stone).with_chunk_scale(scale))
    };
    let (walls, mut sweep) = ([1.0, 0.45, 0.3].map(wall), Sweep::default());
    for (mass, speed) in [(30.0, 60.0), (900.0, 12.0), (900.0, 25.0), (7000.0, 6.0)] {
        let left = walls.each_ref().map(|wall| {
            let mut stage = Stage::<RigidWorld>::new();
            stage.add_prop(&PropDef::new(wall.clone()).with_anchors(models::footing()).with_arm_after(0.0)).unwrap();
            let ball = stage.throw(mass, [-1.0, 1.6, 0.3], Vec3::X * speed);
            stage.run(0.3);
            stage.velocity(ball).x
        });
        let is_alike = left.iter().all(|&fine| (fine - left[0]).abs() < 0.2 * speed);
        sweep.check(is_alike && left[0] > 0.3 * speed, format!("{mass} kg at {speed} m/s leaves at {left:?}"));
    }
}
