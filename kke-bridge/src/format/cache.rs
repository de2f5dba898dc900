//! What the bridge needs beside its logical state to go on bit for bit.
//!
//! Without it, sustained loads are sensed anew, and if any structure was due to be weighed, all are.

use crate::props::Props;
use crate::props::store::{RestingLoad, SustainedLoad};
use crate::props::structures::WeightCheck;
use kke_core::codec::{Cache, Encode, Read, cache};
use kke_core::{Result, check, pack};
use std::sync::Arc;

/// Raise it with any change to what is packed here, or to what that means.
const REVISION: u32 = 2;

pack!(SustainedLoad { time, force, moment, lasted, least, held });
pack!(RestingLoad { by, point, force, is_joint, is_asleep });
pack!(WeightCheck { network, pieces, steps } where factor_again);

fn factor_again(check: &mut WeightCheck) -> Result<()> {
    check::length("weighed pieces", check.pieces.len(), check.network.nodes().len())?;
    (0..std::mem::take(&mut check.steps)).any(|_| check.advance());
    Ok(())
}

pub(super) fn of(props: &Props) -> impl Encode {
    cache(REVISION, |out| {
        out.put(&(props.lifecycle.last_checked, props.store.debris.steps));
        out.put(&props.structures.connections.touched);
        out.put(&props.structures.unweighed);
        out.put(&props.structures.weighing);
        for (_, data) in props.store.pieces.iter() {
            out.put(&data.sustained);
            out.put(&data.resting);
        }
    })
}

pub(super) fn restore(props: &mut Props, cache: &Cache) -> Read<()> {
    let unpacked = cache.unpack(REVISION, |input| {
        (props.lifecycle.last_checked, props.store.debris.steps) = input.take()?;
        (props.structures.connections.touched, props.structures.unweighed) = (input.take()?, input.take()?);
        check::at_most("checked pieces", props.lifecycle.last_checked, props.store.pieces.slot_count())?;
        props.structures.weighing = input.take::<Option<Arc<WeightCheck>>>()?;
        props
            .store
            .pieces
            .iter_mut()
            .try_for_each(|(_, data)| input.take().map(|loads| (data.sustained, data.resting) = loads))
    });
    unpacked.map(drop)
}
