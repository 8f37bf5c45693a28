#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| triglot::fuzzing::encoding("dot", bytes));
