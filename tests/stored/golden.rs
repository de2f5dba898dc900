//! Files from every released format. They are never rewritten: a new format gets a new folder.

use crate::samples::{Sample, for_each_sample};
use std::fs;
use std::path::PathBuf;

/// Oldest first.
pub const FORMATS: [&str; 2] = ["format-1", "format-2"];

fn path<T: Sample>(format: &str, extension: &str) -> PathBuf {
    PathBuf::from(format!("{}/tests/stored/{format}/{}.{extension}", env!("CARGO_MANIFEST_DIR"), T::NAME))
}

#[test]
fn every_golden_file_opens_with_its_facts() {
    fn check<T: Sample>() {
        for format in &FORMATS[T::SINCE - 1..] {
            let mut sample = T::load(&fs::read(path::<T>(format, "kke")).unwrap()).unwrap();
            let facts = fs::read_to_string(path::<T>(format, "txt")).unwrap();
            let (expected, found) =
                (Vec::from_iter(facts.lines().map(|fact| fact.parse::<f32>().unwrap())), sample.facts());
            let agree = expected.iter().zip(&found).all(|(a, b)| (a - b).abs() <= 1e-5 * a.abs().max(1.0));
            assert!(agree && expected.len() == found.len(), "{format}/{}: {found:?} is not {expected:?}", T::NAME);
            (0..30).for_each(|_| sample.go_on());
            assert!(sample.facts().iter().all(|fact| fact.is_finite()));
        }
    }
    for_each_sample!(check);
}

#[test]
fn the_newest_format_is_still_what_is_written() {
    fn check<T: Sample>() {
        let bytes = fs::read(path::<T>(FORMATS[FORMATS.len() - 1], "kke")).unwrap();
        assert!(T::load(&bytes).unwrap().save().unwrap() == bytes, "{} needs a new format version", T::NAME);
    }
    for_each_sample!(check);
}

#[test]
#[ignore = "run it once, after adding a format"]
fn write_the_files_that_are_missing() {
    fn write<T: Sample>() {
        let [file, facts] = ["kke", "txt"].map(|extension| path::<T>(FORMATS[FORMATS.len() - 1], extension));
        if !file.exists() {
            let sample = T::new();
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, sample.save().unwrap()).unwrap();
            fs::write(facts, String::from_iter(sample.facts().iter().map(|fact| format!("{fact}\n")))).unwrap();
        }
    }
    for_each_sample!(write);
}
