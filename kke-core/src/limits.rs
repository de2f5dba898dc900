//! The largest input that is accepted. Each limit is far above what games bring.

/// Distance from the origin along any axis, in metres.
pub const COORDINATE: f32 = 1e7;
/// Length of one step, in seconds.
pub const TIME_STEP: f32 = 1.0;
/// Vertices in one mesh.
pub const VERTICES: usize = 30_000_000;
/// Triangles in one mesh.
pub const TRIANGLES: usize = 10_000_000;
/// Tetrahedra in one mesh.
pub const TETS: usize = 1_000_000;
/// Convex parts in one compound.
pub const PARTS: usize = 1_000_000;
/// Bones in one skeleton.
pub const BONES: usize = 4096;
/// Bytes in one stored asset, snapshot or recording.
pub const FILE_BYTES: usize = 2_000_000_000;
