//! What the loop remembers: a fold over the journal's records. Nothing here touches the disk.

mod counting;
mod day;
mod diff;
pub(crate) mod ledger;
mod matching;
mod observe;
mod outcome;
pub(crate) mod recent;
pub(crate) mod record;
mod rows;
mod tries;
mod version1;
mod worker;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use day::{DayCounts, Streak};
pub(crate) use diff::compare;
pub(crate) use observe::{Observation, index_of};
pub use outcome::{Exit, Outcome};
pub use record::{Check, Ending, Record};
pub use rows::RowId;
pub(crate) use rows::TrackedRows;
pub use worker::{Damage, Retry, Unfinished, Worker};
pub(crate) use worker::{Handout, LONG_OUTAGE, Task, WorkerState};

use crate::calendar::{Day, Timestamp};
use crate::dispatch::Brake;
use crate::queue::Queue;
use record::{Changes, CloseReason, RecordedAnswer};

/// A worker that has not called for so many days is forgotten.
const WORKER_LIFETIME: i32 = 30;

/// All that later calls need to know of earlier ones. Its size follows the queue, not the journal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The queue's path from the state folder.
    pub(crate) queue: Option<String>,
    pub(crate) rows: TrackedRows,
    tries: BTreeMap<RowId, tries::Tries>,
    pub(crate) workers: BTreeMap<Worker, WorkerState>,
    pub(crate) last_caller: Option<Worker>,
    pub(crate) today: DayCounts,
    /// The day before that, kept in case `today` came from one call with a wrong date.
    pub(crate) earlier: DayCounts,
    /// The waiting row that a refill left in place of new work.
    resting_on: Option<RowId>,
    pub(crate) wiped: bool,
    /// A refill ended while the file was damaged, so the next new rows are its own.
    refill_unseen: bool,
    passed_checks: BTreeSet<String>,
    /// The `--max-tries` and the record version of the last call.
    max_tries: u32,
    version: u64,
}

impl Memory {
    /// Adds one record.
    pub fn apply(&mut self, record: &Record) {
        if record.answer == RecordedAnswer::Resume {
            self.resume();
        } else {
            self.begin_call(record);
            self.end_unit(record);
            self.note_answer(record);
        }
        self.note_caller(record);
    }

    /// The first part of a record: the day, and what had changed.
    pub(crate) fn begin_call(&mut self, record: &Record) {
        self.move_to(record.day);
        self.max_tries = record.max_tries;
        self.wiped = record.wiped || (self.wiped && record.changes.is_none());
        let state = self.worker_mut(&record.worker, record.time);
        state.check.clone_from(&record.check);
        if let Some(check) = record.check.as_ref().filter(|check| check.passed) {
            state.failed_repairs = 0;
            self.passed_checks.insert(check.command.clone());
        }
        if let Some(changes) = &record.changes {
            self.version = record.version;
            self.apply_changes(changes, record.time);
        }
    }

    pub(crate) fn apply_changes(&mut self, changes: &Changes, now: Timestamp) {
        self.refill_unseen = false;
        self.rows.apply(changes);
        self.today.follow_rows(changes);
        for id in changes.closed.iter().map(|row| &row.id).chain(&changes.reset) {
            self.tries.remove(id);
        }
        let mut ticked_late = Vec::new();
        for (worker, state) in &mut self.workers {
            state.out.iter_mut().for_each(|unit| unit.see(changes));
            let mut ticked = changes.closed.iter().filter(|row| row.how == CloseReason::Ticked);
            if ticked.any(|row| Some(row.id) == state.last_row) {
                ticked_late.push(worker.clone());
            }
        }
        // A merge conflict hides a tick until after its unit has ended.
        ticked_late.iter().for_each(|worker| self.lift_brakes(worker, now));
    }

    /// The third part of a record: what the call was answered.
    pub(crate) fn note_answer(&mut self, record: &Record) {
        let worker = &record.worker;
        self.last_caller = Some(worker.clone());
        let unit = Handout::of(record, self.rows.last_id);
        if let Some(unit) = unit.as_ref().filter(|unit| unit.task != Task::Probe) {
            let counts = self.today.of_mut(worker);
            counts.units = counts.units.saturating_add(1);
            self.today.count_row(unit.task, 1);
            for state in self.workers.values_mut() {
                state.last_row.take_if(|id| Some(*id) == unit.task.row());
            }
            if matches!(unit.task, Task::Row { retry: None, .. }) {
                self.resting_on = None;
            }
        }
        let stop = if let RecordedAnswer::Stop(stop) = &record.answer { Some(stop) } else { None };
        if let Some(brake @ (Brake::MaxIdle | Brake::SameRowLimit)) = stop.map(|stop| stop.brake())
        {
            let counts = self.today.of_mut(worker);
            counts.stopped_by = counts.stopped_by.max(Some(brake));
        }
        let state = self.worker_mut(worker, record.time);
        state.stops.extend(stop.map(|stop| stop.brake()));
        state.last_call = record.time;
        state.last_row = unit.as_ref().and_then(|unit| unit.task.row()).or(state.last_row);
        state.out = unit;
    }

    /// The last part of a record: what only the program that writes it knows.
    pub(crate) fn note_caller(&mut self, record: &Record) {
        self.queue = record.queue.clone().or(self.queue.take());
        match (&record.answer, self.workers.get_mut(&record.worker)) {
            (RecordedAnswer::Resume, _) | (_, None) => {}
            (RecordedAnswer::Exit { .. }, Some(state)) => state.has_runner = false,
            (_, Some(state)) => state.has_runner = record.runner,
        }
    }

    fn resume(&mut self) {
        self.tries.clear();
        self.today.resume();
        self.resting_on = None;
        for state in self.workers.values_mut() {
            (state.failure, state.failed_repairs) = (None, 0);
            state.newly_stuck.clear();
            state.stops.clear();
        }
    }

    /// Going back to the day before drops the later day's counts, which came from a wrong date.
    fn move_to(&mut self, day: Day) {
        if self.today.day == Some(day) {
            return;
        }
        if self.earlier.day == Some(day) {
            self.today = std::mem::take(&mut self.earlier);
            return;
        }
        let oldest = self.today.day.map_or(day, |last| last.min(day)).plus(-WORKER_LIFETIME);
        self.workers.retain(|_, state| state.last_call.day() >= oldest || state.out.is_some());
        self.earlier = std::mem::replace(&mut self.today, DayCounts::new(day));
    }

    fn worker_mut(&mut self, worker: &Worker, now: Timestamp) -> &mut WorkerState {
        self.workers.entry(worker.clone()).or_insert_with(|| WorkerState::new(now))
    }

    pub(crate) fn unit_of(&self, worker: &Worker) -> Option<&Handout> {
        self.workers.get(worker)?.out.as_ref()
    }

    /// The other workers whose lease is running. A probe changes nothing, and is left out.
    pub(crate) fn others_at_work(
        &self,
        caller: &Worker,
        now: Timestamp,
    ) -> impl Iterator<Item = (&Worker, &Handout)> {
        let units =
            self.workers.iter().filter_map(|(name, state)| Some((name, state.out.as_ref()?)));
        units.filter(move |(worker, unit)| {
            *worker != caller && unit.task != Task::Probe && unit.lease_is_running(now)
        })
    }

    /// The index of the row that a finished project rests on, while that row still waits.
    pub(crate) fn resting_row(&self, queue: &Queue, ids: &[RowId]) -> Option<usize> {
        index_of(ids, self.resting_on?).filter(|&index| outcome::waits(&queue.rows()[index]))
    }

    /// A check that has never passed is not enforced, since no agent broke it.
    pub(crate) fn has_passed(&self, check: &Check) -> bool {
        self.passed_checks.contains(&check.command)
    }

    /// Whether `check` passed before and fails now, so that it needs a repair.
    pub(crate) fn is_broken(&self, check: &Check) -> bool {
        !check.passed && self.has_passed(check)
    }
}
