//! A world with what format 1 did not have: a vehicle, water, wind, a rope and a cloth.

use crate::samples::Sample;
use kke::core::codec::{Decode, Decoder, Encode, Encoder, Read};
use kke::prelude::*;

pub struct Outdoors(World);

impl Stored for Outdoors {
    const TAG: [u8; 4] = <World>::TAG;
    type Format1 = <World as Stored>::Format1;
}

impl Encode for Outdoors {
    fn encode(&self, out: &mut Encoder) {
        self.0.encode(out);
    }
}

impl Decode for Outdoors {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.take().map(Self)
    }
}

impl Sample for Outdoors {
    const NAME: &str = "outdoors";
    const SINCE: usize = 2;

    fn new() -> Self {
        let mut world = World::new();
        world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y))).unwrap();
        world.add_water(&Water::new(Aabb::new([-9.0, 0.0, -9.0], [9.0, 0.3, 9.0])).with_current(Vec3::X)).unwrap();
        world.set_wind(Wind::new([0.0, 0.0, -6.0])).unwrap();
        let chassis = BodyDef::new(Shape::cuboid([0.85, 0.4, 2.1])).with_mass(1400.0).with_transform([0.0, 0.65, 0.0]);
        let chassis = world.add_body(&chassis).unwrap();
        let car =
            world.add_vehicle(&VehicleDef::car(chassis, [0.78, -0.32, 1.35], [0.78, -0.32, -1.35], 0.33)).unwrap();
        world.set_controls(car, Controls::new().with_throttle(0.3)).unwrap();
        let ties = [Tie::at([0.0, 0.8, -2.1]).with_body(chassis), Tie::at([0.0, 0.8, -3.0])];
        world.add_rope(&RopeDef::between(ties[0], ties[1], 0.5).with_link_length(0.4)).unwrap();
        let flag = ClothDef::new(TriMesh::grid([0.3; 2], [3; 2]).unwrap()).with_transform([0.0, 1.5, 0.0]);
        let mast = Tie::within(Aabb::new([-0.31, 0.0, -1.0], [-0.29, 2.0, 1.0])).with_body(chassis);
        world.add_cloth(&flag.with_least_triangles(0).with_ties([mast])).unwrap();
        world.cut_all(&Blade::plane(Vec3::Y * 1.5, [0.1, 1.0, 0.0])).unwrap();
        let mut sample = Self(world);
        (0..10).for_each(|_| sample.go_on());
        sample
    }

    fn facts(&self) -> Vec<f32> {
        let (Self(world), mut segments) = (self, Vec::new());
        world.ropes().for_each(|rope| world.rope_segments(rope, &mut segments).unwrap());
        let cloth = world.cloths().flat_map(|cloth| world.cloth(cloth).unwrap().positions());
        let points = cloth.chain(segments.into_iter().flatten()).chain([world.wind().velocity]);
        let speeds = world.vehicles().map(|car| world.vehicle(car).unwrap().speed());
        points
            .flat_map(|point| point.to_array())
            .chain(speeds)
            .chain(world.water_at(Vec3::ZERO).map(|wet| wet.1))
            .collect()
    }

    fn go_on(&mut self) {
        self.0.step(1.0 / 60.0).unwrap();
    }
}
