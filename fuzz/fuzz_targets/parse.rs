#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinfall::internal::fuzz::check_parsers(bytes));
