//! Shadow maps with soft edges.

use kke::core::Aabb;
use kke::glam::{Mat3, UVec2, Vec2, Vec3};

use super::{camera, raster};

/// How high the scene stands towards a distant light.
pub(super) struct ShadowMap {
    /// From the world to texels, with Z towards the light.
    to_map: Mat3,
    origin: Vec3,
    side: u32,
    heights: Vec<f32>,
    /// The same for glass, which lets most of the light through.
    glass_heights: Vec<f32>,
}

const GLASS_TRANSMISSION: f32 = 0.7;

impl ShadowMap {
    /// An empty map of `side` x `side` texels that covers `region`.
    pub fn new(towards_light: Vec3, region: Aabb, side: u32) -> Self {
        let (u, v) = towards_light.any_orthonormal_pair();
        let rotation = Mat3::from_cols(u, v, towards_light).transpose();
        let seen = Aabb::of_points(camera::corners(region).map(|corner| rotation * corner));
        let scale = side as f32 / seen.size().truncate().max_element();
        let heights = vec![f32::NEG_INFINITY; (side * side) as usize];
        Self { to_map: rotation * scale, origin: seen.min * scale, side, glass_heights: Vec::new(), heights }
    }

    pub fn add_caster(&mut self, corners: [Vec3; 3], is_glass: bool) {
        let corners = corners.map(|corner| self.to_map * corner - self.origin);
        let corner_heights = Vec3::from(corners.map(|corner| corner.z));
        let heights = if is_glass { &mut self.glass_heights } else { &mut self.heights };
        heights.resize((self.side * self.side) as usize, f32::NEG_INFINITY);
        raster::for_each_sample(corners, UVec2::splat(self.side), |x, y, weights| {
            let height = &mut heights[(y * self.side + x) as usize];
            *height = height.max(weights.dot(corner_heights));
        });
    }

    /// The share of the light that reaches `point`, through a tent filter over 4 x 4 texels.
    pub fn light_at(&self, point: Vec3, face_normal: Vec3) -> f32 {
        // Looking from a little off the surface keeps it from shading itself.
        const LIFT_TEXELS: f32 = 2.6;
        let at = self.to_map * point - self.origin + (self.to_map * face_normal).normalize() * LIFT_TEXELS;
        let first = at.truncate() - 1.5;
        if !(first.cmpge(Vec2::ZERO).all() && first.max_element() < (self.side - 4) as f32) {
            return 1.0;
        }
        let texel = first.as_uvec2();
        let [across, down] = (first - texel.as_vec2()).to_array().map(|t| [1.0 - t, 2.0 - t, 1.0 + t, t]);
        let blocked = |heights: &[f32]| {
            let rows = heights.iter().as_slice()[(texel.y * self.side + texel.x) as usize..].chunks(self.side as usize);
            let in_row = |row: &[f32]| (0..4).map(|n| if row[n] > at.z { across[n] } else { 0.0 }).sum::<f32>();
            rows.zip(down).map(|(row, weight)| in_row(row) * weight).sum::<f32>() / 16.0
        };
        let tinted = if self.glass_heights.is_empty() { 0.0 } else { blocked(&self.glass_heights) };
        (1.0 - blocked(&self.heights)) * (1.0 - tinted * (1.0 - GLASS_TRANSMISSION))
    }
}
