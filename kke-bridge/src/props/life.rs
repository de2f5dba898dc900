//! Props coming and going.

use super::flex::Flexing;
use super::loads::LoadQueue;
use super::placing;
use super::sharing::SharedModels;
use super::store::Store;
use super::structures::Connections;
use crate::{Event, PieceId, PropDef, PropId};
use kke_core::{Result, RigidHost, Vec3, Velocity};

/// A piece this far below where its prop was placed has fallen out of the world, in metres.
const LOST_DEPTH: f32 = 500.0;
/// How many pieces each step checks for having been lost.
const CHECKS_PER_STEP: usize = 8;
/// A new prop has settled once it is slower than this, in m/s, after falling for this long, in seconds.
const SETTLED_SPEED: f32 = 0.05;
const SETTLING_TIME: f64 = 0.04;

/// Everything that knows of a piece, and must let go when it is removed.
pub(crate) struct Owners<'a> {
    pub host: &'a mut dyn RigidHost,
    pub store: &'a mut Store,
    pub connections: &'a mut Connections,
    pub flexing: &'a mut Flexing,
}

impl Owners<'_> {
    /// Removes a piece with its body, and lets go of whatever it held.
    pub fn discard(&mut self, piece: PieceId) {
        self.flexing.end(self.store, self.host, piece);
        self.store.disturb_frozen_around(self.host, piece);
        let Some(data) = self.store.forget(piece) else { return };
        self.connections.sever(data.graph().external.iter().filter_map(|bond| bond.connection));
        // The host may have lost the body already.
        data.body.map(|body| self.host.remove_body(body));
    }

    fn discard_pieces(&mut self, prop: PropId) {
        std::mem::take(&mut self.store.props[prop].pieces).into_iter().for_each(|piece| self.discard(piece));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lifecycle {
    /// The first pieces of the props that have not settled.
    pub unarmed: Vec<PieceId>,
    pub lost: Vec<PropId>,
    /// The slot of the last piece that was checked for having been lost.
    pub last_checked: usize,
    pub shared: SharedModels,
}

impl Lifecycle {
    pub fn add(&mut self, store: &mut Store, host: &mut dyn RigidHost, def: &PropDef) -> Result<PropId> {
        def.validate()?;
        let prop = store.props.insert(self.shared.prop(def, store.props.len())?);
        self.place(store, host, prop).inspect_err(|_| drop(store.props.remove(prop)))?;
        Ok(prop)
    }

    /// Puts a prop back as it was added.
    pub fn restore(&mut self, mut owners: Owners, prop: PropId) -> Result<()> {
        owners.store.props.get(prop)?;
        owners.discard_pieces(prop);
        self.lost.retain(|&lost| lost != prop);
        self.place(owners.store, owners.host, prop)
    }

    pub fn remove(&mut self, mut owners: Owners, props: &[PropId]) -> Result<()> {
        props.iter().try_for_each(|&prop| owners.store.props.get(prop).map(drop))?;
        let mut props = props.to_vec();
        props.sort_unstable();
        props.dedup();
        props.iter().for_each(|&prop| owners.discard_pieces(prop));
        self.lost.retain(|lost| props.binary_search(lost).is_err());
        props.into_iter().try_for_each(|prop| owners.store.props.remove(prop).map(drop))
    }

    /// Lets go of pieces that have fallen out of the world, or whose body was taken from the host.
    pub fn drop_lost(&mut self, mut owners: Owners) {
        let down = owners.host.gravity().normalize_or_zero();
        // Enough that even a large world is gone through in a second or two.
        for _ in 0..(CHECKS_PER_STEP + owners.store.moved.len() / 64).min(owners.store.pieces.slot_count()) {
            let store = &*owners.store;
            self.last_checked = (self.last_checked + 1) % store.pieces.slot_count();
            let Some(piece) = store.pieces.handle_at(self.last_checked) else { continue };
            let prop = store.pieces[piece].prop;
            let depth = |place: Vec3| (place - store.props[prop].def.transform.position).dot(down);
            if !store.view(owners.host, piece).is_ok_and(|piece| depth(piece.transform().position) < LOST_DEPTH) {
                self.remove_piece(&mut owners, piece);
            }
        }
    }

    /// The handle must be good. A prop that has no other piece is lost.
    pub fn remove_piece(&mut self, owners: &mut Owners, piece: PieceId) {
        let prop = owners.store.pieces[piece].prop;
        owners.discard(piece);
        if owners.store.props[prop].pieces.is_empty() {
            self.lost.push(prop);
            owners.store.events.push(Event::PropLost(prop));
        }
    }

    pub fn arm_settled(&mut self, store: &mut Store, host: &dyn RigidHost, queue: &mut LoadQueue) {
        self.unarmed.retain(|&piece| {
            let Ok(data) = store.pieces.get(piece) else { return false };
            let (prop, age) = (&mut store.props[data.prop], store.time - data.born);
            let is_still = || {
                data.body.and_then(|body| host.state(body).ok()).is_some_and(|state| {
                    let speed = |v: Velocity| v.linear.length() + v.angular.length() * data.fragment.size();
                    speed(state.velocity).max(speed(state.velocity_before)) < SETTLED_SPEED
                })
            };
            prop.is_armed |= age >= f64::from(prop.def.arm_after) || age > SETTLING_TIME && is_still();
            let is_armed = prop.is_armed;
            queue.push_own_weight(store, piece);
            !is_armed
        });
    }

    fn place(&mut self, store: &mut Store, host: &mut dyn RigidHost, id: PropId) -> Result<()> {
        let prop = &mut store.props[id];
        (prop.is_armed, prop.breaks, prop.next_serial) = (prop.def.arm_after == 0.0, 0, 0);
        prop.history = Some(Vec::new());
        let transform = placing::lifted(host, &prop.def, &prop.model.asset);
        let may_rest = placing::may_rest(host, prop, &transform);
        let piece = store.add_whole(host, id, transform, may_rest)?;
        self.unarmed.push(piece);
        if let Some(body) = store.pieces[piece].body.filter(|_| may_rest && !placing::rests(store, host, piece)) {
            // Which wakes it.
            host.set_velocity(body, Velocity::ZERO).ok();
        }
        Ok(())
    }
}
