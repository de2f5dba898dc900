//! Water. It is here, and not in kke-rigid, because it acts on any host's bodies, on pieces and on deformables alike.

mod def;
mod immersion;
mod volumes;

pub use def::{Water, WaterId};
pub use immersion::Immersion;

pub(crate) use volumes::Waters;
