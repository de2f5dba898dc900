//! Assessing loads, and carrying out what they do to pieces and to their strikers.

use super::assessment::{Assessment, Subject};
use super::batch;
use super::burst::Burst;
use super::collisions::Collisions;
use super::explosion::Explosion;
use super::parting::{self, Parting};
use crate::props::commands::CommandLog;
use crate::props::life::Owners;
use crate::props::loads::{Collision, LoadQueue, PendingLoad, Source};
use crate::{Budgets, Cause, PieceId, PieceState};
use kke_core::{Blast, Transform, Vec3};
use kke_fracture::damage::{Charge, Damaged, Evaluation, Load, Strike};

/// Of the energy that a piece absorbs and its cracks do not use, the share that throws the parts.
const BURST_SHARE: f32 = 0.5;
/// How many pieces around a coarse crack are cut finer later: in a pane, and in anything else.
const REFINED: [usize; 2] = [6, 1];

/// What a break reads and changes.
pub(crate) struct Breaker<'a> {
    pub owners: Owners<'a>,
    pub queue: &'a mut LoadQueue,
    pub log: &'a mut CommandLog,
    pub collisions: &'a mut Collisions,
}

/// What the loads on one piece did.
#[derive(Default)]
pub(crate) struct Effects {
    pub gave: bool,
    /// Of the first load, in the piece's frame.
    pub evaluation: Evaluation,
    /// As in [`Assessment`].
    pub work: usize,
}

impl Breaker<'_> {
    /// Assesses each list of loads on one piece, and carries them out now.
    pub fn break_by(&mut self, by_piece: &[&[PendingLoad]], is_coarse: bool) -> Vec<Effects> {
        let subjects = Vec::from_iter(by_piece.iter().map(|loads| self.subject(loads, is_coarse)));
        let is_there = Vec::from_iter(subjects.iter().map(Option::is_some));
        let Budgets { rubble, debris, .. } = self.owners.store.budgets;
        let subjects = Vec::from_iter(subjects.into_iter().flatten());
        let mut assessments = batch::assess(&subjects, rubble.saturating_add(debris)).into_iter();
        let carry_out = |(loads, is_there): (&&[PendingLoad], bool)| {
            self.carry_out(loads, is_there.then(|| assessments.next()).flatten()?)
        };
        by_piece.iter().zip(is_there).map(carry_out).map(Option::unwrap_or_default).collect()
    }

    /// Replaces a piece by what is left of it.
    pub(super) fn part(&mut self, piece: PieceId, damaged: Damaged, parting: &Parting) -> Vec<PieceId> {
        parting::part(&mut self.owners, self.queue, self.log, piece, damaged, parting)
    }

    fn subject<'a>(&'a self, loads: &'a [PendingLoad], is_coarse: bool) -> Option<Subject<'a>> {
        // Coarse pieces are heavier, and would slow a body of the game's more.
        let steers = |pending: &PendingLoad| pending.is_by_game && pending.collision.is_some();
        let (piece, is_coarse) = (loads[0].piece, is_coarse && !loads.iter().any(steers));
        let Owners { host, store, flexing, .. } = &self.owners;
        let gravity = store.frame(&**host, piece).filter(|_| !self.log.is_follower)?.local_vector(host.gravity());
        let (data, prop) = (&store.pieces[piece], store.prop_of(piece));
        let (seed, can_flex) = (u64::from(prop.breaks), flexing.can_start(data));
        Some(Subject { fragment: &data.fragment, model: &prop.model, loads, gravity, seed, can_flex, is_coarse })
    }

    fn carry_out(&mut self, loads: &[PendingLoad], mut assessment: Assessment) -> Option<Effects> {
        let (piece, damaged) = (loads[0].piece, assessment.damaged.take());
        if damaged.is_some() {
            self.owners.flexing.end(self.owners.store, self.owners.host, piece);
        }
        let (frame, time) = (self.owners.store.frame(self.owners.host, piece)?, self.owners.store.time);
        let data = &mut self.owners.store.pieces[piece];
        let lets_go = damaged.as_ref().is_some_and(|after| {
            after.islands().count() > 1 || data.state == PieceState::Held && !after.graph().is_held()
        });
        let evaluated = || loads.iter().zip(&assessment.evaluations);
        for (_, evaluation) in evaluated().filter(|(pending, _)| matches!(pending.load, Load::Steady(_))) {
            // A slender prop sags long before it breaks, so any growth of its load is looked at.
            data.sustained.holds_at(evaluation.utilization.max(if data.can_flex() { 0.5 } else { 0.0 }));
        }

        let mut parting = Parting::default();
        for (pending, evaluation) in evaluated() {
            let is_through = evaluation.exit.is_some_and(|exit| exit.is_perforation);
            if !evaluation.commands.is_empty() {
                if parting.energy == 0.0 {
                    let down = frame.local_vector(self.owners.host.gravity());
                    (parting.point, parting.source) = (evaluation.point, source(pending, evaluation.point, down));
                }
                parting.energy += evaluation.absorbed;
            }
            match (&pending.load, &pending.collision) {
                (Load::Strike(strike), Some(collision)) if is_through || lets_go && !evaluation.commands.is_empty() => {
                    let work = damaged.as_ref().map_or(0.0, Damaged::work);
                    parting.burst =
                        parting.burst.or(self.let_through(piece, &frame, strike, collision, evaluation, work));
                    parting.ejection = strike.travel * strike.striker.speed;
                }
                // The striker gets its speed back, to spend on the deformable.
                (Load::Strike(_), Some(collision @ Collision { striker: Some(_), .. })) if assessment.flexes => {
                    self.collisions.redo(self.owners.host, self.owners.store.pieces[piece].body?, collision, 0.0);
                }
                (&Load::Blast(blast), _) => parting.explosion = Some(Explosion::Blast(blast)),
                (&Load::Charge(charge), _) => parting.explosion = Some(Explosion::Charge(charge)),
                (Load::Blade(blade), _) => parting.blade = Some(blade.clone()),
                _ => {}
            }
        }

        let is_by_a_body =
            |pending: &PendingLoad| pending.collision.is_none_or(|collision| collision.striker.is_some());
        self.owners.flexing.requested.extend((assessment.flexes && loads.iter().any(is_by_a_body)).then_some(piece));
        if let Some((snap, seconds)) = assessment.snap.take() {
            let (due, source) = (time + f64::from(seconds), loads[0].source);
            self.queue.loads.push(PendingLoad { due, source, ..PendingLoad::new(piece, snap) });
        }
        let put_off = loads.iter().filter(|_| assessment.is_put_off);
        self.queue.loads.extend(put_off.map(|pending| PendingLoad {
            collision: None,
            is_detail: true,
            ..pending.clone()
        }));
        let gave = damaged.map(|damaged| {
            let parts = self.part(piece, damaged, &parting);
            assessment.left_out.iter().for_each(|&point| self.refine_later(&parts, point, parting.source));
        });
        Some(Effects { gave: gave.is_some(), evaluation: assessment.evaluations.swap_remove(0), work: assessment.work })
    }

    /// Lets a striker go on with what the piece did not take. Returns what is left to throw the parts with.
    fn let_through(
        &mut self,
        piece: PieceId,
        frame: &Transform,
        strike: &Strike,
        collision: &Collision,
        evaluation: &Evaluation,
        crack_work: f32,
    ) -> Option<Burst> {
        let (host, body) = (&mut *self.owners.host, self.owners.store.pieces[piece].body?);
        let share = evaluation.absorbed / strike.striker.energy;
        if let Some(exit) = evaluation.exit.filter(|exit| exit.is_perforation) {
            let travel = frame.vector(strike.travel);
            let along_travel =
                Collision { normal: travel, speed: collision.speed / travel.dot(collision.normal), ..*collision };
            let spent = self.collisions.redo(host, body, &along_travel, share)?;
            Collisions::pass(host, collision, frame.point(exit.point) + travel * (1.5 * strike.striker.radius));
            return Some(Burst { direction: strike.travel, energy: 0.1 * spent, speed: collision.speed });
        }
        // Damage that does not go through lodges, and has given all its momentum already.
        let is_lodged = collision.striker.is_none() && evaluation.exit.is_none();
        let spent = self.collisions.redo(host, body, collision, if is_lodged { 1.0 } else { share })?;
        let whole = 0.5 * collision.mass * collision.speed * collision.speed;
        let energy = BURST_SHARE * spent.min(whole * (share - crack_work / strike.striker.energy));
        Some(Burst { direction: strike.direction, energy, speed: collision.speed })
    }

    /// Has the loose chunks around a coarse crack cut further, once there is time.
    fn refine_later(&mut self, parts: &[PieceId], point: Vec3, source: Source) {
        let pieces = &self.owners.store.pieces;
        let mut shards = Vec::from_iter(parts.iter().copied().filter(|&part| pieces[part].is_shard()));
        shards.sort_by(|&a, &b| pieces[a].center().distance(point).total_cmp(&pieces[b].center().distance(point)));
        let is_glassy = |&shard: &PieceId| pieces[shard].fragment.main_chunk().fracture_model().is_cut_at_the_hit;
        shards.truncate(REFINED[usize::from(!shards.first().is_some_and(is_glassy))]);
        let refinement =
            |shard| PendingLoad { is_detail: true, source, ..PendingLoad::new(shard, Load::Shatter(point)) };
        self.queue.loads.extend(shards.into_iter().map(refinement));
    }
}

/// That of a load which breaks its piece at `point`, with the directions that only then are known.
fn source(pending: &PendingLoad, point: Vec3, gravity: Vec3) -> Source {
    let direction = match (&pending.load, pending.source) {
        (Load::Blast(Blast { center, .. }) | Load::Charge(Charge { center, .. }), _) => point - *center,
        (_, Source { cause: Cause::Overload, body: None, .. }) => gravity,
        _ => return pending.source,
    };
    Source { direction: direction.normalize_or_zero(), ..pending.source }
}
