//! Saving and loading. Every later release loads these bytes, on any machine and from any of kke's languages. What
//! was loaded goes on as the original would have, with the same indices and generations in its ids.

use crate::baking::BreakableId;
use crate::jelly::JellyWorldId;
use crate::prelude::*;
use crate::replay::RecordingId;
use crate::rigs::{CrowdId, RigId};
use crate::shapes::ShapeId;
use crate::soft_assets::SoftAssetId;
use crate::world::World;
use kke::core::{Asset, Assets};
use kke::rigid::Character;

/// Named assets, which a file then refers to and does not copy. Where a call takes this id, it may be null.
#[object(Assets)]
struct AssetsId;

impl AssetsId {
    fn with<T>(self, work: impl FnOnce(&Assets) -> Result<T>) -> Result<T> {
        if self.is_null() { work(&Assets::new()) } else { work(&*self.read()?) }
    }

    fn save(self, stored: &impl Stored) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.with(|assets| Ok(stored.save_with(assets, &mut bytes)?))?;
        Ok(bytes)
    }

    fn load<T: Stored>(self, bytes: &[u8]) -> Result<T> {
        self.with(|assets| Ok(T::load_with(bytes, assets)?))
    }

    fn add(self, name: &str, asset: &(impl Asset + 'static)) -> Result {
        Ok(self.write()?.insert(name, asset)?)
    }
}

/// An empty list.
#[export]
fn kke_assets_create() -> Result<AssetsId> {
    Ok(AssetsId::create(Assets::new()))
}

/// Names a breakable. A name that is taken is refused.
#[export]
fn kke_assets_add_breakable(assets: AssetsId, name: &str, breakable: BreakableId) -> Result {
    assets.add(name, &breakable.get()?)
}

/// Names a shape.
#[export]
fn kke_assets_add_shape(assets: AssetsId, name: &str, shape: ShapeId) -> Result {
    assets.add(name, &shape.get()?)
}

/// Names a soft asset.
#[export]
fn kke_assets_add_soft_asset(assets: AssetsId, name: &str, asset: SoftAssetId) -> Result {
    assets.add(name, &asset.get()?)
}

/// Names the skeleton and the setup of a rig and its clones.
#[export]
fn kke_assets_add_rig(assets: AssetsId, name: &str, rig: RigId) -> Result {
    assets.add(name, &rig.get()?)
}

/// The same for a crowd.
#[export]
fn kke_assets_add_crowd(assets: AssetsId, name: &str, crowd: CrowdId) -> Result {
    assets.add(name, &crowd.get()?)
}

/// A world's file, followed by one for each of its characters.
#[export]
fn kke_world_save(world: WorldId, #[optional] assets: AssetsId, bytes: &mut List<u8>) -> Result {
    let world = world.read()?;
    let mut files = assets.save(&world.physics)?;
    for character in world.characters.values() {
        files.extend(character.save()?);
    }
    bytes.copy(&files)
}

/// Parts the first file from those that follow, by the length in its header. If that is wrong, loading says how.
fn first_file(bytes: &[u8]) -> (&[u8], &[u8]) {
    const LENGTH_AT: usize = 12;
    const HEADER: usize = 24;
    let length = bytes.get(LENGTH_AT..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u32::from_le_bytes(word));
    bytes.split_at(HEADER.saturating_add(length as usize).min(bytes.len()))
}

/// Makes a new world of those bytes. To go on with the ids that you have, pass it to `kke_world_restore`.
#[export]
fn kke_world_load(bytes: &[u8], #[optional] assets: AssetsId) -> Result<WorldId> {
    let (file, mut rest) = first_file(bytes);
    let mut world = World { physics: assets.load(file)?, ..Default::default() };
    while !rest.is_empty() {
        let file;
        (file, rest) = first_file(rest);
        let character = Character::load(file)?;
        if !world.contains(character.body()) {
            return Err(Error::new(Status::Load, "a character's body is not in the world that it was saved with"));
        }
        world.characters.insert(character.body(), character);
    }
    Ok(WorldId::create(world))
}

/// A breakable's file. Ship it, since a later release may bake the same model differently.
#[export]
fn kke_breakable_save(breakable: BreakableId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&breakable.get()?.save()?)
}

/// Reads such a file.
#[export]
fn kke_breakable_load(bytes: &[u8]) -> Result<BreakableId> {
    Ok(BreakableId::create(Arc::new(Stored::load(bytes)?)))
}

/// A shape's file.
#[export]
fn kke_shape_save(shape: ShapeId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&shape.get()?.save()?)
}

/// Reads such a file.
#[export]
fn kke_shape_load(bytes: &[u8]) -> Result<ShapeId> {
    Ok(ShapeId::create(Stored::load(bytes)?))
}

/// A soft asset's file.
#[export]
fn kke_soft_asset_save(asset: SoftAssetId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&asset.get()?.save()?)
}

/// Reads such a file.
#[export]
fn kke_soft_asset_load(bytes: &[u8]) -> Result<SoftAssetId> {
    Ok(SoftAssetId::create(Arc::new(Stored::load(bytes)?)))
}

/// A recording's file.
#[export]
fn kke_recording_save(recording: RecordingId, #[optional] assets: AssetsId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&assets.save(&*recording.read()?)?)
}

/// Reads such a file.
#[export]
fn kke_recording_load(bytes: &[u8], #[optional] assets: AssetsId) -> Result<RecordingId> {
    assets.load(bytes).map(RecordingId::create)
}

/// A rig's file.
#[export]
fn kke_rig_save(rig: RigId, #[optional] assets: AssetsId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&assets.save(&*rig.read()?)?)
}

/// Reads such a file.
#[export]
fn kke_rig_load(bytes: &[u8], #[optional] assets: AssetsId) -> Result<RigId> {
    assets.load(bytes).map(RigId::create)
}

/// A crowd's file.
#[export]
fn kke_crowd_save(crowd: CrowdId, #[optional] assets: AssetsId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&assets.save(&*crowd.read()?)?)
}

/// Reads such a file.
#[export]
fn kke_crowd_load(bytes: &[u8], #[optional] assets: AssetsId) -> Result<CrowdId> {
    assets.load(bytes).map(CrowdId::create)
}

/// A jelly world's file.
#[export]
fn kke_jelly_world_save(world: JellyWorldId, bytes: &mut List<u8>) -> Result {
    bytes.copy(&world.read()?.save()?)
}

/// Reads such a file.
#[export]
fn kke_jelly_world_load(bytes: &[u8]) -> Result<JellyWorldId> {
    Ok(JellyWorldId::create(Stored::load(bytes)?))
}
