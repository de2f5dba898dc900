//! Props that hold each other up.
//!
//! A structure is judged at two levels. Here each held piece is one node, and the joints between two
//! pieces are one face, so a building of 20,000 chunks is a network of a few hundred. Chunks are looked
//! at only in the pieces that are hit. Nothing is done while nothing changes.

use super::assembly::Tie;
use super::load::Load;
use super::trial::Case;
use super::{Breakables, PieceId, PieceState};
use crate::stress::{Face, Network, Spring};
use kke_core::codec::{Read, Reader, Store, Writer};
use kke_core::{Arena, RigidHost, check};
use kke_fracture::Islands;
use std::sync::Arc;

/// Products of 6x6 blocks that one step spends on weighing a structure: about a millisecond.
const WORK_PER_STEP: usize = 15_000;
/// Joints this close to the worst one fail with it.
const FAIL_TOGETHER: f32 = 0.6;

kke_core::handle!(
    /// Names the joint between two chunks of different pieces.
    LinkId,
    "link"
);

/// A check of every joint under the structure's weight, which may take several steps.
#[derive(Clone, Debug)]
struct Survey {
    network: Network,
    pieces: Vec<PieceId>,
    /// How many steps have worked on it.
    steps: u32,
}

/// The half-made factor is made again, since it is far larger than the network.
impl Store for Survey {
    fn write(&self, out: &mut Writer) {
        self.pieces.write(out);
        self.network.write(out);
        self.steps.write(out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        let (pieces, mut network, steps): (Vec<_>, Network, _) = input.take()?;
        check::length("surveyed pieces", pieces.len(), network.node_count())?;
        (0..steps).any(|_| network.prepare(WORK_PER_STEP));
        Ok(Self { network, pieces, steps })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Structure {
    links: Arena<LinkId, [PieceId; 2]>,
    /// Pieces that still have ties to links that are gone.
    loosened: Vec<PieceId>,
    has_changed: bool,
    needs_survey: bool,
    survey: Option<Arc<Survey>>,
}

kke_core::store!(Structure { links, loosened, has_changed, needs_survey, survey });

impl Structure {
    pub fn link(&mut self, pieces: [PieceId; 2]) -> LinkId {
        self.links.insert(pieces)
    }

    /// Every piece that a link ends in.
    pub fn linked(&self) -> impl Iterator<Item = PieceId> {
        self.links.iter().flat_map(|(_, ends)| *ends)
    }

    pub fn changed(&mut self) {
        self.has_changed = true;
    }

    pub fn is_busy(&self) -> bool {
        self.has_changed || self.needs_survey || self.survey.is_some()
    }

    /// Moves the ends of links from a piece that has split to the part that has their ties.
    pub fn hand_over(&mut self, from: PieceId, to: PieceId, ties: &[Tie]) {
        for link in ties.iter().filter_map(|tie| tie.link) {
            self.has_changed = true;
            match self.links.get_mut(link) {
                Ok(ends) => ends.iter_mut().filter(|end| **end == from).for_each(|end| *end = to),
                Err(_) => self.loosened.push(to),
            }
        }
    }

    /// Makes a piece one end of links that were made before their pieces.
    pub fn claim(&mut self, piece: PieceId, ties: &[Tie]) {
        for link in ties.iter().filter_map(|tie| tie.link) {
            self.links[link] = [self.links[link][1], piece];
            self.has_changed = true;
        }
    }

    /// The piece at the other end of a tie.
    fn across(&self, piece: PieceId, tie: &Tie) -> Option<PieceId> {
        self.links.get(tie.link?).ok()?.iter().copied().find(|&end| end != piece)
    }
}

impl Breakables {
    pub(super) fn sever(&mut self, links: impl Iterator<Item = LinkId>) {
        for link in links {
            self.structure.loosened.extend(self.structure.links.remove(link).into_iter().flatten());
            self.structure.has_changed = true;
        }
    }

    pub(super) fn are_linked(&self, piece: PieceId, other: PieceId) -> bool {
        self.pieces[piece].fragment.assembly.ties.iter().any(|tie| self.structure.across(piece, tie) == Some(other))
    }

    pub(super) fn check_supports(&mut self, host: &mut dyn RigidHost) {
        if std::mem::take(&mut self.structure.has_changed) {
            self.cut_off_unsupported();
            self.drop_dead_ties(host);
            (self.structure.has_changed, self.structure.needs_survey) = (false, !self.structure.links.is_empty());
        } else if let Some(survey) = self.structure.survey.take() {
            self.go_on_with(host, Arc::unwrap_or_clone(survey));
        } else if std::mem::take(&mut self.structure.needs_survey) {
            self.structure.survey = self.begin_survey(host).map(Arc::new);
        }
    }

    /// Severs every link that has no path to an anchor.
    fn cut_off_unsupported(&mut self) {
        let ground = self.pieces.slot_count() as u32;
        let between = self.structure.links.iter().map(|(_, ends)| ends.map(|end| end.index() as u32));
        let held = self.pieces.iter().filter(|(_, data)| data.state == PieceState::Held);
        let anchored = held.filter(|(_, data)| data.fragment.assembly.is_anchored());
        let mut islands = Islands::default();
        islands.find(ground as usize + 1, between.chain(anchored.map(|(piece, _)| [piece.index() as u32, ground])));
        let labels = islands.labels();
        let adrift = self.structure.links.iter().filter(|(_, [end, _])| labels[end.index()] != labels[ground as usize]);
        let adrift: Vec<_> = adrift.map(|(link, _)| link).collect();
        self.sever(adrift.into_iter());
    }

    /// Takes the ties of severed links out of their pieces, and frees those that have none left.
    fn drop_dead_ties(&mut self, host: &mut dyn RigidHost) {
        let mut loosened = std::mem::take(&mut self.structure.loosened);
        loosened.sort_unstable();
        loosened.dedup();
        for piece in loosened {
            let Ok(data) = self.pieces.get_mut(piece) else { continue };
            let mut assembly = data.fragment.assembly.clone();
            assembly.ties.retain(|tie| tie.link.is_none_or(|link| self.structure.links.contains(link)));
            let falls = !assembly.is_held() && data.state == PieceState::Held;
            data.fragment = Arc::new(data.fragment.rebonded(assembly));
            if falls {
                self.set_free(host, piece);
                self.command_fall(host, piece);
            }
        }
    }

    fn begin_survey(&self, host: &dyn RigidHost) -> Option<Survey> {
        let mut pieces: Vec<_> = self.structure.linked().collect();
        pieces.sort_unstable();
        pieces.dedup();
        let (mut nodes, mut springs) = (Vec::new(), Vec::new());
        for (from, &piece) in pieces.iter().enumerate() {
            let (frame, fragment) = (self.frame(host, piece)?, &self.pieces[piece].fragment);
            nodes.push(fragment.mass.transformed(&frame));
            let end = |tie: &Tie| self.structure.across(piece, tie).and_then(|other| pieces.binary_search(&other).ok());
            let ties = fragment.assembly.ties.iter().map(|tie| (end(tie), tie.face));
            let mut ties: Vec<_> = ties.filter(|(to, _)| to.is_none_or(|to| to > from)).collect();
            ties.sort_by_key(|&(to, _)| to);
            springs.extend(ties.chunk_by(|a, b| a.0 == b.0).filter_map(|ties| {
                let mut face = Face::combined(ties.iter().map(|&(_, face)| face))?.transformed(&frame);
                if ties[0].0.is_none() {
                    face.strength = f32::INFINITY;
                }
                Some(Spring { from, to: ties[0].0, face, young: fragment.material().young })
            }));
        }
        (!pieces.is_empty()).then(|| Survey { network: Network::unfactored(nodes, springs), pieces, steps: 0 })
    }

    /// Breaks the joints that fail, and crushes the smaller piece where one fails under pressure.
    fn go_on_with(&mut self, host: &dyn RigidHost, mut survey: Survey) {
        if !survey.network.prepare(WORK_PER_STEP) {
            self.structure.survey = Some(Arc::new(Survey { steps: survey.steps.saturating_add(1), ..survey }));
            return;
        }
        let Survey { network, pieces, .. } = survey;
        let response = network.solve(network.weight(host.gravity()));
        let worst = network.strains(&response).fold(0.0, |worst, strain| strain.usage.max(worst));
        for (spring, strain) in network.springs().iter().zip(network.strains(&response)) {
            let Some(to) = spring.to.filter(|_| strain.usage > (FAIL_TOGETHER * worst).max(1.0)) else { continue };
            let ends = [pieces[spring.from], pieces[to]];
            let [Ok(a), Ok(b)] = ends.map(|end| self.pieces.get(end)) else { continue };
            let is_vulnerable = |data: &super::PieceData| !self.props[data.prop].def.invulnerable;
            let (weaker, data) = if a.fragment.mass.mass <= b.fragment.mass.mass { (ends[0], a) } else { (ends[1], b) };
            if !strain.opens && is_vulnerable(data) {
                self.docket.push(Case::new(weaker, Load::Shatter(data.fragment.mass.center)));
            } else if is_vulnerable(a) || is_vulnerable(b) {
                let ties =
                    a.fragment.assembly.ties.iter().filter(|tie| self.structure.across(ends[0], tie) == Some(ends[1]));
                let links: Vec<_> = ties.filter_map(|tie| tie.link).collect();
                self.sever(links.into_iter());
            }
        }
    }
}
