//! Everything that is in a world.

use super::attachments::{Attachment, Holder};
use super::bodies::Bodies;
use super::ids::{AttachmentId, IslandId, ObjectId};
use super::pairs::{Pair, PairKey};
use super::shapes::Shapes;
use kke_core::{Arena, SoftBodyId};

/// Things that went to sleep together, and that wake together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    /// Sorted.
    pub members: Vec<ObjectId>,
    /// Kept so that it wakes with the impulses that held it up.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub bodies: Bodies,
    pub shapes: Shapes,
    pub attachments: Arena<AttachmentId, Attachment>,
    /// Those that the last step looked at, and those of islands that have woken since.
    pub pairs: Vec<Pair>,
    pub islands: Arena<IslandId, Island>,
    /// Contacts that are never looked for. Sorted.
    pub unmet: Vec<PairKey>,
}

impl Scene {
    pub fn contains(&self, object: ObjectId) -> bool {
        match object {
            ObjectId::Body(id) => self.bodies.slots.contains(id),
            ObjectId::Shape(id) => self.shapes.entries.contains(id),
            ObjectId::Ground => true,
        }
    }

    pub fn island_of(&self, object: ObjectId) -> Option<IslandId> {
        match object {
            ObjectId::Body(id) => self.bodies[id].island,
            ObjectId::Shape(id) => self.shapes.entries[id].island,
            ObjectId::Ground => None,
        }
    }

    /// The ground keeps no list.
    pub fn attachments_of(&mut self, object: ObjectId) -> Option<&mut Vec<AttachmentId>> {
        match object {
            ObjectId::Body(id) => Some(&mut self.bodies[id].attachments),
            ObjectId::Shape(id) => Some(&mut self.shapes.entries[id].attachments),
            ObjectId::Ground => None,
        }
    }

    /// Keeps something that was put in a new place from being taken to have travelled there, through what lies between.
    pub fn note_teleport(&mut self, object: ObjectId) {
        self.pairs.iter_mut().filter(|pair| pair.key.objects.contains(&object)).for_each(|pair| pair.state.1.reset());
    }

    pub fn set_unmet_pairs(&mut self, pairs: impl Iterator<Item = (SoftBodyId, Holder)>) {
        let object = |other| match other {
            Holder::World => ObjectId::Ground,
            Holder::Body(id) => ObjectId::Body(id),
            Holder::Shape(id) => ObjectId::Shape(id),
        };
        self.unmet.clear();
        self.unmet.extend(pairs.map(|(body, other)| PairKey::contact(ObjectId::Body(body), object(other))));
        self.unmet.sort_unstable();
    }

    /// Drops the contacts of something whose shape has changed.
    pub fn forget_pairs(&mut self, object: ObjectId) {
        self.pairs.retain(|pair| !pair.key.objects.contains(&object));
    }
}
