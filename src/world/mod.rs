//! Everything wired together: the world as a whole, and the questions that it answers.

mod bodies;
mod props;
mod traits;

use kke_bridge::{Bridge, Budgets, Charge, CouplingSettings, CouplingStats, Event, Water, WaterId};
use kke_core::{
    Aabb, Blast, BodyId, ClothId, Contact, PhysicsWorld, Ray, RayHit, Result, RigidHost, Shape, Tie, Touch, Transform,
    Vec3, Wind,
};
use kke_fem::{Cloth, ClothDef, SoftEvent, SoftSettings, SoftWorld};
use kke_rigid::{
    DebugLine, DebugView, Filter, JointId, RigidEvent, RigidSettings, RigidWorld, Rope, RopeDef, RopeId, ShapeHit,
};

/// How far past a deformable's surface a ray starts again when its filter passes over that body, in metres.
const RESTART_GAP: f32 = 1e-4;

/// Rigid bodies, breakable props and deformables, stepped as one.
///
/// [`step`](PhysicsWorld::step), [`raycast`](PhysicsWorld::raycast) and [`blast`](PhysicsWorld::blast) come from
/// [`PhysicsWorld`], ragdolls from [`RagdollPhysics`](kke_core::RagdollPhysics), and saving from
/// [`Stored`](kke_core::Stored). The [prelude](crate::prelude) has all three. A clone is an exact snapshot that shares
/// the assets. A call that returns an error has changed nothing.
///
/// ```
/// use kke::prelude::*;
///
/// let mut world = World::new();
/// world.set_gravity([0.0, -1.62, 0.0])?;
/// let rock = world.add_body(&BodyDef::new(Shape::sphere(0.2)).with_mass(10.0))?;
/// world.apply_impulse(rock, [20.0, 0.0, 0.0])?;
/// world.step(0.1)?;
/// assert!(world.velocity(rock)?.linear.distance(Vec3::new(2.0, -0.162, 0.0)) < 1e-4);
/// # Ok::<(), kke::core::Error>(())
/// ```
///
/// `H` is the rigid engine, or *host*. Leave it out to get kke's own, which has every method below. On
/// [another engine](Self::with_host), push, join and query rigid bodies through that engine.
#[derive(Clone, Debug)]
pub struct World<H = RigidWorld> {
    pub(crate) bridge: Bridge<H>,
}

/// Making a world, and its settings.
impl World {
    /// An empty world on kke-rigid, with Earth's gravity along -Y.
    pub fn new() -> Self {
        Self::with_host(RigidWorld::default())
    }

    /// Sets gravity for rigid bodies, deformables and debris alike, in m/s². A change wakes everything.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        self.set_rigid_settings(self.rigid_settings().with_gravity(gravity))
    }

    /// How rigid bodies are simulated.
    pub fn rigid_settings(&self) -> RigidSettings {
        *self.host().settings()
    }

    /// Changes how rigid bodies are simulated. The gravity in `settings` becomes that of the whole world.
    pub fn set_rigid_settings(&mut self, settings: RigidSettings) -> Result<()> {
        self.host_mut().set_settings(settings)?;
        self.soft_mut().set_gravity(settings.gravity)
    }

    /// How deformables are simulated.
    pub fn soft_settings(&self) -> SoftSettings {
        self.soft().settings().with_gravity(self.gravity())
    }

    /// Changes how deformables are simulated. The gravity in `settings` becomes that of the whole world.
    pub fn set_soft_settings(&mut self, settings: SoftSettings) -> Result<()> {
        self.set_gravity(settings.gravity)?;
        self.soft_mut().set_settings(settings)
    }
}

/// The world as a whole.
impl<H: RigidHost> World<H> {
    /// A world on a rigid engine that is already set up, and may hold bodies. From now on step the world, and not the
    /// engine.
    pub fn with_host(host: H) -> Self {
        Self { bridge: Bridge::new(host) }
    }

    /// Gravity, in m/s².
    pub fn gravity(&self) -> Vec3 {
        self.host().gravity()
    }

    /// The limits on breaking, rubble and debris.
    pub fn budgets(&self) -> Budgets {
        self.bridge.budgets()
    }

    /// Changes those limits, from the next step on.
    pub fn set_budgets(&mut self, budgets: Budgets) -> Result<()> {
        self.bridge.set_budgets(budgets)
    }

    /// How rigid bodies and deformables meet.
    pub fn coupling(&self) -> CouplingSettings {
        self.bridge.coupling()
    }

    /// Changes how rigid bodies and deformables meet, from the next step on.
    pub fn set_coupling(&mut self, settings: CouplingSettings) -> Result<()> {
        self.bridge.set_coupling(settings)
    }

    /// How many rigid bodies met deformables in the last step.
    pub fn coupling_stats(&self) -> CouplingStats {
        self.bridge.coupling_stats()
    }

    /// Sets off a charge. It pushes at once, by exposed area and mass, and what it breaks comes apart in the next step.
    ///
    /// What stands shelters what is behind it, and what gives does not. Returns how many bodies it pushed.
    pub fn detonate(&mut self, charge: &Charge) -> Result<usize> {
        self.bridge.detonate(charge)
    }

    /// The same as [`blast`](PhysicsWorld::blast): a change of speed that is the same for any mass, sheltered by walls.
    pub fn blast_occluded(&mut self, blast: &Blast) -> Result<usize> {
        self.bridge.blast_occluded(blast)
    }

    /// What happened to props and pieces in the last step, and in the calls since the step before it.
    pub fn events(&self) -> &[Event] {
        self.bridge.events()
    }

    /// Which deformables cracked, split or let go in the last step.
    pub fn soft_events(&self) -> &[SoftEvent] {
        self.soft().events()
    }

    /// Whether nothing moves and nothing waits to break.
    pub fn is_at_rest(&self) -> bool {
        self.bridge.is_at_rest()
    }

    /// A fingerprint of where everything is and how it moves. Worlds that have not diverged give the same.
    pub fn state_hash(&self) -> u64 {
        self.bridge.state_hash()
    }

    /// Moves everything by `-offset` metres, so that `offset` becomes the origin. It wakes nothing.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<()> {
        self.bridge.shift_origin(offset)
    }
}

/// What rigid bodies did, and what is where. The pieces of props are rigid bodies too.
impl World {
    /// The contacts, sensors, sleep and broken joints of the last step.
    pub fn rigid_events(&self) -> &[RigidEvent] {
        self.host().events()
    }

    /// The last step's contacts that pushed, for pairs in which a body [reports
    /// contacts](kke_core::BodyDef::reports_contacts).
    pub fn contacts(&self) -> &[Contact] {
        self.host().contacts()
    }

    /// The rigid bodies to redraw: those that the last step moved.
    pub fn moved_bodies(&self) -> &[BodyId] {
        self.host().moved_bodies()
    }

    /// The nearest surface along a ray, of the bodies that both the ray and the filter accept. Deformables count as
    /// dynamic.
    pub fn raycast_with(&self, ray: &Ray, filter: &Filter<'_>) -> Option<RayHit> {
        self.nearer_deformable(ray, filter, self.host().raycast_with(ray, filter))
    }

    /// As [`raycast_with`](Self::raycast_with) for many rays. Replaces `hits` by one answer for each.
    pub fn raycast_batch(&self, rays: &[Ray], filter: &Filter<'_>, hits: &mut Vec<Option<RayHit>>) {
        self.host().raycast_batch(rays, filter, hits);
        for (ray, hit) in rays.iter().zip(hits) {
            *hit = self.nearer_deformable(ray, filter, *hit);
        }
    }

    /// Moves a shape from `start` along `travel`, without turning, to the first rigid body in its way.
    ///
    /// A body that it starts on or in stops it only if the travel leads further in. The shape may not be a half-space,
    /// a mesh or a height field.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        start: impl Into<Transform>,
        travel: impl Into<Vec3>,
        filter: &Filter<'_>,
    ) -> Result<Option<ShapeHit>> {
        self.host().cast_shape(shape, start, travel, filter)
    }

    /// Appends the rigid bodies that a placed shape overlaps. It may not be a half-space, a mesh or a height field.
    pub fn overlaps(
        &self,
        shape: &Shape,
        place: impl Into<Transform>,
        filter: &Filter<'_>,
        found: &mut Vec<BodyId>,
    ) -> Result<()> {
        self.host().overlaps(shape, place, filter, found)
    }

    /// Appends the rigid bodies whose bounds touch `bounds`. [`query_bounds`](PhysicsWorld::query_bounds) finds
    /// deformables too.
    pub fn bodies_in(&self, bounds: &Aabb, filter: &Filter<'_>, found: &mut Vec<BodyId>) {
        self.host().bodies_in(bounds, filter, found);
    }

    /// Appends the points at which a body touches other rigid bodies, or nearly does, whether it is awake or asleep.
    pub fn touches(&self, body: BodyId, found: &mut Vec<Touch>) -> Result<()> {
        self.host().touches(body, found)
    }

    /// Appends lines that show rigid shapes, contacts and joints as the solver sees them.
    pub fn debug_lines(&self, view: &DebugView, lines: &mut Vec<DebugLine>) {
        self.host().debug_lines(view, lines);
    }

    /// The first deformable or cloth that the filter accepts, if it is nearer than `rigid`, and otherwise `rigid`.
    fn nearer_deformable(&self, ray: &Ray, filter: &Filter<'_>, rigid: Option<RayHit>) -> Option<RayHit> {
        let cloths = self.cloths().filter_map(|id| {
            let cloth = self.cloth(id).ok().filter(|cloth| filter.dynamic && filter.groups.meets(cloth.groups()))?;
            let (distance, normal) = ray.accepts(id.into(), cloth.groups()).then(|| cloth.raycast(ray))??;
            Some(RayHit::new(ray, id.into(), distance, normal))
        });
        let rigid = rigid.into_iter().chain(cloths).min_by(|a, b| a.distance.total_cmp(&b.distance));
        let (reach, mut rest, mut start) = (rigid.map_or(ray.max_distance, |hit| hit.distance), *ray, 0.0);
        while filter.dynamic
            && start <= reach
            && let Some(hit) = self.soft().raycast(&rest.with_max_distance(reach - start))
        {
            let distance = start + hit.distance;
            if self.groups(hit.body).is_ok_and(|groups| filter.groups.meets(groups)) {
                return Some(RayHit::new(ray, hit.body, distance, hit.normal));
            }
            start = (distance + RESTART_GAP).next_up();
            rest.origin = ray.at(start);
        }
        rigid
    }
}

/// The engines inside, for what the world has no method for.
impl<H: RigidHost> World<H> {
    /// The rigid engine.
    pub fn host(&self) -> &H {
        self.bridge.host()
    }

    /// The rigid engine, to change. Do not step it: the world does that.
    pub fn host_mut(&mut self) -> &mut H {
        self.bridge.host_mut()
    }

    /// The engine of the deformables.
    pub fn soft(&self) -> &SoftWorld {
        self.bridge.soft()
    }

    /// The engine of the deformables, to change. Do not step it: the world does that.
    pub fn soft_mut(&mut self) -> &mut SoftWorld {
        self.bridge.soft_mut()
    }
}

/// Water.
impl<H: RigidHost> World<H> {
    /// Adds a volume of water, in which bodies, pieces and deformables float or sink.
    pub fn add_water(&mut self, water: &Water) -> Result<WaterId> {
        self.bridge.add_water(water)
    }

    /// Changes a volume of water, as for a tide or a flood, and wakes what is in it.
    pub fn set_water(&mut self, id: WaterId, water: &Water) -> Result<()> {
        self.bridge.set_water(id, water)
    }

    /// Removes a volume of water, and wakes what was in it.
    pub fn remove_water(&mut self, id: WaterId) -> Result<()> {
        self.bridge.remove_water(id)
    }

    /// One volume of water.
    pub fn water(&self, id: WaterId) -> Result<&Water> {
        self.bridge.water(id)
    }

    /// The water that a point is in, and how many metres under its level: for swimming, splashes and sound.
    pub fn water_at(&self, point: impl Into<Vec3>) -> Option<(WaterId, f32)> {
        self.bridge.water_at(point)
    }
}

/// Cloth and the wind.
impl<H: RigidHost> World<H> {
    /// Adds a cloth, with its ties.
    pub fn add_cloth(&mut self, def: &ClothDef) -> Result<ClothId> {
        self.bridge.add_cloth(def)
    }

    /// Removes a cloth, and wakes what it held.
    pub fn remove_cloth(&mut self, cloth: ClothId) -> Result<()> {
        self.bridge.remove_cloth(cloth)
    }

    /// Every cloth.
    pub fn cloths(&self) -> impl Iterator<Item = ClothId> {
        self.bridge.cloths()
    }

    /// A cloth, with its mesh and where that is.
    pub fn cloth(&self, cloth: ClothId) -> Result<&Cloth> {
        self.bridge.cloth(cloth)
    }

    /// Holds more of a cloth, where it is now.
    pub fn tie_cloth(&mut self, cloth: ClothId, tie: &Tie) -> Result<()> {
        self.bridge.tie_cloth(cloth, tie)
    }

    /// Lets go of a cloth's vertices that are held within bounds, and returns how many those were.
    pub fn untie_cloth(&mut self, cloth: ClothId, bounds: &Aabb) -> Result<usize> {
        self.bridge.untie_cloth(cloth, bounds)
    }

    /// Gives a cloth that has leashes the skinned position of each of its vertices, in world space, for the next step.
    pub fn set_cloth_skin(&mut self, cloth: ClothId, positions: &[Vec3]) -> Result<()> {
        self.bridge.cloth_mut(cloth)?.set_skin(positions)
    }

    /// The wind on cloth and ropes.
    pub fn wind(&self) -> Wind {
        self.bridge.wind()
    }

    /// Changes that wind, and wakes them.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        self.bridge.set_wind(wind)
    }
}

/// Ropes.
impl World {
    /// Adds a rope, with its ties.
    pub fn add_rope(&mut self, def: &RopeDef) -> Result<RopeId> {
        self.host_mut().add_rope(def)
    }

    /// Removes a rope with all its strands, and lets go of what it held.
    pub fn remove_rope(&mut self, rope: RopeId) -> Result<()> {
        self.host_mut().remove_rope(rope)
    }

    /// Every rope.
    pub fn ropes(&self) -> impl Iterator<Item = RopeId> {
        self.host().ropes()
    }

    /// A rope, with its links.
    pub fn rope(&self, rope: RopeId) -> Result<&Rope> {
        self.host().rope(rope)
    }

    /// The rope that a body is a link of, if it is one.
    pub fn rope_of(&self, body: BodyId) -> Option<RopeId> {
        self.host().rope_of(body)
    }

    /// Replaces `segments` by the two ends of each link, in order. Where one does not start at the end of the one before,
    /// the rope has parted.
    pub fn rope_segments(&self, rope: RopeId, segments: &mut Vec<[Vec3; 2]>) -> Result<()> {
        self.host().rope_segments(rope, segments)
    }

    /// The most that any part of a rope bore in the last step, in N.
    pub fn rope_tension(&self, rope: RopeId) -> Result<f32> {
        self.host().rope_tension(rope)
    }

    /// Ties a rope where it is now. Remove the joint to untie it.
    pub fn tie_rope(&mut self, rope: RopeId, tie: &Tie) -> Result<JointId> {
        self.host_mut().tie_rope(rope, tie)
    }
}
