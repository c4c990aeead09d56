//! What the loop remembers: the known rows and the recent units. `fold.rs` makes that of the
//! journal's records. It holds only facts: what they count toward is for `dispatch/` to say.

mod changes;
mod diff;
mod earlier;
mod equal_rows;
mod fold;
mod likeness;
mod migration;
mod record;
mod rows;
mod tree;
mod unit;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use changes::{Changes, CloseReason, Closed, Noted, Opened, Origin, RowId};
pub use diff::{Comparison, compare};
pub use earlier::{EarlierTries, FinishedRow, SAVED_FOR};
pub use likeness::is_reworded;
pub use record::{Check, FileState, Record, RecordedAnswer, RestCause, Stop, VERSION, Wait};
pub use rows::{Answered, Hold, KnownRows, Outline, OutlineRow, Try};
pub use tree::{Commits, Files, HalfDone, Head, Saved, TreeEvent, TreeFault};
pub use unit::{
    AgentRole, Ending, Handout, Miss, Outcome, RecordedUnit, Repair, Retry, UnitEnd, Work, Worker,
};

use crate::calendar::{Day, Timestamp};
use crate::stream::{PlanUsage, Spending};

/// A loop that was told to stop or wait, and has not asked again within this, is not running.
pub const LONGEST_SLEEP: Duration = Duration::from_secs(65 * 60);

/// Its size follows the queue and the last day, not the journal. Each list is oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// The queue's path from the state folder.
    pub queue: Option<String>,
    pub file: FileState,
    pub rows: KnownRows,
    pub units: Vec<RecordedUnit>,
    pub closed: Vec<ClosedRow>,
    /// When rows appeared during a unit, each with the text of any whose place it took.
    pub added: BTreeMap<RowId, (Timestamp, Option<String>)>,
    /// When rows became blocked or held during one, for as long as they are.
    pub marked: BTreeMap<RowId, Timestamp>,
    /// When they ceased to be during one, each with any answer.
    pub lifted: BTreeMap<RowId, (Timestamp, Option<String>)>,
    /// When they were dated over a week ahead during one.
    pub put_off: BTreeMap<RowId, Timestamp>,
    /// The lines of the goal and the rules that went and came during one.
    pub rule_changes: Vec<(Timestamp, Vec<String>, Vec<String>)>,
    pub events: Vec<(Timestamp, TreeEvent)>,
    pub earlier: BTreeMap<RowId, EarlierTries>,
    /// The refs of leftovers, and since when no row has needed them.
    released: BTreeMap<String, Timestamp>,
    pub unreviewed: Vec<FinishedRow>,
    /// The branches that units have started on, and when the last did.
    pub branches: BTreeMap<String, Timestamp>,
    /// The highest figures given for a unit: by the hash of a first agent's command, or `None` for
    /// a fallback.
    pub dearest: BTreeMap<Option<u64>, Spending>,
    /// What the first agent last said of its plan while it worked.
    pub plan: Option<(Moment, PlanUsage)>,
    /// Some unit has made a commit.
    pub has_committed: bool,
    pub stops: Vec<Standstill>,
    pub workers: BTreeMap<Worker, LastCall>,
    /// The number of the last call that was a `--resume`.
    pub resumed: u64,
    pub suspended: Option<Timestamp>,
    pub passed_checks: BTreeSet<String>,
    /// The `--max-tries` of the last call.
    pub max_tries: u32,
    /// The version of the last record with changes. Version 1 did not say which rows waited.
    pub version: u64,
    calls: u64,
}

/// When a call was made. Its number orders calls, which a wrong clock can't upset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub call: u64,
    pub time: Timestamp,
    /// Its `--today`.
    pub day: Day,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastCall {
    pub at: Moment,
    pub answer: Option<RecordedAnswer>,
    /// It came from a runner that has not said that it ended.
    pub has_runner: bool,
    pub check: Option<Check>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClosedRow {
    pub at: Moment,
    pub id: RowId,
    pub text: String,
    pub how: CloseReason,
    pub during_unit: bool,
    pub by_own_unit: bool,
    /// It was blocked, held, or dated over a week ahead.
    pub was_waiting: bool,
    /// Rows with a higher id are new since.
    pub last_id: RowId,
}

/// The calls in a row that got one stop, or that waited for anything but an agent that is down.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standstill {
    pub worker: Worker,
    pub stop: Option<Stop>,
    pub is_time_off: bool,
    pub first: Moment,
    /// The last of them, or the call after.
    pub until: Timestamp,
}

impl Memory {
    pub fn units_of(&self, worker: &Worker) -> impl DoubleEndedIterator<Item = &RecordedUnit> {
        self.units.iter().filter(move |unit| unit.worker == *worker)
    }

    pub fn ended(&self) -> impl DoubleEndedIterator<Item = (&RecordedUnit, &UnitEnd)> {
        self.units.iter().filter_map(|unit| Some((unit, unit.end.as_ref()?)))
    }

    /// The unit that `worker` has out, unless that is a probe.
    pub fn unit_out(&self, worker: &Worker) -> Option<&RecordedUnit> {
        self.units_of(worker).next_back().filter(|unit| unit.end.is_none())
    }

    /// The agent to which `worker` has a probe out.
    pub fn probe_out(&self, worker: &Worker) -> Option<AgentRole> {
        match self.workers.get(worker)?.answer {
            Some(RecordedAnswer::Unit(Handout { work: Work::Probe, agent, .. })) => Some(agent),
            _ => None,
        }
    }

    pub fn last_call(&self) -> Option<(&Worker, &LastCall)> {
        self.workers.iter().max_by_key(|(_, call)| call.at.call)
    }

    /// A check that has never passed is not enforced, since no agent broke it.
    pub fn is_broken(&self, check: &Check) -> bool {
        !check.passed && self.passed_checks.contains(&check.command)
    }
}

/// A record leaves out such values.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
