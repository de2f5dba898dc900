//! Contact patches as they are kept from step to step.

use crate::body::Body;
use crate::collide::Patch;
use bytemuck::{Pod, Zeroable};
use kke_core::simd::Lanes;
use kke_core::{Vec3, math};

pub(crate) const NONE: u32 = u32::MAX;
/// The separation of a point that is not in use, so far that it never pushes.
const UNUSED: f32 = 1e9;

/// Up to four points between bodies `a` and `b`, in world axes. Five rows of eight, which the solver transposes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Manifold {
    /// From `a` to `b`.
    pub normal: Vec3,
    pub friction: f32,
    /// From `a`'s centre of mass to `b`'s.
    pub offset: Vec3,
    pub restitution: f32,

    /// The x, y and z of each point, from `b`'s centre of mass.
    pub anchors: [[f32; 4]; 3],
    /// The lever of the torque against rolling, in metres.
    pub rolling: f32,
    pub len: u32,
    /// How fast `b`'s surface moves over `a`'s when the bodies do not, along the solver's two tangents.
    pub surface_speeds: [f32; 2],

    /// The solver keeps these up to date while the manifold is reused.
    pub separations: [f32; 4],
    /// This and the rest are what `b` received in the last substep.
    pub impulses: [f32; 4],

    pub friction_impulse: Vec3,
    pub twist_impulse: f32,
    pub rolling_impulse: Vec3,
    /// The triangle of `a` that it is deepest on, if `a` has triangles.
    pub triangle: u32,
}

impl Manifold {
    /// Has no points, and pushes nothing.
    pub const EMPTY: Self = Self {
        normal: Vec3::Z,
        friction: 0.0,
        offset: Vec3::ZERO,
        restitution: 0.0,
        anchors: [[0.0; 4]; 3],
        rolling: 0.0,
        len: 0,
        surface_speeds: [0.0; 2],
        separations: [UNUSED; 4],
        impulses: [0.0; 4],
        friction_impulse: Vec3::ZERO,
        twist_impulse: 0.0,
        rolling_impulse: Vec3::ZERO,
        triangle: 0,
    };

    /// From a patch in `a`'s frame. `offset` is between the centres of mass when the two touch.
    pub fn new(patch: &Patch, [a, b]: [&Body; 2], center_of_b: Vec3, offset: Vec3) -> Self {
        let lever = |body: &Body| body.rolling_resistance * body.extent.rolling_radius;
        let material_of_a = a.material_of(patch.triangle);
        let mut manifold = Self {
            normal: math::rotate(a.rotation, patch.normal),
            friction: (material_of_a.friction * b.material.friction).sqrt(),
            offset,
            restitution: material_of_a.restitution.max(b.material.restitution),
            rolling: lever(a).max(lever(b)),
            len: patch.points().len() as u32,
            triangle: patch.triangle,
            ..Self::EMPTY
        };
        if a.finish.is_some() || b.finish.is_some() {
            // The same basis as the solver's.
            let ((u, v), velocity) =
                (manifold.normal.any_orthonormal_pair(), b.surface_velocity() - a.surface_velocity());
            manifold.surface_speeds = [u.dot(velocity), v.dot(velocity)];
        }
        for (at, point) in patch.points().iter().enumerate() {
            let [x, y, z] = &mut manifold.anchors;
            [x[at], y[at], z[at]] = math::rotate(a.rotation, point.position - center_of_b).to_array();
            manifold.separations[at] = point.separation;
        }
        manifold
    }

    #[inline]
    pub fn anchor(&self, point: usize) -> Vec3 {
        Vec3::new(self.anchors[0][point], self.anchors[1][point], self.anchors[2][point])
    }

    pub fn least_separation(&self) -> f32 {
        self.separations.into_iter().fold(UNUSED, f32::min)
    }

    #[inline(always)]
    pub fn rows(&self) -> &[Lanes; 5] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [Lanes; 5] {
        bytemuck::cast_mut(self)
    }

    /// Hands this manifold's impulses to the one of `successors` with the nearest normal, each to the nearest point.
    pub fn warm_start(&self, successors: &mut [Self]) {
        let alignment = |successor: &Self| successor.normal.dot(self.normal);
        let successor = successors
            .iter_mut()
            .reduce(|best, successor| if alignment(successor) > alignment(best) { successor } else { best });
        let total = self.impulses.iter().sum::<f32>()
            + (self.friction_impulse + self.rolling_impulse).element_sum()
            + self.twist_impulse;
        let Some(successor) = successor.filter(|successor| alignment(successor) > 0.8 && total.is_finite()) else {
            return;
        };
        for point in (0..self.len as usize).filter(|&point| self.impulses[point] > 0.0) {
            // An impulse should not pass to a point that has a gap, where it would be lost.
            let mismatch = |at: usize| {
                let hover = 8.0 * (successor.separations[at] - self.separations[point]).max(0.0);
                successor.anchor(at).distance_squared(self.anchor(point)) + hover * hover
            };
            let nearest =
                (1..successor.len as usize).fold(0, |best, at| if mismatch(at) < mismatch(best) { at } else { best });
            successor.impulses[nearest] += self.impulses[point];
        }
        successor.friction_impulse += self.friction_impulse;
        successor.twist_impulse += self.twist_impulse;
        successor.rolling_impulse += self.rolling_impulse;
    }
}

/// What the solver sorts a manifold by, kept apart so that sorting does not load the manifold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ManifoldHeader {
    pub next: u32,
    pub points: u8,
    pub rolls: bool,
}

/// All manifolds. Those of one pair form a chain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manifolds {
    pub items: Vec<Manifold>,
    pub headers: Vec<ManifoldHeader>,
    pub free: Vec<u32>,
}

impl Manifolds {
    #[inline]
    pub fn chain(&self, first: u32) -> impl Iterator<Item = usize> {
        let some = |at: u32| (at != NONE).then_some(at as usize);
        std::iter::successors(some(first), move |&at| some(self.headers[at].next))
    }

    #[inline]
    pub fn of(&self, first: u32) -> impl Iterator<Item = &Manifold> {
        self.chain(first).map(|at| &self.items[at])
    }

    pub fn scale_impulses(&mut self, mut at: u32, factor: f32) {
        while at != NONE {
            let manifold = &mut self.items[at as usize];
            manifold.impulses = manifold.impulses.map(|impulse| impulse * factor);
            manifold.friction_impulse *= factor;
            manifold.twist_impulse *= factor;
            manifold.rolling_impulse *= factor;
            at = self.headers[at as usize].next;
        }
    }

    pub fn in_use(&self) -> usize {
        self.items.len() - self.free.len()
    }

    /// Frees the chain at `first`, and makes it a chain of `manifolds`.
    #[inline]
    pub fn replace(&mut self, first: &mut u32, manifolds: &[Manifold]) {
        while *first != NONE {
            self.free.push(*first);
            *first = self.headers[*first as usize].next;
        }
        for manifold in manifolds {
            let header = ManifoldHeader { next: *first, points: manifold.len as u8, rolls: manifold.rolling > 0.0 };
            if let Some(at) = self.free.pop() {
                (self.items[at as usize], self.headers[at as usize], *first) = (*manifold, header, at);
            } else {
                *first = self.items.len() as u32;
                self.items.push(*manifold);
                self.headers.push(header);
            }
        }
    }
}
