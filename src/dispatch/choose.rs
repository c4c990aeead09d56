//! The second step of a call: what there is to do.

use super::answer::Context;
use super::{Answer, Call, Observation, Situation, Tries, Unit, limits};
use crate::memory::{FileState, Memory, Miss, Outcome, Repair, Retry, Work};
use crate::queue::{BlockerKind, Kind, Queue, State};

/// The answer for a driver that has itself counted `same_row` refills, with nothing remembered.
pub fn answer(queue: &Queue, same_row: u32, same_row_limit: u32) -> Answer {
    let unit = from_queue(queue);
    limits::drivers_count(unit.work, same_row, same_row_limit)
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
    let (tries, ids) = (Tries::new(memory, queue.day()), &seen.ids);
    // A repair, an outage or an interruption says nothing of whether the agent can do a row.
    let last_result = memory.units_of(&call.worker).rfind(|unit| {
        !matches!(unit.handout.work, Work::Repair(_))
            && unit.miss() != Some(Miss::Outage)
            && unit.outcome() != Some(Outcome::Interrupted)
    });
    tries.block_stuck_rows(
        queue,
        ids,
        last_result.and_then(|it| it.outcome()) == Some(Outcome::Done),
    );
    for index in call.others(memory).filter_map(|unit| seen.index_of(unit.row()?)) {
        queue.block(index, BlockerKind::Out);
    }

    let first = from_queue(queue);
    let repair = |repair| Unit::new(Work::Repair(repair), None, queue);
    let (mut unit, retry) = match (first.work, first.row) {
        (Work::Repair(_), _) => (first, None),
        _ if memory.file == FileState::Wiped => (repair(Repair::Wipe), None),
        _ if call.check.as_ref().is_some_and(|it| memory.is_broken(it)) => {
            (repair(Repair::Check), None)
        }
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
    let last = memory.units_of(&call.worker).next_back().and_then(|unit| unit.end.as_ref());
    unit.context = Context {
        tries: so_far,
        max_tries: call.limits.max_tries,
        retry,
        after: last.filter(|end| end.ending.outcome.came_to_nothing()).map(|end| end.ending.exit),
        lost: seen.lost.clone(),
        check: call.check.clone(),
    };
    Situation { memory, queue, seen, call }.hold_back(unit.work).unwrap_or(Answer::Unit(unit))
}
