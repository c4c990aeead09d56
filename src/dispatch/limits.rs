//! Every stop and wait, in their order. `progress.rs` has what they count, `tries.rs` the caps on one
//! row, `spending.rs` those on money and tokens, and `outage.rs` the waits for an agent.

use std::time::Duration;

use super::progress::streak;
use super::rest::{self, rest};
use super::{Answer, Limits, Situation};
use crate::calendar::{DAY, HOUR, Timestamp};
use crate::memory::*;
use crate::queue::Queue;

/// A stop's pause doubles so many times.
const DOUBLINGS: u32 = 2;

impl Situation<'_> {
    /// The agent that is to do `work`, or else the first stop, wait or probe that takes its place.
    pub(super) fn admit(&self, work: Work) -> Result<AgentRole, Answer> {
        if let Some(wait) = self.time_off() {
            return Err(Answer::Wait(wait));
        }
        if let Some(stop) = self.needs_person().or_else(|| self.max_spending()) {
            return Err(Answer::Stop(stop));
        }
        let agent = self.available_agent()?;
        let held_back = self.max_units().or_else(|| self.max_idle(work)).or_else(|| match work {
            Work::Row | Work::Review => None,
            _ => self.other_worker(work).or_else(|| self.no_refill(work).map(Answer::Stop)),
        });
        held_back.map_or(Ok(agent), Err)
    }

    /// It comes first, since what the owner does to the project meanwhile is no fault.
    fn time_off(&self) -> Option<Wait> {
        let until = self.call.limits.hours.and_then(|hours| hours.next_start(self.call.now));
        self.memory
            .suspended
            .map(|since| Wait::Suspended { since })
            .or(until.map(|until| Wait::Hours { until }))
    }

    /// The stops that no pause and no unit ends.
    fn needs_person(&self) -> Option<Stop> {
        let Self { memory, call, .. } = self;
        let lost_wait = memory.rows.lost_waits.iter().find_map(|&id| memory.rows.text(id));
        match (call.fault().filter(|_| !call.needs_tree_repair()), memory.file) {
            (Some(fault), _) => Some(Stop::Tree { fault: fault.clone().into() }),
            (_, FileState::Finished) => Some(Stop::NoQueue { finished: true }),
            (_, FileState::Gone) => Some(Stop::NoQueue { finished: false }),
            _ => lost_wait.map(|text| Stop::LostWait { row: text.to_owned() }),
        }
    }

    fn max_units(&self) -> Option<Answer> {
        let starts = self
            .memory
            .units_of(&self.call.worker)
            .filter(|unit| !unit.was_turned_away())
            .map(|unit| unit.started.time);
        let mut ends: Vec<_> = starts.filter_map(|time| self.still_to_come(time, DAY)).collect();
        let surplus = ends.len().checked_sub(self.call.limits.max_units as usize)?;
        ends.sort();
        let (count, until) = (ends.len() as u32, ends.get(surplus).copied());
        Some(Answer::Stop(Stop::MaxUnits { count, until }))
    }

    fn max_idle(&self, work: Work) -> Option<Answer> {
        let Limits { max_idle, same_row_limit: limit, .. } = self.call.limits;
        let (count, until) = self.pause(Some(&self.call.worker), max_idle)?;
        let of_refills =
            self.pause(None, limit).filter(|_| !matches!(work, Work::Row | Work::Review));
        let until = of_refills.map(|(_, until)| until).max(Some(until));
        Some(Answer::Stop(match (work, of_refills) {
            // What is still broken says more than that the agent got nowhere.
            (Work::Repair(_), Some((count, _))) => same_row_limit(work, count, until),
            _ => Stop::MaxIdle { count, until },
        }))
    }

    /// A refill or a repair waits for the other workers. A repair of what may be one worker's
    /// tree alone waits only for other repairs.
    fn other_worker(&self, work: Work) -> Option<Answer> {
        let busy = self.call.others(self.memory).filter(|other| {
            let is_repair = matches!(other.handout.work, Work::Repair(_));
            !other.row_closed
                && (is_repair
                    || matches!(work, Work::Refill | Work::Repair(Repair::Conflict | Repair::Wipe)))
        });
        let other = busy.max_by_key(|other| other.handout.until)?;
        // A live runner outlasts its lease.
        let hours = self.call.now.since(other.handout.until).as_secs().div_ceil(HOUR.as_secs());
        let until = other.handout.until.plus(HOUR.saturating_mul(hours as u32));
        Some(Answer::Wait(Wait::Worker { other: other.worker.clone(), until }))
    }

    /// A loop that rests has one refill a day.
    fn no_refill(&self, work: Work) -> Option<Stop> {
        let (limit, rows) = (self.call.limits.same_row_limit, self.queue.rows());
        let rest = rest(self.memory, self.queue, self.seen)
            .filter(|&(_, day)| work == Work::Refill && day == self.queue.day());
        no_goal(work, self.queue)
            .or(drivers_count(work, self.call.same_row, limit))
            .or(rest.map(|(index, _)| Stop::Rest {
                line: rows[index].line,
                cause: rest::cause(self.queue, index),
            }))
            .or(self.pause(None, limit).map(|(count, it)| same_row_limit(work, count, Some(it))))
    }

    /// The length of a streak that has reached `limit`, and when its next unit gets through, if
    /// that is still to come. No pause follows a refill that opened rows.
    fn pause(&self, worker: Option<&Worker>, limit: u32) -> Option<(u32, Timestamp)> {
        let (last, count) = streak(self.memory, worker, self.queue.day());
        let (work, end) = (last?.handout.work, last?.end.as_ref()?);
        if work == Work::Refill && matches!(end.outcome(), Outcome::Planned { .. }) {
            return None;
        }
        let times = 1 << count.checked_sub(limit)?.min(DOUBLINGS);
        Some((
            count,
            self.still_to_come(end.at.time, self.call.limits.pause.saturating_mul(times))?,
        ))
    }

    pub(super) fn still_to_come(&self, start: Timestamp, length: Duration) -> Option<Timestamp> {
        Some(start.plus(length)).filter(|&end| self.call.now.is_within(start, end))
    }
}

/// Nothing can be planned without one.
pub fn no_goal(work: Work, queue: &Queue) -> Option<Stop> {
    (work == Work::Refill && queue.goal_is_unwritten()).then_some(Stop::NoGoal)
}

/// The stop for a driver that has itself counted `count` refills.
pub fn drivers_count(work: Work, count: u32, limit: u32) -> Option<Stop> {
    (work != Work::Row && count >= limit).then(|| same_row_limit(work, count, None))
}

fn same_row_limit(work: Work, count: u32, until: Option<Timestamp>) -> Stop {
    let repair = if let Work::Repair(repair) = work { Some(repair) } else { None };
    Stop::SameRowLimit { count, repair, until }
}
