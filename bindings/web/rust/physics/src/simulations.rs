//! The worlds and rigs that JavaScript's `Simulation`s stand for, and what they all can do.

use crate::boundary::{Code, Error, Read, Result, Type, Value};
use kke::core::LoadError;
use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A simulation and its snapshots.
pub struct Kept<T> {
    pub now: T,
    /// Each is a `T`. Hiding that lets all simulations share the code of the map.
    snapshots: BTreeMap<String, Box<dyn Any>>,
}

type Shared = Rc<RefCell<dyn Any>>;

thread_local! {
    static ALL: RefCell<BTreeMap<u64, Shared>> = RefCell::default();
    static LAST_KEY: Cell<u64> = const { Cell::new(0) };
}

/// Returns its key, which is never used again.
pub fn keep<T: 'static>(now: T) -> u64 {
    let key = LAST_KEY.get() + 1;
    LAST_KEY.set(key);
    ALL.with_borrow_mut(|all| all.insert(key, Rc::new(RefCell::new(Kept { now, snapshots: BTreeMap::new() }))));
    key
}

#[inline(never)]
pub fn find(key: Value) -> Result<Shared> {
    let key = key.read()?;
    ALL.with_borrow(|all| all.get(&key).cloned()).ok_or_else(|| Error::new(Code::Stale, &"it has been disposed of"))
}

/// A panic never gives the borrow back, so it poisons the one simulation whose state it may have left half changed.
#[inline(never)]
pub fn lock<T: 'static>(simulation: &Shared) -> Result<RefMut<'_, Kept<T>>> {
    let lost = |_| Error::new(Code::Internal, &"an earlier failure inside kke has left it unusable");
    RefMut::filter_map(simulation.try_borrow_mut().map_err(lost)?, |any| any.downcast_mut())
        .map_err(|_| Error::new(Code::Type, &"the method was called on an object of another class"))
}

/// The name of a snapshot. As with the keys of an object, 1 and "1" are the same.
pub struct Name(String);

impl Read for Name {
    fn read(value: Value) -> Result<Self> {
        match value.kind() {
            Type::STRING => value.read().map(Self),
            Type::NUMBER => value.read::<f64>().map(|_| Self(value.describe())),
            _ => Err(Error::expected(Code::Type, "a string or a number", value)),
        }
    }
}

impl<T: Clone + 'static> Kept<T> {
    pub fn snapshot(&mut self, Name(name): Name) {
        self.snapshots.insert(name, Box::new(self.now.clone()));
    }

    pub fn restore(&mut self, Name(name): Name) -> Result<()> {
        let unknown = || Error::new(Code::Stale, &format_args!("there is no snapshot named {name}"));
        self.now = self.snapshots.get(&name).and_then(|kept| kept.downcast_ref::<T>()).ok_or_else(unknown)?.clone();
        Ok(())
    }

    pub fn forget(&mut self, name: Option<Name>) {
        match name {
            Some(Name(name)) => _ = self.snapshots.remove(&name),
            None => self.snapshots.clear(),
        }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::new(Code::Load, &error)
    }
}

/// Exports the methods of `Simulation` for one type, under the six names given.
macro_rules! simulation {
    ($type:ty: $snapshot:ident, $restore:ident, $forget:ident, $save:ident, $load:ident, $state_hash:ident) => {
        calls!(
            fn $snapshot(key: $crate::boundary::Value, name: $crate::simulations::Name) {
                $crate::simulations::lock::<$type>(&$crate::simulations::find(key)?)?.snapshot(name)
            }

            fn $restore(key: $crate::boundary::Value, name: $crate::simulations::Name) {
                $crate::simulations::lock::<$type>(&$crate::simulations::find(key)?)?.restore(name)?
            }

            fn $forget(key: $crate::boundary::Value, name: Option<$crate::simulations::Name>) {
                $crate::simulations::lock::<$type>(&$crate::simulations::find(key)?)?.forget(name)
            }

            fn $save(simulation: &mut $type, assets: kke::core::Assets) {
                let mut bytes = Vec::new();
                simulation.save_with(&assets, &mut bytes)?;
                $crate::boundary::Flat(bytes)
            }

            fn $load(simulation: &mut $type, bytes: $crate::boundary::Flat<Vec<u8>>, assets: kke::core::Assets) {
                *simulation = <$type>::load_with(&bytes.0, &assets)?;
            }

            fn $state_hash(simulation: &mut $type) {
                format!("{:016x}", simulation.state_hash())
            }
        );
    };
}

calls!(
    fn dispose(key: u64) {
        ALL.with_borrow_mut(|all| all.remove(&key));
    }
);
