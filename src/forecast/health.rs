//! What the state folder says of the loop: a wiped queue, F5, F6 and F7.

use std::collections::BTreeMap;
use std::time::Duration;

use super::workers::{Heartbeat, WorkerStatus, last_words};
use super::{Finding, Fix, Problem, Trouble};
use crate::calendar::{DAY, Timestamp};
use crate::dispatch::progress::{last_progress, standing_stops};
use crate::dispatch::rest::{self, rest};
use crate::dispatch::{Call, Observation, Tries, look_ahead};
use crate::memory::*;
use crate::queue::{BlockerKind, Queue, State};

/// So many units with nothing to show are no longer chance.
pub(super) const SEVERAL_UNITS: usize = 3;

/// How the loop is doing: its memory, brought up to the queue as it is now.
pub struct Health {
    pub(crate) memory: Memory,
    pub(crate) seen: Observation,
    pub(crate) now: Timestamp,
    /// The start of the day that is reported on.
    pub(crate) since: Timestamp,
    heartbeats: BTreeMap<Worker, Heartbeat>,
    /// How many days before the morning the last call may be.
    pub max_silence: u32,
}

impl Health {
    /// Sets `queue` beside the memory as the next `call` would, and blocks its stuck rows.
    pub fn new(
        mut memory: Memory,
        queue: &mut Queue,
        call: Call,
        heartbeats: BTreeMap<Worker, Heartbeat>,
    ) -> Self {
        let (now, live_runners) = (call.now, heartbeats.keys().cloned().collect());
        // A live runner records its unit's edits when that ends, and they are news only then.
        let is_at_work = heartbeats.keys().any(|worker| memory.unit_out(worker).is_some());
        let seen_at = now.plus(Duration::from_millis(is_at_work.into()));
        let seen = look_ahead(&mut memory, queue, Call { live_runners, now: seen_at, ..call }).seen;
        Self { memory, seen, now, since: now.minus(DAY), heartbeats, max_silence: 1 }
    }

    /// Each current worker, and the one that called last.
    pub(crate) fn workers(&self) -> impl Iterator<Item = WorkerStatus<'_>> {
        let (memory, now) = (&self.memory, self.now);
        let last = memory.last_call().map(|(worker, _)| worker);
        let all = memory.workers.iter().map(move |(worker, call)| {
            let heartbeat = self.heartbeats.get(worker);
            WorkerStatus { memory, worker, call, heartbeat, now }
        });
        all.filter(move |status| status.is_current() || Some(status.worker) == last)
    }

    pub(crate) fn is_recent(&self, time: Timestamp) -> bool {
        (self.since..=self.now).contains(&time)
    }

    /// The units that are out, or ended in that day.
    pub(crate) fn units(&self) -> impl Iterator<Item = &RecordedUnit> {
        let is_recent = |end: &UnitEnd| self.is_recent(end.at.time);
        self.memory.units.iter().filter(move |unit| unit.end.as_ref().is_none_or(is_recent))
    }

    /// The rows that closed in that time, each with the index of an open row that was written since
    /// with its text.
    pub(crate) fn closed(&self, queue: &Queue) -> Vec<(&ClosedRow, Option<usize>)> {
        let closed = self.memory.closed.iter().filter(|row| self.is_recent(row.at.time));
        let (ids, oldest) = (&self.seen.ids, closed.clone().min_by_key(|row| row.last_id));
        let is_newer = |index: usize, row: &ClosedRow| ids[index] > row.last_id;
        let mut newer: Vec<_> =
            (0..ids.len()).filter(|&it| oldest.is_some_and(|row| is_newer(it, row))).collect();
        newer.sort_by_key(|&index| ids[index]);
        let newest: foldhash::HashMap<_, _> =
            newer.iter().map(|&it| (queue.identity(it), it)).collect();
        let again =
            |row: &ClosedRow| newest.get(&*row.text).copied().filter(|&it| is_newer(it, row));
        closed.map(|row| (row, again(row))).collect()
    }

    /// Those of them that are done. One that has been written again is not, unless that waits for a
    /// later day.
    pub(crate) fn done(&self, queue: &Queue) -> Vec<&ClosedRow> {
        let stands = |&(row, again): &(&ClosedRow, Option<usize>)| {
            (if row.by_own_unit {
                !queue.is_given_up(&row.text)
            } else {
                row.how == CloseReason::Ticked
            }) && again.is_none_or(|index| queue.rows()[index].date >= Some(queue.day()))
        };
        let mut latest = foldhash::HashMap::default();
        let closed = self.closed(queue).into_iter().rev().filter(|(row, _)| {
            latest.insert(&row.text, row.id).is_none_or(|again| again <= row.last_id)
        });
        closed.filter(stands).map(|(row, _)| row).collect()
    }

    /// The workers that met such a stop on the day of the last call, and still stand in it.
    fn stopped_by(&self, is_such: fn(&Stop) -> bool) -> impl Iterator<Item = &Worker> {
        let today = self.memory.last_call().map(|(_, call)| call.at.day);
        self.memory.workers.keys().filter(move |worker| {
            let stops = standing_stops(&self.memory, worker);
            stops.iter().any(|&(stop, day)| is_such(stop) && Some(day) == today)
        })
    }

    /// `Some` if the loop rests or stands stopped for its refills, with the row that needs an answer.
    pub(super) fn stalled_refills(&self, queue: &Queue) -> Option<Option<usize>> {
        let blocked = || queue.rows().iter().position(|row| row.state() == State::Blocked);
        let mut stopped = self.stopped_by(|stop| matches!(stop, Stop::SameRowLimit { .. }));
        let resting = rest(&self.memory, queue, &self.seen).map(|(index, _)| {
            matches!(rest::cause(queue, index), RestCause::Question | RestCause::GoalMet)
                .then_some(index)
        });
        resting.or_else(|| stopped.next().map(|_| blocked()))
    }

    pub(super) fn findings(&self, queue: &Queue) -> Vec<Finding> {
        let mut findings: Vec<_> = self.workers().filter_map(|status| status.finding()).collect();
        // What held a loop up before it went silent is no longer the cause.
        if findings.iter().all(|it| !matches!(it.fix, Fix::Restart | Fix::Runner)) {
            findings = self.silence(queue).map_or(findings, |silence| vec![silence]);
        }
        let problem = match self.memory.file {
            FileState::Wiped if queue.conflict().is_none() => {
                Some(Problem::Wiped(self.seen.lost.len()))
            }
            FileState::Gone => Some(Problem::FileGone),
            _ => None,
        };
        findings.extend(problem.map(|problem| Finding::new(None, problem, Fix::RestoreRows)));
        findings.extend(self.nothing_finished(queue));
        let stuck = self.stuck_rows(queue, agent_is_suspect(&findings));
        [findings, stuck].concat()
    }

    /// A call dated after the morning had a wrong date, so the latest other counts in its place.
    fn silence(&self, queue: &Queue) -> Option<Finding> {
        let Some((_, LastCall { at, .. })) = self.memory.last_call() else {
            return Some(Finding::new(None, Problem::NeverCalled, Fix::Start));
        };
        let others = self.memory.units.iter().map(|unit| unit.started.day).chain([at.time.day()]);
        let latest = others.filter(|&day| day <= queue.day()).max();
        let last = if at.day <= queue.day() { at.day } else { latest? };
        let is_silent = i64::from(queue.day().days_after(last)) > self.max_silence.into();
        is_silent.then(|| Finding::new(None, Problem::Silent(last), Fix::Restart))
    }

    fn nothing_finished(&self, queue: &Queue) -> Option<Finding> {
        let ended: Vec<_> =
            self.units().filter(|unit| unit.end.is_some() && !unit.was_turned_away()).collect();
        let is_set_aside =
            |unit: &&RecordedUnit| matches!(unit.outcome(), Some(Outcome::SetAside { .. }));
        if ended.len() < SEVERAL_UNITS
            || ended.iter().any(is_set_aside)
            || !self.done(queue).is_empty()
            || self
                .memory
                .closed
                .last()
                .is_some_and(|row| row.at.time > self.now && row.how == CloseReason::Ticked)
        {
            return None;
        }
        let (units, agent) = (ended.len(), last_words(&self.memory, &ended.last()?.worker));
        Some(Finding::new(None, Problem::NothingFinished { units, agent }, Fix::Agent))
    }

    /// A loop that stands stopped has its own finding, and the rows of that streak are not to blame.
    fn stuck_rows(&self, queue: &Queue, agent_is_suspect: bool) -> Vec<Finding> {
        let stopped =
            self.stopped_by(|it| matches!(it, Stop::MaxIdle { .. } | Stop::SameRowLimit { .. }));
        let streak = stopped.map(|worker| last_progress(&self.memory, Some(worker))).min();
        let tries = Tries::new(&self.memory, queue.day());
        let stuck = queue.rows().iter().zip(&self.seen.ids).filter_map(|(row, &id)| {
            let BlockerKind::Stuck { tries: count } = row.blocker()?.kind else { return None };
            let last = tries.of(id).take(self.memory.max_tries as usize).last();
            let is_excused = last.zip(streak).is_some_and(|(last, start)| last.call >= start);
            let rewrite = Fix::RewriteRow {
                line: row.line,
                language: queue.language(row),
                is_answered: queue.answer(row).is_some(),
            };
            let fix = if agent_is_suspect { Fix::Agent } else { rewrite };
            (!is_excused).then(|| Finding::new(Some(row.line), Problem::Stuck(count), fix))
        });
        stuck.collect()
    }
}

/// Nothing shows that the agent works, so it may be why rows are stuck.
pub fn agent_is_suspect(findings: &[Finding]) -> bool {
    findings.iter().any(|it| {
        it.code == super::Code::F7
            || matches!(it.problem, Problem::Worker { trouble: Trouble::Idle, .. })
    })
}
