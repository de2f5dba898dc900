//! Where an entity is in the world, and what it is to physics.

use crate::convert::{Pose, ToBevy, ToKke};
use crate::{Breakable, Character, Cloth, Collider, Deformable, PhysicsError, Ragdoll, RigidBody, Rope};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;

/// An entity's place, split into a pose, which physics moves, and a stretch, which goes into its shape.
///
/// It is worked out from `Transform`s, since `GlobalTransform` is a frame old and is interpolated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
    /// Applies first. It shears where a turned child has an unevenly scaled parent.
    pub stretch: Mat3,
}

impl Frame {
    pub const IDENTITY: Self = Self::stretched(Mat3::IDENTITY);

    pub const fn stretched(stretch: Mat3) -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, stretch }
    }

    pub fn of(entity: Entity, transforms: &Query<&Transform>, parents: &Query<&ChildOf>) -> Self {
        transforms.get(entity).map_or(Self::IDENTITY, |local| Self::above(entity, transforms, parents).child(local))
    }

    /// The frame of an entity's parent.
    pub fn above(entity: Entity, transforms: &Query<&Transform>, parents: &Query<&ChildOf>) -> Self {
        parents.get(entity).map_or(Self::IDENTITY, |child_of| Self::of(child_of.parent(), transforms, parents))
    }

    pub fn child(&self, local: &Transform) -> Self {
        let scale = Mat3::from_diagonal(local.scale);
        // Both short cuts keep rounding out, so that instances which are turned differently share one shape.
        if *self == Self::IDENTITY {
            return Self { position: local.translation, rotation: local.rotation, stretch: scale };
        }
        let turn = Mat3::from_quat(local.rotation);
        let is_even = self.stretch == Mat3::IDENTITY * self.stretch.x_axis.x;
        Self {
            position: self.position + self.rotation * (self.stretch * local.translation),
            rotation: self.rotation * local.rotation,
            stretch: if is_even { self.stretch } else { turn.transpose() * self.stretch * turn } * scale,
        }
    }

    /// The transform, without a scale, that puts a child at `pose`.
    pub fn local(&self, pose: Pose) -> Transform {
        let (world, back) = (pose.to_bevy(), self.rotation.inverse());
        if *self == Self::IDENTITY {
            return world;
        }
        Transform::from_translation(self.stretch.inverse() * (back * (world.translation - self.position)))
            .with_rotation(back * world.rotation)
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.position.to_kke(), self.rotation.to_kke())
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_quat(self.rotation) * self.stretch, self.position)
    }

    /// The bounds of a box of the entity's own space, once it is stretched.
    pub fn stretch_bounds(&self, bounds: Aabb3d) -> kke::core::Aabb {
        let corner =
            |bits: u32| Vec3A::select(BVec3A::new(bits & 1 > 0, bits & 2 > 0, bits > 3), bounds.max, bounds.min);
        kke::core::Aabb::of_points((0..8).map(|bits| (self.stretch * Vec3::from(corner(bits))).to_kke()))
    }

    /// The stretch as one factor, for what can only be scaled evenly.
    pub fn even_scale(&self) -> Result<f32, PhysicsError> {
        let scale = self.stretch.x_axis.x;
        let is_even = scale > 0.0 && self.stretch.abs_diff_eq(Mat3::IDENTITY * scale, 1e-3 * scale);
        is_even.then_some(scale).ok_or(PhysicsError::Unsupported("its scale must be above zero, and alike on all axes"))
    }

    pub fn validate(&self) -> Result<(), PhysicsError> {
        self.pose().validate()?;
        let volume = self.stretch.determinant();
        (volume.is_finite() && volume != 0.0)
            .then_some(())
            .ok_or(PhysicsError::Unsupported("its scale must be finite and not zero"))
    }
}

/// What an entity is to physics. If it has several of these components, the first listed here counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Ragdoll,
    Character,
    Breakable,
    Deformable,
    /// A cloth or a rope.
    Fabric,
    Body(RigidBody),
    Collider,
}

/// The components that give an entity a [`Role`].
pub(crate) type RoleComponents = (Ragdoll, Character, Breakable, Deformable, Cloth, Rope, RigidBody, Collider);
pub(crate) type HasRole = Or<(
    With<Ragdoll>,
    With<Character>,
    With<Breakable>,
    With<Deformable>,
    With<Cloth>,
    With<Rope>,
    With<RigidBody>,
    With<Collider>,
)>;

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    pub transforms: Query<'w, 's, &'static Transform>,
    pub parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    roles: Query<
        'w,
        's,
        (
            Has<Ragdoll>,
            Has<Character>,
            Has<Breakable>,
            Has<Deformable>,
            (Has<Cloth>, Has<Rope>),
            Option<&'static RigidBody>,
        ),
        HasRole,
    >,
}

impl Hierarchy<'_, '_> {
    pub fn role(&self, entity: Entity) -> Option<Role> {
        Some(match self.roles.get(entity).ok()? {
            (true, ..) => Role::Ragdoll,
            (_, true, ..) => Role::Character,
            (_, _, true, ..) => Role::Breakable,
            (.., true, _, _) => Role::Deformable,
            (.., (true, _) | (_, true), _) => Role::Fabric,
            (.., Some(&body)) => Role::Body(body),
            (.., None) => Role::Collider,
        })
    }

    /// The entity and its ancestors, upwards.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// The entity or its nearest ancestor that is more than a collider.
    pub fn owner(&self, entity: Entity) -> Option<(Entity, Role)> {
        self.lineage(entity)
            .find_map(|entity| Some((entity, self.role(entity).filter(|&role| role != Role::Collider)?)))
    }

    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.children.get(entity).map_or(&[], |children| children)
    }

    pub fn local(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    pub fn frame(&self, entity: Entity) -> Frame {
        Frame::of(entity, &self.transforms, &self.parents)
    }

    pub fn frame_above(&self, entity: Entity) -> Frame {
        Frame::above(entity, &self.transforms, &self.parents)
    }

    /// The parent's stretch and the entity's own scale. Unlike their product, they stay as they are while it tumbles.
    pub fn scale(&self, entity: Entity) -> (Mat3, Vec3) {
        (self.frame_above(entity).stretch, self.local(entity).scale)
    }

    /// `root`, which is at `frame`, and the descendants that `enters` lets the walk reach. Parents come first.
    pub fn walk(&self, root: Entity, frame: Frame, enters: impl Fn(Entity) -> bool) -> Vec<(Entity, Frame)> {
        let (mut found, mut stack) = (Vec::new(), vec![(root, frame)]);
        while let Some((entity, frame)) = stack.pop() {
            found.push((entity, frame));
            let children = self.children(entity).iter().rev().filter(|&&child| enters(child));
            stack.extend(children.map(|&child| (child, frame.child(&self.local(child)))));
        }
        found
    }
}
