//! Every prop and piece of one world. The bodies themselves are the host's.

mod debris;
mod markers;
mod model;
mod piece;
mod prop;
mod sustained;
mod tables;

pub use debris::Debris;
pub use markers::Marker;
pub use piece::{Piece, PiecePose, PieceState};
pub use prop::PropDamage;

pub(crate) use debris::{DebrisField, Flight};
pub(crate) use markers::Markers;
pub(crate) use model::PropModel;
pub(crate) use piece::PieceData;
pub(crate) use prop::{PastBreak, Prop};
pub(crate) use sustained::{RestingLoad, SustainedLoad};
pub(crate) use tables::Store;
