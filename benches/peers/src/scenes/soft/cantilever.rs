//! A beam with one end pinned.

use std::rc::Rc;

use kke_core::{TetMesh, Transform};
use kke_fem::Element;

use super::engines::{self, Judge, Setup};
use crate::harness::{Row, Settings};

const YOUNG: f32 = 1e7;
/// The converged drop of the tip on this mesh of linear tets, with large rotations, in metres.
const EXACT_ON_MESH: f32 = 0.074497;
const BEAM_THEORY: f32 = 1.4715e6 / YOUNG;

pub fn rows(settings: Settings) -> Vec<Row> {
    let mesh = TetMesh::cuboid([0.5, 0.05, 0.05], [20, 2, 2]).expect("the beam is a valid mesh");
    let at_end =
        |x: f32| Vec::from_iter((0..).zip(mesh.positions()).filter(|(_, at)| at.x == x).map(|(vertex, _)| vertex));
    let (pins, tip): (Vec<u32>, Vec<u32>) = (at_end(-0.5), at_end(0.5));
    let against = |expected: f32| -> Judge {
        let tip = tip.clone();
        Rc::new(move |time, ends| {
            let drop = -tip.iter().map(|&vertex| ends[0][vertex as usize].y).sum::<f32>() / tip.len() as f32;
            time.with("tip_error_percent", 100.0 * (drop / expected - 1.0))
        })
    };
    let setup = Setup {
        mesh,
        young: YOUNG,
        pins,
        places: vec![Transform::IDENTITY],
        ground: false,
        steps: settings.length(600, 300),
    };
    let mut rows = engines::rows(settings, &setup, &against(EXACT_ON_MESH));
    rows.insert(1, engines::kke_row("kke-slender", Element::Slender, &setup, &against(BEAM_THEORY)));
    rows
}
