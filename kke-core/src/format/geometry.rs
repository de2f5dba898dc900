//! Meshes, shapes and skeletons. Their trees and other tables are built again.

use super::v1;
use crate::codec::{Decode, Decoder, Encode, Encoder, Pack, Packer, Read, Unpacker, ensure, rows};
use crate::geometry::Edge;
use crate::shape::Source;
use crate::{
    BoneTransform, Compound, Hull, Plane, Shape, Skeleton, Stored, Surface, TetMesh, Transform, TriMesh, pack, record,
    schema,
};
use glam::{Vec2, Vec3};

impl Stored for Shape {
    const TAG: [u8; 4] = *b"SHAP";
    type Format1 = v1::Shape;
}

record!(TriMesh {
    1: positions, 2: triangles, 3: normals, 4: uvs, 5: tangents, 6: colors, 7: slots, 8: skinned
} where Self::validate);
record!(TetMesh { 1: positions, 2: tets } where Self::validate);

record!(enum Shape {
    0 => Sphere { 1: radius },
    1 => Capsule { 1: half_height, 2: radius },
    2 => Cylinder { 1: half_height, 2: radius },
    3 => Cuboid { 1: half_extents },
    4 => HalfSpace { 1: normal },
    5 => Hull(1: hull),
    6 => Compound(1: compound),
    7 => Surface(1: surface),
});

pack!(words Plane);
rows!(Plane, Edge, v1::Plane, v1::Edge);

impl Pack for Edge {
    fn pack(&self, out: &mut Packer) {
        out.put(&[self.vertices, self.faces]);
    }

    fn unpack(input: &mut Unpacker) -> Read<Self> {
        input.take().map(|[vertices, faces]: [_; 2]| Self { vertices, faces })
    }

    fn pack_all(items: &[Self], out: &mut Packer) {
        u16::pack_all(bytemuck::cast_slice(items), out);
    }

    fn unpack_all(count: usize, input: &mut Unpacker) -> Read<Vec<Self>> {
        u16::unpack_all(count.saturating_mul(4), input).map(|indices| bytemuck::cast_slice(&indices).to_vec())
    }
}

// The faces are kept, since a hull of the hull's own corners may merge them otherwise.
record!(Hull { 1: vertices, 2: planes, 3: edges, 4: loops, 5: unit_mass, 6: bounds; blocks } where Self::restore);

schema! {
    struct SavedCompound for compound: Compound {
        1: parts: Vec<(Transform, Shape)> => compound.parts();
    }
    restored by |SavedCompound { parts }| {
        ensure(!parts.iter().any(|(_, part)| matches!(part, Shape::Compound(_))), "a compound must be flat")?;
        Ok(Compound::new(parts)?)
    }
}

enum SavedSurface {
    Mesh { positions: Vec<Vec3>, triangles: Vec<[u32; 3]> },
    HeightField { heights: Vec<f32>, columns: usize, spacing: Vec2 },
}

record!(enum SavedSurface {
    0 => Mesh { 1: positions, 2: triangles },
    1 => HeightField { 1: heights, 2: columns, 3: spacing },
});

impl Encode for Surface {
    fn encode(&self, out: &mut Encoder) {
        let saved = match &self.source {
            Source::Mesh { positions, triangles, .. } => {
                SavedSurface::Mesh { positions: positions.clone(), triangles: triangles.clone() }
            }
            Source::Grid(grid) => SavedSurface::HeightField {
                heights: grid.heights.clone(),
                columns: grid.cells[0] as usize + 1,
                spacing: grid.spacing,
            },
        };
        saved.encode(out);
    }
}

impl Decode for Surface {
    fn decode(input: &mut Decoder) -> Read<Self> {
        Ok(match input.take()? {
            SavedSurface::Mesh { positions, triangles } => Self::from_mesh(&TriMesh::new(positions, triangles)?)?,
            SavedSurface::HeightField { heights, columns, spacing } => Self::height_field(&heights, columns, spacing)?,
        })
    }
}

schema! {
    struct SavedSkeleton for skeleton: Skeleton {
        1: names: Vec<String> => skeleton.names;
        2: parents: Vec<Option<usize>> => skeleton.parents;
        3: rest: Vec<BoneTransform> => skeleton.rest()[..];
    }
    restored by |SavedSkeleton { names, parents, rest }| {
        ensure(names.len() == parents.len() && names.len() == rest.len(), "each bone must have a parent and a place")?;
        Ok(Skeleton::new(names.into_iter().zip(parents).zip(rest).map(|((name, parent), rest)| (name, parent, rest)))?)
    }
}
