//! A cloth's mesh, which of its vertices move as one, and the edits that refine, cut and tear it.

use kke_core::glam::{Vec2, Vec4};
use kke_core::{DisjointSets, Result, TriMesh, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul};

/// A cut that passes within this share of an edge from its end goes through that end, which spares a sliver.
const SNAP: f32 = 0.12;

/// A vertex that the game's mesh did not have. It lies between two earlier ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Added {
    pub between: [u32; 2],
    pub share: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    /// The game's vertices come first.
    pub mesh: TriMesh,
    pub added: Vec<Added>,
    /// The particle of each vertex.
    pub particles: Vec<u32>,
}

impl Sheet {
    pub fn new(mesh: &TriMesh, least_triangles: usize) -> Result<Self> {
        let mut sheet = Self { mesh: mesh.clone(), added: Vec::new(), particles: mesh.welded() };
        while sheet.mesh.triangles().len() < least_triangles {
            let mut edit = Edit::new(&sheet);
            edit.quarter();
            sheet = edit.finish(&sheet)?;
        }
        Ok(sheet)
    }

    pub fn particle_count(&self) -> usize {
        self.particles.iter().max().map_or(0, |&last| last as usize + 1)
    }

    /// How many vertices the game's mesh has.
    pub fn given_vertices(&self) -> usize {
        self.particles.len() - self.added.len()
    }

    /// Completes a list that has a value for each of the first vertices. An empty one stays so.
    pub fn extend<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &mut Vec<T>) {
        extend(values, &self.added, self.particles.len());
    }

    /// The sheet parted wherever `crossing` gives a share of the way from one particle to another.
    pub fn cut(&self, crossing: impl Fn([u32; 2]) -> Option<f32>) -> Option<Self> {
        let (mut edit, mut on_line, mut splits) = (Edit::new(self), BTreeSet::new(), BTreeMap::new());
        for edge in self.mesh.triangles().iter().flat_map(|&triangle| sides(edit.face(triangle))) {
            match crossing(edge) {
                Some(share) if share.min(1.0 - share) < SNAP => _ = on_line.insert(edge[usize::from(share > 0.5)]),
                Some(share) => _ = splits.insert(edge, share),
                None => {}
            }
        }
        splits.retain(|edge, _| !edge.iter().any(|end| on_line.contains(end)));
        let first_new = edit.particle_count;
        edit.split(&splits);
        on_line.extend(first_new..edit.particle_count);
        let is_parted = edit.unzip(&on_line, |edge| edge.iter().all(|end| on_line.contains(end)));
        is_parted.then(|| edit.finish(self).ok())?
    }

    /// The sheet torn at each of these particles, across the direction in which it is pulled.
    pub fn torn(&self, tears: &[(u32, Vec3)], position: impl Fn(u32) -> Vec3) -> Option<Self> {
        let (mut edit, mut sides_of) = (Edit::new(self), BTreeMap::<_, [bool; 2]>::new());
        for face in self.mesh.triangles().iter().map(|&triangle| edit.face(triangle)) {
            for &(particle, pull) in tears.iter().filter(|(particle, _)| face.contains(particle)) {
                let is_ahead = face.map(|corner| (position(corner) - position(particle)).dot(pull)).iter().sum::<f32>();
                for edge in sides(face).into_iter().filter(|edge| edge.contains(&particle)) {
                    sides_of.entry((edge, particle)).or_default()[usize::from(is_ahead > 0.0)] = true;
                }
            }
        }
        let torn = sides_of.into_iter().filter(|(_, sides)| *sides == [true; 2]).map(|((edge, _), _)| edge);
        let torn = BTreeSet::from_iter(torn);
        edit.unzip(&torn.iter().flatten().copied().collect(), |edge| torn.contains(&edge))
            .then(|| edit.finish(self).ok())?
    }
}

/// The edges of a face, each with its lower end first.
pub(super) fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
}

fn extend<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(values: &mut Vec<T>, added: &[Added], total: usize) {
    let missing = if values.is_empty() { 0 } else { total - values.len() };
    for &Added { between: [from, to], share } in &added[added.len() - missing..] {
        values.push(values[from as usize] * (1.0 - share) + values[to as usize] * share);
    }
}

/// A sheet while its triangles change.
struct Edit {
    /// Each with its slot.
    triangles: Vec<([u32; 3], u32)>,
    added: Vec<Added>,
    particles: Vec<u32>,
    particle_count: u32,
    /// What has been put on each edge of vertices, and on each edge of particles.
    new_vertices: BTreeMap<[u32; 2], u32>,
    new_particles: BTreeMap<[u32; 2], u32>,
}

impl Edit {
    fn new(sheet: &Sheet) -> Self {
        let triangles = sheet.mesh.triangles().iter().enumerate();
        Self {
            triangles: triangles.map(|(at, &triangle)| (triangle, sheet.mesh.slot(at))).collect(),
            added: sheet.added.clone(),
            particles: sheet.particles.clone(),
            particle_count: sheet.particle_count() as u32,
            new_vertices: BTreeMap::new(),
            new_particles: BTreeMap::new(),
        }
    }

    fn face(&self, triangle: [u32; 3]) -> [u32; 3] {
        triangle.map(|vertex| self.particles[vertex as usize])
    }

    fn add_particle(&mut self) -> u32 {
        self.particle_count += 1;
        self.particle_count - 1
    }

    fn add_vertex(&mut self, added: Added, particle: u32) -> u32 {
        self.added.push(added);
        self.particles.push(particle);
        self.particles.len() as u32 - 1
    }

    /// The vertex on an edge, `share` of the way from the end with the lower particle.
    fn vertex_on(&mut self, mut between: [u32; 2], share: f32) -> u32 {
        between.sort_unstable_by_key(|&vertex| self.particles[vertex as usize]);
        let edge = between.map(|vertex| self.particles[vertex as usize]);
        let particle = self.new_particles.get(&edge).copied().unwrap_or_else(|| self.add_particle());
        let known = self.new_vertices.get(&between).copied();
        let vertex = known.unwrap_or_else(|| self.add_vertex(Added { between, share }, particle));
        self.new_particles.insert(edge, particle);
        self.new_vertices.insert(between, vertex);
        vertex
    }

    fn quarter(&mut self) {
        for ([a, b, c], slot) in std::mem::take(&mut self.triangles) {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|edge| self.vertex_on(edge, 0.5));
            self.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]].map(|part| (part, slot)));
        }
    }

    /// Puts a vertex on each of these edges of particles. All go in one order, so a back face splits as its front does.
    fn split(&mut self, shares: &BTreeMap<[u32; 2], f32>) {
        let mut at = 0;
        while let Some(&(triangle, slot)) = self.triangles.get(at) {
            let crossed = sides(self.face(triangle)).into_iter().zip(0..).filter(|(edge, _)| shares.contains_key(edge));
            let Some((edge, side)) = crossed.min() else {
                at += 1;
                continue;
            };
            let [from, to, far] = [0, 1, 2].map(|step| triangle[(side + step) % 3]);
            let middle = self.vertex_on([from, to], shares[&edge]);
            self.triangles[at].0 = [from, middle, far];
            self.triangles.push(([middle, to, far], slot));
        }
    }

    /// Gives each fan of triangles that open edges leave around these particles one of its own. Tells whether any parted.
    fn unzip(&mut self, particles: &BTreeSet<u32>, is_open: impl Fn([u32; 2]) -> bool) -> bool {
        let corners = (0..self.triangles.len()).flat_map(|at| [0, 1, 2].map(|corner| (at, corner)));
        let corners = corners.map(|(at, corner)| (at, corner, self.face(self.triangles[at].0)));
        let corners = Vec::from_iter(corners.filter(|(_, corner, face)| particles.contains(&face[*corner])));
        let (mut fans, mut first_at) = (DisjointSets::new(corners.len()), BTreeMap::new());
        for (index, &(_, corner, face)) in corners.iter().enumerate() {
            for edge in sides(face).into_iter().filter(|edge| edge.contains(&face[corner]) && !is_open(*edge)) {
                fans.join(index, *first_at.entry((face[corner], edge)).or_insert(index));
            }
        }
        // The first fan keeps the particle, and each of the others gets copies of its vertices.
        let (mut keepers, mut particles_of, mut copies) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (index, &(at, corner, face)) in corners.iter().enumerate() {
            let (fan, vertex) = (fans.root(index), self.triangles[at].0[corner]);
            if *keepers.entry(face[corner]).or_insert(fan) != fan {
                let particle = *particles_of.entry(fan).or_insert_with(|| self.add_particle());
                let copy = || self.add_vertex(Added { between: [vertex; 2], share: 0.0 }, particle);
                self.triangles[at].0[corner] = *copies.entry((fan, vertex)).or_insert_with(copy);
            }
        }
        !copies.is_empty()
    }

    fn finish(self, old: &Sheet) -> Result<Sheet> {
        fn extended<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(mut values: Vec<T>, edit: &Edit) -> Vec<T> {
            extend(&mut values, &edit.added, edit.particles.len());
            values
        }
        let fours = |values: &[[f32; 4]]| extended(values.iter().copied().map(Vec4::from).collect(), &self);
        let (old, triangles) = (&old.mesh, self.triangles.iter());
        let mesh = TriMesh::new(extended(old.positions().to_vec(), &self), triangles.clone().map(|part| part.0))?
            .with_normals(extended(old.normals().to_vec(), &self).into_iter().map(Vec3::normalize_or_zero))?
            .with_uvs(extended::<Vec2>(old.uvs().to_vec(), &self))?
            .with_tangents(fours(old.tangents()))?
            .with_colors(fours(old.colors()))?
            .with_slots(triangles.map(|part| part.1).filter(|_| !old.slots().is_empty()))?;
        Ok(Sheet { mesh, added: self.added, particles: self.particles })
    }
}
