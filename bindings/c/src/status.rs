//! Statuses.

use kke::core::LoadError;
use kke::fracture::BakeError;
use kke_c_macros::choice;
use std::fmt;

/// What a call came to. After any but the first, `kke_last_error` has the cause, and the call has changed nothing.
#[choice]
enum Status {
    /// It worked.
    Ok,
    /// A pointer or an id is null.
    Null,
    /// An id names something that has been removed or destroyed.
    Stale,
    /// An id belongs to another world, or names another type of thing.
    Foreign,
    /// A number is NaN, or infinite where that has no meaning.
    NotFinite,
    /// A value is out of range, or has no meaning here.
    Invalid,
    /// The input is larger than one of kke's limits.
    Limit,
    /// A buffer is too small. The count says how many items it needs.
    Capacity,
    /// A definition did not start from its defaults, or comes from a newer release than the library.
    Size,
    /// A mesh cannot be made breakable.
    Bake,
    /// Saved bytes cannot be loaded.
    Load,
    /// A model file cannot be read.
    Model,
    /// There is a fault in kke. What the call was changing can now only be destroyed.
    Panic,
}

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    pub status: Status,
    /// The part of an argument that `problem` speaks of, such as `def.anchors[2].min.x`.
    path: Option<String>,
    problem: String,
}

impl Error {
    pub fn new(status: Status, problem: impl ToString) -> Self {
        Self { status, path: None, problem: problem.to_string() }
    }

    pub fn invalid(problem: impl ToString) -> Self {
        Self::new(Status::Invalid, problem)
    }

    /// A fault in an argument, which is named as the error passes [`inside`](Self::inside) each of its containers.
    pub fn argument(status: Status, problem: impl ToString) -> Self {
        Self { path: Some(String::new()), ..Self::new(status, problem) }
    }

    pub fn null() -> Self {
        Self::argument(Status::Null, "is null")
    }

    pub fn inside(mut self, container: &str) -> Self {
        if let Some(path) = &mut self.path {
            let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
            *path = format!("{container}{dot}{path}");
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.path {
            Some(path) => write!(out, "{path} {}", self.problem),
            None => out.write_str(&self.problem),
        }
    }
}

impl From<kke::core::Error> for Error {
    fn from(error: kke::core::Error) -> Self {
        let status = match error {
            kke::core::Error::NotFinite { .. } => Status::NotFinite,
            kke::core::Error::StaleHandle { .. } => Status::Stale,
            kke::core::Error::LimitExceeded { .. } => Status::Limit,
            _ => Status::Invalid,
        };
        Self::new(status, error)
    }
}

impl From<BakeError> for Error {
    fn from(error: BakeError) -> Self {
        match error {
            BakeError::Input(error) => error.into(),
            error => Self::new(Status::Bake, error),
        }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::new(Status::Load, error)
    }
}

impl From<kke_model::ModelError> for Error {
    fn from(error: kke_model::ModelError) -> Self {
        Self::new(Status::Model, error)
    }
}

/// The item that the caller picked by its index.
pub fn at<T>(
    what: &'static str,
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    index: u32,
) -> Result<T> {
    let (mut items, index) = (items.into_iter(), index as usize);
    let len = items.len();
    Ok(items.nth(index).ok_or(kke::core::Error::IndexOutOfRange { what, index, len })?)
}
