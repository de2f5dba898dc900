//! A net of balls that hangs from its top row. The sizes are those of the joint grid in Box3D's `shared/benchmarks.c`.

use super::engines::{self, Joint, Setup, Turning};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Groups, Motion, Shape, Transform, Vec3};

const SIDE: usize = 100;

pub fn rows(settings: Settings) -> Vec<Row> {
    engines::on_each(move |new| {
        let (mut engine, mut joints) = (new(Setup::new(settings)), Vec::new());
        let ball = BodyDef::new(Shape::sphere(0.4)).with_groups(Groups { member: 2, accepts: 1 });
        for (column, row) in (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)) {
            let motion = if row == 0 { Motion::Static } else { Motion::Dynamic };
            let position = Vec3::new(column as f32, -(row as f32), 0.0);
            let body = engine.add_body(&ball.clone().with_motion(motion).with_transform(position));
            for (has_neighbour, back, way) in [(row > 0, 1, Vec3::NEG_Y), (column > 0, SIDE, Vec3::X)] {
                let frames = [0.5, -0.5].map(|side| Transform::at(way * side));
                joints.extend(has_neighbour.then(|| Joint {
                    bodies: [body - back, body],
                    frames,
                    turning: Turning::Free,
                }));
            }
        }
        // A joint between two of the fixed balls would do nothing.
        joints.retain(|joint| joint.bodies[1] % SIDE != 0);
        joints.iter().for_each(|joint| engine.add_joint(joint));
        let run = engine.run_awake(settings.length(100, 40), SIDE * (SIDE - 1))?;
        Ok(run.with("widest_joint_mm", engine.widest_gap_mm(&joints)))
    })
}
