//! Describing a rope.

use kke_core::{Error, Groups, Material, Result, Tie, Vec3, check};
use std::f32::consts::PI;

/// The most links of one rope. A longer rope gets longer links.
pub(super) const MOST_LINKS: usize = 512;
const MOST_POINTS: usize = 1 << 16;
const MOST_TIES: usize = 1 << 12;
/// A Young's modulus between those of rubbers and of laid fibres, in Pa.
const STIFFEST_ELASTIC: f32 = 2e8;

/// Everything that a new rope needs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeDef {
    /// The line along which it starts, in world space. That is its length.
    pub path: Vec<Vec3>,
    /// From 1 mm to 1 m. Default: 1 cm.
    pub radius: f32,
    /// Its density, strength, stiffness and friction count. Default: [`Material::ROPE`].
    pub material: Material,
    /// The most that a link measures, in metres, though none is under three radii. Default: 0.2.
    pub link_length: f32,
    /// Default: none.
    pub ties: Vec<Tie>,
    /// What it collides with. Default: everything.
    pub groups: Groups,
    /// A number for the game, which each link gets.
    pub user_data: u64,
}

impl RopeDef {
    /// A loose rope through these points.
    pub fn new(path: impl IntoIterator<Item: Into<Vec3>>) -> Self {
        Self {
            path: path.into_iter().take(MOST_POINTS + 1).map(Into::into).collect(),
            radius: 0.01,
            material: Material::ROPE,
            link_length: 0.2,
            ties: Vec::new(),
            groups: Groups::ALL,
            user_data: 0,
        }
    }

    /// A rope from one tie to another that is `slack` metres longer than the gap, and starts sagging towards -Y.
    pub fn between(from: Tie, to: Tie, slack: f32) -> Self {
        let [start, end] = [from, to].map(|tie| tie.bounds.center());
        let along = (end - start).normalize_or(Vec3::X);
        let down = Vec3::NEG_Y.reject_from_normalized(along).try_normalize().unwrap_or(along.any_orthonormal_vector());
        let parabola = |sag: f32| {
            let shares = (0..=64).map(|step| step as f32 / 64.0);
            Self::new(shares.map(|share| start + (end - start) * share + down * (4.0 * sag * share * (1.0 - share))))
        };
        let length = start.distance(end) + slack;
        // A slack that is negative or NaN gives a path that is refused.
        let mut range = if slack == 0.0 { [0.0; 2] } else { [0.0 * slack.sqrt(), length] };
        for _ in 0..24 {
            let middle = 0.5 * (range[0] + range[1]);
            range[usize::from(parabola(middle).length() > length)] = middle;
        }
        parabola(range[0]).with_ties([from, to])
    }

    kke_core::setters! {
        with_radius => radius: f32,
        with_material => material: Material,
        with_link_length => link_length: f32,
        with_ties => ties: Vec<Tie> as into,
        with_groups => groups: Groups,
        with_user_data => user_data: u64,
    }

    /// Of its path, in metres.
    pub fn length(&self) -> f32 {
        self.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// Refuses what cannot be simulated.
    pub fn validate(&self) -> Result<()> {
        check::at_most("points of a rope", self.path.len(), MOST_POINTS)?;
        check::points("a point of the rope", &self.path)?;
        check::that("the rope's radius", self.radius, (1e-3..=1.0).contains(&self.radius), "from 0.001 to 1")?;
        if !(self.radius..=1e4).contains(&self.length()) {
            return Err(Error::Invalid { what: "the rope", reason: "it must be from its radius to 10 km long" });
        }
        self.material.validate().and(check::positive("link length", self.link_length))?;
        check::at_most("ties", self.ties.len(), MOST_TIES)?;
        self.ties.iter().try_for_each(Tie::validate)
    }

    /// In m².
    pub(super) fn section(&self) -> f32 {
        PI * self.radius * self.radius
    }

    /// Whether it stretches by Hooke's law. A fibre or a metal stretches too little to see, and is held at its length.
    pub(super) fn is_elastic(&self) -> bool {
        self.material.young < STIFFEST_ELASTIC
    }

    /// How many links it gets, if it is valid.
    pub(crate) fn link_count(&self) -> usize {
        let length = self.length();
        ((length / self.link_length - 1e-3).ceil().min(length / (3.0 * self.radius)) as usize)
            .clamp(1 + usize::from(self.is_elastic()), MOST_LINKS)
    }

    /// The ends of its links, at equal distances along the path.
    pub(super) fn knots(&self) -> Vec<Vec3> {
        let (count, mut knots, mut passed) = (self.link_count(), vec![self.path[0]], 0.0);
        let stride = self.length() / count as f32;
        for pair in self.path.windows(2) {
            let length = pair[0].distance(pair[1]);
            while knots.len() < count && knots.len() as f32 * stride < passed + length {
                knots.push(pair[0] + (pair[1] - pair[0]) * ((knots.len() as f32 * stride - passed) / length));
            }
            passed += length;
        }
        knots.extend(self.path.last());
        knots
    }
}
