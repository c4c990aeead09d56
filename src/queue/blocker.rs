//! Why a row can't be taken.

use std::sync::Arc;

use super::{Kind, Language, State};
use crate::calendar::Day;

/// One thing that keeps a row from the loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocker {
    /// What it is.
    pub kind: BlockerKind,
    /// Where it is written, which is the line to change.
    pub line: u32,
}

/// What keeps a row from the loop. A marker is given as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub enum BlockerKind {
    /// "Not before" this day, which may have passed.
    Date(Day),
    /// `[!]`
    BlockedBox,
    /// `(wait)` or the like.
    WaitMarker(Arc<str>),
    /// A heading like "Blocked".
    BlockedHeading,
    /// `[-]` or the like.
    HeldBox,
    /// `[ ]*`
    OptionalBox,
    /// `(deferred)` or the like.
    HoldMarker(Arc<str>),
    /// A heading like "Out of scope".
    HeldHeading,
    /// The text starts with `~~`.
    StruckThrough,
    /// The text names no work.
    Placeholder,
    /// The row is in a block quote.
    Quote,
    /// So many open sub-rows go first.
    SubRows(u32),
    /// It depends on a row that is open.
    After {
        /// That row's line.
        line: u32,
    },
    /// Under `(in order)`, it follows a row that can't be taken.
    InOrder {
        /// That row's line.
        line: u32,
    },
    /// It waits for the row of this id or these words, which in turn waits for it.
    Cycle(Arc<str>),
    /// It waits for a row that starts with these words, and none does.
    NoSuchRow(Arc<str>),
    /// Something meant as a marker doesn't read.
    BadMarker(Arc<BadMarker>),
    /// A code fence hides the row.
    UnclosedFence,
    /// A comment hides the row.
    UnclosedComment,
    /// Markdown takes the row for code, or for part of a paragraph.
    OverIndented,
    /// The loop has tried the row too often.
    Stuck {
        /// How often.
        tries: u32,
    },
    /// Another worker has the row.
    Out,
}

/// A marker that doesn't read, and as much of it as does, so that its fix can keep that.
#[derive(Debug, PartialEq)]
pub struct BadMarker {
    pub(crate) typed: String,
    pub(crate) error: MarkerError,
    pub(crate) kind: Option<Kind>,
    pub(crate) date: Option<Day>,
    pub(crate) language: Language,
    /// For the example in the fix.
    pub(crate) tomorrow: Day,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerError {
    ExtraWords,
    MisspeltKind,
    ImpossibleDate,
    FractionOrDate,
    NoDate,
    Unclosed,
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
            After { .. } | InOrder { .. } => State::Held,
            Cycle(_) | NoSuchRow(_) => State::Unreadable,
            BadMarker(_) | UnclosedFence | UnclosedComment | OverIndented => State::Unreadable,
            Stuck { .. } => State::Stuck,
            Out => State::Claimed,
        }
    }

    /// Of the blockers that apply to a row, the one that ranks lowest decides its state.
    pub(super) fn rank(&self) -> u8 {
        match (self, self.state()) {
            (_, State::Unreadable) => 0,
            (Self::After { .. }, _) => 4,
            (Self::SubRows(_), _) => 5,
            (Self::InOrder { .. }, _) => 6,
            (_, State::Held) => 1,
            (_, State::Blocked) => 2,
            (_, State::Postponed) => 3,
            (_, State::Claimed) => 7,
            _ => 8,
        }
    }
}
