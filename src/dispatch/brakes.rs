//! When a unit does not go out.

use std::time::Duration;

use super::{Answer, Call, Stop, Unit, Wait, Work};
use crate::calendar::Timestamp;
use crate::memory::{Damage, Memory, RowId, Streak, Task};
use crate::queue::Queue;

/// The minutes between probes of an agent that is down. The last is repeated.
const PROBE_MINUTES: [u64; 4] = [1, 2, 4, 5];

/// After a failed unit: the probe, or the wait for it.
pub fn probe(memory: &Memory, call: &Call) -> Option<Answer> {
    let failure = memory.workers.get(&call.worker)?.failure.as_ref()?;
    let minutes = PROBE_MINUTES.iter().take(failure.failed_probes as usize).next_back();
    let pause = minutes.map(|minutes| Duration::from_secs(60 * minutes));
    Some(match pause.and_then(|pause| end_of_pause(failure.last_probe, pause, call.now)) {
        Some(until) => Answer::Wait(Wait::AgentDown { since: failure.since, until }),
        None => Answer::Unit(Unit {
            work: Work::Probe,
            kind: failure.unit.kind,
            attempt: None,
            after: None,
        }),
    })
}

/// The stop for a driver that has itself counted `count` refills.
pub fn drivers_count(work: &Work, count: u32, limit: u32) -> Option<Stop> {
    let is_stopped = !matches!(work, Work::Row(_)) && count >= limit;
    is_stopped.then(|| Stop::SameRowLimit { count, damage: damage(work), until: None })
}

/// The stop or wait that takes the place of `work`.
pub fn hold_back(
    memory: &Memory,
    (queue, ids): (&Queue, &[RowId]),
    call: &Call,
    work: &Work,
) -> Option<Answer> {
    let (limits, counts) = (&call.limits, memory.today.of(&call.worker));
    if counts.units >= limits.max_units {
        return Some(Answer::Stop(Stop::MaxUnits { count: counts.units }));
    }
    let is_row = matches!(work, Work::Row(_));
    let refills = memory.today.refills;
    let refill_pause = pause(refills, limits.same_row_limit, call).filter(|_| !is_row);
    if let Some(until) = pause(counts.idle, limits.max_idle, call) {
        let until = refill_pause.max(Some(until));
        return Some(Answer::Stop(Stop::MaxIdle { count: counts.idle.count, until }));
    }
    if is_row {
        return None;
    }

    // A check may fail in one worker's tree alone, so its repair waits only for other repairs.
    let damage = damage(work);
    let busy = memory.others_at_work(&call.worker, call.now).filter(|(_, unit)| {
        !unit.row_closed && (damage != Some(Damage::Check) || matches!(unit.task, Task::Repair(_)))
    });
    if let Some((other, unit)) = busy.max_by_key(|(_, unit)| unit.until) {
        return Some(Answer::Wait(Wait::Worker { other: other.clone(), until: unit.until }));
    }
    let resting =
        memory.resting_row(queue, ids).filter(|_| damage.is_none() && memory.today.refilled);
    let stop = drivers_count(work, call.same_row, limits.same_row_limit)
        .or(resting.map(|index| Stop::Rest { line: queue.rows()[index].line }))
        .or(refill_pause.map(|_| Stop::SameRowLimit {
            count: refills.count,
            damage,
            until: refill_pause,
        }));
    stop.map(Answer::Stop)
}

fn damage(work: &Work) -> Option<Damage> {
    if let Work::Repair(repair) = work { Some(repair.damage()) } else { None }
}

/// When the next unit gets through, if `streak` has reached `limit` and that time is still to come.
/// Each unit past the limit doubles the pause.
fn pause(streak: Streak, limit: u32, call: &Call) -> Option<Timestamp> {
    let doublings = streak.count.checked_sub(limit)?;
    let length = call.limits.pause.saturating_mul(2u32.saturating_pow(doublings));
    end_of_pause(streak.last_ended?, length, call.now)
}

fn end_of_pause(start: Timestamp, length: Duration, now: Timestamp) -> Option<Timestamp> {
    Some(start.plus(length)).filter(|&end| now.is_within(start, end))
}
