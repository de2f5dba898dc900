//! Closed surfaces whose faces are unordered sets of directed edges.
//!
//! A face may be concave, have holes or be in several parts, and is triangulated only once every
//! cut is made. Each edge has an opposite in another face, and cutting keeps that true whatever
//! the rounding, so a piece is closed by construction.

use super::{Bounds, DVec3, Moments, NONE, area_vector};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

/// Where a face came from, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaceOrigin {
    /// Part of this triangle of the source mesh.
    Skin(u32),
    /// The same, facing the other way.
    TurnedSkin(u32),
    /// Added to close or hollow the model.
    Lining,
    /// Made by the wall of a cell with this key. The wall's other side has the key `key ^ 1`.
    Crack(u32),
}

impl FaceOrigin {
    pub fn source_triangle(self) -> Option<usize> {
        match self {
            Self::Skin(triangle) | Self::TurnedSkin(triangle) => Some(triangle as usize),
            Self::Lining | Self::Crack(_) => None,
        }
    }

    pub fn turned(self) -> Self {
        match self {
            Self::Skin(triangle) => Self::TurnedSkin(triangle),
            Self::TurnedSkin(triangle) => Self::Skin(triangle),
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    /// A label that a shortened edge inherits. Edges made by a cut have none.
    pub label: u32,
}

impl Edge {
    pub fn new(from: u32, to: u32) -> Self {
        Self { from, to, label: NONE }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub start: u32,
    pub end: u32,
    pub surface: FaceOrigin,
    /// Shells may overlap, so each gets its own crack faces. The faces of one are consecutive.
    pub shell: u32,
}

impl Face {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Solid {
    pub points: Vec<DVec3>,
    pub edges: Vec<Edge>,
    pub faces: Vec<Face>,
}

impl Solid {
    pub fn clear(&mut self) {
        self.points.clear();
        self.edges.clear();
        self.faces.clear();
    }

    #[inline]
    pub fn point(&self, index: u32) -> DVec3 {
        self.points[index as usize]
    }

    #[inline]
    pub fn edges_of(&self, face: &Face) -> &[Edge] {
        &self.edges[face.range()]
    }

    /// Makes a face of the edges pushed since the last one, if there are any.
    #[inline]
    pub fn end_face(&mut self, surface: FaceOrigin, shell: u32) {
        let (start, end) = (self.faces.last().map_or(0, |face| face.end), self.edges.len() as u32);
        if end > start {
            self.faces.push(Face { start, end, surface, shell });
        }
    }

    pub fn push_triangle(&mut self, [a, b, c]: [u32; 3], surface: FaceOrigin, shell: u32) {
        self.edges.extend([Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)]);
        self.end_face(surface, shell);
    }

    /// The corners of a face that [`Self::push_triangle`] made.
    pub fn triangle(&self, face: &Face) -> [u32; 3] {
        [0, 1, 2].map(|corner| self.edges[face.start as usize + corner].from)
    }

    pub fn append(&mut self, other: &Self) {
        let (points, edges) = (self.points.len() as u32, self.edges.len() as u32);
        self.points.extend(&other.points);
        self.edges.extend(other.edges.iter().map(|edge| Edge::new(edge.from + points, edge.to + points)));
        self.faces.extend(other.faces.iter().map(|face| Face {
            start: face.start + edges,
            end: face.end + edges,
            ..*face
        }));
    }

    /// Whether each edge has its opposite in the same shell: the hashes of such a pair cancel.
    pub fn is_closed(&self) -> bool {
        let hash = |shell: u32, from: u32, to: u32| FxBuildHasher.hash_one((shell, from, to)).wrapping_pow(3);
        let edges = self.faces.iter().flat_map(|face| self.edges_of(face).iter().map(|edge| (face.shell, edge)));
        let net = |sum: u64, (shell, edge): (u32, &Edge)| {
            sum.wrapping_add(hash(shell, edge.from, edge.to)).wrapping_sub(hash(shell, edge.to, edge.from))
        };
        edges.fold(0, net) == 0
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    /// Triangles whose signed sum is the face: right for integrals, not for drawing.
    #[inline]
    pub fn fan(&self, face: &Face) -> impl Iterator<Item = [DVec3; 3]> {
        let edges = self.edges_of(face);
        let apex = edges[0].from;
        let away = edges.iter().filter(move |edge| edge.from != apex && edge.to != apex);
        away.map(move |edge| [self.point(apex), self.point(edge.from), self.point(edge.to)])
    }

    pub fn fans(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.faces.iter().flat_map(|face| self.fan(face))
    }

    pub fn area_vector(&self, face: &Face) -> DVec3 {
        self.fan(face).map(area_vector).sum()
    }

    pub fn area(&self) -> f64 {
        self.faces.iter().map(|face| self.area_vector(face).length()).sum()
    }

    pub fn volume(&self) -> f64 {
        let Some(&apex) = self.points.first() else { return 0.0 };
        self.fans().map(|triangle| area_vector(triangle).dot(triangle[0] - apex)).sum::<f64>() / 3.0
    }

    pub fn moments(&self) -> Moments {
        let mut moments = Moments::about(self.points.first().copied().unwrap_or_default());
        self.fans().for_each(|triangle| moments.add_cone(triangle, 1.0));
        moments
    }
}
