//! Hands libFuzzer's inputs to `kke_fuzz::jiggle`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kke_fuzz::jiggle(bytes));
