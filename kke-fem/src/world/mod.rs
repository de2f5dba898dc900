//! A world of deformable bodies, and of the outside shapes that they meet.

mod attachments;
mod bodies;
mod failures;
mod joint;
mod narrow;
mod pairs;
mod queries;
mod ragdoll;
mod shape_def;
mod shapes;
mod sleep;
mod step;
mod stored;

pub use attachments::{AttachmentDef, AttachmentId, Holder};
pub use failures::SoftEvent;
pub use shape_def::{ShapeDef, ShapeImpulse, Support};
pub use shapes::ShapeId;

use crate::field::Scratch;
use crate::solver::Solver;
use kke_core::geometry::Bvh;
use kke_core::{Arena, PhaseTimer, RagdollId, Result, SimdLevel, SoftBodyId, StateHash, Vec3, check};

/// How a [`SoftWorld`] runs. Nothing here needs tuning to a material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftSettings {
    /// In m/s². Default: 9.81 down the Y axis.
    pub gravity: Vec3,
    /// Whether islands that have come to rest sleep. Default: yes.
    pub sleep: bool,
    /// How many cracks may open in one step; the others wait. Each costs a new factor for its pieces. Default: 8.
    pub cracks_per_step: usize,
    /// Default: the widest.
    pub simd: SimdLevel,
}

kke_core::store!(SoftSettings { gravity, sleep, cracks_per_step, simd });

impl Default for SoftSettings {
    fn default() -> Self {
        Self { gravity: Vec3::new(0.0, -9.81, 0.0), sleep: true, cracks_per_step: 8, simd: SimdLevel::Widest }
    }
}

impl SoftSettings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    kke_core::setters! {
        with_gravity => gravity: Vec3 as into,
        with_sleep => sleep: bool,
        with_cracks_per_step => cracks_per_step: usize,
        with_simd => simd: SimdLevel,
    }
}

/// Deformable bodies that collide with each other and with outside shapes.
///
/// A clone is a full snapshot: it continues bit for bit as the original does, and shares its assets.
#[derive(Clone, Debug, Default)]
pub struct SoftWorld {
    settings: SoftSettings,
    /// Those that are awake come first.
    entries: Vec<bodies::Entry>,
    awake: usize,
    slots: Arena<SoftBodyId, u32>,
    body_tree: Bvh,
    shapes: Arena<ShapeId, shapes::Obstacle>,
    shape_tree: Bvh,
    /// Kinematic shapes that have a velocity, and dynamic ones that are awake, in the order of their handles.
    moving_shapes: Vec<ShapeId>,
    attachments: Arena<AttachmentId, attachments::Attachment>,
    ragdolls: Arena<RagdollId, ragdoll::Ragdoll>,
    pairs: Vec<pairs::Pair>,
    islands: Arena<sleep::IslandId, sleep::Island>,
    events: Vec<SoftEvent>,
    impulses: Vec<ShapeImpulse>,
    cracks_waiting: bool,
    steps: u64,
    timer: PhaseTimer,
    solver: Scratch<Solver>,
    buffers: Scratch<Buffers>,
}

kke_core::store!(SoftWorld {
    settings, entries, awake, slots, body_tree, shapes, shape_tree, moving_shapes, attachments, ragdolls, pairs,
    islands, events, impulses, cracks_waiting, steps;
    timer, solver, buffers
} where Self::check_links);

/// Lists that are refilled in every step.
#[derive(Debug, Default)]
struct Buffers {
    keys: Vec<pairs::PairKey>,
    last_pairs: Vec<pairs::Pair>,
    spare_pairs: Vec<pairs::Pair>,
    parties: Vec<pairs::Party>,
    restless: Vec<bool>,
}

impl SoftWorld {
    /// An empty world.
    pub fn new(settings: SoftSettings) -> Result<Self> {
        check::vector("gravity", settings.gravity)?;
        Ok(Self { settings, ..Self::default() })
    }

    /// How it runs.
    pub fn settings(&self) -> &SoftSettings {
        &self.settings
    }

    /// Changes how it runs. Other gravity, or an end to sleep, wakes everything.
    pub fn set_settings(&mut self, settings: SoftSettings) -> Result<()> {
        check::vector("gravity", settings.gravity)?;
        if settings.gravity != self.settings.gravity || !settings.sleep {
            while let Some(entry) = self.entries.get(self.awake) {
                self.wake_party(pairs::Party::Body(entry.id));
            }
        }
        self.settings = settings;
        Ok(())
    }

    /// Changes gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        self.set_settings(self.settings.with_gravity(gravity))
    }

    /// What happened in the last step, in a fixed order.
    pub fn events(&self) -> &[SoftEvent] {
        &self.events
    }

    /// Moves everything by `-offset` metres, waking nothing, so that `offset` becomes the origin.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("the new origin", offset)?;
        for entry in &mut self.entries {
            entry.body.shift(-offset);
            self.body_tree.set(entry.id.index() as u32, &entry.body.bounds());
        }
        for (id, shape) in self.shapes.iter_mut() {
            shape.def.transform.position -= offset;
            self.shape_tree.set(id.index() as u32, &shape.bounds());
        }
        self.body_tree.refit();
        self.shape_tree.refit();
        self.shift_fixed_points(-offset);
        Ok(())
    }

    /// A fingerprint of every body and shape. It is the same for any thread count and SIMD level.
    pub fn state_hash(&self) -> u64 {
        let mut hash = StateHash::default();
        for (id, body) in self.bodies() {
            hash.bits(id.to_bits());
            body.hash(&mut hash);
        }
        self.shapes.iter().for_each(|(_, shape)| hash.body(&shape.def.transform, &shape.def.velocity));
        hash.finish()
    }
}
