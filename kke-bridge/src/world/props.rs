//! Placing props, and acting on them.

use super::bridge::Bridge;
use super::explosions::explode;
use crate::props::breaking::{Explosion, scripted};
use crate::props::recording::{self, Recorder};
use crate::props::{Props, structures};
use crate::{
    Blade, BreakCommand, Charge, Damage, DamageReport, Field, JoinDef, Marker, MarkerId, Piece, PieceId, PropDamage,
    PropDef, PropId, PropState, Recording,
};
use kke_core::{Blast, Groups, Result, RigidHost, Transform, check};

/// The life of props.
impl<H: RigidHost> Bridge<H> {
    /// Places a breakable. It starts as one piece.
    pub fn add_prop(&mut self, def: &PropDef) -> Result<PropId> {
        let prop = self.props.lifecycle.add(&mut self.props.store, &mut self.host, def)?;
        self.wake_in_water(prop);
        Ok(prop)
    }

    /// A prop that has been set down asleep on the bottom may float.
    fn wake_in_water(&mut self, prop: PropId) {
        let store = &self.props.store;
        for &piece in store.props[prop].pieces.iter().filter(|_| !self.waters.volumes.is_empty()) {
            let Some((body, bounds)) = store.pieces[piece].body.zip(store.bounds_of(&self.host, piece)) else {
                continue;
            };
            let is_wet = self.waters.volumes.iter().any(|(_, water)| water.bounds.overlaps(&bounds));
            if is_wet && store.pieces[piece].state == crate::PieceState::Free {
                self.host.set_velocity(body, store.props[prop].def.velocity).ok();
            }
        }
    }

    /// Removes props with all their pieces. Many at once cost little more than one.
    pub fn remove_props(&mut self, props: &[PropId]) -> Result<()> {
        let (lifecycle, owners) = self.props.lifecycle(&mut self.host);
        lifecycle.remove(owners, props)
    }

    /// Removes one piece, and lets go of what it held. A prop that has no other is [lost](Self::lost_props).
    pub fn remove_piece(&mut self, piece: PieceId) -> Result<()> {
        self.props.store.pieces.get(piece)?;
        let (lifecycle, mut owners) = self.props.lifecycle(&mut self.host);
        lifecycle.remove_piece(&mut owners, piece);
        Ok(())
    }

    /// Removes every prop.
    pub fn clear_props(&mut self) {
        let props: Vec<_> = self.props().collect();
        self.remove_props(&props).expect("the handles were just listed");
    }

    /// Puts a prop back, whole, where it was first placed. It is not joined to any other.
    pub fn restore_prop(&mut self, prop: PropId) -> Result<()> {
        let (lifecycle, owners) = self.props.lifecycle(&mut self.host);
        lifecycle.restore(owners, prop).map(|()| self.wake_in_water(prop))
    }

    /// Every prop, the lost ones included.
    pub fn props(&self) -> impl Iterator<Item = PropId> {
        self.props.store.props.iter().map(|(prop, _)| prop)
    }

    /// How a prop was placed.
    pub fn prop(&self, prop: PropId) -> Result<&PropDef> {
        Ok(&self.props.store.props.get(prop)?.def)
    }

    /// The props whose last piece fell out of the world or was taken from the host, until they are restored or removed.
    pub fn lost_props(&self) -> &[PropId] {
        &self.props.lifecycle.lost
    }

    /// Bonds props wherever they touch, into a structure that stands for as long as it has a path to an anchor.
    ///
    /// Returns how many connections were made.
    pub fn join_props(&mut self, props: &[PropId], def: &JoinDef) -> Result<usize> {
        let Props { store, structures, flexing, .. } = &mut self.props;
        structures::join(store, &mut self.host, &mut structures.connections, flexing, props, def)
    }
}

/// A designer's control.
impl<H: RigidHost> Bridge<H> {
    /// Hits a piece now, and says whether it gave. [`strike`](Self::strike) says more.
    pub fn damage(&mut self, piece: PieceId, damage: &Damage) -> Result<bool> {
        self.strike(piece, damage).map(|report| report.gave)
    }

    /// Hits a piece now, and says whether it gave and whether the hit went through.
    ///
    /// If the piece has broken since the last step, the hit lands on the part of it that is there now. So several rays
    /// can be cast first, and their hits applied afterwards.
    pub fn strike(&mut self, piece: PieceId, damage: &Damage) -> Result<DamageReport> {
        scripted::damage(&mut self.props.breaker(&mut self.host), piece, damage)
    }

    /// Sets off a charge. It pushes at once, by exposed area and mass, and what it breaks comes apart in the next step.
    ///
    /// What stands shelters what is behind it, and what gives does not. Returns how many bodies it pushed.
    pub fn detonate(&mut self, charge: &Charge) -> Result<usize> {
        charge.validate()?;
        explode(&mut self.host, &mut self.soft, &mut self.props, &mut self.cloths, Explosion::Charge(*charge))
    }

    /// What [`blast`](kke_core::PhysicsWorld::blast) does: as [`detonate`](Self::detonate), but with a change of speed
    /// that is the same for any mass.
    pub fn blast_occluded(&mut self, blast: &Blast) -> Result<usize> {
        blast.validate()?;
        explode(&mut self.host, &mut self.soft, &mut self.props, &mut self.cloths, Explosion::Blast(*blast))
    }

    /// Takes a prop apart into all its chunks now, with no push.
    pub fn shatter(&mut self, prop: PropId) -> Result<()> {
        scripted::shatter(&mut self.props.breaker(&mut self.host), prop)
    }

    /// Shields a prop and its pieces from damage, or stops doing so.
    pub fn set_invulnerable(&mut self, prop: PropId, invulnerable: bool) -> Result<()> {
        self.props.store.props.get_mut(prop).map(|prop| prop.def.invulnerable = invulnerable)
    }

    /// Changes what a prop's pieces collide with, those that it has now and those to come.
    pub fn set_prop_groups(&mut self, prop: PropId, groups: Groups) -> Result<()> {
        let Props { store, flexing, .. } = &mut self.props;
        for (piece, data) in store.pieces_of(prop)? {
            if let Some(flexing) = flexing.pieces.iter().find(|flexing| flexing.piece == piece) {
                self.soft.set_groups(flexing.soft, groups)?;
            } else if let Some(body) = data.body.filter(|&body| self.host.state(body).is_ok()) {
                self.host.set_groups(body, groups)?;
            }
        }
        store.props[prop].def.groups = groups;
        self.coupling.was_edited = true;
        Ok(())
    }

    /// Has a field act at the start of the next step.
    pub fn apply_field(&mut self, field: &Field) -> Result<()> {
        field.validate()?;
        self.fields.push(field.clone());
        Ok(())
    }
}

/// The same breaks in several worlds.
impl<H: RigidHost> Bridge<H> {
    /// Every break, dent and fall of the last step and of the calls since the step before it, in order.
    pub fn break_commands(&self) -> &[BreakCommand] {
        &self.commands
    }

    /// Repeats a break from another world on `prop`, which must have the same asset and have seen the same breaks.
    ///
    /// Returns false and does nothing if the piece is not there: it has broken already, or is debris or gone.
    pub fn apply_break(&mut self, prop: PropId, command: &BreakCommand) -> Result<bool> {
        scripted::follow(&mut self.props.breaker(&mut self.host), prop, command)
    }

    /// While on, as on a client, only [`apply_break`](Self::apply_break) breaks, dents or fells a prop, and none flexes.
    pub fn set_breaks_by_command(&mut self, by_command: bool) {
        self.props.log.is_follower = by_command;
    }
}

/// Cached destruction.
impl<H: RigidHost> Bridge<H> {
    /// Starts to record these props after every step, in place of any recording under way.
    pub fn record(&mut self, props: &[PropId]) -> Result<()> {
        self.props.recorder = Some(Recorder::new(&self.props.store, &self.host, props)?);
        Ok(())
    }

    /// Ends the recording under way, and hands it over.
    pub fn finish_recording(&mut self) -> Option<Recording> {
        self.props.recorder.take().map(|recorder| recorder.recording)
    }

    /// Brings a recording to life as it is at `time` seconds, moved by `placement`, with each piece at its speed.
    pub fn resume(&mut self, recording: &Recording, time: f32, placement: impl Into<Transform>) -> Result<Vec<PropId>> {
        let Props { store, structures, .. } = &mut self.props;
        recording::resume(store, &mut self.host, &mut structures.connections, recording, time, placement.into())
    }
}

/// Cutting.
impl<H: RigidHost> Bridge<H> {
    /// Cuts a piece now, and returns the pieces that it is in afterwards: itself, if it is only notched or was missed.
    ///
    /// If the piece has broken since the last step, all its parts are cut.
    pub fn cut(&mut self, piece: PieceId, blade: &Blade) -> Result<Vec<PieceId>> {
        scripted::cut(&mut self.props.breaker(&mut self.host), piece, blade)
    }

    /// Cuts every piece, rope and cloth that the blade reaches now, and returns how many that was.
    pub fn cut_all(&mut self, blade: &Blade) -> Result<usize> {
        let pieces = scripted::cut_all(&mut self.props.breaker(&mut self.host), blade)?;
        let ropes = self.host.cut_ropes(blade.groups, &|line| blade.crossing(line));
        let (cloths, stage) = self.cloth_stage();
        Ok(pieces + ropes + cloths.cut(stage, blade))
    }
}

/// Asking about one prop.
impl<H: RigidHost> Bridge<H> {
    /// The pieces that a prop is in, debris included.
    pub fn pieces_of(&self, prop: PropId) -> Result<impl Iterator<Item = Piece<'_>>> {
        Ok(self.props.store.pieces_of(prop)?.filter_map(|(piece, _)| self.piece(piece).ok()))
    }

    /// The piece of a prop that has this [`number`](Piece::number), if it is still there.
    pub fn find_piece(&self, prop: PropId, number: u32) -> Result<Option<PieceId>> {
        Ok(self.props.store.pieces_of(prop)?.find(|(_, data)| data.number == number).map(|(piece, _)| piece))
    }

    /// How damaged a prop is.
    pub fn prop_damage(&self, prop: PropId) -> Result<PropDamage> {
        self.props.store.damage_of(prop)
    }

    /// For each of a piece's [`chunks`](Piece::chunks), its stress over the stress at which it gives, under the piece's
    /// weight and what presses on it. `dt` is the length of the last step.
    pub fn chunk_stresses(&self, piece: PieceId, dt: f32) -> Result<Vec<f32>> {
        check::positive("dt", dt)?;
        self.props.chunk_stresses(&self.host, piece, dt)
    }

    /// All that a world which joins late needs to know of a prop.
    pub fn prop_state(&self, prop: PropId) -> Result<PropState> {
        PropState::of(&self.props.store, &self.host, prop)
    }

    /// Makes a prop as another world's is. It must have the same asset, scale and anchors.
    pub fn set_prop_state(&mut self, prop: PropId, state: &PropState) -> Result<()> {
        state.restore(&mut self.props, &mut self.host, prop)
    }
}

/// Places that stay with their piece.
impl<H: RigidHost> Bridge<H> {
    /// Marks a place on a piece, which is given in world space. The marker lasts until the part that it is on is gone.
    ///
    /// If the piece has broken since the last step, the marker goes on the part that is nearest.
    pub fn add_marker(&mut self, piece: PieceId, place: impl Into<Transform>) -> Result<MarkerId> {
        let place = place.into();
        place.validate()?;
        let piece = scripted::successor(&self.props.store, &self.host, piece, place.position)?;
        let place = self.piece(piece)?.transform().local_transform(&place);
        Ok(self.props.store.markers.add(Marker { piece, place }))
    }

    /// Removes a marker.
    pub fn remove_marker(&mut self, marker: MarkerId) -> Result<()> {
        self.props.store.markers.remove(marker)
    }

    /// The piece that a marker is on, and where on it.
    pub fn marker(&self, marker: MarkerId) -> Result<Marker> {
        self.props.store.markers.all.get(marker).copied()
    }

    /// Where a marker is, in world space.
    pub fn marker_transform(&self, marker: MarkerId) -> Result<Transform> {
        let Marker { piece, place } = self.marker(marker)?;
        Ok(self.piece(piece)?.transform() * place)
    }
}
