//! The cross-sections of a fragment along one of its axes.

use crate::Chunk;
use crate::geometry::{Plane, outer};
use kke_core::glam::{DMat3, DVec3};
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
#[derive(Clone, Copy)]
struct Sums(f64, DVec3, DMat3);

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

/// The section at each station; `None` where there is no material.
fn measure(chunks: &[Arc<Chunk>], origin: DVec3, axis: usize, stations: &[Station]) -> Vec<Option<Section>> {
    let (mut sums, along) = (vec![Sums(0.0, DVec3::ZERO, DMat3::ZERO); stations.len()], DVec3::AXES[axis]);
    for chunk in chunks {
        let (share, sheet) = (f64::from(chunk.solid_share()), chunk.sheet_thickness().map(f64::from));
        for corners in chunk.mesh().corners().map(|corners| corners.map(|corner| corner.as_dvec3() - origin)) {
            for (&Station { height, slope }, Sums(area, first, second)) in stations.iter().zip(&mut sums) {
                let level = if slope == DVec3::ZERO { corners } else { corners.map(|at| at - along * slope.dot(at)) };
                let Some([p, q]) = crossing(level, axis, height) else { continue };
                // A solid sums triangles from the origin (Green's theorem), and a sheet strips along its outline.
                let (weight, [of_first, of_second]) = match sheet {
                    Some(thickness) => (thickness * p.distance(q), [2.0, 6.0]),
                    None => (0.5 * share * p.cross(q)[axis], [3.0, 12.0]),
                };
                *area += weight;
                *first += (p + q) * (weight / of_first);
                *second += (outer(p) + outer(q) + outer(p + q)) * (weight / of_second);
            }
        }
    }
    let section = |(station, Sums(area, first, second)): (&Station, Sums)| {
        let (centroid, spread) = (first / area, second / area - outer(first / area));
        let centroid = (origin + centroid + along * (station.height + station.slope.dot(centroid))).as_vec3();
        (area > 1e-12).then_some(Section { area: area as f32, centroid, spread: spread.as_mat3() })
    };
    stations.iter().zip(sums).map(section).collect()
}

/// Where a triangle crosses a height along an axis, anticlockwise around the solid and at no height.
fn crossing(corners: [DVec3; 3], axis: usize, height: f64) -> Option<[DVec3; 2]> {
    let is_above = corners.map(|corner| corner[axis] > height);
    let crossing = |is_rising: bool| {
        let from = (0..3).find(|&from| is_above[from] != is_rising && is_above[(from + 1) % 3] == is_rising)?;
        let (a, b) = (corners[from], corners[(from + 1) % 3]);
        Some(a.lerp(b, (height - a[axis]) / (b[axis] - a[axis])) - DVec3::AXES[axis] * height)
    };
    Some([crossing(false)?, crossing(true)?])
}
