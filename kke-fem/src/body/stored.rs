//! Taking in a body that was read from bytes.

use super::SoftBody;
use kke_core::codec::ensure;
use kke_core::{Result, Stored, check};

impl Stored for SoftBody {
    const TAG: [u8; 4] = *b"SBOD";
}

impl SoftBody {
    /// Checks that its state fits its asset, and rebuilds what was left out.
    pub(super) fn restore(&mut self) -> Result<()> {
        ensure(self.deformation.fits(&self.asset.solid), "a deformation must fit its mesh")?;
        ensure(self.pose.rotation.is_normalized() || !self.is_sound(), "a rotation must have length 1")?;
        let mut nodes = self.kicks.iter().chain(&self.forces).chain(&self.pin_targets);
        nodes.try_for_each(|&(node, _)| self.check_node(node))?;
        check::time_step(self.dt)?;
        self.restore_surface();
        Ok(())
    }

    pub(crate) fn check_node(&self, node: u32) -> Result<()> {
        check::index("node", node as usize, self.asset.solid.node_lightness.len())
    }
}
