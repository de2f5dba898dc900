//! What can be read from a character after an update.

use super::layout::Layout;
use super::solver::Bundle;
use super::{Collider, Placement, ZoneOffset};
use crate::wide::{VecLanes, lane_of, rotation_of};
use kke_core::{Vec3, math};

/// One character of a [`Crowd`](crate::Crowd), or that of a [`Rig`](crate::Rig), as of the last update.
#[derive(Clone, Copy, Debug)]
pub struct RigState<'a> {
    pub(super) layout: &'a Layout,
    pub(crate) bundle: &'a Bundle,
    pub(crate) lane: usize,
}

/// The far end of one bone of a chain, in model space: for drawing and for tuning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugPoint {
    /// The bone. One that forks has a point for each child.
    pub bone: usize,
    /// Where the bone starts, as drawn.
    pub start: Vec3,
    /// Where the point is, as drawn.
    pub position: Vec3,
    /// Where the animation has it.
    pub target: Vec3,
    /// The angle between the bone and its animated direction, in radians.
    pub swing: f32,
    /// The bone's length over its animated length.
    pub stretch: f32,
}

impl<'a> RigState<'a> {
    /// Whether it is still, and so takes no steps.
    pub fn is_asleep(self) -> bool {
        self.bundle.is_asleep(self.lane)
    }

    /// Whether the last update left it as animated because its pose or placement was not usable.
    pub fn was_refused(self) -> bool {
        self.bundle.characters.refused.0[self.lane] > 0.0
    }

    /// How each skin zone displaces the skin, in the order of the definition.
    pub fn zones(self) -> impl ExactSizeIterator<Item = ZoneOffset> + 'a {
        let (first, size_ratio) =
            (self.layout.points.len(), self.bundle.characters.size_ratio.0[self.lane] * self.inverse_scale());
        self.layout.zones.iter().enumerate().map(move |(at, zone)| ZoneOffset {
            center: self.target(first + at),
            radius: zone.radius * size_ratio,
            offset: self.offset(first + at),
            padding: 0.0,
        })
    }

    /// The points of all chains, against their targets.
    pub fn points(self) -> impl Iterator<Item = DebugPoint> + 'a {
        self.layout.points.iter().enumerate().filter_map(move |(at, point)| {
            let parent = point.parent?;
            let (target, span) = (self.target(at), self.target(at) - self.target(parent));
            let bone = span + (self.offset(at) - self.offset(parent));
            let position = target + self.offset(at);
            let swing = libm::atan2f(span.cross(bone).length(), span.dot(bone));
            let stretch = if span.length() > 0.0 { bone.length() / span.length() } else { 1.0 };
            Some(DebugPoint { bone: point.bone, start: position - bone, position, target, swing, stretch })
        })
    }

    /// A capsule in the world for each bone of its chains, given its `placement`. Put these in the
    /// [`Surroundings`](crate::Surroundings) of another character, and that one's chains stay out of them.
    pub fn colliders(self, placement: &Placement) -> impl Iterator<Item = Collider> + use<'a> {
        let Placement { transform, scale, .. } = *placement;
        let length_scale = self.bundle.characters.size_ratio.0[self.lane] * self.layout.length_scale;
        let bones = self.layout.points.iter().filter(|point| point.parent.is_some()).zip(self.points());
        bones.map(move |(point, drawn)| {
            let [start, end] = [drawn.start, drawn.position].map(|end| transform.point(end * scale));
            Collider::capsule(start, end, point.radius * length_scale).with_layers(point.layers)
        })
    }

    fn target(self, index: usize) -> Vec3 {
        self.in_model(&self.bundle.targets[index].at_frame)
    }

    fn offset(self, particle: usize) -> Vec3 {
        self.in_model(&self.bundle.particles[particle].drawn_offset)
    }

    fn in_model(self, vector: &VecLanes) -> Vec3 {
        let rotation = math::normalize(rotation_of(&self.bundle.characters.rotation, self.lane));
        math::unrotate(rotation, lane_of(vector, self.lane)) * self.inverse_scale()
    }

    /// Zero before the first update.
    fn inverse_scale(self) -> f32 {
        let scale = self.bundle.characters.scale.0[self.lane];
        if scale > 0.0 { 1.0 / scale } else { 0.0 }
    }
}
