//! Bringing each pair's contact points up to date, and making the solver's rows from them.

use super::attachments::Attachment;
use super::bodies::Bodies;
use super::ids::{AttachmentId, ObjectId};
use super::pairs::{ContactCache, Pair, PairType};
use super::scene::Scene;
use super::shape_def::{Spring, SupportMode};
use super::shapes::{ShapeEntry, Shapes};
use crate::collision::{self, Anchor, ContactPoint, replace_points};
use crate::solver::rows::{self, BAUMGARTE, ConstraintSide, ContactRange, Correction, row_and_gap};
use crate::solver::{Conditions, Constraint, Row, SolverBody};
use kke_core::{Arena, Material, Shape, Transform, Vec3, parallel};

/// Contact points are kept until the pair has moved by this share of a cell. Box3D reuses its manifolds likewise.
const REUSE: f32 = 0.03;
/// How fast the gap of an attachment is closed.
const ATTACHMENT: Correction = Correction { share: 0.4, top_speed: 20.0 };

pub(super) fn update_pairs(scene: &mut Scene, conditions: &Conditions) {
    refresh_boundaries(scene, conditions.grain);
    let Scene { bodies, shapes, attachments, pairs, .. } = scene;
    let view = SceneView { bodies, shapes, attachments, gravity: conditions.gravity, dt: conditions.dt };
    parallel::for_each(pairs, 4 * conditions.grain, |_, pair| view.update(pair));
}

/// Refits the boundary of each body that is near anything but a half-space, which needs only its vertices.
fn refresh_boundaries(Scene { bodies, shapes, pairs, .. }: &mut Scene, grain: usize) {
    for key in pairs.iter().map(|pair| pair.key).filter(|key| key.pair_type == PairType::Contact) {
        if let ObjectId::Shape(id) = key.objects[1]
            && let Shape::HalfSpace { .. } = shapes.entries[id].def.shape
        {
            continue;
        }
        for object in key.objects {
            let ObjectId::Body(id) = object else { continue };
            let entry = &mut bodies[id];
            match entry.island {
                Some(_) => entry.body.refresh_boundary(),
                None => entry.needs_boundary = entry.body.is_corotational(),
            }
        }
    }
    if bodies.awake().iter().any(|entry| entry.needs_boundary) {
        parallel::for_each(bodies.awake_mut(), 4 * grain, |_, entry| {
            if std::mem::take(&mut entry.needs_boundary) {
                entry.body.refresh_boundary();
            }
        });
    }
}

/// The parts of a scene that pairs read.
struct SceneView<'a> {
    bodies: &'a Bodies,
    shapes: &'a Shapes,
    attachments: &'a Arena<AttachmentId, Attachment>,
    gravity: Vec3,
    dt: f32,
}

impl<'a> SceneView<'a> {
    fn update(&self, pair: &mut Pair) {
        let (objects, (constraint, cache)) = (pair.key.objects, &mut *pair.state);
        let sides = objects.map(|object| self.side(object));
        rows::reset(constraint, &sides);
        match pair.key.pair_type {
            PairType::Contact => self.contact(objects, &sides, constraint, cache),
            PairType::Attachment(id) => self.attachment(&self.attachments[id], &sides, constraint, cache),
            PairType::Support => self.supports(objects, &sides, constraint, cache),
        }
    }

    fn side(&self, object: ObjectId) -> ConstraintSide<'a> {
        match object {
            ObjectId::Body(id) => {
                let slot = self.bodies.slots[id];
                let entry = &self.bodies.entries[slot as usize];
                ConstraintSide::soft(&entry.body, entry.island.is_none().then_some(slot), self.gravity * self.dt)
            }
            ObjectId::Shape(id) => {
                let shape = &self.shapes.entries[id];
                let (pose, frame) = (shape.def.transform, shape.solver_body(self.gravity * self.dt));
                ConstraintSide::rigid(pose, pose.vector(shape.center()), frame, &shape.def.material)
            }
            ObjectId::Ground => {
                ConstraintSide::rigid(Transform::IDENTITY, Vec3::ZERO, SolverBody::default(), &Material::STONE)
            }
        }
    }

    fn shape(&self, object: ObjectId) -> Option<&'a ShapeEntry> {
        if let ObjectId::Shape(id) = object { Some(&self.shapes.entries[id]) } else { None }
    }

    /// Whether both have just broken from the same body.
    fn are_fresh_siblings(&self, objects: [ObjectId; 2]) -> bool {
        let [ObjectId::Body(first), ObjectId::Body(second)] = objects else { return false };
        let parent = |id| self.bodies[id].parent.map(|(parent, _)| parent);
        parent(first).is_some() && parent(first) == parent(second)
    }

    fn tangle(&self, objects: [ObjectId; 2], last: &[ContactPoint]) -> Option<ContactPoint> {
        let [ObjectId::Body(first), ObjectId::Body(second)] = objects else { return None };
        let (bodies, seed) =
            ([first, second].map(|id| &self.bodies[id].body), first.to_bits() << 16 ^ second.to_bits());
        (first != second).then(|| collision::way_apart(bodies, last, seed, self.gravity))?
    }

    fn contact(
        &self,
        objects: [ObjectId; 2],
        sides: &[ConstraintSide; 2],
        constraint: &mut Constraint,
        cache: &mut ContactCache,
    ) {
        let Some(body) = sides[0].body else { return };
        let (range, place) = (ContactRange::new(sides, body, self.dt), sides[1].pose.local_transform(&sides[0].pose));
        let turn = 2.0 * cache.place.local_transform(&place).rotation.xyz().length();
        cache.deformed += sides.iter().flat_map(|side| side.body).map(|body| body.extent.travel).sum::<f32>();
        let moved = place.position.distance(cache.place.position) + turn * body.extent.radius + cache.deformed;
        if moved > REUSE * range.cell || moved + range.reach > cache.margin {
            (cache.place, cache.margin, cache.deformed) = (place, range.reach + 1.5 * REUSE * range.cell, 0.0);
            let (margin, search) = (cache.margin, &mut cache.shape_search);
            let tangle = self.tangle(objects, &constraint.contacts);
            replace_points(&mut constraint.contacts, &mut cache.older.0, |found| {
                match (sides[1].body, self.shape(objects[1])) {
                    _ if tangle.is_some() => found.extend(tangle),
                    (Some(_), _) if objects[0] == objects[1] => collision::within_body(body, margin, found),
                    (Some(other), _) => collision::between_bodies(body, other, margin, found),
                    (_, Some(shape)) => collision::with_shape(body, place, &shape.def.shape, margin, search, found),
                    _ => {}
                }
            });
        }
        rows::add_contact_rows(constraint, sides, range, self.are_fresh_siblings(objects), self.dt);
    }

    /// Three rows hold the point, and a ragdoll's joint adds its own after them.
    fn attachment(
        &self,
        attachment: &Attachment,
        sides: &[ConstraintSide; 2],
        constraint: &mut Constraint,
        cache: &mut ContactCache,
    ) {
        let anchors = [0, 1].map(|side| attachment.ends[side].anchor(sides[side].body));
        let rotations = sides.each_ref().map(|side| side.pose.rotation);
        let angular = attachment.joint.as_ref().map(|joint| joint.rows(rotations, self.dt)).unwrap_or_default();
        let held =
            (0..3).filter(|&axis| attachment.play.is_none_or(|play| play[axis].is_some())).map(|axis| Vec3::AXES[axis]);
        let normals = held.chain(angular.iter().map(|row| sides[1].pose.local_vector(row.normal)));
        let contacts = (0..).zip(normals).map(|(key, normal)| ContactPoint::new(key, anchors, normal));
        replace_points(&mut constraint.contacts, &mut cache.older.0, |found| found.extend(contacts));
        for (contact, index) in constraint.contacts.iter_mut().zip(0..) {
            let (mut row, gap) = row_and_gap(sides, contact, index);
            // Each side is held at its own point, which a spinning frame carries along an arc.
            row.arms[1] = sides[1].offset(&anchors[1]) - sides[1].center;
            let spins = constraint.frames.map(|frame| frame.velocity.angular);
            let centripetal = |side: usize| spins[side].cross(spins[side].cross(row.arms[side]));
            let curve = 0.5 * self.dt * (centripetal(0) - centripetal(1)).dot(row.normal);
            row.allowance =
                (ATTACHMENT.share * gap / self.dt + curve).clamp(-ATTACHMENT.top_speed, ATTACHMENT.top_speed);
            row.range = Row::BILATERAL;
            if let (Some(play), Anchor::Soft(point), ObjectId::Body(id)) =
                (attachment.play, anchors[0], attachment.ends[0].object())
            {
                let play = play.map(Option::unwrap_or_default).into();
                cache.weld.0.apply(&mut row, &self.bodies[id], point, contact.normal, play);
                row.compliance *= ATTACHMENT.share;
            }
            if let Some(angular) = index.checked_sub(3).map(|at| angular[at as usize]) {
                row.arms = row.arms.map(|arm| arm + angular.lever);
                (row.range, row.allowance) = (angular.range, row.allowance + angular.allowance);
            }
            contact.impulse = row.normal * contact.impulse.dot(row.normal).max(row.range[0]).min(row.range[1]);
            constraint.rows.push(row);
        }
    }

    fn supports(
        &self,
        objects: [ObjectId; 2],
        sides: &[ConstraintSide; 2],
        constraint: &mut Constraint,
        cache: &mut ContactCache,
    ) {
        let all = self.shape(objects[0]).into_iter().flat_map(|shape| &shape.supports);
        let supports = all.filter(|support| support.other == objects[1]).zip(0..);
        let contacts = supports.clone().map(|(support, key): (_, u32)| {
            ContactPoint::new(key.into(), support.points.map(Anchor::Rigid), support.normal)
        });
        replace_points(&mut constraint.contacts, &mut cache.older.0, |found| found.extend(contacts));
        for (contact, (support, index)) in constraint.contacts.iter_mut().zip(supports) {
            let (mut row, gap) = row_and_gap(sides, contact, index);
            let correction = (BAUMGARTE.share * gap / self.dt).clamp(-BAUMGARTE.top_speed, BAUMGARTE.top_speed);
            match support.mode {
                SupportMode::Contact => {
                    (row.allowance, row.friction) =
                        (if gap > 0.0 { gap / self.dt } else { correction }, support.friction);
                }
                SupportMode::Lock => (row.allowance, row.range) = (correction, Row::BILATERAL),
                SupportMode::Spring(Spring { stiffness, damping, speed, max_force }) => {
                    // Implicit Euler, as a soft constraint (Catto, 2011).
                    let resistance = stiffness * self.dt + damping;
                    row.allowance = (stiffness * gap - damping * speed) / resistance;
                    (row.compliance, row.range) =
                        (1.0 / (resistance * self.dt), [-max_force * self.dt, max_force * self.dt]);
                }
            }
            if row.friction == 0.0 {
                // The axes of a joint turn, and the last impulse must fit them as they are now.
                contact.impulse = row.normal * contact.impulse.dot(row.normal).max(row.range[0]).min(row.range[1]);
            }
            constraint.rows.push(row);
        }
    }
}
