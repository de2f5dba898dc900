//! Ropes: their shape, what they bear, and what parts them.

use crate::driving::{add_wheels, cruise};
use crate::models::block;
use crate::stage::{GRAVITY, Stage, Sweep, assert_near};
use kke::prelude::*;
use kke::rigid::{RigidEvent, RigidWorld, RopeId, RopeSkin};
use std::f32::consts::{PI, TAU};

type Scene = Stage<RigidWorld>;

fn segments(stage: &Scene, rope: RopeId) -> Vec<[Vec3; 2]> {
    let mut segments = Vec::new();
    stage.rope_segments(rope, &mut segments).unwrap();
    segments
}

fn strands(stage: &Scene, rope: RopeId) -> usize {
    segments(stage, rope).chunk_by(|a, b| a[1] == b[0]).count()
}

/// A box on a rope that is tied at the origin and runs to `end`.
fn hang(stage: &mut Scene, mass: f32, end: Vec3, radius: f32) -> (RopeId, BodyId) {
    let load = stage.add_box(mass, [0.2; 3], end);
    let rope = RopeDef::between(Tie::at(Vec3::ZERO), Tie::at(end).with_body(load), 0.0).with_radius(radius);
    (stage.add_rope(&rope).unwrap(), load)
}

#[test]
fn a_hanging_rope_is_a_catenary_and_sleeps() {
    for (span, slack) in [(4.0, 0.2), (4.0, 2.0), (20.0, 3.0)] {
        let mut stage = Scene::empty();
        let ends = [-0.5, 0.5].map(|side| Tie::at([side * span, 0.0, 0.0]));
        let rope = stage.add_rope(&RopeDef::between(ends[0], ends[1], slack)).unwrap();
        assert!(stage.run_until(30.0, |stage| stage.is_at_rest()));
        let length = stage.rope(rope).unwrap().length();
        assert_near(length, span + slack, 0.002);
        let mut range = [0.1_f32, 1e3];
        for _ in 0..40 {
            let a = range[0].midpoint(range[1]);
            range[usize::from(2.0 * a * (0.5 * span / a).sinh() < length)] = a;
        }
        let height = |x: f32| range[0] * ((x / range[0]).cosh() - (0.5 * span / range[0]).cosh());
        let worst = segments(&stage, rope).iter().map(|[at, _]| (at.y - height(at.x)).abs()).fold(0.0, f32::max);
        assert!(worst < 0.01 * -height(0.0), "{worst} m off, with a sag of {}", -height(0.0));
    }
}

fn bungee(stage: &mut Scene, material: Material, mass: f32, end: Vec3) -> (RopeId, BodyId) {
    let load = stage.add_box(mass, [0.2; 3], end);
    let rope = RopeDef::between(Tie::at(Vec3::ZERO), Tie::at(end).with_body(load), 0.0).with_radius(0.02);
    (stage.add_rope(&rope.with_material(material)).unwrap(), load)
}

#[test]
fn an_elastic_rope_stretches_and_bounces_by_hookes_law() {
    for (young, mass, rate) in [(1e6, 80.0, 60.0), (1e6, 20.0, 30.0), (1e7, 200.0, 240.0), (1e8, 800.0, 60.0)] {
        let mut stage = Scene::empty();
        stage.dt = 1.0 / rate;
        let (rope, load) = bungee(&mut stage, Material::RUBBER.with_young(young), mass, Vec3::NEG_Y * 5.0);
        let (section, own_mass) = (PI * 0.02 * 0.02, 5.0 * PI * 0.02 * 0.02 * Material::RUBBER.density);
        let (stiffness, mut steps) = (young * section / 5.0, 1.0);
        stage.tick();
        while stage.velocity(load).y < 0.0 && steps < 1e4 {
            stage.tick();
            steps += 1.0;
        }
        // Rayleigh: a third of a spring's mass swings with its load.
        assert_near(steps / rate, PI * ((mass + own_mass / 3.0) / stiffness).sqrt(), 0.1);
        assert!(stage.run_until(120.0, |stage| stage.is_at_rest()), "{young} Pa");
        assert_near(-5.0 - stage.position(load).y, (mass + 0.5 * own_mass) * GRAVITY / stiffness, 0.04);
        assert_eq!(strands(&stage, rope), 1);
    }
}

#[test]
fn an_elastic_rope_gives_back_no_more_than_it_took_and_snaps_at_its_strength() {
    for (strength, holds) in [(3e6, true), (1e6, false)] {
        let mut stage = Scene::empty();
        let (_, load) = bungee(&mut stage, Material::RUBBER.with_strength(strength), 80.0, Vec3::X * 5.0);
        for _ in 0..600 {
            stage.tick();
            assert!(stage.position(load).y < 0.01);
        }
        // Falling 15 m takes about 2.4 kN to stop, which is 1.9 MPa.
        assert_eq!(stage.position(load).y > -20.0, holds);
    }
}

#[test]
fn a_rope_bears_a_swinging_load_without_stretching() {
    let mut sweep = Sweep::default();
    for (mass, length, rate) in
        [(1.0, 5.0, 60.0), (80.0, 5.0, 60.0), (80.0, 5.0, 30.0), (800.0, 5.0, 60.0), (80.0, 30.0, 60.0)]
    {
        let mut stage = Scene::empty();
        stage.dt = 1.0 / rate;
        let (rope, load) = hang(&mut stage, mass, Vec3::new(0.6, -0.8, 0.0) * length, 0.01);
        let (mut longest, mut tension) = (0.0_f32, 0.0_f32);
        for step in 0..(4.0 * rate) as usize {
            stage.tick();
            longest = longest.max(stage.position(load).length());
            tension = tension.max(if step > 20 { stage.rope_tension(rope).unwrap() } else { 0.0 });
        }
        // At the bottom of a swing from this height the tension is 1.4 times the weight.
        let share = tension / ((mass + 0.25 * length) * GRAVITY);
        let case = format!("{mass} kg on {length} m at {rate} Hz: {longest} m, {share} of the weight");
        sweep.check(longest < 1.005 * length && (1.15..1.7).contains(&share), case);
    }
}

#[test]
fn a_rope_snaps_once_at_its_strength() {
    for (radius, share) in [(0.003, 0.7), (0.003, 1.3), (0.01, 0.7), (0.01, 1.3)] {
        let mut stage = Scene::empty();
        let mass = share * Material::ROPE.strength * PI * radius * radius / GRAVITY;
        let (_, load) = hang(&mut stage, mass, Vec3::Y * -3.0, radius);
        let mut snaps = 0;
        for _ in 0..60 {
            stage.tick();
            snaps += stage.rigid_events().iter().filter(|event| matches!(event, RigidEvent::RopeParted { .. })).count();
        }
        assert_eq!((snaps, stage.position(load).y < -5.0), (usize::from(share > 1.0), share > 1.0), "{radius} {share}");
    }
}

#[test]
fn a_jerk_takes_only_the_energy_that_the_rope_can() {
    for (mass, speed) in [(80.0_f32, 8.0_f32), (1400.0, 2.0), (1400.0, 20.0)] {
        let mut stage = Scene::empty();
        stage.set_gravity(Vec3::ZERO).unwrap();
        let (rope, load) = hang(&mut stage, mass, Vec3::X * 5.0, 0.01);
        stage.set_velocity(load, Vec3::X * speed).unwrap();
        stage.run(0.5);
        // It stretches by a tenth before it parts.
        let toughness = 0.5 * stage.rope(rope).unwrap().strength() * 0.5;
        let expected = (speed * speed - 2.0 * toughness / mass).max(0.0).sqrt();
        assert!((stage.velocity(load).x.max(0.0) - expected).abs() < 0.5, "{mass} kg: {}", stage.velocity(load));
    }
}

#[test]
fn a_knot_may_be_on_a_wall_or_in_it_and_the_rest_lies_on_the_ground() {
    for depth in [0.0, 0.05, 0.3] {
        let mut stage = Scene::empty();
        for side in [-1.0, 1.0] {
            stage.fix([side * (3.0 - depth), 2.0, 0.0], [1.0; 3]);
        }
        stage.fix([0.0, -1.0, 0.0], [9.0, 1.0, 9.0]);
        let taut = stage.add_rope(&RopeDef::between(Tie::at([-2.0, 2.0, 0.0]), Tie::at([2.0, 2.0, 0.0]), 0.0)).unwrap();
        let peg = Vec3::new(0.0, -depth, 2.0);
        let pegged = RopeDef::new([peg, peg.with_y(0.0), Vec3::new(3.0, 0.0, 2.0)]).with_ties([Tie::at(peg)]);
        let pegged = stage.add_rope(&pegged).unwrap();
        stage.run(2.0);
        assert!(strands(&stage, taut) == 1 && stage.rope_tension(taut).unwrap() < 3e3, "{depth}");
        assert!(segments(&stage, pegged)[4..].iter().all(|[at, _]| (0.0..0.1).contains(&at.y)), "{depth}");
    }
}

#[test]
fn a_rope_runs_over_a_beam() {
    for (heavy, moves) in [(25.0, false), (400.0, true)] {
        let mut stage = Scene::empty();
        let across = Transform::new(Vec3::ZERO, Quat::from_rotation_x(0.5 * PI));
        stage.add_body(&BodyDef::fixed(Shape::capsule(1.0, 0.3)).with_transform(across)).unwrap();
        let arc =
            (0..=16).map(|step| step as f32 * PI / 16.0).map(|angle| Vec3::new(angle.cos(), angle.sin(), 0.0) * 0.32);
        let ends = [0.32, -0.32].map(|x| Vec3::new(x, -2.5, 0.0));
        let loads = [stage.add_box(20.0, [0.1; 3], ends[0]), stage.add_box(heavy, [0.1; 3], ends[1])];
        let def = RopeDef::new([ends[0]].into_iter().chain(arc).chain([ends[1]])).with_link_length(0.1);
        stage.add_rope(&def.with_ties([0, 1].map(|side| Tie::at(ends[side]).with_body(loads[side])))).unwrap();
        stage.run(0.6);
        // The capstan equation lets it hold about 8 times the other load.
        let [up, down] = [stage.position(loads[0]).y + 2.5, -2.5 - stage.position(loads[1]).y];
        assert!((up - down).abs() < 0.15 && (up > 0.2) == moves, "{heavy} kg: {up} up and {down} down");
    }
}

#[test]
fn a_rope_pulls_on_a_prop_and_stays_with_its_piece() {
    let mut stage = Scene::empty();
    let beam = PropDef::new(block(Kind::Wood, [2.0, 0.04, 0.06])).with_arm_after(0.0);
    let beam = stage.add_prop(&beam.with_anchors([Aabb::new([-1.1, -1.0, -1.0], [-0.8, 1.0, 1.0])])).unwrap();
    let (holder, load) = (stage.heaviest(beam).body().unwrap(), stage.add_box(300.0, [0.2; 3], [0.9, -2.0, 0.0]));
    let ties = [Tie::at([0.9, 0.0, 0.0]).with_body(holder), Tie::at([0.9, -1.8, 0.0]).with_body(load)];
    let rope = stage.add_rope(&RopeDef::between(ties[0], ties[1], 0.0)).unwrap();
    stage.run(1.5);
    let top = segments(&stage, rope)[0][0];
    let is_there = |piece: kke::bridge::Piece| {
        piece.mesh().bounds().grown(0.02).nearest(piece.transform().local_point(top))
            == piece.transform().local_point(top)
    };
    assert!(stage.has_given(beam) && top.y < -1.0 && stage.pieces_of(beam).any(is_there), "{top}");
}

#[test]
fn wind_and_blasts_move_a_rope() {
    let mut stage = Scene::empty();
    let rope = stage.add_rope(&RopeDef::new([Vec3::ZERO, Vec3::Y * -3.0]).with_ties([Tie::at(Vec3::ZERO)])).unwrap();
    assert!(stage.run_until(2.0, |stage| stage.is_at_rest()));
    let mut blown = stage.clone();
    blown.detonate(&Charge::grenade([-1.0, -2.0, 0.0])).unwrap();
    blown.run(0.2);
    let tip = |stage: &Scene| segments(stage, rope).last().unwrap()[1];
    assert!(tip(&blown).x > 0.1 && tip(&blown).length() < 3.05, "{}", tip(&blown));

    stage.set_wind(Wind::new([10.0, 0.0, 0.0]).with_gustiness(0.0)).unwrap();
    stage.run(20.0);
    // It hangs straight where the drag across it, which goes with the cosine's square, balances its weight.
    let angle = tip(&stage).x.atan2(-tip(&stage).y);
    assert_near(angle.sin() / angle.cos().powi(2), 0.5 * 1.2 * 1.2 * 0.02 * 100.0 / (0.2513 * GRAVITY), 0.1);
}

/// Planks on two ropes, across a gap from x = -4 to 4.
fn rope_bridge(stage: &mut Scene) -> [RopeId; 2] {
    for side in [-1.0, 1.0] {
        stage.fix([side * 24.0, -1.0, 0.0], [20.0, 1.0, 5.0]);
    }
    let ropes = [-1.3, 1.3].map(|z| {
        let def = RopeDef::between(Tie::at([-4.0, -0.05, z]), Tie::at([4.0, -0.05, z]), 0.0);
        stage.add_rope(&def.with_radius(0.025).with_link_length(0.5)).unwrap()
    });
    for x in (0..16).map(|plank| plank as f32 * 0.5 - 3.75) {
        let plank = stage.add_box(25.0, [0.22, 0.04, 1.25], [x, -0.05, 0.0]);
        for (rope, z) in ropes.into_iter().zip([-1.3, 1.3]) {
            for along in [-0.2, 0.2] {
                stage.tie_rope(rope, &Tie::at([x + along, -0.05, z]).with_body(plank)).unwrap();
            }
        }
    }
    ropes
}

#[test]
fn a_car_crosses_a_rope_bridge_unless_it_is_cut() {
    let mut stage = Scene::empty();
    let ropes = rope_bridge(&mut stage);
    let chassis = stage.add_box(1400.0, [2.1, 0.4, 0.85], [-8.0, 0.65, 0.0]);
    let car = add_wheels(&mut stage, chassis, -0.4);
    cruise(&mut stage, car, 3.0, 3.0);
    let mut cut = stage.clone();
    cruise(&mut stage, car, 3.0, 4.0);
    assert!(stage.position(chassis).x > 7.0 && stage.position(chassis).y > 0.4, "{}", stage.position(chassis));
    assert_eq!(ropes.map(|rope| strands(&stage, rope)), [1, 1]);

    assert_eq!(cut.cut_all(&Blade::plane([3.0, 0.0, 0.0], Vec3::X)).unwrap(), 2);
    cut.run(2.0);
    assert!(
        cut.position(chassis).y < -3.0 && ropes.map(|rope| strands(&cut, rope)) == [2, 2],
        "{}",
        cut.position(chassis)
    );
}

#[test]
fn a_model_of_a_rope_gives_its_line_and_follows_it() {
    let center = |ring: u32| Vec3::new((ring as f32 * 0.05).sin(), 0.0, (ring as f32 * 0.05).cos()) * 2.0;
    let around = |ring: u32, side: u32| (side as f32 * TAU / 8.0, center(ring));
    let rings = (0..=40).flat_map(|ring| (0..=8).map(move |side| around(ring, side)));
    let positions =
        rings.map(|(angle, center)| center + (center.normalize() * angle.cos() + Vec3::Y * angle.sin()) * 0.03);
    let mesh = TriMesh::new(positions, TriMesh::grid([1.0; 2], [8, 40]).unwrap().triangles().to_vec()).unwrap();
    let def = RopeDef::from_mesh(&mesh).unwrap();
    assert_near(def.length(), 4.0, 0.04);
    assert_near(def.radius, 0.03, 0.15);

    let mut stage = Scene::empty();
    let rope = stage.add_rope(&def.with_ties([Tie::at(center(0))])).unwrap();
    let (skin, mut bent, mut normals) =
        (RopeSkin::new(&mesh, &segments(&stage, rope)).unwrap(), Vec::new(), Vec::new());
    skin.deform(&segments(&stage, rope), &mut bent, &mut normals).unwrap();
    assert!(bent.iter().zip(mesh.positions()).all(|(bent, given)| bent.distance(*given) < 1e-4));
    stage.run(30.0);
    skin.deform(&segments(&stage, rope), &mut bent, &mut normals).unwrap();
    assert!(bent.iter().all(|point| (point - center(0)).with_y(0.0).length() < 0.2) && bent[bent.len() - 1].y < -3.8);
}

#[test]
fn bad_ropes_are_refused_and_a_saved_one_goes_on_the_same() {
    let mut stage = Scene::new();
    let (line, gone) = ([Vec3::Y, Vec3::ONE], BodyId::from_bits(99));
    for bad in [
        RopeDef::new([Vec3::Y]),
        RopeDef::new([Vec3::Y, Vec3::NAN]),
        RopeDef::new(line).with_radius(0.0),
        RopeDef::new(line).with_link_length(-1.0),
        RopeDef::new(line).with_ties([Tie::at(Vec3::Y).with_body(gone)]),
        RopeDef::between(Tie::at(line[0]), Tie::at(line[1]), -0.1),
        RopeDef::new(std::iter::repeat(Vec3::Y)),
    ] {
        assert!(stage.add_rope(&bad).is_err() && stage.stats().bodies == 1);
    }
    let rope = stage.add_rope(&RopeDef::new(line).with_ties([Tie::at(Vec3::Y)])).unwrap();
    stage.set_wind(Wind::new([3.0, 0.0, 5.0])).unwrap();
    stage.run(0.3);
    let mut loaded = World::<RigidWorld>::load(&stage.save().unwrap()).unwrap();
    stage.run(1.0);
    (0..60).for_each(|_| loaded.step(stage.dt).unwrap());
    assert_eq!(loaded.state_hash(), stage.state_hash());
    stage.remove_rope(rope).unwrap();
    assert!(stage.rope(rope).is_err() && stage.stats().bodies == 1);
}
