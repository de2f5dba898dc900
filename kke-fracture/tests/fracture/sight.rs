//! What a player would see, found by casting rays at every triangle.

use kke_core::geometry::raycast_triangle;
use kke_core::{Aabb, Rng, TriMesh, Vec3};
use kke_fracture::Breakable;

/// The distance to the nearest front face, and to the nearest back face.
pub fn first_faces(mesh: &TriMesh, from: Vec3, along: Vec3) -> [f32; 2] {
    mesh.corners().fold([f32::INFINITY; 2], |mut nearest, corners @ [a, b, c]| {
        let side = &mut nearest[usize::from((b - a).cross(c - a).dot(along) > 0.0)];
        *side = side.min(raycast_triangle(corners, from, along, f32::MAX).unwrap_or(f32::INFINITY));
        nearest
    })
}

/// The distance to the nearest front face of any chunk.
pub fn depth(prop: &Breakable, from: Vec3, along: Vec3) -> f32 {
    prop.chunks().iter().map(|chunk| first_faces(chunk.mesh(), from, along)[0]).fold(f32::INFINITY, f32::min)
}

fn rays(bounds: Aabb, count: usize) -> impl Iterator<Item = (Vec3, Vec3)> {
    let mut rng = Rng::new(7);
    (0..count).map(move |_| {
        let (target, along) = (bounds.center() + rng.in_cube() * bounds.size() / 2.0, rng.direction());
        (target - along * bounds.size().length(), along)
    })
}

/// The share of views of loose chunks that meet a back face first.
pub fn see_through(prop: &Breakable) -> f32 {
    let views = prop
        .chunks()
        .iter()
        .flat_map(|chunk| rays(chunk.bounds(), 40).map(|(from, along)| first_faces(chunk.mesh(), from, along)));
    let holes: Vec<bool> =
        views.filter(|[_, back]| back.is_finite()).map(|[front, back]| back < front - 1e-4).collect();
    holes.iter().filter(|&&hole| hole).count() as f32 / holes.len() as f32
}

/// The share of views of the front of `model` in which the assembled chunks are over `tolerance` metres off.
pub fn changed(prop: &Breakable, model: &TriMesh, tolerance: f32) -> f32 {
    let views = rays(model.bounds(), 300).filter_map(|(from, along)| {
        let [front, back] = first_faces(model, from, along);
        (front < back).then(|| (depth(prop, from, along) - front).abs() > tolerance)
    });
    let views: Vec<bool> = views.collect();
    views.iter().filter(|&&view| view).count() as f32 / views.len() as f32
}
