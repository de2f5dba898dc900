//! Writing to the caller's memory, which may hold anything beforehand.

use super::input::{Input, size_of_callers};
use crate::status::{Error, Result, Status};
use std::ffi::c_char;

/// Where a result goes. It is checked before the work is done, so that none is lost.
pub struct Out<T> {
    place: *mut T,
    size: usize,
}

impl<T: Input> Out<T> {
    /// Checks the pointer, and the size of a definition.
    ///
    /// # Safety
    ///
    /// `place` is null, or has room for a `T` of this or an older release until it is written.
    pub unsafe fn new(place: *mut T) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { size_of_callers(place) }.map(|size| Self { place, size })
    }

    /// Writes as much as the caller has room for. A definition keeps the caller's size.
    pub fn write(self, value: T) {
        let kept = if T::SIZES.is_empty() { 0 } else { size_of::<u32>() };
        let (from, to) = ((&raw const value).cast::<u8>(), self.place.cast::<u8>());
        // SAFETY: the promise to `new`.
        unsafe { to.add(kept).copy_from_nonoverlapping(from.add(kept), self.size - kept) };
    }
}

/// The caller's buffer. It takes what fits, and counts everything.
pub struct List<T> {
    items: *mut T,
    capacity: usize,
    count: usize,
    reported: *mut usize,
}

impl<T: Copy> List<T> {
    /// Checks the pointers.
    ///
    /// # Safety
    ///
    /// Until it is finished, `items` is null or has room for `capacity` items, and `count` is null or writable.
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        if items.is_null() && capacity > 0 {
            Err(Error::null())
        } else if count.is_null() {
            Err(Error::argument(Status::Null, "has a null pointer for its count"))
        } else {
            Ok(Self { items, capacity, count: 0, reported: count })
        }
    }

    pub fn fill(&mut self, items: impl IntoIterator<Item = T>) -> Result {
        for item in items {
            if self.count < self.capacity {
                // SAFETY: the promise to `new`.
                unsafe { self.items.add(self.count).write_unaligned(item) };
            }
            self.count += 1;
        }
        Ok(())
    }

    /// Copies as much as fits in one go.
    pub fn copy(&mut self, items: &[T]) -> Result {
        self.count = items.len();
        let bytes = self.count.min(self.capacity) * size_of::<T>();
        // SAFETY: the promise to `new`.
        unsafe { self.items.cast::<u8>().copy_from(items.as_ptr().cast(), bytes) };
        Ok(())
    }

    /// For items whose making changes something: makes all `count` of them if they fit, and otherwise none.
    pub fn create<I: IntoIterator<Item = T>>(&mut self, count: usize, make: impl FnOnce() -> Result<I>) -> Result {
        if count <= self.capacity {
            return self.fill(make()?);
        }
        self.count = count;
        Ok(())
    }

    /// Tells the caller the count. Without a buffer, that is all that the caller asked for.
    pub fn finish(self) -> Result {
        // SAFETY: the promise to `new`.
        unsafe { self.reported.write_unaligned(self.count) };
        if self.count <= self.capacity || self.items.is_null() {
            return Ok(());
        }
        Err(Error::new(Status::Capacity, format!("there are {} items, and room for {}", self.count, self.capacity)))
    }
}

impl List<c_char> {
    /// Writes text and the zero that ends it, which is counted too.
    pub fn write(&mut self, text: &str) -> Result {
        self.fill(text.bytes().chain([0]).map(|byte| byte as c_char))
    }
}
