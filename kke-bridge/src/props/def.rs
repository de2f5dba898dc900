//! Placing a breakable in the world.

use kke_core::{Aabb, Groups, Result, Transform, Vec3, Velocity, check};
use kke_fracture::Breakable;
use std::sync::Arc;

/// One instance of a baked asset.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PropDef {
    /// The asset, which any number of props may share.
    pub asset: Arc<Breakable>,
    /// Where its origin is. A prop that is sunk in the ground is lifted out of it.
    pub transform: Transform,
    /// Stretches it along its own axes, as [`Breakable::scaled`] does. A negative factor mirrors it. Default: 1.
    pub scale: Vec3,
    /// How it moves at the start.
    pub velocity: Velocity,
    /// Contacts cannot break it until it has settled, or this many seconds have passed. Default: 2.
    pub arm_after: f32,
    /// Lets a tall prop stand free, where it would be anchored at its foot. Default: no.
    pub allow_toppling: bool,
    /// Boxes in the asset's space, which are scaled with it. Whatever reaches into one is held fast, as by a frame or a footing.
    pub anchors: Vec<Aabb>,
    /// Nothing damages it but [`Bridge::shatter`](crate::Bridge::shatter). Default: no.
    pub invulnerable: bool,
    /// What it and its pieces collide with. Default: everything.
    pub groups: Groups,
    /// Any number of the game's. Pieces, their bodies and events carry it.
    pub user_data: u64,
}

impl PropDef {
    /// A prop at the origin.
    pub fn new(asset: impl Into<Arc<Breakable>>) -> Self {
        Self {
            asset: asset.into(),
            transform: Transform::IDENTITY,
            scale: Vec3::ONE,
            velocity: Velocity::ZERO,
            arm_after: 2.0,
            allow_toppling: false,
            anchors: Vec::new(),
            invulnerable: false,
            groups: Groups::ALL,
            user_data: 0,
        }
    }

    kke_core::setters! {
        with_transform => transform: Transform as into,
        with_scale => scale: Vec3 as into,
        with_velocity => velocity: Velocity as into,
        with_arm_after => arm_after: f32,
        with_allow_toppling => allow_toppling: bool,
        with_anchors => anchors: Vec<Aabb> as into,
        with_invulnerable => invulnerable: bool,
        with_groups => groups: Groups,
        with_user_data => user_data: u64,
    }

    /// Refuses what cannot be placed.
    pub fn validate(&self) -> Result<()> {
        self.transform.validate()?;
        Breakable::check_scale(self.scale)?;
        self.velocity.validate()?;
        check::non_negative("arm after", self.arm_after)?;
        self.anchors.iter().try_for_each(|anchor| {
            check::point("an anchor's corner", anchor.min)?;
            check::point("an anchor's corner", anchor.max)?;
            check::non_negative("an anchor's size", anchor.size().min_element())
        })
    }
}

/// How props are bonded into a structure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JoinDef {
    /// Faces this far apart still touch, in metres. Default: 0.01.
    pub gap: f32,
    /// The connections' tensile strength, in Pa. Default: a quarter of the weaker material's, as for mortar.
    pub strength: Option<f32>,
}

impl Default for JoinDef {
    fn default() -> Self {
        Self { gap: 0.01, strength: None }
    }
}

impl JoinDef {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    kke_core::setters! {
        with_gap => gap: f32,
        with_strength => strength: f32 as Some,
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::non_negative("gap", self.gap)?;
        self.strength.map_or(Ok(()), |strength| check::positive("joint strength", strength))
    }
}
