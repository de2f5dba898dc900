//! The host's wheels among the deformables.
//!
//! A wheel that is near one gets a tread there: a ball that is led along with its vehicle, and pressed down by its spring.
//! The vehicle is then told how far that has sunk in. A ball rolls smoothly at any speed, where a cylinder's facets bump.

use super::stand_ins::{StandIns, contacts_of, resisting_mass};
use kke_core::{
    Aabb, AnyBody, BodyId, MassProperties, Mat3, PhysicsWorld, Result, RigidHost, Shape, SoftFooting, Transform, Vec3,
    Velocity, WheelModel,
};
use kke_fem::{ShapeDef, ShapeId, SoftWorld, Spring, Support, SupportMode};

/// Deformables this close to a wheel's path meet it, in metres.
const MARGIN: f32 = 0.05;
/// A tread is led with at most this many times its load at rest.
const LEADING_FORCE: f32 = 4.0;
/// The damping with which it is led, for each kg of its load, in 1/s.
const LEADING_GAIN: f32 = 1e3;
/// Its spin carries this share of its load's mass. A slip then drags on a deformable about as a tyre does.
const SPINNING_SHARE: f32 = 0.25;
/// Past the end of its travel, the suspension is this many times as stiff.
const END_STOP: f32 = 20.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Wheels {
    /// The tread of each wheel that is near a deformable.
    pub treads: StandIns<(u64, u32)>,
    /// Those wheels as this step began, in the same order.
    models: Vec<WheelModel>,
    found: Vec<AnyBody>,
}

impl Wheels {
    /// Brings their treads up to date, before the deformables step.
    pub fn update(&mut self, host: &dyn RigidHost, soft: &mut SoftWorld, may_meet: impl Fn(BodyId) -> bool, dt: f32) {
        let Self { treads, models, found } = self;
        models.clear();
        if soft.bodies().next().is_some() {
            host.wheels(models);
        }
        models.retain(|model| {
            found.clear();
            soft.query_bounds(&path(model, dt), found);
            !found.is_empty() && may_meet(model.chassis)
        });
        models.sort_unstable_by_key(|model| model.key);
        treads.retain(soft, |soft, key, tread| {
            let model = models.binary_search_by_key(&key, |model| model.key).map(|at| &models[at]);
            model.is_ok_and(|model| soft.shape(tread).is_ok_and(|def| host.groups(model.chassis) == Ok(def.groups)))
        });
        // What the soft world refuses is out of its range, and meets nothing there.
        models.retain(|model| treads.get_or_add(model.key, || add_tread(host, soft, model)).is_ok());
        for (model, &(_, tread)) in models.iter().zip(&treads.0) {
            place(soft, tread, model, dt).ok();
        }
    }

    /// What the treads that are awake can touch in this step.
    pub fn paths(&self, soft: &SoftWorld, dt: f32) -> impl Iterator<Item = Aabb> {
        let treads = self.models.iter().zip(&self.treads.0);
        treads.filter(|(_, entry)| soft.is_shape_asleep(entry.1) == Ok(false)).map(move |(model, _)| path(model, dt))
    }

    /// Tells each wheel what it stands on, after the deformables have stepped and before the host does.
    pub fn inform(&self, host: &mut dyn RigidHost, soft: &SoftWorld, dt: f32) {
        for (model, &(key, tread)) in self.models.iter().zip(&self.treads.0) {
            if let Some(footing) = footing(soft, tread, model, dt) {
                host.inform_wheel(key, footing);
            }
        }
    }
}

fn path(model: &WheelModel, dt: f32) -> Aabb {
    Aabb::around(model.mount, Vec3::splat(model.radius + model.travel + MARGIN)).swept(model.velocity.linear * dt)
}

fn add_tread(host: &dyn RigidHost, soft: &mut SoftWorld, model: &WheelModel) -> Result<ShapeId> {
    let inertia = Mat3::IDENTITY * (SPINNING_SHARE * model.sprung_mass * model.radius * model.radius);
    let mut def = ShapeDef::new(Shape::sphere(model.radius))
        .with_transform(model.mount + model.up * model.on_rigid.unwrap_or(0.0))
        .with_velocity(model.velocity)
        .with_mass_properties(MassProperties { mass: model.mass, center: Vec3::ZERO, inertia })
        .with_groups(host.groups(model.chassis)?)
        .with_user_data(model.chassis.to_bits());
    // The chassis has the wheel's weight.
    (def.gravity_scale, def.reports_contacts) = (0.0, true);
    def.material = def.material.with_restitution(0.0);
    soft.add_shape(&def)
}

/// Puts a tread back on its suspension, where it keeps its height and its speed.
fn place(soft: &mut SoftWorld, tread: ShapeId, model: &WheelModel, dt: f32) -> Result<()> {
    let WheelModel { mount, up, travel, velocity, .. } = *model;
    let (now, rising) = (soft.shape(tread)?, velocity.linear.dot(up));
    let compression = (now.transform.position - mount).dot(up).max(model.on_rigid.unwrap_or(-travel));
    let (middle, linear) = (mount + up * compression, velocity.linear + up * (now.velocity.linear.dot(up) - rising));
    soft.set_shape_state(
        tread,
        Transform::new(middle, now.transform.rotation),
        Velocity::new(linear, velocity.angular),
    )?;

    let support = |normal: Vec3| Support::new(middle, normal).with_friction(0.0);
    let [first, second] = <[Vec3; 2]>::from(up.any_orthonormal_pair()).map(|axis| {
        let motor = Spring::new(0.0, LEADING_GAIN * model.sprung_mass).with_speed(axis.dot(velocity.linear));
        support(axis).with_mode(SupportMode::Spring(motor.with_max_force(LEADING_FORCE * model.preload)))
    });
    let end_stop = if compression > travel { END_STOP * model.stiffness } else { 0.0 };
    let force = model.preload + model.stiffness * compression + end_stop * (compression - travel);
    let spring = Spring::new(model.stiffness + end_stop, model.damping).with_speed(-rising);
    let suspension = support(-up).with_gap(-force / spring.stiffness).with_mode(SupportMode::Spring(spring));
    let floor = support(up).with_gap(compression - model.on_rigid.unwrap_or(rising * dt - travel));
    soft.set_shape_supports(tread, &[first, second, suspension, floor])
}

fn footing(soft: &SoftWorld, tread: ShapeId, model: &WheelModel, dt: f32) -> Option<SoftFooting> {
    let (id, normal) = if soft.is_shape_asleep(tread).ok()? {
        model.on_deformable?
    } else {
        let own = contacts_of(soft, tread).iter();
        let pushes = own.map(|contact| (contact.body, contact.impulse.project_onto_normalized(contact.normal)));
        let (strongest, _) = pushes.clone().max_by(|a, b| a.1.dot(model.up).total_cmp(&b.1.dot(model.up)))?;
        (strongest, pushes.map(|push| push.1).sum::<Vec3>().try_normalize()?)
    };
    let (body, now) = (soft.body(id).ok()?, soft.shape(tread).ok()?);
    let arm = now.transform.position - normal * model.radius - body.transform().point(body.mass_properties().center);
    // Along the normal the surface moves with the tread, as it gives.
    let whole = if body.is_pinned() { Vec3::ZERO } else { body.velocity().at_offset(arm) };
    Some(SoftFooting {
        body: id,
        mass: resisting_mass(body),
        friction: body.material().friction,
        normal,
        velocity: whole + (now.velocity.linear - whole).project_onto_normalized(normal),
        compression: (now.transform.position - now.velocity.linear * dt - model.mount).dot(model.up),
    })
}
