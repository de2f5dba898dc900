//! One prop's whole state, for a world that was not there when it broke.

use super::Props;
use super::breaking::scripted;
use super::commands::{Blow, BreakCommand};
use super::store::{PastBreak, Store};
use crate::{Event, PieceState, PropId};
use kke_core::{AssetId, Error, Result, RigidHost, Transform, Velocity};
use std::sync::Arc;

/// How a prop has been broken, and where its pieces are. It holds no geometry, so it is small.
///
/// A server [saves](kke_core::Stored::save) [`Bridge::prop_state`](crate::Bridge::prop_state) and sends it. A client
/// hands it to [`Bridge::set_prop_state`](crate::Bridge::set_prop_state), and can then follow break commands.
#[derive(Clone, Debug, PartialEq)]
pub struct PropState {
    /// At the prop's scale.
    pub(crate) asset: AssetId,
    pub(crate) history: Vec<Arc<PastBreak>>,
    /// Debris is left out.
    pub(crate) pieces: Vec<PlacedPiece>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedPiece {
    pub number: u32,
    pub transform: Transform,
    /// `None` at rest.
    pub velocity: Option<Velocity>,
}

impl PropState {
    pub(crate) fn of(store: &Store, host: &dyn RigidHost, prop: PropId) -> Result<Self> {
        const UNKNOWN: Error =
            Error::Invalid { what: "the prop", reason: "it came broken from a recording or a file of format 1" };
        let pieces = store.pieces_of(prop)?.filter_map(|(_, data)| {
            let state = host.state(data.body?).ok()?;
            Some(PlacedPiece {
                number: data.number,
                transform: state.transform,
                velocity: state.awake.then_some(state.velocity),
            })
        });
        let prop = &store.props[prop];
        Ok(Self {
            asset: prop.model.asset.id(),
            history: prop.history.clone().ok_or(UNKNOWN)?,
            pieces: pieces.collect(),
        })
    }

    /// The pieces come and go with their events, but the breaks are old news and make none.
    pub(crate) fn restore(&self, props: &mut Props, host: &mut dyn RigidHost, prop: PropId) -> Result<()> {
        let own = props.store.props.get(prop)?;
        if own.model.asset.id() != self.asset {
            return Err(Error::Invalid { what: "the state", reason: "it is of another asset, or another scale" });
        }
        // A prop that is only behind is not restored, which would take it out of its structure.
        let is_behind = own.history.as_ref().is_some_and(|known| known.iter().all(|past| self.history.contains(past)));
        if !is_behind || own.pieces.is_empty() && !self.pieces.is_empty() {
            let (lifecycle, owners) = props.lifecycle(host);
            lifecycle.restore(owners, prop)?;
        }
        self.repeat_breaks(props, host, prop)?;

        for piece in props.store.props[prop].pieces.clone() {
            let data = &props.store.pieces[piece];
            let (state, body) = (data.state, data.body);
            match (self.pieces.iter().find(|placed| placed.number == data.number), body) {
                (None, _) => {
                    let (lifecycle, mut owners) = props.lifecycle(host);
                    lifecycle.remove_piece(&mut owners, piece);
                }
                (Some(placed), Some(body)) if state != PieceState::Held => {
                    props.flexing.end(&mut props.store, host, piece);
                    props.store.set_free(host, piece);
                    host.set_transform(body, placed.transform)?;
                    host.set_velocity(body, placed.velocity.unwrap_or_default())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn repeat_breaks(&self, props: &mut Props, host: &mut dyn RigidHost, prop: PropId) -> Result<()> {
        let (events, commands) = (props.store.events.len(), props.log.commands.len());
        let repeated = self.history.iter().try_for_each(|past| {
            let PastBreak { serial, next_serial, ref outcome, is_fall } = **past;
            let (outcome, blow) = (outcome.clone(), (!is_fall).then(Blow::default));
            let command = BreakCommand { prop, serial, next_serial, outcome, velocities: Vec::new(), blow };
            scripted::follow(&mut props.breaker(host), prop, &command).map(drop)
        });
        props.store.events.extract_if(events.., |event| matches!(event, Event::Broke(_))).for_each(drop);
        props.log.commands.truncate(commands);
        repeated
    }
}
