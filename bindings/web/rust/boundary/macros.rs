//! The few lines that a call, an option or a result takes.

/// Exports functions to JavaScript. Their arguments are [`Read`](super::Read), and their bodies may use `?` and end in
/// anything that is [`Write`](super::Write). A first argument of `&mut T` is the simulation whose method it is.
macro_rules! calls {
    ($($(#[$attribute:meta])* fn $name:ident $arguments:tt $body:block)*) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        extern "C" fn $name() {
            $crate::boundary::run(|| calls!(@body $arguments $body));
        }
    )*};
    (@body ($this:ident: &mut $kept:ty $(, $argument:ident: $type:ty)* $(,)?) $body:block) => {{
        let simulation = $crate::simulations::find($crate::boundary::Value(0))?;
        let mut simulation = $crate::simulations::lock::<$kept>(&simulation)?;
        let $this = &mut simulation.now;
        calls!(@run 1, ($($argument: $type),*) $body)
    }};
    (@body ($($argument:ident: $type:ty),* $(,)?) $body:block) => {
        calls!(@run 0, ($($argument: $type),*) $body)
    };
    (@run $first:literal, ($($argument:ident: $type:ty),*) $body:block) => {{
        let mut _places = ($first..).map($crate::boundary::Value);
        $(let $argument: $type = _places.next().expect("it is endless").read_as(stringify!($argument))?;)*
        $crate::boundary::Write::write(&$body);
        Ok(())
    }};
}

/// A JavaScript object: `object!(mass: body.mass(), asleep)`. With `object!(..body => mass, center; asleep)` it
/// starts with those fields of `body`.
macro_rules! object {
    (..$from:expr => $($own:ident),* $(; $($rest:tt)*)?) => {
        object!($($own: $from.$own,)* $($($rest)*)?)
    };
    ($($name:ident $(: $value:expr)?),* $(,)?) => {
        $crate::boundary::Object(|| {
            $($crate::boundary::Object::field(stringify!($name), &object!(@value $name $($value)?));)*
        })
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// Writes one member of a union, which JavaScript tells by its `type`: `tagged!(Woke, body)`.
macro_rules! tagged {
    ($tag:ident, ..$from:expr => $($own:ident),*) => {
        tagged!($tag, $($own: $from.$own),*)
    };
    ($tag:ident $(, $($fields:tt)*)?) => {
        $crate::boundary::Write::write(&object!(type: $crate::boundary::Word(stringify!($tag)), $($($fields)*)?))
    };
}

/// Implements [`Write`](super::Write) by what each type is written as: `writes!(Aabb: |bounds| object!(..))`.
macro_rules! writes {
    ($($type:ty: |$this:ident| $value:expr),* $(,)?) => {$(
        impl $crate::boundary::Write for $type {
            fn write(&self) {
                let $this = self;
                $crate::boundary::Write::write(&$value);
            }
        }
    )*};
}

/// Overwrites the fields of a struct by the options of the same names: `options!(fields => def: mass, groups)`.
macro_rules! options {
    ($fields:ident => $target:ident: $($name:ident),* $(,)?) => {
        { $($fields.update(stringify!($name), &mut $target.$name)?;)* }
    };
}

/// An enum whose variants JavaScript has as strings.
macro_rules! words {
    ($type:ty: $($variant:ident),*) => {
        impl $crate::boundary::Read for $type {
            fn read(value: $crate::boundary::Value) -> $crate::boundary::Result<Self> {
                Ok([$(Self::$variant),*][value.choice(&[$(stringify!($variant)),*])?])
            }
        }

        impl $crate::boundary::Write for $type {
            fn write(&self) {
                #[allow(unreachable_patterns, reason = "most of kke's enums are not exhaustive")]
                let word = match self {
                    $(Self::$variant => stringify!($variant),)*
                    _ => "unknown",
                };
                $crate::boundary::Write::write(&$crate::boundary::Word(word));
            }
        }
    };
}
