//! Checks a rig's definition against its skeleton, and lays it out.

use super::def::MAX_PARTS;
use super::layout::{
    BodyCollider, InputBone, Layout, LinkConstraint, OutputBone, Point, SizeReference, Slot, Spring, Target, Zone,
};
use super::{ChainDef, JiggleSettings, LinkDef, RigDef};
use crate::{REFERENCE_SIZE, into_bone};
use kke_core::{Aabb, Error, Mat3, Result, Skeleton, Vec3, check};
use std::ops::Range;

/// The mass of a point over that of its parent. A parent feels what hangs from it, as in Müller, Kim and
/// Chentanez, "Fast Simulation of Inextensible Hair and Fur" (2012); otherwise each bone would amplify the last.
const MASS_RATIO: f32 = 0.8;
/// A bone shorter than this share of the character has no direction to speak of.
const COINCIDENT: f32 = 1e-4;
/// The largest angle limit in effect. At a half turn, the axis of the swing would be undefined.
const WIDEST_SWING: f32 = 175_f32.to_radians();
/// Two chains hang side by side if their roots are nearer than this many times the sum of their radii.
const SIDE_BY_SIDE: f32 = 2.0;
/// In a rig of more chains, none collide with each other: their pairs would cost far more than all else.
const MAX_MEETING_CHAINS: usize = 256;

pub(super) fn bake(skeleton: &Skeleton, def: &RigDef) -> Result<Layout> {
    validate(skeleton, def)?;
    let size = def.size.unwrap_or_else(|| longest_side(skeleton));
    let layout = Layout {
        bone_count: skeleton.bone_count(),
        length_scale: size / REFERENCE_SIZE,
        teleport_distance: def.teleport_distance,
        ..Layout::default()
    };
    let (slots, in_chain) = (vec![None; layout.bone_count], vec![false; layout.bone_count]);
    let mut baker = Baker { skeleton, size, layout, slots, in_chain };
    let chain_points = def.chains.iter().map(|chain| baker.add_chain(chain)).collect::<Result<Vec<_>>>()?;
    for zone in &def.zones {
        baker.add_target(Some(zone.bone), zone.center)?;
        baker.add_size_reference(Some(zone.bone));
        let spring = Spring::new(&zone.settings);
        baker.layout.zones.push(Zone { spring, radius: zone.radius, max_offset: zone.max_offset });
    }
    for collider in &def.colliders {
        collider.points(size).into_iter().try_for_each(|point| baker.add_target(collider.bone, point))?;
        let (size_reference, radius) = (baker.size_reference(collider.bone), collider.radius);
        baker.layout.colliders.push(BodyCollider {
            size_reference,
            radius,
            is_plane: collider.is_plane,
            layers: collider.layers,
        });
    }
    for link in &def.links {
        baker.add_link(link, def, &chain_points)?;
    }
    let meeting_chains = baker.meeting_chains(def, &chain_points);
    (baker.layout.chains, baker.layout.meeting_chains) = (chain_points, meeting_chains);
    let largest_radius = baker.layout.points.iter().map(|point| point.radius).fold(0.0, f32::max);
    Ok(Layout { largest_radius, slowest_return_rate: baker.layout.find_slowest_return_rate(), ..baker.layout })
}

fn validate(skeleton: &Skeleton, def: &RigDef) -> Result<()> {
    let bone_count = skeleton.bone_count();
    check::at_most("zones", def.zones.len(), MAX_PARTS)?;
    check::at_most("links", def.links.len(), MAX_PARTS)?;
    check::at_most("colliders", def.colliders.len(), MAX_PARTS)?;
    check::positive("teleport distance", def.teleport_distance)?;
    if let Some(size) = def.size {
        check::that("the character's size", size, (1e-6..=1e7).contains(&size), "from 1e-6 to 1e7")?;
    }
    def.chains.iter().try_for_each(|chain| chain.validate(bone_count))?;
    def.zones.iter().try_for_each(|zone| zone.validate(bone_count))?;
    def.links.iter().try_for_each(|link| check::fraction("link stiffness", link.stiffness))?;
    def.colliders.iter().try_for_each(|collider| {
        collider.validate()?;
        collider.bone.map_or(Ok(()), |bone| check::index("collider bone", bone, bone_count))
    })
}

/// The longest side of the skeleton at rest; the reference size if its bones all coincide.
fn longest_side(skeleton: &Skeleton) -> f32 {
    let size = Aabb::of_points(skeleton.rest_in_model().iter().map(|bone| bone.translation)).size().max_element();
    if size > 1e-6 { size } else { REFERENCE_SIZE }
}

struct Baker<'a> {
    skeleton: &'a Skeleton,
    size: f32,
    layout: Layout,
    slots: Vec<Option<Slot>>,
    in_chain: Vec<bool>,
}

/// A point of a chain, before it has settings.
struct Node {
    /// The bone that starts here; none at a virtual tip.
    starts: Option<usize>,
    /// The bone that ends here, or the root bone.
    ends: usize,
    parent: Option<usize>,
    children: Range<usize>,
    /// From the parent, in model space at rest.
    span: Vec3,
    /// From the root to the parent, along the bones.
    distance: f32,
}

impl Baker<'_> {
    /// Adds the bone and its ancestors to those that are read.
    fn slot(&mut self, bone: Option<usize>) -> Slot {
        let Some(bone) = bone else { return 0 };
        let unread: Vec<usize> = self.skeleton.lineage(bone).take_while(|&above| self.slots[above].is_none()).collect();
        for &index in unread.iter().rev() {
            let parent = self.skeleton.parents()[index].and_then(|parent| self.slots[parent]).unwrap_or(0);
            self.layout.inputs.push(InputBone { index, parent });
            self.slots[index] = Some(self.layout.inputs.len());
        }
        self.slots[bone].unwrap_or(0)
    }

    fn axes(&self, bone: usize) -> Mat3 {
        self.skeleton.rest_in_model()[bone].matrix3
    }

    fn position(&self, bone: usize) -> Vec3 {
        self.skeleton.rest_in_model()[bone].translation
    }

    fn size_reference(&mut self, bone: Option<usize>) -> SizeReference {
        let axes = bone.map_or(Mat3::IDENTITY, |bone| self.axes(bone));
        let norm = axes.to_cols_array().iter().map(|entry| entry * entry).sum::<f32>().sqrt();
        SizeReference { slot: self.slot(bone), inverse_rest_norm: 1.0 / norm }
    }

    fn add_size_reference(&mut self, bone: Option<usize>) {
        let size_reference = self.size_reference(bone);
        if self.layout.size_references.iter().all(|known| known.slot != size_reference.slot) {
            self.layout.size_references.push(size_reference);
        }
    }

    fn add_target(&mut self, bone: Option<usize>, in_model: Vec3) -> Result<()> {
        let local = match bone {
            Some(bone) => into_bone(self.skeleton, bone)? * (in_model - self.position(bone)),
            None => in_model,
        };
        let slot = self.slot(bone);
        self.layout.targets.push(Target { slot, local });
        Ok(())
    }

    /// Returns the chain's points.
    fn add_chain(&mut self, chain: &ChainDef) -> Result<Range<usize>> {
        let nodes = self.nodes(chain)?;
        let (first_point, first_output) = (self.layout.points.len(), self.layout.outputs.len());
        let last_distance = nodes.iter().map(|node| node.distance).fold(f32::MIN_POSITIVE, f32::max);

        let reaction = |node: &Node| node.parent.map_or(0.0, |parent| MASS_RATIO / nodes[parent].children.len() as f32);

        let mut output_of = vec![first_output; nodes.len()];
        for (at, node) in nodes.iter().enumerate() {
            let mut settings = chain.settings_at(node.distance / last_distance);
            if node.span.length() < COINCIDENT * self.size {
                settings = settings.with_angle_limit(0.0).with_stretch(0.0);
            }
            let parent = node.parent.map(|parent| first_point + parent);
            let point = point(&settings);
            self.layout.points.push(Point {
                parent,
                bone: node.ends,
                layers: chain.layers,
                reaction: reaction(node),
                ..point
            });
            let Some(bone) = node.starts else {
                self.add_target(Some(node.ends), self.position(node.ends) + node.span)?;
                continue;
            };
            self.add_target(Some(bone), self.position(bone))?;
            let (slot, into_bone) = (self.slot(Some(bone)), into_bone(self.skeleton, bone)?);
            let main_axis = |direction: Vec3| (into_bone * direction).abs().max_position();
            let parent = node.parent.map(|parent| output_of[parent]);
            let inherited = parent.map(|parent| self.axes(node.ends).col(self.layout.outputs[parent].stretch_axis));
            output_of[at] = self.layout.outputs.len();
            self.layout.outputs.push(OutputBone {
                slot,
                point: first_point + at,
                ends: first_point + node.children.start..first_point + node.children.end,
                stretch_axis: main_axis(nodes[node.children.clone()].iter().map(|end| end.span).sum()),
                parent,
                inherited_axis: inherited.map_or(0, main_axis),
            });
        }
        self.add_size_reference(Some(chain.root));
        Ok(first_point..self.layout.points.len())
    }

    /// Breadth first, so that the children of a bone are neighbours.
    fn nodes(&mut self, chain: &ChainDef) -> Result<Vec<Node>> {
        let (root, skeleton) = (chain.root, self.skeleton);
        let mut nodes = vec![Node {
            starts: Some(root),
            ends: root,
            parent: None,
            children: 0..0,
            span: Vec3::ZERO,
            distance: 0.0,
        }];
        let mut at = 0;
        while let Some(node) = nodes.get(at) {
            let (first_child, distance) = (nodes.len(), node.distance + node.span.length());
            if let Some(bone) = node.starts {
                if std::mem::replace(&mut self.in_chain[bone], true) {
                    return Err(Error::Invalid { what: "the rig", reason: "a bone is in two chains" });
                }
                let end = |starts, span| Node { starts, ends: bone, parent: Some(at), children: 0..0, span, distance };
                let children = skeleton.children(bone).iter().filter(|child| !chain.excluded.contains(child));
                nodes.extend(children.map(|&child| end(Some(child), self.position(child) - self.position(bone))));
                if nodes.len() == first_child {
                    nodes.push(end(None, chain.tip.unwrap_or_else(|| self.virtual_tip(bone, bone == root))));
                }
            }
            nodes[at].children = first_child..nodes.len();
            at += 1;
        }
        Ok(nodes)
    }

    /// From a last bone to where it probably ends.
    fn virtual_tip(&self, bone: usize, is_alone: bool) -> Vec3 {
        let to = |other: usize| self.position(other) - self.position(bone);
        let has_length = |span: &Vec3| span.length() >= COINCIDENT * self.size;
        let to_child = self.skeleton.children(bone).iter().map(|&child| to(child)).find(has_length);
        let onwards = self.skeleton.lineage(bone).map(|above| -to(above)).find(has_length);
        let longest = 0.07 * self.size;
        match (to_child, onwards) {
            (Some(span), _) => span,
            (None, Some(span)) if !is_alone => span,
            // The way from its parent says little about an ear or a breast; the bone's own axis says more.
            (None, Some(span)) => {
                let axis = self.bone_axis().map_or(span, |axis| self.axes(bone).col(axis));
                axis.normalize_or_zero() * span.length().min(longest).copysign(axis.dot(span))
            }
            (None, None) => self.axes(bone).y_axis.normalize_or_zero() * longest,
        }
    }

    /// The local axis along which most bones of the skeleton run, if there is one.
    fn bone_axis(&self) -> Option<usize> {
        let rest = self.skeleton.rest();
        let runs_along =
            |axis: usize| rest.iter().filter(move |bone| bone.translation.normalize_or_zero()[axis].abs() > 0.95);
        (0..3).find(|&axis| runs_along(axis).count() * 5 >= rest.len() * 3)
    }

    /// Chains that are linked, or that hang side by side from one bone, are one piece of cloth or hair. Others collide.
    fn meeting_chains(&self, def: &RigDef, chain_points: &[Range<usize>]) -> Vec<[usize; 2]> {
        let count = if def.chains.len() <= MAX_MEETING_CHAINS { def.chains.len() } else { 0 };
        let pairs = || (0..count).flat_map(|b| (0..b).map(move |a| [a, b]));
        let mut pieces = Vec::from_iter(0..count);
        for pair in pairs() {
            let [a, b] = pair.map(|chain| def.chains[chain].root);
            let radii: f32 = pair.iter().map(|&chain| self.layout.points[chain_points[chain].start].radius).sum();
            let is_beside = self.skeleton.parents()[a] == self.skeleton.parents()[b]
                && self.position(a).distance(self.position(b)) < SIDE_BY_SIDE * radii * self.layout.length_scale;
            if is_beside || def.links.iter().any(|link| link.roots == [a, b] || link.roots == [b, a]) {
                let [kept, merged] = pair.map(|chain| pieces[chain]);
                pieces.iter_mut().filter(|piece| **piece == merged).for_each(|piece| *piece = kept);
            }
        }
        pairs().filter(|&[a, b]| pieces[a] != pieces[b] && def.chains[a].layers & def.chains[b].layers != 0).collect()
    }

    fn add_link(&mut self, link: &LinkDef, def: &RigDef, chain_points: &[Range<usize>]) -> Result<()> {
        let [first, second] = link.roots.map(|root| def.chains.iter().position(|chain| chain.root == root));
        let (first, second) = first
            .zip(second)
            .filter(|(first, second)| first != second)
            .ok_or(Error::Invalid { what: "a link", reason: "it must name the root bones of two chains" })?;
        let pairs = chain_points[first].clone().zip(chain_points[second].clone()).skip(1);
        self.layout.links.extend(pairs.map(|(a, b)| LinkConstraint { points: [a, b], stiffness: link.stiffness }));
        Ok(())
    }
}

/// A point with these settings. The caller fills in its place in the chain.
fn point(settings: &JiggleSettings) -> Point {
    let (limit_sin, limit_cos) = libm::sincosf(settings.angle_limit.min(WIDEST_SWING));
    Point {
        parent: None,
        bone: 0,
        spring: Spring::new(settings),
        // Little stretch shows until nearly all of it is kept; the fourth root makes the setting's range useful.
        stretch_kept: settings.stretch.sqrt().sqrt(),
        max_stretch: settings.max_stretch,
        limit_cos,
        limit_sin,
        radius: settings.radius,
        layers: 0,
        reaction: 0.0,
    }
}
