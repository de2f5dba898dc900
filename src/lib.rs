//! Physics for games in which props bend, dent, break and jiggle.
