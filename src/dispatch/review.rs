//! When the work of finished rows is looked at again.

use super::Situation;
use super::tries::FREE_MISSES;
use crate::memory::{Miss, Outcome, Repair, Work};

impl Situation<'_> {
    /// After every `--review` finished rows, and before a refill if any are unreviewed. One that
    /// got nowhere waits for the next finished row, and one worker's is enough.
    pub(super) fn review_is_due(&self, before_refill: bool) -> bool {
        let (memory, every) = (self.memory, self.call.review as usize);
        let Some(latest) = memory.unreviewed.last().filter(|_| every > 0) else { return false };
        let since = memory.units.iter().rev().take_while(|unit| unit.started.call >= latest.call);
        let misses = since
            .filter(|unit| unit.handout.work == Work::Review && !unit.was_turned_away())
            .filter_map(|unit| unit.miss());
        let misses: Vec<_> = misses.collect();
        (before_refill || memory.unreviewed.len() >= every)
            && !misses.contains(&Miss::Fruitless)
            && misses.len() <= FREE_MISSES as usize
            && self.call.others(memory).all(|unit| unit.handout.work != Work::Review)
    }

    /// The last row committed nothing but the queue, left files, and has not had its one repair. In
    /// a project where no unit ever commits, that is how the owner wants it.
    pub(super) fn work_is_uncommitted(&self) -> bool {
        let mut leftovers = self.call.tree.iter().flat_map(|tree| &tree.leftovers);
        let last = self.memory.units_of(&self.call.worker).rfind(|unit| match unit.handout.work {
            Work::Repair(Repair::Uncommitted) => unit.had_its_chance(),
            Work::Repair(_) => false,
            _ => true,
        });
        self.memory.has_committed
            && leftovers.any(|(row, _)| row.is_none())
            && last
                .and_then(|unit| unit.end.as_ref())
                .is_some_and(|end| end.outcome() == Outcome::Done && end.ending.commits.files == 0)
    }
}
