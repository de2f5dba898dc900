//! Shared data that snapshots name and do not copy.

use super::Stored;
use crate::codec::{Shared, Store, Writer};
use crate::{Error, Result, Shape};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What [`Assets`] can hold: a [`Shape`], a baked breakable or a soft asset in its `Arc`, a rig or a crowd.
pub trait Asset {
    /// Writes the part that others share with it.
    #[doc(hidden)]
    fn write_shared(&self, out: &mut Writer);
}

impl Asset for Shape {
    fn write_shared(&self, out: &mut Writer) {
        self.write(out);
    }
}

impl<T: Stored + Send + Sync + 'static> Asset for Arc<T> {
    fn write_shared(&self, out: &mut Writer) {
        self.write(out);
    }
}

/// Named assets, which [`Stored::save_with`] refers to and does not copy. It keeps them alive.
///
/// A world must share an asset to refer to it: an equal one that was made or loaded apart is copied.
#[derive(Clone, Default)]
pub struct Assets {
    pub(crate) entries: Vec<Entry>,
    pub(crate) by_name: BTreeMap<String, usize>,
    /// By the address of each shared part.
    pub(crate) places: FxHashMap<usize, Place>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub name: String,
    pub checksum: u32,
    /// Every shared part, in the order in which writing the asset ends them.
    pub parts: Vec<Shared>,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub entry: usize,
    pub part: u32,
}

impl Assets {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an asset. It takes about as long as saving it. Refuses a name that is taken.
    pub fn insert(&mut self, name: &str, asset: &impl Asset) -> Result<()> {
        if self.by_name.contains_key(name) {
            return Err(Error::Invalid { what: "the asset's name", reason: "it is taken" });
        }
        let (mut bytes, none, entry) = (Vec::new(), Self::new(), self.entries.len());
        let parts = Writer::new(&mut bytes, &none).collect(|out| asset.write_shared(out));
        for (shared, part) in parts.iter().zip(0..) {
            self.places.entry(Arc::as_ptr(shared).addr()).or_insert(Place { entry, part });
        }
        self.by_name.insert(name.to_owned(), entry);
        self.entries.push(Entry { name: name.to_owned(), checksum: crc32fast::hash(&bytes), parts });
        Ok(())
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.by_name.keys()).finish()
    }
}
