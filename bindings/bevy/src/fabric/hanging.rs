//! Placing, drawing and removing ropes and cloth.

use super::{Cloth, Rope, Tie, Wind};
use crate::changes::{Arrivals, Dirty};
use crate::convert::ToKke;
use crate::deformable::Tore;
use crate::drawing::{Bent, Look, Skin, set_concealed};
use crate::error::{Reporter, announce};
use crate::hierarchy::{Frame, Role};
use crate::links::Part;
use crate::model::{Materials, Model, Models, Selection};
use crate::{CollisionGroups, Physics, PhysicsError};
use bevy::prelude::*;
use kke::core::{AnyBody, ClothId, Groups, TriMesh};
use kke::fem::ClothDef;
use kke::rigid::{RigidEvent, RopeDef, RopeId, RopeSkin};
use std::sync::Arc;

#[derive(Clone, PartialEq)]
enum Recipe {
    Cloth(Cloth),
    Rope(Rope),
}

#[derive(Clone)]
enum Hung {
    Cloth(ClothId),
    Rope(RopeId, Arc<(RopeSkin, Arc<TriMesh>)>),
}

#[derive(Clone)]
pub(crate) struct FabricLink {
    recipe: (Recipe, Groups),
    hung: Hung,
    model: Model,
    looks: Arc<[Look]>,
    /// The entity that draws it, in world space.
    drawn: Entity,
}

impl FabricLink {
    /// The model's meshes, in whose place it is drawn.
    pub fn concealed(&self) -> impl Iterator<Item = Entity> {
        self.model.parts.iter().map(|part| part.entity)
    }

    fn bodies(&self, world: &kke::World) -> Vec<AnyBody> {
        match self.hung {
            Hung::Cloth(cloth) => vec![cloth.into()],
            Hung::Rope(rope, _) => {
                world.rope(rope).iter().flat_map(|rope| rope.links()).map(|&link| link.into()).collect()
            }
        }
    }
}

impl Physics {
    /// Gives a [`Cloth`] that has leashes the skinned position of each of its vertices, in world space, for the next step.
    pub fn set_cloth_skin(&mut self, entity: Entity, positions: &[Vec3]) -> Result<(), PhysicsError> {
        let Some(&Hung::Cloth(cloth)) = self.links.fabrics.get(&entity).map(|link| &link.hung) else {
            return Err(PhysicsError::Unsupported("it is not a cloth that has entered the world"));
        };
        Ok(self.world.set_cloth_skin(cloth, &Vec::from_iter(positions.iter().map(|position| position.to_kke())))?)
    }

    /// The handle of a [`Rope`], with which kke's own world tells its tension and ties more to it.
    pub fn rope(&self, entity: Entity) -> Option<RopeId> {
        if let Hung::Rope(rope, _) = self.links.fabrics.get(&entity)?.hung { Some(rope) } else { None }
    }

    fn remove_fabric(&mut self, entity: Entity, commands: &mut Commands) {
        let Some(link) = self.links.fabrics.shift_remove(&entity) else { return };
        link.concealed().for_each(|mesh| set_concealed(mesh, false, commands));
        link.bodies(&self.world).iter().for_each(|body| _ = self.links.parts.remove(body));
        commands.entity(link.drawn).try_despawn();
        match link.hung {
            Hung::Cloth(cloth) => self.world.remove_cloth(cloth).ok(),
            Hung::Rope(rope, _) => self.world.remove_rope(rope).ok(),
        };
    }

    fn ties(&self, ties: &[Tie], frame: &Frame) -> Result<Vec<kke::core::Tie>, PhysicsError> {
        let convert = |tie: &Tie| {
            let own = kke::core::Tie::within(frame.stretch_bounds(tie.bounds).transformed(&frame.pose()));
            let Some(entity) = tie.body else { return Ok(own) };
            let body = self.links.body_of(&self.world, entity).and_then(AnyBody::rigid);
            body.map(|body| own.with_body(body))
                .ok_or(PhysicsError::Unsupported("a tie names an entity that is no rigid body"))
        };
        ties.iter().map(convert).collect()
    }

    fn hang(
        &mut self,
        entity: Entity,
        (recipe, groups): &(Recipe, Groups),
        mesh: TriMesh,
        frame: &Frame,
    ) -> Result<Hung, PhysicsError> {
        let mesh = Arc::new(mesh.transformed(frame.pose())?);
        match recipe {
            Recipe::Cloth(cloth) => {
                let def = ClothDef::new(mesh).with_ties(self.ties(&cloth.ties, frame)?).with_fabric(cloth.fabric);
                let def = def.with_leashes(&cloth.leashes[..]).with_self_collision(cloth.self_collision);
                let def = def.with_exposure(cloth.exposure).with_groups(*groups).with_user_data(entity.to_bits());
                Ok(Hung::Cloth(self.world.add_cloth(&def)?))
            }
            Recipe::Rope(rope) => {
                let def =
                    RopeDef::from_mesh(&mesh)?.with_ties(self.ties(&rope.ties, frame)?).with_material(*rope.material);
                let def = def.with_link_length(rope.link_length).with_groups(*groups).with_user_data(entity.to_bits());
                let (rope, mut segments) = (self.world.add_rope(&def)?, Vec::new());
                self.world.rope_segments(rope, &mut segments)?;
                Ok(Hung::Rope(rope, Arc::new((RopeSkin::new(&mesh, &segments)?, mesh))))
            }
        }
    }
}

pub(crate) fn push(
    (mut physics, wind): (ResMut<Physics>, Res<Wind>),
    (dirty, mut arrivals): (Res<Dirty>, ResMut<Arrivals>),
    fabrics: Query<(AnyOf<(&Cloth, &Rope)>, Option<&CollisionGroups>)>,
    (mut models, materials): (Models, Materials),
    (mut commands, mut reporter): (Commands, Reporter),
) {
    if let Err(error) =
        physics.world.set_wind(kke::core::Wind::new(wind.velocity.to_kke()).with_gustiness(wind.gustiness))
    {
        wind.is_changed().then(|| error!("the wind is refused: {error}"));
    }
    for &entity in dirty.iter() {
        let found = fabrics.get(entity).ok().filter(|_| models.hierarchy.role(entity) == Some(Role::Fabric));
        let (recipe, ties, groups) = match found {
            Some(((Some(cloth), _), groups)) => (Recipe::Cloth(cloth.clone()), &cloth.ties, groups),
            Some(((_, Some(rope)), groups)) => (Recipe::Rope(rope.clone()), &rope.ties, groups),
            _ => {
                physics.remove_fabric(entity, &mut commands);
                continue;
            }
        };
        let recipe = (recipe, CollisionGroups::or_all(groups));
        if physics.links.fabrics.get(&entity).is_some_and(|old| old.recipe == recipe && !models.has_changed(&old.model))
        {
            continue;
        }
        let frame = models.hierarchy.frame(entity);
        let model = frame.validate().and_then(|()| models.find(entity, frame.stretch, Selection::Shown));
        let is_held_up = ties.iter().filter_map(|tie| tie.body).any(|body| arrivals.is_waiting(body));
        let loaded = reporter.check(entity, model).map(|model| {
            let model = model.filter(|_| !is_held_up)?;
            materials.palette(&model, &models).map(|palette| (model, palette))
        });
        let Some((model, palette)) = arrivals.when_ready(entity, loaded).filter(|_| arrivals.admit(entity)) else {
            continue;
        };
        let mesh = models.read(&model).and_then(|meshes| Ok(palette.merge(meshes)?));
        let Some(hung) = reporter.check(entity, mesh.and_then(|mesh| physics.hang(entity, &recipe, mesh, &frame)))
        else {
            continue;
        };
        physics.remove_fabric(entity, &mut commands);
        let link = FabricLink { recipe, hung, model, looks: palette.looks.into(), drawn: Entity::PLACEHOLDER };
        link.concealed().for_each(|mesh| set_concealed(mesh, true, &mut commands));
        let Physics { world, links, .. } = &mut *physics;
        links.parts.extend(link.bodies(world).into_iter().map(|body| (body, Part::whole(entity))));
        links.fabrics.insert(entity, link);
    }
}

/// Shows each as it is now, and tells of those that have parted.
pub(crate) fn bend(mut physics: ResMut<Physics>, mut shown: Query<(&Skin, &mut Bent)>, mut commands: Commands) {
    let (Physics { world, links, .. }, mut segments) = (&mut *physics, Vec::new());
    for (&entity, link) in &mut links.fabrics {
        let (mut fresh, old) = (Bent::default(), shown.get_mut(link.drawn).ok());
        let (mesh, has_parted) = match &link.hung {
            &Hung::Cloth(id) => {
                let Ok(cloth) = world.cloth(id) else { continue };
                cloth.deform(&mut fresh.positions, &mut fresh.normals);
                let kept = old
                    .as_ref()
                    .map(|(skin, _)| &skin.mesh)
                    .filter(|mesh| mesh.positions().len() == fresh.positions.len());
                (
                    kept.cloned().unwrap_or_else(|| Arc::new(cloth.mesh().clone())),
                    world.events().contains(&kke::bridge::Event::ClothTorn(id)),
                )
            }
            Hung::Rope(id, skin) => {
                let drawn = world.rope_segments(*id, &mut segments);
                drawn.and_then(|()| skin.0.deform(&segments, &mut fresh.positions, &mut fresh.normals)).ok();
                let is_own = |event: &RigidEvent| matches!(event, RigidEvent::RopeParted { rope, .. } if rope == id);
                (skin.1.clone(), world.rigid_events().iter().any(is_own))
            }
        };
        match old {
            Some((skin, mut bent)) if Arc::ptr_eq(&skin.mesh, &mesh) => {
                if bent.positions == fresh.positions {
                    continue;
                }
                *bent = fresh;
            }
            old => {
                old.inspect(|_| commands.entity(link.drawn).despawn());
                let skin = Skin { mesh, looks: link.looks.clone(), origin: default() };
                link.drawn = commands.spawn((Transform::IDENTITY, Visibility::default(), skin, fresh)).id();
            }
        }
        if has_parted {
            announce(&mut commands, Tore { entity });
        }
    }
}
