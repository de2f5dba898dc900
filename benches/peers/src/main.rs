//! Runs the same scenes on kke and on its peers: interleaved, best of several rounds, with quality beside time.

// Not every family of scenes uses all of the harness.
#![cfg_attr(not(feature = "default"), allow(dead_code))]

mod harness;
mod memory;
mod publish;
mod report;
mod scaling;
mod scenes;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, value_parser};

use crate::harness::{Scene, Settings};

/// Runs the same scenes on kke and on its peers, side by side.
#[derive(Parser)]
#[command(name = "kke-peers")]
struct Cli {
    /// Scenes to run [default: all]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Shorten each scene to under 30 s
    #[arg(long)]
    quick: bool,
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,
    /// Worker threads for every engine
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Race each row on one thread against itself on --threads, and work out its serial share
    #[arg(long, requires = "threads")]
    scaling: bool,
    /// Race kke against itself in a scene of ten times the size, in time and in memory
    #[arg(long, conflicts_with_all = ["scaling", "engine"])]
    growth: bool,
    /// Run only the rows whose engine's name holds this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    engine: Vec<String>,
    /// Rounds, of which the best counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// List the scenes
    #[arg(long)]
    list: bool,
    /// Run nothing, and write docs/results.md and docs/speed.svg from this file of --json output
    #[arg(long, value_name = "FILE", exclusive = true)]
    publish: Option<PathBuf>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if let Some(file) = &cli.publish {
        publish::write(file).unwrap_or_else(|cause| Cli::command().error(ErrorKind::Io, cause).exit());
        return ExitCode::SUCCESS;
    }
    let scenes = chosen_scenes(&cli.scenes, cli.growth)
        .unwrap_or_else(|cause| Cli::command().error(ErrorKind::InvalidValue, cause).exit());
    if cli.list {
        scenes.iter().for_each(|scene| println!("{:20}{}", scene.name, scene.about));
        return ExitCode::SUCCESS;
    }
    if cli.scaling && cli.threads < 2 {
        Cli::command().error(ErrorKind::InvalidValue, "--scaling needs two threads or more").exit();
    }
    warn_of_an_unfair_build();
    let settings = Settings { quick: cli.quick, threads: cli.threads.into(), rounds: cli.rounds, size: 1 };
    let is_wanted = |engine: &str| match &cli.engine[..] {
        [] => !cli.growth || engine == "kke",
        texts => texts.iter().any(|text| engine.contains(text)),
    };
    let mut all_passed = true;
    for scene in scenes {
        let race = |settings: Settings| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build();
            pool.expect("threads can be started").install(|| {
                let mut rows = (scene.rows)(settings);
                rows.retain(|row| is_wanted(&row.engine));
                harness::race(&rows, settings)
            })
        };
        let outcomes = match (cli.scaling, cli.growth) {
            (true, _) => scaling::over_threads(settings, race),
            (_, true) => scaling::over_size(settings, race),
            _ => race(settings),
        };
        print!("{}", if cli.json { report::json_lines(scene, &outcomes) } else { report::table(scene, &outcomes) });
        all_passed &= outcomes.iter().all(|outcome| outcome.result.is_ok());
    }
    if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn chosen_scenes(names: &[String], must_grow: bool) -> Result<Vec<&'static Scene>, String> {
    let all = || scenes::all().filter(|scene| !must_grow || scaling::GROWING.contains(&scene.name));
    if names.is_empty() {
        return Ok(all().collect());
    }
    let known = all().map(|scene| scene.name).collect::<Vec<_>>().join(", ");
    let find = |name: &String| all().find(|scene| scene.name == name);
    names.iter().map(|name| find(name).ok_or_else(|| format!("no scene `{name}`; there are: {known}"))).collect()
}

fn warn_of_an_unfair_build() {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, whose times mean nothing; build with --release");
    }
    let c_flags = option_env!("CFLAGS").unwrap_or_default();
    if !(c_flags.contains("-O3") && c_flags.contains("-DNDEBUG")) {
        eprintln!("warning: Box3D is held back; build inside the checkout, or with CFLAGS=\"-O3 -DNDEBUG\"");
    }
}
