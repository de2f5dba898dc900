//! The `JellyWorld` of src/jelly.ts.

use crate::assets::{Asset, Built};
use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Type, Value};
use crate::meshes::Vertices;
use crate::simulations::keep;
use crate::values::{Place, Poses};
use crate::world::ray;
use kke::core::{AnyBody, BallId, Blast, JellyId, PhysicsWorld, Plane, RayHit, Stored, Transform, Vec3};
use kke::jiggle::{Ball, Jelly, JellyDef, JellyMesh, JellySettings, JellyWorld};
use std::cell::RefCell;

impl Read for JellyDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut def = Self::new(fields.required::<Vec3>("size")?);
        def.transform = fields.transform()?;
        options!(fields => def: cells, mass, stiffness, damping, pinned, groups);
        fields.finish(def)
    }
}

impl Read for Ball {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let ball =
            Self::new(fields.required::<Vec3>("position")?, fields.required("radius")?, fields.required("mass")?)?;
        let ball = ball.with_velocity(fields.optional("velocity")?.unwrap_or(Vec3::ZERO))?;
        fields.finish(ball)
    }
}

/// A plane, or `false` for none.
fn ground(value: Value) -> Result<Option<Plane>> {
    if value.kind() == Type::BOOLEAN && !value.read::<bool>()? {
        return Ok(None);
    }
    let mut fields = Fields::of(value)?;
    let (point, normal): (Vec3, Vec3) = (fields.required("point")?, fields.required("normal")?);
    let normal = normal.try_normalize().ok_or_else(|| Error::new(Code::Value, &"it has no length").within("normal"))?;
    fields.finish(Some(Plane::through(point, normal)))
}

fn settings_over(mut settings: JellySettings, value: Value) -> Result<JellySettings> {
    let mut fields = Fields::of(value)?;
    options!(fields => settings: gravity, friction, bounce, iterations, sleep);
    fields.with("ground", |value| ground(value).map(|ground| settings.ground = ground))?;
    fields.finish(settings)
}

/// Each use overwrites its vertices, so no state is lost when it is dropped and built again.
impl Asset for RefCell<JellyMesh> {
    const TYPE: &str = "JellyMesh";

    fn build(source: Value) -> Result<Self> {
        let mut fields = Fields::of(source)?;
        let jelly = Jelly::new(&fields.required("jelly")?)?;
        Ok(Self::new(match fields.optional("mesh")? {
            Some(Vertices { positions, normals }) if normals.is_empty() => JellyMesh::new(&jelly, positions)?,
            Some(Vertices { positions, normals }) => JellyMesh::with_normals(&jelly, positions, normals)?,
            None => JellyMesh::rounded(&jelly, fields.required("radius")?, fields.required("splits")?)?,
        }))
    }
}

struct Hit(RayHit);

writes! {
    Ball: |ball| object!(position: ball.position(), velocity: ball.velocity(), radius: ball.radius(), mass: ball.mass()),
    Hit: |hit| object!(
        ..hit.0 => distance, point, normal;
        jelly: matches!(hit.0.body, AnyBody::Jelly(_)).then_some(hit.0.body),
        ball: matches!(hit.0.body, AnyBody::Ball(_)).then_some(hit.0.body),
    ),
}

simulation!(JellyWorld: jellies_snapshot, jellies_restore, jellies_forget, jellies_save, jellies_load, jellies_state_hash);

calls!(
    fn jellies_new(settings: Value) {
        let settings = settings_over(JellySettings::new(), settings).map_err(|error| error.within("settings"))?;
        keep(JellyWorld::new(settings)?)
    }

    fn jellies_configure(world: &mut JellyWorld, settings: Value) {
        world.set_settings(settings_over(*world.settings(), settings).map_err(|error| error.within("settings"))?)?
    }

    fn jellies_step(world: &mut JellyWorld, dt: f32) {
        world.step(dt)?
    }

    fn jellies_is_asleep(world: &mut JellyWorld) {
        world.is_asleep()
    }

    fn jellies_raycast(world: &mut JellyWorld, origin: Vec3, direction: Vec3) {
        world.raycast(&ray(origin, direction)?).map(Hit)
    }

    fn jellies_blast(world: &mut JellyWorld, blast: Blast) {
        world.blast(&blast)?
    }

    fn add_jelly(world: &mut JellyWorld, def: JellyDef) {
        world.add_jelly(&def)?
    }

    fn remove_jelly(world: &mut JellyWorld, jelly: JellyId) {
        world.remove_jelly(jelly)?;
    }

    fn jelly_mesh_indices(mesh: Built<RefCell<JellyMesh>>) {
        Flat(mesh.borrow().triangles().to_vec())
    }

    fn deform_jelly(world: &mut JellyWorld, jelly: JellyId, mesh: Built<RefCell<JellyMesh>>) {
        let mut mesh = mesh.borrow_mut();
        mesh.update(world.jelly(jelly)?, world.alpha())?;
        Vertices { positions: mesh.positions().to_vec(), normals: mesh.normals().to_vec() }
    }

    fn jelly_bounds(world: &mut JellyWorld, jelly: JellyId) {
        world.jelly(jelly)?.bounds()
    }

    fn poke(world: &mut JellyWorld, jelly: JellyId, point: Vec3, velocity: Vec3, radius: f32) {
        world.jelly_mut(jelly)?.poke(point, velocity, radius)?
    }

    fn squish(world: &mut JellyWorld, jelly: JellyId, share: f32) {
        world.jelly_mut(jelly)?.squish(share)?
    }

    fn set_base(world: &mut JellyWorld, jelly: JellyId, transform: Place) {
        let jelly = world.jelly_mut(jelly)?;
        jelly.set_base(transform.or(jelly.def().transform))?
    }

    fn set_pinned(world: &mut JellyWorld, jelly: JellyId, pinned: bool) {
        world.jelly_mut(jelly)?.set_pinned(pinned)
    }

    fn add_ball(world: &mut JellyWorld, ball: Ball) {
        world.add_ball(ball)
    }

    fn set_ball(world: &mut JellyWorld, id: BallId, ball: Ball) {
        world.set_ball(id, ball)?
    }

    fn remove_ball(world: &mut JellyWorld, ball: BallId) {
        world.remove_ball(ball)?;
    }

    fn ball(world: &mut JellyWorld, ball: BallId) {
        world.ball(ball)?
    }

    fn ball_poses(world: &mut JellyWorld) {
        Poses::from_iter(world.balls().map(|(id, ball)| (id, Transform::at(ball.position_at(world.alpha())))))
    }
);
