//! Outside shapes: the level, and the bodies of a rigid engine.

use super::SoftWorld;
use super::attachments::AttachmentId;
use super::pairs::Party;
use super::sleep::{IslandId, STILL_SPEED};
use crate::solver::Frame;
use kke_core::codec::within_limits;
use kke_core::{
    Aabb, Error, Groups, MassProperties, Mat3, Material, Result, Shape, Transform, Vec3, Velocity, check, math,
};

kke_core::handle!(
    /// Names an outside shape in a [`SoftWorld`].
    ShapeId,
    "shape"
);

/// A shape that has moved less than this, in metres, has not moved.
const UNMOVED: f32 = 1e-4;

/// A rigid shape that deformables collide with. Shapes do not collide with each other.
///
/// Without a mass it is static, or kinematic while it has a velocity. With one it is dynamic: it falls, and
/// contacts move it. Either way each step advances it by its velocity, until it is told where it really is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShapeDef {
    /// What collides, in its own frame.
    pub shape: Shape,
    /// Where that frame is.
    pub transform: Transform,
    /// Of its centre of mass, or of its origin if it has no mass.
    pub velocity: Velocity,
    /// In its own frame. Default: none.
    pub mass: Option<MassProperties>,
    /// How much of gravity a dynamic shape feels. Default: 1.
    pub gravity_scale: f32,
    /// Gives friction, restitution and hardness. Default: friction 0.6, no bounce, as stiff as stone.
    pub material: Material,
    /// What it collides with. Default: everything.
    pub groups: Groups,
    /// Any number of the game's.
    pub user_data: u64,
}

kke_core::store!(ShapeDef {
    shape, transform, velocity, mass, gravity_scale, material, groups, user_data
} where Self::check_stored);

impl ShapeDef {
    /// Static, at the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            transform: Transform::IDENTITY,
            velocity: Velocity::ZERO,
            mass: None,
            gravity_scale: 1.0,
            material: Material::elastic(1000.0, 3e10, 0.3),
            groups: Groups::ALL,
            user_data: 0,
        }
    }

    kke_core::setters! {
        with_transform => transform: Transform as into,
        with_velocity => velocity: Velocity as into,
        with_mass_properties => mass: MassProperties as Some,
        with_gravity_scale => gravity_scale: f32,
        with_material => material: Material,
        with_groups => groups: Groups,
        with_user_data => user_data: u64,
    }

    /// Makes it dynamic, with this many kg spread evenly through it.
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        let unit = self.shape.mass_properties(1.0);
        self.with_mass_properties(unit.scaled(mass / unit.mass))
    }

    fn check_stored(&self) -> Result<()> {
        self.velocity.validate()?;
        self.clone().with_transform(within_limits(self.transform)).with_velocity(Velocity::ZERO).validate()
    }

    /// Refuses what cannot be simulated.
    pub fn validate(&self) -> Result<()> {
        self.shape.validate()?;
        check_state(&self.transform, &self.velocity)?;
        self.material.validate()?;
        check::that("gravity scale", self.gravity_scale, self.gravity_scale.abs() <= 1e3, "from -1000 to 1000")?;
        self.mass.map_or(Ok(()), |mass| mass.validate())
    }
}

fn check_state(transform: &Transform, velocity: &Velocity) -> Result<()> {
    transform.validate()?;
    velocity.validate()?;
    let speed = velocity.linear.abs().max(velocity.angular.abs()).max_element();
    check::that("a shape's speed", speed, speed <= crate::body::TOP_SPEED, "at most 1e5 m/s or rad/s")
}

/// A point at which a dynamic shape leans on something that this world does not move or does not collide it with.
///
/// A light crate can carry a heavy deformable only if the solver knows that the crate stands on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// The shape that it leans on. Default: none, for something that stands still.
    pub other: Option<ShapeId>,
    /// In world space, in metres.
    pub point: Vec3,
    /// Towards the shape that leans.
    pub normal: Vec3,
    /// The distance left between the two, in metres. Default: 0.
    pub gap: f32,
    /// The coefficient of friction. Default: 0.6.
    pub friction: f32,
}

impl Support {
    /// A touch at `point`, with `normal` towards the shape that leans.
    pub fn new(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { other: None, point: point.into(), normal: normal.into(), gap: 0.0, friction: 0.6 }
    }

    kke_core::setters! {
        with_other => other: ShapeId as Some,
        with_gap => gap: f32,
        with_friction => friction: f32,
    }
}

/// What deformables gave a shape in one step, through contacts and attachments. Supports are not counted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeImpulse {
    /// The shape.
    pub shape: ShapeId,
    /// Its [`ShapeDef::user_data`].
    pub user_data: u64,
    /// In N·s.
    pub linear: Vec3,
    /// In N·m·s, about its centre of mass, or its origin if it has no mass.
    pub angular: Vec3,
}

kke_core::store!(ShapeImpulse { shape, user_data, linear, angular });

/// A [`Support`] in the frames of its two sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prop {
    pub other: Party,
    pub points: [Vec3; 2],
    pub normal: Vec3,
    pub friction: f32,
}

kke_core::store!(Prop { other, points, normal, friction });

#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    /// With its present transform and velocity.
    pub def: ShapeDef,
    pub props: Vec<Prop>,
    pub attachments: Vec<AttachmentId>,
    pub island: Option<IslandId>,
    pub still_for: f32,
    /// Its number in this step's solve, if it is dynamic and awake.
    pub member: Option<u32>,
}

kke_core::store!(Obstacle { def, props, attachments, island, still_for; member });

impl Obstacle {
    pub fn bounds(&self) -> Aabb {
        self.def.shape.bounds().transformed(&self.def.transform)
    }

    /// In its own frame.
    pub fn center(&self) -> Vec3 {
        self.def.mass.map_or(Vec3::ZERO, |mass| mass.center)
    }

    /// How far it reaches from its centre. A half-space counts as a room, not as the universe.
    pub fn radius(&self) -> f32 {
        let (bounds, center) = (self.def.shape.bounds(), self.center());
        (bounds.max - center).max(center - bounds.min).length().min(100.0)
    }

    pub fn top_speed(&self) -> f32 {
        self.def.velocity.linear.length() + self.def.velocity.angular.length() * self.radius()
    }

    /// `fall` is what a step of full gravity adds to a velocity.
    pub fn frame(&self, fall: Vec3) -> Frame {
        let mass = self.def.mass.filter(|_| self.member.is_some());
        let inverse = |mass: MassProperties| {
            math::rotate_tensor(self.def.transform.rotation, math::inverse_or_zero(mass.inertia))
        };
        Frame {
            member: self.member,
            velocity: self.def.velocity,
            arrival: self.def.velocity,
            fall: fall * self.def.gravity_scale,
            inverse_mass: mass.map_or(0.0, |mass| 1.0 / mass.mass),
            inverse_inertia: mass.map_or(Mat3::ZERO, inverse),
        }
    }

    pub fn advance(&mut self, velocity: Velocity, dt: f32) {
        let Transform { position, rotation } = self.def.transform;
        let turned = math::normalize(math::compose(math::exp(velocity.angular * dt), rotation));
        let swing = math::rotate(rotation, self.center()) - math::rotate(turned, self.center());
        self.def.transform = Transform::new(position + velocity.linear * dt + swing, turned);
    }
}

impl SoftWorld {
    /// Adds a shape. It wakes a body only by moving against it.
    pub fn add_shape(&mut self, def: &ShapeDef) -> Result<ShapeId> {
        def.validate()?;
        let (props, attachments) = (Vec::new(), Vec::new());
        let mut shape = Obstacle { def: def.clone(), props, attachments, island: None, still_for: 0.0, member: None };
        shape.def.transform.rotation = math::normalize(def.transform.rotation);
        let (bounds, id) = (shape.bounds(), self.shapes.insert(shape));
        self.shape_tree.insert(id.index() as u32, bounds);
        self.list_if_moving(id);
        Ok(id)
    }

    /// Takes a shape out, with its attachments, and wakes the bodies near it.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<()> {
        self.wake_near(self.shapes.get(id)?.bounds());
        self.wake_party(Party::Shape(id));
        self.release_shape(id)
    }

    /// Takes a shape out and lets what sleeps on it sleep on: for the stand-in of a thing that is still there.
    pub fn release_shape(&mut self, id: ShapeId) -> Result<()> {
        while let Some(&attachment) = self.shapes.get(id)?.attachments.last() {
            self.remove_attachment(attachment)?;
        }
        self.shapes.remove(id)?;
        self.shape_tree.remove(id.index() as u32);
        self.moving_shapes.retain(|&moving| moving != id);
        Ok(())
    }

    /// A shape, with its present transform and velocity.
    pub fn shape(&self, id: ShapeId) -> Result<&ShapeDef> {
        Ok(&self.shapes.get(id)?.def)
    }

    /// Whether a dynamic shape sleeps, with the bodies that it touches.
    pub fn is_shape_asleep(&self, id: ShapeId) -> Result<bool> {
        Ok(self.shapes.get(id)?.island.is_some())
    }

    /// Says where a shape is and how it moves. Repeating the state of one at rest wakes nothing.
    pub fn set_shape_state(
        &mut self,
        id: ShapeId,
        transform: impl Into<Transform>,
        velocity: impl Into<Velocity>,
    ) -> Result<()> {
        let (transform, velocity) = (transform.into(), velocity.into());
        check_state(&transform, &velocity)?;
        let shape = self.shapes.get_mut(id)?;
        let (old_bounds, step) = (shape.bounds(), shape.def.transform.local_transform(&transform));
        let moved = step.position.length() + 2.0 * step.rotation.xyz().length() * shape.radius() > UNMOVED;
        (shape.def.transform, shape.def.velocity) =
            (Transform::new(transform.position, math::normalize(transform.rotation)), velocity);
        let (bounds, stirs) = (shape.bounds(), shape.top_speed() > STILL_SPEED);
        self.shape_tree.update(id.index() as u32, &bounds);
        // A shape on the move wakes what it touches in the step. One that was at rest has jumped.
        if moved && self.moving_shapes.binary_search(&id).is_err() {
            self.wake_near(old_bounds);
            self.wake_near(bounds);
        }
        if moved || stirs {
            self.wake_party(Party::Shape(id));
        }
        self.list_if_moving(id);
        Ok(())
    }

    /// Makes a shape dynamic, or with `None` static or kinematic. Its contacts keep their impulses.
    pub fn set_shape_mass(&mut self, id: ShapeId, mass: Option<MassProperties>) -> Result<()> {
        mass.map_or(Ok(()), |mass| mass.validate())?;
        self.shapes.get_mut(id)?.def.mass = mass;
        self.list_if_moving(id);
        Ok(())
    }

    /// Replaces the points at which a dynamic shape leans on other things. Give each pair of shapes to one of the two.
    pub fn set_shape_supports(&mut self, id: ShapeId, supports: &[Support]) -> Result<()> {
        let own = self.shapes.get(id)?.def.transform;
        for support in supports {
            check::point("a support's point", support.point)?;
            check::direction("a support's normal", support.normal)?;
            check::finite("a support's gap", support.gap)?;
            check::non_negative("a support's friction", support.friction)?;
            if support.other.map(|other| self.shapes.get(other)).transpose()?.is_some() && support.other == Some(id) {
                return Err(Error::Invalid { what: "a support", reason: "a shape cannot lean on itself" });
            }
        }
        let mut props = std::mem::take(&mut self.shapes[id].props);
        props.clear();
        props.extend(supports.iter().map(|support| {
            let other = support.other.map_or(Transform::IDENTITY, |other| self.shapes[other].def.transform);
            let normal = support.normal.normalize();
            // Overlaps are the other engine's to undo.
            let points =
                [own.local_point(support.point), other.local_point(support.point - normal * support.gap.max(0.0))];
            let (normal, friction) = (other.local_vector(normal), support.friction);
            Prop { other: support.other.map_or(Party::Ground, Party::Shape), points, normal, friction }
        }));
        self.shapes[id].props = props;
        Ok(())
    }

    /// What each shape that deformables pushed got in the last step, in the order of their handles.
    pub fn shape_impulses(&self) -> &[ShapeImpulse] {
        &self.impulses
    }

    pub(super) fn list_if_moving(&mut self, id: ShapeId) {
        let shape = &mut self.shapes[id];
        shape.member = None;
        let moves =
            if shape.def.mass.is_some() { shape.island.is_none() } else { shape.def.velocity != Velocity::ZERO };
        match (self.moving_shapes.binary_search(&id), moves) {
            (Err(at), true) => self.moving_shapes.insert(at, id),
            (Ok(at), false) => _ = self.moving_shapes.remove(at),
            _ => {}
        }
    }
}
