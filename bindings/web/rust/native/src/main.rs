//! Runs the scenes of test/determinism.test.ts on this processor, through kke's own API, and prints how they end.

use kke::bridge::Damage;
use kke::fem::{AttachmentDef, Holder};
use kke::jiggle::{Ball, JellyDef, JellyWorld, Placement, Rig, SetupOptions, Skeleton, Surroundings, set_up_character};
use kke::prelude::*;
use kke::rigid::Motor;
use std::error::Error;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const STEP: f32 = 1.0 / 60.0;

fn on_ground() -> Result<(World, BodyId)> {
    let mut world = World::new();
    let ground = world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;
    Ok((world, ground))
}

fn run(world: &mut impl PhysicsWorld, steps: usize) -> Result<()> {
    Ok((0..steps).try_for_each(|_| world.step(STEP))?)
}

fn rigid() -> Result<World> {
    let (mut world, ground) = on_ground()?;
    let hull = Shape::hull([[0.0, 0.25, 0.0], [0.25, 0.0, 0.0], [-0.25, 0.0, 0.125], [0.0, 0.0, -0.25]])?;
    let shapes =
        [Shape::sphere(0.2), Shape::cuboid([0.2; 3]), Shape::capsule(0.1, 0.1), Shape::cylinder(0.1, 0.2), hull];
    for (shape, level) in shapes.iter().cycle().zip(1..=20_u8) {
        let place = [f32::from(level % 3) / 16.0, f32::from(level) / 2.0, f32::from(level % 4) / 16.0];
        world.add_body(&BodyDef::new(shape.clone()).with_material(Material::WOOD).with_transform(place))?;
    }
    let paddle = world.add_body(&BodyDef::new(Shape::cuboid([1.0, 0.1, 0.1])).with_transform([1.0, 0.25, 0.0]))?;
    let hinge = JointDef::hinge([ground, paddle], [1.0, 0.25, 0.0], Vec3::Y);
    world.add_joint(&hinge.with_motor(Motor::at_speed(2.0, 500.0)))?;
    let doll = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new())?;
    let mut parts = Vec::new();
    let mannequin = Skeleton::mannequin();
    doll.parts_from_pose(&mannequin, mannequin.rest(), &Transform::at([0.0, 0.5, 1.0]), &mut parts)?;
    world.add_ragdoll(&doll, &parts, Vec3::NEG_Z)?;
    let mut walker = world.add_character(&CharacterDef::new([-2.0, 0.0, 0.0]))?;
    for _ in 0..90 {
        world.move_character(&mut walker, [1.5, 0.0, 0.0], STEP)?;
        world.step(STEP)?;
    }
    Ok(world)
}

fn breaking(kind: Kind) -> Result<World> {
    let (mut world, _) = on_ground()?;
    let slab = bake(&TriMesh::cuboid([0.4, 0.4, 0.02])?, &BakeOptions::new(kind).with_seed(7))?;
    world.add_prop(&PropDef::new(slab).with_transform([0.0, 0.4, 0.0]).with_arm_after(0.0))?;
    let piece = world.pieces().next().ok_or("the prop has no piece")?.id();
    world.strike(piece, &Damage::new([0.1, 0.5, 0.02], Vec3::NEG_Z, 500.0))?;
    world.detonate(&Charge::new([0.0, 0.3, 0.5], 0.5))?;
    world.cut_all(&Blade::plane([0.0, 0.2, 0.0], [0.2, 1.0, 0.0]))?;
    run(&mut world, 20)?;
    Ok(world)
}

fn deformable() -> Result<World> {
    let (mut world, _) = on_ground()?;
    let ball = SoftAsset::new(SolidDef::new(TetMesh::sphere(0.2, 2)?, Material::RUBBER))?;
    world.add_body(&BodyDef::new(Shape::cuboid([0.2; 3])).with_transform([0.1, 0.2, 0.0]))?;
    let ball = world.add_soft_body(&SoftBodyDef::new(&ball).with_transform([0.0, 0.7, 0.0]))?;
    world.add_attachment(&AttachmentDef::new(ball, Holder::World, [-0.2, 0.7, 0.0]))?;
    run(&mut world, 30)?;
    Ok(world)
}

fn jiggle() -> Result<Rig> {
    let mut skeleton = Skeleton::mannequin();
    let setup = set_up_character(&mut skeleton, &mut [], &SetupOptions::new())?;
    let (mut rig, mut pose) = (Rig::new(&skeleton, &setup.def)?, skeleton.rest().clone());
    for frame in 0..40_u8 {
        let hop = Placement::new([0.0, f32::from(frame % 8) / 64.0, 0.0]);
        rig.update(skeleton.rest(), &mut pose, &hop, &Surroundings::new(), STEP)?;
    }
    Ok(rig)
}

fn jelly() -> Result<JellyWorld> {
    let mut world = JellyWorld::default();
    world.add_jelly(&JellyDef::new([0.6, 0.4, 0.6]))?;
    world.add_ball(Ball::new([0.1, 0.6, 0.0], 0.06, 0.2)?);
    run(&mut world, 30)?;
    Ok(world)
}

/// Prints a name, a state hash and the saved file, the last two in hex.
fn report(name: &str, hash: u64, state: &impl Stored) -> Result<()> {
    let file: String = state.save()?.iter().map(|byte| format!("{byte:02x}")).collect();
    println!("{name} {hash:016x} {file}");
    Ok(())
}

fn main() -> Result<()> {
    let mut worlds = vec![("rigid", rigid()?), ("deformable", deformable()?)];
    for &kind in Kind::ALL {
        worlds.push((kind.id(), breaking(kind)?));
    }
    worlds.iter().try_for_each(|(name, world)| report(name, world.state_hash(), world))?;
    let (rig, jellies) = (jiggle()?, jelly()?);
    report("jiggle", rig.state_hash(), &rig)?;
    report("jelly", jellies.state_hash(), &jellies)
}
