//! When a row is stuck, and when it gets a retry.

use serde::{Deserialize, Serialize};

use super::{Memory, RowId};
use crate::calendar::{Day, Timestamp};
use crate::queue::{BlockerKind, Queue};

/// So many rows a day that got stuck earlier are retried in place of a refill.
const RETRIES_BEFORE_REFILL: u32 = 3;

/// A row's tries that had no result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tries {
    pub count: u32,
    /// How many of them were retries after a finished row.
    pub retries: u32,
    pub last: Timestamp,
}

impl Memory {
    pub(crate) fn tries(&self, id: RowId) -> u32 {
        self.tries.get(&id).map_or(0, |tries| tries.count)
    }

    fn handouts(&self, id: RowId, day: Day) -> u32 {
        let count = self.today.handouts.get(&id).filter(|_| self.today.day == Some(day));
        count.copied().unwrap_or(0)
    }

    /// After how many tries the row is stuck on `day`, if it is.
    pub(crate) fn stuck_after(&self, id: RowId, day: Day) -> Option<u32> {
        let (tries, handouts) = (self.tries(id), self.handouts(id, day));
        let is_stuck = tries >= self.max_tries.max(1) || handouts > self.max_tries;
        is_stuck.then_some(tries.max(handouts))
    }

    /// Blocks each stuck row in `queue`, but for those that `is_due_a_retry`.
    pub(crate) fn block_stuck_rows(
        &self,
        queue: &mut Queue,
        ids: &[RowId],
        is_due_a_retry: impl Fn(RowId) -> bool,
    ) {
        for (index, &id) in ids.iter().enumerate() {
            if let Some(tries) = self.stuck_after(id, queue.day())
                && !is_due_a_retry(id)
                && queue.generator() != Some(index)
            {
                queue.block(index, BlockerKind::Stuck { tries });
            }
        }
    }

    /// A stuck row has two retries in its usual place, on different days. One on every day would
    /// let the impossible rows of a month eat the loop's time.
    pub(crate) fn has_retry_left(&self, id: RowId, day: Day) -> bool {
        let handouts = self.handouts(id, day);
        match self.tries.get(&id).map(|tries| tries.retries) {
            Some(0) => handouts <= self.max_tries,
            Some(1) => handouts == 0,
            _ => false,
        }
    }

    /// Of these `stuck` rows, the one to retry in place of a refill: the longest untried.
    pub(crate) fn retry_before_refill(
        &self,
        stuck: impl Iterator<Item = (usize, RowId)>,
        day: Day,
    ) -> Option<usize> {
        let untried = stuck.filter(|&(_, id)| self.handouts(id, day) == 0);
        let oldest =
            untried.filter_map(|(index, id)| Some((self.tries.get(&id)?.last, index))).min();
        let (_, index) = oldest?;
        (self.today.retries_before_refill < RETRIES_BEFORE_REFILL).then_some(index)
    }
}
