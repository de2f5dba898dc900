//! Tying a point of a body to the world, to a shape or to another body.

use super::ids::{ObjectId, ShapeId};
use super::joint::AngularJoint;
use crate::body::SoftBody;
use crate::collision::Anchor;
use crate::solid::MaterialPoint;
use kke_core::{SoftBodyId, Vec3};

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
pub(crate) enum End {
    /// A point of a body's material.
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

impl End {
    pub fn object(&self) -> ObjectId {
        match *self {
            Self::Soft { body, .. } | Self::Frame { body, .. } => ObjectId::Body(body),
            Self::Shape { shape, .. } => ObjectId::Shape(shape),
            Self::World(_) => ObjectId::Ground,
        }
    }

    pub fn anchor(&self, body: Option<&SoftBody>) -> Anchor {
        match *self {
            Self::Soft { tet, weights, .. } => {
                let asset = &body.expect("a soft end is in a body").asset;
                let tet = asset.source_tets().partition_point(|&source| source < tet);
                Anchor::Soft(MaterialPoint::new(asset.solid.tet_nodes(tet), weights))
            }
            Self::Frame { point, .. } | Self::Shape { point, .. } | Self::World(point) => Anchor::Rigid(point),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attachment {
    pub ends: [End; 2],
    pub strength: f32,
    pub collides: bool,
    /// On the first end, in the last step that it was awake.
    pub force: Vec3,
    /// What limits its turning, between the limbs of a ragdoll.
    pub joint: Option<AngularJoint>,
    /// For a part of a weld, how far it gives along each of the holder's axes, as a multiple of what the material does.
    /// It holds nothing along an axis that has `None`.
    pub play: Option<[Option<f32>; 3]>,
}
