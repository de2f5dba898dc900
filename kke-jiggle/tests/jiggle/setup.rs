//! The tools for load time.

use crate::support::*;
use kke_jiggle::*;
use std::f32::consts::TAU;

/// A figure with its arms at its sides, and a skin of tubes.
#[derive(Clone, PartialEq)]
struct Figure {
    skeleton: Skeleton,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    bones: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
}

impl Figure {
    fn new() -> Self {
        let skeleton = Skeleton::new([("Hips", None, BoneTransform::at([0.0, 0.95, 0.0]))]).unwrap();
        let mut figure = Self { skeleton, positions: vec![], normals: vec![], bones: vec![], weights: vec![] };
        let chest = figure.chain(0, "Spine,Chest", &[[0.0, 0.15, 0.0]; 2], 0.12);
        figure.chain(chest, "Neck,Head", &[[0.0, 0.22, 0.0], [0.0, 0.1, 0.0]], 0.12);
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let down = |length: f32| [0.0, -length, 0.0];
            let arm = figure.chain(chest, &format!("{side}Arm"), &[[0.17 * x, 0.19, 0.0]], 0.0);
            figure.chain(arm, &format!("{side}ForeArm,{side}Hand"), &[[0.0, -0.28, 0.1], down(0.25)], 0.05);
            let leg = figure.chain(0, &format!("{side}UpLeg"), &[[0.08 * x, -0.03, 0.0]], 0.0);
            figure.chain(leg, &format!("{side}Leg,{side}Foot"), &[down(0.42); 2], 0.07);
        }
        figure
    }

    /// Adds bones, and a tube that leads up to each and is skinned to the one before. Returns the last.
    fn chain(&mut self, mut parent: usize, names: &str, steps: &[[f32; 3]], radius: f32) -> usize {
        for (name, &step) in names.split(',').zip(steps) {
            let start = self.skeleton.rest_in_model()[parent].translation;
            for vertex in (0..8 * 24).filter(|_| radius > 0.0) {
                let outwards = Quat::from_rotation_y(TAU * (vertex % 24) as f32 / 24.0) * Vec3::Z;
                self.positions.push(start + Vec3::from(step) * ((vertex / 24) as f32 / 8.0) + outwards * radius);
                self.normals.push(outwards);
                self.bones.push([parent as u16, 0, 0, 0]);
                self.weights.push([1.0, 0.0, 0.0, 0.0]);
            }
            parent = self.skeleton.add_bone(name, parent, BoneTransform::at(step)).unwrap();
        }
        parent
    }

    fn edit<T>(&mut self, tool: impl FnOnce(&mut Skeleton, &mut [Skin]) -> Result<T>) -> Result<T> {
        let skin =
            Skin::new(&mut self.positions, &mut self.bones, &mut self.weights)?.with_normals(&mut self.normals)?;
        tool(&mut self.skeleton, &mut [skin])
    }

    fn set_up(&mut self, options: SetupOptions) -> Result<Setup> {
        self.edit(|skeleton, skins| set_up_character(skeleton, skins, &options))
    }

    fn weight_on(&self, vertex: usize, bone: usize) -> f32 {
        (0..4)
            .filter(|&slot| usize::from(self.bones[vertex][slot]) == bone)
            .map(|slot| self.weights[vertex][slot])
            .sum()
    }
}

#[test]
fn an_added_bone_keeps_the_rest_shape_and_the_weight_sums_and_takes_nothing_from_an_arm() {
    let mut figure = Figure::new();
    let arm = figure.skeleton.find("LeftArm").unwrap();
    // Every slot of some chest vertices is in use, and the arm has one.
    for vertex in (0..figure.bones.len()).step_by(3).filter(|&vertex| figure.bones[vertex][0] == 2).collect::<Vec<_>>()
    {
        figure.bones[vertex] = [2, (vertex % 2) as u16, arm as u16, 3];
        figure.weights[vertex] = [0.5, 0.2, 0.2, 0.1];
    }
    let before = figure.clone();
    let def = SoftBoneDef::new("soft", 2, [0.09, 1.3, 0.0], [0.09, 1.3, 0.09], 0.12).with_donors([1, 2]);
    let added = figure.edit(|skeleton, skins| add_soft_bone(skeleton, skins, &def)).unwrap();

    let vertices = 0..figure.positions.len();
    let in_reach =
        |&vertex: &usize| before.bones[vertex][0] == arm as u16 && before.positions[vertex].distance(def.tip) < 0.1;
    assert!(vertices.clone().any(|vertex| in_reach(&vertex)), "the arm is close enough to be at risk");
    assert!(added.vertices > 20 && figure.positions == before.positions);
    assert_eq!(
        vertices.clone().filter(|&vertex| figure.weight_on(vertex, added.chain.root) > 0.0).count(),
        added.vertices
    );
    for vertex in vertices {
        assert_near(figure.weights[vertex].iter().sum(), 1.0, 1e-6);
        assert!([0, 3, arm].iter().all(|&bone| figure.weight_on(vertex, bone) == before.weight_on(vertex, bone)));
    }
    assert!(
        figure.skeleton.rest_in_model()[added.chain.root].transform_point3(Vec3::Y * 0.09).abs_diff_eq(def.tip, 1e-6)
    );
}

#[test]
fn inflating_moves_the_skin_by_the_distance_and_opens_no_seam() {
    let mut figure = Figure::new();
    let count = figure.positions.len();
    // A second copy of each vertex with another normal, as flat shading makes.
    figure.positions.extend_from_within(..);
    figure.bones.extend_from_within(..);
    figure.weights.extend_from_within(..);
    figure.normals.resize(2 * count, Vec3::Y);
    let before = figure.clone();
    let def = InflateDef::new([0.0, 1.1, 0.12], [0.0, 1.1, 0.0], 0.1, 0.03);
    let moved = figure.edit(|_, skins| inflate(skins, &def)).unwrap();

    assert_near(furthest_apart(&figure.positions, &before.positions), 0.03, 1e-4);
    assert_eq!(figure.positions[..count], figure.positions[count..]);
    assert_eq!(moved, before.positions.iter().filter(|position| position.distance(def.center) < 0.1).count());
    let on_the_slope =
        before.positions.iter().position(|at| at.abs_diff_eq(Vec3::new(0.0, 1.156_25, 0.12), 1e-3)).unwrap();
    assert!(figure.normals[on_the_slope].y > 0.2 && figure.normals[on_the_slope].is_normalized());
}

#[test]
fn a_humanoid_gets_tissue_in_the_right_places_and_no_more_the_second_time() {
    let mut figure = Figure::new();
    let before = figure.clone();
    let setup = figure.set_up(SetupOptions::new()).unwrap();
    assert_eq!(setup.kinds, [ChainKind::Breast, ChainKind::Breast, ChainKind::Glute, ChainKind::Glute]);
    assert!(setup.missing.is_empty() && setup.def.zones.len() == 3 && figure.positions == before.positions);

    let mut actor = Actor::new(figure.skeleton.clone(), &setup.def);
    actor.frame_at(Vec3::ZERO, FRAME);
    let tips = [[0.085, 1.31, 0.1], [-0.085, 1.31, 0.1], [0.07, 0.92, -0.11], [-0.07, 0.92, -0.11]].map(Vec3::from);
    assert!(furthest_apart(&actor.points(), &tips) < 0.03, "{:?}", actor.points());
    let centers: Vec<Vec3> = actor.rig.state().zones().map(|zone| zone.center).collect();
    assert!(
        furthest_apart(&centers, &[[0.0, 1.08, 0.12], [0.08, 0.75, -0.03], [-0.08, 0.75, -0.03]].map(Vec3::from))
            < 0.02
    );

    let once = figure.clone();
    assert_eq!(figure.set_up(SetupOptions::new()).unwrap().def.chains.len(), 4);
    assert!(figure == once);
}

#[test]
fn reshaping_swells_the_trunk_and_leaves_the_arms() {
    let mut figure = Figure::new();
    let before = figure.clone();
    figure.set_up(SetupOptions::new().with_bust(0.04).with_soft_tissue(false)).unwrap();
    assert_near(furthest_apart(&figure.positions, &before.positions), 0.04, 0.1);
    let moved = (0..figure.bones.len()).filter(|&vertex| figure.positions[vertex] != before.positions[vertex]);
    assert!(moved.into_iter().all(|vertex| before.bones[vertex][0] <= 2) && figure.skeleton == before.skeleton);
}

#[test]
fn what_cannot_be_found_is_named_and_bad_input_changes_nothing() {
    let mut legless = Figure::new();
    let legs = ["LeftUpLeg", "RightUpLeg"].map(|name| legless.skeleton.find(name).unwrap() as u16);
    legless.bones.iter_mut().filter(|bones| legs.contains(&bones[0])).for_each(|bones| bones[0] += 1);
    assert_eq!(legless.set_up(SetupOptions::new()).unwrap().missing, Side::BOTH.map(BodyPart::Thigh));
    assert!(set_up_character(&mut tail(), &mut [], &SetupOptions::new()).unwrap().missing.contains(&BodyPart::Pelvis));

    let mut figure = Figure::new();
    assert!(matches!(figure.set_up(SetupOptions::new().with_bust(f32::NAN)), Err(Error::NotFinite { .. })));
    figure.bones[7][0] = 999;
    let before = figure.clone();
    assert!(matches!(figure.set_up(SetupOptions::new()), Err(Error::IndexOutOfRange { .. })) && figure == before);
}

#[test]
fn chains_are_found_by_name_and_cloth_is_tied_and_draped() {
    let mut figure = Figure::new();
    let head = figure.skeleton.find("Head").unwrap();
    let mut add = |parent, names: &str, x: f32| figure.chain(parent, names, &[[x, -0.05, -0.15]; 2], 0.0);
    add(0, "b_Tail01,b_Tail02", 0.0);
    add(head, "PonyTail,end", 0.0);
    add(head, "ear.L", 0.1);
    add(2, "Cape_01,Cape_02", 0.0);
    let skirt = add(0, "SkirtRoot", 0.0);
    [-0.1, 0.0, 0.1].into_iter().for_each(|x| _ = add(skirt, "Skirt_A,Skirt_B", x));
    ["Head_tail", "Gear", "Earring", "Chair", "Detail", "tail_ik"]
        .into_iter()
        .for_each(|name| _ = add(head, name, 0.0));

    let setup = figure.set_up(SetupOptions::new().with_soft_tissue(false)).unwrap();
    let names = setup.def.chains.iter().map(|chain| figure.skeleton.names()[chain.root].as_str());
    assert!(names.eq(["b_Tail01", "PonyTail", "ear.L", "Cape_01", "Skirt_A", "Skirt_A", "Skirt_A"]));
    assert_eq!(setup.kinds[..5], [ChainKind::Tail, ChainKind::Hair, ChainKind::Ear, ChainKind::Cape, ChainKind::Skirt]);
    assert!(setup.def.links.len() == 3 && !setup.def.colliders.is_empty());
    Actor::new(figure.skeleton, &setup.def).warm_up();
}
