//! Destruction that is simulated once and played back for next to nothing.

use super::structure::LinkId;
use super::{Breakables, Fragment, PieceData, PieceId, PiecePose, PieceState, Prop};
use crate::PropId;
use kke_core::codec::{ensure, within_limits};
use kke_core::{Result, RigidHost, Stored, Transform, TriMesh, Velocity, check, math};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One piece, for as long as it stayed the same.
#[derive(Clone, Debug)]
struct Track {
    /// An index into the recording's props.
    prop: usize,
    fragment: Arc<Fragment>,
    is_rubble: bool,
    frames: std::ops::Range<usize>,
    /// One for each frame up to the last in which it moved.
    transforms: Vec<Transform>,
}

kke_core::store!(Track { prop, fragment, is_rubble, frames, transforms });

impl Track {
    fn at(&self, frame: usize) -> &Transform {
        &self.transforms[(frame - self.frames.start).min(self.transforms.len() - 1)]
    }

    fn between(&self, frame: usize, share: f32) -> Transform {
        let is_still = frame + 1 - self.frames.start >= self.transforms.len();
        if is_still || share == 0.0 {
            return *self.at(frame);
        }
        // A piece turns about its centre, which may be far from the origin of its prop.
        let (center, from, to) = (self.fragment.mass.center, self.at(frame), self.at(frame + 1));
        let rotation = math::nlerp(from.rotation, to.rotation, share);
        Transform::new(from.point(center).lerp(to.point(center), share) - math::rotate(rotation, center), rotation)
    }
}

/// What some props did over a stretch of time: every piece, and where it was after each step.
///
/// Start one with [`Bridge::record`](crate::Bridge::record). It shares its meshes with the world that made it.
#[derive(Clone, Debug)]
pub struct Recording {
    props: Vec<Prop>,
    tracks: Vec<Track>,
    /// Of each frame, in seconds from the first.
    times: Vec<f32>,
}

kke_core::store!(Recording { props, tracks, times } where Self::validate);

impl Stored for Recording {
    const TAG: [u8; 4] = *b"RECD";
}

impl Recording {
    fn validate(&self) -> Result<()> {
        ensure(self.times.is_sorted() && self.times.iter().all(|time| time.is_finite()), "frames must be in order")?;
        self.tracks.iter().try_for_each(|track| {
            check::index("prop", track.prop, self.props.len())?;
            check::not_empty("transforms", track.transforms.len())?;
            ensure(
                track.frames.start < track.frames.end && track.frames.end <= self.times.len(),
                "a track must have frames",
            )?;
            check::at_most("transforms", track.transforms.len(), track.frames.len())?;
            track.transforms.iter().try_for_each(|&transform| within_limits(transform).validate())
        })
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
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
    fn frame_at(&self, time: f32) -> (usize, f32) {
        let frame = self.times.partition_point(|&start| start <= time).saturating_sub(1);
        let share =
            self.times.get(frame + 1).map_or(0.0, |next| (time - self.times[frame]) / (next - self.times[frame]));
        (frame, if share > 0.0 { share } else { 0.0 })
    }

    fn velocity(&self, track: &Track, frame: usize) -> Velocity {
        let Some(next) = self.times.get(frame + 1) else { return Velocity::ZERO };
        let (center, from, to) = (track.fragment.mass.center, track.at(frame), track.at(frame + 1));
        let turn = math::log(math::compose(to.rotation, math::conjugate(from.rotation)));
        let rate = 1.0 / (next - self.times[frame]);
        Velocity::new((to.point(center) - from.point(center)) * rate, turn * rate)
    }
}

/// A recording in the making.
#[derive(Clone, Debug)]
pub(super) struct Recorder {
    recording: Recording,
    props: Vec<PropId>,
    tracks: BTreeMap<PieceId, usize>,
    start: f64,
}

kke_core::store!(Recorder { recording, props, tracks, start } where Self::validate);

impl Recorder {
    fn validate(&self) -> Result<()> {
        check::length("recorded props", self.props.len(), self.recording.props.len())
    }
}

impl Breakables {
    pub fn record(&mut self, host: &dyn RigidHost, props: &[PropId]) -> Result<()> {
        let mut props = props.to_vec();
        props.sort_unstable();
        props.dedup();
        let recorded = props.iter().map(|&prop| self.props.get(prop).cloned()).collect::<Result<_>>()?;
        let recording = Recording { props: recorded, tracks: Vec::new(), times: Vec::new() };
        self.recorder = Some(Recorder { recording, props, tracks: BTreeMap::new(), start: self.time });
        self.record_frame(host);
        Ok(())
    }

    pub fn finish_recording(&mut self) -> Option<Recording> {
        self.recorder.take().map(|recorder| recorder.recording)
    }

    pub(super) fn record_frame(&mut self, host: &dyn RigidHost) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let Recording { tracks, times, .. } = &mut recorder.recording;
        let frame = times.len();
        times.push((self.time - recorder.start) as f32);
        for (piece, data) in self.pieces.iter() {
            let (Ok(prop), Ok(view)) = (recorder.props.binary_search(&data.prop), self.piece(host, piece)) else {
                continue;
            };
            let index = recorder.tracks.entry(piece).or_insert(usize::MAX);
            if !tracks.get(*index).is_some_and(|track| Arc::ptr_eq(&track.fragment, &data.fragment)) {
                *index = tracks.len();
                let (fragment, transforms) = (data.fragment.clone(), vec![view.transform]);
                tracks.push(Track { prop, fragment, is_rubble: data.is_rubble, frames: frame..frame, transforms });
            }
            let track = &mut tracks[*index];
            track.frames.end = frame + 1;
            let last = *track.at(frame);
            if last != view.transform {
                track.transforms.resize(frame - track.frames.start, last);
                track.transforms.push(view.transform);
            }
        }
        self.recorder = Some(recorder);
    }

    /// Makes live props of what a recording shows at `time`, moved by `placement`.
    pub fn resume(
        &mut self,
        host: &mut dyn RigidHost,
        recording: &Recording,
        time: f32,
        placement: Transform,
    ) -> Result<Vec<PropId>> {
        check::finite("time", time)?;
        placement.validate()?;
        let (frame, share) = recording.frame_at(time);
        let tracks: Vec<_> = recording.tracks.iter().filter(|track| track.frames.contains(&frame)).collect();
        let props = recording.props.iter().map(|prop| {
            let def = prop.def.clone().with_transform(placement * prop.def.transform);
            self.props.insert(Prop { def, armed: true, piece_count: 0, next_serial: 0, ..prop.clone() })
        });
        let props: Vec<_> = props.collect();

        let mut links: BTreeMap<LinkId, (LinkId, usize)> = BTreeMap::new();
        for track in tracks {
            let mut assembly = track.fragment.assembly.clone();
            for link in assembly.ties.iter_mut().filter_map(|tie| tie.link.as_mut()) {
                let (new, ends) =
                    links.entry(*link).or_insert_with(|| (self.structure.link([PieceId::from_bits(u64::MAX); 2]), 0));
                (*link, *ends) = (*new, *ends + 1);
            }
            let fragment =
                if assembly.is_held() { Arc::new(track.fragment.rebonded(assembly)) } else { track.fragment.clone() };
            let data =
                PieceData { is_rubble: track.is_rubble, ..PieceData::new(props[track.prop], fragment, self.time) };
            let Velocity { linear, angular } = recording.velocity(track, frame);
            let velocity = Velocity::new(placement.vector(linear), placement.vector(angular));
            let piece = self.add_part(host, data, None, placement * track.between(frame, share), velocity);
            if self.pieces[piece].state == PieceState::Held {
                self.structure.claim(piece, &self.pieces[piece].fragment.assembly.ties);
            }
        }
        // Links to props that were not recorded hold nothing now.
        self.sever(links.into_values().filter(|&(_, ends)| ends < 2).map(|(link, _)| link));
        Ok(props)
    }
}
