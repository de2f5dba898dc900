//! Joints and ragdolls.

use crate::joint::{Joint, JointDef, JointId, JointKind, Motor};
use crate::ragdoll::{Muscle, Ragdoll};
use kke_core::codec::within_limits;
use kke_core::{Result, Vec3, check, record};

kke_core::stored_handles!(JointId);

record!(enum JointKind {
    0 => Fixed, 1 => Ball, 2 => Hinge, 3 => Slider, 4 => Distance, 5 => Spring,
    6 => SixAxis, 7 => Gear, 8 => Pulley, 9 => Filter
});
record!(Motor { 1: position, 2: rotation, 3: speed, 4: hertz, 5: damping_ratio, 6: max_force });
record!(JointDef {
    1: kind, 2: bodies, 3: frames, 4: frames_are_local, 5: limit = None, 6: swing_limit = None, 7: motor = None,
    8: rest_length = 0.0, 9: stiffness = 0.0, 10: damping = 0.0, 11: break_force = f32::INFINITY,
    12: break_torque = f32::INFINITY, 13: collides, 14: travel_ranges = [[0.0; 2]; 3], 15: turn_ranges = [[0.0; 2]; 3],
    16: ratio = 1.0, 17: wheels = [Vec3::ZERO; 2], 18: travel_motors = [None; 3], 19: turn_motors = [None; 3]
} where check_def);
record!(Joint { 1: def, 2: force, 3: torque, 4: slip = 0.0, 5: compliance = 0.0; impulses, is_in_chain } where check_load);

record!(Muscle { 1: joint, 2: parts, 3: friction, 4: strongest });
record!(Ragdoll { 1: bodies, 2: muscles } where check_parts);

fn check_def(def: &JointDef) -> Result<()> {
    JointDef { frames: def.frames.map(within_limits), ..*def }.validate()
}

fn check_load(joint: &Joint) -> Result<()> {
    check::finite("a gear's slip", joint.slip)?;
    check::non_negative("a joint's compliance", joint.compliance)?;
    check::vector("a joint's force", joint.force).and(check::vector("a joint's torque", joint.torque))
}

fn check_parts(ragdoll: &Ragdoll) -> Result<()> {
    let mut parts = ragdoll.muscles.iter().flat_map(|muscle| muscle.parts);
    parts.try_for_each(|part| check::index("ragdoll part", part, ragdoll.bodies.len()))
}
