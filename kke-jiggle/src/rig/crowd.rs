//! Many characters with one rig, in one call.

use super::layout::Layout;
use super::solver::{self, Bundle, Frame, Scratch, Timeline};
use super::{ColliderTracker, Placement, RigDef, RigState, Surroundings, bake};
use kke_core::simd::LANES;
use kke_core::{BoneTransform, Result, SimdLevel, Skeleton, StateHash, check};
use std::sync::Arc;

const MAX_CHARACTERS: usize = 1_000_000;
/// Characters times targets: about 8 GB of state.
const MAX_TARGETS: usize = 100_000_000;
/// Characters that one thread takes at a time, and that share working memory.
const BATCH: usize = 16 * LANES;

/// Characters that share a skeleton and a [`RigDef`], solved eight at a time on the caller's rayon pool.
///
/// Each character gets exactly the result that a [`Rig`](crate::Rig) of its own would give.
///
/// ```
/// use kke_jiggle::{BoneTransform, ChainDef, Crowd, Placement, RigDef, Skeleton, Surroundings};
///
/// let skeleton = Skeleton::new([
///     ("hips", None, BoneTransform::at([0.0, 1.0, 0.0])),
///     ("tail", Some(0), BoneTransform::at([0.0, 0.0, -0.2])),
/// ])?;
/// let mut crowd = Crowd::new(&skeleton, &RigDef::new().with_chain(ChainDef::new(1)), 100)?;
/// let mut poses = skeleton.rest().repeat(100);
/// let placements: Vec<_> = (0..100).map(|x| Placement::new([x as f32, 0.0, 0.0])).collect();
/// let report = crowd.update_in_place(&mut poses, &placements, &Surroundings::new(), 1.0 / 60.0)?;
/// assert_eq!(report.awake, 100);
/// # Ok::<(), kke_jiggle::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    pub(crate) asset: Arc<RigAsset>,
    batches: Vec<Batch>,
    len: usize,
    pub(crate) timeline: Timeline,
    pub(crate) world_colliders: ColliderTracker,
    pub(crate) world_colliders_hash: u64,
    pub(crate) simd_level: SimdLevel,
}

/// What a crowd was made from, and the layout that was baked from that. Its clones share it.
#[derive(Debug)]
pub(crate) struct RigAsset {
    pub skeleton: Skeleton,
    pub def: RigDef,
    pub layout: Layout,
}

#[derive(Clone, Debug)]
struct Batch {
    bundles: Vec<Bundle>,
    scratch: Scratch,
}

/// What one update of a [`Crowd`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdReport {
    /// Characters that are not asleep.
    pub awake: usize,
    /// Characters left as animated because their pose or placement was not usable. See [`RigState::was_refused`].
    pub refused: usize,
}

impl Crowd {
    /// `count` characters, up to a million. Refuses a definition that is out of range or does not fit the skeleton.
    pub fn new(skeleton: &Skeleton, def: &RigDef, count: usize) -> Result<Self> {
        Self::of(Arc::new(RigAsset::new(skeleton.clone(), def.clone())?), count)
    }

    pub(crate) fn of(asset: Arc<RigAsset>, count: usize) -> Result<Self> {
        let mut crowd = Self {
            asset,
            batches: Vec::new(),
            len: 0,
            timeline: Timeline::new()?,
            world_colliders: ColliderTracker::default(),
            world_colliders_hash: 0,
            simd_level: SimdLevel::default(),
        };
        crowd.resize(count)?;
        Ok(crowd)
    }

    /// How many characters there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds or drops characters at the end. The others carry on.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        let layout = &self.asset.layout;
        check::at_most("characters", count, MAX_CHARACTERS.min(MAX_TARGETS / layout.targets.len().max(1)))?;
        self.batches
            .resize_with(count.div_ceil(BATCH), || Batch { bundles: Vec::new(), scratch: Scratch::new(layout) });
        for (at, batch) in self.batches.iter_mut().enumerate() {
            batch.bundles.resize_with((count - at * BATCH).min(BATCH).div_ceil(LANES), || Bundle::new(layout));
        }
        let old_len = std::mem::replace(&mut self.len, count);
        (old_len..count.min(old_len.next_multiple_of(LANES))).try_for_each(|reused| self.reset(reused))
    }

    /// Puts one character back on its pose, as if new: for when its place is given to another.
    pub fn reset(&mut self, character: usize) -> Result<()> {
        check::index("character", character, self.len)?;
        self.batches[character / BATCH].bundles[character % BATCH / LANES].reset(character % LANES);
        Ok(())
    }

    /// Lets `dt` seconds pass, and writes the `animated` poses to `jiggled` with secondary motion added.
    ///
    /// Both lists hold each character's bones in turn. One character with a bad pose or placement does not stop the
    /// others: it is left as animated, and counted in the report.
    pub fn update(
        &mut self,
        animated: &[BoneTransform],
        jiggled: &mut [BoneTransform],
        placements: &[Placement],
        surroundings: &Surroundings,
        dt: f32,
    ) -> Result<CrowdReport> {
        check::length(
            "bones in the animated pose",
            animated.len(),
            self.len.saturating_mul(self.asset.layout.bone_count),
        )?;
        self.advance(Some(animated), jiggled, placements, surroundings, dt)
    }

    /// As [`update`](Self::update), but changes only the bones of chains, where they are.
    ///
    /// Those bones must be set anew before each call, even if no clip moves them.
    pub fn update_in_place(
        &mut self,
        poses: &mut [BoneTransform],
        placements: &[Placement],
        surroundings: &Surroundings,
        dt: f32,
    ) -> Result<CrowdReport> {
        self.advance(None, poses, placements, surroundings, dt)
    }

    /// One character's zones, points and sleep.
    pub fn state(&self, character: usize) -> Result<RigState<'_>> {
        check::index("character", character, self.len)?;
        Ok(self.view(character))
    }

    /// Each character in turn.
    pub fn states(&self) -> impl ExactSizeIterator<Item = RigState<'_>> {
        (0..self.len).map(|index| self.view(index))
    }

    /// A fingerprint of the state, which is the same on every machine, thread count and SIMD level.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        self.states().for_each(|character| character.bundle.hash(character.lane, &mut hash));
        hash.finish()
    }

    /// Chooses the instructions to use. The results stay the same.
    pub fn set_simd(&mut self, level: SimdLevel) {
        self.simd_level = level;
    }

    pub(super) fn view(&self, index: usize) -> RigState<'_> {
        let bundle = &self.batches[index / BATCH].bundles[index % BATCH / LANES];
        RigState { layout: &self.asset.layout, bundle, lane: index % LANES }
    }

    pub(crate) fn bundles_mut(&mut self) -> impl Iterator<Item = &mut Bundle> {
        self.batches.iter_mut().flat_map(|batch| &mut batch.bundles)
    }

    fn advance(
        &mut self,
        animated: Option<&[BoneTransform]>,
        poses: &mut [BoneTransform],
        placements: &[Placement],
        surroundings: &Surroundings,
        dt: f32,
    ) -> Result<CrowdReport> {
        let bones = self.asset.layout.bone_count;
        check::length("bones in the pose", poses.len(), self.len.saturating_mul(bones))?;
        check::length("placements", placements.len(), self.len)?;
        surroundings.validate()?;
        let timing = self.timeline.advance(dt)?;
        let hash = surroundings.colliders_hash();
        let colliders_changed = std::mem::replace(&mut self.world_colliders_hash, hash) != hash;
        let layout = &self.asset.layout;
        // A collider is no slower for meeting a small character.
        let teleport_distance = layout.teleport_distance * layout.length_scale.max(1.0);
        self.world_colliders.begin_frame(surroundings.colliders, timing.dt, teleport_distance);
        let (world_colliders, simd_level) = (&self.world_colliders.colliders[..], self.simd_level);
        let frame = Frame { layout, surroundings, world_colliders, colliders_changed, timing, simd_level };

        let update_batch = |at: usize, batch: &mut Batch, poses: &mut [BoneTransform]| {
            let bundles = batch.bundles.iter_mut().zip(poses.chunks_mut(LANES * bones));
            for (first, (bundle, poses)) in (at * BATCH..).step_by(LANES).zip(bundles) {
                if let Some(animated) = animated {
                    poses.copy_from_slice(&animated[first * bones..][..poses.len()]);
                }
                let placements = &placements[first..placements.len().min(first + LANES)];
                solver::update(&frame, bundle, &mut batch.scratch, poses, placements);
            }
        };
        for_each_batch(&mut self.batches, poses, BATCH * bones, update_batch);
        self.world_colliders.end_frame(&timing);
        Ok(self.report())
    }

    fn report(&self) -> CrowdReport {
        self.states().fold(CrowdReport::default(), |report, character| CrowdReport {
            awake: report.awake + usize::from(!character.is_asleep()),
            refused: report.refused + usize::from(character.was_refused()),
        })
    }
}

/// Calls `update` with each batch, its index and its part of `poses`, on the thread pool if that is worth while.
fn for_each_batch(
    batches: &mut [Batch],
    poses: &mut [BoneTransform],
    bones_per_batch: usize,
    update: impl Fn(usize, &mut Batch, &mut [BoneTransform]) + Sync,
) {
    let update = |(at, (batch, poses))| update(at, batch, poses);
    #[cfg(feature = "parallel")]
    if batches.len() > 1 && kke_core::parallel::threads() > 1 {
        use kke_core::parallel::rayon::prelude::*;
        return batches.par_iter_mut().zip(poses.par_chunks_mut(bones_per_batch)).enumerate().for_each(update);
    }
    batches.iter_mut().zip(poses.chunks_mut(bones_per_batch)).enumerate().for_each(update);
}

impl RigAsset {
    pub fn new(skeleton: Skeleton, def: RigDef) -> Result<Self> {
        Ok(Self { layout: bake::bake(&skeleton, &def)?, skeleton, def })
    }
}
