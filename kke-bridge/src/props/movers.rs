//! Moving bodies against static pieces, which a rigid engine would take for part of the level.

use super::loads::{LoadQueue, PendingLoad};
use super::store::Store;
use crate::{Cause, PieceId, PieceState};
use kke_core::{AnyBody, BodyId, BodyState, Motion, RigidHost, Shape, Vec3, geometry};
use kke_fracture::damage::Load;

/// Slower bodies thaw nothing, in m/s.
const LEAST_SPEED: f32 = 0.05;
/// A piece thaws another only if it would give it this speed, in m/s, and is the heavier. Rubble that rains on a heap
/// would otherwise keep all of it loose.
const JOSTLE: f32 = 2.0;
/// How far ahead of a body rubble is thawed, in metres, beyond its travel in the step.
const MARGIN: f32 = 0.05;
/// A kinematic body may enter a held piece by this much and do nothing, in metres.
const GRAZE: f32 = 0.01;
/// What was outside it this long ago has been run into, in seconds.
const RECENTLY: f32 = 0.2;

/// Buffers that a step reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Movers {
    awake: Vec<BodyId>,
    found: Vec<AnyBody>,
}

impl Movers {
    /// Before the host steps: thaws the frozen pieces that a body is about to push, and loads the held pieces that a
    /// kinematic body is driven into.
    pub fn look_ahead(&mut self, store: &mut Store, host: &mut dyn RigidHost, queue: &mut LoadQueue, dt: f32) {
        self.awake.clear();
        if store.frozen + store.held > 0 {
            host.awake_bodies(&mut self.awake);
        }
        for &body in &self.awake {
            let own_mass = store.piece_of(body).map(|piece| store.pieces[piece].mass());
            let Some(state) = (own_mass.is_none() || store.frozen > 0).then(|| host.state(body).ok()).flatten() else {
                continue;
            };
            let is_ram = state.motion == Motion::Kinematic && own_mass.is_none();
            let is_fast = state.velocity.linear.length() > if own_mass.is_some() { JOSTLE } else { LEAST_SPEED };
            if !(is_ram || store.frozen > 0)
                || !is_fast && (own_mass.is_some() || state.velocity.angular.length() < LEAST_SPEED)
            {
                continue;
            }
            let (Ok(Some(shape)), Ok(groups)) = (host.shape(body), host.groups(body)) else { continue };
            self.found.clear();
            let path = shape.bounds().transformed(&state.transform).swept(state.velocity.linear * (1.5 * dt));
            host.query_bounds(&path.grown(MARGIN), &mut self.found);
            self.found.sort_unstable();
            for other in self.found.iter().filter_map(|other| other.rigid()) {
                let Some(piece) = store.piece_of(other).filter(|&piece| groups.meets(store.prop_of(piece).def.groups))
                else {
                    continue;
                };
                match store.pieces[piece].state {
                    PieceState::Frozen if own_mass.is_none_or(|mass| mass > store.pieces[piece].mass()) => {
                        thaw(store, host, piece, own_mass.is_none());
                    }
                    // A capsule is a character, which pushes no harder than a person.
                    PieceState::Held if is_ram && !matches!(shape, Shape::Capsule { .. }) => {
                        let load = ram(store, host, piece, &shape, &state);
                        queue.loads.extend(
                            load.map(|load| PendingLoad::new(piece, load).by(Cause::Impact, AnyBody::Rigid(body))),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Frees a piece, and perhaps the frozen ones that it would be pushed into.
fn thaw(store: &mut Store, host: &mut dyn RigidHost, piece: PieceId, with_neighbours: bool) {
    store.set_free(host, piece);
    for other in if with_neighbours { store.neighbours(host, piece) } else { Vec::new() } {
        if store.pieces[other].state == PieceState::Frozen {
            store.set_free(host, other);
        }
    }
}

/// The load of a kinematic body on a piece that it overlaps and moves further into.
fn ram(store: &Store, host: &dyn RigidHost, piece: PieceId, shape: &Shape, state: &BodyState) -> Option<Load> {
    let frame = store.frame(host, piece).filter(|_| store.prop_of(piece).can_be_broken_by_contact())?;
    let (place, velocity) = (frame.local_transform(&state.transform), frame.local_velocity(state.velocity));
    let (center, bounds) = (place.point(shape.bounds().center()), shape.bounds().transformed(&place));
    let motion_at = |point: Vec3| velocity.at_offset(point - center);
    let (mut points, mut direction, mut deepest) = (Vec::new(), Vec3::ZERO, 0.0f32);
    let mut note = |point: Vec3, inwards: Vec3, depth: f32| {
        // A point that a fast ram has overrun may be nearest to a side of it.
        let is_overrun =
            || geometry::nearest_surface(shape, place.local_point(point + motion_at(point) * RECENTLY), 0.0).is_none();
        if depth > GRAZE && (motion_at(point).dot(inwards) > 0.3 * motion_at(point).length() || is_overrun()) {
            points.push(point);
            (direction, deepest) = (direction + motion_at(point), deepest.max(depth));
        }
    };
    let corners = [-1.0, 1.0].into_iter().flat_map(|x| [-1.0, 1.0].map(|y| [-1.0, 1.0].map(|z| Vec3::new(x, y, z))));
    let corners = corners.flatten().chain(place.local_vector(velocity.linear).try_normalize());
    let tips = Vec::from_iter(corners.map(|heading| place.point(shape.support(heading))));
    for chunk in store.pieces[piece].fragment.chunks().iter().filter(|chunk| chunk.bounds().overlaps(&bounds)) {
        for hull in chunk.hulls() {
            // Each is looked for in the other: the hull's points near the ram, and the ram's corners.
            let hull_shape = Shape::Hull(hull.clone());
            let nearest = geometry::nearest_surface(&hull_shape, center, f32::MAX).map(|surface| surface.point);
            for point in hull.vertices().iter().copied().chain(nearest) {
                if let Some(surface) = geometry::nearest_surface(shape, place.local_point(point), 0.0) {
                    note(point.lerp(hull.bounds().center(), 0.05), place.vector(surface.normal), -surface.distance);
                }
            }
            for &tip in &tips {
                if let Some(surface) = geometry::nearest_surface(&hull_shape, tip, 0.0) {
                    note(tip, -surface.normal, -surface.distance);
                }
            }
        }
    }
    Some(Load::Ram { points, direction: direction.try_normalize()?, depth: deepest })
}
