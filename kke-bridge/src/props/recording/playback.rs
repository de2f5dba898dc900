//! A finished recording.

use crate::PiecePose;
use crate::props::store::Prop;
use kke_core::{Transform, TriMesh, Velocity, math};
use kke_fracture::damage::Fragment;
use std::sync::Arc;

/// One piece, for as long as it stayed the same.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    /// An index into the recording's props.
    pub prop: usize,
    pub fragment: Arc<Fragment>,
    pub is_rubble: bool,
    pub frames: std::ops::Range<usize>,
    /// One for each frame up to the last in which it moved.
    pub transforms: Vec<Transform>,
}

impl Track {
    pub fn at(&self, frame: usize) -> &Transform {
        &self.transforms[(frame - self.frames.start).min(self.transforms.len() - 1)]
    }

    pub fn between(&self, frame: usize, share: f32) -> Transform {
        let is_still = frame + 1 - self.frames.start >= self.transforms.len();
        if is_still || share == 0.0 {
            return *self.at(frame);
        }
        // A piece turns about its centre, which may be far from the origin of its prop.
        let (center, from, to) = (self.fragment.mass_properties().center, self.at(frame), self.at(frame + 1));
        let rotation = math::nlerp(from.rotation, to.rotation, share);
        Transform::new(from.point(center).lerp(to.point(center), share) - math::rotate(rotation, center), rotation)
    }
}

/// What some props did over a stretch of time: every piece, and where it was after each step.
///
/// Start one with [`Bridge::record`](crate::Bridge::record). It shares its meshes with the world that made it.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) props: Vec<Prop>,
    pub(crate) tracks: Vec<Track>,
    /// Of each frame, in seconds from the first.
    pub(crate) times: Vec<f32>,
}

impl Recording {
    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
    }

    /// How many props were recorded, and so how many it brings to life when it is resumed.
    pub fn prop_count(&self) -> usize {
        self.props.len()
    }

    /// The mesh of every piece that ever appears. [`PiecePose::piece`] counts along this list.
    pub fn meshes(&self) -> impl ExactSizeIterator<Item = &Arc<TriMesh>> {
        self.tracks.iter().map(|track| track.fragment.mesh())
    }

    /// Replaces `poses` by what there is to draw at `time` seconds. Any time costs the same, so seeking is free.
    pub fn poses_at(&self, time: f32, poses: &mut Vec<PiecePose>) {
        let (frame, share) = self.frame_at(time);
        let present = self.tracks.iter().zip(0..).filter(|(track, _)| track.frames.contains(&frame));
        poses.clear();
        poses.extend(present.map(|(track, index)| PiecePose::new(index, &track.between(frame, share))));
    }

    /// The frame at or before a time, and how far that time is towards the next.
    pub(super) fn frame_at(&self, time: f32) -> (usize, f32) {
        let frame = self.times.partition_point(|&start| start <= time).saturating_sub(1);
        let share =
            self.times.get(frame + 1).map_or(0.0, |next| (time - self.times[frame]) / (next - self.times[frame]));
        (frame, if share > 0.0 { share } else { 0.0 })
    }

    pub(super) fn velocity(&self, track: &Track, frame: usize) -> Velocity {
        let Some(next) = self.times.get(frame + 1) else { return Velocity::ZERO };
        let (center, from, to) = (track.fragment.mass_properties().center, track.at(frame), track.at(frame + 1));
        let turn = math::log(math::compose(to.rotation, math::conjugate(from.rotation)));
        let rate = 1.0 / (next - self.times[frame]);
        Velocity::new((to.point(center) - from.point(center)) * rate, turn * rate)
    }
}
