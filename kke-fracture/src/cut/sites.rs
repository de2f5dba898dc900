//! Where the cells of a pattern go.

use super::Diagram;
use crate::geometry::{DVec3, Solid, area_vector, least};
use kke_core::Rng;

/// Each site is the most remote of this many tries. More would make a honeycomb, fewer make crumbs.
const TRIES: usize = 5;

/// Cells that are `factor` times longer along `axis`.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub axis: DVec3,
    pub factor: f64,
}

impl Stretch {
    pub const NONE: Self = Self { axis: DVec3::X, factor: 1.0 };

    /// Into the space in which the cells are even.
    #[inline]
    pub fn even(&self, point: DVec3) -> DVec3 {
        point + self.axis * (point.dot(self.axis) * (1.0 / self.factor - 1.0))
    }
}

/// Draws points evenly from a surface.
pub(crate) struct Sampler {
    /// Triangles, with the area up to and including each.
    triangles: Vec<(f64, [DVec3; 3])>,
}

impl Sampler {
    pub fn new(solid: &Solid) -> Self {
        let mut sum = 0.0;
        let running = solid.fans().map(|corners| {
            sum += area_vector(corners).length();
            (sum, corners)
        });
        Self { triangles: running.collect() }
    }

    pub fn area(&self) -> f64 {
        self.triangles.last().map_or(0.0, |last| last.0)
    }

    /// A point up to `depth` under the surface.
    pub fn sample(&self, depth: f64, rng: &mut Rng) -> DVec3 {
        let target = f64::from(rng.unit()) * self.area();
        let index = self.triangles.partition_point(|triangle| triangle.0 < target);
        let Some(&(_, corners @ [a, b, c])) = self.triangles.get(index) else { return DVec3::ZERO };
        let (u, v) = (f64::from(rng.unit()), f64::from(rng.unit()));
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        a + (b - a) * u + (c - a) * v - area_vector(corners).normalize_or_zero() * (depth * f64::from(rng.unit()))
    }
}

/// Voronoi cells around `count` sites spread through a solid (Mitchell's best candidate, 1991).
///
/// They crowd around `focus`, if there is one.
pub(crate) fn scatter(solid: &Solid, count: usize, stretch: Stretch, focus: Option<DVec3>, rng: &mut Rng) -> Diagram {
    let sampler = Sampler::new(solid);
    let (depth, length) = (solid.volume() / sampler.area(), solid.bounds().longest());
    // A block has sites down to its core. Those of a wall stay inside it, so that cracks run across it.
    let depth = depth * if depth > 0.08 * length { 3.0 } else { 2.0 };
    let mut sites: Vec<DVec3> = Vec::with_capacity(count);
    let focus = focus.map(|focus| stretch.even(focus));
    sites.extend(focus);
    while sites.len() < count {
        let tries = (0..TRIES).map(|_| stretch.even(sampler.sample(depth, rng)));
        let room = |point: &DVec3| sites.iter().map(|site| site.distance_squared(*point)).fold(f64::MAX, f64::min);
        let spacing = |point: &DVec3| focus.map_or(1.0, |focus| point.distance_squared(focus) + 0.02 * length * length);
        let remotest = least(tries, |point| -room(point) / spacing(point));
        sites.extend(remotest);
    }
    Diagram::Voronoi { sites, stretch }
}
