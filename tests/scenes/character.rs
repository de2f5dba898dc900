//! The character on and against deformables.

use crate::stage::{GRAVITY, Stage, Sweep};
use kke::core::SoftBodyId;
use kke::prelude::*;
use kke::rigid::RigidWorld;

struct Walk {
    stage: Stage<RigidWorld>,
    player: Character,
}

impl Walk {
    fn new(feet: [f32; 3]) -> Self {
        let mut stage = Stage::<RigidWorld>::new();
        Self { player: stage.add_character(&CharacterDef::new(feet)).unwrap(), stage }
    }

    /// A block that stands on the floor, centred at `x`, with cells of about 0.15 m.
    fn add_block(&mut self, material: Material, size: [f32; 3], x: f32) -> SoftBodyId {
        let cells = size.map(|side| (side / 0.15).round().max(1.0) as _);
        let asset = SoftAsset::new(SolidDef::new(TetMesh::cuboid(Vec3::from(size) / 2.0, cells).unwrap(), material));
        self.stage.add_soft_body(&SoftBodyDef::new(&asset.unwrap()).with_transform([x, size[1] / 2.0, 0.0])).unwrap()
    }

    /// Walks along X, and returns where the feet were after each step.
    fn go(&mut self, speed: f32, seconds: f32) -> Vec<Vec3> {
        let dt = self.stage.dt;
        let step = |_| {
            self.stage.move_character(&mut self.player, Vec3::X * speed, dt).unwrap();
            self.stage.tick();
            self.player.position()
        };
        (0..(seconds / dt).round() as usize).map(step).collect()
    }

    fn stands_on(&self) -> Option<SoftBodyId> {
        self.player.ground()?.deformable
    }

    /// The height of the deformable under a point.
    fn top_under(&self, point: Vec3) -> f32 {
        self.stage.soft().raycast(&Ray::new(point + Vec3::Y, Vec3::NEG_Y)).map_or(0.0, |hit| hit.point.y)
    }
}

#[test]
fn it_lands_on_a_block_dents_it_and_lets_it_sleep() {
    let mut sweep = Sweep::default();
    for young in [5e4, 2e5, 1e6, 1e8] {
        for (drop, rate) in [(0.0, 60.0), (1.0, 30.0), (4.0, 60.0), (0.3, 144.0)] {
            let mut walk = Walk::new([0.04, 0.45 + drop, 0.03]);
            walk.stage.dt = 1.0 / rate;
            let block = walk.add_block(Material::RUBBER.with_young(young), [1.2, 0.45, 1.2], 0.0);
            let unloaded = 0.45 - 0.5 * 1100.0 * GRAVITY * 0.45 * 0.45 / young;
            let mut path = walk.go(0.0, 1.0);
            while path.len() < 8 * rate as usize && !walk.stage.is_asleep(block).unwrap() {
                path.extend(walk.go(0.0, 0.2));
            }
            let (feet, lowest) = (walk.player.position(), path.iter().fold(1.0, |lowest, feet| feet.y.min(lowest)));
            // Hertz's dent, of a ball in a solid without end. The mesh is coarser than its patch.
            let hertz = (0.75 * 70.0 * GRAVITY * (1.0 - 0.47 * 0.47) / (young * 0.3_f32.sqrt())).powf(2.0 / 3.0);
            let (dent, gap) = (unloaded - feet.y, feet.y - walk.top_under(feet));
            // In the deep dent of the softest block, contacts come and go, and it may tremble too much to sleep.
            let trembles = young < 1e5 && path.iter().rev().take(60).all(|at| at.distance(feet) < 3e-3);
            let rests = walk.stands_on() == Some(block) && (walk.stage.is_asleep(block).unwrap() || trembles);
            let holds = (0.1 * hertz - 1e-3..1.3 * hertz + 1e-3).contains(&dent) && gap.abs() < 0.012 && lowest > 0.02;
            let case = format!("{young} Pa from {drop} m at {rate} Hz: dent {dent} of {hertz}, gap {gap}, at {feet}");
            sweep.check(
                rests && holds && feet.with_y(0.0).length() < 0.12,
                format!("{case}, down to {lowest}, {rests}"),
            );
        }
    }
}

#[test]
fn it_walks_up_over_and_off_a_deformable_which_springs_back() {
    let mut sweep = Sweep::default();
    for material in [Material::RUBBER, Material::RUBBER.with_young(1e5), Material::JELLY] {
        for (height, speed) in [(0.1, 0.5), (0.3, 0.5), (0.2, 1.5), (0.3, 3.0), (0.15, 8.0)] {
            let mut walk = Walk::new([-1.5, 0.0, 0.02]);
            let block = walk.add_block(material, [1.5, height, 0.9], 0.0);
            walk.go(0.0, 1.0);
            let top = walk.top_under(Vec3::ZERO);
            let path = walk.go(speed, 4.0 / speed);
            let middle = path.iter().find(|feet| feet.x > 0.0).map_or(-1.0, |feet| feet.y);
            walk.go(0.0, 3.0);
            let (end, moved) = (walk.player.position(), walk.stage.transform(block).unwrap().position.x);
            let is_carried = (if material.young > 5e4 { top - 0.08 } else { 0.0 }..top + 0.03).contains(&middle);
            // Friction holds the base of jelly where the weight has spread it.
            let set = if material.young > 5e4 { 5e-3 } else { 0.012 };
            let recovers = (walk.top_under(Vec3::ZERO) - top).abs() < set && moved.abs() < 0.1;
            let case = format!("{} Pa, {height} m at {speed} m/s: over it at {middle}, to {end}", material.young);
            // The edge of a high jelly squeezes out from under a slow foot, which then takes up to 2 s to get up.
            let lag = if material.young < 5e4 && height > 0.2 && speed < 1.0 { 2.0 * speed } else { 0.4 };
            let arrives = end.distance(Vec3::X * 2.5) < lag && end.y < 1e-3;
            sweep.check(is_carried && recovers && arrives, format!("{case}; it moved {moved}"));
        }
    }
}

#[test]
fn a_heavy_deformable_stops_it_and_a_light_one_is_pushed() {
    let mut sweep = Sweep::default();
    // Friction is 0.73, so 400 N moves 55 kg.
    for (mass, moves) in [(3.0, true), (30.0, true), (90.0, false), (900.0, false)] {
        for speed in [0.5, 2.0, 6.0] {
            let mut walk = Walk::new([-1.5, 0.0, 0.0]);
            let block = walk.add_block(Material::RUBBER.with_density(mass / 0.729), [1.35, 0.6, 0.9], 0.0);
            walk.go(speed, 0.6 / speed + if moves { 0.3 } else { 1.5 });
            let start = walk.stage.transform(block).unwrap().position.x;
            let path = walk.go(speed, 0.5);
            let (feet, near_side) = (path[path.len() - 1], walk.stage.bounds(block).unwrap().min.x);
            let moved = walk.stage.transform(block).unwrap().position.x - start;
            let is_right = if moves { (0.4..0.55).contains(&(moved / speed)) } else { moved.abs() < 0.02 };
            let case = format!("{mass} kg at {speed} m/s: moved {moved} to {near_side}, with the feet at {feet}");
            sweep.check(is_right && feet.x < near_side - 0.25 && feet.y < 1e-3, case);
        }
    }
}

#[test]
fn a_thrown_deformable_shares_its_momentum_with_it() {
    let mut sweep = Sweep::default();
    for (mass, speed) in [(2.0, 5.0), (70.0, 5.0), (1000.0, 3.0), (300.0, 12.0)] {
        let mut walk = Walk::new([0.0; 3]);
        let material = Material::RUBBER.with_density(mass / 0.729).with_friction(0.0).with_restitution(0.0);
        let block = walk.add_block(material, [0.9; 3], -1.5);
        walk.stage.set_velocity(block, Vec3::X * speed).unwrap();
        let path = walk.go(0.0, 0.75 / speed + 0.25);
        let (feet, shared) = (path[path.len() - 1], mass * speed / (mass + 70.0));
        // Its shoes brake both.
        let expected = (shared - 0.25 * 8.0 * 70.0 / (mass + 70.0)).max(0.0);
        let (found, front) = (walk.player.velocity().x, walk.stage.bounds(block).unwrap().max.x);
        let case = format!("{mass} kg at {speed} m/s: {found} m/s for {expected}, at {feet} before {front}");
        sweep.check((found - expected).abs() < 0.1 + 0.25 * shared && feet.x > front + 0.2, case);
    }
}

#[test]
fn its_weight_bends_a_board_as_a_beam_bends() {
    let mut walk = Walk::new([0.0, 1.03, 0.0]);
    let mesh = TetMesh::cuboid([1.1, 0.02, 0.25], [22, 1, 4]).unwrap();
    let wood = Material::elastic(1.0, 1e10, 0.0);
    let asset = SoftAsset::new(SolidDef::new(mesh, wood).with_pins_where(|point| point.x < -1.09)).unwrap();
    walk.stage.add_soft_body(&SoftBodyDef::new(&asset).with_transform([1.0, 1.0, 0.0])).unwrap();
    for _ in 0..2 {
        walk.go(1.0, 0.95);
        walk.go(0.0, 2.5);
        let (feet, stiffness) = (walk.player.position(), 1e10 * 0.5 * 0.04_f32.powi(3) / 12.0);
        crate::stage::assert_near(1.02 - feet.y, 70.0 * GRAVITY * (feet.x + 0.1).powi(3) / (3.0 * stiffness), 0.1);
    }
}

#[test]
fn it_rides_a_mat_on_a_lift_jumps_from_it_and_falls_when_it_goes() {
    for velocity in [Vec3::Y, Vec3::new(1.5, 0.0, 0.5), Vec3::NEG_Y * 0.5] {
        let mut walk = Walk::new([0.0, 3.15, 0.0]);
        let lift = BodyDef::new(Shape::cuboid([2.0, 0.1, 2.0])).with_motion(Motion::Kinematic);
        let lift = walk.stage.add_body(&lift.with_transform([0.0, 2.9, 0.0])).unwrap();
        let mat = walk.add_block(Material::RUBBER, [0.9, 0.15, 0.9], 0.0);
        walk.stage.set_transform(mat, [0.0, 3.075, 0.0]).unwrap();
        walk.go(0.0, 1.5);
        for step in 1..=120 {
            walk.stage.set_velocity(lift, velocity * (step as f32 / 40.0).min(1.0)).unwrap();
            walk.go(0.0, 1.0 / 60.0);
            let offset = walk.player.position() - walk.stage.position(lift);
            assert!(walk.stands_on() == Some(mat) && offset.distance(Vec3::Y * 0.245) < 0.03, "{step}: {offset}");
        }
        walk.player.launch(Vec3::Y * 4.0).unwrap();
        walk.go(0.0, 0.4);
        let rise = walk.player.position().y - walk.stage.position(lift).y - 0.245;
        assert!((rise - 16.0 / (2.0 * GRAVITY)).abs() < 0.05, "{velocity}: {rise}");
        walk.go(0.0, 1.5);
        assert_eq!(walk.stands_on(), Some(mat));
        walk.stage.remove_soft_body(mat).unwrap();
        walk.go(0.0, 0.5);
        assert_eq!(walk.player.ground().map(|ground| ground.body), Some(lift));
    }
}

#[test]
fn it_passes_through_deformables_that_it_is_not_to_meet() {
    for switch in 0..3 {
        let mut walk = Walk::new([0.0, 0.3, 0.0]);
        let block = walk.add_block(Material::RUBBER, [0.6, 0.3, 0.6], 0.0);
        walk.go(0.0, 1.5);
        match switch {
            0 => walk.stage.set_groups(block, Groups::NONE).unwrap(),
            1 => walk.stage.set_mirrored(walk.player.body(), false).unwrap(),
            _ => {
                let settings = walk.stage.coupling().with_enabled(false);
                walk.stage.set_coupling(settings).unwrap();
            }
        }
        assert!(walk.go(0.0, 0.5)[29].y < 1e-3);
    }
}

#[test]
fn a_save_goes_on_bit_for_bit_on_and_against_a_deformable() {
    let mut walk = Walk::new([-1.0, 0.0, 0.0]);
    walk.add_block(Material::RUBBER.with_young(2e5), [0.6, 0.3, 0.6], 0.0);
    walk.add_block(Material::RUBBER.with_density(100.0), [0.6; 3], 1.5);
    for _ in 0..8 {
        let mut copy = Walk::new([0.0; 3]);
        *copy.stage = World::load(&walk.stage.save().unwrap()).unwrap();
        copy.player = Character::load(&walk.player.save().unwrap()).unwrap();
        assert_eq!(copy.go(1.5, 0.25), walk.go(1.5, 0.25));
        assert_eq!(copy.stage.state_hash(), walk.stage.state_hash());
    }
}
