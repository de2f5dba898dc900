//! A point of contact, and the key by which it is recognised in the next step.

use crate::solid::MaterialPoint;
use kke_core::Vec3;

/// One side of a contact.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    /// A point that moves with a frame, and deforms nothing.
    Rigid(Vec3),
    Soft(MaterialPoint),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPoint {
    /// Names the features, so that the impulse can be carried over when they are found again.
    pub key: u64,
    pub anchors: [Anchor; 2],
    /// In the frame of the second side, and pointing out of it.
    pub normal: Vec3,
    /// What the first side got in the last step, in world axes.
    pub impulse: Vec3,
}

impl ContactPoint {
    pub fn new(key: u64, anchors: [Anchor; 2], normal: Vec3) -> Self {
        Self { key, anchors, normal, impulse: Vec3::ZERO }
    }
}

/// Which features make a contact: a vertex of the first side, one of the second, an edge of each, or the whole of each.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    Vertex,
    OtherVertex,
    Edge,
    Tangle,
}

impl Feature {
    /// Contacts are solved in the order of their keys. Gauss-Seidel converges badly if neighbours follow each other,
    /// so the first feature's number is scrambled by Fibonacci hashing.
    pub fn key(self, own: u32, other: u32) -> u64 {
        let spread = own.wrapping_mul(0x278d_de6d) & ((1 << 30) - 1);
        (self as u64) << 62 | u64::from(spread) << 32 | u64::from(other)
    }
}

/// Has `find` fill the list anew. Contacts that are found again keep their impulses.
pub(crate) fn replace_points(
    contacts: &mut Vec<ContactPoint>,
    older: &mut Vec<ContactPoint>,
    find: impl FnOnce(&mut Vec<ContactPoint>),
) {
    std::mem::swap(contacts, older);
    contacts.clear();
    find(contacts);
    contacts.sort_unstable_by_key(|contact| contact.key);
    let mut older = older.iter().peekable();
    for contact in contacts {
        while older.next_if(|old| old.key < contact.key).is_some() {}
        contact.impulse = older.next_if(|old| old.key == contact.key).map_or(Vec3::ZERO, |old| old.impulse);
    }
}
