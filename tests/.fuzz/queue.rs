//! Any bytes as a queue. The checks are those of the property tests.
#![no_main]

#[path = "../suite/support/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check(bytes));
