//! The counts that start afresh each day.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::{Changes, Origin};
use super::{Retry, RowId, Task, Worker};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::Brake;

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
    /// The same for the rows that closed, by text, in case they are written again.
    closed: BTreeMap<String, Vec<u32>>,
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
        for row in &changes.closed {
            let count = self.handouts.remove(&row.id).unwrap_or(0);
            self.closed.entry(row.text.clone()).or_default().push(count);
        }
        let has_new_idea = changes.opened.iter().any(|row| {
            row.origin == Origin::Refill
                && row.duplicates == 0
                && !self.closed.contains_key(&row.text)
        });
        for row in &changes.opened {
            let count = self.closed.get_mut(&row.text).and_then(Vec::pop);
            if let Some(count) = count.filter(|_| !(has_new_idea && row.origin == Origin::Refill)) {
                self.handouts.insert(row.id, count);
            }
        }
    }

    /// Forgets all but how many units each worker has had.
    pub fn resume(&mut self) {
        let only_units = |(worker, counts): (Worker, WorkerCounts)| {
            (worker, WorkerCounts { units: counts.units, ..WorkerCounts::default() })
        };
        let workers = std::mem::take(&mut self.workers).into_iter().map(only_units).collect();
        *self = Self { day: self.day, workers, ..Self::default() };
    }

    pub fn new(day: Day) -> Self {
        Self { day: Some(day), ..Self::default() }
    }
}
