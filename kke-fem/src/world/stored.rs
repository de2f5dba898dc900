//! Taking in a world that was read from bytes.

use super::SoftWorld;
use super::attachments::{AttachmentId, End};
use super::pairs::{Pair, Party};
use crate::collision::Anchor;
use kke_core::codec::{broken, ensure};
use kke_core::{Result, Stored, check};

impl Stored for SoftWorld {
    const TAG: [u8; 4] = *b"SOFT";
}

impl SoftWorld {
    /// Checks that every handle and index that a step follows leads somewhere.
    pub(super) fn check_links(&self) -> Result<()> {
        check::vector("gravity", self.settings.gravity)?;
        self.check_bodies()?;
        self.check_shapes()?;
        for (id, island) in self.islands.iter() {
            let is_own = |&member: &Party| match member {
                Party::Shape(shape) if !self.shapes.contains(shape) => true,
                _ => self.is_live(member) && self.island_of(member) == Some(id),
            };
            ensure(
                island.members.iter().all(is_own) && island.members.is_sorted_by(|a, b| a < b),
                "an island must hold its own members",
            )?;
        }
        for (id, attachment) in self.attachments.iter() {
            attachment.ends.iter().try_for_each(|end| self.check_end(id, end))?;
        }
        let asleep = self.islands.iter().flat_map(|(_, island)| &island.pairs);
        self.pairs.iter().chain(asleep).try_for_each(|pair| self.check_pair(pair))
    }

    fn check_bodies(&self) -> Result<()> {
        ensure(
            self.entries.len() == self.slots.len() && self.awake <= self.entries.len(),
            "each body must have a handle",
        )?;
        ensure(
            self.body_tree.holds_only(self.slots.iter().map(|(id, _)| id.index())),
            "each body must be in the tree",
        )?;
        for (slot, entry) in self.entries.iter().enumerate() {
            let is_placed =
                self.slots.get(entry.id) == Ok(&(slot as u32)) && entry.island.is_none() == (slot < self.awake);
            ensure(is_placed, "a body must know its place")?;
            entry
                .crack
                .map_or(Ok(()), |crack| check::index("element", crack.element, entry.body.asset.solid.elements()))?;
            self.check_member(Party::Body(entry.id), &entry.attachments)?;
        }
        Ok(())
    }

    fn check_shapes(&self) -> Result<()> {
        ensure(
            self.shape_tree.holds_only(self.shapes.iter().map(|(id, _)| id.index())),
            "each shape must be in the tree",
        )?;
        ensure(self.moving_shapes.is_sorted_by(|a, b| a < b), "moving shapes must be in order")?;
        self.moving_shapes.iter().try_for_each(|&id| self.shapes.get(id).map(drop))?;
        for (id, shape) in self.shapes.iter() {
            ensure(
                shape.struts.iter().all(|strut| !matches!(strut.other, Party::Body(_))),
                "a shape must lean on shapes",
            )?;
            self.check_member(Party::Shape(id), &shape.attachments)?;
        }
        Ok(())
    }

    fn check_member(&self, party: Party, attachments: &[AttachmentId]) -> Result<()> {
        if let Some(island) = self.island_of(party) {
            ensure(self.islands.get(island)?.members.binary_search(&party).is_ok(), "a sleeper must be in its island")?;
        }
        attachments.iter().try_for_each(|&id| {
            ensure(
                self.attachments.get(id)?.ends.iter().any(|end| end.party() == party),
                "an attachment must hold what lists it",
            )
        })
    }

    fn check_end(&self, id: AttachmentId, end: &End) -> Result<()> {
        let listed = match end.party() {
            Party::Body(body) => self.slots.get(body).map(|_| &self.entry(body).attachments)?,
            Party::Shape(shape) => &self.shapes.get(shape)?.attachments,
            Party::Ground => return Ok(()),
        };
        if let End::Soft { body, tet, .. } = *end {
            ensure(
                self.body(body)?.asset.source_tets().binary_search(&tet).is_ok(),
                "an attachment must hold a tet of its body",
            )?;
        }
        ensure(listed.contains(&id), "what an attachment holds must list it")
    }

    /// A pair may outlive its parties, and is then dropped unread.
    fn check_pair(&self, pair: &Pair) -> Result<()> {
        let contacts =
            pair.as_ref().contacts.iter().filter(|_| pair.key.parties.iter().all(|&party| self.is_live(party)));
        for (anchor, party) in contacts.flat_map(|contact| contact.anchors.into_iter().zip(pair.key.parties)) {
            match (anchor, party) {
                (Anchor::Soft(site), Party::Body(id)) => {
                    let mut nodes = site.terms().map(|(node, _)| node).chain([site.first_node()]);
                    nodes.try_for_each(|node| self.entry(id).body.check_node(node))?;
                }
                (Anchor::Soft(_), _) => return Err(broken("only a body has nodes")),
                (Anchor::Rigid(_), _) => {}
            }
        }
        Ok(())
    }

    fn is_live(&self, party: Party) -> bool {
        match party {
            Party::Body(id) => self.slots.contains(id),
            Party::Shape(id) => self.shapes.contains(id),
            Party::Ground => true,
        }
    }
}
