//! Rigid bodies, joints, ragdolls and a character controller.
