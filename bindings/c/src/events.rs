//! Events. Read them after each step, which replaces them. They also tell what your own calls did since the step
//! before. An id in one may have gone stale since, and the fields that its kind does not use are zero. Pass over kinds
//! that you do not know, since a later release may add some.

use crate::joints::JointId;
use crate::pieces::PieceId;
use crate::prelude::*;
use crate::props::PropId;
use crate::ropes::RopeId;
use crate::soft_bodies::AttachmentId;
use crate::vehicles::VehicleId;
use kke::{bridge, core, fem, rigid};

/// What happened to a prop or a piece.
#[choice]
enum EventKind {
    /// There is a new `piece` to draw: upload its mesh. It may be gone again by the end of the list.
    PieceAdded,
    /// A `piece` has a new mesh, because it was dented or cracked, or began or ceased to flex.
    PieceReshaped,
    /// A `piece` has lost its body, and goes on as a debris particle.
    PieceRetired,
    /// A `piece` is gone.
    PieceRemoved,
    /// A `piece` came apart, cracked or was dented: the moment for sound and dust.
    Broke,
    /// A small fragment of a deformable, `former`, is now the rigid `body`. It is drawn as before.
    SoftBecameRubble,
    /// Such a body, `former`, was hit hard enough to crack, and is the deformable `body` again.
    RubbleBecameSoft,
    /// Such a `body` was the oldest when the rubble budget was full, and is gone.
    SoftRubbleRemoved,
    /// A `prop` fell out of the world. It can be restored.
    PropLost,
    /// A cloth, `body`, tore or was cut. Upload its mesh again.
    ClothTorn,
}

/// What kind of load broke a piece.
#[choice(bridge::Cause)]
enum Cause {
    /// It is no break, or one from a file of format 1.
    Unknown,
    /// A body hit it, or it hit one.
    Impact,
    /// A load that lasted, or its own weight.
    Overload,
    /// A call of `kke_piece_strike`.
    Damage,
    /// A charge or a blast.
    Explosion,
    /// A blade.
    Cut,
    Field,
    /// A call of `kke_prop_shatter`.
    Shatter,
}

/// Something that happened to a prop or a piece.
#[record]
struct Event {
    kind: EventKind,
    piece: PieceId,
    /// The prop that broke or was lost.
    prop: PropId,
    body: BodyId,
    former: BodyId,
    /// Where it broke, in world space.
    point: Vec3,
    /// What it is made of there.
    made_of: Kind,
    /// The longest side of the piece that broke, in metres.
    size: f32,
    /// What went into the break, in joules.
    energy: f32,
    /// How many pieces it became, or 0 if it is still in one. `kke_world_get_break_pieces` lists them.
    piece_count: u32,
    /// That of the prop that broke.
    user_data: u64,
    cause: Cause,
    /// The body that struck it or bore on it most, or null.
    instigator: BodyId,
    /// The way in which it was struck, pressed, blown or cut, in world space. Of length 1, or zero.
    direction: Vec3,
    reserved: [u32; 8],
}

impl Event {
    #[warn(clippy::wildcard_enum_match_arm, reason = "each new kind of event must reach C")]
    fn new(world: WorldId, event: &bridge::Event) -> Self {
        let of_kind = |kind| Self { kind, ..Default::default() };
        let of_piece = |kind, piece| Self { piece: PieceId::new(world, piece), ..of_kind(kind) };
        let of_body = |kind, body: core::AnyBody| Self { body: BodyId::new(world, body), ..of_kind(kind) };
        match *event {
            bridge::Event::PieceAdded(piece) => of_piece(EventKind::PieceAdded, piece),
            bridge::Event::PieceReshaped(piece) => of_piece(EventKind::PieceReshaped, piece),
            bridge::Event::PieceRetired(piece) => of_piece(EventKind::PieceRetired, piece),
            bridge::Event::PieceRemoved(piece) => of_piece(EventKind::PieceRemoved, piece),
            bridge::Event::Broke(ref broke) => Self {
                prop: PropId::new(world, broke.prop),
                point: broke.point,
                made_of: broke.kind.cast(),
                size: broke.size,
                energy: broke.energy,
                piece_count: broke.pieces.len().cast(),
                user_data: broke.user_data,
                cause: broke.cause.cast(),
                instigator: broke.instigator.map(|body| BodyId::new(world, body)).unwrap_or_default(),
                direction: broke.direction,
                ..of_piece(EventKind::Broke, broke.piece)
            },
            bridge::Event::SoftBecameRubble { soft, body, .. } => {
                Self { former: BodyId::new(world, soft), ..of_body(EventKind::SoftBecameRubble, body.into()) }
            }
            bridge::Event::RubbleBecameSoft { body, soft, .. } => {
                Self { former: BodyId::new(world, body), ..of_body(EventKind::RubbleBecameSoft, soft.into()) }
            }
            bridge::Event::SoftRubbleRemoved(body) => of_body(EventKind::SoftRubbleRemoved, body.into()),
            bridge::Event::PropLost(prop) => Self { prop: PropId::new(world, prop), ..of_kind(EventKind::PropLost) },
            bridge::Event::ClothTorn(cloth) => of_body(EventKind::ClothTorn, cloth.into()),
            _ => unreachable!("C has no name for {event:?}"),
        }
    }
}

/// What happened to props and pieces, in order.
#[export]
fn kke_world_get_events(world: WorldId, events: &mut List<Event>) -> Result {
    events.fill(world.read()?.events().iter().map(|event| Event::new(world, event)))
}

/// What a piece became, by the index of its break among those events. Any other event has none.
#[export]
fn kke_world_get_break_pieces(world: WorldId, index: u32, pieces: &mut List<PieceId>) -> Result {
    match at("event", world.read()?.events(), index)? {
        bridge::Event::Broke(broke) => pieces.fill(broke.pieces.iter().map(|&piece| PieceId::new(world, piece))),
        _ => Ok(()),
    }
}

/// Two bodies that pushed on each other in the last step, over one patch of surface.
#[record(core::Contact)]
struct Contact {
    #[apart]
    body_a: BodyId,
    #[apart]
    body_b: BodyId,
    /// The centre of pressure, in world space.
    point: Vec3,
    /// Of length 1, from the first body to the second.
    normal: Vec3,
    /// What the second body received, friction and bounce included, in N s.
    impulse: Vec3,
    /// How fast the two were closing when the step began, in m/s.
    approach_speed: f32,
    /// If one of the two is a mesh or a height field, the triangle that the patch presses deepest. Otherwise -1.
    #[apart]
    triangle: i32,
    reserved: [u32; 13],
}

impl Contact {
    fn new(world: WorldId, contact: &core::Contact) -> Self {
        let [body_a, body_b] = contact.bodies.map(|body| BodyId::new(world, body));
        let triangle = contact.triangle.map(|triangle| triangle as usize).cast();
        Self { body_a, body_b, triangle, ..Self::mirror(contact) }
    }
}

/// What each of a contact's two bodies is made of where they touch.
#[value]
struct ContactMaterials {
    a: Material,
    b: Material,
}

/// The materials that met, such as for picking a sound.
#[export]
fn kke_contact_get_materials(contact: Contact) -> Result<ContactMaterials> {
    let world = contact.body_a.world.read()?;
    let bodies = [contact.body_a.rigid()?, contact.body_b.within(contact.body_a.world, &world)?.rigid()?];
    let patch = core::Contact::new(bodies, contact.point, contact.normal);
    let [a, b] = world.materials_of_contact(&patch.with_triangle(contact.triangle.try_into().ok()))?;
    Ok(ContactMaterials { a: a.cast(), b: b.cast() })
}

/// The last step's contacts that pushed, for pairs in which a body reports contacts.
#[export]
fn kke_world_get_contacts(world: WorldId, contacts: &mut List<Contact>) -> Result {
    contacts.fill(world.read()?.contacts().iter().map(|contact| Contact::new(world, contact)))
}

/// What happened to rigid bodies. The first three are for pairs in which a body reports contacts.
#[choice]
enum RigidEventKind {
    /// Two bodies began to touch.
    ContactBegan,
    /// Two bodies parted, or one was removed. Falling asleep ends no contact.
    ContactEnded,
    /// Two bodies met at the hit speed or more, as `contact` says.
    Hit,
    /// The second body began to overlap the first, which is a sensor.
    SensorEntered,
    /// The second body left that sensor, or one of the two was removed.
    SensorLeft,
    /// The first body fell asleep.
    FellAsleep,
    /// The first body woke.
    Woke,
    /// The first body was inactive, and became dynamic.
    Activated,
    /// The `joint` between two bodies was overloaded, and is gone.
    JointBroke,
    /// The first body was a `wheel`, and has left its `vehicle`.
    WheelCameOff,
    /// A `rope` has snapped or been cut, at the point of `contact`.
    RopeParted,
}

/// Something that happened to rigid bodies.
#[record]
struct RigidEvent {
    kind: RigidEventKind,
    body_a: BodyId,
    body_b: BodyId,
    joint: JointId,
    contact: Contact,
    vehicle: VehicleId,
    wheel: u32,
    rope: RopeId,
    reserved: [u32; 4],
}

impl RigidEvent {
    #[warn(clippy::wildcard_enum_match_arm, reason = "each new kind of event must reach C")]
    fn new(world: WorldId, event: &rigid::RigidEvent) -> Self {
        let one = |kind, body| Self { kind, body_a: BodyId::new(world, body), ..Default::default() };
        let two = |kind, [a, b]: [core::BodyId; 2]| Self { body_b: BodyId::new(world, b), ..one(kind, a) };
        match *event {
            rigid::RigidEvent::ContactBegan(bodies) => two(RigidEventKind::ContactBegan, bodies),
            rigid::RigidEvent::ContactEnded(bodies) => two(RigidEventKind::ContactEnded, bodies),
            rigid::RigidEvent::Hit(contact) => {
                Self { contact: Contact::new(world, &contact), ..two(RigidEventKind::Hit, contact.bodies) }
            }
            rigid::RigidEvent::SensorEntered { sensor, body, .. } => two(RigidEventKind::SensorEntered, [sensor, body]),
            rigid::RigidEvent::SensorLeft { sensor, body, .. } => two(RigidEventKind::SensorLeft, [sensor, body]),
            rigid::RigidEvent::FellAsleep(body) => one(RigidEventKind::FellAsleep, body),
            rigid::RigidEvent::Woke(body) => one(RigidEventKind::Woke, body),
            rigid::RigidEvent::Activated(body) => one(RigidEventKind::Activated, body),
            rigid::RigidEvent::WheelCameOff { vehicle, wheel, body, .. } => {
                Self { vehicle: VehicleId::new(world, vehicle), wheel, ..one(RigidEventKind::WheelCameOff, body) }
            }
            rigid::RigidEvent::RopeParted { rope, point, .. } => {
                let (kind, contact) = (RigidEventKind::RopeParted, Contact { point, ..Default::default() });
                Self { kind, rope: RopeId::new(world, rope), contact, ..Default::default() }
            }
            rigid::RigidEvent::JointBroke { joint, bodies, .. } => {
                Self { joint: JointId::new(world, joint), ..two(RigidEventKind::JointBroke, bodies) }
            }
            _ => unreachable!("C has no name for {event:?}"),
        }
    }
}

/// The contacts, sensors, sleep and broken joints of the last step.
#[export]
fn kke_world_get_rigid_events(world: WorldId, events: &mut List<RigidEvent>) -> Result {
    events.fill(world.read()?.rigid_events().iter().map(|event| RigidEvent::new(world, event)))
}

/// What happened to a deformable.
#[choice]
enum SoftEventKind {
    /// A `body` tore or lost pieces. It is now the heaviest of them, and has a new asset.
    Cracked,
    /// A `piece` broke off a `body`, and is a new deformable.
    Split,
    /// An `attachment` was loaded past its strength, and is gone.
    AttachmentBroke,
    /// A `body` went out of all bounds, and was taken out.
    RanAway,
}

/// Something that happened to a deformable.
#[record]
struct SoftEvent {
    kind: SoftEventKind,
    body: BodyId,
    piece: BodyId,
    attachment: AttachmentId,
    /// That of a body that ran away.
    user_data: u64,
    reserved: [u32; 6],
}

impl SoftEvent {
    #[warn(clippy::wildcard_enum_match_arm, reason = "each new kind of event must reach C")]
    fn new(world: WorldId, event: &fem::SoftEvent) -> Self {
        let of_body = |kind, body| Self { kind, body: BodyId::new(world, body), ..Default::default() };
        match *event {
            fem::SoftEvent::Cracked { body, .. } => of_body(SoftEventKind::Cracked, body),
            fem::SoftEvent::Split { parent, piece, .. } => {
                Self { piece: BodyId::new(world, piece), ..of_body(SoftEventKind::Split, parent) }
            }
            fem::SoftEvent::AttachmentBroke { attachment, .. } => {
                let attachment = AttachmentId::new(world, attachment);
                Self { kind: SoftEventKind::AttachmentBroke, attachment, ..Default::default() }
            }
            fem::SoftEvent::RanAway { body, user_data, .. } => {
                Self { user_data, ..of_body(SoftEventKind::RanAway, body) }
            }
            _ => unreachable!("C has no name for {event:?}"),
        }
    }
}

/// Which deformables cracked, split or let go in the last step.
#[export]
fn kke_world_get_soft_events(world: WorldId, events: &mut List<SoftEvent>) -> Result {
    events.fill(world.read()?.soft_events().iter().map(|event| SoftEvent::new(world, event)))
}
