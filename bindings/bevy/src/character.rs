//! A capsule that walks where the game steers it.

use crate::changes::{Arrivals, Dirty};
use crate::convert::{ToBevy, ToKke, setters};
use crate::error::Reporter;
use crate::hierarchy::{Hierarchy, Role};
use crate::links::Part;
use crate::motion::{Placement, Subject};

use crate::{CollisionEventsEnabled, CollisionGroups, Physics, PhysicsError};
use bevy::prelude::*;
use kke::core::AnyBody;
use kke::rigid::CharacterDef;

/// A player or an NPC: a capsule that climbs stairs, rides platforms, pushes light things and never tips over.
///
/// The entity's translation is at its feet, and writing it teleports the character. The rotation is yours, and the
/// scale does not count. It needs no body or collider. Lengths are in metres.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, CharacterInput, CharacterState)]
#[non_exhaustive]
pub struct Character {
    /// The direction of its head. Default: Y.
    pub up: Vec3,
    /// Default: 0.3.
    pub radius: f32,
    /// From its feet to the top of its head. Default: 1.8.
    pub height: f32,
    /// Its height when it crouches. Default: 1.1.
    pub crouch_height: f32,
    /// With which it weighs on bodies and resists their blows, in kg. Default: 70.
    pub mass: f32,
    /// The steepest slope that it stands on, in radians. Default: 50°.
    pub max_slope: f32,
    /// The highest step that it walks up. Default: 0.35.
    pub step_height: f32,
    /// The deepest drop over which its feet keep to the ground. Default: 0.35.
    pub snap_distance: f32,
    /// With which it pushes bodies, in N. Default: 400.
    pub push_force: f32,
}

impl Default for Character {
    fn default() -> Self {
        let CharacterDef {
            up,
            radius,
            height,
            crouch_height,
            mass,
            max_slope,
            step_height,
            snap_distance,
            push_force,
            ..
        } = CharacterDef::new([0.0; 3]);
        Self {
            up: up.to_bevy(),
            radius,
            height,
            crouch_height,
            mass,
            max_slope,
            step_height,
            snap_distance,
            push_force,
        }
    }
}

impl Character {
    setters! {
        with_up => up: Vec3,
        with_radius => radius: f32,
        with_height => height: f32,
        with_crouch_height => crouch_height: f32,
        with_mass => mass: f32,
        with_max_slope => max_slope: f32,
        with_step_height => step_height: f32,
        with_snap_distance => snap_distance: f32,
        with_push_force => push_force: f32,
    }

    fn def(&self) -> CharacterDef {
        CharacterDef::new([0.0; 3])
            .with_up(self.up.to_kke())
            .with_radius(self.radius)
            .with_height(self.height)
            .with_crouch_height(self.crouch_height)
            .with_mass(self.mass)
            .with_max_slope(self.max_slope)
            .with_step_height(self.step_height)
            .with_snap_distance(self.snap_distance)
            .with_push_force(self.push_force)
    }
}

/// What a [`Character`] is told to do. Write it from any schedule.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CharacterInput {
    /// The velocity to walk at, in m/s in the world's axes. The part along `up` is ignored, since gravity does that.
    pub velocity: Vec3,
    /// Whether to crouch. It stays down for as long as there is no headroom.
    pub crouch: bool,
    /// A jump or a shove, in m/s. It acts in the next step, on the ground or in the air, and is then set to zero.
    pub launch: Vec3,
}

/// How a [`Character`] stands after the last step. Writing it does nothing.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct CharacterState {
    /// What it stands on. `None` in the air, and on a slope that is too steep.
    pub ground: Option<Ground>,
    /// How it really moved, in m/s.
    pub velocity: Vec3,
    /// Whether it is crouching.
    pub is_crouching: bool,
    /// What it ran into.
    pub hits: Vec<Entity>,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct Ground {
    /// The body, static collider or piece. For a body that has no entity it is `Entity::PLACEHOLDER`.
    pub entity: Entity,
    /// The unit normal of the surface.
    pub normal: Vec3,
}

#[derive(Clone, Deref, DerefMut)]
pub(crate) struct CharacterLink {
    #[deref]
    walker: kke::rigid::Character,
    /// At the origin.
    def: CharacterDef,
    reports_contacts: bool,
}

impl Physics {
    fn set_character(&mut self, entity: Entity, def: CharacterDef, hierarchy: &Hierarchy) -> Result<(), PhysicsError> {
        let old = self.links.characters.get(&entity);
        if old.is_some_and(|old| old.def == def) {
            return Ok(());
        }
        let mut placed = def;
        placed.position = hierarchy.frame(entity).pose().position;
        let mut walker = self.world.add_character(&placed)?;
        if let Some(old) = old {
            self.world.set_crouching(&mut walker, old.is_crouching())?;
            if old.ground().is_none() {
                walker.launch(old.velocity().project_onto(def.up))?;
            }
        }
        self.remove_character(entity);
        self.links.parts.insert(walker.body().into(), Part::whole(entity));
        self.links.placements.insert(entity, Placement::new(Subject::Character(walker.body()), entity, hierarchy));
        self.links.characters.insert(entity, CharacterLink { walker, def, reports_contacts: false });
        Ok(())
    }

    fn remove_character(&mut self, entity: Entity) {
        let Some(link) = self.links.characters.shift_remove(&entity) else { return };
        self.links.parts.remove(&AnyBody::from(link.body()));
        self.links.unplace(entity, Subject::Character(link.body()));
        self.world.remove_body(link.body()).ok();
    }
}

pub(crate) fn push(
    mut physics: ResMut<Physics>,
    (dirty, mut arrivals): (Res<Dirty>, ResMut<Arrivals>),
    (characters, hierarchy): (Query<(&Character, Option<&CollisionGroups>, Has<CollisionEventsEnabled>)>, Hierarchy),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        let (Some(Role::Character), Ok((character, groups, reports))) =
            (hierarchy.role(entity), characters.get(entity))
        else {
            physics.remove_character(entity);
            continue;
        };
        if physics.links.characters.contains_key(&entity) || arrivals.admit(entity) {
            let def = character.def().with_groups(CollisionGroups::or_all(groups)).with_user_data(entity.to_bits());
            reporter.check(entity, physics.set_character(entity, def, &hierarchy));
        }
        let Physics { world, links, .. } = &mut *physics;
        if let Some(link) = links.characters.get_mut(&entity).filter(|link| link.reports_contacts != reports) {
            link.reports_contacts = reports;
            reporter.check(entity, world.set_reports_contacts(link.body(), reports));
        }
    }
}

pub(crate) fn walk(mut physics: ResMut<Physics>, mut inputs: Query<&mut CharacterInput>, mut reporter: Reporter) {
    let Physics { world, links, step_length, .. } = &mut *physics;
    for (&entity, CharacterLink { walker, .. }) in links.characters.iter_mut() {
        let input = inputs.get(entity).copied().unwrap_or_default();
        if input.launch != Vec3::ZERO {
            reporter.check(entity, walker.launch(input.launch.to_kke()));
            inputs.get_mut(entity).iter_mut().for_each(|input| input.launch = Vec3::ZERO);
        }
        reporter.check(entity, world.set_crouching(walker, input.crouch));
        // One that is given a NaN, as from normalising no input at all, must still fall and be carried.
        if reporter.check(entity, world.move_character(walker, input.velocity.to_kke(), *step_length)).is_none() {
            world.move_character(walker, [0.0; 3], *step_length).ok();
        }
        links.moved.insert(entity);
    }
}

pub(crate) fn pull(physics: Res<Physics>, mut states: Query<&mut CharacterState>) {
    for (&entity, walker) in physics.links.characters.iter() {
        let Ok(mut state) = states.get_mut(entity) else { continue };
        state.set_if_neq(CharacterState {
            ground: walker.ground().map(|ground| Ground {
                entity: physics
                    .entity(ground.deformable.map_or(ground.body.into(), AnyBody::from))
                    .unwrap_or(Entity::PLACEHOLDER),
                normal: ground.normal.to_bevy(),
            }),
            velocity: walker.velocity().to_bevy(),
            is_crouching: walker.is_crouching(),
            hits: walker.hits().iter().filter_map(|hit| physics.entity(hit.body)).collect(),
        });
    }
}
