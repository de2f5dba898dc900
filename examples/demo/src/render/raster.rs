//! Finds the samples of a grid that a triangle covers.

use kke::glam::{UVec2, Vec2, Vec3};

/// Twice the area on a grid whose Y points down: positive for a triangle that faces the viewer.
pub(super) fn facing_area([a, b, c]: [Vec3; 3]) -> f32 {
    (c - a).truncate().perp_dot((b - a).truncate())
}

/// Calls `visit(x, y, weights)` for each sample inside the triangle, whichever way it faces. The weights are
/// barycentric on the grid. Triangles that share an edge leave no gap, and share no sample.
pub(super) fn for_each_sample(corners: [Vec3; 3], size: UVec2, mut visit: impl FnMut(u32, u32, Vec3)) {
    let area = facing_area(corners);
    if !area.is_normal() {
        return;
    }
    let [a, b, c] = corners.map(Vec3::truncate);
    let gradient = |from: Vec2, to: Vec2| (from - to).perp() / area;
    let (towards_b, towards_c) = (gradient(c, a), gradient(a, b));

    let mut by_height = [a, b, c];
    by_height.sort_unstable_by(|p, q| p.y.total_cmp(&q.y));
    let [top, middle, bottom] = by_height;
    let crossing = |from: Vec2, to: Vec2, y: f32| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
    let samples = |from: f32, to: f32, limit: u32| (from + 0.5) as u32..((to + 0.5) as u32).min(limit);
    for row in samples(top.y, bottom.y, size.y) {
        let y = row as f32 + 0.5;
        let long = crossing(top, bottom, y);
        let short = if y <= middle.y { crossing(top, middle, y) } else { crossing(middle, bottom, y) };
        for column in samples(long.min(short), long.max(short), size.x) {
            let offset = Vec2::new(column as f32 + 0.5, y) - a;
            let (to_b, to_c) = (offset.dot(towards_b), offset.dot(towards_c));
            visit(column, row, Vec3::new(1.0 - to_b - to_c, to_b, to_c));
        }
    }
}
