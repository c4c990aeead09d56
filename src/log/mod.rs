//! The log of a unit or a check: one private file with all that it printed, unmasked.
//!
//! A long log keeps its first [`START_BYTES`] for good. Each time it grows too large, all that
//! follows them is replaced with a note of how much is left out, and the latest end. So the note is
//! always at the same place, and tells a reader where the bytes after it belong.

mod reading;
#[cfg(test)]
mod tests;
mod transcript;
mod writer;

pub use transcript::transcript;
pub use writer::LogWriter;

const START_BYTES: u64 = 1 << 20;
const END_BYTES: u64 = 256 << 10;
/// The room beyond the two ends means that only one byte in seven is written twice.
const MOST_BYTES: u64 = 3 << 20;

const NOTE_START: &str = "\n[";
const NOTE_END: &str = " bytes are left out here]\n";

fn note(left_out: u64) -> String {
    format!("{NOTE_START}{left_out}{NOTE_END}")
}

/// How many bytes are left out, if `bytes` start with a note.
fn parse_note(bytes: &[u8]) -> Option<u64> {
    String::from_utf8_lossy(bytes).strip_prefix(NOTE_START)?.split_once(NOTE_END)?.0.parse().ok()
}
