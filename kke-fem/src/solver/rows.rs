//! From contact points to the solver's rows.

use super::constraint::{Constraint, ImpactProperties, Row, SolverBody};
use crate::body::SoftBody;
use crate::collision::{Anchor, ContactPoint};
use kke_core::{Mat3, Material, Transform, Vec3};

/// Contacts are solved within this share of a cell, beyond what the step's motion can close.
pub(crate) const CONTACT_MARGIN: f32 = 0.02;
/// Baumgarte stabilisation, which undoes an overlap with a real velocity.
pub(crate) const BAUMGARTE: Correction = Correction { share: 0.1, top_speed: 0.05 };
/// A split impulse, which undoes what is deeper than half the margin and leaves no velocity behind.
const DEPENETRATION: Correction = Correction { share: 0.4, top_speed: 2.0 };
/// A shape gives way only under the blow, while a body also bends, so at equal moduli it is about this much stiffer.
const SHAPE_HARDNESS: f32 = 20.0;

/// How fast an error of position is undone.
pub(crate) struct Correction {
    /// Of the error, in each step.
    pub share: f32,
    /// In m/s.
    pub top_speed: f32,
}

/// One of the two things that a constraint acts between.
pub(crate) struct ConstraintSide<'a> {
    /// The frame of its anchors.
    pub pose: Transform,
    rotation: Mat3,
    /// Its centre of mass, from that frame's origin, in world axes.
    pub center: Vec3,
    pub frame: SolverBody,
    pub body: Option<&'a SoftBody>,
    /// Of a rigid side.
    material: &'a Material,
}

impl<'a> ConstraintSide<'a> {
    /// `member` is its number in the solve unless it sleeps, and `gravity_gain` what gravity adds in this step.
    pub fn soft(body: &'a SoftBody, member: Option<u32>, gravity_gain: Vec3) -> Self {
        let frame = SolverBody {
            member,
            velocity: body.frame.velocity,
            approach_velocity: body.frame.last_velocity,
            gravity_gain,
            inverse_mass: body.inverse_mass(),
            inverse_inertia: body.inverse_inertia(),
        };
        Self { body: Some(body), ..Self::rigid(body.frame.pose, Vec3::ZERO, frame, &Material::STONE) }
    }

    pub fn rigid(pose: Transform, center: Vec3, frame: SolverBody, material: &'a Material) -> Self {
        Self { pose, rotation: Mat3::from_quat(pose.rotation), center, frame, body: None, material }
    }

    /// From its frame's origin, in world axes.
    pub fn offset(&self, anchor: &Anchor) -> Vec3 {
        match (anchor, self.body) {
            (Anchor::Soft(point), Some(body)) => self.rotation * point.sample(&body.deformation.arms),
            (Anchor::Rigid(point), _) => self.rotation * *point,
            (Anchor::Soft(_), None) => unreachable!("only a body has nodes"),
        }
    }

    fn node_inverse_mass(&self, anchor: &Anchor) -> f32 {
        let (Anchor::Soft(point), Some(body)) = (anchor, self.body) else { return 0.0 };
        point.terms().map(|(node, weight)| weight.abs() * body.asset.solid.node_inverse_mass[node as usize]).sum()
    }

    fn material(&self, anchor: &Anchor) -> &'a Material {
        match (anchor, self.body) {
            (Anchor::Soft(point), Some(body)) => body.asset.material_at(point.first_node()),
            _ => self.material,
        }
    }
}

/// Empties a constraint of its rows, and tells it how its sides now move.
pub(crate) fn reset(constraint: &mut Constraint, sides: &[ConstraintSide; 2]) {
    constraint.rows.clear();
    (constraint.is_deep, constraint.impact_properties) = (false, None);
    constraint.frames = if is_self_contact(sides) {
        // What a body does to itself leaves its frame alone.
        [SolverBody { member: sides[0].frame.member, ..SolverBody::default() }; 2]
    } else {
        sides.each_ref().map(|side| side.frame)
    };
}

pub(crate) fn is_self_contact(sides: &[ConstraintSide; 2]) -> bool {
    sides[0].body.zip(sides[1].body).is_some_and(|(first, second)| std::ptr::eq(first, second))
}

/// The lengths that govern the contacts of a pair in one step, in metres.
#[derive(Clone, Copy)]
pub(crate) struct ContactRange {
    /// The smaller of the two sides' cell sizes.
    pub cell: f32,
    /// The widest gap that gets a row.
    pub reach: f32,
}

impl ContactRange {
    /// `body` is the first side.
    pub fn new(sides: &[ConstraintSide; 2], body: &SoftBody, dt: f32) -> Self {
        let cell =
            sides.iter().flat_map(|side| side.body).map(|body| body.asset.solid.cell_size).fold(f32::MAX, f32::min);
        Self { cell, reach: closing_speed(sides, body) * dt + CONTACT_MARGIN * cell }
    }
}

/// An upper bound on how fast a gap can close, which also holds if either side is stopped dead during the step.
fn closing_speed(sides: &[ConstraintSide; 2], body: &SoftBody) -> f32 {
    if is_self_contact(sides) {
        return 2.0 * body.extent.speed;
    }
    let [own, other] = sides.each_ref().map(|side| side.frame.velocity);
    let (passing, inner) = match sides[1].body {
        Some(second) => (other.linear, second.inner_speed()),
        None => (
            other.at_offset(body.frame.pose.position - sides[1].pose.position - sides[1].center),
            other.angular.length() * body.extent.radius,
        ),
    };
    let fastest = own.linear.distance(passing).max(own.linear.length()).max(passing.length());
    fastest + inner + body.inner_speed()
}

/// Makes a row for each contact within range. If the sides `may_overlap`, an overlap is only kept from growing.
pub(crate) fn add_contact_rows(
    constraint: &mut Constraint,
    sides: &[ConstraintSide; 2],
    range: ContactRange,
    may_overlap: bool,
    dt: f32,
) {
    for (contact, index) in constraint.contacts.iter_mut().zip(0..) {
        let (mut row, gap) = row_and_gap(sides, contact, index);
        if gap > range.reach {
            contact.impulse = Vec3::ZERO;
            continue;
        }
        let materials = [0, 1].map(|side| sides[side].material(&contact.anchors[side]));
        row.friction = (materials[0].friction * materials[1].friction).sqrt();
        let hardness = materials[1].young * if sides[1].body.is_none() { SHAPE_HARDNESS } else { 1.0 };
        constraint.impact_properties.get_or_insert(ImpactProperties {
            restitution: materials[0].restitution.max(materials[1].restitution),
            first_share: hardness / (materials[0].young + hardness),
            is_against_obstacle: sides[1].body.is_none() && sides[1].frame.inverse_mass == 0.0,
        });
        if gap >= 0.0 {
            row.allowance = gap / dt;
        } else if !may_overlap {
            let excess = -gap - 0.5 * CONTACT_MARGIN * range.cell;
            row.allowance = -(BAUMGARTE.share * -gap / dt).min(BAUMGARTE.top_speed);
            row.depenetration = (DEPENETRATION.share * excess / dt).clamp(0.0, DEPENETRATION.top_speed);
            constraint.is_deep |= row.depenetration > 0.0;
        }
        constraint.rows.push(row);
    }
}

/// A contact's row, with no allowance or friction yet, and its gap in metres.
#[inline]
pub(crate) fn row_and_gap(sides: &[ConstraintSide; 2], contact: &ContactPoint, index: u32) -> (Row, f32) {
    let offsets = [sides[0].offset(&contact.anchors[0]), sides[1].offset(&contact.anchors[1])];
    let (normal, from_second) =
        (sides[1].rotation * contact.normal, sides[0].pose.position - sides[1].pose.position + offsets[0]);
    let row = Row {
        contact: index,
        // One point for both sides, so that angular momentum is kept.
        arms: [offsets[0] - sides[0].center, from_second - sides[1].center],
        normal,
        allowance: 0.0,
        depenetration: 0.0,
        friction: 0.0,
        compliance: 0.0,
        range: Row::UNILATERAL,
        node_inverse_mass: [
            sides[0].node_inverse_mass(&contact.anchors[0]),
            sides[1].node_inverse_mass(&contact.anchors[1]),
        ],
        impulse: Vec3::ZERO,
    };
    (row, (from_second - offsets[1]).dot(normal))
}
