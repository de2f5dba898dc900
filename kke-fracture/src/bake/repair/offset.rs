//! Gives a surface a second one, a wall's thickness behind it.

use super::{Draft, caps};
use crate::geometry::{DVec3, FaceOrigin, RayTree, Solid, area_vector};

/// How often a fold is smoothed out by halving the depth at its corners.
const ROUNDS: usize = 6;
/// A step that is turned behind a face goes this share of its length deep.
const LEAST_SLOPE: f64 = 0.2;

/// Makes a closed sheet of an open surface.
pub(super) fn thicken(draft: &mut Draft, thickness: f64, rays: &RayTree) {
    let count = draft.skin.points.len() as u32;
    if draft.back.is_empty() {
        add_inner_surface(&mut draft.skin, thickness, rays);
    } else {
        let inner = inner_points(&draft.skin, thickness, rays);
        draft.skin.points.extend(inner);
        for &(triangle, surface) in &draft.back {
            draft.skin.push_triangle(triangle.map(|point| point + count), surface, 0);
        }
    }
    for [from, to] in draft.caps.iter().flat_map(|cap| &cap.rims).flat_map(|rim| caps::sides(rim)) {
        draft.skin.push_triangle([from, to, to + count], FaceOrigin::Lining, 0);
        draft.skin.push_triangle([from, to + count, from + count], FaceOrigin::Lining, 0);
    }
}

/// Adds a copy of a surface of triangles that lies behind it and faces the other way.
pub(crate) fn add_inner_surface(solid: &mut Solid, thickness: f64, rays: &RayTree) {
    let count = solid.points.len() as u32;
    let inner = inner_points(solid, thickness, rays);
    solid.points.extend(inner);
    for index in 0..solid.faces.len() {
        let face = solid.faces[index];
        let [a, b, c] = solid.triangle(&face).map(|point| point + count);
        solid.push_triangle([c, b, a], FaceOrigin::Lining, face.shell);
    }
}

/// Each point moved inwards, by less where the surface is thin or would fold.
fn inner_points(solid: &Solid, thickness: f64, rays: &RayTree) -> Vec<DVec3> {
    let mut sums = vec![(DVec3::ZERO, 0.0); solid.points.len()];
    for triangle in solid.faces.iter().map(|face| solid.triangle(face)) {
        let corners = triangle.map(|point| solid.point(point));
        let normal = area_vector(corners).normalize_or_zero();
        let sides = [0, 1, 2].map(|side| (corners[(side + 1) % 3] - corners[side]).normalize_or_zero());
        for (corner, point) in triangle.into_iter().enumerate() {
            let angle = libm::acos(-sides[corner].dot(sides[(corner + 2) % 3]).clamp(-1.0, 1.0));
            sums[point as usize].0 += normal * angle;
            sums[point as usize].1 += angle * normal.length_squared();
        }
    }
    let step = |(&point, &(normals, angles)): (&DVec3, &(DVec3, f64))| {
        let Some(inwards) = (-normals).try_normalize() else { return DVec3::ZERO };
        // A corner moves further than its faces, so that they keep their distance.
        let depth = thickness * (angles / normals.length()).min(2.0);
        let start = point + inwards * (0.01 * thickness);
        let far_side = rays.cast(start, inwards, 2.0 * depth, |hit| !hit.is_front);
        inwards * far_side.map_or(depth, |hit| 0.495 * hit.distance + 0.005 * thickness)
    };
    let mut steps: Vec<DVec3> = solid.points.iter().zip(&sums).map(step).collect();
    keep_behind_faces(solid, &mut steps);
    for _ in 0..ROUNDS {
        let mut is_smooth = true;
        for triangle in solid.faces.iter().map(|face| solid.triangle(face)) {
            let before = area_vector(triangle.map(|point| solid.point(point)));
            let after = area_vector(triangle.map(|point| solid.point(point) + steps[point as usize]));
            if before.dot(after) < 0.0 {
                triangle.iter().for_each(|&point| steps[point as usize] *= 0.6);
                is_smooth = false;
            }
        }
        if is_smooth {
            break;
        }
    }
    solid.points.iter().zip(steps).map(|(point, step)| point + step).collect()
}

/// At a sharp corner the mean normal may lead out through one of the faces, whose back would then show.
fn keep_behind_faces(solid: &Solid, steps: &mut [DVec3]) {
    for _ in 0..ROUNDS {
        let mut has_turned = false;
        for triangle in solid.faces.iter().map(|face| solid.triangle(face)) {
            let normal = area_vector(triangle.map(|point| solid.point(point))).normalize_or_zero();
            for point in triangle {
                let step = &mut steps[point as usize];
                if step.dot(normal) > 0.0 {
                    *step -= normal * (step.dot(normal) + LEAST_SLOPE * step.length());
                    has_turned = true;
                }
            }
        }
        if !has_turned {
            return;
        }
    }
}
