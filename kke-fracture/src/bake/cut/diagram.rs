//! Convex cells that fill space.

use crate::asset::Substance;
use crate::geometry::{Carver, DVec3, FaceOrigin, Plane, Solid};
use std::ops::Range;

/// The nearest sites nearly always close a cell, so only they are sorted at first.
const NEAREST: usize = 24;

/// One side of a cell. The cell on its other side has the same plane flipped, under `key ^ 1`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Wall {
    pub plane: Plane,
    pub key: u32,
}

impl Wall {
    pub fn other_side(&self) -> Self {
        Self { plane: self.plane.flipped(), key: self.key ^ 1 }
    }
}

/// Cells that are `factor` times longer along `axis`.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub axis: DVec3,
    pub factor: f64,
}

impl Stretch {
    pub const NONE: Self = Self { axis: DVec3::X, factor: 1.0 };

    pub fn of(substance: &Substance) -> Self {
        Self { axis: substance.axis, factor: substance.pattern.cells().map_or(1.0, |cells| cells.stretch.into()) }
    }

    /// Into the space in which the cells are even.
    #[inline]
    pub fn even(&self, point: DVec3) -> DVec3 {
        point + self.axis * (point.dot(self.axis) * (1.0 / self.factor - 1.0))
    }
}

pub(crate) enum Diagram {
    /// The Voronoi cells of sites, which are given in the space where cells are even.
    Voronoi { sites: Vec<DVec3>, stretch: Stretch },
    /// The walls of each cell.
    Listed(Vec<Vec<Wall>>),
}

impl Diagram {
    /// One cell without walls.
    pub fn whole() -> Self {
        Self::Listed(vec![Vec::new()])
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Voronoi { sites, .. } => sites.len(),
            Self::Listed(cells) => cells.len(),
        }
    }

    /// A cell near the middle of some, before which they can be carved apart with the same result.
    pub(super) fn middle_of(&self, cells: Range<usize>) -> Option<usize> {
        let begins_group = |&cell: &usize| match self {
            Self::Voronoi { .. } => true,
            Self::Listed(walls) => walls[cell].first() != walls[cell - 1].first(),
        };
        ((cells.start + cells.len() / 2).max(cells.start + 1)..cells.end).find(begins_group)
    }

    /// Gives `visit` each of some cells in turn, with the part of `solid` in it and the walls that cut it.
    pub(super) fn carve_each(
        &self,
        cells: Range<usize>,
        solid: &Solid,
        carver: &mut Carver,
        mut visit: impl FnMut(u32, &Solid, Vec<Plane>),
    ) {
        match self {
            Self::Voronoi { sites, stretch } => {
                for cell in cells.start as u32..cells.end as u32 {
                    let used = carve_voronoi(sites, stretch, cell, solid, carver);
                    visit(cell, carver.rest(solid), used);
                }
            }
            // Cells that begin with the same walls, as those of one sector of a web do, are carved from what those leave.
            Self::Listed(all) => {
                let mut cell = cells.start as u32;
                for group in all[cells].chunk_by(|a, b| a.first() == b.first()) {
                    let in_common = |walls: &Vec<Wall>| walls.iter().zip(&group[0]).take_while(|(a, b)| a == b).count();
                    let shared = group[1..].iter().map(in_common).min().unwrap_or(0);
                    let used = carve_by(&group[0][..shared], solid, carver);
                    let sector = (!used.is_empty()).then(|| carver.rest(solid).clone());
                    let sector = sector.as_ref().unwrap_or(solid);
                    for walls in group {
                        let own = carve_by(&walls[shared..], sector, carver);
                        visit(cell, carver.rest(sector), [&used[..], &own].concat());
                        cell += 1;
                    }
                }
            }
        }
    }
}

/// Leaves the part of `solid` within the walls in the carver, and returns those that cut it.
fn carve_by(walls: &[Wall], solid: &Solid, carver: &mut Carver) -> Vec<Plane> {
    carver.restart();
    let cutting = walls.iter().filter(|wall| carver.clip(solid, &wall.plane, FaceOrigin::Crack(wall.key)));
    cutting.map(|wall| wall.plane).collect()
}

/// The same for the cell of one site.
fn carve_voronoi(sites: &[DVec3], stretch: &Stretch, cell: u32, solid: &Solid, carver: &mut Carver) -> Vec<Plane> {
    carver.restart();
    let (site, mut used) = (sites[cell as usize], Vec::with_capacity(16));
    // The bits of a distance order as it does.
    let apart = sites.iter().map(|other| other.distance_squared(site).to_bits()).zip(0..);
    let mut others: Vec<(u64, u32)> = apart.filter(|&(_, other)| other != cell).collect();
    let (mut radius_squared, mut sorted) = (None, 0);
    for rank in 0..others.len() {
        if rank == sorted {
            // Few cells need more than their nearest sites, so those are sorted in growing batches.
            sorted += sort_least(&mut others[rank..], NEAREST + 3 * rank);
        }
        let (distance_squared, other) = others[rank];
        // A site more than twice as far as the farthest point can take nothing.
        if radius_squared.is_some_and(|radius: f64| f64::from_bits(distance_squared) > 4.0 * radius) {
            break;
        }
        let wall = bisector(sites, stretch, cell, other);
        if carver.clip(solid, &wall.plane, FaceOrigin::Crack(wall.key)) {
            used.push(wall.plane);
            radius_squared = None;
        } else if radius_squared.is_none() {
            let reach = carver.rest(solid).points.iter().map(|&p| stretch.even(p).distance_squared(site));
            radius_squared = Some(reach.fold(0.0, f64::max));
        }
    }
    used
}

/// Puts up to `most` of the least items first, in order, and returns how many.
fn sort_least(items: &mut [(u64, u32)], most: usize) -> usize {
    let least = if items.len() > most { items.select_nth_unstable(most).0 } else { items };
    least.sort_unstable();
    least.len()
}

/// The wall that the cell of one site shares with the cell of another.
pub(crate) fn bisector(sites: &[DVec3], stretch: &Stretch, cell: u32, other: u32) -> Wall {
    let (low, high) = (cell.min(other), cell.max(other));
    let (a, b) = (sites[low as usize], sites[high as usize]);
    let normal = stretch.even(b - a);
    let plane = match normal.try_normalize() {
        Some(unit) => Plane { normal: unit, offset: (b - a).dot(a.midpoint(b)) / normal.length() },
        // Of two sites in one place, the first takes all.
        None => Plane { normal: DVec3::X, offset: 1e30 },
    };
    let wall = Wall { plane, key: 2 * (low * sites.len() as u32 + high) };
    if cell == low { wall } else { wall.other_side() }
}
