//! What the game cuts with.

use kke_core::{Aabb, Error, Groups, Result, Transform, Vec3, check, geometry};

/// The most corners of an opening's outline.
const MOST_CORNERS: usize = 64;

/// A clean cut. It goes through any material, and leaves flat faces in the prop's interior slot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blade {
    /// Where it cuts.
    pub shape: BladeShape,
    /// The width of the slot that a sweep leaves, from 1 mm to 1 m. What was in it is lost as dust. Default: 2 mm.
    pub kerf: f32,
    /// How fast the two sides part, or a plug leaves its opening, in m/s. Default: 0, and 4 for an opening.
    pub speed: f32,
    /// What it acts on. Default: everything.
    pub groups: Groups,
}

/// Where a [`Blade`] cuts. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BladeShape {
    /// Right through.
    #[non_exhaustive]
    Plane {
        /// On the plane.
        point: Vec3,
        /// Of any length.
        normal: Vec3,
    },
    /// Only where a straight edge has passed.
    #[non_exhaustive]
    Sweep {
        /// The two ends of the edge before it moved.
        from: [Vec3; 2],
        /// The same ends afterwards.
        to: [Vec3; 2],
    },
    /// Around a plug.
    #[non_exhaustive]
    Opening {
        /// A flat polygon of 3 to 64 corners, which may be concave.
        outline: Vec<Vec3>,
        /// The way in which the plug is pushed. The cut reaches this far on both sides of the outline.
        depth: Vec3,
    },
}

impl Blade {
    /// Cuts right through, along the plane through a point.
    pub fn plane(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self::of(BladeShape::Plane { point: point.into(), normal: normal.into() })
    }

    /// Cuts where an edge passes as its two ends move in straight lines. What it does not get through is notched.
    pub fn sweep(from: [impl Into<Vec3>; 2], to: [impl Into<Vec3>; 2]) -> Self {
        Self::of(BladeShape::Sweep { from: from.map(Into::into), to: to.map(Into::into) })
    }

    /// Cuts around an outline, and pushes the plug out along `depth`.
    pub fn opening(outline: impl IntoIterator<Item: Into<Vec3>>, depth: impl Into<Vec3>) -> Self {
        let outline = outline.into_iter().take(MOST_CORNERS + 1).map(Into::into).collect();
        Self::of(BladeShape::Opening { outline, depth: depth.into() }).with_speed(4.0)
    }

    fn of(shape: BladeShape) -> Self {
        Self { shape, kerf: 0.002, speed: 0.0, groups: Groups::ALL }
    }

    kke_core::setters! {
        with_kerf => kerf: f32,
        with_speed => speed: f32,
        with_groups => groups: Groups,
    }

    /// Refuses NaN, numbers that are out of range, and an outline that shows no area to its depth.
    pub fn validate(&self) -> Result<()> {
        check::that("a blade's kerf", self.kerf, (1e-3..=1.0).contains(&self.kerf), "from 1 mm to 1 m")?;
        check::that("a blade's speed", self.speed, (0.0..=1e3).contains(&self.speed), "from 0 to 1,000 m/s")?;
        match &self.shape {
            BladeShape::Plane { point, normal } => {
                check::point("a blade's point", *point).and(check::direction("a blade's normal", *normal).map(drop))
            }
            BladeShape::Sweep { from, to } => check::points("the end of a blade", [*from, *to].as_flattened()),
            BladeShape::Opening { outline, depth } => {
                check::at_most("corners of an opening", outline.len(), MOST_CORNERS)?;
                check::points("a corner of an opening", outline)?;
                check::point("an opening's depth", *depth)?;
                let direction = check::direction("an opening's depth", *depth)?;
                let fan = outline.windows(2).map(|ends| (ends[0] - outline[0]).cross(ends[1] - outline[0]));
                let has_area = fan.sum::<Vec3>().dot(direction).abs() > 1e-8;
                has_area.then_some(()).ok_or(Error::Invalid { what: "the opening", reason: "its outline has no area" })
            }
        }
    }

    /// The same cut in the coordinates of a frame.
    #[must_use]
    pub fn seen_from(&self, frame: &Transform) -> Self {
        let local = |point: &Vec3| frame.local_point(*point);
        let shape = match &self.shape {
            BladeShape::Plane { point, normal } => {
                BladeShape::Plane { point: local(point), normal: frame.local_vector(*normal) }
            }
            BladeShape::Sweep { from, to } => {
                BladeShape::Sweep { from: from.each_ref().map(local), to: to.each_ref().map(local) }
            }
            BladeShape::Opening { outline, depth } => {
                BladeShape::Opening { outline: outline.iter().map(local).collect(), depth: frame.local_vector(*depth) }
            }
        };
        Self { shape, ..*self }
    }

    /// What it can reach; `None` for a plane.
    pub fn bounds(&self) -> Option<Aabb> {
        match &self.shape {
            BladeShape::Plane { .. } => None,
            BladeShape::Sweep { from, to } => Some(Aabb::of_points(from.iter().chain(to).copied()).grown(self.kerf)),
            BladeShape::Opening { outline, depth } => {
                Some(Aabb::of_points(outline.iter().copied()).swept(*depth).swept(-*depth))
            }
        }
    }

    /// The place on it that stands for a cut into what lies within `bounds`.
    pub fn point_in(&self, bounds: &Aabb) -> Vec3 {
        let (middle, normal) = (bounds.center(), self.normal());
        let on_plane = middle - normal * (middle - self.origin()).dot(normal);
        bounds.nearest(self.bounds().map_or(on_plane, |own| own.nearest(on_plane)))
    }

    /// A unit vector: the way in which the edge moves or the plug is pushed, or a plane's normal.
    pub fn direction(&self) -> Vec3 {
        match &self.shape {
            BladeShape::Sweep { from, to } => (to[0] + to[1] - from[0] - from[1]).normalize_or_zero(),
            _ => self.normal(),
        }
    }

    /// The velocity that it gives to a loose part whose centre of mass is at `center`.
    pub fn kick(&self, center: Vec3) -> Vec3 {
        let normal = self.normal();
        match self.shape {
            BladeShape::Opening { .. } => normal * if self.surrounds(center) { self.speed } else { 0.0 },
            _ => normal * (0.5 * self.speed).copysign((center - self.origin()).dot(normal)),
        }
    }

    /// The share of the way along a line at which it is cut, if it is.
    pub fn crossing(&self, [start, end]: [Vec3; 2]) -> Option<f32> {
        let through = |[a, b, c, d]: [Vec3; 4]| {
            let mut hits = [[a, b, c], [a, c, d]].into_iter();
            let (direction, length) = (end - start).normalize_and_length();
            hits.find_map(|half| geometry::raycast_triangle(half, start, direction, length)).map(|far| far / length)
        };
        match &self.shape {
            BladeShape::Plane { point, normal } => {
                let [from, to] = [start, end].map(|end| (end - point).dot(*normal));
                ((from > 0.0) != (to > 0.0)).then(|| from / (from - to))
            }
            BladeShape::Sweep { from, to } => through([from[0], from[1], to[1], to[0]]),
            BladeShape::Opening { outline, depth } => {
                let mut sides = outline.iter().zip(outline.iter().cycle().skip(1));
                sides.find_map(|(a, b)| through([a - depth, b - depth, b + depth, a + depth]))
            }
        }
    }

    /// Whether it is an opening whose outline goes around a point, as seen along its depth.
    pub(crate) fn surrounds(&self, center: Vec3) -> bool {
        let BladeShape::Opening { outline, .. } = &self.shape else { return false };
        let (across, up) = self.normal().any_orthonormal_pair();
        let corners = outline.iter().map(|corner| [across, up].map(|axis| (*corner - center).dot(axis)));
        let sides = corners.clone().zip(corners.cycle().skip(1));
        let crossings = sides
            .filter(|([a, from], [b, to])| (*from > 0.0) != (*to > 0.0) && (a * to - b * from) / (to - from) > 0.0);
        crossings.count() % 2 == 1
    }

    fn origin(&self) -> Vec3 {
        match &self.shape {
            BladeShape::Plane { point, .. } => *point,
            BladeShape::Sweep { from, to } => from[0].midpoint(from[1]).midpoint(to[0].midpoint(to[1])),
            BladeShape::Opening { outline, .. } => outline.first().copied().unwrap_or_default(),
        }
    }

    fn normal(&self) -> Vec3 {
        match &self.shape {
            BladeShape::Plane { normal, .. } | BladeShape::Opening { depth: normal, .. } => *normal,
            BladeShape::Sweep { from, to } => (to[1] - from[0]).cross(to[0] - from[1]),
        }
        .normalize_or(Vec3::Y)
    }
}
