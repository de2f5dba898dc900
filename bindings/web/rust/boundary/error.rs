//! Why a call was refused, and which part of which argument was the cause.

use super::{Value, Word, Write, host};
use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// `ErrorCode` in src/error.ts.
#[derive(Clone, Copy)]
pub enum Code {
    Type,
    Value,
    Stale,
    Limit,
    Bake,
    SeveralThings,
    Load,
    Model,
    Internal,
}

words!(Code: Type, Value, Stale, Limit, Bake, SeveralThings, Load, Model, Internal);

/// It is boxed to keep the code of each `?` small.
pub struct Error(Box<Cause>);

struct Cause {
    code: Code,
    /// Such as `.def.anchors[2].min`.
    path: String,
    message: String,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, message: &dyn Display) -> Self {
        Self(Box::new(Cause { code, path: String::new(), message: message.to_string() }))
    }

    /// `found` is not what was `expected`.
    #[cold]
    #[inline(never)]
    pub fn expected(code: Code, expected: &str, found: Value) -> Self {
        Self::new(code, &format_args!("expected {expected}, but got {}", found.describe()))
    }

    /// `found` is none of these words.
    #[cold]
    #[inline(never)]
    pub fn not_one_of(words: &[&'static str], found: Value) -> Self {
        Self::expected(Code::Type, &format!("one of {}", Word::list(words)), found)
    }

    /// Says in which field or argument the cause is.
    #[cold]
    #[inline(never)]
    pub fn within(mut self, name: &'static str) -> Self {
        self.0.path = format!(".{}{}", Word::list(&[name]), self.0.path);
        self
    }

    /// Says in which item of a list the cause is.
    #[cold]
    #[inline(never)]
    pub fn at(mut self, index: usize) -> Self {
        self.0.path = format!("[{index}]{}", self.0.path);
        self
    }

    pub(super) fn throw(self) {
        let Cause { code, path, message } = *self.0;
        let message = path.get(1..).map(|path| format!("{path}: {message}")).unwrap_or(message);
        code.write();
        message.write();
        host::fail();
    }
}

impl From<kke_core::Error> for Error {
    #[cold]
    #[inline(never)]
    fn from(error: kke_core::Error) -> Self {
        let code = match error {
            kke_core::Error::StaleHandle { .. } => Code::Stale,
            kke_core::Error::LimitExceeded { .. } => Code::Limit,
            _ => Code::Value,
        };
        Self::new(code, &error)
    }
}
