//! The unchanging geometry of a piece.

use super::bond_graph::BondGraph;
use super::charge::Charge;
use super::stress::{Beam, Network, Sections};
use crate::{Breakable, Chunk, Refine};
use kke_core::{Aabb, Compound, Hull, MassProperties, Material, Shape, Transform, TriMesh, Vec3};
use std::sync::{Arc, OnceLock};

/// Mesh edges along the length of something that bends.
const EDGES_PER_BEND: f32 = 12.0;
/// A shard that is squeezed lies partly on its support, and takes this many times what breaks it across a gap.
const CRUSHING: f32 = 3.0;
/// A knock shakes at most this many times the mass that delivers it. A thing that lands on a corner or an edge meets
/// the floor with a third of its mass or so.
const SHAKEN: f32 = 3.0;
/// A brittle thing is a beam from this length over its least extent.
const SLENDER: f32 = 4.0;

/// Made for each axis when it is first asked for, if the fragment has one there.
type PerAxis<T> = Arc<[OnceLock<Option<Arc<T>>>; 3]>;

/// Bonded chunks that move as one: a whole prop, or a part of a broken one. Blast calls this an actor.
///
/// It never changes, so instances, clones of a world and recordings can share it. What is costly is made when it is
/// first asked for, and is the same whoever asks.
#[derive(Debug)]
pub struct Fragment {
    graph: BondGraph,
    mass: MassProperties,
    bounds: Aabb,
    asset: Option<Arc<Breakable>>,
    /// What it collides as, if a blade has left it convex.
    hull: Option<Arc<Hull>>,
    mesh: OnceLock<Arc<TriMesh>>,
    fine_mesh: OnceLock<Arc<TriMesh>>,
    /// Its network while something holds it.
    held_network: OnceLock<Option<Box<Network>>>,
    /// Its network while nothing does. Instances share it, whatever they have been joined to since.
    free_network: Arc<OnceLock<Option<Box<Network>>>>,
    /// They depend only on the chunks, and are shared likewise.
    sections: PerAxis<Sections>,
    /// The same, for an intact prop that nothing holds. A broken piece is seldom hit often enough to repay their memory.
    free_beams: Option<PerAxis<Beam>>,
    displacement: OnceLock<f32>,
    crushing_force: f32,
    /// The least of its chunks'.
    damping_energy: f32,
}

impl Fragment {
    /// An intact prop. The chunks that reach into one of `anchors`, in the prop's space, are held fast.
    pub fn new(asset: &Arc<Breakable>, anchors: &[Aabb]) -> Self {
        let mut graph =
            BondGraph { chunks: asset.chunks().to_vec(), bonds: asset.bonds().to_vec(), external: Vec::new() };
        graph.anchor(0..asset.chunks().len(), anchors);
        Self::of_asset(asset.clone(), graph)
    }

    pub(crate) fn of_asset(asset: Arc<Breakable>, graph: BondGraph) -> Self {
        Self {
            mesh: asset.mesh().clone().into(),
            asset: Some(asset),
            free_beams: Some(Arc::default()),
            ..Self::of_graph(graph)
        }
    }

    pub(crate) fn of_graph(graph: BondGraph) -> Self {
        let mass = MassProperties::combined(graph.chunks.iter().map(|chunk| chunk.mass_properties()));
        let bounds = graph.chunks.iter().fold(Aabb::EMPTY, |bounds, chunk| bounds.union(&chunk.bounds()));
        let (mesh, fine_mesh, held_network, free_network, sections, displacement) = Default::default();
        let is_breakable_shard = matches!(&graph.chunks[..], [chunk] if chunk.can_recut());
        let crushing_force = if is_breakable_shard { CRUSHING * graph.slab(0).capacity() } else { f32::INFINITY };
        let damping_energy =
            graph.chunks.iter().map(|chunk| chunk.fracture_model().damping_energy).fold(f32::MAX, f32::min);
        Self {
            graph,
            damping_energy,
            mass,
            bounds,
            asset: None,
            hull: None,
            mesh,
            fine_mesh,
            held_network,
            free_network,
            sections,
            free_beams: None,
            displacement,
            crushing_force,
        }
    }

    pub(crate) fn with_hull(self, hull: Option<Arc<Hull>>) -> Self {
        Self { hull, ..self }
    }

    pub(crate) fn hull(&self) -> Option<&Arc<Hull>> {
        self.hull.as_ref()
    }

    /// The same chunks, held differently: `graph` must be a copy of its own.
    #[doc(hidden)]
    pub fn rebonded(&self, graph: BondGraph) -> Self {
        let (asset, mesh, fine_mesh) = (self.asset.clone(), self.mesh.clone(), self.fine_mesh.clone());
        let (hull, sections) = (self.hull.clone(), self.sections.clone());
        let has_same_bonds = graph.bonds.len() == self.graph.bonds.len();
        Self {
            graph,
            asset,
            hull,
            mesh,
            fine_mesh,
            held_network: OnceLock::new(),
            free_network: if has_same_bonds { self.free_network.clone() } else { Arc::default() },
            sections,
            free_beams: self.free_beams.clone(),
            displacement: self.displacement.clone(),
            ..*self
        }
    }

    /// Its chunks, and what holds them.
    pub fn graph(&self) -> &BondGraph {
        &self.graph
    }

    /// At least one.
    pub fn chunks(&self) -> &[Arc<Chunk>] {
        &self.graph.chunks
    }

    /// The asset, for as long as this has all of its chunks as they were baked.
    pub fn asset(&self) -> Option<&Arc<Breakable>> {
        self.asset.as_ref()
    }

    /// The sum over its chunks, in the prop's space.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }

    /// The bounds of its mesh, in the prop's space.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The longest side of its bounds, in metres.
    pub fn size(&self) -> f32 {
        self.bounds.size().max_element()
    }

    /// What to draw.
    pub fn mesh(&self) -> &Arc<TriMesh> {
        self.mesh.get_or_init(|| match self.chunks() {
            [chunk] => chunk.mesh().clone(),
            chunks => {
                let meshes: Vec<&TriMesh> = chunks.iter().map(|chunk| &**chunk.mesh()).collect();
                TriMesh::merged(&meshes).map_or_else(|_| chunks[0].mesh().clone(), Arc::new)
            }
        })
    }

    /// The mesh with edges short enough to show a bend. A plank may have no vertex but its corners.
    pub fn fine_mesh(&self) -> &Arc<TriMesh> {
        self.fine_mesh.get_or_init(|| {
            let refine = self.bend_refinement();
            let refined = self.chunks().iter().map(|chunk| chunk.deformed(&refine, &|_| Vec3::ZERO));
            let merge =
                |chunks: Vec<Chunk>| TriMesh::merged(&chunks.iter().map(|chunk| &**chunk.mesh()).collect::<Vec<_>>());
            refined.collect::<Result<_, _>>().and_then(merge).map_or_else(|_| self.mesh().clone(), Arc::new)
        })
    }

    /// What it collides as; `None` if its chunks were baked not to collide.
    pub fn collider(&self) -> Option<Shape> {
        match (&self.asset, self.chunks()) {
            (Some(asset), _) => Some(asset.collider().clone()),
            _ if self.hull.is_some() => self.hull.clone().map(Shape::Hull),
            (None, [chunk]) if !self.graph.is_held() => chunk.collider(),
            (None, chunks) => {
                let hulls = chunks.iter().flat_map(|chunk| chunk.hulls());
                Compound::new(hulls.map(|hull| (Transform::IDENTITY, Shape::Hull(hull.clone())))).ok().map(Shape::from)
            }
        }
    }

    /// The water that it keeps out, in m³: its material, and the hollows that have not been opened.
    pub fn displacement(&self) -> f32 {
        let of_chunk = |chunk: &Arc<Chunk>| {
            let is_opened = !chunk.is_ductile() || chunk.mesh().slots().contains(&chunk.substance.interior_slot);
            chunk.volume() / if is_opened { 1.0 } else { chunk.solid_share() }
        };
        *self.displacement.get_or_init(|| {
            let of_chunks: f32 = self.chunks().iter().map(of_chunk).sum();
            self.asset.as_ref().map_or(of_chunks, |asset| of_chunks.max(enclosed(asset.mesh(), asset.interior_slot())))
        })
    }

    /// Its heaviest chunk, which stands for it where one material has to.
    pub fn main_chunk(&self) -> &Chunk {
        let heavier =
            |a: &'_ &Arc<Chunk>, b: &'_ &Arc<Chunk>| a.mass_properties().mass.total_cmp(&b.mass_properties().mass);
        self.chunks().iter().max_by(heavier).expect("a fragment has a chunk")
    }

    /// That of its heaviest chunk.
    pub fn material(&self) -> Material {
        *self.main_chunk().material()
    }

    /// Whether it has a bond or a connection that could break.
    pub fn has_bonds(&self) -> bool {
        !self.graph.bonds.is_empty() || self.graph.external.iter().any(|bond| !bond.is_anchor())
    }

    /// Whether a blunt strike of `energy` joules at `speed` m/s is too weak to be worth evaluating.
    pub fn shrugs_off(&self, energy: f32, speed: f32) -> bool {
        energy <= self.damped(energy, speed)
    }

    /// How far a point is outside its hulls, in metres.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.chunks()[self.graph.chunk_at(point)].distance_to(point)
    }

    /// The joules of such a strike that it takes unharmed.
    pub(super) fn damped(&self, energy: f32, speed: f32) -> f32 {
        self.damping_energy * self.mass.mass.min(SHAKEN * 2.0 * energy / (speed * speed))
    }

    /// The force that cracks it if it is a single loose chunk, in N; otherwise infinity.
    pub fn crushing_force(&self) -> f32 {
        self.crushing_force
    }

    /// The change of velocity that a charge would give a point of one of its chunks, if nothing held that.
    pub fn kick(&self, charge: &Charge, chunk: usize, point: Vec3) -> Vec3 {
        let Some(chunk) = self.chunks().get(chunk) else { return Vec3::ZERO };
        let own = chunk.material().density * chunk.thickness();
        // In a solid thing, what lies behind a chunk is pushed with it.
        let is_solid = self.mass.mass > 0.5 * chunk.material().density * self.bounds.size().element_product();
        let behind =
            if is_solid && !chunk.is_plate() { self.mass.mass / charge.area_facing(&self.bounds) } else { 0.0 };
        // The pulse is about as long in the solid as its way from the charge, and pushes no more than that at once.
        charge.kick(point, own.max(behind.min(chunk.material().density * point.distance(charge.center))))
    }

    /// Whether it is a single piece of wood.
    pub(super) fn is_board(&self) -> bool {
        self.chunks().iter().all(|chunk| chunk.grain().is_some() && chunk.cluster() == self.chunks()[0].cluster())
    }

    /// It as a beam along an axis, unless it is held by anything but `anchors`.
    pub(super) fn beam(&self, axis: usize, anchors: &[Aabb]) -> Option<Arc<Beam>> {
        let grips =
            Vec::from_iter(anchors.iter().copied().filter(|grip| self.graph.is_held() && grip.overlaps(&self.bounds)));
        if self.graph.is_held() && (grips.is_empty() || !self.graph.external.iter().all(|bond| bond.is_anchor())) {
            return None;
        }
        let measure = || Sections::new(self.chunks(), &self.bounds, axis).map(Arc::new);
        let sections = self.sections[axis].get_or_init(measure).as_ref()?;
        let build = || Beam::new(sections, &self.material(), self.mass.mass, &grips).map(Arc::new);
        match self.free_beams.as_ref().filter(|_| grips.is_empty()) {
            Some(beams) => beams[axis].get_or_init(build).clone(),
            None => build(),
        }
    }

    /// The same along its length, if it is slender and all of one kind.
    pub(super) fn long_beam(&self, anchors: &[Aabb]) -> Option<Arc<Beam>> {
        let (size, kind) = (self.bounds.size(), self.chunks()[0].kind());
        let is_shard = self.asset.is_none() && !self.graph.holds(0);
        let is_beam =
            self.size() > SLENDER * size.min_element() && self.chunks().iter().all(|chunk| chunk.kind() == kind);
        (is_beam && !is_shard).then(|| self.beam(size.max_position(), anchors))?
    }

    pub(super) fn bend_refinement(&self) -> Refine {
        Refine::new(self.bounds.center(), Vec3::Y, 2.0 * self.size(), self.size() / EDGES_PER_BEND)
    }

    /// `None` if it has no bonds.
    pub(super) fn network(&self) -> Option<&Network> {
        let build = || {
            let nodes = self.chunks().iter().map(|chunk| chunk.mass_properties());
            self.has_bonds().then(|| Box::new(Network::new(nodes.collect(), self.graph.springs().collect())))
        };
        if self.graph.is_held() { &self.held_network } else { &*self.free_network }.get_or_init(build).as_deref()
    }

    /// Whether it is an intact, brittle prop in one chunk, whose stress only a continuum can tell.
    pub(super) fn is_uncut(&self) -> bool {
        self.asset.is_some() && self.chunks().len() == 1 && self.material().strength.is_finite()
    }
}

/// The volume inside a mesh's outer surface, in m³. The lining of a closed hollow is in the interior slot.
fn enclosed(mesh: &TriMesh, interior_slot: u32) -> f32 {
    let origin = mesh.bounds().center();
    let outer = mesh.corners().enumerate().filter(|&(triangle, _)| mesh.slot(triangle) != interior_slot);
    outer.map(|(_, [a, b, c])| (a - origin).dot((b - origin).cross(c - origin))).sum::<f32>() / 6.0
}
