//! Conversions between C's types and Rust's. They are not `From`, which could not join two foreign types.

use kke::core::Vec3;

pub trait Cast<T> {
    fn cast(&self) -> T;
}

macro_rules! same {
    ($($same:ty),*) => {$(
        impl Cast<Self> for $same {
            fn cast(&self) -> Self {
                *self
            }
        }
    )*};
}
same!(bool, f32, i32, u32, u64, Vec3);

impl Cast<usize> for u32 {
    fn cast(&self) -> usize {
        *self as usize
    }
}

impl Cast<u32> for usize {
    fn cast(&self) -> u32 {
        u32::try_from(*self).unwrap_or(u32::MAX)
    }
}

/// An index, or -1 for none.
impl Cast<i32> for Option<usize> {
    fn cast(&self) -> i32 {
        self.map_or(-1, |index| index as i32)
    }
}

impl Cast<Option<usize>> for i32 {
    fn cast(&self) -> Option<usize> {
        usize::try_from(*self).ok()
    }
}

/// A quantity that cannot be zero, such as a mass, is left to kke by a zero.
impl Cast<Option<f32>> for f32 {
    fn cast(&self) -> Option<f32> {
        (*self != 0.0).then_some(*self)
    }
}

impl Cast<f32> for Option<f32> {
    fn cast(&self) -> f32 {
        self.unwrap_or(0.0)
    }
}

impl<T: Cast<U>, U> Cast<Vec<U>> for [T] {
    fn cast(&self) -> Vec<U> {
        self.iter().map(T::cast).collect()
    }
}
