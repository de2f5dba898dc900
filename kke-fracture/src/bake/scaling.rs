//! An asset at another size, with the cracks that it has.

use crate::asset::{Substance, fingerprint, shape_of};
use crate::bake::look;
use crate::geometry::{DVec3, Plane, area_vector, eigen};
use crate::{Bond, Breakable, Chunk};
use kke_core::{Aabb, Hull, MassProperties, Mat3, Result, Shape, TetMesh, Transform, TriMesh, Vec3, check, math};
use std::sync::Arc;

impl Breakable {
    /// A copy that is stretched along each axis by a factor of 0.001 to 1,000. A negative one mirrors it.
    ///
    /// It is of the same materials, so its mass follows its volume and its strength its sections. Walls are stretched
    /// too. It is far cheaper than a bake, and has the same number of chunks.
    pub fn scaled(&self, scale: impl Into<Vec3>) -> Result<Self> {
        let scale = scale.into();
        Self::check_scale(scale)?;
        let bounds = Aabb::of_points([self.bounds.min * scale, self.bounds.max * scale]);
        let growth = f64::from(bounds.size().max_element() / self.bounds.size().max_element());
        let mut substances: Vec<[Arc<Substance>; 2]> = Vec::new();
        let chunk = |chunk: &Arc<Chunk>| {
            let known = substances.iter().rposition(|[old, _]| Arc::ptr_eq(old, &chunk.substance));
            if known.is_none() {
                substances.push([chunk.substance.clone(), Arc::new(substance(&chunk.substance, scale, growth))]);
            }
            scaled_chunk(chunk, substances[known.unwrap_or(substances.len() - 1)][1].clone(), scale).map(Arc::new)
        };
        let chunks: Vec<_> = self.chunks.iter().map(chunk).collect::<Result<_>>()?;
        let bonds = Vec::from_iter(self.bonds.iter().map(|old| bond(old, scale)));
        let is_mirrored = scale.element_product() < 0.0;
        let tets = self.tets.tets().iter().map(|&[a, b, c, d]| if is_mirrored { [b, a, c, d] } else { [a, b, c, d] });
        Ok(Self {
            id: fingerprint(&chunks, &bonds),
            mesh: Arc::new(look::scaled(&self.mesh, scale)?),
            collider: collider(&self.collider, scale)?,
            mass: mass(&self.mass, scale),
            bounds,
            chunks,
            bonds,
            tets: TetMesh::new(self.tets.positions().iter().map(|&position| position * scale), tets)?,
            tet_fill: self.tet_fill.clone(),
            up: self.up * scale.signum(),
            ..*self
        })
    }

    #[doc(hidden)]
    pub fn check_scale(scale: Vec3) -> Result<()> {
        let check = |factor: f32| {
            check::that("a scale", factor, (1e-3..=1e3).contains(&factor.abs()), "from 0.001 to 1,000 in size")
        };
        scale.to_array().into_iter().try_for_each(check)
    }
}

fn scaled_chunk(chunk: &Chunk, substance: Arc<Substance>, scale: Vec3) -> Result<Chunk> {
    let (mesh, mass, swelling) = (look::scaled(&chunk.mesh, scale)?, mass(&chunk.mass, scale), swelling(scale));
    // A wall's thickness is its volume over its area.
    let thickness = chunk.thickness * swelling * (area(&chunk.mesh) / area(&mesh)) as f32;
    let wide = (12.0 * eigen((second_moment(&mass) / mass.mass).as_dmat3())[1].0.max(0.0)).sqrt() as f32;
    let is_even = scale.abs().max_element() == scale.abs().min_element();
    let plane = |plane: &Plane| {
        let normal = plane.normal / scale.as_dvec3();
        Plane { normal: normal.normalize(), offset: plane.offset / normal.length() }
    };
    Ok(Chunk {
        bounds: mesh.bounds(),
        mesh: Arc::new(mesh),
        hulls: chunk.hulls.iter().map(|old| hull(old, Transform::IDENTITY, scale)).collect::<Result<_>>()?,
        mass,
        volume: chunk.volume * swelling,
        thickness,
        is_plate: if is_even { chunk.is_plate } else { wide >= 4.0 * thickness },
        substance,
        crack_planes: chunk.crack_planes.iter().map(plane).collect(),
        ..chunk.clone()
    })
}

/// How many times larger a volume becomes.
fn swelling(scale: Vec3) -> f32 {
    scale.element_product().abs()
}

fn area(mesh: &TriMesh) -> f64 {
    mesh.corners().map(|corners| area_vector(corners.map(DVec3::from)).length()).sum()
}

fn stretched(tensor: Mat3, scale: Vec3) -> Mat3 {
    Mat3::from_cols(tensor.x_axis * scale * scale.x, tensor.y_axis * scale * scale.y, tensor.z_axis * scale * scale.z)
}

fn second_moment(mass: &MassProperties) -> Mat3 {
    Mat3::IDENTITY * (0.5 * math::trace(mass.inertia)) - mass.inertia
}

fn mass(old: &MassProperties, scale: Vec3) -> MassProperties {
    let moment = stretched(second_moment(old), scale);
    let inertia = Mat3::IDENTITY * math::trace(moment) - moment;
    MassProperties { mass: old.mass, center: old.center * scale, inertia }.scaled(swelling(scale))
}

fn bond(old: &Bond, scale: Vec3) -> Bond {
    let normal = old.normal / scale;
    Bond {
        area: old.area * swelling(scale) * normal.length(),
        centroid: old.centroid * scale,
        normal: normal.normalize_or(old.normal),
        spread: stretched(old.spread, scale),
        ..*old
    }
}

fn hull(old: &Hull, place: Transform, scale: Vec3) -> Result<Arc<Hull>> {
    Hull::new(&Vec::from_iter(old.vertices().iter().map(|&corner| place.point(corner) * scale))).map(Arc::new)
}

/// A prop collides as one hull, or as a compound of them.
fn collider(old: &Shape, scale: Vec3) -> Result<Shape> {
    let whole = [(Transform::IDENTITY, old.clone())];
    let parts = if let Shape::Compound(compound) = old { compound.parts() } else { &whole };
    let hulls = parts.iter().filter_map(|(place, part)| match part {
        Shape::Hull(part) => Some(hull(part, *place, scale)),
        _ => None,
    });
    Ok(shape_of(&hulls.collect::<Result<Vec<_>>>()?).unwrap_or_else(|| old.clone()))
}

/// `growth` is that of the prop's longest side.
fn substance(old: &Substance, scale: Vec3, growth: f64) -> Substance {
    let mut new =
        Substance { axis: (old.axis * scale.as_dvec3()).normalize(), prop_size: old.prop_size * growth, ..old.clone() };
    new.paint.center *= scale;
    new.paint.swatches.iter_mut().for_each(|swatch| swatch.position *= scale);
    // A tiled crack texture has a size of its own. Any other must stay within its spot of the atlas.
    new.paint.uv_per_metre /= if old.paint.is_tiled { 1.0 } else { scale.abs().max_element() };
    new
}
