//! The Rust half of the boundary, whose other half is src/boundary.ts.
//!
//! A call reads its arguments straight from the JavaScript values with [`Read`], and builds its result with [`Write`].
//! Names are written as Rust has them, and the host turns them into camel case.
//!
//! Both modules include these files, and do not share a crate, so that each may implement the two traits for kke's types.

#[macro_use]
mod macros;
mod error;
mod fields;
mod flat;
mod host;
mod read;
mod write;

pub use error::{Code, Error, Result};
pub use fields::Fields;
pub use flat::{Flat, Packed};
pub use host::{Type, Value};
pub use read::Read;
pub use write::{List, Object, Word, Write};

/// Runs the body of a call, and has the host throw if it fails.
pub fn run(body: fn() -> Result<()>) {
    if let Err(error) = body() {
        error.throw();
    }
}

calls!(
    fn start() {
        std::panic::set_hook(Box::new(|panic| Error::new(Code::Internal, &format_args!("kke {panic}")).throw()));
    }
);
