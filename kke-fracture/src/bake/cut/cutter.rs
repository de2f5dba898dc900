//! The steps of one cut.

use super::cracks::{Complex, Crack};
use super::diagram::Diagram;
use super::form::Form;
use super::lumps::{self, Lump};
use super::rough::Relief;
use super::tessellate;
use crate::geometry::{Carver, Plane, RegionFinder, Solid, Triangulator};
use kke_core::Rng;

/// Shells of one cell within this share of the prop's size stay together.
pub(crate) const LUMP_REACH: f64 = 2e-3;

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
        let (mut lumps, mut walls) = (Vec::new(), Vec::new());
        diagram.carve_each(solid, &mut self.carver, |cell, inside, used| {
            walls.push(used);
            self.regions.split(inside, &mut self.ordered);
            let solids = lumps::separate(&self.ordered, reach);
            lumps.extend(solids.into_iter().map(|solid| Lump { cell, solid, form: Form::default() }));
        });
        let complex = Complex::new(&lumps, solid.bounds());
        let cracks = complex.cracks(&lumps, &walls);
        let forms = tessellate::tessellate(&complex, relief, &mut self.triangulator, rng);
        lumps.iter_mut().zip(forms).for_each(|(lump, form)| lump.form = form);
        Cut { lumps, cracks, walls }
    }
}
