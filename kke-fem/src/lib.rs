//! Tetrahedral deformables and stress models, from jelly to steel.
