//! Draws one picture. Visibility is found on a finer grid, and each triangle is shaded once in each pixel.

use image::RgbImage;
use kke::glam::{UVec2, Vec2, Vec3, Vec4};

use super::camera::Camera;
use super::light::{self, Fragment, Lighting};
use super::raster;
use crate::replay::{Appearance, Replay};
use crate::surface::Surface;

/// Samples along each side of a pixel.
const SAMPLES: u32 = 2;
const BACKDROP: u32 = u32::MAX;

/// A triangle that faces the camera.
struct Face<'a> {
    owner: &'a Appearance<'a>,
    surface: &'a Surface,
    vertices: [usize; 3],
    corners: [Vec3; 3],
    /// Sample coordinates and reciprocal depth.
    projected: [Vec3; 3],
}

/// The nearest opaque thing at a sample.
#[derive(Clone, Copy)]
struct Sample {
    nearness: f32,
    face: u32,
}

pub(super) fn draw(replay: &Replay, frame: usize, camera: &Camera) -> RgbImage {
    let appearances: Vec<Appearance> = replay.appearances(frame).collect();
    let mut lighting = Lighting::new(camera);
    let (mut glass, opaque): (Vec<Face>, Vec<Face>) = front_faces(replay, &appearances, camera, &mut lighting)
        .into_iter()
        .partition(|face| face.surface.is_translucent());

    let grid = camera.size * SAMPLES;
    let samples = find_nearest(&opaque, camera, grid);
    let mut radiance = shade_opaque(&samples, &opaque, camera, &lighting);
    glass.sort_by(|a, b| a.nearness().element_sum().total_cmp(&b.nearness().element_sum()));
    for face in &glass {
        raster::for_each_sample(face.projected, grid, |x, y, weights| {
            let index = (y * grid.x + x) as usize;
            if weights.dot(face.nearness()) > samples[index].nearness {
                let (light, opacity) = lighting.shade(&face.fragment(sample_ray(camera, x, y), camera), face.surface);
                radiance[index] = light + radiance[index] * (1.0 - opacity);
            }
        });
    }
    RgbImage::from_fn(camera.size.x, camera.size.y, |x, y| {
        let sum: Vec3 = samples_of_pixel(x, y).map(|at| radiance[(at.y * grid.x + at.x) as usize]).iter().sum();
        light::develop(sum / (SAMPLES * SAMPLES) as f32)
    })
}

/// Culls and projects the scene. Every triangle casts a shadow, seen or not.
fn front_faces<'a>(
    replay: &'a Replay,
    appearances: &'a [Appearance<'a>],
    camera: &Camera,
    lighting: &mut Lighting,
) -> Vec<Face<'a>> {
    let to_samples = Vec3::new(SAMPLES as f32, SAMPLES as f32, 1.0);
    let mut faces = Vec::new();
    for owner in appearances {
        let positions: Vec<Vec3> = owner.world_positions().collect();
        for (index, triangle) in owner.actor.mesh.triangles.iter().enumerate() {
            let vertices = triangle.map(|vertex| vertex as usize);
            let corners = vertices.map(|vertex| positions[vertex]);
            let surface = &replay.surfaces[owner.actor.surface(index)];
            lighting.add_caster(corners, surface);
            if let [Some(a), Some(b), Some(c)] = corners.map(|corner| camera.project(corner)) {
                let projected = [a, b, c].map(|point| point * to_samples);
                if raster::facing_area(projected) > 0.0 {
                    faces.push(Face { owner, surface, vertices, corners, projected });
                }
            }
        }
    }
    faces
}

fn find_nearest(faces: &[Face], camera: &Camera, grid: UVec2) -> Vec<Sample> {
    let mut samples = Vec::with_capacity(grid.element_product() as usize);
    for y in 0..grid.y {
        // The camera does not roll, so the ground is equally near all along a row.
        let nearness = (-sample_ray(camera, 0, y).y / camera.eye.y).max(0.0);
        samples.extend(std::iter::repeat_n(Sample { nearness, face: BACKDROP }, grid.x as usize));
    }
    for (index, face) in (0..).zip(faces) {
        let corner_nearness = face.nearness();
        raster::for_each_sample(face.projected, grid, |x, y, weights| {
            let (sample, nearness) = (&mut samples[(y * grid.x + x) as usize], weights.dot(corner_nearness));
            if nearness > sample.nearness {
                *sample = Sample { nearness, face: index };
            }
        });
    }
    samples
}

fn shade_opaque(samples: &[Sample], faces: &[Face], camera: &Camera, lighting: &Lighting) -> Vec<Vec3> {
    let mut radiance = vec![Vec3::ZERO; samples.len()];
    for (x, y) in (0..camera.size.y).flat_map(|y| (0..camera.size.x).map(move |x| (x, y))) {
        let mut shaded: Option<(u32, Vec3)> = None;
        for at in samples_of_pixel(x, y) {
            let index = (at.y * camera.size.x * SAMPLES + at.x) as usize;
            let seen = samples[index].face;
            radiance[index] = shaded.filter(|last| last.0 == seen).map(|last| last.1).unwrap_or_else(|| {
                let ray = sample_ray(camera, at.x, at.y);
                match faces.get(seen as usize) {
                    Some(face) => lighting.shade(&face.fragment(ray, camera), face.surface).0,
                    None => lighting.backdrop(ray),
                }
            });
            shaded = Some((seen, radiance[index]));
        }
    }
    radiance
}

fn samples_of_pixel(x: u32, y: u32) -> [UVec2; (SAMPLES * SAMPLES) as usize] {
    std::array::from_fn(|n| UVec2::new(x, y) * SAMPLES + UVec2::new(n as u32 % SAMPLES, n as u32 / SAMPLES))
}

fn sample_ray(camera: &Camera, x: u32, y: u32) -> Vec3 {
    camera.ray((Vec2::new(x as f32, y as f32) + 0.5) / SAMPLES as f32)
}

impl Face<'_> {
    fn nearness(&self) -> Vec3 {
        Vec3::from(self.projected.map(|corner| corner.z))
    }

    /// Where a ray of the camera meets the triangle, and what the surface is like there.
    fn fragment(&self, ray: Vec3, camera: &Camera) -> Fragment {
        let [a, b, c] = self.corners;
        let (ab, ac, to_eye) = (b - a, c - a, camera.eye - a);
        let area = ab.cross(ac);
        let around = to_eye.cross(ray) / -area.dot(ray);
        let (to_b, to_c) = (around.dot(ac), -around.dot(ab));
        let weights = Vec3::new(1.0 - to_b - to_c, to_b, to_c).max(Vec3::ZERO);
        let weights = weights / weights.element_sum();

        let mesh = &self.owner.actor.mesh;
        let face_normal = area.normalize_or(Vec3::Y);
        let normal =
            self.blend(self.owner.normals, weights).map(|normal| self.owner.to_world.transform_vector3(normal));
        let mut albedo = (self.surface.color * self.blend(&mesh.colors, weights).unwrap_or(Vec4::ONE)).truncate();
        if let (Some(texture), Some(uv)) = (&self.surface.texture, self.blend(&mesh.uvs, weights)) {
            let [p, q, r] = self.vertices.map(|vertex| mesh.uvs[vertex]);
            albedo *= texture.sample(uv, 2.0 * (q - p).perp_dot(r - p).abs() / raster::facing_area(self.projected));
        }
        Fragment {
            position: a * weights.x + b * weights.y + c * weights.z,
            normal: normal.and_then(Vec3::try_normalize).unwrap_or(face_normal),
            face_normal,
            albedo,
        }
    }

    /// Interpolates an attribute, if the mesh has it.
    fn blend<T>(&self, attribute: &[T], weights: Vec3) -> Option<T>
    where
        T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>,
    {
        let [a, b, c] = self.vertices.map(|vertex| attribute.get(vertex).copied());
        Some(a? * weights.x + b? * weights.y + c? * weights.z)
    }
}
