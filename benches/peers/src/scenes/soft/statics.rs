//! The converged answer: linear statics in f64 by plain conjugate gradients, sharing no code with either engine.

use kke_core::TetMesh;
use kke_core::glam::{DMat3, DVec3};

use super::engines::{POISSON, lumped_masses};

/// The mean drop of the vertices under gravity, in metres, when those that are `held` do not move.
pub fn mean_sag(mesh: &TetMesh, young: f32, held: &[bool]) -> f64 {
    let weight = |(mass, &held): (f32, &bool)| if held { DVec3::ZERO } else { DVec3::NEG_Y * 9.81 * f64::from(mass) };
    let mut residual: Vec<DVec3> = lumped_masses(mesh).into_iter().zip(held).map(weight).collect();
    let (mut displacement, mut direction) = (vec![DVec3::ZERO; held.len()], residual.clone());
    let dot = |a: &[DVec3], b: &[DVec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f64>();
    let (first, mut size) = (dot(&residual, &residual), dot(&residual, &residual));
    while size > 1e-10 * first {
        let mut forces = stiffness_times(mesh, f64::from(young), &direction);
        forces.iter_mut().zip(held).filter(|(_, held)| **held).for_each(|(force, _)| *force = DVec3::ZERO);
        let stride = size / dot(&direction, &forces);
        for vertex in 0..held.len() {
            displacement[vertex] += direction[vertex] * stride;
            residual[vertex] -= forces[vertex] * stride;
        }
        let last = std::mem::replace(&mut size, dot(&residual, &residual));
        direction
            .iter_mut()
            .zip(&residual)
            .for_each(|(direction, &residual)| *direction = residual + *direction * (size / last));
    }
    -displacement.iter().map(|moved| moved.y).sum::<f64>() / held.len() as f64
}

fn stiffness_times(mesh: &TetMesh, young: f64, displacement: &[DVec3]) -> Vec<DVec3> {
    let poisson = f64::from(POISSON);
    let (mu, lambda) = (young / (2.0 + 2.0 * poisson), young * poisson / ((1.0 + poisson) * (1.0 - 2.0 * poisson)));
    let edges = |[origin, a, b, c]: [DVec3; 4]| DMat3::from_cols(a - origin, b - origin, c - origin);
    let mut forces = vec![DVec3::ZERO; displacement.len()];
    for tet in mesh.tets().iter().map(|tet| tet.map(|vertex| vertex as usize)) {
        let rest = edges(tet.map(|vertex| mesh.positions()[vertex].as_dvec3()));
        let gradient = edges(tet.map(|vertex| displacement[vertex])) * rest.inverse();
        let swelling = gradient.x_axis.x + gradient.y_axis.y + gradient.z_axis.z;
        let stress = (gradient + gradient.transpose()) * mu + DMat3::IDENTITY * (lambda * swelling);
        let on_corners = stress * rest.inverse().transpose() * (rest.determinant() / 6.0);
        for corner in 0..3 {
            forces[tet[corner + 1]] += on_corners.col(corner);
            forces[tet[0]] -= on_corners.col(corner);
        }
    }
    forces
}
