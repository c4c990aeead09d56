//! What became of a unit: the first outcome that applies.

use super::rest::standing_wait;
use super::{Call, Situation, Tries};
use crate::memory::{FileState, Outcome, RecordedUnit, Repair, Work};
use crate::queue::State;

/// Of a unit that left nothing to show in the queue, where `success` is that of exit status 0.
pub fn by_exit(call: &Call, success: Outcome) -> Outcome {
    match call.exit {
        _ if call.has_succeeded() => success,
        exit if exit.was_cut_short() => Outcome::Interrupted,
        _ => Outcome::Failed,
    }
}

/// What the queue and the check say of `unit`. The memory has already taken in the call's changes.
pub fn by_result(situation: Situation, unit: &RecordedUnit) -> Option<Outcome> {
    let Situation { memory, queue, seen, call } = situation;
    let (rows, ids, tries) = (queue.rows(), &seen.ids, Tries::new(memory, queue.day()));
    let is_actionable = |&index: &usize| {
        rows[index].state() == State::Actionable
            && tries.stuck_after(ids[index], queue.identity(index)).is_none()
    };
    // A new generator is no work.
    let is_new = |&index: &usize| ids[index] > unit.last_id && queue.generator() != Some(index);
    let mut opened = (0..ids.len()).filter(is_new).filter(is_actionable);
    let own = unit.handout.row.and_then(|id| seen.index_of(id));
    match (unit.handout.work, own) {
        _ if unit.row_closed => Some(Outcome::Done),
        (Work::Repair(repair), _) => match repair {
            Repair::Conflict => queue.conflict().is_none(),
            Repair::Wipe => {
                memory.file == FileState::Sound
                    && queue.conflict().is_none()
                    && seen.lost.is_empty()
            }
            Repair::Tree => call.fault().is_none(),
            Repair::Uncommitted => {
                call.commits.files > 0
                    || call.tree.iter().flat_map(|it| &it.leftovers).all(|it| it.0.is_some())
            }
            Repair::Check => call.check.as_ref().is_some_and(|check| check.passed),
        }
        .then_some(Outcome::Repaired),
        (Work::Review, _) => {
            (call.has_succeeded() || opened.next().is_some()).then_some(Outcome::Reviewed)
        }
        (Work::Row, None) | (Work::Probe, _) => None,
        // The prompt lets the last row mark itself as the generator, and go on as one.
        (Work::Row, Some(index)) if queue.generator() != own => {
            if rows[index].waits() {
                return Some(Outcome::SetAside {
                    waits_for: rows[index].waits_for_person().then_some(ids[index]),
                });
            }
            let is_ahead = queue.goes_before(index);
            let mut below = (0..ids.len()).filter(|&other| other != index && !is_ahead(other));
            opened
                .any(&is_ahead)
                .then(|| Outcome::Planned { as_generator: !below.any(|it| is_actionable(&it)) })
        }
        _ if opened.next().is_some() => Some(Outcome::Planned { as_generator: true }),
        _ => {
            let asked = standing_wait(memory, queue, ids).filter(|_| call.has_succeeded());
            let generator = own.filter(|&index| rows[index].waits()).map(|index| ids[index]);
            let waits_for = generator.or(asked.map(|index| ids[index]));
            waits_for.map(|_| Outcome::SetAside { waits_for })
        }
    }
}
