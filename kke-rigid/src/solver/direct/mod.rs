//! The direct solver for chains of joints.
//!
//! All the rigid equations of a chain are solved at once in each substep, by a sparse factorisation, so a load reaches
//! the far end whatever the masses. So are the limits and motors of its hinges, sliders and six-axis joints, and
//! its contacts with much heavier bodies. Other limits, motors and contacts stay with the iterative solver.
//!
//! A taut chain of light links also rings sideways faster than a substep can follow. That geometric stiffness is taken
//! implicitly, as damping of just the links that need it (Andrews, Teichmann and Kry 2017).

mod chain;
mod drive;
mod elastic;
mod equations;
mod load;
mod skyline;
mod system;
mod triple;

pub(super) use chain::ChainSolver;
pub(super) use load::Load;
