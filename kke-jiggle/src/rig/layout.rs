//! A rig's definition as flat lists in solving order. Every character with that rig shares one.

use super::JiggleSettings;
use kke_core::Vec3;
use std::ops::Range;

/// Where a transform is kept during an update: 0 is the placement, and `n + 1` is `Layout::inputs[n]`.
pub(crate) type Slot = usize;

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub bone_count: usize,
    /// The bones whose pose is read, each after its parent.
    pub inputs: Vec<InputBone>,
    /// The points of all chains, then the centres of the zones, then two for each collider.
    pub targets: Vec<Target>,
    /// One for each of the first targets, each after its parent.
    pub points: Vec<Point>,
    /// The points of each chain.
    pub chains: Vec<Range<usize>>,
    /// The pairs of chains that collide.
    pub meeting_chains: Vec<[usize; 2]>,
    pub zones: Vec<Zone>,
    pub links: Vec<LinkConstraint>,
    pub colliders: Vec<BodyCollider>,
    /// The bones whose pose is written, each after its parent.
    pub outputs: Vec<OutputBone>,
    /// The bones that carry chains and zones. The mean of their scales is taken as the character's.
    pub size_references: Vec<SizeReference>,
    /// The character's size over that for which settings are stated.
    pub length_scale: f32,
    pub teleport_distance: f32,
    /// Of any point.
    pub largest_radius: f32,
    /// See [`Layout::find_slowest_return_rate`].
    pub slowest_return_rate: f32,
}

impl Layout {
    /// How many targets have a particle. The others place colliders.
    pub fn particle_count(&self) -> usize {
        self.points.len() + self.zones.len()
    }

    /// The lowest return rate of any point with stiffness. Sleep uses it to tell a point at rest from one that is slow.
    pub fn find_slowest_return_rate(&self) -> f32 {
        let depth = |point: &Point| std::iter::successors(point.parent, |&above| self.points[above].parent).count();
        let chains = self.points.iter().map(|point| point.spring.return_rate(depth(point) as f32));
        chains
            .chain(self.zones.iter().map(|zone| zone.spring.return_rate(1.0)))
            .filter(|&return_rate| return_rate > 0.0)
            .fold(1.0, f32::min)
    }
}

#[derive(Debug)]
pub(crate) struct InputBone {
    pub index: usize,
    pub parent: Slot,
}

/// A place on the animated body: where a particle is pulled to, or where a collider is.
#[derive(Debug)]
pub(crate) struct Target {
    pub slot: Slot,
    pub local: Vec3,
}

/// A transform whose scale, against that in the rest pose, says how large a character or a collider is.
#[derive(Debug)]
pub(crate) struct SizeReference {
    pub slot: Slot,
    pub inverse_rest_norm: f32,
}

/// The root of a chain, which is pinned, or the far end of one of its bones.
#[derive(Debug)]
pub(crate) struct Point {
    pub parent: Option<usize>,
    /// The bone that ends here, or the root bone.
    pub bone: usize,
    pub spring: Spring,
    /// The share of a change in length that is left after a step.
    pub stretch_kept: f32,
    pub max_stretch: f32,
    pub limit_cos: f32,
    pub limit_sin: f32,
    pub radius: f32,
    pub layers: u32,
    /// The share of this point's correction that is applied to its parent's velocity in the opposite direction.
    pub reaction: f32,
}

/// The settings that points and zones have in common.
#[derive(Debug)]
pub(crate) struct Spring {
    pub stiffness: f32,
    pub soften: f32,
    pub drag: f32,
    pub air_drag: f32,
    pub gravity: f32,
    pub blend: f32,
}

impl Spring {
    /// Some stiffness is always left at the pose, or a point would never quite return.
    const MOST_SOFTENING: f32 = 0.9;

    pub fn new(settings: &JiggleSettings) -> Self {
        Self {
            // The power gives slow, visible swings more of the setting's range.
            stiffness: settings.stiffness * settings.stiffness.sqrt(),
            soften: settings.soften * Self::MOST_SOFTENING,
            drag: settings.drag,
            air_drag: settings.air_drag,
            gravity: settings.gravity,
            blend: settings.blend,
        }
    }

    /// Roughly the share of its way back to the pose that an overdamped point, `depth` bones down, covers in a step.
    fn return_rate(&self, depth: f32) -> f32 {
        self.stiffness * (1.0 - self.soften) / (self.drag + self.air_drag * depth * depth)
    }
}

#[derive(Debug)]
pub(crate) struct Zone {
    pub spring: Spring,
    pub radius: f32,
    pub max_offset: f32,
}

/// Keeps two points of neighbouring chains together.
#[derive(Debug)]
pub(crate) struct LinkConstraint {
    pub points: [usize; 2],
    pub stiffness: f32,
}

#[derive(Debug)]
pub(crate) struct BodyCollider {
    pub size_reference: SizeReference,
    pub radius: f32,
    pub is_plane: bool,
    pub layers: u32,
}

#[derive(Debug)]
pub(crate) struct OutputBone {
    pub slot: Slot,
    /// The point at its own origin.
    pub point: usize,
    /// The points at its far ends: one for each child, or its virtual tip.
    pub ends: Range<usize>,
    /// The local axis along which it stretches.
    pub stretch_axis: usize,
    /// The bone before it in the chain, as an index of `Layout::outputs`.
    pub parent: Option<usize>,
    /// Its own axis along which that bone stretches.
    pub inherited_axis: usize,
}
