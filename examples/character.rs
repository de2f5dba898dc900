//! A character walks up a flight of stairs and pushes a crate off the landing.

use kke::rigid::{BodyDef, Character, CharacterDef, Result, RigidWorld, Shape, Vec3};

const STEP: f32 = 1.0 / 60.0;

fn main() -> Result<()> {
    let mut world = RigidWorld::default();
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;
    for stair in [0.0, 1.0, 2.0, 3.0] {
        let tread = Shape::cuboid([2.0 - 0.2 * stair, 0.1, 1.0]);
        world.add_body(&BodyDef::fixed(tread).with_transform([3.0 + 0.2 * stair, 0.1 + 0.2 * stair, 0.0]))?;
    }
    let load =
        world.add_body(&BodyDef::new(Shape::cuboid([0.3; 3])).with_mass(25.0).with_transform([4.0, 1.1, 0.0]))?;

    let mut player = Character::new(&mut world, &CharacterDef::new(Vec3::ZERO))?;
    for second in 1..=4 {
        for _ in 0..60 {
            player.step(&mut world, Vec3::X * 1.5, STEP)?;
            world.step(STEP)?;
        }
        println!("{second} s: feet at {:.2}, crate at {:.2}", player.position(), world.transform(load)?.position);
    }
    Ok(())
}
