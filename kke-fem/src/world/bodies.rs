//! Adding, reading and changing a world's bodies.

use super::SoftWorld;
use super::attachments::AttachmentId;
use super::pairs::Party;
use super::sleep::IslandId;
use crate::deformation::Crack;
use crate::solver::{Coupling, Member};
use crate::{SoftBody, SoftBodyDef};
use kke_core::{Blast, Groups, Result, SoftBodyId, Transform, Vec3, Velocity};

/// A body, and what the world keeps about it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub id: SoftBodyId,
    pub body: SoftBody,
    pub coupling: Coupling,
    pub attachments: Vec<AttachmentId>,
    /// Where it sleeps.
    pub island: Option<IslandId>,
    /// For how many seconds it has been nearly still.
    pub still_for: f32,
    /// Whether a pair needs its surface in this step.
    pub needs_surface: bool,
    /// A crack that has yet to open.
    pub crack: Option<Crack>,
    /// The body that it last broke from, and for how many more seconds it may overlap the other pieces.
    pub kin: Option<(SoftBodyId, f32)>,
}

kke_core::store!(Entry { id, body, coupling, attachments, island, still_for, crack, kin; needs_surface });

impl AsRef<Coupling> for Entry {
    fn as_ref(&self) -> &Coupling {
        &self.coupling
    }
}

impl Member for Entry {
    fn parts(&mut self) -> (&mut SoftBody, &mut Coupling) {
        (&mut self.body, &mut self.coupling)
    }
}

impl SoftWorld {
    /// Adds a body, awake and in its rest shape.
    pub fn add_body(&mut self, def: &SoftBodyDef) -> Result<SoftBodyId> {
        Ok(self.enter(SoftBody::new(def)?))
    }

    /// Adds a body as it is, awake: one that was taken out, or that was stepped alone.
    pub fn insert_body(&mut self, body: SoftBody) -> Result<SoftBodyId> {
        body.check_sound()?;
        Ok(self.enter(body))
    }

    pub(super) fn enter(&mut self, body: SoftBody) -> SoftBodyId {
        let id = self.slots.insert(self.entries.len() as u32);
        self.body_tree.insert(id.index() as u32, body.bounds());
        let (coupling, attachments) = (Coupling::default(), Vec::new());
        self.entries.push(Entry {
            id,
            body,
            coupling,
            attachments,
            island: None,
            still_for: 0.0,
            needs_surface: false,
            crack: None,
            kin: None,
        });
        self.swap_entries(self.awake, self.entries.len() - 1);
        self.awake += 1;
        id
    }

    /// Takes a body out, with its attachments, and wakes what it touched.
    pub fn remove_body(&mut self, id: SoftBodyId) -> Result<SoftBody> {
        self.wake(id)?;
        while let Some(&attachment) = self.entry(id).attachments.last() {
            self.remove_attachment(attachment)?;
        }
        self.forget_pairs(Party::Body(id));
        self.awake -= 1;
        self.swap_entries(self.slots[id] as usize, self.awake);
        self.swap_entries(self.awake, self.entries.len() - 1);
        self.body_tree.remove(id.index() as u32);
        let slot = self.slots.remove(id)?;
        Ok(self.entries.swap_remove(slot as usize).body)
    }

    /// A body, to read.
    pub fn body(&self, id: SoftBodyId) -> Result<&SoftBody> {
        Ok(&self.entries[*self.slots.get(id)? as usize].body)
    }

    /// Every body, in the order of the handles' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (SoftBodyId, &SoftBody)> {
        self.slots.iter().map(|(id, &slot)| (id, &self.entries[slot as usize].body))
    }

    /// The bodies that the next step will move. Sleeping ones cost this nothing.
    pub fn awake_bodies(&self) -> impl ExactSizeIterator<Item = (SoftBodyId, &SoftBody)> {
        self.entries[..self.awake].iter().map(|entry| (entry.id, &entry.body))
    }

    /// Whether a body sleeps.
    pub fn is_asleep(&self, id: SoftBodyId) -> Result<bool> {
        Ok(*self.slots.get(id)? as usize >= self.awake)
    }

    /// Wakes a body and its island.
    pub fn wake(&mut self, id: SoftBodyId) -> Result<()> {
        self.change_body(id, |_| Ok(()))
    }

    /// See [`SoftBody::set_transform`]. Like all that follow, it wakes the body.
    pub fn set_transform(&mut self, id: SoftBodyId, transform: impl Into<Transform>) -> Result<()> {
        self.change_body(id, |body| body.set_transform(transform))
    }

    /// See [`SoftBody::set_velocity`].
    pub fn set_velocity(&mut self, id: SoftBodyId, velocity: impl Into<Velocity>) -> Result<()> {
        self.change_body(id, |body| body.set_velocity(velocity))
    }

    /// Adds to the motion of a body's frame.
    pub fn add_velocity(&mut self, id: SoftBodyId, change: impl Into<Velocity>) -> Result<()> {
        let (now, change) = (self.body(id)?.velocity(), change.into());
        self.set_velocity(id, Velocity::new(now.linear + change.linear, now.angular + change.angular))
    }

    /// Sets what a body collides with.
    pub fn set_groups(&mut self, id: SoftBodyId, groups: Groups) -> Result<()> {
        self.wake(id)?;
        self.entry_mut(id).body.groups = groups;
        Ok(())
    }

    /// See [`SoftBody::set_breakable`]. It does not wake the body.
    pub fn set_breakable(&mut self, id: SoftBodyId, breakable: bool) -> Result<()> {
        self.entries[*self.slots.get(id)? as usize].body.set_breakable(breakable);
        Ok(())
    }

    /// See [`SoftBody::set_positions`].
    pub fn set_positions(&mut self, id: SoftBodyId, positions: &[Vec3]) -> Result<()> {
        self.change_body(id, |body| body.set_positions(positions))?;
        self.forget_pairs(Party::Body(id));
        Ok(())
    }

    /// An impulse in N·s: see [`SoftBody::apply_impulse_at`].
    pub fn apply_impulse_at(&mut self, id: SoftBodyId, impulse: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        self.change_body(id, |body| body.apply_impulse_at(impulse, point))
    }

    /// A force in N: see [`SoftBody::apply_force_at`].
    pub fn apply_force_at(&mut self, id: SoftBodyId, force: impl Into<Vec3>, point: impl Into<Vec3>) -> Result<()> {
        self.change_body(id, |body| body.apply_force_at(force, point))
    }

    /// A force in N: see [`SoftBody::apply_vertex_force`].
    pub fn apply_vertex_force(&mut self, id: SoftBodyId, vertex: u32, force: impl Into<Vec3>) -> Result<()> {
        self.change_body(id, |body| body.apply_vertex_force(vertex, force))
    }

    /// See [`SoftBody::move_pin`].
    pub fn move_pin(&mut self, id: SoftBodyId, vertex: u32, target: impl Into<Vec3>) -> Result<()> {
        self.change_body(id, |body| body.move_pin(vertex, target))
    }

    /// Blasts one body, whatever its groups. Returns whether any of it was in reach, and wakes it only then.
    pub fn blast_body(&mut self, id: SoftBodyId, blast: &Blast) -> Result<bool> {
        blast.validate()?;
        let reached = self.entries[*self.slots.get(id)? as usize].body.blast(blast, self.settings.gravity);
        if reached {
            self.wake(id)?;
        }
        Ok(reached)
    }

    fn change_body(&mut self, id: SoftBodyId, change: impl FnOnce(&mut SoftBody) -> Result<()>) -> Result<()> {
        let entry = &mut self.entries[*self.slots.get(id)? as usize];
        change(&mut entry.body)?;
        entry.still_for = 0.0;
        self.body_tree.update(id.index() as u32, &entry.body.bounds());
        self.wake_party(Party::Body(id));
        Ok(())
    }

    pub(super) fn entry(&self, id: SoftBodyId) -> &Entry {
        &self.entries[self.slots[id] as usize]
    }

    pub(super) fn entry_mut(&mut self, id: SoftBodyId) -> &mut Entry {
        &mut self.entries[self.slots[id] as usize]
    }

    pub(super) fn swap_entries(&mut self, a: usize, b: usize) {
        self.entries.swap(a, b);
        for slot in [a, b] {
            self.slots[self.entries[slot].id] = slot as u32;
        }
    }
}
