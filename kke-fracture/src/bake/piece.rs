//! A chunk in the making.

use crate::asset::{GLAZING, Substance};
use crate::bake::cut::Form;
use crate::bake::look::dress;
use crate::geometry::{Bounds, Convex, DVec3, Moments, Patch, Plane, area_vector, eigen};
use crate::{Chunk, Fastening};
use kke_core::{MassProperties, Result, Shape, TriMesh};
use smallvec::SmallVec;
use std::sync::Arc;

/// A piece with this many times the material that its hulls hold is from a wall that is drawn too thin.
const OVERFULL: f64 = 14.0;

/// A bond in the making.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub pieces: [u32; 2],
    pub patch: Patch,
    /// Strength in Pa, and fracture energy in J/m².
    pub resistance: [f64; 2],
}

pub(crate) struct PieceHull {
    pub shape: Convex,
    /// The part and the cell that it is from.
    pub place: [u32; 2],
    /// Before any trimming.
    pub first_volume: f64,
    /// Whether it lies mostly inside another piece's hull, and is to go.
    pub is_buried: bool,
}

pub(crate) struct Piece {
    pub form: Form,
    pub hulls: SmallVec<[PieceHull; 1]>,
    /// Of its material.
    pub moments: Moments,
    pub bounds: Bounds,
    pub substance: Arc<Substance>,
    pub crack_planes: Vec<Plane>,
    pub cluster: u32,
    pub is_whole: bool,
    /// The thickness of its wall, if it is a sheet around nothing.
    pub sheet: Option<f64>,
    /// If it is of a part that can come off: how that is held on, and the part's number.
    pub fitting: Option<(Fastening, u32)>,
    /// The factor on the strength of its fastening.
    pub toughness: f64,
}

impl Piece {
    pub fn new(form: Form, moments: Moments, substance: &Arc<Substance>, crack_planes: Vec<Plane>) -> Self {
        let (bounds, substance) = (Bounds::of(form.points.iter().copied()), substance.clone());
        Self {
            form,
            hulls: SmallVec::new(),
            moments,
            bounds,
            substance,
            is_whole: crack_planes.is_empty(),
            crack_planes,
            cluster: 0,
            sheet: None,
            fitting: None,
            toughness: 1.0,
        }
    }

    pub fn with_hulls(mut self, shapes: impl IntoIterator<Item = Convex>, place: [u32; 2]) -> Self {
        let hull = |shape: Convex| PieceHull { first_volume: shape.volume, shape, place, is_buried: false };
        self.hulls.extend(shapes.into_iter().map(hull));
        self
    }

    pub fn volume(&self) -> f64 {
        self.moments.measure
    }

    /// In kg.
    pub fn mass(&self) -> f64 {
        self.volume() * f64::from(self.substance.material.density)
    }

    pub fn is_glazed(&self) -> bool {
        matches!(self.fitting, Some((Fastening::Glazing, _)))
    }

    /// The strength and the fracture energy of a joint with a piece of another part.
    pub fn joint_resistance(&self, other: &Self) -> [f64; 2] {
        if self.is_glazed() || other.is_glazed() {
            GLAZING.map(|value| value * self.toughness)
        } else {
            self.substance.joint_resistance(&other.substance)
        }
    }

    /// Whether it has what a rigid body needs: a hull and some volume.
    pub fn is_body(&self) -> bool {
        let scale = self.substance.prop_size;
        !self.hulls.is_empty() && self.volume() > 1e-11 * scale * scale * scale
    }

    /// Takes in another piece, whose material then counts as so much of this one's as weighs the same.
    pub fn absorb(&mut self, guest: &mut Self) {
        self.form.append(&std::mem::take(&mut guest.form));
        let weight = f64::from(guest.substance.material.density) / f64::from(self.substance.material.density);
        self.moments.add(&guest.moments.scaled(weight));
        self.bounds = self.bounds.union(guest.bounds);
        if !guest.hulls.is_empty() {
            self.crack_planes.retain(|wall| guest.hulls.iter().all(|hull| hull.shape.span(wall).1 <= 0.0));
            self.hulls.append(&mut guest.hulls);
        }
    }

    /// Its least extent if it fills its hulls, and otherwise the thickness of a wall with its volume and area.
    fn thickness(&self, least_extent: f64) -> f64 {
        let volume = self.volume();
        let held: f64 = self.hulls.iter().map(|hull| hull.first_volume).sum();
        if volume > OVERFULL * held {
            return least_extent * volume / held;
        } else if self.hulls.len() == 1 && volume > 0.8 * self.hulls[0].first_volume {
            return least_extent;
        }
        let area: f64 = self.form.facets.iter().map(|facet| area_vector(self.form.corners(facet)).length()).sum();
        // The rim of a square wall takes 4 √(volume × thickness) of its area.
        let refine = |thickness: f64, _| 2.0 * volume / (area - 4.0 * (volume * thickness).sqrt()).max(area / 3.0);
        (0..4).fold(0.0, refine).min(least_extent)
    }

    /// A surface that crosses itself can have moments that no body has. Its hulls then say where the mass is.
    fn mass_properties(&self, least_spread: f64) -> MassProperties {
        let mass = self.moments.mass_properties(self.substance.material.density.into());
        let is_sound = least_spread > 0.0 && self.bounds.distance(self.moments.centroid()) == 0.0;
        if is_sound && !self.is_off_its_hull() {
            return mass;
        }
        let hulls = self.hulls.iter().map(|hull| Shape::Hull(hull.shape.hull.clone()).mass_properties(1.0));
        let of_hulls = MassProperties::combined(hulls);
        if is_sound {
            MassProperties { center: of_hulls.center, ..mass }
        } else {
            of_hulls.scaled(mass.mass / of_hulls.mass)
        }
    }

    /// Whether trimming has left its middle outside its one hull, or nearly. It would hang there and swing.
    fn is_off_its_hull(&self) -> bool {
        let [PieceHull { shape, first_volume, .. }] = &self.hulls[..] else { return false };
        let depth = |point: DVec3| shape.planes.iter().map(|plane| -plane.distance(point)).fold(f64::MAX, f64::min);
        shape.volume < *first_volume
            && depth(self.moments.centroid()) < 0.3 * depth(shape.hull.polytope().center.as_dvec3())
    }

    pub fn chunk(&self, source: &TriMesh) -> Result<Chunk> {
        let (mesh, point_of_vertex) = dress(&self.form, source, &self.substance)?;
        let [thin, wide, _] = eigen(self.moments.spread()).map(|(spread, _)| (12.0 * spread.max(0.0)).sqrt());
        let thickness = self.sheet.unwrap_or_else(|| self.thickness(thin)).max(1e-6 * self.bounds.longest());
        let facets = &self.form.facets;
        let shell_starts = (0..facets.len()).filter(|&at| at == 0 || facets[at].shell != facets[at - 1].shell);
        Ok(Chunk {
            bounds: kke_core::Aabb::new(self.bounds.min.as_vec3(), self.bounds.max.as_vec3()),
            mesh: Arc::new(mesh),
            hulls: self.hulls.iter().map(|hull| hull.shape.hull.clone()).collect(),
            mass: self.mass_properties(thin),
            volume: self.volume() as f32,
            thickness: thickness as f32,
            is_plate: wide >= 4.0 * thickness,
            cluster: self.cluster,
            is_whole: self.is_whole,
            substance: self.substance.clone(),
            point_of_vertex,
            shell_starts: shell_starts.map(|at| at as u32).collect(),
            crack_planes: self.crack_planes.clone(),
            plastic: Default::default(),
            notch: None,
        })
    }
}
