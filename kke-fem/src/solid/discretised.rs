//! A definition turned into nodes and elements.

use super::batches::Batches;
use super::brick::Brick;
use super::def::{Element, SolidDef};
use super::element::{Coefficients, ElementType, lame};
use super::numbering::Layout;
use super::rigid_modes::{RigidModes, inertia};
use super::tet::Tet;
use crate::factor::Pattern;
use crate::node_vectors::NodeVectors;
use kke_core::glam::DVec3;
use kke_core::simd::{LANES, Lanes};
use kke_core::{Aabb, Error, MassProperties, Mat3, Material, Result, SimdLevel, Vec3, check, dispatch, math};
use smallvec::SmallVec;

/// The most tiles in a factor: about 1.2 GB, or a compact mesh of some 300,000 tets.
const MOST_TILES: usize = 500_000;

#[derive(Debug)]
pub(crate) struct Solid {
    pub def: SolidDef,
    pub element_type: ElementType,
    pub batches: Batches,
    /// The nodes of each element in turn.
    connectivity: Vec<u32>,
    pub node_of_vertex: Vec<u32>,
    /// For ten-node tets, the node in the middle of each edge, in the order in which the tets first name the edges.
    pub node_of_midpoint: Vec<u32>,
    /// Where the nodes rest, from the centre of mass.
    pub rest: NodeVectors,
    pub masses: Vec<Lanes>,
    /// The inverse mass of each node; zero if it is pinned.
    pub node_inverse_mass: Vec<f32>,
    /// In the mesh's frame.
    pub mass: MassProperties,
    inverse_inertia: Mat3,
    /// Whether pins hold it to its frame. Their nodes come after the panels of the factor.
    pub pinned: bool,
    /// The least height of an element, in metres.
    pub least_height: f32,
    /// The mean diagonal of an element, in metres.
    pub cell_size: f32,
    /// An upper bound on what a unit of strain adds to the ratio of stress to its limit; zero if nothing can crack or yield.
    pub load_per_strain: f32,
    pub(super) pattern: Pattern,
    /// Whether its factor is so large that its bodies are faster stepped by iteration alone.
    pub is_bulky: bool,
    /// Built on first use. Nothing that fills it may use the thread pool, or a waiting worker could deadlock on it.
    pub(super) tet_tree: std::sync::OnceLock<kke_core::geometry::Bvh>,
}

impl Solid {
    /// `irregular` is the element that [`Element::Automatic`] gives a mesh that is not of box cells.
    pub fn new(def: SolidDef, irregular: ElementType) -> Result<Self> {
        def.validate()?;
        match def.element {
            Element::Automatic => Self::of_type(def, &[ElementType::Brick, irregular]),
            Element::Linear => Self::of_type(def, &[ElementType::Tet]),
            Element::Slender => Self::of_type(def, &[ElementType::Brick, ElementType::QuadraticTet]),
        }
    }

    /// With the first of `types` that the mesh allows.
    pub fn of_type(def: SolidDef, types: &[ElementType]) -> Result<Self> {
        let volumes: Vec<f32> = def.mesh.volumes().collect();
        let layout = Layout::new(&def, &volumes, types);
        let (element_type, arity) = (layout.element_type, layout.element_type.nodes());
        let filled: Vec<f32> = volumes.iter().enumerate().map(|(tet, volume)| volume * def.fill_of(tet)).collect();
        let filled: Vec<f32> = filled.chunks(element_type.tets()).map(|tets| tets.iter().sum()).collect();
        let mut masses = vec![0.0; layout.positions.len()];
        for (element, nodes) in layout.connectivity.chunks(arity).enumerate() {
            let mass = filled[element] * def.material_of(element * element_type.tets()).density;
            nodes
                .iter()
                .enumerate()
                .for_each(|(at, &node)| masses[node as usize] += mass * element_type.mass_share(at));
        }
        let (mut node_of, pattern) = layout.number(&masses);
        check::at_most("blocks in the mesh's factor", pattern.tiles(), MOST_TILES)?;

        let total: f64 = masses.iter().map(|&mass| f64::from(mass)).sum();
        let moment: DVec3 = masses.iter().zip(&layout.positions).map(|(&m, at)| at.as_dvec3() * f64::from(m)).sum();
        let center = (moment / total).as_vec3();
        let panels = node_of.iter().max().map_or(0, |&last| last as usize / LANES + 1);
        let (mut rest, mut node_masses) = (NodeVectors::zeros(panels), vec![Lanes::ZERO; panels]);
        for ((&node, &position), mass) in node_of.iter().zip(&layout.positions).zip(masses) {
            rest.set(node, position - center);
            node_masses[node as usize / LANES].0[node as usize % LANES] = mass;
        }
        let inertia = dispatch!(SimdLevel::Baseline, simd => inertia(simd, &rest, &node_masses));
        let inverse =
            |(mass, node): (f32, usize)| if mass > 0.0 && node < pattern.panels() * LANES { 1.0 / mass } else { 0.0 };
        let node_inverse_mass = node_masses.iter().flat_map(|eight| eight.0).zip(0..).map(inverse).collect();
        let connectivity = layout.connectivity.iter().map(|&at| node_of[at as usize]).collect();
        let node_of_midpoint = node_of.split_off(def.mesh.positions().len());
        let mut solid = Self {
            pinned: !def.pins.is_empty(),
            def,
            element_type,
            batches: Batches::new(element_type, filled.len()),
            connectivity,
            node_of_vertex: node_of,
            node_of_midpoint,
            rest,
            node_inverse_mass,
            masses: node_masses,
            mass: MassProperties { mass: total as f32, center, inertia },
            inverse_inertia: math::inverse_or_zero(inertia),
            least_height: f32::MAX,
            cell_size: 0.0,
            load_per_strain: 0.0,
            pattern,
            is_bulky: false,
            tet_tree: std::sync::OnceLock::new(),
        };
        solid.mass.validate()?;
        filled.into_iter().enumerate().try_for_each(|(element, volume)| solid.add_element(element, volume))?;
        solid.is_bulky = is_bulky(&solid);
        Ok(solid)
    }

    fn add_element(&mut self, element: usize, volume: f32) -> Result<()> {
        let (material, corners) = (self.material(element), self.corners(element));
        let coefficients = match self.element_type {
            ElementType::Tet => Tet::new(&corners).linear_coefficients(),
            ElementType::Brick => Brick::new(&corners).coefficients(material, volume),
            ElementType::QuadraticTet => Tet::new(&corners).quadratic_coefficients(material, volume),
        };
        let (mu, lambda) = lame(material);
        let coefficients = Coefficients { shear: mu * volume, bulk: lambda * volume, ..coefficients };
        let steepest = coefficients.gradients.iter().map(|gradient| gradient.length()).sum::<f32>() * 0.5;
        if !(steepest * corners[0].distance(corners[1]) < 1e6 && coefficients.shear > 0.0) {
            return Err(Error::Invalid { what: "a tet", reason: "it is too flat to simulate" });
        }
        let inverse_limit_energy = inverse_limit_energy(material, self.element_type);
        self.load_per_strain = self.load_per_strain.max((inverse_limit_energy * (mu + 1.5 * lambda)).sqrt());
        self.cell_size += Aabb::of_points(corners).size().length() / self.elements() as f32;
        self.least_height = self.least_height.min(1.0 / steepest);
        self.batches.set(
            element,
            &self.connectivity[element * self.element_type.nodes()..][..self.element_type.nodes()],
            &coefficients,
            inverse_limit_energy / volume,
        );
        Ok(())
    }

    pub fn elements(&self) -> usize {
        self.connectivity.len() / self.element_type.nodes()
    }

    pub fn nodes(&self, element: usize) -> &[u32] {
        &self.connectivity[element * self.element_type.nodes()..][..self.element_type.nodes()]
    }

    pub fn material(&self, element: usize) -> &Material {
        self.def.material_of(element * self.element_type.tets())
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

    pub fn tet_nodes(&self, tet: usize) -> [u32; 4] {
        self.def.mesh.tets()[tet].map(|vertex| self.node_of_vertex[vertex as usize])
    }

    /// Where an element's corners rest, from the centre of mass.
    pub fn corners(&self, element: usize) -> SmallVec<[Vec3; 8]> {
        self.nodes(element)[..self.element_type.corners()].iter().map(|&node| self.rest.at(node)).collect()
    }
}

/// One over the least mean energy density at which some point of an element can crack or yield.
fn inverse_limit_energy(material: &Material, element_type: ElementType) -> f32 {
    let (mu, lambda) = lame(material);
    let to_crack = 2.0 * (lambda + 2.0 * mu) / material.strength / material.strength;
    let to_yield = 6.0 * mu / material.yield_stress / material.yield_stress;
    // How far the density at a corner can be above the mean.
    let concentration = match element_type {
        ElementType::Tet => 1.0,
        ElementType::Brick | ElementType::QuadraticTet => 16.0,
    };
    to_crack.max(to_yield) * concentration
}

/// Whether a solid is better solved on two grids than with its factor.
fn is_bulky(solid: &Solid) -> bool {
    /// A mesh is bulky if its factor has this many tiles, and this many for each panel.
    const BULKY: (usize, usize) = (8000, 18);
    /// Their iteration is slow for flatter elements than this, and for moduli that differ by more than this factor.
    const FLATTEST: f32 = 10.0;
    const CONTRAST: f32 = 10.0;
    let moduli = || solid.def.materials.iter().map(|material| material.young);
    let fills = || solid.def.fill.iter().copied().chain([1.0]);
    let softest = moduli().fold(f32::MAX, f32::min) * fills().fold(1.0, f32::min);
    solid.pattern.tiles() >= BULKY.0.max(BULKY.1 * solid.pattern.panels())
        && solid.cell_size < FLATTEST * solid.least_height
        && moduli().fold(0.0, f32::max) <= CONTRAST * softest
}
