//! Reads the skins of a glTF file into one skeleton and one mesh.

use std::path::Path;

use gltf::json::validation::Checked;
use gltf::mesh::Semantic;
use gltf::{Accessor, Node};
use kke::core::{BoneTransform, Pose, Skeleton, math};
use kke::glam::{Affine3, Mat4, Quat, Vec3};

use super::Rigged;
use super::gltf_clips::read_clips;
use crate::error::{DemoError, Result};
use crate::model::{GltfFile, Model, Parsed, Part};

/// A bone, and what takes a part's vertices into its space.
type Binding = (usize, Affine3);

impl Rigged {
    /// Reads a glTF or GLB file that has a skin. Parts with no skin ride on their nodes.
    pub fn open(path: &Path) -> Result<Self> {
        let mut model = Model::open(path, None)?;
        let Some(file) = model.gltf.take().filter(|_| model.is_skinned()) else {
            return Err(DemoError::refused(format_args!(
                "{} has no skin, so nothing in it can jiggle",
                path.display()
            )));
        };
        let unreadable = |cause: String| DemoError::read(path, cause);
        let nodes = Nodes::new(&file, &model.parts);
        let posed = nodes.skeleton(nodes.used.iter().map(local_transform).collect())?;
        let bindings = model.parts.iter().map(|part| nodes.bindings(&file, part, &posed));
        let bindings = bindings.collect::<Parsed<Vec<_>>>().map_err(unreadable)?;
        let skins = model.parts.iter().zip(&bindings).filter(|(part, _)| part.skinned);

        let mut rigged = Self {
            skeleton: nodes.skeleton(bind_pose(&posed, skins.map(|(_, bindings)| bindings.as_slice())))?,
            base_pose: posed.rest().clone(),
            mesh: model.mesh,
            bones: Vec::new(),
            weights: Vec::new(),
            surfaces: model.surfaces,
            clips: read_clips(&file, &nodes.bone_of_node).map_err(unreadable)?,
            attachments: (0..posed.bone_count())
                .filter(|&bone| !posed.subtree(bone).any(|it| nodes.is_joint(it)))
                .collect(),
        };
        for (part, bindings) in model.parts.iter().zip(&bindings) {
            let influences = read_influences(&file, part).map_err(unreadable)?;
            rigged.bind(part, bindings, influences).map_err(unreadable)?;
        }
        Ok(rigged)
    }

    /// Moves a part's vertices into the shared rest pose, and notes their bones.
    fn bind(&mut self, part: &Part, bindings: &[Binding], influences: Vec<([u32; 4], [f32; 4])>) -> Parsed<()> {
        for (vertex, (joints, weights)) in part.vertices.clone().zip(influences) {
            let total: f32 = weights.iter().sum();
            if !total.is_finite() || weights.iter().any(|&weight| weight < 0.0) {
                return Err(format!("a skin weight of {} is negative or not finite", part.name));
            }
            let weights = if total > 0.0 { weights.map(|weight| weight / total) } else { [1.0, 0.0, 0.0, 0.0] };
            let (mut bones, mut position, mut normal) = ([0; 4], Vec3::ZERO, Vec3::ZERO);
            for slot in (0..4).filter(|&slot| weights[slot] > 0.0) {
                let &(bone, into_bone) = bindings.get(joints[slot] as usize).ok_or_else(|| {
                    format!("joint {} is out of range: the skin has {}", joints[slot], bindings.len())
                })?;
                let to_rest = self.skeleton.rest_in_model()[bone] * into_bone;
                bones[slot] = bone as u16;
                position += to_rest.transform_point3(self.mesh.positions[vertex]) * weights[slot];
                normal += to_rest.matrix3 * self.mesh.normals.get(vertex).copied().unwrap_or_default() * weights[slot];
            }
            self.mesh.positions[vertex] = position;
            if let Some(stored) = self.mesh.normals.get_mut(vertex) {
                *stored = normal.normalize_or(Vec3::Y);
            }
            self.bones.push(bones);
            self.weights.push(weights);
        }
        Ok(())
    }
}

/// The nodes that become bones: joints, the nodes of parts with no skin, and all that carry those.
struct Nodes<'a> {
    used: Vec<Node<'a>>,
    bone_of_node: Vec<Option<usize>>,
    parents: Vec<Option<usize>>,
    joints: Vec<bool>,
}

impl<'a> Nodes<'a> {
    fn new(file: &'a GltfFile, parts: &[Part]) -> Self {
        let count = file.document.nodes().len();
        let (mut parents, mut joints, mut needed) = (vec![None; count], vec![false; count], vec![false; count]);
        for node in file.document.nodes() {
            node.children().for_each(|child| parents[child.index()] = Some(node.index()));
        }
        file.document.skins().flat_map(|skin| skin.joints()).for_each(|joint| joints[joint.index()] = true);
        let riders = parts.iter().filter(|part| !part.skinned).map(|part| part.node);
        for first in (0..count).filter(|&node| joints[node]).chain(riders) {
            let mut next = Some(first);
            while let Some(node) = next.filter(|&node| !std::mem::replace(&mut needed[node], true)) {
                next = parents[node];
            }
        }
        let used: Vec<Node> = file.document.nodes().filter(|node| needed[node.index()]).collect();
        let mut bone_of_node = vec![None; count];
        used.iter().enumerate().for_each(|(bone, node)| bone_of_node[node.index()] = Some(bone));
        Self { used, bone_of_node, parents, joints }
    }

    fn is_joint(&self, bone: usize) -> bool {
        self.joints[self.used[bone].index()]
    }

    /// Only joints keep their names, or a wig's mesh would be taken for a bone of hair.
    fn skeleton(&self, rest: Pose) -> Result<Skeleton> {
        let bones = self.used.iter().enumerate().map(|(bone, node)| {
            let parent = self.parents[node.index()].and_then(|parent| self.bone_of_node[parent]);
            (node.name().filter(|_| self.is_joint(bone)).unwrap_or_default(), parent, rest[bone])
        });
        Skeleton::new(bones).map_err(DemoError::refused)
    }

    fn bindings(&self, file: &GltfFile, part: &Part, posed: &Skeleton) -> Parsed<Vec<Binding>> {
        let bone = |node: usize| self.bone_of_node[node].unwrap_or(0);
        let Some(skin) = file.document.nodes().nth(part.node).and_then(|node| node.skin()) else {
            return Ok(vec![(bone(part.node), inverse(&posed.rest_in_model()[bone(part.node)]))]);
        };
        let matrices = match skin.inverse_bind_matrices() {
            Some(accessor) => file.floats::<16>(&accessor)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints().count()],
        };
        if matrices.len() < skin.joints().count() {
            return Err(format!("skin {} has fewer inverse bind matrices than joints", skin.index()));
        }
        let matrices = matrices.iter().map(|matrix| Affine3::from_mat4(Mat4::from_cols_array(matrix)));
        Ok(skin.joints().map(|joint| bone(joint.index())).zip(matrices).collect())
    }
}

fn local_transform(node: &Node) -> BoneTransform {
    let (translation, rotation, scale) = node.transform().decomposed();
    BoneTransform::new(translation, math::normalize(Quat::from_array(rotation)), scale)
}

/// Zero for a node that is scaled to nothing.
fn inverse(transform: &Affine3) -> Affine3 {
    let matrix3 = math::inverse_or_zero(transform.matrix3);
    Affine3 { matrix3, translation: -(matrix3 * transform.translation) }
}

/// The pose in which the mesh was bound, which need not be the one that its nodes were left in.
fn bind_pose<'a>(posed: &Skeleton, skins: impl Iterator<Item = &'a [Binding]>) -> Pose {
    let mut bound: Vec<Option<Affine3>> = vec![None; posed.bone_count()];
    for skin in skins {
        // Each skin may have a space of its own. A joint that an earlier one shares relates the two.
        let shared = skin.iter().find_map(|&(bone, into_bone)| Some(bound[bone]? * into_bone));
        for (bone, into_bone) in skin {
            bound[*bone].get_or_insert(shared.unwrap_or(Affine3::IDENTITY) * inverse(into_bone));
        }
    }
    let (mut pose, mut in_model) = (posed.rest().clone(), vec![Affine3::IDENTITY; bound.len()]);
    for &bone in posed.order() {
        let parent = posed.parents()[bone].map_or(Affine3::IDENTITY, |parent| in_model[parent]);
        if let Some(local) =
            bound[bone].map(|bound| inverse(&parent) * bound).filter(|it| it.matrix3.determinant().is_normal())
        {
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            pose[bone] = BoneTransform::new(translation, math::normalize(rotation), scale);
        }
        in_model[bone] = parent * pose[bone].to_affine();
    }
    pose
}

/// Each vertex's joints and weights. A part with no skin is all on its one binding.
fn read_influences(file: &GltfFile, part: &Part) -> Parsed<Vec<([u32; 4], [f32; 4])>> {
    let root = file.document.as_json();
    let accessor = |semantic: Semantic| -> Option<Accessor> {
        let primitive = &root.meshes[root.nodes[part.node].mesh?.value()].primitives[part.primitive];
        file.document.accessors().nth(primitive.attributes.get(&Checked::Valid(semantic))?.value())
    };
    let Some((joints, weights)) =
        accessor(Semantic::Joints(0)).zip(accessor(Semantic::Weights(0))).filter(|_| part.skinned)
    else {
        return Ok(vec![([0; 4], [1.0, 0.0, 0.0, 0.0]); part.vertices.len()]);
    };
    if joints.count() != part.vertices.len() || weights.count() != part.vertices.len() {
        return Err(format!("the joints or weights of {} do not match its vertices", part.name));
    }
    Ok(file.integers(&joints)?.into_iter().zip(file.floats(&weights)?).collect())
}
