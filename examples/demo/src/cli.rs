//! The command line. Scripts rely on it.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, Parser, Subcommand, value_parser};

use crate::error::{DemoError, Result};

/// Runs kke's scenes, or tries a model of yours, and writes pictures and an animated glTF.
#[derive(Clone, Debug, Parser)]
#[command(name = "kke-demo", version, after_help = EXIT_STATUS)]
pub struct Cli {
    /// What to run; the yard by default.
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The flags, which may stand before or after the command.
    #[command(flatten)]
    pub options: Options,
}

const EXIT_STATUS: &str = "Exit status: 0 done, 1 a file cannot be read or written, 2 usage, 3 the model was refused.";

/// A scene or a tool.
#[derive(Clone, Debug, Subcommand)]
pub enum Command {
    /// Break a yard of built-in props
    Yard,
    /// Set a model down and throw a ball at it
    Smash {
        /// A glTF, GLB or OBJ file
        model: PathBuf,
    },
    /// Bake a model and take it apart into all its pieces
    Cut {
        /// A glTF, GLB or OBJ file
        model: PathBuf,
        /// Slice it by this many random planes instead
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
        planes: Option<u8>,
    },
    /// Print the kind of material that each name suggests
    Guess {
        /// Names of models, as in an asset pack
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// Play a skinned model's clip with secondary motion
    Jiggle {
        /// A glTF or GLB file with a skin [default: a built-in figure with a tail]
        model: Option<PathBuf>,
    },
    /// Rain balls on a jelly
    Jelly,
    /// Drop a ragdoll on crates
    Ragdoll,
    /// Take the ground floor from under a masonry building
    Collapse,
}

/// The flags that commands share.
#[derive(Clone, Debug, Args)]
pub struct Options {
    /// Folder to write into
    #[arg(long, global = true, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    /// What the model is made of [default: guessed from its name]
    #[arg(long, global = true, value_parser = ["wood", "stone", "glass", "ceramic", "metal"])]
    pub kind: Option<String>,
    /// Scale the model's longest side to this many metres
    #[arg(long, global = true, value_name = "M", value_parser = within(1e-3..=1e3), allow_negative_numbers = true)]
    pub size: Option<f32>,
    /// Speed of the ball, or of the blast in collapse, in m/s [default: enough to break or dent the model]
    #[arg(long, global = true, value_name = "V", value_parser = within(0.0..=1e3), allow_negative_numbers = true)]
    pub speed: Option<f32>,
    /// Mass of the ball in kg [default: enough to break or dent the model]
    #[arg(long, global = true, value_name = "M", value_parser = within(1e-4..=1e7), allow_negative_numbers = true)]
    pub ball_kg: Option<f32>,
    /// Seed of the cracks and of anything else that is random
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Worker threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// Longest time to simulate, in seconds
    #[arg(long, global = true, value_name = "S", value_parser = within(1e-3..=3600.0), allow_negative_numbers = true)]
    pub seconds: Option<f32>,
    /// For jiggle: the clip to play
    #[arg(long, global = true, value_name = "NAME")]
    pub clip: Option<String>,
    /// For jiggle: frames a second
    #[arg(long, global = true, value_name = "N", value_parser = within(1.0..=1e3), allow_negative_numbers = true)]
    pub fps: Option<f32>,
}

impl Cli {
    /// Parses a command line, program name first. `--help` and `--version` print and end the process.
    pub fn from_arguments<T: Into<OsString> + Clone>(arguments: impl IntoIterator<Item = T>) -> Result<Self> {
        Self::try_parse_from(arguments).map_err(|error| {
            if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
                error.exit();
            }
            // The first paragraph names the cause; the rest is a usage summary.
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            DemoError::usage(format_args!("{cause} (see --help)"))
        })
    }
}

fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> std::result::Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}
