//! Reads the records of release 1.0.0, which knew no outcomes.

use serde::Deserialize;

use super::record::{Changes, Ending, Origin, Record, RecordedAnswer};
use super::{Damage, Handout, Outcome, RowId, Task, Worker};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::{Stop, Wait};
use crate::queue::Kind;

#[derive(Deserialize)]
struct OldRecord {
    time: Timestamp,
    day: Day,
    worker: Worker,
    head: Option<String>,
    max_tries: u32,
    changes: Option<Changes>,
    answer: OldAnswer,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum OldAnswer {
    Row { id: RowId, line: u32, until: Timestamp },
    Refill { until: Timestamp },
    Repair { until: Timestamp },
    Stop(Stop),
    Wait,
}

/// The record in today's form, but with no `ended`: see [`ending`].
pub fn parse(line: &[u8]) -> Option<Record> {
    let OldRecord { time, day, worker, head, max_tries, changes, answer } =
        serde_json::from_slice(line).ok()?;
    let unit = |task, line, until| {
        let (kind, text) = (Kind::default(), String::new());
        RecordedAnswer::Unit { task, kind, text, line, until }
    };
    let answer = match answer {
        OldAnswer::Row { id, line, until } => {
            unit(Task::Row { id, retry: None, above: None, below: None }, Some(line), until)
        }
        OldAnswer::Refill { until } => unit(Task::Refill { generator: None }, None, until),
        OldAnswer::Repair { until } => unit(Task::Repair(Damage::Conflict), None, until),
        OldAnswer::Stop(stop) => RecordedAnswer::Stop(stop),
        OldAnswer::Wait => RecordedAnswer::Wait(Wait::Worker { other: Worker(None), until: time }),
    };
    Some(Record {
        version: 1,
        time,
        day,
        worker,
        queue: None,
        head,
        runner: false,
        max_tries,
        check: None,
        wiped: false,
        changes,
        ended: None,
        answer,
    })
}

/// How `unit` ended, going by the `changes` that its worker's next call saw.
pub fn ending(unit: &Handout, changes: Option<&Changes>) -> Ending {
    let planned = Outcome::Planned { as_generator: false };
    let outcome = match (unit.task, changes) {
        _ if unit.row_closed => Outcome::Done,
        (Task::Repair(_), Some(_)) => Outcome::Repaired,
        (Task::Refill { .. }, Some(changes)) if !changes.opened.is_empty() => planned,
        (Task::Row { id, .. }, Some(changes)) if changes.reset.contains(&id) => {
            match changes.opened.iter().any(|row| row.origin == Origin::Refill) {
                true => planned,
                false => Outcome::SetAside { opened_rows: false, waits_for: None },
            }
        }
        _ => Outcome::NoResult,
    };
    Ending { outcome, exit: 0, last_line: None }
}
