//! Meshes so large that they are stepped by iteration, with no factor of their own.

use crate::support::*;
use kke_core::{Material, Rng, Stored, TetMesh};
use kke_fem::{Element, Load, SoftWorld, SolidDef, StressModel};

/// Under a quarter of what a factor would take, for each vertex.
const BYTES: usize = 1000;

#[test]
fn a_block_that_is_held_by_one_side_sags_as_the_direct_solve_says() {
    let regular = TetMesh::cuboid([0.4; 3], [16; 3]).unwrap();
    let irregular = jittered(&regular, 0.008, &mut Rng::new(3));
    let rubber = Material::elastic(1100.0, 1e7, 0.47);
    for (mesh, material) in [(&regular, Material::STEEL), (&regular, rubber), (&irregular, elastic(1e7))] {
        let element = if mesh == &regular { Element::Automatic } else { Element::Linear };
        let def = SolidDef::new(mesh.clone(), material).with_element(element).with_pins_where(|point| point.x < -0.399);
        let exact = StressModel::new(def.clone()).unwrap().load(&Load::new(&[]).with_gravity(GRAVITY)).unwrap();
        let mut block = body(def);
        (0..25).for_each(|_| block.step(DT, GRAVITY).unwrap());
        assert!(block.asset().factor_bytes() < BYTES * mesh.positions().len());
        assert_near("sag", block.deflection(), exact.deflection(), 0.01);
    }
}

#[test]
fn a_block_lands_sleeps_and_is_saved_on_the_way() {
    let block = cube(0.8, 16, Material::elastic(1000.0, 1e6, 0.0));
    let mut world = world_with(&ground());
    let id = add(&mut world, &block, [0.0, 0.45, 0.0]);
    run(&mut world, 8);
    let mut copy = SoftWorld::load(&world.save().unwrap()).unwrap();
    [&mut world, &mut copy].into_iter().for_each(|world| run(world, 3));
    assert_eq!(world.state_hash(), copy.state_hash());
    run_to_sleep(&mut world, 180);
    let body = world.body(id).unwrap();
    assert!(lowest(body).abs() < 1e-3 && block.factor_bytes() < BYTES * block.mesh().positions().len());
    let mean_height = |y: f32| {
        let layer = Vec::from_iter(body.positions().zip(block.mesh().positions()).filter(|(_, rest)| rest.y == y));
        layer.iter().map(|(point, _)| point.y).sum::<f32>() / layer.len() as f32
    };
    assert_near("shortening", 0.8 - (mean_height(0.4) - mean_height(-0.4)), 1000.0 * G * 0.64 / 2e6, 0.03);
}
