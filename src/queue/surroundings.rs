//! The text around a row: what an agent needs to do it, and a person to answer it.

use std::cmp::Ordering;

use super::markdown::{Paragraph, Role};
use super::markers::whole_text::says_not_done;
use super::markers::{Wanted, scan};
use super::{BlockerKind, Language, Queue, Row, own};

/// So many places with a row's text are looked at.
const MOST_PLACES: usize = 100;

impl Queue<'_> {
    /// The rest of a row's item, less its sub-rows, unindented.
    pub fn details(&self, row: &Row) -> String {
        self.document.details(row.node)
    }

    /// The headings and parent items above a row, outermost first.
    pub fn context(&self, row: &Row) -> Vec<String> {
        let above = self.document.lineage(row.node).skip(1).map(|(index, _)| self.text_of(index));
        let mut context: Vec<_> = above.filter(|text| !text.is_empty()).collect();
        context.reverse();
        context
    }

    /// The text and the details of each parent item that has any, outermost first.
    pub(crate) fn parent_details(&self, row: &Row) -> Vec<(String, String)> {
        let above = self.document.lineage(row.node).skip(1);
        let items =
            above.filter(|(_, node)| node.role != Role::Heading && !node.paragraph.text.is_empty());
        let items = items.map(|(index, _)| (self.text_of(index), self.document.details(index)));
        let mut details: Vec<_> = items.filter(|(_, details)| !details.is_empty()).collect();
        details.reverse();
        details
    }

    /// What follows `Answer:` below a row, if that lifted a wait. Of several, it is the last.
    pub fn answer(&self, row: &Row) -> Option<String> {
        own::read(&self.document, row.node, self.day).answer
    }

    /// A hash of the answers below the row at `index`, and the waits that they lift, if they lift any.
    pub(crate) fn lifted_waits(&self, index: usize) -> Option<(u64, Vec<BlockerKind>)> {
        let row = Some(&self.rows[index]).filter(|row| row.is_answered)?;
        let own = own::read(&self.document, row.node, self.day);
        Some((own.answers, own.lifted))
    }

    /// Whether a row that has closed still stands in the file, with words that say that it was not
    /// done: `[x] text (skipped)`, `[WIP] text` or `<!-- text -->`.
    pub(crate) fn is_given_up(&self, text: &str) -> bool {
        let source = self.source();
        let mut places = memchr::memmem::find_iter(source.as_bytes(), text).take(MOST_PLACES);
        !text.is_empty()
            && places.any(|at| {
                let before = source[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
                let after =
                    source[at + text.len()..].split(['\n', '\r']).next().unwrap_or_default();
                let is_word = |c: char| c.is_alphanumeric();
                let is_whole = !before.trim_end().ends_with(is_word)
                    && !after.trim_start().starts_with(is_word);
                let around = format!("{before} {after}");
                let markers = scan(&Paragraph::of(&around), Wanted::All, self.day);
                is_whole
                    && (markers.iter().any(|marker| marker.meaning.held) || says_not_done(before))
            })
    }

    /// That of the row's markers, or else of its text.
    pub(crate) fn language(&self, row: &Row) -> Language {
        let typed = &self.document.nodes[row.node as usize].paragraph.text;
        let markers = own::read(&self.document, row.node, self.day).markers;
        let of_markers = markers.into_iter().find_map(|marker| Language::of(&typed[marker.span]));
        of_markers.or_else(|| Language::of(&row.text)).unwrap_or_default()
    }

    fn text_of(&self, node: u32) -> String {
        own::read(&self.document, node, self.day).text.into_owned()
    }

    /// The heading or item that starts on `line`, as typed.
    pub(crate) fn typed_at(&self, line: u32) -> Option<&str> {
        let mut paragraphs = self.document.nodes.iter().map(|node| &node.paragraph);
        Some(&paragraphs.find(|paragraph| paragraph.line == line)?.text)
    }

    /// Why the row at `index` waits or is set aside, without its marker or its own text.
    pub(crate) fn reason_given(&self, index: usize) -> String {
        let (row, whole) = (&self.rows[index], self.with_reason(index));
        let in_marker = row.blocker().and_then(|blocker| match &blocker.kind {
            BlockerKind::WaitMarker(marker) | BlockerKind::HoldMarker(marker) => {
                let inner = marker
                    .strip_prefix(['(', '（', '[', '〔', '【'])?
                    .strip_suffix([')', '）', ']', '〕', '】'])?;
                Some(inner.split_once([':', '：'])?.1.trim().to_owned())
            }
            _ => None,
        });
        let says_more =
            whole.split_whitespace().count() > self.identity(index).split_whitespace().count() + 1;
        in_marker.or(says_more.then_some(whole)).unwrap_or_default()
    }

    /// The text of the row at `index`, and its reason for waiting wherever that is written.
    pub(crate) fn with_reason(&self, index: usize) -> String {
        let row = &self.rows[index];
        let reason = match row.blocker().map(|blocker| (&blocker.kind, blocker.line.cmp(&row.line)))
        {
            Some((BlockerKind::WaitMarker(marker) | BlockerKind::HoldMarker(marker), place)) => {
                match place {
                    Ordering::Less => marker.to_string(),
                    Ordering::Equal => String::new(),
                    Ordering::Greater => self.details(row),
                }
            }
            // A box has no room for a reason.
            Some((_, Ordering::Equal)) => self.details(row),
            _ => String::new(),
        };
        std::iter::once(&*row.text).chain(reason.split_whitespace()).collect::<Vec<_>>().join(" ")
    }
}
