//! Drawing pieces, in place of the models that they came from.

mod meshes;

pub(crate) use meshes::Layout;

use crate::convert::ToBevy;
use crate::{Breakable, PhysicsSystems, Pieces};
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use kke::core::TriMesh;
use meshes::{SharedMeshes, SlotMeshes};
use std::sync::Arc;

/// How one material slot is drawn.
#[derive(Clone, Default)]
pub(crate) struct Look {
    /// The model's entity that has this slot's material.
    pub source: Option<Entity>,
    pub material: Option<Handle<StandardMaterial>>,
    pub layout: Layout,
}

impl Look {
    /// Shows the colours of the vertices, which on a crack are those of the surface nearby.
    pub const PLAIN: Self = Self { source: None, material: None, layout: Layout::COLORS };
}

/// What a piece looks like. Changing it makes the piece's children anew.
#[derive(Component, Clone)]
pub(crate) struct Skin {
    pub mesh: Arc<TriMesh>,
    /// By slot.
    pub looks: Arc<[Look]>,
    /// The point of the mesh at which the piece's entity is.
    pub origin: kke::core::Vec3,
}

/// Where the vertices of a piece's [`Skin`] are now, if it is bent.
#[derive(Component, Clone, Default)]
pub(crate) struct Bent {
    pub positions: Vec<kke::core::Vec3>,
    pub normals: Vec<kke::core::Vec3>,
}

/// What was made of a piece's [`Skin`].
#[derive(Component)]
struct Drawn {
    meshes: Arc<SlotMeshes>,
    surfaces: Vec<Entity>,
}

/// Marks a child that draws one slot of a piece.
#[derive(Component)]
pub(crate) struct PieceSurface;

#[derive(Component)]
#[relationship(relationship_target = Copies)]
struct CopyOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = CopyOf)]
struct Copies(Vec<Entity>);

/// Marks a mesh of a model whose pieces are drawn in its place, and keeps the layers that it was on.
///
/// It is taken off all layers. `Visibility` would also hide its children, and it is the game's to set.
#[derive(Component)]
pub(crate) struct Concealed(Option<RenderLayers>);

pub(crate) fn set_concealed(entity: Entity, is_concealed: bool, commands: &mut Commands) {
    commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| {
        if is_concealed && !entity.contains::<Concealed>() {
            let layers = entity.get::<RenderLayers>().cloned();
            entity.insert((Concealed(layers), RenderLayers::none()));
        } else if !is_concealed && let Some(Concealed(layers)) = entity.take() {
            // The default is written out, since the renderer notices a change more surely than a removal.
            entity.insert(layers.unwrap_or_default());
        }
    });
}

/// Gives pieces more of their model's components.
pub trait CopyToPieces {
    /// Copies `C` from each mesh of a model to the parts of pieces that draw the same material, and again whenever it
    /// changes. Materials are copied without it, but one whose type is your own only once.
    fn copy_to_pieces<C: Component + Clone>(&mut self) -> &mut Self;
}

impl CopyToPieces for App {
    fn copy_to_pieces<C: Component + Clone>(&mut self) -> &mut Self {
        self.add_systems(PostUpdate, copy::<C>.after(draw).in_set(PhysicsSystems::Draw))
    }
}

fn copy<C: Component + Clone>(
    new: Query<(Entity, &CopyOf), Added<CopyOf>>,
    sources: Query<&C>,
    changed: Query<(&C, &Copies), Changed<C>>,
    mut commands: Commands,
) {
    let of_new = new.iter().filter_map(|(surface, source)| Some((surface, sources.get(source.0).ok()?)));
    let of_changed = changed.iter().flat_map(|(component, copies)| copies.iter().map(move |copy| (copy, component)));
    for (surface, component) in of_new.chain(of_changed) {
        commands.entity(surface).try_insert(component.clone());
    }
}

/// Copies a material whose type is the game's own. Bevy registers each for reflection.
fn copy_any_material(source: Entity, surface: EntityWorldMut) {
    let (surface, world) = (surface.id(), surface.into_world_mut());
    let Ok(components) = world.inspect_entity(source) else { return };
    let types = world.resource::<AppTypeRegistry>().read();
    let is_material =
        |id| types.get(id).is_some_and(|it| it.type_info().type_path_table().ident() == Some("MeshMaterial3d"));
    let materials = Vec::from_iter(components.filter(|it| it.type_id().is_some_and(is_material)).map(|it| it.id()));
    drop(types);
    world.entity_mut(source).clone_with_opt_in(surface, |cloner| _ = cloner.allow_by_ids(materials));
}

/// The material of [`Look::PLAIN`].
#[derive(Resource)]
struct PlainMaterial(Handle<StandardMaterial>);

pub(crate) fn plugin(app: &mut App) {
    let can_draw = resource_exists::<Assets<Mesh>>;
    let prepare = prepare
        .run_if(resource_exists::<Assets<StandardMaterial>>)
        .run_if(not(resource_exists::<PlainMaterial>).and_then(any_with_component::<Breakable>));
    app.init_resource::<SharedMeshes>()
        .add_systems(
            PostUpdate,
            (prepare, draw, bend, hide_with_owner).chain().distributive_run_if(can_draw).in_set(PhysicsSystems::Draw),
        )
        .copy_to_pieces::<MeshMaterial3d<StandardMaterial>>()
        .copy_to_pieces::<NotShadowCaster>()
        .copy_to_pieces::<NotShadowReceiver>();
}

fn prepare(
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
    renderer: Option<Res<RenderDevice>>,
    mut commands: Commands,
) {
    let material = materials.add(StandardMaterial { perceptual_roughness: 0.9, reflectance: 0.2, ..default() });
    commands.insert_resource(PlainMaterial(material.clone()));
    // Bevy draws nothing with a shader until it has compiled it, which would leave the first cracks see-through for a
    // moment. A triangle of no size has that done at the start.
    if renderer.is_some() {
        let speck = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[0.0; 3]; 3])
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; 3])
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[1.0; 4]; 3]);
        let name = Name::new("kke shader warm-up");
        commands.spawn((name, Mesh3d(meshes.add(speck)), MeshMaterial3d(material), NoFrustumCulling));
    }
}

fn draw(
    pieces: Query<(Entity, &Skin, Option<&Drawn>, Has<Bent>), Or<(Changed<Skin>, Added<Bent>)>>,
    sources: Query<&Concealed>,
    (mut shared, mut assets, plain): (ResMut<SharedMeshes>, ResMut<Assets<Mesh>>, Option<Res<PlainMaterial>>),
    mut commands: Commands,
) {
    for (piece, skin, drawn, is_bent) in &pieces {
        drawn.iter().flat_map(|drawn| &drawn.surfaces).for_each(|&surface| commands.entity(surface).try_despawn());
        let meshes = if is_bent { Arc::new(SlotMeshes::new(skin, &mut assets)) } else { shared.get(skin, &mut assets) };
        let surfaces = meshes.slots.iter().map(|slot| {
            let look = skin.looks.get(slot.slot).cloned().unwrap_or(Look::PLAIN);
            let place = Transform::from_translation(-skin.origin.to_bevy());
            let mut surface = commands.spawn((PieceSurface, ChildOf(piece), place, Mesh3d(slot.handle.clone())));
            let plain = plain.as_ref().filter(|_| look.source.is_none()).map(|plain| plain.0.clone());
            let source = look.source.filter(|&source| sources.contains(source));
            match (look.material.or(plain), source) {
                (Some(material), _) => _ = surface.insert(MeshMaterial3d(material)),
                (None, Some(source)) => {
                    _ = surface.queue(move |surface: EntityWorldMut| copy_any_material(source, surface))
                }
                (None, None) => {}
            }
            if let Some(source) = source {
                surface.insert(CopyOf(source));
            }
            let layers = look.source.or(skin.looks.first().and_then(|look| look.source));
            if let Some(Concealed(Some(layers))) = layers.and_then(|source| sources.get(source).ok()) {
                surface.insert(layers.clone());
            }
            surface.id()
        });
        let surfaces = surfaces.collect();
        commands.entity(piece).try_insert(Drawn { meshes, surfaces });
    }
}

fn bend(pieces: Query<(&Drawn, &Bent), Or<(Changed<Bent>, Changed<Drawn>)>>, mut assets: ResMut<Assets<Mesh>>) {
    pieces.iter().for_each(|(drawn, bent)| drawn.meshes.bend(bent, &mut assets));
}

/// Pieces have no parent to take their visibility from.
fn hide_with_owner(
    owners: Query<
        (Ref<InheritedVisibility>, Ref<Visibility>, &Pieces),
        Or<(Changed<InheritedVisibility>, Changed<Pieces>)>,
    >,
    mut pieces: Query<&mut Visibility, (With<Skin>, Without<Pieces>)>,
) {
    // Until it has been propagated once, a new entity counts as hidden.
    for (inherited, _, of_owner) in owners.iter().filter(|(_, visibility, _)| !visibility.is_added()) {
        if inherited.is_changed() || !inherited.get() {
            let mut of_owner = pieces.iter_many_mut(of_owner.iter());
            while let Some(mut visibility) = of_owner.fetch_next() {
                visibility.set_if_neq(if inherited.get() { Visibility::Inherited } else { Visibility::Hidden });
            }
        }
    }
}
