//! Breakables at run time, and deformables coupled to any rigid engine.
