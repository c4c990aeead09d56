//! The second step of a call: what there is to do.

use super::rest::asks_for_goal;
use super::{Answer, Call, Observation, Situation, Tries, Unit, limits};
use crate::memory::{CloseReason, FileState, Memory, Outcome, Repair, Retry, RowId, Work};
use crate::queue::{BlockerKind, Kind, Queue, State};

/// The answer for a driver that has itself counted `same_row` refills, with nothing remembered.
pub fn answer(queue: &Queue, same_row: u32, same_row_limit: u32) -> Answer {
    let mut unit = from_queue(queue);
    if unit.work == Work::Refill {
        let is_blocked = |&index: &usize| queue.rows()[index].state() == State::Blocked;
        unit.context.standing_wait =
            (0..queue.rows().len()).filter(is_blocked).rfind(|&it| asks_for_goal(queue, it));
    }
    limits::no_goal(unit.work, queue)
        .or(limits::drivers_count(unit.work, same_row, same_row_limit))
        .map_or(Answer::Unit(unit), Answer::Stop)
}

/// The first actionable row, or else an order to write new ones.
fn from_queue(queue: &Queue) -> Unit {
    let actionable =
        (0..queue.rows().len()).filter(|&i| queue.rows()[i].state() == State::Actionable);
    match actionable.min_by_key(|&index| queue.order(index)) {
        _ if queue.conflict().is_some() => Unit::new(Work::Repair(Repair::Conflict), None, queue),
        Some(index) if queue.generator() != Some(index) => Unit::new(Work::Row, Some(index), queue),
        generator => Unit::new(Work::Refill, generator, queue),
    }
}

/// The answer with what is remembered. Stuck and claimed rows are blocked in `queue`.
pub fn choose(memory: &Memory, queue: &mut Queue, seen: &Observation, call: &Call) -> Answer {
    let mut unit = most_urgent(memory, queue, seen, call);
    let situation = Situation { memory, queue, seen, call };
    match situation.admit(unit.work) {
        Ok(agent) => {
            situation.inform(&mut unit);
            Answer::Unit(Unit { agent, ..unit })
        }
        Err(answer) => answer,
    }
}

/// What the loop turns to next, once any stop or wait is over.
pub struct NextWork {
    pub work: Work,
    /// Its row, and those that it is nested in.
    pub rows: Vec<RowId>,
    /// The rows that were ticked in the last day.
    pub ticked: Vec<RowId>,
}

/// A runner asks this to know whether the loop moves on from a row, and so has to clear up after it.
pub fn next_work(memory: &Memory, queue: &mut Queue, seen: &Observation, call: &Call) -> NextWork {
    let unit = most_urgent(memory, queue, seen, call);
    let ticked = memory.closed.iter().filter(|row| row.how == CloseReason::Ticked);
    let rows = Situation { memory, queue, seen, call }.lineage(&unit);
    NextWork { work: unit.work, rows, ticked: ticked.map(|row| row.id).collect() }
}

fn most_urgent(memory: &Memory, queue: &mut Queue, seen: &Observation, call: &Call) -> Unit {
    let (tries, ids) = (Tries::new(memory, queue.day()), &seen.ids);
    let last_result = memory.units_of(&call.worker).rfind(|unit| {
        matches!(unit.handout.work, Work::Row | Work::Refill) && unit.had_its_chance()
    });
    let after_done = last_result.and_then(|it| it.outcome()) == Some(Outcome::Done);
    tries.block_stuck_rows(queue, ids, after_done);
    for index in call.others(memory).filter_map(|unit| seen.index_of(unit.row()?)) {
        queue.block(index, BlockerKind::Out);
    }

    let (first, situation) = (from_queue(queue), Situation { memory, queue, seen, call });
    let rowless = |work| (Unit::new(work, None, queue), None);
    let (mut unit, retry) = match (first.work, first.row) {
        _ if call.fault().is_some() => rowless(Work::Repair(Repair::Tree)),
        (Work::Repair(_), _) => (first, None),
        _ if memory.file != FileState::Sound => rowless(Work::Repair(Repair::Wipe)),
        _ if situation.work_is_uncommitted() => rowless(Work::Repair(Repair::Uncommitted)),
        _ if call.check.as_ref().is_some_and(|it| memory.is_broken(it)) => {
            rowless(Work::Repair(Repair::Check))
        }
        (work, _) if situation.review_is_due(work == Work::Refill) => rowless(Work::Review),
        (Work::Row, Some(index)) => {
            (first, tries.stuck_after(ids[index], queue.identity(index)).map(|_| Retry::AfterDone))
        }
        _ => match tries.retry_before_refill(queue, ids) {
            None => (first, None),
            stuck => (Unit::new(Work::Row, stuck, queue), Some(Retry::BeforeRefill)),
        },
    };
    let so_far = unit.row.map_or(0, |index| tries.of(ids[index]).count() as u32);
    // The last try gets the best model, unless it is also the first.
    if so_far > 0 && so_far + 1 >= call.limits.max_tries {
        unit.kind = Kind::Upstream;
    }
    let context = &mut unit.context;
    (context.tries, context.max_tries, context.retry) = (so_far, call.limits.max_tries, retry);
    unit
}
