//! Bodies. Calls that do not say "rigid" take a deformable too.

use crate::boundary::objects::check_world;
use crate::prelude::*;
use crate::shapes::ShapeId;
use kke::core::{self, AnyBody, ClothId, SoftBodyId};

/// Which engine has a body.
#[choice]
enum BodyKind {
    Rigid,
    /// A deformable.
    Soft,
    Cloth,
}

/// A rigid body, a deformable or a cloth. Each kind counts its indices on its own.
#[handle]
struct BodyId {
    world: WorldId,
    kind: BodyKind,
}

impl BodyId {
    pub fn new(world: WorldId, body: impl Into<AnyBody>) -> Self {
        let (kind, bits) = match body.into() {
            AnyBody::Rigid(body) => (BodyKind::Rigid, body.to_bits()),
            AnyBody::Soft(body) => (BodyKind::Soft, body.to_bits()),
            AnyBody::Cloth(body) => (BodyKind::Cloth, body.to_bits()),
            other => unreachable!("{other:?} is not in a world"),
        };
        Self { world, kind, index: bits as u32, generation: (bits >> 32) as u32 }
    }

    pub fn any(self) -> AnyBody {
        let bits = u64::from(self.generation) << 32 | u64::from(self.index);
        match self.kind {
            BodyKind::Rigid => core::BodyId::from_bits(bits).into(),
            BodyKind::Soft => SoftBodyId::from_bits(bits).into(),
            BodyKind::Cloth => ClothId::from_bits(bits).into(),
        }
    }

    pub fn rigid(self) -> Result<core::BodyId> {
        self.any()
            .rigid()
            .ok_or_else(|| Error::invalid("the body is a deformable or a cloth, and this needs a rigid one"))
    }

    pub fn soft(self) -> Result<SoftBodyId> {
        self.any().soft().ok_or_else(|| Error::invalid("the body is rigid or a cloth, and this needs a deformable"))
    }

    pub fn cloth(self) -> Result<ClothId> {
        self.any().cloth().ok_or_else(|| Error::invalid("the body is rigid or a deformable, and this needs a cloth"))
    }

    /// Refuses a body that is not, or no longer, in `world`, whose contents are `physics`.
    pub fn within(self, world: WorldId, physics: &kke::World) -> Result<Self> {
        check_world(self.world, world)?;
        physics.groups(self.any())?;
        Ok(self)
    }
}

/// What moves a rigid body.
#[choice(core::Motion)]
enum Motion {
    /// Forces and contacts do. It sleeps when it comes to rest.
    Dynamic,
    /// Nothing does, until a push, a hit or `kke_body_activate` makes it dynamic.
    Inactive,
    /// The game does. It pushes dynamic bodies and feels nothing.
    Kinematic,
    /// Nothing does.
    Static,
}

/// One flag for each of the world's axes.
#[value]
struct Axes {
    x: bool,
    y: bool,
    z: bool,
}

impl Cast<[bool; 3]> for Axes {
    fn cast(&self) -> [bool; 3] {
        [self.x, self.y, self.z]
    }
}

impl Cast<Axes> for [bool; 3] {
    fn cast(&self) -> Axes {
        let [x, y, z] = *self;
        Axes { x, y, z }
    }
}

/// The world's axes along or about which a body cannot move.
#[value(core::LockedAxes = core::LockedAxes::NONE)]
struct LockedAxes {
    translation: Axes,
    rotation: Axes,
}

/// What a new rigid body needs.
#[def(core::BodyDef = core::BodyDef::new(core::Shape::sphere(1.0)))]
struct BodyDef {
    /// What collides, in the body's frame.
    #[required]
    #[apart]
    shape: ShapeId,
    /// Default: dynamic.
    motion: Motion,
    transform: Transform,
    velocity: Velocity,
    /// Default: 1000 kg/m^3, friction 0.6, no bounce, as stiff as stone.
    material: Material,
    /// In kg, spread evenly. Default: 0, for the shape filled with the material.
    #[apart]
    mass: f32,
    /// Overrides the mass, its centre and its inertia.
    #[apart]
    mass_properties: Option<MassProperties>,
    /// What it collides with. Default: everything.
    groups: Groups,
    /// Whether its contacts are listed after a step. Default: no.
    reports_contacts: bool,
    /// Whether it only reports what overlaps it, and pushes nothing. Default: no.
    sensor: bool,
    /// The rate at which it loses speed, in 1/s. Default: 0.
    linear_damping: f32,
    /// The rate at which it loses spin, in 1/s. Default: 0.
    angular_damping: f32,
    /// For a round shape: the force against rolling, as a share of the load. Default: 0.05.
    rolling_resistance: f32,
    /// Multiplies gravity. Default: 1.
    gravity_scale: f32,
    locked_axes: LockedAxes,
    /// Whether it may fall asleep. Default: yes.
    can_sleep: bool,
    /// Whether it starts asleep, until something touches it. Default: no.
    asleep: bool,
    /// Any number or pointer of yours.
    user_data: u64,
}

/// Adds a plain rigid body, which never breaks.
#[export]
fn kke_world_add_body(world: WorldId, def: &BodyDef) -> Result<BodyId> {
    let mut body = def.mirrored();
    body.shape = def.shape.get()?;
    if def.has_mass_properties {
        body.mass = Some(def.mass_properties.cast());
    } else if def.mass != 0.0 {
        body = body.with_mass(def.mass);
    }
    Ok(BodyId::new(world, world.write()?.add_body(&body)?))
}

/// Every rigid body, those of pieces, ragdolls and characters included.
#[export]
fn kke_world_get_bodies(world: WorldId, bodies: &mut List<BodyId>) -> Result {
    bodies.fill(world.read()?.bodies().map(|body| BodyId::new(world, body)))
}

/// Removes a body with its joints or attachments, and wakes what rested on it. A character goes with its body.
#[export]
fn kke_body_remove(body: BodyId) -> Result {
    let mut world = body.world.write()?;
    match body.kind {
        BodyKind::Rigid => _ = (world.remove_body(body.rigid()?)?, world.characters.remove(&body.rigid()?)),
        BodyKind::Soft => _ = world.remove_soft_body(body.soft()?)?,
        BodyKind::Cloth => world.remove_cloth(body.cloth()?)?,
    }
    Ok(())
}

/// Whether an id names a body. One that is null or stale is no error here.
#[export]
fn kke_body_is_valid(#[lenient] body: BodyId) -> Result<bool> {
    Ok(body.world.read().is_ok_and(|world| world.contains(body.any())))
}

/// Where a body is. For a deformable, it is the rigid placement that fits its vertices best.
#[export]
fn kke_body_get_transform(body: BodyId) -> Result<Transform> {
    Ok(body.world.read()?.transform(body.any())?.cast())
}

/// Moves a body there at once, through anything in the way.
#[export]
fn kke_body_set_transform(body: BodyId, transform: Transform) -> Result {
    Ok(body.world.write()?.set_transform(body.any(), transform.cast())?)
}

/// Where to draw a rigid body, `alpha` of the way through the last step.
#[export]
fn kke_body_get_interpolated_transform(body: BodyId, alpha: f32) -> Result<Transform> {
    Ok(body.world.read()?.interpolated_transform(body.rigid()?, alpha)?.cast())
}

/// How a body's centre of mass moves, and how it spins.
#[export]
fn kke_body_get_velocity(body: BodyId) -> Result<Velocity> {
    Ok(body.world.read()?.velocity(body.any())?.cast())
}

/// Replaces a body's velocity. A kinematic body or a pinned deformable keeps it until the next call.
#[export]
fn kke_body_set_velocity(body: BodyId, velocity: Velocity) -> Result {
    Ok(body.world.write()?.set_velocity(body.any(), velocity.cast())?)
}

/// What moves a rigid body.
#[export]
fn kke_body_get_motion(body: BodyId) -> Result<Motion> {
    Ok(body.world.read()?.state(body.rigid()?)?.motion.cast())
}

/// Changes what moves a rigid body.
#[export]
fn kke_body_set_motion(body: BodyId, motion: Motion) -> Result {
    Ok(body.world.write()?.set_motion(body.rigid()?, motion.cast())?)
}

/// A box around a body, in world space.
#[export]
fn kke_body_get_bounds(body: BodyId) -> Result<Aabb> {
    Ok(body.world.read()?.bounds(body.any())?.cast())
}

/// A body's mass, centre of mass and inertia, in its own frame.
#[export]
fn kke_body_get_mass_properties(body: BodyId) -> Result<MassProperties> {
    Ok(body.world.read()?.mass_properties(body.any())?.cast())
}

/// A rigid body's shape, as a new id to destroy.
#[export]
fn kke_body_acquire_shape(body: BodyId) -> Result<ShapeId> {
    Ok(ShapeId::create(body.world.read()?.shape(body.rigid()?)?.clone()))
}

/// Gives a rigid body another shape and mass. Its frame stays where it is, and so do its joints.
#[export]
fn kke_body_set_shape(body: BodyId, shape: ShapeId, mass: MassProperties) -> Result {
    Ok(body.world.write()?.set_shape(body.rigid()?, shape.get()?, mass.cast())?)
}

/// Your number for a body. That of a piece is its prop's.
#[export]
fn kke_body_get_user_data(body: BodyId) -> Result<u64> {
    Ok(body.world.read()?.user_data(body.any())?)
}

/// Replaces your number for a rigid body.
#[export]
fn kke_body_set_user_data(body: BodyId, user_data: u64) -> Result {
    Ok(body.world.write()?.set_user_data(body.rigid()?, user_data)?)
}

/// Whether a body is asleep. One that is static, kinematic or inactive never is.
#[export]
fn kke_body_is_asleep(body: BodyId) -> Result<bool> {
    Ok(body.world.read()?.is_asleep(body.any())?)
}

/// Wakes a body, and all that sleep with it.
#[export]
fn kke_body_wake(body: BodyId) -> Result {
    Ok(body.world.write()?.wake(body.any())?)
}

/// Stops a rigid body and puts it to sleep, with those that it touches or is joined to.
#[export]
fn kke_body_put_to_sleep(body: BodyId) -> Result {
    Ok(body.world.write()?.put_to_sleep(body.rigid()?)?)
}

/// Makes an inactive rigid body dynamic, and wakes any other.
#[export]
fn kke_body_activate(body: BodyId) -> Result {
    Ok(body.world.write()?.activate(body.rigid()?)?)
}
