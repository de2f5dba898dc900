//! The lasting changes of shape that metal takes, as plain data.

use crate::asset::PastDent;
use crate::bake::bent;
use crate::{Chunk, Refine};
use kke_core::{Quat, Result, Transform, Vec3, check, math};
use std::f32::consts::TAU;

/// The share of a bowl's radius over which its tip is rounded.
const TIP: f32 = 0.15;
/// A wall buckles into flat facets between creases (Pogorelov 1988). These are their directions around the blow, in
/// turns, and how steep each is.
const FACETS: [(f32, f32); 5] = [(0.03, 1.25), (0.21, 1.5), (0.44, 1.3), (0.6, 1.7), (0.82, 1.35)];
/// Mesh edges across a bowl's radius, and across the width of what is crushed.
const EDGES_PER_RADIUS: f32 = 5.0;
/// The same in metal that is dented all over. Each dent copies the whole mesh, which must not grow as fast for ever.
const EDGES_WHEN_BATTERED: f32 = 2.0;
/// A crushed wall folds in and out by this share of the depth that it loses.
const WRINKLE: f32 = 0.2;
/// No mechanism of a beam has more hinges.
const MOST_HINGES: usize = 8;

/// A surface that is pushed in. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dent {
    /// Its middle, on the surface as it is before.
    pub point: Vec3,
    /// A unit vector inwards.
    pub direction: Vec3,
    /// How far the middle moves.
    pub depth: f32,
    /// The radius of its flat bottom, under a wide striker; zero under a ball.
    pub flat: f32,
    /// The width of its sloping side.
    pub slope: f32,
    /// How far behind the surface material still moves.
    pub reach: f32,
    /// Whether it is in a sheet, which creases.
    pub is_creased: bool,
}

impl Dent {
    pub(crate) fn validate(&self) -> Result<()> {
        check::point("a dent's point", self.point)?;
        check::direction("a dent's direction", self.direction)?;
        check::non_negative("a dent's flat", self.flat)?;
        [self.depth, self.slope, self.reach].into_iter().try_for_each(|size| check::positive("a dent's size", size))
    }

    /// The chunk with the dent; `None` if the dent does not reach it.
    pub(super) fn of(&self, chunk: &Chunk) -> Option<Chunk> {
        let radius = self.flat + self.slope;
        let extent = radius.max(self.reach.min(2.0 * radius));
        if chunk.bounds().nearest(self.point).distance(self.point) > extent {
            return None;
        }
        let (facets, hardened) = (self.facets(), chunk.plastic.depth_at(self.point, self.direction));
        let edges = if chunk.plastic.is_battered() { EDGES_WHEN_BATTERED } else { EDGES_PER_RADIUS };
        let edge = radius.min(chunk.bounds().size().max_element()) / edges;
        let refine = Refine::new(self.point, self.direction, extent, edge);
        let mut dented = chunk.deformed(&refine, &|point| self.shift(point, &facets)).ok()?;
        let (bottom, depth) = (self.point + self.direction * self.depth, hardened + self.depth);
        dented.plastic.add(PastDent { bottom, direction: self.direction, depth, radius });
        Some(dented)
    }

    /// Where a point of the metal goes.
    pub(super) fn moved(&self, point: Vec3) -> Vec3 {
        point + self.shift(point, &self.facets())
    }

    /// Across the blow, each as long as its facet is steep. They are turned by an angle that differs from dent to dent.
    fn facets(&self) -> [Vec3; 5] {
        let (first, spin) = (self.direction.any_orthonormal_vector(), libm::fmodf(self.depth * 1e5, 1.0));
        FACETS.map(|(turn, slope)| math::rotate(math::exp(self.direction * (TAU * (turn + spin))), first) * slope)
    }

    fn shift(&self, point: Vec3, facets: &[Vec3; 5]) -> Vec3 {
        let along = (point - self.point).dot(self.direction);
        let sideways = point - self.point - self.direction * along;
        if self.flat > 0.0 {
            let beyond = ((sideways.length() - self.flat) / self.slope).clamp(0.0, 1.0);
            let (behind, weight) = ((along / self.reach).clamp(0.0, 1.0), self.depth * (1.0 - beyond * beyond));
            // Two folds along the crushed length, which run in and out around it.
            let phase = 2.0 * TAU * behind + 4.0 * facets[0].dot(sideways) / self.flat;
            let wrinkle =
                if self.is_creased { 4.0 * behind * (1.0 - behind) * WRINKLE * libm::sinf(phase) } else { 0.0 };
            return (self.direction * (1.0 - behind) + sideways.normalize_or_zero() * wrinkle) * weight;
        }
        let faceted = facets.iter().filter(|_| self.is_creased).map(|facet| facet.dot(sideways));
        let (across, along) = (faceted.fold(sideways.length(), f32::max) / self.slope, along / self.reach);
        // Steep near the middle, as a real dent is, with a rounded tip.
        let from_tip = (across * across + along * along + TIP * TIP).sqrt() - TIP;
        let inside = (1.0 - from_tip / ((1.0 + TIP * TIP).sqrt() - TIP)).max(0.0);
        self.direction * (self.depth * inside * if self.is_creased { inside.sqrt().sqrt() } else { inside })
    }
}

/// A place where a beam has yielded right through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    /// The middle of the section.
    pub point: Vec3,
    /// How what lies beyond it turns against what lies before: an axis times an angle in radians.
    pub rotation: Vec3,
}

/// A beam that is bent at plastic hinges, and straight between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// A unit vector along the beam.
    pub axis: Vec3,
    /// In their order along it.
    pub hinges: Vec<Hinge>,
    /// The length over which each bends, in metres.
    pub length: f32,
    /// Moves the whole afterwards, so that its anchor or its centre of mass stays.
    pub base: Transform,
    /// A further shift that grows from nothing to all between two places along the axis, so that a second anchor stays.
    pub stretch: Option<(Vec3, [f32; 2])>,
}

impl Fold {
    pub(crate) fn validate(&self) -> Result<()> {
        check::direction("a fold's axis", self.axis)?;
        check::positive("a hinge's length", self.length)?;
        check::at_most("hinges", self.hinges.len(), MOST_HINGES)?;
        self.base.validate()
    }

    /// The furthest that any of its hinges turns, in radians.
    pub(super) fn angle(&self) -> f32 {
        self.hinges.iter().map(|hinge| hinge.rotation.length()).fold(0.0, f32::max)
    }

    /// How the material at a point turns.
    pub(super) fn turn_at(&self, point: Vec3) -> Quat {
        let before = self.hinges.iter().filter(|hinge| hinge.point.dot(self.axis) < point.dot(self.axis));
        before.fold(self.base.rotation, |turn, hinge| math::compose(turn, math::exp(hinge.rotation)))
    }

    /// Where a point goes.
    pub(super) fn moved(&self, point: Vec3) -> Vec3 {
        let place = point.dot(self.axis);
        let turned = self.hinges.iter().rev().fold(point, |point, hinge| {
            let share = ((place - hinge.point.dot(self.axis)) / self.length + 0.5).clamp(0.0, 1.0);
            hinge.point + math::rotate(math::exp(hinge.rotation * share), point - hinge.point)
        });
        let stretched = |(shift, [from, to]): (Vec3, [f32; 2])| shift * ((place - from) / (to - from)).clamp(0.0, 1.0);
        self.base.point(turned) + self.stretch.map_or(Vec3::ZERO, stretched)
    }

    pub(super) fn of(&self, chunk: &Chunk) -> Option<Chunk> {
        let places = Vec::from_iter(self.hinges.iter().map(|hinge| hinge.point.dot(self.axis)));
        let mut bent = bent(chunk, self.axis, &places, self.length, &|point| self.moved(point) - point).ok()?;
        bent.plastic.dents.iter_mut().for_each(|dent| dent.bottom = self.moved(dent.bottom));
        bent.plastic.rotation += self.angle();
        Some(bent)
    }
}
