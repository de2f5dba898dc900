//! Reads glTF, GLB and OBJ files into one mesh and its surfaces.

mod accessor;
mod gltf_file;
mod gltf_scene;
mod obj;

use std::ops::Range;
use std::path::Path;

use kke::core::TriMesh;
use kke::glam::{Affine3A, Vec3};

pub use self::gltf_file::GltfFile;
use crate::error::{DemoError, Result};
use crate::mesh::Mesh;
use crate::surface::{Surface, Texture};

/// A value, or what is wrong with the file.
pub type Parsed<T> = std::result::Result<T, String>;

/// A model as the artist left it.
#[derive(Debug, Default)]
pub struct Model {
    /// The file's name up to its extensions.
    pub name: String,
    /// Every part, placed by its node. Skinned parts stay in their bind pose.
    pub mesh: Mesh,
    /// What the mesh's material ids refer to.
    pub surfaces: Vec<Surface>,
    /// The primitives or objects that make up the mesh.
    pub parts: Vec<Part>,
    /// Faults that did not stop the loading, such as a missing texture.
    pub warnings: Vec<String>,
    /// The document and its buffers, for reading skins and clips. `None` for an OBJ.
    pub gltf: Option<GltfFile>,
}

/// One glTF primitive or OBJ object. Its vertices keep the order that they have in the file.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// The name of its node or object.
    pub name: String,
    /// The index of its glTF node.
    pub node: usize,
    /// Its index among the primitives of that node's mesh.
    pub primitive: usize,
    /// Whether bones move it.
    pub skinned: bool,
    /// Its vertices in the model's mesh.
    pub vertices: Range<usize>,
    /// Its triangles in the model's mesh.
    pub triangles: Range<usize>,
}

impl Model {
    /// Reads a model, choosing the format by the extension in either case.
    pub fn load(path: &Path) -> Result<Self> {
        let unreadable = |cause: String| DemoError::read(path, cause);
        let bytes = std::fs::read(path).map_err(|error| DemoError::read(path, error))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut model = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gltf" | "glb") => GltfFile::parse(&bytes, folder).and_then(gltf_scene::flatten),
            Some("obj") => obj::parse(&bytes, folder),
            _ => Err("not a .gltf, .glb or .obj file".to_owned()),
        }
        .map_err(unreadable)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        model.name = stem.strip_suffix(".gltf").unwrap_or(&stem).to_owned();
        Ok(model)
    }

    /// [`load`](Self::load) for a command: prints the warnings, and scales the longest side to `size_m` if given.
    pub fn open(path: &Path, size_m: Option<f32>) -> Result<Self> {
        let mut model = Self::load(path)?;
        model.warnings.iter().for_each(|warning| eprintln!("kke-demo: warning: {warning}"));
        let longest = model.mesh.bounds().size().max_element();
        if let Some(size) = size_m.filter(|_| longest.is_normal() && longest > 0.0) {
            model.mesh = model.mesh.transformed(Affine3A::from_scale(Vec3::splat(size / longest)));
        }
        Ok(model)
    }

    /// Whether bones move any part.
    pub fn is_skinned(&self) -> bool {
        self.parts.iter().any(|part| part.skinned)
    }

    /// The mesh as the library takes it.
    pub fn tri_mesh(&self) -> Result<TriMesh> {
        Ok(self.mesh.to_tri_mesh().map_err(DemoError::refused)?.with_skinned(self.is_skinned()))
    }

    fn add_part(&mut self, part: Part, mesh: Mesh) {
        let (first_vertex, first_triangle) = (self.mesh.positions.len(), self.mesh.triangles.len());
        self.mesh.append(mesh);
        let (vertices, triangles) =
            (first_vertex..self.mesh.positions.len(), first_triangle..self.mesh.triangles.len());
        self.parts.push(Part { vertices, triangles, ..part });
    }

    /// The id of the surface for parts that name none.
    fn default_material(&mut self) -> u32 {
        const NAME: &str = "kke default";
        if self.surfaces.last().is_none_or(|surface| surface.name != NAME) {
            self.surfaces.push(Surface::plain(NAME, [0.6; 3]));
        }
        self.surfaces.len() as u32 - 1
    }

    /// Decodes a texture, or notes why the model goes without it.
    fn texture_or_warn(&mut self, name: &str, file: Parsed<Vec<u8>>) -> Option<Texture> {
        let texture = file.and_then(|bytes| Texture::decode(&bytes).map_err(|error| error.to_string()));
        texture.map_err(|cause| self.warnings.push(format!("texture {name} is left out: {cause}"))).ok()
    }
}

/// Reads a file that a model refers to. Tools on Windows write backslashes.
fn read_beside(folder: &Path, reference: &str) -> Parsed<Vec<u8>> {
    let path = folder.join(reference.replace('\\', "/"));
    std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))
}

fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
