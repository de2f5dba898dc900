//! One cloth.

use super::def::{ClothDef, Fabric, MOST_VERTICES};
use super::sheet::Sheet;
use super::tethers::Tethers;
use super::weave::Weave;
use kke_core::geometry::raycast_triangle;
use kke_core::{Aabb, BodyId, Error, Groups, Ray, Result, StateHash, Tie, Transform, TriMesh, Vec3, check};
use std::sync::Arc;

/// A cloth has come to rest once it has been still for this long, in seconds.
const REST_TIME: f32 = 0.5;
/// It is still while the bounds of each patch stay within this many metres of where they were. Speeds would never do, since
/// cloth over an edge trembles.
const STILL: f32 = 0.006;
/// Positions are kept within about this many metres of the cloth's origin, where they are fine enough for small steps.
const DRIFT: f32 = 2.0;
/// A skin that moves further than this in one call, in metres, has been put somewhere else and takes the cloth along.
const JUMP: f32 = 1.5;
/// No push makes a particle faster than this, in m/s. It would only be riding the air.
const FASTEST_KICK: f32 = 30.0;

/// A vertex that is held.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pin {
    /// Of the cloth's mesh.
    pub vertex: u32,
    /// What holds it; `None` for the world.
    pub body: Option<BodyId>,
    /// Where, in that body's frame, in metres.
    pub point: Vec3,
}

/// For each vertex, in world space: how far it may stray, and from where before and after the coming step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub leashes: Vec<f32>,
    pub before: Vec<Vec3>,
    pub after: Vec<Vec3>,
}

/// A sheet of fabric. A [`ClothSolver`](crate::ClothSolver) steps it. A clone shares all but its motion.
#[derive(Clone, Debug)]
pub struct Cloth {
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) fabric: Fabric,
    pub(crate) pins: Vec<Pin>,
    pub(crate) skin: Skin,
    pub(crate) self_collision: bool,
    pub(crate) exposure: f32,
    pub(crate) groups: Groups,
    pub(crate) user_data: u64,
    pub(crate) origin: Vec3,
    /// For each particle, from `origin`.
    pub(crate) positions: Vec<Vec3>,
    pub(crate) velocities: Vec<Vec3>,
    /// The strain to which a load has stretched its tethers.
    pub(crate) give: f32,
    pub(crate) rest_time: f32,
    /// The bounds of its patches when that began.
    pub(crate) rest_bounds: Vec<Aabb>,
    pub(crate) revision: u32,
    pub(crate) weave: Arc<Weave>,
    /// Its anchors are the pins, and then the vertices that the skin holds.
    pub(crate) tethers: Arc<Tethers>,
    /// Of each patch, from `origin`.
    pub(crate) patch_bounds: Vec<Aabb>,
}

/// Making and reading a cloth.
impl Cloth {
    /// A cloth at rest. `frame_of` tells where the bodies of its ties are.
    pub fn new(def: &ClothDef, frame_of: impl Fn(BodyId) -> Result<Transform>) -> Result<Self> {
        def.validate()?;
        let (sheet, place) = (Sheet::new(&def.mesh, def.least_triangles as usize)?, def.transform.normalized());
        let mut skin = Skin { leashes: def.leashes.clone(), ..Skin::default() };
        sheet.extend(&mut skin.leashes);
        skin.before = sheet.mesh.positions().iter().take(skin.leashes.len()).map(|&at| place.point(at)).collect();
        skin.after.clone_from(&skin.before);
        let center = sheet.mesh.bounds().center();
        let mut positions = vec![Vec3::ZERO; sheet.particle_count()];
        for (&particle, &at) in sheet.particles.iter().zip(sheet.mesh.positions()) {
            positions[particle as usize] = place.vector(at - center);
        }
        let &ClothDef { fabric, self_collision, exposure, groups, user_data, .. } = def;
        let (pins, give, rest_time, rest_bounds, revision, weave, tethers, patch_bounds) = Default::default();
        let mut cloth = Self {
            sheet: Arc::new(sheet),
            fabric,
            pins,
            skin,
            self_collision,
            exposure,
            groups,
            user_data,
            origin: place.point(center),
            velocities: vec![Vec3::ZERO; positions.len()],
            positions,
            give,
            rest_time,
            rest_bounds,
            revision,
            weave,
            tethers,
            patch_bounds,
        };
        cloth.reweave()?;
        def.ties.iter().try_for_each(|tie| cloth.add_pins(tie, &frame_of))?;
        cloth.retether();
        Ok(cloth)
    }

    /// What to draw, at rest: the game's mesh, with vertices added where it was refined, cut or torn.
    pub fn mesh(&self) -> &TriMesh {
        &self.sheet.mesh
    }

    /// Goes up whenever [`mesh`](Self::mesh) changes.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Where each vertex of the mesh is, in world space.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.sheet.particles.iter().map(|&particle| self.origin + self.positions[particle as usize])
    }

    /// How each moves, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.sheet.particles.iter().map(|&particle| self.velocities[particle as usize])
    }

    /// Replaces the lists by the positions and normals of the mesh's vertices, in world space. Seams are smooth.
    pub fn deform(&self, positions: &mut Vec<Vec3>, normals: &mut Vec<Vec3>) {
        let Sheet { mesh, particles, .. } = &*self.sheet;
        // Meanwhile this holds the normals of the particles.
        self.find_normals(positions);
        normals.clear();
        normals.resize(particles.len(), Vec3::ZERO);
        for triangle in mesh.triangles() {
            let normal = self.area_normal(triangle.map(|vertex| particles[vertex as usize]));
            triangle.iter().for_each(|&vertex| normals[vertex as usize] += normal);
        }
        for (normal, smooth) in normals.iter_mut().zip(particles.iter().map(|&at| positions[at as usize])) {
            *normal = (smooth * smooth.dot(*normal).signum()).normalize_or(Vec3::Y);
        }
        positions.clear();
        positions.extend(self.positions());
    }

    /// A box around it, in world space.
    pub fn bounds(&self) -> Aabb {
        let bounds = self.patch_bounds.iter().copied().reduce(|all, patch| all.union(&patch));
        bounds.map_or(Aabb::around(self.origin, Vec3::ZERO), |own| {
            Aabb::new(own.min + self.origin, own.max + self.origin)
        })
    }

    /// Whether a box comes near some part of it.
    pub fn is_near(&self, bounds: &Aabb) -> bool {
        let local = Aabb::new(bounds.min - self.origin, bounds.max - self.origin);
        self.patch_bounds.iter().any(|patch| patch.overlaps(&local))
    }

    /// The distance along a ray to the nearest triangle, and that one's normal.
    pub fn raycast(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        let (start, mut reach, mut nearest) = (ray.origin - self.origin, ray.max_distance, None);
        for (patch, bounds) in self.weave.patches.iter().zip(&self.patch_bounds).filter(|_| ray.is_valid()) {
            let to_patch = bounds.center() - start;
            let miss = to_patch.distance_squared(ray.direction * to_patch.dot(ray.direction).min(reach).max(0.0));
            let faces = &self.weave.faces[patch.faces.clone()];
            for &face in if 4.0 * miss <= bounds.size().length_squared() { faces } else { &[] } {
                if let Some(distance) = raycast_triangle(self.corners(face), start, ray.direction, reach) {
                    (reach, nearest) = (distance, Some(face));
                }
            }
        }
        nearest.map(|face| (reach, self.area_normal(face).normalize_or(-ray.direction)))
    }

    /// What it is made of.
    pub fn fabric(&self) -> &Fabric {
        &self.fabric
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        self.weave.mass
    }

    /// The vertices that are held.
    pub fn pins(&self) -> &[Pin] {
        &self.pins
    }

    /// What it collides with.
    pub fn groups(&self) -> Groups {
        self.groups
    }

    /// Whether it collides with itself, and with other cloths that do.
    pub fn has_self_collision(&self) -> bool {
        self.self_collision
    }

    /// The game's number for it.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// The speed of its fastest particle, in m/s.
    pub fn top_speed(&self) -> f32 {
        self.velocities.iter().fold(0.0, |top: f32, velocity| top.max(velocity.length_squared())).sqrt()
    }

    /// Whether it has been still for half a second, and needs no more steps until something disturbs it.
    pub fn is_at_rest(&self) -> bool {
        self.rest_time >= REST_TIME
    }

    #[doc(hidden)]
    pub fn add_to_hash(&self, hash: &mut StateHash) {
        hash.floats(self.origin.as_ref());
        [&self.positions, &self.velocities].into_iter().for_each(|list| hash.floats(bytemuck::cast_slice(list)));
    }
}

/// Changing a cloth. Each of these wakes it.
impl Cloth {
    /// Starts its count to rest again.
    pub fn wake(&mut self) {
        self.rest_time = 0.0;
    }

    /// Changes what it collides with.
    pub fn set_groups(&mut self, groups: Groups) {
        (self.groups, self.rest_time) = (groups, 0.0);
    }

    /// Holds more of it, where it is now. A vertex that was held already changes hands.
    pub fn tie(&mut self, tie: &Tie, frame_of: impl Fn(BodyId) -> Result<Transform>) -> Result<()> {
        tie.validate()?;
        self.add_pins(tie, &frame_of)?;
        self.retether();
        self.wake();
        Ok(())
    }

    /// Lets go of the pins within bounds in world space, and returns how many those were.
    pub fn untie(&mut self, bounds: &Aabb) -> usize {
        let (before, positions) = (self.pins.len(), Vec::from_iter(self.positions()));
        let bounds = bounds.grown(self.fabric.margin);
        self.update_pins(|pin| bounds.nearest(positions[pin.vertex as usize]) != positions[pin.vertex as usize]);
        before - self.pins.len()
    }

    /// Calls `update` with each pin, which it may give another body or point, and lets go of those for which it says no.
    pub fn update_pins(&mut self, mut update: impl FnMut(&mut Pin) -> bool) {
        let (count, mut has_changed) = (self.pins.len(), false);
        self.pins.retain_mut(|pin| {
            let old = *pin;
            let is_kept = update(pin) && check::point("a pin", pin.point).is_ok();
            pin.vertex = old.vertex;
            has_changed |= !is_kept || *pin != old;
            is_kept
        });
        if has_changed {
            self.wake();
        }
        if self.pins.len() < count {
            self.retether();
        }
    }

    /// Gives a cloth that has leashes the skinned position of each of the game's vertices, in world space, for the end of the
    /// next step. A skin that has jumped by over 1.5 m takes the cloth with it.
    pub fn set_skin(&mut self, positions: &[Vec3]) -> Result<()> {
        if self.skin.leashes.is_empty() {
            return Err(Error::Invalid { what: "the cloth", reason: "it has no leashes, so it follows no skin" });
        }
        check::length("skinned positions", positions.len(), self.sheet.given_vertices())?;
        check::points("a skinned position", positions)?;
        let Skin { before, after, .. } = &mut self.skin;
        positions.clone_into(after);
        self.sheet.extend(after);
        if before != after {
            self.rest_time = 0.0;
        }
        let jump = after.iter().zip(&*before).map(|(after, before)| after - before).sum::<Vec3>() / after.len() as f32;
        if jump.length() > JUMP {
            self.origin = after[0];
            for (&particle, &target) in self.sheet.particles.iter().zip(&*after) {
                self.positions[particle as usize] = target - self.origin;
            }
            before.clone_from(after);
            self.velocities.fill(Vec3::ZERO);
            self.update_bounds();
        }
        Ok(())
    }

    /// Adds to each particle's velocity what `kick` gives for its position and its mass in kg. Tells whether any got one.
    pub fn kick(&mut self, mut kick: impl FnMut(Vec3, f32) -> Option<Vec3>) -> bool {
        let mut is_kicked = false;
        for &particle in &self.weave.patch_particles {
            let (at, velocity) = (particle as usize, &mut self.velocities[particle as usize]);
            let change = kick(self.origin + self.positions[at], 1.0 / self.weave.inverse_masses[at]);
            if let Some(change) = change.filter(|change| change.length_squared().is_normal()) {
                *velocity = (*velocity + change).clamp_length_max(FASTEST_KICK.max(velocity.length()));
                (is_kicked, self.rest_time) = (true, 0.0);
            }
        }
        is_kicked
    }

    /// Gives the cloth around a point in world space an impulse in N·s.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, point: Vec3) -> Result<()> {
        check::vector("impulse", impulse).and(check::point("the point", point))?;
        let nearest = self.positions().map(|at| at.distance(point)).fold(f32::MAX, f32::min);
        let (reach, mut total) = (nearest + 1.5 * self.weave.spacing, 0.0);
        self.kick(|at, mass| {
            total += if at.distance(point) <= reach { mass } else { 0.0 };
            None
        });
        self.kick(|at, _| (at.distance(point) <= reach).then(|| impulse / total));
        Ok(())
    }

    /// Cuts it wherever `crossing` gives a share of the way along a line in world space. Tells whether it parted anywhere.
    pub fn cut(&mut self, crossing: impl Fn([Vec3; 2]) -> Option<f32>) -> bool {
        let ends = |edge: [u32; 2]| edge.map(|particle| self.origin + self.positions[particle as usize]);
        let sheet = self.sheet.cut(|edge| crossing(ends(edge)).filter(|share| (0.0..=1.0).contains(share)));
        sheet.is_some_and(|sheet| self.replace_sheet(sheet))
    }

    /// Moves it by `-offset` metres, waking nothing.
    pub fn shift_origin(&mut self, offset: Vec3) {
        let pinned = self.pins.iter_mut().filter(|pin| pin.body.is_none()).map(|pin| &mut pin.point);
        let skinned = self.skin.before.iter_mut().chain(&mut self.skin.after);
        pinned.chain(skinned).chain([&mut self.origin]).for_each(|point| *point -= offset);
    }
}

impl Cloth {
    /// Refuses a cloth that has no area.
    pub(crate) fn reweave(&mut self) -> Result<()> {
        self.weave = Arc::new(Weave::new(&self.sheet, &self.fabric));
        if self.weave.is_empty() {
            return Err(Error::Invalid { what: "the cloth's mesh", reason: "its triangles have no area" });
        }
        self.update_bounds();
        Ok(())
    }

    pub(crate) fn retether(&mut self) {
        let vertices = self.pins.iter().map(|pin| pin.vertex as usize).chain(self.held_by_skin());
        let anchors = vertices.map(|vertex| self.sheet.particles[vertex]).collect();
        self.tethers = Arc::new(Tethers::new(&self.weave, anchors));
    }

    pub(super) fn held_by_skin(&self) -> impl Iterator<Item = usize> {
        self.skin.leashes.iter().enumerate().filter(|(_, leash)| **leash == 0.0).map(|(vertex, _)| vertex)
    }

    /// Tears it at each of these particles, across the direction in which that is pulled.
    pub(super) fn tear(&mut self, tears: &[(u32, Vec3)]) -> bool {
        let sheet = self.sheet.torn(tears, |particle| self.positions[particle as usize]);
        sheet.is_some_and(|sheet| self.replace_sheet(sheet))
    }

    pub(super) fn count_rest(&mut self, dt: f32) {
        // It also trembles by as much as a load has stretched it.
        let still = STILL + 0.5 * self.give * self.weave.extent;
        let has_stayed =
            |(now, then): (&Aabb, &Aabb)| now.min.abs_diff_eq(then.min, still) && now.max.abs_diff_eq(then.max, still);
        if self.rest_time == 0.0 || !self.patch_bounds.iter().zip(&self.rest_bounds).all(has_stayed) {
            self.rest_bounds.clone_from(&self.patch_bounds);
            self.rest_time = 0.0;
        }
        self.rest_time += dt;
    }

    pub(super) fn keep_near_origin(&mut self) {
        let drift = self.bounds().center() - self.origin;
        if drift.length() > DRIFT {
            let drift = (self.origin + drift) - self.origin;
            self.origin += drift;
            self.positions.iter_mut().for_each(|position| *position -= drift);
            self.update_bounds();
        }
    }

    pub(super) fn update_bounds(&mut self) {
        let Self { weave, positions, patch_bounds, .. } = self;
        patch_bounds.clear();
        patch_bounds.extend(weave.patches.iter().map(|patch| {
            Aabb::of_points(weave.faces[patch.faces.clone()].as_flattened().iter().map(|&at| positions[at as usize]))
        }));
    }

    /// For each particle, a normal of any length, on either side.
    pub(super) fn find_normals(&self, normals: &mut Vec<Vec3>) {
        normals.clear();
        normals.resize(self.weave.rest.len(), Vec3::ZERO);
        for &face in &self.weave.faces {
            let normal = self.area_normal(face);
            for particle in face {
                let sum = &mut normals[particle as usize];
                *sum += normal * 1.0_f32.copysign(sum.dot(normal));
            }
        }
    }

    fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    fn area_normal(&self, face: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(face);
        (b - a).cross(c - a)
    }

    fn add_pins(&mut self, tie: &Tie, frame_of: &impl Fn(BodyId) -> Result<Transform>) -> Result<()> {
        let (frame, particles) = (tie.body.map(frame_of).transpose()?.unwrap_or_default(), &self.sheet.particles);
        let vertices =
            self.positions().zip(0_u32..).map(|(at, vertex)| (tie.bounds.nearest(at).distance(at), vertex, at));
        let is_woven = |vertex: u32| self.weave.inverse_masses[particles[vertex as usize] as usize] > 0.0;
        let vertices = Vec::from_iter(vertices.filter(|&(_, vertex, _)| is_woven(vertex)));
        // Rounding must not leave out part of a row that lies on the bounds.
        let reach = vertices.iter().fold(f32::MAX, |nearest, vertex| nearest.min(vertex.0)) + 1e-3 * self.weave.spacing;
        let held = vertices.into_iter().filter(|vertex| vertex.0 <= reach);
        self.pins.splice(..0, held.map(|(_, vertex, at)| Pin { vertex, body: tie.body, point: frame.local_point(at) }));
        self.pins.sort_by_key(|pin| particles[pin.vertex as usize]);
        self.pins.dedup_by_key(|pin| particles[pin.vertex as usize]);
        Ok(())
    }

    /// Takes an edit of its sheet, unless that has grown too large.
    fn replace_sheet(&mut self, sheet: Sheet) -> bool {
        let weave = Weave::new(&sheet, &self.fabric);
        if sheet.particles.len() > 4 * MOST_VERTICES || weave.is_empty() {
            return false;
        }
        for list in [&mut self.positions, &mut self.velocities] {
            let mut of_vertices = Vec::from_iter(self.sheet.particles.iter().map(|&particle| list[particle as usize]));
            sheet.extend(&mut of_vertices);
            list.resize(sheet.particle_count(), Vec3::ZERO);
            sheet.particles.iter().zip(of_vertices).for_each(|(&particle, value)| list[particle as usize] = value);
        }
        sheet.extend(&mut self.skin.leashes);
        [&mut self.skin.before, &mut self.skin.after].into_iter().for_each(|targets| sheet.extend(targets));
        (self.sheet, self.weave, self.revision) = (Arc::new(sheet), Arc::new(weave), self.revision.wrapping_add(1));
        self.update_bounds();
        self.retether();
        self.wake();
        true
    }
}
