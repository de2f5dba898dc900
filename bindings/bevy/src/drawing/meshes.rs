//! Making Bevy's meshes of kke's, one for each material slot.

use super::{Bent, Look, Skin};
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use kke::core::TriMesh;
use std::sync::{Arc, Weak};

/// The attributes that a slot's mesh gets. They are those of the model's own mesh, so that a piece is drawn by a
/// shader that has been compiled already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub has_uvs: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
    /// Whether its material culls front faces.
    pub is_flipped: bool,
}

impl Layout {
    pub const COLORS: Self = Self { has_uvs: false, has_tangents: false, has_colors: true, is_flipped: false };
    /// The colours are white, but for the dark of a bullet hole.
    pub const TEXTURED: Self = Self { has_uvs: true, has_tangents: true, has_colors: true, is_flipped: false };

    pub fn of(mesh: &TriMesh) -> Self {
        Self {
            has_uvs: !mesh.uvs().is_empty(),
            has_tangents: !mesh.tangents().is_empty(),
            has_colors: !mesh.colors().is_empty(),
            is_flipped: false,
        }
    }
}

pub(super) struct SlotMesh {
    pub slot: usize,
    pub handle: Handle<Mesh>,
    /// The number that each of its vertices has in kke's mesh.
    vertices: Vec<u32>,
}

/// Only the pieces that show these hold them, so they are freed with the last of those.
pub(super) struct SlotMeshes {
    pub slots: Vec<SlotMesh>,
    /// Held so that its address names no other mesh.
    source: Arc<TriMesh>,
}

impl SlotMeshes {
    pub fn new(skin: &Skin, assets: &mut Assets<Mesh>) -> Self {
        let (source, mut slots) = (&*skin.mesh, Vec::new());
        let mut by_slot = Vec::from_iter(0..source.triangles().len());
        by_slot.sort_by_key(|&triangle| source.slot(triangle));
        let mut renumbered = vec![u32::MAX; source.positions().len()];
        for triangles in by_slot.chunk_by(|&a, &b| source.slot(a) == source.slot(b)) {
            let slot = source.slot(triangles[0]) as usize;
            let layout = skin.looks.get(slot).map_or(Look::PLAIN.layout, |look| look.layout);
            let corners = if layout.is_flipped { [1, 0, 2] } else { [0, 1, 2] };
            let (mut vertices, mut indices) = (Vec::new(), Vec::with_capacity(3 * triangles.len()));
            for vertex in
                triangles.iter().flat_map(|&triangle| corners.map(|corner| source.triangles()[triangle][corner]))
            {
                if renumbered[vertex as usize] == u32::MAX {
                    renumbered[vertex as usize] = vertices.len() as u32;
                    vertices.push(vertex);
                }
                indices.push(renumbered[vertex as usize]);
            }
            vertices.iter().for_each(|&vertex| renumbered[vertex as usize] = u32::MAX);
            let mesh = with_vertices(source, &vertices, layout).with_inserted_indices(Indices::U32(indices));
            slots.push(SlotMesh { slot, handle: assets.add(mesh), vertices });
        }
        Self { slots, source: skin.mesh.clone() }
    }

    pub fn bend(&self, bent: &Bent, assets: &mut Assets<Mesh>) {
        for slot in self.slots.iter().filter(|_| bent.positions.len() == self.source.positions().len()) {
            if let Some(mut mesh) = assets.get_mut(&slot.handle) {
                set_shape(&mut mesh, &slot.vertices, &bent.positions, &bent.normals);
            }
        }
    }
}

fn pick<T: Copy, U: From<T>>(values: &[T], vertices: &[u32]) -> Vec<U> {
    vertices.iter().map(|&vertex| values[vertex as usize].into()).collect()
}

fn set_shape(mesh: &mut Mesh, vertices: &[u32], positions: &[kke::core::Vec3], normals: &[kke::core::Vec3]) {
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, pick::<_, [f32; 3]>(positions, vertices));
    if !normals.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, pick::<_, [f32; 3]>(normals, vertices));
    }
}

fn with_vertices(source: &TriMesh, vertices: &[u32], wanted: Layout) -> Mesh {
    let (mut mesh, present) =
        (Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default()), Layout::of(source));
    set_shape(&mut mesh, vertices, source.positions(), source.normals());
    if wanted.has_uvs && present.has_uvs {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, pick::<_, [f32; 2]>(source.uvs(), vertices));
    }
    if wanted.has_tangents && present.has_tangents {
        mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, pick::<_, [f32; 4]>(source.tangents(), vertices));
    }
    if wanted.has_colors && present.has_colors {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, pick::<_, [f32; 4]>(source.colors(), vertices));
    }
    mesh
}

/// Lets pieces that are copies of one chunk share their meshes, which Bevy then draws as instances.
#[derive(Resource, Default)]
pub(super) struct SharedMeshes {
    /// By the address of kke's mesh.
    meshes: HashMap<(usize, Vec<Layout>), Weak<SlotMeshes>>,
    /// The length at which the entries of freed meshes are next cleared out.
    limit: usize,
}

impl SharedMeshes {
    pub fn get(&mut self, skin: &Skin, assets: &mut Assets<Mesh>) -> Arc<SlotMeshes> {
        if self.meshes.len() >= self.limit {
            self.meshes.retain(|_, meshes| meshes.strong_count() > 0);
            self.limit = 2 * self.meshes.len() + 64;
        }
        let key = (Arc::as_ptr(&skin.mesh).addr(), skin.looks.iter().map(|look| look.layout).collect());
        let known = self.meshes.entry(key).or_default();
        known.upgrade().unwrap_or_else(|| {
            let made = Arc::new(SlotMeshes::new(skin, assets));
            *known = Arc::downgrade(&made);
            made
        })
    }
}
