//! What there is to do, brakes aside.

use super::{Attempt, Call, Repair, Unit, Work};
use crate::memory::{Memory, Observation, Retry, index_of};
use crate::queue::{BlockerKind, Kind, Queue, State};

/// The first actionable row, or else an order to write new ones.
pub fn from_queue(queue: &Queue) -> Work {
    if let Some(conflict) = queue.conflict() {
        return Work::Repair(Repair::Conflict(conflict));
    }
    let actionable =
        (0..queue.rows().len()).filter(|&i| queue.rows()[i].state() == State::Actionable);
    match actionable.min_by_key(|&index| queue.order(index)) {
        Some(index) if queue.generator() == Some(index) => Work::Generator(index),
        Some(index) => Work::Row(index),
        None => Work::Refill,
    }
}

/// The same with what is remembered. Stuck and claimed rows are blocked in `queue`.
pub fn from_memory(memory: &Memory, queue: &mut Queue, seen: &Observation, call: &Call) -> Unit {
    let (day, ids) = (queue.day(), &seen.ids);
    let state = memory.workers.get(&call.worker);
    let just_done = state.is_some_and(|state| state.just_done);
    memory.block_stuck_rows(queue, ids, |id| just_done && memory.has_retry_left(id, day));
    let claims = memory.others_at_work(&call.worker, call.now).filter(|(_, unit)| !unit.row_closed);
    for index in claims.filter_map(|(_, unit)| index_of(ids, unit.task.row()?)) {
        queue.block(index, BlockerKind::Out);
    }

    let failing = call.check.as_ref().filter(|check| memory.is_broken(check));
    let (work, retry) = match (from_queue(queue), failing) {
        (conflict @ Work::Repair(_), _) => (conflict, None),
        _ if memory.wiped => (Work::Repair(Repair::Wipe(seen.lost.clone())), None),
        (_, Some(check)) => (Work::Repair(Repair::Check(check.clone())), None),
        (Work::Row(index), _) => {
            (Work::Row(index), memory.stuck_after(ids[index], day).map(|_| Retry::AfterDone))
        }
        (refill, _) => {
            let rows = ids.iter().copied().enumerate();
            let stuck = rows.filter(|&(index, _)| queue.rows()[index].state() == State::Stuck);
            match memory.retry_before_refill(stuck, day) {
                Some(index) => (Work::Row(index), Some(Retry::BeforeRefill)),
                None => (refill, None),
            }
        }
    };
    let tries = if let Work::Row(index) = work { memory.tries(ids[index]) } else { 0 };
    let attempt =
        Attempt { number: tries.saturating_add(1), max_tries: call.limits.max_tries, retry };
    Unit {
        attempt: (tries > 0).then_some(attempt),
        after: state.and_then(|state| state.unfinished),
        ..unit(work, queue)
    }
}

/// `work` as a unit of which nothing is remembered.
pub fn unit(work: Work, queue: &Queue) -> Unit {
    let kind = match work {
        Work::Row(index) | Work::Generator(index) => queue.rows()[index].kind,
        _ => Kind::Upstream,
    };
    Unit { work, kind, attempt: None, after: None }
}
