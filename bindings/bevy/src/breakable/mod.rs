//! Props that bend, dent and break.

mod baked;
mod baking;
mod control;
mod pieces;
mod props;

pub use baked::BakedProp;
pub(crate) use baked::register_loader;
pub(crate) use baking::load;
pub use pieces::{Broke, PropLost};
pub(crate) use pieces::{announce_breaks, follow_pieces, redraw_pieces};
pub(crate) use props::{PropLink, join, push};

use crate::convert::setters;
use crate::model::{Cache, forget_unused};
use crate::{AngularVelocity, LinearVelocity};
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use kke::bridge::JoinDef;
use kke::fracture::{BakeOptions, Kind};
use std::sync::Arc;

/// Makes a prop of the meshes on an entity and under it, such as those of a glTF scene. It needs no body or collider.
///
/// The model is baked on another thread, once for all its instances of about one size. It is drawn as ever until it
/// breaks or dents, and then its [`Pieces`](crate::Pieces) are drawn in its place. The entity lives on, and follows the
/// heaviest piece. Changing this component, or the entity's scale, puts a whole prop in place of what is left.
///
/// A tall thin prop is held at its foot. Add `RigidBody::Dynamic` to let it topple, or `RigidBody::Static` to hold any.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Default)]
#[require(Transform, Visibility, LinearVelocity, AngularVelocity)]
#[non_exhaustive]
pub struct Breakable {
    /// How it is baked. The name, slots and nodes are filled in from the model where they are left empty.
    pub options: BakeOptions,
    /// Whether the names of its file, entity, nodes and materials say what it is made of, and not `options.kind`.
    pub guesses_kind: bool,
    /// A bake that was made beforehand, to use in place of one of the entity's meshes.
    pub baked: Option<Handle<BakedProp>>,
    /// The material of each slot of a [`baked`](Self#structfield.baked) prop whose entity has no meshes.
    pub materials: Vec<Handle<StandardMaterial>>,
    /// The material of the faces that cracks open. By default they take the colour of the surface nearby.
    pub interior: Option<Handle<StandardMaterial>>,
    /// Boxes in the entity's own space. Whatever reaches into one is held fast, as by a frame or a footing.
    pub anchors: Vec<Aabb3d>,
    /// Contacts cannot break it until it has settled, or this many seconds have passed. Use 0 for one that is thrown
    /// or dropped. Default: 2.
    pub arm_after: f32,
}

impl Breakable {
    /// A prop of this kind, but for its windows.
    pub fn new(kind: Kind) -> Self {
        Self { options: BakeOptions::new(kind), guesses_kind: false, ..default() }
    }

    /// A prop from a file that was baked beforehand.
    pub fn baked(baked: Handle<BakedProp>) -> Self {
        Self { baked: Some(baked), ..default() }
    }

    /// Edits the [`options`](Self#structfield.options), as in `.with_options(|options| options.with_toughness(2.0))`.
    #[must_use]
    pub fn with_options(mut self, edit: impl FnOnce(BakeOptions) -> BakeOptions) -> Self {
        self.options = edit(self.options);
        self
    }

    /// Adds one of the [`anchors`](Self#structfield.anchors).
    #[must_use]
    pub fn with_anchor(mut self, anchor: Aabb3d) -> Self {
        self.anchors.push(anchor);
        self
    }

    setters! {
        with_materials => materials: Vec<Handle<StandardMaterial>>,
        with_interior => interior: Handle<StandardMaterial> as Some,
        with_arm_after => arm_after: f32,
    }
}

/// A prop whose names say what it is made of. If they say nothing, it is of wood.
impl Default for Breakable {
    fn default() -> Self {
        let (options, baked, materials, interior, anchors) = default();
        Self { options, guesses_kind: true, baked, materials, interior, anchors, arm_after: 2.0 }
    }
}

/// Shields a prop and its pieces from everything but [`Physics::shatter`](crate::Physics::shatter).
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Invulnerable;

/// Bonds the props under an entity wherever they touch, into a structure that stands while it has a path to an anchor.
///
/// It acts once, when all of them have entered the world, and is then removed.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone, Default)]
#[require(Transform, Visibility)]
pub struct JoinProps(pub JoinDef);

type Asset = Arc<kke::fracture::Breakable>;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Cache<Asset>>()
        .init_resource::<baking::ReadyProps>()
        .add_message::<Broke>()
        .add_message::<PropLost>()
        .add_systems(Last, forget_unused::<Asset>);
    register_loader(app);
}
