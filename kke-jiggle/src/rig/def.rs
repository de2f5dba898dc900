//! What moves on a character, as its author describes it.

use super::{Collider, JiggleSettings};
use kke_core::{Result, Vec3, check};

/// The most zones, links or colliders of one rig.
pub(super) const MAX_PARTS: usize = 1024;

/// Everything that a [`Rig`](crate::Rig) simulates. Positions and lengths are in model space, at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigDef {
    /// Runs of bones that swing. No bone may be in two.
    pub chains: Vec<ChainDef>,
    /// Patches of skin that wobble without bones of their own.
    pub zones: Vec<ZoneDef>,
    /// Ties between neighbouring chains.
    pub links: Vec<LinkDef>,
    /// Shapes on the body that chains stay out of.
    pub colliders: Vec<Collider>,
    /// How large the character is, in model units. Gravity, point radii and the teleport distance are multiplied by
    /// this over 1.8, so 1.8 takes them literally. Default: the longest side of the skeleton at rest.
    pub size: Option<f32>,
    /// The rig starts afresh when a frame finds it this many metres from where it was heading. Default: 1.5.
    pub teleport_distance: f32,
}

impl RigDef {
    /// With nothing that moves.
    pub fn new() -> Self {
        let (chains, zones, links, colliders) = Default::default();
        Self { chains, zones, links, colliders, size: None, teleport_distance: 1.5 }
    }

    kke_core::setters! {
        with_size => size: f32 as Some,
        with_teleport_distance => teleport_distance: f32,
    }

    /// Adds a chain.
    #[must_use]
    pub fn with_chain(mut self, chain: ChainDef) -> Self {
        self.chains.push(chain);
        self
    }

    /// Adds a skin zone.
    #[must_use]
    pub fn with_zone(mut self, zone: ZoneDef) -> Self {
        self.zones.push(zone);
        self
    }

    /// Adds a tie between two chains.
    #[must_use]
    pub fn with_link(mut self, link: LinkDef) -> Self {
        self.links.push(link);
        self
    }

    /// Ties each of the chains with these root bones to the next, and the last to the first: a skirt.
    #[must_use]
    pub fn with_ring(mut self, roots: &[usize]) -> Self {
        let closing = roots.first().filter(|_| roots.len() > 2);
        let neighbours = roots.iter().zip(roots.iter().skip(1).chain(closing));
        self.links.extend(neighbours.map(|(&first, &second)| LinkDef::new(first, second)));
        self
    }

    /// Adds a collider.
    #[must_use]
    pub fn with_collider(mut self, collider: Collider) -> Self {
        self.colliders.push(collider);
        self
    }
}

impl Default for RigDef {
    fn default() -> Self {
        Self::new()
    }
}

/// A bone and all that hang from it, forks included. The root stays where it is animated, and turns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChainDef {
    /// The first bone.
    pub root: usize,
    /// The settings of the first bone, and of all the others unless `along` says otherwise.
    pub settings: JiggleSettings,
    /// Settings further down, each at a share of the way from the first bone (0) to the last (1), in rising order.
    /// Bones in between get a blend.
    pub along: Vec<(f32, JiggleSettings)>,
    /// Bones that merely ride on the chain, with all that hang from them.
    pub excluded: Vec<usize>,
    /// From a last bone to its virtual tip. Default: as the bone before it runs.
    pub tip: Option<Vec3>,
    /// It meets the colliders and the other chains that share one of these bits. Default: all.
    pub layers: u32,
}

impl ChainDef {
    /// From `root` down, with default settings.
    pub fn new(root: usize) -> Self {
        let settings = JiggleSettings::DEFAULT;
        Self { root, settings, along: Vec::new(), excluded: Vec::new(), tip: None, layers: u32::MAX }
    }

    kke_core::setters! {
        with_settings => settings: JiggleSettings,
        with_layers => layers: u32,
    }

    /// Adds settings `share` of the way [`along`](Self#structfield.along) the chain.
    #[must_use]
    pub fn with_settings_at(mut self, share: f32, settings: JiggleSettings) -> Self {
        self.along.insert(self.along.partition_point(|&(earlier, _)| earlier <= share), (share, settings));
        self
    }

    /// Adds a bone to [`excluded`](Self#structfield.excluded).
    #[must_use]
    pub fn excluding(mut self, bone: usize) -> Self {
        self.excluded.push(bone);
        self
    }

    /// Sets [`tip`](Self#structfield.tip).
    #[must_use]
    pub fn with_tip(self, tip: impl Into<Vec3>) -> Self {
        Self { tip: Some(tip.into()), ..self }
    }

    pub(super) fn validate(&self, bone_count: usize) -> Result<()> {
        check::index("chain root bone", self.root, bone_count)?;
        self.excluded.iter().try_for_each(|&bone| check::index("excluded bone", bone, bone_count))?;
        if let Some(tip) = self.tip {
            check::point("chain tip", tip)?;
        }
        self.settings.validate()?;
        let mut reached = 0.0;
        for &(share, settings) in &self.along {
            check::that("a place along a chain", share, (reached..=1.0).contains(&share), "from 0 to 1, and rising")?;
            settings.validate()?;
            reached = share;
        }
        Ok(())
    }

    pub(super) fn settings_at(&self, share: f32) -> JiggleSettings {
        let mut before = (0.0, self.settings);
        for &after in &self.along {
            if share < after.0 {
                return before.1.lerp(&after.1, (share - before.0) / (after.0 - before.0));
            }
            before = after;
        }
        before.1
    }
}

/// A point that rides on a bone, and drags the skin around it along as it wobbles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ZoneDef {
    /// The bone that it rides on.
    pub bone: usize,
    /// Where the skin moves most.
    pub center: Vec3,
    /// Skin further from the centre than this stays still.
    pub radius: f32,
    /// How far the centre may move. Default: an eighth of the radius.
    pub max_offset: f32,
    /// Default: [`JiggleSettings::SKIN_ZONE`].
    pub settings: JiggleSettings,
}

impl ZoneDef {
    /// A zone on `bone`.
    pub fn new(bone: usize, center: impl Into<Vec3>, radius: f32) -> Self {
        Self { bone, center: center.into(), radius, max_offset: radius / 8.0, settings: JiggleSettings::SKIN_ZONE }
    }

    kke_core::setters! {
        with_max_offset => max_offset: f32,
        with_settings => settings: JiggleSettings,
    }

    pub(super) fn validate(&self, bone_count: usize) -> Result<()> {
        check::index("zone bone", self.bone, bone_count)?;
        check::point("zone centre", self.center)?;
        check::that("zone radius", self.radius, (1e-9..=1e6).contains(&self.radius), "from 1e-9 to 1e6")?;
        let within = (0.0..=self.radius).contains(&self.max_offset);
        check::that("a zone's largest offset", self.max_offset, within, "from 0 to its radius")?;
        self.settings.validate()
    }
}

/// Ties two chains together bone by bone, like the cloth between them. Colliders do not pass between the two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkDef {
    /// The root bones of the two chains.
    pub roots: [usize; 2],
    /// The share of any widening beyond the animated gap that a step takes back, from 0 to 1. Default: 0.5.
    pub stiffness: f32,
}

impl LinkDef {
    /// Between the chains with these root bones.
    pub fn new(first_root: usize, second_root: usize) -> Self {
        Self { roots: [first_root, second_root], stiffness: 0.5 }
    }

    kke_core::setters! { with_stiffness => stiffness: f32 }
}
