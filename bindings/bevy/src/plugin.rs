//! The plugin, and the order of a step.

use crate::prelude::*;
use crate::{
    body, breakable, changes, character, collider, contacts, deformable, drawing, error, fabric, forces, interpolation,
    joint, marker, model, motion, physics, rollback, skeleton, vehicle, water,
};
use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// Simulates the entities that have kke's components. It works with `DefaultPlugins`, and with `MinimalPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct KkePlugin {
    is_manual: bool,
}

impl KkePlugin {
    /// Never steps by itself, and does not interpolate. Run [`PhysicsSchedule`] from a schedule of your own, such as
    /// that of a rollback crate.
    pub fn manual() -> Self {
        Self { is_manual: true }
    }
}

/// One step of physics, as long as the timestep of `Time<Fixed>`. The plugin runs it in `FixedPostUpdate`.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsSchedule;

/// The plugin's system sets, by which to order your own systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// In `FixedPostUpdate`: runs [`PhysicsSchedule`].
    Run,
    /// In [`PhysicsSchedule`], first: copies the components that changed into the world.
    Push,
    /// In [`PhysicsSchedule`], second: moves characters, applies forces and steps. It is skipped while paused.
    Step,
    /// In [`PhysicsSchedule`], last: spawns pieces, writes transforms and velocities, and sends events.
    Pull,
    /// In `RunFixedMainLoop`, after the fixed schedules: eases transforms between the last two steps.
    Interpolate,
    /// In `PostUpdate`, between animation and the propagation of transforms: poses ragdolls and jiggles bones.
    Pose,
    /// In `PostUpdate`: makes and bends the meshes of pieces.
    Draw,
}

impl Plugin for KkePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Physics>()
            .init_resource::<Gravity>()
            .init_resource::<Wind>()
            .init_resource::<error::RecentErrors>()
            .init_resource::<interpolation::Easings>()
            .add_message::<Refused>();
        add_step(app);
        app.configure_sets(
            PostUpdate,
            (PhysicsSystems::Pose.after(AnimationSystems), PhysicsSystems::Draw.before(AssetEventSystems))
                .before(TransformSystems::Propagate),
        );
        app.add_plugins((
            changes::plugin,
            model::plugin,
            collider::plugin,
            breakable::plugin,
            deformable::plugin,
            joint::plugin,
            contacts::plugin,
            vehicle::plugin,
            skeleton::plugin,
            drawing::plugin,
            rollback::plugin,
        ));
        if !self.is_manual {
            let ease = interpolation::ease.in_set(PhysicsSystems::Interpolate);
            app.add_systems(FixedFirst, (interpolation::rewind, interpolation::note_fixed_loop).chain())
                .add_systems(FixedPostUpdate, run_step.in_set(PhysicsSystems::Run))
                .add_systems(RunFixedMainLoop, ease.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        }
    }

    fn finish(&self, app: &mut App) {
        // The asset plugin may have been added after this one.
        breakable::register_loader(app);
    }
}

fn run_step(world: &mut World) {
    world.run_schedule(PhysicsSchedule);
}

fn add_step(app: &mut App) {
    let begin = (interpolation::rewind, error::age_errors, physics::decide_to_step, physics::push_gravity);
    let find = (model::note_mesh_changes, changes::spread);
    let load = (collider::load, breakable::load, deformable::load, skeleton::load_ragdolls);
    // The level comes first, since a prop that is sunk in it is lifted out.
    let enter = (body::push, character::push, breakable::push, deformable::push, skeleton::push_ragdolls);
    let place = (motion::push_poses, motion::push_velocities, water::push);
    let connect = (breakable::join, joint::push, marker::push, vehicle::push, fabric::push, changes::finish);
    let step = (forces::apply, skeleton::drive_ragdolls, character::walk, vehicle::drive, motion::carry, physics::step);
    let follow = (breakable::follow_pieces, deformable::follow_fragments, vehicle::follow_wheels, motion::find_moved);
    let write = (body::pull, marker::follow, character::pull, deformable::bend, fabric::bend, motion::pull);
    let announce = (contacts::announce_contacts, joint::announce_breaks, breakable::announce_breaks);

    let (push, pull) = (PhysicsSystems::Push, PhysicsSystems::Pull);
    app.configure_sets(PhysicsSchedule, (push, PhysicsSystems::Step.run_if(physics::is_stepping), pull).chain());
    app.add_systems(
        PhysicsSchedule,
        (
            (begin.chain(), find.chain(), load.chain(), enter.chain(), place.chain(), connect.chain())
                .chain()
                .in_set(push),
            step.chain().in_set(PhysicsSystems::Step),
            (follow.chain().run_if(physics::is_stepping), write.chain(), announce.chain().run_if(physics::is_stepping))
                .chain()
                .in_set(pull),
        ),
    );
    // Nearly every system needs the one world, and kke has threads of its own.
    app.edit_schedule(PhysicsSchedule, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
}
