//! From the host's contacts to the loads that kke-fracture evaluates.

mod contacts;
mod impacts;
mod queue;
mod sensor;

pub(crate) use contacts::{Surroundings, inverse_mass_at};
pub(crate) use queue::{Collision, LoadQueue, PendingLoad, Source};
pub(crate) use sensor::LoadSensor;
