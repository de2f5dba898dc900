//! The world.

use super::body::{self, SavedBody};
use super::rebuild::{self, OpenPair};
use super::{cache, v1};
use crate::body::Slot;
use crate::events::{Events, RigidEvent};
use crate::joint::{Joint, JointId};
use crate::ragdoll::Ragdoll;
use crate::rope::Ropes;
use crate::scene::Scene;
use crate::settings::RigidSettings;
use crate::stand_in::StandIn;
use crate::step::{StepReport, Stepper};
use crate::vehicle::Fleet;
use crate::world::RigidWorld;
use kke_core::codec::{self, Cache, Read};
use kke_core::{Arena, BodyId, Contact, RagdollId, Stored, check, format, record, schema};
use std::collections::BTreeMap;

impl Stored for RigidWorld {
    const TAG: [u8; 4] = *b"RIGD";
    type Format1 = v1::RigidWorld;
}

record!(RigidSettings {
    1: gravity, 2: substeps, 3: contact_hertz, 4: max_push_speed, 5: bounce_speed, 6: hit_speed, 7: activation_speed,
    8: sleep, 9: sleep_speed, 10: sleep_time, 11: max_speed, 12: simd, 13: rocking_damping = 6.0
} where Self::validate);

record!(enum RigidEvent {
    0 => ContactBegan(1: bodies),
    1 => ContactEnded(1: bodies),
    2 => Hit(1: contact),
    3 => SensorEntered { 1: sensor, 2: body },
    4 => SensorLeft { 1: sensor, 2: body },
    5 => FellAsleep(1: body),
    6 => Woke(1: body),
    7 => Activated(1: body),
    8 => JointBroke { 1: joint, 2: bodies },
    9 => WheelCameOff { 1: vehicle, 2: wheel, 3: body },
    10 => RopeParted { 1: rope, 2: point },
});
record!(Events { 1: published, 2: pending });

schema! {
    struct SavedWorld for world: RigidWorld {
        1: settings: RigidSettings => world.settings();
        2: bodies: Arena<BodyId, SavedBody> =>
            format::slots(&world.pipeline.scene.bodies.ids, |id, ()| world.all_bodies().at(id.index() as Slot));
        3: joints: Arena<JointId, Joint> = Arena::default() => world.pipeline.scene.joints.arena;
        4: ragdolls: Arena<RagdollId, Ragdoll> = Arena::default() => world.ragdolls;
        /// The length of the last step, in seconds.
        5: last_dt: f32 = 0.0 => world.pipeline.scene.planned_dt;
        6: steps: u64 = 0 => world.pipeline.stepper.steps;
        7: events: Events = Events::default() => world.pipeline.scene.events;
        8: contacts: Vec<Contact> = Vec::new() => world.contacts();
        9: moved: Vec<BodyId> = Vec::new() => world.moved_bodies();
        10: was_too_fast: bool = false => world.pipeline.stepper.report.was_too_fast;
        11: was_not_finite: bool = false => world.pipeline.stepper.report.was_not_finite;
        12: open_pairs: Vec<OpenPair> = Vec::new() => codec::each(|| rebuild::open_pairs(&world.pipeline.scene.pairs));
        13: cache: Cache = Cache::default() => codec::cache(cache::REVISION, |out| cache::pack(&world.pipeline, out));
        14: stand_ins: BTreeMap<BodyId, StandIn> = BTreeMap::new() => world.stand_ins;
        20: fleet: Fleet = Fleet::default() => world.fleet;
        21: ropes: Ropes = Ropes::default() => world.ropes;
    }
    restored by restore
}

fn restore(saved: SavedWorld) -> Read<RigidWorld> {
    let SavedWorld { settings, events, contacts, moved, was_too_fast, was_not_finite, .. } = saved;
    check::time_step(saved.last_dt)?;
    let (bodies, mut state) = body::restore(saved.bodies)?;
    let mut scene = Scene { settings, bodies, events, planned_dt: saved.last_dt, ..Scene::default() };
    scene.bodies.items.iter().filter(|body| body.is_awake).for_each(|body| scene.awake.push(body.slot()));
    scene.joints.arena = saved.joints;
    for id in Vec::from_iter(scene.joints.arena.iter().map(|(id, _)| id)) {
        scene.joints.arena[id].def.bodies.into_iter().try_for_each(|body| scene.bodies.slot(body).map(drop))?;
        scene.joints.attach(id, &mut scene.bodies);
    }

    let is_listed_rightly = saved.stand_ins.iter().all(|(&body, stand_in)| stand_in.model.body == body);
    codec::ensure(is_listed_rightly, "a character must be listed under its body")?;

    let mut stepper = Stepper::default();
    (stepper.steps, stepper.report) = (saved.steps, StepReport { contacts, moved, was_too_fast, was_not_finite });
    if saved.cache.unpack(cache::REVISION, |input| cache::unpack(&mut scene, &mut stepper, input))?.is_none() {
        rebuild::caches(&mut scene, &mut state.arrays(), &saved.open_pairs)?;
    }
    Ok(RigidWorld {
        ragdolls: saved.ragdolls,
        stand_ins: saved.stand_ins,
        fleet: saved.fleet,
        ropes: saved.ropes,
        ..RigidWorld::from_parts(scene, stepper, state)
    })
}
