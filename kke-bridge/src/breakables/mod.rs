//! Props at run time: placed, loaded, broken, and cleared away.

mod assembly;
mod burst;
mod command;
mod continuum;
mod cracks;
mod debris;
mod dent;
mod fields;
mod flex;
mod fragment;
mod harm;
mod joining;
mod judge;
mod life;
mod load;
mod piece;
mod placing;
mod presser;
mod recoil;
mod recording;
mod rubble;
mod sense;
mod split;
mod stored;
mod structure;
mod trial;

pub use command::BreakCommand;
pub use debris::Debris;
pub use piece::{Piece, PieceId, PiecePose, PieceState};
pub use recording::Recording;

use crate::coupling::SoftPush;
use crate::{Budgets, Event, PropDef, PropId};
use continuum::Continuum;
use debris::DebrisField;
use fragment::Fragment;
use kke_core::{
    Aabb, Arena, BodyId, Contact, Limit, PhaseTimer, Result, RigidHost, SoftBodyId, StateHash, Transform, Vec3,
};
use kke_fem::SoftWorld;
use piece::PieceData;
use sense::Senses;
use std::sync::Arc;
use structure::Structure;
use trial::Case;

#[derive(Clone, Debug)]
struct Prop {
    def: PropDef,
    continuum: Arc<Continuum>,
    /// The prop as one piece. Instances with the same asset and anchors share this and the continuum.
    intact: Arc<Fragment>,
    armed: bool,
    piece_count: usize,
    /// How often it has been broken, so that each cut gets a seed of its own.
    breaks: u32,
    /// The serial of its next piece.
    next_serial: u32,
}

kke_core::store!(Prop { def, continuum, intact, armed, piece_count, breaks, next_serial } where Self::validate);

impl Prop {
    fn take_serial(&mut self) -> u32 {
        let next = self.next_serial.wrapping_add(1);
        std::mem::replace(&mut self.next_serial, next)
    }
}

/// Every prop and piece of one world. The bodies themselves are the host's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Breakables {
    pub budgets: Budgets,
    /// What has happened since the last step ended.
    pub events: Vec<Event>,
    pub commands: Vec<BreakCommand>,
    /// Whether only commands break things.
    pub is_commanded: bool,
    pub limits_reached: Vec<Limit>,
    pub lost: Vec<PropId>,
    /// Whether there is room for one more prop to flex.
    pub may_flex: bool,
    /// Impulses that deformables get back, because what they hit gave way.
    pub refunds: Vec<(SoftBodyId, Vec3)>,
    pub debris: DebrisField,
    props: Arena<PropId, Prop>,
    pieces: Arena<PieceId, PieceData>,
    /// By the index of the host's body.
    piece_of_body: Vec<Option<PieceId>>,
    /// What props share, for as long as one uses it.
    shared: Vec<(Arc<Continuum>, Arc<Fragment>)>,
    unarmed: Vec<PieceId>,
    structure: Structure,
    senses: Senses,
    /// Loads that wait to be judged.
    docket: Vec<Case>,
    flexing: Vec<flex::Flexing>,
    asked_to_flex: Vec<PieceId>,
    /// Deformables that have stood for pieces, and are yet to be removed.
    stiffened: Vec<SoftBodyId>,
    recorder: Option<recording::Recorder>,
    census: rubble::Census,
    /// The bodies that the last step moved.
    moved: Vec<BodyId>,
    /// The next piece to check for a body that the host no longer has.
    roll_call: usize,
    /// Simulated seconds.
    time: f64,
    /// The length of the last step, in seconds.
    dt: f32,
}

kke_core::store!(Breakables {
    budgets, events, commands, is_commanded, lost, may_flex, refunds, debris, props, pieces, piece_of_body, shared,
    unarmed, structure, docket, flexing, asked_to_flex, stiffened, recorder, census, moved, roll_call, time, dt;
    limits_reached, senses
} where Self::restore_lists);

impl Breakables {
    /// Answers the step that the two engines have just taken.
    pub fn step(
        &mut self,
        host: &mut dyn RigidHost,
        soft: &SoftWorld,
        pushes: &[SoftPush],
        dt: f32,
        timer: &mut PhaseTimer,
    ) {
        (self.time, self.dt) = (self.time + f64::from(dt), dt);
        self.limits_reached.clear();
        self.follow_bodies(host);
        self.arm_settled(host);
        self.sense_loads(presser::Surroundings { host, soft }, pushes, dt);
        timer.lap("loads");
        self.try_cases(host);
        timer.lap("breaks");
        if !self.is_commanded {
            self.check_supports(host);
        }
        timer.lap("structures");
        self.keep_rubble_budget(host);
        self.step_debris(host, dt);
        self.record_frame(host);
        timer.lap("rubble");
    }

    /// The contacts of the last step, and the bodies that it moved.
    pub fn last_step(&self) -> (&[Contact], &[BodyId]) {
        (&self.senses.contacts, &self.moved)
    }

    pub fn is_at_rest(&self) -> bool {
        self.docket.is_empty() && (self.is_commanded || !self.structure.is_busy()) && self.debris.flying() == 0
    }

    pub fn hash(&self, hash: &mut StateHash) {
        for (piece, PieceData { fragment, .. }) in self.pieces.iter() {
            hash.bits(piece.to_bits());
            hash.word(fragment.assembly.bonds.len() as u32);
            hash.floats(&[fragment.mass.mass]);
        }
        hash.floats(bytemuck::cast_slice(self.debris.particles()));
    }

    /// The piece that a body of the host stands for.
    pub fn piece_of(&self, body: BodyId) -> Option<PieceId> {
        let piece = (*self.piece_of_body.get(body.index())?)?;
        (self.pieces.get(piece).ok()?.body == Some(body)).then_some(piece)
    }

    pub fn piece<'a>(&'a self, host: &dyn RigidHost, id: PieceId) -> Result<Piece<'a>> {
        let data = self.pieces.get(id)?;
        let transform = match data.body {
            Some(body) => host.state(body)?.transform,
            None => self.debris.transform(id, data.fragment.mass.center),
        };
        Ok(Piece { id, data, transform, user_data: self.props[data.prop].def.user_data })
    }

    pub fn piece_ids(&self) -> impl Iterator<Item = PieceId> {
        self.pieces.iter().map(|(id, _)| id)
    }

    pub fn prop_ids(&self) -> impl Iterator<Item = PropId> {
        self.props.iter().map(|(id, _)| id)
    }

    pub fn prop_def(&self, prop: PropId) -> Result<&PropDef> {
        Ok(&self.props.get(prop)?.def)
    }

    pub fn set_invulnerable(&mut self, prop: PropId, invulnerable: bool) -> Result<()> {
        self.props.get_mut(prop)?.def.invulnerable = invulnerable;
        Ok(())
    }

    /// The pieces that the last step moved.
    pub fn moved_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.moved.iter().filter_map(|&body| self.piece_of(body)).chain(self.debris.moved())
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.props.iter_mut().for_each(|(_, prop)| prop.def.transform.position -= offset);
        self.budgets.viewer = self.budgets.viewer.map(|viewer| viewer - offset);
        self.debris.shift(-offset);
    }

    pub fn reserve(&mut self, pieces: usize) {
        self.pieces.reserve(pieces);
        self.piece_of_body.reserve(pieces);
        self.moved.reserve(pieces);
        self.events.reserve(pieces);
        self.debris.reserve(pieces.min(self.budgets.debris));
    }

    /// Where a piece's body is; `None` for debris, and if the host has lost the body.
    fn frame(&self, host: &dyn RigidHost, piece: PieceId) -> Option<Transform> {
        Some(host.state(self.pieces.get(piece).ok()?.body?).ok()?.transform)
    }

    /// The pieces whose bodies' bounds touch `bounds`, in the order of their handles.
    fn pieces_in(&self, host: &dyn RigidHost, bounds: &Aabb) -> Vec<PieceId> {
        let mut bodies = Vec::new();
        host.query_bounds(bounds, &mut bodies);
        let mut pieces: Vec<_> = bodies.into_iter().filter_map(|body| self.piece_of(body.rigid()?)).collect();
        pieces.sort_unstable();
        pieces
    }

    fn reach_limit(&mut self, limit: Limit) {
        if !self.limits_reached.contains(&limit) {
            self.limits_reached.push(limit);
        }
    }
}
