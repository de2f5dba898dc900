//! Scenes that cross crates. Each runs on kke-rigid and on Rapier.

/// Makes a test of each scene for each host.
macro_rules! on_every_host {
    ($($scene:ident),* $(,)?) => {
        mod kke_rigid {
            $(#[test]
            fn $scene() {
                super::$scene::<kke::rigid::RigidWorld>();
            })*
        }

        mod rapier {
            $(#[test]
            fn $scene() {
                super::$scene::<kke::bridge::RapierHost>();
            })*
        }
    };
}

mod allocation;
mod api;
mod breaking;
mod budgets;
mod calibration;
mod character;
mod cloth;
mod conservation;
mod control;
mod coupling;
mod coupling_joints;
mod crowds;
mod cutting;
mod driving;
mod endurance;
mod explosions;
mod fields;
mod flexing;
mod gameplay;
mod glass;
mod growth;
mod handling;
mod life;
mod limits;
mod metal;
mod models;
mod overload;
mod plasticity;
mod recording;
mod rollback;
mod ropes;
mod scaling;
mod stage;
mod strikers;
mod structures;
mod water;
