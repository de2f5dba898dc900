//! Files: what was saved loads and goes on alike, old files open, and damaged ones say what is wrong.

mod damage;
mod facts;
mod golden;
mod outdoors;
mod samples;
mod scenes;
