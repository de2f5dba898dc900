//! What can go wrong, and how the game hears of it.

use bevy::asset::AssetLoadError;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use std::sync::Arc;

/// Why a component or a call was refused.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PhysicsError {
    /// A value cannot be simulated.
    #[error(transparent)]
    Input(#[from] kke::core::Error),
    /// A model cannot be cut into chunks or tets.
    #[error(transparent)]
    Bake(#[from] kke::fracture::BakeError),
    /// A scene, a mesh or a baked prop did not load.
    #[error("an asset did not load: {0}")]
    Asset(Arc<AssetLoadError>),
    /// The entity is not simulated, or is still [`Pending`](crate::Pending).
    #[error("{entity} is not {expected} in the physics world")]
    NotInWorld {
        /// The entity.
        entity: Entity,
        /// What it would have to be.
        expected: &'static str,
    },
    /// A component that takes its shape from meshes found none.
    #[error("there is no Mesh3d of triangles on it or under it")]
    NoMesh,
    /// A mesh's vertices are only on the GPU.
    #[error("its mesh cannot be read: give it RenderAssetUsages::MAIN_WORLD")]
    UnreadableMesh,
    /// [`Jiggle`](crate::Jiggle) names a bone that is not there.
    #[error("it has no bone named {0:?}")]
    NoSuchBone(String),
    /// Components that each are sound do not go together.
    #[error("{0}")]
    Unsupported(&'static str),
}

/// An entity's components could not be simulated. It is a message and an entity event, and it is logged.
///
/// What was in the world before the change stays there. The entity is tried again when it changes.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The entity.
    pub entity: Entity,
    /// The cause.
    pub error: PhysicsError,
}

/// Sends an event both ways: as a message, and to the observers of its entity.
pub(crate) fn announce<E>(commands: &mut Commands, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.write_message(event.clone());
    commands.trigger(event);
}

/// The errors of the last two rounds, so that one which recurs in every step or in every frame is reported once.
#[derive(Resource, Default)]
pub(crate) struct RecentErrors([HashSet<(Entity, String)>; 2]);

/// A round lasts until there has been both a step and a frame.
pub(crate) fn age_errors(mut recent: ResMut<RecentErrors>, frames: Res<Time<Real>>) {
    if frames.is_changed() {
        recent.0.swap(0, 1);
        recent.0[0].clear();
    }
}

#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's> {
    commands: Commands<'w, 's>,
    names: Query<'w, 's, &'static Name>,
    recent: ResMut<'w, RecentErrors>,
}

impl Reporter<'_, '_> {
    /// Passes a value on, or reports an error against `entity`.
    pub fn check<T>(&mut self, entity: Entity, result: Result<T, impl Into<PhysicsError>>) -> Option<T> {
        result.map_err(|error| self.report(entity, error.into())).ok()
    }

    pub fn report(&mut self, entity: Entity, error: PhysicsError) {
        let (key, [now, before]) = ((entity, error.to_string()), &mut self.recent.0);
        let is_known = before.contains(&key);
        if now.insert(key) && !is_known {
            let name = self.names.get(entity).map(|name| format!(" ({name})")).unwrap_or_default();
            error!("physics refused {entity}{name}: {error}");
            announce(&mut self.commands, Refused { entity, error });
        }
    }
}
