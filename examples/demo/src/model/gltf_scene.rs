//! Flattens a glTF scene into one mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::validation::Checked;
use gltf::material::AlphaMode;
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Document, Material, Node, Primitive};
use kke::glam::{Affine2, Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::{GltfFile, Model, Parsed, Part};
use crate::mesh::Mesh;
use crate::surface::{Surface, Texture};

/// Transmissive glass is drawn as a plain blend, this opaque at the least.
const LEAST_OPACITY: f32 = 0.3;

pub(super) fn flatten(file: GltfFile) -> Parsed<Model> {
    let mut model = Model::default();
    read_surfaces(&file, &mut model);
    let mut visited = vec![false; file.document.nodes().len()];
    let mut pending: Vec<_> = roots(&file.document).into_iter().rev().map(|node| (node, Affine3A::IDENTITY)).collect();
    while let Some((node, parent_to_world)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(format!("node {} has two parents or is its own ancestor", node.index()));
        }
        let to_world = parent_to_world * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        add_node(&file, &node, to_world, &mut model)?;
        pending.extend(node.children().collect::<Vec<_>>().into_iter().rev().map(|child| (child, to_world)));
    }
    Ok(Model { gltf: Some(file), ..model })
}

/// The nodes of the default scene, else of the first that has any, else all that have no parent.
fn roots(document: &Document) -> Vec<Node<'_>> {
    let mut scenes = document.default_scene().into_iter().chain(document.scenes());
    if let Some(scene) = scenes.find(|scene| scene.nodes().len() > 0) {
        return scene.nodes().collect();
    }
    let mut has_parent = vec![false; document.nodes().len()];
    document.nodes().flat_map(|node| node.children()).for_each(|child| has_parent[child.index()] = true);
    document.nodes().filter(|node| !has_parent[node.index()]).collect()
}

fn add_node(file: &GltfFile, node: &Node, to_world: Affine3A, model: &mut Model) -> Parsed<()> {
    let Some(source) = node.mesh() else { return Ok(()) };
    let skinned = node.skin().is_some();
    for primitive in source.primitives() {
        let attributes = &file.document.as_json().meshes[source.index()].primitives[primitive.index()].attributes;
        let accessor = |semantic| file.document.accessors().nth(attributes.get(&Checked::Valid(semantic))?.value());
        let mesh = read_primitive(file, &primitive, accessor)?;
        if mesh.triangles.is_empty() {
            continue;
        }
        let material = primitive.material().index().map_or_else(|| model.default_material(), |index| index as u32);
        // The standard has a skinned mesh ignore the transform of its node.
        let mesh = if skinned { mesh } else { mesh.transformed(to_world) };
        let name = node.name().or(source.name()).unwrap_or_default().to_owned();
        let part = Part { name, node: node.index(), primitive: primitive.index(), skinned, ..Part::default() };
        model.add_part(part, mesh.with_material(material));
    }
    Ok(())
}

fn read_primitive<'a>(
    file: &GltfFile,
    primitive: &Primitive,
    accessor: impl Fn(Semantic) -> Option<Accessor<'a>>,
) -> Parsed<Mesh> {
    let Some(positions) = accessor(Semantic::Positions) else { return Ok(Mesh::default()) };
    let count = positions.count();
    let positions = attribute(file, Some(positions), count, Vec3::from_array)?;
    let indices = match primitive.indices() {
        Some(indices) => file.integers::<1>(&indices)?.into_flattened(),
        None => (0..count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(format!("vertex index {index} is out of range: the primitive has {count} vertices"));
    }
    let (uv_set, uv_transform) = texture_mapping(&primitive.material());
    let uvs = accessor(Semantic::TexCoords(uv_set));
    let colors = accessor(Semantic::Colors(0));
    Ok(Mesh {
        normals: attribute(file, accessor(Semantic::Normals), count, |n| Vec3::from_array(n).normalize_or(Vec3::Y))?,
        uvs: attribute(file, uvs, count, |uv| uv_transform.transform_point2(Vec2::from_array(uv)))?,
        tangents: attribute(file, accessor(Semantic::Tangents), count, Vec4::from_array)?,
        colors: match colors.as_ref().map(|colors| colors.dimensions().multiplicity()) {
            Some(3) => attribute(file, colors, count, |rgb| Vec3::from_array(rgb).extend(1.0))?,
            _ => attribute(file, colors, count, Vec4::from_array)?,
        },
        ..Mesh::new(positions, assemble(primitive.mode(), &indices))
    })
}

fn attribute<const N: usize, T>(
    file: &GltfFile,
    accessor: Option<Accessor>,
    vertex_count: usize,
    convert: impl Fn([f32; N]) -> T,
) -> Parsed<Vec<T>> {
    match accessor {
        None => Ok(Vec::new()),
        Some(accessor) if accessor.count() == vertex_count => {
            Ok(file.floats(&accessor)?.into_iter().map(convert).collect())
        }
        Some(accessor) => Err(format!("accessor {} does not have one element for each vertex", accessor.index())),
    }
}

fn assemble(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    match mode {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => indices
            .windows(3)
            .enumerate()
            .map(|(n, window)| [window[0], window[1 + n % 2], window[2 - n % 2]])
            // Repeated indices only stitch strips together.
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect(),
        Mode::TriangleFan => indices.windows(3).map(|window| [indices[0], window[1], window[2]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}

/// The UV set of the base colour map, and its `KHR_texture_transform`.
fn texture_mapping(material: &Material) -> (u32, Affine2) {
    let Some(info) = material.pbr_metallic_roughness().base_color_texture() else { return (0, Affine2::IDENTITY) };
    let Some(transform) = info.extension_value("KHR_texture_transform") else {
        return (info.tex_coord(), Affine2::IDENTITY);
    };
    let pair = |key: &str| serde_json::from_value(transform[key].clone()).ok().map(Vec2::from_array);
    let angle = -transform["rotation"].as_f64().unwrap_or(0.0) as f32;
    let (scale, offset) = (pair("scale").unwrap_or(Vec2::ONE), pair("offset").unwrap_or(Vec2::ZERO));
    (info.tex_coord(), Affine2::from_scale_angle_translation(scale, angle, offset))
}

fn read_surfaces(file: &GltfFile, model: &mut Model) {
    let root = file.document.as_json();
    let mut textures: BTreeMap<usize, Option<Arc<Texture>>> = BTreeMap::new();
    for material in file.document.materials() {
        let pbr = material.pbr_metallic_roughness();
        let source = pbr.base_color_texture().map(|info| root.textures[info.texture().index()].source.value());
        let texture = source.and_then(|index| {
            let load = || {
                let image = root.images.get(index).ok_or("it has no PNG or JPEG image".to_owned());
                model.texture_or_warn(&index.to_string(), image.and_then(|image| file.image_file(image))).map(Arc::new)
            };
            textures.entry(index).or_insert_with(load).clone()
        });
        let color = Vec4::from_array(pbr.base_color_factor());
        model.surfaces.push(Surface {
            name: material.name().unwrap_or("unnamed").to_owned(),
            color: color.with_w(opacity(&material, color.w)),
            texture,
            roughness: pbr.roughness_factor(),
            // With a map, which we do not read, the factor is left at 1 whatever the thing is made of.
            metallic: if pbr.metallic_roughness_texture().is_some() { 0.0 } else { pbr.metallic_factor() },
        });
    }
}

fn opacity(material: &Material, alpha: f32) -> f32 {
    let transmission = material.extension_value("KHR_materials_transmission");
    let transmitted = transmission.and_then(|value| value["transmissionFactor"].as_f64()).unwrap_or(0.0) as f32;
    let blended = if material.alpha_mode() == AlphaMode::Blend { alpha } else { 1.0 };
    (blended * (1.0 - transmitted)).max(LEAST_OPACITY)
}
