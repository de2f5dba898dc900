//! Between Bevy's glam and kke's, which are of different versions.

use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use kke::core::{Aabb, BoneTransform};

/// kke's transform, which has no scale.
pub(crate) use kke::core::Transform as Pose;

/// Makes kke's type of one of Bevy's, for calls on [`Physics::world_mut`](crate::Physics::world_mut).
pub trait ToKke {
    /// kke's type.
    type Output;

    /// The same value, bit for bit.
    fn to_kke(self) -> Self::Output;
}

/// Makes Bevy's type of one of kke's.
pub trait ToBevy {
    /// Bevy's type.
    type Output;

    /// The same value, bit for bit.
    fn to_bevy(self) -> Self::Output;
}

macro_rules! alike {
    ($($bevy:ty => $kke:ty),*) => {$(
        impl ToKke for $bevy {
            type Output = $kke;

            fn to_kke(self) -> $kke {
                <$kke>::from_array(self.to_array())
            }
        }

        impl ToBevy for $kke {
            type Output = $bevy;

            fn to_bevy(self) -> $bevy {
                <$bevy>::from_array(self.to_array())
            }
        }
    )*};
}

alike!(Vec3 => kke::core::Vec3, Quat => kke::core::Quat);

impl ToKke for Isometry3d {
    type Output = Pose;

    fn to_kke(self) -> Pose {
        Pose::new(self.translation.to_array(), self.rotation.to_kke())
    }
}

impl ToBevy for Pose {
    type Output = Transform;

    fn to_bevy(self) -> Transform {
        Transform::from_translation(self.position.to_bevy()).with_rotation(self.rotation.to_bevy())
    }
}

impl ToKke for Transform {
    type Output = BoneTransform;

    fn to_kke(self) -> BoneTransform {
        BoneTransform::new(self.translation.to_kke(), self.rotation.to_kke(), self.scale.to_kke())
    }
}

impl ToBevy for BoneTransform {
    type Output = Transform;

    fn to_bevy(self) -> Transform {
        Pose::new(self.translation, self.rotation).to_bevy().with_scale(self.scale.to_bevy())
    }
}

impl ToKke for Aabb3d {
    type Output = Aabb;

    fn to_kke(self) -> Aabb {
        Aabb::new(self.min.to_array(), self.max.to_array())
    }
}

/// Writes the chained setters of a component, whose fields carry the documentation. One that is marked `Some` takes
/// the bare value of an `Option`.
macro_rules! setters {
    ($($setter:ident => $field:ident: $type:ty $(as $wrap:ident)?),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $($wrap)?($field);
            self
        }
    )*};
}

pub(crate) use setters;
