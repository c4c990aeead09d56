//! A row's state on a day. Both programs reach their verdict here.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::obstacle::{Cause, Sign};
use super::{Queue, Row};
use crate::calendar::Day;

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

/// What the loop's memory has against a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hindrance {
    /// After this many tries.
    Stuck(u32),
    /// By another worker.
    Claimed,
}

/// By index in [`Queue::rows`]. It is empty where nothing is remembered.
pub type Hindrances = BTreeMap<usize, Hindrance>;

/// Why a row is in its state. It prints as that reason.
#[derive(Clone, Copy)]
pub struct Reason<'q> {
    queue: &'q Queue<'q>,
    pub(crate) ground: Ground,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ground {
    /// With the line at fault.
    Unreadable(u32),
    /// With the line above that it comes from, if it is not the row's own.
    Held(Sign, Option<u32>),
    Blocked(Sign, Option<u32>),
    Date(Day),
    SubRows(u32),
    Memory(Hindrance),
    Generator,
    Free,
}

impl Queue<'_> {
    /// Each open row, and how it stands on the day that the queue is seen from.
    pub fn standings<'q>(
        &'q self,
        hindrances: &'q Hindrances,
    ) -> impl Iterator<Item = (&'q Row<'q>, Reason<'q>)> {
        let rows = self.rows.iter().enumerate();
        rows.map(|(index, row)| (row, self.reason(index, self.day, row.sub_rows, hindrances)))
    }

    /// The first rule that applies to the row at `index` on `day`, with `sub_rows` still open.
    pub(crate) fn reason(
        &self,
        index: usize,
        day: Day,
        sub_rows: u32,
        hindrances: &Hindrances,
    ) -> Reason<'_> {
        let row = &self.rows[index];
        let ground = if let Some(bar) = row.bar {
            let above = Some(bar.line).filter(|&line| line != row.line);
            match bar.cause {
                Cause::Unreadable => Ground::Unreadable(bar.line),
                Cause::Held(sign) => Ground::Held(sign, above),
                Cause::Blocked(sign) => Ground::Blocked(sign, above),
            }
        } else if let Some(date) = row.date.filter(|&date| date > day) {
            Ground::Date(date)
        } else if sub_rows > 0 {
            Ground::SubRows(sub_rows)
        } else if let Some(&hindrance) = hindrances.get(&index) {
            Ground::Memory(hindrance)
        } else if self.generator == Some(index) {
            Ground::Generator
        } else {
            Ground::Free
        };
        Reason { queue: self, ground }
    }
}

impl Reason<'_> {
    /// The state that it puts the row in.
    pub fn state(&self) -> State {
        match self.ground {
            Ground::Unreadable(_) => State::Unreadable,
            Ground::Held(..) | Ground::SubRows(_) => State::Held,
            Ground::Blocked(..) => State::Blocked,
            Ground::Date(_) => State::Postponed,
            Ground::Memory(Hindrance::Stuck(_)) => State::Stuck,
            Ground::Memory(Hindrance::Claimed) => State::Claimed,
            Ground::Generator | Ground::Free => State::Actionable,
        }
    }

    /// Whether the row's own box holds it, which may only mean that it is under way.
    pub(crate) fn is_held_by_box(&self) -> bool {
        matches!(self.ground, Ground::Held(Sign::Checkbox | Sign::OptionalStar, None))
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.ground {
            Ground::Unreadable(line) => {
                let faults = self.queue.faults();
                let at_fault = faults.get(faults.partition_point(|fault| fault.line < line));
                at_fault.map_or(Ok(()), |fault| write!(f, "{fault}. {}", fault.fix()))
            }
            Ground::Held(sign, above) | Ground::Blocked(sign, above) => {
                let is_held = self.state() == State::Held;
                f.write_str(match sign {
                    Sign::Checkbox if is_held => "box is neither [ ] nor [x]",
                    Sign::Checkbox => "box is [!]",
                    Sign::OptionalStar => "optional task",
                    Sign::Marker if is_held => "marked as set aside",
                    Sign::Marker => "marked as waiting",
                    Sign::Heading => "under the heading",
                    Sign::StruckThrough => "struck through",
                    Sign::Placeholder => "names no work",
                    Sign::Quote => "in a block quote",
                })?;
                above.map_or(Ok(()), |line| write!(f, " on line {line}"))
            }
            Ground::Date(_) => f.write_str("its day has not come"),
            Ground::SubRows(1) => f.write_str("1 open sub-row goes first"),
            Ground::SubRows(count) => write!(f, "{count} open sub-rows go first"),
            Ground::Memory(Hindrance::Stuck(tries)) => write!(f, "still open after try {tries}"),
            Ground::Memory(Hindrance::Claimed) => f.write_str("another worker has it"),
            Ground::Generator => f.write_str("the generator: goes last"),
            Ground::Free => f.write_str("ready"),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
