//! Textures that are computed, so that the example needs no files.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

const SIZE: u32 = 128;

fn paint(color: impl Fn(Vec2) -> Srgba) -> Image {
    let pixels =
        (0..SIZE * SIZE).flat_map(|at| color(uvec2(at % SIZE, at / SIZE).as_vec2() / SIZE as f32).to_u8_array());
    let size = Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        pixels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// From 0 to 1, and the same throughout each unit square.
fn noise(at: Vec2) -> f32 {
    (at.floor().dot(vec2(12.99, 78.23)).sin() * 43758.5).rem_euclid(1.0)
}

fn shade(color: Srgba, light: f32) -> Srgba {
    (color * light).with_alpha(1.0)
}

pub fn planks() -> Image {
    paint(|uv| {
        let is_gap = (uv.y * 5.0).fract() < 0.07;
        let is_batten = (uv - 0.5).abs().max_element() > 0.41;
        let grain = 0.8 + 0.12 * noise(uv * vec2(3.0, 64.0)) + 0.15 * noise(uv * vec2(1.0, 5.0));
        shade(
            Srgba::rgb(0.72, 0.52, 0.3),
            if is_batten {
                0.75 * grain
            } else if is_gap {
                0.45
            } else {
                grain
            },
        )
    })
}

pub fn bricks() -> Image {
    paint(|uv| {
        let brick = vec2(uv.x * 3.0 + 0.5 * (uv.y * 8.0).floor(), uv.y * 8.0);
        if brick.fract().cmplt(vec2(0.04, 0.12)).any() {
            return Srgba::rgb(0.7, 0.68, 0.62);
        }
        shade(Srgba::rgb(0.66, 0.33, 0.24), 0.75 + 0.25 * noise(brick) + 0.1 * noise(uv * 64.0))
    })
}

pub fn stripes(ground: Srgba, stripe: Srgba) -> Image {
    paint(|uv| if (uv.y * 3.5).fract() > 0.7 { stripe } else { ground })
}
