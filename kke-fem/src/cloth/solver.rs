//! A cloth's step.

use super::anchors::{Anchors, HELD_INERTIA};
use super::bracing::{Bracing, Rigging};
use super::collider::{ClothCollider, ClothPush, Proxy, Reaction};
use super::contacts::{Contacts, Motion, PIERCING_SPEED};
use super::kernels::{self, Drift};
use super::layers::{Layer, Pairs};
use super::state::{Cloth, Skin};
use kke_core::glam::Vec4;
use kke_core::simd::{LANES, set_lane};
use kke_core::{AIR_DENSITY, Result, SimdLevel, Vec3, check, dispatch};

/// Substeps are short enough that a cloth which hung by its edges alone would stretch by about this share.
const HANGING_STRAIN: f32 = 0.03;
/// But they are within this range, in seconds.
const SUBSTEP: [f32; 2] = [1.0 / 1440.0, 1.0 / 360.0];
/// Contacts are looked for at least this often, in seconds.
const SEARCH_PERIOD: f32 = 1.0 / 50.0;
/// A flat plate's drag coefficient, and that of a flow along both its sides.
const DRAG: [f32; 2] = [1.2, 0.02];
/// Drag goes with at least this speed, in m/s, which stills a slow swing.
const VISCOUS_SPEED: f32 = 0.4;
/// Fibres rubbing on each other take motion at each of these rates, in 1/s, below about that speed in m/s.
const RUBBING: [[f32; 2]; 2] = [[0.8, 1.0], [12.0, 0.04]];
/// In kg/m³. It decides how cloth sinks.
const FIBRE_DENSITY: f32 = 1400.0;
/// All tethers stretch by this share of a load's strain, which spreads its dent. With all of it, cloth would hang loose
/// around the load and shake it.
const GIVE: f32 = 0.6;
/// Tethers tighten again after a load at this rate, in 1/s.
const RECOVERY: f32 = 1.5;
/// The most places at which it tears in one step.
const MOST_TEARS: usize = 24;

/// The air or water at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// In m/s.
    pub velocity: Vec3,
    /// In kg/m³.
    pub density: f32,
}

impl Flow {
    /// From its fields, in their order.
    pub fn new(velocity: Vec3, density: f32) -> Self {
        Self { velocity, density }
    }

    /// Air that moves at this velocity.
    pub fn air(velocity: Vec3) -> Self {
        Self::new(velocity, AIR_DENSITY)
    }
}

/// What a cloth meets in a step.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ClothSurroundings<'a> {
    /// In m/s².
    pub gravity: Vec3,
    /// The bodies near it, and all that it is tied to. Default: none.
    pub colliders: &'a [ClothCollider],
    /// The air or water at a point in world space. Default: still air.
    pub flow: &'a dyn Fn(Vec3) -> Flow,
    /// Other cloth, for one that has self-collision. Default: none.
    pub layer: Option<&'a Layer>,
    /// Changes speed only, never results.
    pub simd: SimdLevel,
}

impl<'a> ClothSurroundings<'a> {
    /// Gravity and still air.
    pub fn new(gravity: impl Into<Vec3>) -> Self {
        let flow = &|_| Flow::air(Vec3::ZERO);
        Self { gravity: gravity.into(), colliders: &[], flow, layer: None, simd: SimdLevel::Widest }
    }

    kke_core::setters! {
        with_colliders => colliders: &'a [ClothCollider],
        with_flow => flow: &'a dyn Fn(Vec3) -> Flow,
        with_layer => layer: &'a Layer as Some,
        with_simd => simd: SimdLevel,
    }
}

/// Steps any cloth, with no world. It holds only buffers and the last step's results.
///
/// ```
/// use kke_fem::core::{Tie, TriMesh};
/// use kke_fem::{Cloth, ClothDef, ClothSolver, ClothSurroundings};
///
/// let def = ClothDef::new(TriMesh::grid([0.5, 0.5], [12, 12])?).with_ties([Tie::at([-0.5, 0.5, 0.0])]);
/// let mut cloth = Cloth::new(&def, |_| unreachable!("it is tied to no body"))?;
/// let mut solver = ClothSolver::default();
/// for _ in 0..120 {
///     solver.step(&mut cloth, &ClothSurroundings::new([0.0, -9.81, 0.0]), 1.0 / 60.0)?;
/// }
/// assert!(cloth.bounds().min.y < -0.7);
/// # Ok::<(), kke_fem::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct ClothSolver {
    /// For each particle, its position and its inverse mass; and the same a substep ago.
    points: Vec<Vec4>,
    last: Vec<Vec4>,
    normals: Vec<Vec3>,
    drifts: Vec<Drift>,
    proxies: Vec<Proxy>,
    anchors: Anchors,
    contacts: Contacts,
    pairs: Pairs,
    bracing: Bracing,
    pushes: Vec<ClothPush>,
}

/// Nothing in it outlasts a step.
impl Clone for ClothSolver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl ClothSolver {
    /// A body that is faster than this, in m/s, goes through cloth untouched, as a bullet does.
    pub const PIERCING_SPEED: f32 = PIERCING_SPEED;

    /// Advances a cloth by `dt` seconds. Returns whether it tore, or was torn from a tie.
    pub fn step(&mut self, cloth: &mut Cloth, around: &ClothSurroundings, dt: f32) -> Result<bool> {
        check::time_step(dt).and(check::vector("gravity", around.gravity))?;
        around.colliders.iter().try_for_each(ClothCollider::validate)?;
        self.pushes.clear();
        self.proxies.clear();
        self.proxies.extend(around.colliders.iter().map(|collider| Proxy::new(collider, cloth.origin)));
        self.anchors.prepare(cloth, around.colliders, &self.proxies)?;
        if dt < 1e-6 {
            return Ok(false);
        }
        let count = substeps(cloth, around.colliders, dt);
        let (substep, per_search) = (dt / count as f32, count.div_ceil((dt / SEARCH_PERIOD).ceil() as usize));
        self.load(cloth, around, substep);
        for at in 0..count {
            if at % per_search == 0 {
                let duration = per_search as f32 * substep;
                let drive = around.gravity.length() * duration + self.anchors.top_speed(&self.proxies, dt);
                let motion = Motion { points: &self.points, last: &self.last, substep, duration, drive };
                self.contacts.search(cloth, around.colliders, &self.proxies, motion);
            }
            self.substep(cloth, around, substep, at, count);
            let lead = (0.5 * (count - 1) as f32 - at as f32) / count as f32;
            self.proxies.iter_mut().for_each(|proxy| proxy.end_substep(substep, lead));
        }
        self.report(around.colliders, substep);
        Ok(self.store(cloth, substep, dt) && self.tear(cloth, substep * dt))
    }

    /// What the last step gave each of its colliders that can be pushed or that the cloth is tied to, in their order.
    pub fn reactions(&self) -> impl ExactSizeIterator<Item = Reaction> {
        self.proxies.iter().map(Proxy::reaction)
    }

    /// Where it pushed and pulled on them, whether they can move or not.
    pub fn pushes(&self) -> &[ClothPush] {
        &self.pushes
    }

    fn load(&mut self, cloth: &Cloth, around: &ClothSurroundings, substep: f32) {
        let (masses, fabric) = (&cloth.weave.inverse_masses, &cloth.fabric);
        for list in [&mut self.points, &mut self.last] {
            list.clear();
            list.resize(masses.len(), Vec4::ZERO);
        }
        self.drifts.clear();
        self.drifts.resize(masses.len() / LANES, Drift::default());
        cloth.find_normals(&mut self.normals);
        for (at, (&position, &velocity)) in cloth.positions.iter().zip(&cloth.velocities).enumerate() {
            (self.points[at], self.last[at]) =
                (position.extend(masses[at]), (position - velocity * substep).extend(0.0));
            if masses[at] == 0.0 {
                continue;
            }
            let Flow { velocity: mut flow, density } = (around.flow)(cloth.origin + position);
            flow *= if density > 2.0 * AIR_DENSITY { 1.0 } else { cloth.exposure };
            let (speed, normal) = (velocity.distance(flow), self.normals[at].normalize_or_zero());
            let rate = 0.5 * density * (1.0 - fabric.porosity) * (speed + VISCOUS_SPEED) / fabric.areal_mass;
            let rubbing: f32 =
                RUBBING.iter().map(|[rate, below]| rate * below * below / (below * below + speed * speed)).sum();
            let rates = DRAG.map(|drag| (drag * rate + rubbing) * substep);
            let [across, along] = rates.map(|rate| rate / (1.0 + rate));
            let (drift, lane) = (&mut self.drifts[at / LANES], at % LANES);
            set_lane(&mut drift.normal, lane, normal);
            set_lane(&mut drift.flow, lane, flow * substep);
            (drift.along.0[lane], drift.across.0[lane]) = (along, across - along);
            drift.weight.0[lane] = 1.0 - density / FIBRE_DENSITY;
        }
        for at in cloth.tethers.anchors.iter().map(|&particle| particle as usize) {
            if self.points[at].w == masses[at] {
                let (drift, lane) = (&mut self.drifts[at / LANES], at % LANES);
                self.points[at].w /= HELD_INERTIA;
                for lanes in [&mut drift.weight, &mut drift.along, &mut drift.across] {
                    lanes.0[lane] /= HELD_INERTIA;
                }
            }
        }
        if cloth.self_collision {
            let lists = [&mut self.points, &mut self.last];
            self.pairs.prepare(cloth, around.layer.unwrap_or(&Layer::default()), lists, substep);
        }
        self.bracing.strain = 0.0;
        self.bracing.overloaded.clear();
    }

    fn substep(&mut self, cloth: &Cloth, around: &ClothSurroundings, substep: f32, at: usize, count: usize) {
        let Self { points, last, drifts, proxies, anchors, contacts, pairs, bracing, .. } = self;
        let (weave, tethers, rate) = (&*cloth.weave, &*cloth.tethers, 1.0 / (substep * substep));
        // Hinges are soft enough to be solved half as often, at twice the stiffness.
        let hinges = weave.hinges.chunks(weave.hinges.len().div_ceil(2).max(1)).nth(at % 2).unwrap_or_default();
        let share = (at + 1) as f32 / count as f32;
        proxies.iter_mut().for_each(|proxy| proxy.begin_substep(substep));
        anchors.place(proxies, share);
        dispatch!(around.simd, simd => {
            kernels::advance(simd, points, last, drifts, around.gravity / rate);
            kernels::tether(simd, points, tethers, anchors, 1.0 + cloth.give);
            kernels::bend(simd, points, hinges, 0.5 * rate);
            kernels::stretch(simd, points, &weave.edges, rate, 1.0 / cloth.fabric.shear);
        });
        if cloth.self_collision {
            pairs.solve(cloth, points, last);
        }
        contacts.solve(cloth, points, last, proxies, substep);
        proxies.iter_mut().for_each(|proxy| proxy.settle(substep));
        anchors.place(proxies, share);
        bracing.solve(Rigging { cloth, anchors, proxies, substep }, points, &contacts.pressed);
        keep_on_leashes(cloth, points, share);
        anchors.hold(&tethers.anchors, points, proxies);
    }

    fn report(&mut self, colliders: &[ClothCollider], substep: f32) {
        for (proxy, collider) in self.proxies.iter().zip(colliders).filter(|(proxy, _)| proxy.pressed.2 > 0.0) {
            let (nudge, point) = (proxy.pressed.0, proxy.frame.local(proxy.pressed.1 / proxy.pressed.2));
            self.pushes.push(ClothPush { body: collider.body, point, impulse: nudge / substep });
        }
        self.pushes.extend(self.anchors.pushes(colliders, substep));
    }

    /// Returns false if the step has overflowed. The cloth then stops where it was.
    fn store(&mut self, cloth: &mut Cloth, substep: f32, dt: f32) -> bool {
        cloth.skin.before.clone_from(&cloth.skin.after);
        let is_sound = |point: &Vec4| (point.truncate() + cloth.origin).abs().cmple(Vec3::splat(1e7)).all();
        if !(self.points.iter().all(is_sound) && self.last.iter().all(is_sound)) {
            cloth.velocities.fill(Vec3::ZERO);
            self.proxies.clear();
            self.pushes.clear();
            return false;
        }
        let particles = cloth.positions.iter_mut().zip(&mut cloth.velocities);
        for ((position, velocity), (point, last)) in particles.zip(self.points.iter().zip(&self.last)) {
            (*position, *velocity) = (point.truncate(), (point - last).truncate() / substep);
        }
        // Tethers that tightened as fast as they give would pump a load up and down.
        cloth.give = (cloth.give / (1.0 + RECOVERY * dt)).max(GIVE * self.bracing.strain).min(1.0);
        cloth.update_bounds();
        cloth.keep_near_origin();
        cloth.count_rest(dt);
        true
    }

    /// `scale` turns a force into the sum of a step's nudges. A cloth that follows a skin does not tear.
    fn tear(&mut self, cloth: &mut Cloth, scale: f32) -> bool {
        if !cloth.skin.leashes.is_empty() {
            return false;
        }
        let overloaded = &mut self.bracing.overloaded;
        if !overloaded.is_empty() {
            overloaded.sort_by_key(|&(particle, _)| particle);
            overloaded.dedup_by_key(|&mut (particle, _)| particle);
            if cloth.tear(&overloaded[..overloaded.len().min(MOST_TEARS)]) {
                return true;
            }
        }
        // Tethers bring a load to a few of the ties that would share it, so the ties are judged together.
        let (loads, widths) = (self.anchors.loads.iter().map(|load| load.length()), &cloth.tethers.widths);
        let (total, highest) = loads.clone().fold((0.0, 0.0_f32), |(sum, top), load| (sum + load, top.max(load)));
        let is_overloaded = total > cloth.fabric.strength * scale * widths.iter().sum::<f32>();
        if is_overloaded {
            let mut loads = loads;
            cloth.update_pins(|_| loads.next().is_some_and(|load| load < 0.5 * highest));
        }
        is_overloaded
    }
}

/// It is even, since each substep takes half the hinges.
fn substeps(cloth: &Cloth, colliders: &[ClothCollider], dt: f32) -> usize {
    let (spacing, speeds) = (cloth.weave.spacing, colliders.iter().map(|collider| collider.velocity.linear.length()));
    let for_weight = spacing * (HANGING_STRAIN / (9.81 * cloth.weave.extent)).sqrt();
    // A body that crossed much of a cell in one would leave the weave no time to follow.
    let for_speed = 0.25 * spacing / speeds.filter(|&speed| speed < PIERCING_SPEED).fold(0.0, f32::max);
    2 * (0.5 * dt / for_weight.min(for_speed).clamp(SUBSTEP[0], SUBSTEP[1]) - 0.01).ceil().max(1.0) as usize
}

fn keep_on_leashes(cloth: &Cloth, points: &mut [Vec4], share: f32) {
    let Skin { leashes, before, after } = &cloth.skin;
    for (((&leash, before), after), &particle) in leashes.iter().zip(before).zip(after).zip(&cloth.sheet.particles) {
        let (point, target) = (&mut points[particle as usize], (before - cloth.origin) + (after - before) * share);
        if point.truncate().distance_squared(target) > leash * leash {
            *point = (target + (point.truncate() - target).clamp_length_max(leash)).extend(point.w);
        }
    }
}
