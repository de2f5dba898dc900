//! Describing the contacts on one piece as strikes, or as a sustained load.

use super::contacts::{Indenter, PieceContact, Surroundings, Touches};
use super::queue::{Collision, PendingLoad, Source};
use crate::Cause;
use crate::props::store::PieceData;
use kke_core::{AnyBody, Transform, Vec3};
use kke_fracture::damage::{Load, PatchForce, PatchForces, Strike, Striker};

/// Slower contacts are loads and not strikes, in m/s. A drop of 3 mm lands at 0.24.
pub(super) const LEAST_STRIKE_SPEED: f32 = 0.5;
/// Where neither side is a ball, the radius at the contact is this share of the smaller one's length.
const BLUNTNESS: f32 = 0.25;
/// A character is moved by the game and not by forces. It strikes with this many kg, and presses with this many N.
const CHARACTER: (f32, f32) = (80.0, 500.0);
/// Young's modulus of a leg in a shoe, in Pa.
const FLESH: f32 = 5e5;

/// One piece in one step.
pub(super) struct Loading<'a> {
    pub around: Surroundings<'a>,
    pub data: &'a PieceData,
    pub frame: Transform,
    pub contacts: &'a [PieceContact],
    pub dt: f32,
    /// Whether it has only just been made. It then breaks again only if it jams in the way of a body of the game's.
    pub is_fresh: bool,
}

impl Loading<'_> {
    /// The least that the contacts have pressed with for a while, and the sleepers on the piece.
    pub fn sustained(&self, touches: &mut Touches) -> PendingLoad {
        let of_characters = self.contacts.iter().filter(|contact| self.around.is_character(contact));
        let pushed: f32 = of_characters.map(|contact| contact.impulse.length()).sum();
        let share =
            (self.data.sustained.least / self.data.sustained.force).min(CHARACTER.1 * self.dt / pushed.max(1e-9));
        let awake = self.contacts.iter().map(|contact| self.patch_force(contact, share / self.dt, touches));
        let asleep = self.data.resting.iter().filter(|load| load.is_asleep).map(|load| PatchForce {
            point: self.frame.local_point(load.point),
            normal: self.frame.local_vector(load.force.normalize_or_zero()),
            force: self.frame.local_vector(load.force * share),
            radius: 0.0,
        });
        let is_by_game = self.contacts.iter().any(|contact| !contact.is_by_piece && self.can_move(contact));
        PendingLoad {
            is_by_game,
            source: self.heaviest_load(),
            ..PendingLoad::new(self.contacts[0].piece, Load::Steady(awake.chain(asleep).collect()))
        }
    }

    /// What pushes up is a support, unless nothing else pushes.
    fn heaviest_load(&self) -> Source {
        let awake = self.contacts.iter().map(|contact| (contact.by, contact.impulse / self.dt));
        let asleep = self.data.resting.iter().filter(|load| load.is_asleep).map(|load| (load.by, load.force));
        let gravity = self.around.host.gravity().normalize_or_zero();
        let rank =
            |&(_, force): &(AnyBody, Vec3)| (force.dot(gravity) > -0.5 * force.length(), force.length().to_bits());
        let (body, force) = awake.chain(asleep).max_by_key(rank).unzip();
        let direction = self.frame.local_vector(force.unwrap_or_default().normalize_or_zero());
        Source { cause: Cause::Overload, body, direction }
    }

    /// A strike for each body that hit the piece.
    pub fn strikes(&self, touches: &mut Touches, found: &mut Vec<PendingLoad>) {
        let is_fast = |contact: &&PieceContact| contact.approach_speed > LEAST_STRIKE_SPEED;
        for (index, contact) in self.contacts.iter().enumerate().filter(|(_, contact)| is_fast(contact)) {
            if !self.contacts[..index].iter().filter(is_fast).any(|earlier| earlier.by == contact.by) {
                found.extend(self.strike(contact, touches));
            }
        }
    }

    /// All patches of the body that made `first`, taken together.
    fn strike(&self, first: &PieceContact, touches: &mut Touches) -> Option<PendingLoad> {
        let Self { around, data, contacts, frame, .. } = *self;
        let pressing = |contact: &PieceContact| contact.impulse.dot(contact.normal).max(0.0);
        let is_moving_in = |contact: &PieceContact| contact.approach_speed > 0.5 * LEAST_STRIKE_SPEED;
        let is_of_strike = |contact: &&PieceContact| contact.by == first.by && is_moving_in(contact);

        let (mut impulse, mut offset, mut normal, mut speed) = (0.0, Vec3::ZERO, Vec3::ZERO, 0.0);
        for contact in contacts.iter().filter(is_of_strike) {
            impulse += pressing(contact);
            offset += (contact.point - first.point) * pressing(contact);
            normal += contact.normal * pressing(contact);
            speed += pressing(contact) * contact.approach_speed;
        }
        let (point, normal, speed) = (first.point + offset / impulse, normal.try_normalize()?, speed / impulse);

        let Indenter { ball_radius, extents, young } = around.indenter(first.by)?;
        let sides = [first.by, AnyBody::Rigid(data.body?)];
        // A thing that slaps down flat reports the speed of its fastest edge, and the mass at its middle.
        let [coming, going] = sides.map(|body| around.point_velocity_before(body, point));
        let at_point = coming.zip(going).map_or(speed, |(coming, going)| (coming - going).dot(normal));
        let speed = if ball_radius.is_none() { at_point.clamp(0.5 * speed, speed) } else { speed };
        let [of_striker, own] = sides.map(|body| around.inverse_mass(body, point, normal));
        let (of_striker, young) =
            if around.is_character(first) { (1.0 / CHARACTER.0, FLESH) } else { (of_striker, young) };
        let free_mass = 1.0 / (of_striker + own);
        // The contacts that did not move back the piece, as far as they carry more than its weight.
        let is_support = |contact: &PieceContact| !is_moving_in(contact) && contact.by != first.by;
        let borne: f32 =
            contacts.iter().filter(|contact| is_support(contact)).map(|contact| contact.impulse.length()).sum();
        let weight = data.mass() * around.host.gravity().length() * self.dt;
        let backing = if borne > weight { (borne - weight).min(impulse) / borne } else { 0.0 };
        // What backs it shows in the impulse too. A bounce can double that, so only half is counted.
        // A character gives way, though the solver does not know it.
        let is_pinched = free_mass < CHARACTER.0 && contacts.iter().any(|contact| self.around.is_character(contact));
        let backed_mass = if is_pinched { 0.0 } else { (0.5 * impulse / speed).min(1.0 / of_striker) };
        let mass = if free_mass.is_finite() { free_mass.max(backed_mass) } else { impulse / speed };
        let energy = 0.5 * mass * speed * speed;
        let is_by_game = !first.is_by_piece && self.can_move(first);
        let may_sway = is_by_game && data.can_flex();
        if !may_sway && data.fragment.shrugs_off(energy, speed) || self.is_fresh && !(is_by_game && backing > 0.0) {
            return None;
        }

        let share = |contact: &PieceContact| {
            if is_of_strike(&contact) {
                1.0
            } else if is_support(contact) {
                backing
            } else {
                0.0
            }
        };
        let loaded = contacts.iter().filter(|contact| share(contact) > 0.0);
        let forces: PatchForces =
            loaded.map(|contact| self.patch_force(contact, share(contact) / impulse, touches)).collect();
        let radius = ball_radius.unwrap_or(BLUNTNESS * data.fragment.size().min(extents.max_element()));
        let [coming, going] = sides.map(|body| around.velocity_before(body));
        let travel = (coming - going).try_normalize().filter(|_| first.by.rigid().is_some()).unwrap_or(normal);
        let strike =
            Strike::by(Striker { energy, speed, radius, young }, frame.local_point(point), frame.local_vector(normal))
                .with_travel(frame.local_vector(travel))
                .with_forces(forces)
                .with_backed(backing > 0.0);
        let collision = Collision { striker: Some(first.by), point, normal, mass: free_mass, speed, impulse };
        Some(PendingLoad {
            is_by_game,
            collision: free_mass.is_finite().then_some(collision),
            ..PendingLoad::new(first.piece, Load::Strike(strike)).by(Cause::Impact, first.by)
        })
    }

    fn can_move(&self, contact: &PieceContact) -> bool {
        let state = contact.by.rigid().and_then(|body| self.around.host.state(body).ok());
        state.is_none_or(|state| state.awake)
    }

    fn patch_force(&self, contact: &PieceContact, scale: f32, touches: &mut Touches) -> PatchForce {
        let (point, normal) = (self.frame.local_point(contact.point), self.frame.local_vector(contact.normal));
        let radius = self.patch_radius(contact, touches);
        PatchForce { point, normal, force: self.frame.local_vector(contact.impulse * scale), radius }
    }

    /// How far from its centre of pressure a contact's patch extends, in metres.
    fn patch_radius(&self, contact: &PieceContact, touches: &mut Touches) -> f32 {
        let flat =
            self.around.indenter(contact.by).filter(|indenter| indenter.ball_radius.is_none() && !contact.is_joint);
        let Some(whole) = flat.map(|indenter| 0.5 * indenter.extents.length()) else { return 0.0 };
        let Some(pair) = self.data.body.zip(contact.by.rigid()) else { return whole };
        // Only a dynamic body knows what it touches.
        let pair = if self.data.graph().is_held() { [pair.1, pair.0] } else { pair.into() };
        let is_nearest = |point: Vec3| {
            let mut rivals = self.contacts.iter().filter(|rival| rival.by == contact.by);
            rivals.all(|rival| rival.point.distance_squared(point) >= contact.point.distance_squared(point))
        };
        let own = touches.of(self.around.host, pair).iter().filter(|touch| is_nearest(touch.point));
        let apart = own.map(|touch| (touch.point - contact.point).reject_from_normalized(contact.normal).length());
        apart.reduce(f32::max).map_or(whole, |radius| 1.05 * radius)
    }
}
