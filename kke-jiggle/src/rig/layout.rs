//! A rig's definition as flat lists in solving order. Every character with that rig shares one.

use super::JiggleSettings;
use kke_core::Vec3;
use std::ops::Range;

/// Where a transform is kept during an update: 0 is the placement, and `n + 1` is `Layout::bones[n]`.
pub(super) type Slot = usize;

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub bone_count: usize,
    /// The bones whose pose is read, each after its parent.
    pub bones: Vec<ReadBone>,
    /// The points of all chains, then the centres of the zones, then two for each collider.
    pub tracks: Vec<Track>,
    /// One for each of the first tracks, each after its parent.
    pub points: Vec<Point>,
    pub zones: Vec<Zone>,
    pub links: Vec<Link>,
    pub colliders: Vec<BodyCollider>,
    /// The bones whose pose is written, each after its parent.
    pub turned: Vec<TurnedBone>,
    /// What carries chains and zones; their mean growth is the character's.
    pub anchors: Vec<Gauge>,
    /// The character's size over that for which settings are stated.
    pub proportion: f32,
    pub teleport_distance: f32,
    /// See [`Layout::find_slowest_creep`].
    pub slowest_creep: f32,
}

impl Layout {
    /// How many tracks have a particle that chases them.
    pub fn particle_count(&self) -> usize {
        self.points.len() + self.zones.len()
    }

    /// The least share of its way back that any point with stiffness covers in a step. It tells rest from creeping.
    pub fn find_slowest_creep(&self) -> f32 {
        let depth = |point: &Point| std::iter::successors(point.parent, |&above| self.points[above].parent).count();
        let chains = self.points.iter().map(|point| point.response.creep(depth(point) as f32));
        chains
            .chain(self.zones.iter().map(|zone| zone.response.creep(1.0)))
            .filter(|&creep| creep > 0.0)
            .fold(1.0, f32::min)
    }
}

#[derive(Debug)]
pub(super) struct ReadBone {
    pub index: usize,
    pub parent: Slot,
}

/// A place on the animated body that is followed from frame to frame.
#[derive(Debug)]
pub(super) struct Track {
    pub slot: Slot,
    pub local: Vec3,
}

/// Measures how much a transform has grown since the rest pose.
#[derive(Debug)]
pub(super) struct Gauge {
    pub slot: Slot,
    pub inverse_rest_norm: f32,
}

/// The root of a chain, which is pinned, or the far end of one of its bones.
#[derive(Debug)]
pub(super) struct Point {
    pub parent: Option<usize>,
    /// The bone that ends here, or the root bone.
    pub bone: usize,
    pub response: Response,
    /// The share of a change in length that outlasts a step.
    pub stretch_kept: f32,
    pub max_stretch: f32,
    pub limit_cos: f32,
    pub limit_sin: f32,
    pub radius: f32,
    pub layers: u32,
    /// The share of this point's correction that its parent feels.
    pub recoil: f32,
}

/// The settings that points and zones have in common.
#[derive(Debug)]
pub(super) struct Response {
    pub stiffness: f32,
    pub soften: f32,
    pub drag: f32,
    pub air_drag: f32,
    pub gravity: f32,
    pub blend: f32,
}

impl Response {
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

    /// Roughly the share of its way back that a point `depth` bones down a chain covers in a step, if it only creeps.
    fn creep(&self, depth: f32) -> f32 {
        self.stiffness * (1.0 - self.soften) / (self.drag + self.air_drag * depth * depth)
    }
}

#[derive(Debug)]
pub(super) struct Zone {
    pub response: Response,
    pub radius: f32,
    pub max_offset: f32,
}

#[derive(Debug)]
pub(super) struct Link {
    pub points: [usize; 2],
    pub stiffness: f32,
}

#[derive(Debug)]
pub(super) struct BodyCollider {
    pub gauge: Gauge,
    pub radius: f32,
    pub is_plane: bool,
    pub layers: u32,
}

#[derive(Debug)]
pub(super) struct TurnedBone {
    pub slot: Slot,
    /// The point at its own origin.
    pub point: usize,
    /// The points at its far ends: one for each child, or its virtual tip.
    pub ends: Range<usize>,
    /// The local axis along which it stretches.
    pub stretch_axis: usize,
    /// The bone before it in the chain, as an index of `Layout::turned`.
    pub parent: Option<usize>,
    /// Its own axis along which that bone stretches.
    pub inherited_axis: usize,
}
