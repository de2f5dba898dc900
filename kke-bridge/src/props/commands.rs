//! Breaks as plain data, for another world to repeat.

use super::store::{PastBreak, Store};
use crate::{Cause, PieceId, PropId};
use kke_core::{RigidHost, Vec3, Velocity};
use kke_fracture::damage::Outcome;
use std::sync::Arc;

/// What happened to one piece: how it was cut or dented, which chunks stayed together, and how they left.
///
/// A server [saves](kke_core::Stored::save) each of [`Bridge::break_commands`](crate::Bridge::break_commands) and sends
/// it. A client hands it to [`Bridge::apply_break`](crate::Bridge::apply_break), and gets the same pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct BreakCommand {
    pub(crate) prop: PropId,
    /// Names the piece within its prop.
    pub(crate) serial: u32,
    /// Of the first piece that it makes.
    pub(crate) next_serial: u32,
    pub(crate) outcome: Outcome,
    /// Of each island, in the piece's frame.
    pub(crate) velocities: Vec<Velocity>,
    /// `None` if it only lost its support.
    pub(crate) blow: Option<Blow>,
}

/// What the event of a break says, in the piece's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Blow {
    pub point: Vec3,
    /// In joules.
    pub energy: f32,
    pub cause: Cause,
    pub direction: Vec3,
}

impl BreakCommand {
    /// The prop, by its handle in the world that made the command.
    pub fn prop(&self) -> PropId {
        self.prop
    }

    /// A command that still lacks its velocities. Make it before the piece changes.
    pub(crate) fn new(store: &Store, piece: PieceId, outcome: Outcome, blow: Option<Blow>) -> Self {
        let (data, next_serial) = (&store.pieces[piece], store.prop_of(piece).next_serial);
        Self { prop: data.prop, serial: data.serial, next_serial, outcome, velocities: Vec::new(), blow }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CommandLog {
    /// Those since the last step ended.
    pub commands: Vec<BreakCommand>,
    /// Whether only commands break things, as on a client.
    pub is_follower: bool,
}

impl CommandLog {
    /// Logs a command, here and in its prop's history.
    pub fn push(&mut self, store: &mut Store, command: BreakCommand) {
        let BreakCommand { serial, next_serial, ref outcome, blow, .. } = command;
        if let Some(history) = &mut store.props[command.prop].history {
            history.push(Arc::new(PastBreak {
                serial,
                next_serial,
                outcome: outcome.clone(),
                is_fall: blow.is_none(),
            }));
        }
        self.commands.push(command);
    }

    /// Logs a command that left its piece in one part.
    pub fn push_whole(&mut self, store: &mut Store, host: &dyn RigidHost, piece: PieceId, mut command: BreakCommand) {
        let state = store.pieces[piece].body.and_then(|body| host.state(body).ok());
        command.velocities.push(state.map_or(Velocity::ZERO, |state| state.transform.local_velocity(state.velocity)));
        self.push(store, command);
    }

    /// Logs that a piece has lost its support.
    pub fn push_fall(&mut self, store: &mut Store, host: &dyn RigidHost, piece: PieceId) {
        let command = BreakCommand::new(store, piece, Outcome::unbroken(&store.pieces[piece].fragment), None);
        self.push_whole(store, host, piece, command);
        store.renumber(piece);
    }
}
