//! What each worker is doing, and whether it is in trouble.

use std::collections::BTreeSet;

use super::{Finding, Fix, LastWords, Problem, Trouble};
use crate::calendar::Timestamp;
use crate::dispatch::{Brake, Stop, Wait};
use crate::memory::recent::{Recent, is_recent};
use crate::memory::record::RecordedAnswer;
use crate::memory::{
    Handout, LONG_OUTAGE, Memory, Observation, Task, Worker, WorkerState, index_of,
};

#[derive(Debug)]
pub struct WorkerStatus {
    pub worker: Worker,
    pub activity: Activity,
    pub last_call: Timestamp,
    pub down_since: Option<Timestamp>,
    pub agent: LastWords,
    trouble: Option<Trouble>,
}

#[derive(Debug)]
pub enum Activity {
    /// With the index of its row, while that is open.
    Working(Handout, Option<usize>),
    Stopped(Stop),
    Waiting(Wait),
    /// `--resume` has ended its stop, and it has not asked since.
    Resumed,
    /// With the stop at which it ended.
    NotRunning(Option<Stop>),
}

impl WorkerStatus {
    /// Each worker that has called in the last 24 hours, and the one that called last.
    pub fn of_all(
        memory: &Memory,
        recent: &Recent,
        live_runners: &BTreeSet<Worker>,
        seen: &Observation,
    ) -> Vec<Self> {
        let now = recent.now;
        let shown = memory.workers.iter().filter(|(worker, state)| {
            is_recent(state.last_call, now) || memory.last_caller.as_ref() == Some(worker)
        });
        let statuses = shown.map(|(worker, state)| {
            let is_alive = live_runners.contains(worker);
            let has_died = state.has_runner && !is_alive;
            let is_asking = is_alive || recent.is_asking(worker);
            let stop = recent.stops.get(worker).cloned();
            let activity = match (&state.out, recent.answers.get(worker)) {
                _ if has_died => Activity::NotRunning(None),
                (Some(unit), _) if is_alive || unit.lease_is_running(now) => {
                    let id = unit.task.row().or(unit.task.generator());
                    Activity::Working(unit.clone(), id.and_then(|id| index_of(&seen.ids, id)))
                }
                (_, Some((_, RecordedAnswer::Stop(_)))) if is_asking => {
                    stop.map_or(Activity::Resumed, Activity::Stopped)
                }
                (_, Some((_, RecordedAnswer::Wait(wait)))) if is_asking => {
                    Activity::Waiting(wait.clone())
                }
                _ => Activity::NotRunning(stop),
            };
            let trouble = match has_died {
                true => Some(Trouble::RunnerDied(state.last_call)),
                false => trouble(memory, worker, state, now),
            };
            Self {
                worker: worker.clone(),
                activity,
                last_call: state.last_call,
                down_since: state.down_since(),
                agent: last_words(state),
                trouble: trouble.filter(|_| is_recent(state.last_call, now)),
            }
        });
        statuses.collect()
    }

    pub fn finding(&self) -> Option<Finding> {
        let trouble = self.trouble?;
        let fix = match trouble {
            Trouble::RunnerDied(_) | Trouble::Overdue(_) => Fix::Restart,
            Trouble::AgentDown(_) | Trouble::Idle => Fix::Agent,
            Trouble::CheckFails => Fix::Check,
        };
        let (worker, agent) = (self.worker.clone(), self.agent.clone());
        Some(Finding::new(None, Problem::Worker { worker, trouble, agent }, fix))
    }
}

fn trouble(
    memory: &Memory,
    worker: &Worker,
    state: &WorkerState,
    now: Timestamp,
) -> Option<Trouble> {
    let overdue = state.out.as_ref().filter(|unit| {
        let has_refilled =
            matches!(unit.task, Task::Refill { .. }) && memory.rows.last_id > unit.last_id;
        unit.is_overdue(now) && !has_refilled
    });
    let down_since = state.down_since().filter(|since| since.plus(LONG_OUTAGE) < now);
    let stopped_by = memory.today.of(worker).stopped_by;
    // One repair that fails may still be followed by one that works.
    let repairs_failed =
        state.failed_repairs > 1 || (state.out.is_none() && !state.stops.is_empty());
    let check_fails = state.check.as_ref().is_some_and(|check| memory.is_broken(check));
    (overdue.map(|unit| Trouble::Overdue(unit.started)))
        .or(down_since.map(Trouble::AgentDown))
        .or((check_fails && repairs_failed).then_some(Trouble::CheckFails))
        .or((stopped_by == Some(Brake::MaxIdle)).then_some(Trouble::Idle))
}

pub fn last_words(state: &WorkerState) -> LastWords {
    LastWords { ending: state.unfinished, line: state.last_line.clone() }
}
