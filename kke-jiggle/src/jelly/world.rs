//! The convenient owner of jellies and balls.

use super::dense_arena::DenseArena;
use super::{Ball, JELLY_STEP, Jelly, JellyDef, JellySettings, JellySolver, MAX_SPEED, QUIET_STEPS_TO_SLEEP};
use kke_core::{
    Aabb, AnyBody, BallId, Blast, FixedClock, Groups, JellyId, Limit, PhaseTimer, PhysicsWorld, Ray, RayHit, Result,
    StateHash, Stats, check,
};

/// A quarter of a second. A longer frame is a hitch, and the rest of it is skipped.
const MAX_STEPS: u32 = 30;

/// Jellies and the balls that hit them, stepped at a fixed 120 Hz whatever the frame rate.
///
/// ```
/// use kke_jiggle::{Ball, JellyDef, JellyMesh, JellyWorld, PhysicsWorld};
///
/// let mut world = JellyWorld::default();
/// let jelly = world.add_jelly(&JellyDef::new([0.6, 0.4, 0.6]))?;
/// world.add_ball(Ball::new([0.0, 1.0, 0.0], 0.06, 0.2)?);
/// let mut mesh = JellyMesh::rounded(world.jelly(jelly)?, 0.05, 2)?;
/// for _ in 0..60 {
///     world.step(1.0 / 60.0)?;
///     mesh.update(world.jelly(jelly)?, world.alpha())?;
///     // Draw mesh.positions(), mesh.normals() and mesh.triangles().
/// }
/// # Ok::<(), kke_jiggle::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JellyWorld {
    pub(crate) solver: JellySolver,
    pub(crate) jellies: DenseArena<JellyId, Jelly>,
    pub(crate) balls: DenseArena<BallId, Ball>,
    /// It has no cap of its own, so that a loaded one cannot carry another than `MAX_STEPS`.
    pub(crate) clock: FixedClock,
    /// For how many steps every ball has been still.
    pub(crate) quiet_steps: u32,
    pub(crate) contacts: usize,
    pub(crate) fell_behind: bool,
    pub(crate) timer: PhaseTimer,
}

impl Default for JellyWorld {
    fn default() -> Self {
        Self {
            solver: JellySolver::default(),
            jellies: DenseArena::new(),
            balls: DenseArena::new(),
            clock: FixedClock::new(JELLY_STEP, u32::MAX).expect("the step is a constant in range"),
            quiet_steps: 0,
            contacts: 0,
            fell_behind: false,
            timer: PhaseTimer::default(),
        }
    }
}

impl JellyWorld {
    /// An empty world.
    pub fn new(settings: JellySettings) -> Result<Self> {
        Ok(Self { solver: JellySolver::new(settings)?, ..Self::default() })
    }

    /// What acts on everything.
    pub fn settings(&self) -> &JellySettings {
        self.solver.settings()
    }

    /// Changes what acts on everything, and wakes it all.
    pub fn set_settings(&mut self, settings: JellySettings) -> Result<()> {
        self.solver.set_settings(settings)?;
        self.jellies.items.iter_mut().for_each(Jelly::wake);
        self.quiet_steps = 0;
        Ok(())
    }

    /// Adds a jelly in its rest shape.
    pub fn add_jelly(&mut self, def: &JellyDef) -> Result<JellyId> {
        Jelly::new(def).map(|jelly| self.jellies.insert(jelly))
    }

    /// Takes a jelly out. What lay on it falls.
    pub fn remove_jelly(&mut self, id: JellyId) -> Result<Jelly> {
        self.jellies.remove(id).inspect(|_| self.quiet_steps = 0)
    }

    /// One jelly.
    pub fn jelly(&self, id: JellyId) -> Result<&Jelly> {
        self.jellies.get(id)
    }

    /// One jelly, to poke, squish, move or reset.
    pub fn jelly_mut(&mut self, id: JellyId) -> Result<&mut Jelly> {
        self.jellies.get_mut(id)
    }

    /// Every jelly.
    pub fn jellies(&self) -> impl ExactSizeIterator<Item = (JellyId, &Jelly)> {
        self.jellies.iter()
    }

    /// Adds a ball. One that starts inside a jelly is moved out by the next step.
    pub fn add_ball(&mut self, ball: Ball) -> BallId {
        self.quiet_steps = 0;
        self.balls.insert(ball)
    }

    /// Replaces a ball: for one that the game or another engine moves.
    pub fn set_ball(&mut self, id: BallId, ball: Ball) -> Result<()> {
        *self.balls.get_mut(id)? = ball;
        self.quiet_steps = 0;
        Ok(())
    }

    /// Takes a ball out.
    pub fn remove_ball(&mut self, id: BallId) -> Result<Ball> {
        self.balls.remove(id).inspect(|_| self.quiet_steps = 0)
    }

    /// One ball.
    pub fn ball(&self, id: BallId) -> Result<&Ball> {
        self.balls.get(id)
    }

    /// Every ball.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = (BallId, &Ball)> {
        self.balls.iter()
    }

    /// How far the present is into the next step, from 0 to 1. Drawing with it is smooth at any frame rate.
    pub fn alpha(&self) -> f32 {
        self.clock.alpha()
    }

    /// Whether everything is still, so that a step does nothing.
    pub fn is_asleep(&self) -> bool {
        self.balls_are_asleep() && self.jellies.items.iter().all(Jelly::is_asleep)
    }

    /// A fingerprint of the state, which is the same on every machine, thread count and SIMD level.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        self.jellies.items.iter().for_each(|jelly| jelly.hash(&mut hash));
        self.balls.items.iter().for_each(|ball| hash.floats(bytemuck::cast_slice(&[ball.position, ball.velocity])));
        hash.finish()
    }

    fn balls_are_asleep(&self) -> bool {
        self.balls.items.is_empty() && self.quiet_steps > 0 || self.quiet_steps >= QUIET_STEPS_TO_SLEEP
    }
}

impl PhysicsWorld for JellyWorld {
    fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        self.timer.start();
        self.fell_behind = dt > (MAX_STEPS + 1) as f32 * JELLY_STEP;
        for _ in 0..self.clock.advance(dt)?.min(MAX_STEPS) {
            if self.is_asleep() {
                break;
            }
            self.contacts = self.solver.step(&mut self.jellies.items, &mut self.balls.items);
            let is_quiet = self.settings().sleep && self.balls.items.iter().all(Ball::is_quiet);
            self.quiet_steps = if is_quiet { self.quiet_steps.saturating_add(1) } else { 0 };
        }
        self.timer.lap("jelly");
        Ok(())
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        let jellies = self.jellies().map(|(id, jelly)| (AnyBody::Jelly(id), jelly.def.groups, jelly.raycast(ray)));
        let balls = self.balls().map(|(id, ball)| (AnyBody::Ball(id), Groups::ALL, ball.raycast(ray)));
        jellies
            .chain(balls)
            .filter(|&(body, groups, _)| ray.accepts(body, groups))
            .filter_map(|(body, _, hit)| hit.map(|(distance, normal)| RayHit::new(ray, body, distance, normal)))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        let (gravity, mut blast) = (self.settings().gravity, *blast);
        blast.speed = blast.speed.clamp(-1e6, 1e6);
        let mut pushed = self.jellies.items.iter_mut().map(|jelly| usize::from(jelly.blast(&blast, gravity))).sum();
        for ball in self.balls.items.iter_mut().filter(|_| blast.groups.meets(Groups::ALL)) {
            if let Some(kick) = blast.kick(ball.position, gravity) {
                ball.velocity = (ball.velocity + kick).clamp_length_max(MAX_SPEED);
                self.quiet_steps = 0;
                pushed += 1;
            }
        }
        Ok(pushed)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        found.extend(
            self.jellies().filter(|(_, jelly)| jelly.bounds().overlaps(bounds)).map(|(id, _)| AnyBody::Jelly(id)),
        );
        found.extend(self.balls().filter(|(_, ball)| ball.bounds().overlaps(bounds)).map(|(id, _)| AnyBody::Ball(id)));
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        let awake_balls = if self.is_asleep() { 0 } else { self.balls.items.len() };
        stats.bodies = self.jellies.items.len() + self.balls.items.len();
        stats.awake_bodies = self.jellies.items.iter().filter(|jelly| !jelly.is_asleep()).count() + awake_balls;
        stats.contacts = self.contacts;
        stats.limits_reached.extend(self.fell_behind.then_some(Limit::JellyStepsPerFrame));
        stats.phases.extend(self.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.timer.set_enabled(enabled);
    }
}
