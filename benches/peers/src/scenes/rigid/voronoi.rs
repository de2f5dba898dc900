//! Voronoi cells, from the hull of each site's dual points.

use kke_core::glam::{DMat3, DVec3};
use kke_core::{Aabb, Hull, Rng, Vec3};

/// Enough to bound any cell of evenly scattered sites.
const NEIGHBOURS: usize = 80;

/// A cell's corners around its site.
pub struct Cell {
    pub site: Vec3,
    pub corners: Vec<Vec3>,
}

pub fn scatter(rng: &mut Rng, count: usize, within: &Aabb) -> Vec<Vec3> {
    (0..count).map(|_| within.center() + rng.in_cube() * within.size() * 0.5).collect()
}

/// The cell of `site` among `sites`, cut to `walls`.
pub fn cell(site: Vec3, sites: &[Vec3], walls: &Aabb) -> Cell {
    let mut offsets: Vec<Vec3> = sites.iter().filter(|&&other| other != site).map(|&other| other - site).collect();
    if offsets.len() > NEIGHBOURS {
        offsets.select_nth_unstable_by(NEIGHBOURS, |a, b| a.length_squared().total_cmp(&b.length_squared()));
        offsets.truncate(NEIGHBOURS);
    }
    // A wall is the bisector towards the site's mirror image.
    offsets.extend(Vec3::AXES.iter().flat_map(|&axis| [walls.min, walls.max].map(|wall| axis * (wall - site) * 2.0)));
    let duals: Vec<Vec3> = offsets.iter().map(|&offset| offset * (2.0 / offset.length_squared())).collect();
    let dual_hull = Hull::new(&duals).expect("the walls enclose the site");
    let corner = |face: &[u16]| {
        let [a, b, c] = [0, 1, 2].map(|at| dual_hull.vertices()[face[at] as usize].as_dvec3());
        (DMat3::from_cols(a, b, c).transpose().inverse() * DVec3::ONE).as_vec3()
    };
    Cell { site, corners: dual_hull.faces().map(corner).collect() }
}
