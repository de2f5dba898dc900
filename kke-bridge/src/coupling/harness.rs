//! Joints on a rigid body that a deformable stands in for.
//!
//! A host's joint holds only a rigid body. So each goes to a lug: a small body that meets nothing, and whose mirror is
//! welded to the deformable at the joint's anchor. The joint then feels the true load, and its anchor sags.

use kke_core::{
    Aabb, BodyDef, BodyId, BodyState, Error, Groups, JointAxis, MassProperties, Mat3, Result, RigidHost, Shape,
    SoftBodyId, Transform, Vec3, Velocity, math,
};
use kke_fem::{ShapeDef, ShapeId, SoftWorld};

/// Anchors that are within this share of the deformable's length share a lug, since two welds in one place would fight.
const NEAR: f32 = 0.05;
/// The lugs together have this share of its mass and inertia, and no weight. A host's joints are as stiff as their bodies
/// are heavy.
const INERTIA: f32 = 0.5;
/// A slender body has next to no inertia about its length. A lug gets this share of its whole inertia about every axis.
const ROUNDING: f32 = 0.05;
/// The levers of a weld, as a share of its length.
const LEVER: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lug {
    pub body: BodyId,
    /// Its mirror, which lasts as long as it does.
    pub shape: ShapeId,
}

/// The lugs of one deformable.
#[derive(Clone, Debug)]
pub(crate) struct Harness {
    /// The body whose joints they have, and the deformable that stands for it.
    pub body: BodyId,
    pub soft: SoftBodyId,
    pub lugs: Vec<Lug>,
    /// The bodies that its joints keep it from colliding with.
    pub unmet: Vec<BodyId>,
}

impl Harness {
    /// With no lugs yet.
    pub fn new(body: BodyId, soft: SoftBodyId) -> Self {
        Self { body, soft, lugs: Vec::new(), unmet: Vec::new() }
    }

    /// Moves the body's joints to lugs, while the deformable still has its shape. After an error it must be released.
    pub fn fit(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, others: &[Self]) -> Result<()> {
        let (body, mut joints, mut touches) = (self.body, Vec::new(), Vec::new());
        host.joint_models(body, &mut joints);
        host.touches(body, &mut touches);
        joints.retain(|joint| joint.first.is_some());
        // A model does not say whether its bodies collide. Across a rope or a spring they do, and if they touch now.
        let close = joints.iter().filter(|joint| joint.distance == JointAxis::FREE);
        let partners = close.filter_map(|joint| if joint.second == body { joint.first } else { Some(joint.second) });
        let apart = partners.filter(|&partner| touches.iter().all(|touch| touch.other != partner));
        let owner = |partner| others.iter().find(|other| other.shape_of(partner).is_some());
        self.unmet.extend(apart.map(|partner| owner(partner).map_or(partner, |other| other.body)));

        let mut anchors = Vec::new();
        host.move_joints(body, &mut |anchor| (anchors.push(anchor), body).1)?;
        if anchors.len() < joints.len() {
            return Err(Error::Invalid { what: "the host", reason: "it cannot move a body's joints" });
        }
        let bounds = Aabb::of_points(soft.body(self.soft)?.asset().mesh().positions().iter().copied());
        let mut places = Vec::<Vec3>::new();
        for place in anchors.into_iter().map(|anchor| bounds.nearest(anchor)) {
            if places.iter().all(|other| other.distance(place) > NEAR * bounds.size().max_element()) {
                places.push(place);
            }
        }
        let share = INERTIA / places.len() as f32;
        places.iter().try_for_each(|&place| self.add_lug(host, soft, &bounds, place, share))?;
        host.move_joints(body, &mut |anchor| {
            let lugs = places.iter().map(|place| place.distance_squared(anchor)).zip(&self.lugs);
            lugs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(body, |(_, lug)| lug.body)
        })
    }

    /// Gives the body its joints back and removes the lugs. Returns their mirrors, for the caller to remove.
    pub fn release(self, host: &mut dyn RigidHost) -> impl Iterator<Item = ShapeId> + use<> {
        for lug in &self.lugs {
            // If the host has lost the body, its joints go with the lug.
            host.move_joints(lug.body, &mut |_| self.body).ok();
            host.remove_body(lug.body).ok();
        }
        self.lugs.into_iter().map(|lug| lug.shape)
    }

    /// The mirror of a body, if that is one of its lugs.
    pub(super) fn shape_of(&self, body: BodyId) -> Option<ShapeId> {
        self.lugs.iter().find(|lug| lug.body == body).map(|lug| lug.shape)
    }

    /// `bounds` and `center` are in the body's frame, and `share` is of its mass.
    fn add_lug(
        &mut self,
        host: &mut dyn RigidHost,
        soft: &mut SoftWorld,
        bounds: &Aabb,
        center: Vec3,
        share: f32,
    ) -> Result<()> {
        let (BodyState { transform, velocity, .. }, whole) =
            (host.state(self.body)?, soft.body(self.soft)?.mass_properties());
        let inertia = whole.inertia + Mat3::IDENTITY * (ROUNDING * math::trace(whole.inertia));
        let mass = MassProperties { center, inertia, ..whole }.scaled(share);
        let (size, mut axes) = (bounds.size(), [0, 1, 2]);
        axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
        let velocity = Velocity::new(velocity.at_offset(transform.vector(center - whole.center)), velocity.angular);
        // The size of its shape is the lever of its joint's limits and motors.
        let shape = Shape::compound([(Transform::at(center), Shape::sphere(0.5 * LEVER * size[axes[0]]))])?;
        let def = BodyDef::new(shape.clone()).with_transform(transform).with_velocity(velocity);
        let body = host.add_body(&def.with_mass_properties(mass).with_gravity_scale(0.0).with_groups(Groups::NONE))?;
        let def = ShapeDef::new(shape).with_transform(transform).with_velocity(velocity).with_user_data(body.to_bits());
        let def = def.with_mass_properties(mass).with_gravity_scale(0.0).with_groups(Groups::NONE);
        let shape = soft.add_shape(&def).inspect_err(|_| _ = host.remove_body(body))?;
        self.lugs.push(Lug { body, shape });
        let inwards = (bounds.center() - center).signum() * (LEVER * size[axes[0]]);
        soft.weld(self.soft, shape, transform.point(center), [axes[0], axes[1]].map(|axis| (axis, inwards[axis])))
    }
}
