//! Props and structures.

use crate::baking::BreakableId;
use crate::prelude::*;
use kke::bridge;

/// One instance of a breakable, however many pieces it is in.
#[handle(bridge::PropId)]
struct PropId {
    world: WorldId,
}

pub fn handles(world: WorldId, props: &[PropId]) -> Result<Vec<bridge::PropId>> {
    props.iter().map(|prop| prop.within(world)).collect()
}

/// What a new prop needs.
#[def(bridge::PropDef)]
struct PropDef {
    #[required]
    #[apart]
    asset: BreakableId,
    /// Where its origin is. A prop that is sunk in the ground is lifted out of it.
    transform: Transform,
    /// Stretches it along its own axes, by 0.001 to 1,000. A negative factor mirrors it. Default: 1.
    #[default(Vec3::ONE)]
    scale: Vec3,
    velocity: Velocity,
    /// Contacts cannot break it until it has settled, or this many seconds have passed. Use 0 for one that is thrown.
    /// Default: 2.
    #[unbounded]
    #[default(2.0)]
    arm_after: f32,
    /// Lets a tall prop stand free, where it would be anchored at its foot. Default: no.
    allow_toppling: bool,
    /// Nothing damages it but `kke_prop_shatter`. Default: no.
    invulnerable: bool,
    /// Boxes in the prop's own space. Whatever reaches into one is held fast, as by a frame or a footing.
    anchors: Slice<Aabb>,
    /// What it and its pieces collide with. Default: everything.
    groups: Groups,
    /// Any number of yours. Pieces, their bodies and events carry it.
    user_data: u64,
}

/// Places a breakable. It starts as one piece.
#[export]
fn kke_world_add_prop(world: WorldId, def: &PropDef) -> Result<PropId> {
    let mut prop = bridge::PropDef::new(def.asset.get()?);
    def.copy_to(&mut prop);
    Ok(PropId::new(world, world.write()?.add_prop(&prop)?))
}

/// Every prop, the lost ones included.
#[export]
fn kke_world_get_props(world: WorldId, props: &mut List<PropId>) -> Result {
    props.fill(world.read()?.props().map(|prop| PropId::new(world, prop)))
}

/// The props whose last piece fell out of the world, until they are restored or removed.
#[export]
fn kke_world_get_lost_props(world: WorldId, props: &mut List<PropId>) -> Result {
    props.fill(world.read()?.lost_props().iter().map(|&prop| PropId::new(world, prop)))
}

/// Removes a prop with all its pieces.
#[export]
fn kke_prop_remove(prop: PropId) -> Result {
    Ok(prop.world.write()?.remove_props(&[prop.handle()])?)
}

/// Removes many props, for little more than the cost of one.
#[export]
fn kke_world_remove_props(world: WorldId, props: &[PropId]) -> Result {
    Ok(world.write()?.remove_props(&handles(world, props)?)?)
}

/// Removes every prop.
#[export]
fn kke_world_clear_props(world: WorldId) -> Result {
    world.write()?.clear_props();
    Ok(())
}

/// Puts a prop back, whole, where it was first placed. It is not joined to any other.
#[export]
fn kke_prop_restore(prop: PropId) -> Result {
    Ok(prop.world.write()?.restore_prop(prop.handle())?)
}

/// Whether an id names a prop. One that is null or stale is no error here.
#[export]
fn kke_prop_is_valid(#[lenient] prop: PropId) -> Result<bool> {
    Ok(prop.world.read().is_ok_and(|world| world.prop(prop.handle()).is_ok()))
}

/// Your number for a prop.
#[export]
fn kke_prop_get_user_data(prop: PropId) -> Result<u64> {
    Ok(prop.world.read()?.prop(prop.handle())?.user_data)
}

/// What a prop is an instance of, as a new id to destroy.
#[export]
fn kke_prop_acquire_asset(prop: PropId) -> Result<BreakableId> {
    Ok(BreakableId::create(prop.world.read()?.prop(prop.handle())?.asset.clone()))
}

/// Shields a prop from all damage but `kke_prop_shatter`, or stops doing so.
#[export]
fn kke_prop_set_invulnerable(prop: PropId, invulnerable: bool) -> Result {
    Ok(prop.world.write()?.set_invulnerable(prop.handle(), invulnerable)?)
}

/// Changes what a prop's pieces collide with, those that it has now and those to come.
#[export]
fn kke_prop_set_groups(prop: PropId, groups: Groups) -> Result {
    Ok(prop.world.write()?.set_prop_groups(prop.handle(), groups.cast())?)
}

/// How props are bonded into a structure.
#[def(bridge::JoinDef = bridge::JoinDef::new())]
struct JoinDef {
    /// Faces this far apart still touch, in metres. Default: 0.01.
    gap: f32,
    /// The tensile strength of the joints, in Pa. Default: 0, for a quarter of the weaker material's.
    #[unbounded]
    strength: f32,
}

/// Bonds props wherever they touch, into a structure that stands while it has a path to an anchor. The result is the
/// number of joints. A null `def` means the defaults.
#[export]
fn kke_world_join_props(world: WorldId, props: &[PropId], def: Option<&JoinDef>) -> Result<u32> {
    Ok(world.write()?.join_props(&handles(world, props)?, &def.copied().unwrap_or_default().cast())?.cast())
}

#[cfg(test)]
mod tests {
    use super::*;
    use kke::prelude as rust;

    /// These two cannot take their defaults from Rust's, which need an asset.
    #[test]
    fn props_and_deformables_have_the_defaults_of_rust() {
        let block = rust::bake(&rust::TriMesh::cuboid([0.1; 3]).unwrap(), &rust::Kind::Metal.into()).unwrap();
        let solid = rust::SoftAsset::new(rust::SolidDef::new(block.tets().clone(), rust::Material::RUBBER)).unwrap();
        let mut defs = (rust::PropDef::new(block), rust::SoftBodyDef::new(&solid));
        let usual = format!("{defs:?}");
        PropDef::default().copy_to(&mut defs.0);
        crate::soft_bodies::SoftBodyDef::default().copy_to(&mut defs.1);
        assert_eq!(format!("{defs:?}"), usual);
    }
}
