//! A fragment as a beam: a row of rigid slices, joined by its true cross-sections.
//!
//! Chunks are cut for their looks, and an uncut pane or post has no bonds at all. Sections give the strength of beam
//! theory whatever the chunks are. They take each section to stay plane, which is an upper bound on the strength of any
//! shape, so they never fail what should hold.

use super::face::Face;
use super::network::{Network, NodeLoads, Spring};
use super::sections::{SLICES, Sections};
use crate::FailureEnvelope;
use kke_core::{Aabb, MassProperties, Mat3, Material, Vec3, math};
use std::sync::Arc;

/// The plastic moment of a section over what [`Face`] takes for its elastic one. It is 1.5 for a rectangle, and within
/// 4% of that for a rod and a tube.
const SHAPE_FACTOR: f32 = 1.5;
/// A beam that has become this many times as soft is a mechanism.
const MECHANISM: f32 = 300.0;
/// A beam that is clamped at both ends needs three hinges.
const MOST_HINGES: usize = 4;

#[derive(Debug)]
pub(in crate::damage) struct Beam {
    sections: Arc<Sections>,
    /// Its first springs are the sections, and the rest are anchors.
    network: Network,
    anchored: Vec<usize>,
}

/// The section that a load works hardest.
pub(in crate::damage) struct Bending {
    pub utilization: f32,
    pub point: Vec3,
    /// Loads times motions: for a force of one newton, the compliance in m/N.
    pub compliance: f32,
}

/// How a ductile beam gives way.
pub(in crate::damage) struct Collapse {
    /// The multiple of the loads at which it does.
    pub factor: f32,
    /// Before anything yields, as in [`Bending`].
    pub compliance: f32,
    /// The middle of each hinge, and how it turns for each unit that the loads move.
    pub hinges: Vec<(Vec3, Vec3)>,
    /// How deep the sections are there, in the direction of bending, in metres.
    pub depth: f32,
}

impl Beam {
    /// A beam of `mass` kg, held wherever an anchor takes in the middle of a slice. `None` if it is held throughout.
    pub fn new(sections: &Arc<Sections>, material: &Material, mass: f32, anchors: &[Aabb]) -> Option<Self> {
        let (axis, pitch) = (sections.axis, sections.pitch);
        let around = |slice: usize| [slice.max(1) - 1, slice.min(SLICES - 2)].map(|cut| sections.cuts[cut]);
        let total: f32 = (0..SLICES).flat_map(around).map(|section| section.area).sum();
        let node = |slice: usize| {
            let ([a, b], place) = (around(slice), sections.start + (slice as f32 + 0.5) * pitch);
            let center = a.centroid.lerp(b.centroid, b.area / (a.area + b.area));
            let spread = (a.spread + b.spread) * 0.5 + math::outer(axis, axis) * (pitch * pitch / 12.0);
            let mass = mass * (a.area + b.area) / total;
            let inertia = (Mat3::IDENTITY * math::trace(spread) - spread) * mass;
            MassProperties { mass, center: center + axis * (place - center.dot(axis)), inertia }
        };
        let nodes: Vec<_> = (0..SLICES).map(node).collect();

        let holds = |anchor: &Aabb, slice: usize| {
            let ([from, to], place) =
                ([anchor.min, anchor.max].map(|end| end.dot(axis)), nodes[slice].center.dot(axis));
            (from..=to).contains(&place) || sections.slice_at(from.midpoint(to)) == slice
        };
        let anchored = Vec::from_iter((0..SLICES).filter(|&slice| anchors.iter().any(|anchor| holds(anchor, slice))));
        if anchored.len() == SLICES {
            return None;
        }

        let (strength, envelope) = if material.yield_stress < material.strength {
            let shear = FailureEnvelope::DUCTILE.shear / SHAPE_FACTOR;
            (SHAPE_FACTOR * material.yield_stress, FailureEnvelope { shear, ..FailureEnvelope::DUCTILE })
        } else {
            (material.strength, FailureEnvelope::BRITTLE)
        };
        let spring =
            |from: usize, to: Option<usize>, face: Face| Spring { from, to, face, young: material.young, envelope };
        let cuts = sections.cuts.iter().enumerate().map(|(from, section)| {
            let (centroid, area, spread) = (section.centroid, section.area, section.spread);
            spring(from, Some(from + 1), Face { centroid, normal: axis, area, spread, strength, fracture_energy: 0.0 })
        });
        let grips = anchored.iter().map(|&slice| {
            spring(slice, None, Face::unbreakable(nodes[slice].center, 1e3 * around(slice)[0].area.max(pitch * pitch)))
        });
        let springs = cuts.chain(grips).collect();
        Some(Self { sections: sections.clone(), network: Network::new(nodes, springs), anchored })
    }

    pub fn axis(&self) -> Vec3 {
        self.sections.axis
    }

    /// The length of a slice, in metres.
    pub fn pitch(&self) -> f32 {
        self.sections.pitch
    }

    pub fn slices(&self) -> &[MassProperties] {
        self.network.nodes()
    }

    /// The middles of the slices that are held, in order.
    pub fn anchors(&self) -> impl DoubleEndedIterator<Item = Vec3> + Clone {
        self.anchored.iter().map(|&slice| self.slices()[slice].center)
    }

    /// Its weight, and forces that each act at a point and are spread over a radius.
    pub fn loads(&self, forces: impl Iterator<Item = (Vec3, Vec3, f32)>, gravity: Vec3) -> NodeLoads {
        let (mut loads, axis) = (self.network.weight(gravity), self.axis());
        let (start, end) = (self.sections.start, self.sections.start + SLICES as f32 * self.pitch());
        for (point, force, radius) in forces {
            let place = point.dot(axis);
            // As far each way, so that the force stays where it is.
            let radius = radius.min(place - start).min(end - place).max(0.0);
            let [first, last] = [place - radius, place + radius].map(|place| self.sections.slice_at(place));
            let share = force / (last + 1 - first) as f32;
            let middle = self.slices()[first].center.midpoint(self.slices()[last].center).dot(axis);
            for (slice, node) in self.slices().iter().enumerate().take(last + 1).skip(first) {
                let at = point + axis * (node.center.dot(axis) - middle);
                loads.add(slice, share, (at - node.center).cross(share));
            }
        }
        loads
    }

    /// The elastic answer.
    pub fn bend(&self, loads: NodeLoads) -> Bending {
        let response = self.network.solve(loads);
        let sections = self.network.stresses(&response).zip(&self.sections.cuts);
        let worst = sections.max_by(|a, b| a.0.utilization.total_cmp(&b.0.utilization));
        let (utilization, point) =
            worst.map_or((0.0, Vec3::ZERO), |(stress, section)| (stress.utilization, section.centroid));
        Bending { utilization, point, compliance: response.work }
    }

    /// The middle of each section, and how hard it works.
    pub fn utilizations(&self, loads: NodeLoads) -> Vec<(Vec3, f32)> {
        let response = self.network.solve(loads);
        let sections = self.sections.cuts.iter().zip(self.network.stresses(&response));
        sections.map(|(section, stress)| (section.centroid, stress.utilization)).collect()
    }

    /// Raises the loads, and puts a hinge in each section that yields, until the beam is a mechanism. `None` if that takes
    /// more than `most` times the loads.
    pub fn collapse(&self, loads: &NodeLoads, most: f32) -> Option<Collapse> {
        let (mut used, mut is_hinge) = ([0.0; SLICES - 1], [false; SLICES - 1]);
        let (mut factor, mut hinged) = (0.0, None);
        let mut response = self.network.solve(loads.clone());
        let compliance = response.work;
        for _ in 0..MOST_HINGES {
            let rates = hinged.as_ref().unwrap_or(&self.network).stresses(&response).map(|stress| stress.utilization);
            let rates: Vec<f32> = rates.take(SLICES - 1).collect();
            // Next to a hinge the moment is as great, but it is the same hinge.
            let is_elastic = |cut: &usize| !is_hinge[cut.saturating_sub(1)..(cut + 2).min(SLICES - 1)].contains(&true);
            let margins = (0..SLICES - 1).filter(is_elastic).map(|cut| (cut, (1.0 - used[cut]) / rates[cut]));
            let (cut, rise) = margins.filter(|(_, rise)| rise.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
            used.iter_mut().zip(rates).for_each(|(used, rate)| *used += rise * rate);
            (factor, is_hinge[cut]) = (factor + rise, true);
            if factor > most {
                return None;
            }

            let network = hinged.insert(self.network.hinged(|spring| is_hinge.get(spring) == Some(&true)));
            response = network.solve(loads.clone());
            if response.work > MECHANISM * compliance {
                let cuts = || (0..SLICES - 1).filter(|&cut| is_hinge[cut]);
                let turn = |cut: usize| (response.turn(cut + 1) - response.turn(cut)) / response.work;
                let hinges = cuts().map(|cut| (self.sections.cuts[cut].centroid, turn(cut))).collect();
                let across = |cut: usize| self.axis().cross(turn(cut)).normalize_or_zero();
                let depth = |cut: usize| (12.0 * across(cut).dot(self.sections.cuts[cut].spread * across(cut))).sqrt();
                return Some(Collapse { factor, compliance, hinges, depth: cuts().map(depth).fold(0.0, f32::max) });
            }
        }
        None
    }
}
