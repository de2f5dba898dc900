//! Small skeletons, motions, and measurements taken from the poses that a rig writes.

use kke_jiggle::*;
use std::f32::consts::TAU;

pub const FRAME: f32 = 1.0 / 60.0;

/// Hips 1 m up, and a chain from bone 1 on, whose bones are each `step` from the one before.
pub fn strand(bones: usize, step: impl Into<Vec3>) -> Skeleton {
    let step = step.into();
    let chain = (0..bones).map(|parent| ("strand", Some(parent), BoneTransform::at(step)));
    Skeleton::new([("hips", None, BoneTransform::at(Vec3::Y))].into_iter().chain(chain)).unwrap()
}

pub fn tail() -> Skeleton {
    strand(4, [0.0, 0.0, -0.15])
}

/// One chain from bone 1, with lengths taken literally.
pub fn chain_with(settings: JiggleSettings) -> RigDef {
    RigDef::new().with_chain(ChainDef::new(1).with_settings(settings)).with_size(1.8)
}

pub fn weightless() -> JiggleSettings {
    JiggleSettings::DEFAULT.with_gravity(0.0)
}

/// Speeds up to 3 m/s along Z, bouncing and swaying.
pub fn jog(time: f32) -> Vec3 {
    let effort = 1.0 - (-2.0 * time * time).exp();
    Vec3::new(0.03 * (1.4 * TAU * time).sin(), 0.04 * (2.8 * TAU * time).sin(), 3.0 * time) * effort
}

/// A rig with its skeleton and its last pose.
#[derive(Clone)]
pub struct Actor {
    pub skeleton: Skeleton,
    pub rig: Rig,
    pub animated: Pose,
    pub jiggled: Pose,
    pub wind: Vec3,
    pub colliders: Vec<Collider>,
}

impl Actor {
    pub fn new(skeleton: Skeleton, def: &RigDef) -> Self {
        let (rig, rest) = (Rig::new(&skeleton, def).unwrap(), skeleton.rest().clone());
        Self { skeleton, rig, animated: rest.clone(), jiggled: rest, wind: Vec3::ZERO, colliders: Vec::new() }
    }

    pub fn try_frame(&mut self, placement: Placement, dt: f32) -> Result<()> {
        let surroundings = Surroundings::new().with_wind(self.wind).with_colliders(&self.colliders);
        self.rig.update(&self.animated, &mut self.jiggled, &placement, &surroundings, dt)
    }

    pub fn frame_at(&mut self, position: Vec3, dt: f32) {
        self.try_frame(Placement::new(position), dt).unwrap();
    }

    pub fn stand(&mut self, position: Vec3, seconds: f32) {
        (0..(seconds / FRAME) as usize).for_each(|_| self.frame_at(position, FRAME));
    }

    /// Jogs for a second, and returns where that ends.
    pub fn warm_up(&mut self) -> Vec3 {
        (0..=60).for_each(|frame| self.frame_at(jog(frame as f32 * FRAME), FRAME));
        jog(60.0 * FRAME)
    }

    /// Each bone's origin in model space, from the pose alone.
    pub fn joints(&self, pose: &Pose) -> Vec<Vec3> {
        let mut in_model = Vec::new();
        self.skeleton.pose_in_model(pose, &mut in_model).unwrap();
        in_model.iter().map(|bone| bone.translation).collect()
    }

    /// For each bone that has a parent: how far the way to it has turned, in degrees, and how much longer it is.
    pub fn swings_and_stretches(&self) -> Vec<(f32, f32)> {
        let (animated, jiggled) = (self.joints(&self.animated), self.joints(&self.jiggled));
        let pairs = self.skeleton.parents().iter().enumerate().filter_map(|(bone, &parent)| Some((bone, parent?)));
        pairs
            .map(|(bone, parent)| (animated[bone] - animated[parent], jiggled[bone] - jiggled[parent]))
            .filter(|(from, _)| from.length() > 0.0)
            .map(|(from, to)| (from.cross(to).length().atan2(from.dot(to)).to_degrees(), to.length() / from.length()))
            .collect()
    }

    /// The largest swing of any point, virtual tips included, in degrees.
    pub fn swing(&self) -> f32 {
        self.rig.state().points().map(|point| point.swing.to_degrees()).fold(0.0, f32::max)
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.rig.state().points().map(|point| point.position).collect()
    }
}

pub fn furthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(a.len() == b.len() && a.iter().chain(b).all(|point| point.is_finite()));
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not within {share} of {expected}");
}

/// A world with the default jelly, 0.6 m wide and 0.4 m high.
pub fn jelly_world(change: impl Fn(JellyDef) -> JellyDef) -> (JellyWorld, JellyId) {
    let mut world = JellyWorld::default();
    let jelly = world.add_jelly(&change(JellyDef::new([0.6, 0.4, 0.6]))).unwrap();
    (world, jelly)
}

pub fn run(world: &mut JellyWorld, seconds: f32) {
    (0..(seconds / FRAME).round() as usize).for_each(|_| world.step(FRAME).unwrap());
}

pub fn in_space() -> JellySettings {
    JellySettings::new().with_gravity(Vec3::ZERO).with_ground(None)
}
