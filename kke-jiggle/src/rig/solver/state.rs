//! What eight characters remember between frames, and the working memory of an update.
//!
//! Vectors are in the axes of the frame of reference, and positions are relative to the character's origin, so
//! that precision does not depend on where in the world it stands.

use crate::rig::layout::Layout;
use crate::wide::VecLanes;
use bytemuck::{Pod, Zeroable};
use kke_core::StateHash;
use kke_core::simd::Lanes;

/// Eight characters, one to a lane.
#[derive(Clone, Debug)]
pub(in crate::rig) struct Group {
    pub body: Body,
    pub tracks: Vec<TrackState>,
    pub particles: Vec<Particle>,
}

kke_core::store!(Group { body, tracks, particles });

/// What there is one of for each character.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::rig) struct Body {
    pub origin: VecLanes,
    pub rotation: [Lanes; 4],
    pub scale: Lanes,
    /// The size of the body over its size in model space at rest.
    pub growth: Lanes,
    /// How many frames in a row its tracks have followed, up to the two that give a velocity.
    pub frames_known: Lanes,
    /// Rises from 0 to 1 after a reset, and eases in gravity and the air.
    pub warmth: Lanes,
    pub quiet_steps: Lanes,
    /// 1 where the last frame was refused, and else 0.
    pub refused: Lanes,
    /// 1 where it has a frame of reference of its own, and else 0.
    pub carried: Lanes,
    /// The gravity and the wind that last woke it.
    pub weather: [VecLanes; 2],
}

/// The recent path of a place on the animated body.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::rig) struct TrackState {
    pub at_frame: VecLanes,
    /// Over the last frame, per second.
    pub velocity: VecLanes,
    pub at_step: VecLanes,
}

/// A point that chases a track, as its offset from it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::rig) struct Particle {
    pub offset: VecLanes,
    pub previous_offset: VecLanes,
    /// Of the point itself, per step.
    pub velocity: VecLanes,
    /// The bone's length over its animated length, less one.
    pub strain: Lanes,
    pub previous_strain: Lanes,
    /// The offset in the last pose written.
    pub shown: VecLanes,
}

kke_core::store!(words Body, TrackState, Particle);

impl Group {
    pub fn fits(&self, layout: &Layout) -> bool {
        (self.tracks.len(), self.particles.len()) == (layout.tracks.len(), layout.particle_count())
    }

    pub fn new(layout: &Layout) -> Self {
        let (tracks, particles) = (zeroed(layout.tracks.len()), zeroed(layout.particle_count()));
        Self { body: Body::zeroed(), tracks, particles }
    }

    /// Forgets all about one character.
    pub fn reset(&mut self, lane: usize) {
        let body: &mut [Lanes] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.body));
        for fields in [body, bytemuck::cast_slice_mut(&mut self.tracks), bytemuck::cast_slice_mut(&mut self.particles)]
        {
            fields.iter_mut().for_each(|field| field.0[lane] = 0.0);
        }
    }

    pub fn hash(&self, lane: usize, hash: &mut StateHash) {
        let fields: &[Lanes] = bytemuck::cast_slice(&self.particles);
        // Adding zero folds -0 into 0: which of them a resting point holds depends on its neighbours in the group.
        fields.iter().for_each(|field| hash.word((field.0[lane] + 0.0).to_bits()));
    }
}

/// Nothing in here outlasts an update.
#[derive(Clone, Debug)]
pub(in crate::rig) struct Scratch {
    pub(super) setting: Setting,
    /// One for each slot.
    pub(super) bones: Vec<BoneWork>,
    /// One for each track.
    pub(super) probes: Vec<Probe>,
    /// The body's colliders, then those of the world.
    pub(super) obstacles: Vec<Obstacle>,
    /// One for each turned bone.
    pub(super) turns: Vec<Turn>,
}

/// The placements and the surroundings of this frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Setting {
    pub origin: VecLanes,
    pub weight: Lanes,
    /// Gravity and wind.
    pub weather: [VecLanes; 2],
    pub carried: Lanes,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BoneWork {
    pub rotation: [Lanes; 4],
    pub translation: VecLanes,
    pub scale: VecLanes,
    pub axes: [VecLanes; 3],
    pub position: VecLanes,
}

/// A track, and any particle on it, over the stretch of time being solved.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Probe {
    /// From the last frame to this one.
    pub velocity_change: VecLanes,
    pub target: VecLanes,
    pub target_before: VecLanes,
    pub offset: VecLanes,
    pub offset_before: VecLanes,
    /// The pull of what hangs from it.
    pub recoil: VecLanes,
    /// How the bone that ends here is drawn, less how it is animated.
    pub deviation: VecLanes,
    pub strain: Lanes,
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Obstacle {
    pub points: [VecLanes; 2],
    pub points_before: [VecLanes; 2],
    pub radius: Lanes,
    pub layers: u32,
    pub is_plane: bool,
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Turn {
    pub stretch: Lanes,
    /// Zero where this bone and those before it are just as animated.
    pub deviation: Lanes,
}

impl Scratch {
    pub fn new(layout: &Layout) -> Self {
        Self {
            setting: Setting::zeroed(),
            bones: zeroed(layout.bones.len() + 1),
            probes: zeroed(layout.tracks.len()),
            obstacles: zeroed(layout.colliders.len()),
            turns: zeroed(layout.turned.len()),
        }
    }
}

fn zeroed<T: Zeroable + Clone>(len: usize) -> Vec<T> {
    vec![T::zeroed(); len]
}
