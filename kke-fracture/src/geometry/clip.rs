//! Cuts a solid by planes, closing each cut with a new face.

use super::{DVec3, Edge, FaceOrigin, NONE, Plane, Solid};

/// Whittles a copy of a solid down, plane by plane. Its buffers serve one solid after another.
#[derive(Default)]
pub(crate) struct Carver {
    current: Solid,
    spare: Solid,
    is_cut: bool,
    slicer: Slicer,
}

impl Carver {
    /// Forgets the cuts made so far.
    pub fn restart(&mut self) {
        self.is_cut = false;
    }

    /// What is left of `whole`.
    pub fn rest<'a>(&'a self, whole: &'a Solid) -> &'a Solid {
        if self.is_cut { &self.current } else { whole }
    }

    /// Keeps what is inside `plane`, and says whether that removed anything.
    pub fn clip(&mut self, whole: &Solid, plane: &Plane, surface: FaceOrigin) -> bool {
        let source = if self.is_cut { &self.current } else { whole };
        if source.points.iter().all(|&point| plane.distance(point) <= 0.0) {
            return false;
        }
        self.slicer.slice(source, plane, surface, &mut self.spare);
        std::mem::swap(&mut self.current, &mut self.spare);
        self.is_cut = true;
        true
    }

    /// The part of `whole` inside every plane.
    pub fn inside<'a>(&'a mut self, whole: &'a Solid, planes: impl IntoIterator<Item = Plane>) -> &'a Solid {
        self.restart();
        for plane in planes {
            self.clip(whole, &plane, FaceOrigin::Lining);
        }
        self.rest(whole)
    }

    /// `whole` without the convex region inside every plane. Faces stay in one piece. None if they share nothing.
    pub fn subtract(&mut self, whole: &Solid, planes: impl IntoIterator<Item = Plane>) -> Option<Solid> {
        // Labels lead from what is removed back to the face and the edge that it was part of.
        let mut labelled = whole.clone();
        labelled.edges.iter_mut().zip(0..).for_each(|(edge, index)| edge.label = index);
        labelled.faces.iter_mut().zip(0..).for_each(|(face, index)| face.surface = FaceOrigin::Crack(index));
        let removed = Some(self.inside(&labelled, planes)).filter(|removed| !removed.faces.is_empty())?;

        let mut rest = Solid { points: whole.points.clone(), ..Solid::default() };
        let mut renamed = vec![NONE; removed.points.len()];
        let mut remnant = vec![None; whole.edges.len()];
        for edge in removed.edges.iter().filter(|edge| edge.label != NONE) {
            let original = whole.edges[edge.label as usize];
            remnant[edge.label as usize] = Some(edge);
            for (point, was) in [(edge.from, original.from), (edge.to, original.to)] {
                if removed.point(point) == whole.point(was) {
                    renamed[point as usize] = was;
                }
            }
        }
        for (name, &point) in renamed.iter_mut().zip(&removed.points).filter(|(name, _)| **name == NONE) {
            *name = rest.points.len() as u32;
            rest.points.push(point);
        }
        let backwards = |edge: &Edge| Edge::new(renamed[edge.to as usize], renamed[edge.from as usize]);
        let has_length = |edge: &Edge| edge.from != edge.to;

        let mut removed_faces = removed.faces.iter().peekable();
        for (face, index) in whole.faces.iter().zip(0..) {
            for (edge, remnant) in whole.edges_of(face).iter().zip(&remnant[face.range()]) {
                match remnant.map(backwards) {
                    Some(gone) => {
                        let ends = [Edge::new(edge.from, gone.to), Edge::new(gone.from, edge.to)];
                        rest.edges.extend(ends.into_iter().filter(has_length));
                    }
                    None => rest.edges.push(*edge),
                }
            }
            if let Some(bite) = removed_faces.next_if(|bite| bite.surface == FaceOrigin::Crack(index)) {
                let made_by_cuts = removed.edges_of(bite).iter().filter(|edge| edge.label == NONE);
                rest.edges.extend(made_by_cuts.map(backwards).filter(has_length));
            }
            rest.end_face(face.surface, face.shell);
            while let Some(wall) = removed_faces.next_if(|wall| wall.surface == FaceOrigin::Lining) {
                rest.edges.extend(removed.edges_of(wall).iter().map(backwards).filter(has_length));
                rest.end_face(FaceOrigin::Lining, wall.shell);
            }
        }
        Some(without_unused_points(rest))
    }
}

fn without_unused_points(mut solid: Solid) -> Solid {
    let all = std::mem::take(&mut solid.points);
    let mut renamed = vec![NONE; all.len()];
    for point in solid.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]) {
        if renamed[*point as usize] == NONE {
            renamed[*point as usize] = solid.points.len() as u32;
            solid.points.push(all[*point as usize]);
        }
        *point = renamed[*point as usize];
    }
    solid
}

/// Where an edge meets the plane. Those of one kept point form a list.
struct Crossing {
    lost_point: u32,
    next: u32,
}

#[derive(Default)]
struct Slicer {
    /// The new index of each point, or none if it is cut away.
    renamed: Vec<u32>,
    first_crossing: Vec<u32>,
    crossings: Vec<Crossing>,
    /// Where the edges of one face leave the kept side, and come back.
    exits: Vec<u32>,
    entries: Vec<u32>,
    cap: Vec<Edge>,
}

impl Slicer {
    fn slice(&mut self, source: &Solid, plane: &Plane, surface: FaceOrigin, kept: &mut Solid) {
        kept.clear();
        self.renamed.clear();
        kept.points.extend(&source.points);
        // Without a branch, which would be mispredicted half the time.
        let (points, mut count) = (&mut kept.points[..], 0);
        self.renamed.extend(source.points.iter().map(|&point| {
            let (name, is_lost) = (count, u32::from(plane.distance(point) > 0.0));
            (points[name as usize], count) = (point, name + 1 - is_lost);
            name | is_lost.wrapping_neg()
        }));
        kept.points.truncate(count as usize);
        if kept.points.is_empty() {
            return;
        }
        self.first_crossing.clear();
        self.first_crossing.resize(kept.points.len(), NONE);
        self.crossings.clear();

        kept.faces.reserve(source.faces.len() + 1);
        kept.edges.reserve(source.edges.len() + 16);
        let mut shell = NONE;
        for face in &source.faces {
            if face.shell != shell {
                self.close(surface, shell, kept);
                shell = face.shell;
            }
            let (edges, renamed) = (source.edges_of(face), &self.renamed[..]);
            let names = edges.iter().map(|edge| renamed[edge.from as usize]);
            match names.fold((NONE, 0), |(all, any), name| (all & name, any | name)) {
                (NONE, _) => continue,
                (_, NONE) => self.cut_face(source, plane, edges, kept),
                _ => kept.edges.extend(edges.iter().map(|edge| Edge {
                    from: renamed[edge.from as usize],
                    to: renamed[edge.to as usize],
                    label: edge.label,
                })),
            }
            kept.end_face(face.surface, shell);
        }
        self.close(surface, shell, kept);
    }

    #[inline]
    fn cut_face(&mut self, source: &Solid, plane: &Plane, edges: &[Edge], kept: &mut Solid) {
        for edge in edges {
            let (mut from, mut to) = (self.renamed[edge.from as usize], self.renamed[edge.to as usize]);
            if from & to == NONE {
                continue;
            } else if to == NONE {
                to = self.crossing(source, plane, from, edge.to, kept);
                self.exits.push(to);
            } else if from == NONE {
                from = self.crossing(source, plane, to, edge.from, kept);
                self.entries.push(from);
            }
            kept.edges.push(Edge { from, to, label: edge.label });
        }
        if self.exits.len() > 1 {
            sort_along_line(&kept.points, &mut self.exits, &mut self.entries);
        }
        while let (Some(exit), Some(entry)) = (self.exits.pop(), self.entries.pop()) {
            kept.edges.push(Edge::new(exit, entry));
            self.cap.push(Edge::new(entry, exit));
        }
    }

    fn close(&mut self, surface: FaceOrigin, shell: u32, kept: &mut Solid) {
        kept.edges.append(&mut self.cap);
        kept.end_face(surface, shell);
    }

    /// The point where an edge leaves, which the faces on both its sides share.
    #[inline(always)]
    fn crossing(&mut self, source: &Solid, plane: &Plane, kept_point: u32, lost_point: u32, kept: &mut Solid) -> u32 {
        let first_new_point = self.first_crossing.len() as u32;
        let first = &mut self.first_crossing[kept_point as usize];
        let mut at = *first;
        while let Some(crossing) = self.crossings.get(at as usize) {
            if crossing.lost_point == lost_point {
                return first_new_point + at;
            }
            at = crossing.next;
        }
        let next = std::mem::replace(first, self.crossings.len() as u32);
        self.crossings.push(Crossing { lost_point, next });
        let (inside, outside) = (kept.point(kept_point), source.point(lost_point));
        let (depth, height) = (plane.distance(inside), plane.distance(outside));
        kept.points.push(inside + (outside - inside) * (depth / (depth - height)));
        kept.points.len() as u32 - 1
    }
}

/// A concave face meets the plane in several stretches of one line, each from an exit to an entry.
fn sort_along_line(points: &[DVec3], exits: &mut [u32], entries: &mut [u32]) {
    let bounds = super::Bounds::of(exits.iter().chain(&*entries).map(|&point| points[point as usize]));
    let axis = bounds.size().max_position();
    for list in [exits, entries] {
        list.sort_by(|&a, &b| points[a as usize][axis].total_cmp(&points[b as usize][axis]));
    }
}
