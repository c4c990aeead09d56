//! Chooses the answer to one call of the loop. Facts go in, and an answer and a record come out.

mod alert;
mod answer;
mod brakes;
mod call;
mod choose;

pub use alert::Alert;
pub(crate) use answer::Brake;
pub use answer::{Answer, Attempt, Repair, Stop, Unit, Wait, Work};
pub use call::{Call, Limits};

use crate::memory::record::{RecordedAnswer, VERSION};
use crate::memory::{Ending, Memory, Observation, Record, RowId, Task};
use crate::queue::Queue;

/// A record keeps this many characters of the row that it hands out.
const RECORDED_CHARS: usize = 1000;

/// All that comes of a remembered call.
#[derive(Debug)]
pub struct Reply {
    /// What to do next.
    pub answer: Answer,
    /// What a person should be told now.
    pub alerts: Vec<Alert>,
    /// What to append to the journal. The memory already holds it.
    pub record: Record,
}

impl Reply {
    /// How the unit that the worker had out ended.
    pub fn ended(&self) -> Option<&Ending> {
        self.record.ended.as_ref()
    }
}

/// The answer for a driver that has itself counted `same_row` refills, with nothing remembered.
pub fn answer(queue: &Queue, same_row: u32, same_row_limit: u32) -> Answer {
    let work = choose::from_queue(queue);
    match brakes::drivers_count(&work, same_row, same_row_limit) {
        Some(stop) => Answer::Stop(stop),
        None => Answer::Unit(choose::unit(work, queue)),
    }
}

/// Ends the caller's unit, and chooses its next. Stuck and claimed rows are blocked in `queue`.
pub fn answer_from_memory(memory: &mut Memory, queue: &mut Queue, call: &Call) -> Reply {
    let was_wiped = memory.wiped;
    let (mut record, seen) = end_unit(memory, queue, call);
    let unit = choose::from_memory(memory, queue, &seen, call);
    let answer = brakes::probe(memory, call)
        .or_else(|| brakes::hold_back(memory, (queue, &seen.ids), call, &unit.work))
        .unwrap_or(Answer::Unit(unit));
    record.answer = match &answer {
        Answer::Unit(unit) => recorded(unit, queue, &seen.ids, call),
        Answer::Stop(stop) => RecordedAnswer::Stop(stop.clone()),
        Answer::Wait(wait) => RecordedAnswer::Wait(wait.clone()),
    };
    let alerts = alert::alerts(memory, (queue, &seen), &record, &answer, was_wiped);
    memory.note_answer(&record);
    memory.note_caller(&record);
    Reply { answer, alerts, record }
}

/// The record of a call that has seen nothing.
pub(crate) fn blank_record(call: &Call, day: crate::Day, answer: RecordedAnswer) -> Record {
    Record {
        version: VERSION,
        time: call.now,
        day,
        worker: call.worker.clone(),
        queue: None,
        head: None,
        runner: false,
        max_tries: call.limits.max_tries,
        check: call.check.clone().map(|check| crate::Check { output: String::new(), ..check }),
        wiped: false,
        changes: None,
        ended: None,
        answer,
    }
}

/// The first half of a call. The record's answer is still to be filled in, and noted.
pub(crate) fn end_unit(
    memory: &mut Memory,
    queue: &mut Queue,
    call: &Call,
) -> (Record, Observation) {
    let mut seen = memory.observe(queue, &call.worker, Some(&call.exit), call.now);
    let mut record = blank_record(call, queue.day(), RecordedAnswer::Exit { terminated: false });
    record.changes = seen.changes.take();
    record.wiped = record.changes.is_none() && !seen.lost.is_empty();
    memory.begin_call(&record);
    record.ended = memory.unit_of(&call.worker).map(|unit| {
        let outcome = memory.outcome(unit, &call.exit, &record, (queue, &seen));
        let last_line = call.exit.last_line.clone().filter(|_| outcome.came_to_nothing());
        Ending { outcome, exit: call.exit.status, last_line }
    });
    memory.end_unit(&record);
    (record, seen)
}

fn recorded(unit: &Unit, queue: &Queue, ids: &[RowId], call: &Call) -> RecordedAnswer {
    let id = |index: usize| ids.get(index).copied();
    let (task, index) = match unit.work {
        Work::Row(index) => {
            let retry = unit.attempt.and_then(|attempt| attempt.retry);
            let (above, below) = (index.checked_sub(1).and_then(id), id(index + 1));
            (Task::Row { id: ids[index], retry, above, below }, Some(index))
        }
        Work::Generator(index) => (Task::Refill { generator: id(index) }, Some(index)),
        Work::Refill => (Task::Refill { generator: None }, None),
        Work::Repair(ref repair) => (Task::Repair(repair.damage()), None),
        Work::Probe => (Task::Probe, None),
    };
    let row = index.map(|index| &queue.rows()[index]);
    RecordedAnswer::Unit {
        task,
        kind: unit.kind,
        text: row.map(|row| row.text.chars().take(RECORDED_CHARS).collect()).unwrap_or_default(),
        line: row.map(|row| row.line),
        until: call.now.plus(call.limits.lease),
    }
}
