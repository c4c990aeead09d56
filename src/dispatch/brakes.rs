//! When a unit does not go out. Each refusal says why, and what ends it and when.

use super::{Answer, Call, Work};
use crate::calendar::Moment;
use crate::memory::record::{Brake, Given};
use crate::memory::{Memory, Streak, Workload};

/// The stop for a driver that counts refills for itself.
pub fn drivers_count(work: Work, count: u32, limit: u32) -> Option<String> {
    let (unit, outcome) = match work {
        Work::Row(_) => return None,
        Work::Generator(_) | Work::Refill => ("refill", "still has nothing"),
        Work::Repair(_) => ("repair", "is still damaged"),
    };
    (count >= limit).then(|| {
        format!("{unit} handed out {count} times and the queue {outcome} - a human has to look")
    })
}

pub fn workload(memory: &Memory, call: &Call) -> Workload {
    memory.workloads.get(&call.worker).copied().unwrap_or_default()
}

/// The stop or wait that takes the place of `work`, which was chosen because of `why`.
pub fn hold_back(memory: &Memory, call: &Call, work: Work, why: &str) -> Option<(Answer, Given)> {
    let stop = |brake, why| Some((Answer::Stop { why }, Given::Stop { brake }));
    let Call { worker, limits, .. } = call;
    let Workload { units, idle, .. } = workload(memory, call);
    if units >= limits.max_units {
        let why = format!(
            "{worker} has had {units} units today, the cap of --max-units. The next day ends this stop"
        );
        return stop(Brake::MaxUnits, why);
    }

    let is_row = matches!(work, Work::Row(_));
    let refill_lifts = lifts_at(memory.refills, limits.same_row_limit, call).filter(|_| !is_row);
    if let Some(lifts) = lifts_at(idle, limits.max_idle, call) {
        let why = format!(
            "{} units went to {worker} and no row closed (--max-idle) - a human has to look at the agent. \
             Closing a row that was handed out ends this stop, as does the next day; one more unit goes out at {}",
            idle.count,
            refill_lifts.map_or(lifts, |other| other.max(lifts)),
        );
        return stop(Brake::MaxIdle, why);
    }
    if is_row {
        return None;
    }

    if let Some((other, _, until)) =
        memory.others_at_work(worker, call.now).max_by_key(|&(_, _, until)| until)
    {
        let why = format!(
            "{why}, and {other} holds a unit. This wait ends when a row frees up or the other workers finish, \
             or when their leases run out at {until}"
        );
        return Some((Answer::Wait { why }, Given::Wait));
    }
    let ends =
        if matches!(work, Work::Repair(_)) { "Mending the file" } else { "An actionable row" };
    if let Some(why) = drivers_count(work, call.same_row, limits.same_row_limit) {
        return stop(
            Brake::SameRowLimit,
            format!("{why}. {ends} ends this stop; it does not lift by itself"),
        );
    }
    let lifts = refill_lifts?;
    let why = drivers_count(work, memory.refills.count, limits.same_row_limit)?;
    stop(
        Brake::SameRowLimit,
        format!(
            "{why}. {ends} ends this stop, as does the next day; one more unit goes out at {lifts}"
        ),
    )
}

/// When the next unit gets through, if `streak` has reached `limit` and that time is still to come.
/// Each unit past the limit doubles the pause.
fn lifts_at(streak: Streak, limit: u32, call: &Call) -> Option<Moment> {
    let doublings = streak.count.checked_sub(limit)?;
    let pause = call.limits.pause.saturating_mul(2u32.saturating_pow(doublings));
    Some(streak.last_unit?.plus(pause)).filter(|&lifts| lifts > call.now)
}
