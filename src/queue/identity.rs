//! What a row is known by: its text without markers, never its line.

use std::borrow::Cow;

use super::Queue;
use super::markdown::Node;
use super::markers::{Scanner, unmarked};

impl Queue<'_> {
    /// The identity of each open row.
    pub(crate) fn open_identities(&self) -> Vec<Cow<'_, str>> {
        let mut scanner = self.scanner();
        let identities = self.rows.iter().map(|row| match row.text_has_markers {
            true => self.identity(&self.document.nodes[row.node as usize], &mut scanner),
            false => single_spaced(Cow::Borrowed(&row.text)),
        });
        identities.collect()
    }

    /// The identity of each ticked row.
    pub(crate) fn ticked_identities(&self) -> Vec<Cow<'_, str>> {
        let mut scanner = self.scanner();
        self.ticked().map(|node| self.identity(node, &mut scanner)).collect()
    }

    pub(crate) fn ticks(&self) -> usize {
        self.ticked().count()
    }

    pub(super) fn ticked(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.document.nodes.iter().filter(|node| node.is_ticked())
    }

    fn identity(&self, node: &Node, scanner: &mut Scanner) -> Cow<'_, str> {
        let typed = self.document.text(node);
        let markers = scanner.scan(&typed, true);
        single_spaced(unmarked(typed, markers))
    }
}

/// An editor that tidies spaces makes no new rows.
fn single_spaced(text: Cow<str>) -> Cow<str> {
    if text.contains("  ") || text.contains('\t') {
        return Cow::Owned(text.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    }
    text
}
