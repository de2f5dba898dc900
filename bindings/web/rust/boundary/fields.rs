//! Reading an object of options.

use super::{Code, Error, Read, Result, Type, Value, Word, host};

/// An object whose fields are read one by one. [`finish`](Self::finish) refuses those that nobody asked for, since a
/// misspelt option would otherwise do nothing in silence.
pub struct Fields {
    object: Option<Value>,
    asked: Vec<&'static str>,
    found: usize,
}

impl Fields {
    /// A missing object is one without fields.
    #[inline(never)]
    pub fn of(value: Value) -> Result<Self> {
        let object =
            value.read::<Option<Value>>()?.map(|value| value.require(Type::OBJECT, "an object")).transpose()?;
        Ok(Self { object, asked: Vec::with_capacity(24), found: 0 })
    }

    #[inline(never)]
    fn value(&mut self, name: &'static str) -> Option<Value> {
        self.asked.push(name);
        let value = self.object?.field(name);
        let is_there = value.kind() != Type::MISSING;
        self.found += usize::from(is_there);
        is_there.then_some(value)
    }

    #[inline(never)]
    pub fn optional<T: Read>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.value(name).map(|value| value.read_as(name)).transpose()
    }

    #[inline(never)]
    pub fn required<T: Read>(&mut self, name: &'static str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| Error::new(Code::Type, &"it is required").within(name))
    }

    /// Overwrites `target` if the field is there.
    #[inline(never)]
    pub fn update<T: Read>(&mut self, name: &'static str, target: &mut T) -> Result<()> {
        self.optional(name).map(|value| value.into_iter().for_each(|value| *target = value))
    }

    /// Hands the field to `read` if it is there.
    pub fn with(&mut self, name: &'static str, read: impl FnOnce(Value) -> Result<()>) -> Result<()> {
        self.value(name).map_or(Ok(()), read).map_err(|error| error.within(name))
    }

    /// The field `type`, which must be one of these words.
    pub fn tag(&mut self, words: &[&'static str]) -> Result<&'static str> {
        let tag: Value = self.required("type")?;
        Ok(words[tag.choice(words).map_err(|error| error.within("type"))?])
    }

    /// Returns `result`, unless the object has a field that was not asked for.
    pub fn finish<T>(self, result: T) -> Result<T> {
        self.refuse_others().map(|()| result)
    }

    #[inline(never)]
    fn refuse_others(self) -> Result<()> {
        let Some(object) = self.object.filter(|&object| host::key_count(object) > self.found) else { return Ok(()) };
        for (key, _) in host::entries(object).read::<Vec<(Value, Value)>>()? {
            if !self.asked.iter().any(|name| key.is(name)) {
                let (key, known) = (key.describe(), Word::list(&self.asked));
                return Err(Error::new(Code::Type, &format_args!("there is no option {key}, only {known}")));
            }
        }
        Ok(())
    }
}
