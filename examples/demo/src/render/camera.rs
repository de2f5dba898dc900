//! A perspective camera that finds its own place.

use kke::core::Aabb;
use kke::glam::{BVec3, Mat3, UVec2, Vec2, Vec3};

use super::Sheet;
use crate::replay::{Replay, Role};

/// The tangent of half the vertical field of view: a mild telephoto, which distorts little.
const HALF_HEIGHT: f32 = 0.27;
/// The share of the picture that the subject may fill.
const FILL: f32 = 0.9;
/// How far pieces are followed from where the scene began, as a share of its longest side.
const FOLLOWED_SPREAD: f32 = 0.3;

/// The share of the vertices that make a heap; the rest flew off.
const HEAP_SHARE: f32 = 0.75;

/// The direction from which a shot is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// About Y: 0 looks from +Z, 90 from +X.
    pub azimuth_deg: f32,
    /// Above the horizon.
    pub elevation_deg: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { azimuth_deg: 30.0, elevation_deg: 22.0 }
    }
}

/// What the camera keeps in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// The subjects in all the shots, except what flies far from where they began. The camera stands still.
    Action,
    /// All of the subjects, shot by shot.
    Follow,
    /// Where most of the subjects lie, shot by shot.
    Heap,
    /// This box.
    Fixed(Aabb),
}

pub(super) fn points_to_frame(replay: &Replay, sheet: &Sheet, shot: usize) -> Vec<Vec3> {
    let subject = |frame: usize| -> Vec<Vec3> {
        let subjects = replay.appearances(frame).filter(|appearance| appearance.actor.role == Role::Subject);
        let points = subjects.flat_map(|subject| subject.world_positions().collect::<Vec<_>>());
        points.filter(|point| point.is_finite()).collect()
    };
    match *sheet.close_ups.get(&shot).unwrap_or(&sheet.framing) {
        Framing::Fixed(bounds) => corners(bounds).to_vec(),
        Framing::Follow => subject(sheet.shots[shot].frame),
        Framing::Heap => {
            let mut points = subject(sheet.shots[shot].frame);
            let mut median = |axis: usize| {
                points.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
                points.get(points.len() / 2).map_or(0.0, |point| point[axis])
            };
            let middle = Vec3::new(median(0), median(1), median(2));
            points.sort_unstable_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
            points.truncate((points.len() as f32 * HEAP_SHARE) as usize);
            points
        }
        Framing::Action => {
            let frames: Vec<Vec<Vec3>> = sheet.shots.iter().map(|shot| subject(shot.frame)).collect();
            let start = Aabb::of_points(frames[0].iter().copied());
            let spread = FOLLOWED_SPREAD * start.size().max_element();
            // What falls is followed all the way to the ground.
            let (low, high) = ((start.min - spread).with_y(0.0_f32.min(start.min.y)), start.max + spread);
            frames.into_iter().flatten().filter(|point| point.cmpge(low).all() && point.cmple(high).all()).collect()
        }
    }
}

pub(super) fn corners(bounds: Aabb) -> [Vec3; 8] {
    std::array::from_fn(|n| Vec3::select(BVec3::new(n & 1 != 0, n & 2 != 0, n & 4 != 0), bounds.max, bounds.min))
}

pub(super) struct Camera {
    pub eye: Vec3,
    /// Right, up and backwards.
    pub axes: Mat3,
    /// The picture, in pixels.
    pub size: UVec2,
    /// The box around what is framed.
    pub subject: Aabb,
}

impl Camera {
    /// The nearest camera in the direction of `view` that sees all of `points`.
    pub fn framing(points: &[Vec3], view: View, size: UVec2) -> Self {
        let fallback = corners(Aabb::new(Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 1.0, 0.5)));
        let points = if points.iter().any(|&point| point != points[0]) { points } else { &fallback };
        let axes = Mat3::from_rotation_y(view.azimuth_deg.to_radians())
            * Mat3::from_rotation_x(-view.elevation_deg.to_radians());
        let slope = Vec2::new(size.x as f32 / size.y as f32, 1.0) * HALF_HEIGHT * FILL;

        // Push each of the four side planes up against the points; a pair of them meets where the eye may be.
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in points.iter().map(|&point| axes.transpose() * point) {
            low = low.min(point.truncate() - slope * point.z);
            high = high.max(point.truncate() + slope * point.z);
        }
        let eye = ((low + high) / 2.0).extend(((high - low) / (2.0 * slope)).max_element());
        Self { eye: axes * eye, axes, size, subject: Aabb::of_points(points.iter().copied()) }
    }

    /// Pixel coordinates and the reciprocal of the depth; `None` behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec3> {
        let local = self.axes.transpose() * (point - self.eye);
        let nearness = -1.0 / local.z;
        let pixel = self.size.as_vec2() / 2.0 + Vec2::new(local.x, -local.y) * nearness * self.focal_length();
        (local.z < -0.01 * self.subject.size().max_element()).then_some(pixel.extend(nearness))
    }

    /// The ray through pixel coordinates, scaled to advance one metre in depth.
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.size.as_vec2() / 2.0) / self.focal_length();
        self.axes * Vec3::new(offset.x, -offset.y, -1.0)
    }

    /// In pixels.
    pub fn focal_length(&self) -> f32 {
        self.size.y as f32 / (2.0 * HALF_HEIGHT)
    }
}
