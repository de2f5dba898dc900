//! One deformable body: a frame that moves rigidly, and a deformation inside it.

mod control;
mod def;
mod embedding;
mod motion;
mod split;
mod stored;
mod surface;

pub use def::SoftBodyDef;
pub use embedding::Embedding;

pub(crate) use motion::Outcome;
pub(crate) use surface::Surface;

use crate::asset::StepFactor;
use crate::deformation::Deformation;
use crate::{SoftAsset, Stress};
use kke_core::{
    Aabb, Error, Groups, MassProperties, Material, Result, SimdLevel, StateHash, Transform, Vec3, Velocity, dispatch,
    math,
};
use std::sync::Arc;

/// A body faster than this, in m/s, has run away.
pub(crate) const TOP_SPEED: f32 = 1e5;
/// A step shorter than this, in seconds, does nothing.
pub(crate) const SHORTEST_STEP: f32 = 1e-7;

/// The state of one deformable body.
///
/// A [`SoftWorld`](crate::SoftWorld) owns these and gives them contacts, but one can also be stepped alone:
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
    /// The frame, with its origin at the centre of mass.
    pub(crate) pose: Transform,
    pub(crate) motion: Velocity,
    /// Of a free body. It is the state, and the angular velocity follows from it.
    angular_momentum: Vec3,
    /// How a pinned body's frame moved in the last step, and a free body's before this step's applied forces.
    pub(crate) last_motion: Velocity,
    pub(crate) deformation: Deformation,
    /// The step that `factor` was fetched for.
    dt: f32,
    factor: Option<Arc<StepFactor>>,
    /// Impulses on nodes, in world axes, that the frame has had and the deformation has not.
    kicks: Vec<(u32, Vec3)>,
    /// Forces on nodes for the next step, in world axes.
    forces: Vec<(u32, Vec3)>,
    /// Where pinned nodes are to be after the next step, in the world.
    pin_targets: Vec<(u32, Vec3)>,
    pub(crate) extent: Extent,
    pub(crate) surface: surface::DeformedSurface,
    pub(crate) groups: Groups,
    pub(crate) self_collision: bool,
    pub(crate) breakable: bool,
    user_data: u64,
}

kke_core::store!(SoftBody {
    asset, pose, motion, angular_momentum, last_motion, deformation, dt, kicks, forces, pin_targets, extent, surface,
    groups, self_collision, breakable, user_data;
    factor
} where Self::restore);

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

kke_core::store!(Extent { bounds, radius, deflection, speed, travel });

impl SoftBody {
    /// A body in its rest shape.
    pub fn new(def: &SoftBodyDef) -> Result<Self> {
        def.validate()?;
        let mut body = Self {
            asset: def.asset.clone(),
            pose: Transform::IDENTITY,
            motion: Velocity::ZERO,
            angular_momentum: Vec3::ZERO,
            last_motion: def.velocity,
            deformation: Deformation::new(&def.asset.solid),
            dt: 0.0,
            factor: None,
            kicks: Vec::new(),
            forces: Vec::new(),
            pin_targets: Vec::new(),
            extent: Extent { bounds: Aabb::EMPTY, radius: 0.0, deflection: 0.0, speed: 0.0, travel: 0.0 },
            surface: surface::DeformedSurface::default(),
            groups: def.groups,
            self_collision: def.self_collision,
            breakable: def.breakable,
            user_data: def.user_data,
        };
        body.measure(SimdLevel::Widest);
        body.set_transform(def.transform)?;
        body.set_velocity(def.velocity)?;
        Ok(body)
    }

    /// Its mesh and materials.
    pub fn asset(&self) -> &Arc<SoftAsset> {
        &self.asset
    }

    /// The rigid placement of the mesh that fits the body best; for a pinned body, that of its pins.
    pub fn transform(&self) -> Transform {
        Transform::new(self.pose.point(-self.asset.solid.mass.center), self.pose.rotation)
    }

    /// The motion of its frame. For a free body this carries all of its momentum.
    pub fn velocity(&self) -> Velocity {
        self.motion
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
        self.extent.bounds.transformed(&self.pose)
    }

    /// How far any point is from where [`transform`](Self::transform) puts the rest shape, in metres.
    pub fn deflection(&self) -> f32 {
        self.extent.deflection
    }

    /// Whether it is in the tier for large deformation, which costs several times the linear one.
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
        self.asset.solid.node_of_vertex.iter().map(|&node| self.pose.point(self.deformation.arms.at(node)))
    }

    /// How far each vertex is from its rest position, in the body's frame. Exact even where that is nanometres.
    pub fn displacements(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.asset.solid.node_of_vertex.iter().map(|&node| self.deformation.displacement.at(node))
    }

    /// The velocity of each vertex, in world axes, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.asset.solid.node_of_vertex.iter().map(|&node| {
            let (arm, own) = (self.deformation.arms.at(node), self.deformation.velocity.at(node));
            self.motion.at_offset(self.pose.vector(arm)) + self.pose.vector(own)
        })
    }

    /// The stress in each tet, in the axes of the rest shape. Where it varies, that of the corner in most tension.
    pub fn stresses(&self) -> impl Iterator<Item = Stress> {
        let solid = &self.asset.solid;
        let corners = |element| solid.corner_stress(element, &self.deformation.elastic_strain(solid, element));
        (0..solid.elements())
            .flat_map(move |element| solid.tet_stress(element, corners(element)))
            .map(|(stress, ..)| stress)
    }

    /// Of its frame's motion and of its deformation, in joules.
    pub fn kinetic_energy(&self) -> f32 {
        let masses = &self.asset.solid.masses;
        let own = dispatch!(SimdLevel::Widest, simd => self.deformation.velocity.weighted_square(simd, masses));
        let local = Velocity::new(self.motion.linear, self.pose.local_vector(self.motion.angular));
        0.5 * own + self.mass_properties().kinetic_energy(&local)
    }

    /// What it would give back by springing to rest, in joules.
    pub fn elastic_energy(&self) -> f32 {
        self.deformation.elastic_energy(&self.asset.solid)
    }

    /// The memory that it does not share with other bodies, in bytes.
    pub fn own_bytes(&self) -> usize {
        size_of::<Self>() + self.deformation.bytes() + self.surface.bytes()
    }

    /// The speed of its fastest point at most, in m/s.
    pub(crate) fn top_speed(&self) -> f32 {
        self.motion.linear.length() + self.inner_speed()
    }

    /// The same, relative to its centre.
    pub(crate) fn inner_speed(&self) -> f32 {
        self.motion.angular.length() * self.extent.radius + self.extent.speed
    }

    /// Whether it has stayed finite, in range, and within a hundred times its size.
    pub(crate) fn is_sound(&self) -> bool {
        let size = self.asset.solid.cell_size * self.asset.solid.elements() as f32;
        let finite = self.deformation.inertia.is_finite() && self.top_speed() < TOP_SPEED;
        let is_gentle =
            |pushes: &[(u32, Vec3)], most: f32| pushes.iter().all(|(_, push)| push.length() < most * self.mass());
        let pushed_gently = is_gentle(&self.kicks, TOP_SPEED) && is_gentle(&self.forces, 100.0 * TOP_SPEED);
        finite && pushed_gently && self.pose.validate().is_ok() && self.extent.deflection < 100.0 * size
    }

    pub(crate) fn check_sound(&self) -> Result<()> {
        if self.is_sound() { Ok(()) } else { Err(Error::Invalid { what: "the body", reason: "it has run away" }) }
    }

    pub(crate) fn hash(&self, hash: &mut StateHash) {
        hash.body(&self.pose, &self.motion);
        hash.floats(self.deformation.displacement.floats());
        hash.floats(self.deformation.velocity.floats());
    }

    fn measure(&mut self, level: SimdLevel) {
        let Deformation { arms, displacement, velocity, .. } = &self.deformation;
        self.extent = dispatch!(level, simd => Extent {
            bounds: arms.bounds(simd),
            radius: arms.longest(simd),
            deflection: displacement.longest(simd),
            speed: velocity.longest(simd),
            travel: 0.0,
        });
        self.extent.travel = self.extent.speed * self.dt;
        self.surface.outdate();
    }

    /// In world axes; zero for a pinned body.
    pub(crate) fn inverse_inertia(&self) -> kke_core::Mat3 {
        if self.asset.solid.pinned {
            return kke_core::Mat3::ZERO;
        }
        math::rotate_tensor(self.pose.rotation, self.deformation.inverse_inertia)
    }

    pub(crate) fn inverse_mass(&self) -> f32 {
        if self.asset.solid.pinned { 0.0 } else { 1.0 / self.mass() }
    }
}
