//! Meshes, shapes, trees and skeletons.

use super::values::{Aabb, BoneTransform, Lanes, MassProperties, Transform};
use glam::{Vec2, Vec3};
use std::sync::Arc;

crate::released! {
    asset struct TriMesh {
        1: positions: Vec<Vec3>, 2: triangles: Vec<[u32; 3]>, 3: normals: Vec<Vec3>, 4: uvs: Vec<Vec2>,
        5: tangents: Vec<[f32; 4]>, 6: colors: Vec<[f32; 4]>, 7: slots: Vec<u32>, 8: skinned: bool,
    }
    asset struct TetMesh { 1: positions: Vec<Vec3>, 2: tets: Vec<[u32; 4]> }

    asset enum Shape {
        0 => Sphere { 1: radius: f32 },
        1 => Capsule { 1: half_height: f32, 2: radius: f32 },
        2 => Cylinder { 1: half_height: f32, 2: radius: f32 },
        3 => Cuboid { 1: half_extents: Vec3 },
        4 => HalfSpace { 1: normal: Vec3 },
        5 => Hull(1: hull: Arc<Hull>),
        6 => Compound(1: compound: Arc<Compound>),
        7 => Surface(1: surface: Arc<Surface>),
    }
    struct Plane { normal: Vec3, offset: f32 }
    struct Edge { vertices: [u16; 2], faces: [u16; 2] }
    asset struct Hull {
        1: vertices: Vec<Vec3>, 2: planes: Vec<Plane>, 3: edges: Vec<Edge>, 4: loops: Vec<u16>,
        5: unit_mass: MassProperties, 6: bounds: Aabb,
    }
    asset struct Compound { 1: parts: Vec<(Transform, Shape)> }
    asset enum Surface {
        0 => Mesh { 1: positions: Vec<Vec3>, 2: triangles: Vec<[u32; 3]> },
        1 => HeightField { 1: heights: Vec<f32>, 2: columns: u32, 3: spacing: Vec2 },
    }

    struct BvhNode { min: [Lanes; 3], max: [Lanes; 3], children: [u32; 8], parent: u32, len: u8, is_leaf: bool }
    struct Bvh { nodes: Vec<BvhNode>, root: u32, places: Vec<u32>, len: u32 }

    asset struct Skeleton { 1: names: Vec<String>, 2: parents: Vec<Option<u32>>, 3: rest: Vec<BoneTransform> }
}
