//! Sets a queue beside the memory: which rows are which, who opened them, and whose tries are void.

use foldhash::HashMap;

use super::Memory;
use super::compare::{Comparison, compare};
use super::record::{Changes, Origin, RowId, Worker};
use crate::queue::{Hindrance, Hindrances, Queue, State};

/// What a call sees.
#[derive(Default)]
pub struct Sight {
    /// `None` for a damaged file.
    pub changes: Option<Changes>,
    /// The id of each open row, or nothing for a damaged file.
    pub ids: Vec<RowId>,
}

impl Memory {
    pub(crate) fn observe(&self, queue: &Queue, caller: &Worker) -> Sight {
        if queue.conflict().is_some() {
            return Sight::default();
        }
        let others =
            self.holds.iter().filter(|(worker, _)| *worker != caller).map(|(_, hold)| hold);
        let just_handed: Vec<_> =
            self.holds.get(caller).into_iter().chain(others).filter_map(|hold| hold.row).collect();
        let Comparison { mut changes, ids } = compare(&self.roster, queue, &just_handed);

        let nothing = Hindrances::new();
        let state = |index: usize| {
            queue.reason(index, queue.day(), queue.rows()[index].sub_rows, &nothing).state()
        };
        let tried = self.tried(&ids);
        let waiting = tried
            .iter()
            .filter(|(_, index)| matches!(state(**index), State::Blocked | State::Postponed));
        changes.reset.extend(waiting.map(|(id, _)| id));

        // New rows are those with the highest ids, in the order of the file.
        let new: Vec<usize> =
            (0..ids.len()).filter(|&index| ids[index] > self.roster.last_id).collect();
        let mut by_refill =
            if self.holds.values().any(|hold| hold.is_refill) { new.len() } else { 0 };
        for (id, &index) in just_handed.iter().filter_map(|id| tried.get_key_value(id)) {
            let end = queue.end_of_sub_rows(index);
            let ahead = &new[..new.partition_point(|&new| new < end)];
            if ahead.iter().any(|&new| state(new) == State::Actionable) {
                changes.reset.push(*id);
                by_refill = by_refill.max(ahead.len());
            }
        }
        changes.opened.iter_mut().take(by_refill).for_each(|opened| opened.origin = Origin::Refill);
        changes.reset.sort();
        changes.reset.dedup();
        Sight { changes: Some(changes), ids }
    }

    /// The index of each row among `ids` that has tries.
    fn tried(&self, ids: &[RowId]) -> HashMap<RowId, usize> {
        ids.iter().copied().zip(0..).filter(|&(id, _)| self.tries(id) > 0).collect()
    }

    /// The rows among `ids` that have had `max_tries` or more.
    pub(crate) fn stuck(&self, ids: &[RowId], max_tries: u32) -> Hindrances {
        let tries = self.tried(ids).into_iter().map(|(id, index)| (index, self.tries(id)));
        tries
            .filter(|&(_, tries)| tries >= max_tries)
            .map(|(index, tries)| (index, Hindrance::Stuck(tries)))
            .collect()
    }

    /// How the loop's next call would find `queue`, and the rows that are stuck by its last limit.
    pub(crate) fn look_ahead(&mut self, queue: &Queue) -> (Sight, Hindrances) {
        let sight = self.observe(queue, &Worker::default());
        if let Some(changes) = &sight.changes {
            self.absorb(changes);
        }
        let stuck =
            self.stuck(&sight.ids, self.last_call.map_or(u32::MAX, |(_, max_tries)| max_tries));
        (sight, stuck)
    }
}
