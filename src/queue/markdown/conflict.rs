//! Merge-conflict markers.

use std::ops::Range;

use super::line;

pub const OURS: &str = "<<<<<<<";
const THEIRS: &str = ">>>>>>>";

/// The first merge conflict in a damaged file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The line of its `<<<<<<<`.
    pub first_line: u32,
    /// The line of its `>>>>>>>`.
    pub last_line: u32,
}

/// Looks for one outside `fences`, which are byte ranges in order.
pub fn find(source: &str, fences: &[Range<u32>]) -> Option<Conflict> {
    memchr::memmem::find(source.as_bytes(), OURS.as_bytes())?;
    let is_fenced = |at: u32| {
        let next = fences.partition_point(|fence| fence.end < at);
        fences.get(next).is_some_and(|fence| fence.start <= at)
    };
    let mut lines = (1..).zip(line::split(source));
    let mut next_with = |marker| {
        let found =
            lines.find(|(_, (at, line))| line.starts_with(marker) && !is_fenced(*at as u32));
        found.map(|(number, _)| number)
    };
    Some(Conflict { first_line: next_with(OURS)?, last_line: next_with(THEIRS)? })
}
