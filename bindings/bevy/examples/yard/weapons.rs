//! A rifle, a blade, grenades and steel balls.

use crate::level::{Look, Looks};
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_kke::prelude::*;

/// In joules.
const RIFLE: f32 = 3000.0;
/// In kg of TNT.
const GRENADE: f32 = 1.5;
/// In seconds.
const FUSE: f32 = 1.2;
const FLASH: f32 = 0.2;

/// Where things are thrown from, as the eyes see it.
const HAND: Vec3 = vec3(0.0, -0.25, -0.6);

/// Marks what the player has thrown.
#[derive(Component)]
pub struct Thrown;

#[derive(Component)]
struct Fuse(Timer);

#[derive(Component)]
struct Flash(Timer);

/// A dark ball of radius 1.
#[derive(Resource)]
struct Ball(Look);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands, mut looks: Looks| {
        commands.insert_resource(Ball(looks.plain(Sphere::new(1.0), Color::srgb(0.12, 0.13, 0.12))));
    })
    .add_systems(
        Update,
        (
            shoot.run_if(input_just_pressed(MouseButton::Left)),
            slice.run_if(input_just_pressed(KeyCode::KeyF)),
            throw,
            fade_flashes,
        ),
    )
    .add_systems(PostUpdate, draw_sight.after(TransformSystems::Propagate))
    .add_systems(FixedUpdate, explode.run_if(|physics: Res<Physics>| !physics.is_paused()));
}

fn shoot(mut physics: ResMut<Physics>, eyes: Single<(&GlobalTransform, &ChildOf), With<Camera3d>>) -> Result {
    let (eyes, player) = *eyes;
    let filter = SpatialFilter::excluding([player.parent()]);
    let mut shot = Some((Ray3d::new(eyes.translation(), eyes.forward()), Damage::new(eyes.forward(), RIFLE)));
    while let Some((ray, bullet)) = shot
        && let Some(hit) = physics.cast_ray(ray, 200.0, &filter)
    {
        shot = physics.strike(&hit, bullet)?.onward;
    }
    Ok(())
}

/// Cuts the piece under the sight in two, at a slant.
fn slice(mut physics: ResMut<Physics>, eyes: Single<(&GlobalTransform, &ChildOf), With<Camera3d>>) -> Result {
    let (eyes, player) = *eyes;
    let hit = physics.cast_ray(
        Ray3d::new(eyes.translation(), eyes.forward()),
        200.0,
        &SpatialFilter::excluding([player.parent()]),
    );
    if let Some(hit) = hit.filter(|hit| physics.piece(hit.entity).is_ok()) {
        physics.cut(hit.entity, &Blade::plane(hit.point, *eyes.up() + *eyes.right()).with_speed(1.0))?;
    }
    Ok(())
}

fn throw(
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    eyes: Single<&GlobalTransform, With<Camera3d>>,
    ball: Res<Ball>,
    mut commands: Commands,
) {
    let thrown = |radius: f32, speed: f32| {
        let place = Transform::from_translation(eyes.transform_point(HAND)).with_scale(Vec3::splat(radius));
        (
            Thrown,
            ball.0.clone(),
            place,
            RigidBody::Dynamic,
            Collider::sphere(1.0),
            LinearVelocity(eyes.forward() * speed),
        )
    };
    if buttons.just_pressed(MouseButton::Right) {
        let fuse = Fuse(Timer::from_seconds(FUSE, TimerMode::Once));
        commands.spawn((thrown(0.05, 8.0), Mass(0.5), RollingResistance(0.5), fuse));
    }
    if keys.just_pressed(KeyCode::KeyB) {
        commands.spawn((thrown(0.12, 25.0), PhysicsMaterial::STEEL));
    }
}

fn explode(
    mut grenades: Query<(Entity, &Transform, &mut Fuse)>,
    mut physics: ResMut<Physics>,
    time: Res<Time>,
    mut commands: Commands,
) -> Result {
    for (grenade, place, mut fuse) in &mut grenades {
        if fuse.0.tick(time.delta()).just_finished() {
            physics.detonate(place.translation, GRENADE)?;
            commands.entity(grenade).despawn();
            let light = PointLight { color: Color::srgb(1.0, 0.7, 0.35), intensity: 0.0, ..default() };
            let flash = Flash(Timer::from_seconds(FLASH, TimerMode::Once));
            commands.spawn((light, flash, Transform::from_translation(place.translation + Vec3::Y * 0.4)));
        }
    }
    Ok(())
}

fn fade_flashes(mut flashes: Query<(Entity, &mut Flash, &mut PointLight)>, time: Res<Time>, mut commands: Commands) {
    for (entity, mut flash, mut light) in &mut flashes {
        light.intensity = 4e6 * flash.0.tick(time.delta()).fraction_remaining();
        if flash.0.is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn draw_sight(eyes: Single<&GlobalTransform, With<Camera3d>>, mut gizmos: Gizmos) {
    gizmos.circle(Isometry3d::new(eyes.translation() + eyes.forward() * 0.2, eyes.rotation()), 0.001, Color::WHITE);
}
