//! Adding, finding and forgetting pieces, with the counts and the events that go with that.

use super::debris::DebrisField;
use super::markers::Markers;
use super::piece::{Piece, PieceData, PieceState};
use super::prop::{Prop, PropDamage};
use crate::{Budgets, Event, PieceId, PropId};
use kke_core::{Aabb, Arena, BodyDef, BodyId, Limit, Motion, Result, RigidHost, StateHash, Transform, Vec3, Velocity};

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub props: Arena<PropId, Prop>,
    pub pieces: Arena<PieceId, PieceData>,
    pub debris: DebrisField,
    pub markers: Markers,
    pub budgets: Budgets,
    pub limits_reached: Vec<Limit>,
    /// What has happened since the last step ended.
    pub events: Vec<Event>,
    /// The bodies that the last step moved.
    pub moved: Vec<BodyId>,
    /// Places where something that frozen pieces may have lain on has gone.
    pub disturbed: Vec<Aabb>,
    /// Simulated seconds.
    pub time: f64,
    /// By the index of the host's body.
    pub piece_of_body: Vec<Option<PieceId>>,
    /// How many pieces count against the rubble budget, and how many are frozen and held.
    pub loose: usize,
    pub frozen: usize,
    pub held: usize,
}

/// Finding.
impl Store {
    /// The piece that a body of the host stands for.
    pub fn piece_of(&self, body: BodyId) -> Option<PieceId> {
        let piece = (*self.piece_of_body.get(body.index())?)?;
        (self.pieces.get(piece).ok()?.body == Some(body)).then_some(piece)
    }

    pub fn prop_of(&self, piece: PieceId) -> &Prop {
        &self.props[self.pieces[piece].prop]
    }

    pub fn pieces_of(&self, prop: PropId) -> Result<impl Iterator<Item = (PieceId, &PieceData)> + Clone> {
        Ok(self.props.get(prop)?.pieces.iter().map(|&piece| (piece, &self.pieces[piece])))
    }

    pub fn damage_of(&self, prop: PropId) -> Result<PropDamage> {
        let (pieces, prop) = (self.pieces_of(prop)?, &self.props[prop]);
        let most = |of: fn(&PieceData) -> f32| pieces.clone().map(|(_, data)| of(data)).fold(0.0, f32::max);
        let intact_share = (most(PieceData::mass) / prop.intact.mass_properties().mass).min(1.0);
        Ok(PropDamage { intact_share, pieces: prop.pieces.len(), breaks: prop.breaks, dent: most(|data| data.dent) })
    }

    pub fn view<'a>(&'a self, host: &dyn RigidHost, id: PieceId) -> Result<Piece<'a>> {
        let data = self.pieces.get(id)?;
        let transform = match data.body {
            Some(body) => host.state(body)?.transform,
            None => self.debris.transform(id, data.center()),
        };
        Ok(Piece { id, data, transform, user_data: self.props[data.prop].def.user_data })
    }

    /// Where a piece's body is; `None` for debris, and if the host has lost the body.
    pub fn frame(&self, host: &dyn RigidHost, piece: PieceId) -> Option<Transform> {
        Some(host.state(self.pieces.get(piece).ok()?.body?).ok()?.transform)
    }

    /// The pieces whose bodies' bounds touch `bounds`, in the order of their handles.
    pub fn pieces_in(&self, host: &dyn RigidHost, bounds: &Aabb) -> Vec<PieceId> {
        let mut bodies = Vec::new();
        host.query_bounds(bounds, &mut bodies);
        let mut pieces: Vec<_> = bodies.into_iter().filter_map(|body| self.piece_of(body.rigid()?)).collect();
        pieces.sort_unstable();
        pieces
    }

    /// The bounds of a piece that has a body, in world space.
    pub fn bounds_of(&self, host: &dyn RigidHost, piece: PieceId) -> Option<Aabb> {
        self.frame(host, piece).map(|frame| self.pieces[piece].fragment.bounds().transformed(&frame))
    }

    /// A piece and those that it could be pushed into.
    pub fn neighbours(&self, host: &dyn RigidHost, piece: PieceId) -> Vec<PieceId> {
        const REACH: f32 = 0.05;
        self.bounds_of(host, piece).map_or_else(Vec::new, |bounds| self.pieces_in(host, &bounds.grown(REACH)))
    }

    /// Whether a piece is a whole prop that has lost its place in a structure. Only that renumbers one without a break.
    pub fn has_fallen(&self, piece: PieceId) -> bool {
        self.pieces[piece].serial != 0 && self.prop_of(piece).breaks == 0
    }

    /// Whether there is over twice as much loose rubble as the budget allows, and 1,000 pieces more.
    pub fn is_swamped(&self) -> bool {
        self.loose > self.budgets.rubble.saturating_mul(2).saturating_add(1000)
    }

    /// The pieces that the last step moved.
    pub fn moved_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.moved.iter().filter_map(|&body| self.piece_of(body)).chain(self.debris.moved())
    }

    pub fn hash(&self, hash: &mut StateHash) {
        for (piece, data) in self.pieces.iter() {
            hash.bits(piece.to_bits());
            hash.word(data.graph().bonds.len() as u32);
            hash.floats(&[data.mass()]);
        }
        hash.floats(bytemuck::cast_slice(self.debris.particles()));
    }
}

/// Adding and forgetting.
impl Store {
    /// Adds a whole prop's one piece. Fails if the host refuses its body.
    pub fn add_whole(
        &mut self,
        host: &mut dyn RigidHost,
        prop: PropId,
        transform: Transform,
        asleep: bool,
    ) -> Result<PieceId> {
        let Prop { intact, def, .. } = &self.props[prop];
        let data = PieceData::new(prop, intact.clone(), self.time);
        let body = self
            .body_def(&data, transform, def.velocity)
            .map(|def| host.add_body(&def.with_asleep(asleep)))
            .transpose()?;
        Ok(self.insert(PieceData { body, ..data }))
    }

    /// Adds a part of something broken. One that is too small for a body, or that the host refuses, is debris, and so
    /// is one that comes as debris.
    pub fn add_part(
        &mut self,
        host: &mut dyn RigidHost,
        data: PieceData,
        inherited: Option<BodyId>,
        transform: Transform,
        velocity: Velocity,
    ) -> PieceId {
        // A flake that is long enough may still be too thin for a rigid engine to hold up.
        let (side, volume) = (0.25 * self.budgets.debris_size, data.mass() / data.fragment.material().density);
        let is_tiny = data.fragment.size() < self.budgets.debris_size || volume < side * side * side;
        let is_small = data.state == PieceState::Free && is_tiny;
        let is_speck = is_small || data.state == PieceState::Debris;
        let def = if is_speck { None } else { self.body_def(&data, transform, velocity) };
        let drag = if host.gravity() == Vec3::ZERO { 0.0 } else { air_drag(&data) };
        let def = def.map(|def| def.with_linear_damping(drag).with_angular_damping(drag));
        let body = def.and_then(|def| add_or_reuse_body(host, inherited, def).ok());
        if let (None, Some(unused)) = (body, inherited) {
            host.remove_body(unused).ok();
        }
        let piece = self.insert(PieceData { body, ..data });
        if body.is_none() {
            self.make_debris(piece, transform, velocity);
        }
        piece
    }

    /// Forgets a piece, leaving its body and its connections to the caller.
    pub fn forget(&mut self, piece: PieceId) -> Option<PieceData> {
        self.pieces.contains(piece).then(|| self.count(piece, -1))?;
        let data = self.pieces.remove(piece).ok()?;
        let siblings = &mut self.props[data.prop].pieces;
        siblings.binary_search_by_key(&piece.index(), |other| other.index()).map(|at| siblings.remove(at)).ok();
        self.markers.remove_all_on(piece);
        self.debris.remove(piece);
        self.events.push(Event::PieceRemoved(piece));
        Some(data)
    }

    /// Enters a piece into the counts, and its body into the table of bodies.
    pub fn index(&mut self, piece: PieceId, body: Option<BodyId>) {
        self.count(piece, 1);
        let siblings = &mut self.props[self.pieces[piece].prop].pieces;
        siblings.insert(siblings.partition_point(|other| other.index() < piece.index()), piece);
        if let Some(body) = body {
            if self.piece_of_body.len() <= body.index() {
                self.piece_of_body.resize(body.index() + 1, None);
            }
            self.piece_of_body[body.index()] = Some(piece);
        }
    }

    pub fn reserve(&mut self, pieces: usize) {
        self.pieces.reserve(pieces);
        self.piece_of_body.reserve(pieces);
        self.moved.reserve(pieces);
        self.events.reserve(pieces);
        self.debris.reserve(pieces.min(self.budgets.debris));
    }

    fn insert(&mut self, mut data: PieceData) -> PieceId {
        data.serial = self.props[data.prop].take_serial();
        data.number = data.serial;
        let piece = self.pieces.insert(data);
        self.index(piece, self.pieces[piece].body);
        self.events.push(Event::PieceAdded(piece));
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
            .with_mass_properties(data.fragment.mass_properties());
        Some(def.with_groups(prop.groups).with_user_data(prop.user_data).with_reports_contacts(true))
    }

    fn count(&mut self, piece: PieceId, change: isize) {
        let data = &self.pieces[piece];
        match data.state {
            _ if data.is_loose_rubble() => self.loose = self.loose.saturating_add_signed(change),
            PieceState::Frozen => self.frozen = self.frozen.saturating_add_signed(change),
            PieceState::Held => self.held = self.held.saturating_add_signed(change),
            _ => {}
        }
    }
}

/// Changing.
impl Store {
    pub fn set_state(&mut self, piece: PieceId, state: PieceState) {
        self.count(piece, -1);
        self.pieces[piece].state = state;
        self.count(piece, 1);
    }

    /// Makes a held or frozen piece dynamic.
    pub fn set_free(&mut self, host: &mut dyn RigidHost, piece: PieceId) {
        self.disturb_frozen_around(host, piece);
        self.set_state(piece, PieceState::Free);
        // A body that the host has lost is noticed by the check for lost pieces.
        self.pieces[piece].body.map(|body| host.set_motion(body, Motion::Dynamic));
    }

    /// Makes a particle of a piece that has no body.
    pub fn make_debris(&mut self, piece: PieceId, transform: Transform, velocity: Velocity) {
        self.set_state(piece, PieceState::Debris);
        self.debris.launch(piece, &self.pieces[piece].fragment, transform, velocity, self.budgets.debris_lifetime);
        self.events.push(Event::PieceRetired(piece));
    }

    /// Notes that a static piece is about to go, so that nothing stays frozen on top of where it was.
    pub fn disturb_frozen_around(&mut self, host: &dyn RigidHost, piece: PieceId) {
        let is_static = self.pieces.get(piece).is_ok_and(|data| data.state != PieceState::Free);
        if is_static && self.frozen > 0 {
            self.disturbed.extend(self.bounds_of(host, piece).map(|bounds| bounds.grown(0.02)));
        }
    }

    /// Gives a piece a new serial, after a change that other worlds repeat.
    pub fn renumber(&mut self, piece: PieceId) {
        let data = &mut self.pieces[piece];
        data.serial = self.props[data.prop].take_serial();
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.props.iter_mut().for_each(|(_, prop)| prop.def.transform.position -= offset);
        self.budgets.viewer = self.budgets.viewer.map(|viewer| viewer - offset);
        self.disturbed.iter_mut().for_each(|bounds| *bounds = Aabb::new(bounds.min - offset, bounds.max - offset));
        self.pieces.iter_mut().flat_map(|(_, data)| &mut data.resting).for_each(|load| load.point -= offset);
        self.debris.shift(-offset);
    }

    pub fn reach_limit(&mut self, limit: Limit) {
        if !self.limits_reached.contains(&limit) {
            self.limits_reached.push(limit);
        }
    }
}

/// The rate at which air slows a piece, in 1/s. Without it a splinter that is squeezed out of a break flies for a kilometre.
fn air_drag(data: &PieceData) -> f32 {
    /// Half the density of air, times a usual speed of 5 m/s.
    const PRESSURE_PER_SPEED: f32 = 3.0;
    let size = data.fragment.bounds().size();
    // A convex thing shows a quarter of its surface on average (Cauchy), and a piece has about half that of its box.
    let area = 0.25 * (size.x * size.y + size.y * size.z + size.z * size.x);
    let drag = PRESSURE_PER_SPEED * area / data.mass();
    // Heavy pieces keep their momentum exactly.
    if drag < 0.1 { 0.0 } else { drag.min(1.0) }
}

fn add_or_reuse_body(host: &mut dyn RigidHost, inherited: Option<BodyId>, def: BodyDef) -> Result<BodyId> {
    let Some(body) = inherited else { return host.add_body(&def) };
    let mass = def.mass_properties();
    host.set_shape(body, def.shape, mass)?;
    host.set_motion(body, def.motion)?;
    if def.motion == Motion::Dynamic {
        host.set_velocity(body, def.velocity)?;
    }
    Ok(body)
}
