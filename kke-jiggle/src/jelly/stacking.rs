//! Jellies against each other: the particles of each are kept out of the other's faces.
//!
//! As with balls, contacts are found at the start of a step and kept for the whole of it. Inner particles have them too,
//! since a hard landing flattens a jelly.

use super::floor::Floor;
use super::step::LEAST_HEIGHT;
use super::{Jelly, JellySettings};
use kke_core::glam::Vec3Swizzles;
use kke_core::simd::Simd;
use kke_core::{Aabb, Plane, Vec3, dispatch, math};

/// Jellies whose boxes come within this many cells of each other are neighbours.
const NEAR: f32 = 0.5;
/// A particle may be this many cells beside a face and still lean on it, so that flush edges hold.
const OVERHANG: f32 = 0.2;
/// The most, in cells, by which a step undoes an overlap that it began with.
const PARTING: f32 = 0.03;
/// A face holds off a jelly whose centre is no more than this many cells behind it.
const BEHIND: f32 = 0.25;
/// A jelly is only as stiff as it is heavy, and would be crushed inside out by one far heavier. So the one on top is solved
/// with at most this many times the mass, for its area, of any under it. The floor takes the rest of its weight.
const LOAD_RATIO: f32 = 2.5;
/// Nor is it solved as over this many times as dense, since a small one would punch through the faces.
const DENSITY_RATIO: f32 = 6.0;

/// The pairs of jellies that may touch in this step.
#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    pairs: Vec<[usize; 2]>,
    /// The reach of each jelly, sorted along X, and how many neighbours each has.
    reaches: Vec<(Aabb, usize)>,
    counts: Vec<usize>,
    contacts: Vec<Contact>,
    /// Each jelly that lies on another, with that other, from the floor up.
    layers: Vec<(f32, [usize; 2])>,
    /// For each jelly that a floor carries, directly or not, the greatest [`load`] that it is solved with.
    most_loads: Vec<Option<f32>>,
}

/// Where a particle of one jelly may touch a face of another.
#[derive(Clone, Debug)]
struct Contact {
    jellies: [usize; 2],
    particle: usize,
    corners: [usize; 4],
    weights: [f32; 4],
    normal: Vec3,
    /// From the face to the particle, as the step began.
    away: Vec3,
    /// How far in front of the face the particle must end. It is negative where they began in each other.
    least_gap: f32,
}

impl Neighbours {
    /// Finds them before the step, and wakes each jelly whose neighbours come or go. Neighbours sleep together.
    pub fn find(&mut self, jellies: &mut [Jelly], settings: &JellySettings) {
        self.find_pairs(jellies);
        self.contacts.clear();
        for pair in self.pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let Ok([own, other]) = jellies.get_disjoint_mut(pair) else { continue };
            if !(own.is_asleep() && other.is_asleep()) {
                dispatch!(settings.simd, simd => find_contacts(simd, own, other, pair, &mut self.contacts));
            }
        }
        self.limit_loads(jellies, settings);
    }

    /// How many pairs may touch.
    pub fn count(&self) -> usize {
        self.pairs.len()
    }

    /// One pass over the contacts.
    pub fn solve(&self, jellies: &mut [Jelly], settings: &JellySettings) {
        for group in self.contacts.chunk_by(|a, b| a.jellies == b.jellies) {
            let Ok([own, other]) = jellies.get_disjoint_mut(group[0].jellies) else { continue };
            let floor = other.floor(settings);
            let lightness =
                |jelly: &Jelly, at: usize| self.most_loads[at].map_or(1.0, |most| (load(jelly) / most).max(1.0));
            let lightness = [lightness(own, group[0].jellies[0]), lightness(other, group[0].jellies[1])];
            group.iter().for_each(|contact| contact.solve(own, other, lightness, &floor, settings.friction));
        }
    }

    fn limit_loads(&mut self, jellies: &[Jelly], settings: &JellySettings) {
        let up = -settings.gravity.normalize_or_zero();
        let height = |at: usize| jellies[at].bounds().center().dot(up);
        self.layers.clear();
        for group in self.contacts.chunk_by(|a, b| a.jellies == b.jellies) {
            let [a, b] = group[0].jellies;
            let (upper, lower) = if height(a) > height(b) { (a, b) } else { (b, a) };
            let push: Vec3 = group.iter().map(|contact| contact.normal).sum();
            if push.dot(if upper == a { up } else { -up }) > 0.5 * push.length() {
                self.layers.push((height(lower), [upper, lower]));
            }
        }
        self.layers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.most_loads.clear();
        self.most_loads.extend(jellies.iter().map(|jelly| is_on_floor(jelly, settings).then_some(f32::MAX)));
        for &(_, [upper, lower]) in &self.layers {
            if let Some(most) = self.most_loads[lower] {
                let ratio = LOAD_RATIO.min(DENSITY_RATIO * jellies[upper].def.size.y / jellies[lower].def.size.y);
                let most = most.min(ratio * load(&jellies[lower]));
                self.most_loads[upper] = Some(self.most_loads[upper].map_or(most, |known| known.min(most)));
            }
        }
    }

    fn find_pairs(&mut self, jellies: &mut [Jelly]) {
        let reach = |jelly: &Jelly| jelly.bounds().grown(0.5 * NEAR * jelly.cell() + jelly.max_travel);
        self.reaches.clear();
        self.reaches.extend(jellies.iter().map(reach).zip(0..));
        self.reaches.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x).then(a.1.cmp(&b.1)));
        self.pairs.clear();
        self.counts.clear();
        self.counts.resize(jellies.len(), 0);
        for (rank, &(reach, first)) in self.reaches.iter().enumerate() {
            for &(other, second) in self.reaches[rank + 1..].iter().take_while(|other| other.0.min.x <= reach.max.x) {
                if reach.overlaps(&other) && jellies[first].def.groups.meets(jellies[second].def.groups) {
                    self.pairs.push([first.min(second), first.max(second)]);
                }
            }
        }
        self.pairs.sort_unstable();
        self.pairs.as_flattened().iter().for_each(|&at| self.counts[at] += 1);
        for (jelly, &count) in jellies.iter_mut().zip(&self.counts) {
            if std::mem::replace(&mut jelly.neighbours, count) != count {
                jelly.wake();
            }
        }
        for &[a, b] in self.pairs.iter().chain(self.pairs.iter().rev()) {
            let least = jellies[a].quiet_steps.min(jellies[b].quiet_steps);
            (jellies[a].quiet_steps, jellies[b].quiet_steps) = (least, least);
        }
    }
}

/// Its mass for the area of its base, in kg/m².
fn load(jelly: &Jelly) -> f32 {
    jelly.def.mass / (jelly.def.size.x * jelly.def.size.z)
}

/// Whether it is pinned, or near enough to the ground to be pressed on it in this step.
fn is_on_floor(jelly: &Jelly, settings: &JellySettings) -> bool {
    let bounds = jelly.bounds().grown(NEAR * jelly.cell() + jelly.max_travel);
    let touches = |ground: Plane| ground.distance(bounds.center()) < 0.5 * bounds.size().dot(ground.normal.abs());
    jelly.def.pinned || settings.ground.is_some_and(touches)
}

fn is_over_pinned_base(jelly: &Jelly, place: Vec3) -> bool {
    let local = math::rotate(jelly.def.transform.rotation.conjugate(), place);
    jelly.def.pinned && local.y > 0.0 && local.xz().abs().cmplt(0.5 * jelly.def.size.xz()).all()
}

/// Adds the contacts of a jelly's particles with the faces of `other`.
#[inline(always)]
fn find_contacts<S: Simd>(simd: S, jelly: &Jelly, other: &mut Jelly, jellies: [usize; 2], out: &mut Vec<Contact>) {
    let (offset, cell) = (jelly.origin - other.origin, other.cell());
    let reach = NEAR * cell + jelly.max_travel + other.max_travel;
    let (bounds, center) = (other.local_bounds.grown(reach), jelly.local_bounds.center() + offset);
    let (up, crushed) = (other.up(), LEAST_HEIGHT * other.def.size.y);
    for particle in (0..jelly.lattice.count).filter(|&at| jelly.lattice.inverse_mass_weights[at] > 0.0) {
        let place = jelly.positions.get(particle) + offset;
        if bounds.nearest(place) != place {
            continue;
        }
        let gap = up.dot(place) - crushed;
        if (-NEAR * cell..reach + cell).contains(&gap)
            && is_over_pinned_base(other, place)
            && is_over_pinned_base(other, center)
        {
            // Faces that are crushed this far fold and let particles through, so the floor under them holds these.
            let least_gap = crushed + (gap + PARTING * cell).min(0.0);
            out.push(Contact {
                jellies,
                particle,
                corners: [0; 4],
                weights: [0.0; 4],
                normal: up,
                away: place,
                least_gap,
            });
        }
        other.faces.refresh(simd, &other.lattice, &other.positions);
        let found = &mut other.contacts.closest_points;
        other.faces.find_closest_points(simd, other.lattice.quads.len(), place, reach, found);
        for closest in found.iter() {
            let (corners, away) = (other.lattice.quads[closest.quad].map(|at| at as usize), closest.away);
            let [a, b, c, d] = corners.map(|at| other.positions.get(at));
            let Some(normal) = (b - c).cross(d - a).try_normalize() else { continue };
            let gap = away.dot(normal);
            let faces_it =
                normal.dot(center - place + away) > -BEHIND * cell && normal.dot(center - bounds.center()) > 0.0;
            if faces_it && gap > -NEAR * cell && (away - normal * gap).length() < OVERHANG * cell {
                let (weights, least_gap) = (closest.weights(), (gap + PARTING * cell).min(0.0));
                out.push(Contact { jellies, particle, corners, weights, normal, away, least_gap });
            }
        }
    }
}

impl Contact {
    /// `floor` is that of the jelly with the face, and `lightness` multiplies the inverse masses of each.
    fn solve(&self, own: &mut Jelly, other: &mut Jelly, lightness: [f32; 2], floor: &Floor, friction: f32) {
        let places = self.corners.map(|at| other.positions.get(at));
        let touched: Vec3 = places.iter().zip(self.weights).map(|(&place, weight)| place * weight).sum();
        let away = own.positions.get(self.particle) + (own.origin - other.origin) - touched;
        let depth = self.least_gap - away.dot(self.normal);
        if depth <= 0.0 {
            return;
        }
        let moves = |jelly: &Jelly, at: usize| if jelly.is_asleep() { 0.0 } else { jelly.inverse_mass_of(at) };
        let shares =
            [0, 1, 2, 3].map(|corner| self.weights[corner] * moves(other, self.corners[corner]) * lightness[1]);
        let own_share = moves(own, self.particle) * lightness[0];
        let inverse_mass = own_share + shares.iter().zip(self.weights).map(|(a, b)| a * b).sum::<f32>();
        if inverse_mass == 0.0 {
            return;
        }
        let slide = (away - self.away).reject_from_normalized(self.normal).clamp_length_max(friction * depth);
        let impulse = (self.normal * depth - slide) / inverse_mass;
        let is_on_top = f32::from(own_share > 0.0 && self.normal.dot(floor.normal) > 0.5);
        let mut change = impulse * own_share;
        for (corner, &at) in self.corners.iter().enumerate().filter(|&(corner, _)| shares[corner] > 0.0) {
            let lift =
                floor.place_above(&mut other.positions, &other.lattice, at, places[corner] - impulse * shares[corner]);
            change += floor.normal * (lift * self.weights[corner] * is_on_top);
        }
        own.positions.add(self.particle, change);
    }
}
