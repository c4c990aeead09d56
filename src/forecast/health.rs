//! What the state folder says of the loop: a wiped queue, F5, F6 and F7.

use std::collections::BTreeSet;

use super::to_read::{RowHistory, ToRead};
use super::workers::{WorkerStatus, last_words};
use super::{Finding, Fix, Problem, Trouble};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::Brake;
use crate::memory::recent::Recent;
use crate::memory::{Memory, Outcome, Record, RowId, Worker};
use crate::queue::{BlockerKind, Queue, State};

/// So many units with nothing to show are no longer chance.
pub(super) const SEVERAL_UNITS: usize = 3;

/// What was read from a state folder.
#[derive(Debug)]
pub struct History {
    /// The whole journal, folded.
    pub memory: Memory,
    /// Its last records: at least those of the 24 hours up to `now`.
    pub records: Vec<Record>,
    /// The workers whose runner is alive.
    pub live_runners: BTreeSet<Worker>,
    /// The time of the forecast.
    pub now: Timestamp,
    /// How many days before the morning the last call may be.
    pub max_silence: u32,
}

/// How the loop is doing.
#[derive(Debug)]
pub struct Health {
    pub(super) findings: Vec<Finding>,
    /// The loop rests, or stands stopped for its refills.
    pub(super) refills_stalled: bool,
    /// The index of the row that then waits for an answer.
    pub(super) question: Option<usize>,
    pub(crate) workers: Vec<WorkerStatus>,
    pub(crate) recent: Recent,
    pub(crate) to_read: ToRead,
    /// The rows ticked in the last 24 hours, and on which day.
    pub(crate) ticked: Vec<(Day, String)>,
}

impl Health {
    /// Sets `queue` beside the history as the loop's next call would, and blocks its stuck rows.
    pub fn new(history: History, queue: &mut Queue) -> Self {
        let History { mut memory, records, live_runners, now, max_silence } = history;
        let seen = memory.look_ahead(queue, now);
        let recent = Recent::new(&records, &memory, now);
        let rows = RowHistory::new(&records, &seen, now);
        let workers = WorkerStatus::of_all(&memory, &recent, &live_runners, &seen);
        let resting = memory.resting_row(queue, &seen.ids);
        let mut stops = memory.today.workers.values().map(|counts| counts.stopped_by);
        let mut health = Self {
            findings: workers.iter().filter_map(WorkerStatus::finding).collect(),
            refills_stalled: resting.is_some()
                || stops.any(|stop| stop == Some(Brake::SameRowLimit)),
            question: resting.or(queue.rows().iter().position(|row| row.state() == State::Blocked)),
            to_read: ToRead::new(&rows, (queue, &seen), &recent, &memory),
            ticked: rows.ticked(),
            workers,
            recent,
        };
        if health.findings.is_empty() {
            health.findings.extend(silence(&memory, queue.day(), max_silence));
        }
        if !seen.lost.is_empty() {
            health.findings.push(Finding::new(
                None,
                Problem::Wiped(seen.lost.len()),
                Fix::RestoreRows,
            ));
        }
        let open_again = rows.open_again(queue, &seen.ids);
        let finished = |id: RowId| rows.was_closed(id) && !open_again.contains(&id);
        health.findings.extend(nothing_finished(&health.recent, &memory, finished));
        health.add_stuck_rows(queue, &seen.ids, &memory);
        health
    }

    /// Whether the last 24 hours hold something that a person should read, findings aside.
    pub fn has_something_to_read(&self) -> bool {
        let ToRead { marked, new_rows, deleted, uncommitted, notices } = &self.to_read;
        marked.len() + new_rows.len() + deleted.len() + uncommitted.len() + notices.len() > 0
    }

    /// A loop that stands stopped has its own finding, and its rows are not to blame.
    fn add_stuck_rows(&mut self, queue: &Queue, ids: &[RowId], memory: &Memory) {
        let is_excused = |id| {
            memory.workers.iter().any(|(worker, state)| {
                memory.today.of(worker).stopped_by.is_some() && state.newly_stuck.contains(id)
            })
        };
        let agent_is_suspect = self.agent_is_suspect();
        for (row, id) in queue.rows().iter().zip(ids) {
            if let Some(&BlockerKind::Stuck { tries }) = row.blocker().map(|blocker| &blocker.kind)
                && !is_excused(id)
            {
                let rewrite = Fix::RewriteRow { line: row.line, language: queue.language(row) };
                let fix = if agent_is_suspect { Fix::Agent } else { rewrite };
                self.findings.push(Finding::new(Some(row.line), Problem::Stuck(tries), fix));
            }
        }
    }

    pub(super) fn is_wiped(&self) -> bool {
        self.findings.iter().any(|finding| matches!(finding.problem, Problem::Wiped(_)))
    }

    /// Nothing shows that the agent works, so it may be why rows are stuck.
    pub(super) fn agent_is_suspect(&self) -> bool {
        self.findings.iter().any(|finding| {
            matches!(
                finding.problem,
                Problem::NothingFinished { .. } | Problem::Worker { trouble: Trouble::Idle, .. }
            )
        })
    }
}

/// A call dated after the morning had a wrong date, so the day before it counts in its place.
fn silence(memory: &Memory, morning: Day, max_silence: u32) -> Option<Finding> {
    let Some(last) = memory.today.day else {
        return Some(Finding::new(None, Problem::NeverCalled, Fix::Start));
    };
    let by_clock = memory.workers.values().map(|state| state.last_call.day());
    let before = by_clock.chain(memory.earlier.day).filter(|&day| day <= morning).max();
    let last = if last <= morning { last } else { before? };
    let is_silent = i64::from(morning.days_after(last)) > max_silence.into();
    is_silent.then(|| Finding::new(None, Problem::Silent(last), Fix::Restart))
}

fn nothing_finished(
    recent: &Recent,
    memory: &Memory,
    finished: impl Fn(RowId) -> bool,
) -> Option<Finding> {
    let ended = recent.last_day().filter(|unit| unit.ended.is_some());
    let has_result = ended.clone().any(|unit| {
        matches!(unit.outcome(), Some(Outcome::SetAside { .. }))
            || unit.handout.task.row().is_some_and(&finished)
    });
    let units = ended.clone().count();
    let agent = memory.workers.get(&ended.last()?.worker).map(last_words).unwrap_or_default();
    (units >= SEVERAL_UNITS && !has_result)
        .then(|| Finding::new(None, Problem::NothingFinished { units, agent }, Fix::Agent))
}
