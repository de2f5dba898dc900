//! Finding where props touch, and bonding them there into a structure.

use super::assembly::Tie;
use super::{Breakables, Fragment, PieceId, PieceState};
use crate::stress::Face;
use crate::{JoinDef, PropId};
use kke_core::{Hull, Mat3, Motion, Plane, Result, RigidHost, Transform, Vec3, math};
use kke_fracture::Chunk;
use smallvec::SmallVec;
use std::sync::Arc;

/// Faces count as facing each other when their normals are within about 20° of opposite.
const FACING: f32 = -0.94;
/// Smaller overlaps are not worth a joint, in m².
const LEAST_AREA: f32 = 1e-5;

impl Breakables {
    /// Returns how many joints were made.
    pub fn join(&mut self, host: &mut dyn RigidHost, props: &[PropId], def: &JoinDef) -> Result<usize> {
        def.validate()?;
        props.iter().try_for_each(|&prop| self.props.get(prop).map(drop))?;
        let mut props = props.to_vec();
        props.sort_unstable();
        let is_member = |data: &super::PieceData| props.binary_search(&data.prop).is_ok() && data.body.is_some();
        let mut members: Vec<_> = self.pieces.iter().filter(|(_, data)| is_member(data)).map(|(id, _)| id).collect();
        members.sort_unstable();

        let mut new_ties = vec![Vec::new(); members.len()];
        for (index, &piece) in members.iter().enumerate() {
            let Some(frame) = self.frame(host, piece) else { continue };
            let bounds = self.pieces[piece].fragment.bounds.transformed(&frame).grown(def.gap);
            for other in self.pieces_in(host, &bounds).into_iter().filter(|&other| other > piece) {
                let (Ok(other_index), Some(other_frame)) = (members.binary_search(&other), self.frame(host, other))
                else {
                    continue;
                };
                if self.pieces[other].prop == self.pieces[piece].prop || self.are_linked(piece, other) {
                    continue;
                }
                let (other_in_own, own_in_other) =
                    (frame.local_transform(&other_frame), other_frame.local_transform(&frame));
                for (chunks, face) in
                    shared_faces(&self.pieces[piece].fragment, &self.pieces[other].fragment, &other_in_own, def)
                {
                    let link = Some(self.structure.link([piece, other]));
                    let facing_back = Face { normal: -face.normal, ..face }.transformed(&own_in_other);
                    new_ties[index].push(Tie { chunk: chunks[0], link, face });
                    new_ties[other_index].push(Tie { chunk: chunks[1], link, face: facing_back });
                }
            }
        }

        let joints = new_ties.iter().map(Vec::len).sum::<usize>() / 2;
        for (piece, ties) in members.into_iter().zip(new_ties).filter(|(_, ties)| !ties.is_empty()) {
            self.hold(host, piece, |assembly| assembly.ties.extend(ties));
        }
        Ok(joints)
    }

    /// Adds ties to a piece, and makes it static.
    pub(super) fn hold(
        &mut self,
        host: &mut dyn RigidHost,
        piece: PieceId,
        tie: impl FnOnce(&mut super::assembly::Assembly),
    ) {
        self.stiffen(host, piece);
        let data = &mut self.pieces[piece];
        let mut assembly = data.fragment.assembly.clone();
        tie(&mut assembly);
        if assembly.is_held() && data.body.is_some_and(|body| host.set_motion(body, Motion::Static).is_ok()) {
            data.fragment = Arc::new(data.fragment.rebonded(assembly));
            self.set_state(piece, PieceState::Held);
            self.structure.changed();
        }
    }
}

/// The faces over which chunks of two fragments meet, in the first one's frame.
fn shared_faces(own: &Fragment, other: &Fragment, other_frame: &Transform, def: &JoinDef) -> Vec<([u32; 2], Face)> {
    let reach = own.bounds.grown(def.gap);
    let near: Vec<_> = (other.assembly.chunks.iter().zip(0..))
        .map(|(chunk, index)| (chunk, index, chunk.bounds().transformed(other_frame).grown(def.gap)))
        .filter(|(.., bounds)| bounds.overlaps(&reach))
        .collect();
    let mut faces = Vec::new();
    for (chunk, index) in own.assembly.chunks.iter().zip(0..) {
        for (other_chunk, other_index, _) in near.iter().filter(|(.., bounds)| bounds.overlaps(&chunk.bounds())) {
            faces.extend(shared_face(chunk, other_chunk, other_frame, def).map(|face| ([index, *other_index], face)));
        }
    }
    faces
}

fn shared_face(own: &Chunk, other: &Chunk, other_frame: &Transform, def: &JoinDef) -> Option<Face> {
    let (a, b) = (own.material(), other.material());
    let weaker = if a.strength.min(a.yield_stress) < b.strength.min(b.yield_stress) { a } else { b };
    let strength = def.strength.unwrap_or(JoinDef::MORTAR_SHARE * weaker.strength.min(weaker.yield_stress));
    let fracture_energy = JoinDef::MORTAR_SHARE * weaker.fracture_energy;

    let pairs = own.hulls().iter().flat_map(|hull| other.hulls().iter().map(move |other| (hull, other)));
    let triangles = pairs.flat_map(|(hull, other)| overlap(hull, other, other_frame, def.gap));
    let faces = triangles.filter_map(|[a, b, c]| {
        let (centroid, doubled) = ((a + b + c) / 3.0, (b - a).cross(c - a));
        let spread =
            [a, b, c].map(|corner| math::outer(corner - centroid, corner - centroid)).into_iter().sum::<Mat3>() / 12.0;
        Some(Face {
            centroid,
            normal: doubled.try_normalize()?,
            area: 0.5 * doubled.length(),
            spread,
            strength,
            fracture_energy,
        })
    });
    Face::combined(faces).filter(|face| face.area > LEAST_AREA)
}

/// The part of a hull's surface that lies against a face of another, as triangles.
fn overlap(hull: &Hull, other: &Hull, other_frame: &Transform, gap: f32) -> Vec<[Vec3; 3]> {
    let moved = |plane: &Plane| {
        let normal = other_frame.vector(plane.normal);
        Plane { normal, offset: plane.offset + normal.dot(other_frame.position) }
    };
    let planes: SmallVec<[Plane; 32]> = other.planes().iter().map(moved).collect();
    let mut triangles = Vec::new();
    for triangle in hull.triangles() {
        let corners = triangle.map(|vertex| hull.vertices()[vertex as usize]);
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let faces_it = |plane: &Plane| plane.normal.dot(normal) < FACING;
        if planes.iter().any(faces_it) {
            let mut polygon: SmallVec<[Vec3; 12]> = SmallVec::from_slice(&corners);
            for plane in &planes {
                polygon = clipped(&polygon, |point| plane.distance(point) - if faces_it(plane) { gap } else { 0.0 });
            }
            triangles.extend((2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]));
        }
    }
    triangles
}

/// The part of a convex polygon where `height` is not above zero.
fn clipped(polygon: &[Vec3], height: impl Fn(Vec3) -> f32) -> SmallVec<[Vec3; 12]> {
    let mut kept = SmallVec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
