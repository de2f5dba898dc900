//! Draws frames of a [`Replay`] on the CPU: textured, lit, shadowed and antialiased, with back faces culled.

mod camera;
mod frame;
mod label;
mod light;
mod raster;
mod shadow;

use std::collections::BTreeMap;

use image::{Rgb, RgbImage};
use kke::glam::UVec2;
use rayon::prelude::*;

pub use self::camera::{Framing, View};
use crate::progress;
use crate::replay::Replay;

const GUTTER: u32 = 4;
const GUTTER_COLOR: Rgb<u8> = Rgb([24, 26, 30]);
const SHEET_WIDTH: u32 = 1680;

/// One picture of a contact sheet.
#[derive(Clone, Debug)]
pub struct Shot {
    /// The frame of the replay.
    pub frame: usize,
    /// Written in the corner; ASCII.
    pub label: String,
    /// Where the camera stands.
    pub view: View,
}

/// What a contact sheet shows.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// In reading order.
    pub shots: Vec<Shot>,
    /// What the camera keeps in view.
    pub framing: Framing,
    /// Shots, by index, that are framed in a way of their own.
    pub close_ups: BTreeMap<usize, Framing>,
    /// Pictures in a row.
    pub columns: u32,
    /// Width over height of each picture.
    pub aspect: f32,
}

impl Sheet {
    /// The given shots, framing the action, in a grid that suits their number.
    pub fn new(shots: Vec<Shot>) -> Self {
        let columns = columns_for(shots.len());
        Self { shots, framing: Framing::Action, close_ups: BTreeMap::new(), columns, aspect: 4.0 / 3.0 }
    }

    /// The frames nearest to `times_s`, each labelled with its time.
    pub fn at_times(replay: &Replay, times_s: impl IntoIterator<Item = f32>) -> Self {
        let shot = |time: f32| {
            let frame = replay.frame_at(time);
            Some(Shot { frame, label: format!("{:.2} s", replay.times().get(frame)?), view: View::default() })
        };
        Self::new(times_s.into_iter().filter_map(shot).collect())
    }

    /// `count` frames from the first to the last.
    pub fn evenly(replay: &Replay, count: usize) -> Self {
        let [start, end] = [replay.times().first(), replay.times().last()].map(|time| time.copied().unwrap_or(0.0));
        Self::at_times(replay, (0..count).map(|n| start + (end - start) * n as f32 / (count.max(2) - 1) as f32))
    }

    /// Takes every shot from `view`.
    pub fn with_view(mut self, view: View) -> Self {
        self.shots.iter_mut().for_each(|shot| shot.view = view);
        self
    }

    /// Appends a shot with its own framing, and lays the grid out again.
    pub fn with_close_up(mut self, shot: Shot, framing: Framing) -> Self {
        self.close_ups.insert(self.shots.len(), framing);
        self.shots.push(shot);
        Self { columns: columns_for(self.shots.len()), ..self }
    }

    /// Sets what the camera keeps in view.
    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }
}

fn columns_for(shots: usize) -> u32 {
    (shots as f32).sqrt().ceil().max(1.0) as u32
}

/// Draws the shots side by side.
pub fn contact_sheet(replay: &Replay, sheet: &Sheet) -> RgbImage {
    let width = (SHEET_WIDTH - GUTTER) / sheet.columns - GUTTER;
    let size = UVec2::new(width, (width as f32 / sheet.aspect) as u32);
    let progress = progress::bar("drawing", sheet.shots.len());
    let draw = |(index, shot): (usize, &Shot)| {
        let subject = camera::points_to_frame(replay, sheet, index);
        let mut picture = frame::draw(replay, shot.frame, &camera::Camera::framing(&subject, shot.view, size));
        label::stamp(&mut picture, &shot.label);
        progress.inc(1);
        picture
    };
    let pictures: Vec<RgbImage> = sheet.shots.par_iter().enumerate().map(draw).collect();

    let corner = |column: u32, row: u32| UVec2::new(column, row) * (size + GUTTER) + GUTTER;
    let whole = corner(sheet.columns, (pictures.len() as u32).div_ceil(sheet.columns));
    let mut image = RgbImage::from_pixel(whole.x, whole.y, GUTTER_COLOR);
    for (index, picture) in (0..).zip(&pictures) {
        let at = corner(index % sheet.columns, index / sheet.columns);
        image::imageops::replace(&mut image, picture, at.x.into(), at.y.into());
    }
    image
}
