//! The separating axis test between two boxes, whose 15 axes have a closed form (Gottschalk, Lin and Manocha 1996).

use super::convex::{Feature, Separation, nearest_of_edges};
use super::sat::{PREFERENCE, gap_to_beat};
use kke_core::geometry::Polytope;
use kke_core::glam::Vec3Swizzles;
use kke_core::{Mat3, Transform, Vec3};

/// The faces of a box's prism that look along each axis, and against it.
const FACES: [[u16; 2]; 3] = [[2, 4], [0, 1], [5, 3]];
/// Edges for which the squared sine of their angle is less than this are parallel.
const PARALLEL: f32 = 1e-5;

/// The best axis, or any that keeps the two `reach` apart throughout `travel`.
pub(super) fn separation([a, b]: [&Polytope<'_>; 2], pose: &Transform, travel: Vec3, reach: f32) -> Separation {
    let ([half_a, half_b], axes, offset) =
        ([a.vertices[0], b.vertices[0]], Mat3::from_quat(pose.rotation), pose.position);
    let (spans, offset_in_b) = (axes.abs(), axes.mul_transpose_vec3(offset));
    let lowest_of_b = |normal: Vec3| offset - axes * half_b.copysign(axes.mul_transpose_vec3(normal));
    let stays_apart = |found: &Separation| found.distance + found.normal.dot(travel).min(0.0) >= reach;

    let (axis, distance) = widest(offset.abs() - half_a - spans * half_b);
    let normal = Vec3::AXES[axis] * offset[axis].signum();
    let feature = Feature::FaceOfA(face(axis, offset).into());
    let mut best = Separation { normal, distance, witness: lowest_of_b(normal), feature };
    if stays_apart(&best) {
        return best;
    }
    let (axis, distance) = widest(offset_in_b.abs() - half_b - spans.mul_transpose_vec3(half_a));
    let normal = axes.col(axis) * offset_in_b[axis].signum();
    let feature = Feature::FaceOfB(face(axis, -offset_in_b).into());
    let of_b = Separation { normal, distance, witness: half_a.copysign(normal) + normal * distance, feature };
    if stays_apart(&of_b) {
        return of_b;
    }
    if of_b.distance > best.distance + PREFERENCE {
        best = of_b;
    }

    // Gaps are compared as signed squares, which saves a root. Each vector has one for each axis of `a`.
    let to_beat = gap_to_beat(best.distance);
    let (mut winner, mut widest_square) = (None, to_beat * to_beat.abs());
    for of_b in 0..3 {
        let (along, span, [next, last]) = (axes.col(of_b), spans.col(of_b), [(of_b + 1) % 3, (of_b + 2) % 3]);
        let gaps = along.cross(offset).abs()
            - (half_a.yzx() * span.zxy() + half_a.zxy() * span.yzx())
            - (spans.col(last) * half_b[next] + spans.col(next) * half_b[last]);
        let sines = along.yzx() * along.yzx() + along.zxy() * along.zxy();
        let (of_a, square) =
            widest(Vec3::select(sines.cmpgt(Vec3::splat(PARALLEL)), gaps * gaps.abs() / sines, Vec3::MIN));
        if square > widest_square {
            (winner, widest_square) = (Some([of_a, of_b]), square);
        }
    }
    let Some([of_a, of_b]) = winner else { return best };
    let normal = Vec3::AXES[of_a].cross(axes.col(of_b)).normalize();
    let normal = normal * normal.dot(offset).signum();
    // Nearly parallel edges give a noisy axis, so its gap is measured afresh.
    let distance = normal.dot(lowest_of_b(normal) - half_a.copysign(normal));
    if distance <= to_beat {
        return best;
    }
    let edges = [edge(a, of_a, normal), edge(b, of_b, axes.mul_transpose_vec3(-normal))];
    let witness = nearest_of_edges([a, b], edges, pose)[1];
    Separation { normal, distance, witness, feature: Feature::Edges(edges[0], edges[1]) }
}

/// Y wins a tie, so that a box on the edge of another is borne and not pushed aside.
#[inline]
fn widest(gaps: Vec3) -> (usize, f32) {
    let level = if gaps.z > gaps.x { (2, gaps.z) } else { (0, gaps.x) };
    if level.1 > gaps.y { level } else { (1, gaps.y) }
}

#[inline]
fn face(axis: usize, towards: Vec3) -> u16 {
    FACES[axis][usize::from(towards[axis].is_sign_negative())]
}

/// The edge along `axis` that lies furthest towards a direction.
fn edge(cuboid: &Polytope<'_>, axis: usize, towards: Vec3) -> usize {
    let [first, second] = [face((axis + 1) % 3, towards), face((axis + 2) % 3, towards)];
    cuboid.edges.iter().position(|edge| edge.faces == [first, second] || edge.faces == [second, first]).unwrap_or(0)
}
