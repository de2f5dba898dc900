//! Keeping the number of loose bodies within the budget, without losing the heap.

use super::{Breakables, PieceData, PieceId, PieceState};
use kke_core::{Aabb, Limit, Motion, Ray, RigidHost, Velocity};

/// Settled pieces from this size up are frozen and not made debris, in metres.
const SOLID_SIZE: f32 = 0.15;
/// Slower than this counts as settled, in m/s.
const SETTLED_SPEED: f32 = 0.15;
/// A piece that is still flying is not retired until the budget is exceeded by this share.
const TOLERATED_EXCESS: f32 = 0.1;

/// How many pieces count against each budget.
#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    loose: usize,
    frozen: usize,
    /// Places where something that frozen pieces may have lain on has gone.
    disturbed: Vec<Aabb>,
}

kke_core::store!(Census { disturbed; loose, frozen });

impl Census {
    pub fn count(&mut self, data: &PieceData, change: isize) {
        match data.state {
            PieceState::Free if data.is_rubble => self.loose = self.loose.saturating_add_signed(change),
            PieceState::Frozen => self.frozen = self.frozen.saturating_add_signed(change),
            _ => {}
        }
    }
}

/// A loose piece, and how readily it is given up: resting before moving, and then by `priority`.
struct Candidate {
    piece: PieceId,
    is_resting: bool,
    priority: f32,
}

impl Breakables {
    pub(super) fn set_state(&mut self, piece: PieceId, state: PieceState) {
        let data = &mut self.pieces[piece];
        self.census.count(data, -1);
        data.state = state;
        self.census.count(data, 1);
    }

    pub(super) fn is_rubble_full(&self) -> bool {
        self.census.loose >= self.budgets.rubble
    }

    /// Notes that a static piece is about to go, so that nothing stays frozen on top of where it was.
    pub(super) fn disturb_frozen_around(&mut self, host: &dyn RigidHost, piece: PieceId) {
        let is_static = self.pieces.get(piece).is_ok_and(|data| data.state != PieceState::Free);
        if let Some(frame) = self.frame(host, piece).filter(|_| is_static && self.census.frozen > 0) {
            self.census.disturbed.push(self.pieces[piece].fragment.bounds.transformed(&frame).grown(0.02));
        }
    }

    pub(super) fn keep_rubble_budget(&mut self, host: &mut dyn RigidHost) {
        for bounds in std::mem::take(&mut self.census.disturbed) {
            for piece in self.pieces_in(host, &bounds) {
                if self.pieces[piece].state == PieceState::Frozen && !self.lies_on_static(host, piece) {
                    self.set_free(host, piece);
                }
            }
        }
        if self.census.loose > self.budgets.rubble {
            self.reach_limit(Limit::Rubble);
            self.thin_out(host);
        }
        if self.census.frozen > self.budgets.frozen {
            self.reach_limit(Limit::Frozen);
            let frozen = self.pieces.iter().filter(|(_, data)| data.state == PieceState::Frozen);
            let mut frozen: Vec<_> = frozen.map(|(piece, data)| (data.fragment.mass.mass.to_bits(), piece)).collect();
            frozen.sort_unstable();
            frozen.truncate(self.census.frozen - self.budgets.frozen);
            frozen.into_iter().for_each(|(_, piece)| self.retire(host, piece));
        }
    }

    fn thin_out(&mut self, host: &mut dyn RigidHost) {
        let loose = self.pieces.iter().filter(|(_, data)| data.state == PieceState::Free && data.is_rubble);
        let mut candidates: Vec<_> = loose.filter_map(|(piece, data)| self.candidate(host, piece, data)).collect();
        candidates.sort_by(|a, b| b.is_resting.cmp(&a.is_resting).then(b.priority.total_cmp(&a.priority)));
        let tolerated = self.budgets.rubble + (self.budgets.rubble as f32 * TOLERATED_EXCESS) as usize;
        for Candidate { piece, is_resting, .. } in candidates {
            let is_solid = self.pieces[piece].fragment.size() >= SOLID_SIZE && self.budgets.frozen > 0;
            if self.census.loose <= if is_resting { self.budgets.rubble } else { tolerated } {
                break;
            } else if !(is_resting && is_solid) {
                self.retire(host, piece);
            } else if self.lies_on_static(host, piece) {
                self.freeze(host, piece);
            }
        }
    }

    /// The oldest of the resting go first, or else the smallest; and either sooner when far from the viewer.
    fn candidate(&self, host: &dyn RigidHost, piece: PieceId, data: &PieceData) -> Option<Candidate> {
        let state = host.state(data.body?).ok()?;
        let (age, size) = ((self.time - data.born) as f32, data.fragment.size());
        let speed = |velocity: Velocity| velocity.linear.length() + 0.5 * size * velocity.angular.length();
        let is_resting =
            !state.awake || age > 0.25 && speed(state.velocity).max(speed(state.velocity_before)) < SETTLED_SPEED;
        let center = state.transform.point(data.fragment.mass.center);
        let remoteness = self.budgets.viewer.map_or(1.0, |viewer| 1.0 + viewer.distance(center));
        Some(Candidate {
            piece,
            is_resting,
            priority: remoteness * if is_resting { age } else { 1.0 / data.fragment.mass.mass },
        })
    }

    /// Whether something static is close under the piece. Freezing only these builds the heap from the ground up.
    fn lies_on_static(&self, host: &dyn RigidHost, piece: PieceId) -> bool {
        let (Some(frame), data) = (self.frame(host, piece), &self.pieces[piece]) else { return false };
        let (Some(body), Some(down)) = (data.body, host.gravity().try_normalize()) else { return true };
        let Ok(Some(shape)) = host.shape(body) else { return false };
        let lowest = frame.point(shape.support(frame.local_vector(down)));
        let center = frame.point(data.fragment.mass.center);
        [center, lowest - down * 0.02].into_iter().any(|origin| {
            let reach = (lowest - origin).dot(down) + 0.05;
            let ray = Ray::new(origin, down).with_max_distance(reach).with_ignore(kke_core::AnyBody::Rigid(body));
            let below = host.raycast(&ray).and_then(|hit| host.state(hit.body.rigid()?).ok());
            below.is_some_and(|state| state.motion == Motion::Static)
        })
    }

    pub(super) fn freeze(&mut self, host: &mut dyn RigidHost, piece: PieceId) {
        if self.pieces[piece].body.is_some_and(|body| host.set_motion(body, Motion::Static).is_ok()) {
            self.set_state(piece, PieceState::Frozen);
        }
    }

    /// Takes a piece's body away, and lets it go on as debris.
    fn retire(&mut self, host: &mut dyn RigidHost, piece: PieceId) {
        self.disturb_frozen_around(host, piece);
        let Some((body, Ok(state))) = self.pieces[piece].body.map(|body| (body, host.state(body))) else { return };
        if host.remove_body(body).is_ok() {
            self.pieces[piece].body = None;
            self.make_debris(piece, state.transform, state.velocity);
        }
    }
}
