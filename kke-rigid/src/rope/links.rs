//! One rope: its links, its joints and its ties.

use super::def::RopeDef;
use crate::body::{Bodies, Body, BodyArrays};
use crate::edit::{bodies, joints};
use crate::joint::{JointDef, JointId};
use crate::scene::Scene;
use kke_core::geometry::{nearest_on_segment, nearest_surface};
use kke_core::{Aabb, BodyDef, BodyId, Groups, Mat3, Result, Shape, Tie, Transform, Vec3, math};

/// Fibres rubbing on each other take a link's spin at this rate, and the air takes its speed at that, in 1/s.
const DAMPING: [f32; 2] = [4.0, 0.25];
/// A rope stretches by at least this share before it parts, as a steel cable does.
const LEAST_ELONGATION: f32 = 0.02;

/// A rope. Once it has been cut or has snapped, its strands are still one rope.
#[derive(Clone, Debug)]
pub struct Rope {
    pub(crate) links: Vec<BodyId>,
    /// Between each link and the next. One that has parted is stale.
    pub(crate) joints: Vec<JointId>,
    /// What its ties to the world hold on to.
    pub(crate) ground: Option<BodyId>,
    /// Half the length of each link, in metres.
    pub(crate) half_lengths: Vec<f32>,
    pub(crate) radius: f32,
    /// In N.
    pub(crate) strength: f32,
    /// The energy of a jerk that snaps it, in joules.
    pub(crate) toughness: f32,
    /// For how many seconds it has borne more than its strength, and the energy that it has taken meanwhile.
    pub(crate) overload: [f32; 2],
}

impl Rope {
    /// Its bodies, in order. Each is a capsule along Y.
    pub fn links(&self) -> &[BodyId] {
        &self.links
    }

    /// Of all its strands, in metres.
    pub fn length(&self) -> f32 {
        2.0 * self.half_lengths.iter().sum::<f32>()
    }

    /// In metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The tension at which it snaps, in N.
    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// `state` must have a row for each link, and one more.
    pub(crate) fn add(scene: &mut Scene, state: &mut BodyArrays<'_>, def: &RopeDef) -> Result<Self> {
        def.ties.iter().filter_map(|tie| tie.body).try_for_each(|body| scene.bodies.get(body).map(drop))?;
        let knots = def.knots();
        let half_lengths = Vec::from_iter(knots.windows(2).map(|ends| 0.5 * ends[0].distance(ends[1])));
        let link_defs = Vec::from_iter(knots.windows(2).map(|ends| link_def(def, [ends[0], ends[1]])));
        link_defs.iter().try_for_each(BodyDef::validate)?;
        let links = link_defs.iter().map(|link| bodies::add(scene, state, link)).collect::<Result<Vec<_>>>()?;
        let strength = def.material.strength.min(def.material.yield_stress) * def.section();
        let elongation = (strength / (def.material.young * def.section())).max(LEAST_ELONGATION);
        // An elastic one has stored that energy by the time that it bears its strength.
        let toughness = if def.is_elastic() { 0.0 } else { 0.5 * strength * elongation * def.length() };
        let stiffness = def.material.young * def.section() * (links.len() - 1) as f32;
        let compliance = if def.is_elastic() { (def.length() / stiffness).min(f32::MAX) } else { 0.0 };
        let mut rope = Self {
            links,
            joints: Vec::new(),
            ground: None,
            half_lengths,
            radius: def.radius,
            strength,
            toughness,
            overload: [0.0; 2],
        };
        for at in 1..rope.links.len() {
            let frames = [rope.half_lengths[at - 1], -rope.half_lengths[at]].map(|end| Transform::at(Vec3::Y * end));
            let joint = JointDef::ball([rope.links[at - 1], rope.links[at]], Vec3::ZERO, Vec3::Y);
            let joint = joints::add(scene, state, &joint.with_local_frames(frames))?;
            scene.joints.arena[joint].compliance = compliance;
            rope.joints.push(joint);
        }
        def.ties.iter().try_for_each(|tie| rope.tie(scene, state, tie).map(drop))?;
        Ok(rope)
    }

    /// Removes those of its bodies that are left.
    pub(crate) fn remove(mut self, scene: &mut Scene, state: &mut BodyArrays<'_>) -> Result<()> {
        self.links.extend(self.ground);
        self.links.retain(|&body| scene.bodies.ids.contains(body));
        bodies::remove_all(scene, state, &self.links)
    }

    /// `state` must have a spare row.
    pub(crate) fn tie(&mut self, scene: &mut Scene, state: &mut BodyArrays<'_>, tie: &Tie) -> Result<JointId> {
        tie.validate()?;
        let (all, target) = (scene.bodies(state), tie.bounds.center());
        let points =
            (0..self.links.len()).filter_map(|at| Some((at, nearest_on_segment(target, self.ends(&all, at)?))));
        let nearest = points.min_by(|a, b| a.1.distance_squared(target).total_cmp(&b.1.distance_squared(target)));
        let (at, point) = nearest.ok_or(kke_core::Error::Empty { what: "the rope" })?;
        let holder = match tie.body.or(self.ground.filter(|&ground| scene.bodies.ids.contains(ground))) {
            Some(body) => body,
            None => {
                let ground = BodyDef::fixed(Shape::sphere(self.radius)).with_transform(point).with_groups(Groups::NONE);
                *self.ground.insert(bodies::add(scene, state, &ground)?)
            }
        };
        let joint = joints::add(scene, state, &JointDef::ball([holder, self.links[at]], point, Vec3::Y))?;
        // A knot is often put inside a load or on the face of a wall, which must not then push the rope out.
        let mut around = vec![holder];
        scene.broad.for_each_near(&Aabb::around(point, Vec3::splat(self.radius)), |slot| {
            let body = scene.bodies(state).at(slot);
            let is_wall = body.id != holder && !body.is_dynamic() && tie.body.is_none();
            around.extend((is_wall && height(&body, point, self.radius).is_some()).then_some(body.id));
        });
        for body in around.into_iter().filter(|&body| Some(body) != self.ground) {
            let links = self.links_within(&scene.bodies(state), body, at, point)?;
            for link in links.into_iter().filter(|&link| [body, link] != [holder, self.links[at]]) {
                let filter = JointDef { frames: [Transform::at(point); 2], ..JointDef::filter([body, link]) };
                joints::add(scene, state, &filter)?;
            }
        }
        Ok(joint)
    }

    /// The links that run on from a knot in link number `at` while they are inside a body.
    fn links_within(&self, bodies: &Bodies<'_>, id: BodyId, at: usize, knot: Vec3) -> Result<Vec<BodyId>> {
        let body = bodies.get(id)?;
        // Those that only lie along the ground must still rest on it.
        let clearance = if body.is_dynamic() { 1.5 } else { -0.5 } * self.radius;
        let is_inside = |end: Vec3| {
            end.distance(knot) < self.radius || height(&body, end, 2.0 * self.radius).is_some_and(|it| it < clearance)
        };
        let goes_on = |link: &usize| self.ends(bodies, *link).is_some_and(|ends| ends.into_iter().any(is_inside));
        let others = (at + 1..self.links.len()).take_while(goes_on).chain((0..at).rev().take_while(goes_on));
        Ok(others.chain([at]).map(|link| self.links[link]).filter(|&link| link != id).collect())
    }

    /// Where a link starts and ends; `None` if the game has removed it.
    pub(crate) fn ends(&self, bodies: &Bodies<'_>, at: usize) -> Option<[Vec3; 2]> {
        let (frame, half) = (bodies.get(self.links[at]).ok()?.transform(), self.half_lengths[at]);
        Some([-half, half].map(|end| frame.point(Vec3::Y * end)))
    }

    /// Appends the ends of each link. Links that are joined share an end exactly.
    pub(crate) fn segments(&self, scene: &Scene, bodies: &Bodies<'_>, segments: &mut Vec<[Vec3; 2]>) {
        for at in 0..self.links.len() {
            let Some([mut start, end]) = self.ends(bodies, at) else { continue };
            if let Some(last) = segments.last().filter(|_| at > 0 && scene.joints.arena.contains(self.joints[at - 1])) {
                start = last[1];
            }
            segments.push([start, end]);
        }
    }

    /// The joint that bore most in the last step, and how much, in N. It may be a tie.
    pub(crate) fn tautest(&self, scene: &Scene) -> Option<(JointId, f32)> {
        let slots = self.links.iter().filter_map(|&link| scene.bodies.slot(link).ok());
        let joints = slots.flat_map(|slot| scene.joints.of(slot)).map(|(_, id)| id);
        joints.map(|id| (id, scene.joints.arena[id].force.length())).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// How far a point is outside a body, if that is within `reach`.
fn height(body: &Body<'_>, point: Vec3, reach: f32) -> Option<f32> {
    nearest_surface(&body.shape, body.transform().local_point(point), reach).map(|nearest| nearest.distance)
}

fn link_def(def: &RopeDef, [start, end]: [Vec3; 2]) -> BodyDef {
    let length = start.distance(end);
    let link = BodyDef::new(Shape::capsule(0.5 * length, def.radius)).with_material(def.material);
    // The caps lie within its neighbours. It gets a rod's inertia about its own axis too, or friction would spin it up.
    let mut mass =
        link.clone().with_mass(def.material.density * def.section() * length.max(def.radius)).mass_properties();
    mass.inertia = Mat3::from_diagonal(Vec3::splat(mass.inertia.x_axis.x));
    let place = Transform::new(start.midpoint(end), math::arc(Vec3::Y, (end - start).normalize_or(Vec3::Y)));
    let mut link = link.with_mass_properties(mass).with_transform(place).with_groups(def.groups);
    (link.angular_damping, link.linear_damping, link.user_data) = (DAMPING[0], DAMPING[1], def.user_data);
    link
}
