//! What the loop is told.

use std::fmt;

use serde::Serialize;

use crate::queue::Conflict;

/// The answer to one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// There is work.
    Unit(Unit),
    /// A human has to look.
    Stop {
        /// The cause, and what ends it.
        why: String,
    },
    /// Another worker has to finish first.
    Wait {
        /// The cause, and what ends it.
        why: String,
    },
}

/// One unit of work for an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// What it is.
    pub work: Work,
    /// For a row that is remembered: which try this is, and how many it has before it is stuck.
    pub attempt: Option<(u32, u32)>,
    /// Why it was chosen.
    pub why: String,
}

/// The kinds of unit. An index is into [`Queue::rows`](crate::Queue::rows).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Do this row.
    Row(usize),
    /// Write new rows, as this row of the queue says.
    Generator(usize),
    /// Write new rows.
    Refill,
    /// Mend the file.
    Repair(Conflict),
}

/// An [`Answer`] in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each names a variant of Answer")]
pub enum Action {
    Unit,
    Stop,
    Wait,
}

impl Answer {
    /// Which of the three it is.
    pub fn action(&self) -> Action {
        match self {
            Self::Unit(_) => Action::Unit,
            Self::Stop { .. } => Action::Stop,
            Self::Wait { .. } => Action::Wait,
        }
    }

    /// Its reason.
    pub fn why(&self) -> &str {
        match self {
            Self::Unit(Unit { why, .. }) | Self::Stop { why } | Self::Wait { why } => why,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
