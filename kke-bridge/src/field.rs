//! Acting on everything in a volume.

use kke_core::codec::within_limits;
use kke_core::{Aabb, Groups, PhysicsWorld, Result, Transform, Vec3, check};
use kke_fem::SoftWorld;

/// How a field weakens from its centre to its surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Falloff {
    /// Full strength throughout.
    #[default]
    None,
    /// In a straight line, to nothing at the surface.
    Linear,
    /// Along an S-curve, to nothing at the surface.
    Smooth,
}

kke_core::store!(enum Falloff { 0 => None, 1 => Linear, 2 => Smooth });

/// What a field does. Amounts are scaled by the falloff at each body's centre of mass, or at each bond.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Pushes each dynamic body with this force in newtons, for one step.
    Force(Vec3),
    /// As [`Force`](Self::Force), away from the centre. A negative one pulls.
    RadialForce(f32),
    /// Adds this velocity in m/s, whatever the mass.
    Velocity(Vec3),
    /// Stresses every bond by this many Pa, which breaks the weaker ones: clusters part before chunks do.
    Strain(f32),
    /// Releases anchors, thaws frozen rubble, and makes inactive bodies dynamic.
    Activate,
    /// Anchors the chunks of breakables where they are.
    Anchor,
    /// Puts bodies to sleep.
    Sleep,
    /// Removes the pieces of breakables that lie inside, debris included. The game's own bodies stay.
    Remove,
}

kke_core::store!(enum Effect {

    0 => Force(a), 1 => RadialForce(a), 2 => Velocity(a), 3 => Strain(a), 4 => Activate, 5 => Anchor, 6 => Sleep, 7 => Remove
});

/// Effects over a ball or a box, for one step.
///
/// ```
/// use kke_bridge::{Effect, Falloff, Field};
///
/// let uplift = Field::sphere([0.0, 1.0, 0.0], 3.0)
///     .with_falloff(Falloff::Linear)
///     .with_effects([Effect::Strain(6e6), Effect::Velocity([0.0, 5.0, 0.0].into())]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Where its centre is, and how a box is turned.
    pub transform: Transform,
    /// Default: none.
    pub falloff: Falloff,
    /// What it does. Pieces that it breaks loose get the other effects too.
    pub effects: Vec<Effect>,
    /// What it acts on. Default: everything.
    pub groups: Groups,
    half_extents: Vec3,
    is_round: bool,
}

kke_core::store!(Field { transform, falloff, effects, groups, half_extents, is_round } where Self::check_stored);

impl Field {
    /// A ball, with its radius in metres.
    pub fn sphere(center: impl Into<Vec3>, radius: f32) -> Self {
        Self { is_round: true, ..Self::cuboid(Transform::at(center), Vec3::splat(radius)) }
    }

    /// A box, from half of each side in metres.
    pub fn cuboid(transform: impl Into<Transform>, half_extents: impl Into<Vec3>) -> Self {
        let (transform, half_extents) = (transform.into(), half_extents.into());
        Self {
            transform,
            falloff: Falloff::None,
            effects: Vec::new(),
            groups: Groups::ALL,
            half_extents,
            is_round: false,
        }
    }

    kke_core::setters! {
        with_falloff => falloff: Falloff,
        with_effects => effects: Vec<Effect> as into,
        with_groups => groups: Groups,
    }

    fn check_stored(&self) -> Result<()> {
        Self { transform: within_limits(self.transform), ..self.clone() }.validate()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.transform.validate()?;
        check::point("the field's size", self.half_extents)?;
        check::positive("the field's size", self.half_extents.min_element())?;
        self.effects.iter().try_for_each(|effect| match *effect {
            Effect::Force(vector) | Effect::Velocity(vector) => check::vector("a field's effect", vector),
            Effect::RadialForce(amount) | Effect::Strain(amount) => check::finite("a field's effect", amount),
            Effect::Activate | Effect::Anchor | Effect::Sleep | Effect::Remove => Ok(()),
        })
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::around(Vec3::ZERO, self.half_extents).transformed(&self.transform)
    }

    /// The same field as seen from inside a frame.
    pub(crate) fn seen_from(&self, frame: &Transform) -> Self {
        Self { transform: frame.local_transform(&self.transform), ..self.clone() }
    }

    /// From 0 to 1, or `None` outside.
    pub(crate) fn weight(&self, point: Vec3) -> Option<f32> {
        let scaled = self.transform.local_point(point) / self.half_extents;
        let depth = 1.0 - if self.is_round { scaled.length() } else { scaled.abs().max_element() };
        (depth >= 0.0).then_some(match self.falloff {
            Falloff::None => 1.0,
            Falloff::Linear => depth,
            Falloff::Smooth => depth * depth * (3.0 - 2.0 * depth),
        })
    }

    /// The change of velocity that a step of `dt` gives `mass` kg at `point`, if any.
    pub(crate) fn kick(&self, point: Vec3, mass: f32, dt: f32) -> Option<Vec3> {
        let kicks = self.effects.iter().map(|effect| match *effect {
            Effect::Force(force) => force * (dt / mass),
            Effect::RadialForce(force) => (point - self.transform.position).normalize_or_zero() * (force * dt / mass),
            Effect::Velocity(velocity) => velocity,
            _ => Vec3::ZERO,
        });
        Some(kicks.sum::<Vec3>() * self.weight(point)?).filter(|kick| *kick != Vec3::ZERO && kick.is_finite())
    }

    pub(crate) fn push_deformables(&self, soft: &mut SoftWorld, dt: f32) {
        let mut found = Vec::new();
        soft.query_bounds(&self.bounds(), &mut found);
        for id in found.into_iter().filter_map(|body| body.soft()) {
            let body = soft.body(id).ok().filter(|body| self.groups.meets(body.groups()) && !body.is_pinned());
            let kick =
                body.and_then(|body| self.kick(body.transform().point(body.mass_properties().center), body.mass(), dt));
            kick.map(|kick| soft.add_velocity(id, kick));
        }
    }

    /// The stress that it puts on bonds at its centre, in Pa.
    pub(crate) fn stress(&self) -> f32 {
        self.effects.iter().map(|effect| if let Effect::Strain(stress) = effect { *stress } else { 0.0 }).sum()
    }

    pub(crate) fn has(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }
}
