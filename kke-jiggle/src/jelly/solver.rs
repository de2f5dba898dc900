//! One fixed step of jellies and balls that the caller owns.

use super::stacking::Neighbours;
use super::{Ball, Jelly, JellySettings, ball};
use kke_core::{Result, parallel};

/// Jellies that one thread takes at a time.
const GRAIN: usize = 4;

/// Steps plain slices of jellies and balls, for hosts that want no [`JellyWorld`](crate::JellyWorld).
///
/// ```
/// use kke_jiggle::{Ball, Jelly, JellyDef, JellySettings, JellySolver};
///
/// let mut jellies = [Jelly::new(&JellyDef::new([0.6, 0.4, 0.6]))?];
/// let mut balls = [Ball::new([0.0, 1.0, 0.0], 0.06, 0.2)?];
/// let mut solver = JellySolver::new(JellySettings::new())?;
/// for _ in 0..600 {
///     solver.step(&mut jellies, &mut balls);
/// }
/// assert!(balls[0].position().y > 0.35, "the ball lies on top");
/// # Ok::<(), kke_jiggle::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct JellySolver {
    settings: JellySettings,
    sweep: Vec<(f32, usize)>,
    neighbours: Neighbours,
}

impl JellySolver {
    /// Refuses settings that are out of range.
    pub fn new(settings: JellySettings) -> Result<Self> {
        settings.validate()?;
        Ok(Self { settings, ..Self::default() })
    }

    /// What it was made with.
    pub fn settings(&self) -> &JellySettings {
        &self.settings
    }

    /// Advances by [`JELLY_STEP`](crate::JELLY_STEP), and returns how many pairs of things touched.
    ///
    /// Balls and jellies all meet each other and the ground.
    pub fn step(&mut self, jellies: &mut [Jelly], balls: &mut [Ball]) -> usize {
        let (settings, level) = (&self.settings, self.settings.simd);
        balls.iter_mut().for_each(|ball| ball.predict(settings.gravity));
        let mut contacts = ball::collide(balls, &mut self.sweep, settings.friction);
        self.neighbours.find(jellies, settings);
        parallel::for_each(
            jellies,
            GRAIN,
            |_, jelly| kke_core::dispatch!(level, simd => jelly.step(simd, balls, settings)),
        );
        if self.neighbours.count() > 0 {
            contacts += self.neighbours.count();
            for _ in 0..settings.iterations {
                parallel::for_each(jellies, 2 * GRAIN, |_, jelly| {
                    if jelly.neighbours > 0 {
                        kke_core::dispatch!(level, simd => jelly.relax(simd, settings));
                    }
                });
                self.neighbours.solve(jellies, settings);
            }
            for jelly in jellies.iter_mut().filter(|jelly| jelly.neighbours > 0) {
                kke_core::dispatch!(level, simd => jelly.end_step(simd, settings));
            }
        }
        for jelly in jellies.iter() {
            jelly.contacts.push_balls(balls);
            contacts += jelly.contacts.touching();
        }
        contacts += balls.iter_mut().map(|ball| usize::from(ball.land(settings))).sum::<usize>();
        for jelly in jellies {
            kke_core::dispatch!(level, simd => jelly.depenetrate(simd, balls));
        }
        contacts
    }

    pub(super) fn set_settings(&mut self, settings: JellySettings) -> Result<()> {
        settings.validate()?;
        self.settings = settings;
        Ok(())
    }
}
