//! Adding, reading, changing and removing joints.

use super::RigidWorld;
use crate::joint::{Impulses, Joint, JointDef, JointId, JointState, Motor};
use kke_core::{BodyId, Result, Transform, Vec3, math};

impl RigidWorld {
    /// Joins two bodies.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<JointId> {
        let def = self.localised(def)?;
        let id = self.joints.arena.insert(Joint {
            def,
            impulses: Impulses::default(),
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
        });
        self.link_joint(id);
        Ok(id)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        self.joints.arena.get(joint)?;
        self.detach_joint(joint);
        Ok(())
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.joints.arena.iter().map(|(id, _)| id)
    }

    /// The joints of one body.
    pub fn joints_of(&self, body: BodyId) -> Result<impl Iterator<Item = JointId>> {
        Ok(self.joints.of(self.slot(body)?).map(|(_, id)| id))
    }

    /// A joint's definition, with its frames made local.
    pub fn joint(&self, joint: JointId) -> Result<&JointDef> {
        self.joints.arena.get(joint).map(|joint| &joint.def)
    }

    /// How a joint stands, and what it carries.
    pub fn joint_state(&self, joint: JointId) -> Result<JointState> {
        self.joints.arena.get(joint).map(|joint| joint.state(&self.bodies))
    }

    /// Redefines a joint, which keeps its handle.
    pub fn set_joint(&mut self, joint: JointId, def: &JointDef) -> Result<()> {
        let (def, old) = (self.localised(def)?, *self.joint(joint)?);
        if (def.bodies, def.kind, def.collides) == (old.bodies, old.kind, old.collides) {
            self.joints.arena[joint].def = def;
            self.wake_joint(joint);
        } else {
            self.unlink_joint(joint);
            (self.joints.arena[joint].def, self.joints.arena[joint].impulses) = (def, Impulses::default());
            self.link_joint(joint);
        }
        Ok(())
    }

    /// Replaces a joint's motor. Setting the motor that it already has wakes nothing.
    pub fn set_motor(&mut self, joint: JointId, motor: Option<Motor>) -> Result<()> {
        let mut def = *self.joint(joint)?;
        if std::mem::replace(&mut def.motor, motor) == motor { Ok(()) } else { self.set_joint(joint, &def) }
    }

    /// Hands each joint of `body` to the body that `heir` picks for its anchor, which is given in `body`'s frame.
    /// Every heir has that same frame. A joint that would join a body to itself is removed.
    pub fn move_joints(&mut self, body: BodyId, mut heir: impl FnMut(Vec3) -> BodyId) -> Result<()> {
        let mut moves = Vec::new();
        for id in self.joints_of(body)? {
            let mut def = self.joints.arena[id].def;
            let side = usize::from(def.bodies[1] == body);
            def.bodies[side] = self.body(heir(def.frames[side].position))?.id;
            moves.push((id, def));
        }
        let apply = |(id, def): (JointId, JointDef)| {
            if def.bodies[0] == def.bodies[1] { self.remove_joint(id) } else { self.set_joint(id, &def) }
        };
        moves.into_iter().try_for_each(apply)
    }

    pub(super) fn detach_joint(&mut self, id: JointId) {
        self.unlink_joint(id);
        self.joints.arena.remove(id).expect("a world keeps only live handles");
    }

    fn localised(&self, def: &JointDef) -> Result<JointDef> {
        def.validate()?;
        let mut frames = def.frames.map(|frame| Transform::new(frame.position, math::normalize(frame.rotation)));
        for (frame, body) in frames.iter_mut().zip(def.bodies) {
            let place = self.body(body)?.transform();
            if !def.frames_are_local {
                *frame = place.local_transform(frame);
            }
        }
        Ok(def.with_local_frames(frames))
    }

    fn link_joint(&mut self, id: JointId) {
        self.joints.link(id, &mut self.bodies);
        self.note_joint_change(id);
    }

    fn unlink_joint(&mut self, id: JointId) {
        self.joints.unlink(id, &mut self.bodies);
        self.note_joint_change(id);
    }

    /// Whether the two bodies collide may have changed, so one of them finds its pairs again.
    fn note_joint_change(&mut self, id: JointId) {
        self.wake_joint(id);
        self.awake_has_changed = true;
        let JointDef { bodies, collides, .. } = self.joints.arena[id].def;
        if let Some(body) = bodies.into_iter().find(|body| !collides && self.bodies[body.index()].yields()) {
            self.change(body, |_| {}).expect("a joint's bodies are live");
        }
    }

    fn wake_joint(&mut self, id: JointId) {
        for slot in self.joints.arena[id].slots() {
            if self.bodies[slot as usize].is_dynamic() {
                self.wake_slot(slot);
            }
        }
    }
}
