//! Solids that wobble, sag and tear.

mod bodies;
mod skin;
mod solid;
mod surface;

pub use bodies::Tore;
pub(crate) use bodies::{DeformableLink, Fragment, bend, follow_fragments, push, redraw_fragments};
pub(crate) use solid::load;

use crate::convert::setters;
use crate::model::{Cache, forget_unused};
use crate::{AngularVelocity, LinearVelocity, PhysicsMaterial};
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use kke::core::TetMesh;
use skin::SoftModel;
use std::sync::Arc;

/// Makes a soft solid of the meshes on an entity and under it. It needs no body or collider.
///
/// It is simulated as a coarse mesh of tetrahedra, which is made on another thread, once for all instances. A copy of
/// the model that bends with those is drawn as the one entity in its [`Pieces`](crate::Pieces), and there are more if
/// it tears. Changing this component, or the entity's scale, puts it back in its rest shape.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Transform, Visibility, LinearVelocity, AngularVelocity)]
#[non_exhaustive]
pub struct Deformable {
    /// Its density, stiffness and strength, as a handbook gives them.
    pub material: PhysicsMaterial,
    /// What it is simulated as, and so what it collides as. Default: 64 box cells.
    pub tets: Tets,
    /// Boxes in the entity's own space. Whatever lies in one is clamped, and moves only with the entity's `Transform`
    /// or velocity.
    pub pins: Vec<Aabb3d>,
    /// Viscosity over stiffness, in seconds. It stills wobbling. Default: 0.
    pub damping: f32,
    /// Whether it tears where the stress passes its material's strength. Default: yes.
    pub can_tear: bool,
    /// Whether it collides with itself when it folds. Default: no.
    pub self_collision: bool,
}

/// How a [`Deformable`]'s model is filled with tetrahedra.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tets {
    /// With at most this many box cells, wherever the model has material.
    Cells(u32),
    /// With a ball that is fitted to the model's bounds, this many cells deep from its surface to its centre.
    Ball(u32),
    /// With a mesh of your own, in the entity's own space.
    Mesh(Arc<TetMesh>),
}

impl Deformable {
    /// A free solid of one material.
    pub fn new(material: PhysicsMaterial) -> Self {
        Self { material, tets: Tets::Cells(64), pins: Vec::new(), damping: 0.0, can_tear: true, self_collision: false }
    }

    /// One that is round, and rolls.
    pub fn ball(material: PhysicsMaterial) -> Self {
        Self::new(material).with_tets(Tets::Ball(2))
    }

    /// Adds one of the [`pins`](Self#structfield.pins).
    #[must_use]
    pub fn with_pin(mut self, pin: Aabb3d) -> Self {
        self.pins.push(pin);
        self
    }

    setters! {
        with_tets => tets: Tets,
        with_damping => damping: f32,
        with_can_tear => can_tear: bool,
        with_self_collision => self_collision: bool,
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Cache<Arc<SoftModel>>>()
        .init_resource::<solid::ReadySolids>()
        .add_message::<Tore>()
        .add_systems(Last, forget_unused::<Arc<SoftModel>>);
}
