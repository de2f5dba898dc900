//! What water does to one body, from the part of its surface that is wet.
//!
//! Each triangle is clipped at the level (Catto, "Exact buoyancy for polyhedra", 2006), which gives the volume that is
//! displaced, the waterplane, and the faces that push against the water.

use super::def::Water;
use kke_core::{MassProperties, Mat3, Shape, Transform, Vec3, Velocity, math};
use std::f32::consts::{PI, TAU};

/// The drag coefficients of a face that moves squarely into the water, and of a ball.
const FACE_DRAG: f32 = 1.0;
const BALL_DRAG: f32 = 0.47;
/// The share of critical damping with which waves carry off a floating body's bobbing. Tuned by eye.
const WAVE_DAMPING: f32 = 0.3;
/// Drag that goes with speed, and not with its square, in 1/s of the displaced mass. Real water has far less, and takes
/// minutes to still what floats in it.
const VISCOUS_DRAG: f32 = 0.5;
/// The most that buoyancy adds to a body's speed in a step, in m/s. Only foam under water would gain more.
const GREATEST_KICK: f32 = 4.0;
/// The phase of bobbing that one step may cover, in radians.
const FASTEST_BOB: f32 = 0.6;
/// Around a cylinder or a capsule, and over each of a capsule's ends.
const SIDES: usize = 16;
const RINGS: usize = 4;

/// The wet part of a body. All is in world axes, about the body's centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Immersion {
    water: Water,
    up: Vec3,
    /// Of the centre of mass, in metres.
    depth: f32,
    /// Against the water.
    velocity: Velocity,
    volume: f32,
    /// The volume times its centre.
    moment: Vec3,
    /// Where it pierces the level, in m².
    waterplane: f32,
    pressure: Resistance,
    /// For one N·s/m on each m² of the waterplane.
    waves: Resistance,
}

/// A force and a torque, and how steeply each falls with the velocity.
#[derive(Clone, Copy, Debug)]
struct Resistance {
    wrench: [Vec3; 2],
    slopes: [Mat3; 2],
}

impl Resistance {
    const NONE: Self = Self { wrench: [Vec3::ZERO; 2], slopes: [Mat3::ZERO; 2] };

    /// Adds a damper of `rate` N·s/m along a unit `axis`, at a point that moves along it at `speed`.
    fn add(&mut self, point: Vec3, axis: Vec3, speed: f32, rate: f32) {
        for (side, lever) in [axis, point.cross(axis)].into_iter().enumerate() {
            self.wrench[side] -= lever * (rate * speed);
            self.slopes[side] += math::outer(lever, lever * rate);
        }
    }
}

impl Immersion {
    /// That of a shape at `transform`, whose centre of mass is at `center` in its own frame.
    ///
    /// ```
    /// use kke_bridge::core::{Aabb, Shape, Transform, Vec3, Velocity};
    /// use kke_bridge::{Immersion, Water};
    ///
    /// let pool = Water::new(Aabb::new([-5.0; 3], [5.0, 0.0, 5.0]));
    /// let cube = Immersion::of_shape(&pool, Vec3::Y, &Shape::cuboid([0.5; 3]), Transform::IDENTITY, Vec3::ZERO, Velocity::ZERO);
    /// assert!((cube.volume() - 0.5).abs() < 1e-6);
    /// ```
    pub fn of_shape(
        water: &Water,
        up: Vec3,
        shape: &Shape,
        transform: Transform,
        center: Vec3,
        velocity: Velocity,
    ) -> Self {
        let reach = shape.bounds().size().length() + shape.bounds().center().distance(center);
        let mut immersion = Self::dry(water, up, transform.point(center), velocity, reach);
        immersion.add_shape(shape, Transform::new(-transform.vector(center), transform.rotation));
        immersion
    }

    /// That of a closed surface in world space, around a centre of mass. `up` is a unit vector against gravity.
    pub fn of_triangles(
        water: &Water,
        up: Vec3,
        triangles: impl Iterator<Item = [Vec3; 3]> + Clone,
        center: Vec3,
        velocity: Velocity,
    ) -> Self {
        let reach = triangles.clone().flatten().map(|corner| (corner - center).dot(up)).fold(0.0, f32::max);
        let mut immersion = Self::dry(water, up, center, velocity, 2.0 * reach);
        triangles.for_each(|corners| immersion.add_triangle(corners.map(|corner| corner - center)));
        immersion
    }

    /// What is under the level, in m³.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Whether it pierces the level.
    pub fn is_afloat(&self) -> bool {
        // Under water, what is left of the waterplane is rounding.
        self.waterplane * self.waterplane * self.waterplane > 1e-9 * self.volume * self.volume
    }

    /// The force through the centre of mass and the torque to apply throughout a step of `dt` seconds.
    ///
    /// `mass` is in world axes, and `weight` is the force of gravity on it. `solidity` is the share of the shape that keeps
    /// water out. Drag is implicit, so it is stable for any body; a body at rest gets exactly its buoyancy.
    pub fn wrench(&self, mass: &MassProperties, weight: Vec3, gravity: f32, solidity: f32, dt: f32) -> [Vec3; 2] {
        let (density, drag) = (self.water.density * solidity, self.water.drag);
        let net =
            [self.up * (density * gravity * self.volume) + weight, self.moment.cross(self.up) * (density * gravity)];
        let (waterplane, stiffness) = (self.waterplane.max(0.0), density * gravity);
        // A sheet of foam bobs faster than a step can follow, and is slowed.
        let haste = (stiffness * waterplane * dt * dt / (FASTEST_BOB * FASTEST_BOB))
            .max(net[0].length() * dt / GREATEST_KICK)
            / mass.mass;
        let wave_rate = if self.is_afloat() {
            drag * 2.0 * WAVE_DAMPING * (stiffness * mass.mass / waterplane).sqrt()
        } else {
            0.0
        };
        let viscous = drag * VISCOUS_DRAG * density * self.volume / mass.mass;

        let (inertias, speeds) =
            ([Mat3::IDENTITY * mass.mass, mass.inertia], [self.velocity.linear, self.velocity.angular]);
        let [force, torque] = [0, 1].map(|side| {
            let inertia = inertias[side];
            // Twice the slope covers the coupling of moving and turning, which is left out.
            let implicit =
                |wrench: Vec3, slope: Mat3| inertia * (math::inverse_or_zero(inertia + slope * (2.0 * dt)) * wrench);
            let (pressure, waves) = (&self.pressure, &self.waves);
            let slow = waves.wrench[side] * wave_rate - inertia * speeds[side] * viscous;
            implicit(net[side] / haste.max(1.0) + pressure.wrench[side] * solidity, pressure.slopes[side] * solidity)
                + implicit(slow, waves.slopes[side] * wave_rate + inertia * viscous)
        });
        [force - weight, torque]
    }

    /// A level that is over `reach` metres above the centre covers all, and is taken as that near to spare rounding.
    fn dry(water: &Water, up: Vec3, center: Vec3, velocity: Velocity, reach: f32) -> Self {
        Self {
            water: *water,
            up,
            depth: water.depth(center, up).min(reach),
            velocity: Velocity::new(velocity.linear - water.current, velocity.angular),
            volume: 0.0,
            moment: Vec3::ZERO,
            waterplane: 0.0,
            pressure: Resistance::NONE,
            waves: Resistance::NONE,
        }
    }

    fn add_shape(&mut self, shape: &Shape, place: Transform) {
        match *shape {
            Shape::Sphere { radius } => self.add_ball(place.position, radius),
            Shape::Cuboid { half_extents } => {
                for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                    let [normal, u, v] =
                        [0, 1, 2].map(|turn| place.vector(Vec3::AXES[(axis + turn) % 3] * half_extents));
                    let (middle, u) = (place.position + normal * sign, u * sign);
                    self.add_quad([middle - u - v, middle + u - v, middle + u + v, middle - u + v]);
                }
            }
            Shape::Cylinder { half_height, radius } => {
                self.add_turned(
                    &[[0.0, -half_height], [radius, -half_height], [radius, half_height], [0.0, half_height]],
                    place,
                );
            }
            Shape::Capsule { half_height, radius } => {
                let outline: [_; 2 * RINGS + 2] = std::array::from_fn(|at| {
                    let (is_upper, step) = (at > RINGS, at - usize::from(at > RINGS));
                    let (sin, cos) = libm::sincosf(0.5 * PI * step as f32 / RINGS as f32);
                    // Chords cut a ball's volume short, by 4%.
                    [radius * sin, if is_upper { half_height } else { -half_height } - 1.04 * radius * cos]
                });
                self.add_turned(&outline, place);
            }
            Shape::Hull(ref hull) => {
                let corner = |vertex: u32| place.point(hull.vertices()[vertex as usize]);
                hull.triangles().for_each(|triangle| self.add_triangle(triangle.map(corner)));
            }
            Shape::Compound(ref compound) => {
                compound.parts().iter().for_each(|(own, part)| self.add_shape(part, place * *own));
            }
            _ => {}
        }
    }

    /// An outline of radii and heights that is turned about Y.
    fn add_turned(&mut self, outline: &[[f32; 2]], place: Transform) {
        let angle = TAU / SIDES as f32;
        // The polygon is widened to the circle's area.
        let widening = (angle / libm::sinf(angle)).sqrt();
        let spoke = |side: usize| {
            let (sin, cos) = libm::sincosf(angle * (side % SIDES) as f32);
            place.vector(Vec3::new(cos, 0.0, -sin) * widening)
        };
        let axis = place.vector(Vec3::Y);
        for (near, far) in (0..SIDES).map(|side| (spoke(side), spoke(side + 1))) {
            for ends in outline.windows(2) {
                let at = |[radius, height]: [f32; 2], spoke: Vec3| place.position + spoke * radius + axis * height;
                self.add_quad([at(ends[0], near), at(ends[0], far), at(ends[1], far), at(ends[1], near)]);
            }
        }
    }

    fn add_ball(&mut self, center: Vec3, radius: f32) {
        let draught = (self.depth - center.dot(self.up) + radius).clamp(0.0, 2.0 * radius);
        let volume = PI * draught * draught * (radius - draught / 3.0);
        // Only the distance from the vertical through the centre of mass matters to the torque.
        (self.volume, self.moment) = (self.volume + volume, self.moment + center * volume);
        let (flow, waterplane) = (self.velocity.at_offset(center), PI * draught * (2.0 * radius - draught));
        self.waterplane += waterplane;
        self.waves.add(center, self.up, flow.dot(self.up), waterplane);
        if let Some(heading) = flow.try_normalize() {
            let rate = self.dynamic_pressure(BALL_DRAG, flow.length()) * 0.5 * PI * radius * draught;
            self.pressure.add(center, heading, flow.length(), rate);
        }
    }

    fn add_quad(&mut self, [a, b, c, d]: [Vec3; 4]) {
        self.add_triangle([a, b, c]);
        self.add_triangle([a, c, d]);
    }

    fn add_triangle(&mut self, corners: [Vec3; 3]) {
        let depths = corners.map(|corner| self.depth - corner.dot(self.up));
        let (mut wet, mut count) = ([Vec3::ZERO; 4], 0);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            if depths[from] > 0.0 {
                (wet[count], count) = (corners[from], count + 1);
            }
            if (depths[from] > 0.0) != (depths[to] > 0.0) {
                (wet[count], count) =
                    (corners[from].lerp(corners[to], depths[from] / (depths[from] - depths[to])), count + 1);
            }
        }
        (2..count).for_each(|last| self.add_wet([wet[0], wet[last - 1], wet[last]]));
    }

    fn add_wet(&mut self, [a, b, c]: [Vec3; 3]) {
        let area_vector = (b - a).cross(c - a) * 0.5;
        let Some(normal) = area_vector.try_normalize() else { return };
        // With their apex on the level, the cones need no lid.
        let apex = self.up * self.depth;
        let volume = area_vector.dot(a - apex) / 3.0;
        (self.volume, self.moment) = (self.volume + volume, self.moment + (a + b + c + apex) * (0.25 * volume));
        // What faces down, less what faces up, is the waterplane.
        let (area, shadow) = (area_vector.dot(normal), -area_vector.dot(self.up));
        self.waterplane += shadow;
        for point in [a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
            let flow = self.velocity.at_offset(point);
            self.waves.add(point, self.up, flow.dot(self.up), shadow / 3.0);
            let speed = flow.dot(normal);
            if speed > 0.0 {
                self.pressure.add(point, normal, speed, self.dynamic_pressure(FACE_DRAG, speed) * area / 3.0);
            }
        }
    }

    /// Divided by the speed.
    fn dynamic_pressure(&self, coefficient: f32, speed: f32) -> f32 {
        0.5 * self.water.density * self.water.drag * coefficient * speed
    }
}
