//! Cloth against itself and other cloth. Particles are balls, large enough that none passes between others.

use super::state::Cloth;
use kke_core::glam::{IVec3, Vec4};
use kke_core::{Aabb, Vec3};

/// A particle's diameter, as a share of a cell's diagonal.
const DIAMETER: f32 = 0.6;
/// Particles that are nearer at rest than this many diameters are kept apart by the weave.
const NEIGHBOURS: f32 = 1.3;
/// Pairs are listed within this many diameters.
const REACH: f32 = 1.6;

/// The particles of other cloths, which move on through a step as they began it.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// Each position in world space, with its velocity.
    particles: Vec<[Vec3; 2]>,
    diameter: f32,
}

impl Layer {
    /// Empties it.
    pub fn clear(&mut self) {
        self.particles.clear();
        self.diameter = 0.0;
    }

    /// Adds the particles of a cloth that are within `bounds`.
    pub fn add(&mut self, cloth: &Cloth, bounds: &Aabb) {
        let all = cloth.weave.patch_particles.iter().map(|&particle| particle as usize);
        let all = all.map(|at| [cloth.origin + cloth.positions[at], cloth.velocities[at]]);
        self.particles.extend(all.filter(|[position, _]| bounds.nearest(*position) == *position));
        self.diameter = self.diameter.max(diameter(cloth));
    }
}

fn diameter(cloth: &Cloth) -> f32 {
    (DIAMETER * cloth.weave.diagonal).max(cloth.fabric.margin)
}

/// The pairs that may meet. The points of a [`Layer`] follow the cloth's own, and have no inverse mass.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    pairs: Vec<[u32; 2]>,
    /// Where the points were when those were listed.
    listed_at: Vec<Vec4>,
    /// A hash grid: the points in the order of their cells, and where each cell ends.
    sorted: Vec<(Vec3, u32)>,
    ends: Vec<u32>,
    /// The diameter against itself, and against the layer.
    diameters: [f32; 2],
}

impl Pairs {
    pub fn prepare(&mut self, cloth: &Cloth, layer: &Layer, [points, last]: [&mut Vec<Vec4>; 2], substep: f32) {
        self.listed_at.clear();
        self.diameters = [diameter(cloth), diameter(cloth).max(layer.diameter)];
        for &[position, velocity] in &layer.particles {
            points.push((position - cloth.origin).extend(0.0));
            last.push((position - cloth.origin - velocity * substep).extend(0.0));
        }
    }

    pub fn solve(&mut self, cloth: &Cloth, points: &mut [Vec4], last: &mut [Vec4]) {
        let own = cloth.weave.rest.len();
        for (point, last) in points[own..].iter_mut().zip(&mut last[own..]) {
            *point += *point - std::mem::replace(last, *point);
        }
        if self.is_stale(cloth, points) {
            self.list(cloth, points);
        }
        for &[a, b] in &self.pairs {
            let ([a, b], diameter) = ([a as usize, b as usize], self.diameters[usize::from(b as usize >= own)]);
            let apart = (points[b] - points[a]).truncate();
            if apart.length_squared() >= diameter * diameter {
                continue;
            }
            let ((normal, distance), travel) = (apart.normalize_and_length(), apart - (last[b] - last[a]).truncate());
            // Cloth that starts in layers closer than this parts gently.
            let depth = (diameter - distance).min((-travel.dot(normal)).max(0.0) + 0.01 * diameter);
            let slip = travel.reject_from_normalized(normal).clamp_length_max(cloth.fabric.friction * depth);
            let nudge = ((normal * depth - slip) / (points[a].w + points[b].w)).extend(0.0);
            (points[a], points[b]) = (points[a] - nudge * points[a].w, points[b] + nudge * points[b].w);
        }
    }

    /// Whether two points that were not listed may have met. Moving all together changes nothing.
    fn is_stale(&self, cloth: &Cloth, points: &[Vec4]) -> bool {
        let moves =
            members(cloth, points).filter_map(|at| Some(points[at as usize] - self.listed_at.get(at as usize)?));
        let (low, high) = moves.fold((Vec4::MAX, Vec4::MIN), |(low, high), moved| (low.min(moved), high.max(moved)));
        self.listed_at.is_empty() || (high - low).truncate().max_element() > (REACH - 0.8) * self.diameters[0]
    }

    fn list(&mut self, cloth: &Cloth, points: &[Vec4]) {
        let (rest, reach, mask) =
            (&cloth.weave.rest, REACH * self.diameters[1], (2 * points.len()).next_power_of_two() - 1);
        let cell_of = |point: Vec3| (point / reach + 4096.0).as_ivec3();
        // Cells that follow each other along X do so in the table, so three are read at once.
        let key =
            |cell: IVec3| cell.x.wrapping_add(cell.y.wrapping_mul(92_821)).wrapping_add(cell.z.wrapping_mul(689_287));
        let bucket = |point: Vec4| (key(cell_of(point.truncate())) as usize & mask) + 1;
        self.ends.clear();
        self.ends.resize(mask + 2, 0);
        members(cloth, points).for_each(|at| self.ends[bucket(points[at as usize])] += 1);
        self.ends.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        self.sorted.resize(members(cloth, points).count(), Default::default());
        for at in members(cloth, points) {
            let end = &mut self.ends[bucket(points[at as usize])];
            self.sorted[*end as usize] = (points[at as usize].truncate(), at);
            *end += 1;
        }
        self.pairs.clear();
        let near = NEIGHBOURS * self.diameters[0];
        for &(point, a) in self.sorted.iter().filter(|entry| (entry.1 as usize) < rest.len()) {
            for row in 0..9 {
                let first = key(cell_of(point).wrapping_add(IVec3::new(-1, row % 3 - 1, row / 3 - 1))) as usize & mask;
                let runs = [first..(first + 3).min(mask + 1), 0..(first + 3).saturating_sub(mask + 1)];
                for run in runs.map(|run| &self.sorted[self.ends[run.start] as usize..self.ends[run.end] as usize]) {
                    let found =
                        run.iter().filter(|&&(other, b)| b > a && other.distance_squared(point) < reach * reach);
                    let is_apart = |b: u32| rest.get(b as usize).is_none_or(|at| at.distance(rest[a as usize]) > near);
                    self.pairs.extend(found.filter(|entry| is_apart(entry.1)).map(|&(_, b)| [a, b]));
                }
            }
        }
        points.clone_into(&mut self.listed_at);
    }
}

/// The cloth's particles that are in a face, and the layer's.
fn members(cloth: &Cloth, points: &[Vec4]) -> impl Iterator<Item = u32> {
    cloth.weave.patch_particles.iter().copied().chain(cloth.weave.rest.len() as u32..points.len() as u32)
}
