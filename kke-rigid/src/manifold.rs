//! Contact patches as they are kept from step to step.

use crate::body::Body;
use crate::collide::Patch;
use bytemuck::{Pod, Zeroable};
use kke_core::codec::ensure;
use kke_core::simd::Lanes;
use kke_core::{Result, Vec3, math};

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
    spare: [f32; 2],

    /// The solver keeps these up to date while the manifold is reused.
    pub separations: [f32; 4],
    /// This and the rest are what `b` received in the last substep.
    pub impulses: [f32; 4],

    pub friction_impulse: Vec3,
    pub twist_impulse: f32,
    pub rolling_impulse: Vec3,
    pad: f32,
}

kke_core::store!(words Manifold);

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
        spare: [0.0; 2],
        separations: [UNUSED; 4],
        impulses: [0.0; 4],
        friction_impulse: Vec3::ZERO,
        twist_impulse: 0.0,
        rolling_impulse: Vec3::ZERO,
        pad: 0.0,
    };

    /// From a patch in `a`'s frame. `offset` is between the centres of mass when the two touch.
    pub fn new(patch: &Patch, [a, b]: [&Body; 2], center_of_b: Vec3, offset: Vec3) -> Self {
        let lever = |body: &Body| body.rolling_resistance * body.extent.rolling_radius;
        let mut manifold = Self {
            normal: math::rotate(a.rotation, patch.normal),
            friction: (a.material.friction * b.material.friction).sqrt(),
            offset,
            restitution: a.material.restitution.max(b.material.restitution),
            rolling: lever(a).max(lever(b)),
            len: patch.points().len() as u32,
            ..Self::EMPTY
        };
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

    /// Hands this manifold's impulses to the one of `heirs` with the nearest normal, each to the nearest point.
    pub fn bequeath(&self, heirs: &mut [Self]) {
        let likeness = |heir: &Self| heir.normal.dot(self.normal);
        let heir = heirs.iter_mut().reduce(|best, heir| if likeness(heir) > likeness(best) { heir } else { best });
        let total = self.impulses.iter().sum::<f32>()
            + (self.friction_impulse + self.rolling_impulse).element_sum()
            + self.twist_impulse;
        let Some(heir) = heir.filter(|heir| likeness(heir) > 0.8 && total.is_finite()) else { return };
        for point in (0..self.len as usize).filter(|&point| self.impulses[point] > 0.0) {
            // A point that hovers is a poor heir to one that carried load.
            let unlikeness = |at: usize| {
                let hover = 8.0 * (heir.separations[at] - self.separations[point]).max(0.0);
                heir.anchor(at).distance_squared(self.anchor(point)) + hover * hover
            };
            let nearest =
                (1..heir.len as usize).fold(0, |best, at| if unlikeness(at) < unlikeness(best) { at } else { best });
            heir.impulses[nearest] += self.impulses[point];
        }
        heir.friction_impulse += self.friction_impulse;
        heir.twist_impulse += self.twist_impulse;
        heir.rolling_impulse += self.rolling_impulse;
    }
}

/// What can be known of a manifold without loading it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    next: u32,
    pub points: u8,
    pub rolls: bool,
}

kke_core::store!(Link { next, points, rolls });

/// All manifolds. Those of one pair form a chain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manifolds {
    pub items: Vec<Manifold>,
    pub links: Vec<Link>,
    free: Vec<u32>,
}

kke_core::store!(Manifolds { items, links, free });

impl Manifolds {
    #[inline]
    pub fn chain(&self, first: u32) -> impl Iterator<Item = usize> {
        let some = |at: u32| (at != NONE).then_some(at as usize);
        std::iter::successors(some(first), move |&at| some(self.links[at].next))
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
            at = self.links[at as usize].next;
        }
    }

    /// Checks that the chains at `firsts` and the free list hold each stored manifold once.
    pub fn check_chains(&self, firsts: impl Iterator<Item = u32>) -> Result<()> {
        const RULE: &str = "each manifold must be free or belong to one pair";
        ensure(self.links.len() == self.items.len(), RULE)?;
        let mut is_taken = vec![false; self.items.len()];
        let mut take = |at: u32| {
            ensure(is_taken.get_mut(at as usize).map(|taken| std::mem::replace(taken, true)) == Some(false), RULE)
        };
        self.free.iter().try_for_each(|&at| take(at))?;
        for mut at in firsts {
            while at != NONE {
                take(at)?;
                let (link, len) = (self.links[at as usize], self.items[at as usize].len);
                ensure((1..=4).contains(&len) && u32::from(link.points) == len, "a manifold must have 1 to 4 points")?;
                at = link.next;
            }
        }
        Ok(())
    }

    pub fn in_use(&self) -> usize {
        self.items.len() - self.free.len()
    }

    /// Frees the chain at `first`, and makes it a chain of `manifolds`.
    #[inline]
    pub fn replace(&mut self, first: &mut u32, manifolds: &[Manifold]) {
        while *first != NONE {
            self.free.push(*first);
            *first = self.links[*first as usize].next;
        }
        for manifold in manifolds {
            let link = Link { next: *first, points: manifold.len as u8, rolls: manifold.rolling > 0.0 };
            if let Some(at) = self.free.pop() {
                (self.items[at as usize], self.links[at as usize], *first) = (*manifold, link, at);
            } else {
                *first = self.items.len() as u32;
                self.items.push(*manifold);
                self.links.push(link);
            }
        }
    }
}
