//! The components that describe a rigid body.

use bevy::prelude::*;
use kke::core::{BodyId, Groups, Material, Motion};
use std::sync::Arc;

use crate::{AngularVelocity, LinearVelocity};

/// Makes an entity a rigid body. Its shape is its own [`Collider`](crate::Collider) and those of its descendants.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, LinearVelocity, AngularVelocity)]
pub enum RigidBody {
    /// Forces and contacts move it. Writing its `Transform` teleports it.
    #[default]
    Dynamic,
    /// Nothing moves it until something hits or pushes it. The component then turns `Dynamic`.
    Inactive,
    /// The game moves it, by its velocity or by its `Transform`. It carries and pushes dynamic bodies.
    Kinematic,
    /// Nothing moves it.
    Static,
}

impl From<RigidBody> for Motion {
    fn from(body: RigidBody) -> Self {
        match body {
            RigidBody::Dynamic => Self::Dynamic,
            RigidBody::Inactive => Self::Inactive,
            RigidBody::Kinematic => Self::Kinematic,
            RigidBody::Static => Self::Static,
        }
    }
}

macro_rules! values {
    ($($(#[$doc:meta])* $name:ident($type:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
        #[reflect(Component)]
        pub struct $name(pub $type);
    )*};
}

values! {
    /// The mass of a body, of one of its colliders or of a [`Breakable`](crate::Breakable), in kg.
    /// Without it, shape and density decide.
    Mass(f32);
    /// Where a body's centre of mass is, in its own space.
    CenterOfMass(Vec3);
    /// The density of a collider, or of all a body's colliders, in kg/m³. Default: the material's, or 1000.
    Density(f32);
    /// Coulomb's coefficient. That of a contact is the geometric mean of the two. Default: the material's, or 0.6.
    Friction(f32);
    /// The share of its speed that a body keeps in a bounce. The greater of two counts. Default: the material's, or 0.
    Restitution(f32);
    /// The rate at which a body loses speed, in 1/s. Default: 0.
    LinearDamping(f32);
    /// The rate at which a body loses spin, in 1/s. Default: 0.
    AngularDamping(f32);
    /// The force against the rolling of a sphere, capsule or cylinder, as a share of its load. Default: 0.05.
    RollingResistance(f32);
    /// Multiplies a body's gravity. Default: 1.
    GravityScale(f32);
    /// Makes a body a conveyor, whose surface drags things along at this velocity, in m/s in its own axes.
    SurfaceVelocity(Vec3);
    /// Makes a body solid only on the side that faces this way, in its own axes.
    OneWay(Vec3);
}

/// Makes a collider report what overlaps it, and push nothing. It does not notice static bodies or other sensors.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Sensor;

/// Marks a body that has come to rest and costs nothing. Insert it to put one to sleep, and remove it to wake one.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[component(storage = "SparseSet")]
pub struct Sleeping;

/// Keeps a body awake.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct SleepingDisabled;

/// What a body is made of: its density, friction and restitution, and how hard it strikes a breakable.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque, Component, Clone)]
pub struct PhysicsMaterial(pub Material);

impl PhysicsMaterial {
    /// Softwood.
    pub const WOOD: Self = Self(Material::WOOD);
    /// Limestone or concrete.
    pub const STONE: Self = Self(Material::STONE);
    /// Window glass.
    pub const GLASS: Self = Self(Material::GLASS);
    /// Fired earthenware.
    pub const CERAMIC: Self = Self(Material::CERAMIC);
    /// Mild steel.
    pub const STEEL: Self = Self(Material::STEEL);
    /// Soft rubber.
    pub const RUBBER: Self = Self(Material::RUBBER);
    /// Firm gelatine.
    pub const JELLY: Self = Self(Material::JELLY);
}

/// Gives each triangle of a mesh or a height field its own friction and restitution, as for ice on a road.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone)]
pub struct TriangleMaterials {
    materials: Arc<[Material]>,
    indices: Arc<[u32]>,
}

impl TriangleMaterials {
    /// Each triangle takes the material that its entry of `indices` picks.
    pub fn new(materials: impl IntoIterator<Item = PhysicsMaterial>, indices: impl Into<Arc<[u32]>>) -> Self {
        Self { materials: materials.into_iter().map(|material| material.0).collect(), indices: indices.into() }
    }

    pub(crate) fn apply(&self, world: &mut kke::World, body: BodyId) -> kke::core::Result<()> {
        world.set_triangle_materials(body, &self.materials, &self.indices)
    }
}

/// What an entity collides with. Two meet when each is a member of a group that the other accepts.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct CollisionGroups {
    /// One bit for each group that it belongs to.
    pub member: u32,
    /// One bit for each group that it meets.
    pub accepts: u32,
}

impl CollisionGroups {
    /// In every group, and meets every group. This is the default.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);
    /// Meets nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// From its fields, in their order.
    pub const fn new(member: u32, accepts: u32) -> Self {
        Self { member, accepts }
    }

    pub(crate) fn or_all(groups: Option<&Self>) -> Groups {
        groups.copied().unwrap_or_default().into()
    }
}

impl Default for CollisionGroups {
    fn default() -> Self {
        Self::ALL
    }
}

impl From<CollisionGroups> for Groups {
    fn from(CollisionGroups { member, accepts }: CollisionGroups) -> Self {
        Self { member, accepts }
    }
}

/// The world's axes along or about which a body cannot move.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct LockedAxes {
    /// Along X, Y and Z.
    pub translation: [bool; 3],
    /// About X, Y and Z.
    pub rotation: [bool; 3],
}

impl LockedAxes {
    /// Moves, but never turns.
    pub const ROTATION: Self = Self { translation: [false; 3], rotation: [true; 3] };
    /// Turns, but never moves.
    pub const TRANSLATION: Self = Self { translation: [true; 3], rotation: [false; 3] };
    /// Moves as in a side-on 2D game: along X and Y, and about Z.
    pub const PLANE_XY: Self = Self { translation: [false, false, true], rotation: [true, true, false] };
}

impl From<LockedAxes> for kke::core::LockedAxes {
    fn from(LockedAxes { translation, rotation }: LockedAxes) -> Self {
        Self { translation, rotation }
    }
}
