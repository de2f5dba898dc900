//! Hangs a hammock on four ropes, drops a sack in it, and cuts it down.

use kke::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;

    let mut ties = Vec::new();
    for corner in [[-1.0, -0.6], [-1.0, 0.6], [1.0, -0.6], [1.0, 0.6]].map(|[x, z]| Vec3::new(x, 1.0, z)) {
        let hook = corner * Vec3::new(1.6, 1.5, 1.3);
        let rope = world.add_rope(&RopeDef::new([corner, hook]).with_ties([Tie::at(hook)]))?;
        ties.push(Tie::at(corner).with_body(world.rope(rope)?.links()[0]));
    }
    let level = Transform::new(Vec3::Y, Quat::from_rotation_x(-90_f32.to_radians()));
    let sheet = ClothDef::new(TriMesh::grid([1.0, 0.6], [20, 12])?).with_transform(level);
    world.add_cloth(&sheet.with_fabric(Fabric::CANVAS).with_ties(ties))?;
    let sack = world.add_body(&BodyDef::new(Shape::sphere(0.25)).with_mass(60.0).with_transform([0.0, 1.3, 0.0]))?;

    (0..240).try_for_each(|_| world.step(1.0 / 60.0))?;
    let held = world.transform(sack)?.position.y;
    world.cut_all(&Blade::plane([0.7, 0.0, 0.0], Vec3::X))?;
    (0..120).try_for_each(|_| world.step(1.0 / 60.0))?;
    let dropped = world.transform(sack)?.position.y;
    println!("the sack lay {held:.2} m up, and is now at {dropped:.2} m");
    assert!(held > 0.6 && dropped < 0.3);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
