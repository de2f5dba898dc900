//! A whole prop as finite elements, for what bonds cannot tell: stress inside a chunk, dents and flexing.

use kke_core::{Aabb, Material, Vec3};
use kke_fem::{Embedding, PointForce, SoftAsset, SolidDef, StressModel};
use kke_fracture::damage::{
    BondGraph, Conditions, Continuum, DentShape, Fragment, PatchForce, PeakStress, Strike, Striker, nearest_chunk,
};
use kke_fracture::{Breakable, Chunk};
use std::sync::{Arc, OnceLock};

/// Viscosity over stiffness, in seconds. The step's own damping is most of what stops a swaying post.
const DAMPING: f32 = 0.002;

/// An asset with its anchors. Each model is built when first needed, and most props never need one.
#[derive(Debug)]
pub(crate) struct PropModel {
    pub asset: Arc<Breakable>,
    pub anchors: Vec<Aabb>,
    pub stress: OnceLock<Option<StressModel>>,
    pub soft: OnceLock<Option<Arc<SoftAsset>>>,
    pub embedding: OnceLock<Option<Arc<Embedding>>>,
}

impl PropModel {
    pub fn new(asset: Arc<Breakable>, anchors: Vec<Aabb>) -> Self {
        Self { asset, anchors, stress: OnceLock::new(), soft: OnceLock::new(), embedding: OnceLock::new() }
    }

    /// Those in which a fragment of this prop is damaged, with the default gravity and seed.
    pub fn conditions(&self) -> Conditions<'_> {
        Conditions::new().with_anchors(&self.anchors).with_continuum(self)
    }

    fn stress_model(&self) -> Option<&StressModel> {
        // Built outside the cell: a thread that waits inside the factorisation may pick up another hit on this asset.
        if self.stress.get().is_none() {
            _ = self.stress.set(StressModel::new(self.solid()).ok());
        }
        self.stress.get()?.as_ref()
    }

    /// Purely elastic: what breaks or dents it is decided outside.
    pub fn soft_asset(&self) -> Option<&Arc<SoftAsset>> {
        let build = || {
            let mut solid = self.solid().with_damping(DAMPING);
            solid.materials.iter_mut().for_each(|material| material.yield_stress = f32::INFINITY);
            SoftAsset::new(solid).ok()
        };
        self.soft.get_or_init(build).as_ref()
    }

    /// Ties the mesh of `intact`, which has all of the asset's chunks, to the soft asset.
    pub fn embedding(&self, intact: &Fragment) -> Option<&Arc<Embedding>> {
        let (asset, mesh) = (self.soft_asset()?, intact.fine_mesh());
        self.embedding
            .get_or_init(|| Embedding::new(asset, mesh.positions(), mesh.normals()).ok().map(Arc::new))
            .as_ref()
    }

    /// Goes on with the asset of a deformable that was read from bytes, so that later ones share it as they did.
    pub fn adopt(&self, asset: &Arc<SoftAsset>) {
        self.soft.get_or_init(|| Some(asset.clone()));
    }

    fn solid(&self) -> SolidDef {
        let (tets, chunks) = (self.asset.tets(), self.asset.chunks());
        let filled: f32 = tets.volumes().zip(self.asset.tet_fill()).map(|(volume, fill)| volume * fill).sum();
        let density = self.asset.mass_properties().mass / filled;
        let of_cell = |cell: &[[u32; 4]]| {
            let bounds = Aabb::of_points(cell.as_flattened().iter().map(|&vertex| tets.positions()[vertex as usize]));
            vec![chunks[nearest_chunk(chunks, bounds.center())].material().with_density(density); cell.len()]
        };
        let materials: Vec<Material> = tets.tets().chunks(6).flat_map(of_cell).collect();

        // An anchor that lies between the vertices holds those nearest to it.
        let gap = |anchor: &Aabb, point: Vec3| anchor.nearest(point).distance(point);
        let grips = self.anchors.iter().filter(|anchor| anchor.overlaps(&self.asset.bounds())).map(|anchor| {
            (anchor, tets.positions().iter().map(|&point| gap(anchor, point)).fold(f32::MAX, f32::min) + 1e-4)
        });
        let grips: Vec<_> = grips.collect();
        SolidDef::new(tets.clone(), materials[0])
            .with_materials(materials)
            .with_fill(self.asset.tet_fill().to_vec())
            .with_pins_where(|point| grips.iter().any(|&(anchor, reach)| gap(anchor, point) <= reach))
    }
}

impl Continuum for PropModel {
    fn under_strike(&self, strike: &Strike, chunk: &Chunk) -> Option<PeakStress> {
        self.stress_model()?.impact(&impact(strike, chunk)).ok().map(peak)
    }

    fn under_forces(&self, forces: &[PatchForce], graph: &BondGraph, gravity: Vec3) -> Option<PeakStress> {
        let model = self.stress_model()?;
        let forces: Vec<_> = forces.iter().flat_map(|force| over_corners(force, graph)).collect();
        model.load(&kke_fem::Load::new(&forces).with_gravity(gravity)).ok().map(peak)
    }

    fn dent(&self, strike: &Strike, chunk: &Chunk) -> Option<DentShape<'_>> {
        let model = self.stress_model()?;
        let dent = model.dent(&impact(strike, chunk)).ok()??;
        let (depth, radius, bend) = (dent.depth(), dent.radius(), dent.bend());
        Some(DentShape { depth, radius, bend, shift: Box::new(move |point| model.dent_displacement(&dent, point)) })
    }
}

fn impact(strike: &Strike, chunk: &Chunk) -> kke_fem::Impact {
    let Striker { energy, speed, radius, young } = strike.striker;
    let impact = kke_fem::Impact::new(strike.point, strike.direction, energy, speed);
    let impact = impact.with_radius(radius).with_striker_young(young);
    if chunk.is_plate() { impact.with_wall_thickness(chunk.thickness()) } else { impact }
}

/// A force, spread over the corners that lie on its patch.
fn over_corners(force: &PatchForce, graph: &BondGraph) -> Vec<PointForce> {
    let corners = graph.chunks.iter().flat_map(|chunk| force.corners_of(chunk));
    let mut forces: Vec<_> = corners.map(|corner| PointForce::new(corner, Vec3::ZERO)).collect();
    forces.push(PointForce::new(force.point, force.force));
    kke_fem::smooth_patch(&mut forces);
    forces
}

fn peak(response: kke_fem::Response) -> PeakStress {
    PeakStress { tension: response.peak_tension(), point: response.peak_point(), deflection: response.deflection() }
}
