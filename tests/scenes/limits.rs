//! Input past each stated limit. Most lists here are endless, so only a refusal from their length can end the test.

use kke::core::{Error, TetMesh, limits};
use kke::fracture::{BakeError, MAX_CELL_BUDGET, MAX_CHUNKS};
use kke::jiggle::{BoneTransform, Crowd, Jelly, JellyDef, RigDef, Skeleton};
use kke::prelude::*;
use std::iter::repeat;

#[track_caller]
fn limit_of<T>(result: Result<T, Error>) -> usize {
    match result.err() {
        Some(Error::LimitExceeded { limit, .. }) => limit,
        other => panic!("{other:?} names no limit"),
    }
}

#[test]
fn too_many_of_anything_is_refused_with_its_limit() {
    assert_eq!(limit_of(TriMesh::new(repeat(Vec3::ZERO), [[0; 3]])), limits::VERTICES);
    assert_eq!(limit_of(TriMesh::new(Vec3::AXES, repeat([0, 1, 2]))), limits::TRIANGLES);
    assert_eq!(limit_of(TetMesh::new([Vec3::ZERO; 4], repeat([0, 1, 2, 3]))), limits::TETS);
    assert_eq!(limit_of(Shape::compound(repeat((Transform::IDENTITY, Shape::sphere(1.0))))), limits::PARTS);
    assert_eq!(limit_of(Shape::hull(repeat(Vec3::ZERO))), limits::VERTICES);
    assert_eq!(limit_of(Skeleton::new(repeat(("bone", None, BoneTransform::default())))), limits::BONES);
    assert_eq!(limit_of(Crowd::new(&Skeleton::mannequin(), &RigDef::new(), usize::MAX)), 1_000_000);
    assert_eq!(limit_of(Jelly::new(&JellyDef::new([1.0; 3]).with_cells([1000; 3]))), 1_000_000);
}

#[test]
fn too_far_and_too_long_are_refused() {
    let far = Vec3::X * 2.0 * limits::COORDINATE;
    assert!(matches!(TriMesh::new([far, Vec3::Y, Vec3::Z], [[0, 1, 2]]), Err(Error::OutOfRange { .. })));
    let body = BodyDef::new(Shape::sphere(1.0)).with_transform(far);
    assert!(matches!(World::new().add_body(&body), Err(Error::OutOfRange { .. })));
    assert!(matches!(World::new().step(2.0 * limits::TIME_STEP), Err(Error::OutOfRange { .. })));
}

#[test]
fn a_bake_keeps_to_its_limits() {
    let mesh = TriMesh::cuboid([0.5; 3]).unwrap();
    let too_fine = bake(&mesh, &BakeOptions::new(Kind::Stone).with_cell_budget(MAX_CELL_BUDGET + 1));
    assert!(matches!(too_fine, Err(BakeError::Input(_))), "{too_fine:?}");
    let finest = bake(&mesh, &BakeOptions::new(Kind::Stone).with_chunk_scale(0.02)).unwrap();
    assert!((1000..=MAX_CHUNKS as usize).contains(&finest.chunks().len()));
}
