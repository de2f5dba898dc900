//! Ropes, cloth and the wind.

mod hanging;

pub(crate) use hanging::{FabricLink, bend, push};

use crate::PhysicsMaterial;
use crate::convert::{ToBevy, setters};
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use kke::fem::Fabric;

/// The wind on ropes and cloth.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Wind {
    /// Its mean, in m/s.
    pub velocity: Vec3,
    /// How far gusts stray from that, as a share of it. Default: 0.3.
    pub gustiness: f32,
}

impl Default for Wind {
    fn default() -> Self {
        let kke::core::Wind { velocity, gustiness, .. } = default();
        Self { velocity: velocity.to_bevy(), gustiness }
    }
}

impl Wind {
    /// With ordinary gusts.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, ..default() }
    }
}

/// Holds part of a [`Rope`] or a [`Cloth`] where it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// In the entity's own space. It holds a cloth's vertices in them or else the nearest, or a rope where it is nearest to
    /// their middle.
    pub bounds: Aabb3d,
    /// A rigid body or a prop. Default: the world.
    pub body: Option<Entity>,
}

impl Tie {
    /// At a point.
    pub fn at(point: Vec3) -> Self {
        Self::within(Aabb3d::new(point, Vec3::ZERO))
    }

    /// Throughout a box, such as along the top of a curtain.
    pub fn within(bounds: Aabb3d) -> Self {
        Self { bounds, body: None }
    }

    /// Ties it to an entity.
    #[must_use]
    pub fn with_body(self, body: Entity) -> Self {
        Self { body: Some(body), ..self }
    }
}

/// Makes a cloth of the meshes on an entity and under it. A copy that folds and tears is drawn in their place.
///
/// The entity's `Transform` says only where it starts. Changing this component puts it back there.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Default)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Cloth {
    /// Default: cotton.
    pub fabric: Fabric,
    /// Default: none.
    pub ties: Vec<Tie>,
    /// For a cape: how far each vertex may stray from where [`Physics::set_cloth_skin`](crate::Physics::set_cloth_skin)
    /// puts it, in metres. Default: none.
    pub leashes: Vec<f32>,
    /// Whether it collides with itself, and with other cloths that do. Default: no.
    pub self_collision: bool,
    /// How much of the wind reaches it, from 0 to 1. Default: 1.
    pub exposure: f32,
}

impl Default for Cloth {
    fn default() -> Self {
        Self { fabric: default(), ties: Vec::new(), leashes: Vec::new(), self_collision: false, exposure: 1.0 }
    }
}

impl Cloth {
    /// Of cotton, held at these places.
    pub fn new(ties: impl IntoIterator<Item = Tie>) -> Self {
        Self { ties: Vec::from_iter(ties), ..default() }
    }

    setters! {
        with_fabric => fabric: Fabric,
        with_leashes => leashes: Vec<f32>,
        with_self_collision => self_collision: bool,
        with_exposure => exposure: f32,
    }
}

/// Makes a rope of the tube that the meshes on an entity and under it form. A copy that bends is drawn in their place.
///
/// The entity's `Transform` says only where it starts. Changing this component puts it back there.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Rope {
    /// Where it is held.
    pub ties: Vec<Tie>,
    /// Its density, strength, stiffness and friction count. Default: natural fibre.
    pub material: PhysicsMaterial,
    /// The most that a link measures, in metres. Default: 0.2.
    pub link_length: f32,
}

impl Rope {
    /// Of natural fibre, held at these places.
    pub fn new(ties: impl IntoIterator<Item = Tie>) -> Self {
        let kke::rigid::RopeDef { material, link_length, .. } = kke::rigid::RopeDef::new([[0.0; 3]]);
        Self { ties: Vec::from_iter(ties), material: PhysicsMaterial(material), link_length }
    }

    setters! {
        with_material => material: PhysicsMaterial,
        with_link_length => link_length: f32,
    }
}
