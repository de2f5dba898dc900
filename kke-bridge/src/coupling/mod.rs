//! Deformables and rigid bodies, pushing on each other within one step.
//!
//! Rigid bodies near a deformable that moves are mirrored into kke-fem with their mass and with the
//! points that they lean on. It solves the contacts for both sides, and the host then gets the impulses.

mod measure;
mod mirrors;
mod pushes;
mod zones;

pub use measure::{MeasuredImpulse, VertexStep, measure_contact_impulses};
pub(crate) use pushes::SoftPush;

use kke_core::codec::ensure;
use kke_core::{BodyId, Result, RigidHost, SoftBodyId, check};
use kke_fem::SoftWorld;
use mirrors::Mirror;

/// How deformables and rigid bodies meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CouplingSettings {
    /// When off, deformables pass through every rigid body, the ground included. Default: on.
    pub enabled: bool,
    /// Scales what rigid bodies receive. Only 1, the default, keeps momentum.
    pub push_scale: f32,
    /// Deformables that may be awake. Past it props do not flex, and any fragment may become rubble. Default: 64.
    pub awake_deformables: usize,
    /// Fragments of deformables that may become rigid rubble in one step. Default: 6.
    pub handovers_per_step: usize,
}

kke_core::store!(CouplingSettings { enabled, push_scale, awake_deformables, handovers_per_step } where Self::validate);

impl Default for CouplingSettings {
    fn default() -> Self {
        Self { enabled: true, push_scale: 1.0, awake_deformables: 64, handovers_per_step: 6 }
    }
}

impl CouplingSettings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    kke_core::setters! {
        with_enabled => enabled: bool,
        with_push_scale => push_scale: f32,
        with_awake_deformables => awake_deformables: usize,
        with_handovers_per_step => handovers_per_step: usize,
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::that("push scale", self.push_scale, (0.0..=100.0).contains(&self.push_scale), "from 0 to 100")
    }
}

/// What the coupling did in the last step. Its cost is the phase `coupling` of the stats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CouplingStats {
    /// Rigid bodies that are mirrored among the deformables.
    pub proxies: usize,
    /// Those of them that a deformable pushed on.
    pub pushes: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Coupling {
    pub settings: CouplingSettings,
    /// What deformables gave rigid bodies in the last step.
    pub pushes: Vec<SoftPush>,
    /// Whether either world may have been changed from outside since the last step.
    pub was_edited: bool,
    /// Sorted.
    ignored: Vec<BodyId>,
    /// Sorted by body.
    mirrors: Vec<Mirror>,
    rests: Vec<zones::Rest>,
    /// The deformables that this step may move, and the bodies that they may meet. Both sorted.
    stirred: Vec<SoftBodyId>,
    wanted: Vec<BodyId>,
    buffers: Buffers,
}

kke_core::store!(Coupling {
    settings, pushes, was_edited, ignored, mirrors, rests;
    stirred, wanted, buffers
} where Self::validate);

#[derive(Clone, Debug, Default)]
struct Buffers {
    bodies: Vec<BodyId>,
    found: Vec<kke_core::AnyBody>,
    /// What the wanted bodies touch, and the share of each that can move, sorted by body.
    touches: Vec<kke_core::Touch>,
    touchers: Vec<(BodyId, std::ops::Range<usize>)>,
    supports: Vec<kke_fem::Support>,
    mirrors: Vec<Mirror>,
    /// Pairs of dynamic mirrors that touch, the groups that they form, and each group's share of its load.
    leanings: Vec<[u32; 2]>,
    stacks: kke_fracture::Islands,
    shares: Vec<f32>,
}

impl Coupling {
    /// Brings the mirrors up to date, before the deformables step.
    pub fn mirror(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, dt: f32) {
        if std::mem::take(&mut self.was_edited) {
            self.wake_unsupported(host, soft);
        }
        self.stirred.clear();
        self.wanted.clear();
        if self.settings.enabled && soft.bodies().next().is_some() {
            self.find_stirred(host, soft, dt);
            self.find_wanted(host, soft, dt);
        }
        self.update_mirrors(host, soft);
    }

    fn validate(&self) -> Result<()> {
        let is_sorted = self.ignored.is_sorted() && self.mirrors.is_sorted_by(|a, b| a.body < b.body);
        ensure(is_sorted, "mirrored and ignored bodies must be in order")
    }

    pub fn set_ignored(&mut self, body: BodyId, ignored: bool) {
        match (self.ignored.binary_search(&body), ignored) {
            (Err(at), true) => self.ignored.insert(at, body),
            (Ok(at), false) => drop(self.ignored.remove(at)),
            _ => {}
        }
    }

    pub fn stats(&self) -> CouplingStats {
        CouplingStats { proxies: self.mirrors.len(), pushes: self.pushes.len() }
    }
}
