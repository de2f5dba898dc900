use super::engines::{self, Setup};
use super::voronoi;
use crate::harness::{Row, Settings};
use kke_core::{Aabb, BodyDef, Rng, Shape, Vec3};

const PIECES: usize = 200;

pub fn rows(settings: Settings) -> Vec<Row> {
    let wall = Aabb::around(Vec3::ZERO, Vec3::new(1.0, 1.0, 0.15));
    let sites = voronoi::scatter(&mut Rng::new(1), PIECES, &wall);
    let piece = |&site: &Vec3| {
        let shape = Shape::hull(voronoi::cell(site, &sites, &wall).corners).expect("a cell has a volume");
        BodyDef::new(shape).with_transform(site)
    };
    let pieces: Vec<_> = sites.iter().map(piece).collect();
    engines::on_each(move |new| {
        let mut engine = new(Setup { gravity: Vec3::ZERO, ..Setup::new(settings) });
        for piece in &pieces {
            engine.add_body(piece);
        }
        let run = engine.run_awake(10, PIECES)?;
        Ok(run.with("fastest_mm_s", 1e3 * engine.speeds().fold(0.0, f32::max)))
    })
}
