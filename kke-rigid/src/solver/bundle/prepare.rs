//! From manifolds to a bundle.

use super::{BundleMut, Tuning, Turn};
use crate::manifold::{Manifold, Manifolds};
use crate::solver::lanes::{Side, Twists, inverse, pick};
use crate::solver::rows::RowsMut;
use kke_core::simd::{self, LANES, Lanes, Select, Simd, SimdBase, SimdFloat, SimdMask, Vec3x8, f32x8};

/// A point that hovers this far above the deepest, in metres, counts half in the centre of friction.
const HOVER: f32 = 5e-4;
/// A face that lands flat needs this many sweeps over its points to stop without spin.
const LANDING_SWEEPS: u8 = 3;

impl Turn {
    #[inline(always)]
    fn start<S: Simd>(&mut self, sides: &[Side<S>; 2], axis: Vec3x8<S>, impulse: f32x8<S>, velocity: &mut Twists<S>) {
        self.levers.set(sides, axis, axis);
        self.mass.store(inverse(self.levers.coupling(impulse.simd, &self.levers)));
        self.impulse.store(impulse);
        velocity.turn(&self.levers, impulse);
    }
}

impl BundleMut<'_> {
    /// Fills the bundle, and applies the impulses that its manifolds ended the last step with.
    #[inline(always)]
    pub fn prepare<S: Simd>(mut self, simd: S, rows: &mut RowsMut<'_>, manifolds: &Manifolds, tuning: &Tuning) {
        let (group, zero) = (&*self.group, f32x8::splat(simd, 0.0));
        let mut lanes = [Manifold::EMPTY.rows(); LANES];
        for (lane, &manifold) in lanes.iter_mut().zip(&group.members[..usize::from(group.len)]) {
            *lane = manifolds.items[manifold as usize].rows();
        }
        const ALL: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
        let [nx, ny, nz, friction, ox, oy, oz, restitution] = simd::gather(simd, pick(&ALL, |lane| &lanes[lane][0]));
        let xy = simd::gather(simd, pick(&ALL, |lane| &lanes[lane][1]));
        let z = simd::gather(simd, pick(&ALL, |lane| &lanes[lane][2]));
        let state = simd::gather(simd, pick(&ALL, |lane| &lanes[lane][3]));
        let [fx, fy, fz, twist, rx, ry, rz, _] = simd::gather(simd, pick(&ALL, |lane| &lanes[lane][4]));
        let (normal, offset) = (Vec3x8::new(nx, ny, nz), Vec3x8::new(ox, oy, oz));
        let sides = Side::both(simd, rows.responses, group);
        self.set_surface(&sides, normal, friction, tuning);

        let start = Twists::gather(simd, rows.starts, self.group);
        let mut velocity = Twists::gather(simd, rows.velocities, self.group);
        let (linear_mobility, parting) = (normal.dot(self.bundle.mobility(simd).times(normal)), start.along(normal));
        let falling = normal.dot(sides[0].acceleration - sides[1].acceleration) * 2.0;
        // In flight, a substep's velocity is that of half a substep earlier than its position.
        let lag = simd::max(falling, zero) * (0.25 / tuning.substep_rate);
        let mut lands = false;
        let deepest = simd::min(simd::min(state[0], state[1]), simd::min(state[2], state[3]));
        let (mut center, mut weights, mut pushed, mut fastest_bounce) =
            (Vec3x8::new(zero, zero, zero), zero, zero, zero);
        for (at, point) in self.points.iter_mut().enumerate().take(4) {
            let (anchor, separation, impulse) = (Vec3x8::new(xy[at], xy[4 + at], z[at]), state[at], state[4 + at]);
            point.levers.set(&sides, (anchor + offset).cross(normal), anchor.cross(normal));
            point.mass.store(inverse(linear_mobility + point.levers.coupling(simd, &point.levers)));
            point.separation.store(separation);
            point.first_separation.store(separation);
            point.impulse.store(impulse);
            point.total.store(zero);
            let approach = -(parting + start.about(&point.levers));
            let at_impact = simd::max(approach * approach + falling * separation, zero).sqrt();
            let bounce = approach.simd_gt(zero + tuning.bounce_speed).select(restitution * (at_impact + lag), zero);
            let bounce = bounce + simd::min(bounce, lag);
            point.approach_speed.store(approach);
            point.bounce_speed.store(bounce);
            fastest_bounce = simd::max(fastest_bounce, bounce);
            lands |= (approach * (4.0 / tuning.substep_rate)).simd_gt(simd::max(separation, zero + 0.02)).any_true();
            velocity.turn(&point.levers, impulse);
            pushed += impulse;
            let hover = (separation - simd::max(deepest, zero)) * (1.0 / HOVER);
            let weight = (zero + 1.0) / (simd::max(hover, zero) * hover + 1.0);
            (center, weights) = (center + anchor * weight, weights + weight);
        }
        self.group.bounces = fastest_bounce.simd_gt(zero).any_true();
        self.group.sweeps = if self.points.len() > 2 && lands { LANDING_SWEEPS } else { 1 };
        let center = center * inverse(weights);
        for (at, point) in self.points.iter_mut().enumerate().take(4) {
            point.distance.store((Vec3x8::new(xy[at], xy[4 + at], z[at]) - center).length());
        }

        let tangents = tangents(normal);
        let slid =
            self.start_sliding(&sides, tangents, [center + offset, center], Vec3x8::new(fx, fy, fz), &mut velocity);
        self.bundle.twist.start(&sides, normal, twist, &mut velocity);
        if let Some(roll) = &mut self.roll {
            roll.lever.store(z[4]);
            for (turn, tangent) in roll.turns.iter_mut().zip(tangents) {
                turn.start(&sides, tangent, tangent.dot(Vec3x8::new(rx, ry, rz)), &mut velocity);
            }
        }
        velocity.shove(&self.bundle.inverse_masses, normal * pushed + slid);
        velocity.scatter(rows.velocities, self.group);
    }

    #[inline(always)]
    fn set_surface<S: Simd>(&mut self, sides: &[Side<S>; 2], normal: Vec3x8<S>, friction: f32x8<S>, tuning: &Tuning) {
        let (bundle, zero) = (&mut *self.bundle, f32x8::splat(friction.simd, 0.0));
        let [a, b] = [sides[0].inverse_mass, sides[1].inverse_mass];
        normal.store(&mut bundle.normal);
        bundle.friction.store(friction);
        a.store(&mut bundle.inverse_masses[0]);
        b.store(&mut bundle.inverse_masses[1]);
        let both_move = simd::min(a.x + a.y + a.z, b.x + b.y + b.z).simd_gt(zero);
        let Tuning { between_moving, against_fixed, .. } = tuning;
        bundle.rate.store(both_move.select(zero + between_moving.rate, zero + against_fixed.rate));
        bundle.firmness.store(both_move.select(zero + between_moving.firmness, zero + against_fixed.firmness));
    }

    /// Sets up friction at `centers`, and returns the part of `impulse` that lies along the tangents.
    #[inline(always)]
    fn start_sliding<S: Simd>(
        &mut self,
        sides: &[Side<S>; 2],
        tangents: [Vec3x8<S>; 2],
        centers: [Vec3x8<S>; 2],
        impulse: Vec3x8<S>,
        velocity: &mut Twists<S>,
    ) -> Vec3x8<S> {
        let (bundle, simd) = (&mut *self.bundle, impulse.x.simd);
        for (axis, tangent) in tangents.into_iter().enumerate() {
            tangent.store(&mut bundle.tangents[axis]);
            bundle.slide_levers[axis].set(sides, centers[0].cross(tangent), centers[1].cross(tangent));
            bundle.slide_impulses[axis].store(tangent.dot(impulse));
            bundle.slide_totals[axis] = Lanes::ZERO;
            velocity.turn(&bundle.slide_levers[axis], tangent.dot(impulse));
        }
        let (mobility, [first, second], [u, v]) = (bundle.mobility(simd), &bundle.slide_levers, tangents);
        let uu = u.dot(mobility.times(u)) + first.coupling(simd, first);
        let uv = u.dot(mobility.times(v)) + first.coupling(simd, second);
        let vv = v.dot(mobility.times(v)) + second.coupling(simd, second);
        // Scaled to the larger eigenvalue, and padded for a body that is locked along one tangent.
        let safe_mass = inverse(simd::max(uu, vv) + uv.abs());
        let (uu, uv, vv) = (uu * safe_mass + 1e-4, uv * safe_mass, vv * safe_mass + 1e-4);
        let scale = safe_mass / (uu * vv - uv * uv);
        for (lanes, value) in bundle.slide_mass.iter_mut().zip([vv * scale, -uv * scale, uu * scale, safe_mass]) {
            lanes.store(value);
        }
        u * u.dot(impulse) + v * v.dot(impulse)
    }
}

/// Two unit vectors across each normal (Duff and others, *Building an Orthonormal Basis, Revisited*, 2017).
#[inline(always)]
fn tangents<S: Simd>(Vec3x8 { x, y, z }: Vec3x8<S>) -> [Vec3x8<S>; 2] {
    let one = f32x8::splat(x.simd, 1.0);
    let sign = one.copysign(z);
    let scale = -one / (sign + z);
    let shear = x * y * scale;
    [Vec3x8::new(one + sign * x * x * scale, sign * shear, -sign * x), Vec3x8::new(shear, sign + y * y * scale, -y)]
}
