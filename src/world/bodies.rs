//! The game's own bodies, rigid and deformable, and what joins them.

use super::World;
use kke_core::{
    Aabb, AnyBody, BodyDef, BodyId, BodyState, Contact, Error, Groups, LockedAxes, MassProperties, Material, Motion,
    RagdollId, Result, RigidHost, Shape, SoftBodyId, Transform, Vec3, Velocity,
};
use kke_fem::{AttachmentDef, AttachmentId, Cloth, SoftBody, SoftBodyDef};
use kke_rigid::{
    Character, CharacterDef, Controls, JointDef, JointId, JointState, Motor, Vehicle, VehicleDef, VehicleId,
};

/// A body, by the engine that has it.
enum Engine {
    Rigid(BodyId),
    Soft(SoftBodyId),
}

impl Engine {
    fn of(body: impl Into<AnyBody>) -> Result<Self> {
        match body.into() {
            AnyBody::Rigid(body) => Ok(Self::Rigid(body)),
            AnyBody::Soft(body) => Ok(Self::Soft(body)),
            AnyBody::Cloth(_) => {
                Err(Error::Invalid { what: "the body", reason: "a cloth has no one place, speed or material" })
            }
            _ => Err(Error::Invalid { what: "the body", reason: "jellies and their balls are in a `JellyWorld`" }),
        }
    }
}

/// Bodies of either kind. These take a [`BodyId`], a [`SoftBodyId`], or the body that a ray hit.
impl<H: RigidHost> World<H> {
    /// Where a body is. For a deformable, it is the rigid placement that fits its vertices best.
    pub fn transform(&self, body: impl Into<AnyBody>) -> Result<Transform> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().state(body).map(|state| state.transform),
            Engine::Soft(body) => self.soft().body(body).map(SoftBody::transform),
        }
    }

    /// Moves a body there at once, through anything in the way.
    pub fn set_transform(&mut self, body: impl Into<AnyBody>, transform: impl Into<Transform>) -> Result<()> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host_mut().set_transform(body, transform.into()),
            Engine::Soft(body) => self.soft_mut().set_transform(body, transform),
        }
    }

    /// How a body's centre of mass moves, and how it spins.
    pub fn velocity(&self, body: impl Into<AnyBody>) -> Result<Velocity> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().state(body).map(|state| state.velocity),
            Engine::Soft(body) => self.soft().body(body).map(SoftBody::velocity),
        }
    }

    /// Replaces a body's velocity. A kinematic body or a pinned deformable keeps it until the next call.
    pub fn set_velocity(&mut self, body: impl Into<AnyBody>, velocity: impl Into<Velocity>) -> Result<()> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host_mut().set_velocity(body, velocity.into()),
            Engine::Soft(body) => self.soft_mut().set_velocity(body, velocity),
        }
    }

    /// A body's mass, centre of mass and inertia, in its own frame.
    pub fn mass_properties(&self, body: impl Into<AnyBody>) -> Result<MassProperties> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().mass_properties(body),
            Engine::Soft(body) => self.soft().body(body).map(SoftBody::mass_properties),
        }
    }

    /// What a body is made of.
    pub fn material(&self, body: impl Into<AnyBody>) -> Result<Material> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().material(body),
            Engine::Soft(body) => self.soft().body(body).map(|body| *body.material()),
        }
    }

    /// What a body collides with.
    pub fn groups(&self, body: impl Into<AnyBody>) -> Result<Groups> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.cloth(cloth).map(Cloth::groups);
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().groups(body),
            Engine::Soft(body) => self.soft().body(body).map(SoftBody::groups),
        }
    }

    /// Changes what a body collides with.
    pub fn set_groups(&mut self, body: impl Into<AnyBody>, groups: Groups) -> Result<()> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.bridge.cloth_mut(cloth).map(|cloth| cloth.set_groups(groups));
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host_mut().set_groups(body, groups),
            Engine::Soft(body) => self.soft_mut().set_groups(body, groups),
        }
    }

    /// Whether a body is asleep. One that is static, kinematic or inactive never is.
    pub fn is_asleep(&self, body: impl Into<AnyBody>) -> Result<bool> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.bridge.is_cloth_asleep(cloth);
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().state(body).map(|state| state.motion == Motion::Dynamic && !state.awake),
            Engine::Soft(body) => self.soft().is_asleep(body),
        }
    }
}

/// More for bodies of either kind, on kke's own rigid engine.
impl World {
    /// Whether the handle names a body of this world.
    pub fn contains(&self, body: impl Into<AnyBody>) -> bool {
        self.groups(body).is_ok()
    }

    /// A box around a body, in world space.
    pub fn bounds(&self, body: impl Into<AnyBody>) -> Result<Aabb> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.cloth(cloth).map(Cloth::bounds);
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().bounds(body),
            Engine::Soft(body) => self.soft().body(body).map(SoftBody::bounds),
        }
    }

    /// The game's number for a body. That of a piece is its prop's.
    pub fn user_data(&self, body: impl Into<AnyBody>) -> Result<u64> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.cloth(cloth).map(Cloth::user_data);
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host().user_data(body),
            Engine::Soft(body) => self.soft().body(body).map(SoftBody::user_data),
        }
    }

    /// Wakes a body, and all that sleep with it.
    pub fn wake(&mut self, body: impl Into<AnyBody>) -> Result<()> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.bridge.cloth_mut(cloth).map(Cloth::wake);
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host_mut().wake(body),
            Engine::Soft(body) => self.soft_mut().wake(body),
        }
    }

    /// Gives a body an impulse in N·s, at a point in world space. It acts at once.
    pub fn apply_impulse_at(
        &mut self,
        body: impl Into<AnyBody>,
        impulse: impl Into<Vec3>,
        point: impl Into<Vec3>,
    ) -> Result<()> {
        let body = body.into();
        if let Some(cloth) = body.cloth() {
            return self.bridge.cloth_mut(cloth)?.apply_impulse_at(impulse.into(), point.into());
        }
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host_mut().apply_impulse_at(body, impulse, point),
            Engine::Soft(body) => self.soft_mut().apply_impulse_at(body, impulse, point),
        }
    }

    /// Pushes a body with a force in N, at a point in world space, throughout the next step.
    pub fn apply_force_at(
        &mut self,
        body: impl Into<AnyBody>,
        force: impl Into<Vec3>,
        point: impl Into<Vec3>,
    ) -> Result<()> {
        match Engine::of(body)? {
            Engine::Rigid(body) => self.host_mut().apply_force_at(body, force, point),
            Engine::Soft(body) => self.soft_mut().apply_force_at(body, force, point),
        }
    }
}

/// Rigid bodies.
impl<H: RigidHost> World<H> {
    /// Adds a plain rigid body, which never breaks.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        self.bridge.add_body(def)
    }

    /// Removes a rigid body and its joints, and wakes what rested on it.
    pub fn remove_body(&mut self, body: BodyId) -> Result<()> {
        self.bridge.remove_body(body)
    }

    /// What moves a rigid body, where it is, and how it moved before and after the last step.
    pub fn state(&self, body: BodyId) -> Result<BodyState> {
        self.host().state(body)
    }

    /// Changes what moves a rigid body.
    pub fn set_motion(&mut self, body: BodyId, motion: Motion) -> Result<()> {
        self.host_mut().set_motion(body, motion)
    }

    /// Gives a rigid body another shape and mass. Its frame stays where it is, and so do its joints.
    pub fn set_shape(&mut self, body: BodyId, shape: Shape, mass: MassProperties) -> Result<()> {
        self.host_mut().set_shape(body, shape, mass)
    }

    /// Stops a dynamic body and puts it to sleep, with those that it touches or is joined to.
    pub fn put_to_sleep(&mut self, body: BodyId) -> Result<()> {
        self.host_mut().put_to_sleep(body)
    }

    /// With `false`, deformables pass through this body. It is for a thing that the game has put into both engines.
    pub fn set_mirrored(&mut self, body: BodyId, mirrored: bool) -> Result<()> {
        self.bridge.set_mirrored(body, mirrored)
    }
}

/// More for rigid bodies, on kke's own engine. A push wakes a body, and makes an inactive one dynamic.
impl World {
    /// Every rigid body, those of pieces, ragdolls and characters included.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.host().bodies()
    }

    /// Where to draw a body `alpha` of the way through the last step: see
    /// [`FixedClock::alpha`](kke_core::FixedClock::alpha).
    pub fn interpolated_transform(&self, body: BodyId, alpha: f32) -> Result<Transform> {
        self.host().interpolated_transform(body, alpha)
    }

    /// A body's shape.
    pub fn shape(&self, body: BodyId) -> Result<&Shape> {
        self.host().shape(body)
    }

    /// The body of each of a ragdoll's parts.
    pub fn ragdoll_bodies(&self, ragdoll: RagdollId) -> Result<&[BodyId]> {
        self.host().ragdoll_bodies(ragdoll)
    }

    /// Gives a body an impulse in N·s through its centre of mass.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.host_mut().apply_impulse(body, impulse)
    }

    /// Gives a body an angular impulse in N·m·s.
    pub fn apply_angular_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.host_mut().apply_angular_impulse(body, impulse)
    }

    /// Pushes a body with a force in N through its centre of mass, throughout the next step.
    pub fn apply_force(&mut self, body: BodyId, force: impl Into<Vec3>) -> Result<()> {
        self.host_mut().apply_force(body, force)
    }

    /// Turns a body with a torque in N·m, throughout the next step.
    pub fn apply_torque(&mut self, body: BodyId, torque: impl Into<Vec3>) -> Result<()> {
        self.host_mut().apply_torque(body, torque)
    }

    /// Has a kinematic body reach `target` in the next step, of `dt` seconds, carrying and pushing what is in its way.
    pub fn move_to(&mut self, body: BodyId, target: impl Into<Transform>, dt: f32) -> Result<()> {
        self.host_mut().move_to(body, target, dt)
    }

    /// Makes an inactive body dynamic, and wakes any other.
    pub fn activate(&mut self, body: BodyId) -> Result<()> {
        self.host_mut().activate(body)
    }

    /// Replaces the game's number for a body.
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<()> {
        self.host_mut().set_user_data(body, user_data)
    }

    /// Changes a body's friction and restitution. Its mass stays as it is.
    pub fn set_material(&mut self, body: BodyId, material: Material) -> Result<()> {
        self.host_mut().set_material(body, material)
    }

    /// Gives each triangle of a mesh or a height field the material that its entry of `indices` picks.
    pub fn set_triangle_materials(&mut self, body: BodyId, materials: &[Material], indices: &[u32]) -> Result<()> {
        self.host_mut().set_triangle_materials(body, materials, indices)
    }

    /// What each of a contact's two bodies is made of where they touch.
    pub fn materials_of_contact(&self, contact: &Contact) -> Result<[Material; 2]> {
        self.host().materials_of_contact(contact)
    }

    /// What a body is made of at the nearest point to `point`, such as where a ray hit or a character stands.
    pub fn material_at(&self, body: BodyId, point: impl Into<Vec3>) -> Result<Material> {
        self.host().material_at(body, point)
    }

    /// Makes a body a conveyor: its surface drags bodies and characters along at this velocity, in m/s in its own frame.
    pub fn set_surface_velocity(&mut self, body: BodyId, velocity: impl Into<Vec3>) -> Result<()> {
        self.host_mut().set_surface_velocity(body, velocity)
    }

    /// Makes a body solid only on the side that faces this way in its frame, or with `None` on all sides again.
    pub fn set_one_way(&mut self, body: BodyId, solid_side: Option<Vec3>) -> Result<()> {
        self.host_mut().set_one_way(body, solid_side)
    }

    /// Sets whether a body's contacts appear in [`contacts`](Self::contacts) and [`rigid_events`](Self::rigid_events).
    pub fn set_reports_contacts(&mut self, body: BodyId, reports: bool) -> Result<()> {
        self.host_mut().set_reports_contacts(body, reports)
    }

    /// Changes the axes along or about which a body cannot move.
    pub fn set_locked_axes(&mut self, body: BodyId, locked_axes: LockedAxes) -> Result<()> {
        self.host_mut().set_locked_axes(body, locked_axes)
    }

    /// Changes the factor on a body's gravity.
    pub fn set_gravity_scale(&mut self, body: BodyId, scale: f32) -> Result<()> {
        self.host_mut().set_gravity_scale(body, scale)
    }

    /// Changes the rates at which a body loses speed and spin, in 1/s.
    pub fn set_damping(&mut self, body: BodyId, linear: f32, angular: f32) -> Result<()> {
        self.host_mut().set_damping(body, linear, angular)
    }
}

/// Joints between rigid bodies. When a prop breaks, each of its joints stays with the piece that it was on.
impl World {
    /// Joins two bodies. To join a prop, give its piece's [`body`](kke_bridge::Piece::body).
    pub fn add_joint(&mut self, def: &JointDef) -> Result<JointId> {
        self.host_mut().add_joint(def)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        self.host_mut().remove_joint(joint)
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.host().joints()
    }

    /// The joints of one body.
    pub fn joints_of(&self, body: BodyId) -> Result<impl Iterator<Item = JointId>> {
        self.host().joints_of(body)
    }

    /// A joint's definition, with its frames made local.
    pub fn joint(&self, joint: JointId) -> Result<&JointDef> {
        self.host().joint(joint)
    }

    /// A joint's angle or travel, and the force and torque that it carries.
    pub fn joint_state(&self, joint: JointId) -> Result<JointState> {
        self.host().joint_state(joint)
    }

    /// Redefines a joint, which keeps its handle.
    pub fn set_joint(&mut self, joint: JointId, def: &JointDef) -> Result<()> {
        self.host_mut().set_joint(joint, def)
    }

    /// Replaces a joint's motor, or takes it away.
    pub fn set_motor(&mut self, joint: JointId, motor: Option<Motor>) -> Result<()> {
        self.host_mut().set_motor(joint, motor)
    }
}

/// Characters. The game keeps each [`Character`], and clones or saves it beside the world.
impl World {
    /// Adds a character. To take it away again, remove its [`body`](Character::body).
    pub fn add_character(&mut self, def: &CharacterDef) -> Result<Character> {
        Character::new(self.host_mut(), def)
    }

    /// Walks a character at `velocity` m/s for `dt` seconds. Call it before each step, also while the character stands
    /// still.
    pub fn move_character(&mut self, character: &mut Character, velocity: impl Into<Vec3>, dt: f32) -> Result<()> {
        character.step(self.host_mut(), velocity, dt)
    }

    /// Puts a character's feet there at once, at rest. Call it too after [`shift_origin`](Self::shift_origin).
    pub fn teleport_character(&mut self, character: &mut Character, position: impl Into<Vec3>) -> Result<()> {
        character.teleport(self.host_mut(), position)
    }

    /// Has a character crouch or stand up. Returns `false` if there is no headroom to stand.
    pub fn set_crouching(&mut self, character: &mut Character, crouching: bool) -> Result<bool> {
        character.set_crouching(self.host_mut(), crouching)
    }
}

/// Deformables. They collide with rigid bodies, so they need no ground of their own.
impl<H: RigidHost> World<H> {
    /// Adds a deformable, in its rest shape.
    pub fn add_soft_body(&mut self, def: &SoftBodyDef) -> Result<SoftBodyId> {
        self.soft_mut().add_body(def)
    }

    /// Adds a deformable as it is: one that was removed, or loaded from a file.
    pub fn insert_soft_body(&mut self, body: SoftBody) -> Result<SoftBodyId> {
        self.soft_mut().insert_body(body)
    }

    /// Takes a deformable out, with its attachments, and wakes what it touched.
    pub fn remove_soft_body(&mut self, body: SoftBodyId) -> Result<SoftBody> {
        self.soft_mut().remove_body(body)
    }

    /// A deformable, to read its vertices and stresses or to draw it.
    pub fn soft_body(&self, body: SoftBodyId) -> Result<&SoftBody> {
        self.soft().body(body)
    }

    /// Every deformable. A prop is among them while it flexes, and [`piece_of`](Self::piece_of) then names it.
    pub fn soft_bodies(&self) -> impl Iterator<Item = (SoftBodyId, &SoftBody)> {
        self.soft().bodies()
    }

    /// The deformables that are awake, and so must be redrawn.
    pub fn awake_soft_bodies(&self) -> impl ExactSizeIterator<Item = (SoftBodyId, &SoftBody)> {
        self.soft().awake_bodies()
    }

    /// The fragment of a deformable that a rigid body stands for, if it does. It keeps its last shape, and is drawn as
    /// before.
    pub fn soft_rubble(&self, body: BodyId) -> Option<&SoftBody> {
        self.bridge.soft_rubble(body)
    }

    /// Pushes one vertex with a force in N, throughout the next step.
    pub fn apply_vertex_force(&mut self, body: SoftBodyId, vertex: u32, force: impl Into<Vec3>) -> Result<()> {
        self.soft_mut().apply_vertex_force(body, vertex, force)
    }

    /// Moves a pinned vertex to a point in world space during the next step.
    pub fn move_pin(&mut self, body: SoftBodyId, vertex: u32, target: impl Into<Vec3>) -> Result<()> {
        self.soft_mut().move_pin(body, vertex, target)
    }

    /// Ties a point of a deformable to the world or to another deformable.
    pub fn add_attachment(&mut self, def: &AttachmentDef) -> Result<AttachmentId> {
        self.soft_mut().add_attachment(def)
    }

    /// Removes an attachment.
    pub fn remove_attachment(&mut self, attachment: AttachmentId) -> Result<()> {
        self.soft_mut().remove_attachment(attachment)
    }

    /// Moves the point of an attachment to the world, which drags the deformable after it.
    pub fn move_attachment(&mut self, attachment: AttachmentId, point: impl Into<Vec3>) -> Result<()> {
        self.soft_mut().move_attachment(attachment, point)
    }

    /// The force with which an attachment holds its deformable, in N.
    pub fn attachment_force(&self, attachment: AttachmentId) -> Result<Vec3> {
        self.soft().attachment_force(attachment)
    }
}

/// Vehicles.
impl World {
    /// Puts wheels on a dynamic body. The springs are set so that it stands as it is now, with the mass that it has now.
    pub fn add_vehicle(&mut self, def: &VehicleDef) -> Result<VehicleId> {
        self.host_mut().add_vehicle(def)
    }

    /// Takes the wheels away, and leaves the chassis. Removing the chassis removes its vehicle too, in the next step.
    pub fn remove_vehicle(&mut self, vehicle: VehicleId) -> Result<()> {
        self.host_mut().remove_vehicle(vehicle)
    }

    /// Every vehicle.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleId> {
        self.host().vehicles()
    }

    /// A vehicle, with its wheels, its gear and its speed.
    pub fn vehicle(&self, vehicle: VehicleId) -> Result<&Vehicle> {
        self.host().vehicle(vehicle)
    }

    /// Sets what a vehicle's driver does, from the next step on.
    pub fn set_controls(&mut self, vehicle: VehicleId, controls: Controls) -> Result<()> {
        self.host_mut().set_controls(vehicle, controls)
    }

    /// Takes a wheel off a vehicle, and returns the body that it becomes.
    pub fn detach_wheel(&mut self, vehicle: VehicleId, wheel: usize) -> Result<BodyId> {
        self.host_mut().detach_wheel(vehicle, wheel)
    }
}
