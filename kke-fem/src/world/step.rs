//! The phases of a world's step.

use super::bodies::BodyEntry;
use super::broad_phase::{BroadPhase, swept_bounds};
use super::events::SoftEvent;
use super::scene::Scene;
use super::settings::SoftSettings;
use super::shape_def::{ShapeContact, ShapeImpulse};
use super::shapes::Shapes;
use super::{failure, narrow_phase, reports, sleep};
use crate::body::{SolvedMotion, motion};
use crate::scratch::Scratch;
use crate::solver::{Approach, Conditions, HasConstraint, Solver, rigid};
use kke_core::PhaseTimer;

/// The trees are tightened, and rebuilt, at these intervals of steps.
const REFIT_STEPS: u64 = 8;
const REBUILD_STEPS: u64 = 256;
/// A cold start ends after this many solves, or once one changes the total impulse by less than this share.
const COLD_START: (usize, f32) = (32, 1e-3);

/// What steps a scene, and what the last step had to report.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pipeline {
    pub events: Vec<SoftEvent>,
    pub shape_impulses: Vec<ShapeImpulse>,
    pub shape_contacts: Vec<ShapeContact>,
    /// How many steps have had something to move.
    pub steps: u64,
    /// Whether the scene was loaded without the impulses of its last step.
    pub is_cold: bool,
    pub timer: PhaseTimer,
    broad_phase: Scratch<BroadPhase>,
    solver: Scratch<Solver>,
    restless_islands: Scratch<Vec<bool>>,
}

impl Pipeline {
    pub fn step(&mut self, scene: &mut Scene, settings: &SoftSettings, dt: f32) {
        self.timer.start();
        self.events.clear();
        self.shape_impulses.clear();
        self.shape_contacts.clear();
        failure::remove_runaways(scene, &mut self.events);
        if std::mem::take(&mut self.is_cold) {
            estimate_impulses(scene, settings, dt);
        }
        if scene.bodies.awake_count == 0 && scene.shapes.moving.is_empty() {
            return;
        }
        let (members, conditions) = collide(scene, &mut self.broad_phase.0, settings, dt);
        self.timer.lap("soft collide");
        let solver = &mut self.solver.0;
        solver.solve(scene.bodies.awake_mut(), &mut scene.pairs, members, &conditions);
        self.timer.lap("soft solve");
        solver.move_bodies(scene.bodies.awake_mut(), &scene.pairs, &conditions);
        update_body_bounds(scene);
        reports::sum_impulses(scene, &mut self.shape_impulses);
        reports::list_contacts(scene, dt, &mut self.shape_contacts);
        move_shapes(&mut scene.shapes, &solver.motions, dt);
        let overloaded = failure::measure_attachments(scene, dt);
        if settings.sleep {
            let sleepers = sleep::find_sleepers(scene, solver, &mut self.restless_islands.0, dt);
            sleep::put_to_sleep(scene, sleepers);
        }
        self.timer.lap("soft move");
        failure::remove_runaways(scene, &mut self.events);
        failure::break_attachments(scene, overloaded, &mut self.events);
        failure::open_cracks(scene, settings.cracks_per_step, &mut self.events);
        self.steps = self.steps.wrapping_add(1);
        maintain_trees(scene, self.steps);
        self.timer.lap("soft crack");
    }
}

/// Gives a scene impulses to warm start from, without which a stack would sink for some steps. It solves the coming
/// step again and again on a copy, with the sleepers awake, and keeps only what the solver has learned.
fn estimate_impulses(scene: &mut Scene, settings: &SoftSettings, dt: f32) {
    let (mut start, mut broad_phase, mut solver) = (scene.clone(), BroadPhase::default(), Solver::default());
    sleep::wake_all(&mut start);
    failure::remove_runaways(&mut start, &mut Vec::new());
    let mut last_total = 0.0;
    for _ in 0..COLD_START.0 {
        let mut copy = start.clone();
        let (members, conditions) = collide(&mut copy, &mut broad_phase, settings, dt);
        solver.solve(copy.bodies.awake_mut(), &mut copy.pairs, members, &conditions);
        start.pairs = copy.pairs;
        start.pairs.iter_mut().for_each(|pair| pair.constraint_mut().approach = Approach::default());
        for BodyEntry { id, body, .. } in copy.bodies.entries {
            [&mut start, scene]
                .into_iter()
                .for_each(|to| to.bodies[id].body.response.softness = body.response.softness);
        }
        let total: f32 = start.pairs.iter().map(|pair| pair.constraint().impulse.length()).sum();
        if (total - std::mem::replace(&mut last_total, total)).abs() <= COLD_START.1 * total {
            break;
        }
    }
    scene.pairs = start.pairs;
    sleep::move_pairs_to_islands(scene);
}

/// Applies gravity and finds all contacts, again and again while they wake something.
/// Also returns how many bodies and dynamic shapes the step moves.
fn collide(scene: &mut Scene, broad_phase: &mut BroadPhase, settings: &SoftSettings, dt: f32) -> (usize, Conditions) {
    let mut prepared = 0;
    for &id in &scene.shapes.moving {
        scene.shapes.entries[id].member = None;
    }
    loop {
        let bodies = &mut scene.bodies;
        for entry in &mut bodies.entries[prepared..bodies.awake_count] {
            motion::prepare(&mut entry.body, dt, settings.gravity, settings.simd);
            bodies.tree.update(entry.id.index() as u32, &swept_bounds(&entry.body, dt));
        }
        prepared = bodies.awake_count;
        let conditions = Conditions::new(dt, settings.gravity, settings.simd, bodies.awake());
        let members = prepare_shapes(&mut scene.shapes, prepared, &conditions);
        broad_phase.update_pairs(scene, dt);
        narrow_phase::update_pairs(scene, &conditions);
        if !sleep::wake_touched(scene) {
            return (members, conditions);
        }
    }
}

/// Numbers the dynamic shapes from `members` on, and gives gravity to those that had no number yet.
fn prepare_shapes(shapes: &mut Shapes, mut members: usize, &Conditions { dt, gravity, .. }: &Conditions) -> usize {
    for &id in &shapes.moving {
        let shape = &mut shapes.entries[id];
        if shape.def.mass.is_some() {
            if shape.member.replace(members as u32).is_none() {
                shape.def.velocity.linear += gravity * (shape.def.gravity_scale * dt);
            }
            members += 1;
        }
        shapes.tree.update(id.index() as u32, &shape.bounds().grown(shape.top_speed() * dt));
    }
    members
}

fn update_body_bounds(Scene { bodies, .. }: &mut Scene) {
    for entry in bodies.entries[..bodies.awake_count].iter().filter(|entry| entry.body.is_sound()) {
        bodies.tree.update(entry.id.index() as u32, &entry.body.bounds());
    }
}

fn move_shapes(shapes: &mut Shapes, motions: &[SolvedMotion], dt: f32) {
    for &id in &shapes.moving {
        let shape = &mut shapes.entries[id];
        let solved = shape.member.map(|member| motions[member as usize]).unwrap_or_default();
        let center = shape.center();
        rigid::advance(&mut shape.def.transform, &mut shape.def.velocity, center, &solved, dt);
        shapes.tree.update(id.index() as u32, &shape.bounds());
    }
}

fn maintain_trees(Scene { bodies, shapes, .. }: &mut Scene, steps: u64) {
    for (tree, has_moved) in [(&mut bodies.tree, bodies.awake_count > 0), (&mut shapes.tree, !shapes.moving.is_empty())]
    {
        if steps % REBUILD_STEPS == 1 {
            tree.rebuild();
        } else if has_moved && steps.is_multiple_of(REFIT_STEPS) {
            tree.refit();
        }
    }
}
