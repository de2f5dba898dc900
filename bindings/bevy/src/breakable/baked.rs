//! Props that were baked beforehand, as Bevy assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use kke::core::Stored;
use std::sync::Arc;

/// A baked prop, for [`Breakable::baked`](crate::Breakable::baked). It loads from a `.kke` file that holds the bytes of
/// kke's `Breakable::save`.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct BakedProp(pub Arc<kke::fracture::Breakable>);

#[derive(Default, TypePath)]
struct BakedPropLoader;

impl AssetLoader for BakedPropLoader {
    type Asset = BakedProp;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<BakedProp> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(BakedProp(Arc::new(Stored::load(&bytes)?)))
    }

    fn extensions(&self) -> &[&str] {
        &["kke"]
    }
}

/// Does nothing in an app that has no assets, or has the loader already.
pub(crate) fn register_loader(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<BakedProp>>() {
        app.init_asset::<BakedProp>().init_asset_loader::<BakedPropLoader>();
    }
}
