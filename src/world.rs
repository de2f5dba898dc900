//! Everything wired together.

use kke_bridge::Bridge;
use kke_core::codec::{Read, Reader, Store, Writer};
use kke_core::{RigidHost, Stored};
use kke_rigid::RigidWorld;
use std::ops::{Deref, DerefMut};

/// Rigid bodies, breakables and deformables in one world: a [`Bridge`] that runs on kke-rigid unless
/// it is given another host. Every method of the bridge is a method of the world.
#[derive(Clone, Debug)]
pub struct World<H = RigidWorld>(Bridge<H>);

impl World {
    /// An empty world on kke-rigid, with gravity along -Y.
    pub fn new() -> Self {
        Self::with_host(RigidWorld::default())
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: RigidHost> World<H> {
    /// A world on a rigid engine that is already set up: kke-rigid with other settings, or a game's own.
    pub fn with_host(host: H) -> Self {
        Self(Bridge::new(host))
    }
}

impl<H: Stored> Stored for World<H> {
    const TAG: [u8; 4] = Bridge::<H>::TAG;
}

impl<H: Stored> Store for World<H> {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        input.take().map(Self)
    }
}

impl<H> Deref for World<H> {
    type Target = Bridge<H>;

    fn deref(&self) -> &Bridge<H> {
        &self.0
    }
}

impl<H> DerefMut for World<H> {
    fn deref_mut(&mut self) -> &mut Bridge<H> {
        &mut self.0
    }
}
