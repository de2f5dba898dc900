//! Wheels on the deformables of another engine, which meets each as a tread on a spring and says where that stands.

use super::fleet::Fleet;
use super::solver::Spring;
use super::state::VehicleId;
use crate::body::Bodies;
use kke_core::{SoftFooting, Vec3, Velocity, WheelModel};

impl Fleet {
    pub fn models(&self, bodies: &Bodies<'_>, gravity: Vec3, found: &mut Vec<WheelModel>) {
        for (id, vehicle) in self.vehicles.iter() {
            let Some(chassis) = bodies.get(vehicle.def.chassis).ok().filter(|chassis| chassis.is_dynamic()) else {
                continue;
            };
            let frame = chassis.transform();
            let wheels = vehicle.wheels.iter().zip(&vehicle.def.wheels).enumerate();
            found.extend(wheels.filter(|(_, (wheel, _))| wheel.is_attached).map(|(index, (wheel, own))| {
                let Spring { preload, stiffness, damping } = Spring::of(own, wheel, Spring::gravity(gravity, &chassis));
                let (mount, spin) = (frame.point(own.position), if chassis.is_awake { wheel.spin } else { 0.0 });
                WheelModel {
                    key: (id.to_bits(), index as u32),
                    chassis: chassis.id,
                    radius: own.radius,
                    mass: own.mass,
                    sprung_mass: wheel.sprung_mass,
                    mount,
                    velocity: Velocity::new(chassis.velocity_at(mount), vehicle.axle(&chassis, index) * spin),
                    up: frame.vector(vehicle.def.up),
                    on_rigid: wheel.contact.and_then(|contact| contact.body.rigid()).map(|_| wheel.compression),
                    travel: own.travel,
                    preload,
                    stiffness,
                    damping,
                    on_deformable: wheel.contact.and_then(|contact| Some((contact.body.soft()?, contact.normal))),
                }
            }));
        }
    }

    pub fn inform(&mut self, (vehicle, wheel): (u64, u32), footing: SoftFooting) {
        let vehicle = self.vehicles.get_mut(VehicleId::from_bits(vehicle)).ok();
        if let Some(wheel) = vehicle.and_then(|vehicle| vehicle.wheels.get_mut(wheel as usize)) {
            wheel.soft_footing = Some(footing);
        }
    }
}
