//! Files that are not as they were saved.

use crate::samples::{Sample, for_each_sample};
use kke::core::{Error, LoadError, Rng, limits};
use kke::prelude::*;

/// Changes a word of the header, and mends the header's checksum.
fn with_header_word(bytes: &[u8], word: usize, value: u32) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..20]);
    bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_truncated_corrupt_or_newer_file_says_which() {
    fn check<T: Sample>() {
        let (bytes, mut rng) = (T::new().save().unwrap(), Rng::new(1));
        for found in (0..32).chain((0..32).map(|_| rng.below(bytes.len()))) {
            let expected = if found < 24 { 24 } else { bytes.len() };
            assert_eq!(T::load(&bytes[..found]).err(), Some(LoadError::Truncated { expected, found }));
        }
        for at in (0..32).chain((0..32).map(|_| rng.below(bytes.len()))) {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            assert_eq!(T::load(&flipped).err(), Some(if at < 4 { LoadError::NotKke } else { LoadError::Corrupt }));
        }
        assert_eq!(T::load(&[&bytes[..], &[0]].concat()).err(), Some(LoadError::Corrupt));
        let newer = T::load(&with_header_word(&bytes, 2, 1000)).err();
        assert!(matches!(newer, Some(LoadError::Newer { version: 1000, .. })));
    }
    for_each_sample!(check);
}

#[test]
fn another_kind_of_file_is_named() {
    let error = Breakable::load(&Shape::sphere(1.0).save().unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the file holds `SHAP`, where `BRKB` was asked for");
    assert_eq!(Breakable::load(b"glTF, and then some more").err(), Some(LoadError::NotKke));
}

#[test]
fn a_length_past_the_limit_is_refused_from_the_header() {
    let huge = with_header_word(&Shape::sphere(1.0).save().unwrap(), 3, limits::FILE_BYTES as u32);
    assert!(matches!(Shape::load(&huge), Err(LoadError::Malformed(Error::LimitExceeded { .. }))));
}
