//! From files to meshes and breakables. kke reads no model format, so this is where a game's own loader goes.

use kke::prelude::*;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

pub fn mesh(name: &str) -> Result<TriMesh, Box<dyn Error>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/game/models/{name}.obj"));
    let (models, _) = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS)?;
    let mesh = &models.first().ok_or("the file holds no model")?.mesh;
    Ok(TriMesh::new(mesh.positions.as_chunks().0.iter().copied(), mesh.indices.as_chunks().0.iter().copied())?)
}

/// The name says what the model is made of, and whether it is hollow.
pub fn breakable(name: &str) -> Result<Arc<Breakable>, Box<dyn Error>> {
    let options = BakeOptions::from_name(name).ok_or("the name is not that of a prop")?;
    Ok(Arc::new(bake(&mesh(name)?, &options)?))
}
