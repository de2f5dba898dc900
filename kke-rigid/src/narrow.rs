//! Gives stale pairs new manifolds, in parallel.

use crate::body::{Bodies, Body, BodyRecord, Slot};
use crate::collide::{CollisionContext, Seams, ShapePair, Turn};
use crate::events::Events;
use crate::manifold::{Manifold, Manifolds, NONE};
use crate::pairs::{Crowding, Pair, Pairs};
use crate::settings::RigidSettings;
use kke_core::{Motion, Rng, Shape, Vec3, math, parallel};

/// How far the middle of a small thing may sink through a triangle that it touches, and still be pushed back, in metres.
const SINKING: f32 = 0.03;
/// The radius up to which a thing is small. The middle of a longer one may lie beside the triangle, on either side.
const SMALL: f32 = 0.9;

/// A body with a radius of more metres than this keeps its contacts for longer, unless it is thin. Nobody sees it
/// sink by a centimetre.
const LARGE: f32 = 4.0;

/// With more bodies than this, their hulls do not stay in a core's own cache.
const BODIES_IN_CACHE: usize = 1500;
const FETCHED_PAIRS: usize = 8;

/// What the narrow phase found for one pair.
#[derive(Clone, Copy, Debug)]
struct Outcome {
    axis: Vec3,
    slack: f32,
    manifolds: u8,
    overlaps: bool,
    is_tangled: bool,
    /// A body that is not awake, and that this contact sets moving.
    wakes: Option<Slot>,
}

#[derive(Clone, Debug, Default)]
struct Batch {
    context: CollisionContext,
    outcomes: Vec<Outcome>,
    manifolds: Vec<Manifold>,
}

#[derive(Debug, Default)]
pub(crate) struct NarrowPhase {
    batches: Vec<Batch>,
    crowding: Crowding,
}

/// Nothing in it outlasts a step.
impl Clone for NarrowPhase {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl NarrowPhase {
    /// Refreshes the stale pairs, and appends the sleeping and inactive bodies that they set moving.
    pub fn run(
        &mut self,
        pairs: &mut Pairs,
        bodies: &Bodies<'_>,
        settings: &RigidSettings,
        dt: f32,
        events: &mut Events,
        to_wake: &mut Vec<Slot>,
    ) {
        self.crowding.hold_back(pairs, bodies);
        loop {
            self.collide(pairs, bodies, settings, dt);
            self.file(pairs, bodies, events, to_wake);
            if !self.crowding.next_round(pairs, bodies) {
                return;
            }
        }
    }

    fn collide(&mut self, pairs: &Pairs, bodies: &Bodies<'_>, settings: &RigidSettings, dt: f32) {
        let size = batch_size(pairs);
        let count = pairs.stale.len().div_ceil(size);
        if self.batches.len() < count {
            self.batches.resize_with(count, Batch::default);
        }
        parallel::for_each(&mut self.batches[..count], 1, |index, batch| {
            batch.context.set_simd(settings.simd);
            batch.outcomes.clear();
            batch.manifolds.clear();
            for run in pairs.stale[index * size..pairs.stale.len().min((index + 1) * size)].chunks(FETCHED_PAIRS) {
                let run = run.iter().map(|&at| &pairs.active[at as usize]);
                if bodies.slot_count() > BODIES_IN_CACHE {
                    fetch(run.clone().flat_map(|pair| pair.slots).map(|slot| bodies.at(slot)));
                }
                for pair in run {
                    let outcome = batch.collide(pair, bodies, &pairs.manifolds, settings, dt);
                    batch.outcomes.push(outcome);
                }
            }
        });
    }

    /// Puts what the batches found into the pairs.
    fn file(&self, pairs: &mut Pairs, bodies: &Bodies<'_>, events: &mut Events, to_wake: &mut Vec<Slot>) {
        for (batch, stale) in self.batches.iter().zip(pairs.stale.chunks(batch_size(pairs))) {
            let mut rest = &batch.manifolds[..];
            for (outcome, &at) in batch.outcomes.iter().zip(stale) {
                let (pair, manifolds);
                (pair, (manifolds, rest)) = (&mut pairs.active[at as usize], rest.split_at(outcome.manifolds as usize));
                (pair.axis, pair.slack, pair.is_tangled) = (outcome.axis, outcome.slack, outcome.is_tangled);
                pairs.manifolds.replace(&mut pair.manifold, manifolds);
                to_wake.extend(outcome.wakes);
                if pair.is_sensor || manifolds.is_empty() {
                    pair.set_touching(outcome.overlaps, |slot| bodies.record(slot).id, events);
                }
            }
        }
        pairs.stale.clear();
    }
}

fn batch_size(pairs: &Pairs) -> usize {
    pairs.stale.len().div_ceil(16 * parallel::threads()).max(32)
}

impl Batch {
    fn collide(
        &mut self,
        pair: &Pair,
        bodies: &Bodies<'_>,
        old: &Manifolds,
        settings: &RigidSettings,
        dt: f32,
    ) -> Outcome {
        let [a, b] = [&bodies.at(pair.slots[0]), &bodies.at(pair.slots[1])];
        let mut outcome =
            Outcome { axis: Vec3::ZERO, slack: 0.0, manifolds: 0, overlaps: false, is_tangled: false, wakes: None };
        let (mut pose, offset) = a.relative(b);
        if offset == Vec3::ZERO && a.is_dynamic() && b.is_dynamic() {
            // Bodies at one point would all part along one axis, and make a tower.
            let [of_a, of_b] = pair.slots.map(|slot| Rng::new(slot.into()).in_cube());
            pose.position += math::unrotate(a.rotation, of_b - of_a) * (0.1 * b.margin());
        }
        let travel = (b.velocity.linear - a.velocity.linear) * dt;
        // A long body turns its far end quickly, but only what is beside the other body matters.
        let beside_b = (a.velocity.angular.length() * dt).min(1.0) * (offset.length() + b.extent.outer_radius);
        let margin = b.margin();
        let mut reach = margin + a.sweep_in(dt).min(beside_b) + b.sweep_in(dt);
        // The slack ends this far before the bodies touch, which is more than they fall in one step.
        let nearest = 0.25 * margin;

        let apart = offset.length() - a.extent.outer_radius - b.extent.outer_radius;
        if apart > reach && apart + (offset.dot(travel) / offset.length()) > reach {
            return Outcome { axis: offset.normalize(), slack: apart - nearest, ..outcome };
        }
        let cuboid;
        let mut shapes = ShapePair::new(&a.shape, &b.shape, pose, math::unrotate(a.rotation, travel));
        let mut center_of_b = pose.point(b.mass.center);
        if pair.is_tangled && !pair.is_sensor {
            let (middle, size) = (b.shape.bounds().center(), b.shape.bounds().size());
            (cuboid, center_of_b) = (Shape::cuboid(0.5 * size), center_of_b - middle);
            (shapes.a, shapes.b, shapes.pose.position) = (&cuboid, &cuboid, pose.point(middle) - middle);
        }
        if matches!(a.shape, Shape::Surface(_)) && b.extent.outer_radius < SMALL {
            let pushed: Vec3 = old.of(pair.manifold).map(|manifold| manifold.normal).sum();
            shapes.came_from = math::unrotate(a.rotation, pushed.normalize_or_zero()) * SINKING;
            // A small shard that spins may be wholly behind the triangle.
            if b.extent.outer_radius < 3.0 * SINKING && pushed != Vec3::ZERO {
                reach += 0.5 * SINKING;
            }
        }
        if let (Shape::Surface(_), Shape::Compound(_)) = (&a.shape, &b.shape) {
            let vector = math::unrotate(a.rotation, b.velocity.angular * dt);
            shapes.turn = Some(Turn { vector, center: center_of_b, allowance: b.sweep_in(dt) });
        }
        if pair.is_sensor {
            // What would cross within one step counts as inside for that step.
            let is_fast = travel.length() > a.extent.inner_radius + b.extent.inner_radius;
            let overlaps = self.context.overlap(&shapes) || is_fast && self.context.cast(&shapes, 0.0, 1.0).is_some();
            return Outcome { overlaps, ..outcome };
        }
        let patches = match self.context.patches(&shapes, reach, seams(a, b)) {
            Ok(patches) => patches,
            Err(gap) => {
                return Outcome { axis: math::rotate(a.rotation, gap.axis), slack: gap.distance - nearest, ..outcome };
            }
        };
        let first = self.manifolds.len();
        self.manifolds.extend(
            patches.iter().map(|patch| Manifold::new(patch, [a, b], center_of_b, offset + travel * patch.time)),
        );
        if a.is_one_way() || b.is_one_way() {
            // What is already deep inside came from another side, unless it was standing there.
            let deepest = if pair.manifold == NONE { -margin } else { f32::MIN };
            let passes = |manifold: &mut Manifold| {
                !(a.is_solid_towards(manifold.normal) && b.is_solid_towards(-manifold.normal))
                    || manifold.least_separation() < deepest
            };
            self.manifolds.extract_if(first.., passes).for_each(drop);
        }
        let new = &mut self.manifolds[first..];
        old.of(pair.manifold).for_each(|manifold| manifold.warm_start(new));

        // The normal between round things turns as they move.
        let is_round = a.extent.rolling_radius + b.extent.rolling_radius > 0.0;
        let is_ahead = patches.iter().any(|patch| patch.time > 0.0);
        outcome.slack = if is_ahead || new.is_empty() {
            -1.0
        } else if is_round {
            0.2 * margin
        } else {
            let size = (b.extent.outer_radius / LARGE).min(0.25 * b.extent.inner_radius / margin);
            0.75 * margin * size.clamp(1.0, 3.0)
        };
        outcome.manifolds = new.len() as u8;
        outcome.is_tangled = pair.is_tangled && new.iter().any(|manifold| manifold.least_separation() < -0.1 * margin);
        let is_struck = || new.iter().any(|manifold| is_struck(manifold, [a, b], settings.activation_speed, dt));
        let must_wake = |body: &BodyRecord| body.is_asleep() || body.motion == Motion::Inactive && is_struck();
        outcome.wakes = pair.slots.into_iter().find(|&slot| !new.is_empty() && must_wake(bodies.record(slot)));
        outcome
    }
}

/// A body passes over the edges of a fixed one that stand up to 3 mm in its way, or less if it is thin.
fn seams(a: &BodyRecord, b: &BodyRecord) -> Option<Seams> {
    let (is_a_fixed, moving) = if a.is_dynamic() { (false, a) } else { (true, b) };
    (a.is_dynamic() != b.is_dynamic())
        .then(|| Seams { is_a_fixed, height: (0.1 * moving.extent.inner_radius).min(3e-3) })
}

/// Reads from each cache line that colliding these bodies needs, so that the misses overlap and do not follow one
/// another. Safe Rust has no prefetch.
fn fetch<'a>(bodies: impl Iterator<Item = Body<'a>> + Clone) {
    fn lines<T>(items: &[T], read: impl Fn(&T) -> u32) -> u32 {
        items.iter().step_by(64 / size_of::<T>()).fold(0, |sum, item| sum ^ read(item))
    }
    let mut sum = 0;
    for body in bodies.clone() {
        let fields = [body.center.x as f32, body.rotation.x, body.velocity.linear.x, body.extent.outer_radius];
        sum ^= fields.into_iter().fold(body.mass.center.x.to_bits(), |sum, field| sum ^ field.to_bits());
        sum ^= if let Shape::Hull(hull) = &body.shape { hull.planes().len() as u32 } else { 0 };
    }
    for body in bodies {
        let Shape::Hull(hull) = &body.shape else { continue };
        let hull = hull.polytope();
        sum ^= lines(hull.vertices, |vertex| vertex.x.to_bits()) ^ lines(hull.planes, |plane| plane.offset.to_bits());
        sum ^= lines(hull.blocks.as_flattened(), |lanes| lanes.0[0].to_bits());
        sum ^= lines(hull.edges, |edge| edge.faces[0].into());
    }
    std::hint::black_box(sum);
}

/// Whether a point closes at `speed` or more, and arrives within the step.
fn is_struck(manifold: &Manifold, [a, b]: [&Body; 2], speed: f32, dt: f32) -> bool {
    (0..manifold.len as usize).any(|point| {
        let anchor = manifold.anchor(point);
        let closing =
            manifold.normal.dot(a.velocity.at_offset(anchor + manifold.offset) - b.velocity.at_offset(anchor));
        closing >= speed && closing * dt >= manifold.separations[point]
    })
}
