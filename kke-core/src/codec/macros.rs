//! Declaring how a type is stored.

/// Implements [`Store`](crate::codec::Store). The order that is given here is the format.
///
/// - `store!(Name { a, b; cache } where Self::validate)`: fields after the `;` are left out, and load as their
///   defaults. The check gets `&mut Self`, so it may also fill those in.
/// - `store!(Name(_))`, and `store!(enum Name { 0 => A, 1 => B(a), 2 => C { field } })`.
/// - `store!(words Name)`, for a `Pod` type that is all 32-bit numbers.
///
/// Every field must be named, so that none is added without thought for the files that exist.
#[doc(hidden)]
#[macro_export]
macro_rules! store {
    (words $($name:ty),+) => {$(
        impl $crate::codec::Store for $name {
            #[inline]
            fn write(&self, out: &mut $crate::codec::Writer) {
                $crate::codec::write_words(std::slice::from_ref(self), out);
            }

            #[inline]
            fn read(input: &mut $crate::codec::Reader) -> $crate::codec::Read<Self> {
                let mut item = [bytemuck::Zeroable::zeroed()];
                $crate::codec::read_words(&mut item, input).map(|()| item[0])
            }

            #[inline]
            fn write_all(items: &[Self], out: &mut $crate::codec::Writer) {
                $crate::codec::write_words(items, out);
            }

            fn read_all(count: usize, input: &mut $crate::codec::Reader) -> $crate::codec::Read<Vec<Self>> {
                input.take_words(count)
            }
        }
    )+};
    (enum $name:ident {
        $($tag:literal => $variant:ident $(($($item:ident),+))? $({ $($field:ident),+ })?),+
    } $(where $check:expr)?) => {
        impl $crate::codec::Store for $name {
            fn write(&self, out: &mut $crate::codec::Writer) {
                match self {
                    $(Self::$variant $(($($item),+))? $({ $($field),+ })? => {
                        <u8 as $crate::codec::Store>::write(&$tag, out);
                        $($($crate::codec::Store::write($item, out);)+)?
                        $($($crate::codec::Store::write($field, out);)+)?
                    })+
                }
            }

            fn read(input: &mut $crate::codec::Reader) -> $crate::codec::Read<Self> {
                let value = match input.take::<u8>()? {
                    $($tag => {
                        $($(let $item = input.take()?;)+)?
                        Self::$variant $(($($item),+))? $({ $($field: input.take()?),+ })?
                    })+
                    _ => return Err($crate::codec::broken(concat!("a ", stringify!($name), " must be of a known kind")).into()),
                };
                $($crate::store!(@check value $check);)?
                Ok(value)
            }
        }
    };
    ($name:ident(_)) => {
        impl $crate::codec::Store for $name {
            fn write(&self, out: &mut $crate::codec::Writer) {
                $crate::codec::Store::write(&self.0, out);
            }

            fn read(input: &mut $crate::codec::Reader) -> $crate::codec::Read<Self> {
                input.take().map(Self)
            }
        }
    };
    ($name:ident { $($field:ident),+ $(; $($left_out:ident),+)? } $(where $check:expr)?) => {
        impl $crate::codec::Store for $name {
            #[inline]
            fn write(&self, out: &mut $crate::codec::Writer) {
                $($crate::codec::Store::write(&self.$field, out);)+
            }

            fn read(input: &mut $crate::codec::Reader) -> $crate::codec::Read<Self> {
                let value = Self { $($field: input.take()?,)+ $($($left_out: Default::default(),)+)? };
                $($crate::store!(@check value $check);)?
                Ok(value)
            }
        }
    };
    (@check $value:ident $check:expr) => {
        let mut $value = $value;
        ($check)(&mut $value)?;
    };
}
