//! The skeletons, poses and ragdoll definitions of src/skeleton.ts.

use crate::assets::{Asset, Built};
use crate::boundary::{Fields, Flat, List, Read, Result, Value, Write};
use crate::values::{Transforms, material_over};
use kke::core::glam::Mat4;
use kke::core::{BoneTransform, Quat, RagdollDef, RagdollFit, RagdollPart, Skeleton, Transform, Vec3, check};

/// A pose that JavaScript has as ten numbers for each bone.
pub struct Pose(pub Vec<BoneTransform>);

impl Pose {
    /// Takes any numbers, for a crowd, in which one bad pose must not stop the others.
    pub fn unchecked(value: Value) -> Result<Self> {
        let Flat::<Vec<[f32; 10]>>(bones) = value.read()?;
        let bone = |[x, y, z, rotation @ .., sx, sy, sz]: [f32; 10]| {
            BoneTransform::new([x, y, z], Quat::from_array(rotation), [sx, sy, sz])
        };
        Ok(Self(bones.into_iter().map(bone).collect()))
    }
}

impl Read for Pose {
    fn read(value: Value) -> Result<Self> {
        let pose = Self::unchecked(value)?;
        pose.0.iter().try_for_each(BoneTransform::validate)?;
        Ok(pose)
    }
}

impl Write for Pose {
    fn write(&self) {
        let numbers = |&BoneTransform { translation: at, rotation: turn, scale }: &BoneTransform| {
            [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z]
        };
        Flat::from_iter(self.0.iter().map(numbers)).write();
    }
}

struct Bone((String, Option<usize>, BoneTransform));

impl Read for Bone {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let (name, parent) = (fields.required("name")?, fields.optional("parent")?);
        let (place, scale) = (fields.transform()?, fields.optional("scale")?.unwrap_or(Vec3::ONE));
        fields.finish(Self((name, parent, BoneTransform::new(place.position, place.rotation, scale))))
    }
}

impl Asset for Skeleton {
    const TYPE: &str = "Skeleton";

    fn build(source: Value) -> Result<Self> {
        Ok(Self::new(source.read::<Vec<Bone>>()?.into_iter().map(|bone| bone.0))?)
    }
}

/// As its list of bones.
impl Write for Skeleton {
    fn write(&self) {
        let bone = |&bone: &usize| {
            let BoneTransform { translation, rotation, scale } = self.rest()[bone];
            object!(name: self.names()[bone], parent: self.parents()[bone], position: translation, rotation, scale)
                .write();
        };
        List(&Vec::from_iter(0..self.bone_count()), bone).write();
    }
}

/// A ragdoll's definition, with the skeleton that it was fitted to.
pub struct Fitted {
    pub def: RagdollDef,
    skeleton: Built<Skeleton>,
}

impl Asset for Fitted {
    const TYPE: &str = "RagdollDef";

    fn build(source: Value) -> Result<Self> {
        let mut source = Fields::of(source)?;
        let skeleton: Built<Skeleton> = source.required("skeleton")?;
        let (mut fields, mut fit) = (Fields::of(source.required("options")?)?, RagdollFit::new());
        options!(fields => fit: mass, scale, thickness);
        let mut def = RagdollDef::fit(&skeleton, &fit)?;
        options!(fields => def: joint_friction, groups, reports_contacts, user_data);
        fields.with("material", |value| material_over(def.material, value).map(|material| def.material = material))?;
        def.validate()?;
        fields.finish(Self { def, skeleton })
    }
}

impl Fitted {
    fn or_rest(&self, pose: Option<Pose>) -> Pose {
        pose.unwrap_or_else(|| Pose(self.skeleton.rest().to_vec()))
    }
}

writes!(RagdollPart: |part| object!(..part => name, half_height, radius, mass, bones));

calls!(
    fn mannequin_bones() {
        Skeleton::mannequin()
    }

    fn horse_bones() {
        Skeleton::horse()
    }

    fn skeleton_bones(bones: Built<Skeleton>) {
        &*bones
    }

    fn skeleton_rest_pose(skeleton: Built<Skeleton>) {
        Pose(skeleton.rest().to_vec())
    }

    fn skeleton_matrices(skeleton: Built<Skeleton>, pose: Pose) {
        let mut in_model = Vec::new();
        skeleton.pose_in_model(&pose.0, &mut in_model)?;
        Flat::from_iter(in_model.into_iter().map(|bone| Mat4::from(bone).to_cols_array()))
    }

    fn blend_poses(from: Pose, to: Pose, share: f32) {
        check::length("bones", to.0.len(), from.0.len())?;
        check::fraction("the share", share)?;
        Pose(from.0.iter().zip(&to.0).map(|(from, to)| from.lerp(to, share)).collect())
    }

    fn ragdoll_def_parts(def: Built<Fitted>) {
        &def.def.parts
    }

    fn ragdoll_def_parts_from_pose(def: Built<Fitted>, model: Transform, pose: Option<Pose>) {
        let mut parts = Vec::new();
        def.def.parts_from_pose(&def.skeleton, &def.or_rest(pose).0, &model, &mut parts)?;
        Transforms(parts)
    }

    fn ragdoll_def_pose_from_parts(def: Built<Fitted>, parts: Transforms, model: Transform, pose: Option<Pose>) {
        let mut pose = def.or_rest(pose);
        def.def.pose_from_parts(&def.skeleton, &parts.0, &model, &mut pose.0)?;
        pose
    }
);
