//! What an explosion reaches. What stands shelters, and what gives does not.

use crate::PieceId;
use crate::props::breaking::Explosion;
use crate::props::store::Store;
use kke_core::{Aabb, AnyBody, BodyId, Motion, Ray, RayHit, RigidHost, Vec3, geometry};
use kke_fracture::damage::{self, FractureCommand};
use std::collections::BTreeMap;

/// A line that passes through more loose things than this is sheltered by them.
const MOST_PASSED: usize = 24;
/// A loose body shelters from this width in metres, round which the wave bends, and this many kg for each m².
const SCREEN: (f32, f32) = (1.0, 150.0);
/// Targets that are nearer to each other than this share of their distance need only one line.
const SAME_LINE: f32 = 0.02;
/// An explosion this far inside the level was meant to be on its surface, in metres.
const BURIED: f32 = 0.25;

pub(super) struct Shelter<'a> {
    host: &'a dyn RigidHost,
    store: &'a Store,
    explosion: Explosion,
    origin: Vec3,
    /// For each piece that has been in the way, whether each of its chunks gives.
    giving: BTreeMap<PieceId, Vec<bool>>,
}

impl<'a> Shelter<'a> {
    pub fn new(host: &'a dyn RigidHost, store: &'a Store, explosion: Explosion) -> Self {
        let (mut origin, mut found) = (explosion.center(), Vec::new());
        let near = Aabb::around(origin, Vec3::splat(BURIED));
        host.query_bounds(&near, &mut found);
        found.sort_unstable();
        for body in found.into_iter().filter_map(AnyBody::rigid).filter(|&body| store.piece_of(body).is_none()) {
            let shape = host.shape_part(body, &[near]).map_or_else(|| host.shape(body), |part| Ok(part.shape));
            let (Ok(state), Ok(Some(shape))) = (host.state(body), shape) else { continue };
            let inside = geometry::nearest_surface(&shape, state.transform.local_point(origin), BURIED);
            if let Some(surface) = inside.filter(|surface| surface.distance < 1e-3 && state.motion == Motion::Static) {
                origin = state.transform.point(surface.point + surface.normal * 2e-3);
            }
        }
        Self { host, store, explosion, origin, giving: BTreeMap::new() }
    }

    /// Whether there is a clear line to the body's middle, or to the near side of its bounds.
    pub fn exposes(&mut self, body: BodyId) -> bool {
        let (Ok(state), Ok(Some(bounds))) = (self.host.state(body), self.host.shape_bounds(body)) else { return false };
        let near_side = bounds.nearest(state.transform.local_point(self.origin)).lerp(bounds.center(), 0.1);
        let [first, second] = [near_side, bounds.center()].map(|target| state.transform.point(target));
        let is_same_line = first.distance(second) < SAME_LINE * first.distance(self.origin);
        self.is_clear(first, body.into()) || !is_same_line && self.is_clear(second, body.into())
    }

    /// Whether nothing that stands, other than `own`, lies between the explosion and `target`.
    pub fn is_clear(&mut self, target: Vec3, own: AnyBody) -> bool {
        let mut ray = Ray::new(self.origin, target - self.origin).with_groups(self.explosion.groups());
        for _ in 0..MOST_PASSED {
            let reach = (target - ray.origin).dot(ray.direction);
            let Some(hit) = self.host.raycast(&ray.with_max_distance(reach)).filter(|hit| hit.body != own) else {
                return true;
            };
            if self.stands(&hit, ray.direction) {
                return false;
            }
            // A piece may give in one place and stand in the next.
            let is_piece = hit.body.rigid().and_then(|body| self.store.piece_of(body)).is_some();
            let is_whole_body = !is_piece || !self.is_screen(hit.body, ray.direction);
            (ray.origin, ray.ignore) = (hit.point + ray.direction * 0.02, is_whole_body.then_some(hit.body));
        }
        false
    }

    fn stands(&mut self, hit: &RayHit, direction: Vec3) -> bool {
        let piece = hit.body.rigid().and_then(|body| self.store.piece_of(body));
        self.is_screen(hit.body, direction)
            && !piece.is_some_and(|piece| self.gives(piece, hit.point + direction * 1e-3))
    }

    /// Whether a body would shelter if it held.
    fn is_screen(&self, body: AnyBody, direction: Vec3) -> bool {
        let is_screen = |body: BodyId| {
            let (state, size) = (self.host.state(body).ok()?, self.host.shape_bounds(body).ok()??.size());
            let piece = self.store.piece_of(body).map(|piece| &self.store.pieces[piece]);
            let is_fixed = matches!(state.motion, Motion::Static | Motion::Kinematic);
            if piece.map_or(is_fixed, |data| data.graph().is_held()) {
                return Some(true);
            }
            let faces = Vec3::new(size.y * size.z, size.z * size.x, size.x * size.y);
            let area = faces.dot(state.transform.local_vector(direction).abs());
            let mass = piece.map_or(self.host.mass_properties(body).ok()?.mass, |data| data.mass());
            Some(area >= SCREEN.0 * SCREEN.0 && mass >= SCREEN.1 * area)
        };
        body.rigid().and_then(is_screen) == Some(true)
    }

    /// Whether the explosion breaks the chunk at a point loose.
    fn gives(&mut self, piece: PieceId, point: Vec3) -> bool {
        let (data, prop) = (&self.store.pieces[piece], self.store.prop_of(piece));
        let Some(frame) = self.store.frame(self.host, piece).filter(|_| !prop.def.invulnerable) else { return false };
        let giving = self.giving.entry(piece).or_insert_with(|| {
            let conditions = prop.model.conditions().with_gravity(frame.local_vector(self.host.gravity()));
            let evaluation = damage::evaluate(&data.fragment, &self.explosion.seen_from(&frame).load(), &conditions);
            // For each chunk, its broken bonds less those that hold.
            let (bonds, mut balance) = (&data.graph().bonds, vec![0; data.fragment.chunks().len()]);
            let mut is_broken = vec![false; bonds.len()];
            for command in evaluation.unwrap_or_default().commands {
                match command {
                    FractureCommand::BreakBond(bond) => is_broken[bond as usize] = true,
                    FractureCommand::Punch(chunk, ..) => balance[chunk as usize] = i32::MAX / 2,
                    _ => {}
                }
            }
            for (bond, is_broken) in bonds.iter().zip(is_broken) {
                bond.chunks.iter().for_each(|&chunk| balance[chunk as usize] += if is_broken { 1 } else { -2 });
            }
            balance.into_iter().map(|balance| balance > 0).collect()
        });
        giving[data.graph().chunk_at(frame.local_point(point))]
    }
}
