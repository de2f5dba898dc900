//! Cubes in a kinematic drum with four paddles. The sizes are those of the washer in Box3D's `shared/benchmarks.c`.

use super::engines::{self, Setup};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Motion, Shape, Transform, Vec2, Vec3, Velocity};

pub fn rows_8000(settings: Settings) -> Vec<Row> {
    rows(settings, 20, settings.length(240, 130))
}

/// In a drum of half the size.
pub fn rows_1000(settings: Settings) -> Vec<Row> {
    rows(settings, 10, settings.length(600, 300))
}

/// The cubes start as a lattice with `side` along each edge.
fn rows(settings: Settings, side: usize, steps: usize) -> Vec<Row> {
    let (scale, cubes) = (side as f32 / 20.0, side.pow(3));
    let spin = Velocity::new(Vec3::ZERO, Vec3::Z * 25_f32.to_radians());
    let drum = BodyDef::new(drum(scale)).with_motion(Motion::Kinematic).with_velocity(spin);
    engines::on_each_and_matched(move |new| {
        let mut engine = new(Setup::new(settings));
        // The drum is open at both ends, and what spills lands on the ground.
        engine.add_ground();
        let axle = Vec3::Y * 21.0 * scale;
        engine.add_body(&drum.clone().with_transform(axle));
        for at in 0..cubes {
            let cell = Vec3::from([at / side / side, at / side % side, at % side].map(|index| index as f32));
            engine.add_body(&BodyDef::new(Shape::cuboid([0.2; 3])).with_transform(axle + 0.8 * cell - 8.0 * scale));
        }
        let run = engine.run(steps)?;
        let places = || engine.positions().skip(2).map(|position| (position - axle) / scale);
        let in_the_wall = places().filter(|at| at.z.abs() < 9.5 && (16.0..18.0).contains(&at.truncate().length()));
        let run = run.with("in_the_wall", in_the_wall.count() as f64);
        let inside = Vec::from_iter(places().filter(|at| at.z.abs() < 10.0 && at.truncate().length() < 16.0));
        let height = inside.iter().map(|at| at.y * scale + axle.y).sum::<f32>() / inside.len() as f32;
        Ok(run.with("spilled", (cubes - inside.len()) as f64).with("mean_height_m", height))
    })
}

/// 36 staves that overlap by a degree, and a paddle on every ninth.
fn drum(scale: f32) -> Shape {
    let block = |degrees: [f32; 2], radii: [f32; 2]| {
        let section = degrees.map(|angle| radii.map(|radius| Vec2::from_angle(angle.to_radians()) * radius));
        let corners = section.as_flattened().iter().flat_map(|at| [-10.0, 10.0].map(|z| at.extend(z) * scale));
        (Transform::IDENTITY, Shape::hull(corners).expect("a block has a volume"))
    };
    let starts = || (0..36).map(|stave| 10.0 * stave as f32);
    let staves = starts().map(|start| block([start - 1.0, start + 11.0], [16.0, 18.0]));
    let paddles = starts().step_by(9).map(|start| block([start, start + 10.0], [14.0, 16.0]));
    Shape::compound(staves.chain(paddles)).expect("convex parts")
}
