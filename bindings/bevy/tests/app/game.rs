//! An app that takes one step in each update, and keeps the messages that the plugin sent.

use bevy::app::PluginsState;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::component::Mutable;
use bevy::ecs::query::QueryFilter;
use bevy::log::LogPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_kke::prelude::*;
use std::path::Path;
use std::time::{Duration, Instant};

/// Bevy's default.
pub const STEP: f32 = 1.0 / 64.0;

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

pub fn ball() -> impl Bundle {
    (RigidBody::Dynamic, Collider::sphere(0.5))
}

pub fn cube() -> impl Bundle {
    (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0))
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

impl Game {
    /// With meshes and materials, but no renderer and no ground.
    pub fn empty() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), MeshPlugin, KkePlugin::default()));
        app.init_asset::<StandardMaterial>().init_asset::<Image>();
        Self::of(app)
    }

    pub fn new() -> Self {
        let mut game = Self::empty();
        game.spawn(Collider::half_space(Vec3::Y));
        game
    }

    /// With all of Bevy but the window and the GPU, and ground.
    pub fn with_files(folder: &Path) -> Self {
        let assets = AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() };
        let no_gpu = RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
        let plugins = DefaultPlugins.set(assets).set(no_gpu).disable::<WinitPlugin>().disable::<LogPlugin>();
        let mut app = App::new();
        // It goes first here, as nothing says that it may not.
        app.add_plugins((KkePlugin::default(), plugins));
        let mut game = Self::of(app);
        game.spawn(Collider::half_space(Vec3::Y));
        game
    }

    pub fn of(mut app: App) -> Self {
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        while app.plugins_state() == PluginsState::Adding {
            std::thread::yield_now();
        }
        app.finish();
        app.cleanup();
        let mut game = Self(app);
        game.listen::<Refused>().listen::<Broke>().listen::<PropLost>().listen::<JointBroke>().listen::<Tore>();
        game.listen::<CollisionStart>().listen::<CollisionEnd>().listen::<Impact>().listen::<WheelCameOff>();
        // No time passes in the first update.
        game.update();
        game
    }

    fn listen<M: Message + Clone>(&mut self) -> &mut Self {
        let keep =
            |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(messages.read().cloned());
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
        self
    }

    /// The messages since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().get::<C>(entity).is_some()
    }

    pub fn all<F: QueryFilter>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, F>().iter(self.0.world()).collect()
    }

    /// Where an entity is drawn.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn velocity(&self, entity: Entity) -> Vec3 {
        self.get::<LinearVelocity>(entity).0
    }

    pub fn physics(&self) -> &Physics {
        self.world().resource()
    }

    pub fn physics_mut(&mut self) -> Mut<'_, Physics> {
        self.world_mut().resource_mut()
    }

    pub fn mass(&self, entity: Entity) -> f32 {
        self.physics().world().mass_properties(self.physics().body(entity).unwrap()).unwrap().mass
    }

    pub fn body_count(&self) -> usize {
        self.physics().world().bodies().count()
    }

    pub fn ray(&self, origin: Vec3, direction: Dir3) -> Option<Hit> {
        self.physics().cast_ray(Ray3d::new(origin, direction), f32::INFINITY, &default())
    }

    /// The highest surface at a place on the map.
    pub fn top(&self, x: f32, z: f32) -> Hit {
        self.ray(vec3(x, 50.0, z), Dir3::NEG_Y).unwrap()
    }

    pub fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub fn run(&mut self, seconds: f32) {
        self.steps((seconds / STEP).round() as usize);
    }

    /// Updates until something that other threads do has happened.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.update();
        }
    }

    #[track_caller]
    pub fn load(&mut self) {
        self.update();
        self.until(|game| game.all::<With<Pending>>().is_empty());
    }

    /// The one refusal since the last call, as text.
    #[track_caller]
    pub fn refusal(&mut self, entity: Entity) -> String {
        let refusals = self.heard::<Refused>();
        assert!(refusals.len() == 1 && refusals[0].entity == entity, "{refusals:?}");
        refusals[0].error.to_string()
    }

    pub fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.world_mut().resource_mut()
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.meshes().add(mesh))
    }

    pub fn material(&mut self, material: impl Into<StandardMaterial>) -> MeshMaterial3d<StandardMaterial> {
        MeshMaterial3d(self.world_mut().resource_mut::<Assets<StandardMaterial>>().add(material))
    }

    /// A block of stone that stands on the ground, and has entered the world.
    pub fn block(&mut self, x: f32) -> Entity {
        let look = (self.mesh(Cuboid::from_length(0.8)), self.material(Color::srgb(0.8, 0.1, 0.1)));
        let block = self.spawn((look, Breakable::new(Kind::Stone), at(x, 0.4, 0.0)));
        self.load();
        block
    }

    pub fn shatter(&mut self, prop: Entity) -> Vec<Entity> {
        self.physics_mut().shatter(prop).unwrap();
        self.update();
        self.pieces(prop)
    }

    pub fn pieces(&self, owner: Entity) -> Vec<Entity> {
        self.world().get::<Pieces>(owner).map_or(Vec::new(), |pieces| pieces.to_vec())
    }

    pub fn is_shown(&self, mesh: Entity) -> bool {
        self.world().get::<RenderLayers>(mesh) != Some(&RenderLayers::none())
    }

    /// The entities that draw the pieces of a prop or a deformable.
    pub fn surfaces(&self, owner: Entity) -> Vec<Entity> {
        self.pieces(owner).iter().flat_map(|&piece| self.world().get::<Children>(piece).unwrap().to_vec()).collect()
    }

    pub fn mesh_of(&self, entity: Entity) -> &Mesh {
        self.world().resource::<Assets<Mesh>>().get(self.get::<Mesh3d>(entity)).unwrap()
    }

    /// What some entities draw, in world space.
    pub fn triangles(&self, entities: &[Entity]) -> Vec<[Vec3; 3]> {
        let of = |&entity: &Entity| {
            let place = self.get::<GlobalTransform>(entity);
            self.mesh_of(entity).triangles().unwrap().map(move |it| it.vertices.map(|at| place.transform_point(at)))
        };
        entities.iter().flat_map(of).collect()
    }

    /// The volume inside what some entities draw. It is negative if they face inwards.
    pub fn volume(&self, entities: &[Entity]) -> f32 {
        self.triangles(entities).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
    }

    pub fn bounds(&self, entities: &[Entity]) -> (Vec3, Vec3) {
        let corners = self.triangles(entities).into_iter().flatten();
        corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)))
    }
}

/// No test passes with a refusal that it did not ask about.
impl Drop for Game {
    fn drop(&mut self) {
        let refusals = self.heard::<Refused>();
        assert!(refusals.is_empty() || std::thread::panicking(), "{refusals:?}");
    }
}
