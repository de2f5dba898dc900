//! Rigs, crowds, skin zones and jelly: one 60 Hz frame of each.

use criterion::{Criterion, criterion_group, criterion_main};
use kke::jiggle::*;
use std::f32::consts::TAU;
use std::hint::black_box;

const FRAME: f32 = 1.0 / 60.0;

/// Hips with `strands` chains of four bones around them, and their roots.
fn skirted(strands: usize) -> Result<(Skeleton, Vec<usize>)> {
    let mut skeleton = Skeleton::new([("hips", None, BoneTransform::at(Vec3::Y))])?;
    let mut roots = Vec::new();
    for strand in 0..strands {
        let outwards = Quat::from_rotation_y(TAU * strand as f32 / strands as f32) * Vec3::Z;
        let root = skeleton.add_bone("strand", 0, BoneTransform::at(outwards * 0.15))?;
        for parent in root..root + 3 {
            skeleton.add_bone("strand", parent, BoneTransform::at(outwards * 0.03 - Vec3::Y * 0.12))?;
        }
        roots.push(root);
    }
    Ok((skeleton, roots))
}

fn chains(roots: &[usize]) -> RigDef {
    roots.iter().map(|&root| ChainDef::new(root)).fold(RigDef::new().with_size(1.8), RigDef::with_chain)
}

/// `count` characters that hop on the spot, or stand.
fn bench_crowd(
    criterion: &mut Criterion,
    name: &str,
    skeleton: &Skeleton,
    def: &RigDef,
    count: usize,
    hop: f32,
) -> Result<()> {
    let (mut crowd, animated) = (Crowd::new(skeleton, def, count)?, skeleton.rest().repeat(count));
    let (mut jiggled, mut placements, mut frame) = (animated.clone(), vec![Placement::default(); count], 0);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            frame = (frame + 1) % 20;
            placements.fill(Placement::new(Vec3::new(0.5, 1.0, 0.0) * hop * (TAU * frame as f32 / 20.0).sin()));
            crowd.update(&animated, &mut jiggled, &placements, &Surroundings::new(), FRAME)
        });
    });
    Ok(())
}

fn rigs(criterion: &mut Criterion) -> Result<()> {
    let (skeleton, roots) = skirted(2)?;
    bench_crowd(criterion, "jiggle/one character", &skeleton, &chains(&roots), 1, 0.04)?;
    bench_crowd(criterion, "jiggle/1000 characters", &skeleton, &chains(&roots), 1000, 0.04)?;
    bench_crowd(criterion, "jiggle/1000 characters asleep", &skeleton, &chains(&roots), 1000, 0.0)?;

    let (skeleton, roots) = skirted(12)?;
    let [left, right] = [0.1, -0.1].map(|x| Collider::capsule([x, 0.9, 0.0], [x, 0.4, 0.0], 0.08).on_bone(0));
    let skirt = chains(&roots).with_ring(&roots).with_collider(left).with_collider(right);
    bench_crowd(criterion, "jiggle/8 skirts", &skeleton, &skirt, 8, 0.04)?;

    let mut zone = ZoneOffset::default();
    (zone.radius, zone.offset) = (0.12, Vec3::splat(1e-9));
    let mut skin: Vec<Vec3> = (0..10_000).map(|vertex| Vec3::Y * vertex as f32 * 1.8e-4).collect();
    criterion.bench_function("jiggle/3 zones on 10000 vertices", |bencher| {
        bencher.iter(|| apply_zones(black_box([zone; 3]), &mut skin));
    });
    Ok(())
}

fn jellies(criterion: &mut Criterion) -> Result<()> {
    let mut world = JellyWorld::default();
    world.set_settings(JellySettings::new().with_sleep(false))?;
    let jelly = world.add_jelly(&JellyDef::new([0.7, 0.4, 0.7]).with_cells([7, 4, 7]))?;
    criterion.bench_function("jelly/alone", |bencher| bencher.iter(|| world.step(FRAME)));

    for ball in 0..9 {
        world.add_ball(Ball::new([0.15 * (ball % 3 - 1) as f32, 0.5, 0.15 * (ball / 3 - 1) as f32], 0.06, 0.1)?);
    }
    criterion.bench_function("jelly/under 9 balls", |bencher| bencher.iter(|| world.step(FRAME)));

    let jelly = world.jelly(jelly)?;
    let mut mesh = JellyMesh::rounded(jelly, 0.05, 2)?;
    criterion.bench_function("jelly/surface", |bencher| bencher.iter(|| mesh.update(jelly, 0.5)));
    Ok(())
}

fn all(criterion: &mut Criterion) {
    rigs(criterion).and_then(|()| jellies(criterion)).expect("the scenes are valid");
}

criterion_group!(benches, all);
criterion_main!(benches);
