//! What to draw after a step, as arrays.

use crate::pieces::PieceId;
use crate::prelude::*;
use kke::{bridge, rigid};

/// Where to draw a rigid body.
#[record]
struct BodyPose {
    body: BodyId,
    user_data: u64,
    transform: Transform,
    reserved: [u32; 3],
}

/// The rigid bodies that the last step moved, `alpha` of the way through it. With 1 they are where they are now.
#[export]
fn kke_world_get_moved_bodies(world: WorldId, alpha: f32, poses: &mut List<BodyPose>) -> Result {
    kke::core::check::fraction("alpha", alpha)?;
    let physics = world.read()?;
    // A body may have been removed since the step.
    poses.fill(physics.moved_bodies().iter().filter_map(|&body| {
        let transform = if alpha < 1.0 { physics.interpolated_transform(body, alpha) } else { physics.transform(body) };
        let (transform, user_data) = (transform.ok()?.cast(), physics.user_data(body).ok()?);
        Some(BodyPose { body: BodyId::new(world, body), user_data, transform, ..Default::default() })
    }))
}

/// Where to draw a piece: two vec4s, ready to upload.
#[value]
struct PiecePose {
    rotation: Quat,
    position: Vec3,
    /// The `index` of the piece's id.
    piece: u32,
}

impl Cast<PiecePose> for bridge::PiecePose {
    fn cast(&self) -> PiecePose {
        PiecePose { rotation: self.rotation.cast(), position: self.position.into(), piece: self.piece }
    }
}

/// The pieces that the last step moved or added, debris included.
#[export]
fn kke_world_get_moved_poses(world: WorldId, poses: &mut List<PiecePose>) -> Result {
    let mut found = Vec::new();
    world.read()?.moved_poses(&mut found);
    poses.fill(found.iter().map(Cast::cast))
}

/// Every piece, in the order of `kke_world_get_pieces`. It is for after a load or a rollback, which have no events.
#[export]
fn kke_world_get_poses(world: WorldId, poses: &mut List<PiecePose>) -> Result {
    poses.fill(world.read()?.pieces().map(|piece| piece.pose().cast()))
}

/// The pieces that are bending, and moved in the last step.
#[export]
fn kke_world_get_flexed_pieces(world: WorldId, pieces: &mut List<PieceId>) -> Result {
    pieces.fill(world.read()?.flexed_pieces().map(|piece| PieceId::new(world, piece)))
}

/// The vertices of a piece's mesh as it is bent now, in the piece's frame.
#[export]
fn kke_piece_get_flexed_vertices(piece: PieceId, bent: &mut List<Vertex>) -> Result {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    piece.world.read()?.flexed_mesh(piece.handle(), &mut positions, &mut normals)?;
    bent.fill(vertices(&positions, &normals))
}

/// A particle: four vec4s, ready to upload. Draw it as its piece's mesh, or as any chip of its size.
#[value]
struct Debris {
    /// Its centre of mass, in world space.
    center: Vec3,
    /// The longest side of the piece, in metres.
    size: f32,
    rotation: Quat,
    /// In m/s.
    velocity: Vec3,
    /// Seconds until it is removed, for fading it out.
    life: f32,
    /// In rad/s.
    spin: Vec3,
    /// The `index` of the piece's id.
    piece: u32,
}

/// The pieces that are particles.
#[export]
fn kke_world_get_debris(world: WorldId, debris: &mut List<Debris>) -> Result {
    debris.fill(world.read()?.debris().iter().map(|particle| {
        let bridge::Debris { center, size, rotation, velocity, life, spin, piece } = *particle;
        Debris { center, size, rotation: rotation.cast(), velocity, life, spin, piece }
    }))
}

/// What `kke_world_get_debug_lines` shows.
#[def(rigid::DebugView = rigid::DebugView::new())]
struct DebugView {
    /// The outline of each body. Default: yes.
    shapes: bool,
    /// Every triangle of meshes and height fields too. Default: no.
    triangles: bool,
    /// Default: no.
    bounds: bool,
    /// The contacts of awake bodies. Default: yes.
    contacts: bool,
    /// Default: yes.
    joints: bool,
}

/// A line in world space, ready to upload.
#[value]
struct DebugLine {
    from: Vec3,
    to: Vec3,
    /// sRGB and alpha, with red in the lowest byte.
    color: u32,
}

/// Lines that show rigid shapes, contacts and joints as the solver sees them. A null `view` means the defaults.
#[export]
fn kke_world_get_debug_lines(world: WorldId, view: Option<&DebugView>, lines: &mut List<DebugLine>) -> Result {
    let mut found = Vec::new();
    world.read()?.debug_lines(&view.copied().unwrap_or_default().cast(), &mut found);
    lines.fill(found.iter().map(|line| DebugLine {
        from: line.from,
        to: line.to,
        color: u32::from_le_bytes(line.color),
    }))
}
