//! kke-rigid through its public API, against closed forms, conservation laws and brute force.

mod allocation;
mod chains;
mod character;
mod closed_forms;
mod conservation;
mod continuous;
mod determinism;
mod events;
mod finishes;
mod joints;
mod mechanisms;
mod oracle;
mod piles;
mod pipeline;
mod queries;
mod ragdolls;
mod random_edits;
mod refusals;
mod saving;
mod states;
mod support;
mod surfaces;
mod vehicles;
mod walker;
