//! The outside of a body as it is now.

use super::SoftBody;
use crate::asset::{Skin, face_normal};
use crate::field::Field;
use crate::solid::Solid;
use kke_core::geometry::{Bvh, raycast_triangle};
use kke_core::{Aabb, Ray, Vec3};

/// What a strongly deformed body keeps of its own. Any other makes do with its asset's.
#[derive(Clone, Debug, Default)]
pub(crate) struct DeformedSurface {
    tree: Bvh,
    normals: Vec<Vec3>,
    fresh: bool,
}

kke_core::store!(DeformedSurface { fresh; tree, normals });

impl DeformedSurface {
    pub(super) fn outdate(&mut self) {
        self.fresh = false;
    }

    pub(super) fn bytes(&self) -> usize {
        const TREE_BYTES_PER_FACE: usize = 48;
        self.tree.len() * TREE_BYTES_PER_FACE + size_of_val(&self.normals[..])
    }
}

/// A view for collision, in the body's frame.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub skin: &'a Skin,
    pub arms: &'a Field,
    pub normals: &'a [Vec3],
    pub tree: &'a Bvh,
    /// How far faces may be outside their boxes in the tree.
    pub slack: f32,
    pub cell_size: f32,
    solid: &'a Solid,
}

impl Surface<'_> {
    #[inline]
    pub fn corners(&self, face: u32) -> [Vec3; 3] {
        let [a, b, c] = self.skin.faces[face as usize];
        [self.arms.at(a), self.arms.at(b), self.arms.at(c)]
    }

    pub fn tet_center(&self, tet: u32) -> Vec3 {
        self.solid.tet_nodes(tet as usize).into_iter().map(|node| self.arms.at(node)).sum::<Vec3>() / 4.0
    }
}

impl SoftBody {
    /// Builds again what a stored body's surface leaves out.
    pub(super) fn restore_surface(&mut self) {
        if std::mem::take(&mut self.surface.fresh) {
            self.refresh_surface();
        }
    }

    pub(crate) fn refresh_surface(&mut self) {
        let (skin, own, arms) = (&self.asset.skin, &mut self.surface, &self.deformation.arms);
        if own.fresh || !self.deformation.is_corotational() {
            return;
        }
        if own.tree.is_empty() {
            own.tree = skin.tree.clone();
        }
        for (corners, face) in skin.faces.iter().zip(0..) {
            let [a, b, c] = corners.map(|node| arms.at(node));
            own.tree.set(face, &Aabb::new(a.min(b).min(c), a.max(b).max(c)));
        }
        own.tree.refit();
        skin.find_normals(arms, &mut own.normals);
        own.fresh = true;
    }

    pub(crate) fn surface(&self) -> Surface<'_> {
        let (skin, solid, own) = (&self.asset.skin, &self.asset.solid, &self.surface);
        let (normals, tree, slack) = if own.fresh {
            (&own.normals, &own.tree, 0.0)
        } else {
            (&skin.normals, &skin.tree, self.extent.deflection)
        };
        Surface { skin, arms: &self.deformation.arms, normals, tree, slack, cell_size: solid.cell_size, solid }
    }

    /// The distance to the nearest face along a ray, and that face's normal.
    pub(crate) fn raycast(&self, ray: &Ray, reach: f32) -> Option<(f32, Vec3)> {
        let (origin, direction) = (self.pose.local_point(ray.origin), self.pose.local_vector(ray.direction));
        let (surface, mut hit) = (self.surface(), None);
        surface.tree.sweep(&Aabb::around(origin, Vec3::splat(surface.slack)), direction, reach, |face, reach| {
            let found = raycast_triangle(surface.corners(face), origin, direction, reach);
            hit = found.map(|distance| (distance, face)).or(hit);
            found.unwrap_or(reach)
        });
        hit.map(|(distance, face)| (distance, self.pose.vector(face_normal(surface.corners(face)))))
    }
}
