//! What a call reports when it refuses its input.

/// Why a call was refused. A call that fails has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number was NaN or infinite.
    #[error("{what} is not finite (NaN or infinite)")]
    NotFinite {
        /// The quantity.
        what: &'static str,
    },
    /// A number was finite but not usable.
    #[error("{what} is {value}, but must be {expected}")]
    OutOfRange {
        /// The quantity.
        what: &'static str,
        /// What was given.
        value: f32,
        /// What would be accepted.
        expected: &'static str,
    },
    /// An index pointed past the end of its list.
    #[error("{what} index {index} is out of range: there are {len}")]
    IndexOutOfRange {
        /// What the index refers to.
        what: &'static str,
        /// The index given.
        index: usize,
        /// The length of the list.
        len: usize,
    },
    /// Two lists that go together differ in length.
    #[error("{what}: expected {expected}, found {found}")]
    LengthMismatch {
        /// The list of the wrong length.
        what: &'static str,
        /// The length it needs.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// A list that needs entries has none.
    #[error("{what} is empty")]
    Empty {
        /// The list.
        what: &'static str,
    },
    /// The input is well formed but has no meaning here, such as a hull with no volume.
    #[error("{what} is not usable: {reason}")]
    Invalid {
        /// The thing.
        what: &'static str,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A handle outlived the thing it named.
    #[error("the {what} handle is stale: it was removed, or belongs to another world")]
    StaleHandle {
        /// What the handle named.
        what: &'static str,
    },
    /// The input is larger than a stated limit.
    #[error("too many {what}: {count}, where the limit is {limit}")]
    LimitExceeded {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
}

/// A result whose error is [`Error`] unless said otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;
