//! Soft worlds: every element, a lasting bend, attachments, shapes, cracks and a ragdoll.

use super::{Folder, Library, Moving, Scene};
use kke::core::{RagdollDef, RagdollFit, RagdollPhysics, SimdLevel, Skeleton};
use kke::fem::{AttachmentDef, Holder, ShapeDef, SoftBody, SoftEvent, SoftSettings, SoftWorld, Support};
use kke::prelude::*;

const DEFORMABLES: Scene<SoftWorld> =
    Scene { name: "deformables", build: deformables, names_assets: true, later: Some((15, 0.01)) };
const CRACKING: Scene<SoftWorld> = Scene { name: "cracking", build: cracking, names_assets: true, later: None };
const RAGDOLL: Scene<SoftWorld> =
    Scene { name: "soft-ragdoll", build: ragdoll, names_assets: false, later: Some((8, 0.03)) };
const BENT_BAR: Scene<SoftBody> =
    Scene { name: "bent-bar", build: bent_bar, names_assets: false, later: Some((30, 0.002)) };

pub fn write(folder: Folder, library: &Library) {
    [DEFORMABLES, CRACKING, RAGDOLL].iter().for_each(|scene| scene.write(folder, library));
    BENT_BAR.write(folder, library);
}

fn with_ground(settings: SoftSettings) -> SoftWorld {
    let mut world = SoftWorld::new(settings).unwrap();
    world.add_shape(&ShapeDef::new(Shape::half_space(Vec3::Y))).unwrap();
    world
}

fn bent_bar(library: &Library) -> SoftBody {
    let mut bar = SoftBody::new(&library.soft_body("bar", [0.0, 2.0, -3.0]).with_user_data(4)).unwrap();
    for _ in 0..12 {
        let tip = bar.positions().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        bar.apply_force_at([0.0, -6500.0, 0.0], tip).unwrap();
        bar.go_on();
    }
    bar.run(20);
    assert!(bar.has_yielded() && bar.deflection() > 0.02, "{}", bar.deflection());
    bar
}

#[test]
fn a_bent_bar_stays_bent() {
    BENT_BAR.open().for_each(|bar| assert!(bar.has_yielded()));
}

fn deformables(library: &Library) -> SoftWorld {
    let settings = SoftSettings::new().with_gravity([0.0, -9.0, 0.0]).with_cracks_per_step(3);
    let mut world = with_ground(settings.with_simd(SimdLevel::Baseline));
    let add = |world: &mut SoftWorld, name, at| world.add_body(&library.soft_body(name, at)).unwrap();
    let gone = add(&mut world, "rubber", [-5.0, 0.15, 0.0]);
    [0.15, 0.45].into_iter().for_each(|y| _ = add(&mut world, "rubber", [0.0, y, 0.0]));
    world.insert_body(bent_bar(library)).unwrap();
    let tray = ShapeDef::new(Shape::cuboid([0.3, 0.05, 0.3])).with_mass(3.0).with_transform([2.0, 0.05, 0.0]);
    let tray = world.add_shape(&tray.with_material(Material::WOOD).with_user_data(8)).unwrap();
    let feet = [[1.7, -0.3], [2.3, -0.3], [1.7, 0.3], [2.3, 0.3]].map(|[x, z]| Support::new([x, 0.0, z], Vec3::Y));
    world.set_shape_supports(tray, &feet).unwrap();
    add(&mut world, "rubber", [2.0, 0.25, 0.0]);
    world.run(200);

    let belt =
        ShapeDef::new(library.shapes["ramp"].clone()).with_transform([8.0, 1.0, 0.0]).with_velocity([0.0, 0.2, 0.3]);
    world.add_shape(&belt).unwrap();
    add(&mut world, "rubber", [8.0, 1.15, 0.0]);
    let [upper, lower] =
        [("linear-ball", 3.0), ("slender-ball", 2.7)].map(|(name, y)| add(&mut world, name, [0.0, y, 4.0]));
    let weight =
        ShapeDef::new(Shape::sphere(0.05)).with_mass(2.0).with_gravity_scale(0.5).with_transform([0.0, 2.5, 4.0]);
    let weight = world.add_shape(&weight).unwrap();
    let hook =
        world.add_attachment(&AttachmentDef::new(upper, Holder::World, [0.0, 3.15, 4.0]).with_strength(1e5)).unwrap();
    world
        .add_attachment(&AttachmentDef::new(lower, Holder::Body(upper), [0.0, 2.85, 4.0]).with_collides(true))
        .unwrap();
    world.add_attachment(&AttachmentDef::new(lower, Holder::Shape(weight), [0.0, 2.55, 4.0])).unwrap();
    let flap = SolidDef::new(TetMesh::cuboid([0.3, 0.05, 0.05], [4, 1, 1]).unwrap(), Material::JELLY.with_young(1e5));
    let flap = SoftAsset::new(flap.with_pins_where(|point| point.x < -0.29).with_damping(0.02)).unwrap();
    let flap =
        world.add_body(&SoftBodyDef::new(&flap).with_transform([4.0, 2.0, 4.0]).with_self_collision(true)).unwrap();
    world.run(30);

    let flying = library.soft_body("rubber", [0.0, 5.0, 8.0]).with_velocity(Velocity::new(Vec3::X, [1.0, 2.0, 0.0]));
    let flying = flying.with_groups(Groups { member: 4, accepts: 3 }).with_breakable(false).with_user_data(u64::MAX);
    let flying = world.add_body(&flying).unwrap();
    world.run(2);
    assert!(world.body(flap).unwrap().is_corotational());
    let pin = world.body(flap).unwrap().positions().next().unwrap();
    world.move_pin(flap, 0, pin + Vec3::Y * 0.015).and(world.move_attachment(hook, [0.015, 3.15, 4.0])).unwrap();
    world.apply_force_at(flying, [0.0, 0.0, 900.0], [0.0, 5.0, 8.0]).unwrap();
    world.apply_vertex_force(flying, 0, [300.0, 0.0, 0.0]).unwrap();
    world.remove_body(gone).unwrap();
    world
}

#[test]
fn deformables_go_on_and_a_sleeping_stack_wakes_when_its_foot_is_taken() {
    for mut world in DEFORMABLES.open() {
        let near = |at: Vec3| world.bodies().find(|(_, body)| body.bounds().center().distance(at) < 0.05).unwrap().0;
        let (lower, upper, on_tray) = (near(Vec3::Y * 0.15), near(Vec3::Y * 0.45), near(Vec3::new(2.0, 0.25, 0.0)));
        assert!(world.is_asleep(upper).unwrap());
        world.remove_body(lower).and(world.wake(on_tray)).unwrap();
        world.run(60);
        let height = |body| world.body(body).unwrap().bounds().center().y;
        assert!((height(upper) - 0.15).abs() < 0.01 && (height(on_tray) - 0.25).abs() < 0.01);
    }
}

/// Every kind of event in the last step, pieces of earlier cracks, and cracks that wait for their turn.
fn cracking(library: &Library) -> SoftWorld {
    let mut world = with_ground(SoftSettings::new().with_cracks_per_step(1).with_sleep(false));
    for x in [0.0, 2.0, 4.0] {
        world.add_body(&library.soft_body("brittle", [x, 0.2, 0.0]).with_velocity([0.0, -8.0, 0.0])).unwrap();
    }
    world.run(1);
    let hung = world.add_body(&library.soft_body("rubber", [6.0, 2.0, 0.0])).unwrap();
    world.run(1);
    world.add_attachment(&AttachmentDef::new(hung, Holder::World, [6.0, 2.1, 0.0]).with_strength(1.0)).unwrap();
    let runaway = library.soft_body("rubber", [9_999_999.0, 5.0, 0.0]).with_velocity([900.0, 0.0, 0.0]);
    world.add_body(&runaway.with_user_data(13)).unwrap();
    world.run(1);
    world
}

#[test]
fn cracks_that_waited_open_and_mass_is_kept() {
    for mut world in CRACKING.open() {
        let mass = |world: &SoftWorld| world.bodies().map(|(_, body)| body.mass()).sum::<f32>();
        let before = mass(&world);
        world.go_on();
        assert!(world.events().iter().any(|event| matches!(event, SoftEvent::Cracked { .. })));
        world.run(30);
        assert!((mass(&world) / before - 1.0).abs() < 1e-4);
        assert!(world.bodies().all(|(_, body)| body.positions().all(|point| point.y > -0.02)));
    }
}

fn ragdoll(_: &Library) -> SoftWorld {
    let mut world = with_ground(SoftSettings::new());
    let def = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new()).unwrap();
    let pose = def.rest_parts([0.0, 0.02, 0.0]);
    let ragdoll = world.add_ragdoll(&def, &pose, Vec3::X * 0.3).unwrap();
    world.drive_ragdoll(ragdoll, &pose, 0.7).unwrap();
    world.run(12);
    world
}

#[test]
fn a_soft_ragdoll_holds_together() {
    for mut world in RAGDOLL.open() {
        world.run(60);
        let mut parts = Vec::new();
        world.ragdoll_parts(kke::core::RagdollId::from_bits(0), &mut parts).unwrap();
        assert!(parts.len() == 11 && parts.iter().all(|part| part.position.distance(parts[0].position) < 1.1));
    }
}
