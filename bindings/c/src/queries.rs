//! Queries. They see every change at once, and any number of threads may query a world between its steps. A null
//! filter sees all but sensors. A shape that is asked about may not be a half-space, a mesh or a height field.

use crate::pieces::PieceId;
use crate::prelude::*;
use crate::props::PropId;
use crate::shapes::ShapeId;
use kke::{core, rigid};

/// With fewer rays, a batch is over before a worker would have woken.
const RAYS_WORTH_SHARING: usize = 256;

/// Which bodies a query sees.
#[def]
struct Filter {
    /// It sees the bodies that meet these. Default: all.
    groups: Groups,
    /// Whether it sees sensors. Default: no.
    sensors: bool,
    /// Whether it sees dynamic bodies, awake or asleep, and deformables. Default: yes.
    #[default(true)]
    dynamic: bool,
    /// Whether it sees static, kinematic and inactive bodies. Default: yes.
    #[default(true)]
    unmoved: bool,
    /// Rigid bodies to pass over.
    ignore: Slice<BodyId>,
}

fn query<T>(
    world: WorldId,
    filter: Option<&Filter>,
    ask: impl FnOnce(&kke::World, &rigid::Filter) -> Result<T>,
) -> Result<T> {
    let (physics, filter) = (world.read()?, filter.copied().unwrap_or_default());
    let ignore = filter.ignore.iter().map(|body| body.within(world, &physics)?.rigid()).collect::<Result<Vec<_>>>()?;
    let seen = rigid::Filter::new().with_groups(filter.groups.cast()).with_ignore(&ignore);
    ask(&physics, &seen.with_sensors(filter.sensors).with_dynamic(filter.dynamic).with_unmoved(filter.unmoved))
}

/// A ray to cast. One with no direction hits nothing.
#[def]
struct Ray {
    #[required]
    origin: Vec3,
    /// Of any length.
    #[required]
    direction: Vec3,
    /// How far it reaches, in metres. Default: infinite.
    #[unbounded]
    #[default(f32::INFINITY)]
    max_distance: f32,
    /// What it can hit. Default: everything.
    groups: Groups,
    /// A body to pass through, such as the shooter. Default: null.
    #[optional]
    ignore: BodyId,
}

impl Ray {
    /// All but the body to ignore.
    pub fn line(&self) -> core::Ray {
        core::Ray::new(self.origin, self.direction).with_max_distance(self.max_distance).with_groups(self.groups.cast())
    }

    fn within(&self, world: WorldId, physics: &kke::World) -> Result<core::Ray> {
        if self.ignore.world.is_null() {
            return Ok(self.line());
        }
        Ok(self.line().with_ignore(self.ignore.within(world, physics)?.any()))
    }
}

/// The nearest surface along a ray.
#[record(core::RayHit)]
struct RayHit {
    /// Whether it hit anything. If not, the rest is zero.
    #[apart]
    found: bool,
    #[apart]
    body: BodyId,
    /// In metres from the ray's origin.
    distance: f32,
    point: Vec3,
    /// Of length 1, on the side of the ray's origin.
    normal: Vec3,
    /// Null unless it hit a prop.
    #[apart]
    piece: PieceId,
    /// That piece's prop.
    #[apart]
    prop: PropId,
    /// What that piece is made of at the spot.
    #[apart]
    made_of: Kind,
    /// That of the body or the prop.
    #[apart]
    user_data: u64,
    reserved: [u32; 6],
}

impl RayHit {
    fn new(world: WorldId, physics: &kke::World, hit: Option<core::RayHit>) -> Self {
        let Some(hit) = hit else { return Self::default() };
        let mut record = Self { found: true, body: BodyId::new(world, hit.body), ..Self::mirror(&hit) };
        record.user_data = physics.user_data(hit.body).unwrap_or(0);
        if let Some(target) = physics.piece_hit(&hit) {
            (record.piece, record.prop) = (PieceId::new(world, target.piece), PropId::new(world, target.prop));
            (record.made_of, record.user_data) = (target.kind.cast(), target.user_data);
        }
        record
    }
}

/// The nearest rigid body, piece or deformable along a ray.
#[export]
fn kke_world_raycast(world: WorldId, ray: &Ray, filter: Option<&Filter>) -> Result<RayHit> {
    query(world, filter, |physics, filter| {
        Ok(RayHit::new(world, physics, physics.raycast_with(&ray.within(world, physics)?, filter)))
    })
}

/// The same for many rays, with one answer for each.
#[export]
fn kke_world_raycast_batch(
    world: WorldId,
    rays: &Slice<Ray>,
    filter: Option<&Filter>,
    hits: &mut List<RayHit>,
) -> Result {
    query(world, filter, |physics, filter| {
        let rays = rays.values().map(|ray| ray.within(world, physics)).collect::<Result<Vec<_>>>()?;
        hits.create(rays.len(), || {
            let mut found = Vec::new();
            workers::run_if(rays.len() >= RAYS_WORTH_SHARING, || physics.raycast_batch(&rays, filter, &mut found));
            Ok(found.into_iter().map(|hit| RayHit::new(world, physics, hit)))
        })
    })
}

/// The part of a rigid body's shape that a query found.
#[value]
struct ShapePart {
    /// The part of a compound, or the triangle of a mesh or a height field. It is 0 for any other shape.
    index: u32,
    /// The weight of each of that triangle's corners at the point.
    barycentric: Vec3,
}

impl Cast<ShapePart> for rigid::ShapePart {
    fn cast(&self) -> ShapePart {
        match *self {
            Self::Compound { index, .. } => ShapePart { index, barycentric: Vec3::ZERO },
            Self::Triangle { index, barycentric, .. } => ShapePart { index, barycentric },
            _ => ShapePart::default(),
        }
    }
}

/// A point on a rigid body's surface.
#[record(rigid::BodyPoint)]
struct BodyPoint {
    /// Whether there is one. If not, the rest is zero.
    #[apart]
    found: bool,
    #[apart]
    body: BodyId,
    /// In metres from what was asked about. It is negative in an overlap.
    distance: f32,
    point: Vec3,
    /// Of length 1, out of the body.
    normal: Vec3,
    part: ShapePart,
    reserved: [u32; 4],
}

impl BodyPoint {
    fn new(world: WorldId, point: &rigid::BodyPoint) -> Self {
        Self { found: true, body: BodyId::new(world, point.body), ..Self::mirror(point) }
    }
}

/// The nearest rigid surface along a ray, with the triangle or the part that was hit.
#[export]
fn kke_world_cast_ray(world: WorldId, ray: &Ray, filter: Option<&Filter>) -> Result<BodyPoint> {
    let hit =
        query(world, filter, |physics, filter| Ok(physics.host().cast_ray(&ray.within(world, physics)?, filter)))?;
    Ok(hit.map(|hit| BodyPoint::new(world, &hit)).unwrap_or_default())
}

/// Every rigid surface that a ray crosses, on its way in and on its way out, nearest first.
#[export]
fn kke_world_cast_ray_all(world: WorldId, ray: &Ray, filter: Option<&Filter>, hits: &mut List<BodyPoint>) -> Result {
    query(world, filter, |physics, filter| {
        let mut found = Vec::new();
        physics.host().cast_ray_all(&ray.within(world, physics)?, filter, &mut found);
        hits.fill(found.iter().map(|hit| BodyPoint::new(world, hit)))
    })
}

/// The nearest point of any rigid body, if one is within `max_distance` metres, which may be infinite.
#[export]
fn kke_world_closest_point(
    world: WorldId,
    point: Vec3,
    #[unbounded] max_distance: f32,
    filter: Option<&Filter>,
) -> Result<BodyPoint> {
    let found =
        query(world, filter, |physics, filter| Ok(physics.host().closest_point(point, max_distance, filter)?))?;
    Ok(found.map(|found| BodyPoint::new(world, &found)).unwrap_or_default())
}

/// The same for a placed shape.
#[export]
fn kke_world_closest_to_shape(
    world: WorldId,
    shape: ShapeId,
    place: Transform,
    #[unbounded] max_distance: f32,
    filter: Option<&Filter>,
) -> Result<BodyPoint> {
    query(world, filter, |physics, filter| {
        let found = physics.host().closest_to_shape(&shape.get()?, place.cast(), max_distance, filter)?;
        Ok(found.map(|found| BodyPoint::new(world, &found)).unwrap_or_default())
    })
}

/// Where a moving shape first touches a rigid body.
#[record(rigid::ShapeHit)]
struct ShapeHit {
    /// Whether it does. If not, the rest is zero.
    #[apart]
    found: bool,
    #[apart]
    body: BodyId,
    /// The share of its travel that it gets through, from 0 to 1.
    share: f32,
    /// On the body, in world space.
    point: Vec3,
    /// Of length 1, out of the body.
    normal: Vec3,
    part: ShapePart,
    reserved: [u32; 4],
}

impl ShapeHit {
    pub fn new(world: WorldId, hit: &rigid::ShapeHit) -> Self {
        Self { found: true, body: BodyId::new(world, hit.body), ..Self::mirror(hit) }
    }
}

/// Moves a shape from `start` along `travel`, without turning, to the first rigid body in its way.
#[export]
fn kke_world_cast_shape(
    world: WorldId,
    shape: ShapeId,
    start: Transform,
    travel: Vec3,
    filter: Option<&Filter>,
) -> Result<ShapeHit> {
    let hit =
        query(world, filter, |physics, filter| Ok(physics.cast_shape(&shape.get()?, start.cast(), travel, filter)?))?;
    Ok(hit.map(|hit| ShapeHit::new(world, &hit)).unwrap_or_default())
}

/// The same, with the first touch of every body on the way, nearest first.
#[export]
fn kke_world_cast_shape_all(
    world: WorldId,
    shape: ShapeId,
    start: Transform,
    travel: Vec3,
    filter: Option<&Filter>,
    hits: &mut List<ShapeHit>,
) -> Result {
    query(world, filter, |physics, filter| {
        let mut found = Vec::new();
        physics.host().cast_shape_all(&shape.get()?, start.cast(), travel, filter, &mut found)?;
        hits.fill(found.iter().map(|hit| ShapeHit::new(world, hit)))
    })
}

/// The rigid bodies that a placed shape overlaps.
#[export]
fn kke_world_overlaps(
    world: WorldId,
    shape: ShapeId,
    place: Transform,
    filter: Option<&Filter>,
    bodies: &mut List<BodyId>,
) -> Result {
    let mut found = Vec::new();
    query(world, filter, |physics, filter| Ok(physics.overlaps(&shape.get()?, place.cast(), filter, &mut found)?))?;
    bodies.fill(found.into_iter().map(|body| BodyId::new(world, body)))
}

/// The rigid bodies whose bounds touch a box.
#[export]
fn kke_world_bodies_in(world: WorldId, bounds: Aabb, filter: Option<&Filter>, bodies: &mut List<BodyId>) -> Result {
    query(world, filter, |physics, filter| {
        let mut found = Vec::new();
        physics.bodies_in(&bounds.cast(), filter, &mut found);
        bodies.fill(found.into_iter().map(|body| BodyId::new(world, body)))
    })
}

/// Every body whose bounds touch a box, deformables included.
#[export]
fn kke_world_query_bounds(world: WorldId, bounds: Aabb, bodies: &mut List<BodyId>) -> Result {
    let mut found = Vec::new();
    world.read()?.query_bounds(&bounds.cast(), &mut found);
    bodies.fill(found.into_iter().map(|body| BodyId::new(world, body)))
}

/// One point at which a body touches another, or nearly does.
#[record(core::Touch)]
struct Touch {
    #[apart]
    other: BodyId,
    /// On the body that was asked about, in world space.
    point: Vec3,
    /// Of length 1, from the other body into that one.
    normal: Vec3,
    /// In metres. It is negative in an overlap.
    gap: f32,
    reserved: [u32; 5],
}

/// Where a rigid body touches others, whether it is awake or asleep.
#[export]
fn kke_body_get_touches(body: BodyId, touches: &mut List<Touch>) -> Result {
    let mut found = Vec::new();
    body.world.read()?.touches(body.rigid()?, &mut found)?;
    touches
        .fill(found.iter().map(|touch| Touch { other: BodyId::new(body.world, touch.other), ..Touch::mirror(touch) }))
}
