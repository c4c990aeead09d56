//! Holds the rows that wait for others: by a dependency, or under `(in order)`.

use super::dependencies::Unmet;
use super::{Blocker, BlockerKind, Queue, Waits, cycles};

impl Queue<'_> {
    /// Adds those blockers to rows that have just been built.
    pub(super) fn hold_waiting_rows(&mut self) {
        if !self.dependencies.is_empty() {
            let mut unmet = Unmet::new(self);
            let awaited = (0..self.rows.len()).filter_map(|index| {
                let (awaited, dependency) = unmet.awaited(index)?;
                let kind = BlockerKind::After { line: self.rows[awaited].line };
                Some((index, Blocker { kind, line: dependency.line }))
            });
            let (awaited, cycles): (Vec<_>, _) = (awaited.collect(), cycles::find(self));
            // One fix opens a cycle, and its first row is the one that waits for a later row.
            let firsts = cycles.iter().filter_map(|cycle| cycle.iter().min_by_key(|it| it.0));
            self.unreadable.extend(firsts.map(|(_, blocker)| blocker.clone()));
            for (index, blocker) in awaited.into_iter().chain(cycles.into_iter().flatten()) {
                self.rows[index].blockers.push(blocker);
            }
        }
        (0..self.rows.len()).for_each(|index| self.hold_later_rows(index));
    }

    /// Holds the rows that follow the one at `index` in order, if that can't be taken.
    pub(super) fn hold_later_rows(&mut self, index: usize) {
        let row = &self.rows[index];
        let line = row.line;
        let mut next = row.next_in_order.filter(|_| row.holds_later_rows(self.day, Waits::ALL));
        // All rows after one that is held already are so too.
        while let Some(row) =
            next.map(|it| &mut self.rows[it as usize]).filter(|it| !it.is_behind())
        {
            row.blockers.push(Blocker { kind: BlockerKind::InOrder { line }, line: row.line });
            next = row.next_in_order;
        }
    }
}
