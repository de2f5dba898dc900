//! Setting a prop down.

use super::store::{Prop, Store};
use crate::{PieceId, PropDef};
use kke_core::{Aabb, AnyBody, Motion, Ray, RigidHost, Touch, Transform, Vec3, Velocity};
use kke_fracture::Breakable;

/// The share of a tall prop's height that its anchor grips.
const FOOT: f32 = 0.03;
/// A prop stands on what is within this share of its size, and this many metres.
const STANDING_GAP: [f32; 2] = [2e-3, 1e-3];
/// The cosine of the steepest ground on which a prop is known not to slide or roll: a quarter of a degree.
const LEVEL: f32 = 0.999_99;
/// A prop with more around it is left for the host to settle.
const MOST_NEIGHBOURS: usize = 32;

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

/// Whether a prop that is about to be placed is still and free, beside something static and nothing that moves.
pub(super) fn may_rest(host: &dyn RigidHost, Prop { def, intact, .. }: &Prop, transform: &Transform) -> bool {
    if def.velocity != Velocity::ZERO || intact.graph().is_held() {
        return false;
    }
    let mut near = Vec::new();
    host.query_bounds(&intact.bounds().transformed(transform).grown(STANDING_GAP[1]), &mut near);
    let mut states = near.iter().filter_map(|&body| host.state(AnyBody::rigid(body)?).ok());
    near.len() <= MOST_NEIGHBOURS
        && states.clone().any(|state| state.motion == Motion::Static)
        && states.all(|state| !state.awake)
}

/// Whether a piece would stay as it is: it stands on level, static ground around its centre, and is pressed into nothing.
///
/// Another piece is no such ground, since it has yet to feel the weight.
pub(super) fn rests(store: &Store, host: &dyn RigidHost, piece: PieceId) -> bool {
    let (data, mut touches) = (&store.pieces[piece], Vec::new());
    let (Some(body), Some(frame), Some(up)) = (data.body, store.frame(host, piece), (-host.gravity()).try_normalize())
    else {
        return false;
    };
    host.touches(body, &mut touches);
    let (center, gap) = (frame.point(data.center()), (STANDING_GAP[0] * data.fragment.size()).min(STANDING_GAP[1]));
    let is_ground = |touch: &&Touch| {
        let is_static = || host.state(touch.other).is_ok_and(|state| state.motion == Motion::Static);
        touch.gap < gap && touch.normal.dot(up) > LEVEL && store.piece_of(touch.other).is_none() && is_static()
    };
    let feet = touches.iter().filter(is_ground).map(|touch| (touch.point - center).reject_from_normalized(up));
    let feet = Vec::from_iter(feet.filter(|foot| foot.length() > gap));
    // The centre is among the feet if there is always another within half a turn.
    let has_next = |foot: &Vec3| feet.iter().any(|next| foot.cross(*next).dot(up) > 2.0 * gap * foot.length());
    !feet.is_empty() && feet.iter().all(has_next) && touches.iter().all(|touch| touch.gap > -gap)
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
