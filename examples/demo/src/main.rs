//! The `kke-demo` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    match kke_demo::cli::Cli::from_arguments(std::env::args_os()).and_then(|cli| kke_demo::commands::run(&cli)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("kke-demo: {error}");
            ExitCode::from(error.exit_status())
        }
    }
}
