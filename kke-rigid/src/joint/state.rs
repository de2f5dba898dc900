//! One joint, as the world keeps it.

use super::def::{JointDef, JointKind};
use crate::body::{Bodies, Slot};
use kke_core::{Quat, Transform, Vec3, math};
use std::f32::consts::{PI, TAU};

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
    /// What [`JointDef::limit`] bounds: an angle or twist in radians, or a travel or length in metres. For a gear it is
    /// how far the teeth have slipped.
    pub position: f32,
    /// How far the axis has swung about Y and about Z, in radians.
    pub swing: [f32; 2],
    /// What it exerted on the second body, in N.
    pub force: Vec3,
    /// What it exerted on the second body about the anchor, in N·m.
    pub torque: Vec3,
}

impl JointState {
    /// Where the second frame's origin is along the axes of the first, in metres: a six-axis joint's travel.
    pub fn travel(&self) -> Vec3 {
        self.frames[0].local_point(self.frames[1].position)
    }

    /// The travels, the twist and the swings.
    pub(crate) fn six_positions(&self) -> [f32; 6] {
        let travel = self.travel();
        [travel.x, travel.y, travel.z, self.position, self.swing[0], self.swing[1]]
    }
}

/// The impulses of a joint's last substep, with which the next step starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impulses {
    pub point: Vec3,
    pub turn: Vec3,
    /// The drive, the lower and upper limits, and the swing limit.
    pub rows: [f32; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    /// With local frames.
    pub def: JointDef,
    pub impulses: Impulses,
    pub force: Vec3,
    pub torque: Vec3,
    /// How far a gear's second body is ahead of where the ratio puts it, in radians.
    pub slip: f32,
    /// How far its anchors part under a load, in m/N. It is zero but in an elastic rope.
    pub compliance: f32,
    /// Whether what it holds rigidly is solved directly, with the other joints of its chain. It holds while it is awake.
    pub is_in_chain: bool,
}

impl Joint {
    /// Whether the iterative solver has any of its equations.
    pub fn is_iterated(&self) -> bool {
        let def = &self.def;
        match def.kind {
            JointKind::SixAxis | JointKind::Gear | JointKind::Pulley | JointKind::Filter => false,
            _ if !self.is_in_chain => true,
            JointKind::Ball => def.motor.is_some() || def.limit.is_some() || def.swing_limit.is_some(),
            JointKind::Distance => def.motor.is_some() || def.limit.is_some_and(|[low, high]| 0.0 < low && low < high),
            _ => false,
        }
    }

    pub fn slots(&self) -> [Slot; 2] {
        self.def.bodies.map(|body| body.index() as Slot)
    }

    /// From each centre of mass to its anchor, in that body's axes.
    ///
    /// Inlined, an anchor would be loaded together with its transform's padding. What lies there is often a subnormal
    /// number, and multiplying one takes as long as all else that is done for a joint.
    #[inline(never)]
    pub fn local_arms(&self, centers: [Vec3; 2]) -> [Vec3; 2] {
        [0, 1].map(|side| self.def.frames[side].position - centers[side])
    }

    pub fn is_overloaded(&self) -> bool {
        self.force.length() > self.def.break_force || self.torque.length() > self.def.break_torque
    }

    pub fn state(&self, bodies: &Bodies<'_>) -> JointState {
        let frames = [0, 1].map(|side| bodies.at(self.slots()[side]).transform() * self.def.frames[side]);
        let relative = frames[0].local_transform(&frames[1]);
        let (twist, swing) = (twist_angle(relative.rotation), swing_vector(relative.rotation));
        let position = match self.def.kind {
            JointKind::Fixed | JointKind::Ball | JointKind::Hinge | JointKind::SixAxis => twist,
            JointKind::Gear => self.slip,
            JointKind::Pulley => {
                let [first, second] = [0, 1].map(|side| frames[side].position.distance(self.def.wheels[side]));
                first + self.def.ratio * second
            }
            JointKind::Slider => relative.position.x,
            JointKind::Distance | JointKind::Spring | JointKind::Filter => relative.position.length(),
        };
        JointState { frames, position, swing: [swing.y, swing.z], force: self.force, torque: self.torque }
    }
}

/// The turn about X in a rotation that twists first and then swings, within ±π.
#[inline]
pub(crate) fn twist_angle(rotation: Quat) -> f32 {
    2.0 * libm::atan2f(rotation.x * rotation.w.signum(), rotation.w.abs())
}

/// The twist angle, wrapped to within π of the middle of the limit, or else of the motor's target.
pub(crate) fn wrapped_twist(def: &JointDef, relative: Quat) -> f32 {
    let middle = def.limit.map(|[low, high]| 0.5 * (low + high)).or(def.motor.map(|motor| motor.position));
    middle.map_or(0.0, |middle| {
        let twist = twist_angle(relative);
        twist - TAU * libm::floorf((twist - middle + PI) / TAU)
    })
}

/// The shortest turn that takes X where `rotation` does: its axis times its angle.
#[inline]
pub(crate) fn swing_vector(rotation: Quat) -> Vec3 {
    let bone = math::rotate(rotation, Vec3::X);
    let axis = Vec3::X.cross(bone);
    axis.normalize_or(Vec3::Y) * libm::atan2f(axis.length(), bone.x)
}
