//! Colliders that take their shape from meshes.

use super::{Collider, FromMeshes, Source};
use crate::PhysicsError;
use crate::changes::{Arrivals, Dirty};
use crate::convert::Pose;
use crate::error::Reporter;
use crate::model::{Cache, Models, Selection, forget_unused};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use kke::core::{Hull, Shape, TriMesh};

/// The most corners of a mesh's hull. More cost time in every contact, and cannot be seen.
const HULL_CORNERS: usize = 64;
/// The hull of a flat mesh is this thick, in metres.
const SHEET: f32 = 0.004;

/// The shape that each such collider's meshes gave it, in its entity's own space.
#[derive(Resource, Default)]
pub(crate) struct Shapes(EntityHashMap<Shape>);

impl Shapes {
    pub fn of(&self, entity: Entity, collider: &Collider) -> Result<Option<Shape>, PhysicsError> {
        match collider.0 {
            Source::Shape(_) => collider.shape().cloned().map(Some),
            Source::Meshes(_) => Ok(self.0.get(&entity).cloned()),
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Shapes>().init_resource::<Cache<Shape>>().add_systems(Last, forget_unused::<Shape>);
}

pub(crate) fn load(
    (dirty, mut arrivals): (Res<Dirty>, ResMut<Arrivals>),
    (mut shapes, mut cache): (ResMut<Shapes>, ResMut<Cache<Shape>>),
    (colliders, mut models): (Query<&Collider>, Models),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        shapes.0.remove(&entity);
        let Ok(&Collider(Source::Meshes(how))) = colliders.get(entity) else { continue };
        let found = reporter.check(entity, models.find(entity, Mat3::IDENTITY, Selection::All));
        if let Some(model) = arrivals.when_ready(entity, found) {
            let shape = cache.get_or_make(model.key(&how), || Ok(shape_of(&models.read(&model)?, how)?));
            shapes.0.extend(reporter.check(entity, shape).map(|shape| (entity, shape)));
        }
    }
}

fn shape_of(meshes: &[TriMesh], how: FromMeshes) -> kke::core::Result<Shape> {
    match (how, meshes) {
        (FromMeshes::Triangles, _) => Shape::mesh(&TriMesh::merged(&Vec::from_iter(meshes))?),
        (FromMeshes::Hulls, [mesh]) => hull_of(mesh),
        (FromMeshes::Hulls, _) => {
            let hulls = meshes.iter().map(|mesh| Ok((Pose::IDENTITY, hull_of(mesh)?)));
            Shape::compound(hulls.collect::<kke::core::Result<Vec<_>>>()?)
        }
    }
}

fn hull_of(mesh: &TriMesh) -> kke::core::Result<Shape> {
    // Meshes that differ only in their material often share one list of vertices, so only those in use count.
    let corners = Vec::from_iter(mesh.corners().flatten());
    let thickened = |error| {
        let normal = mesh.corners().find_map(|[a, b, c]| (b - a).cross(c - a).try_normalize()).ok_or(error)?;
        let sides = corners.iter().flat_map(|&corner| [-0.5, 0.5].map(|side| corner + normal * (side * SHEET)));
        Hull::simplified(&Vec::from_iter(sides), HULL_CORNERS)
    };
    Hull::simplified(&corners, HULL_CORNERS).or_else(thickened).map(Shape::from)
}
