use super::{Engine, Joint, Setup, Turning};
use crate::harness::STEP;
use kke_core::{BodyDef, Motion, Shape, Transform, Vec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{
    Ball, Capsule, ColliderBuilder, Cuboid, GenericJointBuilder, Group, InteractionGroups, InteractionTestMode,
    JointAxesMask, JointAxis, PhysicsWorld, Pose, Ray, RigidBodyBuilder, RigidBodyHandle, SharedShape, TriMeshFlags,
};

struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    /// The middle of each, and how fast it falls.
    characters: Vec<(Vec3, f32)>,
    sleep: bool,
    saved: Vec<u8>,
}

pub fn boxed(setup: Setup) -> Box<dyn Engine> {
    let mut world = PhysicsWorld::new();
    (world.gravity, world.integration_parameters.dt) = (setup.gravity, STEP);
    Box::new(Rapier { world, bodies: Vec::new(), characters: Vec::new(), sleep: setup.sleep, saved: Vec::new() })
}

fn pose(transform: &Transform) -> Pose {
    Pose::from_parts(transform.position, transform.rotation)
}

fn shape(source: &Shape) -> SharedShape {
    match *source {
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule { half_height, radius } => SharedShape::capsule_y(half_height, radius),
        Shape::Cuboid { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
        Shape::Hull(ref hull) => SharedShape::convex_hull(hull.vertices()).expect("a hull with a volume"),
        Shape::Compound(ref compound) => {
            SharedShape::compound(compound.parts().iter().map(|(place, part)| (pose(place), shape(part))).collect())
        }
        Shape::Surface(ref surface) => {
            let triangles = (0..surface.triangles().len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
            let corners = surface.triangles().flatten().collect();
            SharedShape::trimesh_with_flags(corners, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).expect("a sound mesh")
        }
        _ => panic!("no scene gives the peers {source:?}"),
    }
}

impl Engine for Rapier {
    fn add_body(&mut self, def: &BodyDef) -> usize {
        let body = match def.motion {
            Motion::Dynamic => RigidBodyBuilder::dynamic(),
            Motion::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            _ => RigidBodyBuilder::fixed(),
        };
        let body = body
            .pose(pose(&def.transform))
            .linvel(def.velocity.linear)
            .angvel(def.velocity.angular)
            .can_sleep(self.sleep)
            .sleeping(def.asleep);
        let [member, accepts] = [def.groups.member, def.groups.accepts].map(Group::from_bits_retain);
        let groups = InteractionGroups::new(member, accepts, InteractionTestMode::And);
        let collider = ColliderBuilder::new(shape(&def.shape)).density(def.material.density).collision_groups(groups);
        let collider = collider.friction(def.material.friction).restitution(def.material.restitution);
        self.bodies.push(self.world.insert(body, collider).0);
        self.bodies.len() - 1
    }

    fn add_joint(&mut self, joint: &Joint) {
        let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
        let free = match joint.turning {
            Turning::Free => ball,
            Turning::Hinge(range) => {
                GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES).limits(JointAxis::AngX, range)
            }
            Turning::Cone { twist, swing } => ball
                .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
                .limits(JointAxis::AngY, [0.0, swing])
                .limits(JointAxis::AngX, twist),
        };
        let placed = free.local_frame1(pose(&joint.frames[0])).local_frame2(pose(&joint.frames[1]));
        let [first, second] = joint.bodies.map(|body| self.bodies[body]);
        self.world.insert_impulse_joint(first, second, placed.contacts_enabled(false));
    }

    fn add_character(&mut self, feet: Vec3) {
        self.characters.push((feet + Vec3::Y * 0.9, 0.0));
    }

    fn move_character(&mut self, character: usize, velocity: Vec3) -> Vec3 {
        let (step, slope) = (CharacterLength::Absolute(0.35), 50_f32.to_radians());
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.01),
            autostep: Some(CharacterAutostep {
                max_height: step,
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: true,
            }),
            max_slope_climb_angle: slope,
            min_slope_slide_angle: slope,
            snap_to_ground: Some(step),
            ..Default::default()
        };
        let (middle, fall) = &mut self.characters[character];
        *fall += self.world.gravity.y * STEP;
        let (queries, travel) = (self.world.query_pipeline(), velocity.with_y(*fall) * STEP);
        let moved = controller.move_shape(
            STEP,
            &queries,
            &Capsule::new_y(0.6, 0.29),
            &Pose::from_translation(*middle),
            travel,
            drop,
        );
        (*middle, *fall) = (*middle + moved.translation, if moved.grounded { 0.0 } else { *fall });
        *middle - Vec3::Y * 0.9
    }

    fn cast_ray(&self, origin: Vec3, travel: Vec3) -> Option<f32> {
        let hit = self.world.query_pipeline().cast_ray_and_get_normal(&Ray::new(origin, travel), 1.0, true);
        hit.map(|(_, hit)| hit.time_of_impact)
    }

    fn cast_shape(&self, shape: &Shape, origin: Vec3, travel: Vec3) -> Option<f32> {
        let shape: &dyn rapier3d::prelude::Shape = match *shape {
            Shape::Sphere { radius } => &Ball::new(radius),
            Shape::Capsule { half_height, radius } => &Capsule::new_y(half_height, radius),
            Shape::Cuboid { half_extents } => &Cuboid::new(half_extents),
            _ => panic!("no scene casts {shape:?}"),
        };
        let (start, options) = (Pose::from_translation(origin), ShapeCastOptions::with_max_time_of_impact(1.0));
        self.world.query_pipeline().cast_shape(&start, travel, shape, options).map(|(_, hit)| hit.time_of_impact)
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn save_and_load(&mut self) -> Option<usize> {
        self.saved.clear();
        bincode::serialize_into(&mut self.saved, &self.world).ok()?;
        self.world = bincode::deserialize(&self.saved).ok()?;
        Some(self.saved.len())
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    fn awake_count(&self) -> usize {
        self.world
            .bodies
            .iter()
            .filter(|(_, body)| body.is_dynamic() && body.is_enabled() && !body.is_sleeping())
            .count()
    }

    fn transform(&self, body: usize) -> Transform {
        let body = &self.world.bodies[self.bodies[body]];
        Transform::new(body.translation(), *body.rotation())
    }

    fn velocity(&self, body: usize) -> Vec3 {
        self.world.bodies[self.bodies[body]].linvel()
    }
}
