//! Assets, snapshots and recordings as bytes. docs/formats.md describes the layout.

mod assets;
mod envelope;
mod error;

pub use assets::{Asset, Assets};
pub use error::LoadError;

pub(crate) use assets::Place;

use crate::Result;
use crate::codec::{Reader, Store, Writer};

/// What can be saved as bytes that this and every later release will load, on any machine.
///
/// ```
/// use kke_core::{LoadError, Shape, Stored};
///
/// let rock = Shape::hull([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
/// let bytes = rock.save()?;
/// assert_eq!(Shape::load(&bytes)?, rock);
/// assert!(matches!(Shape::load(&bytes[..40]), Err(LoadError::Truncated { .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Stored: Store {
    /// Names it in the header.
    #[doc(hidden)]
    const TAG: [u8; 4];

    /// All of it, with whatever it shares. Refuses to pass [`limits::FILE_BYTES`](crate::limits::FILE_BYTES).
    fn save(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.save_with(&Assets::new(), &mut bytes).map(|()| bytes)
    }

    /// Replaces `bytes` by all of it but for `assets`, to which it refers by name.
    fn save_with(&self, assets: &Assets, bytes: &mut Vec<u8>) -> Result<()> {
        envelope::open(bytes);
        self.write(&mut Writer::new(bytes, assets));
        envelope::seal(bytes, Self::TAG).inspect_err(|_| bytes.clear())
    }

    /// Reads what [`save`](Self::save) wrote.
    fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::load_with(bytes, &Assets::new())
    }

    /// Reads what [`save_with`](Self::save_with) wrote. `assets` must hold those that it refers to.
    fn load_with(bytes: &[u8], assets: &Assets) -> Result<Self, LoadError> {
        let mut input = Reader::new(envelope::unseal(bytes, Self::TAG)?, assets);
        Self::read(&mut input).and_then(|value| input.finish().map(|()| value)).map_err(|error| *error)
    }
}
