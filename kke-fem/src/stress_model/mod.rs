//! What a load does inside a body that is simulated as rigid.

mod impact;
mod load;

pub use impact::{Dent, Impact};
pub use load::{Load, PointForce, smooth_patch};

use crate::factor::Factor;
use crate::field::Field;
use crate::solid::{Kind, Solid, Strain};
use crate::{SolidDef, Stress};
use kke_core::simd::LANES;
use kke_core::{Aabb, MassProperties, Result, SimdLevel, TetMesh, Vec3, dispatch};

/// The factored stiffness of a solid, which answers for slow loads and for impacts. All is in the mesh's frame.
///
/// A solid without pins is free: it accelerates as its loads dictate, and the stress is what remains.
///
/// ```
/// use kke_core::{Material, TetMesh};
/// use kke_fem::{Load, PointForce, SolidDef, StressModel};
///
/// // A plank on two supports, with 4.3 kN in the middle.
/// let plank = StressModel::new(SolidDef::new(TetMesh::cuboid([0.5, 0.01, 0.1], [20, 1, 4])?, Material::WOOD))?;
/// let forces = [(-0.5, 2150.0), (0.0, -4300.0), (0.5, 2150.0)].map(|(x, up)| PointForce::new([x, 0.0, 0.0], [0.0, up, 0.0]));
/// let response = plank.load(&Load::new(&forces))?;
/// assert!((response.peak_tension() / 80e6 - 1.0).abs() < 0.15);
/// # Ok::<(), kke_core::Error>(())
/// ```
#[derive(Debug)]
pub struct StressModel {
    solid: Solid,
    factor: Factor,
}

/// How a solid answers a load.
#[derive(Clone, Debug)]
pub struct Response {
    stresses: Vec<Stress>,
    peak_tet: usize,
    peak_point: Vec3,
    peak_tension: f32,
    peak_von_mises: f32,
    deflection: f32,
    force: f32,
}

impl Response {
    /// The stress in the material of each tet. Where it varies, that of the corner in most tension.
    pub fn stresses(&self) -> &[Stress] {
        &self.stresses
    }

    /// The largest principal stress anywhere, in Pa. In a thin wall under an impact it can be above that of any tet.
    pub fn peak_tension(&self) -> f32 {
        self.peak_tension
    }

    /// Where that is, in metres.
    pub fn peak_point(&self) -> Vec3 {
        self.peak_point
    }

    /// In which tet that is.
    pub fn peak_tet(&self) -> usize {
        self.peak_tet
    }

    /// The largest von Mises stress anywhere, in Pa.
    pub fn peak_von_mises(&self) -> f32 {
        self.peak_von_mises
    }

    /// How far any point moves, apart from rigid motion, in metres.
    pub fn deflection(&self) -> f32 {
        self.deflection
    }

    /// The peak force of an impact, or the largest of a load's point forces, in N.
    pub fn force(&self) -> f32 {
        self.force
    }
}

impl StressModel {
    /// Factors the stiffness.
    pub fn new(def: SolidDef) -> Result<Self> {
        let solid = Solid::new(def, Kind::QuadraticTet)?;
        // A trace of inertia makes loose parts and free bodies solvable. It stands for a vibration far
        // slower than the slowest that a beam as long as the solid, and one element thin, could have.
        let length = Aabb::of_points(solid.def.mesh.positions().iter().copied()).size().length();
        let sound_squared = solid.def.materials.iter().map(|m| m.young / m.density).fold(f32::MAX, f32::min);
        let slenderness = f64::from(solid.finest / (length * length));
        let factor = solid.factor(SimdLevel::Widest, 4e-3 * f64::from(sound_squared) * slenderness * slenderness, 1.0);
        Ok(Self { solid, factor })
    }

    /// The rest shape.
    pub fn mesh(&self) -> &TetMesh {
        &self.solid.def.mesh
    }

    /// Of the mesh, with each tet as full as it was said to be.
    pub fn mass_properties(&self) -> MassProperties {
        self.solid.mass
    }

    /// The stress under a load that lasts longer than the solid's vibrations.
    pub fn load(&self, load: &Load) -> Result<Response> {
        load.validate()?;
        let (solid, mut field) = (&self.solid, Field::zeros(self.solid.panels()));
        for node in 0..(solid.free_panels() * LANES) as u32 {
            let centripetal = load.spin.cross(load.spin.cross(solid.rest.at(node)));
            field.set(node, (load.gravity - centripetal) * solid.node_mass(node));
        }
        for &PointForce { point, force } in load.forces {
            self.weights(point).for_each(|(node, weight)| field.add_at(node, force * weight));
        }
        self.solve(&mut field);
        let force = load.forces.iter().map(|point| point.force.length()).fold(0.0, f32::max);
        Ok(Response { force, ..self.response(&field, 1.0) })
    }

    /// The nodes around the material nearest to `point`, with their weights there.
    fn weights(&self, point: Vec3) -> impl Iterator<Item = (u32, f32)> {
        let (tet, nearest) = self.solid.locate(point - self.solid.mass.center);
        self.solid.weights(tet / self.solid.kind.tets(), nearest)
    }

    fn sample(&self, field: &Field, point: Vec3) -> Vec3 {
        self.weights(point).map(|(node, weight)| field.at(node) * weight).sum()
    }

    /// Replaces forces with displacements.
    fn solve(&self, field: &mut Field) {
        let level = SimdLevel::Widest;
        dispatch!(level, simd => self.solid.respond(simd, level, &self.factor, field, &mut Field::default()));
    }

    fn strains(&self, displacement: &Field) -> impl Iterator<Item = (usize, Strain)> {
        (0..self.solid.elements()).map(move |element| (element, self.solid.strain(element, displacement, None)))
    }

    /// For `scale` times the displacement.
    fn response(&self, displacement: &Field, scale: f32) -> Response {
        let mut response = Response {
            stresses: Vec::with_capacity(self.mesh().tets().len()),
            peak_tet: 0,
            peak_point: self.solid.mass.center,
            peak_tension: 0.0,
            peak_von_mises: 0.0,
            deflection: dispatch!(SimdLevel::Widest, simd => displacement.longest(simd)) * scale,
            force: scale,
        };
        for (element, strain) in self.strains(displacement) {
            let corners = self.solid.corner_stress(element, &strain);
            response.peak_von_mises =
                corners.iter().map(|at| at.von_mises() * scale).fold(response.peak_von_mises, f32::max);
            for (stress, tension, point) in self.solid.tet_stress(element, corners) {
                if tension * scale > response.peak_tension {
                    (response.peak_tension, response.peak_tet) = (tension * scale, response.stresses.len());
                    response.peak_point = point + self.solid.mass.center;
                }
                response.stresses.push(stress.scaled(scale));
            }
        }
        response
    }
}
