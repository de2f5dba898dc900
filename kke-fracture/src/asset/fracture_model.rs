//! The constants that decide when a material breaks, beside the handbook values of its [`Material`](kke_core::Material).
//!
//! Each names its source, or says that it is tuned and against which scene of the tests.

use crate::{Kind, Pattern};

/// When a bond fails, in multiples of its tensile strength: Mohr-Coulomb with a cut-off in tension and a cap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FailureEnvelope {
    /// The shear that it holds under no pressure.
    pub shear: f32,
    /// The pressure that crushes it.
    pub crushing: f32,
    /// The share of the pressure on it that adds to the shear that it holds.
    pub friction: f32,
}

impl FailureEnvelope {
    /// Rock and concrete hold about ten times as much in compression as in tension, and their friction is near 0.85
    /// (Byerlee 1978).
    pub const BRITTLE: Self = Self { shear: 1.5, crushing: 12.0, friction: 0.8 };

    /// Metal is as strong either way, and shears at 1/√3 of that (von Mises).
    pub const DUCTILE: Self = Self { shear: 0.577, crushing: 1.0, friction: 0.0 };
}

/// How a material breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FractureModel {
    /// When its bonds fail.
    pub envelope: FailureEnvelope,
    /// The energy of a knock that it takes unharmed, in J/kg: in joints that slip, and in edges that crush. The bonds
    /// are stiffer than that. Divided by g it is a height of fall, and it is tuned to the drops that things survive.
    pub damping_energy: f32,
    /// The share of a bond's strength at which a running crack takes it, since the tip is sharper than a chunk can
    /// resolve. Tuned so that damage to a stone block is graded.
    pub crack_tip: f32,
    /// The pressure at which the surface crushes under a striker, in tensile strengths. Tuned so that a pebble leaves
    /// a pane whole and a steel ball breaks it.
    pub hardness: f32,
    /// How much more than beam theory allows a cube takes, because it arches. Tuned with `crack_tip`.
    pub arching: f32,
    /// How deep the cone crack under a small striker runs, in its radii. Tuned so that a bullet chips a stone block and
    /// leaves the rest standing.
    pub cone_depth: f32,
    /// The pressure that resists a bullet, in multiples of the strength or the yield stress: the constant term of
    /// Poncelet's law. Tuned to the shots in docs/calibration.md.
    pub penetration_resistance: f32,
    /// Whether a bullet leaves only a hole. Otherwise the hole starts cracks, which shatter a vessel.
    pub keeps_holes: bool,
    /// The energy that breaks an unbroken chunk of 1 m, in J/kg. It grows as one over the root of the size (Bond 1952).
    /// Tuned so that a vase breaks in a fall from a table.
    pub first_break_energy: f32,
    /// The same for a chunk that has come from a break, whose worst flaws have parted already. Tuned so that falling
    /// rubble does not turn to gravel.
    pub rebreak_energy: f32,
    /// A hole weakens the wall around it to Griffith's (1921) stress, but at most this many times. Tuned so that a
    /// dropped vase does not stay standing. It is 1 where fibres blunt a crack, and where cracks are cut at the hit.
    pub notch_sensitivity: f32,
    /// The highest severity by which a chunk that is struck whole is cut. Tuned with `rebreak_energy`.
    pub finest_cut: f32,
    /// The share of the energy that sets a breaking thing in motion which goes into crushing, heat and throwing its
    /// pieces apart. Tuned by eye.
    pub wasted_share: f32,
    /// The share of a [`Blast`](kke_core::Blast)'s uneven push that turns into bending stress. Tuned so that a blast
    /// cracks a wall and the rest stands.
    pub blast_coupling: f32,
    /// The share of such a push that arrives as a stress wave, in a block and in a thin wall. Tuned likewise.
    pub shock_coupling: [f32; 2],
    /// Whether it is baked in one piece and cut where a load breaks it, as a pane is.
    pub is_cut_at_the_hit: bool,
    /// The share of its strength that is left across a fresh crack which has not parted. Tuned so that the shards of a
    /// holed pane stay in their frame.
    pub cracked_strength: f32,
    /// How far a plastic hinge turns before it tears, in radians. A hinge as long as twice the section is deep strains
    /// its outer fibre by a quarter of that, and mild steel stretches by 25 to 35%.
    pub hinge_ductility: f32,
    /// Whether a thing that has fallen from a height looks right lying whole in a heap, as masonry does and a pane does
    /// not. Only then may its break wait for room among the rubble.
    pub may_lie_whole: bool,
}

impl FractureModel {
    /// Limestone or concrete.
    pub const STONE: Self = Self {
        envelope: FailureEnvelope::BRITTLE,
        damping_energy: 3.0,
        crack_tip: 0.7,
        hardness: 70.0,
        arching: 3.0,
        cone_depth: 20.0,
        penetration_resistance: 100.0,
        keeps_holes: true,
        first_break_energy: 5.0,
        rebreak_energy: 20.0,
        notch_sensitivity: 10.0,
        finest_cut: 3.0,
        wasted_share: 0.2,
        blast_coupling: 0.1,
        shock_coupling: [0.2, 0.6],
        is_cut_at_the_hit: false,
        cracked_strength: 1.0,
        hinge_ductility: 1.3,
        may_lie_whole: true,
    };

    /// Softwood, glued or nailed.
    pub const WOOD: Self = Self { damping_energy: 12.0, penetration_resistance: 0.55, ..Self::STONE };

    /// Earthenware.
    pub const CERAMIC: Self = Self {
        damping_energy: 1.0,
        penetration_resistance: 10.0,
        keeps_holes: false,
        may_lie_whole: false,
        ..Self::STONE
    };

    /// Annealed glass.
    pub const GLASS: Self =
        Self { damping_energy: 0.9, penetration_resistance: 1.9, may_lie_whole: false, ..Self::STONE };

    /// Mild steel. It has no cracks, so its envelope is that of the joints between its parts.
    pub const METAL: Self = Self { damping_energy: 4.0, penetration_resistance: 10.0, ..Self::STONE };

    /// The model of a kind, when it cracks in this pattern.
    pub const fn of(kind: Kind, pattern: Pattern) -> Self {
        let model = match kind {
            Kind::Wood => Self::WOOD,
            Kind::Stone => Self::STONE,
            Kind::Glass => Self::GLASS,
            Kind::Ceramic => Self::CERAMIC,
            Kind::Metal => Self::METAL,
        };
        match pattern {
            Pattern::Radial => Self {
                rebreak_energy: model.first_break_energy,
                notch_sensitivity: 1.0,
                finest_cut: f32::INFINITY,
                is_cut_at_the_hit: true,
                cracked_strength: 0.1,
                ..model
            },
            Pattern::Cells(cells) if cells.has_grain => Self { notch_sensitivity: 1.0, ..model },
            Pattern::Cells(_) | Pattern::Uncut => model,
        }
    }
}
