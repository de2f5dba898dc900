//! Materials.

use crate::prelude::*;
use kke::{core, fracture};

/// A solid's handbook values. Start from `kke_material_from_preset`, and change what differs.
#[value(core::Material = core::BodyDef::new(core::Shape::sphere(1.0)).material)]
struct Material {
    /// In kg/m^3.
    density: f32,
    /// Young's modulus, in Pa.
    young: f32,
    /// Poisson's ratio, from 0 to 0.49.
    poisson: f32,
    /// The tensile stress at which it cracks, in Pa. It is infinite if it never does.
    #[unbounded]
    strength: f32,
    /// The work to open a crack, in J/m^2.
    #[unbounded]
    fracture_energy: f32,
    /// The stress at which it deforms for good, in Pa. It is infinite if it never does.
    #[unbounded]
    yield_stress: f32,
    /// Coulomb's coefficient.
    friction: f32,
    /// The share of its speed that it keeps in a bounce.
    restitution: f32,
}

/// The materials that kke knows.
#[choice]
enum Preset {
    /// Softwood, along the grain.
    Wood,
    /// Limestone or concrete.
    Stone,
    /// Annealed soda-lime glass.
    Glass,
    /// Fired earthenware.
    Ceramic,
    /// Mild steel.
    Steel,
    /// Soft rubber.
    Rubber,
    /// Firm gelatine.
    Jelly,
    /// Laid rope of a natural fibre.
    Rope,
}

/// The values of a known material.
#[export]
fn kke_material_from_preset(preset: Preset) -> Result<Material> {
    let material = match preset {
        Preset::Wood => core::Material::WOOD,
        Preset::Stone => core::Material::STONE,
        Preset::Glass => core::Material::GLASS,
        Preset::Ceramic => core::Material::CERAMIC,
        Preset::Steel => core::Material::STEEL,
        Preset::Rubber => core::Material::RUBBER,
        Preset::Jelly => core::Material::JELLY,
        Preset::Rope => core::Material::ROPE,
    };
    Ok(material.cast())
}

/// What a prop is made of: a material and a pattern of cracks that belong together.
#[choice(fracture::Kind)]
enum Kind {
    /// Comes apart into its planks, which splinter along the grain.
    Wood,
    /// Breaks into clusters of rough chunks.
    Stone,
    /// Cracks outwards from where it is hit.
    Glass,
    /// Breaks into shards.
    Ceramic,
    /// Dents and bends, and stays so.
    Metal,
}
