//! Hands libFuzzer's inputs to `kke_fuzz::game`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kke_fuzz::game(bytes));
