//! One world: a rigid engine, with breakables and deformables on top of it.

mod props;
mod results;
mod step;
mod stored;

pub use results::PieceHit;

use crate::breakables::Breakables;
use crate::coupling::Coupling;
use crate::handover::Handover;
use crate::{BreakCommand, Budgets, CouplingSettings, CouplingStats, Event, Field};
use kke_core::{Aabb, BodyDef, BodyId, PhaseTimer, PhysicsWorld, Result, RigidHost, StateHash, Vec3, check};
use kke_fem::{SoftBody, SoftWorld};

/// The most pieces that one call makes room for.
const MOST_RESERVED: usize = 1 << 20;

/// A rigid engine, the breakables that live in it and the deformables that meet it, stepped as one.
///
/// Step, raycast and blast it through [`PhysicsWorld`]. A clone is an exact snapshot that shares the assets.
#[derive(Clone, Debug)]
pub struct Bridge<H> {
    host: H,
    soft: SoftWorld,
    breakables: Breakables,
    coupling: Coupling,
    handover: Handover,
    fields: Vec<Field>,
    events: Vec<Event>,
    commands: Vec<BreakCommand>,
    timer: PhaseTimer,
}

/// The world and its parts.
impl<H: RigidHost> Bridge<H> {
    /// A world around a rigid engine, which may hold bodies already. From now on step the bridge, not the engine.
    pub fn new(host: H) -> Self {
        let soft = SoftWorld::default();
        let (breakables, coupling, handover, fields, events, commands, timer) = Default::default();
        Self { host, soft, breakables, coupling, handover, fields, events, commands, timer }
    }

    /// The rigid engine.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The rigid engine, for joints, characters and anything else of its own.
    pub fn host_mut(&mut self) -> &mut H {
        self.coupling.was_edited = true;
        &mut self.host
    }

    /// The deformables.
    pub fn soft(&self) -> &SoftWorld {
        &self.soft
    }

    /// The deformables, to add to and change.
    pub fn soft_mut(&mut self) -> &mut SoftWorld {
        self.coupling.was_edited = true;
        &mut self.soft
    }

    /// Adds a plain rigid body to the host.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        self.host.add_body(def)
    }

    /// Removes a plain rigid body from the host.
    pub fn remove_body(&mut self, body: BodyId) -> Result<()> {
        self.host_mut().remove_body(body)
    }

    /// The limits in force.
    pub fn budgets(&self) -> Budgets {
        self.breakables.budgets
    }

    /// Changes the limits, from the next step on.
    pub fn set_budgets(&mut self, budgets: Budgets) -> Result<()> {
        budgets.validate()?;
        self.breakables.budgets = budgets;
        Ok(())
    }

    /// Makes room for this many more pieces now, so that the first big break does not have to.
    pub fn reserve(&mut self, pieces: usize) {
        self.breakables.reserve(pieces.min(MOST_RESERVED));
    }

    /// Moves everything by `-offset` metres, so that `offset` becomes the origin.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("origin offset", offset)?;
        self.host.shift_origin(offset)?;
        self.soft.shift_origin(offset)?;
        self.coupling.shift_origin(offset);
        self.handover.catch_up(&self.host);
        self.breakables.shift_origin(offset);
        self.fields.iter_mut().for_each(|field| field.transform.position -= offset);
        Ok(())
    }

    /// Whether nothing moves and nothing waits to break.
    pub fn is_at_rest(&self) -> bool {
        self.stats().awake_bodies == 0 && self.breakables.is_at_rest() && !self.handover.is_busy()
    }

    /// A fingerprint of where everything is and how it moves. Worlds that have not diverged give the same.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        let mut bodies = Vec::new();
        self.host.query_bounds(&Aabb::around(Vec3::ZERO, Vec3::splat(kke_core::limits::COORDINATE)), &mut bodies);
        bodies.sort_unstable();
        for state in bodies.into_iter().filter_map(|body| self.host.state(body.rigid()?).ok()) {
            hash.body(&state.transform, &state.velocity);
        }
        hash.bits(self.soft.state_hash());
        self.breakables.hash(&mut hash);
        hash.finish()
    }
}

/// How rigid bodies and deformables meet.
impl<H: RigidHost> Bridge<H> {
    /// The settings in force.
    pub fn coupling(&self) -> CouplingSettings {
        self.coupling.settings
    }

    /// Changes the settings, from the next step on.
    pub fn set_coupling(&mut self, settings: CouplingSettings) -> Result<()> {
        settings.validate()?;
        (self.coupling.settings, self.coupling.was_edited) = (settings, true);
        Ok(())
    }

    /// Keeps a body from being mirrored, or lets it be again: for a thing that the game has put in both worlds.
    pub fn set_mirrored(&mut self, body: BodyId, mirrored: bool) -> Result<()> {
        self.host.state(body)?;
        self.coupling.set_ignored(body, !mirrored);
        Ok(())
    }

    /// What the coupling did in the last step.
    pub fn coupling_stats(&self) -> CouplingStats {
        self.coupling.stats()
    }

    /// The fragment of a deformable that a body stands for, frozen in its last shape and placed where the
    /// body is. Draw it as before, with [`SoftBody::deform`].
    pub fn soft_rubble(&self, body: BodyId) -> Option<&SoftBody> {
        self.handover.rubble(body)
    }
}
