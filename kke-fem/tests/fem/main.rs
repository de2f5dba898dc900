//! kke-fem against closed forms, conservation laws and brute force.

mod allocation;
mod attachments;
mod bounce;
mod bulky;
mod conservation;
mod contact;
mod dragging;
mod elasticity;
mod failure;
mod free_step;
mod oracle;
mod ragdoll;
mod robustness;
mod saving;
mod shapes;
mod stress_model;
mod support;
mod thin_ground;
mod world;
