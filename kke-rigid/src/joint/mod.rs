//! Joints, as the world keeps them.

mod def;

pub use def::{JointDef, JointKind, Motor};

use crate::body::{Body, Slot};
use kke_core::{Arena, Quat, Transform, Vec3, math};
use std::collections::BTreeSet;

kke_core::handle!(
    /// Names a joint.
    JointId,
    "joint"
);

/// How a joint stands after the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// Each frame, in world space.
    pub frames: [Transform; 2],
    /// What [`JointDef::limit`] bounds: an angle or twist in radians, or a travel or distance in metres.
    pub position: f32,
    /// How far the axis has swung about Y and about Z, in radians.
    pub swing: [f32; 2],
    /// What it exerted on the second body, in N.
    pub force: Vec3,
    /// What it exerted on the second body about the anchor, in N·m.
    pub torque: Vec3,
}

/// The impulses of a joint's last substep, with which the next step starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impulses {
    pub point: Vec3,
    pub turn: Vec3,
    /// The drive, the lower and upper limits, and the swing limit.
    pub rows: [f32; 4],
}

kke_core::store!(Impulses { point, turn, rows });

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    /// With local frames.
    pub def: JointDef,
    pub impulses: Impulses,
    pub force: Vec3,
    pub torque: Vec3,
}

kke_core::store!(Joint { def, impulses, force, torque });

impl Joint {
    pub fn slots(&self) -> [Slot; 2] {
        self.def.bodies.map(|body| body.index() as Slot)
    }

    pub fn is_overloaded(&self) -> bool {
        self.force.length() > self.def.break_force || self.torque.length() > self.def.break_torque
    }

    pub fn state(&self, bodies: &[Body]) -> JointState {
        let frames = [0, 1].map(|side| bodies[self.def.bodies[side].index()].transform() * self.def.frames[side]);
        let relative = frames[0].local_transform(&frames[1]);
        let (twist, swing) = (twist_angle(relative.rotation), swing_vector(relative.rotation));
        let position = match self.def.kind {
            JointKind::Fixed | JointKind::Ball | JointKind::Hinge => twist,
            JointKind::Slider => relative.position.x,
            JointKind::Distance | JointKind::Spring => relative.position.length(),
        };
        JointState { frames, position, swing: [swing.y, swing.z], force: self.force, torque: self.torque }
    }
}

/// The turn about X in a rotation that twists first and then swings, within ±π.
#[inline]
pub(crate) fn twist_angle(rotation: Quat) -> f32 {
    2.0 * libm::atan2f(rotation.x * rotation.w.signum(), rotation.w.abs())
}

/// The shortest turn that takes X where `rotation` does: its axis times its angle.
#[inline]
pub(crate) fn swing_vector(rotation: Quat) -> Vec3 {
    let bone = math::rotate(rotation, Vec3::X);
    let axis = Vec3::X.cross(bone);
    axis.normalize_or(Vec3::Y) * libm::atan2f(axis.length(), bone.x)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    pub arena: Arena<JointId, Joint>,
    /// Each joint twice: under either body, with the other.
    by_body: BTreeSet<(Slot, Slot, JointId)>,
    awake: Vec<JointId>,
}

kke_core::store!(Joints { arena; by_body, awake });

impl Joints {
    pub fn link(&mut self, id: JointId, bodies: &mut [Body]) {
        let [a, b] = self.arena[id].slots();
        self.by_body.extend([(a, b, id), (b, a, id)]);
        [a, b].into_iter().for_each(|slot| bodies[slot as usize].joint_count += 1);
    }

    pub fn unlink(&mut self, id: JointId, bodies: &mut [Body]) {
        let [a, b] = self.arena[id].slots();
        for (slot, other) in [(a, b), (b, a)] {
            self.by_body.remove(&(slot, other, id));
            bodies[slot as usize].joint_count -= 1;
        }
    }

    /// A body's joints, each with its other body.
    pub fn of(&self, slot: Slot) -> impl Iterator<Item = (Slot, JointId)> {
        let from = self.by_body.range((slot, 0, JointId::from_bits(0))..);
        from.take_while(move |entry| entry.0 == slot).map(|&(_, other, id)| (other, id))
    }

    /// Whether a joint keeps the two from colliding.
    pub fn shields(&self, [a, b]: [Slot; 2]) -> bool {
        self.of(a).any(|(other, id)| other == b && !self.arena[id].def.collides)
    }

    pub fn awake(&self) -> impl Iterator<Item = (JointId, [Slot; 2])> {
        self.awake.iter().filter_map(|&id| Some((id, self.arena.get(id).ok()?.slots())))
    }

    /// Lists the joints of the awake bodies, in the order of their handles.
    pub fn list_awake(&mut self, awake: &[Slot], bodies: &[Body]) {
        let mut list = std::mem::take(&mut self.awake);
        list.clear();
        if !self.arena.is_empty() {
            let jointed = awake.iter().filter(|&&slot| bodies[slot as usize].joint_count > 0);
            list.extend(jointed.flat_map(|&slot| self.of(slot)).map(|(_, id)| id));
            list.sort_unstable();
            list.dedup();
        }
        self.awake = list;
    }
}
