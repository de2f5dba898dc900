//! Hands libFuzzer's inputs to `kke_fuzz::soft`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kke_fuzz::soft(bytes));
