//! The character, and what it does in each step.

use super::capsule::{Capsule, shape_at, travel_of};
use super::contacts::{Ground, Push};
use super::def::CharacterDef;
use super::deformables::{self, Course};
use super::faces::{self, Faces};
use super::mover::Mover;
use super::pushing::{self, BRAKING, Velocities};
use crate::collide::CollisionContext;
use crate::query::ShapeHit;
use crate::stand_in::{Stance, StandIn};
use crate::step::SHORTEST_STEP;
use crate::world::RigidWorld;
use kke_core::{BodyDef, BodyId, CharacterMotion, Motion, Result, Vec3, check};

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
    /// How fast it is going down into a deformable, in m/s. A jump does not have to make up for that.
    pub(crate) sinking: f32,
    pub(crate) ground: Option<Ground>,
    /// Its position in the frame of the ground's body, or on a deformable where it was before it sank.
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
        let character = Self {
            body: world.add_body(&body.with_groups(def.groups).with_user_data(def.user_data))?,
            position: def.position,
            def,
            velocity: Vec3::ZERO,
            momentum: Vec3::ZERO,
            knockback: Vec3::ZERO,
            sinking: 0.0,
            ground: None,
            foothold: Vec3::ZERO,
            is_crouching: false,
            hits: Vec::new(),
            pushes: Vec::new(),
            context: CollisionContext::default(),
        };
        character.announce(world, &Course::at_rest(def.position));
        Ok(character)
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

    /// The rigid bodies that it ran into in its last step.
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
        let momentum = self.momentum + self.def.up * self.sinking + velocity.into();
        check::point("launch velocity", momentum)?;
        (self.momentum, self.sinking, self.ground) = (momentum, 0.0, None);
        Ok(())
    }

    /// Puts its feet there at once, at rest.
    pub fn teleport(&mut self, world: &mut RigidWorld, position: impl Into<Vec3>) -> Result<()> {
        let position = position.into();
        world.set_transform(self.body, shape_at(&self.def, self.height(), position).1)?;
        (self.position, self.velocity, self.momentum, self.ground) = (position, Vec3::ZERO, Vec3::ZERO, None);
        (self.knockback, self.sinking) = (Vec3::ZERO, 0.0);
        self.announce(world, &Course::at_rest(position));
        world.set_velocity(self.body, Vec3::ZERO)
    }

    /// Follows [`RigidWorld::shift_origin`] with the same `offset`, and goes on moving as it was.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        let offset = offset.into();
        check::point("origin offset", offset)?;
        if self.ground.is_some_and(|ground| ground.deformable.is_some()) {
            self.foothold -= offset;
        }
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
        let course = self.advance(world, walk, dt)?;
        self.announce(world, &course);
        self.pushes.iter().try_for_each(|push| world.apply_impulse_at(push.body, -push.impulse, push.point))?;
        pushing::push_obstacles(world, &self.def, &self.hits, self.ground, walk, dt)?;
        if let Some(ground) = &self.ground {
            pushing::weigh_on(world, &self.def, ground, self.velocity.length_squared() > 1e-6)?;
        }
        world.move_to(self.body, shape_at(&self.def, self.height(), self.position).1, dt)
    }

    /// Moves the character to where it will be when the world's next step ends.
    fn advance(&mut self, world: &RigidWorld, walk: Vec3, dt: f32) -> Result<Course> {
        let (def, start, mut pushes) = (self.def, self.position, std::mem::take(&mut self.pushes));
        let (stand_in, footing) = (world.stand_ins.get(&self.body), self.footing(world, walk, dt));
        let mut velocities = Velocities { walk, momentum: self.momentum, knockback: self.knockback };
        if let Some(stand_in) = stand_in {
            deformables::take_in(&def, stand_in, footing.map(|(ground, _)| ground), &mut velocities, dt);
        }
        if footing.is_some() {
            velocities.knockback = velocities.knockback.move_towards(Vec3::ZERO, BRAKING * dt);
        }
        let pushed = stand_in.filter(|stand_in| stand_in.stance == Stance::Pushing);
        let last_velocity = pushed.map_or(self.velocity, |stand_in| stand_in.motion.velocity);
        self.hits.clear();
        pushes.clear();
        let mut mover = self.mover(world);
        mover.capsule.look_around(start, (walk + velocities.momentum + velocities.knockback).length() * dt);
        if let Some((ground, foothold)) = footing {
            // The ground may not have gone quite where its velocity said.
            mover.ride(ground.body, foothold - start);
        }
        mover.leave_overlaps();
        let old_ground = footing.map(|(ground, _)| Ground { point: ground.point + (mover.position - start), ..ground });
        pushing::take_blows(&mut mover.capsule, mover.position, old_ground, &mut velocities, dt, &mut pushes);
        let mut ground = travel(&mut mover, old_ground, &mut velocities, world.settings().gravity, dt);

        let (Velocities { walk, mut momentum, knockback }, before) = (velocities, mover.position);
        let mut course = Course { ground, ..Course::at_rest(before) };
        let foothold = match ground {
            Some(ground) if ground.deformable.is_some() => {
                // How far it sinks as it lands is known only once the world has stepped.
                mover.ride_ahead(ground.body, if old_ground.is_some() { momentum } else { def.level(momentum) } * dt);
                before + mover.give_way_ahead(Some(ground.body), dt)
            }
            Some(ground) => {
                let body = world.body(ground.body)?;
                let belt = body.surface_velocity().reject_from_normalized(ground.normal);
                momentum = body.velocity_at(before) + belt;
                mover.ride_ahead(ground.body, travel_of(&body, before, dt) + belt * dt);
                course.push = mover.push_into_deformable(walk);
                body.transform().local_point(before + belt * dt + mover.give_way_ahead(Some(ground.body), dt))
            }
            None => {
                old_ground.inspect(|left| mover.ride_ahead(left.body, momentum * dt));
                mover.give_way_ahead(None, dt);
                Vec3::ZERO
            }
        };
        let (position, soft) =
            (mover.position, ground.and_then(|ground| faces::under(mover.capsule.faces.list, &ground)));
        let sinking = soft.map_or(0.0, |face| def.up.dot(face.velocity - momentum).max(0.0));
        check::point("the character's position", position)?;
        ground.iter_mut().for_each(|ground| ground.point += position - before);
        self.hits.retain(|hit| hit.body != self.body);
        (self.position, self.velocity, self.ground, self.foothold) =
            (position, (position - start) / dt, ground, foothold);
        (self.momentum, self.knockback, self.sinking, self.pushes) = (momentum, knockback, sinking, pushes);

        (course.end, course.stride, course.ground_velocity) = (position, position.distance(start), momentum);
        (course.feet, course.velocity) = match course.push {
            _ if ground.is_none() => (start, self.velocity),
            Some(push) => {
                let share = push.dot(last_velocity - momentum) / push.length_squared();
                (before, momentum + push * share.clamp(0.0, 1.0))
            }
            None if course.stance() == Stance::Sinking => (before, momentum),
            None => (before, momentum + knockback),
        };
        Ok(course)
    }

    /// Its ground, and where that has taken its feet.
    fn footing(&self, world: &RigidWorld, walk: Vec3, dt: f32) -> Option<(Ground, Vec3)> {
        let ground = self.ground?;
        let feet = match ground.deformable {
            Some(_) => {
                self.foothold
                    + deformables::carried(&self.def, world.stand_ins.get(&self.body)?, &ground, walk, dt).shift
            }
            None => world.transform(ground.body).ok()?.point(self.foothold),
        };
        Some((ground, feet))
    }

    /// Leaves word in the world of how deformables are to meet it.
    fn announce(&self, world: &mut RigidWorld, course: &Course) {
        let (model, stance, motion) =
            (course.model(&self.def, self.height(), self.body), course.stance(), CharacterMotion::default());
        match world.stand_ins.get_mut(&self.body) {
            Some(stand_in) => (stand_in.model, stand_in.stance, stand_in.motion) = (model, stance, motion),
            None => _ = world.stand_ins.insert(self.body, StandIn { model, stance, motion, faces: Vec::new() }),
        }
    }

    fn height(&self) -> f32 {
        if self.is_crouching { self.def.crouch_height } else { self.def.height }
    }

    fn mover<'a>(&'a mut self, world: &'a RigidWorld) -> Mover<'a> {
        let height = self.height();
        let list = world.stand_ins.get(&self.body).map_or(&[][..], |stand_in| &stand_in.faces);
        let capsule =
            Capsule::new(&self.def, height, Faces { list, own_body: self.body }, world.queries(), &mut self.context);
        Mover { capsule, position: self.position, hits: &mut self.hits }
    }
}

/// Walks from `ground`, or without one flies, and takes from the velocities what walls stop. Returns the new ground.
fn travel(
    mover: &mut Mover<'_>,
    ground: Option<Ground>,
    own: &mut Velocities,
    gravity: Vec3,
    dt: f32,
) -> Option<Ground> {
    let (def, first_hit, Velocities { walk, momentum, knockback }) = (mover.capsule.def, mover.hits.len(), own);
    let new_ground = match ground {
        Some(ground) => mover.walk((*walk + *knockback) * dt, ground),
        None => {
            let flight = (*momentum + gravity * (0.5 * dt)) * dt;
            *momentum += gravity * dt;
            mover.fly((*walk + *knockback) * dt + def.level(flight), def.up.dot(flight))
        }
    };
    for hit in mover.hits[first_hit..].iter().filter(|hit| !mover.capsule.is_walkable(hit.normal)) {
        // A steep slope does not turn a fall into level speed, which would throw the character off every ledge.
        let (wall, is_ceiling) = (def.level(hit.normal).normalize_or_zero(), def.up.dot(hit.normal) < -0.5);
        if ground.is_none() {
            let normal = if is_ceiling { hit.normal } else { wall };
            *momentum -= normal * normal.dot(*momentum).min(0.0);
        }
        if def.up.dot(hit.point - mover.position) > def.step_height.min(0.9 * def.radius) {
            *knockback -= wall * wall.dot(*knockback).min(0.0);
        }
    }
    new_ground
}
