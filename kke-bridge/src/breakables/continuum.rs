//! A whole prop as finite elements, for what bonds cannot tell: stress inside a chunk, dents and flexing.

use super::assembly::nearest_chunk;
use kke_core::{Aabb, Material, Vec3};
use kke_fem::{SoftAsset, SolidDef, StressModel};
use kke_fracture::Breakable;
use std::sync::{Arc, OnceLock};

/// An asset with its anchors. Each model is built when first needed, and most props never need one.
#[derive(Debug)]
pub(crate) struct Continuum {
    pub asset: Arc<Breakable>,
    pub anchors: Vec<Aabb>,
    stress: OnceLock<Option<StressModel>>,
    soft: OnceLock<Option<Arc<SoftAsset>>>,
}

kke_core::store!(Continuum { asset, anchors; stress, soft });

impl Continuum {
    pub fn new(asset: Arc<Breakable>, anchors: Vec<Aabb>) -> Self {
        Self { asset, anchors, stress: OnceLock::new(), soft: OnceLock::new() }
    }

    pub fn stress_model(&self) -> Option<&StressModel> {
        self.stress.get_or_init(|| StressModel::new(self.solid()).ok()).as_ref()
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

/// Viscosity over stiffness, in seconds. The step's own damping is most of what stops a swaying post.
const DAMPING: f32 = 0.002;
