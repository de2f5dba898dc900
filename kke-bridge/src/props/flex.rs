//! Slender props that turn deformable while a load visibly bends them.
//!
//! The rigid body stays, meeting nothing and following the deformable's frame, so that its handle outlasts the
//! flexing. Its joints go to a [`Harness`] meanwhile.

use super::loads::LoadQueue;
use super::store::{PieceData, Store};
use crate::coupling::Harness;
use crate::{Event, PieceId, PieceState};
use kke_core::{Error, Groups, JointLoad, JointModel, Limit, Motion, Result, RigidHost, SoftBodyId, Vec3, Velocity};
use kke_fem::{Embedding, ShapeId, SoftBody, SoftBodyDef, SoftWorld};
use kke_fracture::damage::{Fragment, Load};
use std::sync::Arc;

/// A deflection is visible from this share of the prop's length.
const VISIBLE: f32 = 0.005;
/// A prop is rigid again once it has stayed under this share of a visible deflection for this many seconds.
const STRAIGHT: (f32, f64) = (0.4, 0.4);
/// It starts straight under a load that it was found to hold, and swings up to twice as far for this many seconds.
const FIRST_SWINGS: f64 = 1.0;

/// The least deflection that can be seen, in metres.
pub(crate) fn visible_deflection(fragment: &Fragment) -> f32 {
    VISIBLE * fragment.size()
}

/// Keeps a piece rigid if `load` is on it and is of no joint that a harness could take, as that of a wheel is not.
/// One that has been given a joint while it flexes stops, and may start again. `models` is a buffer.
pub(crate) fn note_joint(data: &mut PieceData, host: &dyn RigidHost, load: &JointLoad, models: &mut Vec<JointModel>) {
    let Some(body) = data.body.filter(|_| data.is_flexing || data.can_flex()) else { return };
    models.clear();
    host.joint_models(body, models);
    let joins = |model: &JointModel| load.bodies.iter().all(|&end| model.second == end || model.first == Some(end));
    data.stays_rigid |= data.is_flexing || !models.iter().any(joins);
}

/// A piece that is a deformable for now.
#[derive(Clone, Debug)]
pub(crate) struct FlexingPiece {
    pub piece: PieceId,
    pub soft: SoftBodyId,
    pub embedding: Arc<Embedding>,
    pub velocity: Velocity,
    /// When it was last seen bent, in seconds of simulated time.
    pub bent_at: f64,
    pub has_moved: bool,
    /// When it began to flex, likewise.
    pub started_at: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Flexing {
    pub pieces: Vec<FlexingPiece>,
    /// The pieces that start to flex at the end of this step.
    pub requested: Vec<PieceId>,
    /// Of those that have joints.
    pub harnesses: Vec<Harness>,
    /// Deformables that have stood for pieces, and the mirrors of their lugs, which are yet to be removed.
    pub retired: Vec<SoftBodyId>,
    pub retired_lugs: Vec<ShapeId>,
    /// Whether the budget of awake deformables has room for one more.
    pub has_room: bool,
}

impl Flexing {
    /// Whether a piece could start to flex now.
    pub fn can_start(&self, data: &PieceData) -> bool {
        self.has_room && data.can_flex()
    }

    /// Follows what flexes, ends that which is straight or has snapped, and starts what was requested.
    pub fn step(
        &mut self,
        store: &mut Store,
        host: &mut dyn RigidHost,
        soft: &mut SoftWorld,
        queue: &mut LoadQueue,
        most_awake: usize,
    ) {
        for index in (0..self.pieces.len()).rev() {
            if self.pieces[index].follow(store, host, soft, queue) != Ok(true) {
                self.end(store, host, self.pieces[index].piece);
            }
        }
        for piece in std::mem::take(&mut self.requested) {
            if soft.awake_bodies().len() < most_awake {
                // One that cannot flex stays rigid.
                self.start(store, host, soft, piece).ok();
            } else if most_awake > 0 {
                store.reach_limit(Limit::AwakeDeformables);
            }
        }
        self.remove_retired(soft);
        self.has_room = soft.awake_bodies().len() < most_awake;
    }

    pub fn remove_retired(&mut self, soft: &mut SoftWorld) {
        self.retired.drain(..).for_each(|id| drop(soft.remove_body(id)));
        self.retired_lugs.drain(..).for_each(|id| drop(soft.release_shape(id)));
    }

    /// Makes a piece rigid again, if it is flexing.
    pub fn end(&mut self, store: &mut Store, host: &mut dyn RigidHost, piece: PieceId) {
        let Some(index) = self.pieces.iter().position(|flexing| flexing.piece == piece) else { return };
        let (flexing, groups) = (self.pieces.remove(index), store.prop_of(piece).def.groups);
        let data = &mut store.pieces[piece];
        (data.sustained, data.is_flexing, data.stays_rigid) = (Default::default(), false, false);
        self.retired.push(flexing.soft);
        if let Some(at) = self.harnesses.iter().position(|harness| harness.soft == flexing.soft) {
            self.retired_lugs.extend(self.harnesses.remove(at).release(host));
        }
        store.events.push(Event::PieceReshaped(piece));
        // A body that the host has lost is noticed by the check for lost pieces.
        let Some(body) = data.body.filter(|&body| host.set_groups(body, groups).is_ok()) else { return };
        if data.state == PieceState::Free {
            host.set_motion(body, Motion::Dynamic).and_then(|()| host.set_velocity(body, flexing.velocity)).ok();
        }
    }

    pub fn piece_of(&self, soft: SoftBodyId) -> Option<PieceId> {
        self.pieces.iter().find(|flexing| flexing.soft == soft).map(|flexing| flexing.piece)
    }

    /// The pieces whose vertices the last step moved.
    pub fn moved(&self) -> impl Iterator<Item = PieceId> {
        self.pieces.iter().filter(|flexing| flexing.has_moved).map(|flexing| flexing.piece)
    }

    /// Bends the vertices of a piece's mesh as the piece is bent, within its frame.
    pub fn deform(&self, soft: &SoftWorld, piece: PieceId, positions: &mut [Vec3], normals: &mut [Vec3]) -> Result<()> {
        let Some(flexing) = self.pieces.iter().find(|flexing| flexing.piece == piece) else { return Ok(()) };
        let deformable = soft.body(flexing.soft)?;
        deformable.deform(&flexing.embedding, positions, normals)?;
        let frame = deformable.transform();
        positions.iter_mut().for_each(|position| *position = frame.local_point(*position));
        normals.iter_mut().for_each(|normal| *normal = frame.local_vector(*normal));
        Ok(())
    }

    fn start(
        &mut self,
        store: &mut Store,
        host: &mut dyn RigidHost,
        soft: &mut SoftWorld,
        piece: PieceId,
    ) -> Result<()> {
        const UNFIT: Error = Error::Invalid { what: "the piece", reason: "it cannot flex" };
        let data = store.pieces.get(piece)?;
        let (prop, body) = (&store.props[data.prop], data.body.filter(|_| !data.is_flexing).ok_or(UNFIT)?);
        let (asset, state) = (prop.model.soft_asset().ok_or(UNFIT)?, host.state(body)?);
        let embedding = prop.model.embedding(&data.fragment).ok_or(UNFIT)?.clone();
        let (velocity, groups) = (state.velocity, prop.def.groups);
        let def = SoftBodyDef::new(asset).with_transform(state.transform).with_velocity(velocity).with_breakable(false);
        let id = soft.add_body(&def.with_groups(groups).with_user_data(prop.def.user_data))?;
        let mut harness = Harness::new(body, id);
        let started = harness.fit(host, soft, &self.harnesses).and_then(|()| host.set_groups(body, Groups::NONE));
        if let Err(error) = started {
            self.retired.push(id);
            self.retired_lugs.extend(harness.release(host));
            store.pieces[piece].stays_rigid = true;
            return Err(error);
        }
        self.harnesses.extend((!harness.lugs.is_empty()).then_some(harness));
        let (data, time) = (&mut store.pieces[piece], store.time);
        data.is_flexing = true;
        store.events.push(Event::PieceReshaped(piece));
        let flexing =
            FlexingPiece { piece, soft: id, embedding, velocity, bent_at: time, has_moved: true, started_at: time };
        self.pieces.push(flexing);
        if data.state == PieceState::Free {
            host.set_motion(body, Motion::Kinematic)?;
            host.set_velocity(body, Velocity::ZERO)?;
        }
        Ok(())
    }
}

impl FlexingPiece {
    /// Returns whether it goes on flexing.
    fn follow(
        &mut self,
        store: &mut Store,
        host: &mut dyn RigidHost,
        soft: &SoftWorld,
        queue: &mut LoadQueue,
    ) -> Result<bool> {
        let (deformable, data) = (soft.body(self.soft)?, &store.pieces[self.piece]);
        self.has_moved = !soft.is_asleep(self.soft)?;
        if deformable.deflection() > STRAIGHT.0 * visible_deflection(&data.fragment) {
            self.bent_at = store.time;
        }
        if self.has_moved {
            self.velocity = deformable.velocity();
            if let (PieceState::Free, Some(body)) = (data.state, data.body) {
                host.set_transform(body, deformable.transform())?;
                store.moved.push(body);
            }
            let is_vulnerable = !store.props[data.prop].def.invulnerable;
            let overshoot = if store.time - self.started_at < FIRST_SWINGS { 2.0 } else { 1.0 };
            if let Some(snap) =
                snap(deformable, overshoot * data.fragment.material().strength).filter(|_| is_vulnerable)
            {
                queue.push(self.piece, snap);
            }
        }
        Ok(store.time - self.bent_at < STRAIGHT.1 && !data.stays_rigid)
    }
}

/// The crack that the stress in a deformable would open, if it is over the strength.
fn snap(deformable: &SoftBody, strength: f32) -> Option<Load> {
    // The largest principal stress is under the sum of the magnitudes, which is far cheaper.
    let stresses = deformable.stresses().enumerate().take_while(|_| strength.is_finite());
    let high = stresses.filter(|(_, stress)| (stress.normal.abs() + stress.shear.abs()).element_sum() > strength);
    let (tet, stress) = high.max_by(|a, b| a.1.tension().total_cmp(&b.1.tension()))?;
    let mesh = deformable.asset().mesh();
    let point = mesh.tets()[tet].iter().map(|&vertex| mesh.positions()[vertex as usize]).sum::<Vec3>() / 4.0;
    (stress.tension() > strength).then(|| Load::Snap { point, normal: stress.tension_direction() })
}
