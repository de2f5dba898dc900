/// Writes the chained setters of a definition struct, whose fields carry the documentation.
///
/// A setter for an `Option` field, marked `Some`, takes the bare value; one marked `into` takes
/// anything that converts, so that vectors may come in as arrays.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    ($($setter:ident => $field:ident: $type:ty $(as $how:ident)?),* $(,)?) => {
        $($crate::setters!(@one $setter $field $($how)?: $type);)*
    };
    (@one $setter:ident $field:ident: $type:ty) => {
        $crate::setters!(@write $setter $field: $type => $field);
    };
    (@one $setter:ident $field:ident Some: $type:ty) => {
        $crate::setters!(@write $setter $field: $type => Some($field));
    };
    (@one $setter:ident $field:ident into: $type:ty) => {
        $crate::setters!(@write $setter $field: impl Into<$type> => $field.into());
    };
    (@write $setter:ident $field:ident: $type:ty => $value:expr) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $value;
            self
        }
    };
}
