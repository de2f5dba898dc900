//! Props and pieces coming and going.

use super::{Breakables, Continuum, Fragment, PieceData, PieceId, PieceState, Prop, placing};
use crate::{Event, PropDef, PropId};
use kke_core::{BodyDef, BodyId, Motion, Result, RigidHost, Transform, Vec3, Velocity};
use std::sync::Arc;

/// A piece this far below where its prop was placed has fallen out of the world, in metres.
const LOST_DEPTH: f32 = 500.0;
/// How many pieces each step checks for a body that was removed behind our back.
const ROLL_CALL: usize = 8;
/// A new prop has settled once it is slower than this, in m/s, after falling for this long, in seconds.
const SETTLED_SPEED: f32 = 0.05;
const SETTLING_TIME: f64 = 0.04;

impl Breakables {
    pub fn spawn(&mut self, host: &mut dyn RigidHost, def: &PropDef) -> Result<PropId> {
        def.validate()?;
        let (continuum, intact) = self.shared_by(def);
        let (armed, piece_count, breaks, next_serial) = Default::default();
        let prop =
            self.props.insert(Prop { def: def.clone(), continuum, intact, armed, piece_count, breaks, next_serial });
        self.place(host, prop).inspect_err(|_| drop(self.props.remove(prop)))?;
        Ok(prop)
    }

    /// Puts a prop back as it was spawned.
    pub fn restore(&mut self, host: &mut dyn RigidHost, prop: PropId) -> Result<()> {
        self.props.get(prop)?;
        self.discard_pieces(host, |owner| owner == prop);
        self.lost.retain(|&lost| lost != prop);
        self.place(host, prop)
    }

    pub fn remove(&mut self, host: &mut dyn RigidHost, props: &[PropId]) -> Result<()> {
        props.iter().try_for_each(|&prop| self.props.get(prop).map(drop))?;
        let mut props = props.to_vec();
        props.sort_unstable();
        props.dedup();
        self.discard_pieces(host, |owner| props.binary_search(&owner).is_ok());
        self.lost.retain(|lost| props.binary_search(lost).is_err());
        props.into_iter().try_for_each(|prop| self.props.remove(prop).map(drop))?;
        let in_use: Vec<_> = self.props.iter().map(|(_, prop)| Arc::as_ptr(&prop.continuum)).collect();
        self.shared.retain(|(continuum, _)| in_use.contains(&Arc::as_ptr(continuum)));
        Ok(())
    }

    fn shared_by(&mut self, def: &PropDef) -> (Arc<Continuum>, Arc<Fragment>) {
        let anchors = placing::anchors(def);
        let fits = |continuum: &Continuum| Arc::ptr_eq(&continuum.asset, &def.asset) && continuum.anchors == anchors;
        let known = self.shared.iter().rposition(|(continuum, _)| fits(continuum));
        if known.is_none() {
            let intact = Fragment::of_asset(&def.asset, &anchors);
            self.shared.push((Arc::new(Continuum::new(def.asset.clone(), anchors)), Arc::new(intact)));
        }
        self.shared[known.unwrap_or(self.shared.len() - 1)].clone()
    }

    fn place(&mut self, host: &mut dyn RigidHost, id: PropId) -> Result<()> {
        let prop = &mut self.props[id];
        (prop.armed, prop.breaks, prop.next_serial) = (prop.def.arm_after == 0.0, 0, 0);
        let (transform, velocity) = (placing::lifted(host, &prop.def), prop.def.velocity);
        let data = PieceData::new(id, prop.intact.clone(), self.time);
        let body = self.body_def(&data, transform, velocity).map(|def| host.add_body(&def)).transpose()?;
        let piece = self.insert_piece(PieceData { body, ..data });
        self.unarmed.push(piece);
        Ok(())
    }

    /// Adds a part of something broken. One that is too small for a body, or that the host refuses, is debris.
    pub(super) fn add_part(
        &mut self,
        host: &mut dyn RigidHost,
        data: PieceData,
        inherited: Option<BodyId>,
        transform: Transform,
        velocity: Velocity,
    ) -> PieceId {
        let is_speck = data.state == PieceState::Free && data.fragment.size() < self.budgets.debris_size;
        let def = if is_speck { None } else { self.body_def(&data, transform, velocity) };
        let body = def.and_then(|def| embody(host, inherited, def).ok());
        if let (None, Some(unused)) = (body, inherited) {
            host.remove_body(unused).ok();
        }
        let piece = self.insert_piece(PieceData { body, ..data });
        if body.is_none() {
            self.make_debris(piece, transform, velocity);
        }
        piece
    }

    fn body_def(&self, data: &PieceData, transform: Transform, velocity: Velocity) -> Option<BodyDef> {
        let (prop, shape) = (&self.props[data.prop].def, data.fragment.collider()?);
        let def = if data.state == PieceState::Held {
            BodyDef::fixed(shape)
        } else {
            BodyDef::new(shape).with_velocity(velocity)
        };
        let def = def
            .with_transform(transform)
            .with_material(data.fragment.material())
            .with_mass_properties(data.fragment.mass);
        Some(def.with_groups(prop.groups).with_user_data(prop.user_data).with_reports_contacts(true))
    }

    fn insert_piece(&mut self, mut data: PieceData) -> PieceId {
        let body = data.body;
        data.serial = self.props[data.prop].take_serial();
        self.props[data.prop].piece_count += 1;
        self.census.count(&data, 1);
        let piece = self.pieces.insert(data);
        self.events.push(Event::PieceAdded(piece));
        if let Some(body) = body {
            if self.piece_of_body.len() <= body.index() {
                self.piece_of_body.resize(body.index() + 1, None);
            }
            self.piece_of_body[body.index()] = Some(piece);
        }
        piece
    }

    /// Forgets a piece, leaving its body and its links to the caller.
    pub(super) fn forget_piece(&mut self, piece: PieceId) -> Option<PieceData> {
        let data = self.pieces.remove(piece).ok()?;
        self.props[data.prop].piece_count -= 1;
        self.census.count(&data, -1);
        self.debris.remove(piece);
        self.events.push(Event::PieceRemoved(piece));
        Some(data)
    }

    /// Removes a piece with its body, and lets go of whatever it held.
    pub(super) fn discard_piece(&mut self, host: &mut dyn RigidHost, piece: PieceId) {
        self.stiffen(host, piece);
        self.disturb_frozen_around(host, piece);
        let Some(data) = self.forget_piece(piece) else { return };
        self.sever(data.fragment.assembly.ties.iter().filter_map(|tie| tie.link));
        // The host may have lost the body already.
        data.body.map(|body| host.remove_body(body));
    }

    fn discard_pieces(&mut self, host: &mut dyn RigidHost, of_prop: impl Fn(PropId) -> bool) {
        let pieces: Vec<_> = self.pieces.iter().filter(|(_, data)| of_prop(data.prop)).map(|(id, _)| id).collect();
        pieces.into_iter().for_each(|piece| self.discard_piece(host, piece));
    }

    /// Notes what moved, and lets go of pieces that have left the world.
    pub(super) fn follow_bodies(&mut self, host: &mut dyn RigidHost) {
        self.moved.clear();
        host.moved_bodies(&mut self.moved);
        let down = host.gravity().normalize_or_zero();
        // Enough that even a large world is gone through in a second or two.
        for _ in 0..(ROLL_CALL + self.moved.len() / 64).min(self.pieces.slot_count()) {
            self.roll_call = (self.roll_call + 1) % self.pieces.slot_count();
            let Some(piece) = self.pieces.handle_at(self.roll_call) else { continue };
            let prop = self.pieces[piece].prop;
            let depth = |place: Vec3| (place - self.props[prop].def.transform.position).dot(down);
            if !self.piece(host, piece).is_ok_and(|piece| depth(piece.transform.position) < LOST_DEPTH) {
                self.discard_piece(host, piece);
                if self.props[prop].piece_count == 0 {
                    self.lost.push(prop);
                    self.events.push(Event::PropLost(prop));
                }
            }
        }
    }

    pub(super) fn arm_settled(&mut self, host: &dyn RigidHost) {
        let mut unarmed = std::mem::take(&mut self.unarmed);
        unarmed.retain(|&piece| {
            let Ok(data) = self.pieces.get(piece) else { return false };
            let (prop, age) = (&mut self.props[data.prop], self.time - data.born);
            let is_still = data.body.and_then(|body| host.state(body).ok()).is_some_and(|state| {
                let speed = |v: Velocity| v.linear.length() + v.angular.length() * data.fragment.size();
                speed(state.velocity).max(speed(state.velocity_before)) < SETTLED_SPEED
            });
            prop.armed |= age >= f64::from(prop.def.arm_after) || is_still && age > SETTLING_TIME;
            let armed = prop.armed;
            if armed {
                self.check_own_weight(piece);
            }
            !armed
        });
        self.unarmed = unarmed;
    }
}

/// Makes a new body, or makes over the one that is inherited.
fn embody(host: &mut dyn RigidHost, inherited: Option<BodyId>, def: BodyDef) -> Result<BodyId> {
    let Some(body) = inherited else { return host.add_body(&def) };
    let mass = def.mass_properties();
    host.set_shape(body, def.shape, mass)?;
    host.set_motion(body, def.motion)?;
    if def.motion == Motion::Dynamic {
        host.set_velocity(body, def.velocity)?;
    }
    Ok(body)
}
