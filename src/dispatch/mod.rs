//! One call of the loop, in three steps: [`end_unit`], [`choose`], and [`Step::start`]. Facts go
//! in, and an answer and a record come out.

mod alert;
mod answer;
mod call;
mod choose;
mod context;
mod limits;
mod observe;
pub mod outage;
mod outcome;
pub mod progress;
pub mod rest;
mod review;
pub mod spending;
mod tries;
mod waits;

pub use alert::{Alert, LONG_OUTAGE};
pub use answer::{Answer, Context, Unit};
pub use call::{Call, Limits, TreeFacts};
pub use choose::{NextWork, answer, choose, next_work};
pub use observe::Observation;
pub use rest::NEXT_GOAL;
pub use tries::Tries;

use crate::calendar::Day;
use crate::exit::Exit;
use crate::memory::*;
use crate::queue::Queue;
use outcome::{by_exit, by_result};

/// A record keeps this many characters of the row that it hands out.
const RECORDED_CHARS: usize = 1000;
/// And about so many bytes of a failing check's output.
const RECORDED_OUTPUT: usize = 600;

/// A call that has ended its worker's unit.
#[derive(Debug)]
pub struct Step {
    /// What to append to the journal, once it has its answer.
    pub record: Record,
    pub seen: Observation,
    /// What a person should be told now.
    pub alerts: Vec<Alert>,
    pub has_new_outline: bool,
}

/// All that a decision is made from.
#[derive(Clone, Copy)]
struct Situation<'a> {
    memory: &'a Memory,
    queue: &'a Queue<'a>,
    seen: &'a Observation,
    call: &'a Call,
}

impl Memory {
    /// What came before the last `--resume` counts toward nothing but the caps.
    pub(crate) fn is_since_resume(&self, at: Moment) -> bool {
        at.call > self.resumed
    }
}

/// Takes in how the queue has changed, and ends the unit that the caller has out.
pub fn end_unit(memory: &mut Memory, queue: &mut Queue, call: &Call) -> Step {
    let mut step = look(memory, queue, call, Some(call.exit));
    let situation = Situation { memory, queue, seen: &step.seen, call };
    let outcome = match memory.unit_out(&call.worker) {
        Some(unit) => by_result(situation, unit).or(Some(by_exit(call, Outcome::NoResult))),
        None => memory.probe_out(&call.worker).map(|_| by_exit(call, Outcome::Answered)),
    };
    let (exit, heard, commits) = (call.exit, call.heard.clone(), call.commits.clone());
    step.record.ended = outcome.map(|outcome| Ending { outcome, exit, heard, commits });
    let logins_before = alert::failed_logins(memory, &call.worker);
    memory.apply_ending(&step.record);
    let logins = alert::failed_logins(memory, &call.worker).into_iter();
    let is_new =
        |outage: &outage::Outage| logins_before.iter().all(|old| old.since != outage.since);
    step.alerts.extend(logins.filter(is_new).map(Alert::AgentDown));
    step
}

/// Takes in the queue as the next call would, but ends no unit. Its stuck rows are blocked.
pub fn look_ahead(memory: &mut Memory, queue: &mut Queue, mut call: Call) -> Step {
    call.worker = memory.last_call().map(|(worker, _)| worker.clone()).unwrap_or_default();
    call.limits.max_tries = memory.max_tries;
    if let Some(RecordedAnswer::Stop(Stop::Tree { fault })) =
        memory.last_call().and_then(|it| it.1.answer.clone())
    {
        call.tree = Some(TreeFacts { fault: Some(*fault), ..TreeFacts::default() });
    }
    let step = look(memory, queue, &call, None);
    Tries::new(memory, queue.day()).block_stuck_rows(queue, &step.seen.ids, false);
    step
}

fn look(memory: &mut Memory, queue: &mut Queue, call: &Call, exit: Option<Exit>) -> Step {
    let mut record = blank_record(call, queue.day(), None);
    let mut seen = observe::Observer::new(memory, call, exit).observe(queue, &mut record);
    // A wipe needs a person only if its repair has not brought the rows back.
    let is_lost = record.file == FileState::Sound && !seen.lost.is_empty();
    let alerts = Vec::from_iter(is_lost.then(|| Alert::Wiped(seen.lost.clone())));
    memory.apply_changes(&record);
    let outline = seen.outline.take().filter(|new| *new != memory.rows.outline);
    let has_new_outline = outline.map(|new| memory.rows.outline = new).is_some();
    Step { record, seen, alerts, has_new_outline }
}

impl Step {
    /// Starts the unit that was chosen, or notes the stop or the wait.
    pub fn start(&mut self, memory: &mut Memory, queue: &Queue, call: &Call, answer: &Answer) {
        let answer = match answer {
            Answer::Stop(stop) => RecordedAnswer::Stop(stop.clone()),
            Answer::Wait(wait) => RecordedAnswer::Wait(wait.clone()),
            Answer::Unit(unit) => {
                let row = unit.row.map(|index| &queue.rows()[index]);
                RecordedAnswer::Unit(Handout {
                    work: unit.work,
                    kind: unit.kind,
                    row: unit.row.map(|index| self.seen.ids[index]),
                    text: row
                        .iter()
                        .flat_map(|row| row.text.chars())
                        .take(RECORDED_CHARS)
                        .collect(),
                    line: row.map(|row| row.line),
                    retry: unit.context.retry,
                    with_rows: unit
                        .row
                        .iter()
                        .flat_map(|&index| queue.rest_of_task(index))
                        .map(|other| self.seen.ids[other])
                        .collect(),
                    is_last: matches!(unit.work, Work::Row | Work::Refill)
                        && queue.is_last_work(unit.row),
                    agent: unit.agent,
                    until: call.now.plus(call.limits.lease),
                })
            }
        };
        self.record.command = call.command.filter(|_| matches!(answer, RecordedAnswer::Unit(_)));
        self.finish(memory, queue, Some(answer));
    }

    /// Completes the record, and adds it to the memory.
    pub fn finish(&mut self, memory: &mut Memory, queue: &Queue, answer: Option<RecordedAnswer>) {
        self.record.answer = answer;
        self.alerts.extend(alert::alerts(memory, queue, &self.seen, &self.record));
        memory.apply_answer(&self.record);
    }
}

/// The record of a call that has seen nothing.
pub fn blank_record(call: &Call, day: Day, answer: Option<RecordedAnswer>) -> Record {
    Record {
        version: VERSION,
        time: call.now,
        day,
        worker: call.worker.clone(),
        queue: call.queue_path.clone(),
        head: call.head.commit.clone(),
        branch: call.head.branch.clone(),
        runner: call.is_runner,
        command: None,
        watched: call.tree.is_some(),
        max_tries: call.limits.max_tries,
        review: call.review,
        check: call.check.clone().map(|check| {
            let end = if check.passed {
                ""
            } else {
                crate::stream::tidy::end_of(&check.output, RECORDED_OUTPUT)
            };
            Check { output: end.to_owned(), ..check }
        }),
        file: FileState::Sound,
        changes: None,
        ended: None,
        events: call.events.clone(),
        answer,
    }
}
