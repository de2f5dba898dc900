//! The collider of a whole prop: split where a hull would fill air that a ball can reach, then merge.

use super::voxels::{Block, Voxels, Wrap};
use crate::geometry::{Carver, Convex, DVec3, Plane, Solid};

const MOST_BLOCKS: usize = 24;
const CORNERS: usize = 32;
/// The air that one hull may hold, as a share of the hull around the whole prop and of its own.
const AIR_OF_PROP: f64 = 0.012;
const AIR_OF_HULL: f64 = 0.14;

struct Group {
    blocks: Vec<Block>,
    wrap: Wrap,
    total: u32,
    air: u32,
}

impl Group {
    fn new(voxels: &Voxels, block: &Block) -> Option<Self> {
        let wrap = voxels.wrap(block)?;
        let (total, air) = voxels.contents(&wrap);
        Some(Self { blocks: vec![wrap.block()], wrap, total, air })
    }
}

pub(crate) fn outline(solid: &Solid, volume: f64, carver: &mut Carver) -> Vec<Convex> {
    let Some(whole) = Convex::new(&solid.points, CORNERS) else { return Vec::new() };
    if volume > (1.0 - AIR_OF_HULL) * whole.volume {
        return vec![whole];
    }
    let voxels = Voxels::new(solid);
    let Some(root) = Group::new(&voxels, &voxels.all) else { return vec![whole] };
    let least_allowance = AIR_OF_PROP * f64::from(root.total);
    let excess = |total: u32, air: u32| f64::from(air) - least_allowance.max(AIR_OF_HULL * f64::from(total));
    let mut groups = split(root, &voxels, excess);
    merge(&mut groups, &voxels, excess);
    if groups.len() == 1 {
        return vec![whole];
    }
    let mut points = Vec::new();
    let hull = |group: &Group| {
        points.clear();
        for bounds in group.blocks.iter().map(|block| voxels.bounds(block)) {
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

fn split(root: Group, voxels: &Voxels, excess: impl Fn(u32, u32) -> f64) -> Vec<Group> {
    let mut groups = vec![root];
    while groups.len() < MOST_BLOCKS {
        let too_airy = (0..groups.len()).filter(|&at| excess(groups[at].total, groups[at].air) > 0.0);
        let Some(worst) = too_airy.max_by_key(|&at| groups[at].air) else { break };
        let block = groups[worst].blocks[0];
        let partings = (0..3).filter_map(|axis| {
            let [low, high] = block.halves(axis, voxels.best_parting(&block, axis)?);
            Some((block.high[axis] - block.low[axis], [Group::new(voxels, &low)?, Group::new(voxels, &high)?]))
        });
        let best = partings.min_by_key(|(length, [low, high])| (low.air + high.air, std::cmp::Reverse(*length)));
        let Some((_, [low, high])) = best else { break };
        groups[worst] = low;
        groups.push(high);
    }
    groups
}

/// Joins touching groups, those that take in the least new air first.
fn merge(groups: &mut Vec<Group>, voxels: &Voxels, excess: impl Fn(u32, u32) -> f64) {
    let offer = |groups: &[Group], a: usize, b: usize| {
        let touch = groups[a].blocks.iter().any(|own| groups[b].blocks.iter().any(|other| own.touches(other)));
        let (total, air) = touch.then(|| voxels.contents(&groups[a].wrap.union(&groups[b].wrap)))?;
        let added = i64::from(air) - i64::from(groups[a].air + groups[b].air);
        (excess(total, air) <= 0.0).then_some((added, a, b, total, air))
    };
    let pairs = (0..groups.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut offers: Vec<_> = pairs.filter_map(|(a, b)| offer(groups, a, b)).collect();
    while let Some(&(_, a, b, total, air)) = offers.iter().min() {
        let (blocks, wrap) = (std::mem::take(&mut groups[b].blocks), groups[a].wrap.union(&groups[b].wrap));
        groups[a].blocks.extend(blocks);
        (groups[a].wrap, groups[a].total, groups[a].air) = (wrap, total, air);
        offers.retain(|offer| ![a, b].contains(&offer.1) && ![a, b].contains(&offer.2));
        offers.extend((0..groups.len()).filter(|&other| other != a).filter_map(|other| offer(groups, a, other)));
    }
    groups.retain(|group| !group.blocks.is_empty());
}
