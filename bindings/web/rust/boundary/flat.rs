//! Lists of numbers, which cross the boundary in one copy.

use super::{Code, Error, Read, Result, Type, Value, Write, host};
use bytemuck::Pod;
use kke_core::glam::Vec4;
use kke_core::{Vec2, Vec3, check, limits};

/// Plain data that is a run of numbers of one type.
pub trait Packed: Pod {
    /// Which typed array holds the numbers, as an index into `ARRAYS` in src/boundary.ts.
    const ARRAY: u32;
    /// How many numbers there are.
    const STRIDE: usize = 1;
}

macro_rules! packed {
    ($($type:ty => $array:literal * $stride:literal),*) => {$(
        impl Packed for $type {
            const ARRAY: u32 = $array;
            const STRIDE: usize = $stride;
        }
    )*};
}

packed!(u8 => 0 * 1, u16 => 1 * 1, u32 => 2 * 1, f32 => 3 * 1, f64 => 4 * 1, Vec2 => 3 * 2, Vec3 => 3 * 3, Vec4 => 3 * 4);

impl<T: Packed, const N: usize> Packed for [T; N] {
    const ARRAY: u32 = T::ARRAY;
    const STRIDE: usize = N * T::STRIDE;
}

/// Items that JavaScript has as one flat list of numbers. They are read from any list, and written as a typed array.
pub struct Flat<List>(pub List);

impl<T> Default for Flat<Vec<T>> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<T> for Flat<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

/// How many items of `stride` numbers the list has, if an `array` can hold them.
#[inline(never)]
fn count_items(list: Value, array: u32, stride: usize) -> Result<usize> {
    let length = host::length(list.require(Type::LIST, "a list of numbers or a typed array")?);
    check::at_most("numbers", length, if array == u8::ARRAY { limits::FILE_BYTES } else { 4 * limits::VERTICES })?;
    if let Ok(index) = usize::try_from(host::first_misfit(list, array)) {
        let expected = ["a byte", "a whole number from 0 to 65535", "a whole number from 0 up"].get(array as usize);
        return Err(Error::expected(Code::Type, expected.unwrap_or(&"a number"), host::item(list, index)).at(index));
    }
    if !length.is_multiple_of(stride) {
        return Err(Error::expected(Code::Value, &format!("a multiple of {stride} numbers"), list));
    }
    Ok(length / stride)
}

impl<T: Packed> Read for Flat<Vec<T>> {
    fn read(value: Value) -> Result<Self> {
        let mut items = vec![T::zeroed(); count_items(value, T::ARRAY, T::STRIDE)?];
        // SAFETY: the host writes at most this many numbers, which fill the items, and any bits are a valid `Pod`.
        unsafe { host::copy(value, T::ARRAY, items.as_mut_ptr().cast(), items.len() * T::STRIDE) };
        Ok(Self(items))
    }
}

impl<T: Packed> Write for Flat<&[T]> {
    fn write(&self) {
        host::push_array(T::ARRAY, self.0.as_ptr().cast(), self.0.len() * T::STRIDE);
    }
}

impl<T: Packed> Write for Flat<Vec<T>> {
    fn write(&self) {
        Flat(self.0.as_slice()).write();
    }
}

impl<'a, T> Flat<&'a [T]> {
    /// For an attribute that a mesh may lack.
    pub fn unless_empty(items: &'a [T]) -> Option<Self> {
        (!items.is_empty()).then_some(Self(items))
    }
}
