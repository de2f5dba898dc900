//! Finding the impulses of contacts and attachments.
//!
//! A body answers an impulse by moving as a whole and by deforming. The sweeps get the first exactly, and
//! take the second to be local. Each body then solves for how it really deforms, the sweeps run again on
//! the difference, and so on for a few rounds: a proximal iteration. No body needs more than its factor,
//! whatever its size or tier, and a body at rest needs a single solve.

mod ballast;
mod coupling;
mod link;
mod set;
mod sweep;

pub(crate) use coupling::Coupling;
pub(crate) use link::{Frame, Link, Row, Surfaces};

use crate::SoftBody;
use crate::body::Outcome;
use crate::disjoint_sets::DisjointSets;
use kke_core::{SimdLevel, Vec3, Velocity, parallel};
use set::{Seat, Set};

const MOST_ROUNDS: usize = 6;
/// Islands share a set until it has this many links, so that the lanes are full.
const SET_LINKS: usize = 8;

/// A body as the solver needs it.
pub(crate) trait Member: AsRef<Coupling> + Send + Sync {
    fn parts(&mut self) -> (&mut SoftBody, &mut Coupling);
}

/// What a step is asked to do.
#[derive(Clone, Copy)]
pub(crate) struct Conditions {
    pub dt: f32,
    pub gravity: Vec3,
    pub simd: SimdLevel,
    /// The fewest bodies that are worth a thread's while.
    pub grain: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// Of members.
    pub islands: DisjointSets,
    /// For each member.
    pub outcomes: Vec<Outcome>,
    sets: Vec<Set>,
    sets_in_use: usize,
    /// For each link, its set and its seat there.
    seat_of: Vec<(u32, u32)>,
    /// For each member, its frame in its set.
    frame_of: Vec<u32>,
    by_island: Vec<(u32, u32)>,
}

impl Solver {
    /// Solves every body's deformation and every link's impulses. There are `members` bodies and dynamic shapes in all.
    pub fn solve<L>(&mut self, bodies: &mut [impl Member], links: &mut [L], members: usize, conditions: &Conditions)
    where
        L: AsRef<Link> + AsMut<Link> + Send + Sync,
    {
        let Conditions { dt, gravity, simd, grain } = *conditions;
        self.partition(bodies, links, members);
        let (shared, in_use) = (&*links, self.sets_in_use);
        parallel::for_each(bodies, grain, |_, member| {
            let (body, coupling) = member.parts();
            body.begin(gravity, simd);
            coupling.start(body, shared, simd);
        });
        for round in 0..MOST_ROUNDS {
            parallel::for_each(&mut self.sets[..in_use], 1, |_, set| {
                if round == 0 {
                    set.pack(shared, dt, simd);
                }
                if set.running {
                    set.round(shared, bodies, simd);
                }
            });
            if round == 0 {
                self.note_seats();
            }
            parallel::for_each(bodies, grain, |_, member| {
                let (body, coupling) = member.parts();
                coupling.correct(body, self, simd);
            });
            for set in &mut self.sets[..in_use] {
                let mut sides = set.seats.iter().flat_map(|seat| seat.sides(bodies));
                set.running = set.running && sides.any(|(_, coupling, _)| coupling.surprise > set.tolerance);
            }
            if !self.sets[..in_use].iter().any(|set| set.running) {
                break;
            }
        }
        self.conclude(bodies, links, conditions);
    }

    /// Finds the islands, and deals their links out to sets.
    fn partition(&mut self, bodies: &mut [impl Member], links: &[impl AsRef<Link>], members: usize) {
        let active = || links.iter().map(AsRef::as_ref).zip(0u32..).filter(|(link, _)| !link.rows.is_empty());
        self.islands.reset(members);
        for (link, _) in active() {
            if let [Some(first), Some(second)] = link.frames.map(|frame| frame.member) {
                self.islands.join(first as usize, second as usize);
            }
        }
        self.by_island.clear();
        for (link, index) in active() {
            let member = link.frames[0].member.or(link.frames[1].member);
            self.by_island.extend(member.map(|member| (self.islands.root(member as usize) as u32, index)));
        }
        self.by_island.sort_unstable();
        for (_, coupling) in bodies.iter_mut().map(Member::parts) {
            coupling.links.clear();
            coupling.touch_count = 0;
        }
        self.frame_of.clear();
        self.frame_of.resize(members, 0);
        self.seat_of.resize(links.len(), (0, 0));
        self.sets_in_use = 0;
        for island in self.by_island.chunk_by(|a, b| a.0 == b.0) {
            if self.sets[..self.sets_in_use].last().is_none_or(|set| set.seats.len() >= SET_LINKS) {
                self.sets_in_use += 1;
                self.sets.resize_with(self.sets_in_use.max(self.sets.len()), Set::default);
                self.sets[self.sets_in_use - 1].clear();
            }
            for &(_, index) in island {
                seat(
                    &mut self.sets[self.sets_in_use - 1],
                    &mut self.frame_of,
                    bodies,
                    links[index as usize].as_ref(),
                    index,
                );
            }
        }
    }

    fn note_seats(&mut self) {
        for (set, number) in self.sets[..self.sets_in_use].iter().zip(0..) {
            set.seats.iter().zip(0..).for_each(|(seat, at)| self.seat_of[seat.link as usize] = (number, at));
        }
    }

    fn set_of(&self, link: u32) -> &Set {
        &self.sets[self.seat_of[link as usize].0 as usize]
    }

    fn seat(&self, link: u32) -> &Seat {
        &self.set_of(link).seats[self.seat_of[link as usize].1 as usize]
    }

    /// Of each of a link's rows.
    fn impulses(&self, link: u32) -> impl Iterator<Item = Vec3> {
        let (set, seat) = (self.set_of(link), self.seat(link));
        (seat.batch..seat.batch + seat.rows).map(move |batch| set.system.impulse(batch, seat.lane))
    }

    /// Hands the impulses back to the links, and works out what each member is to do.
    fn conclude<L>(&mut self, bodies: &[impl Member], links: &mut [L], conditions: &Conditions)
    where
        L: AsRef<Link> + AsMut<Link> + Send + Sync,
    {
        parallel::for_each(links, 8 * conditions.grain, |index, link| {
            let link = link.as_mut();
            (link.impulse, link.moments) = (Vec3::ZERO, [Vec3::ZERO; 2]);
            if link.is_active() {
                let seat = self.seat(index as u32);
                let after =
                    seat.frames.map(|at| sweep::unpacked(self.set_of(index as u32).system.velocities[at as usize]));
                let yielding =
                    |row: usize| seat.sides(bodies).map(|(side, _, at)| at[row].velocity * coupling::sign(side)).sum();
                link.conclude(self.impulses(index as u32), after, yielding, conditions.dt);
            }
        });
        let links = &*links;
        parallel::for_each(&mut self.sets[..self.sets_in_use], 4, |_, set| set.shove(links, conditions.simd));
        self.outcomes.clear();
        self.outcomes.resize(self.frame_of.len(), Outcome::default());
        for set in &self.sets[..self.sets_in_use] {
            for ((frame, solved), &shove) in set.frames.iter().zip(&set.solved).zip(&set.system.velocities) {
                if let Some(member) = frame.member.filter(|_| frame.inverse_mass > 0.0) {
                    let change =
                        Velocity::new(solved.linear - frame.velocity.linear, solved.angular - frame.velocity.angular);
                    (self.outcomes[member as usize].change, self.outcomes[member as usize].shove) =
                        (change, sweep::unpacked(shove));
                }
            }
        }
        for link in links.iter().map(AsRef::as_ref).filter(|link| link.is_active()) {
            let Some(rebound) = &link.rebound else { continue };
            for side in 0..2 {
                if let Some(outcome) = link.frames[side].member.map(|member| &mut self.outcomes[member as usize]) {
                    outcome.bounce.linear += rebound.velocities[side].linear;
                    outcome.bounce.angular += rebound.velocities[side].angular;
                    outcome.impact_energy += rebound.energies[side];
                }
            }
        }
    }
}

/// Adds a link to a set, and tells its bodies of it.
fn seat(set: &mut Set, frame_of: &mut [u32], bodies: &mut [impl Member], link: &Link, index: u32) {
    let mut seat = Seat { link: index, rows: link.rows.len(), ..Seat::default() };
    for (side, frame) in link.frames.iter().enumerate() {
        // What cannot be moved gets a frame for each link, so that its links can share a group.
        let shared = frame.member.filter(|_| frame.inverse_mass > 0.0).map(|member| &mut frame_of[member as usize]);
        let mut own = 0;
        let number = shared.unwrap_or(&mut own);
        if *number == 0 {
            *number = set.frames.len() as u32;
            set.frames.push(*frame);
        }
        seat.frames[side] = *number;
        if let Some(member) = frame.member.filter(|&member| (member as usize) < bodies.len()) {
            let coupling = bodies[member as usize].parts().1;
            coupling.links.push((index, side));
            seat.touches[side] = Some((member, coupling.touch_count));
            coupling.touch_count += link.rows.len() as u32;
        }
    }
    set.seats.push(seat);
}
