//! The built copies of the assets that JavaScript owns.
//!
//! An `Asset` in src/asset.ts holds all that it is made from, so its copy here may be dropped at any time and built
//! again. That bounds the memory without a call to free it, and without waiting for the garbage collector.

use crate::boundary::{Code, Error, Read, Result, Value};
use crate::memory;
use kke::core::{Assets, Shape};
use kke::fem::SoftAsset;
use kke::fracture::Breakable;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Idle copies are dropped whenever new assets of this many bytes have been made.
const SWEEP_BYTES: usize = 4 << 20;
/// What a copy is taken to weigh at least.
const LEAST_BYTES: usize = 1024;

pub trait Asset: Sized + 'static {
    /// Its class in JavaScript.
    const TYPE: &'static str;

    fn build(source: Value) -> Result<Self>;

    /// Whether a world shares it. Dropping it then would free nothing, and a new copy would not be shared.
    fn is_shared(&self) -> bool {
        false
    }
}

/// An argument that is an asset.
pub struct Built<T>(Rc<T>);

impl<T> std::ops::Deref for Built<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

struct Entry {
    copy: Rc<dyn Any>,
    is_shared: fn(&dyn Any) -> bool,
    /// Whether a call has used it since the last sweep.
    is_recent: bool,
}

#[derive(Default)]
struct Cache {
    entries: BTreeMap<u64, Entry>,
    newest_key: u64,
    new_bytes: usize,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

impl Cache {
    fn find(&mut self, key: u64) -> Option<Rc<dyn Any>> {
        let entry = self.entries.get_mut(&key)?;
        entry.is_recent = true;
        Some(entry.copy.clone())
    }

    fn insert(&mut self, key: u64, entry: Entry, bytes: usize) {
        // One that is built again does not count, or a few large ones could push each other out in every frame.
        if key > self.newest_key {
            self.newest_key = key;
            self.new_bytes += bytes.max(LEAST_BYTES);
        }
        if self.new_bytes > SWEEP_BYTES {
            self.new_bytes = 0;
            self.entries.retain(|_, entry| std::mem::take(&mut entry.is_recent) || (entry.is_shared)(&*entry.copy));
        }
        self.entries.insert(key, entry);
    }
}

fn is_a<T: Asset>(value: Value) -> bool {
    value.has("key") && value.field("type").is(T::TYPE)
}

impl<T: Asset> Read for Built<T> {
    fn read(value: Value) -> Result<Self> {
        if !is_a::<T>(value) {
            return Err(Error::expected(Code::Type, &format!("an instance of {}", T::TYPE), value));
        }
        let key = value.field("key").read()?;
        if let Some(copy) = CACHE.with_borrow_mut(|cache| cache.find(key)).and_then(|copy| copy.downcast().ok()) {
            return Ok(Self(copy));
        }
        let before = memory::used();
        let copy = Rc::new(T::build(value.field("source"))?);
        let is_shared = |copy: &dyn Any| copy.downcast_ref().is_some_and(T::is_shared);
        let entry = Entry { copy: copy.clone(), is_shared, is_recent: false };
        CACHE.with_borrow_mut(|cache| cache.insert(key, entry, memory::used().saturating_sub(before)));
        Ok(Self(copy))
    }
}

impl Read for Assets {
    fn read(value: Value) -> Result<Self> {
        let mut assets = Self::new();
        for (name, asset) in value.read::<Option<Value>>()?.map(Value::entries).transpose()?.unwrap_or_default() {
            if is_a::<Arc<Breakable>>(asset) {
                assets.insert(&name, &*asset.read::<Built<Arc<Breakable>>>()?)?;
            } else if is_a::<Arc<SoftAsset>>(asset) {
                assets.insert(&name, &*asset.read::<Built<Arc<SoftAsset>>>()?)?;
            } else if is_a::<Shape>(asset) {
                assets.insert(&name, &asset.read::<Shape>()?)?;
            } else {
                return Err(Error::expected(
                    Code::Type,
                    &format!("{name} to be a Breakable, SoftAsset or Shape"),
                    asset,
                ));
            }
        }
        Ok(assets)
    }
}
