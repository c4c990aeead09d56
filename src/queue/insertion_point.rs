//! Where a new row can go, so that no heading, fence or comment keeps it back.

use super::Queue;
use super::markdown::{Place, Role};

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
        let mut is_free: Vec<bool> = Vec::with_capacity(nodes.len());
        let (mut first_closed, mut end_is_free) = (None, true);
        for node in nodes {
            let free = node.role == Role::Heading
                && node.parent.is_none_or(|parent| is_free[parent as usize])
                && super::inherit::own_blockers(
                    &self.document,
                    node,
                    &mut self.scanner(),
                    self.day,
                )
                .is_empty();
            if node.role == Role::Heading {
                end_is_free = free;
                first_closed = first_closed.or((!free).then_some(node.line));
            }
            is_free.push(free);
        }

        let anchor = self.generator.or_else(|| self.last_row()).and_then(|index| {
            let lineage = self.document.lineage(self.rows[index].node);
            let outermost = lineage.filter(|node| node.role != Role::Heading).last()?;
            let is_plain =
                matches!(outermost.role, Role::Bullet | Role::Row { place: Place::List, .. });
            let is_safe =
                is_plain && outermost.parent.is_none_or(|parent| is_free[parent as usize]);
            is_safe.then_some(outermost.line)
        });
        let line = anchor.or(if end_is_free { self.document.open_end } else { first_closed });
        line.map_or(InsertionPoint::AtEnd, InsertionPoint::Above)
    }
}
