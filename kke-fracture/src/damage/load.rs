//! The things that can break a fragment, described in its own frame.

use super::bond_graph::BondGraph;
use super::charge::Charge;
use super::region::Region;
use super::stress::{Beam, NodeLoads, Striker};
use crate::{Blade, Chunk};
use kke_core::{Blast, Material, Result, Vec3, check};
use smallvec::SmallVec;

/// Chunks this close to the plane of a contact share its force, in metres.
const CONTACT_GAP: f32 = 0.004;

/// What acts on a fragment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Load {
    /// An impact.
    Strike(Strike),
    /// Forces in newtons that last, on top of the fragment's own weight.
    Steady(PatchForces),
    /// An explosion that gives everything the same speed.
    Blast(Blast),
    /// An explosion that presses on its surface.
    Charge(Charge),
    /// Something that nothing can stop has entered it.
    Ram {
        /// Where the two overlap: at least one point.
        points: Vec<Vec3>,
        /// A unit vector, the way it moves.
        direction: Vec3,
        /// How far in it is, in metres.
        depth: f32,
    },
    /// A stress in Pa on every bond in a region, which may also release the anchors there.
    Field {
        /// Where it acts.
        region: Region,
        /// At full weight.
        stress: f32,
        /// Whether anchors inside it let go.
        releases_anchors: bool,
    },
    /// A crack right across.
    Snap {
        /// On the crack's plane.
        point: Vec3,
        /// Of that plane.
        normal: Vec3,
    },
    /// Everything gives, around this point.
    Shatter(Vec3),
    /// A clean cut.
    Blade(Blade),
}

impl Load {
    /// Refuses numbers that are not finite, or out of range.
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Strike(strike) => strike.validate(),
            Self::Steady(forces) => forces.iter().try_for_each(PatchForce::validate),
            Self::Blast(blast) => blast.validate(),
            Self::Charge(charge) => charge.validate(),
            Self::Ram { points, direction, depth } => {
                check::not_empty("a ram's list of points", points.len())?;
                check::points("a ram's point", points)?;
                check::direction("a ram's direction", *direction).and(check::non_negative("a ram's depth", *depth))
            }
            Self::Field { region, stress, .. } => region.validate().and(check::finite("a field's stress", *stress)),
            Self::Snap { point, normal } => {
                check::vector("a crack's point", *point).and(check::direction("a crack's normal", *normal).map(drop))
            }
            Self::Shatter(point) => check::vector("a load's point", *point),
            Self::Blade(blade) => blade.validate(),
        }
    }
}

/// An impact at a point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// Where it lands.
    pub point: Vec3,
    /// A unit vector into the fragment.
    pub direction: Vec3,
    /// A unit vector, the way the striker moves. It matters to a bullet. Default: `direction`.
    pub travel: Vec3,
    /// What delivers it.
    pub striker: Striker,
    /// The impact and the reactions of whatever backs the fragment, for an impact of one newton. Default: it alone.
    pub forces: PatchForces,
    /// Whether something backs the fragment, so that it cannot fly off. Default: no.
    pub is_backed: bool,
}

impl Strike {
    /// A steel ball of 5 cm radius, with `energy` joules at `speed` m/s.
    pub fn new(point: impl Into<Vec3>, direction: impl Into<Vec3>, energy: f32, speed: f32) -> Self {
        let striker = Striker { energy, speed, radius: 0.05, young: Material::STEEL.young };
        Self::by(striker, point.into(), direction.into().normalize_or_zero())
    }

    /// Any striker, along a unit `direction`.
    pub fn by(striker: Striker, point: Vec3, direction: Vec3) -> Self {
        let forces = smallvec::smallvec![PatchForce { point, normal: direction, force: direction, radius: 0.0 }];
        Self { point, direction, travel: direction, striker, forces, is_backed: false }
    }

    kke_core::setters! {
        with_forces => forces: PatchForces as into,
        with_backed => is_backed: bool,
        with_travel => travel: Vec3 as into,
    }

    pub(super) fn with_energy(&self, energy: f32) -> Self {
        Self { striker: Striker { energy, ..self.striker }, ..self.clone() }
    }

    /// How far around its point the striker touches, in metres.
    pub(super) fn patch_radius(&self) -> f32 {
        let own = self.forces.iter().filter(|force| force.normal.dot(self.direction) > 0.9);
        own.map(|force| force.point.distance(self.point) + force.radius).fold(0.0, f32::max)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::vector("a strike's point", self.point)?;
        check::direction("a strike's direction", self.direction)?;
        check::direction("a striker's travel", self.travel)?;
        check::non_negative("a strike's energy", self.striker.energy)?;
        check::positive("a strike's speed", self.striker.speed)?;
        check::positive("a striker's radius", self.striker.radius)?;
        check::positive("a striker's modulus", self.striker.young)?;
        self.forces.iter().try_for_each(PatchForce::validate)
    }
}

/// A short list of forces.
pub type PatchForces = SmallVec<[PatchForce; 4]>;

/// A force over a patch of surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatchForce {
    /// The centre of pressure.
    pub point: Vec3,
    /// A unit vector into the fragment.
    pub normal: Vec3,
    /// In newtons.
    pub force: Vec3,
    /// How far from the point the patch may extend, in metres; zero under a ball.
    pub radius: f32,
}

impl PatchForce {
    fn validate(&self) -> Result<()> {
        [self.point, self.normal, self.force].into_iter().try_for_each(|vector| check::vector("a force", vector))
    }

    /// The corners of a chunk's hulls that lie on the patch.
    pub fn corners_of(&self, chunk: &Chunk) -> impl Iterator<Item = Vec3> {
        chunk.hulls().iter().flat_map(|hull| hull.vertices()).copied().filter(|&corner| {
            let offset = corner - self.point;
            offset.dot(self.normal).abs() < CONTACT_GAP && offset.length_squared() < self.radius * self.radius
        })
    }

    /// Spreads the force over the chunks under the patch, keeping its sum and its torque. Gives each chunk with its
    /// force, and its torque about the chunk's centre.
    ///
    /// An engine reports a crate on the ground as one point, and the one chunk there would seem to carry the rest.
    pub(super) fn on_chunks(&self, graph: &BondGraph) -> impl Iterator<Item = (usize, Vec3, Vec3)> {
        let mut touching: SmallVec<[(usize, Vec3); 16]> = self.touching(graph).collect();
        if touching.len() < 2 {
            touching = smallvec::smallvec![(graph.chunk_at(self.point), self.point)];
        }
        let share = 1.0 / touching.len() as f32;
        let middle = touching.iter().map(|&(_, point)| point).sum::<Vec3>() * share;
        touching.into_iter().map(move |(chunk, point)| {
            let lever = point - graph.chunks[chunk].mass_properties().center + (self.point - middle);
            (chunk, self.force * share, lever.cross(self.force * share))
        })
    }

    /// Each chunk that lies against the patch, with the middle of its corners that do.
    fn touching<'a>(&'a self, graph: &'a BondGraph) -> impl Iterator<Item = (usize, Vec3)> + 'a {
        let near = graph.chunks.iter().enumerate().take_while(|_| self.radius > 0.0).filter(|(_, chunk)| {
            let bounds = chunk.bounds();
            let height = (bounds.center() - self.point).dot(self.normal).abs();
            bounds.nearest(self.point).distance(self.point) < self.radius + CONTACT_GAP
                && height < 0.5 * bounds.size().dot(self.normal.abs()) + CONTACT_GAP
        });
        near.filter_map(move |(index, chunk)| {
            let corners = self.corners_of(chunk);
            let (sum, count) = corners.fold((Vec3::ZERO, 0.0), |(sum, count), corner| (sum + corner, count + 1.0));
            (count > 0.0).then(|| (index, sum / count))
        })
    }
}

/// The forces and the weight, as loads on a beam. A patch is spread no further along it than it has corners of the fragment on it.
pub(super) fn on_beam(forces: &[PatchForce], gravity: Vec3, graph: &BondGraph, beam: &Beam) -> NodeLoads {
    let along = |force: &PatchForce| {
        let corners = graph.chunks.iter().flat_map(|chunk| force.corners_of(chunk));
        corners.map(|corner| (corner - force.point).dot(beam.axis()).abs()).fold(0.0, f32::max)
    };
    beam.loads(forces.iter().map(|force| (force.point, force.force, along(force))), gravity)
}

/// Moves the share of a wide support's force that answers a load to straight under that load.
///
/// A floor pushes back where it is pushed. Spread evenly, its force would bend a plank that lies flat on it.
pub fn bear_directly(forces: &[PatchForce], graph: &BondGraph) -> PatchForces {
    let mut borne = PatchForces::from_slice(forces);
    let is_solid = |point: Vec3| graph.chunks[graph.chunk_at(point)].distance_to(point) < CONTACT_GAP;
    for (index, support) in forces.iter().enumerate() {
        let is_opposed = |load: &PatchForce| load.radius < support.radius && load.normal.dot(support.normal) < -0.9;
        for (of_load, load) in forces.iter().enumerate().filter(|(_, load)| is_opposed(load)) {
            let foot = load.point - support.normal * (load.point - support.point).dot(support.normal);
            let is_on_patch = foot.distance(support.point) < support.radius && is_solid(foot);
            let (pressed, left) = (-load.force.dot(support.normal), borne[index].force.dot(support.normal));
            let answered = pressed.min(0.999 * left);
            if is_on_patch && answered > 0.0 {
                // What is left of the support moves, so that the two have the same moment as before.
                let shift = (borne[index].point - foot) * (answered / (left - answered));
                borne[index].point += shift.clamp_length_max(support.radius);
                borne[index].force -= support.normal * answered;
                let force = support.normal * answered;
                // A slab that is thinner than the load is wide is only squeezed, and cannot escape sideways.
                if graph.chunks.len() > 1
                    && foot.distance(load.point) < 0.5 * load.radius
                    && is_solid(foot.midpoint(load.point))
                {
                    borne[of_load].force += force;
                } else {
                    borne.push(PatchForce { point: foot, normal: support.normal, force, radius: load.radius });
                }
            }
        }
    }
    borne
}
