//! What the chunks of one part have in common.

use crate::cut::{Relief, Stretch};
use crate::geometry::{DVec3, Solid, eigen};
use crate::look::Paint;
use crate::{BakeOptions, Kind, Pattern, PieceCollider};
use kke_core::Material;

/// Wood's strength and fracture energy across the grain, as shares of those along it.
const ACROSS_GRAIN: [f64; 2] = [0.05, 0.1];
/// Those of a joint between parts, as shares of the weaker part's least: nails, glue or mortar.
const JOINT: f64 = 0.35;

/// What some triangles are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub kind: Kind,
    pub material: Material,
    pub pattern: Pattern,
}

impl Recipe {
    pub fn of_slot(slot: u32, options: &BakeOptions) -> Self {
        let slot = options.slots.get(slot as usize);
        let kind = slot.and_then(|slot| slot.kind).unwrap_or(options.kind);
        let is_own = kind == options.kind;
        let given = slot.and_then(|slot| slot.material).or(options.material.filter(|_| is_own));
        let mut material = given.unwrap_or(kind.material());
        material.strength *= options.toughness;
        material.yield_stress *= options.toughness;
        material.fracture_energy = (material.fracture_energy * options.toughness).min(f32::MAX);
        Self { kind, material, pattern: options.pattern.filter(|_| is_own).unwrap_or(kind.pattern()) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Substance {
    pub kind: Kind,
    pub material: Material,
    pub pattern: Pattern,
    /// The part's long axis, along which its cells stretch.
    pub axis: DVec3,
    pub paint: Paint,
    pub interior_slot: u32,
    pub piece_collider: PieceCollider,
    /// The longest side of the whole prop, in metres.
    pub prop_size: f64,
}

kke_core::store!(Substance {
    kind, material, pattern, axis, paint, interior_slot, piece_collider, prop_size
} where Self::validate);

impl Substance {
    pub fn stretch(&self) -> Stretch {
        Stretch { axis: self.axis, factor: self.pattern.cells().map_or(1.0, |cells| cells.stretch.into()) }
    }

    /// The relief of cracks through a solid, between cells of `size`.
    pub fn relief(&self, solid: &Solid, size: f64) -> Relief {
        // A thin batten has finer splinters than a beam.
        let breadth = || (12.0 * eigen(solid.moments().spread())[1].0.max(0.0)).sqrt().max(0.1 * size);
        self.pattern.cells().map_or(Relief::FLAT, |cells| Relief {
            roughness: cells.roughness.into(),
            width: (size / libm::cbrt(cells.stretch.into())).min(if cells.has_grain { 1.5 * breadth() } else { size }),
            grain: cells.has_grain.then_some(self.axis),
        })
    }

    /// The strength and the fracture energy of a crack that faces `normal`.
    pub fn resistance(&self, normal: DVec3) -> [f64; 2] {
        let along = if self.pattern.has_grain() { normal.dot(self.axis) * normal.dot(self.axis) } else { 1.0 };
        // Hankinson's formula.
        let [strength, energy] = ACROSS_GRAIN.map(|across| across / (across * along + 1.0 - along));
        [strength * f64::from(self.material.strength), energy * f64::from(self.material.fracture_energy)]
    }

    /// The same for a joint with another part.
    pub fn joint_resistance(&self, other: &Self) -> [f64; 2] {
        let [a, b] = [self, other].map(|part| part.resistance(part.axis.any_orthonormal_vector()));
        let weaker = if a[0] <= b[0] { a } else { b };
        weaker.map(|value| JOINT * value)
    }
}
