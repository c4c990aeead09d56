//! Every row, ticked or open, with its place: what tells one version of a queue from the next.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Queue;
use super::markdown::Role;
use super::markers;

pub struct PlacedRow<'q> {
    /// Without markers.
    pub text: Cow<'q, str>,
    /// Its index among the open rows, unless it is ticked.
    pub open: Option<usize>,
    /// A hash of the headings above it.
    pub headings: u64,
    /// The place in this list of the row that it is nested in.
    pub parent: Option<usize>,
}

impl Queue<'_> {
    /// From the top.
    pub(crate) fn placed_rows(&self) -> Vec<PlacedRow<'_>> {
        let nodes = &self.document.nodes;
        let mut rows = Vec::with_capacity(nodes.len());
        let mut open_rows = self.rows.iter().enumerate().peekable();
        // The headings and the row that each node passes down.
        let mut passed_down: Vec<(u64, Option<usize>)> = Vec::with_capacity(nodes.len());
        for (index, node) in (0..).zip(nodes) {
            let (headings, parent) = node.parent.map_or((0, None), |it| passed_down[it as usize]);
            let typed = &node.paragraph.text;
            passed_down.push(match node.role {
                Role::Heading => (xxh3_64_with_seed(typed.as_bytes(), headings), None),
                Role::Bullet => (headings, parent),
                Role::Row(_) => (headings, Some(rows.len())),
            });
            if node.is_row() {
                let open = open_rows.next_if(|(_, row)| row.node == index).map(|(open, _)| open);
                let text = match open {
                    Some(open) => self.identity(open).into(),
                    None => markers::unmarked(&node.paragraph, self.day),
                };
                rows.push(PlacedRow { text, open, headings, parent });
            }
        }
        rows
    }

    /// The file's text.
    pub(crate) fn source(&self) -> &str {
        self.document.source
    }

    /// Whether nothing is left to do once the unit for the row at `index` is done, but to tick parents.
    pub(crate) fn is_last_work(&self, index: Option<usize>) -> bool {
        let is_work = |&other: &usize| {
            let row = &self.rows[other];
            row.sub_rows == 0 && !row.is_set_aside() && self.generator != Some(other)
        };
        let task = index.map(|index| self.rest_of_task(index)).unwrap_or_default();
        (0..self.rows.len())
            .filter(is_work)
            .all(|it| Some(it) == index || task.binary_search(&it).is_ok())
    }
}
