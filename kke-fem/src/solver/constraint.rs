//! The constraints between two things, as the solver takes them.

use crate::body::Barrier;
use crate::collision::{Anchor, ContactPoint};
use kke_core::{Mat3, Vec3, Velocity};

/// An impact faster than this, in m/s, gets no barriers. They would squeeze a body that is flat already, and add to its bounce.
const HARD_IMPACT: f32 = 3.0;

/// How one side's frame moves as a whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolverBody {
    /// Its number among the things that this step moves: the awake bodies first, then the dynamic shapes.
    pub member: Option<u32>,
    pub velocity: Velocity,
    /// The same without this step's applied forces, which must not count as the speed of an impact.
    pub approach_velocity: Velocity,
    /// What gravity has added to both in this step.
    pub gravity_gain: Vec3,
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3,
}

impl Default for SolverBody {
    fn default() -> Self {
        Self {
            member: None,
            velocity: Velocity::ZERO,
            approach_velocity: Velocity::ZERO,
            gravity_gain: Vec3::ZERO,
            inverse_mass: 0.0,
            inverse_inertia: Mat3::ZERO,
        }
    }
}

impl SolverBody {
    /// What an impulse at `arm` does to it.
    pub(super) fn response(&self, arm: Vec3, impulse: Vec3) -> Velocity {
        Velocity::new(impulse * self.inverse_mass, self.inverse_inertia * arm.cross(impulse))
    }
}

/// One contact, ready for this step. All is in world axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub contact: u32,
    /// From each side's centre of mass.
    pub arms: [Vec3; 2],
    pub normal: Vec3,
    /// How fast the sides may close, in m/s; negative if they must part.
    pub allowance: f32,
    /// How fast a deep overlap is undone without giving the sides any velocity.
    pub depenetration: f32,
    pub friction: f32,
    /// How far a spring gives way to the impulse, as an inverse mass. Zero for anything else.
    pub compliance: f32,
    /// The least and the most impulse along the normal.
    pub range: [f32; 2],
    /// The mean inverse mass of each side's nodes; zero for a shape.
    pub node_inverse_mass: [f32; 2],
    /// After the solve, what the first side got here, with its share of a bounce.
    pub impulse: Vec3,
}

impl Row {
    pub const UNILATERAL: [f32; 2] = [0.0, f32::MAX];
    pub const BILATERAL: [f32; 2] = [f32::MIN, f32::MAX];
}

/// How two materials take an impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImpactProperties {
    pub restitution: f32,
    /// The first side's share of the energy.
    pub first_share: f32,
    /// Whether a free body meets something that cannot move, so that nothing but itself can spring back.
    pub is_against_obstacle: bool,
}

/// An impact that has not yet ended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Approach {
    /// At its start, in m/s. Zero if there is none.
    pub speed: f32,
    /// How far the material has given way, in metres.
    pub compression: f32,
    /// Once the approach has been stopped, how fast the sides parted in the last step.
    pub parting: Option<f32>,
    /// The impulse with which the material has sprung back since then, in N·s.
    pub returned: f32,
    /// Whether the bounce has been given, and all that is left is to keep the material from adding to it.
    pub has_bounced: bool,
    /// Of the last step in which they pressed on each other: the mean normal, and the centre of pressure from each side.
    pub normal: Vec3,
    pub arms: [Vec3; 2],
}

/// What an impact does as it ends.
#[derive(Clone, Debug)]
pub(crate) struct Rebound {
    pub velocities: [Velocity; 2],
    /// What each side takes, in joules, if the impact was too short for the step to follow.
    pub energies: [f32; 2],
}

/// All that acts between two things: a manifold of contacts, an attachment or a set of supports.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraint {
    pub contacts: Vec<ContactPoint>,
    pub rows: Vec<Row>,
    pub frames: [SolverBody; 2],
    /// Whether any row has an overlap for the split impulse to undo.
    pub is_deep: bool,
    /// Only contacts have these. Attachments and supports do not bounce.
    pub impact_properties: Option<ImpactProperties>,
    /// What the first side got in the last step, and its moment about each side's centre of mass.
    pub impulse: Vec3,
    pub moments: [Vec3; 2],
    pub approach: Approach,
    pub rebound: Option<Rebound>,
}

impl Constraint {
    /// Empties it for another pair, keeping its memory.
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.rows.clear();
        (self.approach, self.impulse) = Default::default();
    }

    /// Whether the solver has anything to do for it.
    pub fn is_active(&self) -> bool {
        !self.rows.is_empty() && self.frames.iter().any(|frame| frame.member.is_some())
    }

    /// Whether it is the supports of a shape, and one of them stands for a joint, as those without friction do.
    pub(super) fn is_joint(&self) -> bool {
        let is_support = self.contacts.first().is_some_and(|contact| matches!(contact.anchors[0], Anchor::Rigid(_)));
        is_support && self.rows.iter().any(|row| row.friction == 0.0)
    }

    /// What its first side may not pass in a step of `dt` seconds, if the second is an obstacle.
    pub(super) fn barriers(&self, dt: f32) -> impl Iterator<Item = Barrier> {
        let is_against_obstacle = self.impact_properties.is_some_and(|properties| properties.is_against_obstacle);
        let closing = self.frames[1].approach_velocity.linear - self.frames[0].approach_velocity.linear;
        let is_gentle = move |row: &&Row| self.approach.speed.max(closing.dot(row.normal)) < HARD_IMPACT;
        self.rows.iter().take_while(move |_| is_against_obstacle).filter(is_gentle).filter_map(move |row| {
            let Anchor::Soft(point) = self.contacts[row.contact as usize].anchors[0] else { return None };
            let carried = row.arms[0] + self.frames[1].velocity.at_offset(row.arms[1]) * dt;
            Some(Barrier { point, normal: row.normal, height: carried.dot(row.normal) - row.allowance * dt })
        })
    }

    /// Adds to what the first side gets at one row.
    pub(super) fn add_impulse(&mut self, row: usize, impulse: Vec3) {
        let row = &mut self.rows[row];
        row.impulse += impulse;
        self.impulse += impulse;
        self.moments = [0, 1].map(|side| self.moments[side] + row.arms[side].cross(impulse));
    }
}
