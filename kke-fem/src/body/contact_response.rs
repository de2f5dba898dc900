//! What the contact solver keeps for each body.

use crate::solid::MaterialPoint;
use kke_core::Vec3;

/// Where one of the solver's rows acts on a body. Vectors are in world axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactSite {
    pub point: MaterialPoint,
    pub node_inverse_mass: f32,
    /// The only direction in which the row acts, if it is one axis of an attachment.
    pub axis: Option<Vec3>,
    /// The impulse that the deformation has been solved for, and the velocity that it then has here.
    pub applied: Vec3,
    pub velocity: Vec3,
    /// What the sweeps have added since.
    pub pending: Vec3,
}

/// How a body's material gives way to the solver's impulses. Only `softness` outlives a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactResponse {
    /// The sweeps take a contact to give way as this share of its nodes' inverse mass would. It is learned from
    /// each round: too little makes the rounds overshoot, and too much makes them slow. Zero until first used.
    pub softness: f32,
    /// The body's constraints, each with the side that it is on.
    pub constraints: Vec<(u32, usize)>,
    /// How many rows those have.
    pub row_count: u32,
    pub sites: Vec<ContactSite>,
    /// How far the last round's true velocities were from those that the sweeps had assumed, in m/s.
    pub residual: f32,
}
