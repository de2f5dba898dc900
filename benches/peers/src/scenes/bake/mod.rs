//! Making props breakable.

mod pane;
mod props;
mod scaling;

use crate::harness::Scene;

pub const SCENES: &[Scene] = &[props::SCENE, scaling::SCENE, pane::SCENE];
