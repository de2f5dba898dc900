//! Loads that no contact brings: blasts, fields, and the word to break.

use super::{Judge, Verdict};
use crate::breakables::assembly::Tie;
use crate::breakables::cracks::Cracks;
use crate::breakables::fragment::Fragment;
use crate::stress::Spring;
use crate::{Effect, Field};
use kke_core::{Blast, Vec3};
use kke_fracture::Hit;

/// The share of a blast's uneven push that turns into stress.
const BLAST_COUPLING: f32 = 0.1;
/// The share of a blast's push that arrives as a stress wave, in a block and in a thin wall.
const SHOCK_COUPLING: (f32, f32) = (0.2, 0.6);

impl Judge<'_> {
    /// The chunks are pushed unevenly, which bends the whole; and suddenly, which sends a wave through each bond.
    pub(super) fn blast(&self, blast: &Blast) -> Verdict {
        let Fragment { assembly, mass, bounds, .. } = self.fragment;
        let kick = |point: Vec3| blast.kick(point, self.gravity).unwrap_or_default();
        let drift = if assembly.is_held() { Vec3::ZERO } else { kick(mass.center) };
        let nearest = bounds.nearest(blast.center);

        let mut verdict = self.fragment.network().map_or(Verdict::holds(0.0), |network| {
            let (mut loads, mut energy) = (network.no_loads(), 0.0);
            for (index, chunk) in assembly.chunks.iter().enumerate() {
                let (mass, uneven) = (chunk.mass_properties().mass, kick(chunk.mass_properties().center) - drift);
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
        let shock = |spring: &Spring| {
            let slab = assembly.slab(spring.from);
            let coupling = if slab.is_thin() { SHOCK_COUPLING.1 } else { SHOCK_COUPLING.0 };
            coupling * (kick(spring.face.centroid) - drift * 0.5).length() * slab.wave_impedance()
                > spring.face.strength
        };
        let mut cracks = verdict.cracks.take().unwrap_or_else(|| Cracks::new(assembly));
        let shocked: Vec<bool> = cracks.assembly.springs().map(|spring| shock(&spring)).collect();
        cracks.break_springs(shocked.into_iter());
        verdict = Verdict::of(Some(cracks), verdict.usage, nearest);

        for chunk in (0..assembly.chunks.len()).filter(|&chunk| self.is_glass(chunk)) {
            let (point, slab) = (assembly.chunks[chunk].bounds().nearest(blast.center), assembly.slab(chunk));
            let severity = (kick(point) - drift * 0.5).length() * slab.wave_impedance() / slab.material.strength;
            if severity > 1.0 && (self.fragment.whole.is_some() || assembly.holds(chunk)) && self.is_uncut(chunk) {
                let mut cracks = verdict.cracks.take().unwrap_or_else(|| Cracks::new(assembly));
                let hit = Hit::new(point, kick(point)).with_severity(severity).with_seed(self.seed);
                self.break_chunk(&mut cracks, chunk, &hit, f32::INFINITY);
                verdict = Verdict::of(Some(cracks), severity, point);
            }
        }
        Verdict { point: nearest, ..verdict }
    }

    pub(super) fn field(&self, field: &Field, stress: f32) -> Verdict {
        let Fragment { assembly, bounds, .. } = self.fragment;
        let gives = |point: Vec3, strength: f32| field.weight(point).is_some_and(|weight| weight * stress > strength);
        let mut cracks = Cracks::new(assembly);
        cracks.break_springs(assembly.springs().map(|spring| gives(spring.face.centroid, spring.face.strength)));
        if field.has(Effect::Activate) {
            let released = |tie: &mut Tie| tie.link.is_none() && field.weight(tie.face.centroid).is_some();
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

    pub(super) fn shatter(&self, point: Vec3) -> Verdict {
        let assembly = &self.fragment.assembly;
        let mut cracks = Cracks::new(assembly);
        let lone = assembly.chunks.len() == 1;
        for chunk in (0..assembly.chunks.len()).filter(|&chunk| lone || self.is_uncut(chunk) && self.is_glass(chunk)) {
            cracks.cut(chunk, &self.hit_across(chunk, point), &self.continuum.anchors);
        }
        cracks.break_springs(std::iter::repeat(true));
        Verdict::of(Some(cracks), f32::INFINITY, point)
    }

    /// Cuts the chunks that lie across the crack's plane, and parts everything on one side from the other.
    pub(super) fn snap(&self, point: Vec3, normal: Vec3) -> Verdict {
        let mut cracks = Cracks::new(&self.fragment.assembly);
        for (index, chunk) in self.fragment.assembly.chunks.iter().enumerate() {
            let height = (chunk.bounds().center() - point).dot(normal);
            if height.abs() < 0.3 * chunk.bounds().size().dot(normal.abs()) {
                let on_plane = chunk.bounds().center() - normal * height;
                cracks.cut(index, &self.hit_across(index, on_plane), &self.continuum.anchors);
            }
        }
        let sides: Vec<bool> = cracks
            .assembly
            .chunks
            .iter()
            .map(|chunk| (chunk.mass_properties().center - point).dot(normal) > 0.0)
            .collect();
        cracks.break_bonds(|bond| sides[bond.chunks[0] as usize] != sides[bond.chunks[1] as usize]);
        Verdict::of(Some(cracks), 1.0, point)
    }

    /// A firm hit through the thinnest side of a chunk, for loads that have no direction.
    fn hit_across(&self, chunk: usize, point: Vec3) -> Hit {
        let bounds = self.fragment.assembly.chunks[chunk].bounds();
        Hit::new(bounds.nearest(point), Vec3::AXES[bounds.size().min_position()])
            .with_severity(2.0)
            .with_seed(self.seed)
    }

    /// Whether no other chunk of the piece is a shard of the same pane.
    fn is_uncut(&self, chunk: usize) -> bool {
        let is_sibling =
            |chunks: [u32; 2]| chunks.contains(&(chunk as u32)) && chunks.iter().all(|&c| self.is_glass(c as usize));
        !self.fragment.assembly.bonds.iter().any(|bond| is_sibling(bond.chunks))
    }
}
