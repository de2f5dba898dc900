//! What a game can do to a body.

use super::embedding::{self, Embedding};
use super::limits::SHORTEST_STEP;
use super::motion::{self, SolvedMotion};
use super::state::SoftBody;
use crate::solid::{MaterialPoint, locate, strain};
use kke_core::simd::LANES;
use kke_core::{Blast, Error, Result, SimdLevel, Transform, Vec3, Velocity, check, math};

impl SoftBody {
    /// Advances by `dt` seconds under `gravity`, in m/s², touching nothing. It can yield, but only a world splits it.
    pub fn step(&mut self, dt: f32, gravity: impl Into<Vec3>) -> Result<()> {
        let (gravity, level) = (gravity.into(), SimdLevel::Widest);
        check::time_step(dt)?;
        check::vector("gravity", gravity)?;
        if dt >= SHORTEST_STEP {
            motion::prepare(self, dt, gravity, level);
            motion::begin(self, gravity, level);
            motion::solve(self, level);
            motion::finish(self, &SolvedMotion::default(), std::iter::empty(), level);
        }
        self.check_sound()
    }

    /// Writes where embedded points are in the world, and their unit normals unless `normals` is empty.
    ///
    /// A fragment writes only its own points, so all fragments of a body can fill one buffer.
    pub fn deform(&self, embedding: &Embedding, points: &mut [Vec3], normals: &mut [Vec3]) -> Result<()> {
        embedding::deform(self, embedding, points, normals)
    }

    /// Moves it at once, as it is.
    pub fn set_transform(&mut self, transform: impl Into<Transform>) -> Result<()> {
        let transform = transform.into();
        transform.validate()?;
        let transform = Transform::new(transform.position, math::normalize(transform.rotation));
        self.frame.pose = Transform::new(transform.point(self.asset.solid.mass.center), transform.rotation);
        self.frame.set_velocity(self.frame.velocity, &self.deformation);
        Ok(())
    }

    /// Sets the motion of its frame. A pinned body's frame keeps it, and the body swings with each change.
    pub fn set_velocity(&mut self, velocity: impl Into<Velocity>) -> Result<()> {
        let velocity = velocity.into();
        velocity.validate()?;
        self.frame.set_velocity(velocity, &self.deformation);
        Ok(())
    }

    /// Sets whether it cracks where the stress passes its material's strength.
    pub fn set_breakable(&mut self, breakable: bool) {
        self.breakable = breakable;
    }

    /// Moves it with the world's origin.
    pub(crate) fn shift(&mut self, shift: Vec3) {
        self.frame.pose.position += shift;
        self.pin_targets.iter_mut().for_each(|(_, target)| *target += shift);
    }

    /// Strikes the material nearest to a point of the world with an impulse in N·s.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let impulse = impulse.into();
        check::vector("impulse", impulse)?;
        self.material_point(point.into())?
            .terms()
            .for_each(|(node, weight)| motion::apply_impulse(self, node, impulse * weight));
        Ok(())
    }

    /// Pushes on the material nearest to a point of the world with a force in N, during the next step.
    pub fn apply_force_at(&mut self, force: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let force = force.into();
        check::vector("force", force)?;
        let site = self.material_point(point.into())?;
        self.forces.extend(site.terms().map(|(node, weight)| (node, force * weight)));
        Ok(())
    }

    /// Pushes on a vertex of the mesh with a force in N, during the next step.
    pub fn apply_vertex_force(&mut self, vertex: u32, force: impl Into<Vec3>) -> Result<()> {
        let force = force.into();
        check::vector("force", force)?;
        self.forces.push((self.node_of(vertex)?, force));
        Ok(())
    }

    /// Moves a pinned vertex to a point of the world during the next step. It then stays there, in the body's frame.
    pub fn move_pin(&mut self, vertex: u32, target: impl Into<Vec3>) -> Result<()> {
        let (node, target) = (self.node_of(vertex)?, target.into());
        check::point("a pin's target", target)?;
        if node as usize / LANES < self.asset.solid.free_panels() || self.asset.solid.node_mass(node) == 0.0 {
            return Err(Error::Invalid { what: "the vertex", reason: "it is not pinned" });
        }
        self.pin_targets.push((node, target));
        Ok(())
    }

    /// Puts each vertex of the mesh at a point of the world. Any shape is allowed, even flat or inside out.
    pub fn set_positions(&mut self, positions: &[Vec3]) -> Result<()> {
        let solid = &self.asset.solid;
        check::length("positions", positions.len(), solid.node_of_vertex.len())?;
        positions.iter().try_for_each(|&position| check::point("a vertex position", position))?;
        let displacement = &mut self.deformation.displacement;
        for (&node, &position) in solid.node_of_vertex.iter().zip(positions).filter(|(n, _)| solid.node_mass(**n) > 0.0)
        {
            displacement.set(node, self.frame.pose.local_point(position) - solid.rest.at(node));
        }
        strain::straighten_edges(solid, displacement);
        self.deformation.pins_moved = solid.pinned;
        motion::refit_frame(self);
        Ok(())
    }

    /// Pushes each node by its own distance from the blast. Returns whether any was in reach.
    pub(crate) fn blast(&mut self, blast: &Blast, gravity: Vec3) -> bool {
        let before = self.impulses.len();
        for node in 0..(self.asset.solid.free_panels() * LANES) as u32 {
            let (mass, point) =
                (self.asset.solid.node_mass(node), self.frame.pose.point(self.deformation.arms.at(node)));
            if let Some(change) = blast.kick(point, gravity).filter(|_| mass > 0.0) {
                motion::apply_impulse(self, node, change * mass);
            }
        }
        self.impulses.len() > before
    }

    /// The tet and the weights of the material nearest to a point of the world.
    pub(crate) fn material_near(&self, point: Vec3) -> Result<(usize, [f32; 4])> {
        check::point("point", point)?;
        Ok(locate::nearest_deformed(&self.asset.solid, &self.deformation.arms, self.frame.pose.local_point(point)))
    }

    fn material_point(&self, point: Vec3) -> Result<MaterialPoint> {
        self.material_near(point).map(|(tet, weights)| MaterialPoint::new(self.asset.solid.tet_nodes(tet), weights))
    }

    pub(crate) fn node_of(&self, vertex: u32) -> Result<u32> {
        let nodes = &self.asset.solid.node_of_vertex;
        check::index("vertex", vertex as usize, nodes.len())?;
        Ok(nodes[vertex as usize])
    }
}
