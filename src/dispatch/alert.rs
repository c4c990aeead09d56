//! The moments at which a loop comes to need a person. Each is reported once.

use std::mem::discriminant;
use std::time::Duration;

use super::Observation;
use super::outage::{Outage, is_covered, outage, outages};
use super::progress::standing_stops;
use super::rest::{asks_for_goal, has_row_tomorrow, rest};
use crate::memory::{AgentRole, Memory, Record, RecordedAnswer, Stop, Worker};
use crate::queue::{Queue, State};
use crate::stream::DownCause;

/// An agent that is down for this long, and does not say why, needs a person.
pub const LONG_OUTAGE: Duration = Duration::from_secs(30 * 60);

/// Something that the runner's `--notify` tells at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alert {
    /// These rows went without a tick, and a repair left it at that.
    Wiped(Vec<String>),
    /// An agent can't log in, or has been down for 30 minutes for no known cause.
    AgentDown(Outage),
    /// The first stop of its kind since a row was done, unless it ends by itself.
    Stopped(Stop),
    /// A unit marked the row at this index as waiting.
    Question(usize),
}

/// One streak of units that finish nothing may reach both of its limits.
fn is_alike(one: &Stop, other: &Stop) -> bool {
    let is_streak = |stop: &&Stop| matches!(stop, Stop::MaxIdle { .. } | Stop::SameRowLimit { .. });
    discriminant(one) == discriminant(other) || [one, other].iter().all(is_streak)
}

/// Each agent's latest outage, if that was for its login.
pub fn failed_logins(memory: &Memory, worker: &Worker) -> Vec<Outage> {
    let latest =
        [AgentRole::First, AgentRole::Fallback].map(|agent| outages(memory, worker, agent).pop());
    latest.into_iter().flatten().filter(|outage| outage.cause == Some(DownCause::Login)).collect()
}

/// What is new in `record`, a wipe and a login aside. The memory has not yet taken in its answer.
pub fn alerts(memory: &Memory, queue: &Queue, seen: &Observation, record: &Record) -> Vec<Alert> {
    let worker = &record.worker;
    let is_time_off = record.answer.as_ref().is_some_and(RecordedAnswer::is_time_off);
    let down = outage(memory, worker, AgentRole::First)
        .filter(|it| it.cause.is_none() && !is_covered(memory, worker) && !is_time_off);
    let down = down.filter(|outage| {
        let due = outage.since.plus(LONG_OUTAGE);
        due <= record.time && memory.workers.get(worker).is_some_and(|call| call.at.time < due)
    });
    let mut alerts = Vec::from_iter(down.map(Alert::AgentDown));
    let is_new = |stop: &Stop| match stop {
        _ if stop.is_cap() => false,
        Stop::Rest { .. } | Stop::SameRowLimit { repair: None, .. } if has_row_tomorrow(queue) => {
            false
        }
        // No pause lets a unit through these, so each time is a new one.
        Stop::Tree { .. } | Stop::LostWait { .. } => {
            memory.workers.get(worker).is_none_or(|call| call.answer != record.answer)
        }
        _ => standing_stops(memory, worker).iter().all(|(met, _)| !is_alike(met, stop)),
    };
    if let Some(RecordedAnswer::Stop(stop)) = &record.answer
        && is_new(stop)
    {
        alerts.push(Alert::Stopped(stop.clone()));
    }
    let marked = record.changes.as_ref().map_or(&[][..], |changes| &changes.marked);
    // A refill's own question comes with the stop that follows it.
    let rests_on =
        rest(memory, queue, seen).filter(|_| !has_row_tomorrow(queue)).map(|(index, _)| index);
    let questions = (0..seen.ids.len()).filter(|&index| {
        marked.binary_search(&seen.ids[index]).is_ok()
            && queue.rows()[index].state() == State::Blocked
            && !asks_for_goal(queue, index)
            && Some(index) != rests_on
    });
    alerts.extend(questions.map(Alert::Question));
    alerts
}
