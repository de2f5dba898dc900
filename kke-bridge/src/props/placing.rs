//! Setting a prop down.

use crate::PropDef;
use kke_core::{Aabb, Motion, Ray, RigidHost, Transform, Vec3};
use kke_fracture::Breakable;

/// The share of a tall prop's height that its anchor grips.
const FOOT: f32 = 0.03;

/// The anchors that were asked for, or else one at the foot of a tall prop. `asset` has the prop's scale.
pub(super) fn anchors(def: &PropDef, asset: &Breakable) -> Vec<Aabb> {
    if !def.anchors.is_empty() || !asset.is_anchored() || def.allow_toppling {
        let scaled = |anchor: &Aabb| Aabb::of_points([anchor.min * def.scale, anchor.max * def.scale]);
        return def.anchors.iter().map(scaled).collect();
    }
    let (bounds, up) = (asset.bounds(), asset.up());
    let above_foot = bounds.size() * up * (1.0 - FOOT);
    vec![Aabb::new(bounds.min - above_foot.min(Vec3::ZERO), bounds.max - above_foot.max(Vec3::ZERO)).grown(1e-4)]
}

/// The prop's transform, raised until its lowest corners are clear of the level.
pub(super) fn lifted(host: &dyn RigidHost, def: &PropDef, asset: &Breakable) -> Transform {
    let Some(down) = host.gravity().try_normalize().filter(|_| def.anchors.is_empty()) else { return def.transform };
    let local_down = def.transform.local_vector(down);
    let height = asset.bounds().size().dot(local_down.abs());
    let sunk = lowest_corners(asset, local_down).into_iter().filter_map(|corner| {
        let ray = Ray::new(def.transform.point(corner) - down * height, down).with_groups(def.groups);
        depth_below_level(host, ray, height)
    });
    let lift = sunk.fold(0.0, f32::max);
    Transform::new(def.transform.position - down * lift, def.transform.rotation)
}

/// How far the end of the ray is below the last static surface that it enters.
fn depth_below_level(host: &dyn RigidHost, ray: Ray, length: f32) -> Option<f32> {
    let hit = host.raycast(&ray.with_max_distance(length))?;
    let is_level = matches!(host.state(hit.body.rigid()?).ok()?.motion, Motion::Static | Motion::Kinematic);
    // A table top or a shelf above the corner is left again before the ray ends; the ground is not.
    let beyond = Ray::new(ray.at(hit.distance + 1e-3), ray.direction).with_max_distance(length - hit.distance - 2e-3);
    let leaves = host.raycast(&beyond.with_groups(ray.groups)).is_some_and(|exit| exit.body == hit.body);
    (is_level && !leaves && hit.distance > 0.0).then_some(length - hit.distance)
}

/// The lowest point of the prop, and the lowest towards each side.
fn lowest_corners(asset: &Breakable, down: Vec3) -> [Vec3; 5] {
    let (x, y) = down.any_orthonormal_pair();
    let center = asset.mass_properties().center;
    [Vec3::ZERO, x, -x, y, -y].map(|side| {
        let corner = asset.collider().support(down + side * 0.3);
        // A little inwards, so that a neighbour which only touches the prop is not taken for its floor.
        corner + (center - corner).reject_from_normalized(down) * 0.05
    })
}
