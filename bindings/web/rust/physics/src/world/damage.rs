//! What breaks props: hits, blades, explosions and fields.

use super::World;
use crate::boundary::{Fields, Read, Result, Value};
use kke::bridge::{Blade, Charge, Damage, DamageReport, Effect, Falloff, Field, PieceId, PropId};
use kke::core::{Blast, PhysicsWorld, Vec3};

words!(Falloff: None, Linear, Smooth);

impl Read for Blade {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut blade = match fields.tag(&["plane", "sweep", "opening"])? {
            "plane" => Self::plane(fields.required::<Vec3>("point")?, fields.required::<Vec3>("normal")?),
            "sweep" => Self::sweep(fields.required::<[Vec3; 2]>("from")?, fields.required::<[Vec3; 2]>("to")?),
            _ => Self::opening(fields.required::<Vec<Vec3>>("outline")?, fields.required::<Vec3>("depth")?),
        };
        options!(fields => blade: kerf, speed, groups);
        fields.finish(blade)
    }
}

impl Read for Damage {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let (point, direction): (Vec3, Vec3) = (fields.required("point")?, fields.required("direction")?);
        let mut damage = Self::new(point, direction, fields.required("energy")?);
        options!(fields => damage: speed, radius, accumulates);
        fields.finish(damage)
    }
}

impl Read for Charge {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut charge = Self::new(fields.required::<Vec3>("center")?, fields.required("tnt")?);
        options!(fields => charge: groups);
        fields.finish(charge)
    }
}

impl Read for Blast {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut blast =
            Self::new(fields.required::<Vec3>("center")?, fields.required("radius")?, fields.required("speed")?);
        options!(fields => blast: groups);
        fields.finish(blast)
    }
}

impl Read for Effect {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let types = ["force", "radial_force", "velocity", "strain", "activate", "anchor", "sleep", "remove"];
        let effect = match fields.tag(&types)? {
            "force" => Self::Force(fields.required("force")?),
            "radial_force" => Self::RadialForce(fields.required("force")?),
            "velocity" => Self::Velocity(fields.required("velocity")?),
            "strain" => Self::Strain(fields.required("stress")?),
            "activate" => Self::Activate,
            "anchor" => Self::Anchor,
            "sleep" => Self::Sleep,
            _ => Self::Remove,
        };
        fields.finish(effect)
    }
}

impl Read for Field {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let transform = fields.transform()?;
        let mut field = match fields.optional::<Vec3>("half_extents")? {
            Some(half_extents) => Self::cuboid(transform, half_extents),
            None => Self::sphere(transform.position, fields.required("radius")?),
        };
        field.effects = fields.required("effects")?;
        options!(fields => field: falloff, groups);
        fields.finish(field)
    }
}

writes! {
    Damage: |damage| object!(..damage => point, direction, energy, speed, radius, accumulates),
    DamageReport: |report| object!(..report => gave, onward),
}

calls!(
    fn strike(world: &mut World, piece: PieceId, damage: Damage) {
        world.strike(piece, &damage)?
    }

    fn shatter(world: &mut World, prop: PropId) {
        world.shatter(prop)?
    }

    fn set_invulnerable(world: &mut World, prop: PropId, invulnerable: bool) {
        world.set_invulnerable(prop, invulnerable)?
    }

    fn detonate(world: &mut World, charge: Charge) {
        world.detonate(&charge)?
    }

    fn blast(world: &mut World, blast: Blast) {
        world.blast(&blast)?
    }

    fn apply_field(world: &mut World, field: Field) {
        world.apply_field(&field)?
    }

    fn cut(world: &mut World, piece: PieceId, blade: Blade) {
        world.cut(piece, &blade)?
    }

    fn cut_all(world: &mut World, blade: Blade) {
        world.cut_all(&blade)?
    }
);
