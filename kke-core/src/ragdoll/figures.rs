//! Plain skeletons, for a ragdoll that has no model.

use crate::{BoneTransform, Skeleton};

/// A bone's name, its parent's, and its offset from that in metres. `#` stands for each side, and x is to the left.
type Bone = (&'static str, &'static str, [f32; 3]);

const MANNEQUIN: [Bone; 11] = [
    ("pelvis", "", [0.0, 0.95, 0.0]),
    ("spine", "pelvis", [0.0, 0.17, 0.0]),
    ("chest", "spine", [0.0, 0.18, 0.0]),
    ("neck", "chest", [0.0, 0.19, 0.0]),
    ("head", "neck", [0.0, 0.08, 0.0]),
    ("upperarm_#", "chest", [0.19, 0.13, 0.0]),
    ("lowerarm_#", "upperarm_#", [0.28, -0.08, 0.0]),
    ("hand_#", "lowerarm_#", [0.25, -0.07, 0.0]),
    ("thigh_#", "pelvis", [0.09, -0.03, 0.0]),
    ("calf_#", "thigh_#", [0.0, -0.42, 0.0]),
    ("foot_#", "calf_#", [0.0, -0.42, 0.0]),
];

const HORSE: [Bone; 13] = [
    ("pelvis", "", [0.0, 1.3, -0.55]),
    ("spine", "pelvis", [0.0, 0.0, 0.55]),
    ("chest", "spine", [0.0, 0.0, 0.5]),
    ("neck", "chest", [0.0, 0.1, 0.15]),
    ("head", "neck", [0.0, 0.45, 0.45]),
    ("tail", "pelvis", [0.0, 0.1, -0.25]),
    ("tail_end", "tail", [0.0, -0.45, -0.4]),
    ("upperarm_#", "chest", [0.17, -0.2, 0.0]),
    ("lowerarm_#", "upperarm_#", [0.0, -0.55, 0.0]),
    ("hand_#", "lowerarm_#", [0.0, -0.48, 0.0]),
    ("thigh_#", "pelvis", [0.18, -0.15, 0.0]),
    ("calf_#", "thigh_#", [0.0, -0.58, -0.05]),
    ("foot_#", "calf_#", [0.0, -0.5, 0.0]),
];

impl Skeleton {
    /// A person of 1.75 m who stands on the origin and faces +Z.
    pub fn mannequin() -> Self {
        Self::from_table(&MANNEQUIN)
    }

    /// A horse of 1.6 m at the shoulder that stands on the origin and faces +Z.
    pub fn horse() -> Self {
        Self::from_table(&HORSE)
    }

    fn from_table(table: &[Bone]) -> Self {
        let mut bones: Vec<(String, Option<usize>, BoneTransform)> = Vec::new();
        for &(name, parent, [x, y, z]) in table {
            for (side, mirror) in [("l", 1.0), ("r", -1.0)].into_iter().take(1 + usize::from(name.contains('#'))) {
                let parent = bones.iter().position(|bone| bone.0 == parent.replace('#', side));
                bones.push((name.replace('#', side), parent, BoneTransform::at([x * mirror, y, z])));
            }
        }
        Self::new(bones).expect("the tables are sound")
    }
}
