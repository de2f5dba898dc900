//! How the types of kke-rigid are stored.

mod body;
mod cache;
mod character;
mod joint;
mod rebuild;
mod rope;
pub mod v1;
mod vehicle;
mod world;
