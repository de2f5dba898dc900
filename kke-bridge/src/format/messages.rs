//! Events, fields, break commands and the states of props.

use super::v1;
use crate::props::commands::Blow;
use crate::props::late_join::PlacedPiece;
use crate::props::store::PastBreak;
use crate::{Break, BreakCommand, Cause, Effect, Event, Field, PropId, PropState};
use kke_core::codec::within_limits;
use kke_core::{Stored, Vec3, Velocity, check, record, schema};
use kke_fracture::damage::Outcome;

record!(enum Event {
    0 => PieceAdded(1: piece),
    1 => PieceReshaped(1: piece),
    2 => PieceRetired(1: piece),
    3 => PieceRemoved(1: piece),
    4 => Broke(1: report),
    5 => SoftBecameRubble { 1: soft, 2: body },
    6 => RubbleBecameSoft { 1: body, 2: soft },
    7 => SoftRubbleRemoved(1: body),
    8 => PropLost(1: prop),
    9 => ClothTorn(1: cloth),
});
record!(Break {
    1: prop,
    2: piece,
    3: point,
    4: kind,
    5: size,
    6: energy,
    7: pieces,
    8: user_data,
    9: cause = Cause::Unknown,
    10: instigator = None,
    11: direction = Vec3::ZERO
});
record!(enum Cause {
    0 => Unknown, 1 => Impact, 2 => Overload, 3 => Damage, 4 => Explosion, 5 => Cut, 6 => Field, 7 => Shatter
});

record!(Field {
    1: transform, 2: falloff, 3: effects, 4: groups, 5: half_extents, 6: is_round
} where |field: &mut Field| Field { transform: within_limits(field.transform), ..field.clone() }.validate());
record!(enum Effect {
    0 => Force(1: newtons),
    1 => RadialForce(1: newtons),
    2 => Velocity(1: velocity),
    3 => Strain(1: pascals),
    4 => Activate,
    5 => Anchor,
    6 => Sleep,
    7 => Remove,
});

impl Stored for BreakCommand {
    const TAG: [u8; 4] = *b"BCMD";
    type Format1 = v1::BreakCommand;
}

schema! {
    struct SavedCommand for command: BreakCommand {
        1: prop: PropId => command.prop;
        2: serial: u32 => command.serial;
        3: next_serial: u32 => command.next_serial;
        4: outcome: Outcome => command.outcome;
        /// Linear and angular. As bare numbers they take a quarter less of a network's time.
        5: velocities: Vec<[Vec3; 2]> => Vec::from_iter(command.velocities.iter().map(|v| [v.linear, v.angular]));
        6: blow: Option<(Vec3, f32)> => command.blow.map(|blow| (blow.point, blow.energy));
        7: cause: Cause = Cause::Unknown => command.blow.unwrap_or_default().cause;
        8: direction: Vec3 = Vec3::ZERO => command.blow.unwrap_or_default().direction;
    }
    restored by |SavedCommand { prop, serial, next_serial, outcome, velocities, blow, cause, direction }| {
        let velocities = Vec::from_iter(velocities.into_iter().map(|[linear, angular]| Velocity::new(linear, angular)));
        check::length("velocities", velocities.len(), outcome.island_count())?;
        velocities.iter().try_for_each(Velocity::validate)?;
        blow.map_or(Ok(()), |(point, energy)| check::vector("a blow", point).and(check::finite("a blow", energy)))?;
        check::vector("a blow", direction)?;
        let blow = blow.map(|(point, energy)| Blow { point, energy, cause, direction });
        Ok(BreakCommand { prop, serial, next_serial, outcome, velocities, blow })
    }
}

impl Stored for PropState {
    const TAG: [u8; 4] = *b"PROP";
    type Format1 = ();
}

record!(PropState { 1: asset, 2: history, 3: pieces });
record!(PastBreak { 1: serial, 2: next_serial, 3: outcome, 4: is_fall });
record!(PlacedPiece { 1: number, 2: transform, 3: velocity } where |piece: &mut PlacedPiece| {
    piece.transform.validate().and(piece.velocity.unwrap_or_default().validate())
});
