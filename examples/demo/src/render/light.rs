//! Sun, sky and ground, and how a surface answers them.

use image::Rgb;
use kke::core::Aabb;
use kke::glam::{Vec2, Vec3};

use super::camera::Camera;
use super::shadow::ShadowMap;
use crate::surface::Surface;

const SUN: Vec3 = Vec3::new(1.12, 1.02, 0.86);
const SKY: Vec3 = Vec3::new(0.42, 0.49, 0.62);
const HAZE: Vec3 = Vec3::new(0.62, 0.68, 0.76);
const BOUNCE: Vec3 = Vec3::new(0.26, 0.24, 0.21);
const GROUND: Vec3 = Vec3::new(0.2, 0.205, 0.2);
/// A lamp at the camera, so that no side of a piece is flat and dark.
const FILL: f32 = 0.16;

/// A visible point of a surface.
pub(super) struct Fragment {
    pub position: Vec3,
    pub normal: Vec3,
    pub face_normal: Vec3,
    pub albedo: Vec3,
}

pub(super) struct Lighting<'a> {
    camera: &'a Camera,
    towards_sun: Vec3,
    sun_shadow: ShadowMap,
    /// A coarse map from straight above, which stands in for ambient occlusion.
    sky_shadow: ShadowMap,
    /// The side of a ground tile: a power of ten, to show the scale.
    tile_m: f32,
}

impl<'a> Lighting<'a> {
    pub fn new(camera: &'a Camera) -> Self {
        // Over the camera's left shoulder, so that shadows fall into view.
        let backwards = camera.axes.x_axis.cross(Vec3::Y);
        let towards_sun = (Vec3::Y * 1.25 - camera.axes.x_axis * 0.8 + backwards * 0.62).normalize();
        let span = camera.subject.size().max_element();
        let margin = Vec3::new(0.7, 0.1, 0.7) * span;
        let region = Aabb::new((camera.subject.min - margin).with_y(0.0), camera.subject.max + margin);
        Self {
            camera,
            towards_sun,
            sun_shadow: ShadowMap::new(towards_sun, region, (camera.size.x * 5 / 2).min(2048)),
            sky_shadow: ShadowMap::new(Vec3::Y, region, 192),
            tile_m: 10f32.powf((span / 4.0).log10().round()),
        }
    }

    pub fn add_caster(&mut self, corners: [Vec3; 3], surface: &Surface) {
        self.sun_shadow.add_caster(corners, surface.is_translucent());
        self.sky_shadow.add_caster(corners, surface.is_translucent());
    }

    /// The light that leaves a fragment towards the eye, and how much of what lies behind it is hidden.
    pub fn shade(&self, fragment: &Fragment, surface: &Surface) -> (Vec3, f32) {
        let Fragment { normal, albedo, .. } = *fragment;
        let towards_eye = (self.camera.eye - fragment.position).normalize();
        let facing = normal.dot(towards_eye).clamp(0.0, 1.0);
        let (sun, openness) = self.incoming(fragment);
        let diffuse = sun + surroundings(normal) * openness + FILL * facing;

        let gloss = 1.0 - surface.roughness.clamp(0.15, 1.0);
        let head_on = Vec3::splat(0.04).lerp(albedo, surface.metallic);
        let fresnel = head_on + (1.0 - head_on) * (1.0 - facing).powi(5) * gloss * gloss;
        let sharpness = 2.0 / (1.0 - gloss).powi(4);
        let alignment = normal.dot((towards_eye + self.towards_sun).normalize()).max(0.0);
        // Schlick's rational stand-in for a power of the cosine.
        let highlight = alignment / (sharpness - sharpness * alignment + alignment) * (sharpness + 8.0).min(60.0) / 8.0;
        let reflected = fresnel * (sun * highlight + surroundings((-towards_eye).reflect(normal)) * openness);

        let scattered = albedo * diffuse * (1.0 - 0.5 * surface.metallic);
        let opacity = surface.color.w;
        (scattered * opacity + reflected, opacity + (1.0 - opacity) * fresnel.y)
    }

    /// The ground or the sky along a ray of the camera.
    pub fn backdrop(&self, ray: Vec3) -> Vec3 {
        let depth = -self.camera.eye.y / ray.y;
        if !(depth.is_finite() && depth > 0.0) {
            return HAZE;
        }
        let position = self.camera.eye + ray * depth;
        let tiles = Vec2::new(position.x, position.z) / self.tile_m;
        let pixel_in_tiles = depth / (self.camera.focal_length() * self.tile_m) * Vec2::ONE / ray.y.abs().sqrt();
        let to_joint = (tiles - tiles.round()).abs() / pixel_in_tiles;
        let joint = (1.0 - to_joint.min_element()).max(0.0) * (1.0 - 4.0 * pixel_in_tiles.x).max(0.0);
        let albedo = GROUND * (1.0 - 0.25 * joint);
        let (sun, openness) = self.incoming(&Fragment { position, normal: Vec3::Y, face_normal: Vec3::Y, albedo });
        let remoteness =
            position.distance_squared(self.camera.subject.center()) / self.camera.subject.size().length_squared();
        (albedo * (sun + SKY * openness)).lerp(HAZE, remoteness / (remoteness + 25.0))
    }

    /// The sunlight that falls on a fragment, and the share of the sky that it sees.
    fn incoming(&self, fragment: &Fragment) -> (Vec3, f32) {
        let mut sun = fragment.normal.dot(self.towards_sun).max(0.0);
        if sun > 0.0 {
            sun *= self.sun_shadow.light_at(fragment.position, fragment.face_normal);
        }
        (SUN * sun, 0.6 + 0.4 * self.sky_shadow.light_at(fragment.position, fragment.face_normal))
    }
}

fn surroundings(direction: Vec3) -> Vec3 {
    BOUNCE.lerp(SKY, 0.5 + 0.5 * direction.y)
}

/// Rolls off the highlights, and encodes as sRGB by a fit in square roots.
pub(super) fn develop(radiance: Vec3) -> Rgb<u8> {
    let linear = radiance / (1.0 + radiance * radiance * radiance * radiance).map(f32::sqrt).map(f32::sqrt);
    let root = linear.map(f32::sqrt);
    let encoded = (root * 0.76 + root.map(f32::sqrt) * 0.31 - linear * 0.03 - 0.04).max(Vec3::ZERO);
    Rgb((encoded * 255.0 + 0.5).to_array().map(|value| value as u8))
}
