//! The masses and constraints that follow from a sheet and its fabric.

use super::def::Fabric;
use super::sheet::{Sheet, sides};
use kke_core::simd::{LANES, Lanes};
use kke_core::{Aabb, Vec3};
use std::ops::Range;

/// The most faces of a patch.
const PATCH_FACES: usize = 64;
/// An edge runs on the bias if the cosine of the angle across from it is under this in both its faces.
const BIAS_COSINE: f32 = 0.17;
/// A cloth resists folds at least as much as one whose bending length is this many spacings. The mesh could not show finer
/// ones, and would crumple cell by cell.
const SMOOTHNESS: f32 = 0.6;
/// A mesh finds easier ways to bend than a sheet does. This makes up for them, in Peirce's cantilever test.
const HINGE: f32 = 2.0;
/// No particle has less than this share of the mean mass, or its neighbours would fling it about.
const LEAST_MASS: f32 = 0.2;

/// Eight constraints of `N` particles, of which no two share one. A spare lane names the spare particle.
#[derive(Clone, Debug)]
pub(super) struct Bundle<const N: usize, const VALUES: usize> {
    pub particles: [[u32; LANES]; N],
    pub values: [Lanes; VALUES],
}

/// The values are its length, and its compliance in m/N.
pub(super) type Edges = Bundle<2, 2>;
/// The values are a weight for each particle, the length of their weighted sum at rest, and the compliance of that.
pub(super) type Hinges = Bundle<4, 6>;

/// Faces that lie together, and the particles that no earlier patch has.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub faces: Range<usize>,
    pub particles: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Weave {
    /// For each particle. There is at least one spare at the end, to a multiple of eight.
    pub(super) rest: Vec<Vec3>,
    /// Zero for a particle that is in no face.
    pub(super) inverse_masses: Vec<f32>,
    /// The triangles that have an area, once each, as particles.
    pub(super) faces: Vec<[u32; 3]>,
    pub(super) patches: Vec<Patch>,
    pub(super) patch_particles: Vec<u32>,
    pub(super) edges: Vec<Edges>,
    pub(super) hinges: Vec<Hinges>,
    /// The side of a square that two mean faces would fill, in metres.
    pub(super) spacing: f32,
    /// The mean of its faces' longest sides.
    pub(super) diagonal: f32,
    /// The longest side of its bounds at rest.
    pub(super) extent: f32,
    pub(super) mass: f32,
}

impl Weave {
    pub fn new(sheet: &Sheet, fabric: &Fabric) -> Self {
        let mut rest = vec![Vec3::ZERO; (sheet.particle_count() + 1).next_multiple_of(LANES)];
        let vertices = sheet.particles.iter().zip(sheet.mesh.positions());
        vertices.rev().for_each(|(&particle, &position)| rest[particle as usize] = position);
        let mut weave = Self { rest, extent: sheet.mesh.bounds().size().max_element(), ..Self::default() };
        weave.find_faces(sheet);
        weave.weigh(fabric);
        weave.constrain(fabric);
        let mut is_listed = vec![false; weave.rest.len()];
        weave.divide(0..weave.faces.len(), &mut is_listed);
        weave
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    fn corners<const N: usize>(&self, particles: [u32; N]) -> [Vec3; N] {
        particles.map(|particle| self.rest[particle as usize])
    }

    fn find_faces(&mut self, sheet: &Sheet) {
        let faces = sheet.mesh.triangles().iter().map(|triangle| triangle.map(|at| sheet.particles[at as usize]));
        let mut faces = Vec::from_iter(faces.filter(|&face| area(self.corners(face)) > 1e-10));
        faces.iter_mut().for_each(|face| face.sort_unstable());
        faces.sort_unstable();
        faces.dedup();
        self.faces = faces;
    }

    fn weigh(&mut self, fabric: &Fabric) {
        let mut areas = vec![0.0; self.rest.len()];
        for &face in &self.faces {
            face.iter().for_each(|&particle| areas[particle as usize] += area(self.corners(face)) / 3.0);
        }
        let total: f32 = areas.iter().sum();
        let least = LEAST_MASS * total / areas.iter().filter(|&&area| area > 0.0).count() as f32;
        let inverse_mass = |area: f32| if area > 0.0 { 1.0 / (fabric.areal_mass * area.max(least)) } else { 0.0 };
        self.inverse_masses = areas.into_iter().map(inverse_mass).collect();
        (self.spacing, self.mass) = ((2.0 * total / self.faces.len() as f32).sqrt(), total * fabric.areal_mass);
        let diagonals = self.faces.iter().map(|&face| longest_side(self.corners(face)));
        self.diagonal = diagonals.sum::<f32>() / self.faces.len() as f32;
    }

    fn constrain(&mut self, fabric: &Fabric) {
        let wings = self.faces.iter().flat_map(|&[a, b, c]| sides([a, b, c]).into_iter().zip([c, a, b]));
        let mut wings = Vec::from_iter(wings);
        wings.sort_unstable();
        let (mut edges, mut hinges, finest) = (Vec::new(), Vec::new(), SMOOTHNESS * self.spacing);
        let bending = fabric.bending.max(fabric.areal_mass * 9.81 * finest * finest * finest);
        for shared in wings.chunk_by(|a, b| a.0 == b.0) {
            let (edge @ [a, b], [from, to]) = (shared[0].0, self.corners(shared[0].0));
            let is_square = |&(_, wing): &(_, u32)| {
                let [first, second] = [from, to].map(|end| (end - self.rest[wing as usize]).normalize());
                first.dot(second) < BIAS_COSINE
            };
            let is_on_bias = shared.len() > 1 && shared.iter().all(is_square);
            edges.push((edge, [from.distance(to), 1.0 / if is_on_bias { fabric.shear } else { fabric.stiffness }]));
            let pairs = shared.windows(2).map(|pair| [a, b, pair[0].1, pair[1].1]);
            hinges.extend(pairs.map(|hinge| (hinge, hinge_values(self.corners(hinge), bending))));
        }
        (self.edges, self.hinges) = (bundle(&edges, self.rest.len()), bundle(&hinges, self.rest.len()));
    }

    /// Halves the faces across their longest side until they are few enough for a patch.
    fn divide(&mut self, faces: Range<usize>, is_listed: &mut [bool]) {
        if faces.len() > PATCH_FACES {
            let (rest, own) = (&self.rest, &mut self.faces[faces.clone()]);
            let center = |face: &[u32; 3]| face.iter().map(|&particle| rest[particle as usize]).sum::<Vec3>();
            let axis = Aabb::of_points(own.iter().map(center)).size().max_position();
            own.sort_by(|a, b| center(a)[axis].total_cmp(&center(b)[axis]));
            let middle = faces.start.midpoint(faces.end);
            return [faces.start..middle, middle..faces.end].into_iter().for_each(|half| self.divide(half, is_listed));
        }
        let (first, corners) = (self.patch_particles.len(), self.faces[faces.clone()].as_flattened());
        let is_new = |particle: &&u32| !std::mem::replace(&mut is_listed[**particle as usize], true);
        self.patch_particles.extend(corners.iter().filter(is_new));
        self.patches.push(Patch { faces, particles: first..self.patch_particles.len() });
    }
}

pub(super) fn longest_side([a, b, c]: [Vec3; 3]) -> f32 {
    a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt()
}

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    0.5 * (b - a).cross(c - a).length()
}

/// The weighted sum of an edge's ends and its two wings is the edge's length times the angle of the fold (Bergou and
/// others 2006).
fn hinge_values([a, b, c, d]: [Vec3; 4], bending: f32) -> [f32; 6] {
    let cotangent = |at: Vec3, along: Vec3, wing: Vec3| (along - at).dot(wing - at) / (2.0 * area([at, along, wing]));
    let ([ac, ad], [bc, bd]) = ([c, d].map(|wing| cotangent(a, b, wing)), [c, d].map(|wing| cotangent(b, a, wing)));
    let at_rest = ((b - a) * (ac + ad) - (c - a) * (ac + bc) - (d - a) * (ad + bd)).length();
    [bc + bd, ac + ad, -ac - bc, -ad - bd, at_rest, (area([a, b, c]) + area([a, b, d])) / (HINGE * bending)]
}

/// Colours constraints so that none of a colour share a particle, and packs each colour by eights.
fn bundle<const N: usize, const VALUES: usize>(
    constraints: &[([u32; N], [f32; VALUES])],
    particle_count: usize,
) -> Vec<Bundle<N, VALUES>> {
    let mut used = vec![0_u64; particle_count];
    let mut colored = Vec::from_iter(constraints.iter().zip(0..).map(|((particles, _), index): (_, u32)| {
        let color = particles.iter().fold(0, |all, &particle| all | used[particle as usize]).trailing_ones();
        particles.iter().for_each(|&particle| used[particle as usize] |= 1_u64.checked_shl(color).unwrap_or(0));
        // At the hub of a large fan the colours run out, and each constraint gets its own.
        (if color < u64::BITS { color } else { u64::BITS + index }, index)
    }));
    colored.sort_unstable();
    let eights = colored.chunk_by(|a, b| a.0 == b.0).flat_map(|color| color.chunks(LANES));
    Vec::from_iter(eights.map(|members| {
        let spare = [particle_count as u32 - 1; LANES];
        let mut bundle = Bundle { particles: [spare; N], values: [Lanes([1.0; LANES]); VALUES] };
        for (lane, (particles, values)) in members.iter().map(|&(_, index)| &constraints[index as usize]).enumerate() {
            bundle.particles.iter_mut().zip(particles).for_each(|(lanes, &particle)| lanes[lane] = particle);
            bundle.values.iter_mut().zip(values).for_each(|(lanes, &value)| lanes.0[lane] = value);
        }
        bundle
    }))
}
