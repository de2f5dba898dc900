//! What eight characters remember between frames, and the working memory of an update.
//!
//! Vectors are in the axes of the frame of reference (the world, or the character's vehicle). Positions are relative
//! to the character's origin, so that precision does not depend on where in the world it stands.

use crate::rig::layout::Layout;
use crate::wide::{Registers, VecLanes};
use bytemuck::{Pod, Zeroable};
use kke_core::StateHash;
use kke_core::simd::{Lanes, Simd, Vec3x8, f32x8};

/// Eight characters, one to a lane.
#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    pub characters: CharacterState,
    pub targets: Vec<TargetState>,
    pub particles: Vec<Particle>,
}

/// What there is one of for each character.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CharacterState {
    pub origin: VecLanes,
    pub rotation: [Lanes; 4],
    pub scale: Lanes,
    /// The size of the body over its size in model space at rest. It includes any scale in the pose.
    pub size_ratio: Lanes,
    /// How many frames in a row its targets are known for, up to the two that give a velocity.
    pub frames_known: Lanes,
    /// Rises from 0 to 1 after a reset, and eases in gravity and air drag.
    pub fade_in: Lanes,
    pub quiet_steps: Lanes,
    /// 1 where the last frame was refused, and else 0.
    pub refused: Lanes,
    /// 1 where its frame of reference is a vehicle, and 0 where it is the world.
    pub in_vehicle: Lanes,
    /// The vehicle's transform in the world.
    pub vehicle_position: VecLanes,
    pub vehicle_rotation: [Lanes; 4],
    /// As they were when a change in them last woke it.
    pub gravity_and_wind: [VecLanes; 2],
}

/// The recent path of a target.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TargetState {
    /// Where it was at the end of the last frame.
    pub at_frame: VecLanes,
    /// Its mean over the last frame, per second.
    pub velocity: VecLanes,
    /// Where it was at the end of the last fixed step.
    pub at_step: VecLanes,
}

/// A simulated point, held as its offset from its target.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Particle {
    pub offset: VecLanes,
    pub previous_offset: VecLanes,
    /// Of the point itself and not of its offset, per step.
    pub velocity: VecLanes,
    /// The bone's length over its animated length, less one.
    pub strain: Lanes,
    pub previous_strain: Lanes,
    /// The offset in the last pose written.
    pub drawn_offset: VecLanes,
}

impl Bundle {
    pub fn new(layout: &Layout) -> Self {
        let (targets, particles) = (zeroed(layout.targets.len()), zeroed(layout.particle_count()));
        Self { characters: CharacterState::zeroed(), targets, particles }
    }

    /// Forgets all about one character.
    pub fn reset(&mut self, lane: usize) {
        let character: &mut [Lanes] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.characters));
        let targets = bytemuck::cast_slice_mut(&mut self.targets);
        for fields in [character, targets, bytemuck::cast_slice_mut(&mut self.particles)] {
            fields.iter_mut().for_each(|field| field.0[lane] = 0.0);
        }
    }

    pub fn hash(&self, lane: usize, hash: &mut StateHash) {
        let fields: &[Lanes] = bytemuck::cast_slice(&self.particles);
        // Adding zero folds -0 into 0: which of them a resting point holds depends on its neighbours in the bundle.
        fields.iter().for_each(|field| hash.word((field.0[lane] + 0.0).to_bits()));
    }

    /// What a length in the settings, which is stated for a body of 1.8 m, is multiplied by on each character.
    #[inline(always)]
    pub(super) fn length_scale<S: Simd>(&self, simd: S, layout: &Layout) -> f32x8<S> {
        self.characters.size_ratio.load(simd) * layout.length_scale
    }
}

/// Nothing in here outlasts an update.
#[derive(Clone, Debug)]
pub(crate) struct Scratch {
    pub(super) inputs: Inputs,
    /// One for each slot.
    pub(super) bones: Vec<BoneWork>,
    /// One for each target.
    pub(super) points: Vec<PointWork>,
    /// The body's colliders, then those of the world.
    pub(super) colliders: Vec<ColliderWork>,
    /// The lowest and the highest corner of each chain.
    pub(super) chain_bounds: Vec<[VecLanes; 2]>,
    /// One for each bone that is written.
    pub(super) outputs: Vec<OutputWork>,
}

/// The placements and the surroundings of this frame, in each character's frame of reference.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Inputs {
    pub origin: VecLanes,
    pub weight: Lanes,
    pub gravity_and_wind: [VecLanes; 2],
    pub in_vehicle: Lanes,
    /// These three are in world space. With no vehicle, its transform is the identity.
    pub world_origin: VecLanes,
    pub vehicle_position: VecLanes,
    pub vehicle_rotation: [Lanes; 4],
    /// A bit for each lane that holds a character with good input.
    pub usable_lanes: u8,
}

/// A bone's transform relative to its parent, and the axes and the position that result.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BoneWork {
    pub rotation: [Lanes; 4],
    pub translation: VecLanes,
    pub scale: VecLanes,
    pub axes: [VecLanes; 3],
    pub position: VecLanes,
}

/// A target, and its particle if it has one, at the start and the end of the interval that is being solved.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PointWork {
    /// Of the target, from the last frame to this one.
    pub velocity_change: VecLanes,
    pub target: VecLanes,
    pub target_before: VecLanes,
    pub offset: VecLanes,
    pub offset_before: VecLanes,
    /// The change of velocity that its children cause by pulling on it.
    pub reaction: VecLanes,
    /// The bone that ends here as it is drawn, less that bone as it is animated.
    pub deviation: VecLanes,
    pub strain: Lanes,
}

impl PointWork {
    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        simd.vectors(&self.target) + simd.vectors(&self.offset)
    }

    #[inline(always)]
    pub fn position_before<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        simd.vectors(&self.target_before) + simd.vectors(&self.offset_before)
    }
}

/// A collider at the start and the end of the interval that is being solved.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct ColliderWork {
    /// The ends of a capsule's axis; or a point on a plane, and one in front of that.
    pub points: [VecLanes; 2],
    pub points_before: [VecLanes; 2],
    /// For a capsule of the world: its ends when the frame ends, and their velocities per second.
    pub at_frame: [VecLanes; 2],
    pub velocity: [VecLanes; 2],
    pub radius: Lanes,
    /// A bit for each lane in which it is known to be out of reach.
    pub far_lanes: u8,
    pub layers: u32,
    pub is_plane: bool,
}

/// What a bone's children need to know once it has been written.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct OutputWork {
    pub stretch: Lanes,
    /// Zero where this bone and those before it are just as animated.
    pub deviation: Lanes,
}

impl Scratch {
    pub fn new(layout: &Layout) -> Self {
        Self {
            inputs: Inputs::zeroed(),
            bones: zeroed(layout.inputs.len() + 1),
            points: zeroed(layout.targets.len()),
            colliders: zeroed(layout.colliders.len()),
            chain_bounds: zeroed(layout.chains.len()),
            outputs: zeroed(layout.outputs.len()),
        }
    }
}

fn zeroed<T: Zeroable + Clone>(len: usize) -> Vec<T> {
    vec![T::zeroed(); len]
}
