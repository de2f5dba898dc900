//! Taking in a world that was read from bytes.

use super::RigidWorld;
use crate::body::Body;
use kke_core::codec::ensure;
use kke_core::{Motion, Result, Shape, Stored, check};

impl Stored for RigidWorld {
    const TAG: [u8; 4] = *b"RIGD";
}

impl RigidWorld {
    /// Checks what a step relies on, and rebuilds the lists that were left out.
    pub(super) fn restore(&mut self) -> Result<()> {
        let slots = self.ids.slot_count();
        check::length("bodies", self.bodies.len(), slots)?;
        check::time_step(self.planned_dt)?;
        for (slot, body) in self.bodies.iter().enumerate() {
            ensure(body.id.index() == slot && (body.next_asleep as usize) < slots, "a body must know its place")?;
            match self.ids.handle_at(slot) {
                Some(id) => ensure(id == body.id, "a body must know its handle").and(check_body(body))?,
                None => ensure(!body.is_awake && body.motion == Motion::Static, "a removed body must be inert")?,
            }
        }
        let mut listed = self.awake.iter().copied().chain(self.ballast.slots());
        listed.try_for_each(|slot| check::index("body", slot as usize, slots))?;
        self.awake_has_changed = true;
        self.broad.restore(slots, self.bodies.iter().filter(|body| self.ids.contains(body.id)))?;
        self.pairs.check_slots(slots)?;
        for id in Vec::from_iter(self.joints.arena.iter().map(|(id, _)| id)) {
            self.joints.arena[id].def.bodies.into_iter().try_for_each(|body| self.slot(body).map(drop))?;
            self.joints.link(id, &mut self.bodies);
        }
        Ok(())
    }
}

fn check_body(body: &Body) -> Result<()> {
    body.shape.validate()?;
    body.velocity.validate()?;
    check::vector("a body's centre", body.center.as_vec3())?;
    ensure(body.rotation.is_normalized(), "a rotation must have length 1")?;
    let is_endless = matches!(body.shape, Shape::HalfSpace { .. } | Shape::Surface(_));
    ensure(!body.yields() || !is_endless && body.mass.mass > 0.0, "what can be pushed must have a mass")?;
    ensure(
        !body.is_awake || matches!(body.motion, Motion::Dynamic | Motion::Kinematic),
        "what is fixed must not be awake",
    )
}
