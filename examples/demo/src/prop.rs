//! A model made breakable, with the surfaces that draw it and its pieces.

use std::sync::Arc;
use std::time::Instant;

use kke::fracture::{BakeOptions, Breakable, Kind, Slot, Texture, bake, guess_kind};

use crate::cli::Options;
use crate::error::{DemoError, Result};
use crate::model::Model;
use crate::surface::Surface;

/// How much light the demo's glass stops.
const GLASS_OPACITY: f32 = 0.6;

/// A baked model.
pub struct Prop {
    /// What the library made of it.
    pub asset: Arc<Breakable>,
    /// One for each material slot, with that of the crack faces last.
    pub surfaces: Vec<Surface>,
    /// How long the bake took, in milliseconds.
    pub bake_ms: f32,
}

impl Prop {
    /// Bakes a model as the flags say. Without `--kind` its name decides, and a name that says nothing means wood.
    pub fn from_flags(model: &Model, flags: &Options) -> Result<Self> {
        let given = flags.kind.as_deref().map(str::parse).transpose().map_err(DemoError::usage)?;
        let kind = given.or_else(|| guess_kind(&model.name)).unwrap_or_default();
        Self::bake(model, BakeOptions::new(kind).with_seed(flags.seed))
    }

    /// Bakes a model with its name, colours and textures added to `options`.
    pub fn bake(model: &Model, options: BakeOptions) -> Result<Self> {
        let (mesh, options) = (model.tri_mesh()?, describe(model, options)?);
        let start = Instant::now();
        let asset = Arc::new(bake(&mesh, &options).map_err(DemoError::refused)?);
        let bake_ms = start.elapsed().as_secs_f32() * 1e3;

        let mut surfaces = model.surfaces.clone();
        surfaces.resize(asset.interior_slot() as usize, Surface::plain("default", [0.6; 3]));
        // Crack faces carry their colour in their vertices.
        surfaces.push(Surface::plain("interior", [1.0; 3]));
        for (index, surface) in surfaces.iter_mut().enumerate() {
            let kind = options.slots.get(index).and_then(|slot| slot.kind).unwrap_or(options.kind);
            if kind == Kind::Glass && !surface.is_translucent() {
                *surface = surface.clone().with_opacity(GLASS_OPACITY).with_finish(0.1, 0.0);
            }
        }
        Ok(Self { asset, surfaces, bake_ms })
    }
}

/// Tells the bake what the model is called and what each of its surfaces looks like.
pub fn describe(model: &Model, mut options: BakeOptions) -> Result<BakeOptions> {
    options.slots.resize(model.surfaces.len().max(options.slots.len()), Slot::new());
    for (slot, surface) in options.slots.iter_mut().zip(&model.surfaces) {
        let pixels = surface.texture.as_ref().map(|texture| texture.pixels());
        let texture = pixels.map(|pixels| Texture::new(pixels.width(), pixels.height(), &pixels.as_raw()[..]));
        slot.texture = texture.transpose().map_err(DemoError::refused)?;
        slot.color = Some(surface.color.to_array());
    }
    Ok(if options.name.is_empty() { options.with_name(&model.name) } else { options })
}
