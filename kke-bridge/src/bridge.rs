//! One world: a rigid engine, with breakables and deformables on top of it.

use crate::breakables::Breakables;
use crate::coupling::Coupling;
use crate::handover::{Engines, Handover};
use crate::{
    Budgets, CouplingSettings, CouplingStats, Damage, Debris, Event, Field, JoinDef, Piece, PieceId, PiecePose,
    PropDef, PropId, Recording,
};
use kke_core::{
    Aabb, AnyBody, Blast, BodyDef, BodyId, Motion, PhaseTimer, PhysicsWorld, Ray, RayHit, Result, RigidHost, StateHash,
    Stats, Transform, Vec3, Velocity, check,
};
use kke_fem::{SoftBody, SoftWorld};
use kke_fracture::Kind;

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
    timer: PhaseTimer,
}

/// The prop, piece and material that a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceHit {
    /// The prop.
    pub prop: PropId,
    /// The piece.
    pub piece: PieceId,
    /// What it is made of at that spot.
    pub kind: Kind,
    /// The prop's user data.
    pub user_data: u64,
}

impl<H: RigidHost> PhysicsWorld for Bridge<H> {
    fn step(&mut self, dt: f32) -> Result<()> {
        check::time_step(dt)?;
        if dt == 0.0 {
            return Ok(());
        }
        self.timer.start();
        self.apply_fields(dt);
        self.timer.lap("fields");
        self.step_deformables(dt)?;
        self.host.step(dt)?;
        self.timer.skip();
        self.breakables.step(&mut self.host, &self.soft, &self.coupling.pushes, dt, &mut self.timer);
        self.change_states();
        self.timer.lap("coupling");
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.breakables.events);
        Ok(())
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        kke_core::raycast_all(&[&self.host, &self.soft], ray).map(|(_, hit)| hit)
    }

    /// Bodies are pushed at once, and what the blast breaks comes apart in the next step.
    fn blast(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        self.breakables.load_by_blast(&mut self.host, blast, &|_| true);
        kke_core::blast_all(&mut [&mut self.host, &mut self.soft], blast)
    }

    fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        kke_core::query_bounds_all(&[&self.host, &self.soft], bounds, found);
    }

    fn stats(&self) -> Stats {
        let mut stats = kke_core::stats_all(&[&self.host, &self.soft]);
        stats.limits_reached.extend(&self.breakables.limits_reached);
        stats.phases.extend(self.timer.phases());
        stats
    }

    fn set_timings(&mut self, enabled: bool) {
        self.host.set_timings(enabled);
        self.soft.set_timings(enabled);
        self.timer.set_enabled(enabled);
    }
}

/// The phases of a step.
impl<H: RigidHost> Bridge<H> {
    fn apply_fields(&mut self, dt: f32) {
        for field in self.fields.drain(..) {
            self.breakables.apply_field(&mut self.host, &field, dt);
            field.push_deformables(&mut self.soft, dt);
        }
    }

    fn step_deformables(&mut self, dt: f32) -> Result<()> {
        self.breakables.drop_stiffened(&mut self.soft);
        self.coupling.was_edited |= !self.events.is_empty() || !self.breakables.events.is_empty();
        if self.coupling.was_edited {
            self.handover.catch_up(&self.host);
        }
        if self.soft.settings().gravity != self.host.gravity() {
            self.soft.set_gravity(self.host.gravity())?;
        }
        self.coupling.mirror(&mut self.host, &mut self.soft, dt);
        self.timer.lap("coupling");
        self.soft.step(dt)?;
        self.timer.skip();
        self.coupling.push_back(&mut self.host, &self.soft, dt);
        self.timer.lap("coupling");
        Ok(())
    }

    /// Props that bend turn deformable, and small fragments of deformables turn rigid.
    fn change_states(&mut self) {
        for (id, impulse) in self.breakables.refunds.drain(..) {
            self.soft.body(id).map(SoftBody::mass).and_then(|mass| self.soft.add_velocity(id, impulse / mass)).ok();
        }
        let settings = self.coupling.settings;
        let most_awake = if settings.enabled { settings.awake_deformables } else { 0 };
        self.breakables.flex(&mut self.host, &mut self.soft, most_awake);
        self.breakables.may_flex = self.soft.awake_bodies().len() < most_awake;

        let mut events = std::mem::take(&mut self.breakables.events);
        let (contacts, moved) = self.breakables.last_step();
        let mut engines = Engines { host: &mut self.host, soft: &mut self.soft, events: &mut events };
        self.handover.step(&mut engines, contacts, moved, &settings, self.breakables.budgets.rubble);
        self.breakables.events = events;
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

/// The world and its parts.
impl<H: RigidHost> Bridge<H> {
    /// A world around a rigid engine, which may hold bodies already. From now on step the bridge, not the engine.
    pub fn new(host: H) -> Self {
        let soft = SoftWorld::default();
        let (breakables, coupling, handover, fields, events, timer) = Default::default();
        Self { host, soft, breakables, coupling, handover, fields, events, timer }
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
        self.breakables.reserve(pieces.min(Self::MOST_RESERVED));
    }

    const MOST_RESERVED: usize = 1 << 20;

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

/// The life of props.
impl<H: RigidHost> Bridge<H> {
    /// Places a breakable. It starts as one piece.
    pub fn add_prop(&mut self, def: &PropDef) -> Result<PropId> {
        self.breakables.spawn(&mut self.host, def)
    }

    /// Removes props with all their pieces. Many at once cost little more than one.
    pub fn remove_props(&mut self, props: &[PropId]) -> Result<()> {
        self.breakables.remove(&mut self.host, props)
    }

    /// Removes every prop.
    pub fn clear_props(&mut self) {
        let props: Vec<_> = self.props().collect();
        self.remove_props(&props).expect("the handles were just listed");
    }

    /// Puts a prop back, whole, where it was first placed. It is not joined to any other.
    pub fn restore_prop(&mut self, prop: PropId) -> Result<()> {
        self.breakables.restore(&mut self.host, prop)
    }

    /// Every prop, the lost ones included.
    pub fn props(&self) -> impl Iterator<Item = PropId> {
        self.breakables.prop_ids()
    }

    /// How a prop was placed.
    pub fn prop(&self, prop: PropId) -> Result<&PropDef> {
        self.breakables.prop_def(prop)
    }

    /// The props whose last piece fell out of the world or was taken from the host, until they are restored or removed.
    pub fn lost_props(&self) -> &[PropId] {
        &self.breakables.lost
    }

    /// Bonds props wherever they touch, into a structure that stands for as long as it has a path to an anchor.
    ///
    /// Returns how many joints were made.
    pub fn join_props(&mut self, props: &[PropId], def: &JoinDef) -> Result<usize> {
        self.breakables.join(&mut self.host, props, def)
    }
}

/// A designer's control.
impl<H: RigidHost> Bridge<H> {
    /// Hits a piece now, and says whether it gave.
    pub fn damage(&mut self, piece: PieceId, damage: &Damage) -> Result<bool> {
        self.breakables.damage(&mut self.host, piece, damage)
    }

    /// Takes a prop apart into all its chunks now, with no push.
    pub fn shatter(&mut self, prop: PropId) -> Result<()> {
        self.breakables.shatter(&mut self.host, prop)
    }

    /// Shields a prop and its pieces from harm, or stops doing so.
    pub fn set_invulnerable(&mut self, prop: PropId, invulnerable: bool) -> Result<()> {
        self.breakables.set_invulnerable(prop, invulnerable)
    }

    /// Has a field act at the start of the next step.
    pub fn apply_field(&mut self, field: &Field) -> Result<()> {
        field.validate()?;
        self.fields.push(field.clone());
        Ok(())
    }

    /// As [`blast`](PhysicsWorld::blast), but static and kinematic bodies shield what is behind them.
    pub fn blast_occluded(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        let mut exposed = Vec::new();
        self.host.query_bounds(&Aabb::around(blast.center, Vec3::splat(blast.radius)), &mut exposed);
        exposed.retain(|body| body.rigid().is_some_and(|body| crate::occlusion::is_exposed(&self.host, body, blast)));
        exposed.sort_unstable();
        self.breakables
            .load_by_blast(&mut self.host, blast, &|body| exposed.binary_search(&AnyBody::Rigid(body)).is_ok());
        let mut pushed = 0;
        for body in exposed.into_iter().filter_map(AnyBody::rigid) {
            let state = self.host.state(body)?;
            let center = state.transform.point(self.host.mass(body)?.center);
            if let Some(kick) = blast.kick(center, self.host.gravity()).filter(|_| state.motion == Motion::Dynamic) {
                self.host.set_velocity(body, Velocity::new(state.velocity.linear + kick, state.velocity.angular))?;
                pushed += 1;
            }
        }
        let mut deformables = Vec::new();
        self.soft.query_bounds(&Aabb::around(blast.center, Vec3::splat(blast.radius)), &mut deformables);
        for id in deformables.into_iter().filter_map(AnyBody::soft) {
            let body = self.soft.body(id)?;
            if blast.groups.meets(body.groups())
                && crate::occlusion::is_clear(&self.host, blast, body.bounds().center(), AnyBody::Soft(id))
            {
                pushed += usize::from(self.soft.blast_body(id, blast)?);
            }
        }
        Ok(pushed)
    }
}

/// Reading the results.
impl<H: RigidHost> Bridge<H> {
    /// What happened in the last step, and in the calls since the step before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Everything there is to draw of the breakables, debris included.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.breakables.piece_ids().filter_map(|piece| self.piece(piece).ok())
    }

    /// One piece.
    pub fn piece(&self, piece: PieceId) -> Result<Piece<'_>> {
        self.breakables.piece(&self.host, piece)
    }

    /// The piece that a body stands for, if it is one.
    pub fn piece_of(&self, body: AnyBody) -> Option<PieceId> {
        body.rigid().map_or_else(|| self.breakables.piece_of_soft(body.soft()?), |body| self.breakables.piece_of(body))
    }

    /// What a ray hit, if it was a breakable.
    pub fn piece_hit(&self, hit: &RayHit) -> Option<PieceHit> {
        let piece = self.piece(self.piece_of(hit.body)?).ok()?;
        let kind = self.breakables.kind_at(&self.host, piece.id(), hit.point)?;
        Some(PieceHit { prop: piece.prop(), piece: piece.id(), kind, user_data: piece.user_data() })
    }

    /// Replaces `poses` by those of the pieces that the last step moved or added.
    pub fn moved_poses(&self, poses: &mut Vec<PiecePose>) {
        let added = self.events.iter().filter_map(|event| match *event {
            Event::PieceAdded(piece) | Event::PieceRetired(piece) => Some(piece),
            _ => None,
        });
        let pieces = self.breakables.moved_pieces().chain(added).filter_map(|piece| self.piece(piece).ok());
        poses.clear();
        poses.extend(pieces.map(|piece| PiecePose::new(piece.id().index() as u32, &piece.transform())));
        poses.sort_unstable_by_key(|pose| pose.piece);
        poses.dedup_by_key(|pose| pose.piece);
    }

    /// The pieces that are bending and moved in the last step. Refresh their vertices with [`flexed_mesh`](Self::flexed_mesh).
    pub fn flexed_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.breakables.flexed_pieces()
    }

    /// Replaces the lists by the positions and normals of a piece's mesh as it is bent now, in the piece's frame.
    pub fn flexed_mesh(&self, piece: PieceId, positions: &mut Vec<Vec3>, normals: &mut Vec<Vec3>) -> Result<()> {
        self.breakables.flexed_mesh(&self.soft, piece, positions, normals)
    }

    /// The pieces that are particles.
    pub fn debris(&self) -> &[Debris] {
        self.breakables.debris.particles()
    }
}

/// Cached destruction.
impl<H: RigidHost> Bridge<H> {
    /// Starts to record these props after every step, in place of any recording under way.
    pub fn record(&mut self, props: &[PropId]) -> Result<()> {
        self.breakables.record(&self.host, props)
    }

    /// Ends the recording under way, and hands it over.
    pub fn finish_recording(&mut self) -> Option<Recording> {
        self.breakables.finish_recording()
    }

    /// Brings a recording to life as it is at `time` seconds, moved by `placement`, with each piece at its speed.
    pub fn resume(&mut self, recording: &Recording, time: f32, placement: impl Into<Transform>) -> Result<Vec<PropId>> {
        self.breakables.resume(&mut self.host, recording, time, placement.into())
    }
}
