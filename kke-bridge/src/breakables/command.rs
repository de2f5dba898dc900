//! Breaks as plain data, for another world to repeat.

use super::cracks::{Cracks, Reshaping};
use super::split::Parting;
use super::{Breakables, PieceId, dent};
use crate::PropId;
use kke_core::{Error, Result, RigidHost, Stored, Vec3, Velocity, check};
use kke_fracture::Islands;

const UNFIT: Error = Error::Invalid { what: "the command", reason: "it is for a prop of another asset" };

/// What happened to one piece: how it was cut or dented, which chunks stayed together, and how they left.
///
/// A server [saves](Stored::save) each of [`Bridge::break_commands`](crate::Bridge::break_commands) and sends it.
/// A client hands it to [`Bridge::apply_break`](crate::Bridge::apply_break), and gets the same pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct BreakCommand {
    prop: PropId,
    serial: u32,
    /// Of the first piece that it makes.
    next_serial: u32,
    reshapings: Vec<Reshaping>,
    /// The part that each chunk is in.
    labels: Vec<u32>,
    /// Whether each part is held, and its velocity in the piece's frame.
    pub(super) parts: Vec<(bool, Velocity)>,
    /// Where it was hit, and with how many joules. `None` if it only lost its support.
    blow: Option<(Vec3, f32)>,
}

kke_core::store!(BreakCommand { prop, serial, next_serial, reshapings, labels, parts, blow } where Self::validate);

impl Stored for BreakCommand {
    const TAG: [u8; 4] = *b"BCMD";
}

impl BreakCommand {
    /// The prop, by its handle in the world that made the command.
    pub fn prop(&self) -> PropId {
        self.prop
    }

    fn validate(&self) -> Result<()> {
        check::not_empty("parts", self.parts.len())?;
        self.parts.iter().try_for_each(|(_, velocity)| velocity.validate())?;
        self.labels.iter().try_for_each(|&label| check::index("part", label as usize, self.parts.len()))?;
        self.blow.map_or(Ok(()), |(point, energy)| check::vector("a blow", point).and(check::finite("a blow", energy)))
    }

    fn islands(&self) -> Result<Islands> {
        let mut firsts = vec![None; self.parts.len()];
        let links =
            self.labels.iter().zip(0..).map(|(&part, chunk)| [*firsts[part as usize].get_or_insert(chunk), chunk]);
        let mut islands = Islands::default();
        let fits = islands.find(self.labels.len(), links) == self.parts.len() && islands.labels() == self.labels;
        if fits { Ok(islands) } else { Err(UNFIT) }
    }

    /// Breaks whatever joins two parts or holds a free one, whatever it would have borne here.
    fn part(&self, cracks: &mut Cracks) {
        let label = |chunk: u32| self.labels[chunk as usize] as usize;
        cracks.break_bonds(|bond| label(bond.chunks[0]) != label(bond.chunks[1]));
        let ties = &mut cracks.assembly.ties;
        cracks.broken_ties.extend(ties.extract_if(.., |tie| !self.parts[label(tie.chunk)].0));
        let mut lacks_tie: Vec<bool> = self.parts.iter().map(|&(is_held, _)| is_held).collect();
        ties.iter().for_each(|tie| lacks_tie[label(tie.chunk)] = false);
        cracks.assembly.anchor_where(|index, _| lacks_tie[label(index as u32)]);
    }
}

impl Breakables {
    /// A command that still lacks its parts.
    pub(super) fn command_for(
        &self,
        piece: PieceId,
        reshapings: &[Reshaping],
        labels: &[u32],
        blow: Option<(Vec3, f32)>,
    ) -> BreakCommand {
        let (prop, serial) = (self.pieces[piece].prop, self.pieces[piece].serial);
        let (next_serial, reshapings, labels) = (self.props[prop].next_serial, reshapings.to_vec(), labels.to_vec());
        BreakCommand { prop, serial, next_serial, reshapings, labels, parts: Vec::new(), blow }
    }

    /// A whole piece as a command's one part.
    pub(super) fn outcome_of(&self, host: &dyn RigidHost, piece: PieceId) -> (bool, Velocity) {
        let data = &self.pieces[piece];
        let velocity = data.body.and_then(|body| host.state(body).ok()).map_or(Velocity::ZERO, |state| {
            let (frame, velocity) = (state.transform, state.velocity);
            Velocity::new(frame.local_vector(velocity.linear), frame.local_vector(velocity.angular))
        });
        (data.fragment.assembly.is_held(), velocity)
    }

    /// Reports that a piece has lost its support.
    pub(super) fn command_fall(&mut self, host: &dyn RigidHost, piece: PieceId) {
        let mut command =
            self.command_for(piece, &[], &vec![0; self.pieces[piece].fragment.assembly.chunks.len()], None);
        command.parts.push(self.outcome_of(host, piece));
        self.commands.push(command);
        let data = &mut self.pieces[piece];
        data.serial = self.props[data.prop].take_serial();
    }

    /// Returns whether the piece was there.
    pub fn apply(&mut self, host: &mut dyn RigidHost, prop: PropId, command: &BreakCommand) -> Result<bool> {
        let continuum = &self.props.get(prop)?.continuum;
        let found = self.pieces.iter().find(|(_, data)| data.prop == prop && data.serial == command.serial);
        let Some((piece, data)) = found.filter(|&(piece, _)| self.frame(host, piece).is_some()) else {
            return Ok(false);
        };

        let (mut cracks, mut dent) = (Cracks::new(&data.fragment.assembly), data.dent);
        for reshaping in &command.reshapings {
            match *reshaping {
                Reshaping::Cut { chunk, ref hit } if chunk < cracks.assembly.chunks.len() => {
                    cracks.cut(chunk, hit, &continuum.anchors);
                }
                Reshaping::Dent { chunk, ref strike } if chunk < data.fragment.assembly.chunks.len() => {
                    let mut dented = Some(cracks);
                    dent = dent.max(dent::strike(continuum, &data.fragment, chunk, strike, &mut dented).unwrap_or(0.0));
                    cracks = dented.unwrap_or_default();
                }
                _ => return Err(UNFIT),
            }
        }
        if cracks.assembly.chunks.len() != command.labels.len() {
            return Err(UNFIT);
        }
        let islands = command.islands()?;
        command.part(&mut cracks);

        self.stiffen(host, piece);
        (self.pieces[piece].dent, self.props[prop].next_serial) = (dent, command.next_serial);
        let (point, energy) = command.blow.unwrap_or_default();
        let velocities = command.parts.iter().map(|&(_, velocity)| velocity).collect();
        let parting = Parting { point, energy, velocities, ..Parting::default() };
        if command.blow.is_none() && islands.count() == 1 {
            self.commands.push(BreakCommand { prop, ..command.clone() });
            self.sever(cracks.broken_links());
            self.weaken(host, piece, cracks, &parting);
        } else {
            self.split(host, piece, cracks, &islands, &parting);
        }
        Ok(true)
    }
}
