//! Breakable props: placing them, damaging them, drawing their pieces, and repeating their breaks.

use super::World;
use kke_bridge::{
    Blade, BondStress, BreakCommand, Damage, DamageReport, Debris, Field, JoinDef, Marker, MarkerId, Piece, PieceHit,
    PieceId, PiecePose, PropDamage, PropDef, PropId, PropState, Recording,
};
use kke_core::{AnyBody, Groups, RayHit, Result, RigidHost, Transform, Vec3};

/// Placing props.
impl<H: RigidHost> World<H> {
    /// Places a breakable. It starts as one piece.
    pub fn add_prop(&mut self, def: &PropDef) -> Result<PropId> {
        self.bridge.add_prop(def)
    }

    /// Removes props with all their pieces. Many at once cost little more than one.
    pub fn remove_props(&mut self, props: &[PropId]) -> Result<()> {
        self.bridge.remove_props(props)
    }

    /// Removes one piece, and lets go of what it held. A prop that has no other is [lost](Self::lost_props).
    pub fn remove_piece(&mut self, piece: PieceId) -> Result<()> {
        self.bridge.remove_piece(piece)
    }

    /// Removes every prop.
    pub fn clear_props(&mut self) {
        self.bridge.clear_props();
    }

    /// Puts a prop back, whole, where it was first placed. It is not joined to any other.
    pub fn restore_prop(&mut self, prop: PropId) -> Result<()> {
        self.bridge.restore_prop(prop)
    }

    /// Every prop, the lost ones included.
    pub fn props(&self) -> impl Iterator<Item = PropId> {
        self.bridge.props()
    }

    /// How a prop was placed.
    pub fn prop(&self, prop: PropId) -> Result<&PropDef> {
        self.bridge.prop(prop)
    }

    /// The props whose last piece fell out of the world or had its body removed, until they are restored or removed.
    pub fn lost_props(&self) -> &[PropId] {
        self.bridge.lost_props()
    }

    /// Bonds props wherever they touch, into a structure that stands for as long as it has a path to an anchor.
    ///
    /// Returns how many joints were made.
    pub fn join_props(&mut self, props: &[PropId], def: &JoinDef) -> Result<usize> {
        self.bridge.join_props(props, def)
    }

    /// Changes what a prop's pieces collide with, those that it has now and those to come.
    pub fn set_prop_groups(&mut self, prop: PropId, groups: Groups) -> Result<()> {
        self.bridge.set_prop_groups(prop, groups)
    }

    /// Makes room for this many more pieces now, so that the first big break does not have to.
    pub fn reserve(&mut self, pieces: usize) {
        self.bridge.reserve(pieces);
    }
}

/// Damaging props. Collisions and blasts do so by themselves.
impl<H: RigidHost> World<H> {
    /// Hits a piece now, as a bullet or a tool would, and says whether it gave.
    pub fn damage(&mut self, piece: PieceId, damage: &Damage) -> Result<bool> {
        self.bridge.damage(piece, damage)
    }

    /// The same, and also says whether the hit went through, and with what energy.
    ///
    /// If the piece has broken since the last step, the hit lands on the part of it that is there now. So several rays
    /// can be cast first, and their hits applied afterwards.
    pub fn strike(&mut self, piece: PieceId, damage: &Damage) -> Result<DamageReport> {
        self.bridge.strike(piece, damage)
    }

    /// Takes a prop apart into all its chunks now, with no push.
    pub fn shatter(&mut self, prop: PropId) -> Result<()> {
        self.bridge.shatter(prop)
    }

    /// Shields a prop and its pieces from all damage but [`shatter`](Self::shatter), or stops doing so.
    pub fn set_invulnerable(&mut self, prop: PropId, invulnerable: bool) -> Result<()> {
        self.bridge.set_invulnerable(prop, invulnerable)
    }

    /// Has a field push, break or remove what is in a volume, at the start of the next step.
    pub fn apply_field(&mut self, field: &Field) -> Result<()> {
        self.bridge.apply_field(field)
    }
}

/// Finding and drawing pieces.
impl<H: RigidHost> World<H> {
    /// Everything that there is to draw of the props, debris included.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.bridge.pieces()
    }

    /// One piece.
    pub fn piece(&self, piece: PieceId) -> Result<Piece<'_>> {
        self.bridge.piece(piece)
    }

    /// The piece that a body stands for, if it is one.
    pub fn piece_of(&self, body: impl Into<AnyBody>) -> Option<PieceId> {
        self.bridge.piece_of(body)
    }

    /// The prop, piece and material that a ray hit, if it hit a prop.
    pub fn piece_hit(&self, hit: &RayHit) -> Option<PieceHit> {
        self.bridge.piece_hit(hit)
    }

    /// Replaces `poses` by those of the pieces that the last step moved or added.
    pub fn moved_poses(&self, poses: &mut Vec<PiecePose>) {
        self.bridge.moved_poses(poses);
    }

    /// The pieces that are bending and moved in the last step. [`flexed_mesh`](Self::flexed_mesh) gives their vertices.
    pub fn flexed_pieces(&self) -> impl Iterator<Item = PieceId> {
        self.bridge.flexed_pieces()
    }

    /// Replaces the lists by the positions and normals of a piece's mesh as it is bent now, in the piece's frame.
    pub fn flexed_mesh(&self, piece: PieceId, positions: &mut Vec<Vec3>, normals: &mut Vec<Vec3>) -> Result<()> {
        self.bridge.flexed_mesh(piece, positions, normals)
    }

    /// The pieces that are particles.
    pub fn debris(&self) -> &[Debris] {
        self.bridge.debris()
    }

    /// Appends the stress in each bond of each prop, and in each joint of a structure, in world space. `dt` is the length
    /// of the last step. It solves every prop afresh, so it is for a debug view.
    pub fn bond_stresses(&self, dt: f32, found: &mut Vec<BondStress>) -> Result<()> {
        self.bridge.bond_stresses(dt, found)
    }
}

/// The same breaks in another world, or at another time.
impl<H: RigidHost> World<H> {
    /// Every break, dent and fall of the last step and of the calls since the step before it, in order.
    pub fn break_commands(&self) -> &[BreakCommand] {
        self.bridge.break_commands()
    }

    /// Repeats a break from another world on `prop`, which must have the same asset and have seen the same breaks.
    ///
    /// Returns `false` and does nothing if the piece is not there: it has broken already, or is debris or gone.
    pub fn apply_break(&mut self, prop: PropId, command: &BreakCommand) -> Result<bool> {
        self.bridge.apply_break(prop, command)
    }

    /// While on, as on a client, only [`apply_break`](Self::apply_break) breaks, dents or fells a prop, and none
    /// flexes.
    pub fn set_breaks_by_command(&mut self, by_command: bool) {
        self.bridge.set_breaks_by_command(by_command);
    }

    /// Starts to record these props after every step, in place of any recording under way.
    pub fn record(&mut self, props: &[PropId]) -> Result<()> {
        self.bridge.record(props)
    }

    /// Ends the recording under way, and hands it over.
    pub fn finish_recording(&mut self) -> Option<Recording> {
        self.bridge.finish_recording()
    }

    /// Brings a recording to life as it is at `time` seconds, moved by `placement`, with each piece at its speed.
    pub fn resume(&mut self, recording: &Recording, time: f32, placement: impl Into<Transform>) -> Result<Vec<PropId>> {
        self.bridge.resume(recording, time, placement)
    }
}

/// Cutting.
impl<H: RigidHost> World<H> {
    /// Cuts a piece now, and returns the pieces that it is in afterwards: itself, if it is only notched or was missed.
    ///
    /// If the piece has broken since the last step, all its parts are cut.
    pub fn cut(&mut self, piece: PieceId, blade: &Blade) -> Result<Vec<PieceId>> {
        self.bridge.cut(piece, blade)
    }

    /// Cuts every piece, rope and cloth that the blade reaches now, and returns how many that was.
    pub fn cut_all(&mut self, blade: &Blade) -> Result<usize> {
        self.bridge.cut_all(blade)
    }
}

/// Asking about one prop.
impl<H: RigidHost> World<H> {
    /// The pieces that a prop is in, debris included.
    pub fn pieces_of(&self, prop: PropId) -> Result<impl Iterator<Item = Piece<'_>>> {
        self.bridge.pieces_of(prop)
    }

    /// The piece of a prop that has this [`number`](Piece::number), if it is still there.
    pub fn find_piece(&self, prop: PropId, number: u32) -> Result<Option<PieceId>> {
        self.bridge.find_piece(prop, number)
    }

    /// How damaged a prop is.
    pub fn prop_damage(&self, prop: PropId) -> Result<PropDamage> {
        self.bridge.prop_damage(prop)
    }

    /// For each of a piece's [`chunks`](Piece::chunks), its stress over the stress at which it gives, under the piece's
    /// weight and what presses on it. `dt` is the length of the last step.
    pub fn chunk_stresses(&self, piece: PieceId, dt: f32) -> Result<Vec<f32>> {
        self.bridge.chunk_stresses(piece, dt)
    }

    /// All that a world which joins late needs to know of a prop.
    pub fn prop_state(&self, prop: PropId) -> Result<PropState> {
        self.bridge.prop_state(prop)
    }

    /// Makes a prop as another world's is. It must have the same asset, scale and anchors.
    pub fn set_prop_state(&mut self, prop: PropId, state: &PropState) -> Result<()> {
        self.bridge.set_prop_state(prop, state)
    }
}

/// Places that stay with their piece.
impl<H: RigidHost> World<H> {
    /// Marks a place on a piece, which is given in world space. The marker lasts until the part that it is on is gone.
    ///
    /// If the piece has broken since the last step, the marker goes on the part that is nearest.
    pub fn add_marker(&mut self, piece: PieceId, place: impl Into<Transform>) -> Result<MarkerId> {
        self.bridge.add_marker(piece, place)
    }

    /// Removes a marker.
    pub fn remove_marker(&mut self, marker: MarkerId) -> Result<()> {
        self.bridge.remove_marker(marker)
    }

    /// The piece that a marker is on, and where on it.
    pub fn marker(&self, marker: MarkerId) -> Result<Marker> {
        self.bridge.marker(marker)
    }

    /// Where a marker is, in world space.
    pub fn marker_transform(&self, marker: MarkerId) -> Result<Transform> {
        self.bridge.marker_transform(marker)
    }
}
