//! One view of every flat-faced convex shape: hulls, and prisms that are made on the stack.

use super::Plane;
use crate::simd::{LANES, Lanes};
use glam::Vec3;

/// Eight planes: the normals' x, y and z, and the offsets. Spare lanes repeat the last plane.
pub type PlaneBlock = [Lanes; 4];

/// Where two faces meet.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Edge {
    /// Its ends.
    pub vertices: [u16; 2],
    /// The faces on either side.
    pub faces: [u16; 2],
}

/// A convex polyhedron with its topology.
#[derive(Clone, Copy, Debug)]
pub struct Polytope<'a> {
    /// The corners.
    pub vertices: &'a [Vec3],
    /// The plane of each face.
    pub planes: &'a [Plane],
    /// The same planes, eight at a time.
    pub blocks: &'a [PlaneBlock],
    /// Each edge, once.
    pub edges: &'a [Edge],
    /// A point inside.
    pub center: Vec3,
    /// The corners of the faces. It begins with one offset into itself for each face, and one for the end of the last.
    pub(crate) loops: &'a [u16],
}

impl<'a> Polytope<'a> {
    /// The vertices of a face, anticlockwise from outside.
    #[inline]
    pub fn face(&self, face: usize) -> &'a [u16] {
        &self.loops[self.loops[face] as usize..self.loops[face + 1] as usize]
    }

    /// The ends of an edge.
    #[inline]
    pub fn ends(&self, edge: &Edge) -> [Vec3; 2] {
        [self.vertices[edge.vertices[0] as usize], self.vertices[edge.vertices[1] as usize]]
    }

    /// The vertex furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3) -> usize {
        let (mut best, mut reach) = (0, f32::MIN);
        for (index, vertex) in self.vertices.iter().enumerate() {
            let along = vertex.dot(direction);
            best = std::hint::select_unpredictable(along > reach, index, best);
            reach = if along > reach { along } else { reach };
        }
        best
    }

    /// Whether `point` lies strictly over the face, seen along its normal.
    #[inline]
    pub fn is_over_face(&self, face: usize, point: Vec3) -> bool {
        let (corners, normal) = (self.face(face), self.planes[face].normal);
        let mut from = self.vertices[corners[corners.len() - 1] as usize];
        corners.iter().all(|&corner| {
            let to = self.vertices[corner as usize];
            let start = std::mem::replace(&mut from, to);
            (to - start).cross(point - start).dot(normal) > 0.0
        })
    }
}

/// Block number `block` of `planes`.
#[inline(always)]
pub(crate) fn plane_block(planes: &[Plane], block: usize) -> PlaneBlock {
    let mut lanes = [Lanes::ZERO; 4];
    for lane in 0..LANES {
        let Plane { normal, offset } = planes[(block * LANES + lane).min(planes.len() - 1)];
        [lanes[0].0[lane], lanes[1].0[lane], lanes[2].0[lane], lanes[3].0[lane]] =
            [normal.x, normal.y, normal.z, offset];
    }
    lanes
}

/// A polygon of `SIDES` extruded along its normal. Face 0 is the top, 1 the bottom, and the sides follow.
#[derive(Clone, Debug)]
pub struct Prism<const SIDES: usize, const FACES: usize, const BLOCKS: usize> {
    rings: [[Vec3; SIDES]; 2],
    planes: [Plane; FACES],
    blocks: [PlaneBlock; BLOCKS],
    center: Vec3,
}

const MAX_SIDES: usize = 24;

impl<const SIDES: usize, const FACES: usize, const BLOCKS: usize> Prism<SIDES, FACES, BLOCKS> {
    const EDGES: [[Edge; 3]; SIDES] = {
        let mut edges = [[Edge { vertices: [0; 2], faces: [0; 2] }; 3]; SIDES];
        let (sides, mut side) = (SIDES as u16, 0);
        while side < sides {
            let next = (side + 1) % sides;
            edges[side as usize] = [
                Edge { vertices: [side, next], faces: [0, 2 + side] },
                Edge { vertices: [sides + side, sides + next], faces: [1, 2 + side] },
                Edge { vertices: [next, sides + next], faces: [2 + side, 2 + next] },
            ];
            side += 1;
        }
        edges
    };

    const LOOPS: [u16; 7 * MAX_SIDES + 3] = {
        let mut loops = [0; 7 * MAX_SIDES + 3];
        let (top, bottom, walls) = (FACES + 1, FACES + 1 + SIDES, FACES + 1 + 2 * SIDES);
        (loops[0], loops[1], loops[FACES]) = (top as u16, bottom as u16, (walls + 4 * SIDES) as u16);
        let mut side = 0;
        while side < SIDES {
            let (next, wall) = ((side + 1) % SIDES, walls + 4 * side);
            (loops[top + side], loops[bottom + side]) = (side as u16, (2 * SIDES - 1 - side) as u16);
            loops[2 + side] = wall as u16;
            (loops[wall], loops[wall + 1]) = (next as u16, side as u16);
            (loops[wall + 2], loops[wall + 3]) = ((SIDES + side) as u16, (SIDES + next) as u16);
            side += 1;
        }
        loops
    };

    /// `ring` runs anticlockwise about `up`, and `outwards` has the normal of the side that starts at each corner.
    #[inline]
    fn new(ring: [Vec3; SIDES], outwards: [Vec3; SIDES], up: Vec3, half_height: f32, center: Vec3) -> Self {
        let rings = [ring.map(|corner| corner + up * half_height), ring.map(|corner| corner - up * half_height)];
        let planes = std::array::from_fn(|face| match face {
            0 => Plane::through(rings[0][0], up),
            1 => Plane::through(rings[1][0], -up),
            _ => Plane::through(ring[face - 2], outwards[face - 2]),
        });
        Self { rings, blocks: std::array::from_fn(|block| plane_block(&planes, block)), planes, center }
    }

    /// The prism as any other polytope.
    #[inline]
    pub fn polytope(&self) -> Polytope<'_> {
        let (vertices, edges) = (self.rings.as_flattened(), Self::EDGES.as_flattened());
        Polytope {
            vertices,
            planes: &self.planes,
            blocks: &self.blocks,
            edges,
            center: self.center,
            loops: &Self::LOOPS,
        }
    }
}

impl Prism<3, 5, 1> {
    /// A triangle with its unit normal, as a prism of no height.
    #[inline]
    pub fn triangle(corners: [Vec3; 3], normal: Vec3) -> Self {
        let [a, b, c] = corners;
        let outwards = [b - a, c - b, a - c].map(|edge| edge.cross(normal).normalize_or_zero());
        Self::new(corners, outwards, normal, 0.0, (a + b + c) / 3.0)
    }
}

impl Prism<4, 6, 1> {
    /// A box around the origin. Its first vertex is `half`.
    #[inline]
    pub fn cuboid(half: Vec3) -> Self {
        let Vec3 { x, y, z } = half;
        let ring = |y: f32| [Vec3::new(x, y, z), Vec3::new(x, y, -z), Vec3::new(-x, y, -z), Vec3::new(-x, y, z)];
        let sides = [(Vec3::Y, y), (Vec3::NEG_Y, y), (Vec3::X, x), (Vec3::NEG_Z, z), (Vec3::NEG_X, x), (Vec3::Z, z)];
        let planes = sides.map(|(normal, offset)| Plane { normal, offset });
        Self { rings: [ring(y), ring(-y)], blocks: [plane_block(&planes, 0)], planes, center: Vec3::ZERO }
    }
}

impl Prism<MAX_SIDES, 26, 4> {
    /// The prism inside a cylinder about Y that has an edge towards `facing`.
    ///
    /// In that direction it reaches exactly as far as the cylinder does, so a cylinder rolls without a bump.
    pub fn cylinder(radius: f32, half_height: f32, facing: Vec3) -> Self {
        // The sine and cosine of half a side's angle, 7.5 degrees.
        const HALF_SIDE: (f32, f32) = (0.130_526_19, 0.991_444_9);
        let turn = |v: Vec3| v * HALF_SIDE.1 + Vec3::Y.cross(v) * HALF_SIDE.0;
        let level = facing.with_y(0.0);
        // If `facing` is along the axis, a fixed direction is used, so that an upright cylinder's contacts hold still.
        let mut spoke =
            if level.length_squared() > 1e-4 * facing.length_squared() { level.normalize() } else { Vec3::X };
        let (mut ring, mut outwards) = ([Vec3::ZERO; MAX_SIDES], [Vec3::ZERO; MAX_SIDES]);
        for side in 0..MAX_SIDES {
            (ring[side], outwards[side]) = (spoke * radius, turn(spoke));
            spoke = turn(outwards[side]);
        }
        Self::new(ring, outwards, Vec3::Y, half_height, Vec3::ZERO)
    }
}
