//! Triangles, in and out.

use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Value};
use kke::core::{TriMesh, Vec2, Vec3, check};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

/// Other fields are allowed, so that a mesh may come from any loader as it is.
impl Read for TriMesh {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let Flat::<Vec<Vec3>>(positions) = fields.required("positions")?;
        let vertices = positions.len();
        let triangles = match fields.optional("indices")? {
            Some(Flat::<Vec<[u32; 3]>>(triangles)) => triangles,
            None if vertices.is_multiple_of(3) => {
                (0..vertices as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect()
            }
            None => return Err(Error::new(Code::Value, &"without indices, it needs three vertices for each triangle")),
        };
        let mut mesh = Self::new(positions, triangles)?;
        if let Some(Flat::<Vec<Vec3>>(normals)) = fields.optional("normals")? {
            mesh = mesh.with_normals(normals)?;
        }
        if let Some(Flat::<Vec<Vec2>>(uvs)) = fields.optional("uvs")? {
            mesh = mesh.with_uvs(uvs)?;
        }
        if let Some(Flat::<Vec<[f32; 4]>>(tangents)) = fields.optional("tangents")? {
            mesh = mesh.with_tangents(tangents)?;
        }
        if let Some(Flat::<Vec<f32>>(colors)) = fields.optional("colors")? {
            mesh = mesh.with_colors(rgba(&colors, vertices)?)?;
        }
        if let Some(Flat::<Vec<u32>>(slots)) = fields.optional("slots")? {
            mesh = mesh.with_slots(slots)?;
        }
        Ok(mesh)
    }
}

/// Colours that are given with or without an alpha.
fn rgba(numbers: &[f32], count: usize) -> Result<Vec<[f32; 4]>> {
    if numbers.len() == 3 * count {
        return Ok(numbers.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]).collect());
    }
    check::length("numbers of the colours", numbers.len(), 4 * count)?;
    Ok(numbers.as_chunks().0.to_vec())
}

/// Positions, and a normal for each or none at all.
#[derive(Default)]
pub struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl Read for Vertices {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let (Flat(positions), Flat(normals)) =
            (fields.required("positions")?, fields.optional("normals")?.unwrap_or_default());
        Ok(Self { positions, normals })
    }
}

writes! {
    Vertices: |vertices| object!(positions: Flat(&vertices.positions[..]), normals: Flat(&vertices.normals[..])),
    TriMesh: |mesh| object!(
        positions: Flat(mesh.positions()),
        indices: Flat(mesh.triangles()),
        normals: Flat::unless_empty(mesh.normals()),
        uvs: Flat::unless_empty(mesh.uvs()),
        tangents: Flat::unless_empty(mesh.tangents()),
        colors: Flat::unless_empty(mesh.colors()),
        slots: Flat::unless_empty(mesh.slots()),
    ),
}

/// Numbers for meshes. An address alone would not do, since a later mesh may get that of one that is gone.
#[derive(Default)]
struct Keys {
    /// The `Weak` keeps the address taken while it is listed.
    by_address: BTreeMap<*const TriMesh, (u64, Weak<TriMesh>)>,
    last: u64,
    /// How many meshes were alive after those that are gone were last taken out.
    survivors: usize,
}

/// The same for as long as the mesh lives, and never that of another.
pub fn key_of(mesh: &Arc<TriMesh>) -> u64 {
    thread_local!(static KEYS: RefCell<Keys> = RefCell::default());
    KEYS.with_borrow_mut(|Keys { by_address, last, survivors }| {
        if by_address.len() > 2 * *survivors + 64 {
            by_address.retain(|_, (_, mesh)| mesh.strong_count() > 0);
            *survivors = by_address.len();
        }
        let new = || {
            *last += 1;
            (*last, Arc::downgrade(mesh))
        };
        by_address.entry(Arc::as_ptr(mesh)).or_insert_with(new).0
    })
}

calls!(
    fn cuboid_mesh(half_extents: Vec3) {
        TriMesh::cuboid(half_extents)?
    }
);
