//! Cuts a solid into the cells of a pattern.

mod cracks;
mod diagram;
mod lumps;
mod radial;
mod rough;
mod sites;
mod tessellate;

pub(crate) use diagram::Diagram;
pub(crate) use radial::radial;
pub(crate) use rough::Relief;
pub(crate) use sites::{Sampler, Stretch, scatter};
pub(crate) use tessellate::{Facet, Form};

use crate::geometry::{Carver, Patch, Plane, RegionFinder, Solid, Triangulator};
use kke_core::Rng;

/// Material that hangs together within one cell.
pub(crate) struct Lump {
    pub cell: u32,
    /// With flat cracks.
    pub solid: Solid,
    /// As it is drawn.
    pub form: Form,
}

/// The face between two lumps.
pub(crate) struct Crack {
    pub lumps: [u32; 2],
    pub shell: u32,
    pub patch: Patch,
}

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
    /// Shells of one cell that come within `reach` of each other stay in one lump.
    pub fn cut(&mut self, solid: &Solid, diagram: &Diagram, reach: f64, relief: &Relief, rng: &mut Rng) -> Cut {
        let (mut lumps, mut walls) = (Vec::new(), Vec::new());
        for cell in 0..diagram.len() as u32 {
            walls.push(diagram.carve(cell, solid, &mut self.carver));
            self.regions.split(self.carver.rest(solid), &mut self.ordered);
            let solids = lumps::separate(&self.ordered, reach);
            lumps.extend(solids.into_iter().map(|solid| Lump { cell, solid, form: Form::default() }));
        }
        let complex = cracks::Complex::new(&lumps, solid.bounds());
        let cracks = complex.cracks(&lumps, &walls);
        let forms = tessellate::tessellate(&complex, relief, &mut self.triangulator, rng);
        lumps.iter_mut().zip(forms).for_each(|(lump, form)| lump.form = form);
        Cut { lumps, cracks, walls }
    }
}
