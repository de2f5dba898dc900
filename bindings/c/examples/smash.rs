//! Throws a ball at a stone wall, saves in the middle of the break, loads, and goes on.
//!
//! The programs in C, C++ and C# do the same, and must print the same line.

use kke::prelude::*;

const STEP: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;
    let wall = bake(&TriMesh::cuboid([0.1, 0.8, 0.8])?, &BakeOptions::new(Kind::Stone).with_chunk_scale(0.6))?;
    world.add_prop(&PropDef::new(wall).with_transform([0.0, 0.8, 0.0]).with_arm_after(0.0))?;
    let ball = BodyDef::new(Shape::sphere(0.2)).with_material(Material::STEEL);
    world.add_body(&ball.with_transform([-2.0, 0.9, 0.1]).with_velocity([30.0, 0.0, 0.0]))?;
    (0..10).try_for_each(|_| world.step(STEP))?;

    let saved = world.save()?;
    let mut loaded: World = World::load(&saved)?;
    (0..50).try_for_each(|_| loaded.step(STEP))?;

    let checksum = u32::from_le_bytes(saved[16..20].try_into()?);
    println!("{} pieces, file {checksum:08x}, state {:016x}", loaded.pieces().count(), loaded.state_hash());
    Ok(())
}
