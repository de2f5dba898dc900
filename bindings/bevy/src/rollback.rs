//! Going back to an earlier step.

use crate::changes::Noted;
use crate::convert::ToBevy;
use crate::drawing::{Concealed, Skin, set_concealed};
use crate::interpolation::{self, Easings};
use crate::links::Links;
use crate::{AngularVelocity, LinearVelocity, Physics, body, breakable, character, deformable, fabric, joint, motion};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// The state of the simulation at one moment. It shares meshes and bakes, so one can be taken in every step.
///
/// From a restored snapshot, the same inputs give the same bits again, also in the middle of a break.
#[derive(Clone)]
pub struct Snapshot {
    world: kke::World,
    links: Links,
}

impl Physics {
    /// The simulation as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { world: self.world.clone(), links: self.links.clone() }
    }
}

impl Snapshot {
    /// Puts the simulation back, and with it the transforms, velocities and pieces, and which joints are broken.
    ///
    /// Your own entities and their other components stay as they are now. So in the next step one that was spawned
    /// since enters anew, and one that was despawned since leaves again.
    pub fn restore(&self, world: &mut World) {
        let mut physics = world.resource_mut::<Physics>();
        let mut entities = Vec::from_iter(physics.links.entities().chain(self.links.entities()));
        (physics.world, physics.links) = (self.world.clone(), self.links.clone());
        entities.sort_unstable_by_key(|entity| entity.index_u32());
        world.resource_mut::<Noted>().extend(entities);
        world.run_schedule(CatchUp);
    }
}

/// Makes the entities show a world that has been replaced.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct CatchUp;

pub(crate) fn plugin(app: &mut App) {
    let pieces =
        (despawn_later_pieces, breakable::redraw_pieces, deformable::redraw_fragments, fabric::bend, conceal_models)
            .chain();
    let states = (joint::remark_breaks, character::pull, list_bodies, body::pull, put_back, motion::pull).chain();
    let stop_easing = |mut easings: ResMut<Easings>| easings.clear();
    app.add_systems(CatchUp, (interpolation::rewind, pieces, states, stop_easing).chain())
        .edit_schedule(CatchUp, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
}

fn despawn_later_pieces(physics: Res<Physics>, pieces: Query<Entity, With<Skin>>, mut commands: Commands) {
    for entity in pieces.iter().filter(|entity| !physics.links.placements.contains_key(entity)) {
        commands.entity(entity).despawn();
    }
}

fn conceal_models(physics: Res<Physics>, concealed: Query<Entity, With<Concealed>>, mut commands: Commands) {
    let of_props = physics.links.props.values().flat_map(|link| link.concealed());
    let of_deformables = physics.links.deformables.values().flat_map(|link| link.concealed());
    let of_fabrics = physics.links.fabrics.values().flat_map(|link| link.concealed());
    let wanted = EntityHashSet::from_iter(of_props.chain(of_deformables).chain(of_fabrics));
    concealed.iter().filter(|mesh| !wanted.contains(mesh)).for_each(|mesh| set_concealed(mesh, false, &mut commands));
    wanted.iter().filter(|&&mesh| !concealed.contains(mesh)).for_each(|&mesh| set_concealed(mesh, true, &mut commands));
}

fn list_bodies(mut physics: ResMut<Physics>) {
    let Links { bodies, moved, .. } = &mut physics.links;
    moved.extend(bodies.keys());
}

/// Writes the very values that the components had. Working them out again from the world would round them, and a game
/// that goes on from them would not repeat itself.
fn put_back(
    mut physics: ResMut<Physics>,
    mut entities: Query<(&mut Transform, Option<&ChildOf>, Option<(&mut LinearVelocity, &mut AngularVelocity)>)>,
) {
    let Links { placements, bodies, moved, .. } = &mut physics.links;
    moved.retain(|entity| !bodies.contains_key(entity));
    for (&entity, placement) in placements.iter_mut() {
        let Ok((mut transform, child_of, velocities)) = entities.get_mut(entity) else { continue };
        transform.set_if_neq(placement.local.with_scale(transform.scale));
        if let Some((mut linear, mut angular)) = velocities {
            linear.set_if_neq(LinearVelocity(placement.velocity.linear.to_bevy()));
            angular.set_if_neq(AngularVelocity(placement.velocity.angular.to_bevy()));
        }
        // Under another parent, the old local transform means nothing.
        if child_of.map(ChildOf::parent) != placement.parent {
            moved.insert(entity);
        }
    }
}
