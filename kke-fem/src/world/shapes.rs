//! Outside shapes: the level, and the bodies of a rigid engine.

use super::SoftWorld;
use super::attachments::AttachmentId;
use super::pairs::Party;
use super::shape_def::{ShapeDef, ShapeImpulse, Support, check_state};
use super::sleep::{IslandId, STILL_SPEED};
use crate::solver::Frame;
use kke_core::{Aabb, Error, MassProperties, Mat3, Result, Transform, Vec3, Velocity, check, math};

kke_core::handle!(
    /// Names an outside shape in a [`SoftWorld`].
    ShapeId,
    "shape"
);

/// A shape that has moved less than this, in metres, has not moved.
const UNMOVED: f32 = 1e-4;

/// A [`Support`] in the frames of its two sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strut {
    pub other: Party,
    pub points: [Vec3; 2],
    pub normal: Vec3,
    pub friction: f32,
}

kke_core::store!(Strut { other, points, normal, friction });

#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    /// With its present transform and velocity.
    pub def: ShapeDef,
    pub struts: Vec<Strut>,
    pub attachments: Vec<AttachmentId>,
    pub island: Option<IslandId>,
    pub still_for: f32,
    /// Its number in this step's solve, if it is dynamic and awake.
    pub member: Option<u32>,
}

kke_core::store!(Obstacle { def, struts, attachments, island, still_for; member });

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
        let (struts, attachments) = (Vec::new(), Vec::new());
        let mut shape = Obstacle { def: def.clone(), struts, attachments, island: None, still_for: 0.0, member: None };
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
        let mut struts = std::mem::take(&mut self.shapes[id].struts);
        struts.clear();
        struts.extend(supports.iter().map(|support| {
            let other = support.other.map_or(Transform::IDENTITY, |other| self.shapes[other].def.transform);
            let normal = support.normal.normalize();
            // Overlaps are the other engine's to undo.
            let points =
                [own.local_point(support.point), other.local_point(support.point - normal * support.gap.max(0.0))];
            let (normal, friction) = (other.local_vector(normal), support.friction);
            Strut { other: support.other.map_or(Party::Ground, Party::Shape), points, normal, friction }
        }));
        self.shapes[id].struts = struts;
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
