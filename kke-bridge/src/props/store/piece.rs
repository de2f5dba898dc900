//! The parts that props are in.

use super::sustained::{RestingLoad, SustainedLoad};
use crate::{PieceId, PropId};
use kke_core::{Aabb, BodyId, MassProperties, Transform, TriMesh, Vec3};
use kke_fracture::damage::{BondGraph, Fragment};
use kke_fracture::{Chunk, Kind};
use smallvec::SmallVec;
use std::sync::Arc;

/// The state that a piece is in, from the dearest to the cheapest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceState {
    /// A dynamic body, awake or asleep.
    Free,
    /// A static body that anchors or a structure hold.
    Held,
    /// Settled rubble that is a static body until something disturbs it.
    Frozen,
    /// A particle that nothing can touch.
    Debris,
}

#[derive(Clone, Debug)]
pub(crate) struct PieceData {
    pub prop: PropId,
    /// Names it as it is now, within its prop, in every world that has seen the same breaks.
    pub serial: u32,
    /// The serial that it was made with.
    pub number: u32,
    /// Change it with [`set_fragment`](Self::set_fragment).
    pub fragment: Arc<Fragment>,
    /// The force that crushes the fragment, unless it has bonds. Every contact asks, so it is kept at hand.
    pub crushing_force: Option<f32>,
    pub state: PieceState,
    /// `None` for debris.
    pub body: Option<BodyId>,
    /// Whether it came from a break.
    pub is_rubble: bool,
    /// In seconds of simulated time.
    pub born: f64,
    pub sustained: SustainedLoad,
    pub resting: Vec<RestingLoad>,
    /// Whether something has been seen on it that a deformable could not carry, such as a wheel.
    pub stays_rigid: bool,
    /// Joules of damage that each chunk has taken without giving.
    pub wear: SmallVec<[(u32, f32); 1]>,
    pub dent: f32,
    pub is_flexing: bool,
}

impl PieceData {
    pub fn graph(&self) -> &BondGraph {
        self.fragment.graph()
    }

    /// Whether it is a whole prop that is slender and springy, and is rigid now.
    pub fn can_flex(&self) -> bool {
        /// The least length over the least extent.
        const SLENDER: f32 = 10.0;
        let fragment = &self.fragment;
        let fits_tets = !self.is_rubble && fragment.asset().is_some();
        // Metal is stiff until it yields.
        let is_springy = || fragment.material().yield_stress >= fragment.material().strength && !self.stays_rigid;
        fits_tets
            && !self.is_flexing
            && fragment.size() > SLENDER * fragment.bounds().size().min_element()
            && is_springy()
            && self.graph().external.iter().all(|bond| bond.is_anchor())
    }

    /// Whether it counts against the rubble budget.
    pub fn is_loose_rubble(&self) -> bool {
        self.is_rubble && self.state == PieceState::Free
    }

    /// Whether it is a single loose chunk of something broken.
    pub fn is_shard(&self) -> bool {
        self.is_rubble && self.state != PieceState::Held && self.crushing_force.is_some()
    }

    pub fn set_fragment(&mut self, fragment: Arc<Fragment>) {
        (self.crushing_force, self.fragment) = (crushing_force(&fragment), fragment);
    }

    pub fn mass(&self) -> f32 {
        self.fragment.mass_properties().mass
    }

    /// Its centre of mass, in its own frame.
    pub fn center(&self) -> Vec3 {
        self.fragment.mass_properties().center
    }

    /// What it is made of at a point of its own frame.
    pub fn kind_at(&self, point: Vec3) -> Kind {
        self.fragment.chunks()[self.graph().chunk_at(point)].kind()
    }

    pub fn mesh(&self) -> &Arc<TriMesh> {
        if self.is_flexing { self.fragment.fine_mesh() } else { self.fragment.mesh() }
    }

    pub fn new(prop: PropId, fragment: Arc<Fragment>, time: f64) -> Self {
        let state = if fragment.graph().is_held() { PieceState::Held } else { PieceState::Free };
        let (sustained, wear) = Default::default();
        Self {
            prop,
            serial: 0,
            number: 0,
            crushing_force: crushing_force(&fragment),
            fragment,
            state,
            body: None,
            is_rubble: false,
            born: time,
            sustained,
            resting: Vec::new(),
            stays_rigid: false,
            wear,
            dent: 0.0,
            is_flexing: false,
        }
    }
}

fn crushing_force(fragment: &Fragment) -> Option<f32> {
    (!fragment.has_bonds()).then(|| fragment.crushing_force())
}

/// A piece as it is now.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub(crate) id: PieceId,
    pub(crate) data: &'a PieceData,
    pub(crate) transform: Transform,
    pub(crate) user_data: u64,
}

impl<'a> Piece<'a> {
    /// Its handle.
    pub fn id(&self) -> PieceId {
        self.id
    }

    /// The prop that it is, or is part of.
    pub fn prop(&self) -> PropId {
        self.data.prop
    }

    /// Names it within its prop, in every world that has seen the same breaks. The whole prop is 0.
    pub fn number(&self) -> u32 {
        self.data.number
    }

    /// What to draw, in the prop's own space. It stays the same until an [`Event`](crate::Event) says otherwise.
    ///
    /// Pieces that look alike, such as intact instances of an asset, share one allocation.
    pub fn mesh(&self) -> &'a Arc<TriMesh> {
        self.data.mesh()
    }

    /// Where to draw the mesh.
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// The same, ready to upload.
    pub fn pose(&self) -> PiecePose {
        PiecePose::new(self.id.index() as u32, &self.transform)
    }

    /// The state that it is in.
    pub fn state(&self) -> PieceState {
        self.data.state
    }

    /// Its body in the host. Debris has none.
    pub fn body(&self) -> Option<BodyId> {
        self.data.body
    }

    /// Its mass, in the prop's own space.
    pub fn mass_properties(&self) -> MassProperties {
        self.data.fragment.mass_properties()
    }

    /// The bounds of its mesh, in the prop's own space.
    pub fn bounds(&self) -> Aabb {
        self.data.fragment.bounds()
    }

    /// What its heaviest chunk is made of.
    pub fn kind(&self) -> Kind {
        self.data.fragment.main_chunk().kind()
    }

    /// How many chunks it has.
    pub fn chunk_count(&self) -> usize {
        self.data.fragment.chunks().len()
    }

    /// Those chunks, in the prop's own space.
    pub fn chunks(&self) -> &'a [Arc<Chunk>] {
        self.data.fragment.chunks()
    }

    /// The furthest that one hit has dented or bent it, in metres.
    pub fn dent(&self) -> f32 {
        self.data.dent
    }

    /// Its prop's user data.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }
}

/// Where to draw a piece, ready to upload.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PiecePose {
    /// The quaternion, as x, y, z and w.
    pub rotation: [f32; 4],
    /// In metres.
    pub position: [f32; 3],
    /// The piece's [`index`](PieceId::index).
    pub piece: u32,
}

impl PiecePose {
    pub(crate) fn new(piece: u32, transform: &Transform) -> Self {
        Self { rotation: transform.rotation.to_array(), position: transform.position.to_array(), piece }
    }
}
