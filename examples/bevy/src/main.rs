//! kke in a headless Bevy app: the world is a resource, and each piece is an entity.
//!
//! The two preludes share names, so kke's is used by a prefix. Vectors cross as arrays, which works whatever version
//! of glam each side has.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use kke::bridge::PiecePose;
use kke::prelude::{self as physics, PhysicsWorld as _};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

#[derive(Resource, Default, Deref, DerefMut)]
struct Physics(kke::World);

/// The entity of each piece, by the piece's index.
#[derive(Resource, Default, Deref, DerefMut)]
struct PieceEntities(HashMap<usize, Entity>);

/// With a renderer, this would be a `Mesh3d` made from the same positions, normals, UVs and triangles.
#[derive(Component)]
struct PieceMesh(Arc<physics::TriMesh>);

fn main() {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        // With no display to pace it, each update counts as a frame at 50 Hz.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .init_resource::<Physics>()
        .init_resource::<PieceEntities>()
        .add_systems(Startup, set_the_scene)
        .add_systems(FixedUpdate, (step, follow_events, follow_motion).chain());
    (0..200).for_each(|_| app.update());

    let mut query = app.world_mut().query::<(&PieceMesh, &Transform)>();
    let triangles: usize = query.iter(app.world()).map(|(mesh, _)| mesh.0.triangles().len()).sum();
    let (world, entities) = (app.world().resource::<Physics>(), app.world().resource::<PieceEntities>());
    println!("{} entities with {triangles} triangles", entities.len());

    assert!(entities.len() > 1 && entities.len() == world.pieces().count());
    for piece in world.pieces() {
        assert_eq!(app.world().get(entities[&piece.id().index()]), Some(&transform_of(&piece.pose())));
    }
}

fn set_the_scene(mut world: ResMut<Physics>) -> Result {
    use physics::{BakeOptions, BodyDef, Kind, Material, PropDef, Shape, TriMesh, bake};

    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y.to_array())))?;
    let block = bake(&TriMesh::cuboid([0.2, 0.5, 0.5])?, &BakeOptions::new(Kind::Stone))?;
    world.add_prop(&PropDef::new(block).with_transform([0.0, 0.5, 0.0]))?;
    let ball = BodyDef::new(Shape::sphere(0.12)).with_material(Material::STEEL);
    world.add_body(&ball.with_transform([-4.0, 0.8, 0.0]).with_velocity([20.0, 0.0, 0.0]))?;
    Ok(())
}

fn step(mut world: ResMut<Physics>, time: Res<Time>) -> Result {
    Ok(world.step(time.delta_secs())?)
}

fn follow_events(world: Res<Physics>, mut entities: ResMut<PieceEntities>, mut commands: Commands) {
    for event in world.events() {
        match *event {
            physics::Event::PieceAdded(id) | physics::Event::PieceReshaped(id) => {
                // A piece may come and go within one step.
                let Ok(piece) = world.piece(id) else { continue };
                let entity = *entities.entry(id.index()).or_insert_with(|| commands.spawn_empty().id());
                commands.entity(entity).insert((PieceMesh(piece.mesh().clone()), transform_of(&piece.pose())));
            }
            physics::Event::PieceRemoved(id) => {
                if let Some(entity) = entities.remove(&id.index()) {
                    commands.entity(entity).despawn();
                }
            }
            _ => {}
        }
    }
}

fn follow_motion(
    world: Res<Physics>,
    entities: Res<PieceEntities>,
    mut transforms: Query<&mut Transform>,
    mut poses: Local<Vec<PiecePose>>,
) -> Result {
    world.moved_poses(&mut poses);
    for pose in &*poses {
        *transforms.get_mut(entities[&(pose.piece as usize)])? = transform_of(pose);
    }
    Ok(())
}

fn transform_of(pose: &PiecePose) -> Transform {
    Transform::from_translation(pose.position.into()).with_rotation(Quat::from_array(pose.rotation))
}
