//! What src/boundary.ts provides.

/// A JavaScript value, by its place in the host's list. It lasts for one call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(pub u32);

/// What a [`Value`] is. `undefined` and `null` are both missing, and typed arrays are lists.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Type(u32);

impl Type {
    pub const MISSING: Self = Self(0);
    pub const BOOLEAN: Self = Self(1);
    pub const NUMBER: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const LIST: Self = Self(4);
    pub const OBJECT: Self = Self(5);
}

// The host only reads the memory that these name, and checks its bounds, so all but `copy` are safe. It remembers a
// `word` by its address, which must therefore be that of a constant.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    pub safe fn type_of(value: Value) -> Type;
    pub safe fn number(value: Value) -> f64;
    pub safe fn length(list: Value) -> usize;
    pub safe fn item(list: Value, index: usize) -> Value;
    pub safe fn field(object: Value, word: *const u8, length: usize) -> Value;
    pub safe fn is_word(value: Value, word: *const u8, length: usize) -> bool;
    /// A pair of a key and a value for each of the object's own fields that is not missing.
    pub safe fn entries(object: Value) -> Value;
    pub safe fn key_count(object: Value) -> usize;
    pub safe fn utf8(string: Value) -> Value;
    /// A few words that say what the value is, for a message.
    pub safe fn describe(value: Value) -> Value;
    /// The index of the first item that this kind of typed array would not hold as it is, or -1.
    pub safe fn first_misfit(list: Value, array: u32) -> isize;
    pub unsafe fn copy(list: Value, array: u32, to: *mut u8, count: usize);

    pub safe fn push_missing();
    pub safe fn push_boolean(value: bool);
    pub safe fn push_number(value: f64);
    pub safe fn push_word(word: *const u8, length: usize) -> Value;
    pub safe fn push_text(text: *const u8, length: usize);
    pub safe fn push_array(array: u32, from: *const u8, count: usize);
    pub safe fn push_list();
    pub safe fn push_object();
    /// Moves the last value into the list before it.
    pub safe fn append();
    /// Moves the last value into the object before it.
    pub safe fn assign(word: *const u8, length: usize);
    /// Takes the last two values for the code and the message of what the call throws.
    pub safe fn fail();
}
