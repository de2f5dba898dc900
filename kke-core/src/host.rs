//! What breakables and deformables need from a rigid engine.

use crate::{
    Aabb, BodyDef, BodyId, CharacterModel, CharacterMotion, Groups, JointModel, MassProperties, Material, Motion,
    PhysicsWorld, Result, Shape, SoftFace, SoftFooting, Transform, Velocity, WheelModel, Wind,
};
use glam::Vec3;

/// A rigid body as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// What moves it.
    pub motion: Motion,
    /// Where its frame is.
    pub transform: Transform,
    /// How it moves now.
    pub velocity: Velocity,
    /// How it moved when the last step began, before gravity and contacts. Zero if it was asleep then.
    pub velocity_before: Velocity,
    /// Whether the next step will move it.
    pub awake: bool,
}

impl BodyState {
    /// A body that is not moving, and was not.
    pub fn new(motion: Motion, transform: Transform) -> Self {
        Self { motion, transform, velocity: Velocity::ZERO, velocity_before: Velocity::ZERO, awake: false }
    }

    crate::setters! {
        with_velocity => velocity: Velocity,
        with_velocity_before => velocity_before: Velocity,
        with_awake => awake: bool,
    }
}

/// Two bodies that pushed on each other in the last step, over one patch of surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The two bodies.
    pub bodies: [BodyId; 2],
    /// The centre of pressure of the patch, in world space, in metres.
    pub point: Vec3,
    /// A unit vector from the first body to the second.
    pub normal: Vec3,
    /// What the second body received over the whole step, friction and bounce included, in N·s.
    /// The first received the opposite.
    pub impulse: Vec3,
    /// How fast the two were closing along the normal when the step began, in m/s.
    pub approach_speed: f32,
    /// If one of the two is a mesh or a height field, the triangle of it that the patch presses deepest: its place in
    /// [`Surface::triangles`](crate::Surface::triangles).
    pub triangle: Option<u32>,
}

impl Contact {
    /// A contact with no impulse and no approach speed.
    pub fn new(bodies: [BodyId; 2], point: Vec3, normal: Vec3) -> Self {
        Self { bodies, point, normal, impulse: Vec3::ZERO, approach_speed: 0.0, triangle: None }
    }

    crate::setters! {
        with_impulse => impulse: Vec3,
        with_approach_speed => approach_speed: f32,
        with_triangle => triangle: Option<u32>,
    }

    /// The same contact with `body` second, so that normal and impulse point into it.
    #[must_use]
    pub fn onto(self, body: BodyId) -> Self {
        let [first, second] = self.bodies;
        if second == body {
            return self;
        }
        Self { bodies: [second, first], normal: -self.normal, impulse: -self.impulse, ..self }
    }
}

/// One point at which a body touches another, or nearly does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The other body.
    pub other: BodyId,
    /// On the body that was asked about, in world space, in metres.
    pub point: Vec3,
    /// A unit vector from the other body into the one that was asked about.
    pub normal: Vec3,
    /// In metres; negative in an overlap.
    pub gap: f32,
}

impl Touch {
    /// From its fields, in their order.
    pub fn new(other: BodyId, point: Vec3, normal: Vec3, gap: f32) -> Self {
        Self { other, point, normal, gap }
    }
}

/// What a joint did in the last step, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointLoad {
    /// The two bodies.
    pub bodies: [BodyId; 2],
    /// Where it is fixed to each, in metres.
    pub anchors: [Vec3; 2],
    /// What it exerted on the second body at its anchor, in N. The first received the opposite.
    pub force: Vec3,
    /// Likewise, in N·m.
    pub torque: Vec3,
}

impl JointLoad {
    /// From its fields, in their order.
    pub fn new(bodies: [BodyId; 2], anchors: [Vec3; 2], force: Vec3, torque: Vec3) -> Self {
        Self { bodies, anchors, force, torque }
    }
}

/// Some of a shape that is too large to be handed over whole, such as a terrain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShapePart {
    /// In the body's frame; `None` if nothing of it lies where it was asked for.
    pub shape: Option<Shape>,
    /// Changes when the whole shape does, and only then.
    pub revision: u64,
}

impl ShapePart {
    /// From its fields, in their order.
    pub fn new(shape: Option<Shape>, revision: u64) -> Self {
        Self { shape, revision }
    }
}

/// A rigid engine that can carry kke's breakables and meet its deformables.
///
/// kke-rigid is one, and a game's own engine can be another. Every method that takes a handle
/// refuses a stale one, and every change to a body wakes it and whatever rested on it.
pub trait RigidHost: PhysicsWorld {
    /// In m/s².
    fn gravity(&self) -> Vec3;

    /// Adds a body. Fast ones must not pass through others.
    fn add_body(&mut self, def: &BodyDef) -> Result<BodyId>;

    /// Removes a body and its joints.
    fn remove_body(&mut self, body: BodyId) -> Result<()>;

    /// Where a body is and how it moves.
    fn state(&self, body: BodyId) -> Result<BodyState>;

    /// A body's mass, in its own frame. It means nothing unless the body is dynamic or inactive.
    fn mass_properties(&self, body: BodyId) -> Result<MassProperties>;

    /// What collides, in the body's frame; `None` for a body that nothing can touch, such as a sensor.
    fn shape(&self, body: BodyId) -> Result<Option<Shape>>;

    /// What a body is made of. An engine that knows no stiffness gives that of [`BodyDef::new`].
    fn material(&self, body: BodyId) -> Result<Material>;

    /// What a body collides with.
    fn groups(&self, body: BodyId) -> Result<Groups>;

    /// Gives a body another shape and mass. Its frame stays where it is, and so do its joints.
    fn set_shape(&mut self, body: BodyId, shape: Shape, mass: MassProperties) -> Result<()>;

    /// Changes what moves a body.
    fn set_motion(&mut self, body: BodyId, motion: Motion) -> Result<()>;

    /// Moves a body there at once.
    fn set_transform(&mut self, body: BodyId, transform: Transform) -> Result<()>;

    /// Replaces a body's velocity.
    fn set_velocity(&mut self, body: BodyId, velocity: Velocity) -> Result<()>;

    /// Appends the last step's contacts in which an awake body took part and either body
    /// [reports contacts](BodyDef::reports_contacts), in an order that is the same in every run.
    ///
    /// A hit appears in the step whose impulse slows the striker.
    fn contacts(&self, found: &mut Vec<Contact>);

    /// Appends the bodies that the last step moved, those that fell asleep in it included.
    fn moved_bodies(&self, found: &mut Vec<BodyId>);

    /// Appends the bodies that the next step will move, those just added or woken included.
    ///
    /// Left to its default, a new body meets deformables one step late.
    fn awake_bodies(&self, found: &mut Vec<BodyId>) {
        self.moved_bodies(found);
    }

    /// Appends every point of a dynamic body's contact manifolds, whether it is awake or asleep.
    ///
    /// Left to its default, a light body gives way under a heavy deformable as if it stood on nothing.
    fn touches(&self, _body: BodyId, _found: &mut Vec<Touch>) {}

    /// Appends those of its [`touches`](Self::touches) that are with `other`. A host may find these for less.
    fn touches_between(&self, body: BodyId, other: BodyId, found: &mut Vec<Touch>) {
        let first = found.len();
        self.touches(body, found);
        found.extract_if(first.., |touch| touch.other != other).for_each(drop);
    }

    /// Appends the joints of a dynamic body, and its locked axes as a joint to the world.
    ///
    /// Left to its default, a heavy deformable sinks through a light body that joints hold.
    fn joint_models(&self, _body: BodyId, _found: &mut Vec<JointModel>) {}

    /// How much of gravity a dynamic body feels.
    fn gravity_scale(&self, body: BodyId) -> Result<f32> {
        self.state(body).map(|_| 1.0)
    }

    /// The bounds of [`shape`](Self::shape). An engine that must convert its shapes can give these without doing so.
    fn shape_bounds(&self, body: BodyId) -> Result<Option<Aabb>> {
        Ok(self.shape(body)?.map(|shape| shape.bounds()))
    }

    /// For a body whose shape takes too long to convert whole, at least what lies in these boxes of the world.
    /// For any other it is `None`, which is the default.
    fn shape_part(&self, _body: BodyId, _regions: &[Aabb]) -> Option<ShapePart> {
        None
    }

    /// Pushes a dynamic body throughout the next step, of `dt` seconds, with a force in N through its centre of
    /// mass and a torque in N·m.
    ///
    /// The default gives all of the push at once, under which an engine with substeps never lets the body rest.
    fn apply_wrench(&mut self, body: BodyId, force: Vec3, torque: Vec3, dt: f32) -> Result<()> {
        let state = self.state(body)?;
        let mass = self.mass_properties(body)?.transformed(&state.transform);
        self.set_velocity(body, mass.kicked(state.velocity, force * dt, torque * dt))
    }

    /// Has a dynamic body be solved in the next step with at least this many kg of inertia, and no more weight. It is for
    /// a light body that is about to be given a heavy deformable's load. Returns whether the engine can do that.
    ///
    /// Left to its default, the body's joints feel at most 20 times its own weight, and its supports 6 times.
    fn stiffen(&mut self, _body: BodyId, _mass: f32) -> bool {
        false
    }

    /// Changes gravity, in m/s². The default refuses, and then gravity must be set on the engine itself.
    fn set_gravity(&mut self, _gravity: Vec3) -> Result<()> {
        Err(crate::Error::Invalid { what: "the host", reason: "it cannot change its gravity: set that on the engine" })
    }

    /// How many steps it has made. The bridge refuses to go on in silence after a step that it did not see.
    fn step_count(&self) -> Option<u64> {
        None
    }

    /// Changes what a body collides with. The default refuses, and then props do not flex.
    fn set_groups(&mut self, _body: BodyId, _groups: Groups) -> Result<()> {
        Err(crate::Error::Invalid { what: "the host", reason: "it cannot change a body's groups" })
    }

    /// Puts a body to sleep, with whatever it touches. It stays awake if one of those must not sleep.
    /// An engine that cannot do this may leave it awake.
    fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        self.state(body).map(|_| ())
    }

    /// Appends the joints of the bodies that the last step moved, if either body reports contacts.
    ///
    /// Left to its default, a joint loads no prop, and a prop that flexes lets go of its joints.
    fn joint_loads(&self, _found: &mut Vec<JointLoad>) {}

    /// Hands each joint of `body` to the body that `heir` picks for the joint's anchor, which is
    /// given in `body`'s frame. Every heir has that same frame.
    fn move_joints(&mut self, body: BodyId, _heir: &mut dyn FnMut(Vec3) -> BodyId) -> Result<()> {
        self.state(body).map(|_| ())
    }

    /// Tells an engine that has ropes of the wind.
    #[doc(hidden)]
    fn set_wind(&mut self, _wind: Wind) -> Result<()> {
        Ok(())
    }

    /// Parts the engine's ropes wherever `crossing` gives a share of the way along a link. Returns how many it parted.
    #[doc(hidden)]
    fn cut_ropes(&mut self, _groups: Groups, _crossing: &dyn Fn([Vec3; 2]) -> Option<f32>) -> usize {
        0
    }

    /// Appends the characters of kke-rigid's controller, in the order of their bodies.
    #[doc(hidden)]
    fn characters(&self, _found: &mut Vec<CharacterModel>) {}

    /// Tells one of those what deformables did to it in this step, and which of their faces are now in its reach.
    #[doc(hidden)]
    fn inform_character(&mut self, _body: BodyId, _motion: CharacterMotion, _faces: &[SoftFace]) {}

    /// Appends the wheels of kke-rigid's vehicles.
    #[doc(hidden)]
    fn wheels(&self, _found: &mut Vec<WheelModel>) {}

    /// Tells one of those that it has a deformable under it in the coming step.
    #[doc(hidden)]
    fn inform_wheel(&mut self, _key: (u64, u32), _footing: SoftFooting) {}

    /// Moves everything by `-offset` metres, waking nothing, so that `offset` becomes the origin.
    fn shift_origin(&mut self, offset: Vec3) -> Result<()>;
}
