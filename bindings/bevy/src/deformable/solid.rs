//! From an entity's meshes to a solid that is ready to be placed.

use super::skin::SoftModel;
use super::{Deformable, Tets};
use crate::changes::{Arrivals, Dirty};
use crate::convert::{ToBevy, ToKke};
use crate::drawing::Look;
use crate::error::Reporter;
use crate::hierarchy::{Frame, Role};
use crate::model::{Cache, Materials, Model, Models, Selection};

use crate::{Physics, PhysicsError};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use kke::core::{TetMesh, TriMesh};
use kke::fem::{SoftAsset, SolidDef};
use kke::fracture::{BakeOptions, Kind, Pattern, bake};
use std::sync::Arc;

pub(super) struct Prepared {
    pub deformable: Deformable,
    scale: (Mat3, Vec3),
    pub model: Model,
    pub solid: Arc<SoftModel>,
    pub looks: Arc<[Look]>,
}

/// The deformables that are to be placed in this step.
#[derive(Resource, Default)]
pub(crate) struct ReadySolids(pub(super) Vec<(Entity, Prepared)>);

#[derive(SystemParam)]
pub(crate) struct Mesher<'w, 's> {
    models: Models<'w, 's>,
    materials: Materials<'w, 's>,
    cache: ResMut<'w, Cache<Arc<SoftModel>>>,
}

pub(crate) fn load(
    (physics, dirty, mut arrivals): (Res<Physics>, Res<Dirty>, ResMut<Arrivals>),
    deformables: Query<&Deformable>,
    (mut mesher, mut ready): (Mesher, ResMut<ReadySolids>),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        let (Some(Role::Deformable), Ok(deformable)) = (mesher.models.hierarchy.role(entity), deformables.get(entity))
        else {
            continue;
        };
        let scale = mesher.models.hierarchy.scale(entity);
        let is_current = physics.links.deformables.get(&entity).map(|link| &link.prepared).is_some_and(|old| {
            (&old.deformable, old.scale) == (deformable, scale) && !mesher.models.has_changed(&old.model)
        });
        if !is_current {
            let prepared = reporter.check(entity, mesher.prepare(entity, deformable, physics.step_length));
            ready.0.extend(arrivals.when_ready(entity, prepared).map(|prepared| (entity, prepared)));
        }
    }
}

impl Mesher<'_, '_> {
    /// `None` while something loads or is being made.
    fn prepare(&mut self, entity: Entity, deformable: &Deformable, dt: f32) -> Result<Option<Prepared>, PhysicsError> {
        let Self { models, materials, cache } = self;
        if cache.is_working_for(entity) {
            return Ok(None);
        }
        let frame = models.hierarchy.frame(entity);
        frame.validate()?;
        let Some(model) = models.find(entity, frame.stretch, Selection::Shown)? else { return Ok(None) };
        let Some(palette) = materials.palette(&model, models) else { return Ok(None) };
        let solid = cache.get_or_start(entity, model.key(&(deformable, &palette.slot_of_part)), || {
            let (meshes, palette, deformable) = (models.read(&model)?, palette.clone(), deformable.clone());
            Ok(move || {
                let mesh = palette.merge(meshes)?;
                let asset = SoftAsset::new(solid_def(&deformable, &mesh, &frame)?)?;
                asset.prepare(dt)?;
                Ok(Arc::new(SoftModel::new(&asset, &mesh)?))
            })
        })?;
        let (scale, looks) = (models.hierarchy.scale(entity), palette.looks.into());
        Ok(solid.map(|solid| Prepared { deformable: deformable.clone(), scale, model, solid, looks }))
    }
}

fn solid_def(deformable: &Deformable, mesh: &TriMesh, frame: &Frame) -> Result<SolidDef, PhysicsError> {
    let mapped = |tets: &TetMesh, map: &dyn Fn(kke::core::Vec3) -> kke::core::Vec3| {
        let tets = TetMesh::new(tets.positions().iter().copied().map(map), tets.tets().iter().copied())?;
        Ok::<_, PhysicsError>(SolidDef::new(tets, *deformable.material))
    };
    let def = match &deformable.tets {
        &Tets::Cells(cells) => {
            let options = BakeOptions::new(Kind::Stone).solid().with_pattern(Pattern::Uncut).with_cell_budget(cells);
            let baked = bake(mesh, &options)?;
            SolidDef::new(baked.tets().clone(), *deformable.material).with_fill(baked.tet_fill())
        }
        &Tets::Ball(rings) => {
            let bounds = mesh.bounds();
            mapped(&TetMesh::sphere(0.5, rings)?, &|point| bounds.center() + point * bounds.size())?
        }
        Tets::Mesh(tets) => mapped(tets, &|point| (frame.stretch * point.to_bevy()).to_kke())?,
    };
    let pins = Vec::from_iter(deformable.pins.iter().map(|&pin| frame.stretch_bounds(pin).grown(1e-4)));
    let def = def.with_pins_where(|point| pins.iter().any(|pin| pin.nearest(point) == point));
    if def.pins.is_empty() && !pins.is_empty() {
        return Err(PhysicsError::Unsupported("its pins hold no corner of its tets: make them larger"));
    }
    Ok(def.with_damping(deformable.damping))
}
