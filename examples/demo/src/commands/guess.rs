//! `guess`: the kind that each name suggests.

use std::io::Write;
use std::path::Path;

use kke::fracture::{Kind, guess_kind};

use crate::error::{DemoError, Result};

pub fn run(names: &[String]) -> Result<()> {
    let line = |name: &String| format!("{name}\t{}\n", guess_kind(name).map_or("none", Kind::id));
    let lines: String = names.iter().map(line).collect();
    std::io::stdout().write_all(lines.as_bytes()).map_err(|error| DemoError::write(Path::new("standard output"), error))
}
