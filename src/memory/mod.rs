//! What the loop remembers: a fold over the journal's records. Nothing here touches the disk.

mod compare;
mod fate;
mod observe;
mod recent;
pub(crate) mod record;
mod roster;
pub(crate) mod snapshot;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use compare::compare;
pub(crate) use observe::Sight;
pub(crate) use recent::Recent;
use record::{Brake, Changes, Given, RowId};
pub use record::{Record, Worker};
pub(crate) use roster::Roster;

use crate::calendar::{Day, Moment};

/// All that later calls need to know of earlier ones. Its size follows the queue, not the journal.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    roster: Roster,
    /// Each worker's last unit.
    holds: BTreeMap<Worker, Hold>,
    /// The day that the counts are for.
    day: Option<Day>,
    /// Refills and repairs since progress.
    pub(crate) refills: Streak,
    pub(crate) workloads: BTreeMap<Worker, Workload>,
    /// The day and `--max-tries` of the last call.
    last_call: Option<(Day, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Hold {
    /// `None` for a refill or a repair.
    row: Option<RowId>,
    is_refill: bool,
    until: Moment,
}

/// Units that went out without progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Streak {
    pub count: u32,
    pub last_unit: Option<Moment>,
}

/// One worker's day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Workload {
    pub units: u32,
    pub idle: Streak,
    /// It has been told to stop for being idle, and has made no progress since.
    stopped: bool,
}

/// The loop's last sign of life.
pub(crate) struct LastCall {
    pub day: Day,
    /// A worker that stands stopped by `--max-idle`.
    pub idle: Option<Worker>,
}

impl Memory {
    /// Adds one record.
    pub fn apply(&mut self, record: &Record) {
        self.take_in(record.day, record.time, &record.worker, record.changes.as_ref());
        self.note_answer(record);
    }

    /// The first half of a record: the day, and what had changed.
    pub(crate) fn take_in(
        &mut self,
        day: Day,
        now: Moment,
        worker: &Worker,
        changes: Option<&Changes>,
    ) {
        if self.day.is_none_or(|counted| is_another_day(day, counted)) {
            self.day = Some(day);
            self.refills = Streak::default();
            self.workloads.clear();
        }
        self.holds.entry(worker.clone()).and_modify(|hold| hold.until = now);
        // While the file is damaged, an ended hold is kept, so that its work is credited later.
        let Some(changes) = changes else { return };
        self.absorb(changes);
        // A worker is still at its row when someone has only changed the words.
        for hold in self.holds.values_mut() {
            let reworded = changes.closed.iter().find(|closed| Some(closed.id) == hold.row);
            hold.row = reworded.and_then(|closed| closed.into).or(hold.row);
        }
        self.holds.retain(|_, hold| {
            hold.until > now && hold.row.is_none_or(|id| self.roster.open.contains_key(&id))
        });
    }

    fn absorb(&mut self, changes: &Changes) {
        if changes.progress {
            self.refills = Streak::default();
            for handed in
                changes.closed.iter().filter_map(|closed| self.roster.handed.get(&closed.id))
            {
                if let Some(workload) = self.workloads.get_mut(&handed.last_worker) {
                    *workload = Workload { units: workload.units, ..Workload::default() };
                }
            }
        }
        self.roster.apply(changes);
    }

    /// The second half: what the call was answered.
    pub(crate) fn note_answer(&mut self, record: &Record) {
        self.last_call = Some((record.day, record.max_tries));
        let workload = self.workloads.entry(record.worker.clone()).or_default();
        let (hold, is_free) = match record.answer {
            Given::Stop { brake } => return workload.stopped |= brake == Brake::MaxIdle,
            Given::Wait => return,
            Given::Row { id, free, until, .. } => {
                self.roster.hand_out(id, record.day, &record.worker);
                (Hold { row: Some(id), is_refill: false, until }, free)
            }
            Given::Refill { until } => (Hold { row: None, is_refill: true, until }, false),
            Given::Repair { until } => (Hold { row: None, is_refill: false, until }, false),
        };
        workload.units = workload.units.saturating_add(1);
        workload.idle.extend(!is_free, record.time);
        self.refills.extend(hold.row.is_none(), record.time);
        self.holds.entry(record.worker.clone()).or_insert(hold).until = hold.until;
    }

    /// The other workers that hold a unit at `now`, each with the end of its lease.
    pub(crate) fn others_at_work(
        &self,
        caller: &Worker,
        now: Moment,
    ) -> impl Iterator<Item = (&Worker, Option<RowId>, Moment)> {
        let others =
            self.holds.iter().filter(move |(worker, hold)| *worker != caller && hold.until > now);
        others.map(|(worker, hold)| (worker, hold.row, hold.until))
    }

    pub(crate) fn tries(&self, id: RowId) -> u32 {
        self.roster.handed.get(&id).map_or(0, |handed| handed.tries)
    }

    /// Whether a row has had no try on `day`.
    pub(crate) fn is_due_a_retry(&self, id: RowId, day: Day) -> bool {
        self.roster.handed.get(&id).is_some_and(|handed| is_another_day(day, handed.last_day))
    }

    pub(crate) fn last_call(&self) -> Option<LastCall> {
        let stopped = self.workloads.iter().find(|(_, workload)| workload.stopped);
        let idle = stopped.map(|(worker, _)| worker.clone());
        self.last_call.map(|(day, _)| LastCall { day, idle })
    }
}

impl Streak {
    fn extend(&mut self, counts: bool, now: Moment) {
        self.count = self.count.saturating_add(counts.into());
        self.last_unit = Some(now);
    }
}

/// The day before is no new day, since callers may straddle midnight. A day further back is one,
/// so that a single call with a wrong date far ahead does not freeze the counts until then.
fn is_another_day(day: Day, last: Day) -> bool {
    !matches!(day.days_after(last), -1 | 0)
}
