//! Integrals over volumes and flat patches.

use super::{DMat3, DVec3, area_vector};
use kke_core::MassProperties;

#[inline]
pub(crate) fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// The integrals of 1, x and x xᵀ over a volume or an area, with x measured from `origin`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    origin: DVec3,
    pub measure: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    /// An origin near the shape keeps the sums precise.
    pub fn about(origin: DVec3) -> Self {
        Self { origin, measure: 0.0, first: DVec3::ZERO, second: DMat3::ZERO }
    }

    /// Adds the volume between the origin and a triangle of a closed surface.
    #[inline]
    pub fn add_cone(&mut self, [a, b, c]: [DVec3; 3], weight: f64) {
        let [a, b, c] = [a - self.origin, b - self.origin, c - self.origin];
        self.add_simplex([a, b, c], weight * a.dot(b.cross(c)) / 6.0, 4.0);
    }

    /// Adds `measure`, spread evenly over a triangle.
    #[inline]
    pub fn add_sheet(&mut self, [a, b, c]: [DVec3; 3], measure: f64) {
        self.add_simplex([a - self.origin, b - self.origin, c - self.origin], measure, 3.0);
    }

    #[inline]
    fn add_simplex(&mut self, [a, b, c]: [DVec3; 3], measure: f64, corners: f64) {
        let sum = a + b + c;
        self.measure += measure;
        self.first += sum * (measure * (1.0 / corners));
        let share = measure * (1.0 / (corners * (corners + 1.0)));
        self.second += (outer(a) + outer(b) + outer(c) + outer(sum)) * share;
    }

    pub fn add(&mut self, other: &Self) {
        let shift = other.origin - self.origin;
        let mixed = DMat3::from_cols(other.first * shift.x, other.first * shift.y, other.first * shift.z);
        self.measure += other.measure;
        self.first += other.first + shift * other.measure;
        self.second += other.second + mixed + mixed.transpose() + outer(shift) * other.measure;
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { measure: self.measure * factor, first: self.first * factor, second: self.second * factor, ..*self }
    }

    fn mean(&self) -> DVec3 {
        if self.measure > 0.0 { self.first / self.measure } else { DVec3::ZERO }
    }

    pub fn centroid(&self) -> DVec3 {
        self.origin + self.mean()
    }

    /// The second moment about the centroid, divided by the measure.
    pub fn spread(&self) -> DMat3 {
        if self.measure > 0.0 { self.second / self.measure - outer(self.mean()) } else { DMat3::ZERO }
    }

    pub fn mass_properties(&self, density: f64) -> MassProperties {
        let (mass, spread) = (self.measure * density, self.spread());
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        let inertia = (DMat3::IDENTITY * trace - spread) * mass;
        MassProperties { mass: mass as f32, center: self.centroid().as_vec3(), inertia: inertia.as_mat3() }
    }
}

/// An area over which two pieces touch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub moments: Moments,
    /// From the first piece to the second, as long as the area.
    pub area_vector: DVec3,
}

impl Patch {
    /// From triangles whose signed sum is a flat area that faces `normal`.
    pub fn new(normal: DVec3, triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Self {
        let mut triangles = triangles.into_iter().peekable();
        let mut moments = Moments::about(triangles.peek().map_or(DVec3::ZERO, |triangle| triangle[0]));
        triangles.for_each(|triangle| moments.add_sheet(triangle, area_vector(triangle).dot(normal)));
        Self { moments, area_vector: normal * moments.measure }
    }

    /// From a loop that winds around `normal`.
    pub fn of_loop(normal: DVec3, points: &[DVec3]) -> Self {
        Self::new(normal, points.windows(2).skip(1).map(|pair| [points[0], pair[0], pair[1]]))
    }

    pub fn square(center: DVec3, normal: DVec3, side: f64) -> Self {
        let (across, up) = normal.any_orthonormal_pair();
        Self::of_loop(normal, &rectangle(center, across * (side / 2.0), up * (side / 2.0)))
    }

    pub fn area(&self) -> f64 {
        self.moments.measure
    }

    pub fn add(&mut self, other: &Self) {
        self.moments.add(&other.moments);
        self.area_vector += other.area_vector;
    }

    pub fn flipped(&self) -> Self {
        Self { moments: self.moments, area_vector: -self.area_vector }
    }
}

/// Corners that wind around `across × up`.
pub(crate) fn rectangle(center: DVec3, across: DVec3, up: DVec3) -> [DVec3; 4] {
    [center - across - up, center + across - up, center + across + up, center - across + up]
}

/// The eigenvalues and unit eigenvectors of a symmetric matrix, smallest first, by Jacobi rotations.
pub(crate) fn eigen(mut matrix: DMat3) -> [(f64, DVec3); 3] {
    let mut axes = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(15) {
        let (off, first, second) = (matrix.col(p)[q], matrix.col(p)[p], matrix.col(q)[q]);
        if off.abs() <= 1e-9 * (first.abs() + second.abs()) {
            continue;
        }
        let cotangent = (second - first) / (2.0 * off);
        let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(q)[q]) = (cosine, cosine);
        (turn.col_mut(q)[p], turn.col_mut(p)[q]) = (tangent * cosine, -tangent * cosine);
        matrix = turn.transpose() * matrix * turn;
        axes *= turn;
    }
    let mut pairs = [0, 1, 2].map(|axis| (matrix.col(axis)[axis], axes.col(axis)));
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilted_rectangle_has_the_spread_of_the_closed_form() {
        let (across, up) = (DVec3::new(2.0, 2.0, 1.0), DVec3::new(1.0, -1.0, 0.0));
        let normal = across.cross(up).normalize();
        let mut patch = Patch::of_loop(normal, &rectangle(DVec3::X - across, across, up));
        patch.add(&Patch::of_loop(normal, &rectangle(DVec3::X + across, across, up)));
        let [flat, short, long] = eigen(patch.moments.spread());
        assert!((patch.area() - 12.0 * 8f64.sqrt()).abs() < 1e-9);
        assert!(patch.moments.centroid().distance(DVec3::X) < 1e-9);
        assert!(flat.0.abs() < 1e-9 && (short.0 - 8.0 / 12.0).abs() < 1e-9 && (long.0 - 12.0).abs() < 1e-9);
        assert!(long.1.cross(across).length() < 1e-6);
    }
}
