//! Reading what C passes. Nothing becomes a Rust value until its bits have been checked.

use super::Cast;
use crate::status::{Error, Result, Status};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ops::Deref;

/// What a member's attributes let through. They hold for everything inside it.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub optional: bool,
    pub unbounded: bool,
    pub lenient: bool,
}

impl Rules {
    pub fn or(self, other: Self) -> Self {
        Self {
            optional: self.optional || other.optional,
            unbounded: self.unbounded || other.unbounded,
            lenient: self.lenient || other.lenient,
        }
    }

    pub fn lenient_unless(self, is_used: bool) -> Self {
        Self { lenient: self.lenient || !is_used, ..self }
    }
}

/// What C may pass.
///
/// # Safety
///
/// Bits that pass `check` must be a valid `Self`. If `SIZES` has entries, the type must begin with a `u32`.
pub unsafe trait Input: Copy + Default {
    /// For a definition, the offset of each field and then its size. An older release's ended at one of those.
    const SIZES: &[usize] = &[];

    /// Refuses bits that are no `Self`, or that the rules do not let through.
    ///
    /// # Safety
    ///
    /// `value` is aligned and readable, and so is whatever it points to.
    unsafe fn check(_value: *const Self, _rules: Rules) -> Result {
        Ok(())
    }
}

/// An input that never grows, so that C's array of it is a Rust slice.
pub trait Plain: Input {}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        // SAFETY: any bits are an integer.
        unsafe impl Input for $integer {}
        impl Plain for $integer {}
    )*};
}
integers!(u8, i32, u32, u64);

impl Plain for f32 {}
// SAFETY: any bits are a float.
unsafe impl Input for f32 {
    unsafe fn check(value: *const Self, rules: Rules) -> Result {
        // SAFETY: the caller's promise.
        let value = unsafe { *value };
        if value.is_finite() || rules.lenient || rules.unbounded && !value.is_nan() {
            return Ok(());
        }
        Err(Error::argument(Status::NotFinite, format!("is {value}")))
    }
}

// SAFETY: only 0 and 1 pass.
unsafe impl Input for bool {
    unsafe fn check(value: *const Self, _: Rules) -> Result {
        // SAFETY: the caller's promise.
        check_choice(unsafe { *value.cast::<u8>() }.into(), 2)
    }
}

pub fn check_choice(value: u32, count: u32) -> Result {
    let refusal = || Error::argument(Status::Invalid, format!("is {value}, and must be under {count}"));
    (value < count).then_some(()).ok_or_else(refusal)
}

pub fn check_id(value: u32, rules: Rules) -> Result {
    (value != 0 || rules.optional || rules.lenient).then_some(()).ok_or_else(Error::null)
}

/// How many bytes the caller's `T` has.
///
/// # Safety
///
/// `value` is null, or points to a `T` of this or an older release.
pub(super) unsafe fn size_of_callers<T: Input>(value: *const T) -> Result<usize> {
    if value.is_null() {
        return Err(Error::null());
    } else if T::SIZES.is_empty() {
        return Ok(size_of::<T>());
    }
    // SAFETY: a definition begins with its size.
    let size = unsafe { value.cast::<u32>().read_unaligned() } as usize;
    // No release had a definition with nothing but its size.
    if T::SIZES[2..].contains(&size) {
        return Ok(size);
    }
    let problem = format!("is {size}: start from the defaults, and use a library that is as new as your kke.h");
    Err(Error::argument(Status::Size, problem).inside("size"))
}

/// A copy of the caller's `T`, in which the fields that the caller does not know have their defaults.
///
/// # Safety
///
/// `value` has `size` readable bytes, which is at most the size of a `T`.
unsafe fn complete<T: Input>(value: *const T, size: usize) -> MaybeUninit<T> {
    let mut whole = if size < size_of::<T>() { MaybeUninit::new(T::default()) } else { MaybeUninit::uninit() };
    // SAFETY: the caller's promise.
    unsafe { whole.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(value.cast(), size) };
    whole
}

/// Checks and copies what the caller points to.
///
/// # Safety
///
/// `value` is null, or points to a `T` of this or an older release, whose own pointers last for the call.
pub unsafe fn read<T: Input>(value: *const T, rules: Rules) -> Result<T> {
    // SAFETY: the caller's promise, and then that of `Input`.
    unsafe {
        let whole = complete(value, size_of_callers(value)?);
        T::check(whole.as_ptr(), rules).map(|()| whole.assume_init())
    }
}

/// The caller's array, which lasts for the call. In C it is two members: a pointer and a count.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Slice<T> {
    items: *const T,
    count: usize,
}

impl<T> Default for Slice<T> {
    fn default() -> Self {
        Self { items: std::ptr::null(), count: 0 }
    }
}

impl<T: Input> Slice<T> {
    /// Checks every item.
    ///
    /// # Safety
    ///
    /// `items` is null or points to `count` of them, which last for as long as the result is used.
    pub unsafe fn new(items: *const T, count: usize, rules: Rules) -> Result<Self> {
        if count == 0 {
            return Ok(Self::default());
        }
        // SAFETY: the caller's promise.
        let stride = unsafe { size_of_callers(items) }?;
        if !items.is_aligned() || count > isize::MAX as usize / stride {
            return Err(Error::argument(Status::Invalid, "is not aligned, or its count is impossible"));
        }
        for index in 0..count {
            // SAFETY: the item is within the array, and no more than its stride is read.
            let checked = unsafe {
                let item = items.byte_add(index * stride);
                match size_of_callers(item) {
                    Ok(size) if size != stride => Err(Error::argument(Status::Size, "differs in size from the first")),
                    size => size.and_then(|_| read(item, rules)),
                }
            };
            checked.map_err(|error| error.inside(&format!("[{index}]")))?;
        }
        Ok(Self { items, count })
    }

    /// A copy of each item.
    pub fn values(&self) -> impl ExactSizeIterator<Item = T> {
        // SAFETY: `new` has checked the stride and each item.
        let stride = unsafe { size_of_callers(self.items) }.unwrap_or(0);
        // SAFETY: as above.
        (0..self.count).map(move |index| unsafe { complete(self.items.byte_add(index * stride), stride).assume_init() })
    }
}

// SAFETY: any bits are a pointer and a count, and they are used only if they pass.
unsafe impl<T: Input> Input for Slice<T> {
    unsafe fn check(value: *const Self, rules: Rules) -> Result {
        // SAFETY: the caller's promise.
        unsafe { Self::new((*value).items, (*value).count, rules) }.map(drop)
    }
}

impl<T: Plain> Deref for Slice<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `new` has checked the pointer and each item.
        if self.count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.items, self.count) } }
    }
}

impl<T: Input + Cast<U>, U> Cast<Vec<U>> for Slice<T> {
    fn cast(&self) -> Vec<U> {
        self.values().map(|item| item.cast()).collect()
    }
}

/// The caller's array, to change in place.
///
/// # Safety
///
/// As for [`Slice::new`], and no other argument overlaps it.
pub unsafe fn slice_mut<'a, T: Plain>(items: *mut T, count: usize, rules: Rules) -> Result<&'a mut [T]> {
    // SAFETY: the caller's promise.
    unsafe {
        Slice::new(items, count, rules)?;
        Ok(if count == 0 { &mut [] } else { std::slice::from_raw_parts_mut(items, count) })
    }
}

/// The caller's string, which lasts for the call. An optional one that is null reads as empty.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Text(*const c_char);

impl Text {
    /// Checks that it is UTF-8.
    ///
    /// # Safety
    ///
    /// `text` is null or ends in a zero, and lasts for as long as the result is used.
    pub unsafe fn new(text: *const c_char, rules: Rules) -> Result<Self> {
        if text.is_null() {
            return rules.optional.then(Self::default).ok_or_else(Error::null);
        }
        // SAFETY: the caller's promise.
        let checked = unsafe { CStr::from_ptr(text) }.to_str();
        checked.map(|_| Self(text)).map_err(|_| Error::argument(Status::Invalid, "is not UTF-8"))
    }
}

// SAFETY: any bits are a pointer, and it is used only if it passes.
unsafe impl Input for Text {
    unsafe fn check(value: *const Self, rules: Rules) -> Result {
        // SAFETY: the caller's promise.
        unsafe { Self::new((*value).0, rules) }.map(drop)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `new` has checked it.
        if self.0.is_null() { "" } else { unsafe { CStr::from_ptr(self.0) }.to_str().unwrap_or_default() }
    }
}

impl Cast<String> for Text {
    fn cast(&self) -> String {
        String::from(&**self)
    }
}
