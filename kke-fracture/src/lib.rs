//! Turns a model as the artist left it into a breakable asset.
