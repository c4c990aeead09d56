//! What is remembered of one worker, and of the unit that it has out.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::record::{Changes, Check, CloseReason, Ending, Record, RecordedAnswer};
use super::{RowId, version1};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::Brake;
use crate::queue::Kind;

/// An agent that is down for this long needs a person.
pub const LONG_OUTAGE: Duration = Duration::from_secs(30 * 60);

/// Who calls. Calls without a name are all one worker.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Worker(pub Option<String>);

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(name) => write!(f, "worker {name}"),
            None => f.write_str("the loop"),
        }
    }
}

/// What a unit was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// `above` and `below` are the open rows next to it, which fix its place.
    Row {
        id: RowId,
        retry: Option<Retry>,
        above: Option<RowId>,
        below: Option<RowId>,
    },
    Refill {
        generator: Option<RowId>,
    },
    Repair(Damage),
    Probe,
}

/// Why a stuck row goes out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retry {
    /// The agent has just finished another row, so it works.
    AfterDone,
    /// There is nothing else to do but refill.
    BeforeRefill,
}

/// What a repair is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Damage {
    /// The queue has a merge conflict.
    Conflict,
    /// Most of the queue's rows are gone.
    Wipe,
    /// `--check` fails.
    Check,
}

/// A unit that has gone out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handout {
    pub task: Task,
    pub kind: Kind,
    pub text: String,
    pub line: Option<u32>,
    pub day: Day,
    pub started: Timestamp,
    pub until: Timestamp,
    /// Rows with a higher id are new since it went out.
    pub last_id: RowId,
    /// Its row has been ticked or deleted, which another worker's call may be first to see.
    pub row_closed: bool,
}

/// How a unit that came to nothing ended, for the next prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unfinished {
    /// With the agent's exit status, which may be 0.
    Exited(i32),
    /// The runner was ended.
    Interrupted,
}

/// A failed unit, until a probe succeeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub unit: Handout,
    pub since: Timestamp,
    /// From 1 on, the agent is down.
    pub failed_probes: u32,
    pub last_probe: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerState {
    pub last_call: Timestamp,
    /// Its last call came from a runner that has not said that it ended.
    pub has_runner: bool,
    pub out: Option<Handout>,
    pub failure: Option<Failure>,
    pub unfinished: Option<Unfinished>,
    /// The last line that the agent printed, while nothing has gone well since.
    pub last_line: Option<String>,
    /// The last unit that counted was done, which shows that the agent works.
    pub just_done: bool,
    /// The last row that it had, unless another worker has had it since.
    pub last_row: Option<RowId>,
    /// The rows that got stuck since its last finished row.
    pub newly_stuck: BTreeSet<RowId>,
    /// The stops that it has met since then.
    pub stops: BTreeSet<Brake>,
    pub check: Option<Check>,
    /// Repairs in a row that left the check failing.
    pub failed_repairs: u32,
}

impl WorkerState {
    pub fn new(now: Timestamp) -> Self {
        Self {
            last_call: now,
            has_runner: false,
            out: None,
            failure: None,
            unfinished: None,
            last_line: None,
            just_done: false,
            last_row: None,
            newly_stuck: BTreeSet::new(),
            stops: BTreeSet::new(),
            check: None,
            failed_repairs: 0,
        }
    }

    /// Since when its agent is down.
    pub fn down_since(&self) -> Option<Timestamp> {
        self.failure.as_ref().filter(|failure| failure.failed_probes > 0).map(|down| down.since)
    }
}

impl Task {
    pub fn row(self) -> Option<RowId> {
        match self {
            Self::Row { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn generator(self) -> Option<RowId> {
        if let Self::Refill { generator } = self { generator } else { None }
    }
}

impl Handout {
    /// The unit that `record` hands out, if any.
    pub fn of(record: &Record, last_id: RowId) -> Option<Self> {
        let RecordedAnswer::Unit { task, kind, ref text, line, until } = record.answer else {
            return None;
        };
        let (text, day, started) = (text.clone(), record.day, record.time);
        Some(Self { task, kind, text, line, day, started, until, last_id, row_closed: false })
    }

    pub fn lease_is_running(&self, now: Timestamp) -> bool {
        now.is_within(self.started, self.until)
    }

    /// Its lease has run out, and its row is still open.
    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.until < now && !self.row_closed
    }

    /// Notes whether `changes` close its row.
    pub fn see(&mut self, changes: &Changes) {
        let Some(id) = self.task.row() else { return };
        self.row_closed |= changes.repeated.contains(&id)
            || changes.closed.iter().any(|row| row.id == id && row.how != CloseReason::Reworded);
    }

    /// How it ended, by `record`, which is its worker's next.
    pub fn ending(&self, record: &Record) -> Option<Ending> {
        match record.version {
            1 => Some(version1::ending(self, record.changes.as_ref())),
            _ => record.ended.clone(),
        }
    }
}
