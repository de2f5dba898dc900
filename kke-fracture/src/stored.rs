//! Taking in an asset that was read from bytes.

use crate::substance::Substance;
use crate::{Bond, Breakable, Chunk};
use kke_core::codec::ensure;
use kke_core::{Result, Shape, Stored, check};

impl Stored for Breakable {
    const TAG: [u8; 4] = *b"BRKB";
}

impl Breakable {
    pub(crate) fn check_parts(&self) -> Result<()> {
        check::not_empty("the list of chunks", self.chunks.len())?;
        self.bonds.iter().try_for_each(|bond| bond.validate(self.chunks.len()))?;
        self.mass.validate()?;
        self.collider.validate()?;
        ensure(matches!(self.collider, Shape::Hull(_) | Shape::Compound(_)), "a prop must collide as hulls")?;
        check::points("a prop's bounds", &[self.bounds.min, self.bounds.max])?;
        check::direction("a prop's up", self.up)?;
        check::length("tet fill", self.tet_fill.len(), self.tets.tets().len())?;
        self.tet_fill.iter().try_for_each(|&fill| check::positive("tet fill", fill))
    }
}

impl Chunk {
    pub(crate) fn check_parts(&self) -> Result<()> {
        check::not_empty("a chunk's list of hulls", self.hulls.len())?;
        check::positive("a chunk's mass", self.mass.mass)?;
        check::positive("a chunk's volume", self.volume)?;
        check::positive("a chunk's thickness", self.thickness)?;
        check::points("a chunk's bounds", &[self.bounds.min, self.bounds.max, self.mass.center])?;
        ensure(self.mass.inertia.is_finite(), "a chunk's inertia must be finite")?;
        let vertices = self.mesh.positions().len();
        check::length("a chunk's points", self.point_of_vertex.len(), vertices)?;
        // Cutting leaves gaps in the numbers, but none so wide that a table of them would fill the memory.
        let highest = self.point_of_vertex.iter().fold(0, |highest, &point| point.max(highest));
        check::index("point", highest as usize, 16 * vertices + 1024)?;
        ensure(
            self.fence.iter().all(|wall| wall.normal.is_finite() && wall.offset.is_finite()),
            "a crack must be finite",
        )
    }
}

impl Bond {
    /// Refuses a bond that is not a sound face between two of this many chunks.
    pub fn validate(&self, chunks: usize) -> Result<()> {
        self.chunks.iter().try_for_each(|&chunk| check::index("chunk", chunk as usize, chunks))?;
        check::non_negative("a bond's area", self.area)?;
        check::points("a bond's face", &[self.centroid, self.normal])?;
        ensure(self.chunks[0] != self.chunks[1] && self.spread.is_finite(), "a bond must be a face between two chunks")
    }
}

impl Substance {
    pub(crate) fn validate(&self) -> Result<()> {
        check::positive("a prop's size", self.prop_size as f32)?;
        ensure(self.axis.is_normalized() && self.interior_slot < u32::MAX, "a part must have an axis and a slot")
    }
}
