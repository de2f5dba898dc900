//! Voronoi cells, each face clipped by every other in f64, so that neighbours touch exactly.

use kke_core::glam::DVec3;
use kke_core::{Aabb, Rng, Vec3};

/// Enough to bound any cell of evenly scattered sites.
const NEIGHBOURS: usize = 80;

/// A cell's corners around its site.
#[derive(Clone)]
pub struct Cell {
    pub site: Vec3,
    pub corners: Vec<Vec3>,
}

pub fn scatter(rng: &mut Rng, count: usize, within: &Aabb) -> Vec<Vec3> {
    (0..count).map(|_| within.center() + rng.in_cube() * within.size() * 0.5).collect()
}

/// The cell of `site` among `sites`, cut to `walls`.
pub fn cell(site: Vec3, sites: &[Vec3], walls: &Aabb) -> Cell {
    let mut offsets: Vec<DVec3> =
        sites.iter().filter(|&&other| other != site).map(|&other| other.as_dvec3() - site.as_dvec3()).collect();
    if offsets.len() > NEIGHBOURS {
        offsets.select_nth_unstable_by(NEIGHBOURS, |a, b| a.length_squared().total_cmp(&b.length_squared()));
        offsets.truncate(NEIGHBOURS);
    }
    offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    // A wall is the bisector towards the site's mirror image.
    offsets.extend(Vec3::AXES.iter().flat_map(|&axis| {
        [walls.min, walls.max].map(|wall| axis.as_dvec3() * (wall.as_dvec3() - site.as_dvec3()) * 2.0)
    }));
    let mut corners: Vec<DVec3> = Vec::new();
    for &offset in &offsets {
        let (u, v) = offset.normalize().any_orthonormal_pair();
        let plane = [u, v, -u, -v].map(|out| offset * 0.5 + out * f64::from(walls.size().length()) * 2.0).to_vec();
        for corner in offsets.iter().filter(|&&other| other != offset).fold(plane, clip) {
            if corners.iter().all(|known| known.distance(corner) > 1e-9) {
                corners.push(corner);
            }
        }
    }
    Cell { site, corners: corners.iter().map(|corner| corner.as_vec3()).collect() }
}

/// What of a polygon is nearer to the origin than to `neighbour`.
fn clip(polygon: Vec<DVec3>, neighbour: &DVec3) -> Vec<DVec3> {
    let (beyond, mut kept) = (|point: DVec3| neighbour.dot(point - neighbour * 0.5), Vec::new());
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((beyond(from) <= 0.0).then_some(from));
        kept.extend(
            (beyond(from) * beyond(to) < 0.0).then(|| from.lerp(to, beyond(from) / (beyond(from) - beyond(to)))),
        );
    }
    kept
}
