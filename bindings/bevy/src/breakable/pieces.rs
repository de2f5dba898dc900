//! Keeping an entity for each piece of a prop, and telling the game of breaks.

use crate::convert::ToBevy;
use crate::drawing::{Bent, Skin};
use crate::error::announce;
use crate::links::{Links, Part};
use crate::motion::Subject;
use crate::{AngularVelocity, Debris, LinearVelocity, Physics};
use bevy::prelude::*;
use kke::bridge::{Cause, Event as KkeEvent, PieceId, PiecePose, PieceState};
use kke::fracture::Kind;
use std::sync::Arc;

/// Debris shrinks to nothing in its last so many seconds.
const FADE: f32 = 0.5;

/// A prop came apart, cracked or was dented: the moment for sound and dust. It is a message and an entity event.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Broke {
    /// The entity that has the [`Breakable`](crate::Breakable).
    pub entity: Entity,
    /// Where, in world space.
    pub point: Vec3,
    /// What it is made of there.
    pub kind: Kind,
    /// The longest side of the piece that broke, in metres.
    pub size: f32,
    /// The energy that went into it, in joules.
    pub energy: f32,
    /// What kind of load did it.
    pub cause: Cause,
    /// The body, prop or character that struck it or bore on it most, which may be the ground.
    pub instigator: Option<Entity>,
    /// A unit vector in world space: the way in which it was struck, pressed, blown or cut. Zero if there is none.
    pub direction: Vec3,
    /// The new pieces. There are none if it is cracked or dented but still in one piece.
    pub pieces: Vec<Entity>,
}

/// The last piece of a prop fell out of the world or was despawned. It is a message and an entity event.
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PropLost {
    /// The entity that has the [`Breakable`](crate::Breakable).
    pub entity: Entity,
}

impl Links {
    /// Makes a piece's entity show the piece as it is now. Doing so twice changes nothing.
    fn show_piece(
        &mut self,
        world: &kke::World,
        id: PieceId,
        is_flexing: bool,
        shown: &Shown,
        commands: &mut Commands,
    ) {
        // A piece may come and go within one step.
        let Ok(piece) = world.piece(id) else { return };
        let Some(owner) = self.prop_named(piece.user_data()).filter(|&owner| commands.get_entity(owner).is_ok()) else {
            return;
        };
        let Some(link) = self.props.get_mut(&owner) else { return };
        let prepared = link.prepared.clone();
        let has_model = !prepared.model.parts.is_empty();
        let is_model =
            has_model && !is_flexing && link.whole_mesh.as_ref().is_some_and(|whole| Arc::ptr_eq(whole, piece.mesh()));
        link.set_concealed(!is_model, commands);

        let mut entity = self.pieces.get(&id).map(|part| part.entity).filter(|&entity| entity != owner);
        let placement = entity.and_then(|entity| self.placements.get(&entity));
        let origin = placement.map_or(piece.mass_properties().center, |placement| placement.offset);
        if let Some(old) = entity.take_if(|&mut entity| is_model || commands.get_entity(entity).is_err()) {
            self.despawn_piece(old, commands);
        }
        if is_model {
            self.pieces.insert(id, Part::whole(owner));
            return;
        }

        let skin = Skin {
            mesh: piece.mesh().clone(),
            looks: if piece.kind() == Kind::Glass { &prepared.glass_looks } else { &prepared.looks }.clone(),
            origin,
        };
        let subject = (Subject::Piece(id), piece.transform());
        let (entity, was_debris) = match entity.map(|entity| (entity, shown.get(entity))) {
            None => (self.spawn_piece(owner, subject, skin, commands), false),
            // It was spawned in this step, as it is now.
            Some((entity, Err(_))) => (entity, false),
            Some((entity, Ok((old, is_bent, was_debris)))) => {
                if !Arc::ptr_eq(&old.mesh, &skin.mesh) || is_bent && !is_flexing {
                    commands.entity(entity).remove::<Bent>().insert(skin);
                }
                (entity, was_debris)
            }
        };
        self.pieces.insert(id, Part { entity, owner });

        let (mut entity, mut bent) = (commands.entity(entity), Bent::default());
        match (was_debris, piece.state() == PieceState::Debris) {
            (false, true) => _ = entity.insert(Debris).remove::<(LinearVelocity, AngularVelocity)>(),
            (true, false) => {
                _ = entity.remove::<Debris>().insert((LinearVelocity::default(), AngularVelocity::default()))
            }
            _ => {}
        }
        if is_flexing && world.flexed_mesh(id, &mut bent.positions, &mut bent.normals).is_ok() {
            entity.insert(bent);
        }
    }

    /// A piece's entity, by the index that kke's plain buffers give.
    fn piece_at(&self, index: u32) -> Option<Entity> {
        let (id, part) = self.pieces.range(PieceId::from_bits(index.into())..).next()?;
        (id.index() == index as usize).then_some(part.entity)
    }

    fn shrink_debris(&mut self, world: &kke::World, transforms: &mut Query<&mut Transform>) {
        for debris in world.debris().iter().filter(|debris| debris.life < FADE) {
            // A scale of zero would leave the renderer with a matrix that has no inverse.
            self.piece_at(debris.piece).inspect(|&it| self.rescale(it, (debris.life / FADE).max(0.01), transforms));
        }
    }

    fn rescale(&mut self, entity: Entity, scale: f32, transforms: &mut Query<&mut Transform>) {
        if let (Some(placement), Ok(mut transform)) = (self.placements.get_mut(&entity), transforms.get_mut(entity)) {
            (placement.local.scale, transform.scale) = (Vec3::splat(scale), Vec3::splat(scale));
        }
    }
}

type Shown<'w, 's> = Query<'w, 's, (&'static Skin, Has<Bent>, Has<Debris>)>;

fn flexing_pieces(world: &kke::World) -> Vec<PieceId> {
    world.soft_bodies().filter_map(|(body, _)| world.piece_of(body)).collect()
}

pub(crate) fn follow_pieces(
    mut physics: ResMut<Physics>,
    (shown, mut transforms): (Shown, Query<&mut Transform>),
    mut poses: Local<Vec<PiecePose>>,
    mut commands: Commands,
) {
    let Physics { world, links, .. } = &mut *physics;
    let flexing = if world.events().is_empty() { Vec::new() } else { flexing_pieces(world) };
    for event in world.events() {
        match *event {
            KkeEvent::PieceAdded(id) | KkeEvent::PieceReshaped(id) | KkeEvent::PieceRetired(id) => {
                links.show_piece(world, id, flexing.contains(&id), &shown, &mut commands);
            }
            KkeEvent::PieceRemoved(id) => match links.pieces.remove(&id) {
                Some(Part { entity, owner }) if entity != owner => links.despawn_piece(entity, &mut commands),
                Some(whole) => {
                    _ = links.props.entry(whole.owner).and_modify(|it| it.set_concealed(true, &mut commands))
                }
                None => {}
            },
            _ => {}
        }
    }
    world.flexed_pieces().for_each(|id| links.show_piece(world, id, true, &shown, &mut commands));

    // Debris has no body, so it is not among the bodies that moved.
    if !world.debris().is_empty() {
        world.moved_poses(&mut poses);
        let moved = Vec::from_iter(poses.iter().filter_map(|pose| links.piece_at(pose.piece)));
        links.moved.extend(moved);
        links.shrink_debris(world, &mut transforms);
    }
}

/// Shows every piece as it is, when there are no events to say what changed.
pub(crate) fn redraw_pieces(
    mut physics: ResMut<Physics>,
    (shown, mut transforms): (Shown, Query<&mut Transform>),
    mut commands: Commands,
) {
    let Physics { world, links, .. } = &mut *physics;
    let flexing = flexing_pieces(world);
    for (id, part) in Vec::from_iter(links.pieces.iter().map(|(&id, &part)| (id, part))) {
        if shown.get(part.entity).is_ok_and(|(.., is_debris)| is_debris) {
            links.rescale(part.entity, 1.0, &mut transforms);
        }
        links.show_piece(world, id, flexing.contains(&id), &shown, &mut commands);
    }
    links.shrink_debris(world, &mut transforms);
}

pub(crate) fn announce_breaks(physics: Res<Physics>, mut commands: Commands) {
    let Physics { world, links, .. } = &*physics;
    for event in world.events() {
        match event {
            KkeEvent::Broke(broke) => {
                let Some(entity) = links.prop_named(broke.user_data) else { continue };
                let pieces = broke.pieces.iter().filter_map(|id| Some(links.pieces.get(id)?.entity)).collect();
                let (point, kind, size, energy) = (broke.point.to_bevy(), broke.kind, broke.size, broke.energy);
                let instigator = broke.instigator.and_then(|body| links.part_of(world, body)).map(|part| part.owner);
                let (cause, direction) = (broke.cause, broke.direction.to_bevy());
                announce(
                    &mut commands,
                    Broke { entity, point, kind, size, energy, cause, instigator, direction, pieces },
                );
            }
            &KkeEvent::PropLost(prop) => {
                let entity = world.prop(prop).ok().and_then(|def| links.prop_named(def.user_data));
                entity.inspect(|&entity| announce(&mut commands, PropLost { entity }));
            }
            _ => {}
        }
    }
}
