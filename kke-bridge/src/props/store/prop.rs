//! One instance of an asset.

use super::model::PropModel;
use crate::{PieceId, PropDef};
use kke_fracture::damage::{Fragment, Outcome};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Prop {
    pub def: PropDef,
    /// Its asset is that of `def`, at the prop's scale.
    pub model: Arc<PropModel>,
    /// The prop as one piece. Instances with the same asset and anchors share this and the model.
    pub intact: Arc<Fragment>,
    /// Whether contacts can break it yet.
    pub is_armed: bool,
    /// In the order of their indices.
    pub pieces: SmallVec<[PieceId; 2]>,
    /// How often it has been broken, so that each cut gets a seed of its own.
    pub breaks: u32,
    /// The serial of its next piece.
    pub next_serial: u32,
    /// All that has happened to it, for a world that joins late. `None` if it came broken from a file that held none.
    pub history: Option<Vec<Arc<PastBreak>>>,
}

/// A break command without the motion that it gave.
#[derive(Debug, PartialEq)]
pub(crate) struct PastBreak {
    pub serial: u32,
    pub next_serial: u32,
    pub outcome: Outcome,
    /// Whether the piece only lost its support.
    pub is_fall: bool,
}

/// How damaged a prop is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropDamage {
    /// The share of its mass that is still in one piece: 1 until something comes off, and 0 once it is gone.
    pub intact_share: f32,
    /// How many pieces it is in, debris included.
    pub pieces: usize,
    /// How often it or a piece of it has been broken, cracked, holed, dented or cut.
    pub breaks: u32,
    /// The furthest that one hit has dented or bent any of those pieces, in metres.
    pub dent: f32,
}

impl Prop {
    /// One that has no piece yet.
    pub fn new(def: PropDef, model: Arc<PropModel>, intact: Arc<Fragment>) -> Self {
        Self { def, model, intact, is_armed: false, pieces: SmallVec::new(), breaks: 0, next_serial: 0, history: None }
    }

    pub fn take_serial(&mut self) -> u32 {
        let next = self.next_serial.wrapping_add(1);
        std::mem::replace(&mut self.next_serial, next)
    }

    pub fn can_be_broken_by_contact(&self) -> bool {
        self.is_armed && !self.def.invulnerable
    }
}
