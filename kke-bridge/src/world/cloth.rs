//! Cloth and wind.

use super::bridge::Bridge;
use crate::cloth::{Cloths, Stage};
use kke_core::{Aabb, ClothId, Result, RigidHost, Tie, Wind};
use kke_fem::{Cloth, ClothDef};

impl<H: RigidHost> Bridge<H> {
    /// Adds a cloth, with its ties.
    pub fn add_cloth(&mut self, def: &ClothDef) -> Result<ClothId> {
        let (cloths, stage) = self.cloth_stage();
        cloths.add(stage, def)
    }

    /// Removes a cloth, and wakes what it held.
    pub fn remove_cloth(&mut self, cloth: ClothId) -> Result<()> {
        let (cloths, stage) = self.cloth_stage();
        cloths.remove(stage, cloth)
    }

    /// Every cloth.
    pub fn cloths(&self) -> impl Iterator<Item = ClothId> {
        self.cloths.all.iter().map(|(id, _)| id)
    }

    /// A cloth, with its mesh and where that is.
    pub fn cloth(&self, cloth: ClothId) -> Result<&Cloth> {
        self.cloths.all.get(cloth).map(|hung| &hung.cloth)
    }

    /// A cloth, to push or to give its skin. Tie, untie and cut it through the world, which keeps ties with their pieces.
    pub fn cloth_mut(&mut self, cloth: ClothId) -> Result<&mut Cloth> {
        self.cloths.all.get_mut(cloth).map(|hung| &mut hung.cloth)
    }

    /// Whether a cloth is asleep, and so need not be drawn again.
    pub fn is_cloth_asleep(&self, cloth: ClothId) -> Result<bool> {
        self.cloths.all.get(cloth).map(|hung| hung.is_asleep())
    }

    /// Holds more of a cloth, where it is now.
    pub fn tie_cloth(&mut self, cloth: ClothId, tie: &Tie) -> Result<()> {
        let (cloths, stage) = self.cloth_stage();
        cloths.tie(stage, cloth, tie)
    }

    /// Lets go of a cloth's vertices that are held within bounds, and returns how many those were.
    pub fn untie_cloth(&mut self, cloth: ClothId, bounds: &Aabb) -> Result<usize> {
        let (cloths, stage) = self.cloth_stage();
        cloths.untie(stage, cloth, bounds)
    }

    /// The wind on cloth and ropes.
    pub fn wind(&self) -> Wind {
        self.cloths.wind
    }

    /// Changes that wind, and wakes them.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        wind.validate().and_then(|()| self.host.set_wind(wind)).map(|()| self.cloths.set_wind(wind))
    }

    pub(super) fn cloth_stage(&mut self) -> (&mut Cloths, Stage<'_>) {
        (&mut self.cloths, Stage { host: &mut self.host, soft: &mut self.soft, store: &mut self.props.store })
    }
}
