//! Blades: planes, sweeps and openings.

use crate::models::{self, block, volume};
use crate::overload::{Held, Shelf};
use crate::stage::{Host, Stage, Sweep, assert_near, center};
use kke::bridge::{BreakCommand, PieceState};
use kke::core::{Error, Rng};
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::f32::consts::PI;

on_every_host!(a_level_cut_stays_stacked_and_a_steep_one_slides, a_breach_is_open_and_the_wall_stands);

const KINDS: [Kind; 5] = [Kind::Wood, Kind::Stone, Kind::Glass, Kind::Ceramic, Kind::Metal];

fn with_prop(def: &PropDef) -> (Stage<RigidWorld>, PropId, PieceId) {
    let mut stage = Stage::<RigidWorld>::new();
    let prop = stage.add_prop(def).unwrap();
    let piece = stage.heaviest(prop).id();
    (stage, prop, piece)
}

/// The area of a piece's faces that lie on a plane, in m².
fn cap(stage: &Stage<RigidWorld>, piece: PieceId, point: Vec3, normal: Vec3) -> f32 {
    let piece = stage.piece(piece).unwrap();
    let (mesh, slot) = (piece.mesh(), stage.prop(piece.prop()).unwrap().asset.interior_slot());
    let is_on_plane = |corner: &Vec3| (piece.transform().point(*corner) - point).dot(normal).abs() < 3e-4;
    let faces =
        mesh.corners().enumerate().filter(|(at, corners)| mesh.slot(*at) == slot && corners.iter().all(is_on_plane));
    faces.map(|(_, [a, b, c])| 0.5 * (b - a).cross(c - a).length()).sum()
}

#[test]
fn a_plane_takes_off_the_corner_that_geometry_says() {
    let (mut sweep, mut rng) = (Sweep::default(), Rng::new(1));
    for kind in KINDS.into_iter().flat_map(|kind| [kind; 4]) {
        let (mut stage, _, piece) = with_prop(&PropDef::new(block(kind, [1.0; 3])));
        let (mass, legs) = (stage.total_mass(), rng.in_cube() * 0.3 + 0.6);
        let (point, normal) = (Vec3::new(0.5 - legs.x, 1.0, 0.5), legs.recip().normalize());
        let parts = stage.cut(piece, &Blade::plane(point, normal)).unwrap();
        let corner = stage.piece(*parts.last().unwrap()).unwrap();
        let (expected, face) = (legs.element_product() / 6.0, 0.5 * (legs.element_product() * legs.recip()).length());
        let shares = [
            corner.mass_properties().mass / mass / expected,
            volume(corner.mesh()) / expected,
            cap(&stage, parts[0], point, normal) / face,
            cap(&stage, corner.id(), point, normal) / face,
            stage.total_mass() / mass,
        ];
        let is_right = parts.len() == 2 && shares.iter().all(|share| (share - 1.0).abs() < 0.005);
        sweep.check(is_right, format!("{kind}, {legs}: {} pieces, {shares:?}", parts.len()));
    }
}

#[test]
fn halves_are_cut_again_under_the_first_handle() {
    for kind in KINDS {
        let (mut stage, _, piece) = with_prop(&PropDef::new(block(kind, [0.8; 3])));
        let mass = stage.total_mass();
        let parts = Vec3::AXES.map(|axis| stage.cut(piece, &Blade::plane([0.0, 0.4, 0.0], axis)).unwrap().len());
        assert_eq!(parts, [2, 4, 8], "{kind}");
        stage.pieces().for_each(|piece| assert_near(piece.mass_properties().mass, mass / 8.0, 0.005));
    }
}

#[test]
fn sheet_metal_that_is_cut_again_and_again_keeps_one_wall() {
    let (mut stage, prop, _) =
        with_prop(&PropDef::new(models::baked(&models::block_mesh([1.0; 3]), BakeOptions::new(Kind::Metal))));
    let mut rng = Rng::new(1);
    let volumes = [(); 8].map(|()| {
        stage.cut_all(&Blade::plane(Vec3::Y * 0.5 + rng.in_cube() * 0.2, rng.in_cube())).unwrap();
        stage.pieces_of(prop).map(|piece| volume(piece.mesh())).sum::<f32>()
    });
    assert!(stage.count(prop) > 20 && volumes[0] < 0.2, "{volumes:?}");
    assert_near(volumes[7], volumes[0], 0.01);
    let triangles: usize = stage.pieces_of(prop).map(|piece| piece.mesh().triangles().len()).sum();
    assert!(triangles < 100 * stage.count(prop), "{triangles} in {} pieces", stage.count(prop));
}

#[test]
fn hollow_things_stay_hollow_and_a_table_loses_four_legs() {
    let drum = models::baked(
        &models::turned(&[[0.0, 0.0], [0.3, 0.0], [0.3, 0.9], [0.0, 0.9]]),
        BakeOptions::new(Kind::Metal).with_wall_thickness(0.002),
    );
    // A polygon of 16 sides has 0.974 of its circle's area.
    let ring = |outer: f32, inner: f32| 0.974 * PI * (outer * outer - inner * inner);
    let cases = [
        (models::vase(Kind::Ceramic), 0.2, 2, ring(0.18, 0.17)),
        (models::vase(Kind::Glass), 0.2, 2, ring(0.18, 0.17)),
        (drum, 0.5, 2, ring(0.3, 0.298)),
        (models::table(), 0.3, 5, 4.0 * 0.06 * 0.06),
    ];
    let mut sweep = Sweep::default();
    for (asset, height, count, area) in cases {
        let (mut stage, _, piece) = with_prop(&PropDef::new(asset.clone()));
        let parts = stage.cut(piece, &Blade::plane(Vec3::Y * height, Vec3::Y)).unwrap();
        let caps: f32 = parts.iter().map(|&part| cap(&stage, part, Vec3::Y * height, Vec3::Y)).sum();
        let shares = [0.5 * caps / area, stage.total_mass() / asset.mass_properties().mass];
        let is_right = parts.len() == count && (shares[0] - 1.0).abs() < 0.1 && (shares[1] - 1.0).abs() < 1e-3;
        sweep.check(is_right, format!("{}: {} pieces, {shares:?}", asset.kind(), parts.len()));
    }
}

fn a_level_cut_stays_stacked_and_a_steep_one_slides<H: Host>() {
    let mut sweep = Sweep::default();
    for (kind, slope) in KINDS.into_iter().flat_map(|kind| [(kind, 0.0), (kind, 1.2)]) {
        let mut stage = Stage::<H>::new();
        let prop = stage.place(&block(kind, [0.5, 1.0, 0.5]), Vec3::ZERO);
        let piece = stage.heaviest(prop).id();
        let top = *stage.cut(piece, &Blade::plane([0.0, 0.65, 0.0], [slope, 1.0, 0.0])).unwrap().last().unwrap();
        let before = center(&stage.piece(top).unwrap());
        stage.run(0.3);
        let moved = center(&stage.piece(top).unwrap()).distance(before);
        sweep.check(if slope == 0.0 { moved < 0.003 } else { moved > 0.05 }, format!("{kind} at {slope}: {moved} m"));
    }
}

#[test]
fn a_sweep_cuts_only_what_the_edge_passes() {
    let (mut stage, prop, piece) = with_prop(&PropDef::new(models::table()));
    let mass = stage.total_mass();
    let missed = Blade::sweep([[-0.4, 0.3, -0.5], [0.4, 0.3, -0.5]], [[-0.4, 0.3, 0.5], [0.4, 0.3, 0.5]]);
    assert_eq!((stage.cut(piece, &missed), stage.cut_all(&missed)), (Ok(vec![piece]), Ok(0)));
    let through_a_leg = Blade::sweep([[0.3, 0.3, 0.0], [0.9, 0.3, 0.0]], [[0.3, 0.3, 0.6], [0.9, 0.3, 0.6]]);
    assert_eq!(stage.cut_all(&through_a_leg), Ok(1));
    assert_eq!(stage.count(prop), 2);
    let foot = stage.pieces().map(|piece| volume(piece.mesh())).fold(f32::MAX, f32::min);
    assert_near(foot, 0.06 * 0.06 * 0.299, 0.005);
    assert_near(stage.total_mass(), mass, 1e-3);
}

#[test]
fn a_swing_over_many_frames_gets_through_a_post() {
    let (mut sweep, mut rng) = (Sweep::default(), Rng::new(2));
    for (kind, wobble) in KINDS.into_iter().flat_map(|kind| [(kind, 0.0), (kind, 0.02)]) {
        let (mut stage, prop, _) = with_prop(&PropDef::new(block(kind, [0.2, 2.0, 0.2])));
        let (hilt, mass) = (Vec3::new(-0.5, 1.2, 0.0), stage.total_mass());
        let edges = Vec::from_iter((-3..=3).map(|frame| {
            let tip = Vec3::new(1.0, 0.03 * frame as f32 + wobble * rng.range(-1.0, 1.0), 0.11 * frame as f32);
            [hilt, hilt + tip]
        }));
        edges.windows(2).for_each(|ends| _ = stage.cut_all(&Blade::sweep(ends[0], ends[1])).unwrap());
        let large = stage.pieces_of(prop).filter(|piece| piece.mass_properties().mass > 1e-3 * mass);
        let shares = Vec::from_iter(large.map(|piece| (piece.mass_properties().mass / mass * 100.0).round()));
        sweep.check(shares == [60.0, 40.0], format!("{kind}, off by {wobble}: {shares:?}% in {}", stage.count(prop)));
    }
}

#[test]
fn a_notched_beam_bears_what_its_ligament_does() {
    let mut sweep = Sweep::default();
    for (kind, depth) in [(Kind::Wood, 0.05), (Kind::Stone, 0.12), (Kind::Metal, 0.02)] {
        let (shelf, material) = (Shelf::new(kind, Held::Laid, 1.0, [0.1, depth]), kind.material());
        let stress = material.strength.min(1.5 * material.yield_stress);
        for (left, chops, load) in [(0.6, 1, 0.7), (0.6, 1, 1.4), (0.4, 3, 0.7), (0.4, 3, 1.4)] {
            let mass = load * shelf.mass_for(stress * 0.1 * (left * depth) * (left * depth) / 6.0);
            let (mut stage, prop) = shelf.loaded(mass, 1.5);
            assert!(!stage.has_given(prop), "{kind} must hold {mass} kg while it is whole");
            for chop in 1..=chops {
                let reach = 1.0 + (1.0 - left) * depth * chop as f32 / chops as f32 - 0.001;
                let edge = |y: f32| [[0.01, y, -0.2], [0.01, y, 0.2]];
                assert_eq!(stage.cut_all(&Blade::sweep(edge(0.9), edge(reach))), Ok(1));
            }
            stage.tick();
            stage.log.clear();
            stage.run(1.0);
            let gave = stage.has_given(prop);
            sweep.check(gave == (load > 1.0), format!("{kind}, {left} left, {load} of theory: gave {gave}"));
        }
    }
}

#[test]
fn a_tree_stands_when_notched_and_topples_into_a_deep_notch() {
    let trunk = models::turned(&[[0.0, 0.0], [0.15, 0.0], [0.1, 8.0], [0.0, 8.0]]);
    let (mut stage, prop, _) = with_prop(&PropDef::new(models::baked(&trunk, BakeOptions::new(Kind::Wood).solid())));
    let chop =
        |to: f32| Blade::sweep([[0.4, 0.6, -0.3], [0.4, 0.6, 0.3]], [[to, 0.6, -0.3], [to, 0.6, 0.3]]).with_kerf(0.1);
    stage.cut_all(&chop(0.05)).unwrap();
    stage.run(1.0);
    assert_eq!(stage.heaviest(prop).state(), PieceState::Held);
    stage.cut_all(&chop(-0.088)).unwrap();
    let has_fallen = |stage: &Stage<RigidWorld>| center(&stage.heaviest(prop)).y < 1.5;
    assert!(stage.run_until(8.0, has_fallen));
    assert!(center(&stage.heaviest(prop)).x > 2.0, "{}", center(&stage.heaviest(prop)));
}

fn a_breach_is_open_and_the_wall_stands<H: Host>() {
    let door = vec![[-0.4, -0.1], [0.4, -0.1], [0.4, 1.6], [-0.4, 1.6]];
    let ell = vec![[-0.6, 0.5], [-0.6, 1.6], [-0.2, 1.6], [-0.2, 0.9], [0.6, 0.9], [0.6, 0.5]];
    let mut sweep = Sweep::default();
    for kind in [Kind::Stone, Kind::Wood, Kind::Metal] {
        for (outline, area) in [(&door, 0.8 * 1.6), (&ell, 0.4 * 1.9)] {
            let mut stage = Stage::<H>::new();
            let prop =
                stage.add_prop(&PropDef::new(block(kind, [0.15, 2.2, 3.0])).with_anchors(models::footing())).unwrap();
            let mass = stage.total_mass();
            stage.cut_all(&Blade::opening(outline.iter().map(|&[z, y]| [-0.075, y, z]), [0.3, 0.0, 0.0])).unwrap();
            stage.run(0.7);
            let places =
                (0..44 * 60).map(|at| [-0.1, 0.025 + 0.05 * (at / 60) as f32, 0.05 * (at % 60) as f32 - 1.475]);
            let open = places.filter(|&from| stage.raycast(&Ray::new(from, Vec3::X).with_max_distance(0.17)).is_none());
            let (open, wall) = (open.count() as f32 * 0.05 * 0.05, stage.heaviest(prop));
            let lost = (1.0 - wall.mass_properties().mass / mass) * 2.2 * 3.0;
            let is_right = (lost / area - 1.0).abs() < 0.01 && (open / area - 1.0).abs() < 0.15;
            sweep
                .check(is_right && wall.state() == PieceState::Held, format!("{kind}: {open} and {lost} m² of {area}"));
        }
    }
}

#[test]
fn a_structure_falls_above_a_cut_and_stands_around_a_breach() {
    let tower = || {
        let mut stage = Stage::<RigidWorld>::new();
        crate::structures::build(&mut stage, (0..9).map(|index| [index % 3, index / 3]));
        stage
    };
    let held = |stage: &Stage<RigidWorld>| -> f32 {
        let held = stage.pieces().filter(|piece| piece.state() == PieceState::Held);
        held.map(|piece| piece.mass_properties().mass).sum::<f32>() / stage.total_mass()
    };
    let (mut cut, mut breached) = (tower(), tower());
    assert_eq!(cut.cut_all(&Blade::plane([0.0, 1.5, 0.0], Vec3::Y)), Ok(3));
    let window = [[0.7, 0.7], [2.3, 0.7], [2.3, 1.7], [0.7, 1.7]].map(|[x, y]| [x, y, 0.0]);
    assert_eq!(breached.cut_all(&Blade::opening(window, Vec3::Z)), Ok(6));
    [&mut cut, &mut breached].into_iter().for_each(|stage| stage.run(0.2));
    assert_near(held(&cut), 0.5, 0.02);
    assert_near(held(&breached), 1.0 - 1.6 / 9.0, 0.02);
}

#[test]
fn cuts_travel_as_commands_and_survive_a_save() {
    let blades = [
        Blade::sweep([[-1.0, 0.3, -1.0], [1.0, 0.3, -1.0]], [[-1.0, 0.35, 0.0], [1.0, 0.3, 0.1]]),
        Blade::opening([[-0.2, 0.4, 0.0], [0.2, 0.4, 0.0], [0.0, 0.7, 0.0]], Vec3::Z),
        Blade::plane([0.1, 0.4, 0.0], [1.0, 0.3, 0.2]).with_speed(1.0),
    ];
    for asset in [models::crate_of(0.8), models::tank([0.8; 3], 0.002), block(Kind::Stone, [0.8; 3])] {
        let [(mut server, ..), (mut client, copy, _)] = [(); 2].map(|()| with_prop(&PropDef::new(asset.clone())));
        client.set_breaks_by_command(true);
        blades.iter().for_each(|blade| assert!(server.cut_all(blade).unwrap() > 0));
        server.tick();
        for command in server.break_commands() {
            assert_eq!(client.apply_break(copy, &BreakCommand::load(&command.save().unwrap()).unwrap()), Ok(true));
        }
        for piece in server.pieces() {
            let same = client.find_piece(copy, piece.number()).unwrap().unwrap();
            assert!(client.piece(same).unwrap().mesh() == piece.mesh());
        }
        let mut loaded: World = World::load(&server.save().unwrap()).unwrap();
        server.run(0.5);
        (0..30).for_each(|_| loaded.step(server.dt).unwrap());
        assert_eq!(loaded.state_hash(), server.state_hash());
    }
}

#[test]
fn a_bad_blade_is_refused_and_an_invulnerable_prop_is_spared() {
    let (mut stage, prop, piece) = with_prop(&PropDef::new(block(Kind::Wood, [0.5; 3])));
    let (level, line) = (Blade::plane([0.0, 0.2, 0.0], Vec3::Y), [Vec3::ZERO, Vec3::X, Vec3::X * 2.0]);
    let bad = [
        Blade::plane(Vec3::NAN, Vec3::Y),
        Blade::plane(Vec3::ZERO, Vec3::ZERO),
        Blade::sweep([Vec3::ZERO, Vec3::INFINITY], [Vec3::X; 2]),
        Blade::opening(line, Vec3::Z),
        Blade::opening([Vec3::ZERO; 0], Vec3::Z),
        Blade::opening(std::iter::repeat(Vec3::X), Vec3::Z),
        level.clone().with_kerf(0.0),
        level.clone().with_speed(f32::NAN),
    ];
    bad.iter()
        .for_each(|blade| assert!(stage.cut(piece, blade).is_err() && stage.cut_all(blade).is_err(), "{blade:?}"));
    assert_eq!(stage.cut_all(&Blade::sweep([Vec3::Y * 0.2; 2], [Vec3::Y * 0.2; 2])), Ok(0));
    assert_eq!(stage.cut_all(&level.clone().with_groups(Groups::NONE)), Ok(0));
    stage.set_invulnerable(prop, true).unwrap();
    assert_eq!(stage.cut(piece, &level), Ok(vec![piece]));
    stage.clear_props();
    assert!(matches!(stage.cut(piece, &level), Err(Error::StaleHandle { .. })));
}

#[test]
fn a_breach_frees_its_plug_and_no_crumb() {
    for (kind, seed) in [Kind::Stone, Kind::Ceramic].into_iter().flat_map(|kind| (1..7).map(move |seed| (kind, seed))) {
        let mut stage = Stage::<RigidWorld>::new();
        let wall = models::baked(&models::block_mesh([0.15, 2.2, 3.0]), BakeOptions::new(kind).with_seed(seed).solid());
        let prop = stage.add_prop(&PropDef::new(wall).with_anchors(models::footing())).unwrap();
        let window = [[-0.4, 0.5], [0.4, 0.5], [0.4, 1.6], [-0.4, 1.6]].map(|[z, y]| [-0.075, y, z]);
        let mass = stage.total_mass();
        stage.cut_all(&Blade::opening(window, [0.3, 0.0, 0.0])).unwrap();
        assert_eq!(stage.count(prop), 2, "{kind}, seed {seed}");
        assert_near(stage.heaviest(prop).mass_properties().mass, mass * (1.0 - 0.8 * 1.1 / (2.2 * 3.0)), 1e-3);
    }
}
