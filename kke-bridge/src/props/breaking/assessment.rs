//! What some loads do to one piece. It only reads, so pieces are assessed in parallel.

use crate::props::flex::visible_deflection;
use crate::props::loads::PendingLoad;
use crate::props::store::PropModel;
use kke_core::Vec3;
use kke_fracture::damage::{self, Continuum, Damaged, Evaluation, FractureCommand, Fragment, Load};
use std::sync::Arc;

/// A board that a lasting load will snap sags first, for at most this many seconds.
const LONGEST_SAG: f32 = 0.25;
/// Finding the stress in a bond takes as long as making this many triangles.
const WORK_PER_BOND: usize = 2;

/// A piece in its circumstances.
pub(super) struct Subject<'a> {
    pub fragment: &'a Fragment,
    pub model: &'a PropModel,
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
    WORK_PER_BOND * (1 + fragment.graph().bonds.len())
}

impl Subject<'_> {
    /// Evaluates each load, and applies all their commands to one copy. A load that is not finite does nothing.
    pub fn assess(&self, loads: &[PendingLoad]) -> Assessment {
        let conditions = self.model.conditions().with_gravity(self.gravity).with_seed(self.seed);
        let evaluate =
            |pending: &PendingLoad| damage::evaluate(self.fragment, &pending.load, &conditions).unwrap_or_default();
        let evaluations: Vec<_> = loads.iter().map(evaluate).collect();
        let mut commands =
            Vec::from_iter(evaluations.iter().flat_map(|evaluation| evaluation.commands.iter().cloned()));
        let mut assessment = Assessment { evaluations, ..Assessment::default() };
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
                assessment.damaged =
                    damage::apply(self.fragment, &commands, &conditions).ok().filter(|after| !after.is_intact());
            }
        }
        assessment.work = self.work(loads.len(), assessment.damaged.as_ref());
        assessment
    }

    /// It counts nothing that is cached, so that a loaded world spends its budget as the original does.
    fn work(&self, loads: usize, damaged: Option<&Damaged>) -> usize {
        let (before, after) = (self.fragment.chunks(), damaged.map_or(&[][..], |damaged| &damaged.graph().chunks));
        let is_new = |&(index, chunk): &(usize, _)| before.get(index).is_none_or(|old| !Arc::ptr_eq(old, chunk));
        let made: usize =
            after.iter().enumerate().filter(is_new).map(|(_, chunk)| chunk.mesh().triangles().len()).sum();
        made + loads * work_of_a_load(self.fragment)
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
