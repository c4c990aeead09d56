//! What happened in the last 24 hours that needs no fix, but must not pass unread.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::health::SEVERAL_UNITS;
use crate::calendar::{Day, Timestamp};
use crate::dispatch::Stop;
use crate::memory::ledger::Cause;
use crate::memory::recent::{Recent, is_recent};
use crate::memory::record::{Changes, CloseReason, Closed, Origin, Record, RecordedAnswer};
use crate::memory::{Memory, Observation, Outcome, RowId, Worker};
use crate::queue::{Queue, State};

const LONG_DOWNTIME: Duration = Duration::from_secs(6 * 60 * 60);

#[derive(Debug, Default)]
pub struct ToRead {
    /// The indexes of the rows that a unit marked as waiting or cancelled.
    pub marked: Vec<usize>,
    pub new_rows: Vec<NewRow>,
    /// Rows that went without a tick, and not by their own unit.
    pub deleted: Vec<String>,
    /// Rows that were done with no new commit.
    pub uncommitted: Vec<String>,
    pub notices: Vec<Notice>,
}

/// A row that appeared while a unit was out, and so may be an order that an agent gave itself.
#[derive(Debug)]
pub enum NewRow {
    /// With its index, and the text of the row whose place it took.
    Open(usize, Option<String>),
    Closed(CloseReason, String),
}

#[derive(Debug)]
pub enum Notice {
    /// So many units ended, and none was done.
    NoneDone(usize),
    LongDowntime(Duration),
    CapReached(Worker),
    CheckNeverPassed(String),
    /// A runner got SIGTERM at this time, and has not been started since.
    Terminated(Worker, Timestamp),
}

/// What became of the rows in the last 24 hours.
pub struct RowHistory<'a> {
    records: Vec<&'a Record>,
    /// With the day of each. The last are those that no call has recorded yet.
    changes: Vec<(Day, &'a Changes)>,
    closed: BTreeMap<RowId, &'a Closed>,
}

impl<'a> RowHistory<'a> {
    pub fn new(records: &'a [Record], seen: &'a Observation, now: Timestamp) -> Self {
        let records: Vec<_> = records.iter().filter(|record| is_recent(record.time, now)).collect();
        let recorded = records.iter().map(|record| (record.time.day(), &record.changes));
        let all = recorded.chain([(now.day(), &seen.changes)]);
        let changes: Vec<_> =
            all.filter_map(|(day, changes)| Some((day, changes.as_ref()?))).collect();
        let closed = changes.iter().flat_map(|(_, changes)| &changes.closed);
        Self { closed: closed.map(|row| (row.id, row)).collect(), records, changes }
    }

    fn all(&self) -> impl Iterator<Item = &'a Changes> {
        self.changes.iter().map(|&(_, changes)| changes)
    }

    pub fn ticked(&self) -> Vec<(Day, String)> {
        let ticked = self.changes.iter().flat_map(|&(day, changes)| {
            let rows = changes.closed.iter().filter(|row| row.how == CloseReason::Ticked);
            rows.map(move |row| (day, row.text.clone()))
        });
        ticked.collect()
    }

    /// Whether the row was ticked or deleted, even if it was then written again.
    pub fn was_closed(&self, id: RowId) -> bool {
        self.closed.get(&id).is_some_and(|row| row.how != CloseReason::Reworded)
            || self.all().any(|changes| changes.repeated.contains(&id))
    }

    /// The rows that stand open, under their own id or written again, and wait for no later day.
    pub fn open_again(&self, queue: &Queue, ids: &[RowId]) -> BTreeSet<RowId> {
        let mut open = BTreeSet::new();
        let mut reopened = BTreeMap::new();
        let mut closed: BTreeMap<&str, Vec<RowId>> = BTreeMap::new();
        for changes in self.all() {
            changes.closed.iter().for_each(|row| closed.entry(&row.text).or_default().push(row.id));
            let again = changes.opened.iter().filter(|row| closed.contains_key(&*row.text));
            reopened.extend(again.map(|row| (row.id, &*row.text)));
            open.extend(&changes.repeated);
        }
        let mut open_again = BTreeSet::new();
        for (row, id) in queue.rows().iter().zip(ids) {
            if row.date < Some(queue.day()) {
                open_again.extend(open.get(id));
                open_again.extend(
                    reopened.get(id).and_then(|text| closed.remove(text)).unwrap_or_default(),
                );
            }
        }
        open_again
    }
}

impl ToRead {
    pub fn new(
        rows: &RowHistory,
        (queue, seen): (&Queue, &Observation),
        recent: &Recent,
        memory: &Memory,
    ) -> Self {
        let marked: BTreeSet<_> = rows.all().flat_map(|changes| &changes.marked).collect();
        let mut appeared: BTreeMap<RowId, Option<&String>> = BTreeMap::new();
        for changes in rows.all() {
            let opened = changes.opened.iter();
            let by_unit = opened.filter(|row| changes.during_unit || row.origin == Origin::Refill);
            appeared.extend(by_unit.map(|row| (row.id, None)));
            for row in changes.noted.iter().filter(|row| row.was.is_some()) {
                appeared.entry(row.id).or_insert(row.was.as_ref());
            }
        }

        let mut to_read = Self::default();
        for (index, (row, id)) in queue.rows().iter().zip(&seen.ids).enumerate() {
            let new = appeared.remove(id);
            if marked.contains(id) && (row.state() == State::Blocked || row.is_set_aside()) {
                to_read.marked.push(index);
            } else if let Some(was) = new {
                to_read.new_rows.push(NewRow::Open(index, was.cloned()));
            }
        }
        let gone = appeared.keys().filter_map(|id| rows.closed.get(id));
        let gone = gone.filter(|row| row.how != CloseReason::Reworded);
        to_read.new_rows.extend(gone.map(|row| NewRow::Closed(row.how, row.text.clone())));

        to_read.deleted = deleted(rows, recent);
        to_read.deleted.extend(seen.lost.iter().cloned());
        let done = recent.last_day().filter(|unit| unit.outcome() == Some(Outcome::Done));
        to_read.uncommitted =
            done.filter(|unit| unit.no_commit).map(|unit| unit.handout.text.clone()).collect();
        to_read.notices = notices(rows, recent, memory);
        to_read
    }
}

/// A row that was reworded while a unit was out is among them, since the agent may have dropped
/// it and added another. One that has been restored is not.
fn deleted(rows: &RowHistory, recent: &Recent) -> Vec<String> {
    let own = recent.last_day().filter(|unit| unit.outcome().is_none_or(|it| it == Outcome::Done));
    let own: BTreeSet<_> = own.filter_map(|unit| unit.handout.task.row()).collect();
    let mut deleted = BTreeMap::new();
    for changes in rows.all() {
        let gone = changes.closed.iter().filter(|row| match row.how {
            CloseReason::Ticked => false,
            CloseReason::Deleted => !own.contains(&row.id),
            CloseReason::Reworded => changes.during_unit,
        });
        deleted.extend(gone.map(|row| (&row.text, row.id)));
        changes.opened.iter().for_each(|row| _ = deleted.remove(&row.text));
    }
    let by_id: BTreeMap<_, _> = deleted.into_iter().map(|(text, id)| (id, text.clone())).collect();
    by_id.into_values().collect()
}

fn notices(rows: &RowHistory, recent: &Recent, memory: &Memory) -> Vec<Notice> {
    let mut notices = Vec::new();
    let (units, downtime) = (recent.outcomes().count(), recent.ledger.total(Cause::AgentDown));
    if downtime > LONG_DOWNTIME {
        notices.push(Notice::LongDowntime(downtime));
    }
    if units >= SEVERAL_UNITS && !recent.outcomes().any(|outcome| outcome == Outcome::Done) {
        notices.push(Notice::NoneDone(units));
    }
    for (worker, state) in
        memory.workers.iter().filter(|(_, it)| is_recent(it.last_call, recent.now))
    {
        let mut own = rows.records.iter().filter(|record| record.worker == *worker);
        if own.any(|record| matches!(record.answer, RecordedAnswer::Stop(Stop::MaxUnits { .. }))) {
            notices.push(Notice::CapReached(worker.clone()));
        }
        let unpassed = state.check.as_ref().filter(|check| !memory.has_passed(check));
        notices.extend(unpassed.map(|check| Notice::CheckNeverPassed(check.command.clone())));
        if let Some(&(time, RecordedAnswer::Exit { terminated: true })) = recent.answers.get(worker)
        {
            notices.push(Notice::Terminated(worker.clone(), time));
        }
    }
    notices
}
