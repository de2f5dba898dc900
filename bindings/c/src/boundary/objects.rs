//! The table of all that C owns. C holds numbers and no pointers, so that a use after destruction is an error and not
//! a crash. Each object has a lock of its own, so any thread may call, and the queries of one world run side by side.

use crate::status::{Error, Result, Status};
use parking_lot::{ArcRwLockReadGuard, ArcRwLockWriteGuard, RawRwLock, RwLock};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

struct Table {
    objects: FxHashMap<u32, Arc<dyn Any + Send + Sync>>,
    /// Numbers count up, so one comes round again only after four billion others.
    last: u32,
}

static TABLE: RwLock<Table> = RwLock::new(Table { objects: FxHashMap::with_hasher(FxBuildHasher), last: 0 });

struct Entry<T> {
    value: T,
    /// A panic left it half changed.
    is_spoilt: bool,
}

/// The id of an object.
pub trait Object: Copy {
    type Value: Send + Sync + 'static;
    const NAME: &str;

    fn from_number(number: u32) -> Self;
    fn number(self) -> u32;

    fn create(value: Self::Value) -> Self {
        let mut table = TABLE.write();
        let mut numbers = std::iter::successors(Some(table.last), |number| Some(number.wrapping_add(1))).skip(1);
        let number = numbers.find(|number| *number != 0 && !table.objects.contains_key(number)).expect("no end");
        table.objects.insert(number, Arc::new(RwLock::new(Entry { value, is_spoilt: false })));
        table.last = number;
        Self::from_number(number)
    }

    fn read(self) -> Result<Reading<Self::Value>> {
        let entry = find(self)?.read_arc();
        check_unspoilt::<Self>(&entry).map(|()| Reading(entry))
    }

    fn write(self) -> Result<Writing<Self::Value>> {
        let entry = find(self)?.write_arc();
        check_unspoilt::<Self>(&entry).map(|()| Writing(entry))
    }

    /// A clone, which leaves the object unlocked.
    fn get(self) -> Result<Self::Value>
    where
        Self::Value: Clone,
    {
        Ok(Self::Value::clone(&*self.read()?))
    }

    fn is_null(self) -> bool {
        self.number() == 0
    }
}

fn find<O: Object>(id: O) -> Result<Arc<RwLock<Entry<O::Value>>>> {
    let found = TABLE.read().objects.get(&id.number()).cloned();
    let found = found.ok_or_else(|| Error::new(Status::Stale, format!("the {} has been destroyed", O::NAME)))?;
    found.downcast().map_err(|_| Error::new(Status::Foreign, format!("the {} names another type of thing", O::NAME)))
}

fn check_unspoilt<O: Object>(entry: &Entry<O::Value>) -> Result {
    let refusal = || Error::new(Status::Panic, format!("an earlier fault spoilt the {}: destroy it", O::NAME));
    (!entry.is_spoilt).then_some(()).ok_or_else(refusal)
}

/// A call that is under way on another thread keeps the object until it returns.
pub fn destroy<O: Object>(id: O) -> Result {
    // This is the last to let go, so the object is freed after the table has been unlocked.
    let _object = find(id)?;
    let mut table = TABLE.write();
    table.objects.remove(&id.number());
    if table.objects.is_empty() {
        table.objects.shrink_to_fit();
        drop(table);
        super::workers::stop();
    }
    Ok(())
}

pub fn count() -> usize {
    TABLE.read().objects.len()
}

pub struct Reading<T>(ArcRwLockReadGuard<RawRwLock, Entry<T>>);
pub struct Writing<T>(ArcRwLockWriteGuard<RawRwLock, Entry<T>>);

impl<T> Deref for Reading<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T> Deref for Writing<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T> DerefMut for Writing<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.value
    }
}

impl<T> Drop for Writing<T> {
    fn drop(&mut self) {
        self.0.is_spoilt |= std::thread::panicking();
    }
}

/// Refuses the id of something in `home` where one in `world` is needed.
pub fn check_world(home: impl Object, world: impl Object) -> Result {
    let refusal = || Error::new(Status::Foreign, "an id belongs to another world");
    (home.number() == world.number()).then_some(()).ok_or_else(refusal)
}

/// What `#[object]` adds.
macro_rules! object {
    ($name:ident, $value:ty) => {
        impl Object for $name {
            type Value = $value;
            const NAME: &str = concat!("Kke", stringify!($name));

            fn from_number(value: u32) -> Self {
                Self { value }
            }

            fn number(self) -> u32 {
                self.value
            }
        }
    };
}

/// What `#[handle]` adds.
macro_rules! handle {
    ($name:ident, $native:ty) => {
        #[allow(dead_code, reason = "some ids are never passed beside a world")]
        impl $name {
            pub fn new(world: impl Object, handle: $native) -> Self {
                let (world, bits) = (Object::from_number(world.number()), handle.to_bits());
                Self { world, index: bits as u32, generation: (bits >> 32) as u32 }
            }

            pub fn handle(self) -> $native {
                <$native>::from_bits(u64::from(self.generation) << 32 | u64::from(self.index))
            }

            pub fn within(self, world: impl Object) -> Result<$native> {
                $crate::boundary::objects::check_world(self.world, world).map(|()| self.handle())
            }
        }
    };
}

pub(crate) use {handle, object};
