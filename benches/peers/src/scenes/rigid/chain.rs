//! Light chains that each swing a heavy ball.

use super::engines::{self, Engine, Joint, Setup, Turning};
use crate::harness::{Row, Settings, Stopwatch};
use kke_core::{BodyDef, Quat, Shape, Transform, Vec3};

const CHAINS: usize = 20;
const LINKS: usize = 30;
/// In metres and kg.
const LINK: (f32, f32) = (0.2, 1.0);
const BALL_MASS: f32 = 1000.0 * LINK.1;

pub fn rows_hinged(settings: Settings) -> Vec<Row> {
    rows(settings, Turning::Hinge([-3.0, 3.0]))
}

pub fn rows_free(settings: Settings) -> Vec<Row> {
    rows(settings, Turning::Free)
}

fn rows(settings: Settings, turning: Turning) -> Vec<Row> {
    engines::on_each(move |new| {
        let (mut engine, mut joints) = (new(Setup::new(settings)), Vec::new());
        (0..settings.size * CHAINS)
            .for_each(|index| add_chain(&mut *engine, Vec3::X * 2.0 * index as f32, turning, &mut joints));
        let (mut watch, mut worst) = (Stopwatch::default(), 0.0f32);
        for _ in 0..settings.length(300, 150) {
            watch.time(|| engine.step());
            let gaps = |chain: &[Joint]| chain.iter().map(|joint| engine.gap(joint)).sum();
            worst = joints.chunks(LINKS + 1).map(gaps).fold(worst, f32::max);
        }
        engine.ensure_sound()?;
        Ok(watch.finish().with("worst_stretch_percent", 100.0 * worst / (LINKS as f32 * LINK.0)))
    })
}

/// It hangs from `hook`, straight and 45° out.
fn add_chain(engine: &mut dyn Engine, hook: Vec3, turning: Turning, joints: &mut Vec<Joint>) {
    let place = Transform::new(hook, Quat::from_rotation_x(std::f32::consts::FRAC_PI_4));
    let with_mass = |shape: Shape, mass: f32| {
        let def = BodyDef::new(shape.clone()).with_rolling_resistance(0.0);
        let material = def.material.with_density(mass / shape.mass_properties(1.0).mass);
        def.with_material(material)
    };
    let at = |number: usize| place * Transform::at(Vec3::NEG_Y * LINK.0 * (number as f32 - 0.5));
    let mut above = engine.add_body(&BodyDef::fixed(Shape::sphere(0.02)).with_transform(at(0)));
    for number in 1..=LINKS + 1 {
        let link = with_mass(Shape::capsule(0.35 * LINK.0, 0.02), LINK.1);
        let def = if number > LINKS { with_mass(Shape::sphere(0.25), BALL_MASS) } else { link };
        let body = engine.add_body(&def.with_transform(at(number)));
        let frames = [-0.5, 0.5].map(|side| Transform::at(Vec3::Y * side * LINK.0));
        let joint = Joint { bodies: [above, body], frames, turning };
        engine.add_joint(&joint);
        joints.push(joint);
        above = body;
    }
}
