//! Yielding and cracking.

use crate::support::*;
use kke_core::{Groups, Material, PhysicsWorld, Rng, Shape, TetMesh, Vec3, Velocity};
use kke_fem::{Element, Embedding, ShapeDef, SoftBody, SoftBodyDef, SoftEvent, SoftWorld, SolidDef};

const PUTTY: Material = {
    let mut material = Material::elastic(1000.0, 1e7, 0.3);
    material.yield_stress = 1e5;
    material
};

/// Stretches a bar by `strain` of its length, holds it for `held` steps, lets go, and returns its set.
fn set_after(def: impl Fn(SolidDef) -> SolidDef, strain: f32, held: usize) -> f32 {
    let mut world = weightless();
    let id = add(
        &mut world,
        &asset(def(block_def([1.0, 0.05, 0.05], [10, 1, 1], PUTTY).with_element(Element::Linear))),
        Vec3::ZERO,
    );
    let mut grips = Vec::new();
    for rest in world.body(id).unwrap().asset().mesh().positions().to_vec().into_iter().filter(|at| at.x.abs() > 0.499)
    {
        grips.push((
            rest,
            world.add_attachment(&kke_fem::AttachmentDef::new(id, kke_fem::Holder::World, rest)).unwrap(),
        ));
    }
    for step in 1..=20 + held {
        let stretch = 1.0 + strain * (step as f32 / 20.0).min(1.0);
        grips.iter().for_each(|&(rest, grip)| world.move_attachment(grip, rest.with_x(rest.x * stretch)).unwrap());
        world.step(DT).unwrap();
    }
    grips.into_iter().for_each(|(_, grip)| world.remove_attachment(grip).unwrap());
    run(&mut world, 60);
    2.0 * tip(world.body(id).unwrap()).x
}

#[test]
fn a_stretched_bar_keeps_all_but_its_yield_strain() {
    assert!(set_after(|def| def, 0.008, 60).abs() < 1e-5);
    assert_near("plastic set", set_after(|def| def, 0.05, 60), 0.04, 0.02);
}

#[test]
fn creep_takes_time_and_the_limit_holds() {
    let creeping = |def: SolidDef| def.with_creep_time(2.0);
    let (soon, late) = (set_after(creeping, 0.05, 20), set_after(creeping, 0.05, 900));
    assert!(soon < 0.4 * late);
    assert_near("set after creep", late, 0.04, 0.02);
    assert_near("set at the limit", set_after(|def| def.with_plastic_limit(0.02), 0.05, 60), 0.02, 0.005);
}

#[test]
fn a_bent_steel_bar_stays_bent_and_sleeps_bent() {
    let mut world = SoftWorld::default();
    let id = add(&mut world, &asset(cantilever_def(0.02, [20, 1, 1], Material::STEEL)), Vec3::ZERO);
    let first_yield = 250e6 * 0.02_f32.powi(3) / 6.0;
    let set_under = |world: &mut SoftWorld, force: f32| {
        for step in 0..120 {
            let share = (step as f32 / 60.0).min(1.0) / 4.0;
            tip_vertices(world.body(id).unwrap())
                .into_iter()
                .for_each(|at| world.apply_vertex_force(id, at, Vec3::Z * force * share).unwrap());
            world.step(DT).unwrap();
        }
        run_to_sleep(world, 600);
        tip(world.body(id).unwrap()).z
    };
    assert!(set_under(&mut world, 0.8 * first_yield).abs() < 1e-3);
    assert!(set_under(&mut world, 1.6 * first_yield) > 0.05);
}

#[test]
fn a_bar_gives_way_at_its_plastic_moment_however_many_bricks_thick() {
    for (across, side) in [(1, 0.02_f32), (1, 0.04), (2, 0.04), (3, 0.04)] {
        // Its strength is below the stress that its faces would have if they stayed elastic.
        let material = Material::STEEL.with_strength(1.2 * 250e6);
        let bar = asset(cantilever_def(side, [20, 1, across], material));
        // The first brick's moment is that at its middle.
        let collapse = 250e6 * side.powi(3) / 4.0 / 0.975;
        for (share, gives) in [(0.88, false), (1.1, true)] {
            let mut world = weightless();
            let id = add(&mut world, &bar, Vec3::ZERO);
            let tips = tip_vertices(world.body(id).unwrap());
            for step in 0..240 {
                let force = Vec3::Z * share * collapse * (step as f32 / 60.0).min(1.0) / tips.len() as f32;
                tips.iter().filter(|_| step < 180).for_each(|&at| world.apply_vertex_force(id, at, force).unwrap());
                world.step(DT).unwrap();
            }
            let (set, is_whole) = (tip(world.body(id).unwrap()).z, world.bodies().count() == 1);
            assert!(if gives { set > 0.05 } else { set < 0.02 && is_whole }, "{across} thick, {share}: {set} m");
        }
    }
}

#[test]
fn in_one_drop_glass_shatters_steel_does_not_and_rubber_bounces() {
    let pieces = |material, height| {
        let mut world = world_with(&ground());
        let tilted = kke_core::Transform::new([0.0, height, 0.0], kke_core::Quat::from_rotation_z(0.3));
        add(&mut world, &asset(block_def([0.6, 0.05, 0.3], [6, 1, 3], material)), tilted);
        run(&mut world, 120);
        assert_near("mass", world.bodies().map(|(_, body)| body.mass()).sum(), material.density * 0.009, 1e-4);
        world.bodies().count()
    };
    assert!(pieces(Material::GLASS, 3.0) > 2);
    assert_eq!([pieces(Material::STEEL, 3.0), pieces(Material::RUBBER, 3.0), pieces(Material::GLASS, 0.116)], [1; 3]);
}

#[test]
fn a_plank_on_two_rails_snaps_in_the_middle_near_the_handbook_load() {
    let mut world = SoftWorld::default();
    for x in [-0.5, 0.5] {
        world
            .add_shape(
                &ShapeDef::new(Shape::cuboid([0.005, 0.1, 0.5]))
                    .with_transform([x, -0.11, 0.0])
                    .with_material(elastic(1e10).with_friction(0.05)),
            )
            .unwrap();
    }
    let id = add(&mut world, &asset(block_def([1.2, 0.02, 0.2], [24, 1, 4], Material::WOOD)), Vec3::ZERO);
    let middle = Vec::from_iter(
        (0..).zip(world.body(id).unwrap().asset().mesh().positions()).filter(|(_, at)| at.x == 0.0).map(|(at, _)| at),
    );
    let load = (1..800).map(|step| 10.0 * step as f32).find(|load| {
        middle.iter().for_each(|&vertex| {
            world.apply_vertex_force(id, vertex, Vec3::NEG_Y * load / middle.len() as f32).unwrap()
        });
        world.step(DT).unwrap();
        !world.events().is_empty()
    });
    assert_near("breaking load", load.unwrap(), 4267.0, 0.03);
    assert!(
        matches!(world.events(), [SoftEvent::Cracked { body, .. }, SoftEvent::Split { parent, .. }] if *body == id && *parent == id)
    );
    world.bodies().for_each(|(_, half)| assert_near("half", half.mass(), 1.44, 0.1));
}

/// A bar that spins until it flies apart.
fn burst(def: SolidDef) -> (SoftBody, SoftWorld) {
    let mut world = weightless();
    let id = add(&mut world, &asset(def), Vec3::ZERO);
    for step in 1..2000 {
        world.set_velocity(id, Velocity::new([1.0, 0.0, 0.0], [0.0, 0.02 * step as f32, 0.0])).unwrap();
        let before = world.body(id).unwrap().clone();
        world.step(DT).unwrap();
        if world.bodies().count() > 1 {
            return (before, world);
        }
    }
    panic!("it never broke");
}

#[test]
fn pieces_inherit_their_motion_and_their_render_points() {
    let mut def = block_def([1.0, 0.2, 0.2], [10, 2, 2], elastic(1e9).with_strength(1e4)).with_element(Element::Linear);
    def.mesh = jittered(&def.mesh, 0.02, &mut Rng::new(5));
    let (mut whole, world) = burst(def);
    whole.step(DT, Vec3::ZERO).unwrap();
    let sum =
        world.bodies().map(|(_, body)| momentum(body)).fold((Vec3::ZERO, Vec3::ZERO), |a, b| (a.0 + b.0, a.1 + b.1));
    assert!(
        sum.0.distance(momentum(&whole).0) < 1e-3 * sum.0.length()
            && sum.1.distance(momentum(&whole).1) < 1e-3 * sum.1.length()
    );

    let mut rng = Rng::new(6);
    let rest = Vec::from_iter((0..200).map(|_| rng.in_cube() * Vec3::new(0.52, 0.11, 0.11)));
    let embedding = Embedding::new(whole.asset(), &rest, &[]).unwrap();
    let (mut expected, mut found) = (rest.clone(), vec![Vec3::NAN; rest.len()]);
    whole.deform(&embedding, &mut expected, &mut []).unwrap();
    world.bodies().for_each(|(_, piece)| piece.deform(&embedding, &mut found, &mut []).unwrap());
    assert!(found.iter().zip(&expected).all(|(a, b)| a.distance(*b) < 1e-4));
}

#[test]
fn no_crack_runs_through_a_group() {
    let def = block_def([1.0, 0.1, 0.1], [10, 1, 1], elastic(1e9).with_strength(1e4)).with_element(Element::Linear);
    let (_, world) = burst(def.with_crack_groups(Vec::from_iter((0..60).map(|tet| u32::from(tet >= 42)))));
    let mut sizes = Vec::from_iter(world.bodies().map(|(_, piece)| piece.asset().source_tets().len()));
    sizes.sort_unstable();
    assert_eq!(sizes, [18, 42]);
}

#[test]
fn fresh_neighbours_do_not_push_each_other_apart() {
    let energy_after = |groups: Groups| {
        let mut world = weightless();
        let mut def = block_def([1.0, 0.3, 0.3], [8, 3, 3], Material::STONE).with_element(Element::Linear);
        def.mesh = jittered(&def.mesh, 0.02, &mut Rng::new(7));
        let ends = Vec::from_iter((0..).zip(def.mesh.positions().to_vec()).filter(|(_, at)| at.x.abs() > 0.499));
        let id = world.add_body(&SoftBodyDef::new(&asset(def)).with_groups(groups)).unwrap();
        for pull in (1..100).map(|step| 500.0 * step as f32) {
            if world.bodies().count() == 1 {
                ends.iter().for_each(|&(vertex, at)| {
                    world.apply_vertex_force(id, vertex, Vec3::X * at.x.signum() * pull).unwrap()
                });
                world.step(DT).unwrap();
            }
        }
        assert!(world.bodies().count() > 1);
        let stored: f32 = world.bodies().map(|(_, piece)| piece.elastic_energy() + piece.kinetic_energy()).sum();
        run(&mut world, 90);
        (stored, world.bodies().map(|(_, piece)| piece.kinetic_energy()).sum::<f32>())
    };
    let ((stored, touching), (_, passing)) = (energy_after(Groups::ALL), energy_after(Groups::NONE));
    println!("of {stored} J: {touching} with contacts, {passing} without");
    assert!(touching - passing < 0.01 * stored);
}

#[test]
fn rubber_tears_from_a_notch_before_it_parts() {
    let (mut world, whole) = (weightless(), TetMesh::cuboid([0.55, 0.025, 0.6], [11, 1, 12]).unwrap());
    let cells = whole.tets().chunks(6).enumerate().filter(|(cell, _)| cell % 11 != 5 || cell / 11 < 9);
    let notched = TetMesh::new(whole.positions().to_vec(), cells.flat_map(|(_, tets)| tets).copied()).unwrap();
    let sheet = SolidDef::new(notched, Material::RUBBER.with_strength(2e5));
    let id = add(&mut world, &asset(sheet.with_pins_where(|at| at.x.abs() > 0.499)), Vec3::ZERO);
    let mut tears = 0;
    for step in 1..600 {
        let sheet = world.body(id).unwrap().clone();
        // One side is pulled and the other is not, so that the crack has to travel.
        for vertex in tip_vertices(&sheet) {
            let rest = sheet.asset().mesh().positions()[vertex as usize];
            world.move_pin(id, vertex, rest + Vec3::X * 0.004 * step as f32 * (rest.z + 0.7)).unwrap();
        }
        world.step(DT).unwrap();
        if world.bodies().count() > 1 {
            return assert!(tears > 0);
        }
        tears += world.events().len();
    }
    panic!("it never parted, after {tears} tears");
}
