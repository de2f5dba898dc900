//! The folder that a command writes into.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{DemoError, Result};
use crate::render::Sheet;
use crate::replay::Replay;
use crate::summary::Summary;
use crate::surface::encode_png;
use crate::{glb, render};

/// Writes a command's files, and says so on standard output.
pub struct Output {
    folder: PathBuf,
}

impl Output {
    /// Makes the folder if it is not there.
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|error| DemoError::write(folder, error))?;
        Ok(Self { folder: folder.to_owned() })
    }

    /// Writes all that a simulated scene leaves: `replay.glb`, `frames.png` and `summary.json`.
    pub fn write_run(&self, replay: &Replay, sheet: &Sheet, summary: &Summary) -> Result<()> {
        self.write("replay.glb", &glb::animated(replay))?;
        self.write_frames(replay, sheet)?;
        self.write_summary(summary)
    }

    /// Writes the first frame as `pieces.glb`: a node for each actor, under the actor's name.
    pub fn write_pieces(&self, replay: &Replay) -> Result<()> {
        self.write("pieces.glb", &glb::still(replay))
    }

    /// Draws `frames.png`.
    pub fn write_frames(&self, replay: &Replay, sheet: &Sheet) -> Result<()> {
        self.write("frames.png", &encode_png(render::contact_sheet(replay, sheet).into()))
    }

    /// Writes `summary.json`.
    pub fn write_summary(&self, summary: &Summary) -> Result<()> {
        self.write("summary.json", format!("{:#}\n", summary.to_json()).as_bytes())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        fs::write(&path, bytes).map_err(|error| DemoError::write(&path, error))?;
        say(format_args!("wrote {}", path.display()));
        Ok(())
    }
}

/// Prints a line. Whoever reads it may have gone, and the files are still wanted.
pub fn say(line: std::fmt::Arguments) {
    use std::io::Write;
    writeln!(std::io::stdout(), "{line}").ok();
}
