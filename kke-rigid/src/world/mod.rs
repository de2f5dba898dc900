//! The world that owns it all.

mod audit;
mod bodies;
mod debug;
mod forces;
mod host;
mod joints;
mod query;
mod ragdolls;
mod report;
mod sleep;
mod step;
mod stored;

pub use debug::{DebugLine, DebugView};
pub use query::{Filter, ShapeHit};
pub(crate) use step::SHORTEST_STEP;

use crate::ballast::Ballast;
use crate::body::{Body, Slot};
use crate::broad::BroadPhase;
use crate::events::{Events, RigidEvent};
use crate::integrate::Moved;
use crate::islands::Islands;
use crate::joint::{JointId, Joints};
use crate::narrow::NarrowPhase;
use crate::pairs::Pairs;
use crate::settings::RigidSettings;
use crate::solver::{Report, Solver};
use kke_core::{Arena, BodyId, Contact, PhaseTimer, RagdollId, Result, StateHash, Vec3, check};

/// Rigid bodies and the joints between them.
///
/// A call that returns an error has changed nothing. A clone continues exactly as the original does.
#[derive(Clone, Debug, Default)]
pub struct RigidWorld {
    settings: RigidSettings,
    ids: Arena<BodyId, ()>,
    /// By slot. A removed body stays until its slot is used again.
    bodies: Vec<Body>,
    /// Sorted and exact only while `awake_has_changed` is clear.
    awake: Vec<Slot>,
    awake_has_changed: bool,
    joints: Joints,
    ragdolls: Arena<RagdollId, ragdolls::Ragdoll>,
    broad: BroadPhase,
    pairs: Pairs,
    ballast: Ballast,
    /// The step that the bodies' bounds were made for, in seconds.
    planned_dt: f32,
    steps: u64,

    events: Events,
    contacts: Vec<Contact>,
    moved: Vec<BodyId>,
    was_too_fast: bool,
    was_not_finite: bool,
    timer: PhaseTimer,

    narrow: NarrowPhase,
    solver: Solver,
    scratch: Scratch,
}

kke_core::store!(RigidWorld {
    settings, ids, bodies, awake, joints, ragdolls, broad, pairs, ballast, planned_dt, steps, events, contacts, moved,
    was_too_fast, was_not_finite, solver;
    awake_has_changed, timer, narrow, scratch
} where Self::restore);

/// Lists that live for a phase, kept so that a steady step allocates nothing.
#[derive(Clone, Debug, Default)]
struct Scratch {
    islands: Islands,
    disturbed: Vec<Slot>,
    to_wake: Vec<Slot>,
    moved: Vec<Moved>,
    reports: Vec<Report>,
    broken: Vec<JointId>,
}

impl RigidWorld {
    /// An empty world.
    pub fn new(settings: RigidSettings) -> Result<Self> {
        settings.validate()?;
        Ok(Self { settings, ..Self::default() })
    }

    /// The settings in force.
    pub fn settings(&self) -> &RigidSettings {
        &self.settings
    }

    /// Replaces the settings. Changing gravity or turning sleep off wakes every body.
    pub fn set_settings(&mut self, settings: RigidSettings) -> Result<()> {
        settings.validate()?;
        let before = std::mem::replace(&mut self.settings, settings);
        if before.gravity != settings.gravity || before.sleep && !settings.sleep {
            for slot in 0..self.bodies.len() {
                if self.bodies[slot].is_dynamic() {
                    self.wake_slot(slot as Slot);
                }
            }
        }
        Ok(())
    }

    /// What happened in the last step, in an order that is the same in every run.
    pub fn events(&self) -> &[RigidEvent] {
        &self.events.published
    }

    /// The last step's contacts that pushed, for pairs in which a body reports contacts.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The bodies that the last step moved, those that fell asleep in it included.
    pub fn moved_bodies(&self) -> &[BodyId] {
        &self.moved
    }

    /// Moves everything by `-offset` metres, waking nothing, so that `offset` becomes the origin.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("the new origin", offset)?;
        self.live_bodies()
            .try_for_each(|body| check::point("a shifted position", body.transform().position - offset))?;
        for (id, ()) in self.ids.iter() {
            let body = &mut self.bodies[id.index()];
            body.center -= offset.as_dvec3();
            body.center_before -= offset.as_dvec3();
            // Rounding could part or join boxes, so the pairs are found again.
            self.broad.reset(body, self.planned_dt);
        }
        self.contacts.iter_mut().for_each(|contact| contact.point -= offset);
        Ok(())
    }

    /// A fingerprint of every body's place and motion, for checking that two runs agree.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        for body in self.live_bodies() {
            hash.bits(body.id.to_bits());
            hash.body(&body.transform(), &body.velocity);
        }
        hash.finish()
    }

    pub(crate) fn live_bodies(&self) -> impl Iterator<Item = &Body> {
        self.ids.iter().map(|(id, ())| &self.bodies[id.index()])
    }

    #[inline]
    pub(crate) fn body(&self, id: BodyId) -> Result<&Body> {
        self.ids.get(id).map(|()| &self.bodies[id.index()])
    }

    fn body_mut(&mut self, id: BodyId) -> Result<&mut Body> {
        self.ids.get(id).map(|()| &mut self.bodies[id.index()])
    }

    fn slot(&self, id: BodyId) -> Result<Slot> {
        self.ids.get(id).map(|()| id.index() as Slot)
    }
}
