//! Props at run time: placed, loaded, broken, and cleared away.
//!
//! A hit flows one way. Each stage owns its state, and imports only from the stages above it in this table.
//!
//! | Module | Owns | Does |
//! |---|---|---|
//! | `store` | props, pieces, debris and markers | adds, finds and forgets them |
//! | `loads` | the queue of loads | turns the host's contacts into strikes and sustained loads |
//! | `movers` | | thaws rubble ahead of moving bodies, and finds kinematic ones in held pieces |
//! | `flex` | the pieces that are deformables for now | starts, follows and ends their flexing |
//! | `commands` | the log of breaks | describes each break for other worlds |
//! | `structures` | connections between props | drops what has no support, and weighs the rest |
//! | `sharing` | | finds what a new prop can share with others |
//! | `life` | the props that have not settled, or are lost | places, arms and removes props |
//! | `breaking` | the step's collisions | has kke-fracture evaluate, apply and split, and gives the islands bodies |
//! | `fields`, `rubble`, `recording` | a recording under way | the game's fields, the rubble budget, and recordings |
//! | `step` | all of the above | their order |
//! | `stress_view` | | finds the stress in bonds and chunks, for drawing |
//! | `late_join` | | describes one prop, and brings another world's copy up to date |

pub(crate) mod breaking;
mod budgets;
pub(crate) mod commands;
mod damage;
mod def;
mod event;
mod field;
pub(crate) mod fields;
pub(crate) mod flex;
mod handles;
pub(crate) mod late_join;
pub(crate) mod life;
pub(crate) mod loads;
mod movers;
mod placing;
pub(crate) mod recording;
mod rubble;
mod sharing;
mod step;
pub(crate) mod store;
mod stress_view;
pub(crate) mod structures;

pub use budgets::Budgets;
pub use commands::BreakCommand;
pub use damage::{Damage, DamageReport};
pub use def::{JoinDef, PropDef};
pub use event::{Break, Cause, Event};
pub use field::{Effect, Field};
pub use handles::{MarkerId, PieceId, PropId};
pub use late_join::PropState;
pub use recording::Recording;
pub use store::{Debris, Marker, Piece, PiecePose, PieceState, PropDamage};

pub(crate) use step::Props;
