//! The character, and what it does in each step.

use super::capsule::{Capsule, shape_at};
use super::contacts::{Ground, Push};
use super::def::CharacterDef;
use super::mover::Mover;
use super::pushing::{self, Velocities};
use crate::body::Body;
use crate::collide::CollisionContext;
use crate::query::ShapeHit;
use crate::step::SHORTEST_STEP;
use crate::world::RigidWorld;
use kke_core::{BodyDef, BodyId, Motion, Result, Vec3, check, math};

/// How quickly a character that was knocked back stops on the ground, in m/s²: shoes with a friction of 0.8.
const BRAKING: f32 = 8.0;

/// A capsule that the game steers. It goes where it is told as far as the world allows, and never tips over.
///
/// Call [`step`](Self::step) once before each step of the world. A kinematic body stands in for it there, so that
/// things bounce off it and rays and sensors find it.
///
/// ```
/// use kke_rigid::{BodyDef, Character, CharacterDef, RigidWorld, Shape, Vec3};
///
/// let mut world = RigidWorld::default();
/// world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;
/// let mut player = Character::new(&mut world, &CharacterDef::new([0.0, 0.0, 0.0]))?;
/// for _ in 0..60 {
///     player.step(&mut world, [2.0, 0.0, 0.0], 1.0 / 60.0)?;
///     world.step(1.0 / 60.0)?;
/// }
/// assert!(player.ground().is_some() && (player.position().x - 2.0).abs() < 0.01);
/// # Ok::<(), kke_rigid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Character {
    pub(crate) def: CharacterDef,
    pub(crate) body: BodyId,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// What it moves by besides walking: falling, jumping, and what a platform threw it with.
    pub(crate) momentum: Vec3,
    /// What is left of the blows that it took. It is level.
    pub(crate) knockback: Vec3,
    pub(crate) ground: Option<Ground>,
    /// Its position in the frame of the ground's body.
    pub(crate) foothold: Vec3,
    pub(crate) is_crouching: bool,
    pub(crate) hits: Vec<ShapeHit>,
    pub(crate) pushes: Vec<Push>,
    pub(crate) context: CollisionContext,
}

impl Character {
    /// Adds a character's body to `world`.
    pub fn new(world: &mut RigidWorld, def: &CharacterDef) -> Result<Self> {
        def.validate()?;
        let def = def.with_up(def.up.normalize());
        let (shape, place) = shape_at(&def, def.height, def.position);
        let body = BodyDef::new(shape).with_motion(Motion::Kinematic).with_transform(place).with_mass(def.mass);
        Ok(Self {
            body: world.add_body(&body.with_groups(def.groups).with_user_data(def.user_data))?,
            position: def.position,
            def,
            velocity: Vec3::ZERO,
            momentum: Vec3::ZERO,
            knockback: Vec3::ZERO,
            ground: None,
            foothold: Vec3::ZERO,
            is_crouching: false,
            hits: Vec::new(),
            pushes: Vec::new(),
            context: CollisionContext::default(),
        })
    }

    /// The kinematic body that stands in for it. Remove that from the world when the character goes.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Where its feet are once the world has taken the same step, in metres.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it really moved in its last step, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// What it stands on; `None` in the air and on a slope that is too steep.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// What it ran into in its last step.
    pub fn hits(&self) -> &[ShapeHit] {
        &self.hits
    }

    /// The blows that it took from moving bodies in its last step.
    pub fn pushes(&self) -> &[Push] {
        &self.pushes
    }

    /// Whether it is crouching.
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    /// Leaves the ground with this much more velocity, in m/s: a jump, or a push. It works in the air too.
    pub fn launch(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let momentum = self.momentum + velocity.into();
        check::point("launch velocity", momentum)?;
        (self.momentum, self.ground) = (momentum, None);
        Ok(())
    }

    /// Puts its feet there at once, at rest.
    pub fn teleport(&mut self, world: &mut RigidWorld, position: impl Into<Vec3>) -> Result<()> {
        let position = position.into();
        world.set_transform(self.body, shape_at(&self.def, self.height(), position).1)?;
        (self.position, self.velocity, self.momentum, self.ground) = (position, Vec3::ZERO, Vec3::ZERO, None);
        self.knockback = Vec3::ZERO;
        world.set_velocity(self.body, Vec3::ZERO)
    }

    /// Follows [`RigidWorld::shift_origin`] with the same `offset`, and goes on moving as it was.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("origin offset", offset)?;
        let ground = self.ground.iter_mut().map(|ground| &mut ground.point);
        let hits = self.hits.iter_mut().map(|hit| &mut hit.point);
        let pushes = self.pushes.iter_mut().map(|push| &mut push.point);
        ground.chain(hits).chain(pushes).chain([&mut self.position]).for_each(|point| *point -= offset);
        Ok(())
    }

    /// Crouches or stands up, and tells whether it now is as asked: it stays down while there is no headroom.
    pub fn set_crouching(&mut self, world: &mut RigidWorld, crouching: bool) -> Result<bool> {
        let mass = world.mass_properties(self.body)?;
        if crouching == self.is_crouching {
            return Ok(true);
        }
        let (feet, rise) = (self.position, self.def.up * (self.def.height - self.def.crouch_height));
        if !crouching && self.mover(world).capsule.cast(feet, rise).is_some() {
            return Ok(false);
        }
        self.is_crouching = crouching;
        let (shape, place) = shape_at(&self.def, self.height(), self.position);
        world.set_shape(self.body, shape, mass)?;
        world.set_transform(self.body, place).map(|()| true)
    }

    /// Walks at `velocity` m/s for `dt` seconds. The part of it along `up` is ignored: gravity does that.
    ///
    /// Set the velocities of moving platforms first, so that it can tell where they will take it.
    pub fn step(&mut self, world: &mut RigidWorld, velocity: impl Into<Vec3>, dt: f32) -> Result<()> {
        let velocity = velocity.into();
        check::point("walking velocity", velocity)?;
        check::time_step(dt)?;
        world.body(self.body)?;
        if dt < SHORTEST_STEP {
            return Ok(());
        }
        let walk = self.def.level(velocity);
        self.advance(world, walk, dt)?;
        self.pushes.iter().try_for_each(|push| world.apply_impulse_at(push.body, -push.impulse, push.point))?;
        pushing::push_obstacles(world, &self.def, &self.hits, self.ground, walk, dt)?;
        if let Some(ground) = &self.ground {
            pushing::weigh_on(world, &self.def, ground, self.velocity.length_squared() > 1e-6)?;
        }
        world.move_to(self.body, shape_at(&self.def, self.height(), self.position).1, dt)
    }

    /// Moves the character to where it will be when the world's next step ends.
    fn advance(&mut self, world: &RigidWorld, walk: Vec3, dt: f32) -> Result<()> {
        let (def, start, mut pushes) = (self.def, self.position, std::mem::take(&mut self.pushes));
        let footing =
            self.ground.and_then(|ground| Some((ground, world.transform(ground.body).ok()?.point(self.foothold))));
        let mut velocities = Velocities { walk, momentum: self.momentum, knockback: self.knockback };
        if footing.is_some() {
            velocities.knockback = velocities.knockback.move_towards(Vec3::ZERO, BRAKING * dt);
        }
        self.hits.clear();
        pushes.clear();
        let mut mover = self.mover(world);
        if let Some((ground, foothold)) = footing {
            // The ground may not have gone quite where its velocity said.
            mover.ride(ground.body, foothold - start);
        }
        mover.leave_overlaps();
        let old_ground = footing.map(|(ground, _)| Ground { point: ground.point + (mover.position - start), ..ground });
        pushing::take_blows(&mut mover.capsule, mover.position, old_ground, &mut velocities, dt, &mut pushes);

        let Velocities { walk, mut momentum, mut knockback } = velocities;
        let (gravity, first_hit) = (world.settings().gravity, mover.hits.len());
        let mut ground = match old_ground {
            Some(ground) => mover.walk((walk + knockback) * dt, ground),
            None => {
                let flight = (momentum + gravity * (0.5 * dt)) * dt;
                momentum += gravity * dt;
                mover.fly((walk + knockback) * dt + def.level(flight), def.up.dot(flight))
            }
        };
        for hit in mover.hits[first_hit..].iter().filter(|hit| !mover.capsule.is_walkable(hit.normal)) {
            // A steep slope does not turn a fall into level speed, which would throw the character off every ledge.
            let (wall, is_ceiling) = (def.level(hit.normal).normalize_or_zero(), def.up.dot(hit.normal) < -0.5);
            if old_ground.is_none() {
                let normal = if is_ceiling { hit.normal } else { wall };
                momentum -= normal * normal.dot(momentum).min(0.0);
            }
            if def.up.dot(hit.point - mover.position) > def.step_height.min(0.9 * def.radius) {
                knockback -= wall * wall.dot(knockback).min(0.0);
            }
        }

        let mut foothold = Vec3::ZERO;
        if let Some(ground) = &mut ground {
            let (body, before) = (world.body(ground.body)?, mover.position);
            let belt = body.surface_velocity().reject_from_normalized(ground.normal);
            (foothold, momentum) = (body.transform().local_point(before + belt * dt), body.velocity_at(before) + belt);
            mover.ride(ground.body, travel_of(&body, before, dt) + belt * dt);
            ground.point += mover.position - before;
        } else if let Some(left) = old_ground {
            mover.ride(left.body, momentum * dt);
        }
        let position = mover.position;
        check::point("the character's position", position)?;
        (self.position, self.velocity, self.ground, self.foothold) =
            (position, (position - start) / dt, ground, foothold);
        (self.momentum, self.knockback, self.pushes) = (momentum, knockback, pushes);
        Ok(())
    }

    fn height(&self) -> f32 {
        if self.is_crouching { self.def.crouch_height } else { self.def.height }
    }

    fn mover<'a>(&'a mut self, world: &'a RigidWorld) -> Mover<'a> {
        let height = self.height();
        let capsule = Capsule::new(&self.def, height, self.body, world.queries(), &mut self.context);
        Mover { capsule, position: self.position, hits: &mut self.hits }
    }
}

/// How far a point of a body will move in `dt`.
fn travel_of(body: &Body, point: Vec3, dt: f32) -> Vec3 {
    let arm = (point.as_dvec3() - body.center).as_vec3();
    body.velocity.linear * dt + (math::rotate(math::exp(body.velocity.angular * dt), arm) - arm)
}
