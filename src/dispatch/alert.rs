//! The moments at which a loop comes to need a person. Each is reported once.

use super::{Answer, Stop};
use crate::calendar::Timestamp;
use crate::memory::{LONG_OUTAGE, Memory, Observation, Record};
use crate::queue::{Queue, State};

/// Something that the runner's `--notify` tells at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alert {
    /// So many rows went without a tick.
    Wiped(usize),
    /// The agent has been down for 30 minutes.
    AgentDown {
        /// When its first unit failed.
        since: Timestamp,
    },
    /// The first stop of its kind since a row was done.
    Stopped(Stop),
    /// A unit marked the row at this index as waiting.
    Question(usize),
}

/// What is new in `record`. The memory has not yet noted its answer.
pub fn alerts(
    memory: &Memory,
    (queue, seen): (&Queue, &Observation),
    record: &Record,
    answer: &Answer,
    was_wiped: bool,
) -> Vec<Alert> {
    let mut alerts = Vec::new();
    if record.wiped && !was_wiped {
        alerts.push(Alert::Wiped(seen.lost.len()));
    }
    if let Some(state) = memory.workers.get(&record.worker) {
        let is_now_long = |since: &Timestamp| {
            let due = since.plus(LONG_OUTAGE);
            state.last_call < due && due <= record.time
        };
        alerts
            .extend(state.down_since().filter(is_now_long).map(|since| Alert::AgentDown { since }));
        if let Answer::Stop(stop) = answer
            && !state.stops.contains(&stop.brake())
        {
            alerts.push(Alert::Stopped(stop.clone()));
        }
    }
    let marked = record.changes.as_ref().map_or(&[][..], |changes| &changes.marked);
    let questions = (0..seen.ids.len()).filter(|&index| {
        marked.binary_search(&seen.ids[index]).is_ok()
            && queue.rows()[index].state() == State::Blocked
    });
    alerts.extend(questions.map(Alert::Question));
    alerts
}
