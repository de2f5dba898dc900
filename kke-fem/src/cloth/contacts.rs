//! Cloth against bodies.
//!
//! A contact is a plane in its body's frame. It is found once in a step, and found again from where the cloth last was
//! whenever that has slid too far along it. So a substep costs little, and the cloth stays on its side of thin things.

use super::collider::{ClothCollider, Frame, Proxy};
use super::state::Cloth;
use super::weave::longest_side;
use kke_core::geometry::{self, nearest_on_triangle};
use kke_core::glam::Vec4;
use kke_core::{Aabb, Shape, Transform, Vec3};

/// Cloth that starts inside a body leaves it at this speed, in m/s.
const PUSH_SPEED: f32 = 2.0;
/// A body that is faster than this, in m/s, is a bullet and goes through.
pub(super) const PIERCING_SPEED: f32 = 80.0;
/// A shape that is under this many spacings across could pass between particles.
const SMALL: f32 = 3.0;
/// A face keeps this share of the margin. The rest is what a curved body may rise between particles before faces are tested.
const FACE_MARGIN: f32 = 0.4;
/// The steps of the search for a face's deepest point.
const DESCENTS: usize = 6;
/// A cloth whose tethers have given by this share bears a load, and grips it this many times as hard.
const LOADED: f32 = 1e-3;
const LOADED_GRIP: f32 = 5.0;
/// How far the cloth may stray in a step beyond what the speeds foretell, in metres.
const SLACK: f32 = 0.01;

/// A convex shape or a surface.
#[derive(Clone, Debug)]
struct Part {
    proxy: usize,
    /// In the proxy's frame.
    place: Option<Transform>,
    shape: Shape,
    is_two_sided: bool,
    friction: f32,
}

/// The outside of a part near a point, in the proxy's frame.
#[derive(Clone, Copy, Debug)]
struct Plane {
    normal: Vec3,
    /// The point, and how far out it is.
    seen_from: Vec3,
    distance: f32,
    /// It is -1 behind a surface, and otherwise 1.
    side: f32,
}

impl Plane {
    #[inline]
    fn distance_of(&self, point: Vec3) -> f32 {
        self.distance + self.normal.dot(point - self.seen_from)
    }
}

impl Part {
    fn plane(&self, seen_from: Vec3, reach: f32) -> Option<Plane> {
        self.plane_on_side(seen_from, reach, None)
    }

    /// A surface is taken to be solid beyond it, as seen from `side` or else from the point.
    #[inline]
    fn plane_on_side(&self, seen_from: Vec3, reach: f32, side: Option<f32>) -> Option<Plane> {
        let local = self.place.map_or(seen_from, |place| place.local_point(seen_from));
        let found = geometry::nearest_surface(&self.shape, local, reach)?;
        let side = side.unwrap_or(if self.is_two_sided { found.distance.signum() } else { 1.0 });
        let normal = self.place.map_or(found.normal, |place| place.vector(found.normal));
        Some(Plane { normal: normal * side, seen_from, distance: found.distance * side, side })
    }

    fn is_convex(&self) -> bool {
        !matches!(self.shape, Shape::Surface(_))
    }

    /// The plane for a point on its way from one place to another. Of a surface, it may meet more than the nearest part.
    fn plane_on_path(&self, [from, to]: [Vec3; 2], margin: f32) -> Plane {
        let (direction, length) = (to - from).normalize_and_length();
        let reach = if self.is_two_sided { 2.0 * (length + margin) } else { f32::MAX };
        let nearest =
            self.plane(from, reach).unwrap_or(Plane { normal: direction, seen_from: from, distance: reach, side: 1.0 });
        let may_cross = self.is_two_sided && length > nearest.distance;
        let hit = may_cross.then(|| geometry::raycast(&self.shape, from, direction, length)).flatten();
        hit.map_or(nearest, |hit| {
            let normal = hit.normal * -hit.normal.dot(direction).signum();
            Plane { normal, seen_from: from + direction * hit.distance, distance: 0.0, ..nearest }
        })
    }

    /// The weights of the point of a triangle that is nearest, or deepest, by projected descent from `weights`.
    fn nearest_on(&self, corners: [Vec3; 3], mut weights: [f32; 3], side: Option<f32>) -> Option<([f32; 3], Plane)> {
        let (mut best, mut stride) =
            (self.plane_on_side(blend(corners, weights), f32::MAX, side)?, longest_side(corners));
        for _ in 0..DESCENTS {
            // The way down within the face.
            let slope = nearest_on_triangle(best.seen_from - best.normal * stride, corners) - best.seen_from;
            let point = nearest_on_triangle(best.seen_from + slope.normalize_or_zero() * (0.4 * stride), corners);
            match self.plane_on_side(point, f32::MAX, Some(best.side)).filter(|plane| plane.distance < best.distance) {
                Some(plane) => (weights, best, stride) = (weights_of(point, corners), plane, 0.7 * stride),
                None => stride *= 0.4,
            }
        }
        Some((weights, best))
    }
}

/// A particle, or a point of a face, near a part.
#[derive(Clone, Copy, Debug)]
struct Contact<const N: usize> {
    particles: [u32; N],
    weights: [f32; N],
    part: u32,
    plane: Plane,
}

/// A particle that a moving body has just pressed on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pressed {
    pub proxy: usize,
    pub particle: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    /// Those of this substep, with each proxy's together.
    pub pressed: Vec<Pressed>,
    /// The parts that move come first, so that the cloth ends outside those that do not.
    parts: Vec<Part>,
    of_particles: Vec<Contact<1>>,
    of_faces: Vec<Contact<3>>,
    /// For each particle, its plane on the part that is being searched.
    planes: Vec<Option<Plane>>,
    /// For each patch, the bounds of its particles and their top speed.
    patches: Vec<(Aabb, f32)>,
    near_patches: Vec<usize>,
    /// The cloth's margin, and how far it may slide along a plane, in metres.
    margin: f32,
    tolerance: f32,
    spacing: f32,
}

/// Where the particles are as a search begins, and where they were a substep before.
#[derive(Clone, Copy)]
pub(super) struct Motion<'a> {
    pub points: &'a [Vec4],
    pub last: &'a [Vec4],
    pub substep: f32,
    /// How long the search must hold, in seconds.
    pub duration: f32,
    /// How fast gravity and the anchors could set it moving meanwhile, in m/s.
    pub drive: f32,
}

impl Contacts {
    pub fn search(&mut self, cloth: &Cloth, colliders: &[ClothCollider], proxies: &[Proxy], motion: Motion) {
        (self.margin, self.spacing) = (cloth.fabric.margin, cloth.weave.spacing);
        self.tolerance = 0.5 * self.margin;
        self.parts.clear();
        self.of_particles.clear();
        self.of_faces.clear();
        if colliders.iter().all(|collider| collider.shape.is_none()) {
            return;
        }
        let bounds = self.measure_patches(cloth, motion);
        let speed_of = |at: usize| {
            let (proxy, radius) =
                (&proxies[at], colliders[at].shape.as_ref().map(|shape| shape.bounds().size().length()));
            let arm = radius.unwrap_or(0.0).min(bounds.center().distance(proxy.center) + bounds.size().length());
            proxy.velocity.linear.length() + 0.5 * proxy.velocity.angular.length() * arm
        };
        let felt = || (0..colliders.len()).filter(|&at| proxies[at].velocity.linear.length() < PIERCING_SPEED);
        // What one body drives into the cloth may meet another.
        let drive = felt().map(speed_of).fold(motion.drive, f32::max);
        let fastest = self.patches.iter().fold(0.0, |fastest: f32, patch| fastest.max(patch.1));
        for is_moving in [true, false] {
            for at in felt().filter(|&at| proxies[at].is_moving == is_moving) {
                let reach = self.margin + SLACK + (drive + fastest) * motion.duration;
                let first = self.parts.len();
                self.add_parts(&colliders[at], at, &local_bounds(&bounds.grown(reach), &proxies[at].frame), cloth);
                for part in first..self.parts.len() {
                    self.search_part(cloth, part, &proxies[at].frame, Motion { drive, ..motion });
                }
            }
        }
    }

    fn measure_patches(&mut self, cloth: &Cloth, Motion { points, last, substep, .. }: Motion) -> Aabb {
        self.patches.clear();
        self.patches.extend(cloth.weave.patches.iter().map(|patch| {
            let (mut low, mut high, mut travel) = (Vec4::MAX, Vec4::MIN, 0.0_f32);
            for &particle in cloth.weave.faces[patch.faces.clone()].as_flattened() {
                (low, high) = (low.min(points[particle as usize]), high.max(points[particle as usize]));
            }
            for &particle in &cloth.weave.patch_particles[patch.particles.clone()] {
                travel = travel.max((points[particle as usize] - last[particle as usize]).truncate().length_squared());
            }
            (Aabb::new(low.truncate(), high.truncate()), travel.sqrt() / substep)
        }));
        self.patches.iter().fold(self.patches[0].0, |all, patch| all.union(&patch.0))
    }

    fn add_parts(&mut self, collider: &ClothCollider, proxy: usize, near: &Aabb, cloth: &Cloth) {
        let friction = (collider.friction * cloth.fabric.friction).sqrt();
        let mut add = |place: Option<Transform>, shape: &Shape| {
            let is_two_sided = matches!(shape, Shape::Surface(_)) && collider.body.soft().is_none();
            self.parts.push(Part { proxy, place, shape: shape.clone(), is_two_sided, friction });
        };
        match &collider.shape {
            Some(Shape::Compound(compound)) => compound.tree().overlapping(near, |part| {
                let (place, shape) = &compound.parts()[part as usize];
                add(Some(*place), shape);
            }),
            Some(shape) if shape.bounds().overlaps(near) => add(None, shape),
            _ => {}
        }
    }

    fn search_part(&mut self, cloth: &Cloth, index: usize, frame: &Frame, motion: Motion) {
        let Self { parts, of_particles, of_faces, planes, patches, near_patches, margin, spacing, .. } = self;
        let (weave, part) = (&*cloth.weave, &parts[index]);
        let bounds = part.place.map_or(part.shape.bounds(), |place| part.shape.bounds().transformed(&place));
        let reach = |speed: f32| *margin + SLACK + (motion.drive + speed) * motion.duration;
        let is_near = |(patch, speed): (Aabb, f32)| {
            let (center, radius) = (frame.local(patch.center()), 0.5 * patch.size().length() + reach(speed));
            local_bounds(&patch.grown(reach(speed)), frame).overlaps(&bounds) && part.plane(center, radius).is_some()
        };
        let local = |particle: u32| frame.local(motion.points[particle as usize].truncate());
        let is_flat = matches!(part.shape, Shape::HalfSpace { .. });
        let is_small = bounds.size().to_array().iter().filter(|&&side| side < SMALL * *spacing).count() > 1;
        planes.resize(motion.points.len(), None);
        near_patches.clear();
        near_patches.extend((0..patches.len()).filter(|&at| is_near(patches[at])));
        let near = || near_patches.iter().map(|&at| (&weave.patches[at], patches[at].1));
        for (patch, speed) in near() {
            for &particle in &weave.patch_particles[patch.particles.clone()] {
                // A corner may come through a face this far from its particles, and a closed surface may have swallowed some.
                let beyond =
                    if part.is_convex() || part.is_two_sided { 0.7 * weave.diagonal } else { 0.1 + weave.diagonal };
                planes[particle as usize] = part.plane(local(particle), reach(speed) + beyond);
                let plane = planes[particle as usize].filter(|plane| plane.distance < reach(speed));
                of_particles.extend(plane.map(|plane| Contact {
                    particles: [particle],
                    weights: [1.0],
                    part: index as u32,
                    plane,
                }));
            }
        }
        for (patch, speed) in near().filter(|_| !is_flat) {
            for &face in &weave.faces[patch.faces.clone()] {
                let known = face.iter().filter_map(|&particle| planes[particle as usize].as_ref());
                let Some(nearest) = known.reduce(|a, b| if b.distance < a.distance { b } else { a }) else { continue };
                let corners = [local(face[0]), local(face[1]), local(face[2])];
                // A corner or an edge can only come through between the particles if their planes disagree.
                let lowest = corners.iter().fold(f32::MAX, |lowest, &corner| lowest.min(nearest.distance_of(corner)));
                if lowest < reach(speed) && (is_small || lowest < nearest.distance - (1.0 - FACE_MARGIN) * *margin) {
                    let found = part.nearest_on(corners, [1.0 / 3.0; 3], Some(nearest.side));
                    let found = found.filter(|(_, plane)| plane.distance < reach(speed));
                    let contact = |(weights, plane)| Contact { particles: face, weights, part: index as u32, plane };
                    of_faces.extend(found.map(contact));
                }
            }
        }
        for (patch, _) in near() {
            weave.patch_particles[patch.particles.clone()]
                .iter()
                .for_each(|&particle| planes[particle as usize] = None);
        }
    }

    pub fn solve(
        &mut self,
        cloth: &Cloth,
        points: &mut [Vec4],
        last: &mut [Vec4],
        proxies: &mut [Proxy],
        substep: f32,
    ) {
        let Self { pressed, parts, of_particles, of_faces, margin, tolerance, .. } = self;
        pressed.clear();
        let (mut of_particles, mut of_faces) = (&mut of_particles[..], &mut of_faces[..]);
        for (part, index) in parts.iter().zip(0..) {
            let proxy = &mut proxies[part.proxy];
            let (margin, tolerance, push) = (*margin, *tolerance, PUSH_SPEED * substep);
            let braced = if proxy.is_moving && cloth.give > LOADED { &cloth.tethers.is_braced[..] } else { &[] };
            let mut pass =
                Pass { points, last, proxy, part, pressed, braced, margin: FACE_MARGIN * margin, tolerance, push };
            for contact in take_own(&mut of_faces, index) {
                pass.solve(contact, |contact, _, corners| {
                    let found = part.nearest_on(corners, contact.weights, Some(contact.plane.side));
                    (contact.weights, contact.plane) = found.unwrap_or((contact.weights, contact.plane));
                });
            }
            pass.margin = margin;
            for contact in take_own(&mut of_particles, index) {
                pass.solve(contact, |contact, path, _| contact.plane = part.plane_on_path(path, margin));
            }
        }
    }
}

/// Splits off the contacts at the front that are on one part.
fn take_own<'a, const N: usize>(contacts: &mut &'a mut [Contact<N>], part: u32) -> &'a mut [Contact<N>] {
    let count = contacts.partition_point(|contact| contact.part <= part);
    contacts.split_off_mut(..count).unwrap_or_default()
}

/// One substep's work on one part.
struct Pass<'a> {
    points: &'a mut [Vec4],
    last: &'a mut [Vec4],
    proxy: &'a mut Proxy,
    part: &'a Part,
    pressed: &'a mut Vec<Pressed>,
    /// The particles on which a load may bear with far more than their own contacts show.
    braced: &'a [bool],
    margin: f32,
    tolerance: f32,
    /// How far an old overlap is undone, in metres.
    push: f32,
}

impl Pass<'_> {
    /// `renew` finds the plane again, given the point's path and where the particles were, all in the proxy's frame.
    #[inline]
    fn solve<const N: usize>(
        &mut self,
        contact: &mut Contact<N>,
        renew: impl FnOnce(&mut Contact<N>, [Vec3; 2], [Vec3; N]),
    ) {
        let (mut point, mut now) = self.locate(contact);
        let is_clear = contact.plane.distance_of(now) >= self.margin;
        if is_clear && self.part.is_convex() {
            return;
        }
        let corners = contact.particles.map(|at| self.proxy.last_frame.local(self.last[at as usize].truncate()));
        let holds_for = self.tolerance.max(if is_clear { contact.plane.distance - self.margin } else { 0.0 });
        if now.distance_squared(contact.plane.seen_from) > holds_for * holds_for {
            renew(contact, [blend(corners, contact.weights), now], corners);
            (point, now) = self.locate(contact);
        }
        let (Plane { normal, .. }, overlap) = (contact.plane, self.margin - contact.plane.distance_of(now));
        if overlap <= 0.0 {
            return;
        }
        let travel = now - blend(corners, contact.weights);
        let approach = -travel.dot(normal);
        let (depth, slip) = (overlap.min(approach.max(0.0)), travel + normal * approach);
        if overlap > depth {
            // An old overlap is undone without giving the cloth any speed, which would keep it trembling.
            let out =
                self.proxy.frame.axes * normal * ((overlap - depth).min(self.push) / weights_squared(contact.weights));
            for (at, weight) in contact.particles.into_iter().zip(contact.weights) {
                self.points[at as usize] += (out * weight).extend(0.0);
                self.last[at as usize] += (out * weight).extend(0.0);
            }
        }
        let is_loaded = self.braced.get(contact.particles[0] as usize) == Some(&true);
        let (grip, slipped) =
            (self.part.friction * depth * if is_loaded { LOADED_GRIP } else { 1.0 }, slip.length_squared());
        let held = if slipped > grip * grip { grip / slipped.sqrt() } else { 1.0 };
        self.push_apart(contact, point, self.proxy.frame.axes * (normal * depth - slip * held), depth);
    }

    /// The contact's point, and the same in the proxy's frame.
    #[inline]
    fn locate<const N: usize>(&self, contact: &Contact<N>) -> (Vec3, Vec3) {
        let point = blend(contact.particles.map(|at| self.points[at as usize].truncate()), contact.weights);
        let shift = if self.proxy.inverse_mass > 0.0 { self.proxy.shift_at(point) } else { Vec3::ZERO };
        (point, self.proxy.frame.local(point - shift))
    }

    #[inline]
    fn push_apart<const N: usize>(&mut self, contact: &Contact<N>, point: Vec3, apart: Vec3, depth: f32) {
        let corners = contact.particles.iter().zip(contact.weights);
        let mut inverse_mass: f32 =
            corners.clone().map(|(&at, weight)| self.points[at as usize].w * weight * weight).sum();
        if self.proxy.inverse_mass > 0.0 {
            inverse_mass += self.proxy.inverse_mass_at(point, apart.normalize_or_zero());
        }
        let mass = 1.0 / inverse_mass;
        for (&particle, weight) in corners.clone() {
            let own = &mut self.points[particle as usize];
            *own += (apart * (mass * own.w * weight)).extend(0.0);
        }
        self.proxy.press(apart * -mass, point, depth * mass);
        if self.proxy.is_moving {
            let nearest = corners.reduce(|a, b| if b.1 > a.1 { b } else { a });
            self.pressed.extend(nearest.map(|(&particle, _)| Pressed { proxy: self.part.proxy, particle }));
        }
    }
}

#[inline]
fn blend<const N: usize>(corners: [Vec3; N], weights: [f32; N]) -> Vec3 {
    (1..N).fold(corners[0], |sum, at| sum + (corners[at] - corners[0]) * weights[at])
}

fn weights_squared<const N: usize>(weights: [f32; N]) -> f32 {
    weights.iter().map(|weight| weight * weight).sum()
}

fn weights_of(point: Vec3, [a, b, c]: [Vec3; 3]) -> [f32; 3] {
    let areas =
        Vec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| (from - point).cross(to - point).length())) + 1e-15;
    (areas / areas.element_sum()).into()
}

fn local_bounds(bounds: &Aabb, frame: &Frame) -> Aabb {
    Aabb::around(frame.local(bounds.center()), frame.axes.abs().mul_transpose_vec3(0.5 * bounds.size()))
}
