//! The host's characters among the deformables.
//!
//! A character's body is kinematic, and its mirror would crush whatever it touched. It gets a dynamic shape instead, which
//! sinks in under its weight, and the controller is told where that went and which faces lie around it.

use super::stand_ins::{StandIns, resisting_mass};
use kke_core::{
    Aabb, AnyBody, BodyId, CharacterModel, CharacterMotion, MassProperties, Mat3, PhysicsWorld, Result, RigidHost,
    SoftFace, Vec3, math,
};
use kke_fem::{ShapeDef, ShapeId, SoftWorld, Spring, Support, SupportMode};

/// Combined with a deformable's usual friction, this holds a character on the steepest slope that it can walk.
const SOLE_FRICTION: f32 = 2.4;
/// The inertia that keeps it upright, for each kg, in m².
const UPRIGHT: f32 = 1e4;
/// The damping with which its legs hold a speed, for each kg, in 1/s.
const LEG_GAIN: f32 = 1e4;
/// Deformables this close to its path meet it, in metres.
const MARGIN: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub(crate) struct Characters {
    /// The shape of each character that is near a deformable.
    pub shapes: StandIns<BodyId>,
    /// Every character, as this step began. Sorted.
    models: Vec<CharacterModel>,
    found: Vec<AnyBody>,
    positions: Vec<Vec3>,
    faces: Vec<SoftFace>,
}

impl Characters {
    /// Brings their shapes up to date, before the deformables step.
    pub fn update(&mut self, host: &dyn RigidHost, soft: &mut SoftWorld, may_meet: impl Fn(BodyId) -> bool, dt: f32) {
        self.models.clear();
        host.characters(&mut self.models);
        let (models, found) = (&self.models, &mut self.found);
        let mut is_near = |soft: &SoftWorld, model: &CharacterModel| {
            found.clear();
            soft.query_bounds(&path(model, dt).union(&model.reach), found);
            !found.is_empty() && may_meet(model.body)
        };
        self.shapes.retain(soft, |soft, body, shape| {
            let model = models.binary_search_by_key(&body, |model| model.body).map(|at| &models[at]);
            let is_current = |model: &CharacterModel| {
                soft.shape(shape).is_ok_and(|def| def.shape == model.shape && host.groups(body) == Ok(def.groups))
            };
            model.is_ok_and(|model| is_current(model) && is_near(soft, model))
        });
        for model in models {
            if self.shapes.get(model.body).is_some() || is_near(soft, model) {
                // What the soft world refuses is out of its range, and meets nothing there.
                let shape = self.shapes.get_or_add(model.body, || add_shape(host, soft, model));
                shape.and_then(|shape| place(soft, shape, model)).ok();
            }
        }
    }

    pub fn contains(&self, body: BodyId) -> bool {
        self.models.binary_search_by_key(&body, |model| model.body).is_ok()
    }

    /// What the characters that have a shape can touch in this step.
    pub fn paths(&self, dt: f32) -> impl Iterator<Item = Aabb> {
        self.models.iter().filter(|model| self.shapes.get(model.body).is_some()).map(move |model| path(model, dt))
    }

    /// Tells each character what the step did to it, and what it must now walk on or around.
    pub fn inform(&mut self, host: &mut dyn RigidHost, soft: &SoftWorld, may_meet: impl Fn(BodyId) -> bool) {
        for at in 0..self.models.len() {
            let (body, start) = (self.models[at].body, self.models[at].transform.position);
            let motion = self.shapes.get(body).and_then(|shape| {
                let (after, given) = (soft.shape(shape).ok()?, soft.shape_impulses());
                let impulse = given.iter().find(|given| given.shape == shape).map_or(Vec3::ZERO, |given| given.linear);
                Some(CharacterMotion {
                    shift: after.transform.position - start,
                    velocity: after.velocity.linear,
                    impulse,
                })
            });
            self.faces.clear();
            if may_meet(body) {
                self.find_faces(host, soft, at);
            }
            host.inform_character(body, motion.unwrap_or_default(), &self.faces);
        }
    }

    fn find_faces(&mut self, host: &dyn RigidHost, soft: &SoftWorld, at: usize) {
        let CharacterModel { body, reach, .. } = self.models[at];
        self.found.clear();
        soft.query_bounds(&reach, &mut self.found);
        for (id, deformable) in self.found.iter().filter_map(|found| found.soft().zip(soft.body(found.soft()?).ok())) {
            if !host.groups(body).is_ok_and(|groups| groups.meets(deformable.groups())) {
                continue;
            }
            self.positions.clear();
            self.positions.extend(deformable.positions());
            let mass = resisting_mass(deformable);
            let center = deformable.transform().point(deformable.mass_properties().center);
            let velocity = deformable.velocity().at_offset(deformable.bounds().nearest(reach.center()) - center);
            let faces =
                deformable.asset().exterior_faces().iter().map(|face| face.map(|at| self.positions[at as usize]));
            let near = faces.filter(|&corners| Aabb::of_points(corners).overlaps(&reach));
            self.faces.extend(near.map(|corners| SoftFace { body: id, mass, velocity, corners }));
        }
    }
}

fn path(model: &CharacterModel, dt: f32) -> Aabb {
    model.shape.bounds().transformed(&model.transform).swept(model.velocity * dt).grown(MARGIN)
}

fn add_shape(host: &dyn RigidHost, soft: &mut SoftWorld, model: &CharacterModel) -> Result<ShapeId> {
    let mass =
        MassProperties { mass: model.mass, center: Vec3::ZERO, inertia: Mat3::IDENTITY * (UPRIGHT * model.mass) };
    let def = ShapeDef::new(model.shape.clone()).with_transform(model.transform).with_mass_properties(mass);
    let sole = def.material.with_friction(SOLE_FRICTION);
    soft.add_shape(&def.with_material(sole).with_groups(host.groups(model.body)?).with_user_data(model.body.to_bits()))
}

fn place(soft: &mut SoftWorld, shape: ShapeId, model: &CharacterModel) -> Result<()> {
    soft.set_shape_state(shape, model.transform, model.velocity)?;
    let Some(legs) = model.legs else { return soft.set_shape_supports(shape, &[]) };
    if legs.velocity != Vec3::ZERO {
        // Asleep, a deformable would keep its dent after the character has stopped pushing.
        soft.wake_shape(shape)?;
    }
    let supports = [0, 1, 2].map(|at| {
        let axis = math::rotate(legs.axes, Vec3::AXES[at]);
        let motor = Spring::new(0.0, LEG_GAIN * model.mass).with_speed(axis.dot(legs.velocity));
        let mode = SupportMode::Spring(motor.with_max_force(legs.forces[at]));
        Support::new(model.transform.position, axis).with_friction(0.0).with_mode(mode)
    });
    soft.set_shape_supports(shape, &supports)
}
