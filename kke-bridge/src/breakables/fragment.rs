//! The unchanging geometry of a piece.

use super::assembly::Assembly;
use crate::stress::Network;
use kke_core::codec::{Read, Reader, Store, Writer};
use kke_core::{Aabb, Compound, MassProperties, Material, Shape, Transform, TriMesh, Vec3};
use kke_fracture::{Breakable, Chunk, Refine};
use std::sync::{Arc, OnceLock};

/// Mesh edges along the length of something that bends.
const EDGES_PER_BEND: f32 = 12.0;

/// An assembly that moves as one, and what follows from it.
///
/// It never changes, so instances, clones of the world and recordings share it. What is costly is
/// made when first asked for, and is the same whoever asks.
#[derive(Debug)]
pub(crate) struct Fragment {
    pub assembly: Assembly,
    pub mass: MassProperties,
    pub bounds: Aabb,
    /// The asset, for as long as this has all of its chunks as they were baked.
    pub whole: Option<Arc<Breakable>>,
    mesh: OnceLock<Arc<TriMesh>>,
    fine_mesh: OnceLock<Arc<TriMesh>>,
    network: OnceLock<Option<Network>>,
}

impl Store for Fragment {
    fn write(&self, out: &mut Writer) {
        self.whole.write(out);
        self.assembly.write(out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        let (whole, assembly): (Option<Arc<Breakable>>, _) = input.take()?;
        let mesh = whole.as_ref().map_or_else(OnceLock::new, |asset| asset.mesh().clone().into());
        Ok(Self { whole, mesh, ..Self::new(assembly) })
    }
}

impl Fragment {
    pub fn new(assembly: Assembly) -> Self {
        let mass = MassProperties::combined(assembly.chunks.iter().map(|chunk| chunk.mass_properties()));
        let bounds = assembly.chunks.iter().fold(Aabb::EMPTY, |bounds, chunk| bounds.union(&chunk.bounds()));
        Self {
            assembly,
            mass,
            bounds,
            whole: None,
            mesh: OnceLock::new(),
            fine_mesh: OnceLock::new(),
            network: OnceLock::new(),
        }
    }

    /// An intact prop, held by any anchors that it reaches into.
    pub fn of_asset(asset: &Arc<Breakable>, anchors: &[Aabb]) -> Self {
        let mut assembly =
            Assembly { chunks: asset.chunks().to_vec(), bonds: asset.bonds().to_vec(), ties: Vec::new() };
        assembly.anchor(0..asset.chunks().len(), anchors);
        Self { whole: Some(asset.clone()), mesh: asset.mesh().clone().into(), ..Self::new(assembly) }
    }

    /// The same chunks, held differently.
    pub fn rebonded(&self, assembly: Assembly) -> Self {
        let (whole, mesh, fine_mesh) = (self.whole.clone(), self.mesh.clone(), self.fine_mesh.clone());
        Self { assembly, whole, mesh, fine_mesh, network: OnceLock::new(), ..*self }
    }

    /// The mesh with edges short enough to show a bend. A plank may have no vertex but its corners.
    pub fn fine_mesh(&self) -> &Arc<TriMesh> {
        self.fine_mesh.get_or_init(|| {
            let refine = self.bend_refinement();
            let refined = self.assembly.chunks.iter().map(|chunk| chunk.deformed(&refine, &|_| Vec3::ZERO));
            let merge =
                |chunks: Vec<Chunk>| TriMesh::merged(&chunks.iter().map(|chunk| &**chunk.mesh()).collect::<Vec<_>>());
            refined.collect::<Result<_, _>>().and_then(merge).map_or_else(|_| self.mesh().clone(), Arc::new)
        })
    }

    pub fn bend_refinement(&self) -> Refine {
        Refine::new(self.bounds.center(), Vec3::Y, 2.0 * self.size(), self.size() / EDGES_PER_BEND)
    }

    pub fn mesh(&self) -> &Arc<TriMesh> {
        self.mesh.get_or_init(|| match &self.assembly.chunks[..] {
            [chunk] => chunk.mesh().clone(),
            chunks => {
                let meshes: Vec<&TriMesh> = chunks.iter().map(|chunk| &**chunk.mesh()).collect();
                TriMesh::merged(&meshes).map_or_else(|_| chunks[0].mesh().clone(), Arc::new)
            }
        })
    }

    /// `None` if its chunks were baked not to collide.
    pub fn collider(&self) -> Option<Shape> {
        match (&self.whole, &self.assembly.chunks[..]) {
            (Some(asset), _) => Some(asset.collider().clone()),
            (None, [chunk]) if !self.assembly.is_held() => chunk.collider(),
            (None, chunks) => {
                let hulls = chunks.iter().flat_map(|chunk| chunk.hulls());
                Compound::new(hulls.map(|hull| (Transform::IDENTITY, Shape::Hull(hull.clone())))).ok().map(Shape::from)
            }
        }
    }

    /// `None` if there is no bond or link to break.
    pub fn network(&self) -> Option<&Network> {
        let build = || {
            let nodes = self.assembly.chunks.iter().map(|chunk| chunk.mass_properties());
            self.has_joints().then(|| Network::new(nodes.collect(), self.assembly.springs().collect()))
        };
        self.network.get_or_init(build).as_ref()
    }

    pub fn has_joints(&self) -> bool {
        !self.assembly.bonds.is_empty() || self.assembly.ties.iter().any(|tie| tie.link.is_some())
    }

    /// The chunk that speaks for it where one material has to.
    pub fn main_chunk(&self) -> &Chunk {
        let heavier =
            |a: &'_ &Arc<Chunk>, b: &'_ &Arc<Chunk>| a.mass_properties().mass.total_cmp(&b.mass_properties().mass);
        self.assembly.chunks.iter().max_by(heavier).expect("a fragment has a chunk")
    }

    pub fn material(&self) -> Material {
        *self.main_chunk().material()
    }

    /// The longest side of its bounds, in metres.
    pub fn size(&self) -> f32 {
        self.bounds.size().max_element()
    }
}
