use base64::Engine;
use kke::glam::{Vec2, Vec3};
use kke_demo::model::Model;
use serde_json::{Value, json};

use crate::support::{Folder, areas, assets, red_png};

/// A unit square facing +Z: four positions, six indices, and one sparse position.
fn buffer() -> Vec<u8> {
    let positions: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let indices: [u16; 6] = [0, 1, 3, 2, 0, 3];
    let replacement: [f32; 3] = [5., 0., 0.];
    [bytemuck::bytes_of(&positions), bytemuck::bytes_of(&indices), bytemuck::bytes_of(&replacement)].concat()
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// The square as a glTF file, after `edit`.
fn square(edit: impl FnOnce(&mut Value)) -> String {
    let mut document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "name": "square" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48, "byteStride": 12 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 12 },
            { "buffer": 0, "byteOffset": 60, "byteLength": 12 },
        ],
        "buffers": [{ "byteLength": 72, "uri": data_uri(&buffer()) }],
    });
    edit(&mut document);
    document.to_string()
}

fn primitive(document: &mut Value) -> &mut Value {
    &mut document["meshes"][0]["primitives"][0]
}

fn add_texture(document: &mut Value, uri: &str) {
    document["images"] = json!([{ "uri": uri }]);
    document["textures"] = json!([{ "source": 0 }]);
    document["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    primitive(document)["material"] = 0.into();
    primitive(document)["attributes"]["TEXCOORD_0"] = 2.into();
}

#[track_caller]
fn assert_is_the_square(model: &Model) {
    assert_eq!(areas(&model.mesh), [Vec3::Z / 2.0; 2]);
}

#[test]
fn embedded_buffers_and_textures() {
    let model = Folder::new("embedded").load("a.gltf", square(|file| add_texture(file, &data_uri(&red_png()))));
    assert_is_the_square(&model);
    assert_eq!(model.mesh.uvs[3], Vec2::ONE);
    assert_eq!(model.surfaces[0].texture.as_ref().unwrap().pixels()[(0, 0)].0, [255, 0, 0, 255]);
    assert!(!model.is_skinned());
}

#[test]
fn outside_files_with_spaces_non_ascii_and_upper_case() {
    let folder = Folder::new("outside");
    folder.write("mödel dir/größe 1.bin", buffer());
    folder.write("mödel dir/100% 赤.png", red_png());
    let file = square(|file| {
        file["buffers"][0]["uri"] = "gr%C3%B6%C3%9Fe%201.bin".into();
        add_texture(file, "100% 赤.png");
    });
    let model = folder.load("mödel dir/Old Crate.GLTF", format!("\u{feff}{file}"));
    assert_is_the_square(&model);
    assert_eq!((model.name.as_str(), model.warnings.len()), ("Old Crate", 0));
    assert!(model.surfaces[0].texture.is_some());
}

#[test]
fn a_missing_texture_is_a_warning() {
    let model = Folder::new("no-texture").load("a.gltf", square(|file| add_texture(file, "gone.png")));
    assert_is_the_square(&model);
    assert!(model.warnings[0].contains("gone.png"));
}

#[test]
fn strips_fans_and_no_indices() {
    let folder = Folder::new("modes");
    let strip = square(|file| *primitive(file) = json!({ "attributes": { "POSITION": 0 }, "mode": 5 }));
    assert_is_the_square(&folder.load("strip.gltf", strip));
    let fan = square(|file| {
        file["accessors"][1]["count"] = 4.into();
        primitive(file)["mode"] = 6.into();
    });
    assert_is_the_square(&folder.load("fan.gltf", fan));
    let unindexed = square(|file| *primitive(file) = json!({ "attributes": { "POSITION": 0 } }));
    assert_eq!(folder.load("unindexed.gltf", unindexed).mesh.triangles, [[0, 1, 2]]);
}

#[test]
fn sparse_accessors_replace_elements() {
    let indices = json!({ "bufferView": 1, "byteOffset": 2, "componentType": 5123 });
    let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": 2 } });
    let model = Folder::new("sparse").load("a.gltf", square(|file| file["accessors"][0]["sparse"] = sparse));
    assert_eq!(model.mesh.positions[..3], [Vec3::ZERO, Vec3::X * 5.0, Vec3::Y]);
}

#[test]
fn only_the_default_scene_is_read_and_a_mirror_faces_outwards() {
    let file = square(|file| {
        file["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }]);
        file["scene"] = 1.into();
        file["nodes"] =
            json!([{ "mesh": 0 }, { "children": [2], "translation": [0, 0, 7] }, { "mesh": 0, "scale": [-1, 1, 1] }]);
    });
    let model = Folder::new("scenes").load("a.gltf", file);
    assert_is_the_square(&model);
    assert_eq!(model.mesh.positions[1], Vec3::new(-1.0, 0.0, 7.0));
}

#[test]
fn each_fault_is_named() {
    type Edit = fn(&mut Value);
    let faults: [(&str, Edit); 9] = [
        ("Draco", |file| file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
        ("meshopt", |file| file["extensionsRequired"] = json!(["EXT_meshopt_compression"])),
        ("gone.bin", |file| file["buffers"][0]["uri"] = "gone.bin".into()),
        ("vertex index 3 is out of range", |file| file["accessors"][0]["count"] = 3.into()),
        ("accessor 0 runs past the end", |file| file["accessors"][0]["count"] = 5.into()),
        ("accessor 0 should have 3 components", |file| file["accessors"][0]["type"] = "VEC2".into()),
        ("accessor index 9", |file| primitive(file)["attributes"]["POSITION"] = 9.into()),
        ("nodes[0].mesh", |file| file["nodes"][0]["mesh"] = 4.into()),
        ("its own ancestor", |file| file["nodes"][0]["children"] = json!([0])),
    ];
    let folder = Folder::new("gltf-faults");
    for (cause, edit) in faults {
        let message = folder.fault("a.gltf", square(edit));
        assert!(message.contains(cause), "{message}");
    }
    assert!(folder.fault("a.glb", b"glTF\x02\0\0\0\xff\0\0\0").contains("truncated"));
    assert!(folder.fault("a.glb", "hello").contains("not glTF"));
    assert!(folder.fault("a.fbx", "").contains(".obj"));
}

#[test]
fn every_real_model_loads_with_the_listed_triangles() {
    let Some(assets) = assets() else { return };
    for list in ["props.tsv", "rigs.tsv"] {
        for row in std::fs::read_to_string(assets.join(list)).unwrap().lines().skip(1) {
            let columns: Vec<&str> = row.split('\t').collect();
            let model = Model::load(&assets.join(columns[0])).unwrap();
            assert_eq!(model.mesh.triangles.len().to_string(), columns[1], "{row}");
            assert_eq!(model.tri_mesh().unwrap().is_skinned(), list == "rigs.tsv" || row.contains("skinned"), "{row}");
            assert_eq!(model.warnings, [""; 0], "{row}");
        }
    }
}
