//! A steel ball falls on a glTF model, which must be at assets/crate.glb.

use bevy::prelude::*;
use bevy_kke::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, KkePlugin::default())).add_systems(Startup, set_the_scene).run();
}

fn set_the_scene(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(1.0, 2.0, 4.0).looking_at(Vec3::Y * 0.4, Vec3::Y)));
    commands.spawn((DirectionalLight::default(), Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn(Collider::half_space(Vec3::Y));
    commands
        .spawn((WorldAssetRoot(assets.load("crate.glb#Scene0")), Breakable::default()))
        .observe(|broke: On<Broke>| info!("{} broke into {} pieces", broke.kind, broke.pieces.len()));
    commands.spawn((
        RigidBody::Dynamic,
        Collider::sphere(0.2),
        PhysicsMaterial::STEEL,
        Transform::from_xyz(0.0, 12.0, 0.0),
    ));
}
