//! Captions.

use image::RgbImage;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const WEIGHT: FontWeight = FontWeight::Regular;
const HEIGHT: RasterHeight = RasterHeight::Size20;
const PADDING: usize = 6;

/// Writes white text on a darkened patch in the top left corner.
pub(super) fn stamp(picture: &mut RgbImage, text: &str) {
    let glyphs: Vec<_> = text.chars().map(|letter| get_raster(letter, WEIGHT, HEIGHT)).collect();
    if glyphs.is_empty() {
        return;
    }
    let advance = get_raster_width(WEIGHT, HEIGHT);
    let ink_at = |x: usize, y: usize| {
        let (x, y) = (x.checked_sub(PADDING)?, y.checked_sub(PADDING / 2)?);
        glyphs.get(x / advance)?.as_ref()?.pixel(x % advance, y)
    };
    for y in 0..HEIGHT.val() + PADDING {
        for x in 0..glyphs.len() * advance + 2 * PADDING {
            if let Some(pixel) = picture.get_pixel_mut_checked(x as u32, y as u32) {
                let ink = ink_at(x, y).unwrap_or(0);
                pixel.0 = pixel.0.map(|value| (value / 3).saturating_add(ink));
            }
        }
    }
}
