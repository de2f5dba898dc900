//! Ropes, cloth and the wind.

use super::World;
use crate::boundary::{Code, Error, Fields, Flat, Read, Result, Value};
use crate::meshes::Vertices;
use crate::values::material_over;
use kke::core::{Aabb, ClothId, Material, Tie, TriMesh, Vec3, Wind};
use kke::fem::{ClothDef, Fabric};
use kke::rigid::{RopeDef, RopeId};

impl Read for Wind {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut wind = Self::new(fields.required::<Vec3>("velocity")?);
        options!(fields => wind: gustiness);
        fields.finish(wind)
    }
}

impl Read for Tie {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut tie = match fields.optional::<Vec3>("point")? {
            Some(point) => Self::at(point),
            None => Self::within(fields.required("bounds")?),
        };
        tie.body = fields.optional("body")?;
        fields.finish(tie)
    }
}

impl Read for RopeDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let ties: Vec<Tie> = fields.optional("ties")?.unwrap_or_default();
        let mut rope = match (fields.optional::<Vec<Vec3>>("path")?, fields.optional::<TriMesh>("mesh")?, &ties[..]) {
            (Some(path), ..) => Self::new(path),
            (_, Some(mesh), _) => Self::from_mesh(&mesh)?,
            (.., &[first, .., last]) => Self::between(first, last, fields.optional("slack")?.unwrap_or(0.0)),
            _ => return Err(Error::new(Code::Value, &"a rope needs a path, a mesh or two ties")),
        };
        options!(fields => rope: radius, link_length, groups, user_data);
        fields
            .with("material", |given| material_over(Material::ROPE, given).map(|material| rope.material = material))?;
        fields.finish(rope.with_ties(ties))
    }
}

impl Read for Fabric {
    fn read(value: Value) -> Result<Self> {
        let presets = [
            ("cotton", Self::COTTON),
            ("silk", Self::SILK),
            ("canvas", Self::CANVAS),
            ("leather", Self::LEATHER),
            ("net", Self::NET),
        ];
        let (fields, mut fabric) = Fields::with_preset(value, Self::COTTON, &presets)?;
        let Some(mut fields) = fields else { return Ok(fabric) };
        options!(fields => fabric: areal_mass, stiffness, shear, bending, strength, margin, friction, porosity);
        fields.finish(fabric)
    }
}

impl Read for ClothDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut cloth = Self::new(fields.required::<TriMesh>("mesh")?).with_transform(fields.transform()?);
        options!(fields => cloth: fabric, ties, least_triangles, self_collision, exposure, groups, user_data);
        Flat(cloth.leashes) = fields.optional("leashes")?.unwrap_or_default();
        fields.finish(cloth)
    }
}

struct RopeState<'a>(&'a kke::rigid::Rope, f32);

writes! {
    Wind: |wind| object!(..wind => velocity, gustiness),
    RopeState<'_>: |state| object!(
        links: state.0.links(), length: state.0.length(), radius: state.0.radius(), strength: state.0.strength(), tension: state.1
    ),
}

calls!(
    fn wind(world: &mut World) {
        world.wind()
    }

    fn set_wind(world: &mut World, wind: Wind) {
        world.set_wind(wind)?
    }

    fn add_rope(world: &mut World, def: RopeDef) {
        world.add_rope(&def)?
    }

    fn remove_rope(world: &mut World, rope: RopeId) {
        world.remove_rope(rope)?
    }

    fn ropes(world: &mut World) {
        Vec::from_iter(world.ropes())
    }

    fn rope(world: &mut World, rope: RopeId) {
        RopeState(world.rope(rope)?, world.rope_tension(rope)?)
    }

    fn rope_segments(world: &mut World, rope: RopeId) {
        let mut segments = Vec::new();
        world.rope_segments(rope, &mut segments)?;
        Flat(segments.into_flattened())
    }

    fn tie_rope(world: &mut World, rope: RopeId, tie: Tie) {
        world.tie_rope(rope, &tie)?
    }

    fn add_cloth(world: &mut World, def: ClothDef) {
        world.add_cloth(&def)?
    }

    fn cloths(world: &mut World) {
        Vec::from_iter(world.cloths())
    }

    fn cloth_mesh(world: &mut World, cloth: ClothId) {
        world.cloth(cloth)?.mesh()
    }

    fn cloth_vertices(world: &mut World, cloth: ClothId) {
        let mut vertices = Vertices::default();
        world.cloth(cloth)?.deform(&mut vertices.positions, &mut vertices.normals);
        vertices
    }

    fn tie_cloth(world: &mut World, cloth: ClothId, tie: Tie) {
        world.tie_cloth(cloth, &tie)?
    }

    fn untie_cloth(world: &mut World, cloth: ClothId, bounds: Aabb) {
        world.untie_cloth(cloth, &bounds)?
    }

    fn set_cloth_skin(world: &mut World, cloth: ClothId, positions: Flat<Vec<Vec3>>) {
        world.set_cloth_skin(cloth, &positions.0)?
    }
);
