#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinfall::internal::fuzz_puzzle("mineral2", bytes));
