//! One large box that sags on the ground.

use std::cell::LazyCell;
use std::rc::Rc;

use kke_core::{TetMesh, Transform, Vec3};

use super::engines::{self, Judge, Setup};
use super::statics;
use crate::harness::{Row, Settings};

const CELL: f32 = 0.05;
const YOUNG: f32 = 1e6;

pub fn medium(settings: Settings) -> Vec<Row> {
    rows(settings, [10, 10, 8], settings.length(120, 40))
}

pub fn large(settings: Settings) -> Vec<Row> {
    rows(settings, [20; 3], settings.length(60, 6))
}

fn rows(settings: Settings, cells: [u32; 3], steps: usize) -> Vec<Row> {
    let half = Vec3::from_array(cells.map(|count| count as f32)) * CELL * 0.5;
    let mesh = TetMesh::cuboid(half, cells).expect("the box is a valid mesh");
    let base = Vec::from_iter(mesh.positions().iter().map(|point| point.y == -half.y));
    let setup = Setup {
        mesh: mesh.clone(),
        young: YOUNG,
        pins: Vec::new(),
        places: vec![Transform::at(Vec3::Y * half.y)],
        ground: true,
        steps,
    };
    let converged = LazyCell::new({
        let base = base.clone();
        move || statics::mean_sag(&mesh, YOUNG, &base)
    });
    let judge: Judge = Rc::new(move |time, ends| {
        // Measured from the base, so that where an engine rests its bodies does not count.
        let heights = || ends[0].iter().map(|point| f64::from(point.y));
        let on_base = Vec::from_iter(heights().zip(&base).filter(|(_, on_base)| **on_base).map(|(height, _)| height));
        let floor = on_base.iter().sum::<f64>() / on_base.len() as f64;
        let sag = f64::from(half.y) + floor - heights().sum::<f64>() / base.len() as f64;
        time.with("sag_mm", 1e3 * sag)
            .with("sag_error_percent", 100.0 * (sag / *converged - 1.0))
            .with("sunk_mm", -1e3 * floor)
    });
    engines::rows(settings, &setup, &judge)
}
