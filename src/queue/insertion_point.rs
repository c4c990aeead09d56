//! Where a new row can go, so that no heading, fence or comment keeps it back.

use super::markdown::Role;
use super::{Queue, Waits, own};

/// It prints as the end of "add a row …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertionPoint {
    /// Above this line.
    Above(u32),
    /// At the end of the file.
    AtEnd,
}

impl Queue<'_> {
    /// Above the generator or the last row where that is safe, so that it stays last.
    pub(crate) fn insertion_point(&self) -> InsertionPoint {
        let nodes = &self.document.nodes;
        // For each node: whether it is a heading that, with those above it, lets rows through.
        let mut is_free = vec![false; nodes.len()];
        // For each node: whether a row under it would hold a new one under `(in order)`.
        let mut holds_later_rows = vec![false; nodes.len()];
        for row in self.rows.iter().filter(|row| row.holds_later_rows(self.day, Waits::ALL)) {
            self.document
                .lineage(row.node)
                .for_each(|(it, _)| holds_later_rows[it as usize] = true);
        }
        let (mut first_closed, mut end_is_free) = (None, true);
        for (index, node) in (0..).zip(nodes).filter(|(_, node)| node.role == Role::Heading) {
            let own = own::read(&self.document, index, self.day);
            end_is_free = node.parent.is_none_or(|parent| is_free[parent as usize])
                && own.blockers.is_empty()
                && own.references.is_empty()
                && !(own.in_order && holds_later_rows[index as usize])
                && !own.goes_last
 // There, rows that have nothing to do with each other would be one unit.
 && !own.is_task;
            first_closed = first_closed.or((!end_is_free).then_some(node.paragraph.line));
            is_free[index as usize] = end_is_free;
        }

        let anchor = self.generator.or_else(|| self.last_row()).and_then(|index| {
            let lineage = self.document.lineage(self.rows[index].node);
            let (_, outermost) = lineage.filter(|(_, node)| node.role != Role::Heading).last()?;
            let is_safe = outermost.misplaced.is_none()
                && outermost.parent.is_none_or(|parent| is_free[parent as usize]);
            // An item that starts with another item has no line of its own.
            Some(outermost.paragraph.line).filter(|&line| is_safe && line > 0)
        });
        let line = anchor.or(if end_is_free { self.document.open_end } else { first_closed });
        line.map_or(InsertionPoint::AtEnd, InsertionPoint::Above)
    }
}
