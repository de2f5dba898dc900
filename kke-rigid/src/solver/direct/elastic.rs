//! A joint whose anchors part as a spring's ends do, by implicit Euler (Catto, *Soft Constraints*, 2011).

/// The damping over the stiffness, in seconds. A bungee jump, at 1 to 2 rad/s, then has a damping ratio of 3 to 6%.
const RETARDATION: f32 = 0.06;

#[derive(Clone, Copy, Debug)]
pub(super) struct Elastic {
    /// The speed of parting for a unit impulse, in 1/kg.
    pub softness: f64,
    /// The share of the gap that it closes in a second, when nothing pulls.
    pub rate: f32,
}

impl Elastic {
    /// From a compliance in m/N. `None` if the joint is rigid.
    pub fn new(compliance: f32, substep: f32) -> Option<Self> {
        let rate = 1.0 / (RETARDATION + substep);
        (compliance > 0.0).then(|| Self { softness: f64::from(compliance) * f64::from(rate / substep), rate })
    }
}
