//! What is where.

use super::World;
use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Value};
use crate::handles::Handle;
use kke::bridge::PieceHit;
use kke::core::{Aabb, BodyId, PhysicsWorld, Ray, RayHit, Shape, Touch, Transform, Vec3};
use kke::rigid::{BodyPoint, Filter, ShapeHit, ShapePart};

/// In Rust a ray without a direction hits nothing. Here it is an error, like any other bad argument.
pub fn ray(origin: Vec3, direction: Vec3) -> Result<Ray> {
    let ray = Ray::new(origin, direction);
    let unusable = || Error::new(Code::Value, &"a ray needs a finite origin, and a direction that is not zero");
    ray.is_valid().then_some(ray).ok_or_else(unusable)
}

/// A [`Filter`] that owns its list of bodies. One that is `RANGED` also takes a `maxDistance`.
struct Sight<const RANGED: bool> {
    filter: Filter<'static>,
    ignore: Vec<BodyId>,
    max_distance: f32,
}

impl<const RANGED: bool> Read for Sight<RANGED> {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut filter) = (Fields::of(value)?, Filter::new());
        options!(fields => filter: groups, sensors, dynamic, unmoved);
        let mut sight = Self { filter, ignore: Vec::new(), max_distance: f32::INFINITY };
        options!(fields => sight: ignore);
        if RANGED {
            options!(fields => sight: max_distance);
            if sight.max_distance < 0.0 {
                return Err(Error::new(Code::Value, &"it may not be negative").within("max_distance"));
            }
        }
        fields.finish(sight)
    }
}

impl<const RANGED: bool> Sight<RANGED> {
    fn filter(&self) -> Filter<'_> {
        self.filter.with_ignore(&self.ignore)
    }

    fn ray(&self, origin: Vec3, direction: Vec3) -> Result<Ray> {
        Ok(ray(origin, direction)?.with_max_distance(self.max_distance))
    }
}

fn index_of(part: ShapePart) -> Option<u32> {
    match part {
        ShapePart::Compound { index, .. } | ShapePart::Triangle { index, .. } => Some(index),
        _ => None,
    }
}

struct Hit(RayHit, Option<PieceHit>);

struct Hits(Vec<Option<RayHit>>);

writes! {
    Hit: |hit| object!(
        ..hit.0 => body, distance, point, normal;
        piece: hit.1.map(|hit| hit.piece),
        prop: hit.1.map(|hit| hit.prop),
        kind: hit.1.map(|hit| hit.kind),
    ),
    Hits: |hits| object!(
        bodies: Flat::from_iter(hits.0.iter().map(|hit| hit.map_or(0.0, |hit| hit.body.to_number()))),
        distances: Flat::from_iter(hits.0.iter().map(|hit| hit.map_or(f32::INFINITY, |hit| hit.distance))),
        normals: Flat::from_iter(hits.0.iter().map(|hit| hit.map_or(Vec3::ZERO, |hit| hit.normal))),
    ),
    BodyPoint: |hit| object!(..hit => body, distance, point, normal; part: index_of(hit.part)),
    ShapeHit: |hit| object!(..hit => body, share, point, normal; part: index_of(hit.part)),
    Touch: |touch| object!(..touch => other, point, normal, gap),
}

calls!(
    fn raycast(world: &mut World, origin: Vec3, direction: Vec3, filter: Sight<true>) {
        world.raycast_with(&filter.ray(origin, direction)?, &filter.filter()).map(|hit| Hit(hit, world.piece_hit(&hit)))
    }

    fn raycast_batch(world: &mut World, rays: Flat<Vec<[Vec3; 2]>>, filter: Sight<true>) {
        let ray = |(index, &[origin, direction]): (usize, &[Vec3; 2])| {
            filter.ray(origin, direction).map_err(|e| e.at(index).within("rays"))
        };
        let (rays, mut hits) = (rays.0.iter().enumerate().map(ray).collect::<Result<Vec<_>>>()?, Vec::new());
        world.raycast_batch(&rays, &filter.filter(), &mut hits);
        Hits(hits)
    }

    fn raycast_all(world: &mut World, origin: Vec3, direction: Vec3, filter: Sight<true>) {
        let mut hits = Vec::new();
        world.host().cast_ray_all(&filter.ray(origin, direction)?, &filter.filter(), &mut hits);
        hits
    }

    fn cast_shape(world: &mut World, shape: Shape, start: Transform, travel: Vec3, filter: Sight<false>) {
        world.cast_shape(&shape, start, travel, &filter.filter())?
    }

    fn cast_shape_all(world: &mut World, shape: Shape, start: Transform, travel: Vec3, filter: Sight<false>) {
        let mut hits = Vec::new();
        world.host().cast_shape_all(&shape, start, travel, &filter.filter(), &mut hits)?;
        hits
    }

    fn closest_point(world: &mut World, point: Vec3, filter: Sight<true>) {
        world.host().closest_point(point, filter.max_distance, &filter.filter())?
    }

    fn closest_to_shape(world: &mut World, shape: Shape, place: Transform, filter: Sight<true>) {
        world.host().closest_to_shape(&shape, place, filter.max_distance, &filter.filter())?
    }

    fn overlaps(world: &mut World, shape: Shape, place: Transform, filter: Sight<false>) {
        let mut found = Vec::new();
        world.overlaps(&shape, place, &filter.filter(), &mut found)?;
        found
    }

    fn bodies_in(world: &mut World, bounds: Aabb) {
        let mut found = Vec::new();
        world.query_bounds(&bounds, &mut found);
        found
    }

    fn touches(world: &mut World, body: BodyId) {
        let mut found = Vec::new();
        world.touches(body, &mut found)?;
        found
    }
);
