//! Why a model is refused.

/// Why a model cannot be made breakable.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// An option or the mesh holds a value that cannot be used.
    #[error(transparent)]
    Input(#[from] kke_core::Error),
    /// Bones move the mesh, so it has no one shape to cut.
    #[error("the mesh is skinned: bones move it, so it has no one shape to cut")]
    Skinned,
    /// No triangle has an area.
    #[error("the mesh is empty: none of its triangles has an area")]
    Empty,
    /// The model is over [`BakeOptions::max_size`](crate::BakeOptions::max_size).
    #[error("the model is {size} m long, over the maximum size of {limit} m")]
    TooLarge {
        /// Its longest side, in metres.
        size: f32,
        /// The maximum, in metres.
        limit: f32,
    },
    /// The model is several things that do not touch. [`split_props`](crate::split_props) parts them.
    #[error("the model is {count} separate things: split it into props, and bake each")]
    SeveralThings {
        /// How many things there are.
        count: usize,
    },
    /// The model is too thin or too small for tets and hulls to stand for it, as a wire or a speck is.
    #[error("the tets cannot hold this mesh: {reason}")]
    TetsCannotHold {
        /// What about the mesh is in the way.
        reason: &'static str,
    },
    /// No kind has this id.
    #[error("unknown kind {id:?}: expected wood, stone, glass, ceramic or metal")]
    UnknownKind {
        /// The id given.
        id: String,
    },
}
