//! The steps of one cut.

use super::cracks::{Complex, Crack};
use super::diagram::Diagram;
use super::form::Form;
use super::lumps::{self, Lump};
use super::rough::Relief;
use super::tessellate;
use crate::geometry::{Carver, Plane, RegionFinder, Solid, Triangulator};
use kke_core::{Rng, parallel};
use std::ops::Range;

/// Shells of one cell within this share of the prop's size stay together.
pub(crate) const LUMP_REACH: f64 = 2e-3;

/// Carving is shared among threads from this many cells times faces, which take about half a millisecond.
const WORK_FOR_THREADS: usize = 10_000;

pub(crate) struct Cut {
    pub lumps: Vec<Lump>,
    pub cracks: Vec<Crack>,
    /// The walls of each cell that touch the solid.
    pub walls: Vec<Vec<Plane>>,
}

/// Buffers that serve one cut after another.
#[derive(Default)]
pub(crate) struct Cutter {
    pub carver: Carver,
    regions: RegionFinder,
    triangulator: Triangulator,
    ordered: Solid,
}

impl Cutter {
    /// The connected solids that are left inside a plane.
    pub fn components_inside(&mut self, solid: &Solid, plane: Plane) -> Vec<Solid> {
        self.regions.split(self.carver.inside(solid, [plane]), &mut self.ordered);
        lumps::separate(&self.ordered, 0.0)
    }

    /// Shells of one cell that come within `reach` of each other stay in one lump.
    pub fn cut(&mut self, solid: &Solid, diagram: &Diagram, reach: f64, relief: &Relief, rng: &mut Rng) -> Cut {
        let (mut lumps, walls) = self.carve(solid, diagram, 0..diagram.len(), reach, parallel::threads());
        let complex = Complex::new(&lumps, solid.bounds());
        let cracks = complex.cracks(&lumps, &walls);
        let forms = tessellate::tessellate(&complex, relief, &mut self.triangulator, rng);
        lumps.iter_mut().zip(forms).for_each(|(lump, form)| lump.form = form);
        Cut { lumps, cracks, walls }
    }

    /// The lumps and the walls of some cells, on up to so many threads.
    fn carve(
        &mut self,
        solid: &Solid,
        diagram: &Diagram,
        cells: Range<usize>,
        reach: f64,
        threads: usize,
    ) -> (Vec<Lump>, Vec<Vec<Plane>>) {
        let (mut lumps, mut walls) = (Vec::new(), Vec::new());
        let is_long = threads > 1 && cells.len() * solid.faces.len() > WORK_FOR_THREADS;
        if let Some(middle) = diagram.middle_of(cells.clone()).filter(|_| is_long) {
            let mut later = (Vec::new(), Vec::new());
            parallel::join(
                true,
                || (lumps, walls) = self.carve(solid, diagram, cells.start..middle, reach, threads / 2),
                || later = Self::default().carve(solid, diagram, middle..cells.end, reach, threads / 2),
            );
            lumps.extend(later.0);
            walls.extend(later.1);
            return (lumps, walls);
        }
        diagram.carve_each(cells, solid, &mut self.carver, |cell, inside, used| {
            walls.push(used);
            self.regions.split(inside, &mut self.ordered);
            let solids = lumps::separate(&self.ordered, reach);
            lumps.extend(solids.into_iter().map(|solid| Lump { cell, solid, form: Form::default() }));
        });
        (lumps, walls)
    }
}
