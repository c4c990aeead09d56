//! What became of a unit. Tries, brakes, the status and the mail all follow from this.

use serde::{Deserialize, Serialize};

use super::observe::index_of;
use super::record::{Origin, Record, is_default};
use super::{Damage, Handout, Memory, Observation, RowId, Task};
use crate::queue::{Queue, Row, State};

/// How the agent's process ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exit {
    /// Its exit status. See [`Exit::TIMED_OUT`].
    pub status: i32,
    /// The runner was told to end it at once, or was itself ended.
    pub interrupted: bool,
    /// The last line that it printed, if that is known.
    pub last_line: Option<String>,
}

impl Exit {
    /// The status of an agent that ran out of time, as `timeout` gives it.
    pub const TIMED_OUT: i32 = 124;
    /// As a shell gives it for Ctrl-C.
    pub(crate) const SIGINT: i32 = 130;
    pub(crate) const SIGTERM: i32 = 143;

    pub(crate) fn is_signal(&self) -> bool {
        matches!(self.status, Self::SIGINT | Self::SIGTERM)
    }
}

/// Every unit ends in exactly one of these: the first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    /// Its row was ticked or deleted.
    Done,
    /// Its row now waits, or a refill found that all that is left waits for a person.
    SetAside {
        /// It also opened an actionable row.
        #[serde(default, skip_serializing_if = "is_default")]
        opened_rows: bool,
        /// After a refill, the row that the loop rests on.
        #[serde(default, skip_serializing_if = "is_default")]
        waits_for: Option<RowId>,
    },
    /// A refill opened actionable rows, or a try put some ahead of its row or under it.
    Planned {
        /// No actionable row follows its row, which is therefore an unmarked generator.
        #[serde(default, skip_serializing_if = "is_default")]
        as_generator: bool,
    },
    /// What the repair was for is gone.
    Repaired,
    /// The runner ended it.
    Interrupted,
    /// The agent's exit status was not 0. A probe then says whose fault that was.
    Failed,
    /// Anything else.
    NoResult,
}

impl Outcome {
    /// Whether the unit left nothing to show in the queue.
    pub fn came_to_nothing(self) -> bool {
        matches!(self, Self::Interrupted | Self::Failed | Self::NoResult)
    }
}

impl Memory {
    /// The outcome of `unit`. The memory has already taken in the changes of `record`.
    pub(crate) fn outcome(
        &self,
        unit: &Handout,
        exit: &Exit,
        record: &Record,
        (queue, seen): (&Queue, &Observation),
    ) -> Outcome {
        let ended = EndedUnit { memory: self, queue, ids: &seen.ids, unit, exit };
        let result = match unit.task {
            _ if unit.row_closed => Some(Outcome::Done),
            Task::Row { id, .. } => index_of(&seen.ids, id).and_then(|index| ended.as_row(index)),
            Task::Refill { generator } => ended.as_refill(generator),
            Task::Probe => None,
            Task::Repair(damage) => match damage {
                Damage::Conflict => queue.conflict().is_none(),
                Damage::Wipe => record.changes.is_some() && seen.lost.is_empty(),
                Damage::Check => record.check.as_ref().is_some_and(|check| check.passed),
            }
            .then_some(Outcome::Repaired),
        };
        result.unwrap_or(match exit {
            Exit { interrupted: true, .. } => Outcome::Interrupted,
            Exit { status: 0, .. } => Outcome::NoResult,
            Exit { .. } => Outcome::Failed,
        })
    }
}

struct EndedUnit<'a> {
    memory: &'a Memory,
    queue: &'a Queue<'a>,
    ids: &'a [RowId],
    unit: &'a Handout,
    exit: &'a Exit,
}

impl EndedUnit<'_> {
    fn is_actionable(&self, index: usize) -> bool {
        self.queue.rows()[index].state() == State::Actionable
            && self.memory.stuck_after(self.ids[index], self.queue.day()).is_none()
    }

    /// The actionable rows that are new since the unit went out. A new generator is no work.
    fn opened(&self) -> impl Iterator<Item = usize> {
        (0..self.ids.len()).filter(|&index| {
            self.ids[index] > self.unit.last_id
                && self.is_actionable(index)
                && self.queue.generator() != Some(index)
        })
    }

    fn as_row(&self, index: usize) -> Option<Outcome> {
        // The prompt lets the last row mark itself as the generator, and go on as one.
        if self.queue.generator() == Some(index) {
            return self.as_refill(Some(self.ids[index]));
        }
        if waits(&self.queue.rows()[index]) {
            let opened_rows = self.opened().next().is_some();
            return Some(Outcome::SetAside { opened_rows, waits_for: None });
        }
        let is_ahead = self.queue.goes_before(index);
        self.opened().any(&is_ahead).then(|| {
            let mut below = (0..self.ids.len()).filter(|&other| other != index && !is_ahead(other));
            Outcome::Planned { as_generator: !below.any(|other| self.is_actionable(other)) }
        })
    }

    fn as_refill(&self, generator: Option<RowId>) -> Option<Outcome> {
        if self.opened().next().is_some() {
            return Some(Outcome::Planned { as_generator: true });
        }
        let generator = generator.filter(|&id| {
            index_of(self.ids, id).is_some_and(|index| waits(&self.queue.rows()[index]))
        });
        let questions = self.queue.rows().iter().zip(self.ids).filter(|(row, id)| {
            row.state() == State::Blocked
                && self.memory.rows.open.get(id).is_some_and(|row| row.origin == Origin::Refill)
        });
        let newest = questions.map(|(_, &id)| id).max();
        let exited_well = self.exit.status == 0 && !self.exit.interrupted;
        let waits_for = generator.or(newest.filter(|_| exited_well))?;
        Some(Outcome::SetAside { opened_rows: false, waits_for: Some(waits_for) })
    }
}

/// Whether `row` is blocked, postponed or held, other than by its own sub-rows.
pub fn waits(row: &Row) -> bool {
    matches!(row.state(), State::Blocked | State::Postponed) || row.is_set_aside()
}
