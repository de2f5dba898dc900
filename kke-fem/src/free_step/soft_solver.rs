//! Stepping bodies against contacts that the caller has found.

use super::manifold::{ContactManifold, Counterpart};
use super::proxy::RigidProxy;
use crate::body::{SHORTEST_STEP, SoftBody, motion};
use crate::scratch::Scratch;
use crate::solver::rows::ConstraintSide;
use crate::solver::{Conditions, Solver, rigid};
use kke_core::{Result, SimdLevel, Vec3, check, parallel};

/// Steps bodies that you own against contacts that you find. A [`SoftWorld`](crate::SoftWorld) runs the same step.
///
/// It holds only buffers, so that a steady step allocates nothing. All state is in the slices that you pass.
///
/// ```
/// use kke_fem::*;
///
/// let block = SoftAsset::new(SolidDef::new(TetMesh::cuboid([0.1; 3], [2; 3])?, Material::RUBBER))?;
/// let mut bodies = [SoftBody::new(&SoftBodyDef::new(&block).with_transform([0.0, 0.1, 0.0]))?];
/// let mut floor = [RigidProxy::new(Transform::IDENTITY)];
/// let mut manifolds = [ContactManifold::new(0, Counterpart::Rigid(0))];
/// let mut solver = SoftSolver::default();
/// for _ in 0..60 {
///     manifolds[0].contacts.clear();
///     for (position, vertex) in bodies[0].positions().zip(0..).filter(|(position, _)| position.y < 0.05) {
///         manifolds[0].contacts.push(SoftContact::new(MeshPoint::vertex(vertex), position.with_y(0.0), Vec3::Y));
///     }
///     solver.step(&mut bodies, &mut floor, &mut manifolds, 1.0 / 60.0, [0.0, -9.81, 0.0])?;
/// }
/// let weight = manifolds[0].impulse().y * 60.0;
/// assert!((weight / (bodies[0].mass() * 9.81) - 1.0).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SoftSolver {
    solver: Scratch<Solver>,
}

impl SoftSolver {
    /// Advances the bodies and the proxies by `dt` seconds under `gravity`, in m/s². Bodies yield, but do not split.
    ///
    /// Bad input is refused before anything changes. A body that runs away during the step is an error after it.
    pub fn step(
        &mut self,
        bodies: &mut [SoftBody],
        proxies: &mut [RigidProxy],
        manifolds: &mut [ContactManifold],
        dt: f32,
        gravity: impl Into<Vec3>,
    ) -> Result<()> {
        let conditions = Conditions::new(dt, gravity.into(), SimdLevel::Widest, bodies);
        validate(bodies, proxies, manifolds, &conditions)?;
        if dt >= SHORTEST_STEP {
            let is_large = bodies.len() >= 2 * conditions.grain;
            parallel::with_helper(is_large, || self.advance(bodies, proxies, manifolds, &conditions));
        }
        bodies.iter().try_for_each(SoftBody::check_sound)
    }

    fn advance(
        &mut self,
        bodies: &mut [SoftBody],
        proxies: &mut [RigidProxy],
        manifolds: &mut [ContactManifold],
        conditions: &Conditions,
    ) {
        let (Conditions { dt, gravity, simd, grain }, solver) = (*conditions, &mut self.solver.0);
        bodies.iter_mut().for_each(|body| motion::prepare(body, dt, gravity, simd));
        proxies.iter_mut().filter(|proxy| proxy.mass.is_some()).for_each(|proxy| proxy.velocity.linear += gravity * dt);
        parallel::for_each(manifolds, 4 * grain, |_, manifold| {
            let sides =
                [Counterpart::Body(manifold.body), manifold.other].map(|of| side(of, bodies, proxies, conditions));
            manifold.make_rows(&bodies[manifold.body], &sides, dt);
        });
        solver.solve(bodies, manifolds, bodies.len() + proxies.len(), conditions);
        solver.move_bodies(bodies, manifolds, conditions);
        for (proxy, solved) in proxies.iter_mut().zip(&solver.motions[bodies.len()..]) {
            let center = proxy.center();
            rigid::advance(&mut proxy.transform, &mut proxy.velocity, center, solved, dt);
        }
    }
}

fn validate(
    bodies: &[SoftBody],
    proxies: &[RigidProxy],
    manifolds: &[ContactManifold],
    conditions: &Conditions,
) -> Result<()> {
    check::time_step(conditions.dt)?;
    check::vector("gravity", conditions.gravity)?;
    bodies.iter().try_for_each(SoftBody::check_sound)?;
    proxies.iter().try_for_each(RigidProxy::validate)?;
    for manifold in manifolds {
        check::index("a manifold's body", manifold.body, bodies.len())?;
        match manifold.other {
            Counterpart::Rigid(index) => check::index("a manifold's proxy", index, proxies.len())?,
            Counterpart::Body(index) => check::index("a manifold's other body", index, bodies.len())?,
        }
        let (body, other) = (&bodies[manifold.body], side(manifold.other, bodies, proxies, conditions));
        manifold.contacts.iter().try_for_each(|contact| contact.resolve(body, &other).map(drop))?;
    }
    Ok(())
}

fn side<'a>(
    of: Counterpart,
    bodies: &'a [SoftBody],
    proxies: &'a [RigidProxy],
    conditions: &Conditions,
) -> ConstraintSide<'a> {
    let gravity_gain = conditions.gravity * conditions.dt;
    match of {
        Counterpart::Body(index) => ConstraintSide::soft(&bodies[index], Some(index as u32), gravity_gain),
        Counterpart::Rigid(index) => {
            let proxy @ RigidProxy { transform, velocity, mass, material } = &proxies[index];
            let member = mass.map(|_| (bodies.len() + index) as u32);
            let frame = rigid::solver_body(transform.rotation, *velocity, *mass, member, gravity_gain);
            ConstraintSide::rigid(*transform, transform.vector(proxy.center()), frame, material)
        }
    }
}
