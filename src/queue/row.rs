//! One open row, and its state on a day.

use std::borrow::Cow;

use super::{Blocker, BlockerKind, Kind, State};
use crate::calendar::Day;

/// Which of the rows that a row waits for are still in its way. A forecast closes them one by one.
#[derive(Clone, Copy)]
pub struct Waits {
    pub sub_rows: bool,
    pub dependency: bool,
    pub earlier_row: bool,
}

impl Waits {
    /// As the queue stands.
    pub const ALL: Self = Self { sub_rows: true, dependency: true, earlier_row: true };
    pub const NONE: Self = Self { sub_rows: false, dependency: false, earlier_row: false };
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
    /// Its own, and then those from above. Of many that give one state, only a few are kept.
    pub blockers: Vec<Blocker>,
    /// It is taken only after all other rows.
    pub goes_last: bool,
    /// Its box says that work on it has begun.
    pub in_progress: bool,
    /// An answer has lifted a wait.
    pub(super) is_answered: bool,
    /// Its date was written without a year.
    pub(crate) year_is_guessed: bool,
    /// The index of the nearest open row above it.
    pub(crate) parent: Option<u32>,
    /// How many rows have this one as `parent` and are not set aside.
    pub(crate) sub_rows: u32,
    /// The index of the row that follows it under `(in order)`.
    pub(crate) next_in_order: Option<u32>,
    /// The index of its first dependency.
    pub(super) dependency: Option<u32>,
    /// The node of the nearest `Task N` heading above it.
    pub(super) task: Option<u32>,
    /// The day that it is seen from.
    pub(super) day: Day,
    pub(super) identity: Cow<'a, str>,
    pub(super) node: u32,
}

impl Row<'_> {
    /// Its state on the day that the queue is seen from. Both programs reach their verdict here.
    pub fn state(&self) -> State {
        self.state_on(self.day, Waits::ALL)
    }

    /// The blocker that decides that state, unless it is actionable.
    pub fn blocker(&self) -> Option<&Blocker> {
        self.blocker_on(self.day, Waits::ALL)
    }

    pub(crate) fn state_on(&self, day: Day, waits: Waits) -> State {
        self.blocker_on(day, waits).map_or(State::Actionable, |blocker| blocker.kind.state())
    }

    fn blocker_on(&self, day: Day, waits: Waits) -> Option<&Blocker> {
        let applying = self.blockers.iter().filter(|blocker| match blocker.kind {
            BlockerKind::Date(date) => date > day,
            BlockerKind::SubRows(_) => waits.sub_rows,
            BlockerKind::After { .. } => waits.dependency,
            BlockerKind::InOrder { .. } => waits.earlier_row,
            _ => true,
        });
        applying.min_by_key(|blocker| blocker.kind.rank())
    }

    /// Held for itself, and not merely until other rows are done.
    pub(crate) fn is_set_aside(&self) -> bool {
        self.state_on(self.day, Waits::NONE) == State::Held
    }

    /// Whether a dependency or `(in order)` holds it, whatever else does.
    pub(crate) fn waits_for_another(&self) -> bool {
        self.is_behind()
            || self.blockers.iter().any(|it| matches!(it.kind, BlockerKind::After { .. }))
    }

    /// Whether `(in order)` does.
    pub(crate) fn is_behind(&self) -> bool {
        self.blockers.iter().any(|blocker| matches!(blocker.kind, BlockerKind::InOrder { .. }))
    }

    /// Whether later rows under `(in order)` depend on it. A parent leaves that to its sub-rows.
    pub(super) fn keeps_order(&self) -> bool {
        self.sub_rows == 0 && !self.is_set_aside()
    }

    /// Whether they have to wait for it on `day`.
    pub(crate) fn holds_later_rows(&self, day: Day, waits: Waits) -> bool {
        self.keeps_order() && self.state_on(day, waits) != State::Actionable
    }

    /// Whether it is blocked by nothing but its own marks, which an answer lifts.
    pub(crate) fn takes_answer(&self) -> bool {
        let mut waits =
            self.blockers.iter().filter(|blocker| blocker.kind.state() == State::Blocked);
        self.state() == State::Blocked && waits.all(|blocker| blocker.line >= self.line)
    }

    /// Blocked, or held for itself.
    pub(crate) fn waits_for_person(&self) -> bool {
        self.state() == State::Blocked || self.is_set_aside()
    }

    /// That, postponed, or held for another row.
    pub(crate) fn waits(&self) -> bool {
        self.waits_for_person() || self.state() == State::Postponed || self.waits_for_another()
    }

    /// Whether its own box is `[-]`, or another that holds it.
    pub(crate) fn has_held_box(&self) -> bool {
        let is_box =
            |kind: &BlockerKind| matches!(kind, BlockerKind::HeldBox | BlockerKind::OptionalBox);
        self.blockers.iter().any(|blocker| blocker.line == self.line && is_box(&blocker.kind))
    }
}
