//! The shell around every call: the float mode, panics, the status and its message.

use super::float_mode::DefaultMode;
use crate::status::{Error, Result, Status};
use std::any::Any;
use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

const MESSAGE_BYTES: usize = 512;

thread_local! {
    /// An array has no destructor, so it also serves a host that calls kke while its thread or its process ends.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Runs the body of an exported function. That is behind a pointer, and this is never inlined, so that the compiler
/// cannot move its arithmetic out of the default mode.
#[inline(never)]
pub fn guard(function: &str, body: &dyn Fn() -> Result) -> Status {
    let _mode = DefaultMode::enter();
    let outcome = catch_unwind(AssertUnwindSafe(|| kke::core::parallel::alone(std::hint::black_box(body))));
    let Err(error) = outcome.unwrap_or_else(|panic| Err(describe(&*panic))) else { return Status::Ok };

    let (text, mut message) = (format!("{function}: {error}"), [0; MESSAGE_BYTES]);
    let kept = text.floor_char_boundary(MESSAGE_BYTES - 1);
    message[..kept].copy_from_slice(&text.as_bytes()[..kept]);
    MESSAGE.set(message);
    error.status
}

fn describe(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::new(Status::Panic, format!("a fault in kke, which we would like to hear of: {}", text.unwrap_or("no text")))
}

#[unsafe(no_mangle)]
extern "C" fn kke_last_error() -> *const c_char {
    MESSAGE.with(Cell::as_ptr).cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::{objects::Object, workers};
    use crate::world::{World, WorldId};
    use std::ffi::CStr;

    fn message() -> String {
        // SAFETY: the message ends in a zero.
        unsafe { CStr::from_ptr(kke_last_error()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_on_a_worker_becomes_a_status_and_spoils_only_its_world() {
        let [spoilt, other] = [(); 2].map(|()| WorldId::create(World::default()));
        let status = guard("kke_test", &|| {
            let _world = spoilt.write()?;
            workers::run(|| panic!("on purpose"))
        });
        assert_eq!(status, Status::Panic);
        assert!(message().starts_with("kke_test: ") && message().ends_with("on purpose"));

        assert_eq!(guard("kke_test", &|| spoilt.read().map(drop)), Status::Panic);
        assert_eq!(guard("kke_test", &|| other.read().map(drop)), Status::Ok);
        assert_eq!(guard("kke_test", &|| crate::boundary::objects::destroy(spoilt)), Status::Ok);
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        guard("kke_test", &|| Err(Error::new(Status::Invalid, "é".repeat(400))));
        assert_eq!(message().len(), MESSAGE_BYTES - 2);
    }
}
