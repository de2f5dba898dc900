//! Taking in breakables that were read from bytes.

use super::{Breakables, PieceState, Prop};
use kke_core::codec::ensure;
use kke_core::{Result, check};
use kke_fem::SoftWorld;
use std::sync::Arc;

impl Prop {
    pub(super) fn validate(&self) -> Result<()> {
        ensure(Arc::ptr_eq(&self.def.asset, &self.continuum.asset), "a prop must have one asset")
    }
}

impl Breakables {
    /// Checks what a step relies on, and rebuilds what was left out.
    pub(super) fn restore_lists(&mut self) -> Result<()> {
        check::time_step(self.dt)?;
        ensure(self.time >= 0.0 && self.time.is_finite(), "the time must be finite")?;
        check::at_most("roll call", self.roll_call, self.pieces.slot_count())?;
        self.props.iter_mut().for_each(|(_, prop)| prop.piece_count = 0);
        for (_, data) in self.pieces.iter() {
            self.props.get_mut(data.prop)?.piece_count += 1;
            self.census.count(data, 1);
            data.body.map_or(Ok(()), |body| check::index("body", body.index(), self.piece_of_body.len()))?;
        }
        let mut listed = self.structure.linked().chain(self.flexing.iter().map(|flexing| flexing.piece));
        listed.try_for_each(|piece| self.pieces.get(piece).map(drop))?;
        let mut flexing: Vec<_> = self.flexing.iter().map(|flexing| flexing.piece).collect();
        flexing.sort_unstable();
        ensure(flexing.is_sorted_by(|a, b| a < b), "a piece must flex as one deformable")?;
        let pieces = &self.pieces;
        self.debris.restore(|piece| {
            pieces.get(piece).is_ok_and(|data| data.state == PieceState::Debris && data.body.is_none())
        })
    }

    /// Has props share the assets of the deformables that stand for them.
    pub fn adopt_flexing(&self, soft: &SoftWorld) {
        for flexing in &self.flexing {
            let prop = &self.props[self.pieces[flexing.piece].prop];
            soft.body(flexing.soft).map(|body| prop.continuum.adopt(body.asset())).ok();
        }
    }
}
