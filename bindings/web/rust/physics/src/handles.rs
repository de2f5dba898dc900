//! Handles as JavaScript numbers: from the low bits up, the index, the kind and the generation.
//!
//! The kind tells rigid bodies from deformables, and catches a handle that is passed in the wrong place.

use crate::boundary::{Code, Error, Flat, Read, Result, Value, Write};
use kke::bridge::{MarkerId, PieceId, PropId, WaterId};
use kke::core::{AnyBody, BallId, BodyId, ClothId, JellyId, RagdollId, SoftBodyId};
use kke::fem::AttachmentId;
use kke::rigid::{JointId, RopeId, VehicleId};

// These agree with src/values.ts. They leave 26 bits for the generation.
const INDEX_BITS: u32 = 23;
const KIND_BITS: u32 = 4;

pub trait Handle: Copy {
    fn to_number(self) -> f64;
    /// `None` if it is of another kind, or no handle at all.
    fn from_number(number: f64) -> Option<Self>;
}

fn pack(kind: u64, bits: u64) -> f64 {
    (((bits >> 32) << KIND_BITS | kind) << INDEX_BITS | bits & u64::from(u32::MAX)) as f64
}

fn unpack(kind: u64, number: f64) -> Option<u64> {
    let packed = number as u64;
    let bits = (packed >> (INDEX_BITS + KIND_BITS)) << 32 | packed & ((1 << INDEX_BITS) - 1);
    (pack(kind, bits) == number).then_some(bits)
}

/// The handle in `value`, which is `expected` to be of this kind.
#[inline(never)]
fn read<H: Handle>(value: Value, expected: &str) -> Result<H> {
    value.read().ok().and_then(H::from_number).ok_or_else(|| Error::expected(Code::Type, expected, value))
}

macro_rules! handles {
    ($($type:ty = $kind:literal, $noun:literal;)*) => {$(
        impl Handle for $type {
            fn to_number(self) -> f64 {
                pack($kind, self.to_bits())
            }

            fn from_number(number: f64) -> Option<Self> {
                unpack($kind, number).map(Self::from_bits)
            }
        }

        impl Read for $type {
            fn read(value: Value) -> Result<Self> {
                read(value, concat!("the handle of ", $noun))
            }
        }

        writes!($type: |handle| handle.to_number());
    )*};
}

handles! {
    BodyId = 1, "a rigid body";
    SoftBodyId = 2, "a deformable";
    JointId = 3, "a joint";
    PropId = 4, "a prop";
    PieceId = 5, "a piece";
    RagdollId = 6, "a ragdoll";
    AttachmentId = 7, "an attachment";
    JellyId = 8, "a jelly";
    BallId = 9, "a ball";
    MarkerId = 10, "a marker";
    VehicleId = 11, "a vehicle";
    WaterId = 12, "a volume of water";
    RopeId = 13, "a rope";
    ClothId = 14, "a cloth";
}

impl Handle for AnyBody {
    fn to_number(self) -> f64 {
        match self {
            Self::Rigid(body) => body.to_number(),
            Self::Soft(body) => body.to_number(),
            Self::Jelly(jelly) => jelly.to_number(),
            Self::Ball(ball) => ball.to_number(),
            Self::Cloth(cloth) => cloth.to_number(),
            _ => 0.0,
        }
    }

    fn from_number(number: f64) -> Option<Self> {
        let solid = BodyId::from_number(number).map(Self::Rigid).or(SoftBodyId::from_number(number).map(Self::Soft));
        solid.or(ClothId::from_number(number).map(Self::Cloth))
    }
}

impl Read for AnyBody {
    fn read(value: Value) -> Result<Self> {
        read(value, "the handle of a rigid body or a deformable")
    }
}

impl Write for AnyBody {
    fn write(&self) {
        self.to_number().write();
    }
}

/// Handles as one typed array.
pub fn flat<H: Handle>(handles: impl IntoIterator<Item = H>) -> Flat<Vec<f64>> {
    handles.into_iter().map(H::to_number).collect()
}
