//! Rays and shapes cast at a mesh. A step is one round of all the casts.

use super::engines::{self, Setup};
use super::terrain::{Sheet, hill_height};
use crate::harness::{Row, Settings, Stopwatch};
use kke_core::{BodyDef, Rng, Shape, Vec2, Vec3};
use std::f32::consts::TAU;

#[derive(Clone)]
struct Cast {
    /// `None` for a ray.
    shape: Option<Shape>,
    origin: Vec3,
    travel: Vec3,
}

pub fn rows_rays(settings: Settings) -> Vec<Row> {
    at_waves(settings, &[None])
}

pub fn rows_shapes(settings: Settings) -> Vec<Row> {
    at_waves(settings, &[Shape::sphere(0.1), Shape::capsule(0.2, 0.1), Shape::cuboid([0.1; 3])].map(Some))
}

/// The field and the slanting casts of the height field benchmark in Box3D's `samples/sample_benchmark.cpp`, which
/// casts rays or balls. Here the field is a mesh, and the casts end after 113 m.
fn at_waves(settings: Settings, shapes: &[Option<Shape>]) -> Vec<Row> {
    let origins =
        (0..118 * 121).map(|at| Vec3::new(0.4 * (at / 121) as f32 - 23.5, 2.0, 0.4 * (at % 121) as f32 - 24.0));
    let cast = |(origin, shape)| Cast { shape, origin, travel: Vec3::new(80.0, -80.0, 0.008) };
    let casts = origins.zip(shapes.iter().cloned().cycle()).map(cast).collect();
    rows(settings, Sheet::waves([50; 2], 1.0, [0.04, 0.02]).shape(), casts)
}

/// Nearly level, from the height of a head, as a camera or a thrown thing's preview casts.
pub fn rows_long(settings: Settings) -> Vec<Row> {
    let mut rng = Rng::new(1);
    let cast = |_| {
        let (start, heading) = (rng.in_cube() * 55.0, Vec2::from_angle(rng.range(0.0, TAU)) * 40.0);
        let (origin, travel) =
            (start.with_y(hill_height(start.x, start.z) + 1.7), Vec3::new(heading.x, rng.range(-4.0, 1.0), heading.y));
        Cast { shape: Some(Shape::sphere(0.25)), origin, travel }
    };
    rows(settings, Sheet::hills().shape(), (0..1000).map(cast).collect())
}

fn rows(settings: Settings, ground: Shape, casts: Vec<Cast>) -> Vec<Row> {
    engines::on_each(move |new| {
        let (mut engine, mut watch) = (new(Setup::new(settings)), Stopwatch::default());
        engine.add_body(&BodyDef::fixed(ground.clone()));
        engine.step();
        let distance = |Cast { shape, origin, travel }: &Cast| {
            let share = match shape {
                Some(shape) => engine.cast_shape(shape, *origin, *travel),
                None => engine.cast_ray(*origin, *travel),
            };
            share.map(|share| f64::from(share * travel.length()))
        };
        let mut distances = Vec::with_capacity(casts.len());
        for _ in 0..settings.length(10, 3) {
            distances.clear();
            watch.time(|| distances.extend(casts.iter().filter_map(distance)));
        }
        let hits = distances.len() as f64;
        Ok(watch.finish().with("hits", hits).with("mean_distance_mm", 1e3 * distances.iter().sum::<f64>() / hits))
    })
}
