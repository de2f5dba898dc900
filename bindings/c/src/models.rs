//! Model files: glTF, GLB and OBJ. An engine that has a loader of its own needs none of this.

use crate::meshes::MeshId;
use crate::prelude::*;
use kke_model::Model;
use std::collections::BTreeMap;

/// A model as the artist left it.
#[object(Model)]
struct ModelId;

/// Reads a model from disk, with any file that it names. For one that you do not trust, use `kke_model_read`.
#[export]
fn kke_model_open(path: &str) -> Result<ModelId> {
    Ok(ModelId::create(Model::open(path)?))
}

/// A file that a model may refer to.
#[def]
struct ModelFile {
    /// With `/` between its parts.
    #[required]
    path: Text,
    #[required]
    bytes: Slice<u8>,
}

/// Reads a model from memory. The extension of `path` gives the format, and `files` has all else that it may see.
#[export]
fn kke_model_read(path: &str, bytes: &[u8], files: &Slice<ModelFile>) -> Result<ModelId> {
    let files = Vec::from_iter(files.values());
    let files = BTreeMap::from_iter(files.iter().map(|file| (file.path.cast(), &*file.bytes)));
    Ok(ModelId::create(Model::read(path, bytes, &files)?))
}

/// The whole scene as one mesh, as a new id to destroy. Each triangle's slot is the index of its material.
#[export]
fn kke_model_acquire_mesh(model: ModelId) -> Result<MeshId> {
    Ok(MeshId::create(model.read()?.tri_mesh()?.into()))
}

/// The file's name, without its folder and its extensions.
#[export]
fn kke_model_get_name(model: ModelId, name: &mut List<c_char>) -> Result {
    name.write(&model.read()?.name)
}

/// Faults that did not stop the reading, such as a missing texture, one on each line. Show them to the user.
#[export]
fn kke_model_get_warnings(model: ModelId, text: &mut List<c_char>) -> Result {
    text.write(&model.read()?.warnings.join("\n"))
}

/// A run of the mesh's triangles that has one material and one name.
#[record(kke_model::Part)]
struct ModelPart {
    #[apart]
    first_triangle: u32,
    #[apart]
    triangle_count: u32,
    /// The index of its material.
    material: u32,
    reserved: [u32; 5],
}

/// What the scene shows, in the order of the file.
#[export]
fn kke_model_get_parts(model: ModelId, parts: &mut List<ModelPart>) -> Result {
    parts.fill(model.read()?.parts.iter().map(|part| ModelPart {
        first_triangle: part.triangles.start.cast(),
        triangle_count: part.triangles.len().cast(),
        ..ModelPart::mirror(part)
    }))
}

/// The name of one part's node, object or group.
#[export]
fn kke_model_get_part_name(model: ModelId, part: u32, name: &mut List<c_char>) -> Result {
    name.write(&at("part", &model.read()?.parts, part)?.name)
}

/// What a file says of a surface.
#[record(kke_model::Material)]
struct ModelMaterial {
    /// Multiplies the texture and the vertex colours. The alpha is the opacity.
    #[apart]
    color: Vec4,
    /// The index of its base colour image, or -1.
    texture: i32,
    /// From 0 for a mirror to 1 for matt.
    roughness: f32,
    /// From 0 to 1.
    metallic: f32,
    reserved: [u32; 9],
}

/// The materials, in the order of the mesh's slots.
#[export]
fn kke_model_get_materials(model: ModelId, materials: &mut List<ModelMaterial>) -> Result {
    materials.fill(
        model.read()?.materials.iter().map(|material| ModelMaterial {
            color: material.color.to_array().cast(),
            ..ModelMaterial::mirror(material)
        }),
    )
}

/// The name of one material.
#[export]
fn kke_model_get_material_name(model: ModelId, material: u32, name: &mut List<c_char>) -> Result {
    name.write(&at("material", &model.read()?.materials, material)?.name)
}

/// The file of one image, for your own library to decode.
#[export]
fn kke_model_get_image(model: ModelId, image: u32, bytes: &mut List<u8>) -> Result {
    bytes.copy(&at("image", &model.read()?.images, image)?.bytes)
}

/// The path at which that image was found. A TGA file is known only by this.
#[export]
fn kke_model_get_image_name(model: ModelId, image: u32, name: &mut List<c_char>) -> Result {
    name.write(&at("image", &model.read()?.images, image)?.name)
}
