//! What happened in the last day that needs no fix, but must not pass unread.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::health::{Health, SEVERAL_UNITS};
use super::ledger::{Cause, Ledger};
use super::workers::LONG_DOWNTIME;
use crate::calendar::{DAY, Day, Timestamp};
use crate::dispatch::outage::outages;
use crate::dispatch::rest::{asks_for_goal, is_next_goal};
use crate::memory::*;
use crate::queue::{Queue, State};
use crate::stream::DownCause;

/// An agent's question that is still open is asked again after so many nights.
const REMINDER_NIGHTS: u64 = 3;

#[derive(Debug, Default, PartialEq)]
pub struct ToRead {
    /// Each row once, oldest first.
    pub rows: BTreeMap<RowId, ReadRow>,
    pub notices: Vec<Notice>,
}

#[derive(Debug, PartialEq)]
pub struct ReadRow {
    pub text: String,
    /// Among the open rows, if it is one.
    pub index: Option<usize>,
    pub news: RowNews,
}

/// What became of a row, the most important first. All but a deletion happened during a unit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowNews {
    Question,
    /// It was waiting or set aside.
    TickedWhileWaiting,
    /// With any answer.
    Freed(Option<String>),
    /// It went without a tick and without work to show, or was given up.
    Deleted,
    SetAside,
    PutOff(Day),
    /// It was done with no new commit.
    Uncommitted,
    /// A row with its text had been ticked before it appeared.
    Reopened,
    /// It may be an order that an agent gave itself.
    Added {
        closed: Option<CloseReason>,
        in_place_of: Option<String>,
    },
}

#[derive(Debug, PartialEq)]
pub enum Notice {
    Suspended(Timestamp),
    NoUnit,
    /// So many units ended, and none was done.
    NoneDone(usize),
    LongDowntime(Duration),
    CapReached(Worker, Stop),
    CheckNeverPassed(Worker, Check),
    /// A runner got SIGTERM at this time, and has not been started since.
    Terminated(Worker, Timestamp),
    /// These lines of the goal and the rules went, and these came.
    Rules(Vec<String>, Vec<String>),
    Tree(TreeEvent),
    /// So many commits vanished during a unit that started from this one.
    Vanished(u32, String),
}

impl ToRead {
    pub fn new(health: &Health, queue: &Queue) -> Self {
        let notices =
            [of_the_loop(health), changed_rules(health), of_the_tree(health)].into_iter().flatten();
        let mut to_read = Self { notices: notices.collect(), ..Self::default() };
        to_read.open_rows(health, queue);
        to_read.closed_rows(health, queue);
        let ticked = health.memory.closed.iter().rev().filter(|row| row.how == CloseReason::Ticked);
        let first_ticks: BTreeMap<_, _> = ticked.map(|row| (&row.text, row.last_id)).collect();
        for (id, row) in &mut to_read.rows {
            if matches!(row.news, RowNews::Added { .. })
                && first_ticks.get(&row.text).is_some_and(|last| id > last)
            {
                row.news = RowNews::Reopened;
            }
        }
        to_read
    }

    fn add(
        &mut self,
        id: RowId,
        text: &str,
        index: Option<usize>,
        news: impl IntoIterator<Item = Option<RowNews>>,
    ) {
        if let Some(news) = news.into_iter().flatten().min() {
            self.rows.insert(id, ReadRow { text: text.to_owned(), index, news });
        }
    }

    fn open_rows(&mut self, health: &Health, queue: &Queue) {
        let memory = &health.memory;
        for (index, (row, id)) in queue.rows().iter().zip(&health.seen.ids).enumerate() {
            // That row is a finding once the loop has nothing to take, and no news before.
            if row.waits_for_person() && asks_for_goal(queue, index) {
                continue;
            }
            let marked =
                memory.marked.get(id).filter(|&&time| row.waits_for_person() && time <= health.now);
            let nights =
                marked.map(|&time| health.since.since(time).as_secs().div_ceil(DAY.as_secs()));
            let is_asked = nights.is_some_and(|nights| {
                nights == 0 || (nights % REMINDER_NIGHTS == 0 && memory.suspended.is_none())
            });
            let put_off = memory
                .put_off
                .get(id)
                .filter(|&&time| health.is_recent(time) && memory.rows.far_off.contains(id));
            let news = [
                (is_asked && row.state() == State::Blocked).then_some(RowNews::Question),
                (nights == Some(0)).then_some(RowNews::SetAside),
                lifted(health, *id).filter(|_| !row.waits_for_person()).map(RowNews::Freed),
                put_off.and(row.date).map(RowNews::PutOff),
                added(health, *id, None),
            ];
            self.add(*id, queue.identity(index), Some(index), news);
        }
        for &id in &health.seen.lost_ids {
            self.add(id, memory.rows.text(id).unwrap_or_default(), None, [Some(RowNews::Deleted)]);
        }
    }

    fn closed_rows(&mut self, health: &Health, queue: &Queue) {
        let memory = &health.memory;
        // What each row's last unit committed, with the repairs after it.
        let (mut work, mut last_rows) = (BTreeMap::new(), BTreeMap::new());
        for (unit, end) in memory.ended() {
            if !matches!(unit.handout.work, Work::Repair(_)) {
                last_rows.insert(&unit.worker, &unit.handout);
            }
            let Some((last, committed)) = last_rows.get(&unit.worker).zip(end.committed) else {
                continue;
            };
            for id in last.rows() {
                let (any, files) = work.entry(id).or_insert((false, false));
                (*any, *files) = (*any || committed, *files || end.ending.commits.files > 0);
            }
        }
        let closed = health.closed(queue);
        let later = self
            .rows
            .values()
            .map(|row| row.text.clone())
            .chain(closed.iter().map(|(row, _)| row.text.clone()));
        let texts: BTreeSet<_> = later.collect();
        // A row that only gained a note is told of as a new one.
        let has_note = |text: &String| {
            texts.range::<String, _>(text..).take(2).any(|it| it.starts_with(text) && it != text)
        };
        for (row, again) in closed {
            let work =
                work.get(&row.id).filter(|_| row.by_own_unit && memory.file != FileState::Finished);
            let is_dropped = match row.how {
                _ if row.by_own_unit && queue.is_given_up(&row.text) => true,
                CloseReason::Ticked => false,
                CloseReason::Deleted => !row.by_own_unit || work.is_some_and(|(_, files)| !files),
                // The agent may have dropped it, and added another.
                CloseReason::Reworded => row.during_unit && !has_note(&row.text),
            };
            let is_ticked_waiting =
                row.how == CloseReason::Ticked && row.was_waiting && !row.by_own_unit;
            let news = [
                (is_dropped && again.is_none()).then_some(RowNews::Deleted),
                (is_ticked_waiting && row.during_unit).then_some(RowNews::TickedWhileWaiting),
                lifted(health, row.id).filter(|_| !row.was_waiting).map(RowNews::Freed),
                work.filter(|(any, _)| !any).map(|_| RowNews::Uncommitted),
                added(health, row.id, Some(row.how)).filter(|_| row.how != CloseReason::Reworded),
            ];
            // To clear away that row is how the owner sets the next goal.
            if !is_next_goal(&row.text) {
                self.add(row.id, &row.text, None, news);
            }
        }
    }
}

fn lifted(health: &Health, id: RowId) -> Option<Option<String>> {
    health
        .memory
        .lifted
        .get(&id)
        .filter(|(time, _)| health.is_recent(*time))
        .map(|(_, answer)| answer.clone())
}

fn added(health: &Health, id: RowId, closed: Option<CloseReason>) -> Option<RowNews> {
    let (_, was) = health.memory.added.get(&id).filter(|(time, _)| health.is_recent(*time))?;
    Some(RowNews::Added { closed, in_place_of: was.clone() })
}

fn of_the_loop(health: &Health) -> Vec<Notice> {
    let (Health { memory, now, .. }, mut notices) = (health, Vec::new());
    let units: Vec<_> = health.units().filter(|unit| !unit.was_turned_away()).collect();
    let outcomes: Vec<_> = units.iter().filter_map(|unit| unit.outcome()).collect();
    if units.is_empty() {
        notices.push(memory.suspended.map_or(Notice::NoUnit, Notice::Suspended));
    } else if outcomes.len() >= SEVERAL_UNITS && !outcomes.contains(&Outcome::Done) {
        notices.push(Notice::NoneDone(outcomes.len()));
    }
    let downtime = Ledger::new(memory, *now).total(Cause::AgentDown);
    let all = memory.workers.keys().flat_map(|worker| outages(memory, worker, AgentRole::First));
    let short_limits = all.filter(|it| it.cause == Some(DownCause::UsageLimit)).filter_map(|it| {
        let until = it.until.unwrap_or(*now);
        Some(until.since(it.since)).filter(|&span| span < LONG_DOWNTIME && health.is_recent(until))
    });
    notices.extend(
        (downtime.saturating_sub(short_limits.sum()) > LONG_DOWNTIME)
            .then_some(Notice::LongDowntime(downtime)),
    );
    for (worker, call) in memory.workers.iter().filter(|(_, call)| health.is_recent(call.at.time)) {
        let stops =
            memory.stops.iter().filter(|it| it.worker == *worker && health.is_recent(it.until));
        let cap = stops.filter_map(|it| it.stop.clone()).rfind(Stop::is_cap);
        notices.extend(cap.map(|cap| Notice::CapReached(worker.clone(), cap)));
        let unpassed = call.check.as_ref().filter(|it| !it.passed && !memory.is_broken(it));
        notices
            .extend(unpassed.map(|check| Notice::CheckNeverPassed(worker.clone(), check.clone())));
        if call.answer == Some(RecordedAnswer::Exit { terminated: true })
            && memory.suspended.is_none()
        {
            notices.push(Notice::Terminated(worker.clone(), call.at.time));
        }
    }
    notices
}

/// A line that was put back is no change.
fn changed_rules(health: &Health) -> Vec<Notice> {
    let (mut gone, mut new) = (Vec::<String>::new(), Vec::<String>::new());
    let note = |lines: &[String], undone: &mut Vec<String>, done: &mut Vec<String>| {
        for line in lines {
            match undone.iter().position(|it| it == line) {
                Some(at) => drop(undone.remove(at)),
                None => done.push(line.clone()),
            }
        }
    };
    for (_, removed, added) in health.memory.rule_changes.iter().filter(|it| health.is_recent(it.0))
    {
        note(removed, &mut new, &mut gone);
        note(added, &mut gone, &mut new);
    }
    Vec::from_iter((gone.len() + new.len() > 0).then_some(Notice::Rules(gone, new)))
}

/// A row's leftovers are no news once it is ticked, or has left later ones.
fn of_the_tree(health: &Health) -> Vec<Notice> {
    let (memory, mut notices) = (&health.memory, Vec::new());
    let is_ticked =
        |id: &RowId| memory.closed.iter().any(|it| it.id == *id && it.how == CloseReason::Ticked);
    let is_superseded = |id: &RowId, saved: &Saved| {
        memory.earlier.get(id).and_then(|it| it.saved.last()).is_some_and(|last| last != saved)
    };
    for (_, event) in memory.events.iter().filter(|(time, ..)| health.is_recent(*time)) {
        let is_needless = matches!(event, TreeEvent::PutAway { row, saved, .. }
            if is_ticked(row) || is_superseded(row, saved));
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
    notices
}
