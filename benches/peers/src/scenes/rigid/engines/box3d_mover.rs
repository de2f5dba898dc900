//! A character on Box3D's mover calls, by the method and with the figures of its own sample: the capsule hovers on a
//! sprung ray, which is how it takes stairs, and slides along the planes that it collects.
//!
//! The `unsafe` blocks pass a live world, and pointers to values that outlive the call.

use super::box3d::{from_vector, vector};
use crate::harness::STEP;
use boxddd_sys::ffi::*;
use kke_core::Vec3;
use std::ffi::{c_int, c_void};

const RADIUS: f32 = 0.3;
/// How high the lower end of the capsule's axis hovers, in metres.
const LEG: f32 = 3.0 * RADIUS;
/// Of the leg's spring, in rad/s, and its damping ratio.
const SPRING: (f32, f32) = (4.0 * std::f32::consts::TAU, 0.7);
const MOST_SLIDES: usize = 5;
/// A slide of less than this, in metres, is the last.
const ARRIVED: f32 = 0.01;

pub struct Mover {
    feet: Vec3,
    /// Upwards, in m/s: from gravity, and from the spring.
    fall: f32,
    spring: f32,
    is_grounded: bool,
    planes: Vec<b3CollisionPlane>,
}

impl Mover {
    pub fn new(feet: Vec3) -> Self {
        Self { feet, fall: 0.0, spring: 0.0, is_grounded: false, planes: Vec::new() }
    }

    pub fn step(&mut self, world: b3WorldId, velocity: Vec3) -> Vec3 {
        let filter = unsafe { b3DefaultQueryFilter() };
        let (hip, probe) = (vector(self.feet + Vec3::Y * LEG), LEG + RADIUS);
        let ray = unsafe { b3World_CastRayClosest(world, hip, vector(Vec3::NEG_Y * probe), filter) };
        self.fall = if self.is_grounded { 0.0 } else { self.fall } - 9.81 * STEP;
        let (sag, phase) = (LEG - ray.fraction * probe, SPRING.0 * STEP);
        let sprung = (self.spring + SPRING.0 * phase * sag) / (1.0 + phase * (2.0 * SPRING.1 + phase));
        (self.is_grounded, self.spring) = (ray.hit, if ray.hit { sprung } else { 0.0 });

        let target = self.feet + velocity.with_y(self.fall + self.spring) * STEP;
        let (center1, center2) = (vector(Vec3::Y * LEG), vector(Vec3::Y * (1.8 - RADIUS)));
        let capsule = b3Capsule { center1, center2, radius: RADIUS };
        for _ in 0..MOST_SLIDES {
            let (origin, planes) = (vector(self.feet), &mut self.planes);
            planes.clear();
            let slide = unsafe {
                b3World_CollideMover(world, origin, &capsule, filter, Some(collect), (&raw mut *planes).cast());
                let free = b3SolvePlanes(vector(target - self.feet), planes.as_mut_ptr(), planes.len() as c_int).delta;
                from_vector(free) * b3World_CastMover(world, origin, &capsule, free, filter, None, std::ptr::null_mut())
            };
            self.feet += slide;
            if slide.length() < ARRIVED {
                break;
            }
        }
        self.feet
    }
}

/// `list` is the `Vec` that [`Mover::step`] passes.
unsafe extern "C" fn collect(_: b3ShapeId, found: *const b3PlaneResult, count: c_int, list: *mut c_void) -> bool {
    let (found, list) =
        unsafe { (std::slice::from_raw_parts(found, count as usize), &mut *list.cast::<Vec<b3CollisionPlane>>()) };
    let rigid = |found: &b3PlaneResult| b3CollisionPlane {
        plane: found.plane,
        pushLimit: f32::MAX,
        push: 0.0,
        clipVelocity: true,
    };
    list.extend(found.iter().map(rigid));
    true
}
