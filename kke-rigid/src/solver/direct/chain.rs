//! The passes over one chain.

use super::drive::Drive;
use super::elastic::Elastic;
use super::equations::{self, ChainBody, Equation, Lengths, Role};
use super::load::Load;
use super::skyline::Skyline;
use super::system::{self, Motion, speed};
use super::triple::Triple;
use crate::body::Slot;
use crate::joint::{ChainJoint, Impulses, JointId, JointKind, Joints};
use crate::solver::body_row::BodyRow;
use crate::solver::problem::Problem;
use crate::solver::rows::Rows;
use kke_core::simd::Lanes;
use kke_core::{SimdLevel, Vec3, dispatch, math};

/// The share of a joint's error that each substep takes out.
const CORRECTION: f32 = 0.28;
/// Each equation yields as a body of this many times the whole chain's mass would. That shares a load among joints that
/// repeat each other, and lets a joint give by some hundredths of a millimetre under the chain's weight.
const STIFFNESS: f32 = 35.0;
/// In m/s².
const STANDARD_GRAVITY: f32 = 9.81;
/// How often a substep is solved at most, as ropes tighten and tension rises.
const MOST_ROUNDS: usize = 8;
/// A gap beyond this share of a link's length is closed by moving the bodies.
const WIDEST_GAP: f32 = 2e-3;
const MOST_PROJECTIONS: usize = 2;
/// The most that one such move turns a body, in radians, so that the equations still hold for it.
const WIDEST_TURN: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Push,
    Spread,
    Relax,
}

#[derive(Clone, Copy, Debug)]
struct SolvedJoint {
    member: ChainJoint,
    first_equation: usize,
    local_arms: [Vec3; 2],
    lengths: Lengths,
    elastic: Option<Elastic>,
    /// The size of the linear impulse that the geometric stiffness is set for.
    tension: f32,
    /// What the second body received in this step.
    impulse: Vec3,
    angular_impulse: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct ChainSolver {
    /// Whether any of its joints has a motor or a limit that the iterative solver has.
    pub is_driven: bool,
    /// Sorted by joint. Their points are the caller's to read before each pass, and to write back after it.
    pub loads: Vec<Load>,
    bodies: Vec<ChainBody>,
    joints: Vec<SolvedJoint>,
    drives: Vec<Drive>,
    equations: Vec<Equation>,
    factor: Skyline,
    /// For each three equations.
    impulses: Vec<[f64; 3]>,
    /// The same, for what is needed only within one call.
    scratch: Vec<[f64; 3]>,
    first_blocks: Vec<usize>,
    /// For each equation, whether it acts. A one-sided one does not while it has slack, nor a motor at its bound.
    is_active: Vec<bool>,
    /// For each body.
    velocities: Vec<Motion>,
    /// For each joint and each body, what the last solution asks of `tension` and of `needed_inertia`.
    tensions: Vec<f32>,
    inertias: Vec<f32>,
    /// Of a linear equation and of an angular one.
    compliances: [f64; 2],
    substep: f32,
    simd: SimdLevel,
}

impl ChainSolver {
    pub fn prepare(
        &mut self,
        members: &[ChainJoint],
        slots: &[Slot],
        body_rows: &[BodyRow],
        rows: &Rows,
        problem: &Problem<'_>,
    ) {
        (self.substep, self.simd) = (problem.substep(), problem.settings.simd);
        let (mut mass, mut size) = (0.0, 0.0);
        let mut add_body = |bodies: &mut Vec<ChainBody>, slot: Slot, is_link: bool| {
            let body = problem.bodies.at(slot);
            if body.is_dynamic() {
                // A force that the game applies must be borne as a weight would.
                mass += (body.mass.mass * body.mass_scale).max(body.force.length() / STANDARD_GRAVITY);
                size += if is_link { body.extent.outer_radius } else { 0.0 };
            }
            let row = body_rows[slot as usize].row();
            bodies.push(ChainBody::new(&body, row, &rows.responses[row]));
            bodies.len() - 1
        };
        self.bodies.clear();
        slots.iter().for_each(|&slot| _ = add_body(&mut self.bodies, slot, true));
        for load in &mut self.loads {
            load.bodies = load.slots.map(|slot| {
                let known = self.bodies.iter().position(|body| body.row == body_rows[slot as usize].row());
                known.unwrap_or_else(|| add_body(&mut self.bodies, slot, false))
            });
        }
        self.compliances = [mass, mass * size * size].map(|inertia| f64::from(STIFFNESS * inertia).recip());
        self.is_driven = members.iter().any(|member| problem.joints.arena[member.id].is_iterated());
        self.joints.clear();
        self.drives.clear();
        self.tensions.clear();
        for &member in members {
            let joint = &problem.joints.arena[member.id];
            let tension = joint.force.length() * self.substep;
            let (lengths, zero) = (Lengths::default(), Vec3::ZERO);
            self.joints.push(SolvedJoint {
                member,
                first_equation: 0,
                local_arms: joint.local_arms(member.bodies.map(|body| self.bodies[body as usize].local_center)),
                lengths,
                elastic: Elastic::new(joint.compliance, self.substep),
                tension,
                impulse: zero,
                angular_impulse: zero,
            });
            self.tensions.push(tension);
            Drive::append(joint, problem, &mut self.drives);
        }
        self.is_active.clear();
        self.linearise(problem.joints);
    }

    /// Before the bodies move: gives them the velocities that keep the joints together.
    pub fn push(&mut self, rows: &mut Rows) {
        let rows_of = |bodies: &[ChainBody], load: &Load| load.bodies.map(|body| bodies[body].row);
        for load in &self.loads {
            load.take_repeated(rows_of(&self.bodies, load), &rows.responses, &mut rows.velocities);
        }
        for round in 1..=MOST_ROUNDS {
            self.solve(rows, Stage::Push);
            self.measure_tensions();
            if round == MOST_ROUNDS || !(self.update_active() | self.update_motors() | self.raise_stiffness()) {
                break;
            }
            self.factorise();
        }
        self.apply(rows);
        for load in &mut self.loads {
            // A pull is left only where the rounds ran out, and must not be repeated.
            load.points.impulses = load.given_once.map(|impulse| impulse.max(0.0));
            load.given_once = load.given_once.map(|impulse| impulse.min(0.0));
            load.take_repeated(rows_of(&self.bodies, load), &rows.responses, &mut rows.starts);
        }
    }

    /// Passes what motors and limits have just done to single bodies on to the whole chain.
    ///
    /// Left until after the bodies move, it would open the joints, and closing them would feed back into the motor.
    pub fn spread(&mut self, rows: &mut Rows) {
        self.solve(rows, Stage::Spread);
        self.apply(rows);
    }

    /// After they have moved: takes back the speed that closed the errors.
    pub fn relax(&mut self, rows: &mut Rows, joints: &Joints) {
        self.follow(rows, joints);
        for _ in 0..MOST_PROJECTIONS {
            if !self.project(rows) {
                break;
            }
            self.follow(rows, joints);
        }
        self.solve(rows, Stage::Relax);
        while self.release_pulling_loads() {
            self.factorise();
            self.solve(rows, Stage::Relax);
        }
        self.apply(rows);
    }

    /// Adds to each joint's load, and appends the joints that are overloaded.
    pub fn store(&self, joints: &mut Joints, dt: f32, broken: &mut Vec<JointId>) {
        for state in &self.joints {
            let joint = &mut joints.arena[state.member.id];
            if !joint.is_iterated() {
                (joint.impulses, joint.force, joint.torque) = (Impulses::default(), Vec3::ZERO, Vec3::ZERO);
            }
            if ((state.impulse + state.angular_impulse) / dt).is_finite() {
                (joint.force, joint.torque) =
                    (joint.force + state.impulse / dt, joint.torque + state.angular_impulse / dt);
            }
            if joint.def.kind == JointKind::Gear {
                joint.slip =
                    Some(self.equations[state.first_equation].error).filter(|slip| slip.is_finite()).unwrap_or(0.0);
            }
            broken.extend(joint.is_overloaded().then_some(state.member.id));
        }
    }

    fn follow(&mut self, rows: &Rows, joints: &Joints) {
        for body in &mut self.bodies {
            let Lanes(shift) = &rows.shifts[body.row];
            body.center = body.first_center + Vec3::from_slice(shift).as_dvec3();
            body.turn = body.to_world * Vec3::from_slice(&shift[3..]);
            body.rotation = math::compose(math::exp(body.turn), body.first_rotation);
        }
        self.linearise(joints);
    }

    /// Moves the bodies to close wide gaps at once, and tells whether there were any.
    ///
    /// A link that whips round leaves the tangent along which it was solved. Closing that by speed would add energy.
    fn project(&mut self, rows: &mut Rows) -> bool {
        let excess = |equation: &Equation| {
            let Lengths { arms: [a, b], span } = self.joints[equation.joint].lengths;
            let allowed = (WIDEST_GAP * (a + b + span)).max(1e-4);
            match equation.role {
                _ if equation.is_motor || self.joints[equation.joint].elastic.is_some() => 0.0,
                Role::Linear if equation.is_one_sided => (equation.error - allowed).max(0.0),
                Role::Linear => equation.error - equation.error.clamp(-allowed, allowed),
                _ => 0.0,
            }
        };
        if self.equations.iter().all(|equation| excess(equation) == 0.0) {
            return false;
        }
        for (equation, wanted) in self.equations.iter().zip(self.impulses.as_flattened_mut()) {
            *wanted = -f64::from(excess(equation));
        }
        self.velocities.fill(Motion::default());
        self.solve_and_add();
        let turns = self
            .bodies
            .iter()
            .zip(&self.velocities)
            .map(|(body, [_, turn])| (body.to_world * turn.narrowed()).length());
        let share = WIDEST_TURN / turns.fold(WIDEST_TURN, f32::max);
        for (body, motion) in self.bodies.iter().zip(&self.velocities).filter(|(body, _)| body.is_dynamic) {
            let motion = motion.map(|part| (part.narrowed() * share).to_array());
            rows.shifts[body.row].0.iter_mut().zip(motion.as_flattened()).for_each(|(shift, more)| *shift += more);
        }
        true
    }

    /// Builds and factorises the equations where the bodies are now, for the last tensions.
    fn linearise(&mut self, joints: &Joints) {
        let (substep, mut loads) = (self.substep, self.loads.iter_mut().peekable());
        let error_for = |allowance: f32| -allowance * substep / if allowance > 0.0 { 1.0 } else { CORRECTION };
        self.equations.clear();
        for (at, state) in self.joints.iter_mut().enumerate() {
            let (joint, ends) = (&joints.arena[state.member.id], state.member.bodies.map(|body| body as usize));
            (state.first_equation, state.tension) = (self.equations.len(), self.tensions[at]);
            state.lengths = equations::append(joint, at, ends, &state.local_arms, &self.bodies, &mut self.equations);
            while let Some(load) = loads.next_if(|load| load.joint == at) {
                load.append(&mut self.equations, error_for);
            }
        }
        let motors = self.equations.iter_mut().filter(|equation| equation.is_motor);
        motors.take(self.drives.len()).enumerate().for_each(|(at, motor)| motor.drive = at);
        if self.is_active.is_empty() {
            self.lay_out();
        }
        self.measure_inertias();
        self.bodies.iter_mut().zip(&self.inertias).for_each(|(body, &inertia)| body.set_needed_inertia(inertia));
        self.factorise();
    }

    /// Sizes the buffers for a step's first equations, and guesses which of them act.
    fn lay_out(&mut self) {
        self.is_active.extend(self.equations.iter().map(|equation| !equation.is_one_sided || equation.error > -1e-4));
        for load in &self.loads {
            let points = self.is_active[load.first_equation..].iter_mut().zip(&load.points.impulses[..load.len]);
            points.for_each(|(is_active, &impulse)| *is_active = impulse > 0.0);
        }
        self.impulses.resize(self.equations.len() / 3, [0.0; 3]);
        self.scratch.resize(self.equations.len() / 3, [0.0; 3]);
        system::lay_out(&mut self.factor, &self.equations, &self.bodies, &mut self.first_blocks);
    }

    fn factorise(&mut self) {
        let mut compliances = std::mem::take(&mut self.scratch);
        for ((equation, &is_active), out) in
            self.equations.iter().zip(&self.is_active).zip(compliances.as_flattened_mut())
        {
            *out = is_active.then(|| self.compliance(equation)).flatten().unwrap_or(f64::INFINITY);
        }
        let equations = self.equations.as_chunks().0;
        dispatch!(self.simd, simd => system::factorise(simd, &mut self.factor, equations, &compliances, &self.bodies));
        self.scratch = compliances;
    }

    /// `None` for an equation that does not act. An infinite pivot then gives it no impulse.
    #[inline]
    fn compliance(&self, equation: &Equation) -> Option<f64> {
        match equation.role {
            // A motor has no error to close, so what it yields would add up. It yields only enough to be solvable.
            role if equation.is_motor => Some(
                self.drives[equation.drive].compliance.max(1e-4 * self.compliances[usize::from(role == Role::Angular)]),
            ),
            Role::Linear => {
                Some(self.compliances[0] + self.joints[equation.joint].elastic.map_or(0.0, |it| it.softness))
            }
            Role::Contact => Some(self.compliances[0]),
            Role::Padding => None,
            Role::Angular => Some(self.compliances[1]),
            Role::Sideways => {
                let joint = &self.joints[equation.joint];
                let needed_mass = self.sideways_mass(joint, joint.tension);
                (needed_mass > 0.0).then(|| needed_mass.recip().max(self.compliances[0]))
            }
        }
    }

    /// The geometric stiffness of a rod or a rope as a mass, or zero if its bodies are heavy enough without.
    fn sideways_mass(&self, joint: &SolvedJoint, tension: f32) -> f64 {
        let mass = f64::from(self.substep * tension / joint.lengths.span.max(1e-3));
        let inverse_mass: f64 = joint
            .member
            .bodies
            .iter()
            .map(|&body| f64::from(self.bodies[body as usize].weights[0].narrowed().max_element()))
            .sum();
        if mass * inverse_mass > 0.25 { mass } else { 0.0 }
    }

    fn solve(&mut self, rows: &Rows, stage: Stage) {
        self.velocities.clear();
        self.velocities.extend(self.bodies.iter().map(|body| {
            let Lanes(row) = &rows.velocities[body.row];
            let share = if stage == Stage::Push { body.weights[1].narrowed() } else { Vec3::ONE };
            [Triple::of(Vec3::from_slice(row)), Triple::of(Vec3::from_slice(&row[3..]) * share)]
        }));
        let is_saturated = stage == Stage::Push && self.drives.iter().any(|drive| drive.saturated != 0.0);
        let equations = self.equations.as_chunks().0;
        if is_saturated {
            for (equation, impulse) in self.equations.iter().zip(self.scratch.as_flattened_mut()) {
                *impulse = if equation.is_motor { self.drives[equation.drive].saturated } else { 0.0 };
            }
            dispatch!(self.simd, simd => system::add_impulses(simd, equations, &self.scratch, &self.bodies, &mut self.velocities));
        }
        dispatch!(self.simd, simd => system::speeds(simd, equations, &self.velocities, &mut self.impulses));
        for (equation, value) in self.equations.iter().zip(self.impulses.as_flattened_mut()) {
            let elastic = self.joints[equation.joint].elastic.filter(|_| equation.role == Role::Linear);
            if let Some(Elastic { rate, .. }) = elastic {
                // What closes its gap is a true force, which the later stages leave alone.
                *value = if stage == Stage::Push { -(*value + f64::from(rate * equation.error)) } else { 0.0 };
                continue;
            }
            *value = match (stage, equation.role) {
                (Stage::Push, _) if equation.is_motor => {
                    self.drives[equation.drive].target_speed(equation.error) - *value
                }
                _ if equation.is_motor => 0.0,
                (Stage::Spread | Stage::Relax, Role::Sideways) => 0.0,
                (Stage::Push | Stage::Spread, _) => -(*value + correction(equation, self.substep)),
                (Stage::Relax, _) => -*value,
            };
        }
        self.solve_and_add();
        if is_saturated {
            let saturated = self.scratch.as_flattened();
            self.impulses.as_flattened_mut().iter_mut().zip(saturated).for_each(|(impulse, more)| *impulse += more);
        }
    }

    /// Turns the right-hand side in `impulses` into the solution, and adds its effect to `velocities`.
    fn solve_and_add(&mut self) {
        dispatch!(self.simd, simd => {
            self.factor.solve(simd, &mut self.impulses);
            system::add_impulses(simd, self.equations.as_chunks().0, &self.impulses, &self.bodies, &mut self.velocities);
        });
    }

    fn measure_tensions(&mut self) {
        self.tensions.fill(0.0);
        for (equation, &impulse) in self.equations.iter().zip(self.impulses.as_flattened()) {
            if equation.role == Role::Linear {
                self.tensions[equation.joint] += (impulse * impulse) as f32;
            }
        }
        self.tensions.iter_mut().for_each(|tension| *tension = tension.sqrt());
    }

    /// A force on an arm is a spring against turning, whose stiffness is their product.
    fn measure_inertias(&mut self) {
        self.inertias.clear();
        self.inertias.resize(self.bodies.len(), 0.0);
        for (joint, tension) in self.joints.iter().zip(&self.tensions) {
            for (body, arm) in joint.member.bodies.into_iter().zip(joint.lengths.arms) {
                self.inertias[body as usize] += self.substep * tension * arm;
            }
        }
    }

    /// Raises the geometric stiffness to that of the last solution, if that is over twice as high anywhere.
    fn raise_stiffness(&mut self) -> bool {
        self.measure_inertias();
        let rings = |(body, &inertia): (&ChainBody, &f32)| {
            inertia > 2.0 * body.needed_inertia && body.inertia_share_for(inertia).min_element() < 0.5
        };
        let swings = |equation: &Equation| {
            let (joint, tension) = (&self.joints[equation.joint], self.tensions[equation.joint]);
            equation.role == Role::Sideways && tension > 2.0 * joint.tension && self.sideways_mass(joint, tension) > 0.0
        };
        if !self.bodies.iter().zip(&self.inertias).any(rings) && !self.equations.iter().any(swings) {
            return false;
        }
        for (body, &inertia) in
            self.bodies.iter_mut().zip(&self.inertias).filter(|(body, inertia)| **inertia > body.needed_inertia)
        {
            body.set_needed_inertia(inertia);
        }
        self.joints
            .iter_mut()
            .zip(&self.tensions)
            .for_each(|(joint, &tension)| joint.tension = joint.tension.max(tension));
        true
    }

    /// Releases the one-sided equations that would act the wrong way, and engages those that would be broken. Tells
    /// whether any changed.
    fn update_active(&mut self) -> bool {
        let mut has_changed = false;
        for (at, equation) in self.equations.iter().enumerate().filter(|(_, equation)| equation.is_one_sided) {
            let is_active = match self.is_active[at] {
                true => self.impulses.as_flattened()[at] <= 0.0,
                false => speed(equation, &self.velocities) + correction(equation, self.substep) > 0.0,
            };
            has_changed |= std::mem::replace(&mut self.is_active[at], is_active) != is_active;
        }
        has_changed
    }

    /// Releases the points of loads from which the last solution takes more than they were given. Tells whether any were.
    fn release_pulling_loads(&mut self) -> bool {
        let mut has_changed = false;
        for load in &self.loads {
            for (at, &given) in (load.first_equation..).zip(&load.points.impulses[..load.len]) {
                let pulls = self.impulses.as_flattened()[at] > f64::from(given);
                has_changed |= pulls && std::mem::take(&mut self.is_active[at]);
            }
        }
        has_changed
    }

    /// Holds the motors at their bounds that would pass them, and frees those that no longer need all of their force.
    fn update_motors(&mut self) -> bool {
        let mut has_changed = false;
        let motors = self.equations.iter().enumerate().filter(|(_, equation)| equation.is_motor);
        for (at, equation) in motors.take(self.drives.len()) {
            let (drive, impulse) = (&mut self.drives[equation.drive], self.impulses.as_flattened()[at]);
            let shortfall =
                drive.target_speed(equation.error) - speed(equation, &self.velocities) - drive.compliance * impulse;
            let is_active = if self.is_active[at] { impulse.abs() <= drive.most } else { shortfall * impulse < 0.0 };
            drive.saturated = if is_active { 0.0 } else { drive.most.copysign(impulse) };
            has_changed |= std::mem::replace(&mut self.is_active[at], is_active) != is_active;
        }
        has_changed
    }

    /// Writes the solved velocities. The next substep repeats what changed since `starts`, and must not repeat this.
    fn apply(&mut self, rows: &mut Rows) {
        for (body, [linear, angular]) in self.bodies.iter().zip(&self.velocities).filter(|(body, _)| body.is_dynamic) {
            let (Lanes(velocity), Lanes(start)) = (&mut rows.velocities[body.row], &mut rows.starts[body.row]);
            for (at, &solved) in
                [linear.narrowed().to_array(), angular.narrowed().to_array()].as_flattened().iter().enumerate()
            {
                start[at] += solved - std::mem::replace(&mut velocity[at], solved);
            }
        }
        let impulses = self.impulses.as_flattened();
        // A contact's equation has no axis, and so adds nothing.
        for (equation, &impulse) in self.equations.iter().zip(impulses) {
            let joint = &mut self.joints[equation.joint];
            let total = if equation.role == Role::Angular { &mut joint.angular_impulse } else { &mut joint.impulse };
            *total += equation.axis * impulse as f32;
        }
        for load in &mut self.loads {
            let points = load.given_once.iter_mut().zip(&impulses[load.first_equation..]).take(load.len);
            points.for_each(|(given, &impulse)| *given = -impulse as f32);
        }
    }
}

/// The speed at which an error is to shrink. A one-sided equation may use up all of its slack.
#[inline]
fn correction(equation: &Equation, substep: f32) -> f64 {
    let share = if equation.is_one_sided && equation.error < 0.0 { 1.0 } else { CORRECTION };
    f64::from(share * equation.error / substep)
}
