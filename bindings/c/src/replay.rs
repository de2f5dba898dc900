//! The same breaks in another world, or at another time.

use crate::drawing::PiecePose;
use crate::meshes::MeshId;
use crate::prelude::*;
use crate::props::{PropId, handles};
use kke::bridge::{BreakCommand, Recording};

/// The prop of each break command of the last step, and of the calls since the step before it.
#[export]
fn kke_world_get_break_commands(world: WorldId, props: &mut List<PropId>) -> Result {
    props.fill(world.read()?.break_commands().iter().map(|command| PropId::new(world, command.prop())))
}

/// One of those commands as bytes. Send each prop's commands reliably and in order.
#[export]
fn kke_world_save_break_command(world: WorldId, index: u32, bytes: &mut List<u8>) -> Result {
    bytes.copy(&at("break command", world.read()?.break_commands(), index)?.save()?)
}

/// Repeats a break on a prop that has the same asset and has seen the same breaks. The result is false, and nothing
/// happens, if the piece has broken already or is debris or gone.
#[export]
fn kke_prop_apply_break(prop: PropId, command: &[u8]) -> Result<bool> {
    let command = BreakCommand::load(command)?;
    Ok(prop.world.write()?.apply_break(prop.handle(), &command)?)
}

/// While on, as on a client, only `kke_prop_apply_break` breaks, dents or fells a prop, and none flexes.
#[export]
fn kke_world_set_breaks_by_command(world: WorldId, by_command: bool) -> Result {
    world.write()?.set_breaks_by_command(by_command);
    Ok(())
}

/// Every piece of some props, and where it was after each step.
#[object(Recording)]
struct RecordingId;

/// Starts to record these props, in place of any recording under way.
#[export]
fn kke_world_record(world: WorldId, props: &[PropId]) -> Result {
    Ok(world.write()?.record(&handles(world, props)?)?)
}

/// Ends the recording under way, and hands it over.
#[export]
fn kke_world_finish_recording(world: WorldId) -> Result<RecordingId> {
    let recording = world.write()?.finish_recording();
    Ok(RecordingId::create(recording.ok_or_else(|| Error::invalid("no recording is under way"))?))
}

/// In seconds.
#[export]
fn kke_recording_get_duration(recording: RecordingId) -> Result<f32> {
    Ok(recording.read()?.duration())
}

/// The mesh of every piece that ever appears, as new ids to destroy.
#[export]
fn kke_recording_acquire_meshes(recording: RecordingId, meshes: &mut List<MeshId>) -> Result {
    let recording = recording.read()?;
    meshes.create(recording.meshes().len(), || Ok(recording.meshes().cloned().map(MeshId::create)))
}

/// What there is to draw at `time` seconds. Each pose's `piece` counts along those meshes.
#[export]
fn kke_recording_get_poses_at(recording: RecordingId, time: f32, poses: &mut List<PiecePose>) -> Result {
    let mut found = Vec::new();
    recording.read()?.poses_at(time, &mut found);
    poses.fill(found.iter().map(Cast::cast))
}

/// Brings a recording to life as it is at `time` seconds, moved by `placement`. It does so only if `props` has room.
#[export]
fn kke_world_resume(
    world: WorldId,
    recording: RecordingId,
    time: f32,
    placement: Transform,
    props: &mut List<PropId>,
) -> Result {
    let (mut physics, recording) = (world.write()?, recording.read()?);
    props.create(recording.prop_count(), || {
        Ok(physics.resume(&recording, time, placement.cast())?.into_iter().map(|prop| PropId::new(world, prop)))
    })
}
