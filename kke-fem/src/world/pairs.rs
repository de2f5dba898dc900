//! The pairs of things that act on each other, with what is kept for each from step to step.

use super::attachments::{Attachment, End};
use super::compliance::Compliance;
use super::ids::{AttachmentId, ObjectId};
use crate::collision::{ContactPoint, ShapeSearch};
use crate::scratch::Scratch;
use crate::solver::{Constraint, HasConstraint};
use kke_core::Transform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PairType {
    Contact,
    Attachment(AttachmentId),
    Support,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PairKey {
    /// In a contact the first is a body.
    pub objects: [ObjectId; 2],
    pub pair_type: PairType,
}

impl PairKey {
    pub fn attachment(id: AttachmentId, attachment: &Attachment) -> Self {
        Self { objects: attachment.ends.each_ref().map(End::object), pair_type: PairType::Attachment(id) }
    }

    pub fn contact(a: ObjectId, b: ObjectId) -> Self {
        Self { objects: [a.min(b), a.max(b)], pair_type: PairType::Contact }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub key: PairKey,
    /// Boxed, since pairs are moved about in every step.
    pub state: Box<(Constraint, ContactCache)>,
}

impl HasConstraint for Pair {
    fn constraint(&self) -> &Constraint {
        &self.state.0
    }

    fn constraint_mut(&mut self) -> &mut Constraint {
        &mut self.state.0
    }
}

/// How things stood when a pair's contacts were last found, to tell when they must be found again.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactCache {
    /// The first side, seen from the second.
    pub place: Transform,
    /// How far the search reached, in metres. Zero before the first.
    pub margin: f32,
    /// How far the two have deformed since, at most.
    pub deformed: f32,
    pub older: Scratch<Vec<ContactPoint>>,
    pub shape_search: ShapeSearch,
    pub weld: Scratch<Compliance>,
}

impl ContactCache {
    /// Has the next step search afresh, with no memory of where the two were.
    pub fn reset(&mut self) {
        (self.margin, self.weld) = Default::default();
        self.shape_search.clear.clear();
    }
}
