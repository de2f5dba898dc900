//! Slender props that turn deformable while a load visibly bends them.
//!
//! The rigid body stays, meeting nothing and following the deformable's frame, so that its handle and
//! its joints outlast the flexing.

use super::load::Load;
use super::trial::Case;
use super::{Breakables, Fragment, PieceData, PieceId, PieceState};
use crate::Event;
use kke_core::{Error, Groups, Limit, Motion, Result, RigidHost, SoftBodyId, Vec3, Velocity};
use kke_fem::{Embedding, SoftBody, SoftBodyDef, SoftWorld};
use std::sync::Arc;

/// A prop is slender from this length over its least extent.
const SLENDER: f32 = 10.0;
/// A deflection is visible from this share of the prop's length.
const VISIBLE: f32 = 0.005;
/// A prop is rigid again once it has stayed under this share of a visible deflection for this many seconds.
const STRAIGHT: (f32, f64) = (0.4, 0.4);
/// A prop that is dented by more than this share of its length no longer fits its tets.
const MOST_DENTED: f32 = 0.03;

/// A piece that is a deformable for now.
#[derive(Clone, Debug)]
pub(super) struct Flexing {
    pub piece: PieceId,
    pub soft: SoftBodyId,
    embedding: Arc<Embedding>,
    velocity: Velocity,
    /// When it was last seen bent, in seconds of simulated time.
    bent_at: f64,
    has_moved: bool,
}

kke_core::store!(Flexing { piece, soft, embedding, velocity, bent_at, has_moved });

impl Fragment {
    /// The least deflection that can be seen, in metres.
    pub fn visible_deflection(&self) -> f32 {
        VISIBLE * self.size()
    }
}

impl PieceData {
    pub fn can_flex(&self) -> bool {
        let Fragment { bounds, assembly, .. } = &*self.fragment;
        let is_slender = self.fragment.size() > SLENDER * bounds.size().min_element();
        let fits_tets = !self.is_rubble && self.dent < MOST_DENTED * self.fragment.size();
        is_slender && fits_tets && assembly.ties.iter().all(|tie| tie.link.is_none())
    }
}

impl Breakables {
    /// Starts the flexing that was asked for, follows what flexes, and ends it when that is straight or has snapped.
    pub fn flex(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, most_awake: usize) {
        for index in (0..self.flexing.len()).rev() {
            let piece = self.flexing[index].piece;
            if self.follow_flexing(host, soft, index) != Ok(true) {
                self.stiffen(host, piece);
            }
        }
        for piece in std::mem::take(&mut self.asked_to_flex) {
            if soft.awake_bodies().len() < most_awake {
                // One that cannot flex stays rigid.
                self.start_flexing(host, soft, piece).ok();
            } else if most_awake > 0 {
                self.reach_limit(Limit::AwakeDeformables);
            }
        }
        self.drop_stiffened(soft);
    }

    pub fn drop_stiffened(&mut self, soft: &mut SoftWorld) {
        self.stiffened.drain(..).for_each(|id| drop(soft.remove_body(id)));
    }

    fn start_flexing(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, piece: PieceId) -> Result<()> {
        const UNFIT: Error = Error::Invalid { what: "the piece", reason: "it cannot flex" };
        let data = self.pieces.get(piece)?;
        let (prop, body) = (&self.props[data.prop], data.body.filter(|_| !data.is_flexing).ok_or(UNFIT)?);
        let (asset, mesh, state) =
            (prop.continuum.soft_asset().ok_or(UNFIT)?, data.fragment.fine_mesh(), host.state(body)?);
        let embedding = Arc::new(Embedding::new(asset, mesh.positions(), mesh.normals())?);
        host.set_groups(body, Groups::NONE)?;
        if data.state == PieceState::Free {
            host.set_motion(body, Motion::Kinematic)?;
            host.set_velocity(body, Velocity::ZERO)?;
        }
        let def =
            SoftBodyDef::new(asset).with_transform(state.transform).with_velocity(state.velocity).with_breakable(false);
        let soft = soft.add_body(&def.with_groups(prop.def.groups).with_user_data(prop.def.user_data))?;
        self.pieces[piece].is_flexing = true;
        self.events.push(Event::PieceReshaped(piece));
        self.flexing.push(Flexing {
            piece,
            soft,
            embedding,
            velocity: state.velocity,
            bent_at: self.time,
            has_moved: true,
        });
        Ok(())
    }

    /// Returns whether it goes on flexing.
    fn follow_flexing(&mut self, host: &mut dyn RigidHost, soft: &SoftWorld, index: usize) -> Result<bool> {
        let flexing = &mut self.flexing[index];
        let (deformable, data) = (soft.body(flexing.soft)?, &self.pieces[flexing.piece]);
        flexing.has_moved = !soft.is_asleep(flexing.soft)?;
        if deformable.deflection() > STRAIGHT.0 * data.fragment.visible_deflection() {
            flexing.bent_at = self.time;
        }
        if flexing.has_moved {
            flexing.velocity = deformable.velocity();
            if let (PieceState::Free, Some(body)) = (data.state, data.body) {
                host.set_transform(body, deformable.transform())?;
                self.moved.push(body);
            }
            if let Some(snap) =
                snap(deformable, data.fragment.material().strength).filter(|_| !self.props[data.prop].def.invulnerable)
            {
                self.docket.push(Case::new(flexing.piece, snap));
            }
        }
        Ok(self.time - flexing.bent_at < STRAIGHT.1)
    }

    /// Makes a piece rigid again, if it is flexing.
    pub(super) fn stiffen(&mut self, host: &mut dyn RigidHost, piece: PieceId) {
        let Some(index) = self.flexing.iter().position(|flexing| flexing.piece == piece) else { return };
        let (flexing, data) = (self.flexing.remove(index), &mut self.pieces[piece]);
        (data.bearing, data.is_flexing) = (Default::default(), false);
        self.stiffened.push(flexing.soft);
        self.events.push(Event::PieceReshaped(piece));
        // A body that the host has lost is noticed by the roll call.
        let Some(body) = data.body.filter(|&body| host.set_groups(body, self.props[data.prop].def.groups).is_ok())
        else {
            return;
        };
        if data.state == PieceState::Free {
            host.set_motion(body, Motion::Dynamic).and_then(|()| host.set_velocity(body, flexing.velocity)).ok();
        }
    }

    pub fn piece_of_soft(&self, soft: SoftBodyId) -> Option<PieceId> {
        self.flexing.iter().find(|flexing| flexing.soft == soft).map(|flexing| flexing.piece)
    }

    pub fn flexed_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.flexing.iter().filter(|flexing| flexing.has_moved).map(|flexing| flexing.piece)
    }

    pub fn flexed_mesh(
        &self,
        soft: &SoftWorld,
        piece: PieceId,
        positions: &mut Vec<Vec3>,
        normals: &mut Vec<Vec3>,
    ) -> Result<()> {
        let mesh = self.pieces.get(piece)?.mesh();
        mesh.positions().clone_into(positions);
        mesh.normals().clone_into(normals);
        let Some(flexing) = self.flexing.iter().find(|flexing| flexing.piece == piece) else { return Ok(()) };
        let deformable = soft.body(flexing.soft)?;
        deformable.deform(&flexing.embedding, positions, normals)?;
        let frame = deformable.transform();
        positions.iter_mut().for_each(|position| *position = frame.local_point(*position));
        normals.iter_mut().for_each(|normal| *normal = frame.local_vector(*normal));
        Ok(())
    }
}

/// The crack that the stress in a deformable would open, if it is over the strength.
fn snap(deformable: &SoftBody, strength: f32) -> Option<Load> {
    // The largest principal stress is under the sum of the magnitudes, which is far cheaper.
    let stresses = deformable.stresses().enumerate().take_while(|_| strength.is_finite());
    let suspects = stresses.filter(|(_, stress)| (stress.normal.abs() + stress.shear.abs()).element_sum() > strength);
    let (tet, stress) = suspects.max_by(|a, b| a.1.tension().total_cmp(&b.1.tension()))?;
    let mesh = deformable.asset().mesh();
    let point = mesh.tets()[tet].iter().map(|&vertex| mesh.positions()[vertex as usize]).sum::<Vec3>() / 4.0;
    (stress.tension() > strength).then(|| Load::Snap { point, normal: stress.tension_direction() })
}
