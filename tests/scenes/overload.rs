//! Slow loads break things where beam theory says, whatever brings them.

use crate::models::{block, vase};
use crate::stage::{GRAVITY, Stage, Sweep};
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    Laid,
    Cantilevered,
    Clamped,
}

/// A shelf 1 m up along x, with a free span of `span` around x = 0 and 0.1 m more at each end.
pub struct Shelf {
    pub asset: Arc<Breakable>,
    pub held: Held,
    pub span: f32,
    pub section: [f32; 2],
}

impl Shelf {
    pub fn new(kind: Kind, held: Held, span: f32, section @ [width, depth]: [f32; 2]) -> Self {
        Self { asset: block(kind, [span + 0.2, depth, width]), held, span, section }
    }

    /// The mass at its weakest place that gives this bending moment, on top of its own weight.
    pub fn mass_for(&self, moment: f32) -> f32 {
        let own = self.asset.mass_properties().mass * self.span / (self.span + 0.2);
        let whole = moment / GRAVITY / self.span;
        match self.held {
            Held::Laid => 4.0 * whole - own / 2.0,
            Held::Cantilevered => whole - own / 2.0,
            Held::Clamped => 8.0 * whole - own * 2.0 / 3.0,
        }
    }

    pub fn place(&self) -> (Stage<RigidWorld>, PropId) {
        let (mut stage, end) = (Stage::<RigidWorld>::new(), 0.5 * self.span);
        let grips = [
            Aabb::new([-end - 0.1, -1.0, -1.0], [-end, 1.0, 1.0]),
            Aabb::new([end, -1.0, -1.0], [end + 0.1, 1.0, 1.0]),
        ];
        let count = [Held::Laid, Held::Cantilevered, Held::Clamped].iter().position(|&held| held == self.held).unwrap();
        for x in [-end - 0.01, end + 0.01].into_iter().filter(|_| self.held == Held::Laid) {
            stage.fix([x, 0.5, 0.0], [0.01, 0.5, 0.5]);
        }
        let def = PropDef::new(self.asset.clone()).with_transform(Vec3::Y).with_anchors(&grips[..count]);
        let prop = stage.add_prop(&def).unwrap();
        (stage, prop)
    }

    /// Sets a weight on it, and waits.
    pub fn loaded(&self, mass: f32, seconds: f32) -> (Stage<RigidWorld>, PropId) {
        let (mut stage, prop) = self.place();
        let x = if self.held == Held::Cantilevered { 0.5 * self.span } else { 0.0 };
        stage.add_box(mass, [0.04, 0.04, 0.5 * self.section[0]], [x, 1.0405 + self.section[1], 0.0]);
        stage.run(seconds);
        (stage, prop)
    }
}

#[test]
fn a_weight_that_has_fallen_asleep_counts_once() {
    for (kind, depth) in [(Kind::Glass, 0.05), (Kind::Stone, 0.1)] {
        let shelf = Shelf::new(kind, Held::Cantilevered, 0.6, [0.1, depth]);
        let breaking = shelf.mass_for(kind.material().strength * 0.1 * depth * depth / 6.0);
        let (mut stage, prop) = shelf.loaded(0.65 * breaking, 2.0);
        assert!(stage.is_at_rest());
        stage.add_box(0.2 * breaking, [0.04, 0.04, 0.05], [0.0, 1.0405 + depth, 0.0]);
        stage.run(1.0);
        assert!(!stage.has_given(prop), "{kind}");
    }
}

#[test]
fn a_load_that_hangs_by_a_joint_counts() {
    let mut sweep = Sweep::default();
    for held in [Held::Laid, Held::Clamped] {
        let shelf = Shelf::new(Kind::Wood, held, 1.5, [0.15, 0.03]);
        let breaking = shelf.mass_for(Material::WOOD.strength * 0.15 * 0.03 * 0.03 / 6.0);
        for (share, gives) in [(0.6, false), (1.4, true), (3.0, true)] {
            let (mut stage, prop) = shelf.place();
            let pair =
                [stage.heaviest(prop).body().unwrap(), stage.add_box(share * breaking, [0.15; 3], [0.0, 0.5, 0.0])];
            stage.add_joint(&JointDef::distance(pair, [[0.0, 1.0, 0.0], [0.0, 0.65, 0.0]])).unwrap();
            stage.run(1.5);
            sweep.check(stage.has_given(prop) == gives, format!("{held:?}, {share} of {breaking} kg"));
        }
    }
}

#[test]
fn loads_that_have_fallen_asleep_count() {
    let shelf = Shelf::new(Kind::Stone, Held::Clamped, 1.2, [0.6, 0.05]);
    let each = 0.3 * shelf.mass_for(Material::STONE.strength * 0.6 * 0.05 * 0.05 / 6.0);
    let (mut stage, prop) = shelf.place();
    let borne = [-0.24, -0.12, 0.0, 0.12, 0.24].into_iter().take_while(|&z| {
        stage.add_box(each, [0.04; 3], [0.0, 1.0905, z]);
        stage.run(1.5);
        !stage.has_given(prop)
    });
    assert!((2..=3).contains(&borne.count()));
}

#[test]
fn a_plank_that_lies_on_the_floor_bears_a_lorry() {
    for kind in [Kind::Wood, Kind::Stone] {
        let mut stage = Stage::<RigidWorld>::new();
        let prop = stage.place(&block(kind, [2.0, 0.04, 0.25]), Vec3::ZERO);
        stage.add_box(2000.0, [0.12; 3], [0.2, 0.1605, 0.0]);
        stage.run(1.0);
        assert!(!stage.has_given(prop), "{kind}");
    }
}

#[test]
fn loose_shards_crack_under_a_weight_and_in_a_blast() {
    let mut sweep = Sweep::default();
    let mut shards = Stage::<RigidWorld>::new();
    let prop = shards.place(&vase(Kind::Ceramic), Vec3::ZERO);
    shards.shatter(prop).unwrap();
    shards.run(2.0);
    let before = shards.count(prop);
    for (mass, speed, cracks) in [(1.0, 0.0, false), (5000.0, 0.0, true), (0.0, 5.0, false), (0.0, 40.0, true)] {
        let mut stage = shards.clone();
        if mass > 0.0 {
            let top =
                stage.pieces().map(|piece| piece.bounds().transformed(&piece.transform()).max.y).fold(0.0, f32::max);
            let weight = stage.add_box(mass, [0.5, 0.1, 0.5], [0.0, top + 0.1, 0.0]);
            stage.host_mut().set_gravity_scale(weight, if cracks { 1.0 } else { 0.1 }).unwrap();
        }
        stage.blast(&Blast::new([0.0, 0.2, 0.0], 2.0, speed)).unwrap();
        stage.run(if mass > 0.0 { 1.0 } else { 0.1 });
        sweep.check(
            (stage.count(prop) > before) == cracks,
            format!("{mass} kg, {speed} m/s: {} from {before}", stage.count(prop)),
        );
    }
}

#[test]
fn a_cantilever_snaps_wherever_its_clamp_ends() {
    let (mut sweep, beam) = (Sweep::default(), block(Kind::Wood, [2.0, 0.04, 0.06]));
    for end in (0..8).map(|step| -0.86 + 0.0125 * step as f32) {
        let mut stage = Stage::<RigidWorld>::empty();
        let clamped = PropDef::new(beam.clone()).with_anchors([Aabb::new([-1.1, -1.0, -1.0], [end, 1.0, 1.0])]);
        let prop = stage.add_prop(&clamped.with_arm_after(0.0)).unwrap();
        let load = stage.add_box(150.0, [0.05, 0.02, 0.03], [0.9, 0.06, 0.0]);
        stage.run(1.0);
        let (fall, count) = (-stage.position(load).y, stage.count(prop));
        sweep
            .check(fall > 1.0 && count > 1, format!("clamped up to {end}: {count} pieces, and the load fell {fall} m"));
    }
}
