//! From a definition to a [`Solid`].

use super::batches::Batches;
use super::brick::{self, Brick};
use super::element::{Form, Kind, lame};
use super::tet::{EDGES, Tet};
use super::{Element, Solid, SolidDef, inertia};
use crate::factor::{Graph, Pattern};
use crate::field::Field;
use kke_core::glam::DVec3;
use kke_core::simd::{LANES, Lanes};
use kke_core::{Aabb, Error, MassProperties, Material, Result, SimdLevel, Vec3, check, dispatch, math};
use std::collections::BTreeMap;

/// The most tiles in a factor: about 1.2 GB, or a compact mesh of some 300,000 tets.
const MOST_TILES: usize = 500_000;

/// The elements, in the numbering of the mesh's vertices. Ten-node tets add positions after those.
struct Layout {
    kind: Kind,
    positions: Vec<Vec3>,
    pinned: Vec<bool>,
    connectivity: Vec<u32>,
}

impl Layout {
    fn new(def: &SolidDef, volumes: &[f32], kinds: &[Kind]) -> Self {
        let (positions, tets) = (def.mesh.positions().to_vec(), def.mesh.tets());
        let mut layout =
            Self { kind: Kind::Tet, pinned: vec![false; positions.len()], positions, connectivity: vec![] };
        def.pins.iter().for_each(|&pin| layout.pinned[pin as usize] = true);
        let bricks = tets.chunks(6).zip(volumes.chunks(6)).enumerate().map(|(cell, (six, volumes))| {
            let uniform = (1..six.len()).all(|tet| def.material_of(6 * cell + tet) == def.material_of(6 * cell));
            let wanted = uniform && kinds.contains(&Kind::Brick);
            wanted.then(|| brick::recognise(six, &layout.positions, volumes.iter().sum()))?
        });
        if let Some(bricks) = bricks.collect::<Option<Vec<_>>>() {
            (layout.kind, layout.connectivity) = (Kind::Brick, bricks.into_flattened());
        } else if kinds.contains(&Kind::QuadraticTet) {
            layout.add_quadratic(tets);
        } else {
            layout.connectivity = tets.as_flattened().to_vec();
        }
        layout
    }

    fn add_quadratic(&mut self, tets: &[[u32; 4]]) {
        self.kind = Kind::QuadraticTet;
        let mut middles = BTreeMap::new();
        for tet in tets {
            self.connectivity.extend(tet);
            for [a, b] in EDGES.map(|ends| ends.map(|end| tet[end] as usize)) {
                let middle = middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                    self.positions.push(self.positions[a].midpoint(self.positions[b]));
                    self.pinned.push(self.pinned[a] && self.pinned[b]);
                    self.positions.len() as u32 - 1
                });
                self.connectivity.push(*middle);
            }
        }
    }

    /// The number of each position as a node: free ones in the order of elimination, then the others.
    fn number(&self, masses: &[f32]) -> (Vec<u32>, Pattern) {
        let all = 0..self.positions.len() as u32;
        let (mut free, held): (Vec<u32>, Vec<u32>) =
            all.partition(|&at| !self.pinned[at as usize] && masses[at as usize] > 0.0);
        let graph = Graph::new(self.positions.len(), &self.connectivity, self.kind.nodes());
        let pattern = Pattern::order(&mut free, &self.positions, &graph);
        let mut node_of = vec![0; self.positions.len()];
        let numbered = free.into_iter().zip(0..).chain(held.into_iter().zip((pattern.panels() * LANES) as u32..));
        numbered.for_each(|(at, node)| node_of[at as usize] = node);
        (node_of, pattern)
    }
}

impl Solid {
    /// `irregular` is the element that [`Element::Automatic`] gives a mesh that is not of box cells.
    pub fn new(def: SolidDef, irregular: Kind) -> Result<Self> {
        def.validate()?;
        match def.element {
            Element::Automatic => Self::of_kind(def, &[Kind::Brick, irregular]),
            Element::Linear => Self::of_kind(def, &[Kind::Tet]),
            Element::Slender => Self::of_kind(def, &[Kind::Brick, Kind::QuadraticTet]),
        }
    }

    /// With the first of `kinds` that the mesh allows.
    pub fn of_kind(def: SolidDef, kinds: &[Kind]) -> Result<Self> {
        let volumes: Vec<f32> = def.mesh.volumes().collect();
        let layout = Layout::new(&def, &volumes, kinds);
        let (kind, arity) = (layout.kind, layout.kind.nodes());
        let filled: Vec<f32> = volumes.iter().enumerate().map(|(tet, volume)| volume * def.fill_of(tet)).collect();
        let filled: Vec<f32> = filled.chunks(kind.tets()).map(|tets| tets.iter().sum()).collect();
        let mut masses = vec![0.0; layout.positions.len()];
        for (element, nodes) in layout.connectivity.chunks(arity).enumerate() {
            let mass = filled[element] * def.material_of(element * kind.tets()).density;
            nodes.iter().enumerate().for_each(|(at, &node)| masses[node as usize] += mass * kind.mass_share(at));
        }
        let (mut node_of, pattern) = layout.number(&masses);
        check::at_most("blocks in the mesh's factor", pattern.tiles(), MOST_TILES)?;

        let total: f64 = masses.iter().map(|&mass| f64::from(mass)).sum();
        let moment: DVec3 = masses.iter().zip(&layout.positions).map(|(&m, at)| at.as_dvec3() * f64::from(m)).sum();
        let center = (moment / total).as_vec3();
        let panels = node_of.iter().max().map_or(0, |&last| last as usize / LANES + 1);
        let (mut rest, mut node_masses) = (Field::zeros(panels), vec![Lanes::ZERO; panels]);
        for ((&node, &position), mass) in node_of.iter().zip(&layout.positions).zip(masses) {
            rest.set(node, position - center);
            node_masses[node as usize / LANES].0[node as usize % LANES] = mass;
        }
        let inertia = dispatch!(SimdLevel::Baseline, simd => inertia(simd, &rest, &node_masses));
        let lightness =
            |(mass, node): (f32, usize)| if mass > 0.0 && node < pattern.panels() * LANES { 1.0 / mass } else { 0.0 };
        let node_lightness = node_masses.iter().flat_map(|eight| eight.0).zip(0..).map(lightness).collect();
        let connectivity = layout.connectivity.iter().map(|&at| node_of[at as usize]).collect();
        node_of.truncate(def.mesh.positions().len());
        let mut solid = Self {
            pinned: !def.pins.is_empty(),
            def,
            kind,
            batches: Batches::new(kind, filled.len()),
            connectivity,
            node_of_vertex: node_of,
            rest,
            node_lightness,
            masses: node_masses,
            mass: MassProperties { mass: total as f32, center, inertia },
            inverse_inertia: math::inverse_or_zero(inertia),
            finest: f32::MAX,
            cell_size: 0.0,
            load_per_strain: 0.0,
            pattern,
            tet_tree: std::sync::OnceLock::new(),
        };
        solid.mass.validate()?;
        filled.into_iter().enumerate().try_for_each(|(element, volume)| solid.add_element(element, volume))?;
        Ok(solid)
    }

    fn add_element(&mut self, element: usize, volume: f32) -> Result<()> {
        let (material, corners) = (self.material(element), self.corners(element));
        let form = match self.kind {
            Kind::Tet => Tet::new(&corners).linear_form(),
            Kind::Brick => Brick::new(&corners).form(material, volume),
            Kind::QuadraticTet => Tet::new(&corners).quadratic_form(material, volume),
        };
        let (mu, lambda) = lame(material);
        let form = Form { shear: mu * volume, bulk: lambda * volume, ..form };
        let steepest = form.gradients.iter().map(|gradient| gradient.length()).sum::<f32>() * 0.5;
        if !(steepest * corners[0].distance(corners[1]) < 1e6 && form.shear > 0.0) {
            return Err(Error::Invalid { what: "a tet", reason: "it is too flat to simulate" });
        }
        let frailty = frailty(material, self.kind);
        self.load_per_strain = self.load_per_strain.max((frailty * (mu + 1.5 * lambda)).sqrt());
        self.cell_size += Aabb::of_points(corners).size().length() / self.elements() as f32;
        self.finest = self.finest.min(1.0 / steepest);
        self.batches.set(
            element,
            &self.connectivity[element * self.kind.nodes()..][..self.kind.nodes()],
            &form,
            frailty / volume,
        );
        Ok(())
    }
}

/// One over the least mean energy density at which some point of an element can crack or yield.
fn frailty(material: &Material, kind: Kind) -> f32 {
    let (mu, lambda) = lame(material);
    let to_crack = 2.0 * (lambda + 2.0 * mu) / material.strength / material.strength;
    let to_yield = 6.0 * mu / material.yield_stress / material.yield_stress;
    // How far the density at a corner can be above the mean.
    let concentration = match kind {
        Kind::Tet => 1.0,
        Kind::Brick | Kind::QuadraticTet => 16.0,
    };
    to_crack.max(to_yield) * concentration
}
