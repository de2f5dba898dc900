//! What a step did to the breakables.

use crate::{PieceId, PropId};
use kke_core::{AnyBody, BodyId, ClothId, SoftBodyId, Vec3};
use kke_fracture::Kind;

/// Something that happened to a prop or a piece. Events come in the order in which they happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// There is a new piece to draw: upload its mesh. It may be gone again by the end of the list.
    PieceAdded(PieceId),
    /// A piece has a new mesh, because it was dented or cracked, or began or ceased to flex.
    PieceReshaped(PieceId),
    /// A piece has lost its body, and goes on as a debris particle.
    PieceRetired(PieceId),
    /// A piece is gone, and its handle is stale.
    PieceRemoved(PieceId),
    /// A piece came apart, cracked or was dented: the moment for sound and dust.
    Broke(Break),
    /// A small fragment of a deformable is now a rigid body. [`Bridge::soft_rubble`](crate::Bridge::soft_rubble) draws it.
    #[non_exhaustive]
    SoftBecameRubble {
        /// The fragment, whose handle is now stale.
        soft: SoftBodyId,
        /// Its body.
        body: BodyId,
    },
    /// Such a body was hit hard enough to crack, and is a deformable again.
    #[non_exhaustive]
    RubbleBecameSoft {
        /// The body, whose handle is now stale.
        body: BodyId,
        /// The deformable.
        soft: SoftBodyId,
    },
    /// Such a body was the oldest when the rubble budget was full, and is gone.
    SoftRubbleRemoved(BodyId),
    /// A prop fell out of the world, or its body was taken from the host. It can be restored.
    PropLost(PropId),
    /// A cloth tore, was cut, or was torn from a tie. Upload its mesh again.
    ClothTorn(ClothId),
}

/// What a load did to a piece.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break {
    /// The prop that the piece belongs to.
    pub prop: PropId,
    /// The piece. Its handle is stale if it came apart.
    pub piece: PieceId,
    /// Where, in world space, in metres.
    pub point: Vec3,
    /// What it is made of there.
    pub kind: Kind,
    /// The longest side of the piece, in metres.
    pub size: f32,
    /// The energy that went into it, in joules.
    pub energy: f32,
    /// What it became. Empty if it is cracked or dented but still in one piece.
    pub pieces: Vec<PieceId>,
    /// The prop's user data.
    pub user_data: u64,
    /// What kind of load did it.
    pub cause: Cause,
    /// The body that struck it or bore on it most, which may be the ground or another piece. A client is not told.
    pub instigator: Option<AnyBody>,
    /// A unit vector in world space: the way in which it was struck, pressed, blown or cut. Zero if there is none.
    pub direction: Vec3,
}

/// The kind of load behind a [`Break`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A body hit it, or it hit one.
    Impact,
    /// A load that lasted, or its own weight.
    Overload,
    /// A call of `damage` or `strike`.
    Damage,
    /// A charge or a blast.
    Explosion,
    /// A blade.
    Cut,
    /// A field.
    Field,
    /// A call of `shatter`.
    Shatter,
    /// It was read from a file of format 1, which did not say.
    #[default]
    Unknown,
}
