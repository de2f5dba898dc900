//! Wheeled vehicles. Before each step, a vehicle's wheels are cast at the ground, and its suspension, tyres, brakes and
//! engine are solved together as soft constraints. What they give the chassis and the ground acts throughout the step.

mod def;
mod deformables;
mod driver;
mod fleet;
mod rider;
mod solver;
mod state;
mod suspension;
mod treads;

pub use def::{Engine, Tyre, VehicleDef, WheelDef};
pub use state::{Controls, Vehicle, VehicleId, Wheel, WheelContact};

pub(crate) use fleet::Fleet;
pub(crate) use state::WheelImpulses;
