//! From Rust's values to JavaScript's.

use super::{Result, host};
use kke_core::{Quat, Vec3};

pub trait Write {
    /// Adds one value to the end of the host's list.
    fn write(&self);
}

/// A constant name, which JavaScript gets in camel case.
#[derive(Clone, Copy)]
pub struct Word(pub &'static str);

impl Word {
    /// These names as JavaScript has them, for a message.
    pub fn list(words: &[&'static str]) -> String {
        let spell = |word: &&str| host::push_word(word.as_ptr(), word.len()).read();
        words.iter().map(spell).collect::<Result<Vec<String>>>().unwrap_or_default().join(", ")
    }
}

impl Write for Word {
    fn write(&self) {
        host::push_word(self.0.as_ptr(), self.0.len());
    }
}

/// What `object!` makes: a function that writes each field with [`Object::field`].
pub struct Object<F>(pub F);

impl Object<()> {
    #[inline(never)]
    pub fn field(name: &'static str, value: &dyn Write) {
        value.write();
        host::assign(name.as_ptr(), name.len());
    }
}

impl<F: Fn()> Write for Object<F> {
    fn write(&self) {
        host::push_object();
        self.0();
    }
}

/// A slice, and a function that writes one of its items.
pub struct List<'a, T, F>(pub &'a [T], pub F);

impl<T, F: Fn(&T)> Write for List<'_, T, F> {
    fn write(&self) {
        host::push_list();
        for item in self.0 {
            self.1(item);
            host::append();
        }
    }
}

impl<T: Write> Write for [T] {
    #[inline(never)]
    fn write(&self) {
        List(self, T::write).write();
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(&self) {
        self.as_slice().write();
    }
}

impl<T: Write, const N: usize> Write for [T; N] {
    fn write(&self) {
        self.as_slice().write();
    }
}

impl<A: Write, B: Write> Write for (A, B) {
    fn write(&self) {
        [&self.0 as &dyn Write, &self.1].write();
    }
}

impl<T: Write + ?Sized> Write for &T {
    fn write(&self) {
        T::write(self);
    }
}

impl<T: Write> Write for Option<T> {
    fn write(&self) {
        self.as_ref().map_or_else(|| ().write(), T::write);
    }
}

impl Write for () {
    fn write(&self) {
        host::push_missing();
    }
}

impl Write for bool {
    fn write(&self) {
        host::push_boolean(*self);
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Write for $type {
            fn write(&self) {
                host::push_number(*self as f64);
            }
        }
    )*};
}

numbers!(f32, f64, i32, u32, u64, usize);

impl Write for str {
    fn write(&self) {
        host::push_text(self.as_ptr(), self.len());
    }
}

impl Write for String {
    fn write(&self) {
        self.as_str().write();
    }
}

impl Write for Vec3 {
    fn write(&self) {
        self.to_array().write();
    }
}

impl Write for Quat {
    fn write(&self) {
        self.to_array().write();
    }
}

impl Write for std::ops::Range<usize> {
    fn write(&self) {
        [self.start, self.end].write();
    }
}
