//! The things that can break a piece, described in the piece's own frame.

use super::assembly::Assembly;
use crate::Field;
use crate::stress::{Loads, Network, Striker};
use kke_core::{Blast, Vec3};
use kke_fem::PointForce;
use kke_fracture::Chunk;
use smallvec::SmallVec;

/// Chunks this close to the plane of a contact share its force, in metres.
const BEARING_GAP: f32 = 0.004;

#[derive(Clone, Debug)]
pub(crate) enum Load {
    Strike(Strike),
    /// Forces in newtons that have lasted, on top of the piece's own weight.
    Steady(Pushes),
    Blast(Blast),
    /// A field, and the stress in Pa that it may put on bonds.
    Field(Box<Field>, f32),
    /// A crack right across, where bending has passed the strength.
    Snap {
        point: Vec3,
        normal: Vec3,
    },
    /// Everything gives, around this point.
    Shatter(Vec3),
}

kke_core::store!(enum Load {
    0 => Strike(a), 1 => Steady(a), 2 => Blast(a), 3 => Field(a, b), 4 => Snap { point, normal }, 5 => Shatter(a)
});

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Strike {
    pub point: Vec3,
    /// A unit vector into the piece.
    pub direction: Vec3,
    pub striker: Striker,
    /// The hit and whatever backs the piece, for a hit of one newton.
    pub pushes: Pushes,
    pub is_backed: bool,
}

kke_core::store!(Strike { point, direction, striker, pushes, is_backed });

impl Strike {
    /// The same hit, for a finite-element model of the prop that `chunk` is part of.
    pub fn on_solid(&self, chunk: &Chunk) -> kke_fem::Impact {
        let Striker { energy, speed, radius, young } = self.striker;
        let impact = kke_fem::Impact::new(self.point, self.direction, energy, speed)
            .with_radius(radius)
            .with_striker_young(young);
        if chunk.is_plate() { impact.with_wall_thickness(chunk.thickness()) } else { impact }
    }
}

pub(crate) type Pushes = SmallVec<[Push; 4]>;

/// A force over a patch of surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Push {
    /// The centre of pressure.
    pub point: Vec3,
    /// A unit vector into the piece.
    pub normal: Vec3,
    pub force: Vec3,
    /// How far from the point the patch may extend; zero under a ball.
    pub radius: f32,
}

kke_core::store!(Push { point, normal, force, radius });

impl Push {
    /// Spreads the force over the chunks that bear it, keeping its sum and its torque.
    ///
    /// A host reports a crate on the ground as one point, and one chunk under it would seem to carry the rest.
    fn add_to(&self, assembly: &Assembly, loads: &mut Loads) {
        let mut bearings: SmallVec<[(usize, Vec3); 16]> = self.bearings(assembly).collect();
        if bearings.len() < 2 {
            bearings = smallvec::smallvec![(assembly.chunk_at(self.point), self.point)];
        }
        let share = 1.0 / bearings.len() as f32;
        let middle = bearings.iter().map(|&(_, point)| point).sum::<Vec3>() * share;
        for (chunk, point) in bearings {
            let lever = point - assembly.chunks[chunk].mass_properties().center + (self.point - middle);
            loads.add(chunk, self.force * share, lever.cross(self.force * share));
        }
    }

    /// The force over the corners that bear it, for a finite-element model.
    pub fn on_solid(&self, assembly: &Assembly) -> Vec<PointForce> {
        let corners = assembly.chunks.iter().flat_map(|chunk| self.corners_on_patch(chunk));
        let mut forces: Vec<_> = corners.map(|corner| PointForce::new(corner, Vec3::ZERO)).collect();
        forces.push(PointForce::new(self.point, self.force));
        kke_fem::smooth_patch(&mut forces);
        forces
    }

    fn corners_on_patch(&self, chunk: &Chunk) -> impl Iterator<Item = Vec3> {
        chunk.hulls().iter().flat_map(|hull| hull.vertices()).copied().filter(|&corner| {
            let offset = corner - self.point;
            offset.dot(self.normal).abs() < BEARING_GAP && offset.length_squared() < self.radius * self.radius
        })
    }

    /// Each chunk that lies against the patch, with the middle of its corners that do.
    fn bearings<'a>(&'a self, assembly: &'a Assembly) -> impl Iterator<Item = (usize, Vec3)> + 'a {
        let near = assembly.chunks.iter().enumerate().filter(|(_, chunk)| {
            let bounds = chunk.bounds();
            let height = (bounds.center() - self.point).dot(self.normal).abs();
            self.radius > 0.0 && height < 0.5 * bounds.size().dot(self.normal.abs()) + BEARING_GAP
        });
        near.filter_map(move |(index, chunk)| {
            let corners = self.corners_on_patch(chunk);
            let (sum, count) = corners.fold((Vec3::ZERO, 0.0), |(sum, count), corner| (sum + corner, count + 1.0));
            (count > 0.0).then(|| (index, sum / count))
        })
    }
}

/// The pushes and the weight, as loads on the assembly's network.
pub(crate) fn on_network(pushes: &[Push], gravity: Vec3, assembly: &Assembly, network: &Network) -> Loads {
    let mut loads = network.weight(gravity);
    pushes.iter().for_each(|push| push.add_to(assembly, &mut loads));
    loads
}
