//! Slender metal: stiff up to its plastic moment, then bent at hinges, and past its ductility torn.

use super::evaluation::Evaluation;
use crate::damage::stress::{Beam, Collapse};
use crate::damage::{Conditions, Fold, FractureCommand, Fragment, Hinge, PatchForce, load};
use kke_core::{Transform, Vec3, math};
use std::sync::Arc;

/// A smaller turn cannot be seen, in radians.
const LEAST_ANGLE: f32 = 0.004;
/// What tears is shown bent no further than this, in radians. The striker then knocks it the rest of the way.
const ANGLE_WHEN_TORN: f32 = 0.4;
/// A hinge within this share of the length from an anchored end tears the beam off its anchor, and leaves no stump.
const AT_THE_FOOT: f32 = 0.15;
/// Smaller scraps are not worth bending, in metres.
const LEAST_SIZE: f32 = 0.1;

/// The way in which some forces fold a fragment most easily.
pub(super) struct Mechanism<'a> {
    fragment: &'a Fragment,
    beam: Arc<Beam>,
    collapse: Collapse,
}

impl<'a> Mechanism<'a> {
    /// `None` if it takes more than `most` times the forces and the weight.
    pub fn find(
        fragment: &'a Fragment,
        forces: &[PatchForce],
        gravity: Vec3,
        mut most: f32,
        conditions: &Conditions,
    ) -> Option<Self> {
        let beams =
            (0..3).filter(|_| fragment.size() > LEAST_SIZE).filter_map(|axis| fragment.beam(axis, conditions.anchors));
        let mechanisms = beams.filter_map(|beam| {
            let collapse = beam.collapse(&load::on_beam(forces, gravity, fragment.graph(), &beam), most)?;
            most = collapse.factor;
            Some(Self { fragment, beam, collapse })
        });
        mechanisms.min_by(|a, b| a.collapse.factor.total_cmp(&b.collapse.factor))
    }

    /// The multiple of the forces at which it folds.
    pub fn factor(&self) -> f32 {
        self.collapse.factor
    }

    /// What it stores before it yields, in joules.
    pub fn elastic_energy(&self) -> f32 {
        0.5 * self.collapse.compliance * self.factor() * self.factor()
    }

    /// Folds it as far as `energy` joules do.
    pub fn fold_by_energy(&self, energy: f32) -> Evaluation {
        self.fold_by_angle(energy / self.factor() * self.main_hinge().1.length())
    }

    /// Folds it until the hinge that turns most has turned by `angle`, or has torn.
    pub fn fold_by_angle(&self, angle: f32) -> Evaluation {
        let (point, rate) = (self.main_hinge().0, self.main_hinge().1.length());
        let chunk = &self.fragment.chunks()[self.fragment.graph().chunk_at(point)];
        let left = (chunk.fracture_model().hinge_ductility - chunk.plastic.rotation).max(0.0);
        let (mut commands, shown) =
            if angle >= left { (self.tear(point), left.min(ANGLE_WHEN_TORN)) } else { (Vec::new(), angle) };
        commands.extend((shown > LEAST_ANGLE).then(|| FractureCommand::Fold(self.fold(shown / rate))));
        Evaluation { absorbed: self.factor() * angle.min(left) / rate, ..Evaluation::of(commands, 1.0, point) }
    }

    fn main_hinge(&self) -> (Vec3, Vec3) {
        let hinges = self.collapse.hinges.iter().copied();
        hinges.max_by(|a, b| a.1.length().total_cmp(&b.1.length())).unwrap_or_default()
    }

    fn tear(&self, point: Vec3) -> Vec<FractureCommand> {
        let (axis, bounds) = (self.beam.axis(), self.fragment.bounds());
        let (place, reach) = (point.dot(axis), AT_THE_FOOT * bounds.size().dot(axis));
        let is_at_the_foot = self.beam.anchors().all(|anchor| (anchor.dot(axis) - place).abs() < reach);
        let anchors = self.fragment.graph().external.iter().zip(0..).filter(|_| is_at_the_foot);
        let releases: Vec<_> = anchors.map(|(_, index)| FractureCommand::BreakExternalBond(index)).collect();
        if releases.is_empty() { vec![FractureCommand::Sever(point, axis)] } else { releases }
    }

    /// The fold in which the forces have moved by `travel`.
    fn fold(&self, travel: f32) -> Fold {
        let (axis, slices) = (self.beam.axis(), self.beam.slices());
        let hinges = self.collapse.hinges.iter().map(|&(point, rate)| Hinge { point, rotation: rate * travel });
        let length = (2.0 * self.collapse.depth).clamp(self.beam.pitch(), 4.0 * self.beam.pitch());
        let mut fold = Fold { axis, hinges: hinges.collect(), length, base: Transform::IDENTITY, stretch: None };
        let turn_at = |point: Vec3| -> Vec3 {
            fold.hinges.iter().filter(|hinge| hinge.point.dot(axis) < point.dot(axis)).map(|hinge| hinge.rotation).sum()
        };
        // The fold moves what lies beyond each hinge. What must stay is then brought back.
        let anchors = self.beam.anchors().next().zip(self.beam.anchors().next_back());
        let mean = |of: &dyn Fn(Vec3) -> Vec3| {
            slices.iter().map(|slice| of(slice.center) * slice.mass).sum::<Vec3>()
                / self.fragment.mass_properties().mass
        };
        let (turn, from, to) = match anchors {
            Some((first, _)) => (turn_at(first), fold.moved(first), first),
            None => (mean(&turn_at), mean(&|center| fold.moved(center)), mean(&|center| center)),
        };
        let rotation = math::exp(-turn);
        fold.base = Transform::new(to - math::rotate(rotation, from), rotation);
        let [first_hinge, last_hinge] = [0, fold.hinges.len() - 1].map(|at| fold.hinges[at].point.dot(axis));
        if let Some((_, last)) =
            anchors.filter(|(first, last)| first.dot(axis) < first_hinge && last.dot(axis) > last_hinge)
        {
            fold.stretch = Some((last - fold.moved(last), [first_hinge, last_hinge + 1e-3 * length]));
        }
        fold
    }
}
