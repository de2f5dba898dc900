//! Soft bodies that are pulled over the ground until their elements buckle.

use crate::support::*;
use kke_core::{Material, PhysicsWorld, Shape, Vec3};
use kke_fem::{AttachmentDef, Holder, ShapeDef};

#[test]
fn a_soft_cube_that_is_dragged_stays_on_the_ground() {
    let slab = ShapeDef::new(Shape::cuboid([50.0, 0.5, 50.0])).with_transform([0.0, -0.5, 0.0]);
    let mut faults = Vec::new();
    for (material, side, cells) in [(Material::JELLY, 0.4, 3), (Material::JELLY, 0.3, 5), (elastic(1e5), 0.3, 5)] {
        let block = asset(block_def([side; 3], [cells; 3], material));
        for (floor, name) in [(&ground(), "plane"), (&slab, "slab")] {
            for grip in [[0.5, 0.5, 0.0], [0.5, 1.0, 0.5], [0.5, 0.05, 0.0]].map(|grip| Vec3::from(grip) * side) {
                for speed in [1.0, 5.0] {
                    let mut world = world_with(floor);
                    let id = add(&mut world, &block, Vec3::Y * 0.5 * side);
                    let hook = world.add_attachment(&AttachmentDef::new(id, Holder::World, grip)).unwrap();
                    let mut low = 0.0_f32;
                    for step in 0..80 {
                        world.move_attachment(hook, grip + Vec3::X * (speed * DT * step as f32)).unwrap();
                        world.step(DT).unwrap();
                        let points = Vec::from_iter(world.body(id).unwrap().positions());
                        let outside = block.exterior_faces().as_flattened().iter();
                        low = outside.map(|&vertex| points[vertex as usize].y).fold(low, f32::min);
                    }
                    let case = format!("{} Pa, {cells} cells, {name}, by {grip} at {speed} m/s", material.young);
                    faults.extend((low < -0.008).then(|| format!("{case}: {low} m")));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
