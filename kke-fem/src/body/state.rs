//! What a body holds, and reading it.

use super::boundary::{BoundaryView, DeformedBoundary};
use super::contact_response::ContactResponse;
use super::def::SoftBodyDef;
use super::frame::FloatingFrame;
use super::limits::TOP_SPEED;
use crate::asset::{SoftAsset, StepFactor};
use crate::deformation::{Deformation, Integrator};
use crate::solid::strain;
use crate::stress::Stress;
use kke_core::{
    Aabb, Error, Groups, MassProperties, Mat3, Material, Result, SimdLevel, StateHash, Transform, Vec3, Velocity,
    dispatch, math,
};
use std::sync::Arc;

/// The state of one deformable body.
///
/// A [`SoftWorld`](crate::SoftWorld) owns these and finds their contacts, and a [`SoftSolver`](crate::SoftSolver) steps
/// them against contacts of your own. One that touches nothing can be stepped alone:
///
/// ```
/// use kke_core::{Material, TetMesh};
/// use kke_fem::{SoftAsset, SoftBody, SoftBodyDef, SolidDef};
///
/// let mesh = TetMesh::cuboid([0.5, 0.02, 0.05], [10, 1, 1])?;
/// let plank = SoftAsset::new(SolidDef::new(mesh, Material::WOOD).with_pins_where(|point| point.x < -0.49))?;
/// let mut body = SoftBody::new(&SoftBodyDef::new(&plank))?;
/// for _ in 0..60 {
///     body.step(1.0 / 60.0, [0.0, -9.81, 0.0])?;
/// }
/// assert!((body.deflection() - 0.00055).abs() < 0.00003);
/// # Ok::<(), kke_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SoftBody {
    pub(crate) asset: Arc<SoftAsset>,
    pub(crate) frame: FloatingFrame,
    pub(crate) deformation: Deformation,
    pub(crate) integrator: Integrator,
    pub(crate) response: ContactResponse,
    /// The step that `factor` was fetched for.
    pub(crate) dt: f32,
    pub(crate) factor: Option<Arc<StepFactor>>,
    /// Impulses on nodes, in world axes, that the frame has had and the deformation has not.
    pub(crate) impulses: Vec<(u32, Vec3)>,
    /// Forces on nodes for the next step, in world axes.
    pub(crate) forces: Vec<(u32, Vec3)>,
    /// Where pinned nodes are to be after the next step, in the world.
    pub(crate) pin_targets: Vec<(u32, Vec3)>,
    pub(crate) extent: Extent,
    pub(crate) deformed_boundary: DeformedBoundary,
    pub(crate) groups: Groups,
    pub(crate) self_collision: bool,
    pub(crate) breakable: bool,
    pub(crate) user_data: u64,
}

/// How far the nodes reach and how fast they move, inside the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub bounds: Aabb,
    pub radius: f32,
    pub deflection: f32,
    pub speed: f32,
    /// How far any moved in the last step.
    pub travel: f32,
}

impl SoftBody {
    /// A body in its rest shape.
    pub fn new(def: &SoftBodyDef) -> Result<Self> {
        def.validate()?;
        let (deformation, rotation) = (Deformation::new(&def.asset.solid), math::normalize(def.transform.rotation));
        let center = Transform::new(def.transform.position, rotation).point(def.asset.solid.mass.center);
        let mut frame = FloatingFrame {
            pose: Transform::new(center, rotation),
            velocity: Velocity::ZERO,
            angular_momentum: Vec3::ZERO,
            last_velocity: def.velocity,
        };
        frame.set_velocity(def.velocity, &deformation);
        let mut body = Self {
            asset: def.asset.clone(),
            frame,
            deformation,
            integrator: Integrator::default(),
            response: ContactResponse::default(),
            dt: 0.0,
            factor: None,
            impulses: Vec::new(),
            forces: Vec::new(),
            pin_targets: Vec::new(),
            extent: Extent { bounds: Aabb::EMPTY, radius: 0.0, deflection: 0.0, speed: 0.0, travel: 0.0 },
            deformed_boundary: DeformedBoundary::default(),
            groups: def.groups,
            self_collision: def.self_collision,
            breakable: def.breakable,
            user_data: def.user_data,
        };
        body.update_extent(SimdLevel::Widest);
        Ok(body)
    }

    /// Its mesh and materials.
    pub fn asset(&self) -> &Arc<SoftAsset> {
        &self.asset
    }

    /// The rigid placement of the mesh that fits the body best; for a pinned body, that of its pins.
    pub fn transform(&self) -> Transform {
        Transform::new(self.frame.pose.point(-self.asset.solid.mass.center), self.frame.pose.rotation)
    }

    /// The motion of its frame. For a free body this carries all of its momentum.
    pub fn velocity(&self) -> Velocity {
        self.frame.velocity
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        self.asset.solid.mass.mass
    }

    /// Of its present shape, in the frame of [`transform`](Self::transform).
    pub fn mass_properties(&self) -> MassProperties {
        MassProperties { inertia: self.deformation.inertia, ..self.asset.solid.mass }
    }

    /// A box around it, in world space, in metres.
    pub fn bounds(&self) -> Aabb {
        self.extent.bounds.transformed(&self.frame.pose)
    }

    /// How far any point is from where [`transform`](Self::transform) puts the rest shape, in metres.
    pub fn deflection(&self) -> f32 {
        self.extent.deflection
    }

    /// Whether it is in the tier for large deformation, which costs several times the linear one. A compact mesh of
    /// over about 4,000 vertices always is.
    pub fn is_corotational(&self) -> bool {
        self.deformation.is_corotational()
    }

    /// Whether any of its vertices is pinned.
    pub fn is_pinned(&self) -> bool {
        self.asset.solid.pinned
    }

    /// Whether any of it has deformed for good.
    pub fn has_yielded(&self) -> bool {
        !self.deformation.plastic.is_empty()
    }

    /// Whether no crack can part it: it is one element or one crack group, or its materials never crack.
    pub fn is_single_chunk(&self) -> bool {
        let (solid, def) = (&self.asset.solid, &self.asset.solid.def);
        let one_group =
            def.crack_groups.first().is_some_and(|first| def.crack_groups.iter().all(|group| group == first));
        solid.elements() == 1 || one_group || def.materials.iter().all(|material| material.strength.is_infinite())
    }

    /// The material of its first tet.
    pub fn material(&self) -> &Material {
        self.asset.solid.material(0)
    }

    /// What it collides with.
    pub fn groups(&self) -> Groups {
        self.groups
    }

    /// The game's number.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Where each vertex of the mesh is, in world space, in metres.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.asset.solid.node_of_vertex.iter().map(|&node| self.frame.pose.point(self.deformation.arms.at(node)))
    }

    /// How far each vertex is from its rest position, in the body's frame. Exact even where that is nanometres.
    pub fn displacements(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.asset.solid.node_of_vertex.iter().map(|&node| self.deformation.displacement.at(node))
    }

    /// The velocity of each vertex, in world axes, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.asset.solid.node_of_vertex.iter().map(|&node| {
            let (arm, own) = (self.deformation.arms.at(node), self.deformation.velocity.at(node));
            self.frame.velocity.at_offset(self.frame.pose.vector(arm)) + self.frame.pose.vector(own)
        })
    }

    /// The stress in each tet, in the axes of the rest shape. Where it varies, that of the corner in most tension.
    pub fn stresses(&self) -> impl Iterator<Item = Stress> {
        let solid = &self.asset.solid;
        let corners = |element| strain::true_stress(solid, element, &self.deformation.elastic_strain(solid, element));
        (0..solid.elements())
            .flat_map(move |element| strain::tet_stress(solid, element, corners(element)))
            .map(|(stress, ..)| stress)
    }

    /// Of its frame's motion and of its deformation, in joules.
    pub fn kinetic_energy(&self) -> f32 {
        let masses = &self.asset.solid.masses;
        let own = dispatch!(SimdLevel::Widest, simd => self.deformation.velocity.weighted_square(simd, masses));
        let local =
            Velocity::new(self.frame.velocity.linear, self.frame.pose.local_vector(self.frame.velocity.angular));
        0.5 * own + self.mass_properties().kinetic_energy(&local)
    }

    /// What it would give back by springing to rest, in joules.
    pub fn elastic_energy(&self) -> f32 {
        self.deformation.elastic_energy(&self.asset.solid)
    }

    /// The memory that it does not share with other bodies, in bytes.
    pub fn own_bytes(&self) -> usize {
        size_of::<Self>() + self.deformation.bytes() + self.integrator.bytes() + self.deformed_boundary.bytes()
    }

    /// The speed of its fastest point at most, in m/s.
    pub(crate) fn top_speed(&self) -> f32 {
        self.frame.velocity.linear.length() + self.inner_speed()
    }

    /// The same, relative to its centre.
    pub(crate) fn inner_speed(&self) -> f32 {
        self.frame.velocity.angular.length() * self.extent.radius + self.extent.speed
    }

    /// Whether it has stayed finite, in range, and within a hundred times its size.
    pub(crate) fn is_sound(&self) -> bool {
        let size = self.asset.solid.cell_size * self.asset.solid.elements() as f32;
        let finite = self.deformation.inertia.is_finite() && self.top_speed() < TOP_SPEED;
        let is_bounded =
            |loads: &[(u32, Vec3)], most: f32| loads.iter().all(|(_, load)| load.length() < most * self.mass());
        let loads_are_bounded = is_bounded(&self.impulses, TOP_SPEED) && is_bounded(&self.forces, 100.0 * TOP_SPEED);
        finite && loads_are_bounded && self.frame.pose.validate().is_ok() && self.extent.deflection < 100.0 * size
    }

    pub(crate) fn check_sound(&self) -> Result<()> {
        if self.is_sound() { Ok(()) } else { Err(Error::Invalid { what: "the body", reason: "it has run away" }) }
    }

    pub(crate) fn hash(&self, hash: &mut StateHash) {
        hash.body(&self.frame.pose, &self.frame.velocity);
        hash.floats(self.deformation.displacement.floats());
        hash.floats(self.deformation.velocity.floats());
    }

    /// Takes in a change of the deformation.
    pub(crate) fn update_extent(&mut self, level: SimdLevel) {
        let Deformation { arms, displacement, velocity, .. } = &self.deformation;
        self.extent = dispatch!(level, simd => Extent {
            bounds: arms.bounds(simd),
            radius: arms.longest(simd),
            deflection: displacement.longest(simd),
            speed: velocity.longest(simd),
            travel: 0.0,
        });
        self.extent.travel = self.extent.speed * self.dt;
        self.deformed_boundary.is_current = false;
    }

    pub(crate) fn refresh_boundary(&mut self) {
        if !self.deformed_boundary.is_current && self.is_corotational() {
            self.deformed_boundary.refresh(&self.asset.boundary, &self.deformation.arms);
        }
    }

    pub(crate) fn boundary(&self) -> BoundaryView<'_> {
        self.deformed_boundary.view(&self.asset, &self.deformation.arms, self.extent.deflection)
    }

    /// In world axes; zero for a pinned body.
    pub(crate) fn inverse_inertia(&self) -> Mat3 {
        if self.asset.solid.pinned {
            return Mat3::ZERO;
        }
        math::rotate_tensor(self.frame.pose.rotation, self.deformation.inverse_inertia)
    }

    pub(crate) fn inverse_mass(&self) -> f32 {
        if self.asset.solid.pinned { 0.0 } else { 1.0 / self.mass() }
    }
}
