//! A breakable, its chunks and their bonds.

use crate::asset::{PlasticHistory, Substance};
use crate::geometry::{DVec3, Patch, Plane, eigen, rectangle};
use crate::{FractureModel, Kind, Pattern, PieceCollider};
use kke_core::{
    Aabb, AssetId, Compound, Hull, MassProperties, Mat3, Material, Shape, StateHash, TetMesh, Transform, TriMesh, Vec3,
    math,
};
use std::sync::Arc;

/// A chunk shorter than this share of its prop, or than this many metres, breaks no further.
const SMALLEST: [f64; 2] = [0.06, 0.02];

/// A prop that is ready to break.
#[derive(Clone, Debug, PartialEq)]
pub struct Breakable {
    pub(crate) id: AssetId,
    pub(crate) mesh: Arc<TriMesh>,
    pub(crate) collider: Shape,
    pub(crate) mass: MassProperties,
    pub(crate) bounds: Aabb,
    pub(crate) kind: Kind,
    pub(crate) chunks: Vec<Arc<Chunk>>,
    pub(crate) bonds: Vec<Bond>,
    pub(crate) tets: TetMesh,
    pub(crate) tet_fill: Vec<f32>,
    pub(crate) is_anchored: bool,
    pub(crate) up: Vec3,
    pub(crate) interior_slot: u32,
}

impl Breakable {
    /// Its persistent id. The bake works it out, and every file of the asset then holds it.
    pub fn id(&self) -> AssetId {
        self.id
    }

    /// The whole prop, to draw while it is intact.
    pub fn mesh(&self) -> &Arc<TriMesh> {
        &self.mesh
    }

    /// The whole prop, in as few hulls as follow its shape.
    pub fn collider(&self) -> &Shape {
        &self.collider
    }

    /// The sum over its chunks.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }

    /// The bounds of its mesh, in metres.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The kind it was baked as. A chunk may be of another.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its pieces, each in its place.
    pub fn chunks(&self) -> &[Arc<Chunk>] {
        &self.chunks
    }

    /// What holds the chunks together: one connected graph, with at most one bond per pair.
    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// Box cells fitted to the bounds, six consecutive tets each, wherever the prop has material.
    pub fn tets(&self) -> &TetMesh {
        &self.tets
    }

    /// The share of each tet that holds material: above 0, and at most 1.
    pub fn tet_fill(&self) -> &[f32] {
        &self.tet_fill
    }

    /// Whether it should be held at the foot: it is over 1 m and 2.5 times its footprint tall, or a post by name.
    pub fn is_anchored(&self) -> bool {
        self.is_anchored
    }

    /// The axis that points away from its foot.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// The material slot of crack faces: one past the model's own.
    pub fn interior_slot(&self) -> u32 {
        self.interior_slot
    }
}

/// One piece of a prop.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub(crate) mesh: Arc<TriMesh>,
    pub(crate) hulls: Vec<Arc<Hull>>,
    pub(crate) mass: MassProperties,
    pub(crate) volume: f32,
    pub(crate) bounds: Aabb,
    pub(crate) thickness: f32,
    pub(crate) is_plate: bool,
    pub(crate) cluster: u32,
    /// Whether no crack has been through it yet.
    pub(crate) is_whole: bool,
    pub(crate) substance: Arc<Substance>,
    /// For each vertex of the mesh, the point of the closed surface that it draws.
    pub(crate) point_of_vertex: Vec<u32>,
    /// The first triangle of each shell.
    pub(crate) shell_starts: Vec<u32>,
    /// The flat cracks around it, which its rough faces cross but the hulls of its pieces must not.
    pub(crate) crack_planes: Vec<Plane>,
    pub(crate) plastic: PlasticHistory,
    /// The middle of the last slot that was cut into it. A beam is weakest there.
    pub(crate) notch: Option<Plane>,
}

impl Chunk {
    /// Its closed surface, with crack faces in the interior slot.
    pub fn mesh(&self) -> &Arc<TriMesh> {
        &self.mesh
    }

    /// At least one hull. Those of different chunks overlap by at most a millimetre.
    pub fn hulls(&self) -> &[Arc<Hull>] {
        &self.hulls
    }

    /// What it collides as when it is loose, in the prop's space.
    pub fn collider(&self) -> Option<Shape> {
        let (rotation, shape) = match self.substance.piece_collider {
            PieceCollider::None => return None,
            PieceCollider::Hull => return shape_of(&self.hulls),
            PieceCollider::Sphere => {
                (kke_core::Quat::IDENTITY, Shape::sphere(libm::cbrtf(self.volume * 0.75 / std::f32::consts::PI)))
            }
            PieceCollider::Box => {
                let [(_, x), (_, y), _] = eigen(self.mass.inertia.as_dmat3());
                let axes = kke_core::glam::DMat3::from_cols(x, y, x.cross(y));
                let rotation = kke_core::glam::DQuat::from_mat3(&axes).as_quat();
                let gyration = math::rotate_tensor(math::conjugate(rotation), self.mass.inertia) / self.mass.mass;
                let diagonal = Vec3::new(gyration.x_axis.x, gyration.y_axis.y, gyration.z_axis.z);
                let squares = (1.5 * diagonal.element_sum() - 3.0 * diagonal).max(Vec3::splat(1e-10));
                (rotation, Shape::cuboid(squares.map(f32::sqrt)))
            }
        };
        Compound::new([(Transform::new(self.mass.center, rotation), shape)]).ok().map(Shape::from)
    }

    /// Its mass, centre and inertia.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }

    /// The volume of its material, in m³.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// The bounds of its mesh, in metres.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// What it is made of.
    pub fn kind(&self) -> Kind {
        self.substance.kind
    }

    /// Its physical values, with the toughness and any given mass applied.
    pub fn material(&self) -> &Material {
        &self.substance.material
    }

    /// The constants that decide when it breaks.
    pub fn fracture_model(&self) -> FractureModel {
        FractureModel::of(self.substance.kind, self.substance.pattern)
    }

    /// Whether it is brittle, and large enough to break further.
    pub fn can_recut(&self) -> bool {
        let length = f64::from(self.bounds.size().max_element());
        let is_large = self.is_whole || length > (SMALLEST[0] * self.substance.prop_size).max(SMALLEST[1]);
        self.substance.pattern != Pattern::Uncut && is_large
    }

    /// How it breaks further.
    pub fn pattern(&self) -> Pattern {
        self.substance.pattern
    }

    /// The unit direction of its grain, if it has one.
    pub fn grain(&self) -> Option<Vec3> {
        self.substance.pattern.has_grain().then(|| self.substance.axis.as_vec3())
    }

    /// The thickness of its wall, or its least extent, in metres.
    pub fn thickness(&self) -> f32 {
        self.thickness
    }

    /// Whether it is a wall or a sheet, at least four times as wide as it is thick.
    pub fn is_plate(&self) -> bool {
        self.is_plate
    }

    /// Chunks with the same number are bonded more strongly: a lump of stone, or a plank.
    pub fn cluster(&self) -> u32 {
        self.cluster
    }
}

/// The id of an asset with these chunks and bonds. Format 1 held no id, so this must never change.
pub(crate) fn fingerprint(chunks: &[Arc<Chunk>], bonds: &[Bond]) -> AssetId {
    let mut hash = StateHash::default();
    for chunk in chunks {
        let Material { young, strength, fracture_energy, yield_stress, .. } = *chunk.material();
        hash.floats(&[chunk.mass.mass, young, strength, fracture_energy, yield_stress]);
        chunk.mesh.positions().iter().for_each(|position| hash.floats(position.as_ref()));
    }
    for bond in bonds {
        bond.chunks.into_iter().for_each(|chunk| hash.word(chunk));
        hash.floats(&[bond.area, bond.strength]);
    }
    AssetId::from_bits(hash.finish())
}

/// One hull as it is, or several as a compound.
pub(crate) fn shape_of(hulls: &[Arc<Hull>]) -> Option<Shape> {
    if let [hull] = hulls {
        return Some(Shape::Hull(hull.clone()));
    }
    Compound::new(hulls.iter().map(|hull| (Transform::IDENTITY, Shape::Hull(hull.clone())))).ok().map(Shape::from)
}

/// The face over which two chunks hold each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bond {
    /// The indices of the two chunks.
    pub chunks: [u32; 2],
    /// In m².
    pub area: f32,
    /// The middle of the face, in metres.
    pub centroid: Vec3,
    /// A unit vector from the first chunk to the second.
    pub normal: Vec3,
    /// The face's second moment about its centroid, divided by its area, in m².
    pub spread: Mat3,
    /// The tensile stress at which it breaks, in Pa.
    pub strength: f32,
    /// The work to break it, in J/m².
    pub fracture_energy: f32,
}

impl Bond {
    /// A square face of `area` m², as strong as `material`.
    pub fn new(chunks: [u32; 2], area: f32, centroid: Vec3, normal: Vec3, material: &Material) -> Self {
        let spread = (Mat3::IDENTITY - math::outer(normal, normal)) * (area / 12.0);
        let Material { strength, fracture_energy, .. } = *material;
        Self { chunks, area, centroid, normal, spread, strength, fracture_energy }
    }

    /// A face of no strength between chunks 0 and 0. It faces `normal` if the patch faces no way.
    pub(crate) fn of_patch(patch: &Patch, normal: DVec3) -> Self {
        Self {
            chunks: [0; 2],
            area: patch.area() as f32,
            centroid: patch.moments.centroid().as_vec3(),
            normal: patch.area_vector.normalize_or(normal).as_vec3(),
            spread: patch.moments.spread().as_mat3(),
            strength: 0.0,
            fracture_energy: 0.0,
        }
    }

    /// The normal and the corners of the rectangle that has its spread.
    pub(crate) fn rectangle(&self) -> (DVec3, [DVec3; 4]) {
        let [_, (wide, up), (long, across)] = eigen(self.spread.as_dmat3());
        (across.cross(up), rectangle(self.centroid.as_dvec3(), across * (3.0 * long).sqrt(), up * (3.0 * wide).sqrt()))
    }

    /// The same face, seen from the other chunk.
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { chunks: [self.chunks[1], self.chunks[0]], normal: -self.normal, ..*self }
    }
}
