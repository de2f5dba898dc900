//! Each kind of load has a file of its own.

use super::evaluation::Evaluation;
use super::{blast, ram, scripted, steady, strike};
use crate::damage::{Conditions, FractureCommand, Fragment, Load};
use kke_core::{Result, check};

/// Decides what a load does to a fragment, and changes nothing. It refuses a load that is not finite.
pub fn evaluate(fragment: &Fragment, load: &Load, conditions: &Conditions) -> Result<Evaluation> {
    load.validate()?;
    check::vector("gravity", conditions.gravity)?;
    Ok(match *load {
        Load::Strike(ref strike) => strike::evaluate(fragment, strike, conditions),
        Load::Steady(ref forces) => steady::evaluate(fragment, forces, conditions),
        Load::Blast(ref blast) => blast::of_blast(fragment, blast, conditions),
        Load::Charge(ref charge) => blast::of_charge(fragment, charge, conditions),
        Load::Ram { ref points, direction, depth } => ram::evaluate(fragment, points, direction, depth, conditions),
        Load::Field { ref region, stress, releases_anchors } => {
            scripted::field(fragment, region, stress, releases_anchors, conditions.seed)
        }
        Load::Snap { point, normal } => Evaluation::of(vec![FractureCommand::Sever(point, normal)], 1.0, point),
        Load::Shatter(point) => scripted::shatter(fragment, point, conditions.seed),
        Load::Blade(ref blade) => {
            Evaluation::of(vec![FractureCommand::Slice(blade.clone())], 1.0, blade.point_in(&fragment.bounds()))
        }
    })
}
