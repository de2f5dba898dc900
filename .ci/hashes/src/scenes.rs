//! The scenes. Their inputs use no sine or cosine of the platform's, whose last bits vary.

use std::fmt::Debug;

use kke::core::{Hull, Rng, StateHash, TetMesh, math};
use kke::fem::{ShapeDef, SoftAsset, SoftBodyDef, SoftWorld, SolidDef};
use kke::jiggle::{
    Ball, BoneTransform, ChainDef, JellyDef, JellyWorld, Placement, Rig, RigDef, Skeleton, Surroundings,
};
use kke::prelude::*;
use kke::rigid::{JointDef, RigidWorld};

use crate::Hash;

const STEP: f32 = 1.0 / 60.0;

/// Every kind of shape, falling on a height field, some of them joined.
pub fn rigid() -> Hash {
    let (mut world, mut rng) = (RigidWorld::default(), Rng::new(1));
    let heights: Vec<f32> = (0..144).map(|_| rng.range(0.0, 0.2)).collect();
    world.add_body(&BodyDef::fixed(Shape::height_field(&heights, 12, [0.5, 0.5])?))?;
    world.add_body(&ground())?;
    let mut bodies = Vec::new();
    for number in 0..300_u16 {
        let shape = match number % 6 {
            0 => Shape::sphere(0.12),
            1 => Shape::capsule(0.08, 0.07),
            2 => Shape::cylinder(0.1, 0.1),
            3 => Shape::cuboid([0.1, 0.08, 0.12]),
            4 => Shape::compound([-0.08, 0.08].map(|x| (Transform::at([x, x, 0.0]), Shape::cuboid([0.08; 3]))))?,
            _ => Shape::hull((0..16).map(|_| rng.direction() * 0.15))?,
        };
        let place = Vec3::from([number % 7, number / 49 + 2, number / 7 % 7].map(f32::from)) * 0.4;
        bodies.push((world.add_body(&BodyDef::new(shape).with_transform(tilted(place, &mut rng)))?, place));
    }
    for (number, pair) in bodies[..42].chunks(7).enumerate() {
        let (ends, anchor) = ([pair[0].0, pair[1].0], pair[0].1.midpoint(pair[1].1));
        world.add_joint(&[JointDef::ball, JointDef::hinge, JointDef::slider][number % 3](ends, anchor, Vec3::X))?;
    }
    run(&mut world, 120)?;
    Ok(world.state_hash())
}

/// Rubber, jelly and steel, falling on each other.
pub fn deformable() -> Hash {
    let (mut world, mut rng) = (SoftWorld::default(), Rng::new(2));
    world.add_shape(&ShapeDef::new(Shape::half_space(Vec3::Y)))?;
    for (material, height) in [(Material::STEEL, 0.4), (Material::RUBBER, 1.0), (Material::JELLY, 1.6)] {
        let asset = SoftAsset::new(SolidDef::new(TetMesh::cuboid([0.2, 0.15, 0.15], [4, 3, 3])?, material))?;
        for x in [0.0, 2.0, 4.0] {
            world.add_body(&SoftBodyDef::new(&asset).with_transform(tilted(Vec3::new(x, height, 0.0), &mut rng)))?;
        }
    }
    run(&mut world, 90)?;
    Ok(world.state_hash())
}

/// A tail on a shaken hip, at uneven frames.
pub fn jiggle() -> Hash {
    let link = BoneTransform::at([0.0, -0.02, -0.15]);
    let tail = (1..6_usize).map(|bone| (format!("tail_{bone}"), Some(bone - 1), link));
    let skeleton = Skeleton::new([("hips".to_owned(), None, BoneTransform::at(Vec3::Y))].into_iter().chain(tail))?;
    let mut rig = Rig::new(&skeleton, &RigDef::new().with_chain(ChainDef::new(1)))?;
    let (mut pose, mut rng) = (skeleton.rest().clone(), Rng::new(3));
    for _ in 0..120 {
        let placement = Placement::new(rng.in_cube() * 0.05);
        rig.update(skeleton.rest(), &mut pose, &placement, &Surroundings::new(), rng.range(0.005, 0.03))?;
    }
    Ok(rig.state_hash() ^ of_text(&pose))
}

/// Balls raining on a jelly.
pub fn jelly() -> Hash {
    let (mut world, mut rng) = (JellyWorld::default(), Rng::new(4));
    world.add_jelly(&JellyDef::new([0.6, 0.4, 0.6]))?;
    for height in 4..10_u8 {
        world.add_ball(Ball::new((rng.in_cube() * 0.2).with_y(0.2 * f32::from(height)), 0.06, 0.2)?);
    }
    run(&mut world, 120)?;
    Ok(world.state_hash())
}

/// Every byte of two baked assets: one of several parts, and a round one that is made hollow.
pub fn baked(kind: Kind) -> Hash {
    let mut rng = Rng::new(6);
    let hull = Hull::new(&Vec::from_iter((0..60).map(|_| rng.direction() * Vec3::new(0.2, 0.3, 0.2))))?;
    let mesh = TriMesh::new(hull.vertices().iter().copied(), hull.triangles())?;
    let jar = bake(&mesh, &BakeOptions::new(kind).with_name("jar"))?;
    Ok(of_bytes(&[stool(kind)?.save()?, jar.save()?].concat()))
}

/// A ball thrown at a prop, with every event on the way and every byte of the world at the end.
pub fn breaking(kind: Kind) -> Hash {
    let mut world = World::new();
    world.add_body(&ground())?;
    world.add_prop(&PropDef::new(stool(kind)?).with_arm_after(0.0))?;
    let ball = BodyDef::new(Shape::sphere(0.1)).with_material(Material::STEEL);
    world.add_body(&ball.with_transform([0.05, 2.0, 0.3]).with_velocity([0.0, -20.0, -4.0]))?;
    let mut hash = StateHash::default();
    for _ in 0..60 {
        world.step(STEP)?;
        hash.bits(of_text(&world.events()));
    }
    assert!(world.pieces().count() > 1 || world.pieces().any(|piece| piece.dent() > 0.0), "the ball did no harm");
    hash.bits(of_bytes(&world.save()?));
    Ok(hash.finish())
}

/// A stretched and mirrored prop under each kind of blade.
pub fn cutting() -> Hash {
    let mut world = World::new();
    world.add_body(&ground())?;
    world.add_prop(&PropDef::new(stool(Kind::Wood)?).with_scale([-1.3, 1.0, 0.9]))?;
    let blades = [
        Blade::sweep([[0.0, 0.3, -1.0], [1.0, 0.35, -1.0]], [[0.0, 0.3, 0.0], [1.0, 0.2, 0.1]]),
        Blade::opening([[-0.2, 0.6, -0.1], [0.2, 0.6, -0.1], [0.0, 0.6, 0.0], [0.0, 0.6, 0.2]], Vec3::Y * 0.2),
        Blade::plane([0.1, 0.4, 0.0], [1.0, 0.3, 0.2]).with_speed(1.0),
    ];
    for blade in &blades {
        assert!(world.cut_all(blade)? > 0, "the blade missed");
    }
    run(&mut world, 30)?;
    Ok(of_bytes(&world.save()?))
}

/// A car that turns through a ford, in which a prop floats.
pub fn driving() -> Hash {
    let mut world = World::new();
    world.add_body(&ground())?;
    world.add_water(&Water::new(Aabb::new([-20.0, -1.0, 2.0], [20.0, 0.5, 20.0])).with_current([0.5, 0.0, 0.0]))?;
    world.add_prop(&PropDef::new(stool(Kind::Wood)?).with_transform([3.0, 0.0, 5.0]))?;
    let chassis = BodyDef::new(Shape::cuboid([0.85, 0.4, 2.1])).with_mass(1400.0).with_transform([0.0, 0.65, 0.0]);
    let chassis = world.add_body(&chassis)?;
    let car = world.add_vehicle(&VehicleDef::car(chassis, [0.78, -0.32, 1.35], [0.78, -0.32, -1.35], 0.33))?;
    world.set_controls(car, Controls::new().with_throttle(1.0).with_steering(0.3))?;
    run(&mut world, 120)?;
    Ok(world.state_hash())
}

/// A sheet on a rope that catches a ball in the wind, and is cut.
pub fn fabrics() -> Hash {
    let mut world = World::new();
    world.add_body(&ground())?;
    world.set_wind(Wind::new([3.0, 0.0, 4.0]))?;
    let rope =
        world.add_rope(&RopeDef::new([[1.5, 2.0, 0.0], [0.5, 1.5, 0.0]]).with_ties([Tie::at([1.5, 2.0, 0.0])]))?;
    let end = world.rope(rope)?.links()[5];
    let ties = [Tie::at([-0.5, 1.5, 0.0]), Tie::at([-0.5, 0.5, 0.0]), Tie::at([0.5, 1.5, 0.0]).with_body(end)];
    let sheet = ClothDef::new(TriMesh::grid([0.5; 2], [10; 2])?).with_transform(Vec3::Y).with_self_collision(true);
    world.add_cloth(&sheet.with_ties(ties))?;
    world.add_body(&BodyDef::new(Shape::sphere(0.1)).with_transform([-0.2, 1.3, -0.3]).with_velocity(Vec3::Z * 4.0))?;
    run(&mut world, 30)?;
    world.cut_all(&Blade::plane([0.1, 1.0, 0.0], [1.0, 0.2, 0.0]))?;
    run(&mut world, 30)?;
    Ok(world.state_hash())
}

/// A rubber ball that lands on a prop.
pub fn coupled() -> Hash {
    let mut world = World::new();
    world.add_body(&ground())?;
    world.add_prop(&PropDef::new(stool(Kind::Wood)?))?;
    let ball = SoftAsset::new(SolidDef::new(TetMesh::sphere(0.2, 2)?, Material::RUBBER))?;
    world.soft_mut().add_body(&SoftBodyDef::new(&ball).with_transform([0.2, 1.2, 0.1]))?;
    run(&mut world, 60)?;
    Ok(world.state_hash())
}

/// A seat on four askew legs that reach into it.
fn stool(kind: Kind) -> Result<Breakable, Box<dyn std::error::Error>> {
    let mut rng = Rng::new(5);
    let mut parts = vec![TriMesh::cuboid([0.4, 0.03, 0.3])?.transformed(Transform::at([0.0, 0.6, 0.0]))?];
    for [x, z] in [[-0.3, -0.2], [-0.3, 0.2], [0.3, -0.2], [0.3, 0.2]] {
        let place = Transform::new([x, 0.3, z], math::exp(rng.in_cube() * 0.1));
        parts.push(TriMesh::cuboid([0.04, 0.29, 0.04])?.transformed(place)?);
    }
    Ok(bake(&TriMesh::merged(&parts.iter().collect::<Vec<_>>())?, &BakeOptions::new(kind))?)
}

fn ground() -> BodyDef {
    BodyDef::fixed(Shape::half_space(Vec3::Y))
}

fn tilted(position: Vec3, rng: &mut Rng) -> Transform {
    Transform::new(position, math::exp(rng.in_cube()))
}

fn run(world: &mut dyn PhysicsWorld, steps: usize) -> kke::core::Result<()> {
    (0..steps).try_for_each(|_| world.step(STEP))
}

/// Rust prints the shortest text that reads back as the same float, so the text holds every bit.
fn of_text(value: &impl Debug) -> u64 {
    of_bytes(format!("{value:?}").as_bytes())
}

fn of_bytes(bytes: &[u8]) -> u64 {
    let mut hash = StateHash::default();
    bytes.iter().for_each(|&byte| hash.word(byte.into()));
    hash.finish()
}
