//! The cross-sections of a fragment along one of its axes.

use crate::Chunk;
use crate::geometry::{Plane, outer};
use kke_core::glam::{DMat3, DVec2, DVec3};
use kke_core::{Aabb, Mat3, Vec3};
use std::sync::Arc;

/// How many slices a beam has. A load then lies within 2% of its length from a section.
pub(super) const SLICES: usize = 24;
/// A notch is measured this many metres off its middle, where its chunks have faces, and so still within its kerf.
const OFF_THE_MIDDLE: f64 = 3e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    /// Of its material, in m².
    pub area: f32,
    pub centroid: Vec3,
    /// The second moment about the centroid, divided by the area.
    pub spread: Mat3,
}

#[derive(Clone, Debug)]
pub(in crate::damage) struct Sections {
    pub(super) axis: Vec3,
    /// Where the first slice begins along the axis, and how long each is.
    pub(super) start: f32,
    pub(super) pitch: f32,
    /// Between each slice and the next.
    pub(super) cuts: Vec<Section>,
}

/// A plane across the beam, about the middle of the bounds: where it meets the axis, and how it rises sideways.
#[derive(Clone, Copy)]
struct Station {
    height: f64,
    slope: DVec3,
}

/// Integrals over a section as it is seen along the axis, about the middle of the bounds.
#[derive(Clone, Copy, Default)]
struct Sums {
    area: f64,
    first: DVec2,
    /// Of xx, xy and yy.
    second: DVec3,
}

impl Sections {
    /// Measures the chunks' meshes. `None` if the material is not continuous along the axis.
    pub fn new(chunks: &[Arc<Chunk>], bounds: &Aabb, axis: usize) -> Option<Self> {
        let (origin, pitch) = (bounds.center().as_dvec3(), f64::from(bounds.size()[axis]) / SLICES as f64);
        // A little off the even places, where a model is likely to have a face.
        let even =
            |cut: usize| Station { height: (cut as f64 + 1.0007 - 0.5 * SLICES as f64) * pitch, slope: DVec3::ZERO };
        let stations = Vec::from_iter((0..SLICES - 1).map(even).chain(notches(chunks, origin, axis)));
        let mut measured = measure(chunks, origin, axis, &stations);
        let notched = measured.split_off(SLICES - 1);
        let mut sections = Self {
            axis: Vec3::AXES[axis],
            start: bounds.min[axis],
            pitch: pitch as f32,
            cuts: measured.into_iter().collect::<Option<_>>()?,
        };
        // What a notch leaves stands in for the nearest section.
        for ligament in notched.into_iter().flatten() {
            let nearest = ((ligament.centroid[axis] - sections.start) / sections.pitch + 0.5) as usize;
            let cut = nearest.checked_sub(1).and_then(|cut| sections.cuts.get_mut(cut));
            cut.into_iter().filter(|cut| ligament.area < cut.area).for_each(|cut| *cut = ligament);
        }
        Some(sections)
    }

    /// The slice that holds a place along the axis, or the nearest.
    pub(super) fn slice_at(&self, place: f32) -> usize {
        (((place - self.start) / self.pitch) as usize).min(SLICES - 1)
    }
}

/// The planes of the notches that run more across the axis than along it.
fn notches(chunks: &[Arc<Chunk>], origin: DVec3, axis: usize) -> impl Iterator<Item = Station> {
    let mut planes: Vec<Plane> = Vec::new();
    for plane in chunks.iter().filter_map(|chunk| chunk.notch).filter(|plane| plane.normal[axis].abs() > 0.5) {
        planes.extend((!planes.contains(&plane)).then_some(plane));
    }
    planes.into_iter().map(move |plane| Station {
        height: (OFF_THE_MIDDLE - plane.distance(origin)) / plane.normal[axis],
        slope: DVec3::AXES[axis] - plane.normal / plane.normal[axis],
    })
}

/// The section at each station; `None` where there is no material. The even stations come first.
fn measure(chunks: &[Arc<Chunk>], origin: DVec3, axis: usize, stations: &[Station]) -> Vec<Option<Section>> {
    // A frame in which the axis is z.
    let order = [(axis + 1) % 3, (axis + 2) % 3, axis];
    let upright = |vector: DVec3| DVec3::new(vector[order[0]], vector[order[1]], vector[order[2]]);
    let (mut sums, mut points) = (vec![Sums::default(); stations.len()], Vec::new());
    let (lowest, per_metre) = (stations[0].height, 1.0 / (stations[1].height - stations[0].height));
    let stations_under = |height: f64| (((height - lowest) * per_metre + 1.0) as usize).min(SLICES - 1);
    for chunk in chunks {
        let (share, sheet) = (f64::from(chunk.solid_share()), chunk.sheet_thickness().map(f64::from));
        points.clear();
        let placed = chunk.mesh().positions().iter().map(|position| upright(position.as_dvec3() - origin));
        points.extend(placed.map(|point| (point, stations_under(point.z))));
        for &[a, b, c] in chunk.mesh().triangles() {
            let [(a, under_a), (b, under_b), (c, under_c)] =
                [points[a as usize], points[b as usize], points[c as usize]];
            for cut in under_a.min(under_b).min(under_c)..under_a.max(under_b).max(under_c) {
                sums[cut].add([a, b, c], stations[cut].height, share, sheet);
            }
            for (Station { height, slope }, sums) in stations.iter().zip(&mut sums).skip(SLICES - 1) {
                sums.add([a, b, c].map(|at| at - DVec3::Z * upright(*slope).dot(at)), *height, share, sheet);
            }
        }
    }
    let [x, y, along] = order.map(|axis| DVec3::AXES[axis]);
    let section = |(station, Sums { area, first, second }): (&Station, Sums)| {
        let (centroid, second) = ((x * first.x + y * first.y) / area, second / area);
        let mixed = outer(x + y) - outer(x) - outer(y);
        let spread: DMat3 = outer(x) * second.x + mixed * second.y + outer(y) * second.z - outer(centroid);
        let centroid = (origin + centroid + along * (station.height + station.slope.dot(centroid))).as_vec3();
        (area > 1e-12).then_some(Section { area: area as f32, centroid, spread: spread.as_mat3() })
    };
    stations.iter().zip(sums).map(section).collect()
}

impl Sums {
    /// Adds the stretch of outline along which a triangle crosses a height, if it does.
    #[inline]
    fn add(&mut self, [a, b, c]: [DVec3; 3], height: f64, share: f64, sheet: Option<f64>) {
        // The corner that is alone on its side comes first.
        let [lone, next, last] = match [a.z > height, b.z > height, c.z > height] {
            [true, false, false] | [false, true, true] => [a, b, c],
            [false, true, false] | [true, false, true] => [b, c, a],
            [false, false, true] | [true, true, false] => [c, a, b],
            _ => return,
        };
        let crossing = |to: DVec3| lone.truncate().lerp(to.truncate(), (height - lone.z) / (to.z - lone.z));
        // Anticlockwise around the solid.
        let (p, q) = if lone.z > height { (crossing(next), crossing(last)) } else { (crossing(last), crossing(next)) };
        // A solid sums triangles from the origin (Green's theorem), and a sheet strips along its outline.
        let (weight, [of_first, of_second]) = match sheet {
            Some(thickness) => (thickness * p.distance(q), [1.0 / 2.0, 1.0 / 6.0]),
            None => (0.5 * share * p.perp_dot(q), [1.0 / 3.0, 1.0 / 12.0]),
        };
        let squares = |at: DVec2| DVec3::new(at.x * at.x, at.x * at.y, at.y * at.y);
        self.area += weight;
        self.first += (p + q) * (weight * of_first);
        self.second += (squares(p) + squares(q) + squares(p + q)) * (weight * of_second);
    }
}
