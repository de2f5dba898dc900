//! One module for each command.

mod collapse;
mod cut;
mod guess;
mod ragdoll;
mod smash;
mod yard;

mod jelly;
mod jiggle;

use crate::cli::{Cli, Command};
use crate::error::{DemoError, Result};

/// Runs the command on a pool of `--threads` workers.
pub fn run(cli: &Cli) -> Result<()> {
    let threads = cli.options.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(DemoError::usage)?;
    pool.install(|| dispatch(cli))
}

fn dispatch(cli: &Cli) -> Result<()> {
    let command = cli.command.as_ref().unwrap_or(&Command::Yard);
    match command {
        Command::Yard => yard::run(&cli.options),

        Command::Smash { model } => smash::run(model, &cli.options),

        Command::Cut { model } => cut::run(model, &cli.options),
        Command::Guess { names } => guess::run(names),

        Command::Jiggle { model } => jiggle::run(model.as_deref(), &cli.options),
        Command::Jelly => jelly::run(&cli.options),

        Command::Ragdoll => ragdoll::run(&cli.options),

        Command::Collapse => collapse::run(&cli.options),
    }
}

fn unavailable(command: &str) -> Result<()> {
    Err(DemoError::usage(format_args!("this build has no `{command}`")))
}
