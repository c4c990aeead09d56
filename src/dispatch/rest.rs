//! A loop whose refill has found nothing to add rests.

use super::Observation;
use crate::calendar::Day;
use crate::memory::*;
use crate::queue::{Queue, State, Waits};

/// The text of the row that a refill is told to add when it has nothing to open.
pub const NEXT_GOAL: &str = "Set the next goal";

/// The loop rests while the row that a refill left in place of new work still waits, and no fresh
/// row has gone out since. Gives that row's index, and the day of the last refill.
pub fn rest(memory: &Memory, queue: &Queue, seen: &Observation) -> Option<(usize, Day)> {
    let mut last_refill = None;
    for unit in memory.units.iter().rev().take_while(|unit| memory.is_since_resume(unit.started)) {
        match (unit.outcome(), unit.handout.work) {
            (Some(Outcome::SetAside { waits_for: Some(id) }), _) if Some(id) != unit.row() => {
                let index = seen.index_of(id).filter(|&index| queue.rows()[index].waits())?;
                return Some((index, last_refill.unwrap_or(unit.started.day)));
            }
            (_, Work::Row) if unit.handout.retry.is_none() || unit.row_closed => break,
            (_, Work::Refill) if unit.miss() == Some(Miss::Fruitless) => {
                last_refill.get_or_insert(unit.started.day);
            }
            _ => {}
        }
    }
    None
}

/// The index of the last blocked row that a refill wrote. While one stands, no other is needed.
pub fn standing_wait(memory: &Memory, queue: &Queue, ids: &[RowId]) -> Option<usize> {
    let waiting = (0..ids.len()).filter(|&index| queue.rows()[index].state() == State::Blocked);
    let of_refills = waiting
        .filter(|&it| memory.rows.from_refill.contains(&ids[it]) || asks_for_goal(queue, it));
    of_refills.max_by_key(|&index| ids[index])
}

/// Such a row asks no question of its own.
pub fn asks_for_goal(queue: &Queue, index: usize) -> bool {
    is_next_goal(queue.identity(index))
}

pub fn is_next_goal(text: &str) -> bool {
    text.trim_end_matches('.').eq_ignore_ascii_case(NEXT_GOAL)
}

pub fn has_row_tomorrow(queue: &Queue) -> bool {
    let mut postponed = queue.rows().iter().filter(|row| row.state() == State::Postponed);
    postponed.any(|row| row.state_on(queue.day().plus(1), Waits::ALL) == State::Actionable)
}

/// What the loop really waits for, where it rests on the row at `index`.
pub fn cause(queue: &Queue, index: usize) -> RestCause {
    let rows = queue.rows();
    let waiting = (0..rows.len()).find(|&other| {
        matches!(rows[other].state(), State::Blocked | State::Stuck | State::Unreadable)
            && !asks_for_goal(queue, other)
    });
    match (waiting, queue.counts().next) {
        _ if !asks_for_goal(queue, index) => RestCause::Question,
        (Some(other), _) if !has_row_tomorrow(queue) => RestCause::Row(rows[other].line),
        (_, Some(day)) => RestCause::Date(day),
        _ => RestCause::GoalMet,
    }
}
