//! Vehicles among props.

use crate::models::{self, block};
use crate::stage::{GRAVITY, Stage, Sweep, assert_near};
use kke::core::SoftBodyId;
use kke::prelude::*;
use kke::rigid::{RigidWorld, VehicleId};

/// Wheels for a chassis whose underside is 0.25 m over the ground at `floor` in its frame, facing +X.
pub fn add_wheels(stage: &mut Stage<RigidWorld>, chassis: BodyId, floor: f32) -> VehicleId {
    let mut def =
        VehicleDef::car(chassis, [0.78, floor + 0.08, 1.35], [0.78, floor + 0.08, -1.35], 0.33).with_forward(Vec3::X);
    def.wheels
        .iter_mut()
        .for_each(|wheel| wheel.position = Quat::from_rotation_y(0.5 * std::f32::consts::PI) * wheel.position);
    stage.add_vehicle(&def).unwrap()
}

pub fn cruise(stage: &mut Stage<RigidWorld>, car: VehicleId, speed: f32, seconds: f32) {
    for _ in 0..(seconds / stage.dt) as usize {
        let throttle = (speed - stage.vehicle(car).unwrap().speed()).clamp(0.0, 1.0);
        stage.set_controls(car, Controls::new().with_throttle(throttle)).unwrap();
        stage.tick();
    }
}

#[test]
fn a_car_drives_through_a_fence() {
    let mut stage = Stage::<RigidWorld>::new();
    let fence = stage.add_prop(&PropDef::new(models::fence(Kind::Wood)).with_anchors(models::footing())).unwrap();
    let chassis = stage.add_box(1400.0, [2.1, 0.4, 0.85], [-25.0, 0.65, 0.0]);
    let car = add_wheels(&mut stage, chassis, -0.4);
    cruise(&mut stage, car, 12.0, 5.5);
    assert!(stage.count(fence) > 3 && stage.position(chassis).x > 15.0 && stage.position(chassis).z.abs() < 2.0);
}

#[test]
fn a_bridge_gives_under_a_car_where_beam_theory_says() {
    let (mut sweep, span) = (Sweep::default(), 2.4);
    for share in [0.5, 1.6] {
        // Only one axle is on it at a time, with half the weight.
        let moment = 700.0 * GRAVITY * span / 4.0 / share;
        let depth = (6.0 * moment / (Material::WOOD.strength * 2.2)).sqrt();
        let mut stage = Stage::<RigidWorld>::empty();
        for side in [-1.0, 1.0] {
            stage.fix([side * (0.5 * span + 20.0), -1.0, 0.0], [20.0, 1.0, 5.0]);
        }
        let deck = stage.place(&block(Kind::Wood, [span + 0.2, depth, 2.2]), Vec3::ZERO);
        let chassis = stage.add_box(1400.0, [2.1, 0.4, 0.85], [-4.0, 0.65, 0.0]);
        let car = add_wheels(&mut stage, chassis, -0.4);
        cruise(&mut stage, car, 1.5, 6.0);
        let (gave, x) = (stage.has_given(deck), stage.position(chassis).x);
        sweep.check(
            gave == (share > 1.0) && (gave || x > 3.5),
            format!("{share} of its strength: gave {gave}, at {x} m"),
        );
    }
}

/// A mat of 3 m across, with its middle at the origin and its length along X.
fn lay_mat(stage: &mut Stage<RigidWorld>, young: f32, depth: f32) -> SoftBodyId {
    let mesh = TetMesh::cuboid([2.5, 0.5 * depth, 1.5], [10, 1, 6]).unwrap();
    let asset = SoftAsset::new(SolidDef::new(mesh, Material::RUBBER.with_young(young))).unwrap();
    stage.add_soft_body(&SoftBodyDef::new(&asset).with_transform(Vec3::Y * 0.5 * depth)).unwrap()
}

#[test]
fn a_car_parks_on_a_mat_dents_it_by_its_softness_and_drops_when_it_goes() {
    let sunk = [2e5, 2e6, 1e9].map(|young| {
        let mut stage = Stage::<RigidWorld>::new();
        let mat = lay_mat(&mut stage, young, 0.3);
        let chassis = stage.add_box(1400.0, [2.1, 0.4, 0.85], [0.0, 1.1, 0.0]);
        let car = add_wheels(&mut stage, chassis, -0.4);
        assert!(stage.run_until(10.0, |stage| stage.is_asleep(chassis).unwrap()), "{young} Pa");
        let contacts = stage.vehicle(car).unwrap().wheels().iter().map(|wheel| wheel.contact.unwrap());
        assert!(contacts.clone().all(|contact| contact.body == mat.into()));
        assert_near(contacts.map(|contact| contact.force.y).sum(), 1400.0 * GRAVITY, 0.04);
        let sunk = 0.95 - stage.position(chassis).y;
        stage.remove_soft_body(mat).unwrap();
        stage.run(2.0);
        assert_near(stage.position(chassis).y, 0.65, 0.01);
        sunk
    });
    assert!(sunk[0] > 0.01 && sunk[0] < 0.08 && sunk[1] < 0.5 * sunk[0] && sunk[2].abs() < 0.005, "{sunk:?}");
}

#[test]
fn a_car_drives_over_a_mat_and_goes_on_the_same_after_a_save() {
    for speed in [2.0, 8.0] {
        let mut stage = Stage::<RigidWorld>::new();
        let mat = lay_mat(&mut stage, 1e6, 0.1);
        let chassis = stage.add_box(1400.0, [2.1, 0.4, 0.85], [-3.0 - 1.5 * speed, 0.65, 0.0]);
        let car = add_wheels(&mut stage, chassis, -0.4);
        let mut steps = 0..600;
        while stage.position(chassis).x < 0.5 && steps.next().is_some() {
            cruise(&mut stage, car, speed, 0.02);
        }
        assert_near(stage.position(chassis).y, 0.75, 0.05);
        let mut loaded: World = World::load(&stage.save().unwrap()).unwrap();
        for _ in 0..30 {
            stage.tick();
            loaded.step(stage.dt).unwrap();
        }
        assert_eq!(loaded.state_hash(), stage.state_hash());
        cruise(&mut stage, car, speed, 8.0 / speed);
        assert_near(stage.position(chassis).y, 0.65, 0.03);
        assert!(stage.position(chassis).x > 7.0 && stage.transform(mat).unwrap().position.length() < 0.2);
    }
}

#[test]
fn a_chassis_that_is_a_prop_dents_and_loses_the_wheels_of_what_is_cut_off() {
    let mut stage = Stage::<RigidWorld>::new();
    let shell = BakeOptions::new(Kind::Metal).with_wall_thickness(0.002).with_mass(1400.0);
    let prop = stage.place(&models::baked(&models::block_mesh([4.2, 0.8, 1.7]), shell), [-25.0, 0.25, 0.0]);
    let chassis = stage.heaviest(prop).body().unwrap();
    let car = add_wheels(&mut stage, chassis, 0.0);
    stage.fix([0.0, 1.0, 0.0], [0.2, 1.0, 0.3]);
    cruise(&mut stage, car, 12.0, 2.0);
    assert!(!stage.has_given(prop));
    cruise(&mut stage, car, 12.0, 2.0);
    assert!(
        stage.heaviest(prop).dent() > 0.02
            && stage.vehicle(car).unwrap().wheels().iter().all(|wheel| wheel.is_attached)
    );

    let frame = stage.heaviest(prop).transform();
    stage.cut_all(&Blade::plane(frame.point(Vec3::X * -0.5), frame.vector(Vec3::X))).unwrap();
    stage.run(0.1);
    assert_eq!(
        Vec::from_iter(stage.vehicle(car).unwrap().wheels().iter().map(|wheel| wheel.is_attached)),
        [true, true, false, false]
    );
}
