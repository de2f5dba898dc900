//! Writes the manual's tables and its chart from the output of one run, so that they cannot disagree.

mod chart;
mod run;
mod tables;

use std::error::Error;
use std::fs;
use std::path::Path;

pub fn write(file: &Path) -> Result<(), Box<dyn Error>> {
    let (run, docs) =
        (run::Run::parse(&fs::read_to_string(file)?)?, Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs"));
    fs::write(docs.join("results.md"), tables::page(&run))?;
    Ok(fs::write(docs.join("speed.svg"), chart::svg(&run.comparisons()))?)
}
