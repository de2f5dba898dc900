//! The rigid equations of each kind of joint, where its bodies are now.

use super::triple::Triple;
use crate::body::Body;
use crate::joint::{self, Joint, JointDef, JointKind};
use crate::solver::rows::Response;
use kke_core::glam::DVec3;
use kke_core::{Mat3, Quat, Vec3, math};

/// A body of a chain.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChainBody {
    pub row: usize,
    pub is_dynamic: bool,
    pub local_center: Vec3,
    pub first_center: DVec3,
    pub first_rotation: Quat,
    pub center: DVec3,
    pub rotation: Quat,
    /// Since the step began.
    pub turn: Vec3,
    /// Turns scaled spin into spin about the world's axes.
    pub to_world: Mat3,
    /// The inertia, in kg·m², that it needs so as not to ring under its joints' tension.
    pub needed_inertia: f32,
    /// Its inverse mass along each axis; and its own inertia as a share of the needed one, about each principal axis.
    pub weights: [Triple; 2],
}

impl ChainBody {
    pub fn new(body: &Body, row: usize, response: &Response) -> Self {
        Self {
            row,
            is_dynamic: body.is_dynamic(),
            local_center: body.mass.center,
            first_center: body.center,
            first_rotation: body.rotation,
            center: body.center,
            rotation: body.rotation,
            turn: Vec3::ZERO,
            to_world: response.to_world,
            needed_inertia: 0.0,
            weights: [Triple::of(response.inverse_mass), Triple::of(Vec3::ONE)],
        }
    }

    pub fn set_needed_inertia(&mut self, inertia: f32) {
        (self.needed_inertia, self.weights[1]) = (inertia, Triple::of(self.inertia_share_for(inertia)));
    }

    /// It is at most 1.
    pub fn inertia_share_for(&self, needed_inertia: f32) -> Vec3 {
        let Mat3 { x_axis, y_axis, z_axis } = self.to_world;
        let inverse_inertia = Vec3::new(x_axis.length_squared(), y_axis.length_squared(), z_axis.length_squared());
        (inverse_inertia * needed_inertia).max(Vec3::ONE).recip()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// Holds the anchors together along a direction, or at a distance.
    Linear,
    /// Holds the frames together about an axis.
    Angular,
    /// Damps the motion across a rod or a rope, for its geometric stiffness.
    Sideways,
    /// Keeps a point of a load out of the body that it rests on.
    Contact,
    /// Fills a joint's or a load's equations up to a multiple of three, and never acts.
    Padding,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Equation {
    pub role: Role,
    /// Whether it only keeps its error from rising above zero, as a rope or a limit does.
    pub is_one_sided: bool,
    pub is_motor: bool,
    /// A motor's index among the chain's drives.
    pub drive: usize,
    /// Its joint and its bodies, as indices within the chain.
    pub joint: usize,
    pub bodies: [usize; 2],
    /// The direction of its force on the second body, or the axis of its torque.
    pub axis: Vec3,
    /// For each body: the linear part, and the angular part in scaled units.
    pub jacobian: [[Triple; 2]; 2],
    /// In metres or radians.
    pub error: f32,
}

impl Equation {
    #[inline(always)]
    pub fn padding(joint: usize, bodies: [usize; 2]) -> Self {
        let (role, axis, jacobian) = (Role::Padding, Vec3::ZERO, [[Triple::ZERO; 2]; 2]);
        Self { role, is_one_sided: false, is_motor: false, drive: 0, joint, bodies, axis, jacobian, error: 0.0 }
    }

    /// Fills the last three.
    #[inline]
    pub fn pad(equations: &mut Vec<Self>) {
        if let Some(&Self { joint, bodies, .. }) = equations.last().filter(|_| !equations.len().is_multiple_of(3)) {
            equations.resize(equations.len().next_multiple_of(3), Self::padding(joint, bodies));
        }
    }
}

/// What the solver must know of a joint's geometry besides its equations, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lengths {
    pub arms: [f32; 2],
    pub span: f32,
}

/// Appends the equations of the chain's joint number `index`. Their number depends on its definition alone.
pub(super) fn append(
    joint: &Joint,
    index: usize,
    ends: [usize; 2],
    local_arms: &[Vec3; 2],
    bodies: &[ChainBody],
    equations: &mut Vec<Equation>,
) -> Lengths {
    let (def, [a, b]) = (&joint.def, [&bodies[ends[0]], &bodies[ends[1]]]);
    let mut arms = [math::rotate(a.rotation, local_arms[0]), math::rotate(b.rotation, local_arms[1])];
    let gap = (b.center - a.center + (arms[1] - arms[0]).as_dvec3()).as_vec3();
    if matches!(def.kind, JointKind::Slider | JointKind::SixAxis) {
        arms[0] += gap;
    }
    let mut out = Writer { equations, joint: index, ends, bodies: [a, b], arms };
    let frames =
        || [math::compose(a.rotation, def.frames[0].rotation), math::compose(b.rotation, def.frames[1].rotation)];
    let across = |frame: Quat| [math::rotate(frame, Vec3::Y), math::rotate(frame, Vec3::Z)];

    match (def.kind, def.limit) {
        (JointKind::Distance, Some([low, high])) => {
            let line = gap.normalize_or(Vec3::Y);
            out.push(Role::Linear, line, gap.length() - high).is_one_sided = low < high;
            <[Vec3; 2]>::from(line.any_orthonormal_pair())
                .into_iter()
                .for_each(|axis| _ = out.push(Role::Sideways, axis, 0.0));
        }
        (JointKind::Pulley, Some([_, length])) => {
            let ropes =
                [0, 1].map(|side| (out.bodies[side].center - def.wheels[side].as_dvec3()).as_vec3() + arms[side]);
            let axes = [ropes[0].normalize_or_zero(), ropes[1].normalize_or_zero() * def.ratio];
            out.push_each(Role::Linear, axes, ropes[0].length() + def.ratio * ropes[1].length() - length)
                .is_one_sided = true;
        }
        (JointKind::Gear, _) => {
            let [first, second] = frames().map(|frame| math::rotate(frame, Vec3::X));
            let slip = joint.slip + def.ratio * first.dot(a.turn) + second.dot(b.turn);
            out.push_each(Role::Angular, [first * def.ratio, second], slip);
        }
        (JointKind::SixAxis, _) => six_axes(def, frames(), gap, &mut out),
        (JointKind::Slider, _) => {
            across(frames()[0]).into_iter().for_each(|axis| _ = out.push(Role::Linear, axis, axis.dot(gap)))
        }
        _ => out.push_point(gap),
    }
    match def.kind {
        JointKind::Hinge => {
            let [first, second] = frames();
            let (axes, relative) = (Mat3::from_quat(first), math::compose(math::conjugate(first), second));
            let bone = math::rotate(relative, Vec3::X);
            out.push(Role::Angular, axes.y_axis, -bone.z);
            out.push(Role::Angular, axes.z_axis, bone.y);
            out.push_limit_and_motor(def, Role::Angular, axes.x_axis, joint::wrapped_twist(def, relative));
        }
        JointKind::Fixed | JointKind::Slider => {
            let [first, second] = frames();
            let error = math::log(math::compose(second, math::conjugate(first)));
            Vec3::AXES.into_iter().for_each(|axis| _ = out.push(Role::Angular, axis, axis.dot(error)));
            if def.kind == JointKind::Slider {
                let axis = math::rotate(first, Vec3::X);
                out.push_limit_and_motor(def, Role::Linear, axis, axis.dot(gap));
            }
        }
        _ => {}
    }
    Equation::pad(out.equations);
    Lengths { arms: arms.map(Vec3::length), span: gap.length() }
}

fn six_axes(def: &JointDef, [first, second]: [Quat; 2], gap: Vec3, out: &mut Writer<'_>) {
    let mut push = |at: usize, axis: Vec3, position: f32| {
        let role = if at < 3 { Role::Linear } else { Role::Angular };
        out.push_range(role, axis, position, def.range_of(at));
        if let Some(motor) = def.motor_of(at) {
            out.push(role, axis, def.off_target(at, position, motor)).is_motor = true;
        }
    };
    for (at, axis) in Vec3::AXES.map(|axis| math::rotate(first, axis)).into_iter().enumerate() {
        push(at, axis, axis.dot(gap));
    }
    let relative = math::compose(math::conjugate(first), second);
    let (swing, bone) = (joint::swing_vector(relative), math::rotate(relative, Vec3::X));
    // The rates of all three angles grow without bound as the axis swings right round.
    let twist_axis = (Vec3::X + bone) / (1.0 + bone.x).max(0.1);
    push(3, math::rotate(first, twist_axis), joint::twist_angle(relative));
    let (radial, stretch) =
        (swing.normalize_or(Vec3::Y), (swing.length() / bone.cross(Vec3::X).length().max(1e-6)).clamp(1.0, 4.0));
    for at in [1, 2] {
        let axis = radial * radial[at] + bone.cross(radial) * (Vec3::X.cross(radial)[at] * stretch);
        push(3 + at, math::rotate(first, axis), swing[at]);
    }
}

/// Appends the equations of one joint.
struct Writer<'a> {
    equations: &'a mut Vec<Equation>,
    joint: usize,
    ends: [usize; 2],
    bodies: [&'a ChainBody; 2],
    arms: [Vec3; 2],
}

impl Writer<'_> {
    /// An equation whose error grows as the second body moves along or about `axis`, relative to the first.
    #[inline]
    fn push(&mut self, role: Role, axis: Vec3, error: f32) -> &mut Equation {
        self.push_each(role, [-axis, axis], error)
    }

    /// An equation whose error grows as each body moves along or about its own axis.
    #[inline(always)]
    fn push_each(&mut self, role: Role, axes: [Vec3; 2], error: f32) -> &mut Equation {
        let side = |side: usize| {
            let (force, torque) = match role {
                Role::Angular => (Vec3::ZERO, axes[side]),
                _ => (axes[side], self.arms[side].cross(axes[side])),
            };
            [Triple::of(force), Triple::of(self.bodies[side].to_world.mul_transpose_vec3(torque))]
        };
        let (at, jacobian) = (self.equations.len(), [side(0), side(1)]);
        self.equations.push(Equation {
            role,
            axis: axes[1],
            jacobian,
            error,
            ..Equation::padding(self.joint, self.ends)
        });
        &mut self.equations[at]
    }

    /// The three that hold the anchors together, along the world's axes.
    fn push_point(&mut self, gap: Vec3) {
        let levers = |side: usize, arm: Vec3| {
            let Mat3 { x_axis, y_axis, z_axis } = self.bodies[side].to_world;
            Mat3::from_cols(x_axis.cross(arm), y_axis.cross(arm), z_axis.cross(arm)).transpose()
        };
        let (first, second) = (levers(0, -self.arms[0]), levers(1, self.arms[1]));
        let equation = |at: usize| {
            let axis = Vec3::AXES[at];
            let jacobian =
                [[Triple::of(-axis), Triple::of(first.col(at))], [Triple::of(axis), Triple::of(second.col(at))]];
            Equation { role: Role::Linear, axis, jacobian, error: gap[at], ..Equation::padding(self.joint, self.ends) }
        };
        self.equations.extend([equation(0), equation(1), equation(2)]);
    }

    fn push_limit_and_motor(&mut self, def: &JointDef, role: Role, axis: Vec3, position: f32) {
        if let Some(range) = def.limit {
            self.push_range(role, axis, position, range);
        }
        if let Some(motor) = &def.motor {
            self.push(role, axis, position - motor.position).is_motor = true;
        }
    }

    /// Keeps `position` within a range, by an equation for its nearer end.
    fn push_range(&mut self, role: Role, axis: Vec3, position: f32, [low, high]: [f32; 2]) {
        if high.is_finite() && high - position <= position - low {
            self.push(role, axis, position - high).is_one_sided = low < high;
        } else if low.is_finite() {
            self.push(role, -axis, low - position).is_one_sided = low < high;
        }
    }
}
