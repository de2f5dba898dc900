use super::{Engine, Joint, Setup, Turning};
use crate::harness::STEP;
use kke_core::{Assets, Stored};
use kke_rigid::{
    BodyDef, BodyId, Character, CharacterDef, Filter, Groups, JointDef, JointKind, PhysicsWorld, Ray, RigidSettings,
    RigidWorld, Shape, Transform, Vec3,
};

struct Kke {
    world: RigidWorld,
    bodies: Vec<BodyId>,
    characters: Vec<Character>,
    /// The shapes, from the first snapshot on.
    assets: Option<Assets>,
    saved: Vec<u8>,
}

pub fn boxed(setup: Setup) -> Box<dyn Engine> {
    with_settings(setup, RigidSettings::new())
}

pub fn matched(setup: Setup) -> Box<dyn Engine> {
    with_settings(setup, RigidSettings::new().with_contact_hertz(30.0).with_rocking_damping(0.0))
}

fn with_settings(setup: Setup, settings: RigidSettings) -> Box<dyn Engine> {
    let world = RigidWorld::new(settings.with_gravity(setup.gravity).with_sleep(setup.sleep)).expect("sound settings");
    Box::new(Kke { world, bodies: Vec::new(), characters: Vec::new(), assets: None, saved: Vec::new() })
}

impl Engine for Kke {
    fn add_body(&mut self, def: &BodyDef) -> usize {
        self.bodies.push(self.world.add_body(def).expect("a sound body"));
        self.bodies.len() - 1
    }

    fn add_joint(&mut self, joint: &Joint) {
        let (kind, limit, swing) = match joint.turning {
            Turning::Free => (JointKind::Ball, None, None),
            Turning::Hinge(range) => (JointKind::Hinge, Some(range), None),
            Turning::Cone { twist, swing } => (JointKind::Ball, Some(twist), Some([[-swing, swing]; 2])),
        };
        let mut def = JointDef::new(kind, joint.bodies.map(|body| self.bodies[body]), Vec3::ZERO);
        (def.limit, def.swing_limit) = (limit, swing);
        self.world.add_joint(&def.with_local_frames(joint.frames)).expect("a sound joint");
    }

    fn add_character(&mut self, feet: Vec3) {
        let def = CharacterDef::new(feet).with_groups(Groups { member: 2, accepts: 1 });
        self.characters.push(Character::new(&mut self.world, &def).expect("a sound character"));
    }

    fn move_character(&mut self, character: usize, velocity: Vec3) -> Vec3 {
        self.characters[character].step(&mut self.world, velocity, STEP).expect("a sound step");
        self.characters[character].position()
    }

    fn cast_ray(&self, origin: Vec3, travel: Vec3) -> Option<f32> {
        let length = travel.length();
        self.world.raycast(&Ray::new(origin, travel).with_max_distance(length)).map(|hit| hit.distance / length)
    }

    fn cast_shape(&self, shape: &Shape, origin: Vec3, travel: Vec3) -> Option<f32> {
        self.world.cast_shape(shape, origin, travel, &Filter::new()).expect("a sound cast").map(|hit| hit.share)
    }

    fn step(&mut self) {
        self.world.step(STEP).expect("a sound step");
    }

    fn save_and_load(&mut self) -> Option<usize> {
        let assets = self.assets.get_or_insert_with(|| {
            let (mut assets, shape) = (Assets::new(), |body| self.world.shape(body).expect("a live body"));
            for &body in &self.bodies {
                assets.insert(&body.index().to_string(), shape(body)).expect("a new name");
            }
            assets
        });
        self.world.save_with(assets, &mut self.saved).ok()?;
        self.world = RigidWorld::load_with(&self.saved, assets).ok()?;
        Some(self.saved.len())
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    fn awake_count(&self) -> usize {
        self.world.stats().awake_bodies
    }

    fn transform(&self, body: usize) -> Transform {
        self.world.transform(self.bodies[body]).expect("a live body")
    }

    fn velocity(&self, body: usize) -> Vec3 {
        self.world.velocity(self.bodies[body]).expect("a live body").linear
    }
}
