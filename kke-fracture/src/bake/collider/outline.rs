//! The collider of a whole prop: split where a hull would fill air that a ball can reach, then merge.

use super::voxels::{Block, Voxels, Wrap};
use crate::geometry::{Carver, Convex, DVec3, Plane, Solid, least};

const MOST_BLOCKS: usize = 24;
const CORNERS: usize = 32;
/// The air that the core of one hull may hold, as a share of the core of the whole prop and of its own.
const AIR_OF_PROP: f64 = 0.008;
const AIR_OF_HULL: f64 = 0.07;
/// A prop that fills this share of its hull needs no other.
const NEARLY_CONVEX: f64 = 0.9;

/// How closely hulls follow the surface.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    /// They bridge dimples and grooves.
    Loose,
    /// A ball that touches them is near enough to the mesh to dent it.
    Snug,
}

struct Group {
    blocks: Vec<Block>,
    wrap: Wrap,
    /// The air in its core beyond what it may hold, in voxels.
    excess: f64,
    /// All the air in its wrap.
    air: u32,
}

struct Decomposer {
    voxels: Voxels,
    rind_percent: i32,
    least_allowance: f64,
    /// The axis that is nearest to upright.
    up: usize,
}

pub(crate) fn outline(solid: &Solid, volume: f64, fit: Fit, up: DVec3, carver: &mut Carver) -> Vec<Convex> {
    let Some(whole) = Convex::new(&solid.points, CORNERS) else { return Vec::new() };
    if volume > NEARLY_CONVEX * whole.volume {
        return vec![whole];
    }
    let up = up.abs().max_position();
    let voxels = Voxels::new(solid, up);
    let Some(wrap) = voxels.wrap(&voxels.all) else { return vec![whole] };
    let rind_percent = if let Fit::Loose = fit { 11 } else { 3 };
    let (total, air) = voxels.contents(&wrap.core(rind_percent));
    let decomposer = Decomposer { voxels, rind_percent, least_allowance: AIR_OF_PROP * f64::from(total), up };
    let groups = decomposer.merge(decomposer.split(decomposer.group(wrap, air)));
    if groups.len() == 1 {
        return vec![whole];
    }
    let mut points = Vec::new();
    let hull = |group: &Group| {
        points.clear();
        for bounds in group.blocks.iter().map(|block| decomposer.voxels.bounds(block)) {
            let sides = DVec3::AXES
                .into_iter()
                .flat_map(|axis| [Plane::through(bounds.max, axis), Plane::through(bounds.min, -axis)]);
            points.extend(&carver.inside(solid, sides).points);
        }
        Convex::new(&points, CORNERS * 3 / 4)
    };
    let hulls: Vec<_> = groups.iter().filter_map(hull).collect();
    if hulls.is_empty() { vec![whole] } else { hulls }
}

impl Decomposer {
    fn group(&self, wrap: Wrap, air: u32) -> Group {
        Group { blocks: vec![wrap.block()], wrap, excess: self.excess(&wrap), air }
    }

    fn excess(&self, wrap: &Wrap) -> f64 {
        let (total, air) = self.voxels.contents(&wrap.core(self.rind_percent));
        f64::from(air) - self.least_allowance.max(AIR_OF_HULL * f64::from(total))
    }

    fn split(&self, root: Group) -> Vec<Group> {
        let mut groups = vec![root];
        while groups.len() < MOST_BLOCKS {
            let too_airy = (0..groups.len()).filter(|&at| groups[at].excess > 0.0);
            let Some(worst) = least(too_airy, |&at| -groups[at].excess) else { break };
            let block = groups[worst].blocks[0];
            let measure = |half: Block| self.voxels.wrap(&half).map(|wrap| (wrap, self.voxels.contents(&wrap).1));
            let part = |axis: usize, at: usize| {
                let [low, high] = block.halves(axis, at);
                measure(low).zip(measure(high))
            };
            let partings = (0..3).filter_map(|axis| part(axis, self.voxels.best_parting(&block, axis)?));
            let best = partings.min_by_key(|(low, high)| low.1 + high.1);
            // No one cut takes the air out of a vase, and chasing small gains would slice it into rings.
            let halved = || {
                let axes = (0..3).filter(|&axis| block.high[axis] > block.low[axis]);
                let axis = least(axes, |&axis| -self.voxels.bounds(&block).size()[axis])?;
                part(axis, (block.low[axis] + block.high[axis]).div_ceil(2))
            };
            // Nor out of a bookcase. Its sides come off first, or their tops would raise the hulls of its shelves.
            let off_board = |is_level: bool| {
                let axes = (0..3).filter(|&axis| (axis == self.up) == is_level);
                self.voxels.largest_board(&block, axes).and_then(|(axis, at)| part(axis, at))
            };
            let best = best.filter(|(low, high)| 4 * (low.1 + high.1) < 3 * groups[worst].air);
            match off_board(false).or(best).or_else(|| off_board(true)).or_else(halved) {
                Some((low, high)) => {
                    groups[worst] = self.group(low.0, low.1);
                    groups.push(self.group(high.0, high.1));
                }
                None => groups[worst].excess = 0.0,
            }
        }
        groups
    }

    /// Joins touching groups, those that take in the least new air first.
    fn merge(&self, mut groups: Vec<Group>) -> Vec<Group> {
        let offer = |groups: &[Group], a: usize, b: usize| {
            let touch = groups[a].blocks.iter().any(|own| groups[b].blocks.iter().any(|other| own.touches(other)));
            let wrap = touch.then(|| groups[a].wrap.union(&groups[b].wrap)).filter(|wrap| self.excess(wrap) <= 0.0)?;
            let air = self.voxels.contents(&wrap).1;
            Some((i64::from(air) - i64::from(groups[a].air + groups[b].air), a, b, air))
        };
        let pairs = (0..groups.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut offers: Vec<_> = pairs.filter_map(|(a, b)| offer(&groups, a, b)).collect();
        while let Some(&(_, a, b, air)) = offers.iter().min() {
            let (blocks, wrap) = (std::mem::take(&mut groups[b].blocks), groups[a].wrap.union(&groups[b].wrap));
            groups[a].blocks.extend(blocks);
            (groups[a].wrap, groups[a].air) = (wrap, air);
            offers.retain(|offer| ![a, b].contains(&offer.1) && ![a, b].contains(&offer.2));
            offers.extend((0..groups.len()).filter(|&other| other != a).filter_map(|other| offer(&groups, a, other)));
        }
        groups.retain(|group| !group.blocks.is_empty());
        groups
    }
}
