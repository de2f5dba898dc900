//! The plain values of src/values.ts.

use crate::boundary::{Fields, Flat, Read, Result, Type, Value};
use crate::handles::Handle;
use kke::core::{Aabb, BodyDef, Groups, MassProperties, Mat3, Material, Quat, Shape, Transform, Vec3, Velocity};

/// A position, a rotation or both.
pub struct Place {
    position: Option<Vec3>,
    rotation: Option<Quat>,
}

impl Place {
    fn among(fields: &mut Fields) -> Result<Self> {
        Ok(Self { position: fields.optional("position")?, rotation: fields.optional("rotation")? })
    }

    /// What is left out is taken from `base`.
    pub fn or(self, base: Transform) -> Transform {
        Transform::new(self.position.unwrap_or(base.position), self.rotation.unwrap_or(base.rotation))
    }
}

impl Read for Place {
    fn read(value: Value) -> Result<Self> {
        if value.kind() != Type::OBJECT || value.has("x") {
            return Ok(Self { position: Some(value.read()?), rotation: None });
        }
        let mut fields = Fields::of(value)?;
        let place = Self::among(&mut fields)?;
        // With both there nothing is misspelt, so any larger object will do, such as a piece.
        if place.position.is_some() && place.rotation.is_some() { Ok(place) } else { fields.finish(place) }
    }
}

impl Read for Transform {
    fn read(value: Value) -> Result<Self> {
        Place::read(value).map(|place| place.or(Self::IDENTITY))
    }
}

impl Fields {
    /// The fields of `Placed`.
    pub fn transform(&mut self) -> Result<Transform> {
        Place::among(self).map(|place| place.or(Transform::IDENTITY))
    }

    /// The other fields of `Launched`.
    pub fn velocity(&mut self) -> Result<Velocity> {
        let (linear, angular) = (self.optional("velocity")?, self.optional("angular_velocity")?);
        Ok(Velocity::new(linear.unwrap_or(Vec3::ZERO), angular.unwrap_or(Vec3::ZERO)))
    }

    /// The fields of what is the name of a preset, or an object that may name one, and the values to start from.
    pub fn with_preset<T: Copy>(value: Value, base: T, presets: &[(&'static str, T)]) -> Result<(Option<Self>, T)> {
        let names: Vec<_> = presets.iter().map(|preset| preset.0).collect();
        let find = |name: Value| name.choice(&names).map(|index| presets[index].1);
        if value.kind() != Type::OBJECT {
            return Ok((None, find(value)?));
        }
        let (mut fields, mut start) = (Self::of(value)?, base);
        fields.with("preset", |name| find(name).map(|preset| start = preset))?;
        Ok((Some(fields), start))
    }
}

/// A `MaterialLike`, which changes `base` if it names no preset.
pub fn material_over(base: Material, value: Value) -> Result<Material> {
    let presets = [
        ("wood", Material::WOOD),
        ("stone", Material::STONE),
        ("glass", Material::GLASS),
        ("ceramic", Material::CERAMIC),
        ("steel", Material::STEEL),
        ("rubber", Material::RUBBER),
        ("jelly", Material::JELLY),
        ("rope", Material::ROPE),
    ];
    let (fields, mut material) = Fields::with_preset(value, base, &presets)?;
    let Some(mut fields) = fields else { return Ok(material) };
    options!(fields => material: density, young, poisson, strength, fracture_energy, yield_stress, friction, restitution);
    fields.finish(material)
}

impl Read for Material {
    fn read(value: Value) -> Result<Self> {
        material_over(BodyDef::new(Shape::sphere(1.0)).material, value)
    }
}

/// Groups that change `base`.
pub fn groups_over(mut groups: Groups, value: Value) -> Result<Groups> {
    let mut fields = Fields::of(value.require(Type::OBJECT, "an object")?)?;
    options!(fields => groups: member, accepts);
    fields.finish(groups)
}

impl Read for Groups {
    fn read(value: Value) -> Result<Self> {
        groups_over(Self::ALL, value)
    }
}

/// One factor for all axes, or one for each.
pub struct Scale(pub Vec3);

impl Read for Scale {
    fn read(value: Value) -> Result<Self> {
        if value.kind() == Type::NUMBER { value.read().map(Vec3::splat) } else { value.read() }.map(Self)
    }
}

impl Read for Aabb {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        Ok(Self { min: fields.required("min")?, max: fields.required("max")? })
    }
}

impl Read for MassProperties {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let [x, y, z] = fields.required("inertia")?;
        let (mass, center) = (fields.required("mass")?, fields.required("center")?);
        fields.finish(Self { mass, center, inertia: Mat3::from_cols(x, y, z) })
    }
}

/// A position and then a quaternion.
pub type FlatTransform = [f32; 7];

pub fn flatten(Transform { position, rotation }: Transform) -> FlatTransform {
    [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w]
}

/// Transforms in one typed array.
pub struct Transforms(pub Vec<Transform>);

impl Read for Transforms {
    fn read(value: Value) -> Result<Self> {
        let Flat::<Vec<FlatTransform>>(list) = value.read()?;
        Ok(Self(
            list.into_iter().map(|[x, y, z, turn @ ..]| Transform::new([x, y, z], Quat::from_array(turn))).collect(),
        ))
    }
}

/// Where many things are.
pub struct Poses {
    ids: Flat<Vec<f64>>,
    transforms: Flat<Vec<FlatTransform>>,
}

impl Poses {
    pub fn with_capacity(count: usize) -> Self {
        Self { ids: Flat(Vec::with_capacity(count)), transforms: Flat(Vec::with_capacity(count)) }
    }

    pub fn push(&mut self, id: impl Handle, transform: Transform) {
        self.ids.0.push(id.to_number());
        self.transforms.0.push(flatten(transform));
    }
}

impl<H: Handle> FromIterator<(H, Transform)> for Poses {
    fn from_iter<I: IntoIterator<Item = (H, Transform)>>(items: I) -> Self {
        let items = items.into_iter();
        let mut poses = Self::with_capacity(items.size_hint().0);
        items.for_each(|(id, transform)| poses.push(id, transform));
        poses
    }
}

writes! {
    Transform: |transform| object!(..transform => position, rotation),
    Transforms: |list| Flat::from_iter(list.0.iter().copied().map(flatten)),
    Poses: |poses| object!(..poses => ids, transforms),
    Velocity: |velocity| object!(..velocity => linear, angular),
    Aabb: |bounds| object!(..bounds => min, max),
    Groups: |groups| object!(..groups => member, accepts),
    MassProperties: |mass| object!(..mass => mass, center; inertia: mass.inertia.to_cols_array_2d()),
    Material: |material| object!(
        ..material => density, young, poisson, strength, fracture_energy, yield_stress, friction, restitution
    ),
}
