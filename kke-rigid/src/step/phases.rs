//! The phases of a step, in their order.

use super::division::{self, Division};
use super::report::StepReport;
use crate::body::{Bodies, BodiesMut, BodyArrays, BodyMut, Slot};
use crate::broad::BroadPhase;
use crate::collide::CollisionContext;
use crate::edit::{joints, reinsert};
use crate::ejection::Ejections;
use crate::events::RigidEvent;
use crate::integrate::{self, Moved};
use crate::joint::JointId;
use crate::narrow::NarrowPhase;
use crate::scene::{Scene, body_mut};
use crate::sleep::{Islands, drives, wake};
use crate::solver::{ManifoldImpulses, Problem, Solver};
use crate::spinning::Meeting;
use crate::{broad, continuous};
use kke_core::{PhaseTimer, parallel};

/// A shorter step, in seconds, counts as none: its rate would overflow.
pub(crate) const SHORTEST_STEP: f32 = 1e-7;
/// With fewer awake bodies, a step is over before another thread could start.
const BODIES_FOR_THREADS: usize = 200;
/// Islands are found this often, and only while some body is ready to sleep.
const STEPS_BETWEEN_SLEEP_CHECKS: u64 = 4;

/// What steps a scene. Its buffers are kept, so that a steady step allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    pub steps: u64,
    pub report: StepReport,
    pub timer: PhaseTimer,
    pub solver: Solver,
    pub islands: Islands,
    division: Division,
    narrow: NarrowPhase,
    context: CollisionContext,
    ejections: Ejections,
    to_wake: Vec<Slot>,
    /// For each awake body.
    moved: Vec<Moved>,
    impulses: Vec<ManifoldImpulses>,
    broken: Vec<JointId>,
}

impl Stepper {
    pub fn step(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        parallel::with_helper(scene.awake.slots.len() >= BODIES_FOR_THREADS, || self.run_parts(scene, state, dt));
        scene.events.publish();
    }

    fn run_parts(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        self.timer.start();
        let parts = division::parts(dt);
        if parts == 1 {
            return self.run_phases(scene, state, dt);
        }
        self.division.begin(scene);
        for part in 1..=parts {
            self.division.before_part(scene, part == parts);
            self.run_phases(scene, state, dt / parts as f32);
            self.division.after_part(scene, &self.report);
        }
        self.division.end(scene, &mut self.report);
    }

    fn run_phases(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        self.begin(scene, state, dt);
        if !scene.awake.slots.is_empty() || scene.broad.has_changes() {
            self.find_contacts(scene, state, dt);
            self.solve(scene, state, dt);
            self.integrate(scene, state, dt);
            self.catch_ejections(scene, state, dt);
            self.catch_spinning_tips(scene, state);
            self.update_bounds(scene, state, dt);
            scale_masses(scene, state, dt);
            self.report.add_contacts(scene, state, &self.impulses);
            self.fall_asleep(scene, state);
            self.break_joints(scene, state);
            self.timer.lap("rigid sleep and events");
        }
    }

    fn begin(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        self.steps = self.steps.wrapping_add(1);
        self.report.clear();
        self.impulses.clear();
        scene.sort_awake();
        if std::mem::replace(&mut scene.planned_dt, dt) < dt {
            (0..scene.awake.slots.len()).for_each(|at| reinsert::predict_bounds(scene, state, scene.awake.slots[at]));
        }
    }

    /// A contact may wake an island, whose own contacts must then join this same step.
    fn find_contacts(&mut self, scene: &mut Scene, state: &BodyArrays<'_>, dt: f32) {
        let (BroadPhase { proxies, is_changed, trees, .. }, pairs) = (&mut scene.broad, &mut scene.pairs);
        parallel::join(
            scene.awake.slots.len() >= BODIES_FOR_THREADS,
            || pairs.refresh(proxies, is_changed, dt),
            || broad::rebuild_worn(trees),
        );
        self.timer.lap("rigid pairs");
        loop {
            let Scene { settings, bodies, joints, broad, pairs, events, .. } = scene;
            let bodies = Bodies::new(bodies, state);
            pairs.discover(settings.simd, broad, &bodies, |slots| joints.disables_collision(slots), events);
            self.timer.lap("rigid broad phase");
            self.narrow.run(pairs, &bodies, settings, dt, events, &mut self.to_wake);
            while let Some(slot) = self.to_wake.pop() {
                wake::activate(scene, slot);
            }
            self.timer.lap("rigid narrow phase");
            if !scene.broad.has_changes() {
                return scene.sort_awake();
            }
        }
    }

    fn solve(&mut self, scene: &mut Scene, state: &BodyArrays<'_>, dt: f32) {
        let Scene { settings, bodies, joints, awake, broad, pairs, mass_scaling, .. } = scene;
        mass_scaling.raise_requested(bodies, &mut broad.proxies);
        mass_scaling.scale_warm_starts(pairs);
        let high_ratio_pairs = &mut mass_scaling.high_ratio_pairs;
        let problem = Problem { bodies: Bodies::new(bodies, state), manifolds: &pairs.manifolds, joints, settings, dt };
        self.solver.arrange(&awake.slots, &broad.proxies, pairs, &problem, high_ratio_pairs, &mut self.impulses);
        self.timer.lap("rigid regions");
        self.solver.solve(&problem);
        self.timer.lap("rigid solver");
    }

    /// Moves the bodies, and meanwhile keeps the impulses for the next step.
    fn integrate(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        let Scene { settings, bodies, joints, awake, broad, pairs, .. } = scene;
        let Self { solver, moved, impulses, broken, .. } = self;
        moved.resize(awake.slots.len(), Moved::default());
        let advance = |body: &mut BodyMut<'_>, moved: &mut Moved| {
            *moved = integrate::advance(body, solver.outcome(body.slot()), broad, settings, dt);
        };
        let store = || {
            solver.store_contacts(settings, &mut pairs.manifolds, impulses);
            solver.store_joints(joints, dt, broken);
        };
        let advance_all = || BodiesMut::new(bodies, state).for_each_in(&awake.slots, moved, &advance);
        parallel::join(awake.slots.len() >= BODIES_FOR_THREADS, store, advance_all);
    }

    fn catch_ejections(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        let (Scene { settings, bodies, awake, pairs, .. }, Self { ejections, moved, .. }) = (scene, self);
        let jolted = awake.slots.iter().zip(&*moved).filter_map(|(&slot, moved)| moved.was_jolted.then_some(slot));
        ejections.find(jolted, &Bodies::new(bodies, state), pairs, settings, dt);
        ejections.undo(&mut BodiesMut::new(bodies, state), |slot| {
            if let Ok(at) = awake.slots.binary_search(&slot) {
                (moved[at].was_put_back, moved[at].fast_turn) = (true, None);
            }
        });
    }

    fn catch_spinning_tips(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>) {
        let Scene { bodies: records, joints, awake, broad, .. } = scene;
        for (at, &slot) in awake.slots.iter().enumerate() {
            if self.moved[at].fast_turn.is_none() {
                continue;
            }
            let turn_of = |slot: Slot| self.moved[awake.slots.binary_search(&slot).ok()?].fast_turn;
            let is_joined = |other| joints.disables_collision([slot, other]);
            let meeting =
                Meeting::find(&mut self.context, &Bodies::new(records, state), broad, slot, turn_of, is_joined);
            let put_back = meeting.map(|meeting| meeting.restore(&mut BodiesMut::new(records, state)));
            for at in put_back.into_iter().flatten().flatten().filter_map(|slot| awake.slots.binary_search(&slot).ok())
            {
                (self.moved[at].was_put_back, self.moved[at].fast_turn) = (true, None);
            }
        }
    }

    /// Moves back the bodies that tunnelled, and tells the broad phase and the pairs how each body moved.
    fn update_bounds(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
        let Scene { bodies: records, joints, awake, broad, pairs, .. } = scene;
        let mut any_box_moved = false;
        for (&slot, moved) in awake.slots.iter().zip(&mut self.moved) {
            let is_joined = |other| joints.disables_collision([slot, other]);
            let tunnelled =
                moved.left_its_path && continuous::hold_back(records, state, slot, broad.resting(), is_joined);
            if tunnelled || moved.was_put_back {
                moved.motion.turn = f32::MAX;
                moved.bounds = Some(broad::padded_bounds(&mut body_mut(records, state, slot), dt));
            }
            if let Some(bounds) = &moved.bounds {
                broad.move_many(slot, bounds);
                any_box_moved = true;
            }
            pairs.motions[slot as usize] = moved.motion;
            self.report.moved.extend(records.ids.handle_at(slot as usize));
            self.report.was_too_fast |= moved.was_too_fast;
            self.report.was_not_finite |= moved.was_not_finite;
        }
        if any_box_moved {
            broad.refit();
        }
        self.timer.lap("rigid motion");
    }

    fn fall_asleep(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>) {
        if !self.steps.is_multiple_of(STEPS_BETWEEN_SLEEP_CHECKS) {
            return;
        }
        drives::keep_awake(scene, state);
        let mut is_any_ready = false;
        for (moved, &slot) in self.moved.iter_mut().zip(&scene.awake.slots) {
            moved.is_ready_to_sleep = moved.is_ready_to_sleep && scene.bodies[slot].rest_time > 0.0;
            is_any_ready |= moved.is_ready_to_sleep;
        }
        if is_any_ready {
            let is_ready = self.moved.iter().map(|moved| moved.is_ready_to_sleep);
            let rows = self.solver.body_rows();
            // A kinematic body that moves keeps its load awake. One that has stopped is only ground.
            let links = |scene: &Scene, slot: Slot| {
                let row = rows[slot as usize];
                row.is_dynamic || row.is_awake() && scene.bodies[slot].rest_time == 0.0
            };
            self.islands.sleep_ready(scene, state, is_ready, links);
        }
    }

    fn break_joints(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>) {
        while let Some(joint) = self.broken.pop() {
            let bodies = scene.joints.arena[joint].def.bodies;
            joints::remove(scene, state, joint).expect("the solver reports each live joint once");
            scene.events.push(RigidEvent::JointBroke { joint, bodies });
        }
    }
}

fn scale_masses(scene: &mut Scene, state: &mut BodyArrays<'_>, dt: f32) {
    let Scene { settings, bodies, broad, pairs, mass_scaling, .. } = scene;
    mass_scaling.update(&mut BodiesMut::new(bodies, state), &mut broad.proxies, pairs, settings.substeps, dt);
}
