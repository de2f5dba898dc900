//! A yard to walk in, shoot and blow up: `cargo run --release --example yard [MODEL.glb]`.

mod level;
mod player;
mod textures;
mod weapons;

use bevy::asset::UnapprovedPathMode;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_kke::prelude::*;

const KEYS: &str = "WASD and mouse: move. Space: jump. C: crouch. Left button: shoot. Right button: grenade. \
                    B: steel ball. F: slice. P: pause. R: rewind. G: gizmos. Esc: free the mouse.";

/// The yard as it was before any damage.
#[derive(Resource)]
struct Start(Snapshot);

fn main() {
    let window = WindowPlugin { primary_window: Some(Window { title: KEYS.into(), ..default() }), ..default() };
    // A model that is named on the command line may be anywhere.
    let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(window).set(assets), KkePlugin::default(), KkeDebugPlugin))
        .add_plugins((level::plugin, player::plugin, weapons::plugin))
        .add_systems(Startup, (|| info!("{KEYS}"), toggle_gizmos))
        .add_systems(
            FixedLast,
            note_start.run_if(not(any_with_component::<Pending>).and_then(not(resource_exists::<Start>))),
        )
        .add_systems(Update, toggle_pause.run_if(input_just_pressed(KeyCode::KeyP)))
        .add_systems(Update, toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG)))
        .add_systems(Update, rewind.run_if(resource_exists::<Start>.and_then(input_just_pressed(KeyCode::KeyR))))
        .run();
}

fn note_start(physics: Res<Physics>, mut commands: Commands) {
    commands.insert_resource(Start(physics.snapshot()));
}

fn rewind(start: Res<Start>, thrown: Query<Entity, With<weapons::Thrown>>, mut commands: Commands) {
    thrown.iter().for_each(|entity| commands.entity(entity).despawn());
    let snapshot = start.0.clone();
    commands.queue(move |world: &mut World| snapshot.restore(world));
}

fn toggle_pause(mut physics: ResMut<Physics>) {
    if physics.is_paused() { physics.unpause() } else { physics.pause() }
}

fn toggle_gizmos(mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<PhysicsGizmos>().0.enabled ^= true;
}
