//! What each worker is doing, and whether it is in trouble.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Finding, Fix, LastWords, Problem, Trouble};
use crate::calendar::{DAY, Timestamp};
use crate::dispatch::outage::{Outage, is_covered, outage};
use crate::dispatch::progress::standing_stops;
use crate::dispatch::{LONG_OUTAGE, Observation};
use crate::memory::*;
use crate::stream::DownCause;

/// A runner that has given no sign for this long can't go on.
pub const STANDS_STILL: Duration = Duration::from_secs(10 * 60);

/// A usage limit, or an outage that a fallback covers, is no news unless it lasts this long.
pub const LONG_DOWNTIME: Duration = Duration::from_secs(6 * 60 * 60);

/// When a live runner was last going on, and with what.
pub struct Heartbeat {
    pub time: Timestamp,
    pub doing: Doing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doing {
    Unknown,
    /// With what the agent is doing, if it has said.
    Agent(Option<String>),
    Check,
    Sleeping,
    /// This error keeps it from going on.
    Failing(String),
}

#[derive(Debug)]
pub enum Activity {
    /// With the index of its row, while that is open.
    Working(Handout, Option<usize>),
    /// Its runner has ended a unit, and not yet started the next.
    BetweenUnits,
    Stopped(Stop),
    Waiting(Wait),
    /// `--resume` has ended its stop, and it has not asked since.
    Resumed,
    /// With the stop at which it ended.
    NotRunning(Option<Stop>),
}

/// One worker, as seen `now`.
pub struct WorkerStatus<'a> {
    pub memory: &'a Memory,
    pub worker: &'a Worker,
    pub call: &'a LastCall,
    pub heartbeat: Option<&'a Heartbeat>,
    pub now: Timestamp,
}

impl WorkerStatus<'_> {
    /// When it should have called again.
    fn due(&self) -> Timestamp {
        match &self.call.answer {
            Some(RecordedAnswer::Unit(handout)) => handout.until,
            _ => self.call.at.time.plus(LONGEST_SLEEP),
        }
    }

    /// Whether it runs, or ceased to in the last 24 hours.
    pub fn is_current(&self) -> bool {
        self.heartbeat.is_some() || self.now.is_within(self.call.at.time, self.due().plus(DAY))
    }

    pub fn outage(&self) -> Option<Outage> {
        outage(self.memory, self.worker, AgentRole::First)
    }

    pub fn is_time_off(&self) -> bool {
        self.call.answer.as_ref().is_some_and(RecordedAnswer::is_time_off)
    }

    /// The outage of either agent that needs a person.
    fn bad_outage(&self) -> Option<Outage> {
        let is_covered = is_covered(self.memory, self.worker);
        let first = self.outage().filter(|outage| match (outage.cause, is_covered) {
            (Some(DownCause::Login), _) => true,
            _ if self.is_time_off() => false,
            (Some(DownCause::UsageLimit), true) => false,
            (None, false) => self.now.since(outage.since) > LONG_OUTAGE,
            _ => self.now.since(outage.since) > LONG_DOWNTIME,
        });
        let fallback = outage(self.memory, self.worker, AgentRole::Fallback);
        first.or(fallback
            .filter(|it| it.cause == Some(DownCause::Login) && it.since.is_in_day_before(self.now)))
    }

    /// The stop that it last stood in, unless a unit or `--resume` has ended that.
    fn last_stop(&self) -> Option<&Stop> {
        let last = self.memory.stops.iter().rfind(|it| it.worker == *self.worker)?;
        let unit = self.memory.units_of(self.worker).next_back();
        last.stop.as_ref().filter(|stop| {
            (stop.is_cap() || self.memory.is_since_resume(last.first))
                && unit.is_none_or(|unit| unit.started.call < last.first.call)
        })
    }

    pub fn activity(&self, seen: &Observation) -> Activity {
        let is_alive = self.heartbeat.is_some();
        let is_running = is_alive || self.now.is_within(self.call.at.time, self.due());
        match (self.call.answer.clone(), self.last_stop().cloned()) {
            _ if self.call.has_runner && !is_alive => Activity::NotRunning(None),
            (Some(RecordedAnswer::Unit(handout)), _) if is_running => {
                let index = handout.row.and_then(|id| seen.index_of(id));
                Activity::Working(handout, index)
            }
            (Some(RecordedAnswer::Stop(_)), Some(stop)) if is_running => Activity::Stopped(stop),
            (Some(RecordedAnswer::Stop(_)), None) if is_running => Activity::Resumed,
            (Some(RecordedAnswer::Wait(wait)), _) if is_running => Activity::Waiting(wait),
            _ if is_alive => Activity::BetweenUnits,
            (_, stop) => Activity::NotRunning(stop),
        }
    }

    pub fn finding(&self) -> Option<Finding> {
        let (time, is_alive) = (self.call.at.time, self.heartbeat.is_some());
        let still = self.heartbeat.filter(|beat| self.now.since(beat.time) > STANDS_STILL);
        let down = self.bad_outage();
        let stops = standing_stops(self.memory, self.worker);
        let is_idle = stops
            .iter()
            .any(|it| matches!(it, (Stop::MaxIdle { .. }, day) if *day == self.call.at.day));
        let needs_person = match &self.call.answer {
            Some(RecordedAnswer::Stop(stop)) => Some(stop),
            Some(RecordedAnswer::Exit { .. }) => self.last_stop(),
            _ => None,
        };
        let needs_person = needs_person.and_then(|stop| match stop {
            Stop::Tree { fault } => Some((stop, Fix::Tree(Some(fault.clone())))),
            Stop::SameRowLimit { repair: Some(Repair::Tree), .. } => Some((stop, Fix::Tree(None))),
            Stop::NoFigure { .. } => Some((stop, Fix::GiveFigures)),
            Stop::LostWait { .. } if !self.memory.rows.lost_waits.is_empty() => {
                Some((stop, Fix::RestoreWait))
            }
            _ => None,
        });
        let (trouble, fix) = match (still, down) {
            _ if !self.is_current() => return None,
            (Some(Heartbeat { time, doing }), _) => {
                let error =
                    if let Doing::Failing(error) = doing { Some(error.clone()) } else { None };
                (Trouble::StandsStill(*time, error), Fix::Runner)
            }
            _ if !is_alive && self.call.has_runner => (Trouble::RunnerDied(time), Fix::Restart),
            _ if !is_alive && self.is_overdue() => (Trouble::Overdue(time), Fix::Restart),
            _ if needs_person.is_some() => {
                needs_person.map(|(stop, fix)| (Trouble::Stopped(stop.clone()), fix))?
            }
            (_, Some(outage)) => {
                let fix = Fix::for_outage(outage.cause);
                (Trouble::AgentDown(outage), fix)
            }
            _ if self.check_still_fails(!stops.is_empty()) => (Trouble::CheckFails, Fix::Check),
            _ if is_idle => (Trouble::Idle, Fix::Agent),
            _ => return None,
        };
        let is_agents = matches!(trouble, Trouble::AgentDown(_) | Trouble::Idle);
        let agent =
            if is_agents { last_words(self.memory, self.worker) } else { LastWords::default() };
        let worker = self.worker.clone();
        Some(Finding::new(None, Problem::Worker { worker, trouble, agent }, fix))
    }

    /// Its lease has run out, with nothing to show.
    fn is_overdue(&self) -> bool {
        let has_result = self.memory.unit_out(self.worker).is_some_and(|unit| {
            let has_new_rows = self.memory.rows.last_id > unit.last_id;
            unit.row_closed || (unit.handout.work == Work::Refill && has_new_rows)
        });
        matches!(self.call.answer, Some(RecordedAnswer::Unit(_)))
            && self.due() < self.now
            && !has_result
    }

    /// One repair that fails may still be followed by one that works.
    fn check_still_fails(&self, has_stopped: bool) -> bool {
        let units = self.memory.units_of(self.worker).rev();
        let repairs = units.take_while(|unit| {
            let is_repair = unit.handout.work == Work::Repair(Repair::Check);
            is_repair
                && self.memory.is_since_resume(unit.started)
                && unit.outcome() != Some(Outcome::Repaired)
        });
        let failed = repairs.filter(|unit| unit.miss() == Some(Miss::Fruitless)).count();
        self.call.check.as_ref().is_some_and(|check| self.memory.is_broken(check))
            && (failed > 1 || (has_stopped && self.memory.unit_out(self.worker).is_none()))
    }
}

/// How the worker's last unit ended, if it came to nothing, and what it or its probe said.
pub fn last_words(memory: &Memory, worker: &Worker) -> LastWords {
    let end = memory.units_of(worker).rev().find_map(|unit| unit.end.as_ref());
    end.filter(|end| end.outcome().came_to_nothing()).map_or_else(LastWords::default, |end| {
        let of_probe =
            end.probes.last_failure.as_ref().and_then(|failure| failure.1.heard().one_line());
        let heard = end.ending.heard();
        LastWords {
            exit: Some(end.ending.exit),
            line: of_probe.or(heard.one_line()),
            refused: heard.refused.clone(),
        }
    })
}
