//! Three rigid engines behind one trait, so that a scene is written once, in kke's plain data.

mod box3d;
mod box3d_mover;
mod kke;
mod rapier;

use crate::harness::{Row, Run, Settings, Stopwatch, ensure};
use kke_core::{BodyDef, Shape, Transform, Vec3};

/// How a world is set up.
#[derive(Clone, Copy)]
pub struct Setup {
    pub gravity: Vec3,
    pub sleep: bool,
    pub threads: usize,
}

impl Setup {
    /// Earth's gravity, and no sleep.
    pub fn new(settings: Settings) -> Self {
        Self { gravity: Vec3::NEG_Y * 9.81, sleep: false, threads: settings.threads }
    }
}

/// A joint that all three engines have. Its axis is the X of its frames, and its bodies do not collide.
#[derive(Clone, Copy)]
pub struct Joint {
    pub bodies: [usize; 2],
    pub frames: [Transform; 2],
    pub turning: Turning,
}

/// How a joint's bodies may turn, in radians.
#[derive(Clone, Copy)]
pub enum Turning {
    Free,
    Hinge([f32; 2]),
    Cone { twist: [f32; 2], swing: f32 },
}

pub trait Engine {
    /// Adds a sphere, capsule, box, hull or compound, or a static mesh. Bodies are numbered from 0.
    fn add_body(&mut self, def: &BodyDef) -> usize;
    fn add_joint(&mut self, joint: &Joint);
    /// Adds a character 1.8 m high and 0.3 m in radius, which takes steps of 0.35 m and slopes of 50°. They are numbered from 0.
    fn add_character(&mut self, feet: Vec3);
    /// Walks it at a level velocity for one step, and returns where its feet are.
    fn move_character(&mut self, character: usize, velocity: Vec3) -> Vec3;
    /// The share of `travel` after which a ray hits.
    fn cast_ray(&self, origin: Vec3, travel: Vec3) -> Option<f32>;
    /// The same for a sphere, a capsule or a box that is not turned.
    fn cast_shape(&self, shape: &Shape, origin: Vec3, travel: Vec3) -> Option<f32>;
    fn step(&mut self);
    fn body_count(&self) -> usize;
    fn awake_count(&self) -> usize;
    fn transform(&self, body: usize) -> Transform;
    fn velocity(&self, body: usize) -> Vec3;
    /// Saves the world and goes on with what is loaded from that. Returns the bytes, if it can.
    fn save_and_load(&mut self) -> Option<usize> {
        None
    }
    /// The bytes that it holds outside Rust's allocator.
    fn foreign_bytes(&self) -> usize {
        0
    }
}

impl dyn Engine {
    /// Adds a slab of 200 x 200 m whose top is at zero.
    pub fn add_ground(&mut self) -> usize {
        self.add_body(&BodyDef::fixed(Shape::cuboid([100.0, 1.0, 100.0])).with_transform(Vec3::NEG_Y))
    }

    /// Times `steps` steps, and fails if a body left the world.
    pub fn run(&mut self, steps: usize) -> Run {
        let mut watch = Stopwatch::default();
        (0..steps).for_each(|_| watch.time(|| self.step()));
        self.ensure_sound()?;
        Ok(watch.finish())
    }

    /// Also fails unless `awake` bodies are.
    pub fn run_awake(&mut self, steps: usize, awake: usize) -> Run {
        let run = self.run(steps)?;
        ensure(self.awake_count() == awake, "bodies slept or were disabled")?;
        Ok(run)
    }

    pub fn ensure_sound(&self) -> Result<(), String> {
        ensure(
            self.positions().all(|position| position.length() < 1e3),
            "a body went non-finite or fell out of the world",
        )
    }

    /// How far apart a joint's anchors are, in metres.
    pub fn gap(&self, joint: &Joint) -> f32 {
        let [a, b] = [0, 1].map(|side| self.transform(joint.bodies[side]).point(joint.frames[side].position));
        a.distance(b)
    }

    pub fn widest_gap_mm(&self, joints: &[Joint]) -> f32 {
        1e3 * joints.iter().map(|joint| self.gap(joint)).fold(0.0, f32::max)
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        (0..self.body_count()).map(|body| self.transform(body).position)
    }

    pub fn speeds(&self) -> impl Iterator<Item = f32> {
        (0..self.body_count()).map(|body| self.velocity(body).length())
    }
}

/// Makes an empty world.
pub type NewEngine = fn(Setup) -> Box<dyn Engine>;

pub const KKE: (&str, NewEngine) = ("kke", kke::boxed);
/// With the peers' 30 Hz contacts, and like them with no damping towards sleep.
pub const KKE_MATCHED: (&str, NewEngine) = ("kke-matched", kke::matched);
pub const BOX3D: (&str, NewEngine) = ("box3d", box3d::boxed);
pub const RAPIER: (&str, NewEngine) = ("rapier", rapier::boxed);

/// A row for each engine, which runs `scene`.
pub fn on_each(scene: impl Fn(NewEngine) -> Run + Clone + 'static) -> Vec<Row> {
    on(&[KKE, BOX3D, RAPIER], scene)
}

/// The same with a matched row, for a scene in which the stiffness of contacts or sleep shows.
pub fn on_each_and_matched(scene: impl Fn(NewEngine) -> Run + Clone + 'static) -> Vec<Row> {
    on(&[KKE, KKE_MATCHED, BOX3D, RAPIER], scene)
}

pub fn on(engines: &[(&str, NewEngine)], scene: impl Fn(NewEngine) -> Run + Clone + 'static) -> Vec<Row> {
    let row = |&(name, new): &(&str, NewEngine)| {
        let scene = scene.clone();
        Row::new(name, move || scene(new))
    };
    engines.iter().map(row).collect()
}
