//! Props, and the entities and meshes of their pieces.

use crate::game::*;
use bevy::camera::visibility::RenderLayers;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy_kke::prelude::*;
use std::sync::Arc;

type Painted = MeshMaterial3d<StandardMaterial>;

#[test]
fn a_ball_breaks_a_block_into_entities_that_draw_all_of_it() {
    let mut game = Game::new();
    let block = game.block(0.0);
    game.run(0.2);
    assert!(game.is_shown(block) && game.pieces(block).is_empty());
    game.edit(block).observe(|broke: On<Broke>, drawn: Query<&Transform, With<PieceOf>>| {
        assert!(broke.pieces.iter().all(|&piece| drawn.contains(piece)));
    });
    let ball = game.spawn((
        RigidBody::Dynamic,
        Collider::sphere(0.15),
        PhysicsMaterial::STEEL,
        LinearVelocity(Vec3::X * 25.0),
        at(-2.0, 0.5, 0.0),
    ));
    game.run(0.3);

    let (first, surfaces) = (game.heard::<Broke>().remove(0), game.surfaces(block));
    assert!(first.entity == block && first.kind == Kind::Stone && first.pieces.len() > 1 && !game.is_shown(block));
    assert!((first.cause, first.instigator) == (Cause::Impact, Some(ball)) && first.direction.x > 0.9);
    assert_eq!(game.pieces(block).len(), game.physics().world().pieces().count());
    assert!((game.volume(&surfaces) - 0.512).abs() < 0.002);
    let (outer, cracks): (Vec<_>, Vec<_>) =
        surfaces.iter().partition(|&&it| game.get::<Painted>(it) == game.get(block));
    let area = game.triangles(&outer).iter().map(|&[a, b, c]| Triangle3d::new(a, b, c).area()).sum::<f32>();
    assert!((area - 6.0 * 0.64).abs() < 0.01);
    let attributes = |entity| Vec::from_iter(game.mesh_of(entity).attributes().map(|(attribute, _)| attribute.id));
    assert_eq!(attributes(outer[0]), attributes(block));
    let bevy::mesh::VertexAttributeValues::Float32x4(colors) =
        game.mesh_of(cracks[0]).attribute(Mesh::ATTRIBUTE_COLOR).unwrap()
    else {
        panic!()
    };
    assert!(colors.iter().all(|color| color[0] > 5.0 * color[1]));
}

#[test]
fn pieces_are_drawn_where_they_collide() {
    let mut game = Game::new();
    let block = game.block(3.0);
    game.shatter(block);
    game.physics_mut().blast(vec3(2.4, 0.3, 0.0), 3.0, 8.0).unwrap();
    game.run(0.5);
    game.physics_mut().pause();
    game.update();
    assert!(game.pieces(block).len() > 5);
    for piece in game.pieces(block) {
        let (real, drawn) =
            (game.physics().piece(piece).unwrap(), game.bounds(game.world().get::<Children>(piece).unwrap()));
        let corners = real.mesh().positions().iter().map(|&corner| real.transform().point(corner));
        assert_near(kke::core::Aabb::of_points(corners).max.to_array().into(), drawn.1, 1e-3);
        assert!(game.position(piece).cmpge(drawn.0).all() && game.position(piece).cmple(drawn.1).all());
    }
}

#[test]
fn instances_share_a_bake_and_the_meshes_of_their_chunks() {
    let mut game = Game::new();
    let mesh = game.mesh(Cuboid::from_length(0.8));
    let instance = |game: &mut Game, index: u8, scale: f32| {
        let place = at(3.0 * f32::from(index), 1.0, 0.0).with_rotation(Quat::from_rotation_y(index.into()));
        let look = (mesh.clone(), game.material(Color::WHITE), Name::new(format!("rock {index}")));
        let prop = game.spawn((look, Breakable::default(), place.with_scale(Vec3::splat(scale))));
        game.load();
        (prop, game.physics().world().prop(game.physics().prop(prop).unwrap()).unwrap().asset.clone())
    };
    let [first, second, large] = [(0, 1.0), (1, 1.0), (2, 2.0)].map(|(index, scale)| instance(&mut game, index, scale));
    assert!(Arc::ptr_eq(&first.1, &second.1) && first.1.kind() == Kind::Stone);
    assert!((large.1.bounds().size().x - 1.6).abs() < 1e-5);
    assert!(Arc::ptr_eq(&instance(&mut game, 4, -1.3).1, &first.1));
    game.shatter(first.0);
    let count = game.meshes().len();
    game.shatter(second.0);
    assert_eq!(game.meshes().len(), count);

    [first.0, second.0].into_iter().for_each(|prop| game.edit(prop).despawn());
    game.steps(3);
    assert!(Arc::ptr_eq(&instance(&mut game, 3, 1.0).1, &first.1));
}

#[test]
fn meshes_bodies_and_bakes_are_freed() {
    let mut game = Game::new();
    let block = game.block(0.0);
    let bake = Arc::downgrade(&game.physics().baked(block).unwrap().0);
    let piece = game.shatter(block)[0];
    let (meshes, bodies, own) =
        (game.meshes().len(), game.body_count(), game.world().get::<Children>(piece).unwrap().len());
    game.edit(piece).despawn();
    game.steps(2);
    assert_eq!((game.meshes().len(), game.body_count()), (meshes - own, bodies - 1));
    game.edit(block).despawn();
    game.steps(4);
    assert_eq!((game.meshes().len(), game.body_count(), game.all::<With<Transform>>().len()), (0, 1, 1));
    assert_eq!(bake.strong_count(), 0);
}

#[test]
fn a_prop_whose_pieces_are_all_despawned_is_lost_and_can_be_restored() {
    let mut game = Game::new();
    let block = game.block(2.0);
    game.shatter(block).into_iter().for_each(|piece| game.edit(piece).despawn());
    game.steps(2);
    assert!(game.heard::<PropLost>()[0].entity == block && !game.is_shown(block));
    game.physics_mut().restore_prop(block).unwrap();
    game.steps(2);
    assert!(game.is_shown(block) && game.pieces(block).is_empty() && game.top(2.0, 0.0).entity == block);
    assert!(game.shatter(block).len() > 1);
}

#[test]
fn removing_or_changing_the_component_shows_the_model_again() {
    let mut game = Game::new();
    let block = game.block(0.0);
    game.edit(block).insert(RenderLayers::layer(3));
    game.shatter(block);
    assert!(game.surfaces(block).iter().all(|&it| game.get::<RenderLayers>(it) == RenderLayers::layer(3)));
    game.edit(block).insert(Breakable::new(Kind::Wood));
    game.load();
    assert!(game.pieces(block).is_empty() && game.top(0.0, 0.0).kind == Some(Kind::Wood));
    game.shatter(block);
    game.edit(block).remove::<Breakable>();
    game.update();
    assert_eq!((game.get::<RenderLayers>(block), game.body_count()), (RenderLayers::layer(3), 1));
    assert!(game.all::<With<PieceOf>>().is_empty());
}

#[test]
fn a_prop_is_moved_pushed_shielded_and_regrouped_like_a_body() {
    let mut game = Game::new();
    let block = game.block(0.0);
    game.edit(block).insert((at(5.0, 3.0, 0.0), LinearVelocity(Vec3::Z), Invulnerable));
    game.run(0.5);
    assert_near(game.position(block), vec3(5.0, 1.8, 0.5), 0.1);
    game.physics_mut().detonate(vec3(5.0, 2.5, 0.5), 1.0).unwrap();
    game.run(1.0);
    assert!(game.heard::<Broke>().is_empty());

    let piece = game.shatter(block)[3];
    game.edit(piece).insert(at(-9.0, 2.0, 0.0));
    game.edit(block).insert(CollisionGroups::NONE);
    game.run(1.0);
    assert_near(game.position(piece).with_y(0.0), Vec3::X * -9.0, 0.5);
    assert!(game.position(piece).y < -2.0 && game.position(block).y < -2.0);
}

#[test]
fn a_dent_shows_in_the_mesh() {
    let mut game = Game::new();
    let mesh = game.mesh(Cylinder::new(0.3, 0.9));
    let drum =
        game.spawn((mesh, Name::new("metal barrel"), Breakable::default(), RigidBody::Static, at(0.0, 0.45, 0.0)));
    game.load();

    for side in [Dir3::X, Dir3::Z] {
        let hit = game.ray(Vec3::Y * 0.5 - side * 2.0, side).unwrap();
        let blow = Damage::new(side, 400.0).with_speed(10.0).with_radius(0.05);
        assert!(game.physics_mut().strike(&hit, blow).unwrap().gave);
        game.steps(3);
        let corners = game.triangles(&game.surfaces(drum)).concat();
        let of_wall = corners.iter().filter(|at| (at.y - 0.5).abs() < 0.1 && at.dot(*side) < -0.15);
        let depth = 0.3 - of_wall.map(|at| at.xz().length()).fold(0.3, f32::min);
        let dent = game.physics().piece(drum).unwrap().dent();
        assert!(depth > 0.01 && (depth / dent - 1.0).abs() < 0.3, "{depth} is drawn for {dent}");
    }

    assert!(game.pieces(drum).len() == 1 && !game.is_shown(drum));
    assert_eq!(game.meshes().len(), 1 + game.surfaces(drum).len());
}

#[test]
fn a_plank_bends_under_a_load_and_is_its_model_again_after() {
    let mut game = Game::empty();
    let (mesh, clamp) = (game.mesh(Cuboid::new(3.0, 0.04, 0.3)), Aabb3d::new(Vec3::X * -1.5, Vec3::splat(0.2)));
    let [plank, other] =
        [0.0, 5.0].map(|z| game.spawn((mesh.clone(), Breakable::new(Kind::Wood).with_anchor(clamp), at(0.0, 0.0, z))));
    game.load();
    let load = game.spawn((RigidBody::Dynamic, Collider::cuboid(0.2, 0.2, 0.2), Mass(15.0), at(1.2, 0.125, 0.0)));
    game.run(1.5);
    let tip = game.bounds(&game.surfaces(plank)).0.y;
    assert!(tip < -0.04 && (tip - game.top(1.48, 0.0).point.y + 0.04).abs() < 0.02, "{tip}");
    assert!(!game.is_shown(plank) && game.top(0.0, 0.0).owner == plank);
    game.edit(load).despawn();
    game.insert_resource(Gravity(Vec3::ZERO));
    game.run(6.0);
    assert!([plank, other].iter().all(|&it| game.is_shown(it) && game.pieces(it).is_empty()));
}

#[test]
fn debris_is_drawn_falls_shrinks_and_goes() {
    let mut game = Game::new();
    let budgets = kke::bridge::Budgets::new().with_debris_size(9.0).with_debris_lifetime(1.0);
    game.physics_mut().world_mut().set_budgets(budgets).unwrap();
    let block = game.block(0.0);
    game.get_mut::<Transform>(block).translation.y = 9.0;
    game.update();
    let pieces = game.shatter(block);
    assert!(
        pieces.iter().all(|&piece| game.has::<Debris>(piece))
            && (game.volume(&game.surfaces(block)) - 0.512).abs() < 0.005
    );
    game.run(0.75);
    assert!(game.position(pieces[0]).y < 7.0 && (game.get::<Transform>(pieces[0]).scale.x - 0.5).abs() < 0.1);
    game.run(0.5);
    assert!(game.pieces(block).is_empty() && game.meshes().len() == 1 && !game.is_shown(block));
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Tint(u8);

#[test]
fn pieces_take_an_interior_material_and_follow_their_models_components() {
    let mut game = Game::new();
    game.copy_to_pieces::<Tint>();
    let (block, interior, repainted) = (game.block(0.0), game.material(Color::BLACK), game.material(Color::WHITE));
    game.edit(block).insert((Breakable::new(Kind::Stone).with_interior(interior.0.clone()), Tint(1)));
    game.load();
    game.shatter(block);
    let (cracks, outer): (Vec<_>, Vec<_>) =
        game.surfaces(block).into_iter().partition(|&it| game.get::<Painted>(it) == interior);
    assert!(game.mesh_of(cracks[0]).contains_attribute(Mesh::ATTRIBUTE_UV_0) && game.get::<Tint>(outer[0]) == Tint(1));
    game.edit(block).insert((repainted.clone(), Tint(2)));
    game.update();
    assert!(outer.iter().all(|&it| game.get::<Painted>(it) == repainted && game.get::<Tint>(it) == Tint(2)));
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Toon {}

impl Material for Toon {}

#[test]
fn pieces_take_a_material_of_any_type() {
    let mut game = Game::new();
    game.init_asset::<Toon>().register_type::<MeshMaterial3d<Toon>>();
    let look = (game.mesh(Cuboid::default()), MeshMaterial3d(game.world_mut().add_asset::<Toon>(Toon {})));
    let block = game.spawn((look, Breakable::new(Kind::Stone), at(0.0, 0.5, 0.0)));
    game.load();
    game.shatter(block);
    let (outer, cracks): (Vec<_>, Vec<_>) =
        game.surfaces(block).into_iter().partition(|&it| game.has::<MeshMaterial3d<Toon>>(it));
    assert!(
        outer.len() > 5
            && !outer.iter().any(|&it| game.has::<Painted>(it))
            && cracks.iter().all(|&it| game.has::<Painted>(it))
    );
}

#[test]
fn rubble_stays_when_the_game_takes_away_the_model() {
    let mut game = Game::new();
    let block = game.block(0.0);
    let pieces = game.shatter(block);
    game.edit(block).remove::<Mesh3d>();
    game.steps(3);
    assert_eq!(game.pieces(block), pieces);
}

#[test]
fn a_shot_goes_through_one_door_and_into_the_next() {
    let mut game = Game::new();
    let mesh = game.mesh(Cuboid::new(0.04, 2.0, 0.9));
    let doors =
        [0.0, 2.0].map(|x| game.spawn((mesh.clone(), Breakable::new(Kind::Wood), RigidBody::Static, at(x, 1.0, 0.0))));
    game.load();
    let (mut shot, mut struck) =
        (Some((Ray3d::new(vec3(-5.0, 1.3, 0.1), Dir3::X), Damage::new(Dir3::X, 2000.0))), Vec::new());
    while let Some((ray, bullet)) = shot
        && let Some(hit) = game.ray(ray.origin, ray.direction)
    {
        shot = game.physics_mut().strike(&hit, bullet).unwrap().onward;
        struck.push(hit.owner);
    }
    assert_eq!(struck, doors);
}

#[test]
fn joined_props_stand_until_their_footing_goes() {
    let mut game = Game::empty();
    let (mesh, wall) = (game.mesh(Cuboid::new(1.0, 1.0, 0.3)), game.spawn(JoinProps::default()));
    let [foot, top] =
        [0.0, 1.0].map(|y| game.spawn((mesh.clone(), Breakable::new(Kind::Stone), at(0.2 * y, y, 0.0), ChildOf(wall))));
    game.edit(foot).insert(RigidBody::Static);
    game.load();
    game.run(0.5);
    assert_eq!(game.physics().piece(top).unwrap().state(), kke::bridge::PieceState::Held);
    game.edit(foot).despawn();
    game.run(1.0);
    assert!(game.position(top).y < -3.0 && !game.has::<JoinProps>(wall));
}
