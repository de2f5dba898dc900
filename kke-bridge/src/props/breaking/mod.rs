//! From queued loads to new bodies. kke-fracture decides what breaks; this gives the result its motion.

mod assessment;
mod batch;
mod breaker;
mod burst;
mod collisions;
mod explosion;
mod parting;
mod schedule;
pub(crate) mod scripted;

pub(crate) use batch::CROWD;
pub(crate) use breaker::Breaker;
pub(crate) use collisions::Collisions;
pub(crate) use explosion::Explosion;
pub(crate) use schedule::drain_queue;
