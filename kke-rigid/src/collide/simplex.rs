//! The simplex of the GJK algorithm. The regions follow Ericson, *Real-Time Collision Detection*, chapter 5.

use kke_core::glam::DVec3;

/// A point of the Minkowski difference `b - a`, with the point of `a` that gave it.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub difference: DVec3,
    pub on_a: DVec3,
}

/// The fewest vertices whose hull holds the point nearest to the origin so far.
pub(super) struct Simplex {
    /// The first `len` count, and the next is the place of a new one.
    vertices: [Vertex; 4],
    len: usize,
    nearest: Blend,
}

/// A point, with the weight that each vertex has in it.
#[derive(Clone, Copy)]
struct Blend {
    point: DVec3,
    weights: [f64; 4],
}

impl Blend {
    #[inline]
    fn nearer(self, other: Self) -> Self {
        if other.point.length_squared() < self.point.length_squared() { other } else { self }
    }
}

impl Simplex {
    pub fn point(vertex: Vertex) -> Self {
        Self {
            vertices: [vertex; 4],
            len: 1,
            nearest: Blend { point: vertex.difference, weights: [1.0, 0.0, 0.0, 0.0] },
        }
    }

    #[inline]
    pub fn nearest(&self) -> DVec3 {
        self.nearest.point
    }

    #[inline]
    pub fn nearest_on_a(&self) -> DVec3 {
        self.vertices[..self.len].iter().zip(self.nearest.weights).map(|(vertex, weight)| vertex.on_a * weight).sum()
    }

    /// Takes in a vertex if that brings it nearer, and tells whether it did. `None` if it then encloses the origin.
    #[inline]
    pub fn advance(&mut self, new: Vertex) -> Option<bool> {
        self.vertices[self.len] = new;
        let Blend { point, weights } = match self.len {
            1 => self.segment([0, 1]),
            2 => self.triangle([0, 1, 2]),
            _ => self.tetrahedron()?,
        };
        if point.length_squared() >= self.nearest.point.length_squared() {
            return Some(false);
        }
        (self.nearest.point, self.len) = (point, 0);
        for (at, weight) in weights.into_iter().enumerate().filter(|(_, weight)| *weight > 0.0) {
            (self.vertices[self.len], self.nearest.weights[self.len]) = (self.vertices[at], weight);
            self.len += 1;
        }
        Some(self.len > 0)
    }

    #[inline]
    fn segment(&self, ends: [usize; 2]) -> Blend {
        let ([a, b], mut weights) = (ends.map(|at| self.vertices[at].difference), [0.0; 4]);
        let (part, whole) = (-a.dot(b - a), (b - a).length_squared());
        let share = if part <= 0.0 { 0.0 } else { (part / whole).min(1.0) };
        (weights[ends[0]], weights[ends[1]]) = (1.0 - share, share);
        Blend { point: if share < 1.0 { a + (b - a) * share } else { b }, weights }
    }

    fn triangle(&self, corners: [usize; 3]) -> Blend {
        let ([a, b, c], [first, second, third]) = (corners.map(|at| self.vertices[at].difference), corners);
        let normal = (b - a).cross(c - a);
        // Each is the barycentric weight of the corner opposite an edge, times the normal's squared length.
        let areas = [b.cross(c - b).dot(normal), c.cross(a - c).dot(normal), a.cross(b - a).dot(normal)];
        let mut on_rim = None::<Blend>;
        for (area, edge) in areas.into_iter().zip([[second, third], [third, first], [first, second]]) {
            if area <= 0.0 {
                let found = self.segment(edge);
                on_rim = Some(on_rim.map_or(found, |best| best.nearer(found)));
            }
        }
        on_rim.unwrap_or_else(|| {
            let (mut weights, scale) = ([0.0; 4], 1.0 / areas.iter().sum::<f64>());
            corners.into_iter().zip(areas).for_each(|(at, area)| weights[at] = area * scale);
            // Along the normal, so that the direction stays exact however near the origin is.
            Blend { point: normal * (normal.dot(a) / normal.length_squared()), weights }
        })
    }

    /// The origin is known to lie on the side of the first three that the fourth does.
    fn tetrahedron(&self) -> Option<Blend> {
        let (apex, mut best) = (self.vertices[3].difference, None::<Blend>);
        for base in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let [from, to, opposite] = base.map(|at| self.vertices[at].difference - apex);
            let normal = from.cross(to);
            if normal.dot(apex) * normal.dot(opposite) >= 0.0 {
                let found = self.triangle([base[0], base[1], 3]);
                best = Some(best.map_or(found, |best| best.nearer(found)));
            }
        }
        best
    }
}
