//! A body's part in the solve: how its material really gives way to the impulses found so far.

use super::{Link, Solver};
use crate::SoftBody;
use crate::collision::Anchor;
use crate::solid::Site;
use kke_core::{Mat3, SimdLevel, Vec3};

/// Impulses that have changed by this share are handed to the body even if it is too stiff to move, for its stress.
const NOTABLE: f32 = 0.1;

/// A change that would deform the body by less than this share of the rounds' tolerance waits for the next step.
/// The delay feeds a slow sway, which must stay well below the speed of sleep.
const NEGLIGIBLE: f32 = 0.1;

/// One side of one row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    site: Site,
    node_lightness: f32,
    /// The impulse that the deformation has been solved for, and the velocity that it then has here.
    pub felt: Vec3,
    pub velocity: Vec3,
    /// What the sweeps have added since.
    pending: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Coupling {
    /// The sweeps take a contact to give way as this share of its nodes' inverse mass would. It is learned from
    /// each round: too little makes the rounds overshoot, and too much makes them slow. Zero until first used.
    pub(super) softness: f32,
    /// The body's links, each with the side that it is on.
    pub(super) links: Vec<(u32, usize)>,
    pub(super) touch_count: u32,
    pub(super) touches: Vec<Touch>,
    /// How far the last round's true answer was from what the sweeps took it to be, in m/s.
    pub(super) surprise: f32,
}

kke_core::store!(Coupling { softness; links, touch_count, touches, surprise });

impl Coupling {
    /// Solves the deformation for the impulses carried over from the last step.
    pub(super) fn start(&mut self, body: &mut SoftBody, links: &[impl AsRef<Link>], level: SimdLevel) {
        self.touches.clear();
        for &(link, side) in &self.links {
            let link = links[link as usize].as_ref();
            for row in &link.rows {
                let contact = &link.contacts[row.contact as usize];
                let site = match contact.anchors[side] {
                    Anchor::Soft(site) => site,
                    Anchor::Rigid(_) => Site::new([], []),
                };
                let (pending, node_lightness) = (contact.impulse * sign(side), row.node_lightness[side]);
                self.touches.push(Touch { site, node_lightness, felt: Vec3::ZERO, velocity: Vec3::ZERO, pending });
            }
        }
        if self.softness == 0.0 {
            self.softness = body.softest();
        }
        self.respond(body, level, |_, _| ());
    }

    /// Solves it again if the sweeps have changed the impulses enough to matter.
    pub(super) fn correct(&mut self, body: &mut SoftBody, solver: &Solver, level: SimdLevel) {
        self.surprise = 0.0;
        let Some(set) = self.links.first().map(|&(link, _)| solver.set_of(link)).filter(|set| set.running) else {
            return;
        };
        let (mut touches, mut largest, mut changed, mut total) = (self.touches.iter_mut(), 0.0_f32, 0.0, 0.0);
        for &(link, side) in &self.links {
            for (impulse, touch) in solver.impulses(link).zip(touches.by_ref()) {
                touch.pending = impulse * sign(side) - touch.felt;
                largest = largest.max((touch.pending * touch.node_lightness).length_squared());
                (changed, total) = (changed + touch.pending.length_squared(), total + impulse.length_squared());
            }
        }
        let softness = self.softness;
        if largest.sqrt() * softness <= NEGLIGIBLE * set.tolerance && changed <= NOTABLE * NOTABLE * total {
            return;
        }
        let (mut work, mut answer, mut surprise) = (0.0, 0.0, 0.0_f32);
        self.respond(body, level, |touch, change| {
            surprise = surprise.max((change - touch.pending * (softness * touch.node_lightness)).length_squared());
            if touch.pending != Vec3::ZERO && touch.node_lightness > 0.0 {
                (work, answer) =
                    (work + change.dot(touch.pending), answer + change.length_squared() / touch.node_lightness);
            }
        });
        self.surprise = surprise.sqrt();
        if work > 0.0 {
            // This quotient is one step of power iteration nearer to the softest mode than Rayleigh's.
            let least = softness * if self.surprise > 4.0 * set.tolerance { 0.2 } else { 0.8 };
            self.softness = (answer / work).max(least).min(8.0 * body.softest());
        }
    }

    /// `observe` sees each touch with the change in its velocity.
    fn respond(&mut self, body: &mut SoftBody, level: SimdLevel, mut observe: impl FnMut(&Touch, Vec3)) {
        let to_world = Mat3::from_quat(body.pose.rotation);
        let to_body = to_world.transpose();
        for touch in self.touches.iter().filter(|touch| touch.pending != Vec3::ZERO) {
            let impulse = to_body * touch.pending;
            touch.site.terms().for_each(|(node, weight)| body.deformation.push(node, impulse * weight));
        }
        body.relax(level);
        for touch in &mut self.touches {
            let velocity = to_world * touch.site.sample(&body.deformation.velocity);
            // A body that has failed is taken out after the step, and must not spread NaN before that.
            let velocity = if velocity.length_squared() < 1e12 { velocity } else { Vec3::ZERO };
            observe(touch, velocity - touch.velocity);
            (touch.velocity, touch.felt) = (velocity, touch.felt + touch.pending);
        }
    }
}

/// The sign of a row's impulse on each side.
pub(super) fn sign(side: usize) -> f32 {
    if side == 0 { 1.0 } else { -1.0 }
}
