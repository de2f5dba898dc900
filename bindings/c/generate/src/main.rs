//! Writes all that follows from the declarations in `bindings/c/src`.
//!
//! | Arguments | Effect |
//! |---|---|
//! | none | Rewrites `kke.h`, the generated C# and `abi.txt`. It refuses a change that would break old programs. |
//! | `--break-abi` | The same, without that refusal. It is for what has never been released. |
//! | `--check` | Changes nothing, and fails if one of those files is stale. |
//! | `--trials FOLDER` | Writes the wrappers through which the tests pass bad arguments to every function. |

mod abi;
mod api;
mod csharp;
mod header;
mod trials;
mod variants;

use api::Api;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let outcome = run(&Vec::from_iter(arguments.iter().map(String::as_str)));
    outcome.map_err(|error| eprintln!("kke-c-generate: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(arguments: &[&str]) -> Result {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let api = Api::read(&root.join("src"))?;
    match arguments {
        ["--trials", folder] => {
            fs::write(Path::new(folder).join("trials.h"), trials::header(&api))?;
            return Ok(fs::write(Path::new(folder).join("trials.c"), trials::source(&api))?);
        }
        [] | ["--check"] => abi::check(&api, &fs::read_to_string(root.join("abi.txt"))?)?,
        ["--break-abi"] => {}
        _ => return Err("expected no argument, --check, --break-abi or --trials FOLDER".into()),
    }

    variants::check(&api, &root.join("../.."))?;

    let files = [
        ("abi.txt", abi::describe(&api)),
        ("include/kke.h", header::write(&api)?),
        ("../csharp/Kke/Generated/NativeMethods.g.cs", csharp::native_methods(&api)?),
        ("../csharp/Kke/Generated/Api.g.cs", csharp::safe_layer(&api)),
    ];
    for (name, text) in files {
        // Git may have changed the line ends.
        if fs::read_to_string(root.join(name)).is_ok_and(|old| old.lines().eq(text.lines())) {
            continue;
        } else if arguments == ["--check"] {
            return Err(format!("{name} is stale: run `cargo run -p kke-c-generate` in bindings/c").into());
        }
        fs::write(root.join(name), text)?;
    }
    Ok(())
}

/// The pieces, with `separator` between them.
fn join<T: AsRef<str>>(pieces: impl IntoIterator<Item = T>, separator: &str) -> String {
    Vec::from_iter(pieces.into_iter().map(|piece| piece.as_ref().to_owned())).join(separator)
}

/// cbindgen and csbindgen read Rust from a file.
fn rust_file(source: &str) -> Result<tempfile::NamedTempFile> {
    let file = tempfile::Builder::new().suffix(".rs").tempfile()?;
    fs::write(file.path(), source)?;
    Ok(file)
}
