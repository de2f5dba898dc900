//! Turns the host's contacts into hits and lasting loads.
//!
//! Almost every contact is neither, so a first pass only adds up forces, and the few pieces that need
//! judging are looked at closely afterwards.

use super::load::{Load, Push, Strike};
use super::presser::{Press, Presser, Surroundings};
use super::recoil::Recoil;
use super::trial::Case;
use super::{Breakables, PieceData, PieceId, PieceState};
use crate::coupling::SoftPush;
use crate::stress::Striker;
use kke_core::{AnyBody, BodyId, Contact, RigidHost, Transform, Vec3};

/// Slower contacts are loads and not hits, in m/s. A drop of 3 mm lands at 0.24.
const LEAST_HIT_SPEED: f32 = 0.5;
/// A force must last this long to be a load and not the solver's noise, in seconds.
const LASTING: f32 = 0.08;
/// A free piece is not checked until its contacts add up to this many times its weight.
const LEAST_LOAD_OVER_WEIGHT: f32 = 1.5;
/// Where neither side is a ball, the radius at the contact is this share of the smaller one's length.
const BLUNTNESS: f32 = 0.25;
/// A lone chunk cannot break again for this long after it is made, in seconds.
const GRACE: f64 = 8.0 / 60.0;

/// The lasting load on a piece.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bearing {
    /// The time of the step that `force` and `moment` are sums over.
    time: f64,
    force: f32,
    /// Each force's size times its point.
    moment: Vec3,
    /// For how long there has been a load, and the least that it was.
    lasted: f32,
    least: f32,
    /// The load that was last found to hold: its size, its centre and the share of the strength that it used.
    proven: (f32, Vec3, f32),
}

kke_core::store!(Bearing { time, force, moment, lasted, least, proven });

impl Bearing {
    pub fn held(&mut self, usage: f32) {
        self.proven.2 = usage;
    }

    /// Adds to this step's sums, and says whether it is the first press of the step.
    fn add(&mut self, point: Vec3, force: f32, time: f64, dt: f32) -> bool {
        let is_first = self.time != time;
        if is_first {
            let lasted = if time - self.time > 1.5 * f64::from(dt) { 0.0 } else { self.lasted };
            *self = Self { time, force: 0.0, moment: Vec3::ZERO, lasted, ..*self };
        }
        self.force += force;
        self.moment += point * force;
        is_first
    }

    /// Whether the load has lasted, and has grown or moved enough that it might not hold.
    fn needs_proof(&mut self, dt: f32, threshold: f32, size: f32, frame: impl FnOnce() -> Option<Transform>) -> bool {
        if self.force <= threshold {
            self.lasted = 0.0;
            return false;
        }
        self.least = if self.lasted > 0.0 { self.least.min(self.force) } else { self.force };
        self.lasted += dt;
        if self.lasted < LASTING {
            return false;
        }
        self.lasted = 0.0;
        let Some(center) = frame().map(|frame| frame.local_point(self.moment / self.force)) else { return false };
        let (force, place, usage) = self.proven;
        let has_grown = self.least > 1.05 * force && (force == 0.0 || usage * self.least > 0.5 * force);
        let has_moved = center.distance(place) > 0.05 * size && usage * self.least > 0.02 * force;
        if has_grown || has_moved {
            self.proven = (self.least, center, 1.0);
        }
        has_grown || has_moved
    }
}

/// Buffers that a step reuses.
#[derive(Clone, Debug, Default)]
pub(super) struct Senses {
    pub contacts: Vec<Contact>,
    loaded: Vec<PieceId>,
    /// Pieces to look at closely, and whether for a hit.
    suspects: Vec<(PieceId, bool)>,
    /// By the index of the body. All false between steps.
    is_suspect: Vec<bool>,
    presses: Vec<Press>,
    found: Vec<AnyBody>,
}

impl Breakables {
    pub(super) fn sense_loads(&mut self, around: Surroundings, pushes: &[SoftPush], dt: f32) {
        let mut senses = std::mem::take(&mut self.senses);
        let Senses { contacts, presses, found, .. } = &mut senses;
        contacts.clear();
        around.host.contacts(contacts);
        presses.clear();
        presses.extend(pushes.iter().filter_map(|push| self.press_of(around, push, found)));
        self.find_suspects(around.host, &mut senses, dt);

        let Senses { contacts, presses, suspects, is_suspect, .. } = &mut senses;
        is_suspect.resize(self.piece_of_body.len(), false);
        let bodies = || suspects.iter().filter_map(|&(piece, _)| self.pieces[piece].body);
        bodies().for_each(|body| is_suspect[body.index()] = true);
        let is_wanted = |body: &BodyId| is_suspect.get(body.index()) == Some(&true);
        for contact in contacts.iter().filter(|contact| !suspects.is_empty() && contact.bodies.iter().any(is_wanted)) {
            presses.extend(self.presses_of(contact));
        }
        bodies().for_each(|body| is_suspect[body.index()] = false);
        presses.retain(|press| suspects.binary_search_by_key(&press.piece, |&(suspect, _)| suspect).is_ok());
        presses.sort_by_key(|press| press.piece);
        for (&(piece, is_hit), presses) in suspects.iter().zip(presses.chunk_by(|a, b| a.piece == b.piece)) {
            let judge_by = if is_hit { hit } else { lasting };
            self.docket.extend(judge_by(around, &self.pieces[piece], presses, dt));
        }
        self.senses = senses;
    }

    fn find_suspects(&mut self, host: &dyn RigidHost, senses: &mut Senses, dt: f32) {
        senses.loaded.clear();
        senses.suspects.clear();
        let Senses { contacts, presses, suspects, loaded, .. } = senses;
        let time = self.time;
        let mut feel = |piece: PieceId, data: &mut PieceData, point: Vec3, force: f32, approach_speed: f32| {
            let is_lone = data.is_rubble && data.state != PieceState::Held && !data.fragment.has_joints();
            if approach_speed > LEAST_HIT_SPEED && !(is_lone && time - data.born < GRACE) {
                suspects.push((piece, true));
            }
            if !is_lone && data.bearing.add(point, force, time, dt) {
                loaded.push(piece);
            }
        };
        for contact in contacts.iter().filter(|contact| contact.impulse != Vec3::ZERO) {
            let force = contact.impulse.length() / dt;
            for body in contact.bodies {
                if let Some(&Some(piece)) = self.piece_of_body.get(body.index())
                    && let Some(data) = self.pieces.get_mut(piece).ok().filter(|data| data.body == Some(body))
                {
                    feel(piece, data, contact.point, force, contact.approach_speed);
                }
            }
        }
        for &Press { piece, point, impulse, approach_speed, .. } in &*presses {
            feel(piece, &mut self.pieces[piece], point, impulse.length() / dt, approach_speed);
        }
        let least_per_kg = LEAST_LOAD_OVER_WEIGHT * host.gravity().length();
        for &piece in &senses.loaded {
            let PieceData { bearing, fragment, state, body, .. } = &mut self.pieces[piece];
            let threshold = if *state == PieceState::Held { 0.0 } else { least_per_kg * fragment.mass.mass };
            let frame = || Some(host.state((*body)?).ok()?.transform);
            if *state != PieceState::Frozen && bearing.needs_proof(dt, threshold, fragment.size(), frame) {
                senses.suspects.push((piece, false));
            }
        }
        senses.suspects.retain(|&(piece, _)| {
            let prop = &self.props[self.pieces[piece].prop];
            prop.armed && !prop.def.invulnerable
        });
        senses.suspects.sort_unstable_by_key(|&(piece, is_hit)| (piece, !is_hit));
        senses.suspects.dedup_by_key(|&mut (piece, _)| piece);
    }
}

fn lasting(around: Surroundings, data: &PieceData, presses: &[Press], dt: f32) -> Option<Case> {
    let frame = around.host.state(data.body?).ok()?.transform;
    let scale = data.bearing.least / data.bearing.force / dt;
    let pushes = presses.iter().map(|press| push(around, &frame, press, scale));
    Some(Case::new(presses[0].piece, Load::Steady(pushes.collect())))
}

/// The hardest hit on a piece, with all patches of the same striker taken together.
fn hit(around: Surroundings, data: &PieceData, presses: &[Press], dt: f32) -> Option<Case> {
    let pressing = |press: &Press| press.impulse.dot(press.normal).max(0.0);
    let violence = |press: &Press| pressing(press) * press.approach_speed;
    let hardest = presses.iter().max_by(|a, b| violence(a).total_cmp(&violence(b)))?;
    let is_of_hit = |press: &&Press| press.by == hardest.by && press.approach_speed > 0.5 * LEAST_HIT_SPEED;

    let (mut impulse, mut offset, mut normal, mut speed) = (0.0, Vec3::ZERO, Vec3::ZERO, 0.0);
    for press in presses.iter().filter(is_of_hit) {
        impulse += pressing(press);
        offset += (press.point - hardest.point) * pressing(press);
        normal += press.normal * pressing(press);
        speed += violence(press);
    }
    let (point, normal, speed) = (hardest.point + offset / impulse, normal.try_normalize()?, speed / impulse);

    let [of_striker, own] = [hardest.by, AnyBody::Rigid(data.body?)].map(|body| around.mobility(body, point, normal));
    let free_mass = 1.0 / (of_striker + own);
    // What backs the piece shows in the impulse. A bounce can double it, so only half is counted.
    let backed_mass = (0.5 * impulse / speed).min(1.0 / of_striker);
    let mass = if free_mass.is_finite() { free_mass.max(backed_mass) } else { impulse / speed };

    // The other contacts back the hit only as far as they carry more than the piece's weight.
    let others: f32 = presses.iter().filter(|press| !is_of_hit(press)).map(|press| press.impulse.length()).sum();
    let weight = data.fragment.mass.mass * around.host.gravity().length() * dt;
    let backing = if others > weight { (others - weight).min(impulse) / others } else { 0.0 };
    let frame = around.host.state(data.body?).ok()?.transform;
    let shares = presses.iter().map(|press| (press, if is_of_hit(&press) { 1.0 } else { backing }));
    let pushes =
        shares.filter(|&(_, share)| share > 0.0).map(|(press, share)| push(around, &frame, press, share / impulse));

    let Presser { ball_radius, extents, young } = around.presser(hardest.by)?;
    let radius = ball_radius.unwrap_or(BLUNTNESS * data.fragment.size().min(extents.max_element()));
    let strike = Strike {
        point: frame.local_point(point),
        direction: frame.local_vector(normal),
        striker: Striker { energy: 0.5 * mass * speed * speed, speed, radius, young },
        pushes: pushes.collect(),
        is_backed: backing > 0.0,
    };
    let recoil = Recoil { striker: Some(hardest.by), point, normal, mass: free_mass, speed, impulse };
    Some(Case {
        is_by_game: hardest.is_by_stranger && of_striker > 0.0,
        recoil: free_mass.is_finite().then_some(recoil),
        ..Case::new(hardest.piece, Load::Strike(strike))
    })
}

fn push(around: Surroundings, frame: &Transform, press: &Press, scale: f32) -> Push {
    let flat = around.presser(press.by).filter(|presser| presser.ball_radius.is_none());
    let (point, normal) = (frame.local_point(press.point), frame.local_vector(press.normal));
    let radius = flat.map_or(0.0, |presser| 0.5 * presser.extents.length());
    Push { point, normal, force: frame.local_vector(press.impulse * scale), radius }
}
