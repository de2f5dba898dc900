//! From an entity's meshes, or from a file, to an asset that is ready to be placed.

use super::{Asset, BakedProp, Breakable};
use crate::changes::{Arrivals, Dirty};
use crate::drawing::{Layout, Look};
use crate::error::Reporter;
use crate::hierarchy::Role;
use crate::model::{Cache, Materials, Model, Models, Palette, Selection};
use crate::{Mass, Physics, PhysicsError, RigidBody};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use kke::fracture::{BakeOptions, Kind, MAX_SURFACES, Node, Slot, bake, guess_kind};
use std::sync::Arc;

/// An interior material's texture repeats every so many metres, unless the options say otherwise.
const CRACK_TEXTURE_SIZE: f32 = 1.0;

/// The components of a prop that cannot change without placing it anew.
#[derive(Clone, PartialEq)]
pub(super) struct Recipe {
    pub breakable: Breakable,
    pub body: Option<RigidBody>,
    mass: Option<f32>,
    scale: (Mat3, Vec3),
}

impl Recipe {
    /// Divides a stretch into one to bake at and a scale for the instance.
    ///
    /// The bake is at the nearest power of two. So instances of about one size share it, while a model in centimetres,
    /// or a cube that is stretched into a wall, still gets chunks and walls of the right size.
    fn split(&self, stretch: Mat3) -> Result<(Mat3, Vec3), PhysicsError> {
        let (scale, options) = (stretch.diagonal(), &self.breakable.options);
        let is_sheared = !stretch.abs_diff_eq(Mat3::from_diagonal(scale), 1e-5 * scale.abs().max_element());
        let has_exact_figures =
            self.mass.or(options.mass).or(options.wall_thickness.filter(|it| it.is_finite())).is_some();
        match (&self.breakable.baked, is_sheared || has_exact_figures) {
            (Some(_), true) => {
                Err(PhysicsError::Unsupported("a baked prop cannot be sheared, or given a mass or a wall"))
            }
            (Some(_), false) => Ok((Mat3::IDENTITY, scale)),
            (None, true) => Ok((stretch, Vec3::ONE)),
            (None, false) => {
                let baked = scale.map(|factor| 2.0_f32.powi(factor.abs().log2().round() as i32));
                Ok((Mat3::from_diagonal(baked), scale / baked))
            }
        }
    }
}

/// A prop's asset, and how its pieces are drawn.
pub(super) struct Prepared {
    pub recipe: Recipe,
    pub asset: Asset,
    /// The share of the entity's stretch that is in the asset, and the rest, by which kke scales this instance.
    pub baked_stretch: Mat3,
    pub instance_scale: Vec3,
    /// Empty for a baked prop whose entity has no meshes.
    pub model: Model,
    pub looks: Arc<[Look]>,
    /// For pieces of glass, whose cracks are as clear as their faces.
    pub glass_looks: Arc<[Look]>,
}

/// The props that are to be placed in this step.
#[derive(Resource, Default)]
pub(crate) struct ReadyProps(pub(super) Vec<(Entity, Prepared)>);

#[derive(SystemParam)]
pub(crate) struct Baker<'w, 's> {
    models: Models<'w, 's>,
    materials: Materials<'w, 's>,
    cache: ResMut<'w, Cache<Asset>>,
    files: Option<Res<'w, Assets<BakedProp>>>,
}

pub(crate) fn load(
    (physics, dirty, mut arrivals): (Res<Physics>, Res<Dirty>, ResMut<Arrivals>),
    breakables: Query<(&Breakable, Option<&RigidBody>, Option<&Mass>)>,
    (mut baker, mut ready): (Baker, ResMut<ReadyProps>),
    mut reporter: Reporter,
) {
    for &entity in dirty.iter() {
        let hierarchy = &baker.models.hierarchy;
        let (Some(Role::Breakable), Ok((breakable, body, mass))) = (hierarchy.role(entity), breakables.get(entity))
        else {
            continue;
        };
        let scale = hierarchy.scale(entity);
        let recipe = Recipe { breakable: breakable.clone(), body: body.copied(), mass: mass.map(|mass| mass.0), scale };
        let is_current = physics.links.props.get(&entity).is_some_and(|link| {
            let (old, models) = (&link.prepared.model, &mut baker.models);
            // Rubble is made whole for a new model, but not because the game has tidied away the one that it hides.
            let is_new = |found: Option<Model>| found.is_none_or(|found| found.parts.iter().all(|part| !old.has(part)));
            let is_outdated = models.has_changed(old)
                && (!link.is_concealed || models.find(entity, Mat3::IDENTITY, Selection::Shown).is_ok_and(is_new));
            link.prepared.recipe == recipe && !is_outdated
        });
        if !is_current {
            let prepared = reporter.check(entity, baker.prepare(entity, recipe));
            ready.0.extend(arrivals.when_ready(entity, prepared).map(|prepared| (entity, prepared)));
        }
    }
}

impl Baker<'_, '_> {
    /// `None` while something loads or bakes.
    fn prepare(&mut self, entity: Entity, recipe: Recipe) -> Result<Option<Prepared>, PhysicsError> {
        if self.cache.is_working_for(entity) {
            return Ok(None);
        }
        let (frame, breakable) = (self.models.hierarchy.frame(entity), &recipe.breakable);
        frame.validate()?;
        let (baked_stretch, instance_scale) = recipe.split(frame.stretch)?;
        let model = match self.models.find(entity, baked_stretch, Selection::Shown) {
            Err(PhysicsError::NoMesh) if breakable.baked.is_some() => Some(Model::default()),
            found => found?,
        };
        let Some((palette, model)) = model.and_then(|it| Some((self.materials.palette(&it, &self.models)?, it))) else {
            return Ok(None);
        };
        let asset = match &breakable.baked {
            Some(file) => {
                let asset = self.files.as_ref().and_then(|files| files.get(file)).map(|file| file.0.clone());
                if asset.is_some() { asset } else { self.models.check_load(file).map(|()| None)? }
            }
            None => self.bake(entity, &recipe, &model, &palette)?,
        };
        Ok(asset.map(|asset| {
            let [looks, glass_looks] = self.looks(entity, &recipe.breakable, &asset, palette);
            Prepared { recipe, asset, baked_stretch, instance_scale, model, looks, glass_looks }
        }))
    }

    fn bake(
        &mut self,
        entity: Entity,
        recipe: &Recipe,
        model: &Model,
        palette: &Palette,
    ) -> Result<Option<Asset>, PhysicsError> {
        let mut options = self.options(entity, recipe, model, palette);
        let Self { models, materials, cache, .. } = self;
        let names = Vec::from_iter(model.parts.iter().map(|part| materials.node_name(part.entity, entity, models)));
        let key = model.key(&(&options, &names, &palette.slot_of_part, &palette.textures));
        cache.get_or_start(entity, key, || {
            let (meshes, mut end) = (models.read(model)?, 0);
            let nodes = meshes.iter().zip(names).filter_map(|(mesh, name)| {
                let triangles = end..end + mesh.triangles().len();
                end = triangles.end;
                Some(Node::new(name?, triangles))
            });
            if options.nodes.is_empty() {
                options.nodes.extend(nodes.take(MAX_SURFACES as usize));
            }
            for (slot, textured) in options.slots.iter_mut().zip(materials.textured_slots(palette)) {
                if slot.texture.is_none() {
                    (slot.color, slot.texture) = (textured.color, textured.texture);
                }
            }
            let palette = palette.clone();
            Ok(move || Ok(Arc::new(bake(&palette.merge(meshes)?, &options)?)))
        })
    }

    /// The game's options, with what the model says where they say nothing.
    fn options(&self, entity: Entity, recipe: &Recipe, model: &Model, palette: &Palette) -> BakeOptions {
        let (breakable, mut options) = (&recipe.breakable, recipe.breakable.options.clone());
        if options.name.is_empty() {
            // An entity's name counts only if it means something, and without its number, or no two would share a bake.
            let own = self.materials.name(entity).map(|name| name.replace(|c: char| c.is_ascii_digit(), ""));
            let file = self.models.file_name(model);
            let telling = [&file, &own].into_iter().flatten().find(|name| guess_kind(name).is_some());
            options.name = telling.or(file.as_ref()).cloned().unwrap_or_default();
        }
        if breakable.guesses_kind {
            options.kind = guess_kind(&options.name).unwrap_or(options.kind);
        }
        options.mass = recipe.mass.or(options.mass);
        options.crack_texture_size =
            options.crack_texture_size.or(breakable.interior.as_ref().map(|_| CRACK_TEXTURE_SIZE));

        let is_glass = |slot: &Slot| slot.guess_kind(&options.name) == Some(Kind::Glass);
        let has_frame = !palette.slots.iter().all(is_glass);
        let slots = palette.slots.iter().enumerate().map(|(index, found)| {
            let (mut slot, given) = (found.clone(), options.slots.get(index).cloned().unwrap_or_default());
            let imposed = Some(options.kind).filter(|_| !(breakable.guesses_kind || has_frame && is_glass(found)));
            (slot.kind, slot.material, slot.texture) = (given.kind.or(imposed), given.material, given.texture);
            slot
        });
        options.slots = slots.collect();
        options
    }

    /// The look of each of an asset's slots, for most pieces and for those of glass.
    fn looks(&self, entity: Entity, breakable: &Breakable, asset: &Asset, palette: Palette) -> [Arc<[Look]>; 2] {
        let (mut looks, interior) = (palette.looks, asset.interior_slot() as usize);
        looks.truncate(interior);
        looks.extend((looks.len()..interior).map(|slot| Look {
            source: None,
            material: breakable.materials.get(slot).cloned().or_else(|| self.materials.handle(entity)),
            layout: Layout::of(asset.mesh()),
        }));
        let is_clear = |look: &&Look| {
            let material = self.materials.get(look.material.as_ref());
            material.is_some_and(|it| it.alpha_mode != AlphaMode::Opaque || it.specular_transmission > 0.0)
        };
        let given =
            breakable.interior.clone().map(|it| Look { source: None, material: Some(it), layout: Layout::TEXTURED });
        let clear = looks.iter().find(is_clear).cloned().or_else(|| given.clone());
        [given, clear].map(|cracks| looks.iter().cloned().chain([cracks.unwrap_or(Look::PLAIN)]).collect())
    }
}
