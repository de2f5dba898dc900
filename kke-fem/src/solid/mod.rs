//! A mesh made ready for solving: nodes in the order of elimination, their masses, and the elements.

mod batches;
mod brick;
mod build;
mod def;
mod element;
mod kernels;
mod locate;
mod rigid_modes;
mod strain;
mod tet;

pub use def::{Element, SolidDef};

pub(crate) use batches::PlasticStrain;
pub(crate) use element::{Kind, Strain};
pub(crate) use kernels::{ElementState, KernelMemory, Rotations, Survey, UNTURNED};
pub(crate) use locate::Site;
pub(crate) use rigid_modes::{RigidModes, has_mass, inertia, resultant};

use crate::factor::{Factor, Pattern};
use crate::field::Field;
use batches::Batches;
use kke_core::glam::{DMat3, DVec3};
use kke_core::simd::{LANES, Lanes, Simd};
use kke_core::{MassProperties, Mat3, Material, SimdLevel};

#[derive(Debug)]
pub(crate) struct Solid {
    pub def: SolidDef,
    pub kind: Kind,
    pub batches: Batches,
    /// The nodes of each element in turn.
    connectivity: Vec<u32>,
    pub node_of_vertex: Vec<u32>,
    /// Where the nodes rest, from the centre of mass.
    pub rest: Field,
    pub masses: Vec<Lanes>,
    /// The inverse mass of each node; zero if it is pinned.
    pub node_lightness: Vec<f32>,
    /// In the mesh's frame.
    pub mass: MassProperties,
    inverse_inertia: Mat3,
    /// Whether pins hold it to its frame. Their nodes come after the panels of the factor.
    pub pinned: bool,
    /// The least height of an element, in metres.
    pub finest: f32,
    /// The mean diagonal of an element, in metres.
    pub cell_size: f32,
    /// At least how much a unit of strain adds to [`Survey::load`]; zero if nothing can crack or yield.
    pub load_per_strain: f32,
    pattern: Pattern,
    tet_tree: std::sync::OnceLock<kke_core::geometry::Bvh>,
}

impl Solid {
    pub fn elements(&self) -> usize {
        self.connectivity.len() / self.kind.nodes()
    }

    pub fn nodes(&self, element: usize) -> &[u32] {
        &self.connectivity[element * self.kind.nodes()..][..self.kind.nodes()]
    }

    pub fn material(&self, element: usize) -> &Material {
        self.def.material_of(element * self.kind.tets())
    }

    pub fn panels(&self) -> usize {
        self.rest.len()
    }

    /// The panels whose nodes are not pinned.
    pub fn free_panels(&self) -> usize {
        self.pattern.panels()
    }

    pub fn node_mass(&self, node: u32) -> f32 {
        self.masses[node as usize / LANES].0[node as usize % LANES]
    }

    /// The rigid modes at rest, unless it is pinned.
    #[inline(always)]
    pub fn rigid_modes(&self) -> Option<RigidModes<'_>> {
        let (inverse_mass, inverse_inertia) = (1.0 / self.mass.mass, self.inverse_inertia);
        (!self.pinned).then_some(RigidModes { arms: &self.rest, masses: &self.masses, inverse_mass, inverse_inertia })
    }

    /// Replaces loads with the deformation that `factor` gives for them, free of rigid motion.
    #[inline(always)]
    pub fn respond<S: Simd>(&self, simd: S, level: SimdLevel, factor: &Factor, field: &mut Field, scratch: &mut Field) {
        if let Some(modes) = self.rigid_modes() {
            modes.relieve(simd, field);
        }
        factor.solve(level, field, scratch);
        if let Some(modes) = self.rigid_modes() {
            modes.remove(simd, field);
        }
    }

    /// Factors `mass_weight * M + stiffness_weight * K`.
    pub fn factor(&self, level: SimdLevel, mass_weight: f64, stiffness_weight: f64) -> Factor {
        let first_panel = |element: usize| self.nodes(element).iter().min().map_or(0, |&node| node as usize / LANES);
        let mut order: Vec<_> = (0..self.elements()).map(|element| (first_panel(element), element)).collect();
        order.sort_unstable();
        let mut waiting = order.into_iter().peekable();
        Factor::new(&self.pattern, level, |panel, front| {
            for (mass, node) in self.masses[panel].0.into_iter().zip((panel * LANES) as u32..) {
                let diagonal = if mass > 0.0 { f64::from(mass) * mass_weight } else { 1.0 };
                front.add(node, node, DMat3::from_diagonal(DVec3::splat(diagonal)));
            }
            while let Some((_, element)) = waiting.next_if(|&(first, _)| first == panel) {
                let form = self.batches.form(element);
                form.stiffness(self.nodes(element), |row, column, block| {
                    front.add(row, column, block * stiffness_weight)
                });
            }
        })
    }
}
