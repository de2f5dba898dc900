//! Hands libFuzzer's inputs to `kke_fuzz::migrate`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kke_fuzz::migrate(bytes));
