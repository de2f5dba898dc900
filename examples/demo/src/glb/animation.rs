//! The channels that show, move and deform the nodes of a glTF file.

use kke::glam::Quat;
use serde_json::{Value, json};

use super::container::{Container, Usage};
use crate::replay::{Actor, Replay, Shape};

/// Web viewers keep morph targets in a texture array, which may have as few as 256 layers.
const MAX_TARGETS: usize = 250;
/// Vertices in all the morph targets of a file together: 24 bytes each.
const MAX_TARGET_VERTICES: usize = 1_500_000;

/// In metres, or in units of a quaternion.
const KEY_TOLERANCE: f32 = 5e-4;

pub(super) struct Animation<'a> {
    times: &'a [f32],
    /// One in this many recorded shapes fits the file.
    shape_stride: usize,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl<'a> Animation<'a> {
    pub fn new(replay: &'a Replay) -> Self {
        let vertices: usize = replay.actors.iter().map(|actor| actor.shapes.len() * actor.mesh.positions.len()).sum();
        let shape_stride = vertices.div_ceil(MAX_TARGET_VERTICES).max(1);
        Self { times: replay.times(), shape_stride, samplers: Vec::new(), channels: Vec::new() }
    }

    /// The shapes that become morph targets. The last is always one, since a dent stays.
    pub fn shapes_to_keep<'s>(&self, actor: &'s Actor) -> Vec<&'s Shape> {
        let stride = self.shape_stride.max(actor.shapes.len().div_ceil(MAX_TARGETS));
        let mut kept: Vec<&Shape> = actor.shapes.iter().rev().step_by(stride).collect();
        kept.reverse();
        kept
    }

    pub fn add_actor(&mut self, file: &mut Container, node: usize, actor: &Actor, shapes: &[&Shape]) {
        let translations = actor.poses.iter().map(|(frame, pose)| (*frame, pose.position.to_array()));
        self.add_changes(file, (node, "translation", "LINEAR"), translations.collect());

        self.add_rotations(file, node, actor.poses.iter().map(|(frame, pose)| (*frame, pose.rotation)));

        let scales = (0..self.times.len()).map(|frame| (frame, [f32::from(actor.pose(frame).is_some()); 3]));
        self.add_changes(file, (node, "scale", "STEP"), scales.collect());

        if !shapes.is_empty() {
            let keys = self.shape_keys(actor, shapes);
            let one_hot =
                |&(_, shown): &(usize, Option<usize>)| (0..shapes.len()).map(move |n| [f32::from(shown == Some(n))]);
            let weights = file.add_floats(keys.iter().flat_map(one_hot), Usage::KeyValues);
            self.add_channel(file, (node, "weights", "LINEAR"), keys.iter().map(|key| key.0), weights);
        }
    }

    pub fn add_rotations(&mut self, file: &mut Container, node: usize, keys: impl Iterator<Item = (usize, Quat)>) {
        // Neighbouring keys share a hemisphere, or a viewer that blends them plainly turns the long way round.
        let rotations = keys.scan(Quat::IDENTITY, |previous, (frame, rotation)| {
            *previous = rotation.normalize() * previous.dot(rotation).signum();
            Some((frame, previous.to_array()))
        });
        self.add_changes(file, (node, "rotation", "LINEAR"), rotations.collect());
    }

    pub fn finish(self, file: &mut Container) {
        if !self.channels.is_empty() {
            file.push("animations", json!({ "name": "replay", "samplers": self.samplers, "channels": self.channels }));
        }
    }

    /// Frames, and the target that each shows. A shape is held until the next change begins, so a dent is sudden.
    fn shape_keys(&self, actor: &Actor, shapes: &[&Shape]) -> Vec<(usize, Option<usize>)> {
        let mut keys: Vec<(usize, Option<usize>)> = Vec::new();
        for (target, shape) in shapes.iter().enumerate() {
            let held = keys.last().copied();
            let next = actor.shapes.partition_point(|other| held.is_some_and(|key| other.frame <= key.0));
            let last_still =
                actor.shapes[next].frame.checked_sub(1).filter(|&frame| held.is_none_or(|key| frame > key.0));
            keys.extend(last_still.map(|frame| (frame, held.and_then(|key| key.1))));
            keys.push((shape.frame, Some(target)));
        }
        keys
    }

    /// Adds a channel without the keys that lie between two equal ones; none if nothing changes.
    pub fn add_changes<const N: usize>(
        &mut self,
        file: &mut Container,
        channel: Channel,
        keys: Vec<(usize, [f32; N])>,
    ) {
        let differs = |a: usize, b: usize| keys.get(b).is_some_and(|other| other.1 != keys[a].1);
        let needed = (0..keys.len()).filter(|&n| n == 0 || differs(n, n - 1) || differs(n, n + 1));
        let needed = thin_out(&needed.map(|n| keys[n]).collect::<Vec<_>>());
        if needed.len() > 1 {
            let values = file.add_floats(needed.iter().map(|key| key.1), Usage::KeyValues);
            self.add_channel(file, channel, needed.iter().map(|key| key.0), values);
        }
    }

    pub fn add_channel(
        &mut self,
        file: &mut Container,
        channel: Channel,
        frames: impl Iterator<Item = usize>,
        values: usize,
    ) {
        let (node, path, interpolation) = channel;
        let times = file.add_floats(frames.map(|frame| [self.times[frame]]), Usage::KeyTimes);
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": times, "output": values, "interpolation": interpolation }));
    }
}

/// Drops each key that interpolating between the kept ones brings back to within [`KEY_TOLERANCE`].
fn thin_out<const N: usize>(keys: &[(usize, [f32; N])]) -> Vec<(usize, [f32; N])> {
    const LONGEST_SPAN: usize = 30;
    let is_straight = |span: &[(usize, [f32; N])]| {
        let ((start, from), (end, to)) = (span[0], span[span.len() - 1]);
        span.iter().all(|(frame, value)| {
            let share = (frame - start) as f32 / (end - start) as f32;
            (0..N).all(|n| (from[n] + (to[n] - from[n]) * share - value[n]).abs() <= KEY_TOLERANCE)
        })
    };
    let next_kept = |&kept: &usize| {
        (kept + 1..keys.len())
            .take(LONGEST_SPAN)
            .take_while(|&end| is_straight(&keys[kept..=end]) || end == kept + 1)
            .last()
    };
    std::iter::successors((!keys.is_empty()).then_some(0), next_kept).map(|kept| keys[kept]).collect()
}

/// A node, the property that is animated, and how it is interpolated.
type Channel = (usize, &'static str, &'static str);
