//! Walking and looking.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_kke::prelude::*;

/// In m/s.
const WALK_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 4.5;
/// In radians for each pixel that the mouse moves, and for each second that an arrow key is held.
const MOUSE_TURN: f32 = 0.0025;
const KEY_TURN: f32 = 1.0;
/// How far the eyes are below the top of the head, in metres.
const BROW: f32 = 0.15;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (grab_mouse, look, walk).chain());
}

fn spawn(mut commands: Commands) {
    let eyes =
        Transform::from_xyz(0.0, Character::default().height - BROW, 0.0).with_rotation(Quat::from_rotation_x(-0.1));
    commands
        .spawn((Character::default(), Transform::from_xyz(0.0, 0.0, 5.0), Visibility::default()))
        .with_child((Camera3d::default(), eyes));
}

fn grab_mouse(
    mut cursor: Single<&mut CursorOptions>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    if buttons.just_pressed(MouseButton::Left) {
        (cursor.visible, cursor.grab_mode) = (false, CursorGrabMode::Locked);
    } else if keys.just_pressed(KeyCode::Escape) {
        (cursor.visible, cursor.grab_mode) = (true, CursorGrabMode::None);
    }
}

fn axis(keys: &ButtonInput<KeyCode>, less: KeyCode, more: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

fn look(
    player: Single<(&mut Transform, &Character, &CharacterState)>,
    mut eyes: Single<&mut Transform, (With<Camera3d>, Without<Character>)>,
    (mouse, cursor): (Res<AccumulatedMouseMotion>, Single<&CursorOptions>),
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
) {
    let arrows =
        vec2(axis(&keys, KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(&keys, KeyCode::ArrowUp, KeyCode::ArrowDown));
    let turn =
        arrows * KEY_TURN * time.delta_secs() + if cursor.visible { Vec2::ZERO } else { mouse.delta * MOUSE_TURN };
    let (mut body, character, state) = player.into_inner();
    body.rotate_y(-turn.x);
    eyes.rotation = Quat::from_rotation_x((eyes.rotation.to_scaled_axis().x - turn.y).clamp(-1.5, 1.5));
    let height = if state.is_crouching { character.crouch_height } else { character.height };
    eyes.translation.y.smooth_nudge(&(height - BROW), 12.0, time.delta_secs());
}

fn walk(player: Single<(&Transform, &CharacterState, &mut CharacterInput)>, keys: Res<ButtonInput<KeyCode>>) {
    let (body, state, mut input) = player.into_inner();
    let way = vec3(axis(&keys, KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(&keys, KeyCode::KeyW, KeyCode::KeyS));
    input.velocity = body.rotation * way.normalize_or_zero() * WALK_SPEED;
    input.crouch = keys.pressed(KeyCode::KeyC);
    if keys.just_pressed(KeyCode::Space) && state.ground.is_some() {
        input.launch = Vec3::Y * JUMP_SPEED;
    }
}
