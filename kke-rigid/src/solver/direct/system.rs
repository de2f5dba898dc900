//! The linear algebra of a chain, three equations at a time. Each three are between the same two bodies.

use super::equations::{ChainBody, Equation, Role};
use super::skyline::Skyline;
use super::triple::{Triple, column, combine, transposed};
use kke_core::simd::fearless_simd::f64x4;
use kke_core::simd::{Simd, SimdBase};

/// The linear and the scaled angular velocity of a body.
pub(super) type Motion = [Triple; 2];

/// For each side and each part of its motion, the change of velocity that each of three equations' impulses gives.
type Responses<S> = [[[f64x4<S>; 3]; 2]; 2];

/// Starts each row of the factor at the first three that share a dynamic body with it. `firsts` is working memory.
pub(super) fn lay_out(factor: &mut Skyline, equations: &[Equation], bodies: &[ChainBody], firsts: &mut Vec<usize>) {
    firsts.clear();
    firsts.resize(bodies.len(), usize::MAX);
    factor.lay_out(equations.iter().step_by(3).enumerate().map(|(at, equation)| {
        let moved = equation.bodies.into_iter().filter(|&body| bodies[body].is_dynamic);
        moved.fold(at, |first, body| {
            firsts[body] = firsts[body].min(at);
            first.min(firsts[body])
        })
    }));
}

/// `compliances` are infinite for the equations that do not act.
#[inline(always)]
pub(super) fn factorise<S: Simd>(
    simd: S,
    factor: &mut Skyline,
    equations: &[[Equation; 3]],
    compliances: &[[f64; 3]],
    bodies: &[ChainBody],
) {
    let zero = f64x4::splat(simd, 0.0);
    for (at, (three, &compliance)) in equations.iter().zip(compliances).enumerate() {
        let (ends, pushes) = (three[0].bodies, has_forces(three));
        let mut responses: Responses<S> = [[[zero; 3]; 2]; 2];
        for side in 0..2 {
            let weights = &bodies[ends[side]].weights;
            for part in usize::from(!pushes)..2 {
                let ([a, b, c], weight) = (jacobians(simd, three, side, part), weights[part].load(simd));
                responses[side][part] = transposed([a * weight, b * weight, c * weight]);
            }
        }
        let (first, row) = factor.row_mut(at);
        for (block, other) in row.iter_mut().zip(&equations[first..]) {
            let coupling = coupling(&responses, ends, pushes, other);
            block.iter_mut().zip(coupling).for_each(|(stored, column)| stored.store(column));
        }
        factor.factor_row(at, coupling(&responses, ends, pushes, three), compliance);
    }
}

/// How much the impulses of `other` change the speeds of the three whose responses these are.
#[inline(always)]
fn coupling<S: Simd>(responses: &Responses<S>, ends: [usize; 2], pushes: bool, other: &[Equation; 3]) -> [f64x4<S>; 3] {
    let (mut sum, pushes) = ([f64x4::splat(responses[0][0][0].simd, 0.0); 3], pushes && has_forces(other));
    for (side, body) in other[0].bodies.into_iter().enumerate() {
        if body != ends[0] && body != ends[1] {
            continue;
        }
        let [linear, angular] = &responses[usize::from(body == ends[1])];
        for (sum, equation) in sum.iter_mut().zip(other) {
            *sum += combine(angular, column(&equation.jacobian[side][1]));
            if pushes {
                *sum += combine(linear, column(&equation.jacobian[side][0]));
            }
        }
    }
    sum
}

/// Writes how fast each equation's error grows.
#[inline(always)]
pub(super) fn speeds<S: Simd>(simd: S, equations: &[[Equation; 3]], motions: &[Motion], speeds: &mut [[f64; 3]]) {
    for (three, speeds) in equations.iter().zip(speeds) {
        let ([a, b], [c, d]) = (&motions[three[0].bodies[0]], &motions[three[0].bodies[1]]);
        let (a, b, c, d) = (a.load(simd), b.load(simd), c.load(simd), d.load(simd));
        for (Equation { jacobian: [first, second], .. }, speed) in three.iter().zip(speeds) {
            let terms = (first[0].load(simd) * a + first[1].load(simd) * b)
                + (second[0].load(simd) * c + second[1].load(simd) * d);
            *speed = terms[0] + terms[1] + terms[2];
        }
    }
}

/// The same for one.
#[inline]
pub(super) fn speed(equation: &Equation, motions: &[Motion]) -> f64 {
    let side = |side: usize| {
        let ([linear, angular], [velocity, spin]) = (&equation.jacobian[side], &motions[equation.bodies[side]]);
        linear.dot(&velocity.0) + angular.dot(&spin.0)
    };
    side(0) + side(1)
}

#[inline(always)]
pub(super) fn add_impulses<S: Simd>(
    simd: S,
    equations: &[[Equation; 3]],
    impulses: &[[f64; 3]],
    bodies: &[ChainBody],
    motions: &mut [Motion],
) {
    for (three, &impulses) in equations.iter().zip(impulses) {
        for (side, body) in three[0].bodies.into_iter().enumerate() {
            for (part, (motion, weight)) in motions[body].iter_mut().zip(&bodies[body].weights).enumerate() {
                let impulse = combine(&jacobians(simd, three, side, part), impulses);
                motion.store(motion.load(simd) + impulse * weight.load(simd));
            }
        }
    }
}

#[inline(always)]
fn jacobians<S: Simd>(simd: S, [a, b, c]: &[Equation; 3], side: usize, part: usize) -> [f64x4<S>; 3] {
    [a.jacobian[side][part].load(simd), b.jacobian[side][part].load(simd), c.jacobian[side][part].load(simd)]
}

/// Whether any of them acts by more than a torque.
#[inline(always)]
fn has_forces(three: &[Equation; 3]) -> bool {
    three.iter().any(|equation| !matches!(equation.role, Role::Angular | Role::Padding))
}
