//! A small specimen of everything that can be stored, caught in motion.

use kke::bridge::{BreakCommand, JoinDef, PropState, Recording};
use kke::core::{RagdollDef, RagdollFit, RagdollPhysics, Rng, TetMesh};
use kke::fem::{AttachmentDef, Holder, ShapeDef, SoftAsset, SoftBody, SoftBodyDef, SoftWorld, SolidDef};
use kke::jiggle::{
    Ball, ChainDef, Collider, Crowd, Jelly, JellyDef, JellyWorld, Placement, Rig, RigDef, Skeleton, Surroundings,
    ZoneDef,
};
use kke::prelude::*;
use kke::rigid::{Character, CharacterDef, JointDef, RigidWorld};
use std::sync::Arc;

const STEP: f32 = 1.0 / 60.0;

pub trait Sample: Stored {
    const NAME: &str;
    /// The first format that had it.
    const SINCE: usize = 1;

    fn new() -> Self;

    /// Numbers that are read through the public API, and that no later release may change.
    fn facts(&self) -> Vec<f32>;

    /// Uses it as a game would.
    fn go_on(&mut self) {}
}

/// Calls a function with each type of sample.
macro_rules! for_each_sample {
    ($function:ident) => {{
        use kke::{World, bridge, core, fem, fracture, jiggle, rigid};
        $function::<core::Shape>();
        $function::<fracture::Breakable>();
        $function::<rigid::RigidWorld>();
        $function::<rigid::Character>();
        $function::<fem::SoftAsset>();
        $function::<fem::SoftBody>();
        $function::<fem::SoftWorld>();
        $function::<jiggle::Rig>();
        $function::<jiggle::Crowd>();
        $function::<jiggle::Jelly>();
        $function::<jiggle::JellyWorld>();
        $function::<World>();
        $function::<$crate::outdoors::Outdoors>();
        $function::<bridge::Recording>();
        $function::<bridge::BreakCommand>();
        $function::<bridge::PropState>();
    }};
}

pub(crate) use for_each_sample;

fn after<T: Sample>(steps: usize, mut sample: T) -> T {
    (0..steps).for_each(|_| sample.go_on());
    sample
}

fn flat(points: impl IntoIterator<Item = Vec3>) -> Vec<f32> {
    points.into_iter().sum::<Vec3>().to_array().into()
}

impl Sample for Shape {
    const NAME: &str = "shape";

    fn new() -> Self {
        let mut rng = Rng::new(1);
        let rock = Self::hull((0..8).map(|_| rng.direction() * 0.2)).unwrap();
        let parts =
            [rock, Self::sphere(0.1), Self::capsule(0.1, 0.05), Self::cylinder(0.1, 0.1), Self::cuboid([0.1; 3])];
        Self::compound(parts.map(|part| (Transform::at(rng.in_cube() * 0.1), part))).unwrap()
    }

    fn facts(&self) -> Vec<f32> {
        flat([self.bounds().size()])
    }
}

impl Sample for Breakable {
    const NAME: &str = "breakable";

    fn new() -> Self {
        let options = BakeOptions::new(Kind::Stone).with_chunk_scale(2.0).with_cell_budget(8);
        bake(&TriMesh::cuboid([0.25, 0.15, 0.1]).unwrap(), &options).unwrap()
    }

    fn facts(&self) -> Vec<f32> {
        vec![self.mass_properties().mass, self.chunks().len() as f32, self.bonds().len() as f32]
    }
}

fn bodies() -> (RigidWorld, Character) {
    let mut world = RigidWorld::default();
    let hills = Shape::height_field(&[0.0, 0.1, 0.0, 0.1, 0.0, 0.1, 0.0, 0.1, 0.0], 3, [4.0, 4.0]).unwrap();
    world.add_body(&BodyDef::fixed(hills)).unwrap();
    let shape = <Shape as Sample>::new();
    let pair = [1.0, 1.5].map(|x| world.add_body(&BodyDef::new(shape.clone()).with_transform([x, 0.4, 1.0])).unwrap());
    world.add_joint(&JointDef::hinge(pair, [1.25, 0.4, 1.0], Vec3::Z)).unwrap();
    let ragdoll = RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new()).unwrap();
    world.add_ragdoll(&ragdoll, &ragdoll.rest_parts([3.0, 0.2, 3.0]), Vec3::X).unwrap();
    let mut character = Character::new(&mut world, &CharacterDef::new([2.0, 0.3, 2.0])).unwrap();
    for _ in 0..20 {
        character.step(&mut world, Vec3::X, STEP).and_then(|()| world.step(STEP)).unwrap();
    }
    (world, character)
}

impl Sample for RigidWorld {
    const NAME: &str = "rigid-world";

    fn new() -> Self {
        bodies().0
    }

    fn facts(&self) -> Vec<f32> {
        flat(self.bodies().map(|body| self.transform(body).unwrap().position + self.velocity(body).unwrap().linear))
    }

    fn go_on(&mut self) {
        self.step(STEP).unwrap();
    }
}

impl Sample for Character {
    const NAME: &str = "character";

    fn new() -> Self {
        bodies().1
    }

    fn facts(&self) -> Vec<f32> {
        flat([self.position()])
    }
}

fn soft_asset(material: Material) -> Arc<SoftAsset> {
    SoftAsset::new(SolidDef::new(TetMesh::cuboid([0.2, 0.1, 0.1], [2, 1, 1]).unwrap(), material)).unwrap()
}

impl Sample for SoftAsset {
    const NAME: &str = "soft-asset";

    fn new() -> Self {
        Arc::into_inner(soft_asset(Material::RUBBER)).unwrap()
    }

    fn facts(&self) -> Vec<f32> {
        vec![self.mesh().volumes().sum()]
    }
}

impl Sample for SoftWorld {
    const NAME: &str = "soft-world";

    fn new() -> Self {
        let mut world = Self::default();
        world.add_shape(&ShapeDef::new(Shape::half_space(Vec3::Y))).unwrap();
        let def = SoftBodyDef::new(&soft_asset(Material::JELLY));
        let [low, high] = [0.1, 0.33].map(|y| world.add_body(&def.clone().with_transform([y, y, 0.0])).unwrap());
        world.add_attachment(&AttachmentDef::new(high, Holder::Body(low), [0.2, 0.21, 0.0])).unwrap();
        after(10, world)
    }

    fn facts(&self) -> Vec<f32> {
        self.bodies().flat_map(|(_, body)| body.facts()).collect()
    }

    fn go_on(&mut self) {
        self.step(STEP).unwrap();
    }
}

impl Sample for SoftBody {
    const NAME: &str = "soft-body";

    fn new() -> Self {
        <SoftWorld as Sample>::new().bodies().next().unwrap().1.clone()
    }

    fn facts(&self) -> Vec<f32> {
        flat(self.positions())
    }
}

fn rig() -> (Skeleton, RigDef) {
    let bones = [None, Some(0), Some(1)].map(|parent| ("bone", parent, Transform::at([0.0, -0.05, -0.2])));
    let def = RigDef::new().with_chain(ChainDef::new(1)).with_zone(ZoneDef::new(0, Vec3::ZERO, 0.2));
    (Skeleton::new(bones).unwrap(), def.with_collider(Collider::sphere(Vec3::ZERO, 0.1).on_bone(0)))
}

fn breeze() -> Surroundings<'static> {
    Surroundings::new().with_wind([8.0, 0.0, 0.0])
}

impl Sample for Rig {
    const NAME: &str = "rig";

    fn new() -> Self {
        after(5, Self::new(&rig().0, &rig().1).unwrap())
    }

    fn facts(&self) -> Vec<f32> {
        flat(self.state().points().map(|point| point.position))
    }

    fn go_on(&mut self) {
        self.update_in_place(&mut rig().0.rest().clone(), &Placement::default(), &breeze(), STEP).unwrap();
    }
}

impl Sample for Crowd {
    const NAME: &str = "crowd";

    fn new() -> Self {
        after(5, Self::new(&rig().0, &rig().1, 2).unwrap())
    }

    fn facts(&self) -> Vec<f32> {
        flat(self.states().flat_map(|character| character.points()).map(|point| point.position))
    }

    fn go_on(&mut self) {
        self.update_in_place(&mut rig().0.rest().repeat(2), &[Placement::default(); 2], &breeze(), STEP).unwrap();
    }
}

impl Sample for JellyWorld {
    const NAME: &str = "jelly-world";

    fn new() -> Self {
        let mut world = Self::default();
        world.add_jelly(&JellyDef::new([0.4; 3]).with_cells([2; 3])).unwrap();
        world.add_ball(Ball::new([0.05, 0.5, 0.0], 0.06, 0.3).unwrap());
        after(10, world)
    }

    fn facts(&self) -> Vec<f32> {
        flat(
            self.balls()
                .map(|(_, ball)| ball.position())
                .chain(self.jellies().flat_map(|(_, jelly)| jelly.particles())),
        )
    }

    fn go_on(&mut self) {
        self.step(STEP).unwrap();
    }
}

impl Sample for Jelly {
    const NAME: &str = "jelly";

    fn new() -> Self {
        <JellyWorld as Sample>::new().jellies().next().unwrap().1.clone()
    }

    fn facts(&self) -> Vec<f32> {
        flat(self.particles())
    }
}

/// Two joined blocks, of which one has just been shattered, and a deformable that lands on them.
fn ruin() -> World {
    let (mut world, asset) = (World::new(), Arc::new(<Breakable as Sample>::new()));
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y))).unwrap();
    let def = PropDef::new(asset).with_anchors([Aabb::new([0.24, -0.16, -0.01], [0.26, -0.14, 0.01])]);
    let props = [0.0, 0.5].map(|x| world.add_prop(&def.clone().with_transform([x, 0.15, 0.0])).unwrap());
    world.join_props(&props, &JoinDef::default()).unwrap();
    world
        .soft_mut()
        .add_body(&SoftBodyDef::new(&soft_asset(Material::RUBBER)).with_transform([0.0, 0.41, 0.0]))
        .unwrap();
    world.record(&props).unwrap();
    let mut world = after(2, world);
    world.shatter(props[0]).unwrap();
    after(1, world)
}

impl Sample for World {
    const NAME: &str = "world";

    fn new() -> Self {
        ruin()
    }

    fn facts(&self) -> Vec<f32> {
        flat(self.pieces().map(|piece| piece.transform().point(piece.mass_properties().center)))
    }

    fn go_on(&mut self) {
        self.step(STEP).unwrap();
    }
}

impl Sample for Recording {
    const NAME: &str = "recording";

    fn new() -> Self {
        after(3, ruin()).finish_recording().unwrap()
    }

    fn facts(&self) -> Vec<f32> {
        let mut poses = Vec::new();
        self.poses_at(self.duration(), &mut poses);
        vec![self.duration(), self.meshes().len() as f32, poses.iter().map(|pose| pose.position[1]).sum()]
    }
}

impl Sample for BreakCommand {
    const NAME: &str = "break-command";

    fn new() -> Self {
        ruin().break_commands()[0].clone()
    }

    fn facts(&self) -> Vec<f32> {
        vec![self.prop().index() as f32]
    }
}

/// A plank that is notched, holed and then cut in two.
fn whittled() -> (World, PropId) {
    let (mut world, plank) = (World::new(), TriMesh::cuboid([0.3, 0.1, 0.02]).unwrap());
    let prop = world.add_prop(&PropDef::new(bake(&plank, &BakeOptions::new(Kind::Metal).solid()).unwrap())).unwrap();
    let edge = |y: f32| [[0.1, y, -0.1], [0.1, y, 0.1]];
    let hole = Blade::opening([[-0.2, 0.0, 0.0], [-0.1, 0.0, 0.0], [-0.15, 0.05, 0.0]], Vec3::Z);
    for blade in [Blade::sweep(edge(0.2), edge(0.0)), hole, Blade::plane(Vec3::ZERO, [1.0, 0.2, 0.0])] {
        world.cut_all(&blade).unwrap();
    }
    (world, prop)
}

impl Sample for PropState {
    const NAME: &str = "prop-state";
    const SINCE: usize = 2;

    fn new() -> Self {
        let (world, prop) = whittled();
        world.prop_state(prop).unwrap()
    }

    fn facts(&self) -> Vec<f32> {
        let (mut world, prop) = whittled();
        world.restore_prop(prop).and(world.set_prop_state(prop, self)).unwrap();
        let mut masses = Vec::from_iter(world.pieces().map(|piece| piece.mass_properties().mass));
        masses.sort_by(f32::total_cmp);
        masses
    }
}

#[test]
fn what_is_loaded_goes_on_byte_for_byte() {
    fn check<T: Sample>() {
        let mut original = T::new();
        let mut loaded = T::load(&original.save().unwrap()).unwrap_or_else(|error| panic!("{}: {error}", T::NAME));
        for step in 0..40 {
            assert!(loaded.facts() == original.facts() && loaded.save() == original.save(), "{} at {step}", T::NAME);
            original.go_on();
            loaded.go_on();
        }
    }
    for_each_sample!(check);
}
