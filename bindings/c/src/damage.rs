//! Bullets, explosions and fields. Collisions and heavy loads break props with no call of yours.

use crate::pieces::PieceId;
use crate::prelude::*;
use crate::props::PropId;
use kke::{bridge, core};

/// A hit at a point, such as a bullet or the blow of an axe. It acts as a steel ball would.
#[def(bridge::Damage = bridge::Damage::new(Vec3::ZERO, Vec3::ZERO, 0.0))]
struct Damage {
    /// In world space.
    #[required]
    point: Vec3,
    /// The way it travels, of any length.
    #[required]
    direction: Vec3,
    /// In joules. A pistol bullet has about 500, a rifle bullet 2,000 and a sledgehammer 300.
    #[required]
    energy: f32,
    /// In m/s. For the same energy, a slower hit is heavier: it pushes more and spreads further. Default: 350.
    speed: f32,
    /// In metres. Default: 0.005.
    radius: f32,
    /// Whether hits on the same chunk add up until it gives. Default: yes.
    accumulates: bool,
}

/// What a hit did.
#[record]
struct DamageReport {
    /// Whether the piece was holed, cracked, dented or broken.
    gave: bool,
    /// Whether the hit came out behind. If so, the rest says how it goes on.
    went_through: bool,
    /// Just behind the wall.
    point: Vec3,
    direction: Vec3,
    /// What it has left, in joules.
    energy: f32,
    /// In m/s.
    speed: f32,
    reserved: [u32; 7],
}

/// Hits a piece now. If it has broken since the last step, the hit lands on the part that is there, so all of a
/// shotgun's rays can be cast first.
#[export]
fn kke_piece_strike(piece: PieceId, damage: &Damage) -> Result<DamageReport> {
    let report = piece.world.write()?.strike(piece.handle(), &damage.cast())?;
    let stopped = DamageReport { gave: report.gave, ..Default::default() };
    Ok(report.onward.map_or(stopped, |bridge::Damage { point, direction, energy, speed, .. }| DamageReport {
        went_through: true,
        point,
        direction,
        energy,
        speed,
        ..stopped
    }))
}

/// Takes a prop apart into all its chunks now, with no push.
#[export]
fn kke_prop_shatter(prop: PropId) -> Result {
    Ok(prop.world.write()?.shatter(prop.handle())?)
}

/// An explosion that pushes on exposed area, so that light things fly and heavy ones barely move.
#[def(bridge::Charge = bridge::Charge::grenade(Vec3::ZERO))]
struct Charge {
    #[required]
    center: Vec3,
    /// The mass of TNT that would do the same, in kg. A rocket has 1 and a satchel 10. Default: 0.2, a grenade.
    tnt: f32,
    /// What it acts on. Default: everything.
    groups: Groups,
}

/// Sets off a charge, and gives the number of bodies that it pushed. What it breaks comes apart in the next step.
#[export]
fn kke_world_detonate(world: WorldId, charge: &Charge) -> Result<u32> {
    Ok(world.write()?.detonate(&charge.cast())?.cast())
}

/// An explosion that changes the velocity of any mass alike, and fades to nothing at its radius.
#[def(core::Blast = core::Blast::new(Vec3::ZERO, 0.0, 0.0))]
struct Blast {
    #[required]
    center: Vec3,
    /// In metres.
    #[required]
    radius: f32,
    /// The change of velocity at the centre, in m/s.
    #[required]
    speed: f32,
    /// What it pushes. Default: everything.
    groups: Groups,
}

/// The same for a blast. What stands shelters what is behind it, from either.
#[export]
fn kke_world_blast(world: WorldId, blast: &Blast) -> Result<u32> {
    Ok(world.write()?.blast(&blast.cast())?.cast())
}

/// How a field weakens from its centre to its surface.
#[choice(bridge::Falloff)]
enum Falloff {
    None,
    Linear,
    /// Along an S-curve.
    Smooth,
}

/// What a field does.
#[choice]
enum EffectKind {
    /// Pushes each dynamic body with `vector`, in N, for one step.
    Force,
    /// The same with `amount`, away from the centre. A negative one pulls.
    RadialForce,
    /// Adds `vector` to each velocity, in m/s.
    Velocity,
    /// Stresses every bond by `amount`, in Pa, which breaks the weaker ones.
    Strain,
    /// Releases anchors, thaws frozen rubble, and makes inactive bodies dynamic.
    Activate,
    /// Anchors the chunks of props where they are.
    Anchor,
    /// Puts bodies to sleep.
    Sleep,
    /// Removes the pieces of props, debris included.
    Remove,
}

/// One effect of a field.
#[value]
struct Effect {
    kind: EffectKind,
    vector: Vec3,
    amount: f32,
}

impl Cast<bridge::Effect> for Effect {
    fn cast(&self) -> bridge::Effect {
        match self.kind {
            EffectKind::Force => bridge::Effect::Force(self.vector),
            EffectKind::RadialForce => bridge::Effect::RadialForce(self.amount),
            EffectKind::Velocity => bridge::Effect::Velocity(self.vector),
            EffectKind::Strain => bridge::Effect::Strain(self.amount),
            EffectKind::Activate => bridge::Effect::Activate,
            EffectKind::Anchor => bridge::Effect::Anchor,
            EffectKind::Sleep => bridge::Effect::Sleep,
            EffectKind::Remove => bridge::Effect::Remove,
        }
    }
}

/// Effects over a ball or a box.
#[def(bridge::Field = bridge::Field::sphere(Vec3::ZERO, 1.0))]
struct Field {
    /// Where its centre is, and how a box is turned.
    #[required]
    transform: Transform,
    /// Of a ball, in metres. Default: 0, for a box.
    #[apart]
    radius: f32,
    /// Half of each side of a box.
    #[apart]
    half_extents: Vec3,
    /// Default: none.
    falloff: Falloff,
    /// What it acts on. Default: everything.
    groups: Groups,
    /// Pieces that it breaks loose get its other effects too.
    #[required]
    effects: Slice<Effect>,
}

/// Has a field push, break or remove what is in it, at the start of the next step.
#[export]
fn kke_world_apply_field(world: WorldId, field: &Field) -> Result {
    let mut shaped = match field.radius {
        0.0 => bridge::Field::cuboid(Vec3::ZERO, field.half_extents),
        radius => bridge::Field::sphere(Vec3::ZERO, radius),
    };
    field.copy_to(&mut shaped);
    Ok(world.write()?.apply_field(&shaped)?)
}
