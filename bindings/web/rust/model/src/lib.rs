//! The WebAssembly behind `kke/model`.

#[macro_use]
#[allow(dead_code, unused_imports, unused_macros, reason = "this module has one call, and needs little of it")]
#[path = "../../boundary/mod.rs"]
mod boundary;

use boundary::{Code, Error, Flat};
use kke_core::glam::Mat4;
use kke_model::{Animation, Channel, Image, Interpolation, Material, Mesh, Model, Node, Part, Property, Skin};
use std::collections::BTreeMap;

calls!(
    fn read_model(path: String, bytes: Flat<Vec<u8>>, files: Vec<(String, Flat<Vec<u8>>)>) {
        let files: BTreeMap<_, _> = files.into_iter().map(|(path, Flat(bytes))| (path, bytes)).collect();
        Model::read(&path, &bytes.0, &files).map_err(|error| Error::new(Code::Model, &error))?
    }
);

words!(Property: Translation, Rotation, Scale);
words!(Interpolation: Step, Linear, CubicSpline);

writes! {
    Model: |model| object!(
        ..model => name, parts, materials, images, nodes, skins, animations, warnings;
        mesh: model.mesh(),
    ),
    Mesh: |mesh| object!(
        positions: Flat(&mesh.positions[..]),
        indices: Flat(&mesh.triangles[..]),
        normals: Flat::unless_empty(&mesh.normals),
        uvs: Flat::unless_empty(&mesh.uvs),
        tangents: Flat::unless_empty(&mesh.tangents),
        colors: Flat::unless_empty(&mesh.colors),
        slots: Flat::unless_empty(&mesh.materials),
    ),
    Part: |part| object!(..part => name, material, vertices, triangles, node; skin: part.skin.map(|_| Skinning(part))),
    Skinning<'_>: |skinning| object!(
        index: skinning.0.skin,
        joints: Flat::from_iter(skinning.0.influences.iter().map(|influence| influence.joints)),
        weights: Flat::from_iter(skinning.0.influences.iter().map(|influence| influence.weights)),
    ),
    Material: |material| object!(
        ..material => name, texture, roughness;
        color: material.color.to_array(),
        metalness: material.metallic,
    ),
    Image: |image| object!(name: image.name, bytes: Flat(&image.bytes[..])),
    Node: |node| object!(
        ..node => name, parent;
        position: node.transform.translation,
        rotation: node.transform.rotation,
        scale: node.transform.scale,
    ),
    Skin: |skin| object!(
        joints: skin.joints,
        inverse_binds: Flat::from_iter(skin.inverse_binds.iter().map(|&bind| Mat4::from(bind).to_cols_array())),
    ),
    Animation: |animation| object!(..animation => name, channels),
    Channel: |channel| object!(
        ..channel => node, property, interpolation;
        times: Flat(&channel.times[..]),
        values: Flat(&channel.values[..]),
    ),
}

/// How bones move a part.
struct Skinning<'a>(&'a Part);
