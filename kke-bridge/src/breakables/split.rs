//! Replacing a piece by the parts that its cracks leave.

use super::burst::{Burst, Part};
use super::cracks::Cracks;
use super::load::Load;
use super::trial::Case;
use super::{Breakables, Fragment, PieceData, PieceId, PieceState};
use crate::{Break, Event};
use kke_core::{Blast, BodyId, Motion, RigidHost, Rng, Transform, Vec3, Velocity};
use kke_fracture::Islands;
use std::sync::Arc;

/// How a piece comes apart, in its own frame.
#[derive(Default)]
pub(super) struct Parting {
    pub point: Vec3,
    /// What the break took, in joules.
    pub energy: f32,
    pub burst: Option<Burst>,
    /// A blast that has pushed the piece as a whole, and now pushes each part by its own place.
    pub blast: Option<Blast>,
    /// Of each part, where a command has settled them.
    pub velocities: Vec<Velocity>,
}

impl Breakables {
    pub(super) fn split(
        &mut self,
        host: &mut dyn RigidHost,
        piece: PieceId,
        cracks: Cracks,
        islands: &Islands,
        parting: &Parting,
    ) {
        let Some(frame) = self.frame(host, piece) else { return };
        let PieceData { prop, ref fragment, .. } = self.pieces[piece];
        let mut report = Break {
            prop,
            piece,
            point: frame.point(parting.point),
            kind: fragment.assembly.chunks[fragment.assembly.chunk_at(parting.point)].kind(),
            size: fragment.size(),
            energy: parting.energy,
            pieces: Vec::new(),
            user_data: self.props[prop].def.user_data,
        };
        let mut command =
            self.command_for(piece, &cracks.reshapings, islands.labels(), Some((parting.point, parting.energy)));
        let prop = &mut self.props[prop];
        (prop.armed, prop.breaks) = (true, prop.breaks.wrapping_add(1));
        self.sever(cracks.broken_links());
        if islands.count() == 1 {
            self.weaken(host, piece, cracks, parting);
            command.parts.push(self.outcome_of(host, piece));
        } else {
            self.disturb_frozen_around(host, piece);
            let parts = self.parts(host, piece, cracks, islands, parting);
            command.parts.extend(parts.iter().map(|part| (part.fragment.assembly.is_held(), part.velocity)));
            report.pieces = self.replace(host, piece, parts, frame);
        }
        self.events.push(Event::Broke(report));
        self.commands.push(command);
    }

    /// Keeps the piece, with fewer bonds or another shape.
    pub(super) fn weaken(&mut self, host: &mut dyn RigidHost, piece: PieceId, cracks: Cracks, parting: &Parting) {
        let data = &mut self.pieces[piece];
        let (assembly, reshaped) = (cracks.assembly, !cracks.reshapings.is_empty());
        data.serial = self.props[data.prop].take_serial();
        data.fragment = Arc::new(if reshaped { Fragment::new(assembly) } else { data.fragment.rebonded(assembly) });
        data.bearing = Default::default();
        if let (true, Some(body), Some(shape)) = (reshaped, data.body, data.fragment.collider()) {
            // If the host will not have the new shape, the old one serves.
            host.set_shape(body, shape, data.fragment.mass).ok();
            data.wear.clear();
            self.events.push(Event::PieceReshaped(piece));
        }
        if self.pieces[piece].state == PieceState::Held && !self.pieces[piece].fragment.assembly.is_held() {
            self.set_free(host, piece);
            let (center, data) = (self.pieces[piece].fragment.mass.center, &self.pieces[piece]);
            if let (Some(body), Some(frame)) = (data.body, self.frame(host, piece)) {
                let kick = parting.blast.and_then(|blast| blast.kick(center, frame.local_vector(host.gravity())));
                if let Some(velocity) = parting.velocities.first().copied().or(kick.map(Velocity::from)) {
                    host.set_velocity(
                        body,
                        Velocity::new(frame.vector(velocity.linear), frame.vector(velocity.angular)),
                    )
                    .ok();
                }
            }
        }
        self.check_own_weight(piece);
    }

    /// Makes a held or frozen piece dynamic.
    pub(super) fn set_free(&mut self, host: &mut dyn RigidHost, piece: PieceId) {
        self.disturb_frozen_around(host, piece);
        self.set_state(piece, PieceState::Free);
        // A body that the host has lost is noticed by the roll call.
        self.pieces[piece].body.map(|body| host.set_motion(body, Motion::Dynamic));
    }

    /// The parts, each moving as that bit of the piece did.
    fn parts(
        &self,
        host: &dyn RigidHost,
        piece: PieceId,
        cracks: Cracks,
        islands: &Islands,
        parting: &Parting,
    ) -> Vec<Part> {
        let data = &self.pieces[piece];
        let state = data.body.and_then(|body| host.state(body).ok());
        let frame = state.map_or(Transform::IDENTITY, |state| state.transform);
        let moving = state.filter(|state| state.motion == Motion::Dynamic).map(|state| state.velocity);
        let whole = moving.unwrap_or_default();
        let whole = Velocity::new(frame.local_vector(whole.linear), frame.local_vector(whole.angular));
        let kick = |point: Vec3| parting.blast.and_then(|blast| blast.kick(point, frame.local_vector(host.gravity())));
        let kicked_already = moving.and_then(|_| kick(data.fragment.mass.center)).unwrap_or_default();

        let ways_out = ways_out(&cracks, islands);
        let parts = cracks.assembly.divide(islands).into_iter().zip(ways_out).map(|(assembly, way_out)| {
            let fragment = Fragment::new(assembly);
            let center = fragment.mass.center;
            let linear =
                whole.at_offset(center - data.fragment.mass.center) + kick(center).unwrap_or_default() - kicked_already;
            Part { fragment, way_out, velocity: Velocity::new(linear, whole.angular) }
        });
        let mut parts: Vec<Part> = parts.collect();
        if let Some(burst) = parting.burst {
            burst.throw(&mut parts, parting.point, Rng::new(u64::from(self.props[data.prop].breaks)));
        }
        parts.iter_mut().zip(&parting.velocities).for_each(|(part, &velocity)| part.velocity = velocity);
        parts
    }

    /// The heaviest part, or the heaviest that is held, keeps the body; joints go to the part that they were on.
    fn replace(
        &mut self,
        host: &mut dyn RigidHost,
        piece: PieceId,
        mut parts: Vec<Part>,
        frame: Transform,
    ) -> Vec<PieceId> {
        let Some(old) = self.forget_piece(piece) else { return Vec::new() };
        let rank = |part: &Part| (part.fragment.assembly.is_held(), part.fragment.mass.mass.to_bits());
        parts.sort_by_key(|part| std::cmp::Reverse(rank(part)));

        let mut pieces = Vec::with_capacity(parts.len());
        let mut inherited = old.body;
        for Part { fragment, velocity, .. } in parts {
            let data = PieceData {
                is_rubble: true,
                dent: old.dent,
                ..PieceData::new(old.prop, Arc::new(fragment), self.time)
            };
            let velocity = Velocity::new(frame.vector(velocity.linear), frame.vector(velocity.angular));
            let heir = self.add_part(host, data, inherited.take(), frame, velocity);
            self.structure.hand_over(piece, heir, &self.pieces[heir].fragment.assembly.ties);
            self.check_own_weight(heir);
            pieces.push(heir);
        }
        if let Some(body) = old.body {
            host.move_joints(body, &mut |anchor| self.body_nearest(&pieces, anchor).unwrap_or(body)).ok();
        }
        pieces
    }

    fn body_nearest(&self, pieces: &[PieceId], point: Vec3) -> Option<BodyId> {
        let with_bodies = pieces.iter().map(|&piece| &self.pieces[piece]).filter(|data| data.body.is_some());
        let (chunks, bodies): (Vec<_>, Vec<_>) =
            with_bodies.flat_map(|data| data.fragment.assembly.chunks.iter().map(|c| (c.clone(), data.body))).unzip();
        *bodies.get(super::assembly::nearest_chunk(&chunks, point))?
    }

    /// Has a held piece judged under its weight alone, in its turn.
    pub(super) fn check_own_weight(&mut self, piece: PieceId) {
        let data = &self.pieces[piece];
        let prop = &self.props[data.prop];
        if data.state == PieceState::Held && data.fragment.has_joints() && prop.armed && !prop.def.invulnerable {
            self.docket.push(Case::new(piece, Load::Steady(Default::default())));
        }
    }
}

/// For each island, the mean of its fresh cracks' normals, turned into the island.
fn ways_out(cracks: &Cracks, islands: &Islands) -> Vec<Vec3> {
    let mut sums = vec![(Vec3::ZERO, f32::MIN_POSITIVE); islands.count()];
    for bond in &cracks.broken_bonds {
        let [from, to] = bond.chunks.map(|chunk| islands.labels()[chunk as usize] as usize);
        for (island, inwards) in [(from, -bond.normal), (to, bond.normal)].into_iter().filter(|_| from != to) {
            sums[island].0 += inwards * bond.area;
            sums[island].1 += bond.area;
        }
    }
    sums.into_iter().map(|(sum, area)| sum / area).collect()
}
