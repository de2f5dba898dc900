//! Loads that wait to be evaluated.

use crate::props::store::Store;
use crate::{Cause, PieceId, PieceState};
use kke_core::{AnyBody, Vec3};
use kke_fracture::damage::Load;

/// A collision that the host solved as if the piece had held, with what it takes to solve it again. In world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Collision {
    /// `None` for [`Damage`](crate::Damage), which has no body.
    pub striker: Option<AnyBody>,
    pub point: Vec3,
    /// Into the piece.
    pub normal: Vec3,
    /// The reduced mass at the point, in kg.
    pub mass: f32,
    pub speed: f32,
    /// What the piece received along the normal, in N·s.
    pub impulse: f32,
}

/// Where a load comes from, for the event of the break.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    pub cause: Cause,
    pub body: Option<AnyBody>,
    /// A unit vector in the piece's frame, or zero.
    pub direction: Vec3,
}

impl Source {
    /// As far as the load itself tells.
    fn of(load: &Load) -> Self {
        let (cause, direction) = match load {
            Load::Strike(strike) => (Cause::Damage, strike.travel),
            Load::Ram { direction, .. } => (Cause::Impact, *direction),
            Load::Blade(blade) => (Cause::Cut, blade.direction()),
            Load::Blast(_) | Load::Charge(_) => (Cause::Explosion, Vec3::ZERO),
            Load::Field { .. } => (Cause::Field, Vec3::ZERO),
            Load::Shatter(_) => (Cause::Shatter, Vec3::ZERO),
            _ => (Cause::Overload, Vec3::ZERO),
        };
        Self { cause, body: None, direction }
    }
}

/// A load on a piece, in the piece's frame.
#[derive(Clone, Debug)]
pub(crate) struct PendingLoad {
    pub piece: PieceId,
    pub load: Load,
    pub source: Source,
    /// Only in the step of the strike itself.
    pub collision: Option<Collision>,
    /// Whether it comes from a moving body that is not a piece.
    pub is_by_game: bool,
    pub steps_waited: u32,
    /// Whether what it does is decided, and only the look of that has been put off.
    pub is_detail: bool,
    /// It does not act before this simulated time, in seconds.
    pub due: f64,
}

impl PendingLoad {
    pub fn new(piece: PieceId, load: Load) -> Self {
        let source = Source::of(&load);
        Self { piece, load, source, collision: None, is_by_game: false, steps_waited: 0, is_detail: false, due: 0.0 }
    }

    /// The same, from a body.
    pub fn by(self, cause: Cause, body: impl Into<Option<AnyBody>>) -> Self {
        Self { source: Source { cause, body: body.into(), ..self.source }, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LoadQueue {
    pub loads: Vec<PendingLoad>,
}

impl LoadQueue {
    pub fn push(&mut self, piece: PieceId, load: Load) {
        self.loads.push(PendingLoad::new(piece, load));
    }

    /// Has a held piece evaluated under its weight alone.
    pub fn push_own_weight(&mut self, store: &Store, piece: PieceId) {
        let data = &store.pieces[piece];
        if data.state == PieceState::Held
            && data.fragment.has_bonds()
            && store.prop_of(piece).can_be_broken_by_contact()
        {
            self.push(piece, Load::Steady(Default::default()));
        }
    }
}
