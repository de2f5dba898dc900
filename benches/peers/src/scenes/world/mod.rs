//! Whole worlds: breakables and deformables on kke-rigid.

mod collapse;
mod demolition;
mod extremes;
mod intact;
mod pane;
mod rollback;
mod snapshot;
mod soak;
mod yard;

use crate::harness::Scene;
use kke::core::{BodyDef, Shape, Vec3};

pub const SCENES: &[Scene] = &[
    Scene { name: "intact", about: "1,000 breakable props tumbling, against plain bodies", rows: intact::rows },
    Scene { name: "demolition", about: "2,000 chunks lose their ground floor, no budgets", rows: demolition::rows },
    Scene { name: "collapse", about: "2,000 and 20,000 chunks within default budgets", rows: collapse::rows },
    Scene { name: "rollback", about: "a clone of the smaller collapse before each step", rows: rollback::rows },
    Scene { name: "yard", about: "the demo's yard for 20 s", rows: yard::rows },
    Scene { name: "yard-save", about: "the yard saved and restored in its busy second", rows: snapshot::rows },
    Scene { name: "pane", about: "a ball shatters a pane of glass, cut at the hit", rows: pane::rows },
    Scene { name: "fine-chunks", about: "a ball hits a stone cube of ever more chunks", rows: extremes::fine_chunks },
    Scene { name: "wide-blast", about: "one blast reaches 2,000 props", rows: extremes::wide_blast },
    Scene { name: "props-at-one-point", about: "1,500 props are spawned in each other", rows: extremes::one_point },
    Scene { name: "soak", about: "a million steps of spawning, smashing and clearing props", rows: soak::rows },
];

/// The slab that the peers get too.
fn ground() -> BodyDef {
    BodyDef::fixed(Shape::cuboid([100.0, 1.0, 100.0])).with_transform(Vec3::NEG_Y)
}
