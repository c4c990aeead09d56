//! The units of the last 24 hours, for the status and the mail.

use std::collections::BTreeMap;
use std::time::Duration;

use super::ledger::{Cause, Ledger};
use super::record::{Ending, Record, RecordedAnswer};
use super::{Handout, Memory, Outcome, RowId, Task, Worker};
use crate::calendar::Timestamp;
use crate::dispatch::{Stop, Wait};

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A runner that sleeps records its answer again this often, to show that it is alive.
pub const HEARTBEAT: Duration = Duration::from_secs(60 * 60);
/// A loop that was told to stop or wait, and has not asked again within this, is not running.
const LONGEST_SLEEP: Duration = Duration::from_secs(65 * 60);

#[derive(Debug)]
pub struct PastUnit {
    pub worker: Worker,
    pub handout: Handout,
    /// `None` while it is out.
    pub ended: Option<(Timestamp, Ending)>,
    /// The repository was on the same commit at its end as at its start.
    pub no_commit: bool,
    /// It failed, and so did the probe after it.
    pub agent_was_down: bool,
    head: Option<String>,
}

/// What the journal's last records say.
#[derive(Debug)]
pub struct Recent {
    /// Oldest first, without probes. The first few may be older than 24 hours.
    pub units: Vec<PastUnit>,
    /// Each worker's last answer, and when it was given.
    pub answers: BTreeMap<Worker, (Timestamp, RecordedAnswer)>,
    /// The stop that each worker met last, if nothing has ended it since.
    pub stops: BTreeMap<Worker, Stop>,
    pub ledger: Ledger,
    pub now: Timestamp,
}

/// Whether `time` is in the 24 hours up to `now`.
pub fn is_recent(time: Timestamp, now: Timestamp) -> bool {
    time <= now && now <= time.plus(DAY)
}

impl PastUnit {
    pub fn outcome(&self) -> Option<Outcome> {
        self.ended.as_ref().map(|(_, ending)| ending.outcome)
    }

    fn new(worker: &Worker, handout: Handout, head: Option<String>) -> Self {
        let worker = worker.clone();
        Self { worker, handout, ended: None, no_commit: false, agent_was_down: false, head }
    }
}

impl Recent {
    /// `records` are the journal's last, and `memory` is all of it.
    pub fn new(records: &[Record], memory: &Memory, now: Timestamp) -> Self {
        let (answers, ledger) = (BTreeMap::new(), Ledger::new(now));
        let mut recent = Self { units: Vec::new(), answers, stops: BTreeMap::new(), ledger, now };
        // The index of each worker's last unit.
        let mut last = BTreeMap::new();
        for record in records {
            match &record.answer {
                RecordedAnswer::Resume => {
                    recent.stops.retain(|_, stop| matches!(stop, Stop::MaxUnits { .. }));
                    continue;
                }
                RecordedAnswer::Stop(stop) => {
                    _ = recent.stops.insert(record.worker.clone(), stop.clone())
                }
                RecordedAnswer::Exit { .. } => {}
                _ => _ = recent.stops.remove(&record.worker),
            }
            for &index in last.values() {
                let unit: &mut PastUnit = &mut recent.units[index];
                record.changes.iter().for_each(|changes| unit.handout.see(changes));
            }
            recent.end_answer(record, last.get(&record.worker).copied());
            let unit = Handout::of(record, RowId::default());
            if let Some(unit) = unit.filter(|unit| unit.task != Task::Probe) {
                last.insert(&record.worker, recent.units.len());
                recent.units.push(PastUnit::new(&record.worker, unit, record.head.clone()));
            }
            recent.answers.insert(record.worker.clone(), (record.time, record.answer.clone()));
        }

        for (worker, state) in &memory.workers {
            let unit = state.out.as_ref().filter(|unit| unit.task != Task::Probe);
            if let Some(unit) = unit.filter(|_| !last.contains_key(worker)) {
                recent.units.insert(0, PastUnit::new(worker, unit.clone(), None));
            }
            recent.add_idle_time(worker, now, state.down_since().is_some());
        }
        for unit in &recent.units {
            let cause = match unit.outcome() {
                _ if unit.agent_was_down => Cause::AgentDown,
                Some(outcome) if outcome.came_to_nothing() => Cause::NoResult,
                None if unit.handout.is_overdue(now) => Cause::NoResult,
                _ => Cause::Work,
            };
            let end = unit.ended.as_ref().map_or(now, |(time, _)| *time);
            recent.ledger.add(cause, unit.handout.started, end.min(unit.handout.until));
        }
        recent.name_version_1_units(records, memory);
        recent
    }

    /// Ends what the worker of `record` was doing. `last_unit` is the index of its last unit.
    fn end_answer(&mut self, record: &Record, last_unit: Option<usize>) {
        let mut is_down = false;
        if let Some(unit) = last_unit.map(|index| &mut self.units[index]) {
            if unit.ended.is_none() {
                unit.ended = unit.handout.ending(record).map(|ending| (record.time, ending));
                unit.no_commit = unit.head.is_some() && unit.head == record.head;
            } else if let Some(probe) = &record.ended {
                unit.agent_was_down |= probe.outcome == Outcome::Failed;
            }
            is_down = unit.agent_was_down;
        }
        let probe_failed = record.ended.as_ref().is_some_and(|end| end.outcome == Outcome::Failed);
        self.add_idle_time(&record.worker, record.time, is_down || probe_failed);
    }

    /// Adds the time up to `end` to the ledger, if the worker's last answer was no real unit.
    fn add_idle_time(&mut self, worker: &Worker, end: Timestamp, is_down: bool) {
        let Some((start, answer)) = self.answers.get(worker) else { return };
        let cause = match answer {
            RecordedAnswer::Unit { task: Task::Probe, .. } if is_down => Cause::AgentDown,
            RecordedAnswer::Unit { task: Task::Probe, .. } => Cause::NoResult,
            RecordedAnswer::Wait(Wait::AgentDown { .. }) => Cause::AgentDown,
            RecordedAnswer::Wait(_) | RecordedAnswer::Stop(_) => Cause::Stopped,
            _ => return,
        };
        self.ledger.add(cause, *start, end.min(start.plus(LONGEST_SLEEP)));
    }

    /// A version 1 record has only the id of the row that it hands out.
    fn name_version_1_units(&mut self, records: &[Record], memory: &Memory) {
        let changes = records.iter().filter_map(|record| record.changes.as_ref());
        let closed = changes.flat_map(|changes| &changes.closed).map(|row| (row.id, &row.text));
        let closed: BTreeMap<_, _> = closed.collect();
        for unit in self.units.iter_mut().map(|unit| &mut unit.handout) {
            if let Some(id) = unit.task.row().filter(|_| unit.text.is_empty()) {
                let text = memory.rows.open.get(&id).map(|row| &row.text);
                unit.text = text.or(closed.get(&id).copied()).cloned().unwrap_or_default();
            }
        }
    }

    /// Whether a worker that was told to stop or wait has asked again lately.
    pub fn is_asking(&self, worker: &Worker) -> bool {
        self.answers.get(worker).is_some_and(|(time, _)| self.now <= time.plus(LONGEST_SLEEP))
    }

    /// The units that are out, or ended in the last 24 hours.
    pub fn last_day(&self) -> impl Iterator<Item = &PastUnit> + Clone {
        let is_shown =
            |unit: &&PastUnit| unit.ended.as_ref().is_none_or(|e| is_recent(e.0, self.now));
        self.units.iter().filter(is_shown)
    }

    /// The outcomes of the last 24 hours.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome> + Clone {
        self.last_day().filter_map(PastUnit::outcome)
    }
}
