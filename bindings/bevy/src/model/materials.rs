//! A model's materials: what they tell a bake, and how they draw its pieces.

use super::{Model, ModelPart, Models, read};
use crate::drawing::{Layout, Look};
use bevy::asset::UntypedAssetId;
use bevy::ecs::system::SystemParam;
use bevy::gltf::{GltfMaterialName, GltfMeshName};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use kke::core::TriMesh;
use kke::fracture::{Slot, Texture};

/// The most pixels along each side of a texture that a bake is shown. It only picks the colours of cracks from them.
const THUMBNAIL: u32 = 256;

/// A model's material slots. Parts that are drawn alike share one.
#[derive(Clone, Default)]
pub(crate) struct Palette {
    pub slot_of_part: Vec<u32>,
    pub looks: Vec<Look>,
    /// What a bake is told of each, but for its texture.
    pub slots: Vec<Slot>,
    pub textures: Vec<Option<(AssetId<Image>, Affine2)>>,
}

impl Palette {
    /// A model's parts as one mesh.
    pub fn merge(&self, meshes: Vec<TriMesh>) -> kke::core::Result<TriMesh> {
        read::merged(meshes, &self.slot_of_part)
    }
}

#[derive(SystemParam)]
pub(crate) struct Materials<'w, 's> {
    materials: Option<Res<'w, Assets<StandardMaterial>>>,
    images: Option<Res<'w, Assets<Image>>>,
    handles: Query<'w, 's, &'static MeshMaterial3d<StandardMaterial>>,
    material_names: Query<'w, 's, &'static GltfMaterialName>,
    names: Query<'w, 's, (&'static Name, Has<GltfMeshName>)>,
}

impl Materials<'_, '_> {
    pub fn handle(&self, entity: Entity) -> Option<Handle<StandardMaterial>> {
        self.handles.get(entity).ok().map(|handle| handle.0.clone())
    }

    pub fn get(&self, handle: Option<&Handle<StandardMaterial>>) -> Option<&StandardMaterial> {
        self.materials.as_ref()?.get(handle?)
    }

    /// `None` while a material or its texture is loading. One that has failed to load is done without.
    pub fn palette(&self, model: &Model, models: &Models) -> Option<Palette> {
        let is_loading = |id: UntypedAssetId| models.server.as_ref().is_some_and(|it| it.load_state(id).is_loading());
        let mut order = Vec::from_iter(model.parts.iter().enumerate());
        order.sort_by_key(|(_, part)| self.gltf_index(part.entity));

        let mut palette = Palette { slot_of_part: vec![0; order.len()], ..default() };
        for (index, part) in order {
            let look = self.look(part, models);
            let material = self.get(look.material.as_ref());
            let texture = material.and_then(|it| Some((it.base_color_texture.as_ref()?.id(), it.uv_transform)));
            if look.material.as_ref().is_some_and(|it| is_loading(it.into()))
                || texture.is_some_and(|it| is_loading(it.0.into()))
            {
                return None;
            }
            // Materials of other types cannot be told apart from here.
            let is_alike =
                |it: &Look| look.material.is_some() && (&it.material, it.layout) == (&look.material, look.layout);
            palette.slot_of_part[index] = palette.looks.iter().position(is_alike).unwrap_or_else(|| {
                let name = self.material_names.get(part.entity).map_or("", |name| name);
                palette.slots.push(material.map_or_else(Slot::new, describe).with_name(name));
                palette.textures.push(texture);
                palette.looks.push(look);
                palette.looks.len() - 1
            }) as u32;
        }
        Some(palette)
    }

    /// The palette's slots with their textures. One whose texture cannot be read has no known colour.
    pub fn textured_slots(&self, palette: &Palette) -> Vec<Slot> {
        let mut slots = palette.slots.clone();
        for (slot, (image, uv_transform)) in
            slots.iter_mut().zip(&palette.textures).filter_map(|(a, b)| Some((a, (*b)?)))
        {
            slot.texture = self.images.as_ref().and_then(|images| thumbnail(images.get(image)?, uv_transform));
            slot.color = slot.color.filter(|_| slot.texture.is_some());
        }
        slots
    }

    /// The name of the node that a part belongs to. The glTF loader puts each of a node's meshes in a child.
    pub fn node_name(&self, part: Entity, root: Entity, models: &Models) -> Option<&str> {
        let mut below_root = models.hierarchy.lineage(part).take_while(|&entity| entity != root).take(2);
        below_root
            .find_map(|entity| self.names.get(entity).ok().filter(|(_, is_mesh)| !is_mesh))
            .map(|it| it.0.as_str())
    }

    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.names.get(entity).ok().map(|(name, _)| name.as_str())
    }

    fn look(&self, part: &ModelPart, models: &Models) -> Look {
        let material = self.handle(part.entity);
        let layout = models.meshes.as_ref().and_then(|it| it.get(part.mesh)).map(read::layout).unwrap_or_default();
        // The glTF loader gives a mirrored node a material that culls the other side.
        let is_flipped = self.get(material.as_ref()).is_some_and(|material| material.cull_mode == Some(Face::Front));
        Look { source: Some(part.entity), material, layout: Layout { is_flipped, ..layout } }
    }

    /// A material's number in its glTF file. In that order, slots are numbered as in a prop that kke-model read.
    fn gltf_index(&self, entity: Entity) -> u32 {
        let label = self.handles.get(entity).ok().and_then(|handle| handle.0.path()?.label()?.strip_prefix("Material"));
        label.and_then(|label| label.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).unwrap_or(u32::MAX)
    }
}

fn describe(material: &StandardMaterial) -> Slot {
    let is_blended =
        !matches!(material.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_) | AlphaMode::AlphaToCoverage);
    let alpha = if is_blended { material.base_color.alpha() } else { 1.0 };
    // With a map, the factor is left at 1 whatever the thing is made of.
    let metalness = if material.metallic_roughness_texture.is_some() { 0.0 } else { material.metallic };
    Slot::new()
        .with_color(material.base_color.to_linear().to_f32_array())
        .with_opacity(alpha * (1.0 - material.specular_transmission))
        .with_metalness(metalness)
}

/// `None` for an image that is compressed, or is only on the GPU.
fn thumbnail(image: &Image, uv_transform: Affine2) -> Option<Texture> {
    let size = image.size().min(UVec2::splat(THUMBNAIL));
    let mut pixels = Vec::with_capacity(4 * size.element_product() as usize);
    for pixel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))) {
        let uv = uv_transform.transform_point2((pixel.as_vec2() + 0.5) / size.as_vec2()).fract_gl();
        let at = (uv * image.size_f32()).as_uvec2().min(image.size() - 1);
        pixels.extend(image.get_color_at(at.x, at.y).ok()?.to_srgba().to_u8_array());
    }
    Texture::new(size.x, size.y, pixels).ok()
}
