//! Each target turns bytes into calls on kke's public API. Any call may be refused; none may panic or hang.

#![forbid(unsafe_code)]

mod baking;
mod decoding;
mod game_calls;
mod input;
mod jiggling;
mod reading;
mod rigid_calls;
mod soft_calls;
mod world_calls;

pub use baking::{bake, names};
pub use decoding::{decode, migrate};
pub use game_calls::game;
pub use jiggling::{jelly, jiggle, skeleton};
pub use reading::model;
pub use rigid_calls::rigid;
pub use soft_calls::soft;
pub use world_calls::world;

/// Makes calls from bytes.
pub type Target = fn(&[u8]);

/// Every target, with its name.
pub const TARGETS: [(&str, Target); 12] = [
    ("bake", bake),
    ("decode", decode),
    ("migrate", migrate),
    ("names", names),
    ("skeleton", skeleton),
    ("rigid", rigid),
    ("soft", soft),
    ("world", world),
    ("game", game),
    ("jiggle", jiggle),
    ("jelly", jelly),
    ("model", model),
];

#[cfg(test)]
mod tests {
    use super::TARGETS;
    use kke::core::Rng;
    use std::panic::catch_unwind;
    use std::path::Path;

    #[test]
    fn no_input_that_once_failed_does_so_again() {
        let mut failed = Vec::new();
        for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("found")).unwrap() {
            let name = entry.as_ref().unwrap().file_name().into_string().unwrap();
            let (_, target) = TARGETS.iter().find(|(target, _)| name.split('-').next() == Some(target)).unwrap();
            let bytes = std::fs::read(entry.unwrap().path()).unwrap();
            failed.extend(catch_unwind(|| target(&bytes)).is_err().then_some(name));
        }
        assert_eq!(failed, [""; 0]);
    }

    #[test]
    fn no_seeded_input_fails() {
        for (name, target) in TARGETS {
            for seed in 0..30 {
                let mut rng = Rng::new(seed);
                let bytes: Vec<u8> = (0..rng.below(400)).map(|_| rng.bits() as u8).collect();
                assert!(catch_unwind(|| target(&bytes)).is_ok(), "{name} fails on seed {seed}");
            }
        }
    }
}
