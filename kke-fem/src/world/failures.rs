//! Bodies that crack or run away, and attachments that let go.

use super::SoftWorld;
use super::attachments::{AttachmentId, End};
use super::pairs::{Bond, Party};
use crate::SoftBody;
use crate::deformation::Crack;
use kke_core::SoftBodyId;

/// For this many seconds the pieces of one body do not push each other out of an overlap.
const GRACE: f32 = 0.5;
/// A crack relieves the pieces of an impact's stress: this share is left to crack them further.
const LEFT_AFTER_CRACK: f32 = 0.6;

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftEvent {
    /// A body tore or lost pieces. It is now the heaviest of its pieces, and has a new asset.
    Cracked {
        /// The body.
        body: SoftBodyId,
    },
    /// A piece broke off a body. This follows that body's [`Cracked`](Self::Cracked).
    Split {
        /// The body that it was part of.
        parent: SoftBodyId,
        /// The new body.
        piece: SoftBodyId,
    },
    /// An attachment was loaded past its strength, and is gone.
    AttachmentBroke {
        /// Its handle, now stale.
        attachment: AttachmentId,
    },
    /// A body went non-finite, left the range of coordinates or passed 1e5 m/s, and was taken out.
    RanAway {
        /// Its handle, now stale.
        body: SoftBodyId,
        /// Its [`user_data`](SoftBody::user_data).
        user_data: u64,
    },
}

kke_core::store!(enum SoftEvent {

    0 => Cracked { body }, 1 => Split { parent, piece }, 2 => AttachmentBroke { attachment }, 3 => RanAway { body, user_data }
});

impl SoftWorld {
    pub(super) fn remove_runaways(&mut self) {
        while let Some(body) =
            self.entries[..self.awake].iter().find(|entry| !entry.body.is_sound()).map(|entry| entry.id)
        {
            let Ok(removed) = self.remove_body(body) else { return };
            self.events.push(SoftEvent::RanAway { body, user_data: removed.user_data() });
        }
    }

    /// Notes each attachment's force, and returns those that it is too much for.
    pub(super) fn weigh_attachments(&mut self, dt: f32) -> Vec<AttachmentId> {
        let overloaded = self.pairs.iter().filter_map(|pair| {
            let Bond::Attachment(id) = pair.key.bond else { return None };
            let attachment = &mut self.attachments[id];
            attachment.force = pair.as_ref().impulse / dt;
            (attachment.force.length() > attachment.strength).then_some(id)
        });
        overloaded.collect()
    }

    pub(super) fn break_attachments(&mut self, overloaded: Vec<AttachmentId>) {
        for attachment in overloaded {
            if self.remove_attachment(attachment).is_ok() {
                self.events.push(SoftEvent::AttachmentBroke { attachment });
            }
        }
    }

    pub(super) fn open_cracks(&mut self) {
        for _ in 0..self.settings.cracks_per_step {
            let next = self.entries[..self.awake].iter_mut().find_map(|entry| Some((entry.id, entry.crack.take()?)));
            let Some((id, crack)) = next else { break };
            // A piece that cannot be built, such as a sliver, leaves the body whole.
            let pieces = self.entry(id).body.split(&crack).unwrap_or_default();
            self.replace_with_pieces(id, pieces, &crack);
        }
        self.cracks_waiting = self.entries[..self.awake].iter().any(|entry| entry.crack.is_some());
    }

    fn replace_with_pieces(&mut self, parent: SoftBodyId, mut pieces: Vec<SoftBody>, crack: &Crack) {
        let Some(heaviest) = (0..pieces.len()).max_by(|&a, &b| pieces[a].mass().total_cmp(&pieces[b].mass())) else {
            return;
        };
        self.forget_pairs(Party::Body(parent));
        let entry = self.entry_mut(parent);
        (entry.body, entry.coupling) = (pieces.remove(heaviest), Default::default());
        let kin = Some((entry.kin.map_or(parent, |(first, _)| first), GRACE));
        let ties = std::mem::take(&mut entry.attachments);
        self.events.push(SoftEvent::Cracked { body: parent });
        let mut ids = vec![parent];
        for piece in pieces {
            let piece = self.enter(piece);
            self.events.push(SoftEvent::Split { parent, piece });
            ids.push(piece);
        }
        for id in ids {
            let entry = &mut self.entries[self.slots[id] as usize];
            let (body, gain) = (&entry.body, crack.gain * LEFT_AFTER_CRACK);
            entry.kin = kin;
            entry.crack =
                (gain > 1.0 && body.breakable).then(|| body.deformation.worst_crack(&body.asset.solid, gain)).flatten();
            for &tie in &ties {
                for end in &mut self.attachments[tie].ends {
                    if let End::Soft { body: held, tet, .. } = end
                        && *held == parent
                        && body.asset.source_tets().binary_search(tet).is_ok()
                    {
                        *held = id;
                        entry.attachments.push(tie);
                    }
                }
            }
        }
    }
}
