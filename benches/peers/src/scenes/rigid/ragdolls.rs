//! All engines get the same capsules and joints. Swing limits are round cones, the only kind that the peers have.

use super::engines::{self, Engine, Joint, Setup, Turning};
use crate::harness::{Row, Settings};
use kke_core::{BodyDef, Quat, RagdollDef, RagdollFit, RagdollLimit, Rng, Skeleton, Transform, Vec3};

const RAGDOLLS: usize = 100;

pub fn rows(settings: Settings) -> Vec<Row> {
    let def = humanoid();
    engines::on_each_and_matched(move |new| {
        let (mut engine, mut rng, mut joints) = (new(Setup::new(settings)), Rng::new(1), Vec::new());
        engine.add_ground();
        // Four to a layer, lying flat, each turned its own way.
        for (heap, index) in (0..settings.size * RAGDOLLS).map(|at| (at / RAGDOLLS, at % RAGDOLLS)) {
            let middle =
                Vec3::new((index % 2) as f32 * 1.9, 0.5 + (index / 4) as f32 * 0.35, (index / 2 % 2) as f32 * 1.9);
            let rotation = Quat::from_rotation_y(rng.range(0.0, 6.3)) * Quat::from_rotation_x(rng.range(1.5, 1.65));
            add_ragdoll(
                &mut *engine,
                &def,
                Transform::new(middle + Vec3::X * 9.0 * heap as f32, rotation) * Transform::at(Vec3::NEG_Y * 0.9),
                &mut joints,
            );
        }
        let run = engine.run_awake(settings.length(300, 150), settings.size * RAGDOLLS * def.parts.len())?;
        let mean_speed = engine.speeds().sum::<f32>() / engine.body_count() as f32;
        Ok(run.with("widest_joint_mm", engine.widest_gap_mm(&joints)).with("mean_speed_mm_s", 1e3 * mean_speed))
    })
}

pub fn humanoid() -> RagdollDef {
    RagdollDef::fit(&Skeleton::mannequin(), &RagdollFit::new()).expect("the mannequin is a humanoid")
}

pub fn add_ragdoll(engine: &mut dyn Engine, def: &RagdollDef, place: Transform, joints: &mut Vec<Joint>) {
    let first = engine.body_count();
    for (index, part) in def.parts.iter().enumerate() {
        let material = def.material.with_density(part.mass / part.shape().mass_properties(1.0).mass);
        let body = BodyDef::new(part.shape()).with_material(material).with_rolling_resistance(0.0);
        engine.add_body(&body.with_transform(place * part.rest));
        let Some(joint) = part.joint else { continue };
        let turning = match joint.limit {
            RagdollLimit::Ball { swing, twist } => {
                Turning::Cone { twist, swing: swing.iter().map(|[low, high]| high - low).sum::<f32>() / 4.0 }
            }
            RagdollLimit::Hinge(range) => Turning::Hinge(range),
            _ => continue,
        };
        let parts = [joint.parent, index];
        let frames = parts.map(|part| def.parts[part].rest.local_transform(&joint.frame));
        let joint = Joint { bodies: parts.map(|part| first + part), frames, turning };
        engine.add_joint(&joint);
        joints.push(joint);
    }
}
