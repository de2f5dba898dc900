//! Metal keeps its dents and bends.

use crate::invariants::is_closed;
use crate::shapes::*;
use crate::sight::first_faces;
use kke_core::Vec3;
use kke_core::geometry::raycast;
use kke_fracture::{Kind, Refine};

#[test]
fn mesh_normals_and_collider_follow_a_dent() {
    let center = Vec3::new(0.1, 0.15, 0.5);
    let bowl = |point: Vec3| Vec3::NEG_Z * 0.08 * (1.0 - point.distance_squared(center) / 0.04).max(0.0).powi(2);
    let dented =
        baked(&cube(), Kind::Metal).chunks()[0].deformed(&Refine::new(center, Vec3::NEG_Z, 0.2, 0.04), &bowl).unwrap();
    assert!(is_closed(dented.mesh()) && dented.mesh().triangles().len() < 1500);
    let above = center + Vec3::new(1e-3, 2e-3, 1.0);
    assert!((first_faces(dented.mesh(), above, Vec3::NEG_Z)[0] - 1.08).abs() < 0.004);
    assert!((raycast(&dented.collider().unwrap(), above, Vec3::NEG_Z, 9.0).unwrap().distance - 1.08).abs() < 0.004);
    assert!(dented.bounds().size().abs_diff_eq(Vec3::ONE, 1e-6));
    for (triangle, [a, b, c]) in dented.mesh().triangles().iter().zip(dented.mesh().corners()) {
        assert!(
            triangle
                .iter()
                .all(|&vertex| dented.mesh().normals()[vertex as usize].dot((b - a).cross(c - a).normalize()) > 0.95)
        );
    }
}

#[test]
fn a_bent_pole_is_followed_along_its_length() {
    let bend = |point: Vec3| Vec3::X * (0.06 * point.y * point.y);
    let pole = baked(&block([0.0, 2.0, 0.0], [0.1, 4.0, 0.1]), Kind::Metal);
    let bent = pole.chunks()[0].deformed(&Refine::new(Vec3::Y * 3.0, Vec3::X, 8.0, 0.33), &bend).unwrap();
    assert!(is_closed(bent.mesh()) && (bent.mass_properties().center.x - 0.32).abs() < 0.02);
    for height in [0.3, 1.1, 2.2, 3.7] {
        let (from, expected) = (Vec3::new(-1.05, height, 0.01), 1.0 + 0.06 * height * height);
        assert!((first_faces(bent.mesh(), from, Vec3::X)[0] - expected).abs() < 0.005);
        assert!((raycast(&bent.collider().unwrap(), from, Vec3::X, 9.0).unwrap().distance - expected).abs() < 0.02);
    }
}

#[test]
fn many_dents_stay_bounded_and_bad_ones_are_refused() {
    let (mut chunk, mut rng) = ((*baked(&cube(), Kind::Metal).chunks()[0]).clone(), kke_core::Rng::new(1));
    for _ in 0..30 {
        let center = (rng.in_cube() * 0.4).with_z(0.5);
        let bowl = |point: Vec3| Vec3::NEG_Z * (0.015 - 0.1 * point.distance(center)).max(0.0);
        chunk = chunk.deformed(&Refine::new(center, Vec3::NEG_Z, 0.15, 0.05), &bowl).unwrap();
    }
    assert!(is_closed(chunk.mesh()) && chunk.hulls().len() <= 40 && chunk.mesh().triangles().len() < 5000);
    let refine = Refine::new(Vec3::ZERO, Vec3::X, 9.0, 1e-9);
    assert!(chunk.deformed(&refine, &|_| Vec3::ZERO).unwrap().mesh().triangles().len() < 70_000);
    assert!(chunk.deformed(&refine, &|_| Vec3::NAN).is_err());
    assert!(chunk.deformed(&Refine::new(Vec3::ZERO, Vec3::X, 1.0, 0.0), &|_| Vec3::ZERO).is_err());
}
