//! What stands in the yard.

use crate::textures;
use bevy::ecs::system::SystemParam;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy_kke::prelude::*;
use std::f32::consts::FRAC_PI_2;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.6, 0.75, 0.92)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, (ground, wall, props, soft_things, sign, own_model).chain());
}

#[derive(SystemParam)]
pub struct Looks<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
}

pub type Look = (Mesh3d, MeshMaterial3d<StandardMaterial>);

impl Looks<'_> {
    pub fn plain(&mut self, mesh: impl Into<Mesh>, material: impl Into<StandardMaterial>) -> Look {
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(material)))
    }

    fn textured(&mut self, mesh: impl Into<Mesh>, texture: Image, perceptual_roughness: f32) -> Look {
        let base_color_texture = Some(self.images.add(texture));
        self.plain(mesh, StandardMaterial { base_color_texture, perceptual_roughness, ..default() })
    }
}

fn ground(mut commands: Commands, mut looks: Looks) {
    commands.spawn((
        DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 18.0, ..default() }.build(),
        Transform::from_xyz(-3.0, 6.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let earth = StandardMaterial { perceptual_roughness: 1.0, ..Color::srgb(0.42, 0.46, 0.36).into() };
    commands.spawn((looks.plain(Plane3d::new(Vec3::Y, Vec2::splat(200.0)), earth), Collider::half_space(Vec3::Y)));

    let step = looks.plain(Cuboid::from_length(1.0), Color::srgb(0.6, 0.6, 0.58));
    for height in [0.25, 0.5, 0.75, 1.0] {
        let place = Transform::from_xyz(-5.5, height / 2.0, 1.0 - 3.2 * height).with_scale(vec3(1.6, height, 0.8));
        commands.spawn((step.clone(), Collider::cuboid(1.0, 1.0, 1.0), place));
    }
}

/// Sections that are bonded into one structure, of which the lowest stand fast.
fn wall(mut commands: Commands, mut looks: Looks) {
    let section = looks.textured(Cuboid::new(1.0, 0.8, 0.2), textures::bricks(), 0.9);
    commands.spawn((JoinProps::default(), Transform::from_xyz(-2.5, 0.4, -2.5))).with_children(|wall| {
        for (column, row) in (0..6).flat_map(|column| (0..3).map(move |row| (column, row))) {
            let place = Transform::from_xyz(column as f32, 0.8 * row as f32, 0.0);
            wall.spawn((section.clone(), Breakable::new(Kind::Stone), place)).insert_if(RigidBody::Static, || row == 0);
        }
    });
}

fn props(mut commands: Commands, mut looks: Looks) {
    let crate_ = looks.textured(Cuboid::from_length(0.7), textures::planks(), 0.8);
    for place in [vec3(-1.9, 0.35, -0.6), vec3(-1.1, 0.35, -0.7), vec3(-1.5, 1.05, -0.65)] {
        commands.spawn((Name::new("crate"), crate_.clone(), Breakable::default(), Transform::from_translation(place)));
    }

    let paint = textures::stripes(Srgba::rgb(0.15, 0.35, 0.65), Srgba::rgb(0.85, 0.85, 0.8));
    let drum = looks.textured(Cylinder::new(0.3, 0.9), paint, 0.4);
    for place in [vec3(1.3, 0.45, -0.8), vec3(2.0, 0.45, -0.4)] {
        commands.spawn((
            Name::new("metal barrel"),
            drum.clone(),
            Breakable::default(),
            Transform::from_translation(place),
        ));
    }

    let plinth = Cuboid::new(0.4, 0.9, 0.4);
    let stone = looks.plain(plinth, Color::srgb(0.7, 0.68, 0.62));
    commands.spawn((stone, Breakable::new(Kind::Stone), Transform::from_xyz(0.0, 0.45, 0.0)));
    let glaze = textures::stripes(Srgba::rgb(0.9, 0.88, 0.8), Srgba::rgb(0.1, 0.3, 0.55));
    let vase = looks.textured(ConicalFrustum { radius_top: 0.19, radius_bottom: 0.12, height: 0.5 }, glaze, 0.2);
    commands.spawn((Name::new("vase"), vase, Breakable::default(), Transform::from_xyz(0.0, 1.15, 0.0)));

    let glass = StandardMaterial { perceptual_roughness: 0.05, ..Color::srgba(0.7, 0.9, 0.95, 0.35).into() };
    let clamp = Aabb3d::new(vec3(0.0, -0.8, 0.0), vec3(0.7, 0.03, 0.1));
    commands.spawn((
        looks.plain(Cuboid::new(1.2, 1.6, 0.008), glass),
        Breakable::new(Kind::Glass).with_anchor(clamp),
        Transform::from_xyz(3.4, 0.8, 0.2).with_rotation(Quat::from_rotation_y(-0.6)),
    ));
}

fn soft_things(mut commands: Commands, mut looks: Looks) {
    let jelly = StandardMaterial { perceptual_roughness: 0.15, ..Color::srgb(0.85, 0.15, 0.3).into() };
    let firm = PhysicsMaterial(PhysicsMaterial::JELLY.with_young(4e4));
    let cube = looks.plain(Cuboid::from_length(0.5), jelly);
    commands.spawn((cube, Deformable::new(firm).with_tets(Tets::Cells(27)), Transform::from_xyz(-2.6, 0.6, 1.0)));
}

/// A board that swings on a hinge, until it is torn off.
fn sign(mut commands: Commands, mut looks: Looks) {
    let (bar, iron) = (Cylinder::new(0.03, 1.0), Color::srgb(0.15, 0.15, 0.17));
    let along_x = Transform::from_xyz(0.5, 1.1, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let post = commands
        .spawn((RigidBody::Static, Transform::from_xyz(-4.0, 1.2, -1.0), Visibility::default()))
        .with_child((looks.plain(bar, iron), Collider::from(bar), Transform::from_scale(vec3(1.5, 2.4, 1.5))))
        .with_child((looks.plain(bar, iron), Collider::from(bar), along_x))
        .id();
    let board = looks.textured(Cuboid::new(0.7, 0.45, 0.03), textures::planks(), 0.8);
    let board = commands.spawn((board, Breakable::new(Kind::Wood), Transform::from_xyz(-3.45, 2.03, -1.0))).id();
    commands.spawn(Joint::hinge(post, board, Vec3::X).with_anchor(vec3(-3.45, 2.3, -1.0)).with_break_force(4e3));
}

fn own_model(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    if let Some(path) = std::env::args_os().nth(1) {
        let scene = assets.load(GltfAssetLabel::Scene(0).from_asset(std::path::absolute(path)?));
        commands.spawn((WorldAssetRoot(scene), Breakable::default(), Transform::from_xyz(0.0, 0.0, 1.8)));
    }
    Ok(())
}
