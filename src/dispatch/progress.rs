//! When the loop last got something done, and what it has been through since.

use super::tries::FREE_MISSES;
use crate::calendar::Day;
use crate::memory::*;

/// The number of the last call that showed that `worker` gets work done, or that anyone does: a
/// row of its own was done, or one that no other worker had was ticked. `--resume` counts too.
pub fn last_progress(memory: &Memory, worker: Option<&Worker>) -> u64 {
    let is_own = |unit: &RecordedUnit| worker.is_none_or(|worker| unit.worker == *worker);
    let done = memory.ended().rfind(|(unit, end)| is_own(unit) && end.outcome() == Outcome::Done);
    let done = done.map_or(0, |(_, end)| end.at.call).max(memory.resumed);
    let tick = memory.closed.iter().rfind(|row| {
        let mut units = memory.units.iter().filter(|unit| unit.row() == Some(row.id));
        row.how == CloseReason::Ticked && units.all(is_own)
    });
    tick.map_or(0, |row| row.at.call).max(done)
}

/// The stops that `worker` has met since then, each with its day. A unit that got through after a
/// pause ends none.
pub fn standing_stops<'m>(memory: &'m Memory, worker: &Worker) -> Vec<(&'m Stop, Day)> {
    let (own, anyones) = (last_progress(memory, Some(worker)), last_progress(memory, None));
    let met = memory.stops.iter().filter(|it| it.worker == *worker);
    let standing = met.filter(|it| match it.stop {
        Some(Stop::SameRowLimit { .. } | Stop::Rest { .. }) => it.first.call >= anyones,
        _ => it.first.call >= own,
    });
    standing.filter_map(|it| Some((it.stop.as_ref()?, it.first.day))).collect()
}

/// Today's units since the last progress: one worker's, or else everyone's refills and repairs.
/// Gives the last, and how many got nowhere, only planned, or left their row waiting for a person.
pub fn streak<'m>(
    memory: &'m Memory,
    worker: Option<&Worker>,
    today: Day,
) -> (Option<&'m RecordedUnit>, u32) {
    let (since, mut last) = (last_progress(memory, worker), None);
    let (mut count, mut excused) = (0, 0);
    for (unit, end) in memory.ended().filter(|(_, end)| end.at.call > since && end.at.day == today)
    {
        if worker.map_or(unit.handout.work == Work::Row, |worker| unit.worker != *worker)
            || unit.handout.work == Work::Review
            || unit.was_turned_away()
        {
            continue;
        }
        last = Some(unit);
        match (unit.miss(), end.outcome()) {
            (Some(Miss::Fruitless), _) | (_, Outcome::Planned { .. }) => count += 1,
            (Some(Miss::Outage | Miss::Slow), _) => excused += 1,
            (_, Outcome::SetAside { waits_for: Some(id) }) if unit.row() == Some(id) => count += 1,
            _ => {}
        }
    }
    (last, count + u32::saturating_sub(excused, FREE_MISSES))
}
