//! What a vehicle is made of.

use kke_core::{BodyId, Error, Result, Vec3, check};

const MOST_WHEELS: usize = 32;
const MOST_GEARS: usize = 24;

/// Wheels, an engine and brakes on a body. Places and directions are in that body's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleDef {
    /// A dynamic body, which may be a prop's. Its shape must be clear of the ground.
    pub chassis: BodyId,
    /// 1 to 32.
    pub wheels: Vec<WheelDef>,
    /// A unit vector. Default: +Z.
    pub forward: Vec3,
    /// A unit vector across that. Default: +Y.
    pub up: Vec3,
    /// What drives it.
    pub engine: Engine,
    /// The share of the drive that the differentials can move to the slower wheels: 0 is open, 1 locked. Default: 0.5.
    pub differential_lock: f32,
    /// How stiffly the wheels of an axle are tied to each other, as a share of their springs. Default: 0.5.
    pub anti_roll: f32,
    /// The share of the way from the ground to the centre of mass at which cornering forces act. More resists rolling
    /// over, as a lower centre of mass would. Default: 0.5.
    pub roll_center: f32,
    /// How fast the steering turns, in full locks a second. Default: 4.
    pub steering_speed: f32,
    /// Its frontal area times its drag coefficient, in m². Default: 0.7.
    pub drag_area: f32,
    /// Anti-lock brakes, traction control, less steering at speed and into a slide, so that keys can drive it. Default: on.
    pub assists: bool,
}

/// One wheel, with its suspension and its brake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelDef {
    /// Where its middle is when the vehicle stands on level ground.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// In metres. Default: 0.6 of the radius.
    pub width: f32,
    /// In kg. It gives the wheel's inertia, and its mass if it comes off. Default: 180 for each m² of the radius squared.
    pub mass: f32,
    /// How far it moves up and down from its position, in metres. Default: half the radius.
    pub travel: f32,
    /// The rate at which the chassis bounces on it, in Hz. Default: 1.5.
    pub frequency: f32,
    /// The share of critical damping. Default: 0.5.
    pub damping: f32,
    /// Its angle at full lock, in radians. A negative one steers the other way. Default: 0.
    pub steering: f32,
    /// Its part of the engine's torque, against that of the other wheels. Default: 0.
    pub drive: f32,
    /// The force of its brake, in multiples of its share of the weight. Default: 2.
    pub brake: f32,
    /// The same for the handbrake. Default: 0.
    pub handbrake: f32,
    /// The force at which it comes off, in multiples of its share of the weight. Default: infinite.
    pub strength: f32,
    /// How it grips.
    pub tyre: Tyre,
}

/// A tyre's force grows in proportion to its slip up to a peak, and past that falls to the force of sliding.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tyre {
    /// The peak force over the load, on ground whose own friction is 0.5 or more. Default: 1.
    pub friction: f32,
    /// The share of that which is left in a slide. Default: 0.8.
    pub sliding: f32,
    /// The slip at the peak: the share of the speed along the wheel, and the angle in radians. Default: 0.1 and 0.12.
    pub peak_slip: [f32; 2],
    /// The force that resists rolling, over the load. Default: 0.012.
    pub rolling_resistance: f32,
}

/// An engine and its gearbox.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Engine {
    /// At its peak, in N·m. It has 70% of that at idle and 85% at its limit. Default: 250.
    pub torque: f32,
    /// In revolutions a minute. Default: 900.
    pub idle_rpm: f32,
    /// Likewise. Default: 6,500.
    pub max_rpm: f32,
    /// In kg·m². Default: 0.15.
    pub inertia: f32,
    /// Turns of the engine for each of the wheels, from first gear up: 1 to 24. Default: five, from 13 to 3.3.
    pub gears: Vec<f32>,
    /// The same for reverse. Default: 12.
    pub reverse: f32,
    /// How long a change of gear cuts the drive, in seconds. Default: 0.2.
    pub shift_time: f32,
}

impl VehicleDef {
    /// A vehicle with these wheels.
    pub fn new(chassis: BodyId, wheels: impl Into<Vec<WheelDef>>) -> Self {
        Self {
            chassis,
            wheels: wheels.into(),
            forward: Vec3::Z,
            up: Vec3::Y,
            engine: Engine::default(),
            differential_lock: 0.5,
            anti_roll: 0.5,
            roll_center: 0.5,
            steering_speed: 4.0,
            drag_area: 0.7,
            assists: true,
        }
    }

    /// A car of 1 to 2 t that faces +Z, with four driven wheels. `front_left` and `rear_left` are the middles of two of
    /// them, which are mirrored in X. They come in the order front left, front right, rear left, rear right.
    pub fn car(chassis: BodyId, front_left: impl Into<Vec3>, rear_left: impl Into<Vec3>, radius: f32) -> Self {
        let front = WheelDef::new(front_left, radius).with_steering(0.6).with_drive(0.55);
        // Rear tyres that grip a little more keep it from spinning.
        let tyre = Tyre::default().with_friction(1.05).with_peak_slip([0.1, 0.09]);
        let rear = WheelDef::new(rear_left, radius).with_drive(0.45).with_handbrake(3.0).with_tyre(tyre);
        let mirrored = |wheel: WheelDef| wheel.with_position(wheel.position.with_x(-wheel.position.x));
        Self::new(chassis, [front, mirrored(front), rear, mirrored(rear)])
    }

    kke_core::setters! {
        with_forward => forward: Vec3 as into,
        with_up => up: Vec3 as into,
        with_engine => engine: Engine,
        with_differential_lock => differential_lock: f32,
        with_anti_roll => anti_roll: f32,
        with_roll_center => roll_center: f32,
        with_steering_speed => steering_speed: f32,
        with_drag_area => drag_area: f32,
        with_assists => assists: bool,
    }

    /// Refuses NaN, and numbers that are out of range.
    pub fn validate(&self) -> Result<()> {
        check::not_empty("the list of wheels", self.wheels.len()).and(check::at_most(
            "wheels",
            self.wheels.len(),
            MOST_WHEELS,
        ))?;
        if !(self.forward.is_normalized() && self.up.is_normalized() && self.forward.dot(self.up).abs() < 1e-3) {
            return Err(Error::Invalid {
                what: "the vehicle",
                reason: "forward and up must be unit vectors at a right angle",
            });
        }
        self.wheels.iter().try_for_each(WheelDef::validate)?;
        check::fraction("the differential's lock", self.differential_lock)?;
        check::fraction("the roll centre", self.roll_center)?;
        within("anti-roll", self.anti_roll, [0.0, 10.0], "from 0 to 10")?;
        within("the steering's speed", self.steering_speed, [0.01, 1e3], "from 0.01 to 1,000")?;
        within("the drag area", self.drag_area, [0.0, 100.0], "from 0 to 100 m²")?;
        self.engine.validate()
    }

    /// A unit vector to the vehicle's left.
    pub(super) fn left(&self) -> Vec3 {
        self.up.cross(self.forward)
    }
}

impl WheelDef {
    /// A wheel that is neither steered nor driven.
    pub fn new(position: impl Into<Vec3>, radius: f32) -> Self {
        Self {
            position: position.into(),
            radius,
            width: 0.6 * radius,
            mass: 180.0 * radius * radius,
            travel: 0.5 * radius,
            frequency: 1.5,
            damping: 0.5,
            steering: 0.0,
            drive: 0.0,
            brake: 2.0,
            handbrake: 0.0,
            strength: f32::INFINITY,
            tyre: Tyre::default(),
        }
    }

    kke_core::setters! {
        with_position => position: Vec3 as into,
        with_width => width: f32,
        with_mass => mass: f32,
        with_travel => travel: f32,
        with_frequency => frequency: f32,
        with_damping => damping: f32,
        with_steering => steering: f32,
        with_drive => drive: f32,
        with_brake => brake: f32,
        with_handbrake => handbrake: f32,
        with_strength => strength: f32,
        with_tyre => tyre: Tyre,
    }

    fn validate(&self) -> Result<()> {
        within("a wheel's distance from its chassis", self.position.length(), [0.0, 1e3], "at most 1 km")?;
        let lengths =
            [("a wheel's radius", self.radius), ("a wheel's width", self.width), ("a wheel's travel", self.travel)];
        lengths.into_iter().try_for_each(|(what, length)| within(what, length, [1e-3, 100.0], "from 1 mm to 100 m"))?;
        within("a wheel's mass", self.mass, [1e-4, 1e6], "from 0.1 g to 1,000 t")?;
        within("a suspension's frequency", self.frequency, [0.1, 20.0], "from 0.1 to 20 Hz")?;
        within("a wheel's steering", self.steering, [-1.4, 1.4], "from -1.4 to 1.4 radians")?;
        let Tyre { friction, sliding, peak_slip, rolling_resistance } = self.tyre;
        let factors = [
            ("a suspension's damping", self.damping),
            ("a wheel's drive", self.drive),
            ("a wheel's brake", self.brake),
            ("a wheel's handbrake", self.handbrake),
            ("a tyre's friction", friction),
        ];
        factors.into_iter().try_for_each(|(what, factor)| within(what, factor, [0.0, 100.0], "from 0 to 100"))?;
        within("a wheel's strength", self.strength.clamp(0.0, f32::MAX), [1.0, f32::MAX], "at least 1")?;
        check::fraction("a tyre's sliding", sliding)
            .and(check::fraction("a tyre's rolling resistance", rolling_resistance))?;
        peak_slip.into_iter().try_for_each(|slip| within("a tyre's peak slip", slip, [1e-3, 1.0], "from 0.001 to 1"))
    }

    /// About its axle, in kg·m². Most of a wheel's mass is near its rim.
    pub(super) fn inertia(&self) -> f32 {
        0.6 * self.mass * self.radius * self.radius
    }
}

impl Default for Tyre {
    fn default() -> Self {
        Self { friction: 1.0, sliding: 0.8, peak_slip: [0.1, 0.12], rolling_resistance: 0.012 }
    }
}

impl Tyre {
    kke_core::setters! {
        with_friction => friction: f32,
        with_sliding => sliding: f32,
        with_peak_slip => peak_slip: [f32; 2],
        with_rolling_resistance => rolling_resistance: f32,
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            torque: 250.0,
            idle_rpm: 900.0,
            max_rpm: 6500.0,
            inertia: 0.15,
            gears: vec![13.0, 8.0, 5.6, 4.2, 3.3],
            reverse: 12.0,
            shift_time: 0.2,
        }
    }
}

impl Engine {
    kke_core::setters! {
        with_torque => torque: f32,
        with_idle_rpm => idle_rpm: f32,
        with_max_rpm => max_rpm: f32,
        with_inertia => inertia: f32,
        with_gears => gears: Vec<f32> as into,
        with_reverse => reverse: f32,
        with_shift_time => shift_time: f32,
    }

    fn validate(&self) -> Result<()> {
        within("an engine's torque", self.torque, [0.0, 1e7], "from 0 to 1e7 N·m")?;
        within("an engine's idle speed", self.idle_rpm, [0.0, 1e5], "from 0 to 100,000 rpm")?;
        within("an engine's top speed", self.max_rpm, [self.idle_rpm + 1.0, 1e6], "over its idle speed")?;
        within("an engine's inertia", self.inertia, [0.0, 1e4], "from 0 to 10,000 kg·m²")?;
        within("the time of a gear change", self.shift_time, [0.0, 10.0], "from 0 to 10 s")?;
        check::not_empty("the list of gears", self.gears.len()).and(check::at_most(
            "gears",
            self.gears.len(),
            MOST_GEARS,
        ))?;
        let mut ratios = self.gears.iter().chain([&self.reverse]);
        ratios.try_for_each(|&ratio| within("a gear's ratio", ratio, [0.01, 1e3], "from 0.01 to 1,000"))
    }

    /// That of a gear: negative in reverse, and 0 in neutral.
    pub(super) fn ratio(&self, gear: i32) -> f32 {
        match gear {
            ..0 => -self.reverse,
            0 => 0.0,
            _ => self.gears[(gear as usize).min(self.gears.len()) - 1],
        }
    }

    /// At full throttle, in N·m.
    pub(super) fn torque_at(&self, rpm: f32) -> f32 {
        const PEAK: f32 = 0.6;
        let share = ((rpm - self.idle_rpm) / (self.max_rpm - self.idle_rpm)).clamp(0.0, 1.0);
        let (off_peak, loss) =
            if share < PEAK { (1.0 - share / PEAK, 0.3) } else { ((share - PEAK) / (1.0 - PEAK), 0.15) };
        self.torque * (1.0 - loss * off_peak * off_peak)
    }
}

fn within(what: &'static str, value: f32, [low, high]: [f32; 2], expected: &'static str) -> Result<()> {
    check::that(what, value, (low..=high).contains(&value), expected)
}
