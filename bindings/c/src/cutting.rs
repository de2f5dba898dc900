//! Cutting. A blade goes through any material, so the game decides what may be cut.

use crate::pieces::PieceId;
use crate::prelude::*;
use kke::bridge;

/// Where a blade cuts.
#[choice]
enum BladeKind {
    /// Right through, along the plane that `point` and `normal` give.
    Plane,
    /// Where a straight edge passes on its way from `start` to `end`. What it does not get through is notched.
    Sweep,
    /// Around `outline`, as far as `depth` on both sides. The plug is pushed out along `depth`.
    Opening,
}

/// The two ends of a blade's edge.
#[value]
struct BladeEdge {
    heel: Vec3,
    tip: Vec3,
}

/// A cut, in world space. Its kind says which of the places and directions it uses.
#[def(bridge::Blade = bridge::Blade::plane(Vec3::ZERO, Vec3::X))]
struct Blade {
    #[required]
    #[apart]
    kind: BladeKind,
    #[apart]
    point: Vec3,
    /// Of any length.
    #[apart]
    normal: Vec3,
    #[apart]
    start: BladeEdge,
    #[apart]
    end: BladeEdge,
    /// A flat polygon of 3 to 64 corners.
    #[apart]
    outline: Slice<Vec3>,
    /// In metres.
    #[apart]
    depth: Vec3,
    /// The width of the slot that a sweep leaves, from 1 mm to 1 m. Default: 0.002.
    kerf: f32,
    /// How fast the two sides part or the plug leaves, in m/s. Without it that is 0, and 4 for an opening.
    #[apart]
    speed: Option<f32>,
    /// What it acts on. Default: everything.
    groups: Groups,
}

impl Cast<bridge::Blade> for Blade {
    fn cast(&self) -> bridge::Blade {
        let ends = |edge: BladeEdge| [edge.heel, edge.tip];
        let mut blade = match self.kind {
            BladeKind::Plane => bridge::Blade::plane(self.point, self.normal),
            BladeKind::Sweep => bridge::Blade::sweep(ends(self.start), ends(self.end)),
            BladeKind::Opening => bridge::Blade::opening(self.outline.values(), self.depth),
        };
        self.copy_to(&mut blade);
        if self.has_speed { blade.with_speed(self.speed) } else { blade }
    }
}

/// Cuts a piece now, and gives the number of pieces that it has become. The next step's events name them.
#[export]
fn kke_piece_cut(piece: PieceId, blade: &Blade) -> Result<u32> {
    Ok(piece.world.write()?.cut(piece.handle(), &blade.cast())?.len().cast())
}

/// Cuts every piece that the blade reaches now, and gives their number.
#[export]
fn kke_world_cut_all(world: WorldId, blade: &Blade) -> Result<u32> {
    Ok(world.write()?.cut_all(&blade.cast())?.cast())
}
