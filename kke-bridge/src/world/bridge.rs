//! The bridge's parts, and what a game reads from it.

use crate::cloth::{Cloths, Stage};
use crate::coupling::{Coupling, Handover};
use crate::props::Props;
use crate::water::Waters;
use crate::{
    BondStress, BreakCommand, Budgets, CouplingSettings, CouplingStats, Debris, Event, Field, Piece, PieceId,
    PiecePose, PropId, Water, WaterId,
};
use kke_core::{
    Aabb, AnyBody, BodyDef, BodyId, ClothId, Groups, PhaseTimer, RayHit, Result, RigidHost, StateHash, Tie, Vec3, Wind,
    check,
};
use kke_fem::{Cloth, ClothDef, SoftBody, SoftWorld};
use kke_fracture::Kind;

/// The most pieces that one call makes room for.
const MOST_RESERVED: usize = 1 << 20;

/// A rigid engine, the breakables that live in it and the deformables that meet it, stepped as one.
///
/// Step, raycast and blast it through [`PhysicsWorld`](kke_core::PhysicsWorld). A clone is an exact snapshot that shares the assets.
#[derive(Clone, Debug)]
pub struct Bridge<H> {
    pub(crate) host: H,
    pub(crate) soft: SoftWorld,
    pub(crate) props: Props,
    pub(crate) coupling: Coupling,
    pub(crate) handover: Handover,
    pub(crate) waters: Waters,
    pub(crate) cloths: Cloths,
    pub(crate) fields: Vec<Field>,
    pub(crate) events: Vec<Event>,
    pub(crate) commands: Vec<BreakCommand>,
    /// The gravity that both engines had after the last step.
    pub(crate) gravity: Vec3,
    /// The host's count of its steps, when it was last in step with the bridge.
    pub(crate) host_steps: Option<u64>,
    pub(crate) timer: PhaseTimer,
}

/// The world and its parts.
impl<H: RigidHost> Bridge<H> {
    /// A world around a rigid engine, which may hold bodies already. From now on step the bridge, not the engine.
    pub fn new(host: H) -> Self {
        let (mut soft, gravity, host_steps) = (SoftWorld::default(), host.gravity(), host.step_count());
        // The first step refuses a gravity that is not finite.
        soft.set_gravity(gravity).ok();
        let (props, coupling, handover, waters, cloths, fields, events, commands, timer) = Default::default();
        Self {
            host,
            soft,
            props,
            coupling,
            handover,
            waters,
            cloths,
            fields,
            events,
            commands,
            gravity,
            host_steps,
            timer,
        }
    }

    /// The rigid engine.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The rigid engine, for joints, characters and anything else of its own.
    ///
    /// Do not step it: the next step of the bridge would be refused.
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
        self.props.store.budgets
    }

    /// Changes the limits, from the next step on.
    pub fn set_budgets(&mut self, budgets: Budgets) -> Result<()> {
        budgets.validate()?;
        self.props.store.budgets = budgets;
        Ok(())
    }

    /// Makes room for this many more pieces now, so that the first big break does not have to.
    pub fn reserve(&mut self, pieces: usize) {
        self.props.store.reserve(pieces.min(MOST_RESERVED));
    }

    /// Moves everything by `-offset` metres, so that `offset` becomes the origin.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("origin offset", offset)?;
        self.host.shift_origin(offset)?;
        self.soft.shift_origin(offset)?;
        self.coupling.rests.shift_origin(offset);
        self.handover.catch_up(&self.host);
        self.props.store.shift_origin(offset);
        let shifted = |bounds: Aabb| Aabb::new(bounds.min - offset, bounds.max - offset);
        self.waters.volumes.iter_mut().for_each(|(_, water)| water.bounds = shifted(water.bounds));
        self.cloths.all.iter_mut().for_each(|(_, hung)| hung.cloth.shift_origin(offset));
        self.fields.iter_mut().for_each(|field| field.transform.position -= offset);
        Ok(())
    }

    /// Whether nothing moves and nothing waits to break.
    pub fn is_at_rest(&self) -> bool {
        kke_core::stats_all(&[&self.host, &self.soft]).awake_bodies == 0
            && self.cloths.awake_count() == 0
            && self.props.is_at_rest()
            && !self.handover.is_busy()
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
        self.props.store.hash(&mut hash);
        self.cloths.all.iter().for_each(|(_, hung)| hung.cloth.add_to_hash(&mut hash));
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

/// Water.
impl<H: RigidHost> Bridge<H> {
    /// Adds a volume of water, in which bodies, pieces and deformables float or sink.
    pub fn add_water(&mut self, water: &Water) -> Result<WaterId> {
        water.validate()?;
        self.disturb(water)?;
        Ok(self.waters.volumes.insert(*water))
    }

    /// Changes a volume of water, as for a tide or a flood, and wakes what is in it.
    pub fn set_water(&mut self, id: WaterId, water: &Water) -> Result<()> {
        water.validate()?;
        let old = std::mem::replace(self.waters.volumes.get_mut(id)?, *water);
        let both = water.with_bounds(water.bounds.union(&old.bounds));
        if old == *water { Ok(()) } else { self.disturb(&both) }
    }

    /// Removes a volume of water, and wakes what was in it.
    pub fn remove_water(&mut self, id: WaterId) -> Result<()> {
        let old = self.waters.volumes.remove(id)?;
        self.disturb(&old)
    }

    /// One volume of water.
    pub fn water(&self, id: WaterId) -> Result<&Water> {
        self.waters.volumes.get(id)
    }

    /// The water that a point is in, and how many metres under its level: for swimming, splashes and sound.
    pub fn water_at(&self, point: impl Into<Vec3>) -> Option<(WaterId, f32)> {
        let (point, up) = (point.into(), (-self.host.gravity()).normalize_or(Vec3::Y));
        self.waters.around(&Aabb::new(point, point), Groups::ALL, up).map(|(id, water)| (id, water.depth(point, up)))
    }

    fn disturb(&mut self, water: &Water) -> Result<()> {
        self.cloths.wake_within(&water.bounds);
        Waters::disturb(&mut self.host, &mut self.soft, &mut self.props.store, water)
    }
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

/// Reading the results.
impl<H: RigidHost> Bridge<H> {
    /// What happened in the last step, and in the calls since the step before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Everything there is to draw of the breakables, debris included.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.props.store.pieces.iter().filter_map(|(piece, _)| self.piece(piece).ok())
    }

    /// One piece.
    pub fn piece(&self, piece: PieceId) -> Result<Piece<'_>> {
        self.props.store.view(&self.host, piece)
    }

    /// The piece that a body stands for, if it is one.
    pub fn piece_of(&self, body: impl Into<AnyBody>) -> Option<PieceId> {
        let body = body.into();
        body.rigid().map_or_else(|| self.props.flexing.piece_of(body.soft()?), |body| self.props.store.piece_of(body))
    }

    /// What a ray hit, if it was a breakable.
    pub fn piece_hit(&self, hit: &RayHit) -> Option<PieceHit> {
        let piece = self.piece(self.piece_of(hit.body)?).ok()?;
        let kind = piece.data.kind_at(piece.transform().local_point(hit.point));
        Some(PieceHit { prop: piece.prop(), piece: piece.id(), kind, user_data: piece.user_data() })
    }

    /// Replaces `poses` by those of the pieces that the last step moved or added.
    pub fn moved_poses(&self, poses: &mut Vec<PiecePose>) {
        let added = self.events.iter().filter_map(|event| match *event {
            Event::PieceAdded(piece) | Event::PieceRetired(piece) => Some(piece),
            _ => None,
        });
        let pieces = self.props.store.moved_pieces().chain(added).filter_map(|piece| self.piece(piece).ok());
        poses.clear();
        poses.extend(pieces.map(|piece| piece.pose()));
        poses.sort_unstable_by_key(|pose| pose.piece);
        poses.dedup_by_key(|pose| pose.piece);
    }

    /// The pieces that are bending and moved in the last step. Refresh their vertices with [`flexed_mesh`](Self::flexed_mesh).
    pub fn flexed_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.props.flexing.moved()
    }

    /// Replaces the lists by the positions and normals of a piece's mesh as it is bent now, in the piece's frame.
    pub fn flexed_mesh(&self, piece: PieceId, positions: &mut Vec<Vec3>, normals: &mut Vec<Vec3>) -> Result<()> {
        let mesh = self.props.store.pieces.get(piece)?.mesh();
        mesh.positions().clone_into(positions);
        mesh.normals().clone_into(normals);
        self.props.flexing.deform(&self.soft, piece, positions, normals)
    }

    /// The pieces that are particles.
    pub fn debris(&self) -> &[Debris] {
        self.props.store.debris.particles()
    }

    /// Appends the stress in each bond of each prop, and in each joint of a structure, in world space. `dt` is the length
    /// of the last step. It solves every prop afresh, so it is for a debug view.
    pub fn bond_stresses(&self, dt: f32, found: &mut Vec<BondStress>) -> Result<()> {
        check::positive("dt", dt)?;
        self.props.bond_stresses(&self.host, dt, found);
        Ok(())
    }
}

/// Cloth and the wind.
impl<H: RigidHost> Bridge<H> {
    /// Adds a cloth, with its ties.
    pub fn add_cloth(&mut self, def: &ClothDef) -> Result<ClothId> {
        let (cloths, stage) = self.cloth_stage();
        cloths.add(stage, def)
    }

    /// Removes a cloth, and wakes what it held.
    pub fn remove_cloth(&mut self, cloth: ClothId) -> Result<()> {
        let (cloths, stage) = self.cloth_stage();
        cloths.remove(stage, cloth)
    }

    /// Every cloth.
    pub fn cloths(&self) -> impl Iterator<Item = ClothId> {
        self.cloths.all.iter().map(|(id, _)| id)
    }

    /// A cloth, with its mesh and where that is.
    pub fn cloth(&self, cloth: ClothId) -> Result<&Cloth> {
        self.cloths.all.get(cloth).map(|hung| &hung.cloth)
    }

    /// A cloth, to push or to give its skin. Tie, untie and cut it through the world, which keeps ties with their pieces.
    pub fn cloth_mut(&mut self, cloth: ClothId) -> Result<&mut Cloth> {
        self.cloths.all.get_mut(cloth).map(|hung| &mut hung.cloth)
    }

    /// Whether a cloth is asleep, and so need not be drawn again.
    pub fn is_cloth_asleep(&self, cloth: ClothId) -> Result<bool> {
        self.cloths.all.get(cloth).map(|hung| hung.is_asleep())
    }

    /// Holds more of a cloth, where it is now.
    pub fn tie_cloth(&mut self, cloth: ClothId, tie: &Tie) -> Result<()> {
        let (cloths, stage) = self.cloth_stage();
        cloths.tie(stage, cloth, tie)
    }

    /// Lets go of a cloth's vertices that are held within bounds, and returns how many those were.
    pub fn untie_cloth(&mut self, cloth: ClothId, bounds: &Aabb) -> Result<usize> {
        let (cloths, stage) = self.cloth_stage();
        cloths.untie(stage, cloth, bounds)
    }

    /// The wind on cloth and ropes.
    pub fn wind(&self) -> Wind {
        self.cloths.wind
    }

    /// Changes that wind, and wakes them.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        wind.validate().and_then(|()| self.host.set_wind(wind)).map(|()| self.cloths.set_wind(wind))
    }

    pub(super) fn cloth_stage(&mut self) -> (&mut Cloths, Stage<'_>) {
        (&mut self.cloths, Stage { host: &mut self.host, soft: &mut self.soft, store: &mut self.props.store })
    }
}
