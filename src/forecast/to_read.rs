//! What happened in the last 24 hours that needs no fix, but must not pass unread.

use std::time::Duration;

use super::health::{Health, SEVERAL_UNITS};
use super::ledger::{Cause, Ledger};
use super::workers::LONG_DOWNTIME;
use crate::calendar::Timestamp;
use crate::dispatch::outage::outages;
use crate::dispatch::rest::asks_for_goal;
use crate::memory::*;
use crate::queue::Queue;
use crate::stream::DownCause;

#[derive(Debug, Default, PartialEq)]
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
#[derive(Debug, PartialEq)]
pub enum NewRow {
    /// With its index, and the text of the row whose place it took.
    Open(usize, Option<String>),
    Closed(CloseReason, String),
}

#[derive(Debug, PartialEq)]
pub enum Notice {
    /// So many units ended, and none was done.
    NoneDone(usize),
    LongDowntime(Duration),
    CapReached(Worker, Stop),
    CheckNeverPassed(String),
    /// A runner got SIGTERM at this time, and has not been started since.
    Terminated(Worker, Timestamp),
    Tree(TreeEvent),
    /// So many commits vanished during a unit that started from this one.
    Vanished(u32, String),
}

impl ToRead {
    pub fn new(health: &Health, queue: &Queue) -> Self {
        let Health { memory, seen, now, .. } = health;
        let mut to_read = Self { notices: notices(health), ..Self::default() };
        let is_recent = |time: &Timestamp| time.is_in_day_before(*now);
        let added = |id: &RowId| memory.added.get(id).filter(|(time, _)| is_recent(time));
        for (index, (row, id)) in queue.rows().iter().zip(&seen.ids).enumerate() {
            if asks_for_goal(queue, index) && row.waits_for_person() {
                // It is a finding once the loop has nothing to take, and no news before.
            } else if memory.marked.get(id).is_some_and(is_recent) && row.waits_for_person() {
                to_read.marked.push(index);
            } else if let Some((_, was)) = added(id) {
                to_read.new_rows.push(NewRow::Open(index, was.clone()));
            }
        }
        for (row, again) in health.closed(queue) {
            if added(&row.id).is_some() && row.how != CloseReason::Reworded {
                to_read.new_rows.push(NewRow::Closed(row.how, row.text.clone()));
            }
            let is_dropped = match row.how {
                CloseReason::Ticked => false,
                CloseReason::Deleted => !row.by_own_unit,
                // The agent may have dropped it, and added another.
                CloseReason::Reworded => row.during_unit,
            };
            to_read.deleted.extend((is_dropped && again.is_none()).then(|| row.text.clone()));
        }
        to_read.deleted.extend(seen.lost.iter().cloned());
        for unit in health.units().filter(|unit| unit.outcome() == Some(Outcome::Done)) {
            let mut later = memory.units_of(&unit.worker).skip_while(|it| it.number <= unit.number);
            let mut repairs =
                later.by_ref().take_while(|it| matches!(it.handout.work, Work::Repair(_)));
            let has_no_commit = unit.end.as_ref().is_some_and(|end| end.committed == Some(false))
                && !repairs
                    .any(|it| it.end.as_ref().is_some_and(|end| end.committed == Some(true)));
            to_read.uncommitted.extend(has_no_commit.then(|| unit.handout.text.clone()));
        }
        to_read
    }
}

fn notices(health: &Health) -> Vec<Notice> {
    let (Health { memory, now, .. }, mut notices) = (health, Vec::new());
    let downtime = Ledger::new(memory, *now).total(Cause::AgentDown);
    let all = memory.workers.keys().flat_map(|worker| outages(memory, worker, AgentRole::First));
    let short_limits = all.filter(|it| it.cause == Some(DownCause::UsageLimit)).filter_map(|it| {
        let until = it.until.unwrap_or(*now);
        Some(until.since(it.since))
            .filter(|&span| span < LONG_DOWNTIME && until.is_in_day_before(*now))
    });
    notices.extend(
        (downtime.saturating_sub(short_limits.sum()) > LONG_DOWNTIME)
            .then_some(Notice::LongDowntime(downtime)),
    );
    let outcomes: Vec<_> = health
        .units()
        .filter(|it| !it.was_turned_away())
        .filter_map(RecordedUnit::outcome)
        .collect();
    if outcomes.len() >= SEVERAL_UNITS && !outcomes.contains(&Outcome::Done) {
        notices.push(Notice::NoneDone(outcomes.len()));
    }
    let is_ticked =
        |id: &RowId| memory.closed.iter().any(|it| it.id == *id && it.how == CloseReason::Ticked);
    for (_, _, event) in memory.events.iter().filter(|(time, ..)| time.is_in_day_before(*now)) {
        let is_needless = matches!(event, TreeEvent::PutAway { row, .. } if is_ticked(row));
        let notice = Notice::Tree(event.clone());
        notices.extend((!is_needless && !notices.contains(&notice)).then_some(notice));
    }
    for unit in health.units() {
        let vanished =
            unit.end.as_ref().map(|end| end.ending.commits.vanished).filter(|&count| count > 0);
        notices.extend(
            vanished
                .zip(unit.head.commit.clone())
                .map(|(count, head)| Notice::Vanished(count, head)),
        );
    }
    for (worker, call) in memory.workers.iter().filter(|it| it.1.at.time.is_in_day_before(*now)) {
        let stops = memory
            .stops
            .iter()
            .filter(|it| it.worker == *worker && it.until.is_in_day_before(*now));
        let cap = stops.filter_map(|it| it.stop.clone()).rfind(Stop::is_cap);
        notices.extend(cap.map(|cap| Notice::CapReached(worker.clone(), cap)));
        let unpassed = call.check.as_ref().filter(|it| !it.passed && !memory.is_broken(it));
        notices.extend(unpassed.map(|check| Notice::CheckNeverPassed(check.command.clone())));
        if call.answer == Some(RecordedAnswer::Exit { terminated: true }) {
            notices.push(Notice::Terminated(worker.clone(), call.at.time));
        }
    }
    notices
}
