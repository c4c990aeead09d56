//! Why a row can't be taken.

use std::sync::Arc;

use super::State;
use super::markers::{Flaw, Meant};
use crate::calendar::Day;

/// One thing that keeps a row from the loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocker {
    /// What it is.
    pub kind: BlockerKind,
    /// Where it is written, which is the line to change.
    pub line: u32,
}

/// What keeps a row from the loop.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "docs/queue-format.md describes each")]
pub enum BlockerKind {
    Date(Day),
    BlockedBox,
    WaitMarker(Arc<str>),
    BlockedHeading,
    HeldBox,
    OptionalBox,
    HoldMarker(Arc<str>),
    HeldHeading,
    StruckThrough,
    Placeholder,
    Quote,
    BadMarker(Arc<(String, Flaw, Meant, Day)>),
    UnclosedFence,
    UnclosedComment,
    OverIndented,
    SubRows(u32),
    Stuck { tries: u32 },
    Out,
}

impl BlockerKind {
    /// The state that it puts a row in.
    pub fn state(&self) -> State {
        use BlockerKind::*;
        match self {
            Date(_) => State::Postponed,
            BlockedBox | WaitMarker(_) | BlockedHeading => State::Blocked,
            HeldBox | OptionalBox | HoldMarker(_) | HeldHeading => State::Held,
            StruckThrough | Placeholder | Quote | SubRows(_) => State::Held,
            BadMarker(_) | UnclosedFence | UnclosedComment | OverIndented => State::Unreadable,
            Stuck { .. } => State::Stuck,
            Out => State::Claimed,
        }
    }
}
