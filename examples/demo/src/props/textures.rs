//! Procedural textures that repeat without a seam.

use image::{Rgba, RgbaImage};
use kke::core::Rng;
use kke::glam::{Vec2, Vec3};

use crate::surface::Texture;

const SIDE: u32 = 256;

/// Pine boards, with the grain along U.
pub fn wood() -> Texture {
    paint(|uv| {
        let rings = triangle_wave(uv.y * 22.0 + 5.0 * noise(uv, 2, 8, 1) + noise(uv, 8, 32, 2));
        let fibres = noise(uv, 4, 128, 3);
        let color = Vec3::new(206.0, 160.0, 100.0).lerp(Vec3::new(150.0, 100.0, 54.0), rings * rings * 0.8);
        color * (0.8 + 0.14 * fibres + 0.16 * noise(uv, 1, 6, 4))
    })
}

/// Weathered sandstone.
pub fn stone() -> Texture {
    paint(|uv| {
        let mottle: f32 = (0..5).map(|octave| noise(uv, 4 << octave, 4 << octave, octave) / 5.0).sum();
        let beds = noise(uv, 2, 40, 7);
        Vec3::new(150.0, 132.0, 106.0).lerp(Vec3::new(228.0, 214.0, 184.0), 1.6 * mottle - 0.45 + 0.3 * beds)
    })
}

/// Blue bands and a zigzag on white glaze, for a lathe whose outer wall is the lower half of V.
pub fn glaze() -> Texture {
    paint(|uv| {
        let height = 1.0 - uv.y;
        let zigzag = (height - 0.25 - 0.07 * triangle_wave(uv.x * 8.0)).abs() < 0.014;
        let band = [(0.12, 0.03), (0.195, 0.008), (0.37, 0.008), (0.47, 0.03)]
            .iter()
            .any(|(at, half)| (height - at).abs() < *half);
        let color = if zigzag || band { Vec3::new(28.0, 62.0, 150.0) } else { Vec3::new(238.0, 234.0, 224.0) };
        color * (0.94 + 0.06 * noise(uv, 16, 16, 1))
    })
}

/// Red enamel with a pale band, a little rusty.
pub fn enamel() -> Texture {
    paint(|uv| {
        let color =
            if (uv.y - 0.5).abs() < 0.08 { Vec3::new(226.0, 220.0, 200.0) } else { Vec3::new(178.0, 44.0, 36.0) };
        let rust = (0.6 * noise(uv, 16, 12, 1) + 0.4 * noise(uv, 64, 48, 2) - 0.7) * 9.0;
        color.lerp(Vec3::new(96.0, 56.0, 36.0), rust.clamp(0.0, 0.8))
    })
}

/// A green chequer, on which stretch is easy to see.
pub fn rubber() -> Texture {
    paint(|uv| {
        let is_light = (uv * 8.0).as_uvec2().element_sum().is_multiple_of(2);
        if is_light { Vec3::new(92.0, 180.0, 96.0) } else { Vec3::new(44.0, 128.0, 72.0) }
    })
}

/// `color` gives sRGB values from 0 to 255.
fn paint(color: impl Fn(Vec2) -> Vec3) -> Texture {
    Texture::from_pixels(RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32;
        Rgba(color(uv).extend(255.0).to_array().map(|value| value as u8))
    }))
}

/// Smooth value noise from 0 to 1, on a lattice that wraps around the unit square.
fn noise(uv: Vec2, columns: u32, rows: u32, seed: u64) -> f32 {
    let at = uv * Vec2::new(columns as f32, rows as f32);
    let node = |right: u32, down: u32| {
        let index = (at.y as u32 + down) % rows * columns + (at.x as u32 + right) % columns;
        Rng::new(seed << 32 | u64::from(index)).unit()
    };
    let blend = at.fract().map(|t| t * t * (3.0 - 2.0 * t));
    let [top, bottom] = [0, 1].map(|down| node(0, down) + (node(1, down) - node(0, down)) * blend.x);
    top + (bottom - top) * blend.y
}

fn triangle_wave(phase: f32) -> f32 {
    (2.0 * phase.fract() - 1.0).abs()
}
