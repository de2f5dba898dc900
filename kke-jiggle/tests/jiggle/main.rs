//! Scenes and properties of rigs, their set-up and jelly, through the public API.

mod bad_input;
mod colliders;
mod crossing;
mod crowd;
mod jelly;
mod jelly_balls;
mod jelly_stacks;
mod motion;
mod properties;
mod setup;
mod stored;
mod support;
mod swept;
mod timing;
