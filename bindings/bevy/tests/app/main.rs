//! The plugin in headless apps, used as a game uses it. It is one binary, since linking Bevy is slow.

mod bodies;
mod breakables;
mod characters;
mod colliders;
mod contacts;
mod deformables;
mod edits;
mod fabrics;
mod figures;
mod game;
mod gameplay;
mod joints;
mod loading;
mod queries;
mod refusals;
mod rollback;
mod scenes;
mod timing;
mod vehicles;
mod water;
