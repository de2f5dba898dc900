//! Props: placing them, marking places on them, and repeating their breaks in another world.

use super::World;
use crate::assets::Built;
use crate::boundary::{Fields, Flat, Read, Result, Value};
use crate::values::{Scale, groups_over};
use kke::bridge::{BreakCommand, JoinDef, Marker, MarkerId, PieceId, PropDamage, PropDef, PropId, PropState};
use kke::core::{Stored, Transform};
use kke::fracture::Breakable;
use std::sync::Arc;

impl Read for PropDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut def = Self::new(fields.required::<Built<Arc<Breakable>>>("asset")?.clone());
        (def.transform, def.velocity) = (fields.transform()?, fields.velocity()?);
        Scale(def.scale) = fields.optional("scale")?.unwrap_or(Scale(def.scale));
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

struct Command(PropId, Flat<Vec<u8>>);

struct Placed(Marker, Transform);

writes! {
    PropDamage: |damage| object!(..damage => intact_share, pieces, breaks, dent),
    Placed: |marker| object!(..marker.1 => position, rotation; piece: marker.0.piece, local: marker.0.place),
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

    fn set_prop_groups(world: &mut World, prop: PropId, groups: Value) {
        let groups = groups_over(world.prop(prop)?.groups, groups).map_err(|error| error.within("groups"))?;
        world.set_prop_groups(prop, groups)?
    }

    fn prop_damage(world: &mut World, prop: PropId) {
        world.prop_damage(prop)?
    }

    fn add_marker(world: &mut World, piece: PieceId, place: Transform) {
        world.add_marker(piece, place)?
    }

    fn remove_marker(world: &mut World, marker: MarkerId) {
        world.remove_marker(marker)?
    }

    fn marker(world: &mut World, marker: MarkerId) {
        Placed(world.marker(marker)?, world.marker_transform(marker)?)
    }

    fn prop_state(world: &mut World, prop: PropId) {
        Flat(world.prop_state(prop)?.save()?)
    }

    fn set_prop_state(world: &mut World, prop: PropId, bytes: Flat<Vec<u8>>) {
        world.set_prop_state(prop, &PropState::load(&bytes.0)?)?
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
