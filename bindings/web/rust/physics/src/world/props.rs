//! Props: placing them, damaging them and drawing their pieces.

use super::World;
use crate::assets::Built;
use crate::boundary::{Fields, Flat, Read, Result, Value};
use crate::meshes::{self, Vertices};
use crate::values::Poses;
use kke::bridge::{
    BreakCommand, Charge, Damage, DamageReport, Debris, Effect, Falloff, Field, JoinDef, Piece, PieceId, PieceState,
    PropDef, PropId,
};
use kke::core::{AnyBody, Blast, PhysicsWorld, Quat, Stored, Transform, Vec3};
use kke::fracture::Breakable;
use std::sync::Arc;

words!(Falloff: None, Linear, Smooth);
words!(PieceState: Free, Held, Frozen, Debris);

impl Read for PropDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut def = Self::new(fields.required::<Built<Arc<Breakable>>>("asset")?.clone());
        (def.transform, def.velocity) = (fields.transform()?, fields.velocity()?);
        options!(fields => def: arm_after, allow_toppling, anchors, invulnerable, groups, user_data);
        fields.finish(def)
    }
}

impl Read for JoinDef {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut def) = (Fields::of(value)?, Self::new());
        options!(fields => def: gap, strength);
        fields.finish(def)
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

impl World {
    /// The handle of the piece that has each index, since Rust's buffers name pieces by index alone.
    fn piece_ids(&self, indices: impl Iterator<Item = u32>) -> Vec<PieceId> {
        let mut indices = indices.peekable();
        if indices.peek().is_none() {
            return Vec::new();
        }
        let mut by_index = Vec::new();
        for id in self.pieces().map(|piece| piece.id()) {
            by_index.resize(by_index.len().max(id.index() + 1), id);
            by_index[id.index()] = id;
        }
        indices.map(|index| by_index[index as usize]).collect()
    }
}

struct Particles<'a>(Vec<PieceId>, &'a [Debris]);

/// All of a particle but its last word, which is the index of its piece.
fn numbers_of(&particle: &Debris) -> [f32; 15] {
    let [numbers @ .., _]: [f32; 16] = bytemuck::cast(particle);
    numbers
}

struct Command(PropId, Flat<Vec<u8>>);

writes! {
    Piece<'_>: |piece| object!(
        ..piece.transform() => position, rotation;
        id: piece.id(),
        prop: piece.prop(),
        state: piece.state(),
        body: piece.body(),
        mesh_key: meshes::key_of(piece.mesh()),
        kind: piece.kind(),
        mass: piece.mass_properties().mass,
        center: piece.mass_properties().center,
        bounds: piece.bounds(),
        chunk_count: piece.chunk_count(),
        dent: piece.dent(),
        user_data: piece.user_data(),
    ),
    Particles<'_>: |debris| object!(
        ids: crate::handles::flat(debris.0.iter().copied()),
        particles: Flat::from_iter(debris.1.iter().map(numbers_of)),
    ),
    Damage: |damage| object!(..damage => point, direction, energy, speed, radius, accumulates),
    DamageReport: |report| object!(..report => gave, onward),
    Command: |command| object!(prop: command.0, bytes: command.1),
}

calls!(
    fn add_prop(world: &mut World, def: PropDef) {
        world.add_prop(&def)?
    }

    fn remove_props(world: &mut World, props: Vec<PropId>) {
        world.remove_props(&props)?
    }

    fn clear_props(world: &mut World) {
        world.clear_props()
    }

    fn restore_prop(world: &mut World, prop: PropId) {
        world.restore_prop(prop)?
    }

    fn props(world: &mut World) {
        Vec::from_iter(world.props())
    }

    fn join_props(world: &mut World, props: Vec<PropId>, def: JoinDef) {
        world.join_props(&props, &def)?
    }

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

    fn pieces(world: &mut World, prop: Option<PropId>) {
        prop.map(|prop| world.prop(prop)).transpose()?;
        Vec::from_iter(world.pieces().filter(|piece| prop.is_none_or(|prop| piece.prop() == prop)))
    }

    fn piece(world: &mut World, piece: PieceId) {
        world.piece(piece)?
    }

    fn piece_of(world: &mut World, body: AnyBody) {
        world.piece_of(body)
    }

    fn piece_mesh(world: &mut World, piece: PieceId) {
        &**world.piece(piece)?.mesh()
    }

    fn piece_poses(world: &mut World) {
        Poses::from_iter(world.pieces().map(|piece| (piece.id(), piece.transform())))
    }

    fn moved_piece_poses(world: &mut World) {
        let mut poses = Vec::new();
        world.moved_poses(&mut poses);
        let transforms = poses.iter().map(|pose| Transform::new(pose.position, Quat::from_array(pose.rotation)));
        Poses::from_iter(world.piece_ids(poses.iter().map(|pose| pose.piece)).into_iter().zip(transforms))
    }

    fn flexed_pieces(world: &mut World) {
        Vec::from_iter(world.flexed_pieces())
    }

    fn flexed_mesh(world: &mut World, piece: PieceId) {
        let mut vertices = Vertices::default();
        world.flexed_mesh(piece, &mut vertices.positions, &mut vertices.normals)?;
        vertices
    }

    fn debris(world: &mut World) {
        Particles(world.piece_ids(world.debris().iter().map(|particle| particle.piece)), world.debris())
    }

    fn bond_stresses(world: &mut World, dt: f32) {
        let mut bonds = Vec::new();
        world.bond_stresses(dt, &mut bonds)?;
        Flat::from_iter(bonds.iter().map(|bond| {
            let [from, to] = bond.ends;
            [from.x, from.y, from.z, to.x, to.y, to.z, bond.utilization]
        }))
    }

    fn break_commands(world: &mut World) {
        let saved = |command: &BreakCommand| Ok(Command(command.prop(), Flat(command.save()?)));
        world.break_commands().iter().map(saved).collect::<Result<Vec<_>>>()?
    }

    fn apply_break(world: &mut World, prop: PropId, bytes: Flat<Vec<u8>>) {
        world.apply_break(prop, &BreakCommand::load(&bytes.0)?)?
    }

    fn set_breaks_by_command(world: &mut World, by_command: bool) {
        world.set_breaks_by_command(by_command)
    }
);
