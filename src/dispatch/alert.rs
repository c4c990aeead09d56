//! The moments at which a loop comes to need a person. Each is reported once.

use std::mem::discriminant;
use std::time::Duration;

use super::Observation;
use super::progress::{down_since, standing_stops};
use crate::calendar::Timestamp;
use crate::memory::{Memory, Record, RecordedAnswer, Stop};
use crate::queue::{Queue, State};

/// An agent that is down for this long needs a person.
pub const LONG_OUTAGE: Duration = Duration::from_secs(30 * 60);

/// Something that the runner's `--notify` tells at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alert {
    /// So many rows went without a tick.
    Wiped(usize),
    /// The agent has been down for 30 minutes, since this time.
    AgentDown(Timestamp),
    /// The first stop of its kind since a row was done.
    Stopped(Stop),
    /// A unit marked the row at this index as waiting.
    Question(usize),
}

/// What is new in `record`, a wipe aside. The memory has not yet taken in its answer.
pub fn alerts(memory: &Memory, queue: &Queue, seen: &Observation, record: &Record) -> Vec<Alert> {
    let worker = &record.worker;
    let down = down_since(memory, worker).filter(|since| {
        let due = since.plus(LONG_OUTAGE);
        due <= record.time && memory.workers.get(worker).is_some_and(|call| call.at.time < due)
    });
    let mut alerts = Vec::from_iter(down.map(Alert::AgentDown));
    let is_new = |stop: &Stop| match stop {
        // No pause lets a unit through these, so each time is a new one.
        Stop::Tree { .. } | Stop::LostWait { .. } => {
            memory.workers.get(worker).is_none_or(|call| call.answer != record.answer)
        }
        _ => standing_stops(memory, worker)
            .iter()
            .all(|(met, _)| discriminant(*met) != discriminant(stop)),
    };
    if let Some(RecordedAnswer::Stop(stop)) = &record.answer
        && is_new(stop)
    {
        alerts.push(Alert::Stopped(stop.clone()));
    }
    let marked = record.changes.as_ref().map_or(&[][..], |changes| &changes.marked);
    let questions = (0..seen.ids.len()).filter(|&index| {
        marked.binary_search(&seen.ids[index]).is_ok()
            && queue.rows()[index].state() == State::Blocked
    });
    alerts.extend(questions.map(Alert::Question));
    alerts
}
