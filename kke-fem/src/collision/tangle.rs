//! Parting two bodies that lie deep in each other, as when a game spawns both at one point.
//!
//! A vertex is only pushed out from just under a surface, so such bodies would stay as they are. They get one contact
//! instead, between their furthest vertices along a line, until the usual contacts can take over.

use super::contact_point::{Anchor, ContactPoint, Feature};
use crate::asset::face_normal;
use crate::body::SoftBody;
use crate::solid::MaterialPoint;
use kke_core::geometry::nearest_on_triangle;
use kke_core::{Aabb, Rng, Vec3};

/// They are tangled if a point between their centres is this deep in both, as a share of a cell.
const TANGLED: f32 = 0.25;
/// They have parted once they overlap by less than this share of a cell.
const PARTED: f32 = 0.1;

/// The one contact of a tangled pair, whose `last` contacts are given. `seed` picks a way for bodies at one point, which
/// is level if there is `gravity`.
pub(crate) fn way_apart(
    [first, second]: [&SoftBody; 2],
    last: &[ContactPoint],
    seed: u64,
    gravity: Vec3,
) -> Option<ContactPoint> {
    let (key, cell) = (Feature::Tangle.key(0, 0), first.asset.solid.cell_size.min(second.asset.solid.cell_size));
    let place = second.frame.pose.local_transform(&first.frame.pose);
    let sizes = [first, second].map(|body| body.extent.bounds.size().min_element());
    let between = place.position * (sizes[1] / (sizes[0] + sizes[1]));
    let normal = match last {
        [only] if only.key == key => only.normal,
        _ if is_deep_in(second, between, TANGLED * cell)
            && is_deep_in(first, place.local_point(between), TANGLED * cell) =>
        {
            let any = Rng::new(seed).in_cube();
            let level = gravity.try_normalize().map_or(any, |down| any.reject_from_normalized(down));
            (place.position + second.frame.pose.local_vector(level) * cell).normalize_or(Vec3::X)
        }
        _ => return None,
    };
    let ((own, behind), (other, ahead)) = (furthest(first, place.local_vector(-normal)), furthest(second, normal));
    let anchors = [own, other].map(|node| Anchor::Soft(MaterialPoint::node(node)));
    (ahead + behind - normal.dot(place.position) > PARTED * cell).then(|| ContactPoint::new(key, anchors, normal))
}

/// Whether a point, given from the body's centre of mass, is more than `depth` metres under its surface.
fn is_deep_in(body: &SoftBody, point: Vec3, depth: f32) -> bool {
    if !body.extent.bounds.contains(&Aabb::around(point, Vec3::splat(depth))) {
        return false;
    }
    let (surface, mut nearest) = (body.boundary(), (f32::MAX, 0.0));
    surface.tree.near(point, f32::MAX, |face, _| {
        let corners = surface.corners(face);
        let away = point - nearest_on_triangle(point, corners);
        if away.length() < nearest.0 {
            nearest = (away.length(), away.dot(face_normal(corners)));
        }
        nearest.0 + surface.slack
    });
    // Beside an edge, the nearest face may be either one. Only a point that is well behind its face is sure.
    nearest.0 > depth && nearest.1 < -0.5 * nearest.0
}

/// The node that lies furthest along a direction in the body's frame, and how far that is.
fn furthest(body: &SoftBody, direction: Vec3) -> (u32, f32) {
    let surface = body.boundary();
    let heights = surface.boundary.vertices.iter().map(|&(node, _)| (node, direction.dot(surface.arms.at(node))));
    heights.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}
