//! The host's state, and finding things in it.

use super::handles::{Found, PerBody, STALE, Subject, owner};
use super::shapes::ShapeCache;
use kke_core::{BodyId, Contact, Error, Material, Result, Vec3, Velocity};
use rapier3d::prelude::{
    Collider, ColliderHandle, EventHandler, InteractionGroups, PhysicsHooks, PhysicsWorld, RigidBody, RigidBodyHandle,
};
use smallvec::{SmallVec, smallvec};
use std::sync::{Arc, OnceLock};

/// A game's Rapier world, able to carry breakables and meet deformables.
///
/// The game keeps its bodies, colliders and joints, and reaches them through [`world_mut`](Self::world_mut).
/// They strike and carry props like any other body; a collider without a body counts as a static one. Step
/// through kke, in place of Rapier's own `step`.
///
/// ```
/// use kke_bridge::RapierHost;
/// use kke_bridge::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
/// use kke_core::{PhysicsWorld as _, RigidHost};
///
/// let mut game = PhysicsWorld::new();
/// let (ball, _) = game.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1));
/// let mut host = RapierHost::new(game);
/// host.step(1.0 / 60.0)?;
/// assert!(host.state(RapierHost::body_id(ball))?.velocity.linear.y < 0.0);
/// # Ok::<(), kke_core::Error>(())
/// ```
///
/// Rapier reports only the last substep's friction, so the sideways part of a contact's impulse is an estimate.
/// A fast body of the game's needs Rapier's CCD to hit a thin prop that is free to move; kke's own bodies do not.
/// Angular damping stands in for rolling resistance.
#[derive(Default)]
pub struct RapierHost {
    pub(super) world: PhysicsWorld,
    pub(super) hooks: Option<Arc<dyn PhysicsHooks + Send + Sync>>,
    pub(super) event_handler: Option<Arc<dyn EventHandler + Send + Sync>>,
    pub(super) extras: PerBody<Extras>,
    pub(super) shapes: ShapeCache,
    /// How each body that was awake began the last step.
    pub(super) velocities_before: PerBody<Velocity>,
    /// Whether bodies may have been added or woken that Rapier does not list as active yet.
    pub(super) edited: bool,
    /// The colliders that the game has added or moved since Rapier last updated its tree. Found when first needed.
    pub(super) unlisted: OnceLock<Vec<ColliderHandle>>,
    /// The bodies that the last step moved, in order.
    pub(super) moved: Vec<BodyId>,
    pub(super) contacts: Vec<Contact>,
    /// A force and a torque on a body, for the next step.
    pub(super) wrenches: Vec<(RigidBodyHandle, [Vec3; 2])>,
    /// A body, and the mass in kg that it is to be solved with in the next step.
    pub(super) stiffened: Vec<(RigidBodyHandle, f32)>,
    /// Whether the bodies that report contacts have all had their force events turned on.
    pub(super) are_all_watched: bool,
    pub(super) steps: u64,
    pub(super) timer: kke_core::PhaseTimer,
}

/// What kke knows of a body and Rapier has no place for.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    pub(super) material: Option<Material>,
    pub(super) reports_contacts: bool,
    /// Rapier holds an inactive body as a fixed one.
    pub(super) inactive: bool,
    /// Whether kke added it, and so must keep it from tunnelling.
    pub(super) added_by_kke: bool,
    /// Whether kke has turned on its force events, which the game then did not ask for.
    pub(super) is_watched: bool,
    /// The same for the hook that modifies its contacts.
    pub(super) is_hooked: bool,
}

impl RapierHost {
    /// Takes over a world as it is.
    pub fn new(world: PhysicsWorld) -> Self {
        Self { world, edited: true, ..Self::default() }
    }

    /// Sets the hooks that each step hands to Rapier.
    #[must_use]
    pub fn with_hooks(self, hooks: Arc<dyn PhysicsHooks + Send + Sync>) -> Self {
        Self { hooks: Some(hooks), ..self }
    }

    /// Sets the handler of Rapier's own events.
    #[must_use]
    pub fn with_event_handler(self, handler: Arc<dyn EventHandler + Send + Sync>) -> Self {
        Self { event_handler: Some(handler), ..self }
    }

    /// The Rapier world, with kke's bodies in it.
    pub fn world(&self) -> &PhysicsWorld {
        &self.world
    }

    /// The Rapier world, to change between steps.
    pub fn world_mut(&mut self) -> &mut PhysicsWorld {
        self.unlisted.take();
        self.edit()
    }

    /// The same for kke's own changes, which keep Rapier's tree up to date themselves.
    pub(super) fn edit(&mut self) -> &mut PhysicsWorld {
        self.edited = true;
        &mut self.world
    }

    /// Gives the world back, with kke's bodies left in it as plain ones.
    pub fn into_world(self) -> PhysicsWorld {
        self.world
    }

    /// kke's name for a Rapier body.
    pub fn body_id(handle: RigidBodyHandle) -> BodyId {
        Subject::Body(handle).id()
    }

    /// kke's name for the body of a collider, or for the collider itself if it has none.
    pub fn collider_id(&self, handle: ColliderHandle) -> BodyId {
        owner(&self.world.colliders, handle)
    }

    /// Rapier's name for a body; `None` for a collider without a body.
    pub fn body_handle(body: BodyId) -> Option<RigidBodyHandle> {
        match Subject::of(body) {
            Subject::Body(handle) => Some(handle),
            Subject::LoneCollider(_) => None,
        }
    }

    /// Says how stiff one of the game's bodies is when it strikes a prop. Rapier's own values do not change.
    pub fn set_material(&mut self, body: BodyId, material: Material) -> Result<()> {
        material.validate()?;
        self.find(body)?;
        self.extras.entry(body).material = Some(material);
        Ok(())
    }

    pub(super) fn find(&self, id: BodyId) -> Result<Found<'_>> {
        match Subject::of(id) {
            Subject::Body(handle) => self.world.bodies.get(handle).map(Found::Body),
            Subject::LoneCollider(handle) => {
                let lone = self.world.colliders.get(handle).filter(|collider| collider.parent().is_none());
                lone.map(|collider| Found::LoneCollider(handle, collider))
            }
        }
        .ok_or(STALE)
    }

    /// The body to change, woken.
    pub(super) fn edit_body(&mut self, id: BodyId) -> Result<&mut RigidBody> {
        self.find(id)?;
        let no_body = Error::Invalid { what: "the handle", reason: "it names a Rapier collider that has no body" };
        let body = &mut self.edit().bodies[Self::body_handle(id).ok_or(no_body)?];
        body.wake_up(true);
        Ok(body)
    }

    /// Every collider of a body, sensors included.
    pub(super) fn colliders_of(&self, id: BodyId) -> Result<SmallVec<[ColliderHandle; 2]>> {
        Ok(match self.find(id)? {
            Found::Body(body) => body.colliders().into(),
            Found::LoneCollider(handle, _) => smallvec![handle],
        })
    }

    /// The colliders of a body that are not sensors, and are not turned off.
    pub(super) fn solids_of(&self, id: BodyId) -> Result<impl Iterator<Item = (ColliderHandle, &Collider)>> {
        let colliders = self.colliders_of(id)?.into_iter().map(|handle| (handle, &self.world.colliders[handle]));
        Ok(colliders.filter(|(_, collider)| collider.is_enabled() && !collider.is_sensor()))
    }

    /// Those of them that push back: their solver groups do not make them ghosts to a collider with the default groups.
    pub(super) fn obstacles_of(&self, id: BodyId) -> Result<impl Iterator<Item = &Collider>> {
        let is_enabled = !matches!(self.find(id)?, Found::Body(body) if !body.is_enabled());
        let colliders = self.solids_of(id)?.map(|(_, collider)| collider);
        Ok(colliders.filter(move |collider| is_enabled && collider.solver_groups().test(InteractionGroups::all())))
    }
}

impl From<PhysicsWorld> for RapierHost {
    fn from(world: PhysicsWorld) -> Self {
        Self::new(world)
    }
}

impl std::fmt::Debug for RapierHost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("RapierHost").field("bodies", &self.world.bodies.len()).finish_non_exhaustive()
    }
}
