//! A checked glTF document together with its buffers.

use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json::validation::{Error as Fault, Validate};
use gltf::json::{self, Root};

use super::{Parsed, read_beside, without_byte_order_mark};

/// Extensions that hide the geometry from us, with the names that people know them by.
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

/// A glTF or GLB file in memory. Read its accessors with [`floats`](Self::floats) and [`integers`](Self::integers).
#[derive(Debug)]
pub struct GltfFile {
    /// Nodes, meshes, skins and animations. Every index in it is in range.
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
    folder: PathBuf,
}

impl GltfFile {
    pub(super) fn parse(bytes: &[u8], folder: &Path) -> Parsed<Self> {
        let (text, binary_chunk) = split_container(without_byte_order_mark(bytes))?;
        let outline: serde_json::Value = serde_json::from_slice(&text).map_err(|error| format!("not glTF: {error}"))?;
        refuse_compression(&outline)?;
        let root: Root = serde_json::from_value(outline).map_err(|error| format!("not valid glTF 2: {error}"))?;
        validate(&root)?;
        let buffers = root.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => read_uri(folder, uri),
            None => Ok(binary_chunk.clone()),
        });
        let buffers = buffers.collect::<Parsed<_>>()?;
        Ok(Self { document: gltf::Document::from_json_without_validation(root), buffers, folder: folder.to_owned() })
    }

    pub(super) fn view_bytes(&self, view: &gltf::buffer::View) -> Parsed<&[u8]> {
        let bytes = self.buffers[view.buffer().index()].get(view.offset()..).and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| format!("buffer view {} runs past the end of its buffer", view.index()))
    }

    pub(super) fn image_file(&self, image: &json::Image) -> Parsed<Vec<u8>> {
        match (image.buffer_view.and_then(|view| self.document.views().nth(view.value())), &image.uri) {
            (Some(view), _) => self.view_bytes(&view).map(<[u8]>::to_vec),
            (None, Some(uri)) => read_uri(&self.folder, uri),
            (None, None) => Err("it has no data".to_owned()),
        }
    }
}

/// The JSON text and the binary chunk, which only a GLB has.
fn split_container(bytes: &[u8]) -> Parsed<(Vec<u8>, Vec<u8>)> {
    const HEADERS: usize = 20;
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.to_vec(), Vec::new()));
    }
    let declared = bytes.get(8..12).map_or(0, bytemuck::pod_read_unaligned::<u32>).to_le() as usize;
    if !(HEADERS..=bytes.len()).contains(&declared) {
        return Err(format!("truncated GLB: it has {} bytes and its header says {declared}", bytes.len()));
    }
    let glb = gltf::Glb::from_slice(&bytes[..declared]).map_err(|error| format!("broken GLB: {error}"))?;
    Ok((glb.json.into_owned(), glb.bin.unwrap_or_default().into_owned()))
}

fn refuse_compression(outline: &serde_json::Value) -> Parsed<()> {
    let required = outline["extensionsRequired"].as_array().map_or(&[][..], Vec::as_slice);
    match COMPRESSIONS.iter().find(|(extension, _)| required.iter().any(|name| name == extension)) {
        Some((extension, name)) => Err(format!("{name} compression ({extension}) is not read; export without it")),
        None => Ok(()),
    }
}

/// Checks what the `gltf` crate would otherwise panic on, and forgives what we do not need.
fn validate(root: &Root) -> Parsed<()> {
    // The crate's own check follows these indices before it tests them.
    let attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if let Some(accessor) = attributes.into_iter().find(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(format!("accessor index {accessor} is out of range"));
    }
    let mut first_fault = None;
    root.validate(root, json::Path::new, &mut |path, fault| {
        let path = path().to_string();
        let unused = path.contains(".attributes") || path.starts_with("textures") || path.starts_with("images");
        if !unused && fault != Fault::Unsupported {
            first_fault.get_or_insert(format!("not valid glTF 2: {path}: {fault}"));
        }
    });
    first_fault.map_or(Ok(()), Err)
}

fn read_uri(folder: &Path, uri: &str) -> Parsed<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("embedded data is not base64")?;
        return base64::prelude::BASE64_STANDARD.decode(encoded).map_err(|error| format!("embedded data: {error}"));
    }
    // The standard asks for percent-encoding, but some tools write the name as it is.
    let decoded = urlencoding::decode(uri).unwrap_or(uri.into());
    read_beside(folder, &decoded).or_else(|error| read_beside(folder, uri).map_err(|_| error))
}
