//! Chooses the answer to one call of the loop. Facts go in, and an answer and a record come out.

mod answer;
mod brakes;
mod prompt;

use std::time::Duration;

pub use answer::{Action, Answer, Unit, Work};
pub use prompt::Briefing;

use crate::calendar::Moment;
use crate::memory::record::{Given, VERSION};
use crate::memory::{Memory, Record, Worker};
use crate::queue::{Hindrance, Hindrances, Queue, State, Tally};

/// What keeps a failing loop from spending without bound. `docs/running-a-loop.md` has the reasons.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Refills and repairs without progress before a stop.
    pub same_row_limit: u32,
    /// Tries before a row is stuck.
    pub max_tries: u32,
    /// Units to one worker without progress before a stop.
    pub max_idle: u32,
    /// Units to one worker in a day.
    pub max_units: u32,
    /// How long after the last unit a brake first lifts.
    pub pause: Duration,
    /// How long a worker holds a unit at most.
    pub lease: Duration,
}

impl Limits {
    /// The defaults of the flags.
    pub const DEFAULT: Self = Self {
        same_row_limit: 3,
        max_tries: 3,
        max_idle: 10,
        max_units: 200,
        pause: Duration::from_secs(15 * 60),
        lease: Duration::from_secs(120 * 60),
    };
}

/// One call that is remembered. Its day is the one that the queue is seen from.
#[derive(Clone, Debug)]
pub struct Call {
    /// When it is made.
    pub now: Moment,
    /// Who makes it.
    pub worker: Worker,
    /// The refills that the driver has counted for itself.
    pub same_row: u32,
    /// Its limits.
    pub limits: Limits,
}

/// The answer for a driver that has itself counted `same_row` refills, with nothing remembered.
pub fn answer(queue: &Queue, same_row: u32, same_row_limit: u32) -> Answer {
    let (work, why) = choose(queue, &Hindrances::new());
    match brakes::drivers_count(work, same_row, same_row_limit) {
        Some(why) => Answer::Stop { why },
        None => Answer::Unit(Unit { work, attempt: None, why }),
    }
}

/// The answer to `call`, and its record, which has been applied to `memory`.
pub fn answer_from_memory(memory: &mut Memory, queue: &Queue, call: &Call) -> (Answer, Record) {
    let (day, limits) = (queue.day(), &call.limits);
    let sight = memory.observe(queue, &call.worker);
    memory.take_in(day, call.now, &call.worker, sight.changes.as_ref());

    let mut hindrances = memory.stuck(&sight.ids, limits.max_tries);
    hindrances.retain(|&index, _| !memory.is_due_a_retry(sight.ids[index], day));
    for (_, row, _) in memory.others_at_work(&call.worker, call.now) {
        if let Some(index) = sight.ids.iter().position(|&id| Some(id) == row) {
            hindrances.entry(index).or_insert(Hindrance::Claimed);
        }
    }

    let (work, why) = choose(queue, &hindrances);
    let until = call.now.plus(limits.lease);
    let (answer, given) = brakes::hold_back(memory, call, work, &why).unwrap_or_else(|| {
        let (given, attempt) = match work {
            Work::Row(index) => {
                let (id, line) = (sight.ids[index], queue.rows()[index].line);
                let tries = memory.tries(id);
                // A retry that gets through a brake is counted, or the pause would never double.
                let free = tries >= limits.max_tries
                    && brakes::workload(memory, call).idle.count < limits.max_idle;
                (
                    Given::Row { id, line, free, until },
                    Some((tries.saturating_add(1), limits.max_tries)),
                )
            }
            Work::Generator(_) | Work::Refill => (Given::Refill { until }, None),
            Work::Repair(_) => (Given::Repair { until }, None),
        };
        (Answer::Unit(Unit { work, attempt, why }), given)
    });
    let record = Record {
        version: VERSION,
        time: call.now,
        day,
        worker: call.worker.clone(),
        head: None,
        max_tries: limits.max_tries,
        changes: sight.changes,
        answer: given,
    };
    memory.note_answer(&record);
    (answer, record)
}

/// What there is to do, brakes aside, and why.
fn choose(queue: &Queue, hindrances: &Hindrances) -> (Work, String) {
    if let Some(conflict) = queue.conflict() {
        return (Work::Repair(conflict), conflict.to_string());
    }
    let reasons = || queue.standings(hindrances).map(|(_, reason)| reason);
    let mut actionable =
        reasons().enumerate().filter(|(_, reason)| reason.state() == State::Actionable);
    if let Some((index, _)) = actionable.find(|&(index, _)| queue.generator() != Some(index)) {
        return (Work::Row(index), "first actionable row".to_owned());
    }
    let tally: Tally = reasons().collect();
    let next = tally.next.map(|day| format!("; next one frees up {day}")).unwrap_or_default();
    let open = tally.open();
    match queue.generator().filter(|_| tally[State::Actionable] > 0) {
        Some(index) => (
            Work::Generator(index),
            format!("of {open} open rows only the generator is actionable ({tally}{next})"),
        ),
        None => (Work::Refill, format!("0 of {open} open rows are actionable ({tally}{next})")),
    }
}
