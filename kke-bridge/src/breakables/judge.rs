//! Decides what a load breaks. It reads a fragment and changes nothing, so pieces are judged in parallel.

use super::continuum::Continuum;
use super::cracks::Cracks;
use super::dent;
use super::fragment::Fragment;
use super::load::{self, Load, Push, Strike};
use crate::stress::{Impact, Loads, Network, Spring};
use crate::{Effect, Field};
use kke_core::{Blast, Vec3};
use kke_fem::StressModel;
use kke_fracture::{Hit, Pattern};

/// How often the stress is solved again as cracks run, in one hit and under a lasting load.
const STRIKE_ROUNDS: usize = 3;
const STEADY_ROUNDS: usize = 8;
/// A running crack is sharper than a chunk can resolve, and fails bonds at this share of their strength.
const CRACK_TIP: f32 = 0.7;
/// Loose chunks take this much more than their strength to break again: their worst flaws have parted already.
const LOOSE_CHUNK_STRENGTH: f32 = 2.5;
/// An uncut prop that a hit takes to this share of its local strength is checked as a whole too.
const CLOSE_CALL: f32 = 0.3;
/// The share of a breaking hit that goes into crushing, heat and throwing pieces about.
const WASTED_SHARE: f32 = 0.2;
/// The share of a blast's uneven push that turns into stress.
const BLAST_COUPLING: f32 = 0.1;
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
        let verdict = match load {
            Load::Strike(strike) => self.strike(strike),
            Load::Steady(pushes) => self.steady(pushes),
            Load::Blast(blast) => self.blast(blast),
            Load::Field(field, stress) => self.field(field, *stress),
            Load::Snap { point, normal } => self.snap(*point, *normal),
            Load::Shatter(point) => self.shatter(*point),
        };
        let stays_whole = verdict.cracks.as_ref().is_none_or(|cracks| cracks.work == 0.0 && verdict.dent > 0.0);
        let flexes = self.can_flex
            && stays_whole
            && self.deflection(load).is_some_and(|d| d > self.fragment.visible_deflection());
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

    fn under_load(&self, model: &StressModel, pushes: &[Push]) -> Option<kke_fem::Response> {
        let forces: Vec<_> = pushes.iter().flat_map(|push| push.on_solid(&self.fragment.assembly)).collect();
        model.load(&kke_fem::Load::new(&forces).with_gravity(self.gravity)).ok()
    }

    /// Cuts the chunks that lie across the crack's plane, and parts everything on one side from the other.
    fn snap(&self, point: Vec3, normal: Vec3) -> Verdict {
        let mut cracks = Cracks::new(&self.fragment.assembly);
        for (index, chunk) in self.fragment.assembly.chunks.iter().enumerate() {
            let height = (chunk.bounds().center() - point).dot(normal);
            if height.abs() < 0.3 * chunk.bounds().size().dot(normal.abs()) {
                let on_plane = chunk.bounds().center() - normal * height;
                cracks.cut(index, &self.hit_across(index, on_plane), &self.continuum.anchors);
            }
        }
        let sides: Vec<bool> =
            cracks.assembly.chunks.iter().map(|chunk| (chunk.mass().center - point).dot(normal) > 0.0).collect();
        cracks.break_bonds(|bond| sides[bond.chunks[0] as usize] != sides[bond.chunks[1] as usize]);
        Verdict::of(Some(cracks), 1.0, point)
    }

    fn strike(&self, strike: &Strike) -> Verdict {
        let assembly = &self.fragment.assembly;
        let chunk = assembly.chunk_at(strike.point);
        let slab = assembly.slab(chunk);
        let energy = strike.striker.energy;

        let mut first = None;
        let mut verdict = self.fragment.network().map_or(Verdict::holds(0.0), |network| {
            let loads = load::on_network(&strike.pushes, Vec3::ZERO, assembly, network);
            self.crack(network, &loads, STRIKE_ROUNDS, energy, |compliance| {
                let impact = Impact::new(&strike.striker, &slab, compliance);
                first.get_or_insert(impact);
                move |spring: &Spring| impact.force * impact.fade(spring.face.centroid.distance(strike.point))
            })
        });
        let impact = first.unwrap_or_else(|| Impact::new(&strike.striker, &slab, 0.0));

        let is_loose_chunk = !assembly.holds(chunk) && self.fragment.whole.is_none();
        let mut severity = impact.severity / if is_loose_chunk { LOOSE_CHUNK_STRENGTH } else { 1.0 };
        if (CLOSE_CALL..=1.0).contains(&severity) {
            let response =
                self.model_of_uncut().and_then(|model| model.impact(&strike.on_solid(&assembly.chunks[chunk])).ok());
            severity =
                response.map_or(severity, |response| severity.max(response.peak_tension() / slab.material.strength));
        }
        let one_crack = slab.material.fracture_energy * slab.volume / slab.length;
        if slab.material.yield_stress < slab.material.strength {
            dent::strike(self.continuum, self.fragment, chunk, strike, &mut verdict);
        } else if severity > 1.0 && assembly.chunks[chunk].can_recut() && energy - verdict.absorbed > one_crack {
            let mut cracks = verdict.cracks.take().unwrap_or_else(|| Cracks::new(assembly));
            let hit = Hit::new(strike.point, strike.direction).with_severity(severity).with_seed(self.seed);
            self.break_chunk(&mut cracks, chunk, &hit, impact.hole_radius);
            verdict = Verdict::of(Some(cracks), verdict.usage.max(severity), strike.point);
        }
        if verdict.dent == 0.0 {
            let stored_at_failure = energy / (verdict.usage * verdict.usage);
            verdict.absorbed = (verdict.absorbed + stored_at_failure + WASTED_SHARE * energy).min(energy);
        }
        Verdict { point: strike.point, ..verdict }
    }

    fn steady(&self, pushes: &[Push]) -> Verdict {
        let assembly = &self.fragment.assembly;
        let verdict = self.fragment.network().map_or(Verdict::holds(0.0), |network| {
            let loads = load::on_network(pushes, self.gravity, assembly, network);
            self.crack(network, &loads, STEADY_ROUNDS, f32::INFINITY, |_| |_: &Spring| 1.0)
        });
        if verdict.cracks.is_some() {
            return verdict;
        }
        // Glass has no bonds to judge it by until it is cut.
        let on_glass = pushes.iter().filter_map(|push| {
            let chunk = assembly.chunk_at(push.point);
            let is_pane = self.is_glass(chunk) && assembly.holds(chunk);
            is_pane.then(|| (push.force.length() / assembly.slab(chunk).capacity(), push.point, push.normal))
        });
        match on_glass.chain(self.steady_on_uncut(pushes)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((usage, point, direction)) if usage > 1.0 => {
                let mut cracks = Cracks::new(assembly);
                let hit = Hit::new(point, direction).with_severity(usage).with_seed(self.seed);
                self.break_chunk(&mut cracks, assembly.chunk_at(point), &hit, f32::INFINITY);
                Verdict::of(Some(cracks), usage, point)
            }
            worst => Verdict::holds(worst.map_or(0.0, |(usage, ..)| usage).max(verdict.usage)),
        }
    }

    /// The finite-element model, if this is an intact, brittle prop that has no bonds to be judged by.
    fn model_of_uncut(&self) -> Option<&StressModel> {
        let Fragment { assembly, whole, .. } = self.fragment;
        let is_uncut = whole.is_some() && assembly.chunks.len() == 1 && self.fragment.material().strength.is_finite();
        if is_uncut { self.continuum.stress_model() } else { None }
    }

    /// The share of its strength that an uncut prop uses, where, and the way in which it is pushed.
    fn steady_on_uncut(&self, pushes: &[Push]) -> Option<(f32, Vec3, Vec3)> {
        let response = self.under_load(self.model_of_uncut()?, pushes)?;
        let direction = pushes.first().map_or(self.gravity, |push| push.normal);
        Some((response.peak_tension() / self.fragment.material().strength, response.peak_point(), direction))
    }

    /// The chunks are pushed unevenly, and the energy of that unevenness is stored as stress.
    fn blast(&self, blast: &Blast) -> Verdict {
        let Fragment { assembly, mass, bounds, .. } = self.fragment;
        let kick = |point: Vec3| blast.kick(point, self.gravity).unwrap_or_default();
        let drift = if assembly.is_held() { Vec3::ZERO } else { kick(mass.center) };
        let nearest = bounds.nearest(blast.center);

        let mut verdict = self.fragment.network().map_or(Verdict::holds(0.0), |network| {
            let (mut loads, mut energy) = (network.no_loads(), 0.0);
            for (index, chunk) in assembly.chunks.iter().enumerate() {
                let (mass, uneven) = (chunk.mass().mass, kick(chunk.mass().center) - drift);
                loads.add(index, uneven * mass, Vec3::ZERO);
                energy += BLAST_COUPLING * 0.5 * mass * uneven.length_squared();
            }
            self.crack(network, &loads, 1, energy, |work| {
                let scale = if work > 0.0 { (2.0 * energy / work).sqrt() } else { 0.0 };
                move |spring: &Spring| {
                    if spring.face.centroid.distance(blast.center) < blast.radius { scale } else { 0.0 }
                }
            })
        });
        for chunk in (0..assembly.chunks.len()).filter(|&chunk| self.is_glass(chunk)) {
            let point = assembly.chunks[chunk].bounds().nearest(blast.center);
            let severity = (kick(point) - drift * 0.5).length() / assembly.slab(chunk).critical_speed();
            if severity > 1.0 && (self.fragment.whole.is_some() || assembly.holds(chunk)) && self.is_uncut(chunk) {
                let mut cracks = verdict.cracks.take().unwrap_or_else(|| Cracks::new(assembly));
                let hit = Hit::new(point, kick(point)).with_severity(severity).with_seed(self.seed);
                self.break_chunk(&mut cracks, chunk, &hit, f32::INFINITY);
                verdict = Verdict::of(Some(cracks), severity, point);
            }
        }
        Verdict { point: nearest, ..verdict }
    }

    fn field(&self, field: &Field, stress: f32) -> Verdict {
        let Fragment { assembly, bounds, .. } = self.fragment;
        let gives = |point: Vec3, strength: f32| field.weight(point).is_some_and(|weight| weight * stress > strength);
        let mut cracks = Cracks::new(assembly);
        cracks.break_springs(assembly.springs().map(|spring| gives(spring.face.centroid, spring.face.strength)));
        if field.has(Effect::Activate) {
            let released =
                |tie: &mut super::assembly::Tie| tie.link.is_none() && field.weight(tie.face.centroid).is_some();
            cracks.broken_ties.extend(cracks.assembly.ties.extract_if(.., released));
        }
        for chunk in (0..assembly.chunks.len()).filter(|&chunk| self.is_glass(chunk) && self.is_uncut(chunk)) {
            let point = assembly.chunks[chunk].bounds().nearest(field.transform.position);
            if gives(point, assembly.chunks[chunk].material().strength) {
                self.break_chunk(&mut cracks, chunk, &self.hit_across(chunk, point), f32::INFINITY);
            }
        }
        Verdict::of(Some(cracks), f32::INFINITY, bounds.nearest(field.transform.position))
    }

    /// A firm hit through the thinnest side of a chunk, for loads that have no direction.
    fn hit_across(&self, chunk: usize, point: Vec3) -> Hit {
        let bounds = self.fragment.assembly.chunks[chunk].bounds();
        Hit::new(bounds.nearest(point), Vec3::AXES[bounds.size().min_position()])
            .with_severity(2.0)
            .with_seed(self.seed)
    }

    fn shatter(&self, point: Vec3) -> Verdict {
        let assembly = &self.fragment.assembly;
        let mut cracks = Cracks::new(assembly);
        let lone = assembly.chunks.len() == 1;
        for chunk in (0..assembly.chunks.len()).filter(|&chunk| lone || self.is_uncut(chunk) && self.is_glass(chunk)) {
            cracks.cut(chunk, &self.hit_across(chunk, point), &self.continuum.anchors);
        }
        cracks.break_springs(std::iter::repeat(true));
        Verdict::of(Some(cracks), f32::INFINITY, point)
    }

    fn is_glass(&self, chunk: usize) -> bool {
        self.fragment.assembly.chunks[chunk].pattern() == Pattern::Radial
    }

    /// Whether no other chunk of the piece is a shard of the same pane.
    fn is_uncut(&self, chunk: usize) -> bool {
        let is_sibling =
            |chunks: [u32; 2]| chunks.contains(&(chunk as u32)) && chunks.iter().all(|&c| self.is_glass(c as usize));
        !self.fragment.assembly.bonds.iter().any(|bond| is_sibling(bond.chunks))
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

    /// Breaks the springs that the loads overstress, worst first while `energy` lasts, and solves again
    /// without those that opened, so that a crack runs on until the piece parts or the load is shed.
    ///
    /// `scale` turns the network's compliance into the factor on the loads at each spring.
    fn crack<Scale: Fn(&Spring) -> f32>(
        &self,
        intact: &Network,
        loads: &Loads,
        rounds: usize,
        mut energy: f32,
        mut scale: impl FnMut(f32) -> Scale,
    ) -> Verdict {
        let springs = intact.springs();
        let (mut broken, mut open) = (vec![false; springs.len()], vec![false; springs.len()]);
        let (mut cracked, mut verdict) = (None, Verdict::holds(0.0));
        for round in 0..rounds {
            let network = cracked.as_ref().unwrap_or(intact);
            let response = network.solve(loads.clone());
            let scale = scale(response.work);
            let usages = network.strains(&response).zip(springs).map(|(s, spring)| (s.usage * scale(spring), s.opens));
            let mut usages: Vec<_> = usages.enumerate().filter(|&(index, _)| !broken[index]).collect();
            let worst = usages.iter().fold(0.0, |worst: f32, (_, (usage, _))| worst.max(*usage));
            let tip = if round == 0 { 1.0 } else { CRACK_TIP };
            // A lasting load rises slowly, so only the worst place fails, and that relieves the others.
            let threshold = if energy.is_finite() { tip } else { tip.max(CRACK_TIP * worst) };
            usages.retain(|(_, (usage, _))| *usage > threshold);
            usages.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
            if round == 0 {
                verdict.usage = worst;
                verdict.point = usages.first().map_or(Vec3::ZERO, |&(index, _)| springs[index].face.centroid);
            }

            let mut opened = false;
            for (index, (_, opens)) in usages {
                if springs[index].face.toughness() <= energy {
                    energy -= springs[index].face.toughness();
                    broken[index] = true;
                    open[index] = opens || energy.is_infinite();
                    opened |= open[index];
                }
            }
            if !opened || round + 1 == rounds || self.has_parted(springs, &open) {
                break;
            }
            cracked = Some(intact.opened(|spring| open[spring]));
        }
        let cracks = broken.contains(&true).then(|| {
            let mut cracks = Cracks::new(&self.fragment.assembly);
            cracks.break_springs(broken.into_iter());
            cracks
        });
        Verdict::of(cracks, verdict.usage, verdict.point)
    }

    /// Whether the open cracks leave no part with most of the mass, so that the load has no path left.
    fn has_parted(&self, springs: &[Spring], open: &[bool]) -> bool {
        let chunks = &self.fragment.assembly.chunks;
        let ground = chunks.len();
        let closed = springs.iter().zip(open).filter(|(_, open)| !**open);
        let mut islands = kke_fracture::Islands::default();
        islands.find(ground + 1, closed.map(|(spring, _)| [spring.from as u32, spring.to.unwrap_or(ground) as u32]));
        let mass =
            |members: &[u32]| members.iter().filter_map(|&c| chunks.get(c as usize)).map(|c| c.mass().mass).sum();
        islands.iter().map(mass).all(|mass: f32| mass < 0.8 * self.fragment.mass.mass)
    }
}
