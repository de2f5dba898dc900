//! From JavaScript values to Rust's. Nothing is coerced: a string is no number, and 1.5 is no index.

use super::{Code, Error, Flat, Result, Type, Value, host};
use kke_core::{Quat, Vec3, check, limits};

/// The largest whole number that JavaScript holds exactly.
const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

pub trait Read: Sized {
    fn read(value: Value) -> Result<Self>;
}

impl Value {
    pub fn kind(self) -> Type {
        host::type_of(self)
    }

    pub fn read<T: Read>(self) -> Result<T> {
        T::read(self)
    }

    /// The same for an argument or a field, whose name goes into any error.
    #[inline(never)]
    pub fn read_as<T: Read>(self, name: &'static str) -> Result<T> {
        T::read(self).map_err(|error| error.within(name))
    }

    pub fn is(self, word: &'static str) -> bool {
        host::is_word(self, word.as_ptr(), word.len())
    }

    /// Which of these words it is.
    #[inline(never)]
    pub fn choice(self, words: &[&'static str]) -> Result<usize> {
        words.iter().position(|word| self.is(word)).ok_or_else(|| Error::not_one_of(words, self))
    }

    /// A field of what is known to be an object.
    pub fn field(self, name: &'static str) -> Self {
        host::field(self, name.as_ptr(), name.len())
    }

    /// Whether it is an object with this field.
    pub fn has(self, name: &'static str) -> bool {
        self.kind() == Type::OBJECT && self.field(name).kind() != Type::MISSING
    }

    /// The keys and the values of an object.
    pub fn entries(self) -> Result<Vec<(String, Self)>> {
        host::entries(self.require(Type::OBJECT, "an object")?).read()
    }

    pub fn describe(self) -> String {
        host::describe(self).read().unwrap_or_default()
    }

    #[inline(never)]
    pub fn require(self, kind: Type, expected: &str) -> Result<Self> {
        if self.kind() == kind { Ok(self) } else { Err(Error::expected(Code::Type, expected, self)) }
    }

    /// A whole number from 0 to `most`.
    #[inline(never)]
    fn whole(self, most: f64) -> Result<f64> {
        let number = host::number(self.require(Type::NUMBER, "a whole number")?);
        let fits = number.trunc() == number && (0.0..=most).contains(&number);
        let expected = || Error::expected(Code::Value, &format!("a whole number from 0 to {}", most as u64), self);
        fits.then_some(number).ok_or_else(expected)
    }

    #[inline(never)]
    fn require_length(self, length: usize) -> Result<()> {
        let fits = self.kind() == Type::LIST && host::length(self) == length;
        fits.then_some(()).ok_or_else(|| Error::expected(Code::Type, &format!("a list of {length}"), self))
    }

    fn item<T: Read>(self, index: usize) -> Result<T> {
        host::item(self, index).read().map_err(|error| error.at(index))
    }

    /// Fills in finite numbers, from a list or from the fields `x`, `y` and so on.
    #[inline(never)]
    fn components(self, components: &mut [f32], expected: &str) -> Result<()> {
        let is_list = self.kind() == Type::LIST;
        if !(is_list && host::length(self) == components.len() || self.has("x")) {
            return Err(Error::expected(Code::Type, expected, self));
        }
        for (index, (component, name)) in components.iter_mut().zip(["x", "y", "z", "w"]).enumerate() {
            let value = if is_list { host::item(self, index) } else { self.field(name) };
            let finite = |number: f32| {
                number
                    .is_finite()
                    .then_some(number)
                    .ok_or_else(|| Error::expected(Code::Value, "a finite number", value))
            };
            let locate = |error: Error| if is_list { error.at(index) } else { error.within(name) };
            *component = value.read().and_then(finite).map_err(locate)?;
        }
        Ok(())
    }
}

impl Read for Value {
    fn read(value: Value) -> Result<Self> {
        Ok(value)
    }
}

impl Read for bool {
    fn read(value: Value) -> Result<Self> {
        Ok(host::number(value.require(Type::BOOLEAN, "true or false")?) != 0.0)
    }
}

/// Infinity is left for kke to judge, since many settings take it. NaN never means anything.
impl Read for f64 {
    #[inline(never)]
    fn read(value: Value) -> Result<Self> {
        let number = host::number(value.require(Type::NUMBER, "a number")?);
        if number.is_nan() { Err(Error::expected(Code::Value, "a number", value)) } else { Ok(number) }
    }
}

impl Read for f32 {
    fn read(value: Value) -> Result<Self> {
        f64::read(value).map(|number| number as f32)
    }
}

/// JavaScript's bit operators give a negative number when the top bit is set, as in `~1`, so those count as their bits.
impl Read for u32 {
    fn read(value: Value) -> Result<Self> {
        let number = f64::read(value)?;
        if number == f64::from(number as i32) {
            return Ok((number as i32).cast_unsigned());
        }
        value.whole(u32::MAX.into()).map(|number| number as u32)
    }
}

impl Read for i32 {
    fn read(value: Value) -> Result<Self> {
        let number = f64::read(value)?;
        let fits = number == f64::from(number as Self);
        fits.then_some(number as Self).ok_or_else(|| Error::expected(Code::Value, "a whole number of 32 bits", value))
    }
}

/// Infinity is the largest, for a budget without limit.
impl Read for usize {
    fn read(value: Value) -> Result<Self> {
        let number = f64::read(value)?;
        Ok(if number == f64::INFINITY { number } else { value.whole(u32::MAX.into())? } as usize)
    }
}

impl Read for u64 {
    fn read(value: Value) -> Result<Self> {
        value.whole(MAX_SAFE_INTEGER).map(|number| number as u64)
    }
}

impl Read for String {
    fn read(value: Value) -> Result<Self> {
        let Flat(bytes) = host::utf8(value.require(Type::STRING, "a string")?).read()?;
        Ok(Self::from_utf8(bytes).expect("the host encoded it"))
    }
}

impl Read for Vec3 {
    fn read(value: Value) -> Result<Self> {
        let mut components = [0.0; 3];
        value.components(&mut components, "a vector, as [x, y, z] or { x, y, z }").map(|()| components.into())
    }
}

impl Read for Quat {
    fn read(value: Value) -> Result<Self> {
        let mut components = [0.0; 4];
        value.components(&mut components, "a quaternion, as [x, y, z, w] or { x, y, z, w }")?;
        Ok(Self::from_array(components))
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: Value) -> Result<Self> {
        if value.kind() == Type::MISSING { Ok(None) } else { value.read().map(Some) }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: Value) -> Result<Self> {
        let length = host::length(value.require(Type::LIST, "a list")?);
        check::at_most("items", length, limits::PARTS)?;
        let mut items = Self::new();
        for index in 0..length {
            items.push(value.item(index)?);
        }
        Ok(items)
    }
}

impl<T: Read, const N: usize> Read for [T; N] {
    fn read(value: Value) -> Result<Self> {
        value.require_length(N)?;
        Vec::read(value)?.try_into().map_err(|_| Error::expected(Code::Type, "a list that keeps its length", value))
    }
}

impl<A: Read, B: Read> Read for (A, B) {
    fn read(value: Value) -> Result<Self> {
        value.require_length(2)?;
        Ok((value.item(0)?, value.item(1)?))
    }
}
