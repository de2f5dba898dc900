//! Figures that fall, and get up again.

use super::{Bones, Overlays, Poser, Skeletons};
use crate::changes::{Arrivals, Dirty};
use crate::convert::{Pose, ToKke, setters};
use crate::error::Reporter;
use crate::hierarchy::Hierarchy;
use crate::interpolation::Easings;
use crate::links::Part;
use crate::motion::{Placement, Subject};
use crate::{CharacterState, CollisionEventsEnabled, CollisionGroups, LinearVelocity, Physics, PhysicsError};
use bevy::prelude::*;
use kke::core::{AnyBody, BoneTransform, RagdollBlend, RagdollDef, RagdollFit, RagdollId, RagdollPhysics};
use std::sync::Arc;

/// Makes the humanoid or quadruped under an entity fall, from the pose that it is in. Remove it to blend back to the
/// animation.
///
/// Bones are recognised by their names, or else by the shape of the skeleton. The entity follows the ground under the
/// pelvis, so the figure gets up where it lies. A [`Character`](crate::Character) or a body on the same entity is out
/// of the world for as long, and hands over its velocity.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Ragdoll {
    /// How hard its joints pull towards the animation, from 0, which is limp, to 1. Default: 0.
    pub strength: f32,
    /// In kg. Default: 70 for a humanoid and 500 for a quadruped.
    pub mass: Option<f32>,
    /// Multiplies the radius of every limb. Default: 1.
    pub thickness: f32,
    /// How long it takes to blend back to the animation once this is removed, in seconds. Default: 0.6.
    pub get_up_time: f32,
}

impl Default for Ragdoll {
    fn default() -> Self {
        Self { strength: 0.0, mass: None, thickness: 1.0, get_up_time: 0.6 }
    }
}

impl Ragdoll {
    setters! {
        with_strength => strength: f32,
        with_mass => mass: f32 as Some,
        with_thickness => thickness: f32,
        with_get_up_time => get_up_time: f32,
    }
}

/// A ragdoll that is fitted to a figure's bones.
struct Figure {
    bones: Arc<Bones>,
    def: RagdollDef,
    fit: RagdollFit,
}

impl Figure {
    fn parts(&self, root: &Pose, bone: impl Fn(Entity) -> Transform) -> kke::core::Result<Vec<Pose>> {
        let (pose, mut parts) = (Vec::from_iter(self.bones.entities.iter().map(|&it| bone(it).to_kke())), Vec::new());
        self.def.parts_from_pose(&self.bones.skeleton, &pose, root, &mut parts).map(|()| parts)
    }
}

#[derive(Clone)]
pub(crate) struct RagdollLink {
    id: RagdollId,
    figure: Arc<Figure>,
    settings: Ragdoll,
    is_driven: bool,
}

impl RagdollLink {
    /// The point under the pelvis that is as low as its lowest limb.
    pub fn foot(&self, world: &kke::World) -> Option<kke::core::Vec3> {
        let (down, mut parts) = (world.gravity().normalize_or_zero(), Vec::new());
        world.ragdoll_parts(self.id, &mut parts).ok()?;
        let pelvis = parts.first()?.position;
        let depths = self
            .figure
            .def
            .parts
            .iter()
            .zip(&parts)
            .flat_map(|(part, place)| part.segment(place).map(|end| (end - pelvis).dot(down) + part.radius));
        Some(pelvis + down * depths.fold(0.0, f32::max))
    }

    pub fn shift(&self, world: &mut kke::World, by: kke::core::Vec3) -> kke::core::Result<()> {
        let mut parts = Vec::new();
        world.ragdoll_parts(self.id, &mut parts)?;
        parts.iter_mut().for_each(|part| part.position += by);
        world.set_ragdoll_parts(self.id, &parts)
    }
}

/// A figure on its way from its ragdoll's last pose back to its animation.
#[derive(Component)]
pub(super) struct GettingUp(Arc<Bones>, RagdollBlend);

/// The ragdolls that are to be placed in this step.
#[derive(Resource, Default)]
pub(crate) struct ReadyRagdolls(Vec<(Entity, Figure)>);

pub(crate) fn load_ragdolls(
    (physics, dirty, mut arrivals): (Res<Physics>, Res<Dirty>, ResMut<Arrivals>),
    ragdolls: Query<(&Ragdoll, Option<&CollisionGroups>, Has<CollisionEventsEnabled>)>,
    (skeletons, mut ready): (Skeletons, ResMut<ReadyRagdolls>),
    mut reporter: Reporter,
) {
    for (entity, (ragdoll, groups, reports)) in dirty.iter().filter_map(|&it| Some((it, ragdolls.get(it).ok()?))) {
        let hierarchy = &skeletons.models.hierarchy;
        let Some(scale) = reporter.check(entity, hierarchy.frame(entity).even_scale()) else { continue };
        let mut fit = RagdollFit::new().with_scale(scale).with_thickness(ragdoll.thickness);
        fit.mass = ragdoll.mass;
        let groups = CollisionGroups::or_all(groups);
        let is_current = physics.links.ragdolls.get(&entity).map(|link| &*link.figure).is_some_and(|old| {
            let has_bones = old.bones.entities.iter().all(|&bone| hierarchy.transforms.contains(bone));
            has_bones && (&old.fit, old.def.groups, old.def.reports_contacts) == (&fit, groups, reports)
        });
        let fitted = |bones: Bones| {
            let def = RagdollDef::fit(&bones.skeleton, &fit)?.with_groups(groups).with_reports_contacts(reports);
            Ok(Figure { bones: Arc::new(bones), def: def.with_user_data(entity.to_bits()), fit })
        };
        if !is_current {
            let figure = reporter.check(entity, skeletons.find(entity).and_then(|bones| bones.map(fitted).transpose()));
            ready.0.extend(arrivals.when_ready(entity, figure).map(|figure| (entity, figure)));
        }
    }
}

impl Physics {
    fn add_ragdoll(
        &mut self,
        (entity, figure): (Entity, Figure),
        velocity: Vec3,
        hierarchy: &Hierarchy,
    ) -> Result<(), PhysicsError> {
        let parts = figure.parts(&hierarchy.frame(entity).pose(), |bone| hierarchy.local(bone))?;
        let moving =
            self.links.ragdolls.contains_key(&entity).then(|| self.world.velocity(self.body(entity).ok()?).ok());
        let velocity = moving.flatten().map_or(velocity.to_kke(), |pelvis| pelvis.linear);
        let id = self.world.add_ragdoll(&figure.def, &parts, velocity)?;
        self.remove_ragdoll(entity);
        let bodies = self.world.ragdoll_bodies(id)?;
        for (part, &body) in figure.def.parts.iter().zip(bodies) {
            let bones = part.bones.iter().map(|&bone| figure.bones.entities[bone]);
            self.links
                .parts
                .insert(body.into(), Part { entity: bones.clone().next().unwrap_or(entity), owner: entity });
            self.links.aliases.extend(bones.map(|bone| (bone, body)));
        }
        self.links.placements.insert(entity, Placement::new(Subject::Ragdoll(bodies[0]), entity, hierarchy));
        let link = RagdollLink { id, figure: Arc::new(figure), settings: default(), is_driven: false };
        self.links.ragdolls.insert(entity, link);
        Ok(())
    }

    fn remove_ragdoll(&mut self, entity: Entity) -> Option<RagdollLink> {
        let link = self.links.ragdolls.shift_remove(&entity)?;
        link.figure.bones.entities.iter().for_each(|bone| _ = self.links.aliases.remove(bone));
        for &body in self.world.ragdoll_bodies(link.id).unwrap_or_default() {
            self.links.parts.remove(&AnyBody::from(body));
            self.links.unplace(entity, Subject::Ragdoll(body));
        }
        self.world.remove_ragdoll(link.id).ok();
        Some(link)
    }
}

pub(crate) fn push_ragdolls(
    mut physics: ResMut<Physics>,
    (dirty, mut arrivals, mut ready): (Res<Dirty>, ResMut<Arrivals>, ResMut<ReadyRagdolls>),
    (ragdolls, hierarchy): (Query<(&Ragdoll, Option<&CharacterState>, Option<&LinearVelocity>)>, Hierarchy),
    (mut commands, mut reporter): (Commands, Reporter),
) {
    for (entity, figure) in ready.0.drain(..) {
        let Ok((_, character, velocity)) = ragdolls.get(entity) else { continue };
        if physics.links.ragdolls.contains_key(&entity) || arrivals.admit(entity) {
            let velocity = character.map(|state| state.velocity).or(velocity.map(|it| it.0)).unwrap_or_default();
            reporter.check(entity, physics.add_ragdoll((entity, figure), velocity, &hierarchy));
            commands.entity(entity).try_remove::<GettingUp>();
        }
    }
    for &entity in dirty.iter() {
        if let Ok((&settings, ..)) = ragdolls.get(entity) {
            physics.links.ragdolls.entry(entity).and_modify(|link| link.settings = settings);
        } else if let Some(RagdollLink { figure, settings, .. }) = physics.remove_ragdoll(entity) {
            let fallen = Vec::from_iter(figure.bones.entities.iter().map(|&bone| hierarchy.local(bone).to_kke()));
            let blend = RagdollBlend::new(&fallen).with_duration(settings.get_up_time);
            commands.entity(entity).try_insert(GettingUp(figure.bones.clone(), blend));
        }
    }
}

pub(crate) fn drive_ragdolls(
    mut physics: ResMut<Physics>,
    hierarchy: Hierarchy,
    overlays: Res<Overlays>,
    mut reporter: Reporter,
) {
    let Physics { world, links, .. } = &mut *physics;
    let animated = |bone| overlays.0.get(&bone).map_or_else(|| hierarchy.local(bone), |&(animated, _)| animated);
    for (&entity, link) in links.ragdolls.iter_mut() {
        let strength = link.settings.strength;
        // One more call lets the joints go limp.
        if std::mem::replace(&mut link.is_driven, strength != 0.0) || strength != 0.0 {
            let targets = link.figure.parts(&Pose::IDENTITY, animated);
            reporter.check(entity, targets.and_then(|targets| world.drive_ragdoll(link.id, &targets, strength)));
        }
    }
}

pub(super) fn pose(physics: Res<Physics>, easings: Res<Easings>, mut poser: Poser, mut reporter: Reporter) {
    let (world, share) = (&physics.world, easings.share.unwrap_or(1.0));
    for (&entity, RagdollLink { id, figure, .. }) in physics.links.ragdolls.iter() {
        let posed = poser.edit(entity, &figure.bones, |frame, pose: &mut [BoneTransform]| {
            let parts = world.ragdoll_bodies(*id)?.iter().map(|&body| world.interpolated_transform(body, share));
            let parts = parts.collect::<kke::core::Result<Vec<_>>>()?;
            Ok(figure.def.pose_from_parts(&figure.bones.skeleton, &parts, &frame.pose(), pose)?)
        });
        reporter.check(entity, posed);
    }
}

pub(super) fn get_up(
    mut figures: Query<(Entity, &mut GettingUp)>,
    (time, physics): (Res<Time>, Res<Physics>),
    mut poser: Poser,
    (mut commands, mut reporter): (Commands, Reporter),
) {
    let dt = if physics.is_paused() { 0.0 } else { time.delta_secs() };
    for (entity, getting_up) in &mut figures {
        let GettingUp(bones, blend) = getting_up.into_inner();
        // A rollback may have brought the ragdoll back.
        let is_over = physics.links.ragdolls.contains_key(&entity)
            || reporter.check(entity, poser.edit(entity, bones, |_, pose| Ok(blend.apply(dt, pose)?))).is_none();
        if is_over || blend.is_done() {
            commands.entity(entity).try_remove::<GettingUp>();
        }
    }
}
