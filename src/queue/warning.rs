//! Things in a queue that deserve a look but change no verdict.

use crate::calendar::Day;

/// It prints as its message.
#[derive(Debug)]
pub struct Warning {
    /// The line that it is about.
    pub line: u32,
    /// What it is about.
    pub kind: WarningKind,
}

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say all")]
pub enum WarningKind {
    NoRows,
    BoxInHeading,
    StrayBox,
    StrayFence,
    NeedsYear(Day),
}
