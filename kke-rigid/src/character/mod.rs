//! A character controller: a capsule that walks, climbs steps, rides platforms and pushes things.

mod capsule;
mod contacts;
mod controller;
mod def;
mod deformables;
mod faces;
mod mover;
mod pushing;

pub use contacts::{Ground, Push};
pub use controller::Character;
pub use def::CharacterDef;
