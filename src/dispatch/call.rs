//! What a caller says.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::calendar::{Hours, Timestamp};
use crate::exit::Exit;
use crate::memory::*;
use crate::stream::{Heard, Spending};

/// One call that is remembered. Its day is the one that the queue is seen from.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub now: Timestamp,
    pub worker: Worker,
    /// How the unit that this worker has out ended. It is ignored if there is none.
    pub exit: Exit,
    pub heard: Option<Box<Heard>>,
    pub commits: Commits,
    pub events: Vec<TreeEvent>,
    /// The texts of the rows that waited until that unit undid the queue's uncommitted edits.
    pub lost_waits: Vec<String>,
    /// `None` unless the caller looks at the work tree.
    pub tree: Option<TreeFacts>,
    /// The project's check, if the caller runs one, and its latest result.
    pub check_command: Option<String>,
    pub check: Option<Check>,
    /// The refills that the driver has counted for itself.
    pub same_row: u32,
    pub limits: Limits,
    pub is_runner: bool,
    /// A hash of the command line of a runner's first agent, and whether it has a second.
    pub command: Option<u64>,
    pub has_fallback: bool,
    /// After how many finished rows a review is due, or 0 for never.
    pub review: u32,
    /// The queue's path from the state folder, if that is news.
    pub queue_path: Option<String>,
    pub head: Head,
    /// The queue's file is gone, and is read as empty.
    pub queue_is_missing: bool,
    /// The workers whose runner is alive.
    pub live_runners: BTreeSet<Worker>,
}

/// What keeps a failing loop from spending without bound. `docs/running-a-loop.md` has the reasons.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Refills and repairs without a finished row before a stop.
    pub same_row_limit: u32,
    /// Tries before a row is stuck.
    pub max_tries: u32,
    /// Units to one worker without a finished row before a stop.
    pub max_idle: u32,
    /// Units to one worker in 24 hours, whatever became of them.
    pub max_units: u32,
    /// How long after the last unit a stop first lets one through.
    pub pause: Duration,
    /// How long a worker holds a unit at most.
    pub lease: Duration,
    /// Money and tokens in 24 hours.
    pub max_spending: Spending,
    /// The share of a plan, in percent, at which the loop waits for its reset.
    pub max_usage: Option<u16>,
    pub hours: Option<Hours>,
}

impl Default for Limits {
    fn default() -> Self {
        let [pause, lease] = [15, 120].map(|minutes| Duration::from_secs(60 * minutes));
        Self {
            same_row_limit: 3,
            max_tries: 3,
            max_idle: 10,
            max_units: 200,
            pause,
            lease,
            max_spending: Spending::default(),
            max_usage: None,
            hours: None,
        }
    }
}

/// What a runner sees in its work tree.
#[derive(Clone, Debug, Default)]
pub struct TreeFacts {
    pub fault: Option<TreeFault>,
    /// The fault arose during a unit, and has stood since.
    pub is_units_fault: bool,
    /// Another worker was at work there during the last unit.
    pub was_shared: bool,
    /// The uncommitted files that the last units left, with their rows if those are open.
    pub leftovers: Vec<(Option<RowId>, Vec<String>)>,
    /// All other uncommitted files but the queue.
    pub others: Vec<String>,
    pub queue_is_edited: bool,
    /// For `git show`: the queue with its uncommitted edits, before the last unit that was no repair of it.
    pub last_good_queue: Option<String>,
}

impl Call {
    /// The agent exited 0, and did not say that it is down.
    pub(super) fn has_succeeded(&self) -> bool {
        self.exit == Exit::SUCCESS && self.heard.as_ref().is_none_or(|heard| heard.down.is_none())
    }

    pub(super) fn fault(&self) -> Option<&TreeFault> {
        self.tree.as_ref()?.fault.as_ref()
    }

    /// A unit is to put right what a unit did, unless it chose another branch.
    pub(super) fn needs_tree_repair(&self) -> bool {
        matches!(self.fault(), Some(TreeFault::HalfDone(_) | TreeFault::Moved { on: None, .. }))
            && self.tree.as_ref().is_some_and(|tree| tree.is_units_fault)
    }

    /// Whether a worker that takes no note of work trees has had a unit since this one's last began.
    pub fn has_unseen_company(&self, memory: &Memory) -> bool {
        let start =
            memory.units_of(&self.worker).next_back().map_or(u64::MAX, |unit| unit.started.call);
        let others = memory.workers.keys().filter(|worker| **worker != self.worker);
        let ended =
            others.filter_map(|worker| memory.units_of(worker).rfind(|unit| unit.end.is_some()));
        let ended = ended.filter(|unit| unit.end.as_ref().is_some_and(|end| end.at.call > start));
        ended.chain(self.others(memory)).any(|unit| !unit.is_watched)
    }

    /// The units that other workers hold: for their lease, or for as long as their runner lives.
    pub fn others<'m>(&self, memory: &'m Memory) -> impl Iterator<Item = &'m RecordedUnit> {
        let workers = memory.workers.keys().filter(|worker| **worker != self.worker);
        workers.filter_map(|worker| memory.unit_out(worker)).filter(|unit| {
            self.now.is_within(unit.started.time, unit.handout.until)
                || self.live_runners.contains(&unit.worker)
        })
    }
}
