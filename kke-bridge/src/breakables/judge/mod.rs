//! Decides what a load breaks. It reads a fragment and changes nothing, so pieces are judged in parallel.

mod commanded;

mod propagation;
mod steady;
mod strike;

use super::continuum::Continuum;
use super::cracks::Cracks;
use super::fragment::Fragment;
use super::load::Load;
use kke_core::Vec3;
use kke_fem::StressModel;
use kke_fracture::{Hit, Pattern};

/// What is left of the strength of glass across a crack that has not parted: the edges interlock.
const CRACKED_GLASS: f32 = 0.1;

/// What a load does to a piece.
#[derive(Debug)]
pub(crate) struct Verdict {
    /// `None` if the piece holds.
    pub cracks: Option<Cracks>,
    /// The worst stress over the strength there.
    pub usage: f32,
    /// Where it gave first.
    pub point: Vec3,
    /// The energy that the piece took before it let go, cracks included, in joules.
    pub absorbed: f32,
    /// How deep a dent it left, or how far it bent, in metres.
    pub dent: f32,
    /// Whether it holds, but bends enough to see.
    pub flexes: bool,
}

impl Verdict {
    fn holds(usage: f32) -> Self {
        Self { cracks: None, usage, point: Vec3::ZERO, absorbed: 0.0, dent: 0.0, flexes: false }
    }

    fn of(cracks: Option<Cracks>, usage: f32, point: Vec3) -> Self {
        let cracks = cracks.filter(|cracks| !cracks.is_empty());
        Self {
            absorbed: cracks.as_ref().map_or(0.0, |cracks| cracks.work),
            cracks,
            usage,
            point,
            dent: 0.0,
            flexes: false,
        }
    }
}

/// A fragment in its circumstances.
pub(crate) struct Judge<'a> {
    pub fragment: &'a Fragment,
    pub continuum: &'a Continuum,
    /// In the fragment's frame.
    pub gravity: Vec3,
    pub seed: u64,
    pub can_flex: bool,
}

impl Judge<'_> {
    pub fn verdict(&self, load: &Load) -> Verdict {
        let is_visible =
            || self.deflection(load).is_some_and(|deflection| deflection > self.fragment.visible_deflection());
        if self.can_flex && matches!(load, Load::Steady(_)) && self.is_one_board() && is_visible() {
            return Verdict { flexes: true, ..Verdict::holds(1.0) };
        }
        let verdict = match load {
            Load::Strike(strike) => self.strike(strike),
            Load::Steady(pushes) => self.steady(pushes),
            Load::Blast(blast) => self.blast(blast),
            Load::Field(field, stress) => self.field(field, *stress),
            Load::Snap { point, normal } => self.snap(*point, *normal),
            Load::Shatter(point) => self.shatter(*point),
        };
        let stays_whole = verdict.cracks.as_ref().is_none_or(|cracks| cracks.work == 0.0 && verdict.dent > 0.0);
        let flexes = self.can_flex && stays_whole && is_visible();
        Verdict { flexes, ..verdict }
    }

    /// How far a load would bend the prop if it held, in metres.
    fn deflection(&self, load: &Load) -> Option<f32> {
        let assembly = &self.fragment.assembly;
        let response = match load {
            // A free prop that nothing backs flies off before it bends.
            Load::Strike(strike) if assembly.is_held() || strike.is_backed => self
                .continuum
                .stress_model()?
                .impact(&strike.on_solid(&assembly.chunks[assembly.chunk_at(strike.point)]))
                .ok(),
            Load::Steady(pushes) if !pushes.is_empty() => self.under_load(self.continuum.stress_model()?, pushes),
            _ => None,
        };
        response.map(|response| response.deflection())
    }

    /// The finite-element model, if this is an intact, brittle prop that has no bonds to be judged by.
    fn model_of_uncut(&self) -> Option<&StressModel> {
        let Fragment { assembly, whole, .. } = self.fragment;
        let is_uncut = whole.is_some() && assembly.chunks.len() == 1 && self.fragment.material().strength.is_finite();
        if is_uncut { self.continuum.stress_model() } else { None }
    }

    /// Whether it is a single piece of wood. Bonds between splinters are far weaker than the board is along
    /// its grain, so under a slow load it is left to bend until the finite elements say that it snaps.
    fn is_one_board(&self) -> bool {
        let chunks = &self.fragment.assembly.chunks;
        chunks.iter().all(|chunk| chunk.grain().is_some() && chunk.cluster() == chunks[0].cluster())
    }

    fn is_glass(&self, chunk: usize) -> bool {
        self.fragment.assembly.chunks[chunk].pattern() == Pattern::Radial
    }

    /// Cuts a chunk around a hit, and frees what lies within `radius` of it.
    fn break_chunk(&self, cracks: &mut Cracks, chunk: usize, hit: &Hit, radius: f32) {
        let is_held = cracks.assembly.holds(chunk);
        let parts = cracks.cut(chunk, hit, &self.continuum.anchors);
        if !self.is_glass(chunk) {
            return cracks.knock_out(&parts, hit.point, radius);
        }
        let is_part = |chunk: u32| parts.contains(&(chunk as usize));
        for bond in cracks.assembly.bonds.iter_mut().filter(|bond| bond.chunks.into_iter().all(is_part)) {
            bond.strength *= CRACKED_GLASS;
        }
        cracks.knock_out(&parts, hit.point, if is_held { radius } else { f32::INFINITY });
    }
}
