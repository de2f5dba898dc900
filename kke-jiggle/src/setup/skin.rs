//! A skinned mesh, borrowed for editing.

use bytemuck::Pod;
use kke_core::{Error, Result, Skeleton, Vec3, check, limits};

/// The vertex data of one skinned mesh, in model space, in the skeleton's rest pose.
///
/// If a file's rest pose is not the pose that its mesh was bound in, build the [`Skeleton`] from the bind pose.
#[derive(Debug)]
pub struct Skin<'a> {
    pub(super) positions: &'a mut [Vec3],
    pub(super) normals: &'a mut [Vec3],
    pub(super) bones: &'a mut [[u16; 4]],
    pub(super) weights: &'a mut [[f32; 4]],
}

impl<'a> Skin<'a> {
    /// From each vertex's position (a vector or an array), its four bones in the skeleton, and their weights.
    pub fn new(
        positions: &'a mut [impl Pod + Into<Vec3>],
        bones: &'a mut [[u16; 4]],
        weights: &'a mut [[f32; 4]],
    ) -> Result<Self> {
        let positions = as_vectors(positions)?;
        check::at_most("vertices", positions.len(), limits::VERTICES)?;
        check::length("skin bones", bones.len(), positions.len())?;
        check::length("skin weights", weights.len(), positions.len())?;
        positions.iter().try_for_each(|&position| check::point("vertex position", position))?;
        let check_weight =
            |&weight: &f32| check::that("skin weight", weight, (0.0..=1.01).contains(&weight), "from 0 to 1");
        weights.as_flattened().iter().try_for_each(check_weight)?;
        Ok(Self { positions, normals: &mut [], bones, weights })
    }

    /// Adds normals, which then turn as the skin is reshaped. An empty list means none.
    pub fn with_normals(self, normals: &'a mut [impl Pod + Into<Vec3>]) -> Result<Self> {
        let normals = as_vectors(normals)?;
        if !normals.is_empty() {
            check::length("normals", normals.len(), self.positions.len())?;
        }
        Ok(Self { normals, ..self })
    }

    /// Refuses a weight on a bone that the skeleton lacks.
    pub(super) fn validate(&self, skeleton: &Skeleton) -> Result<()> {
        let influences = self.bones.as_flattened().iter().zip(self.weights.as_flattened());
        influences
            .filter(|&(_, &weight)| weight > 0.0)
            .try_for_each(|(&bone, _)| check::index("skin bone", bone.into(), skeleton.bone_count()))
    }

    /// How much of a vertex's weight is on these bones.
    pub(super) fn weight_on(&self, vertex: usize, bones: &[usize]) -> f32 {
        let influences = self.bones[vertex].iter().zip(self.weights[vertex]);
        influences.filter(|&(&bone, _)| bones.contains(&bone.into())).map(|(_, weight)| weight).sum()
    }
}

fn as_vectors<V: Pod>(vectors: &mut [V]) -> Result<&mut [Vec3]> {
    let cast = bytemuck::try_cast_slice_mut(vectors).ok().filter(|_| size_of::<V>() == size_of::<Vec3>());
    cast.ok_or(Error::Invalid { what: "the vertex type", reason: "it must be three packed floats" })
}
