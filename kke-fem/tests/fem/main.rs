//! kke-fem against closed forms, conservation laws and brute force.

mod attachments;
mod contact;

mod elasticity;
mod failure;
mod ragdoll;
mod robustness;
mod shapes;
mod stress_model;
mod support;
mod world;
