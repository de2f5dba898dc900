//! The narrow phase: a pair's contacts, and from them the solver's rows.

use super::attachments::{Attachment, AttachmentId};
use super::bodies::Entry;
use super::pairs::{Bond, Pair, Party};
use super::shapes::{Obstacle, ShapeId};
use crate::SoftBody;
use crate::collision::{self, Anchor, Contact};
use crate::field::Scratch;
use crate::solver::{Frame, Link, Row, Surfaces};
use kke_core::geometry::SurfacePoint;
use kke_core::{Arena, Mat3, Material, SoftBodyId, Transform, Vec3};

/// Contacts are solved within this share of a cell, beyond what the step's motion can close.
pub(super) const SKIN: f32 = 0.02;
/// They are kept until the pair has moved by this share of a cell. Box3D reuses its manifolds in the same way.
const REUSE: f32 = 0.03;
/// The share of an overlap that is undone in a step by a real push, and the fastest such push, in m/s.
const PUSH: (f32, f32) = (0.1, 0.05);
/// The same for the shove that undoes what is deeper than the skin.
const SHOVE: (f32, f32) = (0.4, 2.0);
/// The same for the gap of an attachment.
const PULL: (f32, f32) = (0.4, 20.0);

/// A shape gives way only under the blow, while a body also bends, so at equal moduli it is about this much stiffer.
const SHAPE_HARDNESS: f32 = 20.0;

/// What is known about when a pair's contacts were found.
#[derive(Clone, Debug, Default)]
pub(super) struct Cache {
    /// The first party, seen from the second.
    place: Transform,
    /// Zero before the first search.
    margin: f32,
    /// How far the two have deformed since, at most.
    deformed: f32,
    older: Scratch<Vec<Contact>>,
    nearest: Scratch<Vec<Option<SurfacePoint>>>,
}

kke_core::store!(Cache { place, margin, deformed; older, nearest });

impl Cache {
    pub fn clear(&mut self) {
        self.margin = 0.0;
    }
}

/// The parts of a world that pairs read.
pub(super) struct Scene<'a> {
    pub entries: &'a [Entry],
    pub slots: &'a Arena<SoftBodyId, u32>,
    pub shapes: &'a Arena<ShapeId, Obstacle>,
    pub attachments: &'a Arena<AttachmentId, Attachment>,
    pub gravity: Vec3,
    pub dt: f32,
}

/// One party of a pair.
struct Side<'a> {
    /// The frame of its anchors.
    pose: Transform,
    rotation: Mat3,
    /// Its centre of mass, from that frame's origin, in world axes.
    center: Vec3,
    frame: Frame,
    entry: Option<&'a Entry>,
    shape: Option<&'a Obstacle>,
}

impl<'a> Side<'a> {
    fn body(&self) -> Option<&'a SoftBody> {
        self.entry.map(|entry| &entry.body)
    }

    /// From its frame's origin, in world axes.
    fn offset(&self, anchor: &Anchor) -> Vec3 {
        match (anchor, self.body()) {
            (Anchor::Soft(site), Some(body)) => self.rotation * site.sample(&body.deformation.arms),
            (Anchor::Rigid(point), _) => self.rotation * *point,
            (Anchor::Soft(_), None) => unreachable!("only a body has sites"),
        }
    }

    fn node_lightness(&self, anchor: &Anchor) -> f32 {
        let (Anchor::Soft(site), Some(body)) = (anchor, self.body()) else { return 0.0 };
        site.terms().map(|(node, weight)| weight.abs() * body.asset.solid.node_lightness[node as usize]).sum()
    }

    fn material(&self, anchor: &Anchor) -> &'a Material {
        match (anchor, self.body(), self.shape) {
            (Anchor::Soft(site), Some(body), _) => body.asset.material_at(site.first_node()),
            (.., Some(shape)) => &shape.def.material,
            _ => &Material::STONE,
        }
    }
}

impl<'a> Scene<'a> {
    fn side(&self, party: Party) -> Side<'a> {
        let (pose, center, frame, entry, shape) = match party {
            Party::Body(id) => {
                let (slot, entry) = (self.slots[id], &self.entries[self.slots[id] as usize]);
                let (member, body) = (entry.island.is_none().then_some(slot), &entry.body);
                let frame = Frame {
                    member,
                    velocity: body.motion,
                    arrival: body.last_motion,
                    fall: self.gravity * self.dt,
                    inverse_mass: body.inverse_mass(),
                    inverse_inertia: body.inverse_inertia(),
                };
                (body.pose, Vec3::ZERO, frame, Some(entry), None)
            }
            Party::Shape(id) => {
                let shape = &self.shapes[id];
                (
                    shape.def.transform,
                    shape.def.transform.vector(shape.center()),
                    shape.frame(self.gravity * self.dt),
                    None,
                    Some(shape),
                )
            }
            Party::Ground => (Transform::IDENTITY, Vec3::ZERO, Frame::default(), None, None),
        };
        Side { pose, rotation: Mat3::from_quat(pose.rotation), center, frame, entry, shape }
    }

    /// Brings a pair's contacts up to date, and makes its rows.
    pub fn update(&self, pair: &mut Pair) {
        let (sides, (link, cache)) = (pair.key.parties.map(|party| self.side(party)), &mut *pair.state);
        link.frames = sides.each_ref().map(|side| side.frame);
        link.rows.clear();
        link.surfaces = None;
        match pair.key.bond {
            Bond::Touch => self.touch(&sides, link, cache),
            Bond::Attachment(id) => self.attachment(&sides, &self.attachments[id], link, cache),
            Bond::Support => self.supports(&sides, pair.key.parties[1], link, cache),
        }
        if pair.key.parties[0] == pair.key.parties[1] {
            // What a body does to itself leaves its frame alone.
            link.frames = [Frame { member: link.frames[0].member, ..Frame::default() }; 2];
        }
    }

    fn touch(&self, sides: &[Side; 2], link: &mut Link, cache: &mut Cache) {
        let Some(body) = sides[0].body() else { return };
        let cell = sides.iter().filter_map(Side::body).map(|body| body.asset.solid.cell_size).fold(f32::MAX, f32::min);
        let (reach, place) =
            (closing_speed(sides, body) * self.dt + SKIN * cell, sides[1].pose.local_transform(&sides[0].pose));
        let turn = 2.0 * cache.place.local_transform(&place).rotation.xyz().length();
        cache.deformed += sides.iter().filter_map(Side::body).map(|body| body.extent.travel).sum::<f32>();
        let moved = place.position.distance(cache.place.position) + turn * body.extent.radius + cache.deformed;
        if moved > REUSE * cell || moved + reach > cache.margin {
            (cache.place, cache.margin, cache.deformed) = (place, reach + 1.5 * REUSE * cell, 0.0);
            let (margin, nearest) = (cache.margin, &mut cache.nearest.0);
            replace_contacts(&mut link.contacts, &mut cache.older.0, |found| match (sides[1].body(), sides[1].shape) {
                (Some(other), _) if std::ptr::eq(body, other) => collision::within_body(body, margin, found),
                (Some(other), _) => collision::between_bodies(body, other, margin, found),
                (_, Some(shape)) => collision::with_shape(
                    (body.surface(), body.extent.bounds, place),
                    &shape.def.shape,
                    margin,
                    nearest,
                    found,
                ),
                _ => {}
            });
        }
        let kin = sides.each_ref().map(|side| side.entry.and_then(|entry| entry.kin).map(|(parent, _)| parent));
        let may_overlap = kin[0].is_some() && kin[0] == kin[1];
        for (contact, index) in link.contacts.iter_mut().zip(0..) {
            let (mut row, gap) = row(sides, contact, index);
            if gap > reach {
                contact.impulse = Vec3::ZERO;
                continue;
            }
            let materials = [0, 1].map(|side| sides[side].material(&contact.anchors[side]));
            row.friction = (materials[0].friction * materials[1].friction).sqrt();
            let hardness = materials[1].young * if sides[1].shape.is_some() { SHAPE_HARDNESS } else { 1.0 };
            link.surfaces.get_or_insert(Surfaces {
                restitution: materials[0].restitution.max(materials[1].restitution),
                first_share: hardness / (materials[0].young + hardness),
            });
            if gap >= 0.0 {
                row.allowance = gap / self.dt;
            } else if !may_overlap {
                row.allowance = -(PUSH.0 * -gap / self.dt).min(PUSH.1);
                row.shove = (SHOVE.0 * (-gap - 0.5 * SKIN * cell) / self.dt).clamp(0.0, SHOVE.1);
            }
            link.rows.push(row);
        }
    }

    fn attachment(&self, sides: &[Side; 2], attachment: &Attachment, link: &mut Link, cache: &mut Cache) {
        let anchors = [0, 1].map(|side| attachment.ends[side].anchor(sides[side].body()));
        let rotations = sides.each_ref().map(|side| side.pose.rotation);
        let turns = attachment.joint.as_ref().map(|joint| joint.turns(rotations, self.dt)).unwrap_or_default();
        let normals = Vec3::AXES.into_iter().chain(turns.iter().map(|turn| sides[1].pose.local_vector(turn.normal)));
        let contacts = (0..).zip(normals).map(|(key, normal)| Contact::new(key, anchors, normal));
        replace_contacts(&mut link.contacts, &mut cache.older.0, |found| found.extend(contacts));
        for (contact, index) in link.contacts.iter_mut().zip(0..) {
            let (mut row, gap) = row(sides, contact, index);
            // Each side is held at its own point, which a spinning frame carries along an arc.
            row.arms[1] = sides[1].offset(&anchors[1]) - sides[1].center;
            let spins = link.frames.map(|frame| frame.velocity.angular);
            let inwards = |side: usize| spins[side].cross(spins[side].cross(row.arms[side]));
            let curve = 0.5 * self.dt * (inwards(0) - inwards(1)).dot(row.normal);
            (row.range, row.allowance) = (Row::HOLDS, (PULL.0 * gap / self.dt + curve).clamp(-PULL.1, PULL.1));
            if let Some(turn) = index.checked_sub(3).map(|turn| turns[turn as usize]) {
                row.arms = row.arms.map(|arm| arm + turn.lever);
                (row.range, row.allowance) = (turn.range, row.allowance + turn.allowance);
            }
            contact.impulse = row.normal * contact.impulse.dot(row.normal).max(row.range[0]).min(row.range[1]);
            link.rows.push(row);
        }
    }

    fn supports(&self, sides: &[Side; 2], other: Party, link: &mut Link, cache: &mut Cache) {
        let struts = || sides[0].shape.into_iter().flat_map(|shape| &shape.struts).filter(|strut| strut.other == other);
        let contacts =
            (0..).zip(struts()).map(|(key, strut)| Contact::new(key, strut.points.map(Anchor::Rigid), strut.normal));
        replace_contacts(&mut link.contacts, &mut cache.older.0, |found| found.extend(contacts));
        for ((contact, strut), index) in link.contacts.iter().zip(struts()).zip(0..) {
            let (row, gap) = row(sides, contact, index);
            let allowance = if gap > 0.0 { gap / self.dt } else { (PUSH.0 * gap / self.dt).max(-PUSH.1) };
            link.rows.push(Row { allowance, friction: strut.friction, ..row });
        }
    }
}

/// How fast a gap can close: also if either side is stopped dead during the step.
fn closing_speed(sides: &[Side; 2], body: &SoftBody) -> f32 {
    let [own, other] = sides.each_ref().map(|side| side.frame.velocity);
    let (passing, inner) = match (sides[1].body(), sides[1].shape) {
        (Some(second), _) if std::ptr::eq(body, second) => return 2.0 * body.extent.speed,
        (Some(second), _) => (other.linear, second.inner_speed()),
        _ => (
            other.at_offset(body.pose.position - sides[1].pose.position - sides[1].center),
            other.angular.length() * body.extent.radius,
        ),
    };
    let fastest = own.linear.distance(passing).max(own.linear.length()).max(passing.length());
    fastest + inner + body.inner_speed()
}

/// A contact's row, with no allowance or friction yet, and its gap in metres.
#[inline]
fn row(sides: &[Side; 2], contact: &Contact, index: u32) -> (Row, f32) {
    let offsets = [sides[0].offset(&contact.anchors[0]), sides[1].offset(&contact.anchors[1])];
    let (normal, from_second) =
        (sides[1].rotation * contact.normal, sides[0].pose.position - sides[1].pose.position + offsets[0]);
    let row = Row {
        contact: index,
        // One point for both sides, so that angular momentum is kept.
        arms: [offsets[0] - sides[0].center, from_second - sides[1].center],
        normal,
        allowance: 0.0,
        shove: 0.0,
        friction: 0.0,
        range: Row::PUSHES,
        node_lightness: [sides[0].node_lightness(&contact.anchors[0]), sides[1].node_lightness(&contact.anchors[1])],
    };
    (row, (from_second - offsets[1]).dot(normal))
}

/// Has `find` fill the list anew. Contacts that are found again keep their impulses.
fn replace_contacts(contacts: &mut Vec<Contact>, older: &mut Vec<Contact>, find: impl FnOnce(&mut Vec<Contact>)) {
    std::mem::swap(contacts, older);
    contacts.clear();
    find(contacts);
    contacts.sort_unstable_by_key(|contact| contact.key);
    let mut older = older.iter().peekable();
    for contact in contacts {
        while older.next_if(|old| old.key < contact.key).is_some() {}
        contact.impulse = older.next_if(|old| old.key == contact.key).map_or(Vec3::ZERO, |old| old.impulse);
    }
}
