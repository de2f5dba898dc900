//! Why a command failed, and the exit status that tells a script.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A failure of the demo. Each prints as one line.
#[derive(Debug, thiserror::Error)]
pub enum DemoError {
    /// A model is missing, broken or in a form that the demo does not read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The model.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// An output file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system or the encoder said.
        cause: String,
    },
    /// The command line makes no sense.
    #[error("{0}")]
    Usage(String),
    /// The library refused the model.
    #[error("refused: {0}")]
    Refused(String),
}

/// The result of anything in the demo.
pub type Result<T> = std::result::Result<T, DemoError>;

impl DemoError {
    /// `path` cannot be read.
    pub fn read(path: &Path, cause: impl Display) -> Self {
        Self::Read { path: path.to_owned(), cause: one_line(cause) }
    }

    /// `path` cannot be written.
    pub fn write(path: &Path, cause: impl Display) -> Self {
        Self::Write { path: path.to_owned(), cause: one_line(cause) }
    }

    /// The command line is wrong.
    pub fn usage(cause: impl Display) -> Self {
        Self::Usage(one_line(cause))
    }

    /// The library said no. Made for `map_err`.
    pub fn refused(cause: impl Display) -> Self {
        Self::Refused(one_line(cause))
    }

    /// 1 for a file, 2 for usage, 3 for a refusal.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Read { .. } | Self::Write { .. } => 1,
            Self::Usage(_) => 2,
            Self::Refused(_) => 3,
        }
    }
}

impl From<kke::core::Error> for DemoError {
    fn from(error: kke::core::Error) -> Self {
        Self::refused(error)
    }
}

fn one_line(text: impl Display) -> String {
    text.to_string().lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
