//! What some loads do to one piece. It only reads, so pieces are assessed in parallel.

use crate::props::flex::visible_deflection;
use crate::props::loads::PendingLoad;
use crate::props::store::PropModel;
use kke_core::Vec3;
use kke_fracture::damage::{self, Conditions, Continuum, Damaged, Evaluation, FractureCommand, Fragment, Load};
use std::sync::Arc;

/// A board that a lasting load will snap sags first, for at most this many seconds.
const LONGEST_SAG: f32 = 0.25;
/// Finding the stress in a bond takes as long as making this many triangles.
const WORK_PER_BOND: usize = 2;
/// The same for finding how metal folds, or the stress in an uncut prop.
const WORK_OF_A_WHOLE: usize = 150;

/// A piece in its circumstances.
pub(super) struct Subject<'a> {
    pub fragment: &'a Fragment,
    pub model: &'a PropModel,
    pub loads: &'a [PendingLoad],
    /// In the fragment's frame.
    pub gravity: Vec3,
    pub seed: u64,
    pub can_flex: bool,
    /// Whether the step's budget for detail is spent.
    pub is_coarse: bool,
}

#[derive(Debug, Default)]
pub(super) struct Assessment {
    /// One for each load.
    pub evaluations: Vec<Evaluation>,
    /// Those that are applied in this step.
    pub commands: Vec<FractureCommand>,
    /// `None` if the piece holds.
    pub damaged: Option<Damaged>,
    /// Where cracks were left coarse.
    pub left_out: Vec<Vec3>,
    /// Whether all that happens is a dent or a bend, which has been left for a later step.
    pub is_put_off: bool,
    /// Whether it stays whole, but bends enough to see.
    pub flexes: bool,
    /// The crack that opens once it has sagged, and the seconds until then.
    pub snap: Option<(Load, f32)>,
    /// What it took, in operations that each take as long as making one triangle of a new chunk.
    pub work: usize,
}

/// The [operations](Assessment::work) of evaluating one load.
pub(super) fn work_of_a_load(fragment: &Fragment) -> usize {
    let material = fragment.chunks()[0].material();
    let is_uncut = fragment.asset().is_some() && fragment.chunks().len() == 1;
    let as_a_whole = if is_uncut || material.yield_stress < material.strength { WORK_OF_A_WHOLE } else { 0 };
    WORK_PER_BOND * (1 + fragment.graph().bonds.len()) + as_a_whole
}

impl Subject<'_> {
    pub fn conditions(&self) -> Conditions<'_> {
        self.model.conditions().with_gravity(self.gravity).with_seed(self.seed)
    }

    /// Finds the commands to apply now. A load that is not finite does nothing. In a crowd, nor does one that comes after
    /// the piece has parted.
    pub fn evaluate(&self, is_in_crowd: bool) -> Assessment {
        let (loads, conditions, mut assessment) = (self.loads, self.conditions(), Assessment::default());
        let mut commands = Vec::new();
        for pending in loads {
            let is_moot = is_in_crowd && !commands.is_empty() && damage::is_parted_by(self.fragment, &commands);
            let evaluation = (!is_moot).then(|| damage::evaluate(self.fragment, &pending.load, &conditions).ok());
            let evaluation = evaluation.flatten().unwrap_or_default();
            commands.extend_from_slice(&evaluation.commands);
            assessment.evaluations.push(evaluation);
        }
        let sag = match (loads, &commands[..]) {
            ([PendingLoad { load: load @ Load::Steady(_), .. }], [FractureCommand::Sever(..)]) => {
                self.visible_deflection(load)
            }
            _ => None,
        };
        match (sag, &commands[..]) {
            (_, []) => assessment.flexes = loads.iter().any(|pending| self.visible_deflection(&pending.load).is_some()),
            (Some(deflection), &[FractureCommand::Sever(point, normal)]) => {
                let fall = 2.0 * deflection / assessment.evaluations[0].utilization / self.gravity.length();
                (assessment.flexes, assessment.snap) =
                    (true, Some((Load::Snap { point, normal }, fall.sqrt().min(LONGEST_SAG))));
            }
            _ if self.is_coarse
                && commands.iter().all(|c| matches!(c, FractureCommand::Dent(_) | FractureCommand::Fold(_))) =>
            {
                assessment.is_put_off = true;
            }
            _ => {
                if self.is_coarse {
                    assessment.left_out = damage::coarsen(self.fragment, &mut commands);
                }
                assessment.commands = commands;
            }
        }
        assessment
    }

    /// It counts nothing that is cached, so that a loaded world spends its budget as the original does.
    pub fn work(&self, damaged: Option<&Damaged>) -> usize {
        let (before, after) = (self.fragment.chunks(), damaged.map_or(&[][..], |damaged| &damaged.graph().chunks));
        let is_new = |&(index, chunk): &(usize, _)| before.get(index).is_none_or(|old| !Arc::ptr_eq(old, chunk));
        let made: usize =
            after.iter().enumerate().filter(is_new).map(|(_, chunk)| chunk.mesh().triangles().len()).sum();
        made + self.loads.len() * work_of_a_load(self.fragment)
    }

    /// How far a load would bend the prop if it held, in metres, if it may flex and that can be seen.
    fn visible_deflection(&self, load: &Load) -> Option<f32> {
        let graph = self.can_flex.then(|| self.fragment.graph())?;
        let peak = match load {
            // A free prop that nothing backs flies off before it bends.
            Load::Strike(strike) if graph.is_held() || strike.is_backed => {
                self.model.under_strike(strike, &graph.chunks[graph.chunk_at(strike.point)])
            }
            Load::Steady(forces) if !forces.is_empty() => {
                self.model.under_forces(&damage::bear_directly(forces, graph), graph, self.gravity)
            }
            _ => None,
        };
        peak.map(|peak| peak.deflection).filter(|&deflection| deflection > visible_deflection(self.fragment))
    }
}
