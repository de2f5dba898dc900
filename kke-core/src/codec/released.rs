//! Declaring the plain structs of format 1.

/// Declares types as format 1 laid them out, and says where each field goes in format 2.
///
/// ```text
/// released! {
///     // Field 1 of format 2, a field that is dropped, and field 7 worked out from the others.
///     struct Body { 1: mass: f32, _: inverse_inertia: Mat3 } and |body| { 7 => body.inverse_inertia.inverse() }
///     // With no numbers it is only read: for a cache, or for a type whose `Encode` is written by hand.
///     struct Manifold { points: [Vec3; 4] }
///     enum End { 0 => World, 1 => Body(1: body: Handle), 2 => Shape { 1: point: Vec3 } }
///     // An asset and its parts also go the other way, since format 1 knew an asset by the checksum of its bytes.
///     asset struct Aabb { 1: min: Vec3, 2: max: Vec3 }
/// }
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! released {
    () => {};
    (asset struct $name:ident { $($number:literal: $field:ident: $type:ty),+ $(,)? } $($rest:tt)*) => {
        $crate::released!(struct $name { $($field: $type),+ } $($rest)*);
        $crate::record!($name { $($number: $field),+ });
    };
    (struct $name:ident { $($number:tt: $field:ident: $type:ty),+ $(,)? }
        and |$this:ident| { $($extra:literal => $value:expr),* $(,)? } $($rest:tt)*
    ) => {
        $crate::released!(struct $name { $($field: $type),+ } $($rest)*);

        impl $crate::codec::Encode for $name {
            fn encode(&self, out: &mut $crate::codec::Encoder) {
                let $this = self;
                out.record(|out| {
                    $($crate::released!(@field out $number $this.$field);)+
                    $(out.field($extra, &$value);)*
                });
            }
        }
    };
    (struct $name:ident { $($number:tt: $field:ident: $type:ty),+ $(,)? } $($rest:tt)*) => {
        $crate::released!(struct $name { $($number: $field: $type),+ } and |this| {} $($rest)*);
    };
    (struct $name:ident { $($field:ident: $type:ty),+ $(,)? } $($rest:tt)*) => {
        #[derive(Clone, Debug)]
        #[allow(missing_docs)]
        pub struct $name { $(pub $field: $type),+ }

        $crate::pack!($name { $($field),+ });
        $crate::released!($($rest)*);
    };
    (asset enum $name:ident $variants:tt $($rest:tt)*) => {
        $crate::released!(@enum $name [encode decode] $variants);
        $crate::released!($($rest)*);
    };
    (enum $name:ident $variants:tt $($rest:tt)*) => {
        $crate::released!(@enum $name [encode] $variants);
        $crate::released!($($rest)*);
    };
    (@enum $name:ident $ways:tt {$(
        $tag:literal => $variant:ident
        $(($($at:literal: $item:ident: $item_type:ty),+))? $({ $($number:literal: $field:ident: $type:ty),+ })?
    ),+ $(,)?}) => {
        #[derive(Clone, Debug)]
        #[allow(missing_docs)]
        pub enum $name { $($variant $(($($item_type),+))? $({ $($field: $type),+ })?),+ }

        $crate::pack!(enum $name { $($tag => $variant $(($($item),+))? $({ $($field),+ })?),+ });
        $crate::released!(@ways $ways $name { $($tag => $variant $(($($at: $item),+))? $({ $($number: $field),+ })?),+ });
    };
    (@ways [$($way:ident)+] $name:ident $variants:tt) => {
        $($crate::record!(@$way enum $name $variants);)+
    };
    (@field $out:ident _ $value:expr) => {};
    (@field $out:ident $number:literal $value:expr) => {
        $out.field($number, &$value)
    };
}
