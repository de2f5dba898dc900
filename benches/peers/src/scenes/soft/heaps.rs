//! Many boxes dropped on the ground: apart, and into a pile.

use std::rc::Rc;

use kke_core::geometry::nearest_on_triangle;
use kke_core::{Aabb, PhysicsWorld as _, Quat, TetMesh, Transform, Vec3};
use kke_fem::{Element, SoftAsset, SoftSettings, SolidDef};

use super::engines::{self, Judge, Positions, Setup};
use crate::harness::{Row, STEP, Settings, Stopwatch, ensure};

pub fn props(settings: Settings) -> Vec<Row> {
    let mesh = TetMesh::cuboid([0.25, 0.2, 0.2], [5, 4, 4]).expect("the box is a valid mesh");
    let tilt = Quat::from_rotation_z(20_f32.to_radians());
    let lowest = mesh.positions().iter().map(|&point| (tilt * point).y).fold(0.0, f32::min);
    let places = (0..32 * settings.size)
        .map(|at| Transform::new([2.0 * (at % 8) as f32, 0.5 - lowest, 2.0 * (at / 8) as f32], tilt))
        .collect();
    let setup = Setup { mesh, young: 1e6, pins: Vec::new(), places, ground: true, steps: settings.length(300, 60) };
    engines::rows(settings, &setup, &judge(&setup.mesh))
}

pub fn pile(settings: Settings) -> Vec<Row> {
    let mesh = TetMesh::cuboid([0.15; 3], [3; 3]).expect("the box is a valid mesh");
    let place = |number: usize| {
        let (pile, at) = (number / 64, number % 64);
        let (shift, cell) =
            (0.07 * (at / 16 % 2) as f32, Vec3::new((at % 4) as f32, (at / 16) as f32, (at / 4 % 4) as f32));
        Transform::at(cell * 0.35 + Vec3::new(shift + 3.0 * pile as f32, 0.2, shift))
    };
    let setup = Setup {
        mesh,
        young: 1e7,
        pins: Vec::new(),
        places: (0..64 * settings.size).map(place).collect(),
        ground: true,
        steps: settings.length(300, 40),
    };
    let mut rows = engines::rows(settings, &setup, &judge(&setup.mesh));
    rows.insert(1, Row::new("kke-asleep", move || asleep(&setup)));
    rows
}

/// Times the pile once it sleeps.
fn asleep(setup: &Setup) -> crate::harness::Run {
    let mut world = engines::kke_world(setup, Element::Linear, SoftSettings::default())?;
    let mut steps = 0;
    while world.awake_bodies().len() > 0 {
        world.step(STEP)?;
        steps += 1;
        ensure(steps < 1200, "the pile did not sleep")?;
    }
    let mut watch = Stopwatch::default();
    (0..setup.steps).try_for_each(|_| watch.time(|| world.step(STEP)))?;
    Ok(watch.finish().with("asleep_at_step", steps))
}

fn judge(mesh: &TetMesh) -> Judge {
    let asset =
        SoftAsset::new(SolidDef::new(mesh.clone(), kke_core::Material::WOOD)).expect("the box is a valid solid");
    Rc::new(move |time, ends| {
        let top = ends.iter().flatten().map(|point| point.y).fold(0.0, f32::max);
        time.with("sunk_mm", 1e3 * deepest(ends, asset.exterior_faces())).with("top_m", top)
    })
}

/// How far any vertex is under the ground or inside another box, all of which are convex or nearly so.
fn deepest(bodies: &Positions, faces: &[[u32; 3]]) -> f32 {
    let mut deepest = bodies.iter().flatten().map(|point| -point.y).fold(0.0, f32::max);
    for (index, body) in bodies.iter().enumerate() {
        let (bounds, triangles) =
            (Aabb::of_points(body.iter().copied()), || faces.iter().map(|face| face.map(|at| body[at as usize])));
        let others = bodies.iter().enumerate().filter(|(other, _)| *other != index).flat_map(|(_, points)| points);
        for &point in others.filter(|&&point| bounds.nearest(point) == point) {
            let offsets = triangles()
                .map(|[a, b, c]| (point - nearest_on_triangle(point, [a, b, c]), (b - a).cross(c - a).normalize()));
            let nearest = offsets.min_by(|a, b| a.0.length().total_cmp(&b.0.length()));
            deepest = deepest.max(nearest.map_or(0.0, |(offset, normal)| -offset.dot(normal)));
        }
    }
    deepest
}
