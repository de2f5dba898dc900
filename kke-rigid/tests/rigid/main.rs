//! kke-rigid through its public API, against closed forms, conservation laws and brute force.

mod allocation;
mod character;
mod closed_forms;
mod continuous;
mod determinism;
mod events;
mod joints;
mod piles;
mod queries;
mod ragdolls;
mod random_edits;
mod refusals;
mod states;
mod support;
mod surfaces;
