//! One node of the tree of regions, and its share of each pass.

use super::contacts::Contacts;
use super::joints::Constraint;
use super::rows::RowsMut;
use super::{Problem, Seat};
use crate::body::Slot;
use crate::joint::JointId;

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Prepare,
    Substep(u32),
    Bounce,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub is_leaf: bool,
    /// Of a leaf: its first row, which stands for all fixed bodies, and the bodies of the rows after that.
    pub first_row: usize,
    pub slots: Vec<Slot>,
    pub contacts: Contacts,
    pub joints: Vec<(JointId, [Seat; 2])>,
    pub constraints: Vec<Constraint>,
}

impl Node {
    pub fn clear(&mut self, is_leaf: bool) {
        self.is_leaf = is_leaf;
        self.slots.clear();
        self.contacts.clear();
        self.joints.clear();
        self.constraints.clear();
    }

    pub fn before_halves(&mut self, rows: &mut RowsMut<'_>, problem: &Problem<'_>, pass: Pass) {
        match pass {
            Pass::Prepare if self.is_leaf => rows.load(&self.slots, problem),
            Pass::Substep(substep) => {
                self.constraints.iter_mut().for_each(|joint| joint.push(rows));
                self.contacts.push(rows, problem, substep);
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
                for &(id, seats) in &self.joints {
                    self.constraints.push(Constraint::new(&problem.joints.arena[id], seats, rows, problem));
                }
                self.contacts.prepare(rows, problem);
            }
            Pass::Substep(substep) => {
                self.constraints.iter_mut().for_each(|joint| joint.relax(rows));
                self.contacts.relax(rows, problem, substep);
            }
            Pass::Bounce => self.contacts.bounce(rows, problem),
        }
    }
}
