//! Small values.

use crate::{
    Aabb, AnyBody, AssetId, Blast, BodyState, BoneTransform, CharacterModel, CharacterMotion, Contact, FixedClock,
    Groups, Legs, LockedAxes, MassProperties, Material, Motion, RagdollLimit, SimdLevel, SoftFace, Transform, Velocity,
    Wind, record,
};

crate::stored_handles!(AssetId);

record!(Aabb { 1: min, 2: max });
record!(Transform { 1: position, 2: rotation });
record!(Velocity { 1: linear, 2: angular });
record!(BoneTransform { 1: rotation, 2: translation, 3: scale });
record!(MassProperties { 1: mass, 2: center, 3: inertia });
record!(Material {
    1: density, 2: young, 3: poisson, 4: strength, 5: fracture_energy, 6: yield_stress, 7: friction, 8: restitution
} where Self::validate);

record!(enum Motion { 0 => Dynamic, 1 => Inactive, 2 => Kinematic, 3 => Static });
record!(LockedAxes { 1: translation, 2: rotation });
record!(Groups { 1: member, 2: accepts });
record!(BodyState { 1: motion, 2: transform, 3: velocity, 4: velocity_before, 5: awake });
record!(Contact { 1: bodies, 2: point, 3: normal, 4: impulse, 5: approach_speed, 6: triangle = None });
record!(CharacterModel { 1: body, 2: shape, 3: transform, 4: mass, 5: velocity, 6: legs, 7: reach });
record!(Legs { 1: velocity, 2: axes, 3: forces });
record!(CharacterMotion { 1: shift, 2: velocity, 3: impulse });
record!(SoftFace { 1: body, 2: mass, 3: velocity, 4: corners });
record!(enum AnyBody { 0 => Rigid(1: id), 1 => Soft(1: id), 2 => Jelly(1: id), 3 => Ball(1: id), 4 => Cloth(1: id) });
record!(Wind { 1: velocity, 2: gustiness } where Self::validate);
record!(Blast { 1: center, 2: radius, 3: speed, 4: groups });
record!(enum RagdollLimit { 0 => Ball { 1: swing, 2: twist }, 1 => Hinge(1: range) });

record!(FixedClock { 1: step, 2: max_steps, 3: owed_steps } where Self::validate);
record!(enum SimdLevel { 0 => Widest, 1 => Baseline });
