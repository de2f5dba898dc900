//! Showing what moves between its last two poses, so that it is smooth at any frame rate.
//!
//! A `Transform` holds the true pose while the fixed schedules run, and the eased one for the rest of the frame.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;

/// Keeps an entity's `Transform` at the pose of the last step, and not between the last two.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct NoInterpolation;

struct Easing {
    from: Transform,
    to: Transform,
    /// What was last written.
    shown: Transform,
}

impl Easing {
    /// Takes over whatever the game has written. A system that only turns a body must not set back its position.
    fn absorb(&mut self, transform: &Transform) {
        for end in [&mut self.from, &mut self.to] {
            *end = with_edits(*end, &self.shown, transform);
        }
    }
}

/// `base`, but for the components in which `edited` differs from `original`.
pub(crate) fn with_edits(base: Transform, original: &Transform, edited: &Transform) -> Transform {
    Transform {
        translation: Vec3::select(edited.translation.cmpeq(original.translation), base.translation, edited.translation),
        rotation: if edited.rotation == original.rotation { base.rotation } else { edited.rotation },
        scale: if edited.scale == original.scale { base.scale } else { edited.scale },
    }
}

/// What the last step moved.
#[derive(Resource, Default)]
pub(crate) struct Easings {
    moving: EntityHashMap<Easing>,
    /// How far through the last step this frame is. `None` shows its end.
    pub share: Option<f32>,
    fixed_loop_start: Option<Tick>,
}

impl Easings {
    pub fn start(&mut self, entity: Entity, from: Transform, to: Transform) {
        self.moving.insert(entity, Easing { from, to, shown: to });
    }

    pub fn clear(&mut self) {
        self.moving.clear();
        self.share = None;
    }

    pub fn is_from_fixed_loop(&self, transform: &Ref<Transform>) -> bool {
        self.fixed_loop_start.is_some_and(|start| transform.is_changed_after(start))
    }
}

pub(crate) fn note_fixed_loop(mut easings: ResMut<Easings>, ticks: SystemChangeTick) {
    easings.fixed_loop_start = Some(ticks.this_run());
}

/// Puts the true poses back.
pub(crate) fn rewind(mut easings: ResMut<Easings>, mut transforms: Query<&mut Transform>) {
    for (&entity, easing) in &mut easings.moving {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            easing.absorb(&transform);
            transform.set_if_neq(easing.to);
        }
    }
    easings.clear();
}

pub(crate) fn ease(
    mut easings: ResMut<Easings>,
    mut transforms: Query<&mut Transform>,
    time: Res<Time<Fixed>>,
    physics: Res<crate::Physics>,
) {
    let share = time.overstep_fraction().min(1.0);
    easings.share = physics.is_stepping.then_some(share);
    for (&entity, easing) in &mut easings.moving {
        let Ok(mut transform) = transforms.get_mut(entity) else { continue };
        easing.absorb(&transform);
        let Easing { from, to, .. } = *easing;
        // What does not change keeps its bits, so that it is not taken for an edit.
        let rotation = if from.rotation == to.rotation { to.rotation } else { from.rotation.slerp(to.rotation, share) };
        easing.shown = to.with_translation(from.translation + (to.translation - from.translation) * share);
        easing.shown.rotation = rotation;
        transform.set_if_neq(easing.shown);
    }
}
