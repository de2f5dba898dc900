//! Why bytes could not be loaded.

/// Why bytes could not be loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not begin as kke's files do.
    #[error("this is not a kke file")]
    NotKke,
    /// Their end is missing.
    #[error("the file is truncated: it has {found} bytes of {expected}")]
    Truncated {
        /// How many bytes there should be, at least.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// They have changed since they were saved, or more follow.
    #[error("the file is corrupt: its checksum is wrong")]
    Corrupt,
    /// A later release saved them.
    #[error("the file is of format {version}, and this release of kke reads up to format {newest}")]
    Newer {
        /// Their format.
        version: u32,
        /// The last that this release knows.
        newest: u32,
    },
    /// They hold something other than was asked for.
    #[error("the file holds `{}`, where `{}` was asked for", found.escape_ascii(), expected.escape_ascii())]
    WrongContent {
        /// The tag of what was asked for.
        expected: [u8; 4],
        /// The tag in the file.
        found: [u8; 4],
    },
    /// They refer to an asset that was not given.
    #[error("the file needs the asset `{name}`")]
    MissingAsset {
        /// Its name.
        name: String,
    },
    /// The asset of that name is not the one that they were saved with.
    #[error("the asset `{name}` has changed since the file was saved")]
    ChangedAsset {
        /// Its name.
        name: String,
    },
    /// Their checksum is right, but kke cannot have written them, or they pass a limit.
    #[error("the file is malformed: {0}")]
    Malformed(#[from] crate::Error),
}

impl From<crate::Error> for Box<LoadError> {
    #[cold]
    fn from(error: crate::Error) -> Self {
        Self::new(error.into())
    }
}
