//! Every `unsafe` block here passes Box3D only ids that it handed out for a world that is still alive, and pointers
//! to values that outlive the call. It copies what it keeps.

use super::box3d_mover::Mover;
use super::{Engine, Joint, Setup, Turning};
use crate::harness::STEP;
use boxddd_sys::ffi::*;
use kke_core::{BodyDef, Motion, Quat, Shape, Surface, Transform, Vec3};
use std::ffi::{c_int, c_void};

const SUBSTEPS: i32 = 4;

struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    movers: Vec<Mover>,
    /// The only thing that it does not copy.
    meshes: Vec<*mut b3MeshData>,
}

pub fn boxed(setup: Setup) -> Box<dyn Engine> {
    let world = unsafe {
        let (gravity, threads) = (vector(setup.gravity), setup.threads as u32);
        b3CreateWorld(&b3WorldDef { gravity, enableSleep: setup.sleep, workerCount: threads, ..b3DefaultWorldDef() })
    };
    Box::new(Box3d { world, bodies: Vec::new(), movers: Vec::new(), meshes: Vec::new() })
}

impl Drop for Box3d {
    fn drop(&mut self) {
        unsafe { b3DestroyWorld(self.world) }
        self.meshes.iter().for_each(|&mesh| unsafe { b3DestroyMesh(mesh) });
    }
}

pub fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

pub fn from_vector(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3::new(x, y, z)
}

fn transform(Transform { position, rotation }: Transform) -> b3Transform {
    b3Transform { p: vector(position), q: b3Quat { v: vector(rotation.xyz()), s: rotation.w } }
}

fn add_shape(body: b3BodyId, def: &b3ShapeDef, shape: &Shape, place: Transform) {
    let at = |local: Vec3| vector(place.point(local));
    match *shape {
        Shape::Sphere { radius } => unsafe {
            b3CreateSphereShape(body, def, &b3Sphere { center: at(Vec3::ZERO), radius });
        },
        Shape::Capsule { half_height, radius } => unsafe {
            let capsule =
                b3Capsule { center1: at(Vec3::NEG_Y * half_height), center2: at(Vec3::Y * half_height), radius };
            b3CreateCapsuleShape(body, def, &capsule);
        },
        Shape::Cuboid { half_extents: half } => unsafe {
            let cuboid = b3MakeTransformedBoxHull(half.x, half.y, half.z, transform(place));
            b3CreateHullShape(body, def, (&raw const cuboid).cast());
        },
        Shape::Hull(ref hull) => unsafe {
            let points: Vec<_> = hull.vertices().iter().map(|&vertex| at(vertex)).collect();
            let hull = b3CreateHull(points.as_ptr(), points.len() as i32, points.len().min(64) as i32);
            assert!(!hull.is_null(), "Box3D refused a hull");
            b3CreateHullShape(body, def, hull);
            b3DestroyHull(hull);
        },
        Shape::Compound(ref compound) => {
            compound.parts().iter().for_each(|(place, part)| add_shape(body, def, part, *place))
        }
        _ => panic!("no scene gives the peers {shape:?}"),
    }
}

fn create_mesh(surface: &Surface) -> *mut b3MeshData {
    let mut vertices = Vec::from_iter(surface.triangles().flatten().map(vector));
    let mut indices = Vec::from_iter(0..vertices.len() as i32);
    let def = b3MeshDef {
        vertices: vertices.as_mut_ptr(),
        indices: indices.as_mut_ptr(),
        materialIndices: std::ptr::null_mut(),
        weldTolerance: 1e-4,
        vertexCount: vertices.len() as i32,
        triangleCount: vertices.len() as i32 / 3,
        weldVertices: true,
        useMedianSplit: false,
        identifyEdges: true,
    };
    let mesh = unsafe { b3CreateMesh(&def, std::ptr::null_mut(), 0) };
    assert!(!mesh.is_null(), "Box3D refused a mesh");
    mesh
}

/// `first` is the `Option` that [`Engine::cast_shape`] passes.
unsafe extern "C" fn keep_first(
    _: b3ShapeId,
    _: b3Vec3,
    _: b3Vec3,
    share: f32,
    _: u64,
    _: c_int,
    _: c_int,
    first: *mut c_void,
) -> f32 {
    unsafe { *first.cast::<Option<f32>>() = Some(share) };
    share
}

impl Engine for Box3d {
    fn add_body(&mut self, def: &BodyDef) -> usize {
        let (mut body, mut shape) = unsafe { (b3DefaultBodyDef(), b3DefaultShapeDef()) };
        body.type_ = match def.motion {
            Motion::Dynamic => b3BodyType_b3_dynamicBody,
            Motion::Kinematic => b3BodyType_b3_kinematicBody,
            _ => b3BodyType_b3_staticBody,
        };
        body.isAwake = !def.asleep;
        (shape.filter.categoryBits, shape.filter.maskBits) = (def.groups.member.into(), def.groups.accepts.into());
        b3Transform { p: body.position, q: body.rotation } = transform(def.transform);
        (body.linearVelocity, body.angularVelocity) = (vector(def.velocity.linear), vector(def.velocity.angular));
        (shape.baseMaterial.friction, shape.baseMaterial.restitution) =
            (def.material.friction, def.material.restitution);
        shape.density = def.material.density;
        let body = unsafe { b3CreateBody(self.world, &body) };
        if let Shape::Surface(surface) = &def.shape {
            let mesh = create_mesh(surface);
            unsafe { b3CreateMeshShape(body, &shape, mesh, vector(Vec3::ONE)) };
            self.meshes.push(mesh);
        } else {
            add_shape(body, &shape, &def.shape, Transform::IDENTITY);
        }
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    fn add_joint(&mut self, joint: &Joint) {
        // Box3D's joints turn about Z.
        let frames = joint
            .frames
            .map(|frame| transform(frame * Transform::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::Z, Vec3::X))));
        let attach = |base: &mut b3JointDef| {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA, base.localFrameB] = frames;
        };
        if let Turning::Hinge(range) = joint.turning {
            let mut def = unsafe { b3DefaultRevoluteJointDef() };
            attach(&mut def.base);
            (def.enableLimit, [def.lowerAngle, def.upperAngle]) = (true, range);
            unsafe { b3CreateRevoluteJoint(self.world, &def) };
            return;
        }
        let mut def = unsafe { b3DefaultSphericalJointDef() };
        attach(&mut def.base);
        if let Turning::Cone { twist, swing } = joint.turning {
            (def.enableConeLimit, def.coneAngle, def.enableTwistLimit) = (true, swing, true);
            [def.lowerTwistAngle, def.upperTwistAngle] = twist;
        }
        unsafe { b3CreateSphericalJoint(self.world, &def) };
    }

    fn add_character(&mut self, feet: Vec3) {
        self.movers.push(Mover::new(feet));
    }

    fn move_character(&mut self, character: usize, velocity: Vec3) -> Vec3 {
        self.movers[character].step(self.world, velocity)
    }

    fn cast_ray(&self, origin: Vec3, travel: Vec3) -> Option<f32> {
        let ray = unsafe { b3World_CastRayClosest(self.world, vector(origin), vector(travel), b3DefaultQueryFilter()) };
        ray.hit.then_some(ray.fraction)
    }

    fn cast_shape(&self, shape: &Shape, origin: Vec3, travel: Vec3) -> Option<f32> {
        let (half, count, radius) = match *shape {
            Shape::Sphere { radius } => (Vec3::ZERO, 1, radius),
            Shape::Capsule { half_height, radius } => (Vec3::Y * half_height, 2, radius),
            Shape::Cuboid { half_extents } => (half_extents, 8, 0.0),
            _ => panic!("no scene casts {shape:?}"),
        };
        let side = |corner: usize, bit: usize| if corner & bit == 0 { -1.0 } else { 1.0 };
        let corners: [_; 8] = std::array::from_fn(|at| vector(half * Vec3::new(side(at, 2), side(at, 1), side(at, 4))));
        let (proxy, mut first) = (b3ShapeProxy { points: corners.as_ptr(), count, radius }, None::<f32>);
        unsafe {
            let (filter, first) = (b3DefaultQueryFilter(), (&raw mut first).cast());
            b3World_CastShape(self.world, vector(origin), &proxy, vector(travel), filter, Some(keep_first), first);
        }
        first
    }

    fn step(&mut self) {
        unsafe { b3World_Step(self.world, STEP, SUBSTEPS) }
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    fn awake_count(&self) -> usize {
        unsafe { b3World_GetAwakeBodyCount(self.world) as usize }
    }

    fn transform(&self, body: usize) -> Transform {
        let (position, rotation) =
            unsafe { (b3Body_GetPosition(self.bodies[body]), b3Body_GetRotation(self.bodies[body])) };
        Transform::new(from_vector(position), Quat::from_vec4(from_vector(rotation.v).extend(rotation.s)))
    }

    fn velocity(&self, body: usize) -> Vec3 {
        from_vector(unsafe { b3Body_GetLinearVelocity(self.bodies[body]) })
    }

    fn foreign_bytes(&self) -> usize {
        unsafe { b3GetByteCount() as usize }
    }
}
