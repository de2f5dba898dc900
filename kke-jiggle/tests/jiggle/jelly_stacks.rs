//! Jellies against each other.

use crate::support::*;
use kke_core::{Groups, Ray, Stored};
use kke_jiggle::*;

fn loose(size: f32, mass: f32, at: impl Into<Transform>) -> JellyDef {
    JellyDef::new([size; 3]).with_cells([4; 3]).with_mass(mass).with_pinned(false).with_transform(at)
}

fn lowest(world: &JellyWorld, jelly: JellyId) -> f32 {
    world.jelly(jelly).unwrap().bounds().min.y
}

/// How far the deepest particle of one jelly lies under the top of the other, in metres.
fn sunk(world: &JellyWorld, upper: JellyId, lower: JellyId) -> f32 {
    let depth = |point: Vec3| Some(1.0 - world.jelly(lower).ok()?.raycast(&Ray::new(point + Vec3::Y, Vec3::NEG_Y))?.0);
    world.jelly(upper).unwrap().particles().filter_map(depth).fold(f32::MIN, f32::max)
}

#[test]
fn one_rests_on_another_sleeps_there_and_falls_when_that_goes() {
    for pinned in [true, false] {
        for (size, mass, drop) in
            [(0.15, 0.2, 0.0), (0.15, 0.2, 0.3), (0.3, 2.0, 0.0), (0.3, 2.0, 0.1), (0.4, 4.0, 0.0)]
        {
            let (mut world, lower) = jelly_world(|def| def.with_pinned(pinned));
            let place = Transform::new([0.01, 0.4 + drop, 0.0], Quat::from_rotation_y(7.0 * drop));
            let upper = world.add_jelly(&loose(size, mass, place)).unwrap();
            let worst = (0..120).map(|_| (run(&mut world, FRAME), sunk(&world, upper, lower)).1).fold(0.0, f32::max);
            let sleeps = (0..20).any(|_| (run(&mut world, 0.5), world.is_asleep()).1);
            let (rest, gap) = (lowest(&world, upper), sunk(&world, upper, lower));
            let case = format!("{pinned}, {mass} kg from {drop} m: in by {worst}, and by {gap} at {rest}; {sleeps}");
            assert!(worst < 5e-3 && sleeps && rest > 0.25 && gap.abs() < 1e-3, "{case}");
            world.remove_jelly(lower).unwrap();
            run(&mut world, 3.0);
            assert!(lowest(&world, upper) < 0.02, "{case}");
        }
    }
}

#[test]
fn one_that_lands_hard_ends_on_the_other_or_beside_it() {
    let mut faults = Vec::new();
    for pinned in [true, false] {
        for (size, mass, drop) in [
            (0.15, 0.2, 2.0),
            (0.15, 0.2, 5.0),
            (0.3, 2.0, 1.0),
            (0.3, 2.0, 2.0),
            (0.4, 4.0, 2.0),
            (0.3, 12.0, 0.3),
            (0.3, 12.0, 1.0),
            (0.3, 12.0, 2.0),
            (0.3, 4.0, 5.0),
        ] {
            let (mut world, lower) = jelly_world(|def| def.with_pinned(pinned));
            let upper = world.add_jelly(&loose(size, mass, Vec3::new(0.01, 0.4 + drop, 0.0))).unwrap();
            run(&mut world, 5.0);
            let [upper, lower] = [upper, lower].map(|id| world.jelly(id).unwrap());
            let center = upper.bounds().center();
            let is_covered = lower.raycast(&Ray::new(center + Vec3::Y, Vec3::NEG_Y)).is_some_and(|hit| hit.0 < 1.0);
            faults.extend(is_covered.then(|| format!("{pinned}, {mass} kg from {drop} m: at {center}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn one_of_any_density_rests_on_another_and_not_in_it() {
    let mut faults = Vec::new();
    for pinned in [true, false] {
        for (size, drop) in [(0.15, 0.0), (0.15, 1.0), (0.3, 0.0), (0.3, 0.3), (0.3, 2.0), (0.5, 0.0), (0.5, 1.0)] {
            for ratio in [10.0, 100.0, 1e6] {
                let (mut world, lower) = jelly_world(|def| def.with_pinned(pinned));
                // A tall one would topple off.
                let height = f32::min(size, 0.3);
                let mass = ratio * 4.0 * size * height * size / (0.6 * 0.4 * 0.6);
                let mut def = loose(size, mass, Vec3::new(0.01, 0.4 + drop, 0.0));
                def.size.y = height;
                let upper = world.add_jelly(&def).unwrap();
                run(&mut world, 5.0);
                let (depth, rest) = (sunk(&world, upper, lower), lowest(&world, upper));
                let has_bounced_off = drop > 0.0 && rest < 1e-3;
                let is_right = depth < 0.01 && (rest > 0.1 || has_bounced_off);
                let case = format!("{pinned}, {size} m, {ratio} times, from {drop} m: in by {depth} at {rest}");
                faults.extend((!is_right).then_some(case));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_stack_stands_in_any_order_of_density() {
    for masses in [[1.0, 30.0, 1e3], [1.0, 1.0, 1e4], [1e3, 1.0, 1e3], [1.0, 1e4, 1.0]] {
        let mut world = JellyWorld::default();
        let stack = [0, 1, 2].map(|at| {
            let def = JellyDef::new([0.5, 0.2, 0.5]).with_cells([5, 2, 5]).with_pinned(false).with_mass(masses[at]);
            world.add_jelly(&def.with_transform(Vec3::Y * 0.2 * at as f32)).unwrap()
        });
        run(&mut world, 4.0);
        let bottoms = stack.map(|id| lowest(&world, id));
        assert!(bottoms[1] > 0.1 && bottoms[2] > bottoms[1] + 0.1, "{masses:?}: {bottoms:?}");
    }
}

#[test]
fn two_that_meet_keep_their_momentum_and_their_sides() {
    for (mass, speed) in [(1.0, 0.5), (1.0, 5.0), (0.2, 3.0), (8.0, 3.0), (1.0, 20.0)] {
        let mut world = JellyWorld::new(in_space()).unwrap();
        let [thrown, struck] =
            [(mass, -0.6), (1.0, 0.0)].map(|(mass, x)| world.add_jelly(&loose(0.3, mass, Vec3::X * x)).unwrap());
        world.jelly_mut(thrown).unwrap().poke(Vec3::ZERO, Vec3::X * speed, 1e4).unwrap();
        let mut copy = JellyWorld::load(&world.save().unwrap()).unwrap();
        [&mut world, &mut copy].into_iter().for_each(|world| run(world, 0.3 / speed + 0.5));
        assert_eq!(world.state_hash(), copy.state_hash());
        let [thrown, struck] = [thrown, struck].map(|id| world.jelly(id).unwrap());
        assert_near(mass * thrown.velocity().x + struck.velocity().x, mass * speed, 0.01);
        let is_ahead = struck.bounds().center().x > thrown.bounds().center().x + 0.25;
        assert!(is_ahead && struck.velocity().x > 0.95 * mass * speed / (mass + 1.0), "{mass} kg at {speed} m/s");
    }
}

#[test]
fn a_flush_stack_stands_and_groups_let_one_fall_through() {
    let mut world = JellyWorld::default();
    let stack = [0.0, 0.2, 0.4].map(|y| {
        world
            .add_jelly(
                &JellyDef::new([0.5, 0.2, 0.5]).with_cells([5, 2, 5]).with_pinned(false).with_transform(Vec3::Y * y),
            )
            .unwrap()
    });
    let ghost = world.add_jelly(&loose(0.2, 1.0, Vec3::Y).with_groups(Groups::NONE)).unwrap();
    run(&mut world, 10.0);
    let top = world.jelly(stack[2]).unwrap().bounds();
    assert!(world.is_asleep() && top.center().distance(Vec3::Y * 0.48) < 0.05, "{top:?}");
    assert!(lowest(&world, ghost) < 1e-3);
}

#[test]
fn two_that_are_placed_in_each_other_part_gently() {
    for overlap in [0.01, 0.1, 0.3] {
        let mut world = JellyWorld::new(in_space()).unwrap();
        let pair = [0.0, 0.3 - overlap].map(|x| world.add_jelly(&loose(0.3, 1.0, Vec3::X * x)).unwrap());
        run(&mut world, 1.0);
        assert!(pair.iter().all(|&id| world.jelly(id).unwrap().velocity().length() < 0.6));
    }
}
