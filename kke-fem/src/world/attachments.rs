//! Tying a point of a body to the world, to a shape or to another body.

use super::joint::Joint;
use super::pairs::{Bond, PairKey, Party};
use super::{ShapeId, SoftWorld};
use crate::SoftBody;
use crate::collision::Anchor;
use crate::solid::Site;
use kke_core::{Error, Result, SoftBodyId, Vec3, check};

kke_core::handle!(
    /// Names an attachment in a [`SoftWorld`].
    AttachmentId,
    "attachment"
);

/// What a body is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// A fixed point.
    World,
    /// Another deformable.
    Body(SoftBodyId),
    /// An outside shape.
    Shape(ShapeId),
}

/// A ball joint between the material of a body and a holder. Three that are not in line make a weld.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttachmentDef {
    /// The body that is held.
    pub body: SoftBodyId,
    /// What holds it.
    pub holder: Holder,
    /// In world space, in metres. Each body is taken by its material nearest to here.
    pub point: Vec3,
    /// The force at which it lets go, in N. Default: it never does.
    pub strength: f32,
    /// Whether the two still collide. Default: no.
    pub collides: bool,
}

impl AttachmentDef {
    /// Joins the two where they are now.
    pub fn new(body: SoftBodyId, holder: Holder, point: impl Into<Vec3>) -> Self {
        Self { body, holder, point: point.into(), strength: f32::INFINITY, collides: false }
    }

    kke_core::setters! {
        with_strength => strength: f32,
        with_collides => collides: bool,
    }
}

/// One end of an attachment.
#[derive(Clone, Copy, Debug)]
pub(super) enum End {
    /// The tet is numbered as in the unbroken asset, so that the end can follow it into a fragment.
    Soft {
        body: SoftBodyId,
        tet: u32,
        weights: [f32; 4],
    },
    /// A point of a body's frame, from its centre of mass.
    Frame {
        body: SoftBodyId,
        point: Vec3,
    },
    Shape {
        shape: ShapeId,
        point: Vec3,
    },
    World(Vec3),
}

kke_core::store!(enum End {
    0 => Soft { body, tet, weights }, 1 => Frame { body, point }, 2 => Shape { shape, point }, 3 => World(a)
});

impl End {
    pub fn party(&self) -> Party {
        match *self {
            Self::Soft { body, .. } | Self::Frame { body, .. } => Party::Body(body),
            Self::Shape { shape, .. } => Party::Shape(shape),
            Self::World(_) => Party::Ground,
        }
    }

    pub fn anchor(&self, body: Option<&SoftBody>) -> Anchor {
        match *self {
            Self::Soft { tet, weights, .. } => {
                let asset = &body.expect("a soft end is in a body").asset;
                let tet = asset.source_tets().partition_point(|&source| source < tet);
                Anchor::Soft(Site::new(asset.solid.tet_nodes(tet), weights))
            }
            Self::Frame { point, .. } | Self::Shape { point, .. } | Self::World(point) => Anchor::Rigid(point),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Attachment {
    pub ends: [End; 2],
    pub strength: f32,
    pub collides: bool,
    /// On the first end, in the last step that it was awake.
    pub force: Vec3,
    /// What limits its turning, between the limbs of a ragdoll.
    pub joint: Option<Joint>,
}

kke_core::store!(Attachment { ends, strength, collides, force, joint });

impl Attachment {
    pub fn key(&self, id: AttachmentId) -> PairKey {
        PairKey { parties: self.ends.each_ref().map(End::party), bond: Bond::Attachment(id) }
    }
}

impl SoftWorld {
    /// Adds an attachment, and wakes both sides.
    pub fn add_attachment(&mut self, def: &AttachmentDef) -> Result<AttachmentId> {
        if def.strength != f32::INFINITY {
            check::positive("an attachment's strength", def.strength)?;
        }
        let held = self.soft_end(def.body, def.point)?;
        let holder = match def.holder {
            Holder::Body(other) if other == def.body => {
                return Err(Error::Invalid { what: "the attachment", reason: "a body cannot hold itself" });
            }
            Holder::Body(other) => self.soft_end(other, def.point)?,
            Holder::Shape(shape) => End::Shape { shape, point: self.shape(shape)?.transform.local_point(def.point) },
            Holder::World => End::World(def.point),
        };
        let attachment = Attachment {
            ends: [held, holder],
            strength: def.strength,
            collides: def.collides,
            force: Vec3::ZERO,
            joint: None,
        };
        Ok(self.insert_attachment(attachment))
    }

    pub(super) fn insert_attachment(&mut self, attachment: Attachment) -> AttachmentId {
        let (ends, id) = (attachment.ends, self.attachments.insert(attachment));
        for end in ends {
            self.wake_party(end.party());
            self.attachments_of(end.party()).into_iter().for_each(|list| list.push(id));
        }
        id
    }

    /// Removes an attachment, and wakes both sides.
    pub fn remove_attachment(&mut self, id: AttachmentId) -> Result<()> {
        for end in self.attachments.remove(id)?.ends {
            self.wake_party(end.party());
            self.attachments_of(end.party()).into_iter().for_each(|list| list.retain(|&other| other != id));
        }
        Ok(())
    }

    /// Moves the point of an attachment to [`Holder::World`], which drags the body after it.
    pub fn move_attachment(&mut self, id: AttachmentId, point: impl Into<Vec3>) -> Result<()> {
        let point = point.into();
        check::point("an attachment's point", point)?;
        let [held, End::World(target)] = &mut self.attachments.get_mut(id)?.ends else {
            return Err(Error::Invalid { what: "the attachment", reason: "it is not to the world" });
        };
        *target = point;
        let held = held.party();
        self.wake_party(held);
        Ok(())
    }

    /// The force with which an attachment holds its body, in N.
    pub fn attachment_force(&self, id: AttachmentId) -> Result<Vec3> {
        Ok(self.attachments.get(id)?.force)
    }

    fn soft_end(&self, id: SoftBodyId, point: Vec3) -> Result<End> {
        let body = self.body(id)?;
        let (tet, weights) = body.material_near(point)?;
        Ok(End::Soft { body: id, tet: body.asset.source_tets()[tet], weights })
    }

    fn attachments_of(&mut self, party: Party) -> Option<&mut Vec<AttachmentId>> {
        match party {
            Party::Body(id) => Some(&mut self.entry_mut(id).attachments),
            Party::Shape(id) => Some(&mut self.shapes[id].attachments),
            Party::Ground => None,
        }
    }

    /// Moves every point that is given in world space.
    pub(super) fn shift_fixed_points(&mut self, shift: Vec3) {
        for (_, attachment) in self.attachments.iter_mut() {
            if let End::World(point) = &mut attachment.ends[1] {
                *point += shift;
            }
        }
        let struts = self.shapes.iter_mut().flat_map(|(_, shape)| &mut shape.struts);
        struts.filter(|strut| strut.other == Party::Ground).for_each(|strut| strut.points[1] += shift);
    }
}
