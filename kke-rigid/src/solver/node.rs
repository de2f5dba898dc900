//! One node of the tree of regions, and its share of each pass.

use super::contacts::NodeContacts;
use super::joints::NodeJoints;
use super::problem::Problem;
use super::rows::RowsMut;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Prepare,
    PushJoints,
    /// Pushes, moves and relaxes. The joints are pushed too, unless that has been a pass of its own.
    Substep {
        number: u32,
        pushes_joints: bool,
    },
    Bounce(u8),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub is_leaf: bool,
    /// Of a leaf: its first row.
    pub first_row: usize,
    pub contacts: NodeContacts,
    pub joints: NodeJoints,
}

impl Node {
    pub fn clear(&mut self, is_leaf: bool) {
        self.is_leaf = is_leaf;
        self.contacts.clear();
        self.joints.clear();
    }

    pub fn before_halves(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, pass: Pass) {
        match pass {
            Pass::PushJoints => self.joints.push(rows, problem),
            Pass::Substep { number, pushes_joints } => {
                if pushes_joints {
                    self.joints.push(rows, problem);
                }
                self.contacts.push(rows, problem, number);
                if self.is_leaf {
                    rows.advance(problem.substep());
                }
            }
            _ => {}
        }
    }

    pub fn after_halves(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, pass: Pass) {
        match pass {
            Pass::Prepare => {
                self.joints.prepare(rows, problem);
                self.contacts.prepare(rows, problem);
            }
            Pass::PushJoints => {}
            Pass::Substep { number, .. } => {
                self.joints.relax(rows, problem);
                self.contacts.relax(rows, problem, number);
            }
            Pass::Bounce(pass) => self.contacts.bounce(rows, problem, pass),
        }
    }
}
