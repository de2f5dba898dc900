//! Something that nothing can stop, driven into a fragment that cannot move.

use super::evaluation::Evaluation;
use super::folding::Mechanism;
use crate::Hit;
use crate::damage::{Conditions, FractureCommand, Fragment, PatchForce};
use kke_core::Vec3;

/// Whatever it has entered at `points` gives way by `depth` metres along `direction`.
pub(super) fn evaluate(
    fragment: &Fragment,
    points: &[Vec3],
    direction: Vec3,
    depth: f32,
    conditions: &Conditions,
) -> Evaluation {
    let graph = fragment.graph();
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    if graph.chunks[graph.chunk_at(middle)].is_ductile() {
        let force = PatchForce { point: middle, normal: direction, force: direction, radius: 0.0 };
        let folded = Mechanism::find(fragment, &[force], Vec3::ZERO, f32::INFINITY, conditions);
        if let Some(folded) = folded.map(|mechanism| mechanism.fold_by_energy(2.0 * depth * mechanism.factor())) {
            return folded;
        }
    }
    let mut entered: Vec<(usize, Vec3)> = points.iter().map(|&point| (graph.chunk_at(point), point)).collect();
    entered.sort_by_key(|&(chunk, _)| chunk);
    entered.dedup_by_key(|&mut (chunk, _)| chunk);
    let mut commands = Vec::new();
    for (index, point) in entered {
        if graph.uncut_panes().any(|pane| pane == index) && graph.chunks[index].is_whole {
            let hit = Hit::new(point, direction).with_severity(2.0).with_seed(conditions.seed);
            commands.push(FractureCommand::Punch(index as u32, hit, f32::INFINITY));
        } else {
            let own = graph.external.iter().zip(0..).filter(|(bond, _)| bond.chunk as usize == index);
            commands.extend(own.map(|(_, bond)| FractureCommand::BreakExternalBond(bond)));
            commands.push(FractureCommand::KnockOut(point, 0.0));
        }
    }
    Evaluation::of(commands, f32::INFINITY, middle)
}
