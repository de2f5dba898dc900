//! glTF scenes and baked files, through Bevy's own loaders.

use crate::game::*;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_kke::prelude::*;
use kke::core::Stored;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A textured box of 1 x 0.5 x 1 m that stands on the origin, with a mirrored slab of glass on it.
const CHEST: &str = r#"{
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [
        {"name": "Body", "mesh": 0, "translation": [0, 0.25, 0], "scale": [1, 0.5, 1], "children": [1]},
        {"name": "Top", "mesh": 1, "translation": [0, 0.52, 0], "scale": [-1, 0.04, 1]}
    ],
    "meshes": [
        {"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "material": 1}]},
        {"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "material": 0}]}
    ],
    "materials": [{"name": "Glass"}, {"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "green.png"}],
    "buffers": [{"uri": "cube.bin", "byteLength": 1152}],
    "bufferViews": [{"buffer": 0, "byteLength": 1152, "byteStride": 32}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5]},
        {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 36, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 24, "componentType": 5126, "count": 36, "type": "VEC2"}
    ]
}"#;

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    let cube = Mesh::from(Cuboid::default()).with_duplicated_vertices();
    std::fs::write(folder.join("cube.bin"), cube.create_packed_vertex_buffer_data()).unwrap();
    std::fs::write(folder.join("wooden_chest.gltf"), CHEST).unwrap();
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let green = Image::new_fill(Extent3d::default(), TextureDimension::D2, &[20, 200, 20, 255], format, usage);
    green.try_into_dynamic().unwrap().save(folder.join("green.png")).unwrap();
    folder
}

fn scene(game: &Game, file: &str) -> WorldAssetRoot {
    WorldAssetRoot(game.world().resource::<AssetServer>().load(format!("{file}#Scene0")))
}

fn meshes_under(game: &Game, root: Entity) -> Vec<Entity> {
    let children = game.world().get::<Children>(root).map_or(Vec::new(), |children| children.to_vec());
    let own = game.has::<Mesh3d>(root).then_some(root);
    children.into_iter().flat_map(|child| meshes_under(game, child)).chain(own).collect()
}

fn material(game: &Game, mesh: Entity) -> &StandardMaterial {
    game.world().resource::<Assets<StandardMaterial>>().get(game.get::<MeshMaterial3d<StandardMaterial>>(mesh)).unwrap()
}

#[test]
fn instances_of_a_scene_share_a_bake_and_break_with_its_materials() {
    let mut game = Game::with_files(&folder("instances"));
    let chest = scene(&game, "wooden_chest.gltf");
    let [broken, whole] = [0.0, 3.0].map(|x| game.spawn((chest.clone(), Breakable::default(), at(x, 0.0, 0.0))));
    let level = game.spawn((chest, Collider::triangles_of_meshes(), at(9.0, 0.0, 0.0)));
    game.load();
    assert!(Arc::ptr_eq(&game.physics().baked(broken).unwrap(), &game.physics().baked(whole).unwrap()));
    assert_eq!(game.top(0.0, 0.0).kind, Some(Kind::Glass));
    assert_eq!(game.ray(vec3(-2.0, 0.2, 0.0), Dir3::X).unwrap().kind, Some(Kind::Wood));
    assert!(game.top(9.0, 0.0).entity == level && (game.top(9.0, 0.0).point.y - 0.52).abs() < 1e-4);

    game.shatter(broken);
    assert!(meshes_under(&game, broken).iter().all(|&mesh| !game.is_shown(mesh)));
    assert!(meshes_under(&game, whole).iter().all(|&mesh| game.is_shown(mesh)));
    let surfaces = game.surfaces(broken);
    let with = |test: &dyn Fn(Entity) -> bool| Vec::from_iter(surfaces.iter().copied().filter(|&it| test(it)));
    let textured = with(&|it| material(&game, it).base_color_texture.is_some());
    assert!(textured.len() > 5 && textured.iter().all(|&it| game.mesh_of(it).contains_attribute(Mesh::ATTRIBUTE_UV_0)));
    assert_near(game.bounds(&textured).1, Vec3::splat(0.5), 0.01);
    // The glass is mirrored, so its material culls front faces, and its triangles must face inwards as the model's do.
    let glass = with(&|it| material(&game, it).cull_mode == Some(bevy::render::render_resource::Face::Front));
    assert!(
        game.triangles(&glass)
            .iter()
            .filter(|it| it.iter().all(|at| at.y > 0.515))
            .all(|[a, b, c]| (b - a).cross(c - a).y < 0.0)
    );
    let is_green = |it| {
        let colors = game.mesh_of(it).attribute(Mesh::ATTRIBUTE_COLOR);
        matches!(colors, Some(VertexAttributeValues::Float32x4(colors)) if colors[0][1] > 3.0 * colors[0][0])
    };
    assert!(!glass.is_empty() && with(&is_green).len() > 5);

    let piece = game.pieces(broken)[0];
    for (visibility, is_visible) in [(Visibility::Hidden, false), (Visibility::Inherited, true)] {
        game.edit(broken).insert(visibility);
        game.steps(2);
        assert_eq!(game.get::<InheritedVisibility>(piece).get(), is_visible);
    }
}

#[test]
fn a_baked_file_stands_in_for_the_bake_with_or_without_its_scene() {
    let folder = folder("baked");
    let mut game = Game::with_files(&folder);
    let chest = scene(&game, "wooden_chest.gltf");
    let original = game.spawn((chest.clone(), Breakable::default()));
    game.load();
    let bake = game.physics().baked(original).unwrap();
    std::fs::write(folder.join("chest.kke"), bake.save().unwrap()).unwrap();

    let (file, paint) = (game.world().resource::<AssetServer>().load("chest.kke"), game.material(Color::BLACK));
    let dressed = game.spawn((chest, Breakable::baked(file.clone()), at(3.0, 0.0, 0.0)));
    let bare = game.spawn((Breakable::baked(file).with_materials(vec![paint.0.clone(); 2]), at(6.0, 0.0, 0.0)));
    game.load();
    assert_eq!(game.physics().baked(dressed).unwrap().id(), bake.id());
    assert_near(game.bounds(&game.surfaces(bare)).1, vec3(6.5, 0.52, 0.5), 0.01);
    assert!(game.surfaces(bare).iter().all(|&it| game.get::<MeshMaterial3d<_>>(it) == paint));
    let textured = [original, dressed].map(|prop| {
        game.shatter(prop);
        game.surfaces(prop).into_iter().filter(|&it| material(&game, it).base_color_texture.is_some()).count()
    });
    assert!(textured[0] > 5 && textured[0] == textured[1]);
}

#[test]
fn files_that_do_not_load_are_refused_and_hold_nothing_up() {
    let folder = folder("failing");
    std::fs::write(folder.join("junk.kke"), "junk, but long enough to be a header").unwrap();
    std::fs::write(folder.join("junk.gltf"), "{").unwrap();
    std::fs::write(folder.join("bare.gltf"), CHEST.replace("green.png", "gone.png")).unwrap();
    let mut game = Game::with_files(&folder);
    let server = game.world().resource::<AssetServer>().clone();
    let cases = [
        (game.spawn((scene(&game, "gone.glb"), Breakable::default())), "gone.glb"),
        (game.spawn((scene(&game, "junk.gltf"), Collider::triangles_of_meshes())), "junk.gltf"),
        (game.spawn((Mesh3d(server.load("wooden_chest.gltf#Mesh9/Primitive0")), Breakable::default())), "Mesh9"),
        (game.spawn(Breakable::baked(server.load("junk.kke"))), "kke"),
    ];
    let untextured = game.spawn((scene(&game, "bare.gltf"), Breakable::default()));
    game.load();
    let refusals = game.heard::<Refused>();
    assert_eq!(refusals.len(), cases.len());
    for (entity, cause) in cases {
        assert!(refusals.iter().any(|it| it.entity == entity && it.error.to_string().contains(cause)), "{refusals:?}");
    }
    assert_eq!(game.top(0.0, 0.0).entity, untextured);
}

#[test]
fn a_prop_follows_its_scene_when_that_is_replaced() {
    let folder = folder("replaced");
    std::fs::write(folder.join("wide.gltf"), CHEST.replace("[1, 0.5, 1]", "[3, 0.5, 1]")).unwrap();
    let mut game = Game::with_files(&folder);
    let prop = game.spawn((scene(&game, "wooden_chest.gltf"), Breakable::default()));
    game.load();
    game.shatter(prop);
    let wide = scene(&game, "wide.gltf");
    game.edit(prop).insert(wide);
    game.until(|game| game.top(1.4, 0.0).entity == prop);
    assert!(game.pieces(prop).is_empty());
}

#[test]
fn each_instance_of_a_scene_with_physics_has_its_own_bodies_and_joint() {
    let mut scene = World::new();
    let hook = scene.spawn((RigidBody::Static, at(0.0, 4.0, 0.0))).id();
    let weight = scene.spawn((ball(), PhysicsMaterial::WOOD, at(0.0, 3.5, 0.0))).id();
    scene.spawn(Joint::rope(hook, weight, 2.0));

    let mut game = Game::with_files(Path::new("."));
    let scene = WorldAssetRoot(game.world_mut().add_asset(WorldAsset::new(scene)));
    [0.0, 5.0].into_iter().for_each(|x| _ = game.spawn((scene.clone(), at(x, 0.0, 0.0))));
    game.run(1.5);
    for x in [0.0, 5.0] {
        assert_near(game.top(x, 0.0).point, vec3(x, 2.5, 0.0), 0.02);
    }
}
