//! The counts that start afresh each day.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::record::{Changes, Origin};
use super::{Retry, RowId, Task, Worker};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::Brake;

/// So many closed rows are remembered. That is more than a day's units, and keeps memory flat.
const MOST_CLOSED: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DayCounts {
    pub day: Option<Day>,
    pub workers: BTreeMap<Worker, WorkerCounts>,
    /// Refills and repairs since a row was done.
    pub refills: Streak,
    /// The one refill of a resting loop has been.
    pub refilled: bool,
    pub retries_before_refill: u32,
    /// How often each open row has gone out.
    pub handouts: BTreeMap<RowId, u32>,
    /// The same for the last rows that closed, by a hash of their text, in case they are written again.
    closed: VecDeque<(u64, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkerCounts {
    pub units: u32,
    pub idle: Streak,
    /// The stop that it stands in. A unit that gets through after a pause does not end that.
    pub stopped_by: Option<Brake>,
}

/// Units in a row that count toward a brake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Streak {
    pub count: u32,
    pub last_ended: Option<Timestamp>,
}

impl WorkerCounts {
    /// Keeps only its units, since nothing lifts the day's cap.
    pub fn lift_brakes(&mut self) {
        *self = Self { units: self.units, ..Self::default() };
    }
}

impl Streak {
    pub fn extend(&mut self, now: Timestamp) {
        *self = Self { count: self.count.saturating_add(1), last_ended: Some(now) };
    }
}

impl DayCounts {
    pub fn of(&self, worker: &Worker) -> WorkerCounts {
        self.workers.get(worker).copied().unwrap_or_default()
    }

    pub fn of_mut(&mut self, worker: &Worker) -> &mut WorkerCounts {
        self.workers.entry(worker.clone()).or_default()
    }

    /// Adds `change`, which is 1 or -1, to how often the row of `task` has gone out.
    pub fn count_row(&mut self, task: Task, change: i32) {
        let Task::Row { id, retry, .. } = task else { return };
        let count = self.handouts.entry(id).or_default();
        *count = count.saturating_add_signed(change);
        if retry == Some(Retry::BeforeRefill) {
            self.retries_before_refill = self.retries_before_refill.saturating_add_signed(change);
        }
    }

    /// A row that is written again keeps its count, unless a refill wrote it along with a row
    /// never seen before.
    pub fn follow_rows(&mut self, changes: &Changes) {
        let hash = |text: &str| xxh3_64(text.as_bytes());
        for row in &changes.closed {
            self.closed.push_back((hash(&row.text), self.handouts.remove(&row.id).unwrap_or(0)));
        }
        self.closed.drain(..self.closed.len().saturating_sub(MOST_CLOSED));
        let known: HashSet<_> = self.closed.iter().map(|&(text, _)| text).collect();
        let (again, new): (Vec<_>, Vec<_>) =
            changes.opened.iter().partition(|row| known.contains(&hash(&row.text)));
        let has_new_idea =
            new.iter().any(|row| row.origin == Origin::Refill && row.duplicates == 0);
        for row in again {
            let wanted = hash(&row.text);
            let place = self.closed.iter().rposition(|&(text, _)| text == wanted);
            let closed = place.and_then(|place| self.closed.remove(place));
            if let Some((_, count)) =
                closed.filter(|_| !(has_new_idea && row.origin == Origin::Refill))
            {
                self.handouts.insert(row.id, count);
            }
        }
    }

    /// Forgets all but how many units each worker has had.
    pub fn resume(&mut self) {
        let mut workers = std::mem::take(&mut self.workers);
        workers.values_mut().for_each(WorkerCounts::lift_brakes);
        *self = Self { day: self.day, workers, ..Self::default() };
    }

    pub fn new(day: Day) -> Self {
        Self { day: Some(day), ..Self::default() }
    }
}
