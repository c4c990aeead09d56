//! What each outcome counts toward: a row's tries, the brakes, and the rest of a finished project.

use super::day::Streak;
use super::record::{Ending, Record};
use super::tries::Tries;
use super::worker::Failure;
use super::{Damage, Handout, Memory, Outcome, Retry, RowId, Task, Unfinished, Worker};
use crate::calendar::Timestamp;
use crate::dispatch::Brake;

impl Memory {
    /// The second part of a record: the end of the unit that its worker had out.
    pub(crate) fn end_unit(&mut self, record: &Record) {
        let (worker, now) = (&record.worker, record.time);
        let state = self.worker_mut(worker, now);
        let Some(unit) = state.out.take() else { return };
        let Some(Ending { outcome, exit, last_line }) = unit.ending(record) else { return };
        if unit.task == Task::Probe {
            return self.end_probe(worker, outcome, last_line, now);
        }
        state.last_line = last_line;
        state.unfinished = match outcome {
            Outcome::Interrupted => Some(Unfinished::Interrupted),
            _ => outcome.came_to_nothing().then_some(Unfinished::Exited(exit)),
        };
        self.refill_unseen |= record.changes.is_none() && matches!(unit.task, Task::Refill { .. });
        if outcome == Outcome::Failed {
            let failure = Failure { unit, since: now, failed_probes: 0, last_probe: now };
            self.worker_mut(worker, now).failure = Some(failure);
        } else {
            self.count(worker, &unit, outcome, now);
        }
    }

    /// The first probe decides whose fault the failure was.
    fn end_probe(
        &mut self,
        worker: &Worker,
        outcome: Outcome,
        line: Option<String>,
        now: Timestamp,
    ) {
        let state = self.worker_mut(worker, now);
        match (outcome, &mut state.failure) {
            (Outcome::Failed, Some(failure)) => {
                state.last_line = line.or(state.last_line.take());
                failure.failed_probes = failure.failed_probes.saturating_add(1);
                failure.last_probe = now;
                let (task, day) = (failure.unit.task, failure.unit.day);
                if failure.failed_probes == 1 && self.today.day == Some(day) {
                    self.today.count_row(task, -1);
                    let counts = self.today.of_mut(worker);
                    counts.units = counts.units.saturating_sub(1);
                }
            }
            (Outcome::NoResult, failure) => {
                if let Some(failure) = failure.take().filter(|failure| failure.failed_probes == 0) {
                    self.count(worker, &failure.unit, Outcome::NoResult, now);
                }
            }
            _ => {}
        }
    }

    fn count(&mut self, worker: &Worker, unit: &Handout, outcome: Outcome, now: Timestamp) {
        let is_free =
            matches!(outcome, Outcome::Interrupted | Outcome::Planned { as_generator: true });
        if is_free && self.today.day == Some(unit.day) {
            self.today.count_row(unit.task, -1);
        }
        if outcome == Outcome::Interrupted {
            return;
        }
        self.worker_mut(worker, now).just_done = outcome == Outcome::Done;

        let is_idle = matches!(
            outcome,
            Outcome::NoResult
                | Outcome::Planned { .. }
                | Outcome::SetAside { opened_rows: true, .. }
        );
        if is_idle {
            self.today.of_mut(worker).idle.extend(now);
        }
        match unit.task {
            Task::Row { id, retry, .. } if outcome == Outcome::NoResult => {
                self.count_try(worker, id, retry, unit.started)
            }
            Task::Row { id, .. } => drop(self.tries.remove(&id)),
            _ if is_idle => self.today.refills.extend(now),
            _ => {}
        }
        match (outcome, unit.task) {
            (Outcome::Done, _) => self.lift_brakes(worker, now),
            (Outcome::SetAside { waits_for: Some(row), .. }, _) => {
                (self.resting_on, self.today.refilled) = (Some(row), true)
            }
            (Outcome::NoResult, Task::Refill { .. }) => self.today.refilled = true,
            (Outcome::NoResult, Task::Repair(Damage::Check)) => {
                let state = self.worker_mut(worker, now);
                state.failed_repairs = state.failed_repairs.saturating_add(1);
            }
            _ => {}
        }
    }

    fn count_try(&mut self, worker: &Worker, id: RowId, retry: Option<Retry>, last: Timestamp) {
        if !self.rows.open.contains_key(&id) {
            return;
        }
        let old = self.tries.get(&id).copied().unwrap_or(Tries { count: 0, retries: 0, last });
        let retries = old.retries.saturating_add((retry == Some(Retry::AfterDone)).into());
        let count = old.count.saturating_add(1);
        self.tries.insert(id, Tries { count, retries, last });
        if count == self.max_tries {
            self.worker_mut(worker, last).newly_stuck.insert(id);
        }
    }

    /// A finished row shows that the agent works and that the queue has work.
    pub(super) fn lift_brakes(&mut self, worker: &Worker, now: Timestamp) {
        (self.today.refills, self.resting_on) = (Streak::default(), None);
        for counts in self.today.workers.values_mut() {
            counts.stopped_by.take_if(|brake| *brake == Brake::SameRowLimit);
        }
        self.today.of_mut(worker).lift_brakes();
        let state = self.worker_mut(worker, now);
        state.newly_stuck.clear();
        state.stops.clear();
    }
}
