//! Turns triangles as the artist left them into closed shells that face outwards.
//!
//! Shells may overlap each other, and are never united: each is cut on its own.

mod caps;
mod draft;
mod glazing;
mod mending;
mod offset;
mod openings;
mod seams;
mod soup;

pub(crate) use draft::{Role, Setting};
pub(crate) use offset::add_inner_surface;
pub(crate) use soup::Soup;

use crate::geometry::{Bounds, DVec3, FaceOrigin, NONE, RayTree, Solid, area_vector};
use crate::islands::Islands;
use caps::Cap;
use draft::Draft;
use glazing::PaneRims;
use kke_core::{Result, check};
use openings::Closure;
use rustc_hash::FxHashMap;

/// A shell with less volume per area than this share of the model's size is a sheet.
const SHEET_DEPTH: f64 = 2e-4;
/// How far the back of a sheet that is drawn from both sides may move, as a share of the model's size: beside other
/// parts, against which a shift shows, and where the model is nothing but such sheets.
const UNSEEN_SHIFT: [f64; 2] = [2.1e-4, 1.8e-3];
/// A pane that is modelled without a thickness gets at most this one, in metres.
const THICKEST_PANE: f64 = 0.006;

/// A closed, connected surface of triangles, with any cavities that the artist gave it.
pub(crate) struct Shell {
    pub solid: Solid,
    /// The class of its triangles in the soup.
    pub class: u32,
    pub bounds: Bounds,
    /// The area of the artist's triangles.
    pub skin_area: f64,
    pub volume: f64,
    pub thin_wall: Option<ThinWall>,
}

/// A wall that counts as thicker than it is drawn, because both of its sides can be seen and must stay in place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ThinWall {
    /// In metres.
    pub thickness: f64,
    pub drawn: f64,
}

/// Caps each open surface, or thickens it where a cap would be wrong. Shells are numbered in order.
pub(crate) fn repair(soup: &Soup, setting: &Setting) -> Result<Vec<Shell>> {
    let surfaces = soup.surfaces();
    check::at_most("separate surfaces", surfaces.count(), crate::MAX_SURFACES as usize)?;
    let mut drafts = drafts(soup, &surfaces, setting);
    face_outwards(&mut drafts, setting);
    let is_open = drafts.iter().any(|draft| !draft.caps.is_empty());
    let tagged = drafts.iter().zip(0..).flat_map(|(draft, tag)| draft.skin.fans().map(move |corners| (corners, tag)));
    let rays = RayTree::new(tagged.filter(|_| is_open));

    let is_all_doubled = drafts.iter().all(|draft| !draft.back.is_empty());
    let unseen = UNSEEN_SHIFT[usize::from(is_all_doubled)] * setting.bounds.longest();
    let mut shells = Vec::new();
    for (mut draft, tag) in drafts.into_iter().zip(0..) {
        let mut thin_wall = None;
        match openings::closure(&draft, tag, &rays, setting) {
            Closure::Caps => draft.put_caps_on(0.0),
            Closure::SunkCaps => draft.put_caps_on(SHEET_DEPTH * setting.bounds.longest()),
            Closure::Wall => {
                let most = match setting.role(draft.class) {
                    Role::Pane => THICKEST_PANE,
                    // On a car, a whole wall would show as a slab behind each panel.
                    Role::SheetMetal if draft.back.is_empty() && !setting.is_thickness_given => {
                        0.5 * setting.sheet_thickness
                    }
                    _ => f64::MAX,
                };
                let wanted = setting.sheet_thickness.min(most);
                let drawn =
                    if draft.back.is_empty() || setting.is_thickness_given { wanted } else { wanted.min(unseen) };
                thin_wall = (drawn < wanted).then_some(ThinWall { thickness: wanted, drawn });
                offset::thicken(&mut draft, drawn, &rays);
                draft.volume = draft.skin.volume();
            }
        }
        let Draft { skin: solid, class, area: skin_area, volume, .. } = draft;
        shells.push(Shell { bounds: solid.bounds(), solid, class, skin_area, volume, thin_wall });
    }
    adopt_cavities(&mut shells);
    for (shell, number) in shells.iter_mut().zip(0..) {
        shell.solid.faces.iter_mut().for_each(|face| face.shell = number);
    }
    Ok(shells)
}

/// The soup's connected surfaces, with one of each pair that lies back to back.
fn drafts(soup: &Soup, surfaces: &Islands, setting: &Setting) -> Vec<Draft> {
    let mut local = vec![NONE; soup.points.len()];
    let mut drafts: Vec<Draft> = Vec::new();
    let (mut by_points, panes) = (FxHashMap::default(), PaneRims::new(soup, setting));
    for members in surfaces.iter() {
        let (mut skin, mut used) = (Solid::default(), Vec::new());
        used.extend(members.iter().flat_map(|&triangle| soup.triangles[triangle as usize].points));
        used.sort_unstable();
        used.dedup();
        used.iter().zip(0..).for_each(|(&point, index)| local[point as usize] = index);
        skin.points.extend(used.iter().map(|&point| soup.points[point as usize]));
        for triangle in members.iter().map(|&triangle| &soup.triangles[triangle as usize]) {
            skin.push_triangle(triangle.points.map(|point| local[point as usize]), triangle.surface, 0);
        }
        let mut loops = soup.boundary_loops(members);
        loops.iter_mut().flatten().for_each(|point| *point = local[*point as usize]);
        let class = soup.triangles[members[0] as usize].class;
        if setting.role(class) != Role::Pane {
            panes.line_holes(&mut skin, &mut loops);
        }
        let has_window = loops.iter().any(|rim| panes.fill(rim, &skin.points));
        let mut draft = Draft { has_window, ..Draft::new(skin, loops, class, setting) };
        match by_points.get(&used).map(|&twin: &usize| &mut drafts[twin]) {
            Some(twin) if twin.is_back_of(&draft) => {
                if draft.volume > twin.volume {
                    std::mem::swap(twin, &mut draft);
                }
                twin.back = draft.skin.faces.iter().map(|face| (draft.skin.triangle(face), face.surface)).collect();
            }
            _ => {
                by_points.insert(used, drafts.len());
                drafts.push(draft);
            }
        }
    }
    drafts
}

impl Draft {
    fn new(skin: Solid, loops: Vec<Vec<u32>>, class: u32, setting: &Setting) -> Self {
        let caps = caps::span(&skin.points, loops, setting.bounds.longest());
        // The skin's volume is measured from its first point, so the caps' must be too.
        let lids = caps.iter().flat_map(|cap| cap.corners(&skin.points));
        let under_caps: f64 = lids.map(|[a, b, c]| (b - a).cross(c - a).dot(a - skin.points[0]) / 6.0).sum();
        let (bounds, area, volume) = (skin.bounds(), skin.area(), skin.volume() + under_caps);
        Self { skin, back: Vec::new(), caps, class, has_window: false, bounds, area, volume }
    }

    /// With a `depth`, each triangle is dimpled by so many metres.
    fn put_caps_on(&mut self, depth: f64) {
        for &triangle @ [a, b, c] in self.caps.iter().flat_map(|cap| &cap.triangles) {
            if depth == 0.0 {
                self.skin.push_triangle(triangle, FaceOrigin::Lining, 0);
                continue;
            }
            let (corners, middle) = (triangle.map(|point| self.skin.point(point)), self.skin.points.len() as u32);
            self.skin
                .points
                .push(corners.iter().sum::<DVec3>() / 3.0 - area_vector(corners).normalize_or_zero() * depth);
            for [from, to] in [[a, b], [b, c], [c, a]] {
                self.skin.push_triangle([from, to, middle], FaceOrigin::Lining, 0);
            }
        }
    }

    /// Of two surfaces over the same points: whether they have one rim, and run round it in opposite ways.
    fn is_back_of(&self, other: &Self) -> bool {
        let together = || {
            let mut both = self.skin.clone();
            other.skin.faces.iter().for_each(|face| both.push_triangle(other.skin.triangle(face), face.surface, 0));
            both
        };
        (self.area - other.area).abs() < 0.05 * self.area && together().is_closed()
    }

    fn cap_area(&self) -> f64 {
        self.caps.iter().map(|cap| cap.area).sum()
    }

    fn is_sheet(&self, setting: &Setting) -> bool {
        let area = self.area + self.cap_area();
        let is_shallow = self.cap_area() > 0.9 * self.area && self.volume < 0.5 * setting.sheet_thickness * area;
        is_shallow || self.volume < SHEET_DEPTH * setting.bounds.longest() * area
    }

    /// Whether it would make more sense turned over. The inside of a cup would not: it opens at the top.
    fn is_inside_out(&self, up: DVec3) -> bool {
        let (middle, height) = (self.bounds.center().dot(up), self.bounds.size().dot(up).abs());
        let is_mouth = |cap: &Cap| cap.center.dot(up) > middle + 0.4 * height;
        self.volume < 0.0 && self.cap_area() < 0.4 * self.area && !self.caps.iter().any(is_mouth)
    }

    fn turn_over(&mut self) {
        turn_over(&mut self.skin);
        self.caps.iter_mut().for_each(Cap::turn_over);
        self.back.clear();
        self.volume = -self.volume;
    }
}

fn turn_over(solid: &mut Solid) {
    for face in &mut solid.faces {
        face.surface = face.surface.turned();
        let edges = &mut solid.edges[face.range()];
        edges.reverse();
        edges.iter_mut().for_each(|edge| std::mem::swap(&mut edge.from, &mut edge.to));
    }
}

/// Turns over a model that is inside out as a whole, then each surface that still is and lines no other.
fn face_outwards(drafts: &mut [Draft], setting: &Setting) {
    let vote = |draft: &Draft| if draft.is_inside_out(setting.up) { draft.area } else { -draft.area };
    if drafts.iter().map(vote).sum::<f64>() > 0.0 {
        drafts.iter_mut().for_each(Draft::turn_over);
    }
    for index in 0..drafts.len() {
        let draft = &drafts[index];
        let encloses = |other: &Draft| other.volume > -draft.volume && other.bounds.contains(&draft.bounds, 0.0);
        if draft.is_inside_out(setting.up) && !drafts.iter().any(encloses) {
            drafts[index].turn_over();
        }
    }
}

/// Makes each shell that faces inwards part of the shell around it, or else turns it over.
fn adopt_cavities(shells: &mut Vec<Shell>) {
    if shells.iter().any(|shell| shell.volume < 0.0) {
        let solids = shells.iter().zip(0..).filter(|(shell, _)| shell.volume > 0.0);
        let rays = RayTree::new(solids.flat_map(|(shell, tag)| shell.solid.fans().map(move |corners| (corners, tag))));
        for index in (0..shells.len()).rev() {
            if shells[index].volume >= 0.0 {
                continue;
            }
            let (mut solid, volume) = (std::mem::take(&mut shells[index].solid), shells[index].volume);
            let can_hold = |tag: u32| {
                let host = &shells[tag as usize];
                host.volume > -volume && host.bounds.contains(&shells[index].bounds, 0.0)
            };
            let exit = rays.cast(solid.points[0], DVec3::new(0.48, 0.6, 0.64), f64::MAX, |hit| can_hold(hit.tag));
            if let Some(exit) = exit.filter(|exit| !exit.is_front) {
                shells[exit.tag as usize].solid.append(&solid);
                shells[exit.tag as usize].volume += volume;
            } else {
                turn_over(&mut solid);
                (shells[index].solid, shells[index].volume) = (solid, -volume);
            }
        }
    }
    shells.retain(|shell| !shell.solid.faces.is_empty() && shell.volume > 0.0);
}

/// The pairs of bounds within `reach` of each other, lower index first, in rising order.
pub(crate) fn near_pairs(bounds: &[Bounds], reach: f64) -> Vec<[u32; 2]> {
    let axis = bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union).size().max_position();
    let mut order: Vec<(Bounds, u32)> = bounds.iter().copied().zip(0..).collect();
    order.sort_by(|a, b| a.0.min[axis].total_cmp(&b.0.min[axis]));
    let mut pairs = Vec::new();
    for (rank, (first, a)) in order.iter().enumerate() {
        let ahead = order[rank + 1..].iter().take_while(|(second, _)| second.min[axis] <= first.max[axis] + reach);
        pairs.extend(ahead.filter(|(second, _)| first.gap(second) <= reach).map(|(_, b)| [*a.min(b), *a.max(b)]));
    }
    pairs.sort_unstable();
    pairs
}
