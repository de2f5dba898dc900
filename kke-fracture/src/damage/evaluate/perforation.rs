//! Bullets: strikers so small and fast that only the material in their path resists them.
//!
//! It does so with a constant pressure (Poncelet), which gives the energy that just gets through. The bullet keeps the
//! rest (Recht and Ipson 1963).

use super::evaluation::{Evaluation, Exit};
use crate::damage::{FractureCommand, Fragment, Strike, Striker};
use crate::{Bore, Chunk, Puncture};
use kke_core::{Hull, Vec3};
use std::f32::consts::{PI, TAU};

/// A wall has no time to bend under a striker that is faster and smaller than this, in m/s and metres of radius.
const LEAST_SPEED: f32 = 60.0;
const GREATEST_RADIUS: f32 = 0.02;
/// At a flatter angle than this cosine it glances off.
pub(super) const RICOCHET: f32 = 0.2;
/// Material with narrower gaps than this in it is one wall, in metres, or than a quarter of the striker's radius.
const GAP: f32 = 0.005;
/// The radius of a hole in radii of the bullet, and its corners: in glass, whose cracks show, and in anything else.
const HOLES: [(f32, u8); 2] = [(2.0, 9), (1.4, 5)];
/// A fragment of more chunks is punctured and not cut through, since each bore adds a few.
const MOST_CHUNKS: usize = 400;
/// So is hollow metal that is deeper than this many radii, in which a bore would show as a pipe.
const DEEPEST_PIPE: f32 = 20.0;
/// The depth of a puncture in its own radii: in a hollow thing, and in a solid one.
const POCKETS: [f32; 2] = [4.0, 0.5];
/// From this many m/s a heavy striker can shear a plug out of masonry.
const PLUGGING_SPEED: f32 = 15.0;
/// The radius of that hole in radii of the striker, and how far the plug slips until it is free, in its depths.
const PLUG: (f32, f32) = (1.5, 0.1);

/// Whether a strike is a bullet's.
pub(super) fn is_projectile(strike: &Strike) -> bool {
    strike.striker.speed >= LEAST_SPEED && strike.striker.radius <= GREATEST_RADIUS
}

/// A stretch of the bullet's path that lies within one hull, in metres from the strike.
struct Passage {
    chunk: usize,
    span: [f32; 2],
    /// Of the angle at which it enters.
    cosine: f32,
}

/// `None` unless the strike is a bullet's that goes through a wall. Without commands, it makes no hole of its own.
pub(super) fn evaluate(fragment: &Fragment, strike: &Strike, seed: u64) -> Option<Evaluation> {
    let cosine = strike.travel.dot(strike.direction);
    if !is_projectile(strike) || cosine < RICOCHET {
        return None;
    }
    let (wall, radius) = (wall(fragment, strike), strike.striker.radius);
    let (mut work, mut reached) = (0.0, wall.first()?.span[0]);
    let entry = reached;
    let work_in = |passage: &Passage, reached: f32| {
        let (chunk, length) =
            (&fragment.chunks()[passage.chunk], (passage.span[1] - reached.max(passage.span[0])).max(0.0));
        let stress = chunk.material().strength.min(chunk.material().yield_stress);
        let pressure = chunk.fracture_model().penetration_resistance * stress;
        pressure * PI * radius * radius * material_along(chunk, length, passage.cosine)
    };
    for passage in &wall {
        work += work_in(passage, reached);
        reached = reached.max(passage.span[1]);
    }
    // The strike's energy is that of the speed into the surface, and a bullet spends all of its speed.
    let energy = strike.striker.energy / (cosine * cosine);
    let struck = &fragment.chunks()[wall[0].chunk];
    let (model, is_pipe) = (struck.fracture_model(), struck.is_ductile() && reached - entry > DEEPEST_PIPE * radius);
    let (scale, corners) = HOLES[usize::from(!model.is_cut_at_the_hit)];
    let bore = Bore { point: strike.point, direction: strike.travel, radius: scale * radius, corners, seed };
    if work.is_nan() || work >= energy {
        // It may still get through the near wall of a hollow thing.
        let gets_in = struck.sheet_thickness().is_some() && 0.5 * work_in(&wall[0], entry) < energy;
        let way_in = gets_in.then(|| punctures(fragment, &wall, &bore, POCKETS[0]).swap_remove(0))?;
        return Some(Evaluation { absorbed: strike.striker.energy, ..Evaluation::of(vec![way_in], 1.0, strike.point) });
    }
    let commands = if !model.keeps_holes || model.is_cut_at_the_hit && !struck.is_flat() {
        Vec::new()
    } else if !is_pipe && fragment.chunks().len() <= MOST_CHUNKS {
        vec![bore_through(fragment, &wall, bore)]
    } else if model.is_cut_at_the_hit {
        Vec::new()
    } else {
        punctures(fragment, &wall, &bore, POCKETS[usize::from(!is_pipe)])
    };
    let exit = Some(Exit { point: strike.point + strike.travel * reached, is_perforation: true });
    Some(Evaluation { absorbed: work * cosine * cosine, exit, ..Evaluation::of(commands, energy / work, strike.point) })
}

/// A heavy striker that is too fast for a held wall to bend shears a plug out of it. `None` if this one does not.
pub(super) fn punch_plug(fragment: &Fragment, strike: &Strike, seed: u64) -> Option<Evaluation> {
    let Striker { energy, speed, radius, .. } = strike.striker;
    let is_square_on = strike.travel.dot(strike.direction) > 0.9 && strike.patch_radius() < 1e-3;
    let wall =
        (speed > PLUGGING_SPEED && is_square_on && fragment.graph().is_held()).then(|| wall(fragment, strike))?;
    let struck = &fragment.chunks()[wall.first()?.chunk];
    let (model, material, depth) = (struck.fracture_model(), struck.material(), wall.last()?.span[1] - wall[0].span[0]);
    let (bore, is_crystalline) = (PLUG.0 * radius, struck.grain().is_none() && !model.is_cut_at_the_hit);
    let work = model.envelope.shear * material.strength * TAU * radius * depth * (PLUG.1 * depth);
    if !is_crystalline || depth > 3.0 * radius || work >= energy {
        return None;
    }
    let (mass, plug) = (2.0 * energy / (speed * speed), material.density * PI * radius * radius * depth);
    let left = (energy - work) * (mass / (mass + plug)) * (mass / (mass + plug));
    let bore = Bore { point: strike.point, direction: strike.travel, radius: bore, corners: 7, seed };
    let commands = vec![bore_through(fragment, &wall, bore)];
    let exit = Some(Exit { point: strike.point + strike.travel * depth, is_perforation: false });
    Some(Evaluation { absorbed: energy - left, exit, ..Evaluation::of(commands, energy / work, strike.point) })
}

/// Cuts the chunks of a wall, and those beside the path that the hole reaches.
fn bore_through(fragment: &Fragment, wall: &[Passage], bore: Bore) -> FractureCommand {
    let [entry, exit] = ends(wall).map(|(_, along)| bore.point + bore.direction * along);
    let is_near = |index: &usize| {
        let is_reached = |point: Vec3| fragment.chunks()[*index].distance_to(point) < bore.radius;
        wall.iter().any(|passage| passage.chunk == *index)
            || [entry, entry.midpoint(exit), exit].into_iter().any(is_reached)
    };
    FractureCommand::Bore((0..fragment.chunks().len()).filter(is_near).map(|index| index as u32).collect(), bore)
}

/// One where the bullet goes in and one where it comes out, each `pocket` radii deep.
fn punctures(fragment: &Fragment, wall: &[Passage], bore: &Bore, pocket: f32) -> Vec<FractureCommand> {
    let puncture = |((chunk, along), direction): ((usize, f32), Vec3)| {
        let (point, room) = fragment.chunks()[chunk].walls(bore.point + bore.direction * along, direction);
        let depth = (pocket * bore.radius).min(0.4 * room);
        FractureCommand::Puncture(Puncture { point, direction, radius: bore.radius, depth })
    };
    ends(wall).into_iter().zip([bore.direction, -bore.direction]).map(puncture).collect()
}

/// The chunk and the distance at which a path enters a wall, and those at which it leaves.
fn ends(wall: &[Passage]) -> [(usize, f32); 2] {
    let last = wall.iter().fold(&wall[0], |last, passage| if passage.span[1] > last.span[1] { passage } else { last });
    [(wall[0].chunk, wall[0].span[0]), (last.chunk, last.span[1])]
}

/// How much material a path of `length` through a chunk's hull meets. The hull of a thin wall may hold mostly air.
fn material_along(chunk: &Chunk, length: f32, cosine: f32) -> f32 {
    let walls = if chunk.sheet_thickness().is_some() { 2.0 } else { 1.0 };
    let is_thin = chunk.is_plate() && !chunk.is_flat() || walls > 1.0;
    if is_thin { length.min(walls * chunk.thickness() / cosine.max(RICOCHET)) } else { length }
}

/// The passages from the strike up to the first gap, in order.
fn wall(fragment: &Fragment, strike: &Strike) -> Vec<Passage> {
    let hulls = fragment
        .chunks()
        .iter()
        .enumerate()
        .flat_map(|(index, chunk)| chunk.hulls().iter().map(move |hull| (index, hull)));
    let passages = hulls.filter_map(|(chunk, hull)| passage(chunk, hull, strike.point, strike.travel));
    let mut passages: Vec<_> = passages.filter(|passage| passage.span[1] > -GAP).collect();
    passages.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
    // The hulls of rough chunks do not quite meet.
    let (mut reached, gap) =
        (passages.first().map_or(0.0, |first| first.span[0]), GAP.max(0.25 * strike.striker.radius));
    let touches = |passage: &Passage| {
        let touches = passage.span[0] < reached + gap;
        reached = reached.max(passage.span[1]);
        touches
    };
    passages.into_iter().take_while(touches).collect()
}

fn passage(chunk: usize, hull: &Hull, origin: Vec3, direction: Vec3) -> Option<Passage> {
    let mut passage = Passage { chunk, span: [f32::MIN, f32::MAX], cosine: 1.0 };
    for plane in hull.planes() {
        let (height, rate) = (plane.distance(origin), plane.normal.dot(direction));
        // A path along a crack belongs to both sides.
        let crossing = (1e-5 - height) / rate;
        if rate < 0.0 && crossing > passage.span[0] {
            (passage.span[0], passage.cosine) = (crossing, -rate);
        } else if rate > 0.0 {
            passage.span[1] = passage.span[1].min(crossing);
        } else if rate == 0.0 && height > 1e-5 {
            return None;
        }
    }
    (passage.span[0] < passage.span[1]).then_some(passage)
}
