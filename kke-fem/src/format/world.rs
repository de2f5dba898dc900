//! A world.

use super::cache::{self, REVISION};
use super::{checks, v1};
use crate::body::SoftBody;
use crate::deformation::Crack;
use crate::world::attachments::{Attachment, End};
use crate::world::bodies::{Bodies, BodyEntry};
use crate::world::ids::{IslandId, ObjectId};
use crate::world::joint::AngularJoint;
use crate::world::ragdoll::{DrivenJoint, Ragdoll};
use crate::world::scene::{Island, Scene};
use crate::world::shapes::{ShapeEntry, SupportPoint};
use crate::world::{
    AttachmentId, ShapeContact, ShapeDef, ShapeId, ShapeImpulse, SoftEvent, SoftSettings, SoftWorld, Spring,
    SupportMode,
};
use kke_core::codec::{self, Cache, Read, broken, ensure};
use kke_core::{Arena, RagdollId, Result, SoftBodyId, Stored, Vec3, check, format, record, schema, stored_handles};

impl Stored for SoftWorld {
    const TAG: [u8; 4] = *b"SOFT";
    type Format1 = v1::SoftWorld;
}

stored_handles!(ShapeId, AttachmentId, IslandId);
record!(enum ObjectId { 0 => Body(1: id), 1 => Shape(1: id), 2 => Ground });
record!(SoftSettings { 1: gravity, 2: sleep, 3: cracks_per_step, 4: simd });
record!(enum SoftEvent {
    0 => Cracked { 1: body },
    1 => Split { 1: parent, 2: piece },
    2 => AttachmentBroke { 1: attachment },
    3 => RanAway { 1: body, 2: user_data },
});

record!(ShapeDef {
    1: shape, 2: transform, 3: velocity, 4: mass, 5: gravity_scale, 6: material, 7: groups, 8: user_data,
    9: reports_contacts = false
} where checks::shape_def);
record!(SupportPoint { 1: other, 2: points, 3: normal, 4: friction, 5: mode = SupportMode::Contact });
record!(enum SupportMode { 0 => Contact, 1 => Lock, 2 => Spring(1: spring) } where |mode: &mut Self| mode.validate());
record!(Spring { 1: stiffness, 2: damping, 3: speed, 4: max_force });
record!(ShapeContact { 1: shape, 2: body, 3: point, 4: normal, 5: impulse, 6: approach_speed });
record!(ShapeEntry { 1: def, 2: supports, 3: attachments, 4: still_for; island, member });
record!(ShapeImpulse { 1: shape, 2: user_data, 3: linear, 4: angular });

record!(enum End {
    0 => Soft { 1: body, 2: tet, 3: weights },
    1 => Frame { 1: body, 2: point },
    2 => Shape { 1: shape, 2: point },
    3 => World(1: point),
});
record!(AngularJoint { 1: frames, 2: limit, 3: lever, 4: torque, 5: target });
record!(Attachment { 1: ends, 2: strength, 3: collides, 4: force, 5: joint, 6: play = None });
record!(DrivenJoint { 1: parts, 2: attachment, 3: friction, 4: motor_torque });
record!(Ragdoll { 1: bodies, 2: joints } where checks::ragdoll);
record!(Island { 1: members; pairs });

/// A crack that has yet to open, in a tet of its body.
struct SavedCrack {
    tet: usize,
    point: Vec3,
    normal: Vec3,
    gain: f32,
}

record!(SavedCrack { 1: tet, 2: point, 3: normal, 4: gain });

schema! {
    struct SavedEntry for entry: BodyEntry {
        1: body: SoftBody => entry.body;
        2: attachments: Vec<AttachmentId> => entry.attachments;
        3: still_for: f32 => entry.still_for;
        4: crack: Option<SavedCrack> = None => entry.crack.map(|Crack { element, point, normal, gain }| {
            SavedCrack { tet: element * entry.body.asset.solid.element_type.tets(), point, normal, gain }
        });
        5: parent: Option<(SoftBodyId, f32)> = None => entry.parent;
    }
}

impl SavedEntry {
    fn restore(self, id: SoftBodyId) -> Result<BodyEntry> {
        let Self { body, attachments, still_for, crack, parent } = self;
        let crack = crack.map(|SavedCrack { tet, point, normal, gain }| {
            check::index("a crack's tet", tet, body.asset.mesh().tets().len()).map(|()| Crack {
                element: tet / body.asset.solid.element_type.tets(),
                point,
                normal,
                gain,
            })
        });
        Ok(BodyEntry { attachments, still_for, crack: crack.transpose()?, parent, ..BodyEntry::new(id, body) })
    }
}

schema! {
    struct SavedWorld for world: SoftWorld {
        1: settings: SoftSettings => world.settings;
        2: bodies: Arena<SoftBodyId, SavedEntry> => format::slots(&world.scene.bodies.slots, |id, _| &world.scene.bodies[id]);
        3: shapes: Arena<ShapeId, ShapeEntry> => world.scene.shapes.entries;
        4: attachments: Arena<AttachmentId, Attachment> => world.scene.attachments;
        5: ragdolls: Arena<RagdollId, Ragdoll> => world.ragdolls;
        /// What sleeps. All else is awake.
        6: islands: Arena<IslandId, Island> => world.scene.islands;
        7: events: Vec<SoftEvent> => world.pipeline.events;
        8: shape_impulses: Vec<ShapeImpulse> => world.pipeline.shape_impulses;
        9: cache: Cache = Cache::default() => codec::cache(REVISION, |out| cache::pack_world(world, out));
        10: shape_contacts: Vec<ShapeContact> = Vec::new() => world.pipeline.shape_contacts;
    }
    restored by SavedWorld::restore
}

impl SavedWorld {
    fn restore(self) -> Read<SoftWorld> {
        let (mut world, mut entries) = (SoftWorld::new(self.settings)?, Vec::new());
        let slots = self.bodies.try_map(|id, saved| {
            saved.restore(id).map(|entry| entries.push(entry)).map(|()| entries.len() as u32 - 1)
        })?;
        let scene = &mut world.scene;
        scene.bodies = Bodies { awake_count: entries.len(), entries, slots, ..Bodies::default() };
        (scene.shapes.entries, scene.attachments, scene.islands) = (self.shapes, self.attachments, self.islands);
        put_members_to_sleep(scene)?;
        checks::scene(scene)?;
        world.ragdolls = self.ragdolls;
        (world.pipeline.events, world.pipeline.shape_impulses) = (self.events, self.shape_impulses);
        world.pipeline.shape_contacts = self.shape_contacts;
        if self.cache.unpack(REVISION, |input| cache::unpack_world(&mut world, input))?.is_none() {
            cache::rebuild_world(&mut world);
        }
        Ok(world)
    }
}

fn put_members_to_sleep(Scene { bodies, shapes, islands, .. }: &mut Scene) -> Result<()> {
    const ONE_ISLAND: &str = "a sleeper must be in one island";
    for (island, member) in
        islands.iter().flat_map(|(id, island)| island.members.iter().map(move |&member| (id, member)))
    {
        match member {
            ObjectId::Body(id) => {
                ensure(bodies.get(id)?.island.is_none(), ONE_ISLAND)?;
                bodies.set_island(id, Some(island));
            }
            // A shape that was released while it slept is still listed.
            ObjectId::Shape(id) => {
                let before = shapes.entries.get_mut(id).ok().and_then(|shape| shape.island.replace(island));
                ensure(before.is_none(), ONE_ISLAND)?;
            }
            ObjectId::Ground => return Err(broken("the ground must not sleep")),
        }
    }
    Ok(())
}
