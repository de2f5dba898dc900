//! Applying a field to breakables and to the host's bodies.

use super::load::Load;
use super::trial::Case;
use super::{Breakables, PieceId, PieceState};
use crate::{Effect, Field};
use kke_core::{BodyId, Motion, RigidHost, Velocity};

impl Breakables {
    pub fn apply_field(&mut self, host: &mut dyn RigidHost, field: &Field, dt: f32) {
        if field.stress() > 0.0 || field.has(Effect::Activate) || field.has(Effect::Anchor) {
            for piece in self.pieces_in(host, &field.bounds()) {
                self.rework(host, piece, field);
            }
        }
        let mut bodies = Vec::new();
        host.query_bounds(&field.bounds(), &mut bodies);
        bodies.sort_unstable();
        for body in bodies.into_iter().filter_map(|body| body.rigid()) {
            // A body that refuses is left as it was.
            self.affect(host, body, field, dt).ok();
        }
        self.affect_debris(field, dt);
    }

    /// The effects that change what holds a piece.
    fn rework(&mut self, host: &mut dyn RigidHost, piece: PieceId, field: &Field) {
        let Some(frame) = self.frame(host, piece) else { return };
        let def = &self.props[self.pieces[piece].prop].def;
        if !field.groups.meets(def.groups) {
            return;
        }
        let (local, stress) = (field.seen_from(&frame), if def.invulnerable { 0.0 } else { field.stress() });
        if field.has(Effect::Anchor) {
            self.hold(host, piece, |assembly| {
                assembly.anchor_where(|_, chunk| local.weight(chunk.mass_properties().center).is_some())
            });
        }
        if stress > 0.0 || field.has(Effect::Activate) {
            self.try_now(host, &[Case::new(piece, Load::Field(Box::new(local), stress))], &mut Vec::new());
        }
    }

    fn affect(&mut self, host: &mut dyn RigidHost, body: BodyId, field: &Field, dt: f32) -> kke_core::Result<()> {
        let (state, mass, piece) = (host.state(body)?, host.mass_properties(body)?, self.piece_of(body));
        let center = state.transform.point(piece.map_or(mass.center, |piece| self.pieces[piece].fragment.mass.center));
        if field.weight(center).is_none() || !field.groups.meets(host.groups(body)?) {
            return Ok(());
        }
        match piece {
            Some(piece) if field.has(Effect::Remove) && self.lies_within(piece, &field.seen_from(&state.transform)) => {
                self.discard_piece(host, piece);
                return Ok(());
            }
            Some(piece) if field.has(Effect::Activate) && self.pieces[piece].state == PieceState::Frozen => {
                self.set_free(host, piece);
            }
            _ if field.has(Effect::Activate) && state.motion == Motion::Inactive => {
                host.set_motion(body, Motion::Dynamic)?
            }
            _ => {}
        }
        if host.state(body)?.motion == Motion::Dynamic {
            if let Some(kick) = field.kick(center, host.mass_properties(body)?.mass, dt) {
                host.set_velocity(body, Velocity::new(state.velocity.linear + kick, state.velocity.angular))?;
            }
            if field.has(Effect::Sleep) {
                host.put_to_sleep(body)?;
            }
        }
        Ok(())
    }

    fn lies_within(&self, piece: PieceId, local: &Field) -> bool {
        self.pieces[piece]
            .fragment
            .assembly
            .chunks
            .iter()
            .all(|chunk| local.weight(chunk.mass_properties().center).is_some())
    }

    fn affect_debris(&mut self, field: &Field, dt: f32) {
        let (pieces, props) = (&self.pieces, &self.props);
        let mut removed = Vec::new();
        self.debris.push(|piece, particle| {
            let data = &pieces[piece];
            field.weight(particle.center).filter(|_| field.groups.meets(props[data.prop].def.groups))?;
            removed.extend(field.has(Effect::Remove).then_some(piece));
            field.kick(particle.center, data.fragment.mass.mass, dt)
        });
        removed.into_iter().for_each(|piece| drop(self.forget_piece(piece)));
    }
}
