//! The `Shape` of src/shape.ts.

use crate::assets::{Asset, Built};
use crate::boundary::{Fields, Flat, Read, Result, Value};
use kke::core::{Shape, Transform, Vec3, check};
use std::sync::Arc;

impl Asset for Shape {
    const TYPE: &str = "Shape";

    fn build(source: Value) -> Result<Self> {
        let mut fields = Fields::of(source)?;
        let types =
            ["sphere", "cuboid", "capsule", "cylinder", "hull", "compound", "half_space", "mesh", "height_field"];
        let shape = match fields.tag(&types)? {
            "sphere" => Self::sphere(fields.required("radius")?),
            "cuboid" => Self::cuboid(fields.required::<Vec3>("half_extents")?),
            "capsule" => Self::capsule(fields.required("half_height")?, fields.required("radius")?),
            "cylinder" => Self::cylinder(fields.required("half_height")?, fields.required("radius")?),
            "hull" => Self::hull(fields.required::<Flat<Vec<Vec3>>>("points")?.0)?,
            "compound" => Self::compound(fields.required::<Vec<Part>>("parts")?.into_iter().map(|part| part.0))?,
            "half_space" => Self::half_space(fields.required::<Vec3>("up")?),
            "mesh" => Self::mesh(&fields.required("mesh")?)?,
            _ => {
                let Flat::<Vec<f32>>(heights) = fields.required("heights")?;
                Self::height_field(&heights, fields.required("columns")?, fields.required::<[f32; 2]>("spacing")?)?
            }
        };
        shape.validate()?;
        Ok(shape)
    }

    fn is_shared(&self) -> bool {
        match self {
            Self::Hull(hull) => Arc::strong_count(hull) > 1,
            Self::Compound(compound) => Arc::strong_count(compound) > 1,
            Self::Surface(surface) => Arc::strong_count(surface) > 1,
            _ => false,
        }
    }
}

impl Read for Shape {
    fn read(value: Value) -> Result<Self> {
        Built::<Self>::read(value).map(|shape| shape.clone())
    }
}

struct Part((Transform, Shape));

impl Read for Part {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let part = Self((fields.transform()?, fields.required("shape")?));
        fields.finish(part)
    }
}

calls!(
    fn shape_bounds(shape: Shape) {
        shape.bounds()
    }

    fn shape_mass_properties(shape: Shape, density: f32) {
        check::positive("density", density)?;
        shape.mass_properties(density)
    }
);
