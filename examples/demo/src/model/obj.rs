//! Reads Wavefront OBJ files and their MTL libraries.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use kke::glam::{Vec2, Vec3};

use super::{Model, Parsed, Part, read_beside, without_byte_order_mark};
use crate::mesh::Mesh;
use crate::surface::Surface;

pub(super) fn parse(bytes: &[u8], folder: &Path) -> Parsed<Model> {
    let warnings = RefCell::new(Vec::new());
    let load_library = |name: &Path| {
        let library = read_beside(folder, &name.to_string_lossy())
            .and_then(|bytes| tobj::load_mtl_buf(&mut text(&bytes).as_bytes()).map_err(|error| error.to_string()));
        Ok(library.unwrap_or_else(|cause| {
            warnings.borrow_mut().push(format!("materials are left out: {cause}"));
            Default::default()
        }))
    };
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (objects, materials) = tobj::load_obj_buf(&mut text(bytes).as_bytes(), &options, load_library)
        .map_err(|error| format!("not valid OBJ: {}", explain(error)))?;
    if objects.iter().all(|object| object.mesh.indices.is_empty()) && bytes.contains(&0) {
        return Err("not valid OBJ: it is not text".to_owned());
    }
    let mut model = Model { warnings: warnings.into_inner(), ..Model::default() };
    read_surfaces(&materials.unwrap_or_default(), folder, &mut model);
    for tobj::Model { mesh, name } in objects.into_iter().filter(|object| !object.mesh.indices.is_empty()) {
        let material = mesh.material_id.map_or_else(|| model.default_material(), |index| index as u32);
        model.add_part(Part { name, ..Part::default() }, convert(&mesh).with_material(material));
    }
    Ok(model)
}

/// Comments and names come in any encoding, and a backslash continues a line.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(without_byte_order_mark(bytes)).replace("\r\n", "\n").replace("\\\n", " ")
}

fn explain(error: tobj::LoadError) -> String {
    use tobj::LoadError::{FaceNormalOutOfBounds, FaceTexCoordOutOfBounds, FaceVertexOutOfBounds};
    match error {
        FaceVertexOutOfBounds | FaceTexCoordOutOfBounds | FaceNormalOutOfBounds => {
            "a face's index is out of range".into()
        }
        other => other.to_string(),
    }
}

/// OBJ indexes each attribute apart; here a vertex is one combination of the three.
fn convert(source: &tobj::Mesh) -> Mesh {
    let vector = |values: &[f32], index: u32| values.as_chunks().0.get(index as usize).copied().map(Vec3::from_array);
    let mut mesh = Mesh::default();
    let mut vertices = BTreeMap::new();
    let mut corners = Vec::with_capacity(source.indices.len());
    for (corner, &position) in source.indices.iter().enumerate() {
        let (normal, uv) = (source.normal_indices.get(corner), source.texcoord_indices.get(corner));
        corners.push(*vertices.entry((position, normal, uv)).or_insert_with(|| {
            mesh.positions.push(vector(&source.positions, position).unwrap_or(Vec3::NAN));
            mesh.colors.extend(vector(&source.vertex_color, position).map(|color| color.extend(1.0)));
            mesh.normals.extend(normal.and_then(|&index| vector(&source.normals, index)?.try_normalize()));
            let uv = uv.and_then(|&index| source.texcoords.as_chunks().0.get(index as usize));
            mesh.uvs.extend(uv.map(|&[u, v]| Vec2::new(u, 1.0 - v)));
            mesh.positions.len() as u32 - 1
        }));
    }
    let count = mesh.positions.len();
    drop_if_partial(&mut mesh.normals, count);
    drop_if_partial(&mut mesh.uvs, count);
    drop_if_partial(&mut mesh.colors, count);
    let mut arities = source.face_arities.iter().map(|&arity| arity as usize);
    let mut rest = corners.as_slice();
    while let Some((face, after)) = rest.split_at_checked(arities.next().unwrap_or(3)) {
        triangulate(&mesh.positions, face, &mut mesh.triangles);
        rest = after;
    }
    mesh
}

fn drop_if_partial<T>(attribute: &mut Vec<T>, vertex_count: usize) {
    if attribute.len() != vertex_count {
        attribute.clear();
    }
}

/// A fan where that folds nothing over, as other tools make it; ear clipping for the concave rest.
fn triangulate(positions: &[Vec3], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let area = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        (b - a).cross(c - a)
    };
    let fan = face.windows(2).skip(1).map(|edge| [face[0], edge[0], edge[1]]);
    let normal = fan.clone().map(area).sum::<Vec3>().normalize_or_zero();
    if normal == Vec3::ZERO || fan.clone().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return triangles.extend(fan);
    }
    let (u, v) = normal.any_orthonormal_pair();
    let flat = face.iter().map(|&index| [u, v].map(|axis| f64::from(axis.dot(positions[index as usize]))));
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    let ears = ears.as_chunks().0.iter().map(|ear| ear.map(|corner| face[corner]));
    triangles.extend(ears.map(|[a, b, c]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }));
}

fn read_surfaces(materials: &[tobj::Material], folder: &Path, model: &mut Model) {
    let mut textures = BTreeMap::new();
    for material in materials {
        let texture = material.diffuse_texture.as_deref().and_then(|map| {
            // Options such as `-s 1 1 1` come before the file's name.
            let name = if map.starts_with('-') { map.rsplit(' ').next().unwrap_or(map) } else { map };
            let load = || model.texture_or_warn(name, read_beside(folder, name)).map(Arc::new);
            textures.entry(name).or_insert_with(load).clone()
        });
        // Exporters leave any grey or black in Kd beside a map, and viewers ignore it.
        let color = if texture.is_some() { [1.0; 3] } else { material.diffuse.unwrap_or([0.6; 3]) };
        let opacity = material.dissolve.filter(|&opacity| opacity > 0.0).unwrap_or(1.0);
        model.surfaces.push(Surface { texture, ..Surface::plain(&material.name, color).with_opacity(opacity) });
    }
}
