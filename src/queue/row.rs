//! One open row.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Blocker, BlockerKind};
use crate::calendar::Day;

/// What a row needs, so that a driver can choose a cheap or a costly model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A script can do it.
    Routine,
    /// Someone has to decide.
    #[default]
    Judgment,
    /// The plan itself is in question.
    Upstream,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Every open row is in exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// The loop may take it.
    Actionable,
    /// It waits for a human.
    Blocked,
    /// It waits for its date.
    Postponed,
    /// It is set aside, or waits for its sub-rows.
    Held,
    /// Something on it or above it doesn't read.
    Unreadable,
    /// It was tried too often.
    Stuck,
    /// Another worker has it.
    Claimed,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The language of a row's markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say all")]
pub enum Language {
    English,
    Japanese,
}

/// An open row, with what it takes on from the headings and items above it.
#[derive(Debug)]
pub struct Row<'a> {
    /// The line of its box, from 1.
    pub line: u32,
    /// Its own kind, or its nearest ancestor's.
    pub kind: Kind,
    /// The latest date on it or above it.
    pub date: Option<Day>,
    /// Its first paragraph as typed, less leading kinds and dates.
    pub text: Cow<'a, str>,
    /// Its own, and then those that it inherits.
    pub blockers: Vec<Blocker>,
    /// It is taken only after all other rows.
    pub goes_last: bool,
    /// Its box says that work on it has begun.
    pub in_progress: bool,
    pub(crate) year_is_guessed: bool,
    pub(crate) language: Language,
    pub(super) identity: Cow<'a, str>,
    pub(super) node: u32,
    pub(super) marked_generator: bool,
    /// The blocker that decides its state.
    pub(super) deciding: Option<Blocker>,
    /// The index of the nearest open row above it.
    pub(crate) parent: Option<u32>,
    /// How many rows have this one as `parent` and are not set aside.
    pub(crate) sub_rows: u32,
}

impl Row<'_> {
    /// Its state on the day that the queue is seen from.
    pub fn state(&self) -> State {
        self.blocker().map_or(State::Actionable, |blocker| blocker.kind.state())
    }

    /// The blocker that decides its state.
    pub fn blocker(&self) -> Option<&Blocker> {
        self.deciding.as_ref()
    }

    pub(super) fn strongest(&self) -> Option<&Blocker> {
        let first = |state| self.blockers.iter().find(|blocker| blocker.kind.state() == state);
        first(State::Unreadable).or(first(State::Held)).or(first(State::Blocked))
    }

    pub(crate) fn state_on(&self, day: Day, sub_rows_left: u32) -> State {
        match self.strongest() {
            Some(blocker) => blocker.kind.state(),
            None if self.date > Some(day) => State::Postponed,
            None if sub_rows_left > 0 => State::Held,
            None if matches!(self.state(), State::Stuck | State::Claimed) => self.state(),
            None => State::Actionable,
        }
    }

    pub(super) fn decide(&mut self, day: Day) {
        let own = |kind| Blocker { kind, line: self.line };
        self.deciding = (self.strongest().cloned())
            .or(self.date.filter(|&date| date > day).map(|date| own(BlockerKind::Date(date))))
            .or((self.sub_rows > 0).then(|| own(BlockerKind::SubRows(self.sub_rows))));
    }

    /// Held for itself, and not merely until its sub-rows are done.
    pub(crate) fn is_set_aside(&self) -> bool {
        self.strongest().is_some_and(|blocker| blocker.kind.state() == State::Held)
    }
}
