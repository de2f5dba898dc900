//! Rigid nodes joined by elastic faces: the rigid-body-spring model (Kawai 1978).
//!
//! A face is a bed of springs, equally stiff in every direction, so it carries force and moment by its
//! true area and shape. That makes a table leg or a bottle's wall as strong as beam theory says,
//! however coarsely the prop is cut.

#![allow(missing_docs)]

use super::block::{self, Six};
use super::face::{Face, FaceStress};
use super::factor::Factor;
use super::iterative::Iterative;
use super::link::{self, Link};
use super::ordering::{Ordering, Sparsity};
use crate::FailureEnvelope;
use kke_core::glam::DVec3;
use kke_core::{MassProperties, Mat3, Vec3, math};
use std::sync::Arc;

/// The stiffness left to an open crack, which keeps the matrix regular.
const OPEN_STIFFNESS: f64 = 1e-5;
/// The same for a hinge.
const HINGE_STIFFNESS: f64 = 1e-6;
/// A factor is made if it takes at most so many block products, and so many more for each spring. That is what one
/// iterative solve costs, and covers every prop of the usual few dozen chunks.
const WORTH_FACTORING: [usize; 2] = [20_000, 25];
/// Adding a spring to the matrix takes as long as this many block products.
const WORK_PER_SPRING: usize = 12;

/// A face between two nodes, or between a node and the ground.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    pub from: usize,
    pub to: Option<usize>,
    pub face: Face,
    /// Young's modulus of the material around it, in Pa.
    pub young: f32,
    pub envelope: FailureEnvelope,
}

impl Spring {
    fn ends(&self) -> Option<[usize; 2]> {
        Some([self.from, self.to?])
    }

    /// Stress per metre of opening: the modulus over the length of material that the face stands for.
    fn bed_stiffness(&self, nodes: &[MassProperties]) -> f32 {
        let Face { centroid, normal, area, .. } = self.face;
        let depth = |node: usize| (centroid - nodes[node].center).dot(normal).abs();
        let reach = |node: usize| 0.25 * centroid.distance(nodes[node].center);
        let length = |node: usize| depth(node).max(reach(node));
        self.young / (length(self.from) + self.to.map_or(0.0, length)).max(0.01 * area.sqrt()).max(1e-5)
    }

    fn link(&self, nodes: &[MassProperties], [share, turning_share]: [f64; 2]) -> Link {
        let Self { from, to, face, .. } = *self;
        // The floor keeps a face that is a line from being a hinge.
        let turning = Mat3::IDENTITY * (math::trace(face.spread) + 1e-5 * face.area) - face.spread;
        let arm = |node: usize| (face.centroid - nodes[node].center).as_dvec3();
        Link {
            from,
            to,
            arms: [arm(from), to.map_or(DVec3::ZERO, arm)],
            stiffness: f64::from(self.bed_stiffness(nodes) * face.area) * share,
            turning: turning.as_dmat3() * turning_share,
        }
    }
}

/// Forces and torques on each node of a network.
#[derive(Clone, Debug)]
pub struct NodeLoads(Vec<Six>);

impl NodeLoads {
    /// Adds a force through the node's centre and a torque about it.
    pub fn add(&mut self, node: usize, force: Vec3, torque: Vec3) {
        block::add_scaled(&mut self.0[node], &block::join(force.as_dvec3(), torque.as_dvec3()), 1.0);
    }
}

/// How a network gives under one set of loads.
pub struct Response {
    motions: Vec<Six>,
    /// Loads times motions: twice the stored energy, and for a unit force the compliance in m/N.
    pub work: f32,
}

impl Response {
    /// How a node has turned: an axis times an angle.
    pub fn turn(&self, node: usize) -> Vec3 {
        block::part(&self.motions[node]).1.as_vec3()
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    nodes: Vec<MassProperties>,
    springs: Vec<Spring>,
    /// `None` when a spring goes to the ground.
    free_mass: Option<MassProperties>,
    solver: Solver,
}

#[derive(Clone, Debug)]
enum Solver {
    /// These two lead to `Direct`. The second has the first so many springs in its matrix.
    Ordering(Ordering),
    Assembling(Factor, usize),
    Direct(Factor),
    Iterative(Iterative),
}

impl Solver {
    /// Balanced loads put no force on the pin of a free network. It only picks one of the rigid motions.
    fn direct(mut matrix: Factor, is_free: bool) -> Self {
        if is_free {
            let pinned = matrix.diagonal_mut(0);
            pinned.add_scaled(&pinned.clone(), 1.0);
        }
        Self::Direct(matrix)
    }
}

impl Network {
    /// A network that is ready to solve.
    pub fn new(nodes: Vec<MassProperties>, springs: Vec<Spring>) -> Self {
        let limit = WORTH_FACTORING[0] + WORTH_FACTORING[1] * springs.len();
        let pattern = Sparsity::within(limit, nodes.len(), springs.iter().filter_map(Spring::ends));
        let mut network = Self::assembled(nodes, springs, pattern.map(Arc::new), |_| [1.0; 2]);
        network.prepare(usize::MAX);
        network
    }

    /// A network that needs [`prepare`](Self::prepare) until that returns true.
    pub fn unfactored(nodes: Vec<MassProperties>, springs: Vec<Spring>) -> Self {
        let solver = Solver::Ordering(Ordering::new(nodes.len(), springs.iter().filter_map(Spring::ends)));
        Self::with_solver(nodes, springs, solver)
    }

    /// Does about `work` products of 6x6 blocks towards the factor.
    pub fn prepare(&mut self, mut work: usize) -> bool {
        loop {
            self.solver = match &mut self.solver {
                Solver::Ordering(ordering) => match ordering.advance(&mut work) {
                    Some(pattern) => Solver::Assembling(Factor::new(Arc::new(pattern)), 0),
                    None => return false,
                },
                Solver::Assembling(matrix, added) => {
                    let affordable =
                        if matrix.clear(&mut work) { work.div_ceil(WORK_PER_SPRING) } else { return false };
                    for spring in self.springs[*added..].iter().take(affordable) {
                        spring.link(&self.nodes, [1.0; 2]).add_to(matrix);
                        (*added, work) = (*added + 1, work.saturating_sub(WORK_PER_SPRING));
                    }
                    if *added < self.springs.len() {
                        return false;
                    }
                    Solver::direct(std::mem::take(matrix), self.free_mass.is_some())
                }
                Solver::Direct(factor) => return factor.advance(work),
                Solver::Iterative(_) => return true,
            };
        }
    }

    /// The same network with some springs cracked open.
    pub fn opened(&self, is_open: impl Fn(usize) -> bool) -> Self {
        self.softened(|spring| [if is_open(spring) { OPEN_STIFFNESS } else { 1.0 }, 1.0])
    }

    /// The same network with some springs free to turn.
    pub fn hinged(&self, is_hinge: impl Fn(usize) -> bool) -> Self {
        self.softened(|spring| [1.0, if is_hinge(spring) { HINGE_STIFFNESS } else { 1.0 }])
    }

    fn softened(&self, shares: impl Fn(usize) -> [f64; 2]) -> Self {
        let pattern = if let Solver::Direct(factor) = &self.solver { Some(factor.pattern().clone()) } else { None };
        let mut network = Self::assembled(self.nodes.clone(), self.springs.clone(), pattern, shares);
        network.prepare(usize::MAX);
        network
    }

    pub fn nodes(&self) -> &[MassProperties] {
        &self.nodes
    }

    pub fn springs(&self) -> &[Spring] {
        &self.springs
    }

    pub fn no_loads(&self) -> NodeLoads {
        NodeLoads(vec![[0.0; 6]; self.nodes.len()])
    }

    /// The weight of every node.
    pub fn weight(&self, gravity: Vec3) -> NodeLoads {
        NodeLoads(self.nodes.iter().map(|node| block::join((gravity * node.mass).as_dvec3(), DVec3::ZERO)).collect())
    }

    /// Without a pattern it is solved iteratively. `shares` scales all the stiffness of a spring, and that against
    /// turning again.
    fn assembled(
        nodes: Vec<MassProperties>,
        springs: Vec<Spring>,
        pattern: Option<Arc<Sparsity>>,
        shares: impl Fn(usize) -> [f64; 2],
    ) -> Self {
        let is_free = springs.iter().all(|spring| spring.to.is_some());
        let links = springs.iter().enumerate().map(|(index, spring)| spring.link(&nodes, shares(index)));
        let solver = if let Some(pattern) = pattern {
            Solver::direct(link::assemble(pattern, links), is_free)
        } else {
            let mut links = Vec::from_iter(links);
            let stiffest = links.iter().filter(|_| is_free).max_by(|a, b| a.stiffness.total_cmp(&b.stiffness));
            links.extend(stiffest.map(|&link| Link { to: None, ..link }));
            let centers = Vec::from_iter(nodes.iter().map(|node| node.center.as_dvec3()));
            Solver::Iterative(Iterative::new(&centers, links, |link| link < springs.len() && shares(link) != [1.0; 2]))
        };
        Self::with_solver(nodes, springs, solver)
    }

    fn with_solver(nodes: Vec<MassProperties>, springs: Vec<Spring>, solver: Solver) -> Self {
        let is_free = springs.iter().all(|spring| spring.to.is_some());
        Self { free_mass: is_free.then(|| MassProperties::combined(nodes.iter().copied())), nodes, springs, solver }
    }

    /// A free network accelerates, and each node's inertia takes its share of the loads.
    pub fn solve(&self, mut loads: NodeLoads) -> Response {
        if let Some(whole) = &self.free_mass {
            self.relieve(whole, &mut loads);
        }
        let motions = match &self.solver {
            Solver::Direct(factor) => factor.solve(&loads.0),
            Solver::Iterative(iterative) => iterative.solve(&loads.0).0,
            Solver::Ordering(_) | Solver::Assembling(..) => unreachable!("a network is prepared before it is solved"),
        };
        let work = loads.0.iter().zip(&motions).map(|(load, motion)| block::dot(load, motion)).sum::<f64>();
        Response { motions, work: work.max(0.0) as f32 }
    }

    fn relieve(&self, whole: &MassProperties, loads: &mut NodeLoads) {
        let offset = |node: &MassProperties| (node.center - whole.center).as_dvec3();
        let (mut force, mut torque) = (DVec3::ZERO, DVec3::ZERO);
        for (node, load) in self.nodes.iter().zip(&loads.0) {
            let (push, twist) = block::part(load);
            force += push;
            torque += twist + offset(node).cross(push);
        }
        let acceleration = force / f64::from(whole.mass);
        let spin_up = math::inverse_or_zero(whole.inertia).as_dmat3() * torque;
        for (node, load) in self.nodes.iter().zip(&mut loads.0) {
            let push = (acceleration + spin_up.cross(offset(node))) * f64::from(node.mass);
            block::add_scaled(load, &block::join(push, node.inertia.as_dmat3() * spin_up), -1.0);
        }
    }

    /// How hard each spring works.
    pub fn stresses<'a>(&'a self, response: &'a Response) -> impl Iterator<Item = FaceStress> + 'a {
        self.springs.iter().map(move |spring| {
            let at_face = |node: usize| {
                let (shift, turn) = block::part(&response.motions[node]);
                (shift + turn.cross((spring.face.centroid - self.nodes[node].center).as_dvec3()), turn)
            };
            let (from, to) = (at_face(spring.from), spring.to.map_or((DVec3::ZERO, DVec3::ZERO), at_face));
            let stiffness = f64::from(spring.bed_stiffness(&self.nodes));
            let (traction, turn) = ((to.0 - from.0) * stiffness, (to.1 - from.1) * stiffness);
            spring.face.stress(traction.as_vec3(), turn.as_vec3(), &spring.envelope)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kke_core::{Rng, Shape, Transform};

    const SIDE: f32 = 0.1;
    const YOUNG: f32 = 1e10;
    const STRENGTH: f32 = 1e6;
    const ENVELOPE: FailureEnvelope = FailureEnvelope::BRITTLE;

    fn cube_at(center: Vec3) -> MassProperties {
        Shape::cuboid([SIDE / 2.0; 3]).mass_properties(1000.0).transformed(&Transform::at(center))
    }

    fn square(centroid: Vec3, normal: Vec3) -> Face {
        let spread = Mat3::from_diagonal((Vec3::ONE - normal.abs()) * (SIDE * SIDE / 12.0));
        Face { centroid, normal, area: SIDE * SIDE, spread, strength: STRENGTH, fracture_energy: 0.0 }
    }

    /// A row of cubes along x from the origin.
    fn bar(cubes: usize, clamped: bool) -> Network {
        let nodes = (0..cubes).map(|index| cube_at(Vec3::X * SIDE * (index as f32 + 0.5))).collect();
        let springs = (usize::from(!clamped)..cubes).map(|from| {
            let face = square(Vec3::X * SIDE * from as f32, Vec3::NEG_X);
            Spring { from, to: from.checked_sub(1), face, young: YOUNG, envelope: ENVELOPE }
        });
        Network::new(nodes, springs.collect())
    }

    fn assert_near(found: f32, expected: f32, tolerance: f32) {
        assert!((found / expected - 1.0).abs() < tolerance, "{found} is not within {tolerance} of {expected}");
    }

    #[test]
    fn a_cantilever_follows_beam_theory() {
        let network = bar(20, true);
        let mut loads = network.no_loads();
        loads.add(19, Vec3::NEG_Y, Vec3::ZERO);
        let response = network.solve(loads);
        let (length, second_moment) = (1.95, SIDE.powi(4) / 12.0);
        assert_near(response.work, length * length * length / (3.0 * YOUNG * second_moment), 0.01);
        let root = network.stresses(&response).next().unwrap();
        assert_near(root.utilization * STRENGTH, length * SIDE / 2.0 / second_moment, 0.01);
        assert!(root.opens);
    }

    #[test]
    fn a_free_bar_pushed_at_its_end_is_pressed_by_the_mass_beyond() {
        let network = bar(10, false);
        let mut loads = network.no_loads();
        loads.add(0, Vec3::X, Vec3::ZERO);
        for (index, stress) in network.stresses(&network.solve(loads)).enumerate() {
            let pressure = (9 - index) as f32 / 10.0 / (SIDE * SIDE);
            assert_near(stress.utilization * STRENGTH * ENVELOPE.crushing, pressure, 1e-3);
            assert!(!stress.opens);
        }
    }

    /// Cubes in so many columns, rows and layers.
    fn block([x, y, z]: [usize; 3]) -> (Vec<MassProperties>, Vec<Spring>) {
        let place = |index: usize| Vec3::from([index % x, index / x % y, index / x / y].map(|at| at as f32 * SIDE));
        let mut springs = Vec::new();
        for from in 0..x * y * z {
            for (stride, axis, layers) in [(1, Vec3::X, x), (x, Vec3::Y, y), (x * y, Vec3::Z, z)] {
                if from / stride % layers < layers - 1 {
                    let face = square(place(from) + axis * SIDE / 2.0, axis);
                    springs.push(Spring { from, to: Some(from + stride), face, young: YOUNG, envelope: ENVELOPE });
                }
            }
        }
        ((0..x * y * z).map(place).map(cube_at).collect(), springs)
    }

    fn pushed(network: &Network) -> NodeLoads {
        let mut loads = network.no_loads();
        loads.add(3, Vec3::new(0.2, 1.0, 0.5), Vec3::ZERO);
        loads
    }

    #[test]
    fn iterating_gives_the_stresses_that_factoring_does() {
        for (is_held, is_cracked) in [(false, false), (false, true), (true, false), (true, true)] {
            let (nodes, mut springs) = block([8, 7, 7]);
            let anchor =
                |from: usize| Spring { from, to: None, face: Face::unbreakable(nodes[from].center, 1.0), ..springs[0] };
            let anchors = Vec::from_iter((380..392).filter(|_| is_held).map(anchor));
            springs.extend(anchors);
            let (iterated, mut factored) =
                (Network::new(nodes.clone(), springs.clone()), Network::unfactored(nodes, springs));
            assert!(matches!(iterated.solver, Solver::Iterative(_)) && factored.prepare(usize::MAX));
            // Whole chunks and small groups come loose, and a crack runs half way through.
            let is_open = |spring: usize| {
                let Spring { from, face, .. } = factored.springs[spring];
                is_cracked
                    && ((100..200).contains(&from) && !spring.is_multiple_of(7)
                        || face.normal == Vec3::X && from % 8 == 4 && from < 200)
            };
            let [found, expected] = [&iterated, &factored].map(|network| {
                let network = network.opened(is_open);
                let response = network.solve(pushed(&network));
                let closed = network.stresses(&response).enumerate().filter(|&(spring, _)| !is_open(spring));
                Vec::from_iter(closed.map(|(_, stress)| stress.utilization))
            });
            let worst = expected.iter().fold(0.0, |worst: f32, &each| worst.max(each));
            assert!(found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 2e-3 * worst));
        }
    }

    #[test]
    fn eight_times_the_nodes_take_under_twice_the_iterations() {
        let [few, many] = [8, 16].map(|side| {
            let (nodes, springs) = block([side; 3]);
            let network = Network::new(nodes, springs);
            let (Solver::Iterative(solver), mut loads) = (&network.solver, pushed(&network)) else {
                panic!("factored")
            };
            network.relieve(&network.free_mass.unwrap(), &mut loads);
            solver.solve(&loads.0).1
        });
        assert!(many < 2 * few && many < 100, "{few} and {many}");
    }

    #[test]
    fn preparing_in_small_parts_gives_the_same_answer() {
        let (nodes, springs) = block([5, 4, 3]);
        let [at_once, in_parts] = [usize::MAX, 7].map(|work| {
            let mut network = Network::unfactored(nodes.clone(), springs.clone());
            let calls = std::iter::repeat_with(|| network.prepare(work)).take_while(|done| !done).count();
            (calls, network.solve(pushed(&network)).motions)
        });
        // Each node is ordered and eliminated, and each spring added, in a call of its own.
        assert!(at_once.0 == 0 && in_parts.0 > nodes.len() + springs.len(), "{}", in_parts.0);
        assert_eq!(at_once.1, in_parts.1);
    }

    #[test]
    fn a_block_of_cubes_under_even_pull_has_even_stress() {
        let (nodes, mut springs) = block([4, 4, 5]);
        let mut rng = Rng::new(1);
        springs.sort_by_cached_key(|_| rng.bits());
        let mut network = Network::unfactored(nodes, springs);
        assert!(std::iter::repeat_with(|| network.prepare(100)).take_while(|done| !done).count() > 5);
        let mut loads = network.no_loads();
        for node in 0..16 {
            loads.add(node, Vec3::NEG_Z, Vec3::ZERO);
            loads.add(64 + node, Vec3::Z, Vec3::ZERO);
        }
        for (spring, stress) in network.springs.iter().zip(network.stresses(&network.solve(loads))) {
            assert!((stress.utilization * STRENGTH * SIDE * SIDE - spring.face.normal.z).abs() < 1e-3);
        }
    }
}
