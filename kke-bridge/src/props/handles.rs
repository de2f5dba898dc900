//! The names of props, pieces and markers.

kke_core::handle!(
    /// Names one instance of a breakable, however many pieces it is in.
    PropId,
    "prop"
);

kke_core::handle!(
    /// Names something to draw: a whole prop, or a part of one that moves on its own.
    PieceId,
    "piece"
);

kke_core::handle!(
    /// Names a place on a prop that stays with the piece it is on.
    MarkerId,
    "marker"
);
