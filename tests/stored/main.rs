//! Files: what was saved loads and goes on alike, old files open, and damaged ones say what is wrong.

mod damage;
mod golden;
mod samples;
