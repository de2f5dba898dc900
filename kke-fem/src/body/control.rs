//! What a game can do to a body between steps.

use super::SoftBody;
use crate::solid::Site;
use kke_core::simd::LANES;
use kke_core::{Blast, Error, Result, Transform, Vec3, Velocity, check, math};

impl SoftBody {
    /// Moves it at once, as it is.
    pub fn set_transform(&mut self, transform: impl Into<Transform>) -> Result<()> {
        let transform = transform.into();
        transform.validate()?;
        let transform = Transform::new(transform.position, math::normalize(transform.rotation));
        self.pose = Transform::new(transform.point(self.asset.solid.mass.center), transform.rotation);
        self.angular_momentum = self.momentum_of_spin(self.motion.angular);
        Ok(())
    }

    /// Sets the motion of its frame. A pinned body's frame keeps it, and the body swings with each change.
    pub fn set_velocity(&mut self, velocity: impl Into<Velocity>) -> Result<()> {
        let velocity = velocity.into();
        velocity.validate()?;
        (self.motion, self.angular_momentum) = (velocity, self.momentum_of_spin(velocity.angular));
        Ok(())
    }

    /// Sets whether it cracks where the stress passes its material's strength.
    pub fn set_breakable(&mut self, breakable: bool) {
        self.breakable = breakable;
    }

    /// Moves it with the world's origin.
    pub(crate) fn shift(&mut self, shift: Vec3) {
        self.pose.position += shift;
        self.pin_targets.iter_mut().for_each(|(_, target)| *target += shift);
    }

    /// Strikes the material nearest to a point of the world with an impulse in N·s.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let impulse = impulse.into();
        check::vector("impulse", impulse)?;
        self.site_at(point.into())?.terms().for_each(|(node, weight)| self.kick(node, impulse * weight));
        Ok(())
    }

    /// Pushes on the material nearest to a point of the world with a force in N, during the next step.
    pub fn apply_force_at(&mut self, force: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        let force = force.into();
        check::vector("force", force)?;
        let site = self.site_at(point.into())?;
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
            displacement.set(node, self.pose.local_point(position) - solid.rest.at(node));
        }
        solid.straighten_edges(displacement);
        self.deformation.pins_moved = solid.pinned;
        self.refit_frame();
        Ok(())
    }

    /// Whether any of it was in reach.
    pub(crate) fn blast(&mut self, blast: &Blast, gravity: Vec3) -> bool {
        let before = self.kicks.len();
        for node in 0..(self.asset.solid.free_panels() * LANES) as u32 {
            let (mass, point) = (self.asset.solid.node_mass(node), self.pose.point(self.deformation.arms.at(node)));
            if let Some(change) = blast.kick(point, gravity).filter(|_| mass > 0.0) {
                self.kick(node, change * mass);
            }
        }
        self.kicks.len() > before
    }

    /// The tet and the weights of the material nearest to a point of the world.
    pub(crate) fn material_near(&self, point: Vec3) -> Result<(usize, [f32; 4])> {
        check::point("point", point)?;
        Ok(self.asset.solid.material_near(&self.deformation.arms, self.pose.local_point(point)))
    }

    fn site_at(&self, point: Vec3) -> Result<Site> {
        self.material_near(point).map(|(tet, weights)| Site::new(self.asset.solid.tet_nodes(tet), weights))
    }

    fn node_of(&self, vertex: u32) -> Result<u32> {
        let nodes = &self.asset.solid.node_of_vertex;
        check::index("vertex", vertex as usize, nodes.len())?;
        Ok(nodes[vertex as usize])
    }
}
