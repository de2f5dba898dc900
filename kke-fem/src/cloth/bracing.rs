//! Loads that are too heavy for the particles. A taut tether from one that a body presses on, or is tied to, is an elastic
//! cord between that body and the anchor.

use super::anchors::Anchors;
use super::collider::Proxy;
use super::contacts::Pressed;
use super::state::Cloth;
use kke_core::Vec3;
use kke_core::glam::Vec4;

/// A cord is taut only this much beyond its tether, as a share and in metres. A body that merely brushes the cloth aside
/// gets no further.
const SLACK: (f32, f32) = (0.005, 0.002);
/// A cord's damping over its stiffness, in seconds. Fabric gives back little of a blow.
const RETARDATION: f32 = 0.02;
/// A load on a patch spreads over a strip this many times as wide.
const SPREAD: f32 = 3.0;
/// Cloth that creases around a load resists its sliding and swinging with this share of the tension.
const CREASING: f32 = 0.04;
/// A cord counts as at least this long, in metres, since the cloth around a short one gives too.
const SHORTEST: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub(super) struct Bracing {
    /// The most that a cord was strained in this step.
    pub strain: f32,
    /// The particles whose cords were strained past the fabric's strength, with the direction of each.
    pub overloaded: Vec<(u32, Vec3)>,
}

/// What a substep's cords act on.
pub(super) struct Rigging<'a> {
    pub cloth: &'a Cloth,
    pub anchors: &'a mut Anchors,
    pub proxies: &'a mut [Proxy],
    pub substep: f32,
}

impl Bracing {
    pub fn solve(&mut self, mut rigging: Rigging, points: &[Vec4], pressed: &[Pressed]) {
        let Cloth { tethers, pins, .. } = rigging.cloth;
        for patch in pressed.chunk_by(|a, b| a.proxy == b.proxy).filter(|_| !tethers.anchors.is_empty()) {
            self.bear(&mut rigging, points, patch);
        }
        for (anchor, &particle) in tethers.anchors.iter().enumerate().take(pins.len()) {
            let Some(proxy) = rigging.anchors.proxy(anchor) else { continue };
            let point = rigging.anchors.points[anchor].truncate();
            let cords = tethers.of(particle).filter(|&(other, _)| rigging.anchors.proxy(other) != Some(proxy));
            // A cord between two bodies is seen from both its ends.
            let shares: usize = cords.map(|(other, _)| 1 + usize::from(rigging.anchors.proxy(other).is_some())).sum();
            for tether in tethers.of(particle) {
                let Some(pull) = rigging.pull(proxy, point, tether, [tethers.widths[anchor] / shares as f32, 0.0])
                else {
                    continue;
                };
                rigging.anchors.nudge(anchor, -pull.nudge, rigging.proxies);
                self.strain = self.strain.max(pull.strain);
            }
        }
    }

    /// The cords of the particles that one body presses on.
    fn bear(&mut self, rigging: &mut Rigging, points: &[Vec4], patch: &[Pressed]) {
        let Cloth { tethers, weave, fabric, .. } = rigging.cloth;
        // A strip narrows towards the ties, and is no stiffer than it is there.
        let at_ties = 2.0 * tethers.widths.iter().sum::<f32>() / tethers.far.len() as f32;
        let width = (weave.spacing * SPREAD * (patch.len() as f32).sqrt()).min(at_ties) / patch.len() as f32;
        for &Pressed { proxy, particle } in patch.iter().filter(|pressed| tethers.is_braced[pressed.particle as usize])
        {
            let point = points[particle as usize].truncate();
            for tether in tethers.of(particle) {
                let Some(Pull { nudge, strain }) = rigging.pull(proxy, point, tether, [width, CREASING]) else {
                    continue;
                };
                rigging.proxies[proxy].press(-nudge, point, nudge.length());
                self.strain = self.strain.max(strain);
                self.overloaded.extend((strain * fabric.stiffness > fabric.strength).then_some((particle, nudge)));
            }
        }
    }
}

/// What a taut cord does in a substep.
struct Pull {
    /// On the anchor.
    nudge: Vec3,
    strain: f32,
}

impl Rigging<'_> {
    /// Gives the anchor what a cord of this width pulls it with, if it is taut.
    fn pull(
        &mut self,
        proxy: usize,
        point: Vec3,
        (anchor, length): (usize, f32),
        [width, friction]: [f32; 2],
    ) -> Option<Pull> {
        let holder = Some(self.anchors.proxy(anchor)).filter(|&holder| holder != Some(proxy))?;
        let (body, end) = (&self.proxies[proxy], self.anchors.position(anchor, self.proxies));
        let (direction, distance) = (point + body.shift_at(point) - end).normalize_and_length();
        let extension = Some(distance - length * (1.0 + SLACK.0) - SLACK.1).filter(|&extension| extension > 0.0)?;
        let (mut travel, mut inverse_mass) =
            (body.travel_at(point, self.substep), body.inverse_mass_at(point, direction));
        if let Some(holder) = holder.map(|at| &self.proxies[at]) {
            travel -= holder.travel_at(end, self.substep);
            inverse_mass += holder.inverse_mass_at(end, direction);
        }
        let (length, damping) = (length.max(SHORTEST), RETARDATION / self.substep);
        let stiffness = self.cloth.fabric.stiffness * width / length * self.substep * self.substep;
        // Damping that set in at full strength would strike the body, and tear the cloth, as the cord comes taut.
        let damped = extension + (damping * travel.dot(direction)).clamp(-extension, 2.0 * extension);
        let tension = damped * stiffness / (1.0 + inverse_mass * stiffness * (1.0 + damping));
        let (across, swing) = travel.reject_from_normalized(direction).normalize_and_length();
        let resistance = (friction * tension).min(0.5 * swing / body.greatest_inverse_mass_at(point));
        let nudge = direction * tension + if swing > 0.0 { across * resistance } else { Vec3::ZERO };
        self.anchors.nudge(anchor, nudge, self.proxies);
        Some(Pull { nudge, strain: extension / length })
    }
}
