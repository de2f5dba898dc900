//! Hair, tails and capes that swing.

use super::{Bones, Poser, Skeletons};
use crate::convert::{ToKke, setters};
use crate::error::Reporter;
use crate::{Gravity, Physics, PhysicsError};
use bevy::prelude::*;
use kke::jiggle::{ChainDef, JiggleSettings, Placement, Rig, SetupOptions, Surroundings, set_up_character};

/// Makes the hair, tails, ears, capes and skirts of the figure under an entity swing, on top of its animation.
///
/// They are found by the names of their bones, and drape over the figure's body. This is only for show: it runs in
/// every frame, pushes nothing, and is no part of a [`Snapshot`](crate::Snapshot).
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Jiggle {
    /// Whether chains are found by their names. Default: yes.
    pub finds_chains: bool,
    /// More chains, each a named bone and all that hang from it. They replace any found ones that they overlap.
    pub chains: Vec<(String, JiggleSettings)>,
    /// How much of the motion is shown, from 0 to 1: for fading out with distance. Default: 1.
    pub weight: f32,
    /// The velocity of the air, in m/s. Vary it for gusts. Default: still.
    pub wind: Vec3,
}

impl Default for Jiggle {
    fn default() -> Self {
        Self { finds_chains: true, chains: Vec::new(), weight: 1.0, wind: Vec3::ZERO }
    }
}

impl Jiggle {
    /// Adds one of the [`chains`](Self#structfield.chains).
    #[must_use]
    pub fn with_chain(mut self, bone: impl Into<String>, settings: JiggleSettings) -> Self {
        self.chains.push((bone.into(), settings));
        self
    }

    setters! {
        with_finds_chains => finds_chains: bool,
        with_weight => weight: f32,
        with_wind => wind: Vec3,
    }

    fn rig(&self, bones: &Bones) -> Result<Rig, PhysicsError> {
        let (skeleton, options) = (&bones.skeleton, SetupOptions::new().with_soft_tissue(false));
        let mut def = set_up_character(&mut skeleton.clone(), &mut [], &options)?.def;
        def.chains.retain(|_| self.finds_chains);
        for (name, settings) in &self.chains {
            let root = skeleton.find(name).ok_or_else(|| PhysicsError::NoSuchBone(name.clone()))?;
            def.chains.retain(|chain| !skeleton.is_within(chain.root, root) && !skeleton.is_within(root, chain.root));
            def.chains.push(ChainDef::new(root).with_settings(*settings));
        }
        if def.chains.is_empty() {
            return Err(PhysicsError::Unsupported(
                "no bone's name says that it swings: name one in Jiggle::with_chain",
            ));
        }
        def.links.retain(|link| link.roots.iter().all(|&root| def.chains.iter().any(|chain| chain.root == root)));
        Ok(Rig::new(skeleton, &def)?)
    }
}

#[derive(Component)]
pub(super) struct Swinging {
    made_from: Jiggle,
    /// `None` if it was refused.
    rig: Option<(Bones, Rig)>,
}

pub(super) fn build(
    figures: Query<
        (Entity, Option<Ref<Jiggle>>, Option<&Swinging>, Option<Ref<Children>>),
        Or<(With<Jiggle>, With<Swinging>)>,
    >,
    skeletons: Skeletons,
    (mut commands, mut reporter): (Commands, Reporter),
) {
    for (entity, jiggle, swinging, children) in &figures {
        let Some(jiggle) = jiggle else {
            commands.entity(entity).try_remove::<Swinging>();
            continue;
        };
        let is_current = swinging.is_some_and(|Swinging { made_from, rig }| {
            let is_alike = (made_from.finds_chains, &made_from.chains) == (jiggle.finds_chains, &jiggle.chains);
            let has_same_bones = match rig {
                Some((bones, _)) => skeletons.models.hierarchy.transforms.contains(bones.entities[0]),
                None => !children.as_ref().is_some_and(Ref::is_changed),
            };
            has_same_bones && (is_alike || !jiggle.is_changed())
        });
        if !is_current && let Some(bones) = skeletons.find(entity).transpose() {
            let rig = reporter.check(entity, bones.and_then(|bones| jiggle.rig(&bones).map(|rig| (bones, rig))));
            commands.entity(entity).try_insert(Swinging { made_from: Jiggle::clone(&jiggle), rig });
        }
    }
}

pub(super) fn swing(
    mut figures: Query<(Entity, &Jiggle, &mut Swinging)>,
    (time, physics, gravity): (Res<Time>, Res<Physics>, Res<Gravity>),
    mut poser: Poser,
    mut reporter: Reporter,
) {
    let dt = if physics.is_paused() { 0.0 } else { time.delta_secs() };
    for (entity, jiggle, mut swinging) in &mut figures {
        let Some((bones, rig)) = &mut swinging.rig else { continue };
        let swung = poser.edit(entity, bones, |frame, pose| {
            let placement = Placement::new(frame.pose()).with_scale(frame.even_scale()?).with_weight(jiggle.weight);
            let surroundings = Surroundings::new().with_gravity(gravity.to_kke()).with_wind(jiggle.wind.to_kke());
            Ok(rig.update_in_place(pose, &placement, &surroundings, dt)?)
        });
        reporter.check(entity, swung);
    }
}
