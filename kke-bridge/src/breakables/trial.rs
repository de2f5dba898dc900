//! Judging the loads that wait, within the step's budget, and carrying out the verdicts.

use super::judge::{Judge, Verdict};
use super::load::Load;
use super::recoil::Recoil;
use super::split::Parting;
use super::{Breakables, PieceId, PieceState};
use kke_core::{BodyId, Limit, RigidHost, parallel};

/// How many pieces may be judged for each that may break. Most hold.
const TRIALS_PER_BREAK: usize = 8;
/// A hit that has waited this many steps has been overtaken by what happened since.
const PATIENCE: u32 = 20;
/// Of the energy that a piece absorbs and its cracks do not use, the share that throws the parts.
const BURST_SHARE: f32 = 0.5;

/// The share of a hit's energy that is taken to go into a dent, where the rest sways the prop.
const DENT_SHARE: f32 = 0.5;

/// A load that waits to be judged.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub piece: PieceId,
    pub load: Load,
    /// Only in the step of the hit itself.
    pub recoil: Option<Recoil>,
    /// Whether it is a hit by a moving body that is not a piece.
    pub is_by_game: bool,
    pub steps_waited: u32,
}

kke_core::store!(Case { piece, load, recoil, is_by_game, steps_waited });

impl Case {
    pub fn new(piece: PieceId, load: Load) -> Self {
        Self { piece, load, recoil: None, is_by_game: false, steps_waited: 0 }
    }
}

impl Breakables {
    pub(super) fn try_cases(&mut self, host: &mut dyn RigidHost) {
        let mut docket = std::mem::take(&mut self.docket);
        docket.retain(|case| self.pieces.get(case.piece).is_ok_and(|data| data.body.is_some()));
        if self.is_rubble_full() && docket.iter().any(|case| self.is_among_rubble(case)) {
            self.reach_limit(Limit::Rubble);
            docket.retain(|case| !self.is_among_rubble(case));
        }
        let urgency = |case: &Case| self.urgency(case);
        docket.sort_by(|a, b| urgency(b).total_cmp(&urgency(a)));

        let mut breaks_left = self.budgets.breaks_per_step;
        let mut trials_left = breaks_left.saturating_mul(TRIALS_PER_BREAK);
        let (mut tried, mut redone) = (0, Vec::new());
        while tried < docket.len() && breaks_left > 0 && trials_left > 0 {
            let batch = &docket[tried..docket.len().min(tried.saturating_add(breaks_left))];
            tried += batch.len();
            // A lone chunk is judged in closed form, for next to nothing.
            let is_costly = |case: &&Case| self.pieces.get(case.piece).is_ok_and(|data| data.fragment.has_joints());
            trials_left = trials_left.saturating_sub(batch.iter().filter(is_costly).count());
            breaks_left -= self.try_now(host, batch, &mut redone);
        }

        docket.drain(..tried);
        if !docket.is_empty() {
            self.reach_limit(Limit::BreaksPerStep);
        }
        docket.retain_mut(|case| {
            (case.recoil, case.steps_waited) = (None, case.steps_waited + 1);
            case.steps_waited < PATIENCE || !matches!(case.load, Load::Strike(_))
        });
        docket.append(&mut self.docket);
        self.docket = docket;
    }

    /// Whether a load on a loose piece comes from other pieces or the ground. With the rubble budget full,
    /// breaking it would only turn a solid cluster into particles.
    fn is_among_rubble(&self, case: &Case) -> bool {
        let is_contact = matches!(case.load, Load::Strike(_) | Load::Steady(_));
        is_contact && !case.is_by_game && self.pieces[case.piece].state != PieceState::Held
    }

    /// Hits by the game's own bodies come first, since a player is watching those, and then the hardest.
    fn urgency(&self, case: &Case) -> f32 {
        match &case.load {
            Load::Strike(strike) => strike.striker.energy * if case.is_by_game { 100.0 } else { 1.0 },
            Load::Blast(_) | Load::Field(..) | Load::Snap { .. } | Load::Shatter(_) => f32::MAX,
            Load::Steady(_) => 0.0,
        }
    }

    /// Judges cases and carries them out, whatever the budget. Returns how many pieces gave.
    ///
    /// `redone` lists the pairs whose collision was already redone in this step.
    pub(super) fn try_now(&mut self, host: &mut dyn RigidHost, cases: &[Case], redone: &mut Vec<[BodyId; 2]>) -> usize {
        if self.is_commanded {
            return 0;
        }
        let hearings: Vec<_> = cases.iter().filter_map(|case| Some((case, self.judge_of(host, case.piece)?))).collect();
        let verdicts = parallel::map(&hearings, 2, |(case, judge)| (*case, judge.verdict(&case.load)));
        let fragments: Vec<_> = verdicts.iter().map(|(case, _)| self.pieces[case.piece].fragment.clone()).collect();
        let mut broken = 0;
        for ((case, verdict), judged) in verdicts.into_iter().zip(fragments) {
            if verdict.flexes {
                self.ask_to_flex(host, case, &verdict, redone);
            }
            match self.pieces.get_mut(case.piece) {
                Ok(data) if verdict.cracks.is_none() => {
                    if matches!(case.load, Load::Steady(_)) {
                        data.bearing.held(verdict.usage);
                    }
                }
                Ok(data) if std::sync::Arc::ptr_eq(&data.fragment, &judged) => {
                    broken += 1;
                    self.carry_out(host, case, verdict, redone);
                }
                // An earlier verdict changed the piece, so this one no longer fits it.
                Ok(_) => self.docket.push(Case { recoil: None, ..case.clone() }),
                Err(_) => {}
            }
        }
        broken
    }

    fn judge_of(&self, host: &dyn RigidHost, piece: PieceId) -> Option<Judge<'_>> {
        let gravity = self.frame(host, piece)?.local_vector(host.gravity());
        let data = &self.pieces[piece];
        let prop = &self.props[data.prop];
        let can_flex = self.may_flex && data.can_flex() && !data.is_flexing;
        Some(Judge {
            can_flex,
            fragment: &data.fragment,
            continuum: &prop.continuum,
            gravity,
            seed: u64::from(prop.breaks),
        })
    }

    /// The striker gets its speed back, to spend on the deformable, unless a dent has taken it.
    fn ask_to_flex(&mut self, host: &mut dyn RigidHost, case: &Case, verdict: &Verdict, redone: &mut Vec<[BodyId; 2]>) {
        let Some(body) = self.pieces.get(case.piece).ok().and_then(|data| data.body) else { return };
        match case.recoil {
            Some(Recoil { striker: None, .. }) => return,
            Some(recoil) => {
                _ = self.redo_collision(host, body, &recoil, if verdict.dent > 0.0 { DENT_SHARE } else { 0.0 }, redone)
            }
            None => {}
        }
        self.asked_to_flex.push(case.piece);
    }

    fn carry_out(&mut self, host: &mut dyn RigidHost, case: &Case, verdict: Verdict, redone: &mut Vec<[BodyId; 2]>) {
        let Verdict { cracks: Some(cracks), point, absorbed, dent, .. } = verdict else { return };
        self.stiffen(host, case.piece);
        let data = &mut self.pieces[case.piece];
        data.dent = data.dent.max(dent);
        let (body, was_held) = (data.body, data.state == PieceState::Held);
        let islands = cracks.assembly.islands();
        let lets_go = islands.count() > 1 || was_held && !cracks.assembly.is_held();

        let mut parting = Parting { point, energy: absorbed, ..Parting::default() };
        match (&case.load, case.recoil.zip(body)) {
            (Load::Strike(strike), Some((recoil, body))) if lets_go => {
                let share = absorbed / strike.striker.energy;
                if self.redo_collision(host, body, &recoil, share, redone) {
                    let unspent_share = share - cracks.work / strike.striker.energy;
                    let energy = BURST_SHARE * unspent_share * 0.5 * recoil.mass * recoil.speed * recoil.speed;
                    parting.burst =
                        Some(super::burst::Burst { direction: strike.direction, energy, speed: recoil.speed });
                }
            }
            (Load::Blast(blast), _) => parting.blast = Some(*blast),
            _ => {}
        }
        self.split(host, case.piece, cracks, &islands, &parting);
    }
}
