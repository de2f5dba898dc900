//! The WebAssembly behind `kke`. Each file holds the calls of one subject, with the options and results of those calls.

#[macro_use]
#[path = "../../boundary/mod.rs"]
mod boundary;
#[macro_use]
mod simulations;

mod assets;
mod bake;
mod handles;
mod jelly;
mod jiggle;
mod memory;
mod meshes;
mod shapes;
mod skeletons;
mod solids;
mod values;
mod world;
