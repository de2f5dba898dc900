//! How the types of kke-rigid are stored.

mod body;
mod cache;
mod character;
mod joint;
mod rebuild;
pub mod v1;
mod vehicle;
mod world;
