//! One module for each command.

mod collapse;
mod cut;
mod guess;
mod jelly;
mod jiggle;
mod ragdoll;
pub mod smash;
mod yard;

pub use cut::slice;

use crate::cli::{Cli, Command};
use crate::error::{DemoError, Result};

/// Runs the command on a pool of `--threads` workers.
pub fn run(cli: &Cli) -> Result<()> {
    let threads = cli.options.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(DemoError::usage)?;
    pool.install(|| dispatch(cli))
}

fn dispatch(Cli { command, options }: &Cli) -> Result<()> {
    match command.as_ref().unwrap_or(&Command::Yard) {
        Command::Yard => yard::run(options),
        Command::Smash { model } => smash::run(model, options),
        Command::Cut { model, planes } => cut::run(model, *planes, options),
        Command::Guess { names } => guess::run(names),
        Command::Jiggle { model } => jiggle::run(model.as_deref(), options),
        Command::Jelly => jelly::run(options),
        Command::Ragdoll => ragdoll::run(options),
        Command::Collapse => collapse::run(options),
    }
}
