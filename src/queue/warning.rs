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
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningKind {
    /// The file has no rows at all.
    NoRows,
    /// A heading has a box.
    BoxInHeading,
    /// An open box has no bullet.
    StrayBox,
    /// A code block holds rows, and the start of another block.
    StrayFence,
    /// A date without a year is far away, and is read as this day.
    NeedsYear(Day),
    /// `(after T9)` names this id, which no row has.
    NoSuchId(String),
}
