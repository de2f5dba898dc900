//! Breaking things on the game's word.

use super::load::{Load, Push, Strike};
use super::recoil::Recoil;
use super::trial::Case;
use super::{Breakables, PieceId, PieceState, presser};
use crate::stress::Striker;
use crate::{Damage, PropId};
use kke_core::{Aabb, Blast, BodyId, Material, Motion, Result, RigidHost, Vec3};
use kke_fracture::Kind;

impl Breakables {
    /// Returns whether the piece gave.
    pub fn damage(&mut self, host: &mut dyn RigidHost, piece: PieceId, damage: &Damage) -> Result<bool> {
        damage.validate()?;
        self.pieces.get(piece)?;
        self.stiffen(host, piece);
        let data = &mut self.pieces[piece];
        let Some(body) = data.body.filter(|_| damage.energy > 0.0) else { return Ok(false) };
        let (state, normal) = (host.state(body)?, damage.direction.normalize());
        let (point, direction) = (state.transform.local_point(damage.point), state.transform.local_vector(normal));
        let point = data.fragment.bounds.nearest(point);
        let world_point = state.transform.point(point);

        // The hit lodges: its momentum pushes the piece, and the energy left over is what harms it.
        let striker_mass = 2.0 * damage.energy / (damage.speed * damage.speed);
        let mass = 1.0 / (1.0 / striker_mass + presser::mobility(host, body, &state, world_point, normal));
        if state.motion == Motion::Dynamic {
            let spread = data.fragment.mass.transformed(&state.transform);
            host.set_velocity(body, spread.pushed(state.velocity, normal * (mass * damage.speed), world_point))?;
        }
        if self.props[data.prop].def.invulnerable {
            return Ok(false);
        }

        let chunk = data.fragment.assembly.chunk_at(point) as u32;
        let worn = data.wear.iter().position(|&(worn, _)| worn == chunk).filter(|_| damage.accumulates);
        let energy = damage.energy * mass / striker_mass + worn.map_or(0.0, |at| data.wear.swap_remove(at).1);
        let striker = Striker { energy, speed: damage.speed, radius: damage.radius, young: Material::STEEL.young };
        let pushes = smallvec::smallvec![Push { point, normal: direction, force: direction, radius: 0.0 }];
        let recoil = Recoil { striker: None, point: world_point, normal, mass, speed: damage.speed, impulse: 0.0 };
        let load = Load::Strike(Strike { point, direction, striker, pushes, is_backed: false });

        let gave = self.try_now(host, &[Case { recoil: Some(recoil), ..Case::new(piece, load) }], &mut Vec::new()) > 0;
        if let (Ok(data), true) = (self.pieces.get_mut(piece), damage.accumulates) {
            // Cracks that part nothing leave the chunk as worn as it was; a dent has used the energy up.
            if !gave || data.dent == 0.0 {
                data.wear.push((chunk, energy));
            }
        }
        Ok(gave)
    }

    pub fn shatter(&mut self, host: &mut dyn RigidHost, prop: PropId) -> Result<()> {
        self.props.get(prop)?;
        let pieces = self.pieces.iter().filter(|(_, data)| data.prop == prop && data.body.is_some());
        let breakable = pieces.filter(|(_, data)| data.fragment.has_joints() || !data.is_rubble);
        let cases: Vec<_> =
            breakable.map(|(id, data)| Case::new(id, Load::Shatter(data.fragment.mass.center))).collect();
        self.try_now(host, &cases, &mut Vec::new());
        Ok(())
    }

    /// Thaws what a blast reaches, and has it judged in the next step. `reaches` can rule bodies out.
    pub fn load_by_blast(&mut self, host: &mut dyn RigidHost, blast: &Blast, reaches: &dyn Fn(BodyId) -> bool) {
        for piece in self.pieces_in(host, &Aabb::around(blast.center, Vec3::splat(blast.radius))) {
            let (Some(frame), data) = (self.frame(host, piece), &self.pieces[piece]) else { continue };
            let (def, center) = (&self.props[data.prop].def, frame.local_point(blast.center));
            let in_range = data.fragment.bounds.nearest(center).distance(center) < blast.radius;
            if !in_range || !blast.groups.meets(def.groups) || !data.body.is_some_and(reaches) {
                continue;
            }
            if !def.invulnerable && (data.fragment.has_joints() || !data.is_rubble) {
                self.docket.push(Case::new(piece, Load::Blast(Blast::new(center, blast.radius, blast.speed))));
            }
            if data.state == PieceState::Frozen {
                self.set_free(host, piece);
            }
        }
        self.debris.blast(blast, host.gravity());
    }

    /// What a piece is made of at a point in the world.
    pub fn kind_at(&self, host: &dyn RigidHost, piece: PieceId, point: Vec3) -> Option<Kind> {
        let (point, assembly) = (self.frame(host, piece)?.local_point(point), &self.pieces[piece].fragment.assembly);
        Some(assembly.chunks[assembly.chunk_at(point)].kind())
    }
}
