//! What a game asks about its props: who broke them, how far, and where things on them have gone.

use crate::models::{self, block};
use crate::overload::{Held, Shelf};
use crate::stage::{Host, Stage, Sweep, assert_near, center};
use kke::bridge::{Break, Cause, PieceState, PropState};
use kke::prelude::*;
use kke::rigid::RigidWorld;

on_every_host!(
    a_break_names_its_cause_its_instigator_and_its_direction,
    a_late_joiner_gets_a_prop_in_one_small_message
);

fn first_break<H: Host>(stage: &mut Stage<H>) -> Break {
    let broke = |event: &Event| if let Event::Broke(report) = event { Some(report.clone()) } else { None };
    assert!(stage.run_until(1.5, |stage| stage.log.iter().any(|event| broke(event).is_some())));
    stage.log.iter().find_map(broke).unwrap()
}

fn a_break_names_its_cause_its_instigator_and_its_direction<H: Host>() {
    type Act<H> = fn(&mut Stage<H>, PropId) -> Option<BodyId>;
    let edge = |x: f32| [[x, 0.2, -1.0], [x, 0.2, 1.0]];
    let cases: [(Cause, Vec3, Act<H>); 4] = [
        (Cause::Impact, Vec3::X, |stage, _| Some(stage.throw(2.0, [-0.6, 0.2, 0.0], [20.0, 0.0, 0.0]))),
        (Cause::Damage, Vec3::Z, |stage, _| stage.shoot([0.0, 0.2, -1.0], Vec3::Z, 900.0).then_some(None).unwrap()),
        (Cause::Explosion, Vec3::NEG_X, |stage, _| {
            stage.detonate(&Charge::grenade([0.6, 0.2, 0.0])).map(|_| None).unwrap()
        }),
        (Cause::Shatter, Vec3::ZERO, |stage, prop| stage.shatter(prop).map(|()| None).unwrap()),
    ];
    let turned = Transform::new(Vec3::ZERO, Quat::from_rotation_y(1.0));
    for (cause, direction, act) in cases {
        let mut stage = Stage::<H>::new();
        let prop = stage.place(&models::vase(Kind::Ceramic), turned);
        let body = act(&mut stage, prop);
        let report = first_break(&mut stage);
        assert_eq!((report.cause, report.instigator), (cause, body.map(Into::into)));
        assert!(report.direction.distance(direction) < 0.4, "{cause:?}: {}", report.direction);
    }
    let mut stage = Stage::<H>::new();
    stage.place(&models::vase(Kind::Ceramic), turned);
    stage.cut_all(&Blade::sweep(edge(1.0), edge(-1.0))).unwrap();
    let report = first_break(&mut stage);
    assert!(report.cause == Cause::Cut && report.direction.distance(Vec3::NEG_X) < 1e-3);
}

#[test]
fn an_overload_names_the_weight_and_not_the_support() {
    for held in [Held::Laid, Held::Cantilevered] {
        let (mut stage, _) = Shelf::new(Kind::Stone, held, 0.8, [0.2, 0.05]).loaded(400.0, 0.0);
        let weight = stage.raycast(&Ray::new([if held == Held::Laid { 0.0 } else { 0.4 }, 2.0, 0.0], Vec3::NEG_Y));
        let report = first_break(&mut stage);
        assert_eq!((report.cause, report.instigator), (Cause::Overload, weight.map(|hit| hit.body)));
        assert!(report.direction.distance(Vec3::NEG_Y) < 0.2, "{}", report.direction);
    }
}

#[test]
fn a_prop_lists_its_pieces_and_says_how_damaged_it_is() {
    let mut stage = Stage::<RigidWorld>::new();
    let [prop, other] = [0.0, 3.0].map(|x| stage.place(&block(Kind::Stone, [1.0; 3]), [x, 0.0, 0.0]));
    let piece = stage.find_piece(prop, 0).unwrap().unwrap();
    let parts = stage.cut(piece, &Blade::plane([0.2, 0.0, 0.0], Vec3::X)).unwrap();
    let (damage, intact) = (stage.prop_damage(prop).unwrap(), stage.prop_damage(other).unwrap());
    assert_eq!((damage.pieces, damage.breaks, intact.pieces, intact.breaks, intact.intact_share), (2, 1, 1, 0, 1.0));
    assert_near(damage.intact_share, 0.7, 1e-3);
    assert_eq!(Vec::from_iter(World::pieces_of(&stage, prop).unwrap().map(|piece| piece.id())), parts);

    // A piece keeps its number through what leaves it whole.
    let number = stage.piece(parts[0]).unwrap().number();
    stage.cut_all(&Blade::sweep([[-0.6, 0.5, -1.0], [-0.6, 0.5, 1.0]], [[-0.4, 0.5, -1.0], [-0.4, 0.5, 1.0]])).unwrap();
    assert_eq!((stage.find_piece(prop, number), stage.find_piece(prop, 0)), (Ok(Some(parts[0])), Ok(None)));
    stage.remove_props(&[prop]).unwrap();
    assert!(stage.prop_damage(prop).is_err() && stage.find_piece(prop, number).is_err());
}

#[test]
fn the_most_stressed_chunk_of_a_cantilever_is_at_its_root_and_as_beam_theory_says() {
    let mut sweep = Sweep::default();
    for (kind, depth) in [(Kind::Wood, 0.08), (Kind::Glass, 0.05), (Kind::Metal, 0.03)] {
        let (shelf, material) = (Shelf::new(kind, Held::Cantilevered, 0.6, [0.1, depth]), kind.material());
        let mass = shelf.mass_for(0.4 * material.strength.min(1.5 * material.yield_stress) * 0.1 * depth * depth / 6.0);
        let (stage, prop) = shelf.loaded(mass, 1.5);
        let piece = stage.heaviest(prop);
        let stresses = stage.chunk_stresses(piece.id(), stage.dt).unwrap();
        let (chunk, worst) = piece.chunks().iter().zip(stresses).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let root = chunk.bounds().min.x;
        sweep.check((worst - 0.4).abs() < 0.08 && root < -0.25, format!("{kind}: {worst} from {root} m"));
    }
}

#[test]
fn a_marker_and_a_welded_body_go_with_their_piece() {
    let mut stage = Stage::<RigidWorld>::new();
    let prop = stage.place(&block(Kind::Wood, [1.0, 0.3, 0.3]), Vec3::ZERO);
    let (piece, body) = (stage.heaviest(prop).id(), stage.heaviest(prop).body().unwrap());
    let places = [-0.4, 0.4].map(|x| Vec3::new(x, 0.3, 0.0));
    let markers = places.map(|place| stage.add_marker(piece, place).unwrap());
    let lamp = stage.add_box(0.5, [0.03; 3], places[1] + Vec3::Y * 0.04);
    stage.add_joint(&JointDef::fixed([body, lamp], places[1])).unwrap();

    let parts = stage.cut(piece, &Blade::plane([0.2, 0.0, 0.0], Vec3::X).with_speed(6.0)).unwrap();
    stage.run(1.0);
    let loaded: World = World::load(&stage.save().unwrap()).unwrap();
    for ((marker, part), place) in markers.into_iter().zip(&parts).zip(places) {
        let now = stage.piece(*part).unwrap().transform().point(place);
        assert!(loaded.marker(marker).unwrap().piece == *part && now.distance(place) > 0.2, "from {place} to {now}");
        assert!(loaded.marker_transform(marker).unwrap().position.distance(now) < 1e-5);
    }
    assert_near(stage.position(lamp).distance(stage.marker_transform(markers[1]).unwrap().position), 0.04, 0.05);

    stage.remove_marker(markers[0]).unwrap();
    assert!(stage.marker(markers[0]).is_err() && stage.add_marker(parts[0], Vec3::NAN).is_err());
    stage.clear_props();
    assert!(stage.marker(markers[1]).is_err());
}

#[test]
fn a_marker_stays_on_metal_that_is_bent_or_dented() {
    for (asset, place) in [
        (models::pole(0.04, 0.003, 2.0), Vec3::new(-0.04, 1.9, 0.0)),
        (models::tank([1.0; 3], 0.002), Vec3::new(-0.5, 0.9, 0.0)),
    ] {
        let mut stage = Stage::<RigidWorld>::new();
        let prop = stage.add_prop(&PropDef::new(asset).with_anchors(models::footing()).with_arm_after(0.0)).unwrap();
        let piece = stage.heaviest(prop).id();
        let marker = stage.add_marker(piece, place).unwrap();
        stage.throw(20.0, [-0.9, 0.88, 0.0], [12.0, 0.0, 0.0]);
        stage.run(0.3);
        let now = stage.marker(marker).unwrap().place.position;
        let (piece, nearest) = (stage.heaviest(prop), kke::core::geometry::nearest_on_triangle);
        let gap = piece.mesh().corners().map(|corners| nearest(now, corners).distance(now)).fold(f32::MAX, f32::min);
        assert!(now.distance(place) > 0.015 && gap < 0.003, "moved to {now}, {gap} m off the surface");
    }
}

fn a_late_joiner_gets_a_prop_in_one_small_message<H: Host>() {
    for def in [
        PropDef::new(models::crate_of(0.8)),
        PropDef::new(block(Kind::Stone, [0.2, 1.0, 1.0])).with_anchors(models::footing()),
    ] {
        let [mut server, mut client] = [(); 2].map(|()| Stage::<H>::new());
        let [prop, copy] =
            [&mut server, &mut client].map(|stage| stage.add_prop(&def.clone().with_arm_after(0.0)).unwrap());
        client.set_breaks_by_command(true);
        server.shoot([-2.0, 0.6, 0.2], Vec3::X, 3000.0);
        server.throw(15.0, [-1.0, 0.6, 0.0], [20.0, 0.0, 0.0]);
        server.run(3.0);
        let bytes = server.prop_state(prop).unwrap().save().unwrap();
        let solid = Vec::from_iter(server.pieces().filter(|piece| piece.body().is_some()));
        assert!(solid.len() > 5 && bytes.len() < 200 * solid.len(), "{} bytes for {}", bytes.len(), solid.len());

        for _ in 0..2 {
            client.set_prop_state(copy, &PropState::load(&bytes).unwrap()).unwrap();
            assert_eq!(client.count(copy), solid.len());
        }
        client.tick();
        assert!(!client.has_given(copy) && client.break_commands().is_empty());
        for piece in &solid {
            let same = client.piece(client.find_piece(copy, piece.number()).unwrap().unwrap()).unwrap();
            assert!(same.mesh() == piece.mesh() && center(&same).distance(center(piece)) < 0.02);
            assert_eq!(same.state() == PieceState::Held, piece.state() == PieceState::Held);
        }

        server.shatter(prop).unwrap();
        server.tick();
        assert!(server.break_commands().iter().all(|command| client.apply_break(copy, command) == Ok(true)));
        server.restore_prop(prop).unwrap();
        client.set_prop_state(copy, &server.prop_state(prop).unwrap()).unwrap();
        assert_eq!(client.prop_damage(copy), server.prop_damage(prop));
        let vase = client.place(&models::vase(Kind::Glass), Vec3::X * 5.0);
        assert!(client.set_prop_state(vase, &PropState::load(&bytes).unwrap()).is_err());
    }
}
